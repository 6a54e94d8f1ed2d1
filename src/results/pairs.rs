//! Keeps the last comparison of a class in its results folder, for the review page.

use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::atomic;
use crate::diag::Diagnostic;
use crate::model::pairs::Similarity;

const FILE: &str = "similarity.json";
const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Stored<'a> {
    format: u32,
    #[serde(flatten)]
    similarity: &'a Similarity,
}

#[derive(Deserialize)]
struct Header {
    format: u32,
}

pub fn save(dir: &Path, similarity: &Similarity) -> io::Result<()> {
    let bytes = serde_json::to_vec(&Stored { format: FORMAT, similarity })?;
    fs::create_dir_all(dir)?;
    atomic::write(&dir.join(FILE), &bytes)
}

/// `None` where the class has not been compared.
pub fn load(dir: &Path) -> Result<Option<Similarity>, Diagnostic> {
    let path = dir.join(FILE);
    let refuse = |why: String, help: &str| Diagnostic::new(why, help).in_file(path.display());
    let again = "run `markwell similarity` again with `--out`";
    let bytes = match fs::read(&path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(refuse(format!("cannot be read: {error}"), again)),
    };
    let damaged = |error| refuse(format!("is damaged: {error}"), again);
    let Header { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
    if format > FORMAT {
        let why = format!("has format {format}, and this Markwell reads up to format {FORMAT}");
        return Err(refuse(why, "use a newer Markwell"));
    }
    serde_json::from_slice(&bytes).map(Some).map_err(damaged)
}
