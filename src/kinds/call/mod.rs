//! Runs the cases that call a Python function, or watch its demonstration.

pub mod config;
mod demo;
mod direct;
mod driver;
mod fallback;
pub mod judge;
pub mod literal;
mod loading;
mod shape;
pub mod value;

use direct::{Binding, Tried};

use super::call::config::{Demo, Fallback};
use super::call::judge::{CallResult, short};
use crate::course::{Case, Kind};
use crate::exec::RunError;
use crate::grading::{SuiteContext, SuiteOutcome};
use crate::model::{Failure, GraderError, Outcome, Status, Verdict};

/// Whether [`examine`] takes this case.
pub fn takes(case: &Case) -> bool {
    matches!(case.kind, Kind::Call(_) | Kind::Demo(_)) && !case.awaits_value()
}

pub fn examine(bench: &SuiteContext, cases: &[&Case]) -> Result<SuiteOutcome, RunError> {
    let keys = &bench.suite.calls;
    let calls: Vec<&Case> = cases.iter().copied().filter(|case| case.call().is_some()).collect();
    let mut examined = SuiteOutcome::default();
    let mut tried = match (&keys.any_name, cases.first()) {
        (Some(_), Some(any)) => match shape::find(bench, any, &calls)? {
            Some(choice) => {
                (examined.function, examined.rivals) = (Some(choice.function), choice.rivals);
                choice.tried
            }
            None => {
                let failure = Failure::new("the file defines no function");
                examined.suite_failure =
                    Some(failure.advise("Write one with `def`; it may have any name."));
                let outcomes = vec![Outcome::of(Verdict::Error); calls.len()];
                Tried { outcomes, other_shape: true, ..Tried::default() }
            }
        },
        _ => direct::all(bench, &calls, &Binding::default())?,
    };
    if tried.passes() < calls.len() {
        reconsider(bench, &calls, examined.function.as_deref(), &mut tried)?;
    }
    let mut called = tried.outcomes.into_iter();
    for case in cases {
        let outcome = match &case.kind {
            Kind::Demo(demo) => Some(demonstration(bench, case, demo, &examined)?),
            _ => called.next(),
        };
        examined.outcomes.extend(outcome);
    }
    Ok(examined)
}

/// What the reference's function returns for `case`, as a literal.
pub fn answer(bench: &SuiteContext, case: &Case) -> Result<Result<String, Failure>, RunError> {
    let Some(call) = case.call() else { return Ok(Err(Failure::new("this case calls nothing"))) };
    let mut open = call.clone();
    (open.returns, open.raises) = (None, None);
    let report = loading::call_reference(bench, case, &open)?;
    let outcome = judge::outcome(case, &open, &report);
    Ok(match (outcome.status, outcome.failure, report.came()) {
        (Status::GraderError(reason), ..) => return Err(GraderError(reason).into()),
        (_, Some(failure), _) => Err(*failure),
        (.., CallResult::Returned(value)) if value.is_literal() => Ok(value.to_string()),
        _ => Err(Failure::new("returned an object that no literal can stand for")
            .advise("Have the call turn it into plain data, as with `list(...)` or `str(...)`.")),
    })
}

/// Sends failed calls to a person where the program may work all the same.
fn reconsider(
    bench: &SuiteContext,
    calls: &[&Case],
    function: Option<&str>,
    tried: &mut Tried,
) -> Result<(), RunError> {
    let keys = &bench.suite.calls;
    if keys.any_order && tried.swapped {
        let reason = "the function returns the right two values, but the other way round";
        fallback::leave_to_person(&mut tried.outcomes, reason);
    } else if keys.fallback.is_some_and(|when| when == Fallback::Wrong || tried.other_shape) {
        fallback::hear(bench, calls, function, &mut tried.outcomes)?;
    }
    Ok(())
}

fn demonstration(
    bench: &SuiteContext,
    case: &Case,
    demo: &Demo,
    found: &SuiteOutcome,
) -> Result<Outcome, RunError> {
    if bench.suite.calls.any_name.as_ref() != Some(&demo.function) {
        return demo::outcome(bench, case, demo, &demo.function);
    }
    let Some(function) = &found.function else { return Ok(Outcome::of(Verdict::Error)) };
    let mut outcome = demo::outcome(bench, case, demo, function)?;
    for rival in &found.rivals {
        if outcome.is_final_failure() && demo::outcome(bench, case, demo, rival)?.passed() {
            let reason =
                format!("the file demonstrates `{}`, not `{}`", short(rival), short(function));
            outcome = outcome.guessed(reason);
        }
    }
    Ok(outcome)
}

#[cfg(test)]
pub mod tests;
