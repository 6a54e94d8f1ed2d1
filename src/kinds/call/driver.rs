//! Runs the Python drivers for function cases. A request never holds an expected value.

use super::config::Case;
use super::judge::Report;
use super::request::{self, Fields};
use crate::exec::RunError;
use crate::kinds::context::SuiteContext;
use crate::model::Job;
use crate::runtime;

/// Runs the driver in the Python `module`, with the files and limits of `case`.
pub fn run(
    context: &SuiteContext,
    case: &Case,
    module: &'static str,
    details: Fields,
) -> Result<Report, RunError> {
    let fields = details.into_iter().chain([request::limit(case.job.limits.output)]);
    let driver = runtime::driver(module, request::dictionary(fields));
    context.runner.run(&Job { driver: Some(driver), ..case.job.clone() }).map(Report::of)
}
