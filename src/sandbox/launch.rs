//! What a cell is asked to run, and what it hands back.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{End, Interference, Limits};

/// In a dialogue, this byte on the reply channel says that the program is about to read.
const WAITING: u8 = 0;

/// Of standard error that is too long, this many bytes are kept from each end.
const KEPT_OF_ERRORS: usize = 16 << 10;

/// A command line with its whole environment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Command {
    /// The first is a full path, or a path from the folder that it starts in.
    pub words: Vec<OsString>,
    pub env: Vec<(String, OsString)>,
    /// Processes and threads alive at once.
    pub processes: u32,
    /// Bytes of heap past which an allocation fails at once, for runtimes that report it well.
    pub heap: Option<u64>,
}

impl Command {
    /// The folder to start in, if `PWD` names one. The default is the work folder.
    pub(super) fn folder(&self) -> Option<&Path> {
        self.env.iter().rfind(|(name, _)| name == "PWD").map(|(_, folder)| Path::new(folder))
    }
}

/// The part of a program's set-up that is not in its command or its limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    /// Bytes for the first thread's stack.
    pub stack: u64,
    /// Note the signals that the program sends, to tell them from signals from outside. This is
    /// not the rule, because a signal can interrupt a call that waits to be noted.
    pub trace_signals: bool,
    /// Give the program its own `/dev/shm` and `/etc/passwd` at a level without namespaces.
    /// Each file then takes longer to open.
    pub redirect_paths: bool,
}

/// How a program comes to life.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    Spawn(&'a Command),
    /// As a child of the cell's server, which is handed these bytes.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    Fork(&'a [u8]),
}

/// One run.
pub struct Launch<'a> {
    pub start: Start<'a>,
    pub limits: Limits,
    /// For [`Start::Fork`], those that the server was started with.
    pub conditions: Conditions,
    /// With a partner, this is typed first and the input stays open.
    pub stdin: &'a [u8],
    pub partner: Option<&'a mut dyn Partner>,
    /// Whether the program gets a reply channel. `MARKWELL_REPLY` holds its path.
    pub reply: bool,
    /// Whether standard error goes where standard output does.
    pub merge_stderr: bool,
    /// Called when the program is found asleep, so that its core can go to another.
    pub on_sleep: &'a dyn Fn(),
}

/// The other side of a dialogue.
pub trait Partner {
    /// Called whenever the program waits on empty input, with all that came since the last call.
    fn answer(&mut self, stdout: &[u8], reply: &[u8]) -> Answer;

    /// Whether other programs are run to find the answers. This one then leaves them its core.
    fn runs_programs(&self) -> bool {
        false
    }
}

/// What a [`Partner`] does about a waiting program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Type(Vec<u8>),
    EndOfInput,
    Stop,
}

/// What a run showed.
#[derive(Default)]
pub struct Capture {
    pub end: End,
    pub cpu: Duration,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub reply: Vec<u8>,
    /// The most bytes that any one of its processes held.
    pub memory: u64,
    pub interference: Interference,
    /// What the machine ran short of, if it did. The run then shows nothing about the program.
    pub shortage: Option<String>,
    /// A signal that ended or stopped the program, and that it was not seen to send itself.
    pub stray_signal: Option<i32>,
    /// Whether it was seen to send any signal.
    pub sent_signals: bool,
    /// Whether the sandbox could see and note the calls that it refused.
    pub supervised: bool,
}

/// Whether people, job schedulers and the kernel send this signal to end a process: `SIGHUP`,
/// `SIGINT`, `SIGQUIT`, `SIGKILL`, `SIGTERM` and `SIGXCPU`.
pub(super) fn may_come_from_outside(signal: i32) -> bool {
    cfg!(unix) && matches!(signal, 1 | 2 | 3 | 9 | 15 | 24)
}

/// The streams that a program writes, in the order of their descriptors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stream {
    Stdout,
    Stderr,
    Reply,
}

impl Stream {
    pub const ALL: [Self; 3] = [Self::Stdout, Self::Stderr, Self::Reply];
}

/// Gathers a running program's streams up to their limit, and tracks what a partner has heard.
pub(super) struct Recorder {
    streams: [Vec<u8>; 3],
    heard: [usize; 3],
    limit: usize,
    dialogue: bool,
    /// How many bytes were dropped from the middle of standard error.
    cut: usize,
    /// The program has said that it waits, and has had no answer yet.
    pub announced: bool,
    pub overflowed: bool,
}

impl Recorder {
    pub fn new(launch: &Launch<'_>) -> Self {
        Self {
            streams: Default::default(),
            heard: [0; 3],
            limit: usize::try_from(launch.limits.output).unwrap_or(usize::MAX),
            dialogue: launch.partner.is_some(),
            cut: 0,
            announced: false,
            overflowed: false,
        }
    }

    pub fn add(&mut self, stream: Stream, bytes: &[u8]) {
        let kept = &mut self.streams[stream as usize];
        if stream == Stream::Reply && self.dialogue && bytes.contains(&WAITING) {
            self.announced = true;
            kept.extend(bytes.iter().filter(|&&byte| byte != WAITING));
        } else {
            kept.extend_from_slice(bytes);
        }
        if stream != Stream::Stderr {
            self.overflowed |= kept.len() > self.limit;
            kept.truncate(self.limit);
        } else if kept.len() > 2 * KEPT_OF_ERRORS && (kept.len() > self.limit || self.cut > 0) {
            // It is not compared, and the reason for a crash comes at its end.
            self.cut += kept.drain(KEPT_OF_ERRORS..kept.len() - KEPT_OF_ERRORS).len();
        }
    }

    /// Tells the partner what is new, and gives its answer.
    pub fn consult(&mut self, partner: &mut dyn Partner) -> Answer {
        let news = |stream: Stream| &self.streams[stream as usize][self.heard[stream as usize]..];
        let answer = partner.answer(news(Stream::Stdout), news(Stream::Reply));
        self.heard = self.streams.each_ref().map(Vec::len);
        self.announced = false;
        answer
    }

    /// Too much output decides the end, whether or not the program was stopped in time.
    pub fn finish(self, end: End, cpu: Duration) -> Capture {
        let [stdout, mut stderr, reply] = self.streams;
        if self.cut > 0 {
            let remark = format!("\n[{} bytes left out]\n", self.cut);
            stderr.splice(KEPT_OF_ERRORS..KEPT_OF_ERRORS, remark.into_bytes());
        }
        let wrote_too_much = end == End::OutputLimit && !self.overflowed;
        let interference = Interference { wrote_too_much, ..Interference::default() };
        let end = if self.overflowed { End::OutputLimit } else { end };
        Capture { end, cpu, stdout, stderr, reply, interference, ..Capture::default() }
    }
}
