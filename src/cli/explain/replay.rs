//! Runs one case again on the work as it was graded, and compares the verdict with the record.

use anstream::{print, println};

use super::Args;
use crate::cli::common::{Exit, Global};
use crate::cli::engine::{self, Terms};
use crate::course::{Case, Course, Suite};
use crate::diag::{Diagnostic, suggest};
use crate::exec::Engine;
use crate::grading::Scope;
use crate::model::text::{one_line, printable};
use crate::model::{
    CaseResult, Evidence, Outcome, Results, Status, Submission, SubmissionResult, SuiteResult,
};
use crate::report::terminal::{self, STRONG, indent, paint};

pub fn replay(
    args: &Args,
    global: &Global,
    results: &Results,
    record: &SubmissionResult,
    name: &str,
) -> anyhow::Result<Exit> {
    let (recorded_suite, recorded) = find(record, name)?;
    let title = one_line(format!("{}/{}", recorded_suite.name, recorded.name));
    let course = Course::open(global.course.as_deref())?;
    let assignment = course.load(&results.assignment)?;
    // An empty cache makes the run fresh, and lets a passing run be looked at afterwards.
    let cache = tempfile::tempdir()?;
    let private = vec![args.dir.path(), cache.path()];
    let terms = Terms { private, strangers: true, cache: Some(cache.path().into()), reuse: true };
    let engine = args.engine.start(&course, terms)?;
    let assignment = engine::complete(assignment, &engine)?;

    let suite = assignment.suites.iter().find(|suite| suite.name == recorded_suite.name);
    let (suite, place) =
        suite.and_then(|suite| narrowed(suite, &recorded.name)).ok_or_else(|| {
            let help = "give --course the course that the class was graded with";
            Diagnostic::new(format!("this course has no case `{title}`"), help)
        })?;
    let submission = args.dir.load_submission(record)?;
    let result = engine.run_suite(&assignment, &suite, &submission, Scope::GRADE);
    let outcome = &result.cases[place].outcome;

    let (now, then) = (verdict(outcome), verdict(&recorded.outcome));
    let against =
        if now == then { "as recorded".to_owned() } else { format!("but the record has: {then}") };
    println!("{}: {now}, {against}", paint(STRONG, title));
    print!("{}", indent(&story(&result, outcome), 2));
    if outcome.passed() && suite.cases[place].kind.runs_job_directly() {
        let evidence = passing_run(&engine, &suite, &suite.cases[place], &submission);
        print!(
            "{}",
            indent(&evidence.iter().flatten().map(terminal::evidence).collect::<String>(), 2)
        );
    }
    Ok(if matches!(outcome.status, Status::GraderError(_)) { Exit::NotGraded } else { Exit::Done })
}

fn find<'a>(
    record: &'a SubmissionResult,
    name: &str,
) -> Result<(&'a SuiteResult, &'a CaseResult), Diagnostic> {
    let all =
        || record.suites.iter().flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)));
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

/// What to run of the suite, and the case's place in that. The case is no longer hidden,
/// so that all of its evidence is kept.
fn narrowed(suite: &Suite, name: &str) -> Option<(Suite, usize)> {
    let mut suite = suite.clone();
    let place = suite.cases.iter().position(|case| case.name == name)?;
    suite.cases[place].hidden = false;
    if suite.cases[place].kind.runs_job_directly() {
        return Some((Suite { cases: vec![suite.cases.swap_remove(place)], ..suite }, 0));
    }
    // Other kinds are judged together: all the calls decide which function is meant.
    Some((suite, place))
}

fn verdict(outcome: &Outcome) -> &'static str {
    match outcome.status {
        Status::NeedsReview(_) => "for a person",
        Status::GraderError(_) => "not graded",
        Status::Final | Status::Withheld => outcome.verdict.words(),
    }
}

fn story(suite: &SuiteResult, outcome: &Outcome) -> String {
    let reason = match &outcome.status {
        Status::NeedsReview(reason) | Status::GraderError(reason) => Some(reason),
        Status::Final | Status::Withheld => None,
    };
    let remarks = reason.into_iter().chain(&outcome.remark).map(|text| printable(text) + "\n");
    let failures = suite.suite_failure.iter().chain(outcome.failure.as_deref());
    let failures = failures.map(|failure| match one_line(&failure.cause) {
        cause if cause == verdict(outcome) => terminal::failure(failure),
        cause => format!("{cause}\n{}", terminal::failure(failure)),
    });
    remarks.chain(failures).chain(outcome.evidence.iter().map(terminal::evidence)).collect()
}

/// The input and output of a passed case that feeds the program; grading keeps neither.
fn passing_run(
    engine: &Engine,
    suite: &Suite,
    case: &Case,
    submission: &Submission,
) -> Option<Vec<Evidence>> {
    let seen = engine.runner_for(suite, submission)?.run(&case.job).ok()?;
    let mut evidence = crate::kinds::io::judge::inputs(&case.job);
    evidence.push(Evidence::data("Output", &seen.stdout));
    Some(evidence)
}
