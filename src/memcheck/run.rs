//! Runs one job under the tool, and reads its logs.

use serde::{Deserialize, Serialize};

use super::instrument::{self, REPORT, SEPARATOR};
use super::report::{Event, Frame, Report};
use super::{asan, valgrind};
use crate::exec::{ProgramRunner, RunError};
use crate::model::text::one_line;
use crate::model::{End, GraderError, Job, MemoryTool, Observation};

/// A run under the tool.
#[derive(Default, Serialize, Deserialize)]
pub struct Checked {
    pub seen: Observation,
    pub report: Report,
    /// The absolute path of the program's files in the sandbox, ending in `/`.
    pub top: String,
    /// Whether the stacks of allocations go through libraries.
    pub has_whole_stacks: bool,
}

impl Checked {
    /// Whether the frame's code is in the program, and not in an installed library.
    pub fn is_in_program(&self, frame: &Frame) -> bool {
        frame.object.starts_with(&self.top)
    }
}

pub fn job(tool: MemoryTool, runner: &ProgramRunner, job: &Job) -> Result<Checked, RunError> {
    runner.remember(&("memcheck", job), || uncached(tool, runner, job))
}

pub fn uncached(tool: MemoryTool, runner: &ProgramRunner, job: &Job) -> Result<Checked, RunError> {
    let first = once(tool, runner, job, false)?;
    // AddressSanitizer's quick stacks lose the caller of a library function, such as `strdup`.
    let stacks = first.report.findings.iter().flat_map(|finding| &finding.stacks);
    let mut heap = stacks.filter(|it| matches!(it.0, Event::Allocated | Event::Freed));
    let is_whole = |frames: &[Frame]| frames.get(1).is_some_and(|it| first.is_in_program(it));
    if tool == MemoryTool::Valgrind || heap.all(|(_, frames)| is_whole(frames)) {
        return Ok(Checked { has_whole_stacks: true, ..first });
    }
    let exact = once(tool, runner, job, true)?;
    Ok(if exact.report.findings.is_empty() { first } else { exact })
}

fn once(
    tool: MemoryTool,
    runner: &ProgramRunner,
    job: &Job,
    exact: bool,
) -> Result<Checked, RunError> {
    let mut seen = runner.run_uncached(&instrument::job(tool, job, exact))?;
    // If the script did not reach its end, the file is not one that it wrote.
    let file = seen.files.remove(REPORT).filter(|_| matches!(seen.end, End::Exit(_)));
    let file = String::from_utf8_lossy(file.as_deref().unwrap_or_default());
    let mut parts = file.split(SEPARATOR);
    let working = format!("{}/", parts.next().unwrap_or_default().trim_end());
    let top = working.strip_suffix(&runner.program().recipe.layout.folder).unwrap_or(&working);
    let report = parts.map(|log| parse(tool, log)).fold(Report::default(), Report::merge);
    if let Some(error) = report.tool_error.as_ref().filter(|_| report.findings.is_empty()) {
        let (name, error) = (tool.name(), one_line(error));
        return Err(GraderError(format!("{name} failed on this machine: {error}")).into());
    }
    Ok(Checked { seen, report, top: top.to_owned(), has_whole_stacks: exact })
}

/// Reads the log of one process, which follows the label that `run.sh` gave it.
fn parse(tool: MemoryTool, labelled: &str) -> Report {
    let (label, log) = labelled.split_once('\n').unwrap_or_default();
    let (report, is_program) = match tool {
        // Behind a script, only a process that was built with the sanitizer writes a log.
        MemoryTool::Asan => (asan::parse(log), label != "child"),
        // Valgrind would have checked the script's shell instead.
        MemoryTool::Valgrind => (valgrind::parse(log), label == "main"),
    };
    Report { complete: report.complete && is_program, ..report }
}
