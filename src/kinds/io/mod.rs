//! Runs the cases that feed a program and read what it writes.

pub mod judge;
mod prompts;
mod terminal;

use std::cell::LazyCell;

use crate::compare;
use crate::compare::advice::InputHabits;
use crate::compare::expect::Checker;
use crate::course::Case;
use crate::exec::RunError;
use crate::grading::{SuiteContext, SuiteOutcome};
use crate::model::{Failure, GraderError, Observation, Outcome, Status, text};

pub fn examine(bench: &SuiteContext, cases: &[&Case]) -> Result<SuiteOutcome, RunError> {
    let mut outcomes = bench.each(cases, |case| {
        let seen = terminal::observe(bench, case)?;
        let checker =
            case.expected.checker.as_ref().filter(|_| compare::ending(&seen, case).is_none());
        Ok(match checker.map(|checker| objection(bench, checker, case, &seen)).transpose() {
            Ok(objection) => judge::outcome(case, &seen, objection.flatten()),
            Err(GraderError(reason)) => Outcome::not_run(Status::GraderError(reason)),
        })
    })?;
    prompts::name(bench, cases, &mut outcomes)?;
    let habits = LazyCell::new(|| InputHabits::of(bench.trial.program()));
    for failure in outcomes.iter_mut().filter_map(|outcome| outcome.failure.as_mut()) {
        habits.explain(failure);
    }
    Ok(SuiteOutcome { outcomes, ..SuiteOutcome::default() })
}

/// Asks the checker, in a run of its own that the student's program never meets.
fn objection(
    bench: &SuiteContext,
    checker: &Checker,
    case: &Case,
    seen: &Observation,
) -> Result<Option<Failure>, GraderError> {
    let job = judge::checker_job(case, seen);
    let toolchain = bench.engine.runner().toolchain(&checker.program.recipe)?.identity;
    let check = || bench.engine.trial(checker.program.clone()).run_afresh(&job);
    match bench.trial.remember(&("check", toolchain, &checker.program, &job), check) {
        Ok(checked) => judge::objection(&checked, seen),
        Err(RunError::GraderError(fault)) => Err(fault),
        Err(RunError::Build(message)) => {
            Err(GraderError(format!("the checker does not compile: {}", text::excerpt(&message))))
        }
    }
}
