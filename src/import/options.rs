//! The settings of an import: what the other grader's files do not say.

use crate::model::Points;

pub struct Options {
    /// `None` detects the format from the contents.
    pub format: Option<Format>,
    /// The student's file that the cases run.
    pub program: String,
    /// The assignment's total.
    pub marks: Option<Points>,
    /// The VPL variation to import.
    pub variation: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    VplClassic,
    VplGiotes,
    Classroom,
    Gradescope,
    Kattis,
    Pairs,
}
