//! What a results folder keeps between commands.
//!
//! `DIR/marks/` holds what people typed and is never rewritten. `DIR/.markwell/` holds
//! what a regrade can make again: the last run, the files that it saw, and the cache.

pub mod artifacts;
pub mod class;
mod dir;
pub mod drafts;
pub mod format;
pub mod marks;
pub mod pairs;
pub mod run;
pub mod view;
pub mod written;

pub use dir::{ResultsDir, feedback_name, feedback_path};
pub use view::StudentView;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// The folder of all that a regrade can make again.
pub fn workings(dir: &Path) -> PathBuf {
    dir.join(".markwell")
}

/// Waits until no other process is rewriting the reports of `dir`, and keeps others
/// waiting until the file is dropped.
pub fn lock(dir: &Path) -> io::Result<File> {
    fs::create_dir_all(workings(dir))?;
    let file =
        File::options().create(true).append(true).read(true).open(workings(dir).join("lock"))?;
    match file.lock() {
        // Some network file systems have no locks; marks stay safe without one.
        Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
        _ => Ok(file),
    }
}
