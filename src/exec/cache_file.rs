//! The cache on disk, which saves a regrade from repeating runs. Each program has one file.
//!
//! The cache is disposable: a file that is damaged or can't be written costs time, never a mark.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_bytes::ByteBuf;

use crate::atomic;
use crate::model::Digest;

pub type Entries = HashMap<Digest, ByteBuf>;

/// Whether the machine is known to have worked when a file was written. Stored as its extension.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// The reference solution passed wherever a student failed.
    #[default]
    Checked,
    /// Grading has not finished, or was killed before the reference solution ran.
    Unchecked,
    /// The reference solution failed too, so the machine may have caused a failure.
    Suspect,
}

const WORST_FIRST: [State; 3] = [State::Suspect, State::Unchecked, State::Checked];

pub fn load(path: &Path) -> (Entries, State) {
    let read = |state| Some((fs::read(in_state(path, state)).ok()?, state));
    let Some((bytes, state)) = WORST_FIRST.into_iter().find_map(read) else {
        return Default::default();
    };
    match postcard::take_from_bytes::<Digest>(&bytes) {
        Ok((sum, body)) if sum == Digest::of(body) => {
            (postcard::from_bytes(body).unwrap_or_default(), state)
        }
        _ => {
            log::warn!("ignoring the damaged cache file {}", path.display());
            (Entries::new(), state)
        }
    }
}

pub fn save(path: &Path, state: State, entries: &Entries) {
    let Ok(body) = postcard::to_stdvec(entries) else { return };
    let Ok(sum) = postcard::to_stdvec(&Digest::of(&body)) else { return };
    log_error("write", path, atomic::write(&in_state(path, state), &[sum, body].concat()));
}

/// Gives the latest file of `path` a new state, and removes the older ones.
pub fn set_state(path: &Path, state: State) {
    let mut files = WORST_FIRST.map(|state| in_state(path, state)).into_iter();
    let Some(latest) = files.find(|file| file.exists()) else { return };
    for older in files.filter(|file| file.exists()) {
        log_error("remove", &older, fs::remove_file(&older));
    }
    log_error("rename", &latest, fs::rename(&latest, in_state(path, state)));
}

fn log_error(action: &str, path: &Path, result: Result<(), impl std::fmt::Display>) {
    if let Err(error) = result {
        log::warn!("can't {action} the cache file {}: {error}", path.display());
    }
}

fn in_state(path: &Path, state: State) -> PathBuf {
    path.with_extension(match state {
        State::Checked => "",
        State::Unchecked => "unchecked",
        State::Suspect => "suspect",
    })
}
