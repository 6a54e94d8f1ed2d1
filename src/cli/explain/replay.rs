//! Runs one case again on the work as it was graded, and compares the verdict with the stored one.

use anstream::{print, println};

use crate::cli::common::{Exit, Global};
use crate::cli::engine::{self, Setup};
use crate::diag::{Diagnostic, suggest};
use crate::grading::replay::{isolate_case, passing_run};
use crate::grading::{self, Grader, Scope};
use crate::model::text::{one_line, printable};
use crate::model::{CaseResult, Outcome, Results, Status, SubmissionResult, SuiteResult};
use crate::report::terminal::{self, STRONG, indent, paint};
use crate::results::ResultsDir;

pub fn run(
    engine: &engine::Args,
    global: &Global,
    dir: &ResultsDir,
    results: &Results,
    record: &SubmissionResult,
    name: &str,
) -> anyhow::Result<Exit> {
    let (recorded_suite, recorded) = find(record, name)?;
    let title = one_line(format!("{}/{}", recorded_suite.name, recorded.name));
    let course = global.open_course()?;
    let assignment = course.load(&results.assignment)?;
    // An empty cache forces a new run, and keeps it for `passing_run`.
    let cache = tempfile::tempdir()?;
    let private = vec![dir.path(), cache.path()];
    let setup = Setup { private, untrusted: true, cache: Some(cache.path().into()), reuse: true };
    let engine = engine.start(&course, setup)?;
    let assignment = grading::prepare(&engine, assignment, Scope::GRADE)?;

    let suite = assignment.suites.iter().find(|suite| suite.name == recorded_suite.name);
    let (suite, index) =
        suite.and_then(|suite| isolate_case(suite, &recorded.name)).ok_or_else(|| {
            let help = "give --course the course that the class was graded with";
            Diagnostic::new(format!("this course has no case `{title}`"), help)
        })?;
    let submission = dir.load_submission(record)?;
    let result = Grader::new(&engine, &assignment).run_suite(&suite, &submission, Scope::GRADE);
    let outcome = &result.cases[index].outcome;

    let (now, then) = (summary(outcome), summary(&recorded.outcome));
    println!("{}: {now}, {}", paint(STRONG, title), against(&now, &then));
    print!("{}", indent(&details(&result, outcome), 2));
    if outcome.passed() {
        let evidence = passing_run(&engine, &suite, &suite.cases[index], &submission);
        evidence.iter().flatten().for_each(|it| print!("{}", indent(&terminal::evidence(it), 2)));
    }
    if let Some(memory) = &outcome.memory {
        let (now, then) = (verdict(memory), verdict(recorded.outcome.memory_result()));
        println!("{}: {now}, {}", paint(STRONG, "Memory check"), against(now, then));
        print!("{}", indent(&details(&SuiteResult::default(), memory), 2));
    }
    Ok(if matches!(outcome.status, Status::GraderError(_)) { Exit::NotGraded } else { Exit::Done })
}

fn find<'a>(
    record: &'a SubmissionResult,
    name: &str,
) -> Result<(&'a SuiteResult, &'a CaseResult), Diagnostic> {
    let all = || record.cases();
    let full = |(suite, case): (&SuiteResult, &CaseResult)| format!("{}/{}", suite.name, case.name);
    let short: Vec<_> = all().filter(|(_, case)| case.name == name).collect();
    let (problem, choices): (_, Vec<String>) =
        match (all().find(|it| full(*it) == name), &short[..]) {
            (Some(found), _) | (None, &[found]) => return Ok(found),
            (None, []) => ("there is no case", all().map(full).collect()),
            (None, _) => ("several suites have a case", short.into_iter().map(full).collect()),
        };
    let help = suggest(name, choices.iter().map(String::as_str));
    Err(Diagnostic::new(format!("{problem} `{}`", one_line(name)), one_line(help)))
}

fn against(now: &str, then: &str) -> String {
    if now == then { "as recorded".to_owned() } else { format!("but the record has: {then}") }
}

fn summary(outcome: &Outcome) -> String {
    let credit = outcome.credit_text().map(|text| format!(" ({text})"));
    verdict(outcome).to_owned() + &credit.unwrap_or_default()
}

fn verdict(outcome: &Outcome) -> &'static str {
    match outcome.status {
        Status::NeedsReview(_) => "needs manual review",
        Status::GraderError(_) => "not graded",
        Status::Final | Status::Withheld => outcome.verdict.label(),
    }
}

fn details(suite: &SuiteResult, outcome: &Outcome) -> String {
    let remarks = outcome.status.reason().into_iter().chain(outcome.remark.as_deref());
    let remarks = remarks.map(|text| printable(text) + "\n");
    let failures = suite.suite_failure.iter().chain(outcome.failure.as_deref());
    let failures = failures.map(|failure| match one_line(&failure.cause) {
        cause if cause == verdict(outcome) => terminal::failure(failure),
        cause => format!("{cause}\n{}", terminal::failure(failure)),
    });
    remarks.chain(failures).chain(outcome.evidence.iter().map(terminal::evidence)).collect()
}
