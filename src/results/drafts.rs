//! Stores what a marker has typed but not saved, so that it survives a reload or a restart.
//!
//! Each draft is a separate file, so two tabs never overwrite each other's drafts. Only the
//! marking page interprets the keys and values. A draft never affects a grade.

use std::collections::BTreeMap;
use std::{fs, io};

use serde_json::Value;

use super::ResultsDir;
use crate::atomic;
use crate::model::Digest;

impl ResultsDir {
    pub fn load_drafts(&self, marker: &str) -> io::Result<BTreeMap<String, Value>> {
        let entries = match fs::read_dir(self.drafts_folder(marker)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(BTreeMap::new()),
            entries => entries?,
        };
        let paths = entries.flatten().map(|entry| entry.path());
        let drafts = paths.filter(|path| path.extension().is_some_and(|it| it == "json"));
        let drafts = drafts.map(|path| Ok(serde_json::from_slice(&fs::read(path)?)?));
        // A draft that a power failure damaged must not stop the page from opening.
        let log = |error: &io::Error| log::warn!("skipped an unreadable draft: {error}");
        Ok(drafts.filter_map(|draft| draft.inspect_err(log).ok()).collect())
    }

    /// Stores one draft, or removes it if `value` is null.
    pub fn save_draft(&self, marker: &str, key: &str, value: &Value) -> io::Result<()> {
        let path = self.drafts_folder(marker).join(format!("{}.json", Digest::of(key.as_bytes())));
        if !value.is_null() {
            return atomic::write(&path, &serde_json::to_vec(&(key, value))?);
        }
        match fs::remove_file(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }

    /// The port that `marker` last used. A browser stores unsent drafts per port, so it can
    /// recover them only on the same one.
    pub fn last_port(&self, marker: &str) -> Option<u16> {
        fs::read_to_string(self.drafts_folder(marker).join("port")).ok()?.parse().ok()
    }

    pub fn save_port(&self, marker: &str, port: u16) -> io::Result<()> {
        atomic::write(&self.drafts_folder(marker).join("port"), port.to_string().as_bytes())
    }
}
