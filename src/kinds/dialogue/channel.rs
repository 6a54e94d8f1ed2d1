//! A connection to a running program.
//!
//! The runner uses a callback when a program waits for input. Each program gets a thread that turns
//! those callbacks into messages, so one loop can serve both an examiner and a student's program.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::Scope;

use serde_json::Value as Json;

use crate::exec::engine::stop_if_interrupted;
use crate::exec::{Answer, Built, Partner, Runner};
use crate::model::{GraderError, Job, Observation};
use crate::runtime::{Value, wire};

/// Dropping it ends the program when it next waits.
pub struct ProcessChannel {
    chunks: Receiver<Result<OutputChunk, GraderError>>,
    answers: Sender<Answer>,
}

/// What a program has written since the previous chunk.
pub struct OutputChunk {
    pub stdout: Vec<u8>,
    /// What its driver sent. An invalid message is `Null`.
    pub messages: Vec<Json>,
    /// The whole run, once it has ended. Until then the program waits for an answer.
    pub ended: Option<Observation>,
}

/// Whose program is running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Student,
    Examiner,
}

impl ProcessChannel {
    pub fn open<'s>(
        threads: &'s Scope<'s, '_>,
        runner: &'s Runner,
        built: &'s Built,
        job: Job,
        role: Role,
    ) -> Result<Self, GraderError> {
        let (sender, chunks) = mpsc::channel();
        let (answers, receiver) = mpsc::channel();
        let converse = move || {
            let mut relay = Relay { sender, receiver, role, sent: (0, 0), partial: Vec::new() };
            let last = runner.converse(built, &job, &mut relay).map(|run| {
                let stdout = run.stdout.get(relay.sent.0..).unwrap_or_default();
                let chunk = relay.chunk(stdout, run.reply.get(relay.sent.1..).unwrap_or_default());
                OutputChunk { ended: Some(run), ..chunk }
            });
            // Fails only if the channel was dropped, and then nobody needs the result.
            let _ = relay.sender.send(last);
        };
        std::thread::Builder::new().spawn_scoped(threads, converse).map_err(|error| {
            GraderError(format!("can't start a dialogue's thread ({error}); try a lower --jobs"))
        })?;
        Ok(Self { chunks, answers })
    }

    pub fn receive(&self) -> Result<OutputChunk, GraderError> {
        let chunk = self.chunks.recv();
        stop_if_interrupted();
        chunk.map_err(|_| GraderError("a dialogue's thread ended unexpectedly".to_owned()))?
    }

    /// If the program has already ended, the next chunk reports that.
    pub fn answer(&self, answer: Answer) {
        let _ = self.answers.send(answer);
    }

    /// Sends a message to one of Markwell's drivers.
    pub fn send(&self, message: impl Into<Value>) {
        self.answer(Answer::Type(wire::encode_line(message)));
    }

    /// Resumes a program that only seemed to wait for input.
    pub fn resume(&self) {
        self.answer(Answer::Type(Vec::new()));
    }
}

struct Relay {
    sender: Sender<Result<OutputChunk, GraderError>>,
    receiver: Receiver<Answer>,
    role: Role,
    /// How many bytes of the output and of the reply were passed on.
    sent: (usize, usize),
    /// The start of a message whose end has not arrived.
    partial: Vec<u8>,
}

impl Relay {
    fn chunk(&mut self, stdout: &[u8], reply: &[u8]) -> OutputChunk {
        self.sent = (self.sent.0 + stdout.len(), self.sent.1 + reply.len());
        self.partial.extend_from_slice(reply);
        let mut lines = self.partial.split(|&byte| byte == b'\n');
        let rest = lines.next_back().unwrap_or_default().to_vec();
        let messages = lines.map(|line| wire::decode_line(line).unwrap_or_default()).collect();
        self.partial = rest;
        OutputChunk { stdout: stdout.to_vec(), messages, ended: None }
    }
}

impl Partner for Relay {
    fn answer(&mut self, stdout: &[u8], reply: &[u8]) -> Answer {
        let chunk = self.chunk(stdout, reply);
        let _ = self.sender.send(Ok(chunk));
        self.receiver.recv().unwrap_or(Answer::Stop)
    }

    fn runs_programs(&self) -> bool {
        self.role == Role::Examiner
    }
}
