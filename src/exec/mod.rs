//! Turns a job into an observation. It never sees an expected answer.

mod admission;
mod allowance;
pub mod build;
mod c;
pub mod cache;
pub mod cache_file;
mod code;
pub mod commands;
pub mod compile;
mod data_files;
pub mod discover;
pub mod engine;
mod java;
pub mod machine_error;
mod missing;
pub mod observe;
mod plain_output;
mod pool;
pub mod program_runner;
pub mod toolchain;
pub mod variables;

use std::path::PathBuf;
use std::sync::Arc;

pub use build::{Build, Built};
pub use engine::{Engine, interrupt};
pub use java::guess as build_guess;
pub use program_runner::{ProgramRunner, RunError};
pub use toolchain::Toolchain;

use crate::model::{GraderError, Job, Limits, Observation, Program, Recipe};
use crate::sandbox;
pub use crate::sandbox::{Answer, Level, Partner, stop_all};

/// The environment variable that lists the levels to try.
const LEVEL_VARIABLE: &str = "MARKWELL_SANDBOX";

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `None` takes the best level that works.
    pub level: Option<Level>,
    /// Start a new Python for each job.
    pub cold: bool,
    /// How many programs may compute at once; 0 for one on each core.
    pub jobs: usize,
    /// Unreadable even if they lie under a toolchain's folder.
    pub private: Vec<PathBuf>,
}

/// Builds and runs programs, for any number of threads at once.
pub struct Runner {
    level: Level,
    warm: bool,
    jobs: usize,
    pool: pool::Pool,
    toolchains: toolchain::ToolchainCache,
}

impl Runner {
    pub fn new(options: Options) -> Result<Self, GraderError> {
        sandbox::ulimits::raise();
        machine_error::note_starting_state();
        let level = match options.level {
            Some(level) => sandbox::probe(level).map(|()| level).map_err(|why| {
                GraderError(format!(
                    "the sandbox level `{}` does not work here: {why}",
                    level.name()
                ))
            })?,
            None => best_level()?,
        };
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = if options.jobs == 0 { cores() } else { options.jobs };
        Ok(Self {
            level,
            warm: !options.cold && sandbox::can_serve(level),
            jobs,
            pool: pool::Pool::new(level, jobs, threads_for(jobs), &options.private),
            toolchains: toolchain::ToolchainCache::new(level),
        })
    }

    pub fn level(&self) -> Level {
        self.level
    }

    /// How many threads should call this runner. The spare ones take over the cores of
    /// programs that sleep.
    pub fn threads(&self) -> usize {
        threads_for(self.jobs)
    }

    /// The limits of this machine that are below a case's usual ones.
    pub fn low_limits(&self) -> Vec<String> {
        let limits = Limits::default();
        let few = self.pool.spare_processes().is_some_and(|spare| spare < limits.processes);
        let mut found = sandbox::ulimits::below(&limits);
        found.extend(few.then(|| machine_error::few_processes(&limits)));
        found
    }

    /// The tools that a recipe needs. The search is made once.
    pub fn toolchain(&self, recipe: &Recipe) -> Result<Arc<Toolchain>, GraderError> {
        self.toolchains.find(recipe)
    }

    /// Compiles a program, or has its interpreter check the syntax.
    pub fn build(&self, program: &Program) -> Result<Build, GraderError> {
        build::build(self, program)
    }

    pub fn run(&self, built: &Built, job: &Job) -> Result<Observation, GraderError> {
        build::run(self, built, job, None)
    }

    /// Runs a job whose input, after `job.stdin`, comes from `partner`.
    pub fn converse(
        &self,
        built: &Built,
        job: &Job,
        partner: &mut dyn Partner,
    ) -> Result<Observation, GraderError> {
        build::run(self, built, job, Some(partner))
    }
}

fn threads_for(jobs: usize) -> usize {
    jobs + (3 * jobs).min(24)
}

/// The first level that works, of those that the environment names. Left to itself, Markwell
/// never takes `user`, which hides the cases only if someone has seen to their modes.
fn best_level() -> Result<Level, GraderError> {
    let names = std::env::var(LEVEL_VARIABLE).ok().filter(|names| !names.is_empty());
    let mut reasons = Vec::new();
    for name in names.as_deref().unwrap_or("full,namespaces,landlock,none").split(',') {
        let level =
            name.trim().parse().map_err(|why| GraderError(format!("{LEVEL_VARIABLE}: {why}")))?;
        match sandbox::probe(level) {
            Ok(()) => return Ok(level),
            Err(why) => reasons.push(format!("`{name}` does not work here ({why})")),
        }
    }
    Err(GraderError(format!("{LEVEL_VARIABLE}: {}; see `markwell doctor`", reasons.join(", and "))))
}
