//! One student's submission, as intake passes it to grading.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{FilePattern, Files, StudentId};

/// The student who submitted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub id: StudentId,
    pub name: Option<String>,
    /// Other details from the download or the roster, such as `email` or `login`, kept for exports.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub extra: BTreeMap<String, String>,
}

impl Identity {
    pub fn name_or_id(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    pub fn detail(&self, key: &str) -> Option<&str> {
        self.extra.get(key).map(String::as_str)
    }

    pub fn set_detail(&mut self, key: &str, value: &str) {
        self.extra.insert(key.to_owned(), value.to_owned());
    }
}

/// When a file was submitted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum When {
    /// No time is known, so it counts as on time.
    #[default]
    Unknown,
    At(Timestamp),
    /// The download flags it as late but gives no time.
    Late,
}

/// The result of looking for a required file in a submission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Found {
    /// The path of the matching file, as a key of the submission's files.
    File(String),
    Missing,
    /// It needs manual review, for this reason.
    #[serde(rename = "unsure")]
    NeedsReview(String),
    /// The grader could not read it, for this reason.
    #[serde(rename = "fault")]
    GraderError(String),
}

/// One required file of a submission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub found: Found,
    pub when: When,
    /// What was guessed in choosing or reading the file. A failure then needs manual review.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guess: Option<String>,
}

/// The files of the attempts that count, with wrapper folders removed and misnamed files renamed.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    pub who: Identity,
    pub files: Files,
    /// An entry for each of the rubric's required files.
    pub parts: BTreeMap<FilePattern, Part>,
    /// This student's due time, if the roster grants an extension.
    pub due: Option<Timestamp>,
    /// What intake renamed, unpacked or ignored. The student may read these.
    pub notes: Vec<String>,
}
