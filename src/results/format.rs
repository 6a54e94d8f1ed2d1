//! The `format` number at the top of every stored JSON file.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::diag::Diagnostic;

/// Serializes as the fields of `contents`, after a `format` field.
#[derive(Serialize)]
pub struct Versioned<T> {
    pub format: u32,
    #[serde(flatten)]
    pub contents: T,
}

#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error(
        "a newer Markwell wrote this file: it has format {0}, and this version reads up to {1}"
    )]
    TooNew(u32, u32),
    #[error("this file is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
}

impl FormatError {
    /// `repair` is the help for a damaged file.
    pub fn diagnostic(&self, path: &Path, repair: &str) -> Diagnostic {
        let help = if matches!(self, Self::TooNew(..)) { "use a newer Markwell" } else { repair };
        Diagnostic::new(self.to_string(), help).in_file(path.display())
    }
}

/// Parses a stored file, unless its format is newer than `supported`.
pub fn parse<T: DeserializeOwned>(json: &[u8], supported: u32) -> Result<T, FormatError> {
    match version(json)? {
        found if found > supported => Err(FormatError::TooNew(found, supported)),
        _ => Ok(serde_json::from_slice(json)?),
    }
}

fn version(json: &[u8]) -> serde_json::Result<u32> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    // A run is too large to parse twice, so try the place where we write the number first.
    let rest = json.strip_prefix(br#"{"format":"#).unwrap_or_default();
    let number = rest.split(|byte| *byte == b',').next().unwrap_or_default();
    serde_json::from_slice(number).or_else(|_| Ok(serde_json::from_slice::<Header>(json)?.format))
}
