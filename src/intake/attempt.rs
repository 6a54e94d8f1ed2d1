//! One attempt, read and matched against the wanted files.

use std::collections::BTreeMap;

use super::claim::claim;
use super::gather::gather;
use super::lms::{Handed, System, canvas};
use super::name::{quote, split, stem_and_extension};
use super::work::Work;
use crate::model::{FilePattern, Found, Identity, Rubric, When};

#[derive(Clone)]
pub struct Attempt {
    pub who: Identity,
    /// Which of the downloads it came in.
    pub download: usize,
    pub when: When,
    pub work: Work,
    pub found: BTreeMap<FilePattern, Found>,
}

impl Attempt {
    pub fn read(handed: Handed, system: System, download: usize, rubric: &Rubric) -> Self {
        let wanted = &rubric.wanted;
        let mut work = gather(&handed.entries, wanted);
        work.notes.splice(..0, handed.notes);
        if system == System::Canvas {
            canvas::restore_names(&mut work, wanted);
        }
        if handed.lone {
            name_lone_files(&mut work, rubric);
        }
        let mut attempt =
            Self { download, when: handed.when, ..Self::of(handed.who, work, rubric) };
        if let Some(doubt) = handed.doubt {
            attempt.found.values_mut().for_each(|found| *found = Found::NeedsReview(doubt.clone()));
        }
        attempt
    }

    pub fn of(who: Identity, mut work: Work, rubric: &Rubric) -> Self {
        work.unwrap_folders(rubric);
        let found = claim(&mut work, rubric);
        Self { who, download: 0, when: When::Unknown, work, found }
    }

    pub fn is_empty(&self) -> bool {
        self.work.files.is_empty()
            && self.work.unread.is_empty()
            && self.found.values().all(|found| *found == Found::Missing)
    }
}

/// A file that is named for its student is the one wanted file of its kind, if there is one.
pub fn name_lone_files(work: &mut Work, rubric: &Rubric) {
    let wanted = &rubric.wanted;
    for path in work.files.keys().cloned().collect::<Vec<_>>() {
        let extension = stem_and_extension(&path).1;
        let choices = wanted.iter().map(FilePattern::preferred);
        let mut fitting =
            choices.filter(|choice| stem_and_extension(choice).1.eq_ignore_ascii_case(extension));
        if let (Some(choice), None) = (fitting.next(), fitting.next())
            && !rubric.is_driver(choice)
            && !choice.contains(['*', '?'])
            && !work.files.contains_key(split(choice).1)
            && let Some(blob) = work.files.remove(&path)
        {
            work.notes.push(format!("{} was used as {}.", quote(&path), quote(choice)));
            work.add(choice, Ok(blob));
        }
    }
}
