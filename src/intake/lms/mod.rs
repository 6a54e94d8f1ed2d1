//! Tells from its names which system a download comes from, and sorts it into attempts.

mod blackboard;
mod brightspace;
pub mod canvas;
mod gradescope;
mod moodle;
mod plain;
mod vpl;

use std::collections::{BTreeMap, BTreeSet};

use super::archive;
use super::entry::{Body, Budget, Entry};
use super::name::{list, quote};
use super::pairing::SYSTEM;
use super::time::{BadTime, Clock};
use crate::diag::Diagnostic;
use crate::model::{Attempt, Identity, Rubric, When};

/// The most downloads that are looked for inside one folder.
const MAX_PARTS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Canvas,
    Moodle,
    Vpl,
    Blackboard,
    Brightspace,
    Gradescope,
    Plain,
}

/// What sorting a download needs to know.
pub struct Context<'a> {
    pub rubric: &'a Rubric,
    pub clock: Clock,
    /// The roster's ids, which settle names that can be split in two ways.
    pub ids: BTreeSet<&'a str>,
}

/// One attempt of one student, not yet read.
#[derive(Clone, Default)]
pub struct Handed {
    pub who: Identity,
    pub when: When,
    pub entries: Vec<Entry>,
    /// It is one file named for the student, so its name says nothing of what it is.
    pub lone: bool,
    /// Why a person must look before it is graded.
    pub doubt: Option<String>,
    pub notes: Vec<String>,
}

pub struct Download {
    pub system: System,
    pub handed: Vec<Handed>,
    pub warnings: Vec<String>,
}

/// A file or folder at the top of a download.
pub struct Top {
    name: String,
    /// For a folder: what it holds, by paths inside it.
    inside: Vec<Entry>,
    file: Option<Entry>,
}

impl Top {
    /// What it holds, where a file goes by `name`.
    fn entries(&self, name: &str) -> Vec<Entry> {
        self.file.as_ref().map_or_else(|| self.inside.clone(), |file| vec![file.at(name)])
    }
}

/// Attempts in the making, each under a student's id and a label of the system's choosing.
#[derive(Default)]
struct Sorted {
    handed: BTreeMap<(String, String), Handed>,
    /// The names at the top that belong to no student.
    strays: Vec<String>,
    warnings: Vec<String>,
}

impl Sorted {
    fn attempt(&mut self, id: &str, name: Option<&str>, label: &str) -> &mut Handed {
        self.handed.entry((id.to_owned(), label.to_owned())).or_insert_with(|| {
            let name =
                name.map(|name| super::name::composed(name.trim())).filter(|name| !name.is_empty());
            Handed {
                who: Identity { id: id.into(), name, ..Identity::default() },
                ..Handed::default()
            }
        })
    }

    fn finish(mut self, system: System, context: &Context) -> Download {
        if !self.strays.is_empty() {
            let strays = self
                .strays
                .iter()
                .map(|name| format!("{} belongs to no student, and was not graded", quote(name)));
            self.warnings.extend(strays);
        }
        let latest_alone = matches!(system, System::Canvas | System::Moodle | System::Gradescope);
        if latest_alone && context.rubric.attempt == Attempt::First {
            self.warnings.push(format!(
                "the first attempt counts, but a {system:?} download holds only the current one, which was graded"
            ));
        }
        for handed in self.handed.values_mut().filter(|_| system != System::Plain) {
            handed.who.extra.insert(SYSTEM.to_owned(), format!("{system:?}").to_lowercase());
        }
        Download { system, handed: self.handed.into_values().collect(), warnings: self.warnings }
    }
}

impl Handed {
    /// Sets the time from a name. One that can't be read is a question for a person.
    fn time(
        &mut self,
        text: &str,
        read: Result<jiff::Timestamp, BadTime>,
        context: &Context,
    ) -> Result<(), Diagnostic> {
        match read {
            Ok(at) => self.when = When::At(at),
            Err(bad @ BadTime::NoZone) => {
                let (message, help) = bad.explain(text);
                return Err(Diagnostic::new(message, help));
            }
            Err(_) => {
                self.notes.push(format!("The time {} could not be read.", quote(text)));
                self.when =
                    if context.rubric.deadline.is_some() { When::Late } else { When::Unknown };
            }
        }
        Ok(())
    }
}

/// Sorts the entries of a folder or an archive. It may hold several downloads.
pub fn sort(
    entries: Vec<Entry>,
    packed: bool,
    context: &Context,
) -> Result<Vec<Download>, Diagnostic> {
    let (tops, hidden) = tops(entries);
    let mut downloads = match recognise(&tops, context)? {
        downloads if downloads.is_empty() => {
            vec![plain::sort(tops, packed, context)?.finish(System::Plain, context)]
        }
        downloads => downloads,
    };
    if !hidden.is_empty() {
        downloads[0].warnings.push(format!("left out as no student's work: {}", list(hidden)));
    }
    Ok(downloads)
}

type Sorter = fn(&[Top], &Context) -> Result<Sorted, Diagnostic>;

/// The downloads of an LMS that are here, or one level down. None if there is anything else.
fn recognise(tops: &[Top], context: &Context) -> Result<Vec<Download>, Diagnostic> {
    let sorters: [(System, Sorter); 6] = [
        (System::Gradescope, gradescope::sort),
        (System::Moodle, moodle::sort),
        (System::Blackboard, blackboard::sort),
        (System::Brightspace, brightspace::sort),
        (System::Vpl, vpl::sort),
        (System::Canvas, canvas::sort),
    ];
    for (system, sorter) in sorters {
        let sorted = sorter(tops, context)?;
        if !sorted.handed.is_empty() && sorted.strays.len() * 2 <= tops.len() {
            return Ok(vec![sorted.finish(system, context)]);
        }
    }

    let (parts, loose): (Vec<&Top>, Vec<&Top>) =
        tops.iter().partition(|top| top.file.is_none() || archive::stem(&top.name).is_some());
    let mut downloads = Vec::new();
    for part in parts.iter().filter(|_| parts.len() <= MAX_PARTS) {
        let inside = match &part.file {
            None => part.inside.clone(),
            // Only a zip can be listed without unpacking it, and every LMS makes zips.
            Some(file) => {
                let blob =
                    file.load(&mut Budget::download()).ok().filter(|blob| blob.starts_with(b"PK"));
                let listed = blob
                    .and_then(|blob| archive::list(&part.name, &blob, &Budget::download()).ok());
                listed.unwrap_or_default()
            }
        };
        let inner = self::tops(inside).0;
        // An archive in an archive is a student's: going on could go on for ever.
        let packed_again = part.file.is_some() && inner.iter().all(plain::is_bare_archive);
        let found = if packed_again { Vec::new() } else { recognise(&inner, context)? };
        if found.is_empty()
            || (parts.len() > 1 && found.iter().all(|download| download.handed.len() < 2))
        {
            return Ok(Vec::new());
        }
        downloads.extend(found);
    }
    if let Some(first) = downloads.first_mut().filter(|_| !loose.is_empty()) {
        first.warnings.push(format!(
            "left out as no student's work: {}",
            list(loose.iter().map(|top| &top.name))
        ));
    }
    Ok(downloads)
}

/// What is at the top, and the names there that were left out but may not be clutter.
fn tops(entries: Vec<Entry>) -> (Vec<Top>, Vec<String>) {
    const EXPECTED: [&str; 7] =
        ["__MACOSX", ".DS_Store", "._", ".git", "Thumbs.db", "desktop.ini", "~$"];
    let (mut tops, mut hidden) = (BTreeMap::new(), Vec::new());
    for entry in entries {
        let (name, rest) = entry.top();
        if rest.is_empty() && matches!(entry.body, Body::Clutter) {
            hidden.extend(
                Some(name.to_owned())
                    .filter(|name| !EXPECTED.iter().any(|usual| name.starts_with(usual))),
            );
            continue;
        }
        let is_file = rest.is_empty() && entry.is_file();
        let new = || Top { name: name.to_owned(), inside: Vec::new(), file: None };
        let top = tops.entry((name.to_owned(), is_file)).or_insert_with(new);
        if is_file {
            top.file = Some(entry);
        } else if !rest.is_empty() {
            top.inside.push(entry.at(rest));
        }
    }
    (tops.into_values().collect(), hidden)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the text has the shape of `2020-05-06-23-41-09`.
fn is_stamp(text: &str) -> bool {
    text.split('-')
        .map(|part| is_number(part).then_some(part.len()))
        .eq([4, 2, 2, 2, 2, 2].map(Some))
}

#[cfg(test)]
mod tests;
