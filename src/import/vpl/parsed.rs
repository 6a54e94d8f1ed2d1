//! The result of parsing a VPL file, in either grammar.

use std::iter::{Peekable, Zip};
use std::ops::RangeFrom;

use crate::import::input::MAX_CASES;

/// The rest of the file, with line numbers.
pub type Lines<'a> = Peekable<Zip<RangeFrom<usize>, std::str::Lines<'a>>>;

/// One case as it is written in the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VplCase {
    pub line: usize,
    pub title: String,
    pub input: String,
    pub outputs: Vec<String>,
    pub reduction: Option<String>,
    pub fail_message: String,
    pub program: String,
    pub arguments: String,
    pub exit_code: Option<i32>,
    /// Whether both the exit code and the output must match. Otherwise either is enough.
    pub needs_both: bool,
    pub variation: String,
    pub time_limit: Option<f64>,
}

impl VplCase {
    pub fn label(&self) -> String {
        match self.title.as_str() {
            "" => format!("the case on line {}", self.line),
            title => format!("the case `{title}` on line {}", self.line),
        }
    }
}

#[derive(Default)]
pub struct ParsedFile {
    pub entries: Vec<VplCase>,
    /// The lines that were not used, each with the reason.
    pub left_out: Vec<String>,
}

impl ParsedFile {
    pub fn is_full(&self) -> bool {
        self.entries.len() > MAX_CASES
    }

    /// Reports a line that is outside any value, unless it is blank or a comment.
    pub fn skip_text(&mut self, number: usize, line: &str) {
        if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
            self.skip(number, line, "not a key or part of a value");
        }
    }

    pub fn skip(&mut self, number: usize, line: &str, reason: &str) {
        let start: String = line.trim().chars().take(60).collect();
        self.left_out.push(format!("line {number}, `{start}`: {reason}"));
    }
}
