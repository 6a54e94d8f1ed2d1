//! One student's work, as intake hands it on.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{FilePattern, Files, StudentId};

/// Who handed the work in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub id: StudentId,
    pub name: Option<String>,
    /// What else the download or roster said, such as `email` or `login`, kept for exports.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub extra: BTreeMap<String, String>,
}

impl Identity {
    pub fn name_or_id(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }
}

/// When a piece of work came in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum When {
    /// Nothing says; it counts as on time.
    #[default]
    Unknown,
    At(Timestamp),
    /// The download says "late" and gives no time.
    Late,
}

/// What stands for a file that the assignment wants.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Found {
    /// This key of the submission's files.
    File(String),
    Missing,
    /// A person must look, for this reason.
    #[serde(rename = "unsure")]
    NeedsReview(String),
    /// The machine could not read it, for this reason.
    #[serde(rename = "fault")]
    GraderError(String),
}

/// One wanted file of a submission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub found: Found,
    pub when: When,
    /// What was guessed in choosing or reading the file. A failure then needs manual review.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guess: Option<String>,
}

/// The files of the attempts that count, with wrapper folders and stray names mended.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    pub who: Identity,
    pub files: Files,
    /// An entry for each name or pattern in the rubric's `wanted`.
    pub parts: BTreeMap<FilePattern, Part>,
    /// This student's own due time, where the roster grants one.
    pub due: Option<Timestamp>,
    /// Every rescue and every file set aside, in words that the student may read.
    pub notes: Vec<String>,
}
