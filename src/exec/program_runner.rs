//! Runs one program. It is built at most once, and the result of each job is cached.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::batch::Batch;
use super::build::{Built, RunError};
use super::cache::ProgramCache;
use super::engine::{Engine, LiveProgram, stop_if_interrupted};
use crate::languages;
use crate::model::{Digest, End, Job, Observation, Program};

/// How much is kept of output that exceeded its limit. Only its start is ever shown.
const TRUNCATED_OUTPUT_BYTES: usize = 16 << 10;

/// A handle for running jobs with one program.
#[derive(Clone)]
pub struct ProgramRunner<'a> {
    engine: &'a Engine,
    shared: Arc<LiveProgram>,
}

impl Engine {
    pub fn program_runner(&self, program: Program) -> ProgramRunner<'_> {
        ProgramRunner { engine: self, shared: self.live_program(program) }
    }
}

impl ProgramRunner<'_> {
    pub fn program(&self) -> &Program {
        &self.shared.program
    }

    pub fn run(&self, job: &Job) -> Result<Observation, RunError> {
        self.remember(&run_key(job), || self.run_uncached(job))
    }

    /// Runs many jobs in one process where the language can, so that [`Self::run`] finds their
    /// results in the cache. Each job comes with whether its case is hidden.
    pub fn run_ahead<'j>(&self, jobs: impl IntoIterator<Item = (&'j Job, bool)>) {
        let language = languages::get(self.program().recipe.language);
        let Some(harness) = language.batch_harness() else { return };
        let key = |job: &Job| Digest::of_value(&run_key(job));
        let is_new = |job: &Job| self.cache().get::<Observation>(key(job)).is_none();
        let jobs = jobs.into_iter().filter(|(job, _)| is_new(job));
        let Some(batch) = Batch::of(self.engine.runner(), jobs) else { return };
        let Ok(built) = self.built() else { return };
        let classes = || self.engine.shared_build(harness.program(&self.program().recipe));
        batch.run(harness, built, classes, |job, seen| self.store(key(job), &seen));
    }

    /// As [`Self::run`], for a job that several suites ask for at once. The others wait for it.
    pub fn run_shared(&self, job: &Job) -> Result<Observation, RunError> {
        let _turn = self.shared.turn.lock();
        self.run(job)
    }

    /// Runs `job` without reading or writing the cache.
    pub fn run_uncached(&self, job: &Job) -> Result<Observation, RunError> {
        let mut observation = self.engine.runner().run(self.built()?, job)?;
        stop_if_interrupted();
        if observation.end == End::OutputLimit {
            observation.stdout.truncate(TRUNCATED_OUTPUT_BYTES);
            observation.stderr.truncate(TRUNCATED_OUTPUT_BYTES);
        }
        Ok(observation)
    }

    pub fn built(&self) -> Result<&Built, RunError> {
        let key = Digest::of_value("build");
        let build = self.shared.build.get_or_init(|| {
            if let Some(Some(message)) = self.cache().get::<Option<Vec<u8>>>(key) {
                return Err(RunError::Build(message));
            }
            let built = self.engine.runner().build(self.program());
            let message = match &built {
                Ok(_) => None,
                Err(RunError::Build(message)) => Some(message),
                Err(RunError::GraderError(_)) => return built,
            };
            // A suite's own command may have failed because an unlisted tool is missing.
            if message.is_none() || self.program().recipe.build.is_none() {
                self.store(key, &message);
            }
            built
        });
        build.as_ref().map_err(RunError::clone)
    }

    /// Whether the toolchain accepts the program; `None` after a grader error.
    pub fn compiles(&self) -> Option<bool> {
        if let Some(message) = self.cache().get::<Option<Vec<u8>>>(Digest::of_value("build")) {
            return Some(message.is_none());
        }
        match self.built() {
            Ok(_) => Some(true),
            Err(RunError::Build(_)) => Some(false),
            Err(RunError::GraderError(_)) => None,
        }
    }

    /// The result of `work`, cached under `key` for this program and toolchain.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl Serialize,
        work: impl FnOnce() -> Result<T, RunError>,
    ) -> Result<T, RunError> {
        let key = Digest::of_value(key);
        if let Some(value) = self.cache().get(key) {
            return Ok(value);
        }
        let value = work()?;
        self.store(key, &value);
        Ok(value)
    }

    fn store(&self, key: Digest, value: &impl Serialize) {
        stop_if_interrupted();
        self.cache().insert(key, value);
    }

    fn cache(&self) -> &ProgramCache {
        self.shared.cache.get_or_init(|| {
            let runner = self.engine.runner();
            let toolchain = runner.toolchain(&self.program().recipe).ok();
            let toolchain = toolchain.map(|toolchain| toolchain.identity);
            let Engine { cache, cold, .. } = self.engine;
            cache.open(&(runner.level(), cold, toolchain, self.shared.digest))
        })
    }
}

fn run_key(job: &Job) -> impl Serialize {
    ("run", job)
}
