//! Runs the reference solution wherever a student failed. If it can't run there either, the
//! machine or the course is the cause, and the case is not graded.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Scope;
use super::answer::reference;
use crate::course::{Assignment, Suite};
use crate::exec::Engine;
use crate::model::text::{count, one_line};
use crate::model::{
    Failure, Outcome, Role, Status, Submission, SubmissionResult, SuiteResult, Verdict,
};

/// How many cases a warning names before it counts the rest.
const NAMED: usize = 10;
/// How many characters of the reference's error a student is shown.
const SUMMARY_LENGTH: usize = 200;

#[derive(Default)]
pub struct Report {
    /// For the instructor alone: they may quote the reference's source.
    pub warnings: Vec<String>,
    /// Something other than the students' work may have caused a failure.
    pub suspect: bool,
}

/// Whether the program was tried on the case and did not pass.
pub fn failed(outcome: &Outcome) -> bool {
    match (outcome.verdict, &outcome.status) {
        (Verdict::Pass | Verdict::Missing, _) | (_, Status::GraderError(_)) => false,
        (Verdict::NotRun, status) => status.is_final(),
        _ => true,
    }
}

/// Whether the program did not build, crashed or passed a limit.
pub fn crashed(outcome: &Outcome) -> bool {
    failed(outcome) && outcome.verdict != Verdict::WrongOutput
}

/// Turns each failure in `records` that the reference can't confirm into "not graded".
pub fn apply(
    engine: &Engine,
    assignment: &Assignment,
    records: &mut [SubmissionResult],
    scope: Scope,
) -> Report {
    let reference = reference(assignment);
    let run = |(index, suite): (usize, &Suite)| {
        let results = || records.iter().map(|record| &record.suites[index]);
        let needed = |at: usize| results().any(|result| failed(&result.cases[at].outcome));
        run_reference(engine, assignment, suite, &reference, scope, &needed)
    };
    let controls: Vec<_> =
        engine.install(|| assignment.suites.par_iter().enumerate().map(run).collect());

    let mut report = Report::default();
    for (index, (suite, control)) in assignment.suites.iter().zip(controls).enumerate() {
        let Some(control) = control else { continue };
        if control.cases.iter().all(|case| case.outcome.verdict == Verdict::Missing) {
            let results: Vec<_> = records.iter().map(|record| &record.suites[index]).collect();
            report.suspect |= !shared_failures(&results, crashed).is_empty();
            if !assignment.reference.is_empty() {
                report.warnings.push(format!(
                    "the reference solution has no {}, so the failures in the suite `{}` were not \
                     checked against it",
                    suite.program, suite.name
                ));
            }
        } else {
            let results = records.iter_mut().map(|record| &mut record.suites[index]);
            let warnings = compare(&assignment.id, &control, results.collect());
            report.suspect |= !warnings.is_empty();
            report.warnings.extend(warnings);
        }
    }
    report
}

/// The reference's results on the cases of `suite` that are `needed`, if there are any.
fn run_reference(
    engine: &Engine,
    assignment: &Assignment,
    suite: &Suite,
    reference: &Submission,
    scope: Scope,
    needed: &dyn Fn(usize) -> bool,
) -> Option<SuiteResult> {
    let needed: Vec<bool> = (0..suite.cases.len()).map(needed).collect();
    if !needed.contains(&true) {
        return None;
    }
    let cases = suite.cases.iter().zip(needed);
    let cases = cases.filter(|(case, needed)| *needed || case.kind.needs_whole_group());
    let cases = cases.map(|(case, _)| case.clone()).collect();
    let part = Suite { cases, give_up_after: None, ..suite.clone() };
    // Where a student's own check gave up, the reference need not go on either.
    let scope = Scope { trusted: true, ..scope };
    Some(engine.run_suite(assignment, &part, reference, scope))
}

/// Sets aside the failures in `results` on which `control` could not run, and gives the warnings.
fn compare(id: &str, control: &SuiteResult, mut results: Vec<&mut SuiteResult>) -> Vec<String> {
    let mut broken: BTreeMap<&str, (Vec<&str>, String)> = BTreeMap::new();
    let mut different = Vec::new();
    let places: BTreeMap<String, usize> =
        results[0].cases.iter().enumerate().map(|(at, case)| (case.name.clone(), at)).collect();
    for case in &control.cases {
        let outcomes =
            results.iter_mut().map(|result| &mut result.cases[places[&case.name]].outcome);
        let failures: Vec<&mut Outcome> = outcomes.filter(|outcome| failed(outcome)).collect();
        if failures.is_empty() {
            continue;
        }
        let reason = match &case.outcome.status {
            Status::GraderError(reason) => {
                format!("the reference solution could not be run: {reason}")
            }
            _ if crashed(&case.outcome) => {
                let failure = case.outcome.failure.as_deref().or(control.suite_failure.as_ref());
                let cause = failure.map_or(case.outcome.verdict.words(), |failure| &failure.cause);
                let output = failure.map(error_output).unwrap_or_default();
                let summary = summary(cause, &output);
                broken.entry(cause).or_insert((Vec::new(), output)).0.push(&case.name);
                format!("the reference solution also fails on this machine ({summary})")
            }
            Status::Final if failed(&case.outcome) => {
                different.push(case.name.as_str());
                continue;
            }
            _ => continue,
        };
        for outcome in failures {
            *outcome = Outcome::not_run(Status::GraderError(reason.clone()));
        }
    }
    for result in results {
        // A compile error that the reference shares is not the student's to read.
        let outcomes = || result.cases.iter().map(|case| &case.outcome);
        if outcomes().any(|outcome| matches!(outcome.status, Status::GraderError(_)))
            && !outcomes().any(failed)
        {
            result.suite_failure = None;
        }
    }

    let suite = &control.name;
    let warn = |(cause, (names, output)): (&str, (Vec<&str>, String))| {
        let head = format!(
            "the reference solution fails on this machine, so failures of {} in the suite `{suite}` \
             are not graded. Fix the machine or reference/{id}, and grade again. The error: {cause}",
            cases(&names)
        );
        format!("{head}\n{output}").trim_end().to_owned()
    };
    let mut warnings: Vec<String> = broken.into_iter().map(warn).collect();
    if !different.is_empty() {
        warnings.push(format!(
            "the reference solution does not give the expected result on {} in the suite `{suite}`. \
             Students lose marks there; check with `markwell verify {id}`",
            cases(&different)
        ));
    }
    warnings
}

/// What the compiler or the program said about a failure.
fn error_output(failure: &Failure) -> String {
    let texts = failure.texts(&[Role::ErrorOutput, Role::Traceback, Role::CompilerMessage]);
    texts.map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// The line of `output` that names the error. Indented lines quote the source, and are left out.
fn summary(cause: &str, output: &str) -> String {
    const SIGNS: [&str; 6] =
        ["not found", "no such file", "cannot find", "undefined", "error", "exception"];
    let lines = || output.lines().filter(|line| !line.starts_with(char::is_whitespace));
    let is_message = |line: &str| line.contains(": ") && !line.trim_end().ends_with([';', '{']);
    let with = |sign| lines().find(|line| is_message(line) && line.to_lowercase().contains(sign));
    let Some(line) = SIGNS.into_iter().find_map(with) else { return cause.to_owned() };
    let line: String = line.chars().take(SUMMARY_LENGTH).collect();
    match line.split_once(": ") {
        Some((name, message)) if cause.ends_with(name) => format!("{cause}: {message}"),
        _ => format!("{cause}; {line}"),
    }
}

fn cases(names: &[&str]) -> String {
    let quoted: Vec<String> =
        names.iter().take(NAMED).map(|name| format!("`{}`", one_line(name))).collect();
    match names.len() {
        1 => format!("the case {}", quoted[0]),
        all @ ..=NAMED => format!("{} ({})", count(all, "case"), quoted.join(", ")),
        all => format!("{} ({} and {} more)", count(all, "case"), quoted.join(", "), all - NAMED),
    }
}

/// By cause, the cases on which all who handed the file in fail in one way that `counts`.
fn shared_failures<'a>(
    results: &[&'a SuiteResult],
    counts: fn(&Outcome) -> bool,
) -> BTreeMap<&'a str, Vec<&'a str>> {
    let mut shared: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let cases = results.first().map_or(&[][..], |first| &first.cases);
    for (at, case) in cases.iter().enumerate() {
        let tried =
            results.iter().filter_map(|result| Some((&result.cases.get(at)?.outcome, result)));
        let tried = tried.filter(|(outcome, _)| outcome.passed() || failed(outcome));
        let mut causes = tried.map(|(outcome, result)| {
            let failure = outcome.failure.as_deref().or(result.suite_failure.as_ref());
            let cause = failure.map_or(outcome.verdict.words(), |failure| &failure.cause);
            counts(outcome).then_some(cause)
        });
        if let Some(Some(first)) = causes.next()
            && causes.all(|cause| cause == Some(first))
        {
            shared.entry(first).or_default().push(&case.name);
        }
    }
    shared
}

/// For a class with no reference solution: a warning for each failure that every student has.
pub fn warn_of_shared_failures(id: &str, records: &[SubmissionResult]) -> Vec<String> {
    let mut warnings = Vec::new();
    for suite in records.first().map_or(&[][..], |first| &first.suites) {
        let tried = |result: &&SuiteResult| {
            result.cases.iter().any(|case| case.outcome.passed() || failed(&case.outcome))
        };
        let results = records.iter().filter_map(|record| record.suite(&suite.name));
        let results: Vec<&SuiteResult> = results.filter(tried).collect();
        if results.len() < 2 {
            continue;
        }
        warnings.extend(shared_failures(&results, failed).into_iter().map(|(cause, names)| {
            format!(
                "every student fails {} in the suite `{}` in the same way ({cause}). The suite or \
                 this machine may be the cause; save a solution in reference/{id} to have that checked",
                cases(&names),
                suite.name
            )
        }));
    }
    warnings
}
