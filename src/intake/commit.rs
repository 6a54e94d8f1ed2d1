//! Uses the time of a git clone's last commit as its submission time.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::entry::Body;
use super::identity::LMS;
use super::lms::RawAttempt;
use crate::diag::{Diagnostic, Result};
use crate::model::When;

/// Git blocks for ever if one of its files has been replaced by a named pipe.
const TIMEOUT: Duration = Duration::from_secs(30);

/// Sets the time of an attempt that is not from an LMS. Without a commit, lateness needs review.
pub fn set_time(attempt: &mut RawAttempt) -> Result<()> {
    if attempt.who.extra.contains_key(LMS) || !attempt.entries.iter().any(|entry| entry.is_file()) {
        return Ok(());
    }
    let time = repository(attempt).map(|folder| last_commit(&folder)).transpose();
    let help = "install git, or remove --commit-times";
    let time = time.map_err(|error| Diagnostic::new(format!("can't run git: {error}"), help))?;
    let (when, note) = match time.flatten() {
        Some(at) => (When::At(at), "The last git commit gives the submission time."),
        None => (When::Late, "No git commit was found, so the submission time is unknown."),
    };
    attempt.when = when;
    attempt.notes.push(note.to_owned());
    Ok(())
}

/// The `.git` folder at the top of the student's own folder.
fn repository(attempt: &RawAttempt) -> Option<PathBuf> {
    let top = attempt.entries.iter().find_map(|entry| match &entry.body {
        Body::Disk(path) => path.ancestors().nth(entry.path.split('/').count()),
        _ => None,
    })?;
    let is_own = attempt.entries.iter().any(|entry| entry.path == ".git");
    let folder = top.join(".git");
    (is_own && folder.symlink_metadata().ok()?.is_dir()).then_some(folder)
}

/// `cat-file` starts no program that the repository's configuration names, unless it fetches a
/// missing object, which `GIT_ALLOW_PROTOCOL` forbids.
fn last_commit(repository: &Path) -> io::Result<Option<Timestamp>> {
    let mut output = tempfile::tempfile()?;
    let mut git = Command::new("git")
        .args(["--no-pager", "--no-replace-objects", "cat-file", "commit", "HEAD"])
        .env("GIT_DIR", repository)
        .env("GIT_ALLOW_PROTOCOL", "none")
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(Stdio::null())
        .spawn()?;
    let start = Instant::now();
    while git.try_wait()?.is_none() {
        if start.elapsed() > TIMEOUT {
            log::debug!("git timed out in {}", repository.display());
            git.kill()?;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    let mut commit = Vec::new();
    output.rewind()?;
    output.take(64 << 10).read_to_end(&mut commit)?;
    let commit = String::from_utf8_lossy(&commit);
    // The line is `committer NAME <EMAIL> SECONDS OFFSET`.
    let committer = commit.lines().find(|line| line.starts_with("committer "));
    let seconds = committer.and_then(|line| line.rsplit(' ').nth(1)?.parse().ok());
    Ok(seconds.and_then(|seconds| Timestamp::from_second(seconds).ok()))
}
