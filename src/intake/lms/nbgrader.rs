//! The folder `submitted` of nbgrader, which has `STUDENT/ASSIGNMENT/` for all its assignments.

use std::collections::BTreeSet;

use super::{Context, Download, TopLevelEntry};
use crate::diag::Result;
use crate::intake::entry::DirEntry;
use crate::intake::name::{list, quote};
use crate::intake::time::Clock;
use crate::model::FilePattern;
use crate::notebook::is_notebook;

/// `nbgrader submit` writes the time into this file.
const TIMESTAMP: &str = "timestamp.txt";

/// `None` unless most students have a folder with a time, and it is clear which one to grade.
pub fn parse(all: &[TopLevelEntry], context: &Context) -> Result<Option<Download>> {
    let rubric = context.rubric;
    let students = Vec::from_iter(all.iter().filter(|top| top.file.is_none()));
    let assignments = BTreeSet::from_iter(students.iter().flat_map(|top| assignments(top)));
    let name = match Vec::from_iter(assignments.iter().copied())[..] {
        [only] => only,
        _ if assignments.contains(&*rubric.title) => &rubric.title,
        _ => "",
    };
    let with_time = students.iter().filter(|top| self::assignments(top).next().is_some()).count();
    let takes_notebook =
        rubric.required_files.iter().flat_map(FilePattern::choices).any(is_notebook);
    if name.is_empty() || !takes_notebook || with_time < all.len() {
        return Ok(None);
    }
    let mut parsed = Download::default();
    for top in students {
        let inside = |entry: &DirEntry| {
            Some(entry.with_path(entry.path.strip_prefix(name)?.strip_prefix('/')?))
        };
        let (times, entries): (Vec<_>, _) =
            top.inside.iter().filter_map(inside).partition(|it| it.path == TIMESTAMP);
        let attempt = parsed.attempt(&top.name, None, "");
        attempt.entries = entries;
        if let Some(time) = times.first() {
            attempt.set_time(&time.text(), Clock::read_single, context)?;
        }
    }
    if assignments.len() > 1 {
        let others = list(assignments.iter().filter(|other| **other != name));
        parsed.warnings.push(format!(
            "graded the folders named {}, as the rubric's title is, and not {others}",
            quote(name)
        ));
    }
    Ok(Some(parsed))
}

fn assignments(student: &TopLevelEntry) -> impl Iterator<Item = &str> {
    let paths = student.inside.iter().filter_map(|entry| entry.path.split_once('/'));
    paths.filter(|(_, rest)| *rest == TIMESTAMP).map(|(folder, _)| folder)
}
