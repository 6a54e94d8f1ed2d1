//! Hides hidden cases. Everything that a student reads is rendered from a [`StudentView`].

use std::ops::Deref;

use crate::model::{CaseResult, Failure, Identity, Outcome, Status, Student};

/// What a student may see of their own results. Every renderer for students takes this type.
///
/// A hidden case keeps only its verdict, weight, credit, hint and a safe cause. Notes for markers
/// are removed. The field is private and there is no mutable access, so nothing can be put back.
pub struct StudentView(Student);

impl StudentView {
    pub fn of(student: &Student) -> Self {
        let mut own = student.clone();
        own.record.rule_results.clear();
        own.record.gates.clear();
        for suite in &mut own.record.suites {
            let hidden = suite.cases.iter_mut().filter(|case| case.hidden);
            hidden.enumerate().for_each(|(index, case)| hide(case, index + 1));
        }
        for item in &mut own.grade.items {
            item.private.clear();
            item.set_aside.clear();
            (item.automatic, item.mark) = (None, None);
            item.target = item.target.anonymous();
        }
        Self(own)
    }

    /// Shows the name of a group in place of the student's identity.
    pub fn for_group(mut self, name: &str) -> Self {
        self.0.record.who = Identity { id: name.into(), ..Identity::default() };
        self
    }
}

impl Deref for StudentView {
    type Target = Student;

    fn deref(&self) -> &Student {
        &self.0
    }
}

// Both are built anew, so that a field that is added later can't pass through unnoticed.
fn hide(case: &mut CaseResult, number: usize) {
    let (name, weight, hint) =
        (format!("hidden case {number}"), case.weight.clone(), case.hint.take());
    let outcome = hidden_outcome(&case.outcome);
    *case = CaseResult { name, hidden: true, weight, tags: Vec::new(), hint, outcome };
}

fn hidden_outcome(outcome: &Outcome) -> Outcome {
    let status = match &outcome.status {
        Status::NeedsReview(_) => Status::NeedsReview("the result is not certain".to_owned()),
        Status::GraderError(_) => {
            Status::GraderError("the grader or its machine had an error".to_owned())
        }
        other => other.clone(),
    };
    let cause = outcome.safe_cause().filter(|_| status.is_final());
    let failure = cause.map(|cause| Box::new(Failure::new(cause)));
    let credit = outcome.final_credit().cloned();
    let memory = outcome.memory.as_deref().map(|memory| Box::new(hidden_outcome(memory)));
    Outcome { status, failure, credit, memory, ..Outcome::of(outcome.verdict) }
}
