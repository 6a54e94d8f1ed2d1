//! The repository around a Classroom file, and which of its files belong to the tests.
//!
//! In Classroom every file comes from the student's repository. Only the tests, their folders and
//! their settings are copied here, since any other file may be the student's work.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use regex::regex;

use super::selection::Selection;
use crate::import::project::Project;
use crate::import::unit::files::{Mentions, with_tests};
use crate::import::unit::solution;
use crate::languages;
use crate::model::path;

/// It is read only if a test needs it.
pub struct Repository {
    root: Option<PathBuf>,
    project: OnceCell<Result<Project, String>>,
}

impl Repository {
    pub fn around(file: &Path) -> Self {
        let file = file.canonicalize().unwrap_or_default();
        let own = file.ancestors().find(|it| it.ends_with(".github"));
        Self { root: own.and_then(Path::parent).map(Path::to_owned), project: OnceCell::new() }
    }

    pub fn project(&self) -> Result<&Project, String> {
        let read = || {
            let why = "it needs the repository's test files, so import this file from its place under .github/";
            Project::of_folder(self.root.as_ref().ok_or(why)?).map_err(|it| it.to_string())
        };
        self.project.get_or_init(read).as_ref().map_err(Clone::clone)
    }
}

/// Where `program` is in the repository, since the tests run from its top folder.
pub fn locate(project: &Project, program: &str) -> String {
    let is_it = |name: &&String| {
        path::strip_tail(name, program).is_some_and(|folder| !solution::is_named_so(folder))
    };
    match Vec::from_iter(project.files.keys().filter(is_it))[..] {
        [only] => only.clone(),
        _ => program.to_owned(),
    }
}

/// The folder named `tests` or the like that holds `file`.
fn test_folder(file: &str) -> Option<&str> {
    let found =
        regex!(r"(?i)\A(?:.*?/)??(?:tests?|__tests__|specs?|testing|unit_?tests)/").find(file)?;
    Some(found.as_str())
}

/// The files to copy besides the selection's own.
pub fn helpers(project: &Project, selection: &Selection, program: &str) -> Vec<String> {
    let folders = Vec::from_iter(selection.files.iter().filter_map(|it| test_folder(it)));
    let mentions = Mentions::of(project, &selection.files);
    let is_beside = |name: &&String| {
        folders.iter().any(|it| name.starts_with(it) && !program.starts_with(it))
            && path::name(name) != path::name(program)
    };
    let mut found = Vec::from_iter(project.files.keys().filter(is_beside).cloned());
    let other_tests = with_tests(project, selection.framework, &found);
    found.retain(|name| !other_tests.contains(name) || mentions.names(name));
    found.extend(selection.settings.iter().cloned());
    found.retain(|name| !selection.files.contains(name) && name != program);
    found.sort();
    found.dedup();
    found
}

/// The files that the `copied` ones name, and that each submission must therefore have.
pub fn used(project: &Project, copied: &[String], framework: &str) -> Vec<String> {
    let mentions = Mentions::of(project, copied.iter().filter(|it| languages::is_source(it)));
    let is_used = |name: &&String| {
        mentions.names(name) && !copied.contains(name) && !solution::is_named_so(path::folder(name))
    };
    let mut found = Vec::from_iter(project.files.keys().filter(is_used).cloned());
    let tests = with_tests(project, framework, &found);
    found.retain(|name| !tests.contains(name) && path::stem(name) != "__init__");
    found
}
