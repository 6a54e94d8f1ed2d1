//! The runner, thread pool and cache that all runs of one command share.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::build::{Built, RunError};
use super::cache::{Cache, ProgramCache};
use super::runner::{Options, Runner};
use crate::model::{Digest, Files, GraderError, Program};
use crate::sandbox;

/// Rayon runs stolen tasks on the current stack, so workers need a large one.
const STACK_BYTES: usize = 64 << 20;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Kills every running program. Their partial results are never cached.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::SeqCst);
    sandbox::stop_all();
}

/// After an interrupt, blocks the calling thread until the process exits.
pub fn stop_if_interrupted() {
    while INTERRUPTED.load(Ordering::SeqCst) {
        std::thread::park();
    }
}

type Products = Result<Files, RunError>;

pub struct Engine {
    runner: Runner,
    pool: ThreadPool,
    pub jobs: usize,
    pub(super) cold: bool,
    pub cache: Arc<Cache>,
    /// What the builds that all submissions share have produced, by program.
    pub(super) products: Mutex<HashMap<Digest, Arc<OnceLock<Products>>>>,
    /// The programs in use, so that two suites of one program build it once.
    live: Mutex<HashMap<Digest, Weak<LiveProgram>>>,
}

/// The state that all runners of one program share.
pub(super) struct LiveProgram {
    pub program: Program,
    pub digest: Digest,
    pub build: OnceLock<Result<Built, RunError>>,
    pub cache: OnceLock<ProgramCache>,
    pub turn: Mutex<()>,
}

impl Engine {
    pub fn new(options: Options, cache: Arc<Cache>) -> Result<Self, GraderError> {
        let cold = options.cold;
        let runner = Runner::new(options)?;
        let (jobs, threads) = (runner.pool.jobs, runner.pool.threads);
        let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        let pool = pool.build().map_err(|error| {
            GraderError(format!("can't start the worker threads ({error}); try a lower --jobs"))
        })?;
        Ok(Self {
            runner,
            pool,
            jobs,
            cold,
            cache,
            products: Mutex::default(),
            live: Mutex::default(),
        })
    }

    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Runs `work` with this engine's thread pool as the pool of its parallel iterators.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    pub(super) fn live_program(&self, program: Program) -> Arc<LiveProgram> {
        let digest = Digest::of_value(&program);
        let mut live = self.live.lock();
        if let Some(shared) = live.get(&digest).and_then(Weak::upgrade) {
            return shared;
        }
        live.retain(|_, shared| shared.strong_count() > 0);
        let (build, cache, turn) = Default::default();
        let shared = Arc::new(LiveProgram { program, digest, build, cache, turn });
        live.insert(digest, Arc::downgrade(&shared));
        shared
    }
}
