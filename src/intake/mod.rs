//! Turns what students handed in into [`Submission`]s. It never changes or runs a file.

mod claim;
mod name;
mod work;

use std::path::{Path, PathBuf};

use crate::diag::Diagnostic;
use crate::model::{Blob, Files, Identity, Part, Rubric, Submission, When};
use work::{Unread, Work};

/// Everyone who handed something in or is on the roster.
pub struct Class {
    /// In order of id.
    pub submissions: Vec<Submission>,
    /// For the instructor.
    pub warnings: Vec<String>,
}

/// Reads a class from its downloads.
pub fn class(
    downloads: &[PathBuf],
    rubric: &Rubric,
    _roster: Option<&Path>,
) -> Result<Class, Diagnostic> {
    let mut submissions = Vec::new();
    for download in downloads {
        for entry in download.read_dir().map_err(|error| unreadable(download, &error))?.flatten() {
            if entry.path().is_dir() && !name::is_clutter(&entry.file_name().to_string_lossy()) {
                submissions.push(single(&entry.path(), rubric)?);
            }
        }
    }
    submissions.sort_by(|a, b| a.who.id.cmp(&b.who.id));
    Ok(Class { submissions, warnings: Vec::new() })
}

/// Reads one student's file or folder.
pub fn single(path: &Path, rubric: &Rubric) -> Result<Submission, Diagnostic> {
    let path = &path.canonicalize().map_err(|error| unreadable(path, &error))?;
    let root = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let course = root.join("rubrics").is_dir();
    let mut work = Work::default();
    let walk = walkdir::WalkDir::new(path).into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let of_course = course && ["rubrics", "testcases", "reference"].contains(&&*name);
        entry.depth() == 0 || !(name::is_clutter(&name) || of_course)
    });
    for entry in walk.flatten().filter(|entry| entry.file_type().is_file()) {
        let inner = entry.path().strip_prefix(root).unwrap_or(entry.path());
        let contents = std::fs::read(entry.path()).map_err(|e| Unread::Fault(e.to_string()));
        work.add(inner.to_string_lossy().replace('\\', "/"), contents.map(Blob::new));
    }
    Ok(of_work(&path.file_name().unwrap_or_default().to_string_lossy(), work, rubric))
}

/// Makes a submission of files that are already at hand, such as the reference.
pub fn of_files(id: &str, files: Files, rubric: &Rubric) -> Submission {
    of_work(id, Work::of(files), rubric)
}

fn of_work(id: &str, mut work: Work, rubric: &Rubric) -> Submission {
    work.unwrap_folders(&rubric.wanted);
    let found = claim::claim(&mut work, &rubric.wanted).into_iter();
    Submission {
        who: Identity { id: id.to_owned(), ..Identity::default() },
        parts: found.map(|(entry, found)| (entry, Part { found, when: When::Unknown })).collect(),
        files: work.files,
        due: None,
        notes: work.notes,
    }
}

fn unreadable(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::new(format!("can't be read: {error}"), "check the path").in_file(path.display())
}
