//! What one command's runs share: the runner, the threads and the cache.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::cache::Cache;
use super::generate::counterexample;
use super::trial::{Shared, Trial};
use super::{control, findings, record};
use crate::course::{Assignment, Case};
use crate::model::{Digest, Fault, Outcome, Program, Record, Run, Submission};
use crate::run::{self, Runner};
use crate::store::cache::State;

/// Stolen work nests on a worker's stack.
const STACK_BYTES: usize = 64 << 20;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Ends every running program. What they showed on being killed is never cached.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::SeqCst);
    run::stop_all();
}

/// Holds the calling thread for good once the process is on its way out.
pub(super) fn stop_if_interrupted() {
    while INTERRUPTED.load(Ordering::SeqCst) {
        std::thread::park();
    }
}

pub struct Options {
    pub run: run::Options,
    /// The folder to keep runs in. With none, a run is remembered only while a trial of its
    /// program is held.
    pub cache: Option<PathBuf>,
    /// Whether runs that are already in the cache count.
    pub reuse: bool,
}

/// How much of an assignment to run, and on what terms.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub hidden: bool,
    /// Overrides each suite's own number of time limits to give up after.
    pub give_up_after: Option<usize>,
    /// The work is the instructor's own: the reference, or made from it.
    pub trusted: bool,
}

impl Scope {
    pub const GRADE: Self = Self { hidden: true, give_up_after: None, trusted: false };
    pub const CHECK: Self = Self { hidden: false, give_up_after: Some(3), trusted: false };
}

pub struct Engine {
    runner: Runner,
    pool: ThreadPool,
    pub(super) jobs: usize,
    pub(super) cold: bool,
    pub(super) cache: Arc<Cache>,
    /// The programs in use, so that two suites of one program build it once.
    live: Mutex<HashMap<Digest, Weak<Shared>>>,
}

impl Engine {
    pub fn new(options: Options) -> Result<Self, Fault> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = Some(options.run.jobs).filter(|jobs| *jobs > 0).unwrap_or(cores);
        let cold = options.run.cold;
        let runner = Runner::new(options.run)?;
        let pool = ThreadPoolBuilder::new().num_threads(runner.threads()).stack_size(STACK_BYTES);
        let pool = pool.build().map_err(|error| {
            Fault(format!("can't start the worker threads ({error}); try a lower --jobs"))
        })?;
        let cache = Cache::new(options.cache, options.reuse);
        Ok(Self { runner, pool, jobs, cold, cache, live: Mutex::default() })
    }

    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Does `work` so that its parallel iterators use this engine's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    pub fn trial(&self, program: Program) -> Trial<'_> {
        let digest = Digest::of_value(&program);
        let mut live = self.live.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(shared) = live.get(&digest).and_then(Weak::upgrade) {
            return Trial::new(self, shared);
        }
        live.retain(|_, shared| shared.strong_count() > 0);
        let shared = Arc::new(Shared::new(program, digest));
        live.insert(digest, Arc::downgrade(&shared));
        Trial::new(self, shared)
    }

    /// Runs and judges every submission. `tick` is called once for each suite of each.
    pub fn examine(
        &self,
        assignment: &Assignment,
        submissions: &[Submission],
        scope: Scope,
        tick: &(dyn Fn() + Sync),
    ) -> Run {
        let mut records = self.records(assignment, submissions, scope, tick);
        let mut warnings = Vec::new();
        if !scope.trusted {
            // A stored pass of the reference says nothing about the machine as it is today.
            let mut check = || control::apply(self, assignment, &mut records, scope);
            let report =
                if self.cache.is_all_checked() { check() } else { self.cache.bypass(check) };
            warnings.extend(report.warnings);
            warnings.extend(counterexample::add(
                self,
                assignment,
                submissions,
                &mut records,
                scope,
            ));
            self.cache.finish(if report.suspect { State::Suspect } else { State::Checked });
        }
        Run {
            assignment: assignment.id.clone(),
            rubric: assignment.rubric.clone(),
            sandbox: self.runner.level().name().to_owned(),
            toolchains: self.toolchains(assignment),
            reference: record::entries(&assignment.reference),
            warnings,
            records,
        }
    }

    /// A record of each submission, with no stored failure that the machine may have caused.
    fn records(
        &self,
        assignment: &Assignment,
        submissions: &[Submission],
        scope: Scope,
        tick: &(dyn Fn() + Sync),
    ) -> Vec<Record> {
        let judges =
            assignment.suites.iter().flat_map(|suite| &suite.cases).filter_map(Case::judge);
        let _built_once: Vec<Trial> = judges.map(|judge| self.trial(judge.clone())).collect();
        self.install(|| {
            let pace = findings::Pace::of_reference(self, assignment, scope);
            let record =
                |submission, tick| record::of(self, assignment, submission, scope, &pace, tick);
            let submissions = || submissions.par_iter().with_max_len(1);
            let mut records: Vec<Record> = submissions().map(|one| record(one, tick)).collect();
            let in_doubt: fn(&Outcome) -> bool = match self.cache.worst_read() {
                State::Checked => return records,
                State::Unchecked => control::crashed,
                State::Suspect => control::failed,
            };
            self.cache.bypass(|| {
                submissions().zip(&mut records).for_each(|(submission, stored)| {
                    let mut cases = stored.suites.iter().flat_map(|suite| &suite.cases);
                    if cases.any(|case| in_doubt(&case.outcome)) {
                        *stored = record(submission, &|| {});
                    }
                });
            });
            records
        })
    }

    /// The version of each toolchain that the assignment needs and this machine has.
    pub fn toolchains(&self, assignment: &Assignment) -> BTreeMap<String, String> {
        let found =
            assignment.suites.iter().filter_map(|suite| self.runner.toolchain(&suite.recipe).ok());
        // A suite that only reads a document has no tools.
        let found = found.filter(|toolchain| !toolchain.version.is_empty());
        found.map(|toolchain| (toolchain.name.to_string(), toolchain.version.clone())).collect()
    }
}
