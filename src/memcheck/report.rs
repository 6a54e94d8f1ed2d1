//! What a tool reported, in the same form for both tools.

use serde::{Deserialize, Serialize};

use crate::model::MemoryCause;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// Whether a process reached its end and was searched for leaks. Without that, a report with
    /// no findings proves nothing.
    pub complete: bool,
    /// The tool's own error.
    pub tool_error: Option<String>,
}

impl Report {
    /// The report on two processes.
    pub fn merge(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.complete |= other.complete;
        self.tool_error = self.tool_error.or(other.tool_error);
        self
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub cause: MemoryCause,
    /// The size of the leak or of the access.
    pub bytes: Option<u64>,
    /// Whether a correct program may have it too.
    pub is_doubtful: bool,
    /// The innermost frame of each comes first.
    pub stacks: Vec<(Event, Vec<Frame>)>,
}

impl Finding {
    pub fn new(cause: MemoryCause) -> Self {
        Self { cause, bytes: None, is_doubtful: false, stacks: Vec::new() }
    }
}

/// What happened at a stack.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Error,
    Freed,
    Allocated,
    /// The start of the function that has the variable, or the allocation of an unset value.
    Created,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The executable or the library.
    pub object: String,
    pub function: String,
    /// The source file. It is empty if the object has no debug information.
    pub file: String,
    pub line: u32,
}
