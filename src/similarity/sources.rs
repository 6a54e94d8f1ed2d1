//! Reads what a class is compared against besides itself: starter code and earlier years.

use std::path::PathBuf;

use super::notebook;
use crate::course::Assignment;
use crate::diag::Diagnostic;
use crate::intake;
use crate::model::{Files, Submission};
use crate::notebook::is_notebook;

/// `testcases/ID/starter/`, the support files and tests of the suites, what students were given of
/// each notebook, and `--starter`.
pub fn starters(assignment: &Assignment, paths: &[PathBuf]) -> Result<Vec<Files>, Diagnostic> {
    let given = assignment.helpers.iter().filter(|(path, _)| path.starts_with("starter/"));
    let mut all: Vec<Files> =
        vec![given.map(|(path, blob)| (path.clone(), blob.clone())).collect()];
    all.extend(assignment.suites.iter().map(|suite| suite.support.clone()));
    let units = assignment.suites.iter().filter_map(|suite| suite.default_case.unit_suite());
    all.extend(units.map(|unit| unit.visible.clone()));
    for file in assignment.rubric.required_files.iter().filter(|it| it.choices().any(is_notebook)) {
        let mut notebooks = assignment.reference.iter().filter(|(path, _)| is_notebook(path));
        let reference = notebooks.find(|(path, _)| file.is_match(path)).map(|(_, bytes)| bytes);
        let handout = notebook::handout(reference, &assignment.provided_cells(file));
        all.push([("handout.ipynb".to_owned(), handout)].into());
    }
    for path in paths {
        let files = intake::single(path, &assignment.rubric)?.files;
        if files.is_empty() {
            let help = "give --starter the file or folder that students started from";
            return Err(Diagnostic::new("there is no file here", help).in_file(path.display()));
        }
        all.push(files);
    }
    Ok(all)
}

/// Each id starts with the download's name, or with its whole path if another has that name.
pub fn earlier(
    download: &PathBuf,
    all: &[PathBuf],
    assignment: &Assignment,
) -> Result<Vec<Submission>, Diagnostic> {
    if all.iter().filter(|other| *other == download).count() > 1 {
        let twice = Diagnostic::new("--earlier names this twice", "name it once");
        return Err(twice.in_file(download.display()));
    }
    let same_name = all.iter().filter(|other| other.file_name() == download.file_name()).count();
    let label = download.file_name().filter(|_| same_name == 1).unwrap_or(download.as_os_str());
    let label = label.to_string_lossy();
    let mut class = intake::class(std::slice::from_ref(download), &assignment.rubric, None)?;
    for submission in &mut class.submissions {
        submission.who.id = format!("{}/{}", label.trim_end_matches('/'), submission.who.id).into();
    }
    Ok(class.submissions)
}
