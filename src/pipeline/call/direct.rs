//! Calls a function, in a fresh process for each case.

use std::sync::atomic::{AtomicBool, Ordering};

use super::driver;
use crate::course::Case;
use crate::course::call::{Call, Value};
use crate::judge::call::{self as judge, Report};
use crate::model::Outcome;
use crate::pipeline::{Bench, Halt};

/// How many top-level statements may take the process down before loading is given up.
const MAX_FATAL: usize = 4;

/// The student's function that stands for the suite's `any_name`; by default, none does.
#[derive(Clone, Default)]
pub struct Binding {
    pub function: String,
    /// For each of its parameters, the place of the case's argument; empty for the same order.
    pub order: Vec<usize>,
}

/// What all the calls of one function showed.
#[derive(Default)]
pub struct Tried {
    pub outcomes: Vec<Outcome>,
    /// These three are of the first case.
    pub resembles: bool,
    pub silent: bool,
    pub other_shape: bool,
    /// Every failure was of a pair that came back the other way round.
    pub swapped: bool,
}

impl Tried {
    pub fn passes(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.passed()).count()
    }
}

/// Runs `cases`, which are all calls.
pub fn all(bench: &Bench, cases: &[&Case], binding: &Binding) -> Result<Tried, Halt> {
    let Some(&first) = cases.first() else { return Ok(Tried::default()) };
    // The first case finds the statements that hang, so that the others need not wait for them.
    let mut fatal = Vec::new();
    let opening = one(bench, first, binding, &mut fatal)?;
    let only_swapped = AtomicBool::new(true);
    let judge = |case: &Case, report: &Report| {
        let outcome = judge::outcome(case, call_of(case), report);
        if !outcome.passed() && !judge::swapped(case, call_of(case), report) {
            only_swapped.store(false, Ordering::Relaxed);
        }
        outcome
    };
    let outcomes = bench.each(cases, |case| {
        if std::ptr::eq(case, first) {
            return Ok(judge(case, &opening));
        }
        Ok(judge(case, &one(bench, case, binding, &mut fatal.clone())?))
    })?;
    Ok(Tried {
        resembles: judge::resembles(call_of(first), &opening),
        silent: opening.seen.stdout.is_empty(),
        other_shape: judge::has_other_shape(call_of(first), &opening),
        swapped: only_swapped.into_inner(),
        outcomes,
    })
}

/// Makes one call, leaving out the `fatal` statements and adding to them.
pub fn one(
    bench: &Bench,
    case: &Case,
    binding: &Binding,
    fatal: &mut Vec<Value>,
) -> Result<Report, Halt> {
    let (call, suite) = (call_of(case), &bench.suite.calls);
    loop {
        let details = vec![
            ("setup", suite.setup.as_str().into()),
            ("prepare", call.prepare.as_str().into()),
            ("call", call.expression.as_str().into()),
            ("watch", Value::Bool(call.unchanged)),
            ("stand_in", suite.any_name.as_deref().unwrap_or_default().into()),
            ("function", binding.function.as_str().into()),
            ("order", Value::List(binding.order.iter().copied().map(Value::from).collect())),
            ("skipped", Value::List(fatal.clone())),
        ];
        let report = driver::ask(bench, case, "call", details)?;
        match report.fatal_statement() {
            Some(place) if fatal.len() < MAX_FATAL => fatal.push(place),
            _ => return Ok(report),
        }
    }
}

fn call_of(case: &Case) -> &Call {
    case.call().expect("only calls are given to this module")
}
