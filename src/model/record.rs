//! The results of running each submission, before they are scored.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Digest, Evidence, Failure, FilePattern, Found, Identity, ItemId, Outcome, Part, Points, Role,
    Rubric, SourcePlace, Status, SuiteName, Verdict, text,
};

/// One grading of a class. Scoring and reports need only this, and no course folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClassRun {
    pub assignment: String,
    pub rubric: Rubric,
    /// The name of the sandbox level that was used.
    pub sandbox: String,
    /// The version of each toolchain used, by language.
    pub toolchains: BTreeMap<String, String>,
    /// The reference solution, for markers.
    pub reference: Vec<FileEntry>,
    /// For the instructor: students with no work, files with no student.
    pub warnings: Vec<String>,
    /// In order of id.
    pub records: Vec<SubmissionResult>,
}

/// A file. The results folder stores its contents under `digest`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileEntry {
    pub path: String,
    pub digest: Digest,
    pub size: u64,
}

/// The results of one submission.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub who: Identity,
    pub files: Vec<FileEntry>,
    pub parts: BTreeMap<FilePattern, Part>,
    pub due: Option<Timestamp>,
    pub notes: Vec<String>,
    pub suites: Vec<SuiteResult>,
    /// The result of each item's rule, or the evidence for its marker.
    #[serde(rename = "findings")]
    pub rule_results: BTreeMap<ItemId, RuleResult>,
    /// The result of each item's gate.
    pub gates: BTreeMap<ItemId, RuleResult>,
    /// At most one for each suite. They never affect a mark.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counterexamples: Vec<Counterexample>,
}

impl SubmissionResult {
    pub fn suite(&self, name: &str) -> Option<&SuiteResult> {
        self.suites.iter().find(|suite| suite.name == name)
    }

    /// Every case, with its suite.
    pub fn cases(&self) -> impl Iterator<Item = (&SuiteResult, &CaseResult)> {
        self.suites.iter().flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)))
    }

    pub fn counterexample(&self, suite: &str) -> Option<&Counterexample> {
        self.counterexamples.iter().find(|example| example.suite == suite)
    }

    /// Each notebook that was run, with the outputs of its cells.
    pub fn notebooks(&self) -> impl Iterator<Item = (&FileEntry, &NotebookOutputs)> {
        self.suites.iter().filter_map(|suite| {
            let (outputs, path) =
                (suite.details.notebook.as_ref()?, self.file_for(&suite.program)?);
            Some((self.files.iter().find(|file| file.path == path)?, outputs))
        })
    }

    /// The submitted file that matches a required file, if one was found.
    pub fn file_for(&self, pattern: &str) -> Option<&str> {
        match &self.parts.get(pattern)?.found {
            Found::File(path) => Some(path),
            _ => None,
        }
    }
}

/// A generated input on which a program and the reference differ. It is not a hidden case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    pub suite: SuiteName,
    /// This and the two outputs are raw text, not yet safe to show.
    pub input: CaseInput,
    pub expected: String,
    pub actual: String,
    pub verdict: Verdict,
    /// As for a visible case, but without evidence for `input`.
    pub failure: Failure,
}

/// A generated input, under the key that it has in a case.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CaseInput {
    Stdin(String),
    Args(Vec<String>),
    Call(String),
}

impl CaseInput {
    /// The whole input, ready to copy. Spaces are made visible only if they would be missed.
    pub fn evidence(&self) -> Evidence {
        let is_plain = |line: &str| !line.is_empty() && line == line.trim();
        let (label, text) = match self {
            Self::Stdin(text) if text.is_empty() || !text.lines().all(is_plain) => {
                let lines = text.split_inclusive('\n').map(|line| text::visible(line.as_bytes()));
                let lines = Some(lines.collect::<Vec<_>>().join("\n")).filter(|it| !it.is_empty());
                ("Input", lines.unwrap_or_else(|| "(nothing)".to_owned()))
            }
            Self::Stdin(text) => match text.strip_suffix('\n') {
                Some(lines) => ("Input", lines.to_owned()),
                None => ("Input, with no line feed at the end", text.clone()),
            },
            Self::Args(words) if words.is_empty() => ("Arguments", "(none)".to_owned()),
            Self::Args(words) => {
                ("Arguments", shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default())
            }
            Self::Call(call) => ("Call", call.clone()),
        };
        Evidence::Text { label: label.to_owned(), text: text::printable(text) }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SuiteResult {
    pub name: SuiteName,
    /// The required file that was run.
    pub program: FilePattern,
    /// A failure of the whole suite, such as a compile error. It contains nothing from any case,
    /// and the cases that it stopped have no failure of their own.
    #[serde(rename = "trouble")]
    pub suite_failure: Option<Failure>,
    #[serde(flatten)]
    pub details: SuiteDetails,
    pub cases: Vec<CaseResult>,
}

impl SuiteResult {
    pub fn has_memory_results(&self) -> bool {
        self.cases.iter().any(|case| case.outcome.memory.is_some())
    }

    /// The suite with each case's memory result as its outcome, to be scored and shown as any other.
    pub fn memory_view(&self) -> Self {
        let case = |case: &CaseResult| CaseResult {
            name: case.name.clone(),
            hidden: case.hidden,
            weight: case.weight.clone(),
            tags: case.tags.clone(),
            hint: None,
            outcome: case.outcome.memory_result().clone(),
        };
        Self {
            name: self.name.clone(),
            program: self.program.clone(),
            suite_failure: self.suite_failure.clone(),
            details: SuiteDetails { is_memory_view: true, ..self.details.clone() },
            cases: self.cases.iter().map(case).collect(),
        }
    }

    pub fn is_memory_view(&self) -> bool {
        self.details.is_memory_view
    }

    /// The name that reports show.
    pub fn title(&self) -> String {
        format!("{}{}", self.name, if self.is_memory_view() { ", memory check" } else { "" })
    }

    /// The function that was tested, where the student could choose its name.
    pub fn function(&self) -> Option<&str> {
        self.details.function.as_deref()
    }

    /// Other functions that the student could have meant.
    pub fn other_functions(&self) -> &[String] {
        &self.details.other_functions
    }
}

/// What a kind of case found out about the program, besides the outcomes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SuiteDetails {
    function: Option<String>,
    #[serde(rename = "rivals", default, skip_serializing_if = "Vec::is_empty")]
    other_functions: Vec<String>,
    /// The outputs of a notebook. In stored results, only one of its suites has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notebook: Option<NotebookOutputs>,
    #[serde(skip)]
    is_memory_view: bool,
}

/// What a notebook's cells printed and displayed in a run that had no hidden input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NotebookOutputs {
    /// In the order in which they ran. A cell with no output is left out.
    pub cells: Vec<CellOutputs>,
}

impl NotebookOutputs {
    pub fn of(&self, cell: usize) -> &[Evidence] {
        self.cells.iter().find(|it| it.number == cell).map_or(&[], |it| &it.outputs)
    }

    /// The numbers of the cells that had an error.
    pub fn failed(&self) -> impl Iterator<Item = usize> {
        let failed = |it: &&CellOutputs| it.outputs.iter().any(|it| it.has_role(Role::Traceback));
        self.cells.iter().filter(failed).map(|it| it.number)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellOutputs {
    /// The cell's position among all cells of the submitted file, counted from 1.
    pub number: usize,
    /// Texts and pictures. The text of an error has [`super::Role::Traceback`].
    pub outputs: Vec<Evidence>,
}

impl SuiteDetails {
    pub fn of_function(function: String, other_functions: Vec<String>) -> Self {
        Self { function: Some(function), other_functions, ..Self::default() }
    }

    pub fn of_notebook(outputs: NotebookOutputs) -> Self {
        Self { notebook: Some(outputs), ..Self::default() }
    }

    /// These details, or `other` if these are empty.
    pub fn or(self, other: Self) -> Self {
        if self == Self::default() { other } else { self }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub hidden: bool,
    pub weight: Points,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// The instructor's hint, kept only if the case failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    pub outcome: Outcome,
}

/// The result of checking a source rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleResult {
    pub met: bool,
    #[serde(rename = "standing", default, skip_serializing_if = "Status::is_final")]
    pub status: Status,
    /// The code that the rule checks does not exist. That gives no marks, deduction or cap.
    #[serde(default)]
    pub absent: bool,
    /// One sentence that the student may read.
    pub summary: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub citations: Vec<SourceLine>,
    /// Measurements for the marker only. They may vary from run to run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<String>,
}

/// A line of a student's file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLine {
    pub file: String,
    /// In a notebook: the cell, within which `line` is counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
    pub line: usize,
    /// The line itself, trimmed and safe to show.
    pub text: String,
}

impl SourceLine {
    pub fn place(&self) -> SourcePlace {
        SourcePlace { cell: self.cell, line: self.line }
    }
}
