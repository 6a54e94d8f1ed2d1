//! The cache on disk, which saves a regrade from repeating runs. Each program has one file.
//!
//! The cache is disposable: a file that is damaged or can't be written costs time, never a mark.
//! A file holds a checksum of its entries, then the key, the length and the bytes of each.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use crate::atomic;
use crate::model::{Blob, Digest};

pub type Entries = BTreeMap<Digest, Blob>;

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
    let open = |state| Some((File::open(in_state(path, state)).ok()?, state));
    let Some((file, state)) = WORST_FIRST.into_iter().find_map(open) else {
        return Default::default();
    };
    let entries = read_entries(BufReader::new(file)).unwrap_or_else(|| {
        log::warn!("ignoring the damaged cache file {}", path.display());
        Entries::new()
    });
    (entries, state)
}

fn read_entries(mut file: impl BufRead) -> Option<Entries> {
    let (sum, mut entries) = (Digest(read_array(&mut file)?), Entries::new());
    while !file.fill_buf().ok()?.is_empty() {
        let key = Digest(read_array(&mut file)?);
        let length = u64::from_le_bytes(read_array(&mut file)?);
        entries.insert(key, Blob::read(&mut file, length).ok()?);
    }
    (Digest::of_value(&entries) == sum).then_some(entries)
}

fn read_array<const N: usize>(file: &mut impl Read) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).ok().map(|()| bytes)
}

/// The size of the file for `entries`.
pub fn size(entries: &Entries) -> u64 {
    let entry = |value: &Blob| size_of::<Digest>() + size_of::<u64>() + value.len();
    (size_of::<Digest>() + entries.values().map(entry).sum::<usize>()) as u64
}

/// Replaces the program's files. If that fails they are removed, since they may have a failure that
/// `entries` correct, and it must not become a checked one.
pub fn save(path: &Path, state: State, entries: &Entries) {
    let written = atomic::write_with(&in_state(path, state), |file| {
        file.write_all(&Digest::of_value(entries).0)?;
        entries.iter().try_for_each(|(key, value)| {
            file.write_all(&key.0)?;
            file.write_all(&(value.len() as u64).to_le_bytes())?;
            value.write_to(file)
        })
    });
    let kept = written.is_ok().then_some(state);
    log_error("write", path, written);
    remove_except(path, kept);
}

/// Removes the program's files in every state.
pub fn remove(path: &Path) {
    remove_except(path, None);
}

/// The older files go first, so that none is left to replace the latest after a crash.
fn remove_except(path: &Path, kept: Option<State>) {
    let states = WORST_FIRST.into_iter().rev().filter(|state| Some(*state) != kept);
    for file in states.map(|state| in_state(path, state)).filter(|file| file.exists()) {
        log_error("remove", &file, fs::remove_file(&file));
    }
}

/// Gives the latest file of `path` a new state, and removes the older ones.
pub fn set_state(path: &Path, state: State) {
    let exists = |state: &State| in_state(path, *state).exists();
    let Some(latest) = WORST_FIRST.into_iter().find(exists) else { return };
    remove_except(path, Some(latest));
    log_error("rename", path, fs::rename(in_state(path, latest), in_state(path, state)));
}

fn log_error(action: &str, path: &Path, result: io::Result<()>) {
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
