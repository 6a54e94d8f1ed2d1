//! Runs the cases that call a Python function, or watch its demonstration.

mod demo;
mod direct;
mod driver;
mod fallback;
mod loading;
mod shape;

use direct::{Binding, Tried};

use super::{Bench, Examined, Halt};
use crate::course::call::{Demo, Fallback};
use crate::course::{Case, Kind};
use crate::judge::call::{self as judge, Came, short};
use crate::model::{Failure, Fault, Outcome, Standing, Verdict};

/// Whether [`examine`] takes this case.
pub fn takes(case: &Case) -> bool {
    matches!(case.kind, Kind::Call(_) | Kind::Demo(_)) && !case.awaits_value()
}

pub fn examine(bench: &Bench, cases: &[&Case]) -> Result<Examined, Halt> {
    let keys = &bench.suite.calls;
    let calls: Vec<&Case> = cases.iter().copied().filter(|case| case.call().is_some()).collect();
    let mut examined = Examined::default();
    let mut tried = match (&keys.any_name, cases.first()) {
        (Some(_), Some(any)) => match shape::find(bench, any, &calls)? {
            Some(choice) => {
                (examined.function, examined.rivals) = (Some(choice.function), choice.rivals);
                choice.tried
            }
            None => {
                let failure = Failure::new("the file defines no function");
                examined.trouble =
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
pub fn answer(bench: &Bench, case: &Case) -> Result<Result<String, Failure>, Halt> {
    let Some(call) = case.call() else { return Ok(Err(Failure::new("this case calls nothing"))) };
    let mut open = call.clone();
    (open.returns, open.raises) = (None, None);
    let report = loading::call_reference(bench, case, &open)?;
    let outcome = judge::outcome(case, &open, &report);
    Ok(match (outcome.standing, outcome.failure, report.came()) {
        (Standing::Fault(reason), ..) => return Err(Fault(reason).into()),
        (_, Some(failure), _) => Err(*failure),
        (.., Came::Returned(value)) if value.is_literal() => Ok(value.to_string()),
        _ => Err(Failure::new("returned an object that no literal can stand for")
            .advise("Have the call turn it into plain data, as with `list(...)` or `str(...)`.")),
    })
}

/// Sends failed calls to a person where the program may work all the same.
fn reconsider(
    bench: &Bench,
    calls: &[&Case],
    function: Option<&str>,
    tried: &mut Tried,
) -> Result<(), Halt> {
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
    bench: &Bench,
    case: &Case,
    demo: &Demo,
    found: &Examined,
) -> Result<Outcome, Halt> {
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
