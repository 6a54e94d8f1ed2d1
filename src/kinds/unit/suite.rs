//! The test files of one suite, and one of their tests as a case.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::rules::Rule;
use crate::exec::{ProgramRunner, RunError};
use crate::frameworks::log::Test;
use crate::frameworks::{FrameworkId, Options, Setup};
use crate::kinds::context::SuiteContext;
use crate::model::{Files, GraderError, Job, Limits, Program, Steps, path};

/// A run gets the time for this many more tests than it has cases: some are skipped or repeated.
const SPARE_TESTS: u32 = 10;

#[derive(Clone, Debug)]
pub struct UnitSuite {
    pub framework: FrameworkId,
    pub options: Options,
    /// The files that a visible test may see. They have no hidden test.
    pub visible: Files,
    /// All the test files, unchanged.
    pub all: Files,
    /// The jars that the tests need, and that are helper files.
    pub libraries: Files,
    /// The time to start the framework and to load a test file.
    pub startup: Duration,
    pub rules: Vec<Rule>,
    /// The names of the reference's files, in a bundle that has no reference.
    pub expected: BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub struct UnitCase {
    pub suite: Arc<UnitSuite>,
    pub state: State,
}

#[derive(Clone, Debug)]
pub enum State {
    /// Stands for all the tests, until the reference has run.
    Unlisted,
    /// Stands for all the tests, which can't be listed for this reason.
    Unavailable(String),
    /// [`Test::hidden`] decides which files it runs with.
    Listed(Box<Test>),
}

impl UnitSuite {
    pub fn files(&self, hidden: bool) -> &Files {
        if hidden { &self.all } else { &self.visible }
    }

    /// The names of the files that the assignment asks for.
    pub fn expected_names(&self, reference: &Files) -> BTreeSet<String> {
        let names = reference.keys().map(|file| path::name(file).to_owned());
        names.chain(self.expected.iter().cloned()).collect()
    }

    /// Calls `work` with what the framework needs to `run` some of `files` on the context's program.
    pub fn with_setup<T>(
        &self,
        context: &SuiteContext,
        files: &Files,
        run: &[String],
        work: impl FnOnce(&Setup) -> T,
    ) -> T {
        let shared = |program: Program| match context.engine.shared_build(program) {
            Ok(files) => Ok(Ok(files)),
            Err(RunError::Build(message)) => Ok(Err(message)),
            Err(RunError::GraderError(error)) => Err::<_, GraderError>(error),
        };
        let mut files = files.clone();
        files.extend(self.libraries.clone());
        work(&Setup {
            student: context.runner.program(),
            files: &files,
            run,
            expected: &self.expected_names(context.reference),
            options: &self.options,
            shared: &shared,
        })
    }

    /// The job that runs the `selected` tests, or else all `count` of them. Each test has the
    /// limits of `each`.
    pub fn job(
        &self,
        setup: &Setup,
        runner: &ProgramRunner,
        each: &Job,
        selected: Option<&[&Test]>,
        count: usize,
    ) -> Job {
        let info = self.framework.info();
        let (Limits { cpu, wall, .. }, count) = (each.limits, count.min(100_000) as u32);
        let tests = if info.markers.is_some() { 1 } else { count };
        let limits = Limits {
            cpu: cpu * tests + self.startup,
            wall: wall * tests + self.startup * 2,
            ..each.limits
        };
        let steps = info.markers.map(|(begin, end)| Steps {
            begin,
            end,
            cpu: cpu + info.overhead,
            wall: wall + info.overhead,
            total: limits.wall * (2 * count + SPARE_TESTS),
        });
        self.framework.job(setup, runner.program(), selected, Job { limits, steps, ..each.clone() })
    }
}
