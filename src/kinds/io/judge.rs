//! Judges how a run ended, and what it printed and wrote.

use super::config::Expected;
use crate::compare::{abnormal_end, output};
use crate::kinds::drawing::format::FILE as DRAWING;
use crate::model::text::shell_word;
use crate::model::{End, Evidence, Failure, Job, Observation, Outcome, Role, Verdict};

/// The outcome of a run of `job`. `found` is a failure that a checker or another kind has found.
pub fn outcome(case: &Expected, job: &Job, seen: &Observation, found: Option<Failure>) -> Outcome {
    let failure = if case.or_exit.is_some_and(|status| seen.end == End::Exit(status)) {
        None
    } else if let Some((verdict, mut failure)) = abnormal_end(seen, &job.limits, case.exit) {
        let expected = case.first_output().map(|text| Evidence::data("Expected output", &**text));
        failure.evidence.splice(0..0, expected.into_iter().chain(partial_output(seen)));
        Some((verdict, failure))
    } else {
        let failure = found.or_else(|| wrong_output(case, seen)).or_else(|| wrong_file(case, seen));
        let failure = failure.or_else(|| case.drawing.as_ref()?.failure(seen));
        failure.map(|failure| (Verdict::WrongOutput, failure))
    };
    let mut outcome = failure.map_or(Outcome::of(Verdict::Pass), |(verdict, mut failure)| {
        failure.evidence.splice(0..0, input_evidence(job));
        Outcome::failed(verdict, failure)
    });
    outcome.cpu_micros = u64::try_from(seen.cpu.as_micros()).unwrap_or(u64::MAX);
    if let Some(drawing) = &case.drawing {
        outcome = drawing.complete(seen, outcome);
    }
    seen.qualify(outcome)
}

/// The outcome of a run whose output a checker has scored.
pub fn checked(case: &Expected, job: &Job, seen: &Observation, checked: Outcome) -> Outcome {
    let outcome = outcome(case, job, seen, checked.failure.map(|failure| *failure));
    // A wrong file fails a case whose output is right, so it also removes partial credit.
    let counts = outcome.verdict == Verdict::WrongOutput && wrong_file(case, seen).is_none();
    Outcome { credit: checked.credit.filter(|_| counts), ..outcome }
}

fn wrong_output(expected: &Expected, seen: &Observation) -> Option<Failure> {
    let expect = expected.stdout.as_ref().filter(|_| expected.checker.is_none())?;
    output::compare(expect, "output", &seen.stdout)
}

fn wrong_file(expected: &Expected, seen: &Observation) -> Option<Failure> {
    expected.files.iter().find_map(|(name, expect)| {
        let Some(actual) = seen.files.get(name) else {
            let advice = format!("The program must create `{name}` in its working folder.");
            return Some(Failure::new("a file was not written").advise(advice));
        };
        let files = [("Expected", &*expect.0[0].text), ("Actual", actual)];
        let picture = |(side, bytes)| Evidence::picture(format!("{side} {name}"), bytes);
        let mut failure = output::compare(expect, name, actual)?;
        // The difference between two pictures' bytes is long and says little, so it comes last.
        failure.evidence.splice(0..0, files.into_iter().filter_map(picture));
        Some(failure)
    })
}

fn partial_output(seen: &Observation) -> Option<Evidence> {
    // A program that exits flushes its buffers; one that is killed can't.
    let killed = !matches!(seen.end, End::Exit(_));
    let buffered = "(nothing; what the program printed may still have been in its output buffer)";
    if seen.stdout.is_empty() {
        killed.then(|| Evidence::text(Role::PartialOutput, buffered))
    } else {
        Some(Evidence::data(Role::PartialOutput, &seen.stdout))
    }
}

/// The arguments, input and files that a job gives its program.
pub fn input_evidence(job: &Job) -> Vec<Evidence> {
    let words = Vec::from_iter(job.args.iter().map(|word| shell_word(word)));
    let args = (!words.is_empty()).then(|| Evidence::text(Role::Arguments, words.join(" ")));
    let stdin = (!job.stdin.is_empty()).then(|| Evidence::data(Role::Input, &*job.stdin));
    let files = job.files.iter().filter(|(name, _)| *name != DRAWING).take(3);
    let files = files.map(|(name, blob)| Evidence::data(format!("File {name}"), &**blob));
    args.into_iter().chain(stdin).chain(files).collect()
}
