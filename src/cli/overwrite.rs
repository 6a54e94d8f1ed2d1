//! Keeps the reports of a results folder from replacing files that Markwell did not write.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::common::warn;
use crate::atomic;
use crate::diag::Diagnostic;
use crate::results::{self, written};

const GRADEBOOK: &str = "gradebook.csv";
const HELP: &str = "move the file, or give --out another folder";

/// Refuses a folder in which a report would replace one of the `inputs`, or someone else's file.
pub fn refuse<'a>(
    dir: &Path,
    students: impl Iterator<Item = &'a str>,
    inputs: &[&Path],
) -> Result<(), Diagnostic> {
    refuse_submission(dir, inputs)?;
    let reports = ["results.json", GRADEBOOK, "index.html"].map(|name| dir.join(name));
    for path in &reports {
        written::refuse_input(path, inputs.iter().copied(), HELP)?;
    }
    let pages = students.map(|id| dir.join(results::feedback_path(id)));
    match reports.into_iter().chain(pages).find(|path| is_foreign(path)) {
        Some(path) => {
            let message = "Markwell did not write this file, and grading would overwrite it";
            Err(Diagnostic::new(message, HELP).in_file(path.display()))
        }
        None => Ok(()),
    }
}

/// A results folder is never read as work, so results in a student's folder would hide that student.
fn refuse_submission(dir: &Path, inputs: &[&Path]) -> Result<(), Diagnostic> {
    let Ok(real) = dir.canonicalize() else { return Ok(()) };
    let holds_it = |input: &&Path| {
        input.canonicalize().is_ok_and(|input| input != real && real.starts_with(input))
    };
    let is_visible = |entry: fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let has_files = fs::read_dir(dir).is_ok_and(|entries| entries.flatten().any(is_visible));
    if has_files && !results::workings(dir).is_dir() && inputs.iter().any(holds_it) {
        let message =
            "this folder is part of the submissions, and results would be written into it";
        return Err(Diagnostic::new(message, "give --out another folder").in_file(dir.display()));
    }
    Ok(())
}

/// Whether there is a file at `path` that does not start as a report of its type does.
pub fn is_foreign(path: &Path) -> bool {
    let mut start = Vec::new();
    if File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_err() {
        return false;
    }
    let start: String = String::from_utf8_lossy(&start).split_whitespace().collect();
    let signature = match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => r#"{"format":1,"assignment":"#,
        Some("csv") => "id,name,status,score,max,",
        _ => r#"http-equiv="Content-Security-Policy"content="default-src'none';style-src'sha256-"#,
    };
    !start.is_empty() && !start.contains(signature)
}

/// Writes the gradebook. One that a person has changed is first kept under another name.
pub fn write_gradebook(dir: &Path, contents: &[u8]) -> io::Result<()> {
    let path = dir.join(GRADEBOOK);
    let old = fs::read(&path).unwrap_or_default();
    // Format 1 kept no list of what was written, so there the heading must tell.
    let edited =
        is_foreign(&path) || written::has_list(dir) && !written::is_replaceable(dir, &path);
    if edited && old != contents {
        let names = (1..).map(|number| dir.join(format!("gradebook-edited-{number}.csv")));
        let copy = names.into_iter().find(|name| !name.exists()).unwrap_or_default();
        atomic::write(&copy, &old)?;
        warn(format!("{GRADEBOOK} was changed by hand; that version is now {}", copy.display()));
    }
    if old != contents || !written::is_replaceable(dir, &path) {
        written::remember(dir, contents)?;
        atomic::write(&path, contents)?;
    }
    Ok(())
}
