//! Calls a function, in a fresh process for each case.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};

use super::config::{Call, CallCase, Case};
use super::judge::{self, Report};
use super::loading::{Blockers, Loader};
use super::request::Binding;
use crate::exec::RunError;
use crate::kinds::context::SuiteContext;
use crate::model::Outcome;

/// The results of all calls of one function.
#[derive(Default)]
pub struct CallResults {
    pub outcomes: Vec<Outcome>,
    /// These three describe the first case.
    pub resembles: bool,
    pub silent: bool,
    pub other_shape: bool,
    /// In every failure, a pair was returned in reverse order.
    pub swapped: bool,
}

impl CallResults {
    pub fn passes(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.passed()).count()
    }
}

pub fn run(
    context: &SuiteContext,
    cases: &[CallCase],
    binding: &Binding,
) -> Result<CallResults, RunError> {
    let Some(&(first, first_call)) = cases.first() else { return Ok(CallResults::default()) };
    // The first case finds the statements that hang, so that the others need not wait for them.
    let blockers = Blockers::default();
    let mut loader = Loader { context, case: first, call: first_call, binding, blockers };
    let first_report = loader.call()?;
    let only_swapped = AtomicBool::new(true);
    let judge = |case: &Case, call: &Call, report: &Report| {
        let outcome = judge::outcome(case, &as_bound(case, call, binding), report);
        if !outcome.passed() && !judge::swapped(case, call, report) {
            only_swapped.store(false, Ordering::Relaxed);
        }
        outcome
    };
    let outcomes = context.run_each(cases, |&(case, call)| {
        if std::ptr::eq(case, first) {
            return Ok(judge(case, call, &first_report));
        }
        let report = Loader { case, call, blockers: loader.blockers.clone(), ..loader }.call()?;
        Ok(judge(case, call, &report))
    })?;
    Ok(CallResults {
        resembles: judge::resembles(first_call, &first_report),
        silent: first_report.seen.stdout.is_empty(),
        other_shape: judge::has_other_shape(first_call, &first_report),
        swapped: only_swapped.into_inner(),
        outcomes,
    })
}

/// The call as the student should read it: with their own function's name.
fn as_bound<'a>(case: &Case, call: &'a Call, binding: &Binding) -> Cow<'a, Call> {
    let Some(placeholder) = &case.suite.any_name else { return Cow::Borrowed(call) };
    let name = judge::short(&binding.function);
    let rename = |code: &str| code.replace(&format!("{placeholder}("), &format!("{name}("));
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
