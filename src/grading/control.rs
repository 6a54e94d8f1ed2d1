//! Runs the reference solution wherever a student failed. If it can't run there either, the
//! machine or the course is the cause, and the case is not graded.

use std::collections::BTreeMap;

use super::control_memory;
use super::grader::Grader;
use crate::course::Suite;
use crate::kinds::Scope;
use crate::model::text::{count, one_line};
use crate::model::{Failure, Outcome, Role, Status, SubmissionResult, SuiteResult, Verdict};

/// How many cases a warning names before it counts the rest.
const MAX_NAMED: usize = 10;
/// How many characters of the reference's error a student is shown.
const SUMMARY_LENGTH: usize = 200;

#[derive(Default)]
pub struct Report {
    /// For the instructor only: they may quote the reference's source.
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

/// Whether the program did not build, crashed or exceeded a limit.
pub fn crashed(outcome: &Outcome) -> bool {
    failed(outcome) && outcome.verdict != Verdict::WrongOutput
}

fn was_tried(outcome: &Outcome) -> bool {
    outcome.passed() || failed(outcome)
}

/// The failure of the case at `index` or else of its suite, and the cause to name.
fn failure_of(result: &SuiteResult, index: usize) -> (Option<&Failure>, &str) {
    let outcome = &result.cases[index].outcome;
    let failure = outcome.failure.as_deref().or(result.suite_failure.as_ref());
    (failure, failure.map_or(outcome.verdict.label(), |failure| &failure.cause))
}

/// Turns each failure in `records` that the reference can't confirm into "not graded".
pub fn apply(grader: &Grader, records: &mut [SubmissionResult], scope: Scope) -> Report {
    let suites = &grader.assignment.suites;
    let controls: Vec<_> = grader.par_map(0..suites.len(), |index| {
        let results: Vec<_> = records.iter().map(|record| &record.suites[index]).collect();
        run_reference(grader, &suites[index], &results, scope)
    });
    let mut report = Report::default();
    report.warnings.extend(control_memory::unscored_warnings(&grader.assignment.rubric, records));
    for (index, control) in controls.into_iter().enumerate() {
        let Some(control) = control else { continue };
        if control.cases.iter().all(|case| case.outcome.verdict == Verdict::Missing) {
            let results: Vec<_> = records.iter().map(|record| &record.suites[index]).collect();
            report.suspect |= !shared_failures(&results, crashed).is_empty();
            if !grader.assignment.reference.is_empty() {
                report.warnings.push(format!(
                    "the reference solution has no {}, so the failures in the suite `{}` were not \
                     checked against it",
                    control.program, control.name
                ));
            }
        } else {
            let results = records.iter_mut().map(|record| &mut record.suites[index]);
            let (id, mut results) = (&grader.assignment.id, Vec::from_iter(results));
            let memory = control_memory::compare(id, &control, &mut results);
            let mut warnings = compare(id, &control, results);
            warnings.extend(memory);
            report.suspect |= !warnings.is_empty();
            report.warnings.extend(warnings);
        }
    }
    report
}

/// The reference's results on the cases that failed in any of `results`, if there are such cases.
fn run_reference(
    grader: &Grader,
    suite: &Suite,
    results: &[&SuiteResult],
    scope: Scope,
) -> Option<SuiteResult> {
    let any = |index: usize, test: fn(&Outcome) -> bool| {
        results.iter().any(|it| test(&it.cases[index].outcome))
    };
    let is_failed = |index: &usize| any(*index, failed) || any(*index, control_memory::failed);
    let memory = (0..suite.cases.len()).any(|index| any(index, control_memory::failed));
    (0..suite.cases.len()).find(is_failed)?;
    let cases = suite.cases.iter().enumerate();
    let cases = cases.filter(|(index, case)| is_failed(index) || case.kind.needs_whole_group());
    let part = Suite { give_up_after: None, ..suite.with_cases(cases.map(|it| it.1.clone())) };
    // The scope's `give_up_after` stays: where a student's own check gave up, so may the reference.
    Some(grader.run_suite(&part, &grader.reference, Scope { trusted: true, memory, ..scope }))
}

/// Marks the failures in `results` as not graded where `control` could not run. Returns warnings.
fn compare(id: &str, control: &SuiteResult, mut results: Vec<&mut SuiteResult>) -> Vec<String> {
    let mut broken: BTreeMap<&str, (Vec<&str>, String)> = BTreeMap::new();
    let mut different = Vec::new();
    let positions: BTreeMap<String, usize> =
        results[0].cases.iter().map(|case| case.name.clone()).zip(0..).collect();
    for (index, case) in control.cases.iter().enumerate() {
        let position = positions[&case.name];
        let outcomes = results.iter_mut().map(|result| &mut result.cases[position].outcome);
        let failures: Vec<&mut Outcome> = outcomes.filter(|outcome| failed(outcome)).collect();
        let reason = match &case.outcome.status {
            _ if failures.is_empty() => continue,
            Status::GraderError(why) => format!("the reference solution could not be run: {why}"),
            _ if crashed(&case.outcome) => {
                let (failure, cause) = failure_of(control, index);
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
        // A compile error that the reference also has is not shown to the student.
        let outcomes = || result.cases.iter().map(|case| &case.outcome);
        let is_ungraded = outcomes().any(|it| it.status.grader_error().is_some());
        if is_ungraded && !outcomes().any(failed) {
            result.suite_failure = None;
        }
    }

    let suite = &control.name;
    let warn = |(cause, (names, output)): (&str, (Vec<&str>, String))| {
        let head = format!(
            "the reference solution fails on this machine, so failures of {} in the suite `{suite}` \
             are not graded. Fix the machine or reference/{id}, and grade again. The error: {cause}",
            case_list(&names)
        );
        format!("{head}\n{output}").trim_end().to_owned()
    };
    let mut warnings: Vec<String> = broken.into_iter().map(warn).collect();
    if !different.is_empty() {
        warnings.push(format!(
            "the reference solution does not give the expected result on {} in the suite `{suite}`. \
             Students lose marks there; check with `markwell verify {id}`",
            case_list(&different)
        ));
    }
    warnings
}

/// The error messages of the compiler or the program.
fn error_output(failure: &Failure) -> String {
    let texts = failure.texts(&[Role::ErrorOutput, Role::Traceback, Role::CompilerMessage]);
    texts.map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// The line of `output` that names the error. Indented lines quote the source, and are left out.
fn summary(cause: &str, output: &str) -> String {
    const KEYWORDS: [&str; 6] =
        ["not found", "no such file", "cannot find", "undefined", "error", "exception"];
    let lines = || output.lines().filter(|line| !line.starts_with(char::is_whitespace));
    let is_message = |line: &str| line.contains(": ") && !line.trim_end().ends_with([';', '{']);
    let with = |word| lines().find(|line| is_message(line) && line.to_lowercase().contains(word));
    let Some(line) = KEYWORDS.into_iter().find_map(with) else { return cause.to_owned() };
    let line: String = line.chars().take(SUMMARY_LENGTH).collect();
    match line.split_once(": ") {
        Some((name, message)) if cause.ends_with(name) => format!("{cause}: {message}"),
        _ => format!("{cause}; {line}"),
    }
}

fn case_list(names: &[&str]) -> String {
    let quoted = names.iter().take(MAX_NAMED).map(|name| format!("`{}`", one_line(name)));
    let quoted = Vec::from_iter(quoted).join(", ");
    match names.len() {
        1 => format!("the case {quoted}"),
        all @ ..=MAX_NAMED => format!("{} ({quoted})", count(all, "case")),
        all => format!("{} ({quoted} and {} more)", count(all, "case"), all - MAX_NAMED),
    }
}

/// By cause, the cases that every tried program fails in the same way, if that way `counts`.
fn shared_failures<'a>(
    results: &[&'a SuiteResult],
    counts: fn(&Outcome) -> bool,
) -> BTreeMap<&'a str, Vec<&'a str>> {
    let mut shared: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (index, case) in results.iter().take(1).flat_map(|first| &first.cases).enumerate() {
        let mut causes = results.iter().filter_map(|result| {
            let outcome = &result.cases.get(index)?.outcome;
            was_tried(outcome).then(|| counts(outcome).then(|| failure_of(result, index).1))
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
    for SuiteResult { name, .. } in records.iter().take(1).flat_map(|first| &first.suites) {
        let mut results: Vec<_> = records.iter().filter_map(|record| record.suite(name)).collect();
        results.retain(|result| result.cases.iter().any(|case| was_tried(&case.outcome)));
        if results.len() < 2 {
            continue;
        }
        for (cause, cases) in shared_failures(&results, failed) {
            warnings.push(format!(
                "every student fails {} in the suite `{name}` in the same way ({cause}). The suite or \
                 this machine may be the cause; save a solution in reference/{id} to have that checked",
                case_list(&cases),
            ));
        }
    }
    warnings
}
