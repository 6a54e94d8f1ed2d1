//! Reads the entries of one attempt, and opens the archives among them.
//!
//! An archive is taken whole or not at all: half of one would earn a wrong mark.

use std::collections::BTreeSet;

use super::entry::{Body, Budget, Entry};
use super::name::{self, composed, list, quote, split};
use super::work::{Unread, Work};
use super::{archive, environment};
use crate::model::{Blob, FilePattern, path};

/// How many archives may lie one inside another.
const MAX_DEPTH: usize = 4;

pub fn gather(entries: &[Entry], wanted: &[FilePattern]) -> Work {
    let mut work = read(entries, wanted, &mut Budget::attempt(), 0).unwrap_or_else(|unread| {
        let mut work = Work::default();
        work.add("the submission", Err(unread.into_archive()));
        work
    });
    let unread = work.unread.iter().map(|(path, unread)| format!("{}.", unread.describe(path)));
    work.notes.extend(unread.take(20).collect::<Vec<_>>());
    work
}

fn read(
    entries: &[Entry],
    wanted: &[FilePattern],
    budget: &mut Budget,
    depth: usize,
) -> Result<Work, Unread> {
    let mut files: Vec<&Entry> = entries.iter().filter(|entry| entry.is_file()).collect();
    leave_out_kits(&mut files);
    let environments = environment::leave_out(&mut files, wanted);
    if files.len() > budget.files {
        return Err(budget.too_many());
    }
    let declared = files.iter().map(|entry| match &entry.body {
        Body::Zipped(zipped) => zipped.size,
        _ => 0,
    });
    if depth > 0 && declared.fold(0, u64::saturating_add) > budget.bytes {
        return Err(budget.too_large());
    }

    let (mut work, mut archives) = (Work::default(), Vec::new());
    for entry in files {
        let path = composed(&entry.path);
        match entry.load(budget) {
            Err(Unread::File(reason)) if depth > 0 => {
                return Err(Unread::File(format!(
                    "it holds {}, and {}",
                    quote(path),
                    of_member(&reason)
                )));
            }
            contents if is_packed(&path, wanted) => archives.push((path, contents)),
            contents => work.add(&path, contents),
        }
    }
    for (path, contents) in archives {
        match contents.and_then(|blob| open(&path, &blob, wanted, budget, depth)) {
            Ok(inner) => unpack(&mut work, &path, inner),
            Err(unread) => work.add(&path, Err(unread.into_archive())),
        }
    }
    let clutter = entries.iter().filter(|entry| matches!(entry.body, Body::Clutter));
    work.clutter.extend(clutter.map(|entry| split(&entry.path).1.to_owned()));
    work.clutter.extend(environments);
    Ok(work)
}

fn of_member(reason: &str) -> String {
    reason.strip_prefix("it ").map_or_else(|| reason.to_owned(), |rest| format!("that {rest}"))
}

/// Whether the file is an archive, and the assignment does not want it as it is.
fn is_packed(path: &str, wanted: &[FilePattern]) -> bool {
    let mut choices = wanted.iter().flat_map(FilePattern::choices);
    archive::stem(path).is_some()
        && !choices
            .any(|choice| archive::stem(choice).is_some() && name::fits(choice, split(path).1))
}

fn open(
    path: &str,
    blob: &Blob,
    wanted: &[FilePattern],
    budget: &mut Budget,
    depth: usize,
) -> Result<Work, Unread> {
    if depth == MAX_DEPTH {
        return Err(Unread::File(format!("it passes the limit of {MAX_DEPTH} archives in depth")));
    }
    // A failed listing may have inflated all that was left, and must not do so again.
    let before = budget.clone();
    let entries =
        archive::list(path, blob, budget).inspect_err(|_| budget.bytes = before.bytes / 2)?;
    read(&entries, wanted, budget, depth + 1)
}

/// Puts an archive's files where the archive was, or in a folder of their own if any clash.
fn unpack(work: &mut Work, path: &str, inner: Work) {
    let beside = split(path).0;
    let is_backup = path::is_backup(split(path).1) && !work.files.is_empty();
    let clashes = is_backup
        || inner.files.iter().any(|(own, blob)| work.clashes(&format!("{beside}{own}"), blob));
    let folder = if clashes { format!("{path}/") } else { beside.to_owned() };

    let own_name = |path: &str| split(path).1.to_lowercase();
    let names: BTreeSet<String> = inner.files.keys().map(|path| own_name(path)).collect();
    for (other, blob) in work.files.iter().filter(|(other, _)| names.contains(&own_name(other))) {
        let mut twins = inner.files.iter().filter(|(own, _)| own_name(own) == own_name(other));
        if !is_backup && twins.all(|(_, twin)| twin != blob) {
            let doubt = format!("{} holds another {}.", quote(path), quote(split(other).1));
            work.doubts.insert(other.clone(), doubt);
        }
    }

    let place = if clashes { " into a folder of that name" } else { "" };
    work.notes.push(format!("{} was unpacked{place}: {}.", quote(path), contents(&inner)));
    work.absorb(&folder, inner);
}

fn contents(work: &Work) -> String {
    if work.files.is_empty() { "no files".to_owned() } else { list(work.files.keys()) }
}

/// Students work inside a kit or a course folder, and hand it in with their own files.
fn leave_out_kits(files: &mut Vec<&Entry>) {
    const PARTS: [&str; 4] = ["rubrics/", "testcases/", "reference/", "schemas/"];
    let rubrics = files.iter().filter(|entry| entry.path.ends_with(".toml"));
    let roots = rubrics.filter_map(|entry| split(&entry.path).0.strip_suffix(PARTS[0]));
    let roots: BTreeSet<String> =
        roots.filter(|root| root.is_empty() || root.ends_with('/')).map(String::from).collect();
    let is_kit = |entry: &Entry, inner: &str| {
        PARTS.iter().any(|part| inner.starts_with(part))
            || inner == "README.md" && is_kit_readme(&entry.text())
    };
    files.retain(|entry| {
        let mut inner = roots.iter().filter_map(|root| entry.path.strip_prefix(root));
        !inner.any(|inner| is_kit(entry, inner))
    });
}

/// Whether it is the README that `pack` wrote, and the student has added nothing at either end.
fn is_kit_readme(text: &str) -> bool {
    const MARK: &str = "<!-- markwell kit -->";
    text.starts_with(MARK) && text.trim_end().ends_with(MARK)
}
