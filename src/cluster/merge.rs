//! Checks that shards make up one whole class, and merges them or says what to rerun.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::{io, mem};

use rayon::prelude::*;

use crate::course::{Assignment, Course};
use crate::diag::Diagnostic;
use crate::exec::Level;
use crate::model::text::{count, one_line};
use crate::model::{Blob, ClassRun, Digest, ShardIndex, Submission};
use crate::results::shard::{self, Manifest, ShardFile, Toolchains};

/// The most rerun commands that one error shows in full.
const MAX_COMMANDS: usize = 20;

/// Why a shard must be run again.
#[derive(Debug, thiserror::Error)]
pub enum ShardError {
    #[error("it is missing")]
    Missing,
    #[error("it is damaged: {0}")]
    Damaged(#[from] io::Error),
    #[error("Markwell {0} made it, and this is {release}", release = shard::RELEASE)]
    OtherRelease(String),
    #[error("it is from another version of the course (`{0}`)")]
    OtherCourse(String),
    #[error("it is from other submissions or another roster")]
    OtherClass,
    #[error("it is from another toolchain: {found}, while the others had {expected}")]
    OtherToolchain { found: String, expected: String },
}

/// Every shard of one class, in order: its file, or why there is no usable one.
pub struct ShardSet(pub Vec<(ShardIndex, Result<ShardFile, ShardError>)>);

impl ShardSet {
    /// Checks the shards of a split into `total`. The newest defines the class, and also the
    /// course version unless `course` is given. The majority defines the toolchains.
    pub fn new(mut files: Vec<ShardFile>, total: usize, course: Option<Digest>) -> Self {
        files.retain(|file| file.manifest.index.total == total);
        files.sort_by_key(|file| std::cmp::Reverse(file.manifest.created));
        let manifests = || files.iter().map(|file| &file.manifest);
        let course = course.or(manifests().next().map(|newest| newest.course));
        let newest = manifests().find(|manifest| Some(manifest.course) == course);
        let check_inputs = |manifest: &Manifest| {
            if manifest.release != shard::RELEASE {
                Err(ShardError::OtherRelease(manifest.release.clone()))
            } else if Some(manifest.course) != course {
                Err(ShardError::OtherCourse(manifest.assignment.clone()))
            } else if newest.is_some_and(|newest| newest.class != manifest.class) {
                Err(ShardError::OtherClass)
            } else {
                Ok(())
            }
        };
        let toolchains = majority_toolchains(manifests().filter(|it| check_inputs(it).is_ok()));

        let mut slots: Vec<_> =
            ShardIndex::all(total).map(|index| (index, Err(ShardError::Missing))).collect();
        for file @ ShardFile { manifest, .. } in files.iter().rev() {
            let slot = &mut slots[manifest.index.number - 1].1;
            let valid = check_inputs(manifest).and_then(|()| check_tools(manifest, toolchains));
            if valid.is_ok() || slot.is_err() {
                *slot = valid.map(|()| file.clone());
            }
        }
        Self(slots)
    }

    /// The run of the whole class, with its files. `command` is the one that makes a shard.
    pub fn merge(self, command: &[String]) -> Result<(ClassRun, Vec<Blob>), Diagnostic> {
        let loaded =
            self.0.into_par_iter().map(|(index, file)| (index, file.and_then(|it| Ok(it.load()?))));
        let (mut runs, mut files, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for (index, shard) in loaded.collect::<Vec<_>>() {
            match shard {
                Ok((run, blobs)) => {
                    runs.push(run);
                    files.extend(blobs);
                }
                Err(error) => errors.push((index, one_line(error.to_string()))),
            }
        }
        if !errors.is_empty() {
            return Err(rerun_diagnostic(&errors, command));
        }
        let weakest =
            runs.iter().map(|run| &run.sandbox).min_by_key(|name| name.parse::<Level>().ok());
        let sandbox = weakest.cloned().unwrap_or_default();
        let records = runs.iter_mut().map(|run| mem::take(&mut run.records)).collect();
        let records = ShardIndex::interleave(records);
        let mut seen = HashSet::new();
        let warnings = runs.iter_mut().flat_map(|run| mem::take(&mut run.warnings));
        let warnings = warnings.filter(|warning| seen.insert(warning.clone())).collect();
        Ok((ClassRun { records, sandbox, warnings, ..runs.swap_remove(0) }, files))
    }
}

/// The version of an assignment: its rubric, its cases with their helpers, and its reference.
pub fn course_digest(assignment: &Assignment) -> Digest {
    let Assignment { id, rubric_file, helpers, reference, .. } = assignment;
    Digest::of_value(&(id, rubric_file, helpers, reference))
}

/// The version of a whole class: who submitted what, and when.
pub fn class_digest(class: &[Submission]) -> Digest {
    let digest = |submission: &Submission| {
        let times: Vec<_> = submission.parts.values().map(|part| part.when).collect();
        Digest::of_value(&(&submission.who, &submission.files, times, submission.due))
    };
    Digest::of_value(&class.iter().map(digest).collect::<Vec<_>>())
}

/// The newest shard decides which assignment and which split are merged.
pub fn newest(files: &[ShardFile]) -> Option<Manifest> {
    files.iter().map(|file| &file.manifest).max_by_key(|manifest| manifest.created).cloned()
}

/// A merge needs no course. If there is one, the shards must match its current version.
pub fn current_course(folder: Option<&Path>, id: &str) -> Result<Option<Digest>, Diagnostic> {
    let course = Course::open(folder)?;
    let has_it = course.folder().is_some() && course.ids()?.iter().any(|known| known == id);
    let assignment = (has_it || folder.is_some()).then(|| course.load(id)).transpose()?;
    Ok(assignment.as_ref().map(course_digest))
}

/// The most common set of toolchains among those that have the most tools.
fn majority_toolchains<'a>(shards: impl Iterator<Item = &'a Manifest>) -> Option<&'a Toolchains> {
    let mut votes: BTreeMap<&Toolchains, usize> = BTreeMap::new();
    shards.for_each(|manifest| *votes.entry(&manifest.toolchains).or_default() += 1);
    votes.into_iter().max_by_key(|(tools, votes)| (tools.len(), *votes)).map(|(tools, _)| tools)
}

fn check_tools(manifest: &Manifest, expected: Option<&Toolchains>) -> Result<(), ShardError> {
    for (name, expected) in expected.into_iter().flatten() {
        let found = manifest.toolchains.get(name);
        if found != Some(expected) {
            let found = found.cloned().unwrap_or_else(|| format!("no {name}"));
            return Err(ShardError::OtherToolchain { found, expected: expected.clone() });
        }
    }
    Ok(())
}

fn rerun_diagnostic(errors: &[(ShardIndex, String)], command: &[String]) -> Diagnostic {
    let message = match errors {
        [(index, reason)] => format!("shard {index} can't be merged: {reason}"),
        _ => format!("nothing was merged: {} must be run again", count(errors.len(), "shard")),
    };
    let command = one_line(shlex::try_join(command.iter().map(String::as_str)).unwrap_or_default());
    let mut help = "rerun, then merge again:".to_owned();
    let (shown, rest) = errors.split_at(errors.len().min(MAX_COMMANDS));
    for (index, reason) in shown {
        help += &format!("\nmarkwell {command} --shard {index}  # {reason}");
    }
    if !rest.is_empty() {
        help += "\nand the same for";
        help.extend(rest.iter().map(|(index, _)| format!(" {index}")));
    }
    Diagnostic::new(message, help)
}
