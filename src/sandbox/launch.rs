//! What a cell is asked to run, and what it hands back.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{End, Limits};

/// In a dialogue, this byte on the reply channel says that the program is about to read.
const WAITING: u8 = 0;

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
pub struct Capture {
    pub end: End,
    pub cpu: Duration,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub reply: Vec<u8>,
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
        self.overflowed |= kept.len() > self.limit;
        kept.truncate(self.limit);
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
        let [stdout, stderr, reply] = self.streams;
        let end = if self.overflowed { End::OutputLimit } else { end };
        Capture { end, cpu, stdout, stderr, reply }
    }
}
