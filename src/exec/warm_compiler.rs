//! One compiler that stays up in a sandbox of its own, and builds one program after another.
//!
//! It reads a list of arguments from standard input, in the format of [`super::frames`], and writes
//! its exit status and its messages. It then signals that it waits, and its files are exchanged.

use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use super::environment;
use super::frames::{Reader, Writer};
use super::pool::Pool;
use super::toolchain::Toolchain;
use crate::languages::{Compiled, WarmCompiler};
use crate::model::{Files, Limits, Recipe, text};
use crate::sandbox::{
    Answer, Command, Conditions, DEFAULT_STACK, Folder, Launch, Partner, SCRATCH_BYTES, Start,
};

/// A compiler that gets no request for this long ends, and frees its memory.
const MAX_IDLE: Duration = Duration::from_secs(60);
/// The CPU time of all its builds. It limits each build by itself.
const LIFETIME: Duration = Duration::from_secs(3600);

pub struct CompilerProcess {
    work: Folder,
    /// Dropping this ends the process.
    requests: Option<Sender<Vec<u8>>>,
    results: Receiver<(u32, Vec<u8>)>,
    thread: Option<JoinHandle<()>>,
}

impl CompilerProcess {
    pub fn start(pool: &Pool, toolchain: &Toolchain, compiler: &WarmCompiler) -> io::Result<Self> {
        let key = pool.key(toolchain, &Recipe::default()).map_err(io::Error::other)?;
        let mut sandbox = pool.open(toolchain, &key)?;
        let (name, source) = compiler.script.clone();
        sandbox.temp().reset(&[(name.to_owned(), source)].into())?;
        let limits = Limits { cpu: LIFETIME, wall: LIFETIME, ..Limits::for_build() };
        let command = Command {
            words: compiler.command.clone().arg(sandbox.temp().inside.join(name)).0,
            env: environment::base(&*sandbox, toolchain).0,
            processes: limits.processes,
            heap: None,
        };
        let (work, (requests, inbox), (outbox, results)) =
            (sandbox.work().clone(), channel::<Vec<u8>>(), channel());
        let run = move || {
            let Ok(first) = inbox.recv() else { return };
            let launch = Launch {
                start: Start::Spawn(&command),
                limits,
                steps: None,
                conditions: Conditions {
                    stack: DEFAULT_STACK,
                    trace_signals: false,
                    redirect_paths: false,
                },
                stdin: &first,
                partner: Some(&mut Relay { inbox, outbox }),
                reply: true,
                merge_stderr: false,
                on_sleep: &|| {},
            };
            let end = sandbox.execute(launch).map(|it| (it.end, text::excerpt(&it.stderr)));
            log::debug!("a warm compiler ended: {end:?}");
        };
        let thread = Some(std::thread::Builder::new().spawn(run)?);
        Ok(Self { work, requests: Some(requests), results, thread })
    }

    pub fn has_ended(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// `None` if the compiler can't be used again.
    pub fn compile(&self, files: &Files, args: &[String]) -> Option<Compiled> {
        self.work.reset(files).ok()?;
        let mut request = Writer::default();
        request.texts(args);
        self.requests.as_ref()?.send(request.0).ok()?;
        let (status, output) = self.results.recv().ok()?;
        let files = if status == 0 {
            self.work.read_all(files, SCRATCH_BYTES).ok()??
        } else {
            Files::new()
        };
        Some(Compiled { status, output, files })
    }
}

impl Drop for CompilerProcess {
    fn drop(&mut self) {
        self.requests = None;
        drop(self.thread.take().map(JoinHandle::join));
    }
}

/// Passes each result to the thread that asked for it, and waits for the next request.
struct Relay {
    inbox: Receiver<Vec<u8>>,
    outbox: Sender<(u32, Vec<u8>)>,
}

impl Partner for Relay {
    fn answer(&mut self, stdout: &[u8], _reply: &[u8]) -> Answer {
        let mut reader = Reader(stdout);
        let mut next = || {
            let result = (reader.number()?, reader.bytes()?.to_vec());
            self.outbox.send(result).ok().filter(|()| reader.0.is_empty())?;
            self.inbox.recv_timeout(MAX_IDLE).ok()
        };
        next().map_or(Answer::Stop, Answer::Type)
    }
}
