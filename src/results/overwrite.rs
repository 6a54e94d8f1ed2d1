//! Stops reports and exports from overwriting files that Markwell did not write.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::dir::{FEEDBACK, GRADEBOOK, INDEX, JSON, MARKS};
use super::written::WrittenList;
use super::{ResultsDir, feedback_path};
use crate::atomic;
use crate::diag::Diagnostic;

impl ResultsDir {
    /// Fails if a report would replace one of the `inputs`, or a file that is not a report.
    pub fn check_overwrites<'a>(
        &self,
        students: impl Iterator<Item = &'a str>,
        inputs: &[&Path],
    ) -> Result<(), Diagnostic> {
        self.check_not_a_submission(inputs)?;
        let help = "move the file, or give --out another folder";
        let reports = [JSON, GRADEBOOK, INDEX].map(|name| self.join(name));
        reports.iter().try_for_each(|path| check_not_an_input(path, inputs, help))?;
        let pages = students.map(|id| self.join(feedback_path(id)));
        let Some(path) = reports.into_iter().chain(pages).find(|path| is_foreign(path)) else {
            return Ok(());
        };
        let message = "Markwell did not write this file, and grading would overwrite it";
        Err(Diagnostic::new(message, help).in_file(path.display()))
    }

    /// Intake skips results folders, so results in a student's folder would hide that student.
    fn check_not_a_submission(&self, inputs: &[&Path]) -> Result<(), Diagnostic> {
        let Ok(real) = self.path().canonicalize() else { return Ok(()) };
        let is_parent = |input: &&Path| {
            input.canonicalize().is_ok_and(|input| input != real && real.starts_with(input))
        };
        let visible = |entry: fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let has_files = fs::read_dir(&real).is_ok_and(|entries| entries.flatten().any(visible));
        if has_files && !self.is_initialized() && inputs.iter().any(is_parent) {
            let message =
                "this folder is part of the submissions, and results would be written into it";
            let help = "give --out another folder";
            return Err(Diagnostic::new(message, help).in_file(self.path().display()));
        }
        Ok(())
    }

    /// Writes the gradebook. If a user edited the old one, it is first copied to another name.
    pub(super) fn write_gradebook(&self, contents: &[u8], warn: fn(String)) -> io::Result<()> {
        let (path, written) = (self.join(GRADEBOOK), self.written());
        let old = fs::read(&path).unwrap_or_default();
        let is_ours = written.allows_overwriting(&path);
        // A format 1 folder has no list, so only the header row can show an edit.
        let edited = is_foreign(&path) || written.exists() && !is_ours;
        if edited && old != contents {
            let mut names = (1..).map(|number| self.join(format!("gradebook-edited-{number}.csv")));
            let copy = names.find(|name| !name.exists()).unwrap_or_default();
            atomic::write(&copy, &old)?;
            warn(format!("{GRADEBOOK} was edited; that version is now {}", copy.display()));
        }
        if old != contents || !is_ours {
            written.add(contents)?;
            atomic::write(&path, contents)?;
        }
        Ok(())
    }

    /// An export may replace only an earlier, unchanged export. If `is_gradebook`, it has the
    /// same contents as this folder's gradebook and may replace that too.
    pub fn check_export(
        &self,
        path: &Path,
        contents: &[u8],
        template: Option<&Path>,
        is_gradebook: bool,
    ) -> Result<(), Diagnostic> {
        let help = "give --to another name";
        check_not_an_input(path, template.as_slice(), help)?;
        let refuse = |message, help| Err(Diagnostic::new(message, help).in_file(path.display()));
        let names = [MARKS, FEEDBACK, JSON, INDEX].into_iter();
        let names = names.chain((!is_gradebook).then_some(GRADEBOOK));
        let protected = names.map(|name| self.join(name)).chain([self.state()]);
        if let Some(real) = real_path(path)
            && protected.filter_map(|path| real_path(&path)).any(|path| real.starts_with(path))
        {
            return refuse("the results folder needs this file", help);
        }
        let is_same = || fs::read(path).is_ok_and(|old| old == contents);
        let is_ours = || self.export_lists().any(|list| list.allows_overwriting(path));
        if !atomic::is_stream(path) && !is_ours() && !is_same() {
            let message =
                "this file would be overwritten, and it is not an unchanged export of Markwell";
            return refuse(message, "give --to another name, or remove the file");
        }
        Ok(())
    }

    pub fn write_export(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        if atomic::is_stream(path) {
            return File::options().append(true).open(path)?.write_all(contents);
        }
        // Either list may be read-only. If both are, the next export to this file is refused.
        let record = |list: WrittenList, contents: &[u8]| {
            list.add(contents).unwrap_or_else(|error| log::warn!("{}: {error}", list.0.display()));
        };
        if !self.written().exists()
            && let Ok(gradebook) = fs::read(self.join(GRADEBOOK))
        {
            // Starting the list in a format 1 folder must not make its gradebook look edited.
            record(self.written(), &gradebook);
        }
        self.export_lists().for_each(|list| record(list, contents));
        atomic::write(path, contents)
    }

    fn export_lists(&self) -> impl Iterator<Item = WrittenList> {
        [self.written()].into_iter().chain(WrittenList::of_user())
    }
}

fn check_not_an_input(path: &Path, inputs: &[&Path], help: &str) -> Result<(), Diagnostic> {
    let Ok(real) = path.canonicalize() else { return Ok(()) };
    if real.is_file() && inputs.iter().flat_map(|it| it.canonicalize()).any(|it| it == real) {
        let message = "this file is an input of the command, and would be overwritten";
        return Err(Diagnostic::new(message, help).in_file(path.display()));
    }
    Ok(())
}

/// Whether the file at `path` exists and does not start like a report of its type.
pub(super) fn is_foreign(path: &Path) -> bool {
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

/// Resolves symbolic links, even if the file itself does not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    let in_folder =
        || Some(Path::new(".").join(path).parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder)
}
