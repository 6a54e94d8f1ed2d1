//! Runs the program or the call that makes a drawing.

use std::sync::Arc;

use super::check::Check;
use super::config::Subject;
use crate::kinds::case_kind::CaseKind;
use crate::kinds::context::{CaseRef, SuiteContext, SuiteOutcome};
use crate::kinds::{call, io};

impl Subject {
    pub fn kind(&self) -> &dyn CaseKind {
        match self {
            Self::Program(expected) => &**expected,
            Self::Call(case) => &**case,
        }
    }

    pub fn with_check(&self, check: Arc<Check>) -> Self {
        let mut subject = self.clone();
        match &mut subject {
            Self::Program(expected) => Arc::make_mut(expected).drawing = Some(check),
            Self::Call(case) => Arc::make_mut(case).expected.drawing = Some(check),
        }
        subject
    }
}

pub fn run(context: &SuiteContext, cases: &[CaseRef<Subject>]) -> SuiteOutcome {
    let (mut programs, mut calls) = (Vec::new(), Vec::new());
    for &CaseRef { name, hidden, job, spec } in cases {
        match spec {
            Subject::Program(spec) => programs.push(CaseRef { name, hidden, job, spec: &**spec }),
            Subject::Call(spec) => calls.push(CaseRef { name, hidden, job, spec: &**spec }),
        }
    }
    let called = context.run_group(&calls, |context, cases| call::run(context, cases, cases));
    context.run_group(&programs, io::run).merge(called)
}
