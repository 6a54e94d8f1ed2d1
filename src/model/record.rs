//! The facts about each student's work, before any marks are attached to them.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Digest, Failure, Identity, Outcome, Part, Points, Rubric, Standing};

/// One grading of a class: all that scoring and reports need, with no course folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub assignment: String,
    pub rubric: Rubric,
    /// The name of the sandbox level that was in force.
    pub sandbox: String,
    /// The version of each toolchain used, by language.
    pub toolchains: BTreeMap<String, String>,
    /// The reference solution, for markers.
    pub reference: Vec<FileEntry>,
    /// For the instructor: students with no work, files with no student.
    pub warnings: Vec<String>,
    /// In order of id.
    pub records: Vec<Record>,
}

/// A file, whose contents the store keeps under `digest`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileEntry {
    pub path: String,
    pub digest: Digest,
    pub size: u64,
}

/// What was found in one submission.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub who: Identity,
    pub files: Vec<FileEntry>,
    pub parts: BTreeMap<String, Part>,
    pub due: Option<Timestamp>,
    pub notes: Vec<String>,
    pub suites: Vec<SuiteResult>,
    /// By item id: what its rule found, or what is gathered for a person.
    pub findings: BTreeMap<String, Finding>,
    /// By item id: what its gate found.
    pub gates: BTreeMap<String, Finding>,
}

impl Record {
    pub fn suite(&self, name: &str) -> Option<&SuiteResult> {
        self.suites.iter().find(|suite| suite.name == name)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SuiteResult {
    pub name: String,
    /// The entry of the rubric's `wanted` that was run.
    pub program: String,
    /// What befell the whole suite, such as a compile error. It is told once, holds
    /// nothing of any case, and the cases that it stopped have no failure of their own.
    pub trouble: Option<Failure>,
    /// The function that the cases called, where it was found by its shape.
    pub function: Option<String>,
    /// Other functions that fit as well as that one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<String>,
    pub cases: Vec<CaseResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub hidden: bool,
    pub weight: Points,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// The instructor's hint, kept where the case failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    pub outcome: Outcome,
}

/// What reading the source showed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub met: bool,
    #[serde(default, skip_serializing_if = "Standing::is_decided")]
    pub standing: Standing,
    /// What the rule is about does not exist: no marks, and no deduction or cap either.
    #[serde(default)]
    pub absent: bool,
    /// One sentence that the student may read.
    pub summary: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub citations: Vec<Citation>,
    /// Figures for a marker alone. They may vary from run to run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<String>,
}

/// A line of a student's file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Citation {
    pub file: String,
    pub line: usize,
    /// The line itself, trimmed and safe to show.
    pub text: String,
}
