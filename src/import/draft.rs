//! An imported assignment, in the terms that every reader shares.

use crate::compare::expect::{Compare, CompareOptions};
use crate::model::{Blob, Files, Points, Sharing};

/// The marks of an assignment whose source gives none.
pub const DEFAULT_MARKS: i64 = 100;

#[derive(Debug, Default)]
pub struct Draft {
    /// What was read, as in "VPL cases in the classic grammar".
    pub origin: String,
    pub title: Option<String>,
    pub statement: Option<Blob>,
    pub parts: Vec<Part>,
    /// Each thing that was not carried over, and why.
    pub left_out: Vec<String>,
    /// What was carried over, yet deserves a look.
    pub notes: Vec<String>,
}

impl Draft {
    pub fn marks(&self) -> Points {
        self.parts.iter().map(|part| &part.marks).sum()
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.parts.iter().flat_map(|part| &part.cases)
    }

    /// Makes the parts add up to `total`, in the proportions that they have. Parts that
    /// subtract are left alone: their reader needed the total to make sense of them.
    pub fn scale_to(&mut self, total: &Points) {
        let current = self.marks();
        if current.is_positive() {
            for part in self.parts.iter_mut().filter(|part| part.sharing != Sharing::Subtract) {
                part.marks = &part.marks * total / &current;
            }
        }
    }
}

/// One suite, and the item that it earns.
#[derive(Debug)]
pub struct Part {
    pub name: String,
    pub program: String,
    pub flags: Vec<String>,
    pub marks: Points,
    pub sharing: Sharing,
    pub cases: Vec<Case>,
}

impl Part {
    /// The usual only part, whose marks are shared by weight.
    pub fn new(program: &str, marks: Points, cases: Vec<Case>) -> Self {
        Self {
            name: "cases".to_owned(),
            program: program.to_owned(),
            flags: Vec::new(),
            marks,
            sharing: Sharing::ByWeight,
            cases,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub stdin: Blob,
    /// Any one must match; with none, the output is not looked at.
    pub outputs: Vec<Output>,
    pub args: Vec<String>,
    pub files: Files,
    pub exit: Exit,
    /// `None` is the usual weight of 1.
    pub weight: Option<Points>,
    pub hidden: bool,
    pub hint: Option<String>,
    /// CPU seconds.
    pub timeout: Option<f64>,
    /// Seconds on the clock.
    pub wall_timeout: Option<f64>,
    /// MiB.
    pub memory: Option<i64>,
    /// KiB.
    pub output_limit: Option<i64>,
    pub merge_stderr: bool,
    pub terminal: bool,
    /// What is printed after the last line of input may be the whole answer.
    pub after_last_input: bool,
}

/// A right output, and how it is compared.
#[derive(Clone, Debug)]
pub struct Output {
    pub text: Blob,
    pub way: CompareOptions,
}

/// What the exit status has to do with passing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    MustBe(i32),
    Ignored,
    /// This status passes whatever was printed; with any other, the output decides.
    Suffices(i32),
}

impl Default for Exit {
    fn default() -> Self {
        Self::MustBe(0)
    }
}

/// A way of comparing with no further option.
pub fn way(compare: Compare) -> CompareOptions {
    CompareOptions { compare, ..CompareOptions::default() }
}

/// Makes `way` blind to the case of the letters A to Z alone, as the C library is. Where
/// `expected` has no other letters, the familiar key does the same.
pub fn blind_to_ascii_case(way: CompareOptions, expected: &[u8]) -> CompareOptions {
    CompareOptions {
        ignore_case: expected.is_ascii(),
        ignore_ascii_case: !expected.is_ascii(),
        ..way
    }
}
