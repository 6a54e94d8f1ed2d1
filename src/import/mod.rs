//! Turns another grader's cases into an assignment. Nothing is run.
//!
//! Each reader makes a [`Draft`], and [`write`] turns that into course files. What a
//! reader cannot carry over goes into the draft's notes, never away in silence.

mod classroom;
mod draft;
mod input;
mod kattis;
mod pairs;
mod pattern;
mod vpl;
mod write;

use std::path::Path;

pub use draft::Draft;
pub use vpl::Grammar;
pub use write::course_files;

use crate::diag::Diagnostic;
use crate::model::Points;
use input::{Folder, Text};

/// The kinds of file and folder that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Vpl(Grammar),
    Classroom,
    Kattis,
    Pairs,
}

/// What the other grader's files do not say.
pub struct Options {
    /// `None` tells it from the contents.
    pub format: Option<Format>,
    /// The student's file that the cases run.
    pub program: String,
    /// The assignment's total.
    pub marks: Option<Points>,
    /// The VPL variation whose cases are wanted.
    pub variation: Option<String>,
}

/// Reads the file or folder at `path`.
pub fn read(path: &Path, options: &Options) -> Result<Draft, Diagnostic> {
    let draft = if path.is_dir() {
        from_folder(path, options)?
    } else if path.file_name().is_some_and(|name| name == kattis::PROBLEM) {
        from_folder(&Path::new(".").join(path).with_file_name(""), options)?
    } else {
        from_text(&Text::read(path)?, options)?
    };
    finish(draft, path, options)
}

fn finish(mut draft: Draft, path: &Path, options: &Options) -> Result<Draft, Diagnostic> {
    draft.parts.retain(|part| !part.cases.is_empty());
    if draft.parts.is_empty() {
        let reasons = draft.left_out.iter().chain(&draft.notes).take(10);
        let help = reasons.fold(EXPECTED.to_owned(), |help, reason| help + "\n" + reason);
        return Err(Diagnostic::new("it holds no case to import", help).in_file(path.display()));
    }
    if let Some(marks) = &options.marks {
        draft.scale_to(marks);
    }
    Ok(draft)
}

const EXPECTED: &str = "give a VPL vpl_evaluate.cases, a GitHub Classroom autograding.json or \
    workflow, or a folder of .in files with their .out or .ans files";

fn from_text(text: &Text, options: &Options) -> Result<Draft, Diagnostic> {
    match options.format {
        Some(Format::Vpl(grammar)) => vpl::read(text, Some(grammar), options),
        Some(Format::Classroom) => classroom::read(text, options),
        Some(Format::Kattis | Format::Pairs) => {
            Err(text.error("this format is a folder, not a file", "give the folder of the cases"))
        }
        None if classroom::recognises(text) => classroom::read(text, options),
        None => vpl::read(text, None, options),
    }
}

fn from_folder(path: &Path, options: &Options) -> Result<Draft, Diagnostic> {
    let folder = Folder::open(&kattis::package_around(path))?;
    match options.format {
        Some(Format::Kattis) => kattis::read(&folder, options),
        None if kattis::recognises(&folder) => kattis::read(&folder, options),
        None | Some(Format::Pairs) => pairs::read(&folder, options),
        Some(Format::Vpl(_) | Format::Classroom) => {
            let error = Diagnostic::new("this format is a file, not a folder", "name the file");
            Err(error.in_file(path.display()))
        }
    }
}

#[cfg(test)]
mod tests;
