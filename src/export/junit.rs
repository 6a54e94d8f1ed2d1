//! JUnit XML: a test suite for each student, with a test for each case and each other item.
//!
//! Lost marks are failures, a fault of the grader is an error, and what was withheld or
//! waits for a person is skipped. The marks themselves are properties.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestSuite};

use super::account::{self, Account};
use crate::model::{CaseResult, ItemGrade, ItemState, Results, Status, SuiteResult, Verdict};

pub fn write(results: &Results, out: impl Write) -> io::Result<()> {
    let accounts = results.students.iter().map(|student| Account::new(&results.rubric, student));
    let mut report = Report::new(results.assignment.as_str());
    report.add_test_suites(accounts.map(|account| tests_of(&account)));
    report.serialize(out).map_err(io::Error::other)
}

fn tests_of(account: &Account) -> TestSuite {
    let (record, grade) = (&account.student.record, &account.student.grade);
    let mut tests = TestSuite::new(record.who.id.as_str());
    tests.add_property(("status", grade.status.name()));
    tests.add_properties(account.score().map(|score| Property::new("score", score.to_string())));
    tests.add_property(Property::new("max", account.max().to_string()));
    for line in &grade.items {
        tests.add_property((format!("item.{}", line.id), account::marks(line)));
    }
    tests.set_system_out(account.headline());

    let mut add = |group: &str, mut test: TestCase| {
        test.set_classname(format!("{}.{group}", record.who.id));
        tests.add_test_case(test);
    };
    for suite in &record.suites {
        for case in &suite.cases {
            let mut test = TestCase::new(case.name.as_str(), of_case(suite, case));
            test.set_time(Duration::from_micros(case.outcome.cpu_micros));
            add(&suite.name, test);
        }
    }
    for line in grade.items.iter().filter(|line| !cases_tell_all(account, line)) {
        add("rubric", TestCase::new(line.title.as_str(), of_item(line)));
    }
    tests
}

/// They do not where no case decides the item, or a gate took its marks though none failed.
fn cases_tell_all(account: &Account, line: &ItemGrade) -> bool {
    let lost =
        |case: &&CaseResult| !case.outcome.passed() && case.outcome.status != Status::Withheld;
    let cases = account.cases(line);
    cases.is_some_and(|(_, cases)| line.met == Some(true) || cases.iter().any(lost))
}

fn of_case(suite: &SuiteResult, case: &CaseResult) -> TestCaseStatus {
    let outcome = &case.outcome;
    match (&outcome.status, outcome.failure.as_deref(), &suite.suite_failure) {
        (Status::Withheld, ..) => skipped("hidden; it is run in grading"),
        (Status::NeedsReview(_), ..) => skipped("a person decides"),
        (Status::GraderError(reason), ..) => failed(NonSuccessKind::Error, reason),
        _ if outcome.verdict == Verdict::Pass => TestCaseStatus::success(),
        (_, failure, suite_failure) => {
            let cause = failure.or(suite_failure.as_ref()).map(|failure| failure.cause.as_str());
            let mut status =
                failed(NonSuccessKind::Failure, cause.unwrap_or(outcome.verdict.words()));
            status.set_type(outcome.verdict.words().replace(' ', "-"));
            status.set_description(match (failure, suite_failure) {
                (None, Some(suite_failure)) => account::plain(suite_failure),
                _ => account::explain(case),
            });
            status
        }
    }
}

fn of_item(line: &ItemGrade) -> TestCaseStatus {
    match line.met {
        Some(true) => TestCaseStatus::success(),
        Some(false) => failed(NonSuccessKind::Failure, &line.evidence),
        None if line.state == ItemState::NotGraded => failed(NonSuccessKind::Error, &line.evidence),
        None => skipped(&line.evidence),
    }
}

fn failed(kind: NonSuccessKind, message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(message);
    status
}

fn skipped(message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(message);
    status
}
