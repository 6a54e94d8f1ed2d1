//! Function cases on a notebook. Its cells run once for all the cases that can share a run, in any
//! suite, and each case runs in a copy of that process.

mod batch;
mod case_run;
mod cells;
mod failed_cell;
pub mod keys;
mod outputs;
mod reply;
mod schedule;

pub use case_run::CaseRun;
use schedule::run_batches;

use super::config::{CallCase, Case};
use crate::exec::RunError;
use crate::kinds::context::{SuiteContext, SuiteOutcome};
use crate::languages::notebook::NOTEBOOK;
use crate::model::SuiteDetails;

pub fn is_run_by(context: &SuiteContext) -> bool {
    context.runner.program().recipe.language == Some(NOTEBOOK)
}

pub fn run(
    context: &SuiteContext,
    cases: &[Case],
    peers: &[Case],
) -> Result<SuiteOutcome, RunError> {
    let calls = with_calls(cases);
    let (runs, outputs) = run_batches(context, &calls, &with_calls(peers))?;
    let outcomes = calls.iter().zip(runs).map(|(&(case, call), run)| run.outcome(case, call));
    Ok(SuiteOutcome {
        details: SuiteDetails::of_notebook(outputs),
        ..SuiteOutcome::of(cases, outcomes)
    })
}

pub fn results(context: &SuiteContext, calls: &[CallCase]) -> Result<Vec<CaseRun>, RunError> {
    Ok(run_batches(context, calls, &[])?.0)
}

fn with_calls<'a>(cases: &'a [Case<'a>]) -> Vec<CallCase<'a>> {
    cases.iter().filter_map(|case| Some((case, case.call()?))).collect()
}
