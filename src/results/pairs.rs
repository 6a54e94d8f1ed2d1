//! Stores the last similarity comparison, for the marking page.

use std::{fs, io};

use super::dir::SIMILARITY;
use super::format::{self, Versioned};
use super::{ResultsDir, ScoredClass};
use crate::atomic;
use crate::diag::Diagnostic;
use crate::model::pairs::Similarity;

const FORMAT: u32 = 1;

impl ResultsDir {
    pub fn save_similarity(&self, contents: &Similarity) -> io::Result<()> {
        let bytes = serde_json::to_vec(&Versioned { format: FORMAT, contents })?;
        atomic::write(&self.join(SIMILARITY), &bytes)
    }
}

impl ScoredClass {
    /// The last comparison of this class; empty if there was none.
    pub fn similarity(&self) -> Result<Similarity, Diagnostic> {
        let path = self.dir.join(SIMILARITY);
        let help = "run `markwell similarity` again with `--out`";
        let unreadable = |error| Diagnostic::new(format!("cannot be read: {error}"), help);
        let loaded = match fs::read(&path) {
            Ok(bytes) => format::parse(&bytes, FORMAT).map_err(|it| it.diagnostic(&path, help))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Similarity::default(),
            Err(error) => return Err(unreadable(error).in_file(path.display())),
        };
        Ok(if loaded.assignment == self.results().assignment { loaded } else { Default::default() })
    }
}
