//! The runner, thread pool and cache that all runs of one command share.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::cache::Cache;
use super::program_runner::{ProgramRunner, Shared};
use crate::exec::{self, Runner};
use crate::model::{Digest, GraderError, Program};

/// Rayon runs stolen tasks on the current stack, so workers need a large one.
const STACK_BYTES: usize = 64 << 20;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Kills every running program. Their partial results are never cached.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::SeqCst);
    exec::stop_all();
}

/// After an interrupt, blocks the calling thread until the process exits.
pub fn stop_if_interrupted() {
    while INTERRUPTED.load(Ordering::SeqCst) {
        std::thread::park();
    }
}

pub struct Options {
    pub run: exec::Options,
    /// The cache folder. Without one, a result is kept only while its [`ProgramRunner`] exists.
    pub cache: Option<PathBuf>,
    /// Whether to use results that earlier commands cached.
    pub reuse: bool,
}

pub struct Engine {
    runner: Runner,
    pool: ThreadPool,
    pub jobs: usize,
    pub cold: bool,
    pub cache: Arc<Cache>,
    /// The programs in use, so that two suites of one program build it once.
    live: Mutex<HashMap<Digest, Weak<Shared>>>,
}

impl Engine {
    pub fn new(options: Options) -> Result<Self, GraderError> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = Some(options.run.jobs).filter(|jobs| *jobs > 0).unwrap_or(cores);
        let cold = options.run.cold;
        let runner = Runner::new(options.run)?;
        let pool = ThreadPoolBuilder::new().num_threads(runner.threads()).stack_size(STACK_BYTES);
        let pool = pool.build().map_err(|error| {
            GraderError(format!("can't start the worker threads ({error}); try a lower --jobs"))
        })?;
        let cache = Cache::new(options.cache, options.reuse);
        Ok(Self { runner, pool, jobs, cold, cache, live: Mutex::default() })
    }

    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Runs `work` with this engine's thread pool as the pool of its parallel iterators.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    pub fn trial(&self, program: Program) -> ProgramRunner<'_> {
        let digest = Digest::of_value(&program);
        let mut live = self.live.lock();
        if let Some(shared) = live.get(&digest).and_then(Weak::upgrade) {
            return ProgramRunner::new(self, shared);
        }
        live.retain(|_, shared| shared.strong_count() > 0);
        let shared = Arc::new(Shared::new(program, digest));
        live.insert(digest, Arc::downgrade(&shared));
        ProgramRunner::new(self, shared)
    }
}
