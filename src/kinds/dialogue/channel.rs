//! A running program that is talked to step by step.
//!
//! The runner calls back whenever a program waits. A thread of its own turns that inside out,
//! so that one loop can stand between an examiner and the program that it examines.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::Scope;

use crate::exec::engine::stop_if_interrupted;
use crate::exec::{Answer, Built, Partner, Runner};
use crate::model::{GraderError, Job, Observation};

/// Dropping it ends the program when it next waits.
pub struct ProcessChannel {
    heard: Receiver<Result<OutputChunk, GraderError>>,
    answers: Sender<Answer>,
}

/// What a program has written since it was last heard.
pub struct OutputChunk {
    pub stdout: Vec<u8>,
    pub reply: Vec<u8>,
    /// The whole run, once it has ended. Until then the program waits for an answer.
    pub ended: Option<Observation>,
}

/// Whose program is on the line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Party {
    Student,
    Examiner,
}

impl ProcessChannel {
    pub fn open<'s>(
        threads: &'s Scope<'s, '_>,
        runner: &'s Runner,
        built: &'s Built,
        job: Job,
        party: Party,
    ) -> Result<Self, GraderError> {
        let (news, heard) = mpsc::channel();
        let (answers, orders) = mpsc::channel();
        let converse = move || {
            let mut relay = Relay { news, orders, party, stdout: 0, reply: 0 };
            let last = runner.converse(built, &job, &mut relay).map(|seen| OutputChunk {
                stdout: seen.stdout.get(relay.stdout..).unwrap_or_default().to_vec(),
                reply: seen.reply.get(relay.reply..).unwrap_or_default().to_vec(),
                ended: Some(seen),
            });
            let _ = relay.news.send(last);
        };
        std::thread::Builder::new().spawn_scoped(threads, converse).map_err(|error| {
            GraderError(format!(
                "can't start a thread for a dialogue ({error}); try a lower --jobs"
            ))
        })?;
        Ok(Self { heard, answers })
    }

    pub fn listen(&self) -> Result<OutputChunk, GraderError> {
        let heard = self.heard.recv();
        stop_if_interrupted();
        heard.unwrap_or_else(|_| Err(GraderError("a dialogue broke off".to_owned())))
    }

    /// A program that has ended meanwhile says so when it is next heard.
    pub fn tell(&self, answer: Answer) {
        let _ = self.answers.send(answer);
    }

    pub fn say(&self, text: &str) {
        self.tell(Answer::Type(format!("{text}\n").into_bytes()));
    }

    /// Lets a program go on that only seemed to wait.
    pub fn pass(&self) {
        self.tell(Answer::Type(Vec::new()));
    }
}

struct Relay {
    news: Sender<Result<OutputChunk, GraderError>>,
    orders: Receiver<Answer>,
    party: Party,
    /// How many bytes of each stream were passed on.
    stdout: usize,
    reply: usize,
}

impl Partner for Relay {
    fn answer(&mut self, stdout: &[u8], reply: &[u8]) -> Answer {
        self.stdout += stdout.len();
        self.reply += reply.len();
        let _ = self.news.send(Ok(OutputChunk {
            stdout: stdout.to_vec(),
            reply: reply.to_vec(),
            ended: None,
        }));
        self.orders.recv().unwrap_or(Answer::Stop)
    }

    fn runs_programs(&self) -> bool {
        self.party == Party::Examiner
    }
}

/// Gathers a stream, and gives it out in whole lines.
#[derive(Default)]
pub struct Lines(Vec<u8>);

impl Lines {
    pub fn add(&mut self, bytes: &[u8]) -> Vec<String> {
        self.0.extend_from_slice(bytes);
        let whole = self.0.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let whole: Vec<u8> = self.0.drain(..whole).collect();
        String::from_utf8_lossy(&whole).lines().map(str::to_owned).collect()
    }
}
