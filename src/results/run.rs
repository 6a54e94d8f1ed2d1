//! Stores the last run, and the files and artifacts that it refers to.

use std::{fs, io};

use anyhow::Context;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::format::{self, FormatError, Versioned};
use super::stamp::Stamp;
use super::{ResultsDir, artifacts};
use crate::atomic;
use crate::diag::Diagnostic;
use crate::model::text::one_line;
use crate::model::{Blob, ClassRun, Digest, FileEntry, Submission, SubmissionResult};

/// Format 2 only adds fields to format 1, such as bonus items and the cutoff. A release that
/// ignored them would calculate different marks.
const FORMAT: u32 = 2;
/// Format 3 adds artifacts, which earlier releases can't parse. Only a run that has one uses it.
const ARTIFACT_FORMAT: u32 = 3;
/// Format 4 adds partial credit, `needs` and memory results. A release that ignored them would
/// calculate different marks. Only a run that has one of them uses it.
const LATEST_FORMAT: u32 = 4;
const REPAIR: &str = "grade again; manual marks are stored separately";

#[derive(Serialize, Deserialize)]
struct RunFile<R> {
    run: R,
}

/// Whether `run` has partial credit, `needs` or memory results.
pub(super) fn needs_latest_format(run: &ClassRun) -> bool {
    let mut outcomes = run.records.iter().flat_map(|it| it.cases()).map(|(_, case)| &case.outcome);
    run.rubric.items.iter().any(|item| item.memory || !item.needs.is_empty())
        || outcomes.any(|outcome| outcome.credit.is_some() || outcome.memory.is_some())
}

/// The oldest format that can hold `run`.
fn format_of(run: &ClassRun) -> u32 {
    if needs_latest_format(run) {
        LATEST_FORMAT
    } else if artifacts::all(run).next().is_some() {
        ARTIFACT_FORMAT
    } else {
        FORMAT
    }
}

pub(super) fn parse(json: &[u8]) -> Result<ClassRun, FormatError> {
    Ok(format::parse::<RunFile<_>>(json, LATEST_FORMAT)?.run)
}

impl ResultsDir {
    /// The files of earlier runs are kept, because stale marks refer to them.
    pub(super) fn save_run(&self, run: &ClassRun, files: &[&Blob]) -> io::Result<()> {
        let blobs: Vec<&Blob> = files.iter().copied().chain(artifacts::contents(run)).collect();
        blobs.par_iter().try_for_each(|blob| {
            let path = self.stored_file(blob.digest());
            let exists = fs::metadata(&path).is_ok_and(|stored| stored.len() == blob.len() as u64);
            if exists { Ok(()) } else { atomic::write_with(&path, |file| blob.write_to(file)) }
        })?;
        let stored = Versioned { format: format_of(run), contents: RunFile { run } };
        atomic::write_synced(&self.run_file(), |file| Ok(serde_json::to_writer(file, &stored)?))
    }

    pub(super) fn load_run(&self) -> Result<ClassRun, Diagnostic> {
        let path = self.run_file();
        let bytes = fs::read(&path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
                let help = "name the folder that `markwell grade` wrote with --out";
                Diagnostic::new("there are no results here", help).in_file(self.path().display())
            }
            _ => {
                Diagnostic::new(error.to_string(), "check its permissions").in_file(path.display())
            }
        })?;
        parse(&bytes).map_err(|error| error.diagnostic(&path, REPAIR))
    }

    /// The assignment of the stored run. `None` if there is no run or it is damaged.
    pub(super) fn assignment(&self) -> Result<Option<String>, Diagnostic> {
        #[derive(Deserialize)]
        struct Header {
            assignment: String,
        }
        let bytes = fs::read(self.run_file()).unwrap_or_default();
        match format::parse::<RunFile<Header>>(&bytes, LATEST_FORMAT) {
            Ok(file) => Ok(Some(file.run.assignment)),
            Err(FormatError::Damaged(_)) => Ok(None),
            Err(error) => Err(error.diagnostic(&self.run_file(), REPAIR)),
        }
    }

    /// A value that changes whenever a run is saved.
    pub(super) fn run_stamp(&self) -> Option<Stamp> {
        Stamp::of(&self.run_file())
    }

    /// Reads a submitted file, a reference file or an artifact.
    pub fn read_file(&self, digest: Digest) -> io::Result<Vec<u8>> {
        fs::read(self.stored_file(digest))
    }

    /// The submission that `record` was graded from.
    pub fn load_submission(&self, record: &SubmissionResult) -> anyhow::Result<Submission> {
        let read = |file: &FileEntry| {
            let blob = self.contents(file).map(Blob::new).filter(|it| it.digest() == file.digest);
            let damaged =
                || format!("the stored copy of {} is damaged; grade again", one_line(&file.path));
            Ok((file.path.clone(), blob.with_context(damaged)?))
        };
        let files = record.files.iter().map(read).collect::<anyhow::Result<_>>()?;
        let (who, parts) = (record.who.clone(), record.parts.clone());
        Ok(Submission { who, files, parts, ..Submission::default() })
    }

    /// Like [`Self::read_file`], for a page that can be shown without the file.
    pub fn contents(&self, file: &FileEntry) -> Option<Vec<u8>> {
        let log = |error: &io::Error| log::warn!("can't read stored file {}: {error}", file.digest);
        self.read_file(file.digest).inspect_err(log).ok()
    }
}
