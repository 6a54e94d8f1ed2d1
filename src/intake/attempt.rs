//! One attempt, after its files have been read and searched for the required ones.

use std::collections::BTreeMap;

use super::identity::{Lms, is_from};
use super::lms::{RawAttempt, canvas};
use super::locate::locate;
use super::name::quote;
use super::unpack::unpack;
use super::work::Work;
use crate::model::path::{self, stem_and_extension};
use crate::model::{FilePattern, Found, Identity, Rubric, When, has_wildcards};
use crate::notebook::is_notebook;

#[derive(Clone)]
pub struct Attempt {
    pub who: Identity,
    /// The index of the download that contains it.
    pub download: usize,
    pub when: When,
    pub work: Work,
    pub found: BTreeMap<FilePattern, Found>,
}

impl Attempt {
    pub fn read(raw: RawAttempt, download: usize, rubric: &Rubric) -> Self {
        let mut work = unpack(&raw.entries, &rubric.required_files);
        work.notes.splice(..0, raw.notes);
        if is_from(&raw.who, Lms::Canvas) {
            canvas::restore_names(&mut work, &rubric.required_files);
        }
        if raw.is_single_file {
            rename_single_files(&mut work, rubric);
        }
        rename_exported_notebook(&mut work, &raw.who, rubric);
        let mut attempt = Self { download, when: raw.when, ..Self::of(raw.who, work, rubric) };
        if let Some(why) = raw.ambiguity {
            attempt.found.values_mut().for_each(|found| *found = Found::NeedsReview(why.clone()));
        }
        attempt
    }

    pub fn of(who: Identity, mut work: Work, rubric: &Rubric) -> Self {
        work.unwrap_folders(rubric);
        let found = locate(&mut work, rubric);
        Self { who, download: 0, when: When::Unknown, work, found }
    }

    pub fn is_empty(&self) -> bool {
        self.work.files.is_empty()
            && self.work.unreadable.is_empty()
            && self.lacks_all_required_files()
    }

    pub fn lacks_all_required_files(&self) -> bool {
        self.found.values().all(|found| *found == Found::Missing)
    }
}

/// A student's only notebook is the required one if it is named after the student, as in the zip
/// that otter exports from such a notebook.
fn rename_exported_notebook(work: &mut Work, who: &Identity, rubric: &Rubric) {
    let notebooks = Vec::from_iter(work.files.keys().filter(|path| is_notebook(path)).cloned());
    if let [only] = &notebooks[..]
        && path::stem(only) == who.id.as_str()
    {
        rename(work, only, rubric);
    }
}

/// Renames each file that is named after its student to the required file with the same extension,
/// if there is exactly one.
pub fn rename_single_files(work: &mut Work, rubric: &Rubric) {
    for path in work.files.keys().cloned().collect::<Vec<_>>() {
        rename(work, &path, rubric);
    }
}

fn rename(work: &mut Work, path: &str, rubric: &Rubric) {
    let extension = stem_and_extension(path).1;
    let choices = rubric.required_files.iter().map(FilePattern::preferred);
    let mut matching =
        choices.filter(|choice| stem_and_extension(choice).1.eq_ignore_ascii_case(extension));
    if let (Some(choice), None) = (matching.next(), matching.next())
        && !rubric.is_driver(choice)
        && !has_wildcards(choice)
        && !work.files.contains_key(path::name(choice))
        && let Some(blob) = work.files.remove(path)
    {
        work.notes.push(format!("{} was used as {}.", quote(path), quote(choice)));
        work.add(choice, Ok(blob));
    }
}
