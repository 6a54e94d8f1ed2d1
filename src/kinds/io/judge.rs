//! Judges a case that feeds a program and reads what it writes.

use crate::compare::{ending, output};
use crate::course::Case;
use crate::model::{
    Blob, End, Evidence, Failure, GraderError, Job, Limits, Observation, Outcome, Verdict, text,
};

/// The outcome of `case`, given what its checker (if it has one) had against the output.
pub fn outcome(case: &Case, seen: &Observation, objection: Option<Failure>) -> Outcome {
    let wrong =
        || objection.or_else(|| wrong_output(case, seen)).or_else(|| wrong_file(case, seen));
    let excused = case.expected.or_exit.is_some_and(|status| seen.end == End::Exit(status));
    let mut outcome = match ending(seen, case) {
        _ if excused => Outcome::of(Verdict::Pass),
        Some(outcome) => with_output(outcome, case, seen),
        None => match wrong() {
            Some(failure) => Outcome::failed(Verdict::WrongOutput, failure),
            None => Outcome::of(Verdict::Pass),
        },
    };
    if let Some(failure) = &mut outcome.failure {
        failure.evidence.splice(0..0, inputs(&case.job));
    }
    outcome.cpu_micros = u64::try_from(seen.cpu.as_micros()).unwrap_or(u64::MAX);
    seen.qualify(outcome)
}

/// The run of a checker on a case's output.
pub fn checker_job(case: &Case, seen: &Observation) -> Job {
    let expected = case.expected.stdout.as_ref().and_then(|expect| expect.0.first());
    let files = [
        ("input", case.job.stdin.clone()),
        ("expected", expected.map(|first| first.text.clone()).unwrap_or_default()),
        ("output", Blob::new(seen.stdout.clone())),
    ];
    let mut job = Job {
        args: files.iter().map(|(name, _)| (*name).to_owned()).collect(),
        stdin: files[2].1.clone(),
        files: case.job.files.clone(),
        limits: Limits::with_cpu(case.job.limits.cpu.max(std::time::Duration::from_secs(10))),
        ..Job::default()
    };
    job.files.extend(files.map(|(name, blob)| (name.to_owned(), blob)));
    job
}

/// What the checker's run says. One that crashes has judged nothing: that is a fault.
pub fn objection(
    checked: &Observation,
    seen: &Observation,
) -> Result<Option<Failure>, GraderError> {
    let errors = String::from_utf8_lossy(&checked.stderr);
    let crashed = ["Traceback (most recent call last)", "Exception in thread", "\n    at "]
        .iter()
        .any(|sign| errors.contains(sign));
    match checked.end {
        End::Exit(0 | 42) => Ok(None),
        End::Exit(status @ (1 | 43)) if status == 43 || !crashed => {
            let said = [&checked.stdout[..], &checked.stderr[..]].concat();
            let mut failure = Failure::new("the checker refused the output")
                .show(Evidence::data("Actual output", &seen.stdout));
            failure.advice = Some(text::excerpt(&said)).filter(|said| !said.is_empty());
            Ok(Some(failure))
        }
        end => Err(GraderError(format!(
            "the checker gave no verdict ({end:?}); it must exit with 0 or 1. {}",
            text::excerpt(&checked.stderr)
        ))),
    }
}

fn wrong_output(case: &Case, seen: &Observation) -> Option<Failure> {
    let expect = case.expected.stdout.as_ref().filter(|_| case.expected.checker.is_none())?;
    output::compare(expect, "output", &seen.stdout)
}

fn wrong_file(case: &Case, seen: &Observation) -> Option<Failure> {
    case.expected.files.iter().find_map(|(name, expect)| match seen.files.get(name) {
        Some(actual) => output::compare(expect, name, actual),
        None => Some(
            Failure::new("a file was not written")
                .advise(format!("The program must leave `{name}` in its own folder.")),
        ),
    })
}

/// Adds how far a run that ended badly had come.
fn with_output(mut outcome: Outcome, case: &Case, seen: &Observation) -> Outcome {
    let expected = case.expected.stdout.as_ref().and_then(|expect| expect.0.first());
    let expected = expected.map(|first| Evidence::data("Expected output", &*first.text));
    // A program that exits writes out its buffers; one that is killed can't.
    let killed = !matches!(seen.end, End::Exit(_));
    let buffered = "(nothing; what the program printed may still have been in its output buffer)";
    let actual = if seen.stdout.is_empty() {
        killed.then(|| Evidence::text("Output so far", buffered))
    } else {
        Some(Evidence::data("Output so far", &seen.stdout))
    };
    if let Some(failure) = &mut outcome.failure {
        failure.evidence.splice(0..0, expected.into_iter().chain(actual));
    }
    outcome
}

/// What a job gives its program.
pub fn inputs(job: &Job) -> Vec<Evidence> {
    let words = job.args.iter().map(|word| shlex::try_quote(word).unwrap_or_default());
    let args = (!job.args.is_empty())
        .then(|| Evidence::text("Arguments", words.collect::<Vec<_>>().join(" ")));
    let stdin = (!job.stdin.is_empty()).then(|| Evidence::data("Input", &*job.stdin));
    let files = job
        .files
        .iter()
        .take(3)
        .map(|(name, blob)| Evidence::data(format!("File {name}"), &**blob));
    args.into_iter().chain(stdin).chain(files).collect()
}
