//! Runs the cases that feed a program and read what it writes.

mod prompts;
mod terminal;

use std::cell::LazyCell;

use super::{Bench, Examined, Halt};
use crate::course::Case;
use crate::course::expect::Checker;
use crate::judge;
use crate::judge::advice::InputHabits;
use crate::model::{Failure, Fault, Observation, Outcome, Standing, text};

pub fn examine(bench: &Bench, cases: &[&Case]) -> Result<Examined, Halt> {
    let mut outcomes = bench.each(cases, |case| {
        let seen = terminal::observe(bench, case)?;
        let checker =
            case.expected.checker.as_ref().filter(|_| judge::ending(&seen, case).is_none());
        Ok(match checker.map(|checker| objection(bench, checker, case, &seen)).transpose() {
            Ok(objection) => judge::io::outcome(case, &seen, objection.flatten()),
            Err(Fault(reason)) => Outcome::not_run(Standing::Fault(reason)),
        })
    })?;
    prompts::name(bench, cases, &mut outcomes)?;
    let habits = LazyCell::new(|| InputHabits::of(bench.trial.program()));
    for failure in outcomes.iter_mut().filter_map(|outcome| outcome.failure.as_mut()) {
        habits.explain(failure);
    }
    Ok(Examined { outcomes, ..Examined::default() })
}

/// Asks the checker, in a run of its own that the student's program never meets.
fn objection(
    bench: &Bench,
    checker: &Checker,
    case: &Case,
    seen: &Observation,
) -> Result<Option<Failure>, Fault> {
    let job = judge::io::checker_job(case, seen);
    let toolchain = bench.engine.runner().toolchain(&checker.program.recipe)?.identity;
    let check = || bench.engine.trial(checker.program.clone()).run_afresh(&job);
    match bench.trial.remember(&("check", toolchain, &checker.program, &job), check) {
        Ok(checked) => judge::io::objection(&checked, seen),
        Err(Halt::Fault(fault)) => Err(fault),
        Err(Halt::Build(message)) => {
            Err(Fault(format!("the checker does not compile: {}", text::excerpt(&message))))
        }
    }
}
