//! The last run of a results folder, and the files that it saw.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::workings;
use crate::atomic;
use crate::diag::Diagnostic;
use crate::model::{Blob, ClassRun, Digest};

/// Format 2 only adds fields to format 1, such as bonus items and the cutoff. A release that
/// ignored them would give other marks.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Stored<R> {
    format: u32,
    run: R,
}

/// Stores `run` with the contents of the files that it lists. Files of earlier runs
/// stay, since a stale mark is about them.
pub fn save(dir: &Path, run: &ClassRun, files: &[&Blob]) -> io::Result<()> {
    files.par_iter().try_for_each(|blob| {
        let path = file_path(dir, blob.digest());
        let whole = fs::metadata(&path).is_ok_and(|stored| stored.len() == blob.len() as u64);
        if whole { Ok(()) } else { atomic::write(&path, blob) }
    })?;
    atomic::write_with(&path(dir), |file| {
        serde_json::to_writer(&mut *file, &Stored { format: FORMAT, run })?;
        file.flush()?;
        file.get_ref().sync_all()
    })
}

pub fn load(dir: &Path) -> Result<ClassRun, Diagnostic> {
    let path = path(dir);
    let bytes = fs::read(&path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
            let help = "name the folder that `markwell grade` wrote with --out";
            Diagnostic::new("there are no results here", help).in_file(dir.display())
        }
        _ => Diagnostic::new(error.to_string(), "check that it is yours to read")
            .in_file(path.display()),
    })?;
    let stored = serde_json::from_slice::<Stored<ClassRun>>(&bytes);
    let problem = match stored {
        Ok(Stored { format: 1..=FORMAT, run }) => return Ok(run),
        Ok(_) => newer(),
        Err(error) => match serde_json::from_slice::<Stored<serde::de::IgnoredAny>>(&bytes) {
            Ok(other) if other.format > FORMAT => newer(),
            _ => {
                let help = "grade again; people's marks are kept elsewhere";
                Diagnostic::new(format!("this file is damaged: {error}"), help)
            }
        },
    };
    Err(problem.in_file(path.display()))
}

/// The assignment of the stored run, if there is one that can be read.
pub fn assignment(dir: &Path) -> Result<Option<String>, Diagnostic> {
    #[derive(Deserialize)]
    struct Heading {
        assignment: Option<String>,
    }
    let bytes = fs::read(path(dir)).unwrap_or_default();
    match serde_json::from_slice::<Stored<Heading>>(&bytes) {
        Ok(stored) if stored.format > FORMAT => Err(newer().in_file(dir.display())),
        stored => Ok(stored.ok().and_then(|stored| stored.run.assignment)),
    }
}

/// Something that changes whenever a run is saved; `None` where there is no run.
pub fn stamp(dir: &Path) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(path(dir)).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The contents of a file that some run listed.
pub fn file(dir: &Path, digest: Digest) -> io::Result<Vec<u8>> {
    fs::read(file_path(dir, digest))
}

fn newer() -> Diagnostic {
    Diagnostic::new("a newer Markwell wrote these results", "open them with that version")
}

fn path(dir: &Path) -> PathBuf {
    workings(dir).join("run.json")
}

fn file_path(dir: &Path, digest: Digest) -> PathBuf {
    workings(dir).join("files").join(digest.to_string())
}
