//! JUnit XML: a test suite for each student, with a test for each case and each other item.
//!
//! Lost marks are failures and a grader error is an error. Hidden cases that were not run, and
//! items that need manual review, are skipped. The marks themselves are properties.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestSuite};

use super::student_report::{self, StudentReport};
use crate::model::{CaseResult, ItemGrade, ItemState, Results, Status, SuiteResult, Verdict};

pub fn write(results: &Results, out: impl Write) -> io::Result<()> {
    let mut xml = Report::new(results.assignment.as_str());
    xml.add_test_suites(StudentReport::all(results).map(|it| tests_of(&it)));
    xml.serialize(out).map_err(io::Error::other)
}

fn tests_of(report: &StudentReport) -> TestSuite {
    let (record, grade) = (&report.student.record, &report.student.grade);
    let mut tests = TestSuite::new(record.who.id.as_str());
    tests.add_property(("status", grade.status.name()));
    tests.add_properties(report.score().map(|score| Property::new("score", score.to_string())));
    tests.add_property(Property::new("max", report.max().to_string()));
    for item in &grade.items {
        tests.add_property((format!("item.{}", item.target.id()), student_report::marks(item)));
    }
    tests.set_system_out(report.headline());

    let mut add = |group: &str, mut test: TestCase| {
        test.set_classname(format!("{}.{group}", record.who.id));
        tests.add_test_case(test);
    };
    for suite in &record.suites {
        for case in &suite.cases {
            let mut test = TestCase::new(case.name.as_str(), case_status(suite, case));
            test.set_time(Duration::from_micros(case.outcome.cpu_micros));
            add(&suite.name, test);
        }
    }
    for item in grade.items.iter().filter(|item| !is_explained_by_cases(report, item)) {
        add("rubric", TestCase::new(item.title.as_str(), item_status(item)));
    }
    tests
}

/// False if no case decides the item, or if a gate removed its marks although no case failed.
fn is_explained_by_cases(report: &StudentReport, item: &ItemGrade) -> bool {
    let lost =
        |case: &&CaseResult| !case.outcome.passed() && case.outcome.status != Status::Withheld;
    let cases = report.cases(item);
    cases.is_some_and(|(_, cases)| item.met == Some(true) || cases.iter().any(lost))
}

fn case_status(suite: &SuiteResult, case: &CaseResult) -> TestCaseStatus {
    let (outcome, failure) = (&case.outcome, case.outcome.failure.as_deref());
    match &outcome.status {
        Status::Withheld => skipped("hidden; it is run in grading"),
        Status::NeedsReview(_) => skipped("needs manual review"),
        Status::GraderError(reason) => failed(NonSuccessKind::Error, reason),
        _ if outcome.verdict == Verdict::Pass => TestCaseStatus::success(),
        _ => {
            let (verdict, of_suite) = (outcome.verdict.label(), suite.suite_failure.as_ref());
            let cause = failure.or(of_suite).map_or(verdict, |failure| &failure.cause);
            let mut status = failed(NonSuccessKind::Failure, cause);
            status.set_type(verdict.replace(' ', "-"));
            let details = of_suite.filter(|_| failure.is_none()).map(student_report::failure_text);
            status.set_description(details.unwrap_or_else(|| student_report::explain(case)));
            status
        }
    }
}

fn item_status(item: &ItemGrade) -> TestCaseStatus {
    match item.met {
        Some(true) => TestCaseStatus::success(),
        Some(false) => failed(NonSuccessKind::Failure, &item.evidence),
        None if item.state == ItemState::NotGraded => failed(NonSuccessKind::Error, &item.evidence),
        None => skipped(&item.evidence),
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
