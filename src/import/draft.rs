//! An imported assignment, in a form that is common to all source formats.

use std::collections::BTreeMap;

use super::notebook::part::{Form, NotebookPart};
use crate::compare::expect::{Compare, CompareOptions};
use crate::model::text::listed;
use crate::model::{Blob, Files, Points, Sharing};

/// The total marks when the source has none.
pub const DEFAULT_MARKS: i64 = 100;

#[derive(Debug, Default)]
pub struct Draft {
    /// The source format, as in "VPL cases in the classic grammar".
    pub origin: String,
    pub title: Option<String>,
    pub statement: Option<Blob>,
    pub parts: Vec<Part>,
    pub notebooks: Vec<NotebookPart>,
    /// The files of the unit tests and notebooks, by path beside the suites.
    pub helpers: Files,
    pub reference: Files,
    /// What was not imported, with the reason.
    pub left_out: Vec<String>,
    /// What was imported, but should be checked.
    pub notes: Vec<String>,
}

impl Draft {
    pub fn marks(&self) -> Points {
        let questions = self.notebooks.iter().flat_map(|part| &part.questions);
        self.parts.iter().map(|part| &part.marks).chain(questions.map(|it| &it.marks)).sum()
    }

    /// Whether each case is hidden.
    pub fn hidden_flags(&self) -> impl Iterator<Item = bool> {
        let tests = self.notebooks.iter().flat_map(NotebookPart::tests);
        self.cases().map(|case| case.hidden).chain(tests.map(|test| test.hidden))
    }

    pub fn manual_items(&self) -> usize {
        let questions = self.notebooks.iter().flat_map(|part| &part.questions);
        questions.filter(|question| question.tests.is_empty()).count()
    }

    /// How many cases lack their expected value.
    pub fn unrecorded(&self) -> usize {
        let tests = self.notebooks.iter().flat_map(NotebookPart::tests);
        tests.filter(|test| test.form == Form::Unrecorded).count()
    }

    pub fn cases(&self) -> impl Iterator<Item = &DraftCase> {
        self.parts.iter().flat_map(|part| &part.cases)
    }

    pub fn unit_tests(&self) -> impl Iterator<Item = (&Part, &UnitTests)> {
        self.parts.iter().filter_map(|part| Some((part, part.unit.as_ref()?)))
    }

    /// Adds a note, unless it is there already.
    pub fn note(&mut self, note: String) {
        self.notes.extend((!self.notes.contains(&note)).then_some(note));
    }

    /// Adds the note `what: a, b and 3 more`, unless there are no names.
    pub fn note_on(&mut self, what: &str, names: &[String]) {
        if !names.is_empty() {
            self.note(format!("{what}: {}", listed(names.iter().map(String::as_str), 12)));
        }
    }

    /// Scales the parts so that they add up to `total`. Parts that subtract are unchanged, since
    /// their reader has already applied the total.
    pub fn scale_to(&mut self, total: &Points) {
        let current = self.marks();
        if current.is_positive() {
            for part in self.parts.iter_mut().filter(|part| part.sharing != Sharing::Subtract) {
                part.marks = &part.marks * total / &current;
            }
            for question in self.notebooks.iter_mut().flat_map(|part| &mut part.questions) {
                question.marks = &question.marks * total / &current;
            }
        }
    }
}

/// One suite, and its rubric item.
#[derive(Debug)]
pub struct Part {
    pub name: String,
    pub program: String,
    pub flags: Vec<String>,
    pub marks: Points,
    pub sharing: Sharing,
    pub cases: Vec<DraftCase>,
    /// In place of `cases`.
    pub unit: Option<UnitTests>,
}

impl Part {
    /// A part with the default name, whose marks are shared by weight.
    pub fn new(program: &str, marks: Points, cases: Vec<DraftCase>) -> Self {
        let (name, program) = ("cases".to_owned(), program.to_owned());
        Self {
            name,
            program,
            flags: Vec::new(),
            marks,
            sharing: Sharing::ByWeight,
            cases,
            unit: None,
        }
    }
}

/// CPU seconds for each case, where the other grader limits only wall time, usually to minutes.
/// With that much CPU time, each infinite loop would keep a core busy for minutes.
pub const CPU_SECONDS: f64 = 10.0;

/// The keys of a suite of unit tests. Its files are in [`Draft::helpers`].
#[derive(Debug, Default)]
pub struct UnitTests {
    pub framework: &'static str,
    pub tests: Vec<String>,
    pub support: Vec<String>,
    pub packages: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// Whether only a test's own decorator gives it a weight.
    pub needs_weights: bool,
    pub hidden: bool,
    /// Patterns for the tests that are visible although the suite is hidden.
    pub visible: Vec<String>,
    /// Patterns for the tests that count. If there are none, all count.
    pub selected: Vec<String>,
    /// Wall-clock seconds.
    pub wall_timeout: Option<f64>,
    /// MiB.
    pub memory: Option<i64>,
}

#[derive(Clone, Debug, Default)]
pub struct DraftCase {
    pub name: String,
    pub stdin: Blob,
    /// Any one must match. If there are none, the output is not checked.
    pub outputs: Vec<Output>,
    pub args: Vec<String>,
    pub files: Files,
    pub exit: ExitRule,
    /// `None` is the default weight of 1.
    pub weight: Option<Points>,
    pub hidden: bool,
    pub hint: Option<String>,
    /// CPU seconds.
    pub timeout: Option<f64>,
    /// Wall-clock seconds.
    pub wall_timeout: Option<f64>,
    /// MiB.
    pub memory: Option<i64>,
    /// KiB.
    pub output_limit: Option<i64>,
    /// Sets `merge_stderr`, `terminal` and `after_last_input`.
    pub runs_as_in_vpl: bool,
}

/// An expected output, and how it is compared.
#[derive(Clone, Debug)]
pub struct Output {
    pub text: Blob,
    pub options: CompareOptions,
}

/// How the exit status affects the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitRule {
    MustBe(i32),
    Ignored,
    /// This status passes whatever was printed; with any other, the output decides.
    PassesWith(i32),
}

impl Default for ExitRule {
    fn default() -> Self {
        Self::MustBe(0)
    }
}

/// `compare` with default options.
pub fn comparing(compare: Compare) -> CompareOptions {
    CompareOptions { compare, ..CompareOptions::default() }
}

/// Ignores the case of A to Z only, as the C library does. If `expected` is all ASCII, the
/// better-known key `ignore_case` does the same.
pub fn ignoring_ascii_case(options: CompareOptions, expected: &[u8]) -> CompareOptions {
    let is_ascii = expected.is_ascii();
    CompareOptions { ignore_case: is_ascii, ignore_ascii_case: !is_ascii, ..options }
}
