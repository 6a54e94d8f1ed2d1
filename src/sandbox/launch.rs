//! The input of a run, and its result.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::steps::{Clock, Markers, Phase};
use crate::model::{End, Interference, Limits, Steps};

/// In a dialogue, this byte on the reply channel says that the program is about to read.
const WAITING: u8 = 0;

/// If standard error is too long, this many bytes are kept from each end.
const STDERR_KEPT: usize = 16 << 10;

/// The most that a run with steps may write to the reply channel.
const STEPS_REPLY_BYTES: usize = 32 << 20;

/// A command line with its whole environment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Command {
    /// The executable, as an absolute path or relative to the start folder, and its arguments.
    pub words: Vec<OsString>,
    pub env: Vec<(String, OsString)>,
    /// The most processes and threads that may exist at once.
    pub processes: u32,
    /// The heap size in bytes above which an allocation fails, for runtimes that report this well.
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
    /// The size of the main thread's stack, in bytes.
    pub stack: u64,
    /// Record the signals that the program sends, to distinguish them from external ones. This is
    /// off by default, because a signal can interrupt a call that is waiting to be recorded.
    pub trace_signals: bool,
    /// Give the program its own `/dev/shm` and `/etc/passwd` at a level without namespaces.
    /// Each file then takes longer to open.
    pub redirect_paths: bool,
}

/// How a program is started.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    Spawn(&'a Command),
    /// As a child of the sandbox's fork server, which receives these bytes.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    Fork(&'a [u8]),
}

/// The input of one run.
pub struct Launch<'a> {
    pub start: Start<'a>,
    pub limits: Limits,
    pub steps: Option<Steps>,
    /// For [`Start::Fork`], the same that the server was started with.
    pub conditions: Conditions,
    /// With a partner, this is typed first and the input stays open.
    pub stdin: &'a [u8],
    pub partner: Option<&'a mut dyn Partner>,
    /// Whether the program gets a reply channel. `MARKWELL_REPLY` holds its path.
    pub reply: bool,
    /// Whether standard error goes where standard output does.
    pub merge_stderr: bool,
    /// Called when the program is sleeping, so that another program can use its core.
    pub on_sleep: &'a dyn Fn(),
}

/// The other side of a dialogue.
pub trait Partner {
    /// Called whenever the program waits for input, with all output since the last call.
    fn answer(&mut self, stdout: &[u8], reply: &[u8]) -> Answer;

    /// Whether it runs other programs to find its answers. This program then releases its core.
    fn runs_programs(&self) -> bool {
        false
    }
}

/// A [`Partner`]'s response to a program that waits for input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Type(Vec<u8>),
    EndOfInput,
    Stop,
}

/// The result of one run.
#[derive(Default, Serialize, Deserialize)]
pub struct Capture {
    pub end: End,
    pub cpu: Duration,
    pub clock: Clock,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub reply: Vec<u8>,
    /// The peak memory of any one of its processes, in bytes.
    pub memory: u64,
    pub interference: Interference,
    /// A resource that the machine ran out of. The run then says nothing about the program.
    pub shortage: Option<String>,
    /// A signal that ended or stopped the program, and that it was not seen to send itself.
    pub stray_signal: Option<i32>,
    /// Whether it was seen to send any signal.
    pub sent_signals: bool,
    /// Whether the sandbox could record the system calls that it refused.
    pub supervised: bool,
}

/// The signal that ended a run, if users, job schedulers or the kernel also send it to end a
/// process: `SIGHUP`, `SIGINT`, `SIGQUIT`, `SIGKILL`, `SIGTERM` or `SIGXCPU`.
pub(super) fn possibly_external_signal(end: End) -> Option<i32> {
    let End::Signal(signal @ (1 | 2 | 3 | 9 | 15 | 24)) = end else { return None };
    cfg!(unix).then_some(signal)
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

/// Collects a running program's output up to its limit, and tracks how much a partner has seen.
#[derive(Default)]
pub(super) struct Recorder {
    streams: [Vec<u8>; 3],
    consumed: [usize; 3],
    limit: usize,
    dialogue: bool,
    markers: Option<Markers>,
    /// How many bytes were dropped from the middle of standard error.
    dropped: usize,
    /// The program has signalled that it waits for input, and has had no answer yet.
    pub awaits_input: bool,
    pub overflowed: bool,
}

impl Recorder {
    pub fn new(launch: &Launch<'_>) -> Self {
        let limit = usize::try_from(launch.limits.output).unwrap_or(usize::MAX);
        let markers = launch.steps.map(|steps| Markers::new(steps, launch.limits));
        Self { limit, dialogue: launch.partner.is_some(), markers, ..Self::default() }
    }

    pub fn add(&mut self, stream: Stream, bytes: &[u8]) {
        let kept = &mut self.streams[stream as usize];
        if stream == Stream::Reply && self.dialogue && bytes.contains(&WAITING) {
            self.awaits_input = true;
            kept.extend(bytes.iter().filter(|&&byte| byte != WAITING));
        } else {
            kept.extend_from_slice(bytes);
        }
        if stream != Stream::Stderr {
            let (limit, ends_run) = match (&self.markers, stream) {
                (None, _) => (self.limit, true),
                (Some(_), Stream::Reply) => (STEPS_REPLY_BYTES, true),
                // Which step printed too much can't be told, since output arrives late.
                (Some(_), _) => (self.limit, false),
            };
            self.overflowed |= ends_run && kept.len() > limit;
            kept.truncate(limit);
        } else if kept.len() > 2 * STDERR_KEPT && (kept.len() > self.limit || self.dropped > 0) {
            // Standard error is not compared, and the reason for a crash is at its end.
            self.dropped += kept.drain(STDERR_KEPT..kept.len() - STDERR_KEPT).len();
        }
    }

    /// The phase that the program has entered since the last call, if any.
    pub fn new_phase(&mut self) -> Option<Phase> {
        self.markers.as_mut()?.new_phase(&self.streams[Stream::Reply as usize])
    }

    /// Passes the new output to the partner, and returns its answer.
    pub fn ask(&mut self, partner: &mut dyn Partner) -> Answer {
        let [stdout, _, reply] = [0, 1, 2].map(|at| &self.streams[at][self.consumed[at]..]);
        let answer = partner.answer(stdout, reply);
        self.consumed = self.streams.each_ref().map(Vec::len);
        self.awaits_input = false;
        answer
    }

    /// Adds the output to `capture`. Too much output always ends in [`End::OutputLimit`], even if
    /// the program exited before it was stopped.
    pub fn finish(self, mut capture: Capture) -> Capture {
        let [stdout, mut stderr, mut reply] = self.streams;
        if let Some(markers) = self.markers {
            markers.cut_after_timeout(&mut reply, capture.end, &capture.clock);
        }
        if self.dropped > 0 {
            let notice = format!("\n[{} bytes left out]\n", self.dropped);
            stderr.splice(STDERR_KEPT..STDERR_KEPT, notice.into_bytes());
        }
        capture.interference.wrote_too_much = capture.end == End::OutputLimit && !self.overflowed;
        let end = if self.overflowed { End::OutputLimit } else { capture.end };
        Capture { end, stdout, stderr, reply, ..capture }
    }
}
