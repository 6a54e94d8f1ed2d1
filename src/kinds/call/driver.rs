//! Runs the Python drivers for function cases. A request never holds an expected value.

use std::time::Duration;

use super::config::Case;
use super::judge::Report;
use super::plot::CLOCK_MARKERS;
use super::request::{self, Fields};
use crate::exec::RunError;
use crate::kinds::context::SuiteContext;
use crate::model::{Job, Limits, Steps};
use crate::runtime;

pub const PLOT_DRIVER: &str = "markwell_plot.driver";
/// The time for reading and rendering figures, which is not the program's.
const RENDER_CPU: Duration = Duration::from_secs(10);

/// Runs the driver in the Python `module`, with the files and limits of `case`.
pub fn run(
    context: &SuiteContext,
    case: &Case,
    module: &'static str,
    details: Fields,
) -> Result<Report, RunError> {
    let fields = details.into_iter().chain([request::limit(case.job.limits.output)]);
    let driver = runtime::driver(module, request::dictionary(fields));
    let steps = (module == PLOT_DRIVER).then(|| {
        let ([end, begin], Limits { cpu, wall, .. }) =
            (CLOCK_MARKERS, Limits::with_cpu(RENDER_CPU));
        Steps { begin, end, cpu, wall, total: case.job.limits.wall + wall }
    });
    context.runner.run(&Job { driver: Some(driver), steps, ..case.job.clone() }).map(Report::of)
}
