//! Runs the Python drivers for function cases. A request never holds an expected value.

use super::judge::Report;
use crate::exec::{ProgramRunner, RunError};
use crate::model::Job;
use crate::runtime::{self, Value};

/// Reserved in the reply for the messages that follow a value.
const SPARE_BYTES: u64 = 512;

#[derive(Clone, Copy)]
pub enum Task {
    /// Makes one call.
    Call,
    /// Runs the whole program with automatic input.
    Demo,
    /// Lists the functions without running any code.
    Survey,
}

/// Runs the driver for `task`, with the files and limits of `job`.
pub fn run(
    program: &ProgramRunner,
    job: &Job,
    task: Task,
    details: Vec<(&str, Value)>,
) -> Result<Report, RunError> {
    let module = match task {
        Task::Call => "markwell_call.caller",
        Task::Demo => "markwell_call.demo",
        Task::Survey => "markwell_call.survey",
    };
    let limit = ("limit", Value::Int((job.limits.output - SPARE_BYTES).into()));
    let request = details.into_iter().chain([limit]).map(|(key, value)| (key.into(), value));
    let driver = runtime::driver(module, Value::Dict(request.collect()));
    program.run(&Job { driver: Some(driver), ..job.clone() }).map(Report::of)
}
