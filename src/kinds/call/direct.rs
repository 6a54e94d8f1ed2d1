//! Calls a function, in a fresh process for each case.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};

use super::config::Call;
use super::judge;
use super::judge::Report;
use super::loading::{self, Obstacles};
use crate::course::Case;
use crate::exec::RunError;
use crate::grading::SuiteContext;
use crate::model::Outcome;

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
pub fn all(bench: &SuiteContext, cases: &[&Case], binding: &Binding) -> Result<Tried, RunError> {
    let Some(&first) = cases.first() else { return Ok(Tried::default()) };
    // The first case finds the statements that hang, so that the others need not wait for them.
    let mut obstacles = Obstacles::default();
    let opening = loading::call(bench, first, call_of(first), binding, &mut obstacles)?;
    let only_swapped = AtomicBool::new(true);
    let judge = |case: &Case, report: &Report| {
        let outcome = judge::outcome(case, &as_bound(bench, call_of(case), binding), report);
        if !outcome.passed() && !judge::swapped(case, call_of(case), report) {
            only_swapped.store(false, Ordering::Relaxed);
        }
        outcome
    };
    let outcomes = bench.each(cases, |case| {
        if std::ptr::eq(case, first) {
            return Ok(judge(case, &opening));
        }
        let report = loading::call(bench, case, call_of(case), binding, &mut obstacles.clone())?;
        Ok(judge(case, &report))
    })?;
    Ok(Tried {
        resembles: judge::resembles(call_of(first), &opening),
        silent: opening.seen.stdout.is_empty(),
        other_shape: judge::has_other_shape(call_of(first), &opening),
        swapped: only_swapped.into_inner(),
        outcomes,
    })
}

/// The call as the student should read it: with their own function's name.
fn as_bound<'a>(bench: &SuiteContext, call: &'a Call, binding: &Binding) -> Cow<'a, Call> {
    let Some(stand_in) = &bench.suite.calls.any_name else { return Cow::Borrowed(call) };
    let name = judge::short(&binding.function);
    let rename = |code: &str| code.replace(&format!("{stand_in}("), &format!("{name}("));
    let reordered = call.literal_arguments().filter(|all| all.len() == binding.order.len());
    let expression = match reordered.filter(|all| !all.is_empty()) {
        Some(all) => {
            let arguments = Vec::from_iter(binding.order.iter().map(|&at| all[at].to_string()));
            format!("{name}({})", arguments.join(", "))
        }
        None => rename(&call.expression),
    };
    Cow::Owned(Call { prepare: rename(&call.prepare), expression, ..call.clone() })
}

fn call_of(case: &Case) -> &Call {
    case.call().expect("only calls are given to this module")
}
