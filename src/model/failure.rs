//! Why a case failed, ready to show. All text here is already cut to size and
//! free of control characters; a renderer has only its own format to escape.

use serde::{Deserialize, Serialize};

use super::{Timeline, text};

/// The reason for a lost case, with what shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// A short phrase, equal for all who made the same mistake: "extra line feed at the end".
    pub cause: String,
    /// A sentence or two for a beginner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    #[serde(rename = "exhibits", default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
}

impl Failure {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), advice: None, evidence: Vec::new() }
    }

    pub fn advise(mut self, advice: impl Into<String>) -> Self {
        self.advice = Some(advice.into());
        self
    }

    pub fn show(mut self, exhibit: Evidence) -> Self {
        self.evidence.push(exhibit);
        self
    }
}

/// Something to look at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// Lines to show in a fixed-width font.
    Text {
        label: String,
        text: String,
    },
    Difference(Difference),
    Transcript {
        label: String,
        timeline: Timeline,
    },
}

impl Evidence {
    /// The labels of what a program wrote to standard error, and of a compiler's words.
    pub const ERRORS: &str = "Error output";
    pub const MESSAGE: &str = "Message";

    /// Prose or code, such as a traceback, with its middle cut if it is long.
    pub fn text(label: impl Into<String>, bytes: impl AsRef<[u8]>) -> Self {
        Self::Text { label: label.into(), text: text::excerpt(bytes.as_ref()) }
    }

    /// Input or output, whose spaces and line ends matter and so are drawn.
    pub fn data(label: impl Into<String>, bytes: impl AsRef<[u8]>) -> Self {
        Self::Text { label: label.into(), text: text::visible_excerpt(bytes.as_ref()) }
    }
}

/// Expected and actual text around the place where they first part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// What was compared: "output", or a file's name.
    pub subject: String,
    /// The first difference in the actual text, from 1.
    pub line: usize,
    pub column: usize,
    pub expected: Vec<Row>,
    pub actual: Vec<Row>,
}

/// One line of a [`Difference`], with spaces and its line end drawn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// `None` for a remark such as "(12 more lines)".
    pub number: Option<usize>,
    pub text: String,
    /// The other side has no such line.
    pub differs: bool,
    /// How many characters of `text` come before the first difference, if it is on this line.
    pub pointer: Option<usize>,
}
