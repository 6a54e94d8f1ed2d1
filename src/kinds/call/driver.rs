//! Makes the jobs that run our Python driver. A request has no place for an expected value.

use std::sync::LazyLock;

use super::config::Value;
use super::judge::Report;
use crate::exec::{ProgramRunner, RunError};
use crate::model::{Blob, Driver, Job};

/// In an order in which each file needs only those before it.
const FILES: [(&str, &str); 11] = [
    ("wire", include_str!("../../../runtime/call/wire.py")),
    ("names", include_str!("../../../runtime/call/names.py")),
    ("needs", include_str!("../../../runtime/call/needs.py")),
    ("packages", include_str!("../../../runtime/call/packages.py")),
    ("loader", include_str!("../../../runtime/call/loader.py")),
    ("silence", include_str!("../../../runtime/call/silence.py")),
    ("caller", include_str!("../../../runtime/call/caller.py")),
    ("typist", include_str!("../../../runtime/call/typist.py")),
    ("demo", include_str!("../../../runtime/call/demo.py")),
    ("survey", include_str!("../../../runtime/call/survey.py")),
    ("tasks", include_str!("../../../runtime/call/tasks.py")),
];

/// Left in the reply for the facts that follow a value.
const SPARE_BYTES: u64 = 512;

/// One module, so that none of ours can take the name of one of the student's.
static SOURCE: LazyLock<Blob> = LazyLock::new(|| {
    let names = FILES.map(|(name, _)| name).join("|");
    let imports = format!(r"(?m)^from (?:__future__|{names}) import (?:\([^)]*\)|.*)");
    let imports = regex::Regex::new(&imports).expect("the pattern is sound");
    let joined = FILES.map(|(_, source)| source).join("\n");
    Blob::new(format!("from __future__ import annotations\n{}", imports.replace_all(&joined, "")))
});

/// Has the driver do `task`, with the files and limits of `job`.
pub fn ask(
    program: &ProgramRunner,
    job: &Job,
    task: &str,
    details: Vec<(&str, Value)>,
) -> Result<Report, RunError> {
    let limit = Value::Int((job.limits.output - SPARE_BYTES).into());
    let entries = [("task", task.into()), ("limit", limit)].into_iter().chain(details);
    let request = Value::Dict(entries.map(|(key, value)| (key.into(), value)).collect());
    let driver = Driver {
        name: "markwell_call",
        source: SOURCE.clone(),
        request: Blob::new(request.to_string()),
    };
    program.run(&Job { driver: Some(driver), ..job.clone() }).map(Report::of)
}
