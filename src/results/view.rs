//! The one way to hide a case. Whatever a student reads has been through here first.

use crate::model::{COPIED, CaseResult, Failure, Outcome, Results, Status, Student};

/// A student's own results, with nothing of a hidden case but its verdict, weight, hint
/// and a safe cause, and nothing that is meant for markers.
pub fn for_student(student: &Student) -> Student {
    let mut own = student.clone();
    own.record.findings.clear();
    own.record.gates.clear();
    for suite in &mut own.record.suites {
        let hidden = suite.cases.iter_mut().filter(|case| case.hidden);
        hidden.enumerate().for_each(|(index, case)| hide(case, index + 1));
    }
    for item in &mut own.grade.items {
        item.private.clear();
        item.set_aside.clear();
        (item.automatic, item.mark) = (None, None);
        // The id of a ruling on similar work names the other student.
        if item.id.strip_prefix(COPIED).is_some_and(|rest| rest.starts_with(':')) {
            item.id = COPIED.into();
        }
    }
    own
}

/// The results of one submission, for the student who made it.
pub fn for_author(mut results: Results) -> Results {
    results.students = results.students.iter().map(for_student).collect();
    results.rubric.items.iter_mut().for_each(|item| item.marking_points.clear());
    results.reference.clear();
    results
}

fn hide(case: &mut CaseResult, number: usize) {
    let status = match &case.outcome.status {
        Status::NeedsReview(_) => Status::NeedsReview("the result is not certain".to_owned()),
        Status::GraderError(_) => {
            Status::GraderError("the grader or its machine had an error".to_owned())
        }
        settled => settled.clone(),
    };
    let cause = case.public_cause().filter(|_| status.is_final());
    let failure = cause.map(|cause| Box::new(Failure::new(cause)));
    case.name = format!("hidden case {number}");
    case.tags.clear();
    case.outcome = Outcome { status, failure, ..Outcome::of(case.outcome.verdict) };
}
