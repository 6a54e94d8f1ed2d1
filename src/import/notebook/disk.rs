//! Opens notebooks, and lists the folders that they are in.

use std::fs;
use std::path::{Path, PathBuf};

use crate::diag::{Diagnostic, Result};
use crate::handout::Document;
use crate::import::input::{MAX_DATA_MIB, read_limited};
use crate::notebook::is_notebook;

pub fn open(path: &Path) -> Result<Document> {
    Document::parse(&path.display().to_string(), &read_limited(path, MAX_DATA_MIB)?)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The entries of a folder that are not hidden, in order.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let all = fs::read_dir(folder).map_err(|error| Diagnostic::unreadable(folder, error))?;
    let mut all = Vec::from_iter(all.flatten().map(|entry| entry.path()));
    all.retain(|path| !name_of(path).starts_with('.'));
    all.sort();
    Ok(all)
}

pub fn notebooks_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |path: &PathBuf| is_notebook(&name_of(path)) && path.is_file();
    Ok(entries(folder)?.into_iter().filter(is_wanted).collect())
}
