//! Turns downloads into [`Submission`]s. It never modifies or runs a student's file.
//!
//! A download is listed (`disk`, `archive`) and split into attempts by its file names (`lms`). Each
//! attempt is read (`unpack`) and searched for the required files (`locate`). Attempts are grouped
//! by student (`students`) and matched with the roster (`reconcile`), and `select` picks those that
//! count. A problem with a student's files affects only that student. Only an unreadable download
//! or roster stops the whole class.

mod archive;
mod attempt;
mod candidates;
mod classroom;
mod column;
mod commit;
mod disk;
mod driver;
mod entry;
mod environment;
pub mod group;
pub mod identity;
mod lms;
mod locate;
mod metadata;
mod name;
mod pairing;
mod reconcile;
mod roster;
mod select;
mod sheet;
mod students;
mod time;
mod unpack;
mod warnings;
mod work;
mod workbook;
pub mod worksheet;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::diag::{Diagnostic, Result};
use crate::model::{Files, Identity, Rubric, Submission, path};
use attempt::Attempt;
pub use column::{Column, LANGUAGE_HELP};
use disk::FolderKind;
use entry::{Body, Budget, DirEntry};
pub use identity::{Lms, is_from, label};
use lms::{Context, Download};
pub use metadata::apply_gradescope_times;
pub use name::is_number;
pub use pairing::{MatchKey, pair_with_sheet};
pub use roster::identities;
use select::AttemptSelector;
pub use sheet::{Row, Sheet};
use students::StudentWork;
use work::Work;

/// Everyone who submitted or is on the roster.
pub struct Class {
    /// In order of id.
    pub submissions: Vec<Submission>,
    /// For the instructor.
    pub warnings: Vec<String>,
}

pub fn class(downloads: &[PathBuf], rubric: &Rubric, roster: Option<&Path>) -> Result<Class> {
    read_class(downloads, rubric, roster, false)
}

/// Like [`class`], but also warns about missing submission times. With `commit_times`, the last
/// commit of a git clone gives its submission time.
pub fn class_to_grade(
    downloads: &[PathBuf],
    rubric: &Rubric,
    roster: Option<&Path>,
    commit_times: bool,
) -> Result<Class> {
    let has_deadline = rubric.deadline.is_some();
    let mut class = read_class(downloads, rubric, roster, commit_times && has_deadline)?;
    class.warnings.extend(warnings::missing_times(&class.submissions).filter(|_| has_deadline));
    Ok(class)
}

fn read_class(
    downloads: &[PathBuf],
    rubric: &Rubric,
    roster_path: Option<&Path>,
    commit_times: bool,
) -> Result<Class> {
    let roster = roster_path.map(|path| roster::read(path, rubric)).transpose()?;
    let rows = || roster.iter().flat_map(|roster| &roster.students);
    let ids = rows().map(|row| &*row.who.id).collect();
    let context = Context { rubric, clock: time::Clock::of(rubric), ids };

    let opened: Result<Vec<_>, _> = downloads.iter().map(|path| open(path, &context)).collect();
    let (mut raw, mut warnings) = (Vec::new(), Vec::new());
    for (index, download) in opened?.into_iter().flatten().enumerate() {
        raw.extend(download.attempts.into_values().map(|attempt| (attempt, index)));
        warnings.extend(download.warnings);
    }
    if commit_times {
        raw.par_iter_mut().try_for_each(|(attempt, _)| commit::set_time(attempt))?;
    }
    let read = |(attempt, download)| Attempt::read(attempt, download, rubric);
    let attempts: Vec<Attempt> = raw.into_par_iter().map(read).collect();
    let selector = AttemptSelector::new(rubric, &attempts);

    let mut seen = BTreeSet::new();
    let names = rows().filter_map(|row| row.who.name.as_deref()).map(pairing::name_key);
    let repeated_names = names.filter(|name| !seen.insert(name.clone())).collect();
    let mut students = students::from_attempts(attempts, &repeated_names);
    if let Some((roster, path)) = roster.as_ref().zip(roster_path) {
        students = reconcile::with_roster(students, roster, &mut warnings)
            .map_err(|error| error.in_file(path.display()))?;
    }

    students.sort_by(|a, b| a.who.id.cmp(&b.who.id));
    warnings.extend(students.iter().flat_map(warnings::for_student));
    let mut seen = BTreeSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
    let submissions = students.into_iter().map(|student| selector.submission(student)).collect();
    Ok(Class { submissions, warnings })
}

/// Reads one student's file, folder or archive. It has no time, so it is never late.
pub fn single(path: &Path, rubric: &Rubric) -> Result<Submission> {
    let unreadable = |error| Diagnostic::unreadable(path, error);
    let absolute = path.canonicalize().map_err(unreadable)?;
    let name = disk::text(path.file_name().or(absolute.file_name()).unwrap_or_default());
    let (id, entries) = if absolute.is_dir() {
        (&*name, disk::list(&absolute, FolderKind::Student).map_err(unreadable)?)
    } else {
        let id = archive::stem(&name).unwrap_or(path::stem(&name));
        (id, vec![DirEntry { path: name.clone(), body: Body::Disk(absolute) }])
    };
    let mut work = unpack::unpack(&entries, &rubric.required_files);
    // Students know what else is in their own folders.
    work.ignored.clear();
    if path.is_file() && archive::stem(&name).is_none() {
        attempt::rename_single_files(&mut work, rubric);
    }
    Ok(of_work(id, work, rubric))
}

/// Makes a submission from files that are already in memory, such as the reference.
pub fn of_files(id: &str, files: Files, rubric: &Rubric) -> Submission {
    of_work(id, Work { files, ..Work::default() }, rubric)
}

fn of_work(id: &str, work: Work, rubric: &Rubric) -> Submission {
    let who = Identity { id: id.into(), ..Identity::default() };
    let attempts = vec![Attempt::of(who.clone(), work, rubric)];
    let student = StudentWork { who, attempts, ..StudentWork::default() };
    AttemptSelector::new(rubric, &[]).submission(student)
}

fn open(path: &Path, context: &Context) -> Result<Vec<Download>> {
    let help = "pass the LMS's download, or a folder with one folder for each student";
    let error = |message: &str| Diagnostic::new(message, help).in_file(path.display());
    let unreadable = |error| Diagnostic::unreadable(path, error);
    let is_folder = path.metadata().map_err(unreadable)?.is_dir();
    let entries = if is_folder {
        disk::list(path, FolderKind::Class).map_err(unreadable)?
    } else {
        let file =
            DirEntry { path: disk::text(path.as_os_str()), body: Body::Disk(path.to_owned()) };
        file.load(&mut Budget::download())
            .and_then(|blob| archive::list(&file.path, &blob, &Budget::download()))
            .map_err(|cause| error(&format!("can't be read as an archive: {cause}")))?
    };
    let downloads =
        lms::parse(entries, !is_folder, context).map_err(|error| error.in_file(path.display()))?;
    if downloads.iter().all(|download| download.attempts.is_empty()) && context.ids.is_empty() {
        return Err(error("no submissions were found here"));
    }
    Ok(downloads)
}
