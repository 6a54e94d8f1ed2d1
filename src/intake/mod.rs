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
mod classroom;
mod column;
mod commit;
mod disk;
mod driver;
mod enrol;
mod entry;
mod environment;
mod gather;
pub mod group;
mod lms;
mod name;
mod pairing;
mod people;
mod rivals;
mod roster;
mod sheet;
mod time;
mod work;
mod workbook;
pub mod worksheet;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::diag::Diagnostic;
use crate::model::text::one_line;
use crate::model::{Files, Found, Identity, Rubric, Submission, When};
use attempt::Attempt;
use choose::Chooser;
pub use column::Column;
use disk::Folder;
use entry::{Body, Budget, Entry};
use lms::{Context, Download, System};
pub use name::words;
pub use pairing::{ID_KIND, Key, is_from, pair_with_sheet};
use people::Person;
pub use roster::{Origin, identities};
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
    roster: Option<&Path>,
) -> Result<Class, Diagnostic> {
    read_class(downloads, rubric, roster, false)
}

/// Like [`class`], where lateness counts. With `commit_times`, the last commit of a git clone
/// gives its time of submission.
pub fn class_to_grade(
    downloads: &[PathBuf],
    rubric: &Rubric,
    roster: Option<&Path>,
    commit_times: bool,
) -> Result<Class, Diagnostic> {
    let has_deadline = rubric.deadline.is_some();
    let mut class = read_class(downloads, rubric, roster, commit_times && has_deadline)?;
    class.warnings.extend(missing_times(&class.submissions).filter(|_| has_deadline));
    Ok(class)
}

fn read_class(
    downloads: &[PathBuf],
    rubric: &Rubric,
    roster_path: Option<&Path>,
    commit_times: bool,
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
    if commit_times {
        let plain = handed.par_iter_mut().filter(|(_, at)| systems[*at] == System::Plain);
        plain.try_for_each(|(one, _)| commit::set_time(one))?;
    }
    let read =
        |(one, download): (_, usize)| Attempt::read(one, systems[download], download, rubric);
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
        people = enrol::enrol(people, roster, &mut warnings)
            .map_err(|error| error.in_file(path.display()))?;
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

/// The warning for a late policy, where some work has no time to apply it to.
fn missing_times(submissions: &[Submission]) -> Option<String> {
    let with_work = submissions.iter().filter(|one| !one.files.is_empty());
    let (untimed, timed): (Vec<&Submission>, Vec<&Submission>) =
        with_work.partition(|one| one.parts.values().all(|part| part.when == When::Unknown));
    let has_times =
        |one: &&Submission| one.parts.values().any(|part| matches!(part.when, When::At(_)));
    let untimed = untimed
        .into_iter()
        .filter(|one| one.parts.values().any(|part| matches!(part.found, Found::File(_))));
    let untimed: Vec<&Identity> = untimed.map(|one| &one.who).collect();
    let problem = match untimed.first()? {
        // Canvas says which work is late, so the times of that work are enough.
        who if is_from(who, "canvas") && timed.iter().any(has_times) => return None,
        who if is_from(who, "canvas") => {
            "Canvas gives no times, so only work that it flags as late counts as late".to_owned()
        }
        _ if timed.is_empty() => "there are no times of submission, so nobody is late".to_owned(),
        _ => format!(
            "some work has no time, so it counts as on time ({})",
            name::list(untimed.iter().map(|who| &who.id))
        ),
    };
    let help = match untimed[0] {
        who if is_from(who, "moodle") || who.extra.contains_key(group::GROUP_ID) => {
            "give the grading worksheet as --roster"
        }
        who if is_from(who, "canvas") => "give --roster a `submitted` column",
        _ => "give --roster a `submitted` column, or use --commit-times for git clones",
    };
    Some(format!("the rubric has a late policy, but {problem}: {help}"))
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
        attempt::name_lone_files(&mut work, rubric);
    }
    Ok(of_work(id, work, rubric))
}

/// Makes a submission of files that are already at hand, such as the reference.
pub fn of_files(id: &str, files: Files, rubric: &Rubric) -> Submission {
    of_work(id, Work::of(files), rubric)
}

/// A student in a message: the id, with the name if there is one.
pub fn label(who: &Identity) -> String {
    match who.name.as_ref().filter(|name| who.id != ***name) {
        Some(name) => one_line(format!("{} ({name})", who.id)),
        None => one_line(&who.id),
    }
}

fn of_work(id: &str, work: Work, rubric: &Rubric) -> Submission {
    let who = Identity { id: id.into(), ..Identity::default() };
    let attempts = vec![Attempt::of(who.clone(), work, rubric)];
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
            let help = "give the LMS's download, or a folder with a folder for each student";
            Diagnostic::new(format!("can't be read as an archive: {}", unread.reason()), help)
                .in_file(path.display())
        })?
    };
    let downloads =
        lms::sort(entries, !is_folder, context).map_err(|error| error.in_file(path.display()))?;
    if downloads.iter().all(|download| download.handed.is_empty()) && context.ids.is_empty() {
        let help = "give the LMS's download, or a folder with a folder for each student";
        return Err(Diagnostic::new("no submissions were found here", help).in_file(path.display()));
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
