//! Turns what students handed in into [`Submission`]s. It never changes or runs a file.
//!
//! A download is listed (`disk`, `archive`) and sorted into attempts by its names (`lms`).
//! Each attempt is read (`gather`) and matched to the wanted files (`claim`). Attempts are
//! joined by student (`people`) and with the roster (`enrol`), and `choose` picks those
//! that count. Trouble with one student's files is that student's alone; only a download
//! or a roster that can't be read stops the class.

mod archive;
mod attempt;
mod choose;
mod claim;
mod column;
mod disk;
mod enrol;
mod entry;
mod gather;
mod lms;
mod name;
mod pairing;
mod people;
mod roster;
mod sheet;
mod time;
mod work;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::diag::Diagnostic;
use crate::model::text::one_line;
use crate::model::{Files, Found, Identity, Rubric, Submission};
use attempt::Attempt;
use choose::Chooser;
pub use column::Column;
use disk::Folder;
use entry::{Body, Budget, Entry};
use lms::{Context, Download, System};
pub use name::words;
pub use pairing::{Key, is_from_vpl, pair_with_sheet};
use people::Person;
pub use roster::{identities, is_worksheet};
pub use sheet::{Row, Sheet};
use work::Work;

/// Everyone who handed something in or is on the roster.
pub struct Class {
    /// In order of id.
    pub submissions: Vec<Submission>,
    /// For the instructor.
    pub warnings: Vec<String>,
}

/// Reads a class from its downloads.
pub fn class(
    downloads: &[PathBuf],
    rubric: &Rubric,
    roster_path: Option<&Path>,
) -> Result<Class, Diagnostic> {
    let roster = roster_path.map(|path| roster::read(path, rubric)).transpose()?;
    let rows = || roster.iter().flat_map(|roster| &roster.students);
    let context = Context {
        rubric,
        clock: time::Clock::of(rubric),
        ids: rows().map(|row| &*row.who.id).collect(),
    };

    let (mut systems, mut handed, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for path in downloads {
        for download in open(path, &context)? {
            handed.extend(download.handed.into_iter().map(|one| (one, systems.len())));
            systems.push(download.system);
            warnings.extend(download.warnings);
        }
    }
    let read = |(one, download): (_, usize)| {
        Attempt::read(one, systems[download], download, &rubric.wanted)
    };
    let attempts: Vec<Attempt> = handed.into_par_iter().map(read).collect();
    let chooser = Chooser::new(rubric, &attempts);

    let mut seen = BTreeSet::new();
    let names = rows().filter_map(|row| row.who.name.as_deref()).map(pairing::name_key);
    let mut people = people::gather(
        attempts,
        &systems,
        &names.filter(|name| !seen.insert(name.clone())).collect(),
    );
    if let Some((roster, path)) = roster.as_ref().zip(roster_path) {
        let example = people.first().map(Person::label).unwrap_or_default();
        people = enrol::enrol(people, roster, &mut warnings).ok_or_else(|| {
            let mend =
                format!("give this assignment's own roster, with ids such as that of {example}");
            Diagnostic::new("no student who handed work in is on this roster", mend)
                .in_file(path.display())
        })?;
    }
    if rubric.deadline.is_some()
        && systems.contains(&System::Moodle)
        && !rows().any(|row| row.has_times())
    {
        warnings.push("a Moodle download has no times, so nobody is late: give the grading worksheet as --roster".to_owned());
    }

    people.sort_by(|a, b| a.who.id.cmp(&b.who.id));
    let mut submissions = Vec::with_capacity(people.len());
    for person in people {
        warnings.extend(troubles(&person));
        submissions.push(chooser.submission(person));
    }
    let mut seen = BTreeSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
    Ok(Class { submissions, warnings })
}

/// Reads one student's file, folder or archive. It has no time, so it is never late.
pub fn single(path: &Path, rubric: &Rubric) -> Result<Submission, Diagnostic> {
    let whole = path.canonicalize().map_err(|error| unreadable(path, &error))?;
    let name = disk::text(path.file_name().or(whole.file_name()).unwrap_or_default());
    let (id, entries) = if whole.is_dir() {
        (&*name, disk::list(&whole, Folder::Student).map_err(|error| unreadable(path, &error))?)
    } else {
        let id = archive::stem(&name).unwrap_or(name::stem_and_extension(&name).0);
        (id, vec![Entry { path: name.clone(), body: Body::Disk(whole) }])
    };
    let mut work = gather::gather(&entries, &rubric.wanted);
    // Students know what else is in their own folders.
    work.clutter.clear();
    if path.is_file() && archive::stem(&name).is_none() {
        attempt::name_lone_files(&mut work, &rubric.wanted);
    }
    Ok(of_work(id, work, rubric))
}

/// Makes a submission of files that are already at hand, such as the reference.
pub fn of_files(id: &str, files: Files, rubric: &Rubric) -> Submission {
    of_work(id, Work::of(files), rubric)
}

/// A student in a message: the id, with the name if there is one.
pub fn label(who: &Identity) -> String {
    match who.name.as_ref().filter(|name| **name != who.id) {
        Some(name) => one_line(format!("{} ({name})", who.id)),
        None => one_line(&who.id),
    }
}

fn of_work(id: &str, work: Work, rubric: &Rubric) -> Submission {
    let who = Identity { id: id.to_owned(), ..Identity::default() };
    let attempts = vec![Attempt::of(who.clone(), work, &rubric.wanted)];
    Chooser::new(rubric, &[]).submission(Person { who, attempts, ..Person::default() })
}

fn open(path: &Path, context: &Context) -> Result<Vec<Download>, Diagnostic> {
    let is_folder = path.metadata().map_err(|error| unreadable(path, &error))?.is_dir();
    let entries = if is_folder {
        disk::list(path, Folder::Class).map_err(|error| unreadable(path, &error))?
    } else {
        let file = Entry { path: disk::text(path.as_os_str()), body: Body::Disk(path.to_owned()) };
        let listed = file
            .load(&mut Budget::download())
            .and_then(|blob| archive::list(&file.path, &blob, &Budget::download()));
        listed.map_err(|unread| {
            let mend = "give the LMS's download, or a folder with a folder for each student";
            Diagnostic::new(format!("can't be read as an archive: {}", unread.reason()), mend)
                .in_file(path.display())
        })?
    };
    let downloads =
        lms::sort(entries, !is_folder, context).map_err(|error| error.in_file(path.display()))?;
    if downloads.iter().all(|download| download.handed.is_empty()) && context.ids.is_empty() {
        let mend = "give the LMS's download, or a folder with a folder for each student";
        return Err(Diagnostic::new("no submissions were found here", mend).in_file(path.display()));
    }
    Ok(downloads)
}

/// What the instructor should know of one student's files.
fn troubles(person: &Person) -> Vec<String> {
    let label = person.label();
    if let Some(doubt) = &person.doubt {
        return vec![format!("{label}: {}", doubt.trim_end_matches('.'))];
    }
    if person.attempts.iter().all(Attempt::is_empty) {
        return vec![format!("{label} submitted nothing")];
    }
    let unread = person.attempts.iter().filter_map(|attempt| attempt.work.unread.iter().next());
    let mut troubles: Vec<String> =
        unread.map(|(path, why)| format!("{label}: {}", why.describe(path))).collect();
    if person
        .attempts
        .iter()
        .flat_map(|attempt| attempt.found.values())
        .all(|found| *found == Found::Missing)
    {
        troubles.push(format!("{label} submitted none of the wanted files"));
    }
    troubles
}

fn unreadable(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::new(format!("can't be read: {error}"), "check the path").in_file(path.display())
}
