//! Runs the instructor's checker on a case's output, in a sandbox of its own.

use std::time::Duration;

use super::config::Expected;
use super::score;
use crate::compare::abnormal_end;
use crate::kinds::context::{CaseRef, SuiteContext, helper_failed};
use crate::model::{
    Blob, End, Evidence, Failure, GraderError, Job, Limits, Observation, Outcome, Points, Verdict,
    text,
};

/// The exit status with which a checker gives a score, as testlib's `quitp` does.
const SCORED: i32 = 7;

/// What the checker finds. It is a pass if the case has no checker, or the run ended abnormally.
pub fn check(
    context: &SuiteContext,
    case: &CaseRef<Expected>,
    seen: &Observation,
) -> Result<Outcome, GraderError> {
    let ended_normally = |_: &_| abnormal_end(seen, &case.job.limits, case.exit).is_none();
    let Some(checker) = case.checker.as_ref().filter(ended_normally) else {
        return Ok(Outcome::of(Verdict::Pass));
    };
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
fn verdict(checked: &Observation, seen: &Observation) -> Result<Outcome, GraderError> {
    let errors = String::from_utf8_lossy(&checked.stderr);
    let crashed = ["Traceback (most recent call last)", "Exception in thread", "\n    at "]
        .iter()
        .any(|marker| errors.contains(marker));
    let (score, message) = match checked.end {
        End::Exit(0 | 42) => return Ok(Outcome::of(Verdict::Pass)),
        End::Exit(status @ (1 | 43)) if status == 43 || !crashed => {
            (Points::zero(), [&checked.stdout[..], &checked.stderr[..]].concat())
        }
        End::Exit(SCORED) if !crashed => score::read(&checked.stdout, &checked.stderr)?,
        end => {
            return Err(GraderError(format!(
                "the checker gave no verdict ({end:?}); it must exit with 0 or 1. {}",
                text::excerpt(&checked.stderr)
            )));
        }
    };
    let cause = match score.is_positive() {
        true => "the output is partly right",
        false => "the checker refused the output",
    };
    let mut failure = Failure::new(cause).show(Evidence::data("Actual output", &seen.stdout));
    failure.advice = Some(text::excerpt(&message)).filter(|message| !message.is_empty());
    Ok(Outcome::scored(score, failure))
}
