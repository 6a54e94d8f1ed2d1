//! Keeps what a marker has typed and not yet saved, so that it outlasts the page and the server.
//!
//! Each draft is a file of its own, so two pages of one marker never overwrite each other's.
//! Its key and its value mean something to the marking page alone. No draft affects a grade.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::workings;
use crate::atomic;
use crate::model::Digest;

/// The drafts of the marker `by`, by key.
pub fn load(dir: &Path, by: &str) -> io::Result<BTreeMap<String, Value>> {
    let entries = match fs::read_dir(folder(dir, by)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(BTreeMap::new()),
        entries => entries?,
    };
    let paths = entries.flatten().map(|entry| entry.path());
    let finished = paths.filter(|path| path.extension().is_some_and(|it| it == "json"));
    // A draft that a loss of power damaged must not keep the page from opening.
    Ok(finished.filter_map(|path| serde_json::from_slice(&fs::read(path).ok()?).ok()).collect())
}

/// Stores one draft, or removes it if `value` is null.
pub fn save(dir: &Path, by: &str, key: &str, value: &Value) -> io::Result<()> {
    let path = folder(dir, by).join(format!("{}.json", Digest::of(key.as_bytes())));
    if !value.is_null() {
        return atomic::write(&path, &serde_json::to_vec(&(key, value))?);
    }
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// The port on which `by` last had the page. A browser keeps the drafts that it could not
/// send under the page's port, so they are found again only there.
pub fn last_port(dir: &Path, by: &str) -> Option<u16> {
    fs::read_to_string(folder(dir, by).join("port")).ok()?.parse().ok()
}

pub fn keep_port(dir: &Path, by: &str, port: u16) -> io::Result<()> {
    atomic::write(&folder(dir, by).join("port"), port.to_string().as_bytes())
}

fn folder(dir: &Path, by: &str) -> PathBuf {
    workings(dir).join("drafts").join(Digest::of(by.as_bytes()).to_string())
}
