//! Why a case failed, ready to show. All text here is already cut to size and
//! free of control characters; a renderer has only its own format to escape.

use serde::{Deserialize, Serialize};

use super::{Blob, Digest, Timeline, text};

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

    /// The text of the evidence that has one of `roles`, in order.
    pub fn texts(&self, roles: &[Role]) -> impl Iterator<Item = &str> {
        self.evidence.iter().filter_map(|it| roles.iter().find_map(|role| it.text_for(*role)))
    }

    /// Removes the evidence that has `role`.
    pub fn remove(&mut self, role: Role) {
        self.evidence.retain(|it| it.text_for(role).is_none());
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
    Artifact(Artifact),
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

    /// `None` unless `bytes` are a picture that is small enough to store.
    pub fn picture(label: impl Into<String>, bytes: &[u8]) -> Option<Self> {
        media_type(bytes).filter(|media| media.starts_with("image/"))?;
        Artifact::new(label.into(), bytes).map(Self::Artifact)
    }

    pub fn artifact(&self) -> Option<&Artifact> {
        if let Self::Artifact(artifact) = self { Some(artifact) } else { None }
    }

    fn text_for(&self, role: Role) -> Option<&str> {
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
        }
    }
}

impl From<Role> for String {
    fn from(role: Role) -> Self {
        role.label().to_owned()
    }
}

/// A file that a run produced, such as a picture. Saving the run stores its contents by digest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Artifact {
    pub label: String,
    pub digest: Digest,
    pub size: u64,
    #[serde(skip)]
    contents: Option<Blob>,
}

impl Artifact {
    /// Artifacts stay in memory until the run is saved, and pages embed them.
    const MAX_BYTES: usize = 2 << 20;

    /// `None` if `bytes` are too large to store.
    pub fn new(label: String, bytes: &[u8]) -> Option<Self> {
        let blob = (bytes.len() <= Self::MAX_BYTES).then(|| Blob::new(bytes.to_vec()))?;
        let label = text::one_line(label);
        Some(Self { label, digest: blob.digest(), size: blob.len() as u64, contents: Some(blob) })
    }

    /// `None` in a run that was loaded from disk.
    pub fn contents(&self) -> Option<&Blob> {
        self.contents.as_ref()
    }
}

/// The media type of a picture or sound that is safe to show in a browser, judged by its first
/// bytes and never by its name. SVG is excluded because it can contain scripts.
pub fn media_type(bytes: &[u8]) -> Option<&'static str> {
    let has = |at: usize, text: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(text));
    Some(match bytes {
        _ if has(0, b"\x89PNG\r\n\x1a\n") => "image/png",
        _ if has(0, b"\xff\xd8\xff") => "image/jpeg",
        _ if has(0, b"GIF87a") || has(0, b"GIF89a") => "image/gif",
        _ if has(0, b"RIFF") && has(8, b"WEBP") => "image/webp",
        _ if has(0, b"BM") && has(15, b"\0\0\0") => "image/bmp",
        _ if has(0, b"RIFF") && has(8, b"WAVE") => "audio/wav",
        _ if has(0, b"OggS\0") => "audio/ogg",
        _ if has(0, b"fLaC\0") => "audio/flac",
        [b'I', b'D', b'3', 2..=4, ..] | [0xff, 0xf2 | 0xf3 | 0xfa | 0xfb, ..] => "audio/mpeg",
        _ => return None,
    })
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
