//! The settings of an import: what the other grader's files do not say.

use crate::diag::{Diagnostic, Result};
use crate::model::Points;

pub struct Options {
    /// `None` detects the format from the contents.
    pub format: Option<Format>,
    /// The student's file that the cases run.
    pub program: Option<String>,
    /// The assignment's total.
    pub marks: Option<Points>,
    /// The VPL variation to import.
    pub variation: Option<String>,
}

impl Options {
    /// The program, for a format that does not name it.
    pub fn program(&self) -> Result<&str> {
        let help = "name the student's file, as in --program main.py";
        self.program.as_deref().ok_or_else(|| Diagnostic::new("this import needs --program", help))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    VplClassic,
    VplGiotes,
    Classroom,
    Gradescope,
    Kattis,
    Pairs,
    Nbgrader,
    Otter,
}
