//! Runs the Python drivers for function cases. A request never holds an expected value.

use super::config::Case;
use super::judge::Report;
use crate::exec::RunError;
use crate::kinds::context::SuiteContext;
use crate::model::Job;
use crate::runtime::{self, Value};

/// Reserved in the reply for the messages that follow a value.
const SPARE_BYTES: u64 = 512;

/// Runs the driver in the Python `module`, with the files and limits of `case`.
pub fn run(
    context: &SuiteContext,
    case: &Case,
    module: &'static str,
    details: Vec<(&str, Value)>,
) -> Result<Report, RunError> {
    let limit = ("limit", Value::Int((case.job.limits.output - SPARE_BYTES).into()));
    let request = details.into_iter().chain([limit]).map(|(key, value)| (key.into(), value));
    let driver = runtime::driver(module, Value::Dict(request.collect()));
    context.runner.run(&Job { driver: Some(driver), ..case.job.clone() }).map(Report::of)
}
