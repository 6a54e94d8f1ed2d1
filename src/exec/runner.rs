//! The sandbox level, the pool and the toolchains that all builds and runs share.

use std::path::PathBuf;
use std::sync::Arc;

use super::class_state::ClassState;
use super::compiler_pool::Compilers;
use super::machine_error;
use super::pool::Pool;
use super::toolchain::{Toolchain, ToolchainCache};
use crate::model::{GraderError, Limits, Recipe};
use crate::sandbox::{self, Level};

/// The environment variable that lists the levels to try.
const LEVEL_VARIABLE: &str = "MARKWELL_SANDBOX";

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `None` takes the best level that works.
    pub level: Option<Level>,
    /// Start a new process for each job and each build.
    pub cold: bool,
    /// How many programs may compute at once; 0 for one on each core.
    pub jobs: usize,
    /// Unreadable even if they are under a toolchain's folder.
    pub private: Vec<PathBuf>,
}

/// Builds and runs programs, for any number of threads at once.
pub struct Runner {
    /// `None` in a cold run.
    pub(super) class: Option<ClassState>,
    pub(super) warm: bool,
    pub(super) pool: Pool,
    pub(super) compilers: Compilers,
    toolchains: ToolchainCache,
}

impl Runner {
    pub fn new(options: Options) -> Result<Self, GraderError> {
        sandbox::ulimits::raise();
        machine_error::note_starting_state();
        let level = match options.level {
            Some(level) => sandbox::probe(level).map(|()| level).map_err(|why| {
                let name = level.name();
                GraderError(format!("the sandbox level `{name}` does not work here: {why}"))
            })?,
            None => best_level()?,
        };
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = if options.jobs == 0 { cores() } else { options.jobs };
        Ok(Self {
            class: (!options.cold).then(ClassState::default),
            warm: !options.cold && sandbox::can_serve(level),
            pool: Pool::new(level, jobs, &options.private),
            compilers: Compilers::default(),
            toolchains: ToolchainCache::default(),
        })
    }

    pub fn level(&self) -> Level {
        self.pool.level
    }

    /// The limits of this machine that are below a case's default limits.
    pub fn low_limits(&self) -> Vec<String> {
        let limits = Limits::default();
        let few = self.pool.spare_processes.is_some_and(|spare| spare < limits.processes);
        let mut found = sandbox::ulimits::too_low_for(&limits);
        found.extend(few.then(|| machine_error::few_processes(&limits)));
        found
    }

    /// The tools that a recipe needs. The search is made once.
    pub fn toolchain(&self, recipe: &Recipe) -> Result<Arc<Toolchain>, GraderError> {
        self.toolchains.find(recipe, self.level())
    }
}

/// The first level that works, of those that the environment names. The default list leaves out
/// `user`, which hides the cases only if their file modes were set for that.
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
