//! nbgrader's folder `submitted`, which has `STUDENT/ASSIGNMENT/` for all assignments of a course.

use std::collections::BTreeSet;

use super::{Context, Download, TopLevelEntry};
use crate::diag::{Diagnostic, Result};
use crate::intake::entry::DirEntry;
use crate::intake::name::{list, quote};
use crate::intake::time::Clock;
use crate::model::{FilePattern, Rubric, glob_matches};
use crate::notebook::is_notebook;

/// `nbgrader submit` writes the time into this file.
const TIMESTAMP: &str = "timestamp.txt";

/// `None` unless the assignment takes a notebook, and most students have a folder with a time.
pub fn parse(all: &[TopLevelEntry], context: &Context) -> Result<Option<Download>> {
    let required = || context.rubric.required_files.iter().flat_map(FilePattern::choices);
    let with_time = all.iter().filter(|top| assignments(top).next().is_some()).count();
    let is_loose_work = |top: &TopLevelEntry| top.is_archive() || is_notebook(&top.name);
    if !required().any(is_notebook) || with_time * 2 <= all.len() || all.iter().any(is_loose_work) {
        return Ok(None);
    }
    let names = BTreeSet::from_iter(all.iter().flat_map(assignments));
    let name = choose(all, &names, context.rubric)?;
    let mut parsed = Download::default();
    for top in all {
        if top.file.is_some() {
            parsed.unmatched.push(top.name.clone());
            continue;
        }
        let attempt = parsed.attempt(&top.name, None, "");
        let keep = |entry: &DirEntry| match entry.path.split_once('/') {
            Some((folder, rest)) if names.contains(folder) => {
                (folder == name).then(|| entry.with_path(rest))
            }
            _ => Some(entry.clone()),
        };
        let (times, entries): (Vec<_>, _) =
            top.inside.iter().filter_map(keep).partition(|it| it.path == TIMESTAMP);
        attempt.entries = entries;
        if let Some(time) = times.first() {
            attempt.set_time(&time.text(), Clock::read_single, context)?;
        }
    }
    if names.len() > 1 {
        let others = list(names.iter().filter(|other| **other != name));
        parsed.warnings.push(format!("graded the folders named {}, and not {others}", quote(name)));
    }
    Ok(Some(parsed))
}

fn assignments(student: &TopLevelEntry) -> impl Iterator<Item = &str> {
    let paths = student.inside.iter().filter_map(|entry| entry.path.split_once('/'));
    paths.filter(|(_, rest)| *rest == TIMESTAMP).map(|(folder, _)| folder)
}

/// The assignment that the rubric's title names, or else the only one that has a required file.
fn choose<'a>(
    all: &'a [TopLevelEntry],
    names: &BTreeSet<&'a str>,
    rubric: &Rubric,
) -> Result<&'a str> {
    let is_required = |file: &str| {
        rubric.required_files.iter().flat_map(FilePattern::choices).any(|it| glob_matches(it, file))
    };
    let paths = all.iter().flat_map(|top| &top.inside).filter_map(|it| it.path.split_once('/'));
    let with_work = paths.filter(|(folder, file)| names.contains(folder) && is_required(file));
    let with_work = BTreeSet::from_iter(with_work.map(|(folder, _)| folder));
    let only = |names: &BTreeSet<&'a str>| names.first().copied().filter(|_| names.len() == 1);
    names.get(&*rubric.title).copied().or(only(&with_work)).or(only(names)).ok_or_else(|| {
        let message = format!("this has submissions for several assignments: {}", list(names));
        Diagnostic::new(message, "set the rubric's `title` to the name of the one to grade")
    })
}
