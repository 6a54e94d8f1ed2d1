//! Decides whether shards make one whole class, says what to rerun if not, and joins them.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::Share;
use super::shard::{self, Label};
use crate::diag::Diagnostic;
use crate::exec::Level;
use crate::model::text::{count, one_line};
use crate::model::{Blob, ClassRun, Digest};

/// How many shards a refusal names before it counts the rest.
const NAMED: usize = 20;

/// A shard file whose label could be read.
#[derive(Clone)]
pub struct Found {
    pub path: PathBuf,
    pub label: Label,
}

/// For each share of the class, its shard or why there is none to use.
pub struct Survey(pub Vec<(Share, Result<Found, String>)>);

/// The shard files at or under `places`.
pub fn files(places: &[PathBuf]) -> Vec<PathBuf> {
    let entries =
        places.iter().flat_map(|place| WalkDir::new(place).max_depth(4).follow_links(true));
    let entries = entries.flatten().filter(|entry| entry.file_type().is_file());
    let named = |path: &Path| path.extension().is_some_and(|end| end == shard::EXTENSION);
    let shards = entries.filter(|entry| entry.depth() == 0 || named(entry.path()));
    let mut paths: Vec<PathBuf> = shards.map(|entry| entry.path().to_owned()).collect();
    paths.sort();
    paths
}

impl Survey {
    /// Looks over the shards of a split into `of`. The newest says what the class is, and
    /// what the course is unless `course` does. Most of the shards say what the toolchain is.
    pub fn new(mut found: Vec<Found>, of: usize, course: Option<Digest>) -> Self {
        found.retain(|shard| shard.label.share.of == of);
        found.sort_by_key(|shard| std::cmp::Reverse(shard.label.made));
        let course = course.or(found.first().map(|newest| newest.label.course));
        let current =
            found.iter().map(|shard| &shard.label).find(|label| Some(label.course) == course);
        let stale = |label: &Label| {
            if label.release != shard::RELEASE {
                Some(format!("Markwell {} made it, and this is {}", label.release, shard::RELEASE))
            } else if Some(label.course) != course {
                Some(format!("it is from another version of the course (`{}`)", label.assignment))
            } else {
                let other = current.is_some_and(|newest| newest.class != label.class);
                other.then(|| "it is from other submissions or another roster".to_owned())
            }
        };
        let labels = found.iter().map(|shard| &shard.label);
        let usual = usual_toolchains(labels.filter(|label| stale(label).is_none()));
        let flaw = |label: &Label| {
            stale(label).or_else(|| usual.and_then(|usual| other_toolchain(label, usual)))
        };

        let mut slots: Vec<_> =
            Share::all(of).map(|share| (share, Err("it is missing".into()))).collect();
        for shard in found.iter().rev() {
            let slot = &mut slots[shard.label.share.number - 1].1;
            match flaw(&shard.label) {
                None => *slot = Ok(shard.clone()),
                Some(reason) if slot.is_err() => *slot = Err(reason),
                Some(_) => {}
            }
        }
        Self(slots)
    }

    /// The run of the whole class, with its files. `command` is the one that makes a shard.
    pub fn join(self, command: &[String]) -> Result<(ClassRun, Vec<Blob>), Diagnostic> {
        let load = |(share, slot): (Share, Result<Found, String>)| {
            let damaged = |error| format!("it is damaged: {error}");
            slot.and_then(|found| shard::load(&found.path).map_err(damaged))
                .map_err(|why| (share, why))
        };
        let (mut runs, mut files, mut gaps) = (Vec::new(), Vec::new(), Vec::new());
        for loaded in self.0.into_par_iter().map(load).collect::<Vec<_>>() {
            match loaded {
                Ok((run, blobs)) => {
                    runs.push(run);
                    files.extend(blobs);
                }
                Err(gap) => gaps.push(gap),
            }
        }
        if !gaps.is_empty() {
            return Err(refusal(&gaps, command));
        }
        let weakest =
            runs.iter().map(|run| &run.sandbox).min_by_key(|name| name.parse::<Level>().ok());
        let sandbox = weakest.cloned().unwrap_or_default();
        let records = runs.iter_mut().map(|run| std::mem::take(&mut run.records)).collect();
        let mut seen = HashSet::new();
        let warnings = runs.iter_mut().flat_map(|run| std::mem::take(&mut run.warnings));
        let warnings = warnings.filter(|warning| seen.insert(warning.clone())).collect();
        Ok((
            ClassRun { records: Share::gather(records), sandbox, warnings, ..runs.swap_remove(0) },
            files,
        ))
    }
}

type Toolchains = BTreeMap<String, String>;

/// Of the sets that lack the fewest tools, the most common.
fn usual_toolchains<'a>(labels: impl Iterator<Item = &'a Label>) -> Option<&'a Toolchains> {
    let mut votes: BTreeMap<&Toolchains, usize> = BTreeMap::new();
    labels.for_each(|label| *votes.entry(&label.toolchains).or_default() += 1);
    votes.into_iter().max_by_key(|(tools, votes)| (tools.len(), *votes)).map(|(tools, _)| tools)
}

fn other_toolchain(label: &Label, usual: &Toolchains) -> Option<String> {
    let (name, version) =
        usual.iter().find(|(name, version)| label.toolchains.get(*name) != Some(version))?;
    let own = label.toolchains.get(name).cloned().unwrap_or_else(|| format!("no {name}"));
    Some(format!("it is from another toolchain: {own}, where the others had {version}"))
}

fn refusal(gaps: &[(Share, String)], command: &[String]) -> Diagnostic {
    let words = command.iter().map(|word| shlex::try_quote(word).unwrap_or_default());
    let command = one_line(words.collect::<Vec<_>>().join(" "));
    let mut message =
        format!("nothing was merged: {} must be run again", count(gaps.len(), "shard"));
    let mut help = "rerun, then merge again:".to_owned();
    for (share, reason) in gaps.iter().take(NAMED) {
        let _ = write!(help, "\nmarkwell {command} --shard {share}  # {}", one_line(reason));
    }
    if let Some(rest) = gaps.get(NAMED..).filter(|rest| !rest.is_empty()) {
        let shares: Vec<String> = rest.iter().map(|(share, _)| share.to_string()).collect();
        let _ = write!(help, "\nand likewise {}", shares.join(" "));
    }
    if let [(share, reason)] = gaps {
        message = format!("shard {share} can't be merged: {}", one_line(reason));
    }
    Diagnostic::new(message, help)
}
