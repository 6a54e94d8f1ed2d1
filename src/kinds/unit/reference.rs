//! Runs test files on the reference solution, to find out which tests they have.

use rayon::prelude::*;

use super::judge::Judge;
use super::suite::UnitSuite;
use crate::compare::abnormal_end;
use crate::exec::RunError;
use crate::frameworks::Setup;
use crate::frameworks::log::{Log, Status, Test};
use crate::kinds::context::SuiteContext;
use crate::model::{End, Evidence, Failure, Files, GraderError, Job, Observation, text};

/// The number of tests for which a run has time, as long as their number is unknown.
const ASSUMED_TESTS: usize = 300;

/// A test, and how it ended on the reference.
pub type Found = (Test, Status);

pub struct Reference<'a> {
    pub context: &'a SuiteContext<'a>,
    pub suite: &'a UnitSuite,
    /// Has the limits of the slowest test.
    pub each: Job,
}

impl Reference<'_> {
    /// The tests in `run`, which are among `files`.
    pub fn tests(&self, files: &Files, run: &[String]) -> Result<Vec<Found>, GraderError> {
        let info = self.suite.framework.info();
        let programs: Vec<&[String]> = match run {
            _ if info.separates_files => run.chunks(1).collect(),
            [] if !info.language.is_empty() => Vec::new(),
            _ => vec![run],
        };
        let list = |run: &&[String]| {
            self.suite.with_setup(self.context, files, run, |setup| self.list(setup))
        };
        let lists: Vec<_> = programs.par_iter().with_max_len(1).map(list).collect();
        Ok(lists.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn list(&self, setup: &Setup) -> Result<Vec<Found>, GraderError> {
        let framework = self.suite.framework;
        let runner = self.context.engine.program_runner(framework.program(setup)?);
        let job = self.suite.job(setup, &runner, &self.each, None, ASSUMED_TESTS);
        // As an error, a run that did not finish stays out of the cache: the machine may be the cause.
        let complete_run = || {
            let seen = runner.run_uncached(&job)?;
            match self.why_incomplete(setup, &seen, &framework.read(&seen)) {
                Some(why) => Err(GraderError(why).into()),
                None => Ok(seen),
            }
        };
        let seen = runner.remember(&("list", &job), complete_run).map_err(|error| match error {
            RunError::GraderError(error) => error,
            RunError::Build(message) => GraderError(format!(
                "the tests do not compile with the reference solution:\n{}",
                text::excerpt(&message)
            )),
        })?;
        let mut found: Vec<Found> = Vec::new();
        for (mut test, ending) in framework.read(&seen).tests {
            if let (true, [file]) = (framework.info().separates_files, setup.run) {
                test.file.clone_from(file);
            }
            if found.iter().all(|(earlier, _)| earlier.id != test.id) {
                found.extend(ending.map(|ending| (test, ending.status)));
            }
        }
        Ok(found)
    }

    fn why_incomplete(&self, setup: &Setup, seen: &Observation, log: &Log) -> Option<String> {
        let (what, failure) = if let Some((_, problem)) = log.broken.first() {
            let judge = Judge { setup, seen, limits: &self.each.limits };
            ("the tests can't be loaded".to_owned(), *judge.broken(problem).failure?)
        } else if log.finished && log.interrupted().is_none() {
            return None;
        } else {
            let what = match log.interrupted() {
                Some(test) => format!("the test `{}` does not finish", text::one_line(&test.name)),
                None => "the run of the tests does not finish".to_owned(),
            };
            let what = match seen.end {
                End::Signal(_) => {
                    format!("{what} within the limits on memory and `processes`, or crashes,")
                }
                _ => what,
            };
            let failure = abnormal_end(seen, &self.each.limits, Some(0));
            let failure = failure.map_or_else(|| Failure::new("it exits"), |(_, failure)| failure);
            let has_output =
                failure.evidence.is_empty() && log.tests.is_empty() && !seen.stdout.is_empty();
            (
                what,
                if has_output {
                    failure.show(Evidence::text("Output", &seen.stdout))
                } else {
                    failure
                },
            )
        };
        let texts = failure.evidence.iter().filter_map(|evidence| match evidence {
            Evidence::Text { label, text } => Some(format!("\n{label}: {}", text.trim_end())),
            _ => None,
        });
        let refused = seen.interference.sentence().map(|it| format!("\n{it}")).unwrap_or_default();
        Some(format!(
            "{what} with the reference solution ({}){}{refused}",
            failure.cause,
            String::from_iter(texts)
        ))
    }
}
