//! Stores the last similarity comparison, for the marking page.

use std::{fs, io};

use super::ResultsDir;
use super::dir::SIMILARITY;
use super::format::{self, Versioned};
use crate::atomic;
use crate::diag::Diagnostic;
use crate::model::pairs::Similarity;

const FORMAT: u32 = 1;

impl ResultsDir {
    pub fn save_similarity(&self, contents: &Similarity) -> io::Result<()> {
        let bytes = serde_json::to_vec(&Versioned { format: FORMAT, contents })?;
        atomic::write(&self.join(SIMILARITY), &bytes)
    }

    /// Empty if the class has not been compared.
    pub(super) fn load_similarity(&self) -> Result<Similarity, Diagnostic> {
        let (path, help) = (self.join(SIMILARITY), "run `markwell similarity` again with `--out`");
        let loaded = match fs::read(&path) {
            Ok(bytes) => format::parse(&bytes, FORMAT).map_err(|error| error.diagnostic(help)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Similarity::default()),
            Err(error) => Err(Diagnostic::new(format!("cannot be read: {error}"), help)),
        };
        loaded.map_err(|error| error.in_file(path.display()))
    }
}
