//! Why a case failed, ready to display. All text here is already truncated and free of control
//! characters, so a renderer only has to escape for its own format.

use serde::{Deserialize, Serialize};

use super::{Artifact, Timeline, media_type, text};

/// The reason why a case failed, with its evidence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// A short phrase that is the same for the same mistake: "extra line feed at the end".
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

    pub fn show(mut self, evidence: Evidence) -> Self {
        self.evidence.push(evidence);
        self
    }

    /// The text of the evidence that has one of `roles`, in order.
    pub fn texts(&self, roles: &[Role]) -> impl Iterator<Item = &str> {
        self.evidence.iter().filter_map(|it| roles.iter().find_map(|role| it.text_for(*role)))
    }

    /// Removes the evidence that has `role`.
    pub fn remove(&mut self, role: Role) {
        self.evidence.retain(|it| it.text_for(role).is_none());
    }
}

/// Something that a report shows to explain an outcome.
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
    Artifact(Artifact),
}

impl Evidence {
    /// Prose or code, such as a traceback. The middle of a long text is cut out.
    pub fn text(label: impl Into<String>, bytes: impl AsRef<[u8]>) -> Self {
        Self::Text { label: label.into(), text: text::excerpt(bytes.as_ref()) }
    }

    /// Input or output, with spaces and line ends made visible.
    pub fn data(label: impl Into<String>, bytes: impl AsRef<[u8]>) -> Self {
        Self::Text { label: label.into(), text: text::visible_excerpt(bytes.as_ref()) }
    }

    /// `None` unless `bytes` are a picture that is small enough to store.
    pub fn picture(label: impl Into<String>, bytes: &[u8]) -> Option<Self> {
        media_type(bytes).filter(|media| media.starts_with("image/"))?;
        Artifact::new(label.into(), bytes).map(Self::Artifact)
    }

    pub fn artifact(&self) -> Option<&Artifact> {
        if let Self::Artifact(artifact) = self { Some(artifact) } else { None }
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.text_for(role).is_some()
    }

    pub fn text_for(&self, role: Role) -> Option<&str> {
        match self {
            Self::Text { label, text } if label == role.label() => Some(text),
            _ => None,
        }
    }
}

/// The meaning of text evidence that other code looks up. Pass it as the evidence's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Arguments,
    Call,
    Returned,
    /// What a program printed before it crashed or was stopped.
    PartialOutput,
    /// What a program wrote to standard error.
    ErrorOutput,
    /// The exception that a called function raised.
    Traceback,
    CompilerMessage,
    /// What a memory check found, one error on each line.
    MemoryErrors,
    /// What a dialogue printed in place of what was expected. Equal wordings share a ruling.
    Wording,
}

impl Role {
    /// Stored runs identify a role by this label, so it must never change.
    fn label(self) -> &'static str {
        match self {
            Self::Input => "Input",
            Self::Arguments => "Arguments",
            Self::Call => "Call",
            Self::Returned => "Returned",
            Self::PartialOutput => "Output so far",
            Self::ErrorOutput => "Error output",
            Self::Traceback => "Error",
            Self::CompilerMessage => "Message",
            Self::MemoryErrors => "Memory errors",
            Self::Wording => "Printed instead",
        }
    }
}

impl From<Role> for String {
    fn from(role: Role) -> Self {
        role.label().to_owned()
    }
}

/// Expected and actual text around their first difference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// What was compared: "output", or a file's name.
    pub subject: String,
    /// The position of the first difference in the actual text, counted from 1.
    pub line: usize,
    pub column: usize,
    pub expected: Vec<Row>,
    pub actual: Vec<Row>,
}

/// One line of a [`Difference`], with spaces and the line end made visible.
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
