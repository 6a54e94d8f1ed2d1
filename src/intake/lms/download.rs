//! What every parser of a download works with: its top-level entries, and the attempts found.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use crate::diag::{Diagnostic, Result};
use crate::intake::archive;
use crate::intake::entry::{Body, DirEntry};
use crate::intake::identity::{LMS, Lms};
use crate::intake::name::{is_number, quote, to_nfc};
use crate::intake::time::{Clock, TimeError};
use crate::model::{Attempt, Identity, Rubric, When};

pub struct Context<'a> {
    pub rubric: &'a Rubric,
    pub clock: Clock,
    /// The roster's ids, which resolve file names that can be split in more than one way.
    pub ids: BTreeSet<&'a str>,
}

/// One attempt of one student, not yet read.
#[derive(Clone, Default)]
pub struct RawAttempt {
    pub who: Identity,
    pub when: When,
    pub entries: Vec<DirEntry>,
    /// It is a single file named after the student, so it may have to be renamed.
    pub is_single_file: bool,
    /// Why it needs manual review before it is graded.
    pub ambiguity: Option<String>,
    pub notes: Vec<String>,
}

/// A file or folder at the top of a download.
pub struct TopLevelEntry {
    pub name: String,
    /// For a folder: its contents, with paths relative to it.
    pub inside: Vec<DirEntry>,
    pub file: Option<DirEntry>,
}

impl TopLevelEntry {
    /// A folder's contents, or the file itself under `name`.
    pub fn entries(&self, name: &str) -> Vec<DirEntry> {
        self.file.as_ref().map_or_else(|| self.inside.clone(), |file| vec![file.with_path(name)])
    }

    pub fn is_archive(&self) -> bool {
        self.file.is_some() && archive::stem(&self.name).is_some()
    }
}

/// A parsed download. The attempts are keyed by student id and a label that the parser chooses.
#[derive(Default)]
pub struct Download {
    pub attempts: BTreeMap<(String, String), RawAttempt>,
    /// The top-level names that belong to no student.
    pub unmatched: Vec<String>,
    pub warnings: Vec<String>,
}

pub type ParseResult = Result<Download>;

impl Download {
    /// Pairs each entry with the fields of its name. Those that `split` rejects are unmatched.
    pub fn split_names<'a, T>(
        &mut self,
        tops: &'a [TopLevelEntry],
        split: impl Fn(&'a str) -> Option<T>,
    ) -> Vec<(&'a TopLevelEntry, T)> {
        let mut named = Vec::new();
        for top in tops {
            match split(&top.name) {
                Some(fields) => named.push((top, fields)),
                None => self.unmatched.push(top.name.clone()),
            }
        }
        named
    }

    pub fn attempt(&mut self, id: &str, name: Option<&str>, label: &str) -> &mut RawAttempt {
        self.attempts.entry((id.to_owned(), label.to_owned())).or_insert_with(|| {
            let name = name.map(|name| to_nfc(name.trim())).filter(|name| !name.is_empty());
            let who = Identity { id: id.into(), name, ..Identity::default() };
            RawAttempt { who, ..RawAttempt::default() }
        })
    }

    /// Records the system that the attempts come from, and adds the common warnings.
    pub fn finish(mut self, lms: Option<Lms>, context: &Context) -> Self {
        for name in &self.unmatched {
            self.warnings
                .push(format!("{} belongs to no student, and was not graded", quote(name)));
        }
        let Some(lms) = lms else { return self };
        self.attempts.values_mut().for_each(|attempt| attempt.who.set_detail(LMS, lms.key()));
        let has_only_latest = matches!(lms, Lms::Canvas | Lms::Moodle | Lms::Gradescope);
        if has_only_latest && context.rubric.attempt == Attempt::First {
            self.warnings.push(format!(
                "the rubric counts the first attempt, but a {lms:?} download has only the latest, \
                 so that one was graded"
            ));
        }
        self
    }
}

impl RawAttempt {
    /// Sets the time from `text`, which `parse` reads. If it is invalid, lateness needs review.
    pub fn set_time(
        &mut self,
        text: &str,
        parse: fn(&Clock, &str) -> Result<Timestamp, TimeError>,
        context: &Context,
    ) -> Result<()> {
        self.when = match parse(&context.clock, text) {
            Ok(at) => When::At(at),
            Err(error @ TimeError::NoZone) => {
                return Err(Diagnostic::new(error.message(text), error.help()));
            }
            Err(_) => {
                self.notes.push(format!("The time {} could not be read.", quote(text)));
                if context.rubric.deadline.is_some() { When::Late } else { When::Unknown }
            }
        };
        Ok(())
    }
}

/// The top-level entries, and the names of any unexpected ones that were ignored.
pub fn top_level(entries: Vec<DirEntry>) -> (Vec<TopLevelEntry>, Vec<String>) {
    const EXPECTED: [&str; 7] =
        ["__MACOSX", ".DS_Store", "._", ".git", "Thumbs.db", "desktop.ini", "~$"];
    let (mut tops, mut hidden) = (BTreeMap::new(), Vec::new());
    for entry in entries {
        let (name, rest) = entry.split_first();
        if rest.is_empty() && matches!(entry.body, Body::Ignored) {
            if !EXPECTED.iter().any(|usual| name.starts_with(usual)) {
                hidden.push(name.to_owned());
            }
            continue;
        }
        let is_file = rest.is_empty() && entry.is_file();
        let new = || TopLevelEntry { name: name.to_owned(), inside: Vec::new(), file: None };
        let top = tops.entry((name.to_owned(), is_file)).or_insert_with(new);
        if is_file {
            top.file = Some(entry);
        } else if !rest.is_empty() {
            top.inside.push(entry.with_path(rest));
        }
    }
    (tops.into_values().collect(), hidden)
}

/// Whether the text has the shape of `2020-05-06-23-41-09`.
pub fn is_stamp(text: &str) -> bool {
    let widths = text.split('-').map(|part| is_number(part).then_some(part.len()));
    widths.eq([4, 2, 2, 2, 2, 2].map(Some))
}
