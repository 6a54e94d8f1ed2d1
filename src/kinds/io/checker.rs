//! Runs the instructor's checker on a case's output, in a sandbox of its own.

use std::time::Duration;

use super::config::Expected;
use crate::compare::abnormal_end;
use crate::kinds::context::{CaseRef, SuiteContext, helper_failed};
use crate::model::{Blob, End, Evidence, Failure, GraderError, Job, Limits, Observation, text};

/// The failure that the checker finds, if the case has one and the run ended normally.
pub fn check(
    context: &SuiteContext,
    case: &CaseRef<Expected>,
    seen: &Observation,
) -> Result<Option<Failure>, GraderError> {
    let ended_normally = |_: &_| abnormal_end(seen, &case.job.limits, case.exit).is_none();
    let Some(checker) = case.checker.as_ref().filter(ended_normally) else { return Ok(None) };
    let job = checker_job(case, seen);
    let toolchain = context.engine.runner().toolchain(&checker.recipe)?.identity;
    let run = || context.engine.program_runner(checker.clone()).run_uncached(&job);
    let checked = context.runner.remember(&("check", toolchain, checker, &job), run);
    verdict(&checked.map_err(|error| helper_failed("checker", error))?, seen)
}

fn checker_job(case: &CaseRef<Expected>, seen: &Observation) -> Job {
    let files = [
        ("input", case.job.stdin.clone()),
        ("expected", case.first_output().cloned().unwrap_or_default()),
        ("output", Blob::new(seen.stdout.clone())),
    ];
    let files = files.map(|(name, blob)| (name.to_owned(), blob));
    let (args, stdin) = (files.iter().map(|file| file.0.clone()).collect(), files[2].1.clone());
    let files = case.job.files.clone().into_iter().chain(files).collect();
    let limits = Limits::with_cpu(case.job.limits.cpu.max(Duration::from_secs(10)));
    Job { args, stdin, files, limits, ..Job::default() }
}

/// Reads the checker's exit status. A checker that crashes is a grader error.
fn verdict(checked: &Observation, seen: &Observation) -> Result<Option<Failure>, GraderError> {
    let errors = String::from_utf8_lossy(&checked.stderr);
    let crashed = ["Traceback (most recent call last)", "Exception in thread", "\n    at "]
        .iter()
        .any(|marker| errors.contains(marker));
    match checked.end {
        End::Exit(0 | 42) => Ok(None),
        End::Exit(status @ (1 | 43)) if status == 43 || !crashed => {
            let message = [&checked.stdout[..], &checked.stderr[..]].concat();
            let mut failure = Failure::new("the checker refused the output")
                .show(Evidence::data("Actual output", &seen.stdout));
            failure.advice = Some(text::excerpt(&message)).filter(|message| !message.is_empty());
            Ok(Some(failure))
        }
        end => Err(GraderError(format!(
            "the checker gave no verdict ({end:?}); it must exit with 0 or 1. {}",
            text::excerpt(&checked.stderr)
        ))),
    }
}
