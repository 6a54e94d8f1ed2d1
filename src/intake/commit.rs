//! Takes the time of a git clone's last commit as its time of submission.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::entry::Body;
use super::lms::Handed;
use crate::diag::Diagnostic;
use crate::model::When;

/// Git waits for ever on a named pipe that stands in place of one of its files.
const TIMEOUT: Duration = Duration::from_secs(30);

/// Sets the time of work that has none. Where there is no commit, lateness needs manual review.
pub fn set_time(handed: &mut Handed) -> Result<(), Diagnostic> {
    if handed.when != When::Unknown || !handed.entries.iter().any(|entry| entry.is_file()) {
        return Ok(());
    }
    let time =
        repository(handed).map(|folder| last_commit(&folder)).transpose().map_err(|error| {
            Diagnostic::new(
                format!("git can't be run: {error}"),
                "install git, or drop --commit-times",
            )
        })?;
    let (when, note) = match time.flatten() {
        Some(at) => (When::At(at), "The time of submission is that of the last commit."),
        None => (When::Late, "No git commit was found to give the time of submission."),
    };
    handed.when = when;
    handed.notes.push(note.to_owned());
    Ok(())
}

/// The `.git` folder at the top of the student's own folder.
fn repository(handed: &Handed) -> Option<PathBuf> {
    let top = handed.entries.iter().find_map(|entry| match &entry.body {
        Body::Disk(path) => path.ancestors().nth(entry.path.split('/').count()),
        _ => None,
    })?;
    let is_own = handed.entries.iter().any(|entry| entry.path == ".git");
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
