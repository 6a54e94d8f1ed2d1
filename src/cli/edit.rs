//! Changes the instructor's own course files: with consent, and as they were saved.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anstream::eprint;

use crate::course::Course;
use crate::diag::Diagnostic;
use crate::{atomic, encoding};

/// The folder `testcases/ID` of a course that can be changed.
pub fn testcases(course: &Course, id: &str) -> Result<PathBuf, Diagnostic> {
    let folder = course.folder().ok_or_else(|| {
        let help = "run this in a course folder, or name one with --course";
        Diagnostic::new("the built-in course can't be changed", help)
    })?;
    let folder = folder.join("testcases").join(id);
    Ok(folder.strip_prefix(".").unwrap_or(&folder).to_owned())
}

/// Asks on a terminal. Anywhere else the answer is no.
pub fn agrees(question: &str) -> bool {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return false;
    }
    eprint!("{question} [y/N] ");
    let answer = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
}

/// Replaces a TOML file, and keeps its line ends. The encoding becomes UTF-8.
pub fn save_toml(path: &Path, text: &str) -> io::Result<()> {
    match encoding::guess(&fs::read(path)?).contains("\r\n") {
        true => save(path, text.replace('\n', "\r\n").as_bytes()),
        false => save(path, text.as_bytes()),
    }
}

/// Replaces a file that exists. Through a link, it replaces what the link points at.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let permissions = fs::metadata(&path)?.permissions();
    atomic::write(&path, bytes)?;
    fs::set_permissions(&path, permissions)
}
