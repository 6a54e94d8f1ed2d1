//! Selects the attempts that count, and merges them into one submission.

use std::collections::{BTreeMap, BTreeSet};

use super::attempt::Attempt;
use super::name::{describe, list, quote};
use super::roster::RosterRow;
use super::students::StudentWork;
use super::time::Clock;
use super::work::Work;
use crate::model::{self, FilePattern, Found, Part, Rubric, Submission, Unit, When};

pub struct AttemptSelector<'a> {
    rubric: &'a Rubric,
    clock: Clock,
    /// By required file: the downloads that are meant for it, if each part has its own download.
    sources: BTreeMap<FilePattern, BTreeSet<usize>>,
}

/// The attempts that supply a required file. There are several if a marker must choose.
struct Selection {
    attempts: Vec<usize>,
    part: Part,
}

type Selections = BTreeMap<FilePattern, Selection>;

impl<'a> AttemptSelector<'a> {
    /// A download is meant for the files that it has over half as often as its most common one.
    pub fn new(rubric: &'a Rubric, attempts: &[Attempt]) -> Self {
        let mut counts: BTreeMap<usize, BTreeMap<&FilePattern, usize>> = BTreeMap::new();
        for attempt in attempts {
            let found = attempt.found.iter().filter(|(_, it)| matches!(it, Found::File(_)));
            for (file, _) in found {
                *counts.entry(attempt.download).or_default().entry(file).or_default() += 1;
            }
        }
        let mut sources: BTreeMap<FilePattern, BTreeSet<usize>> = BTreeMap::new();
        for (download, counts) in counts {
            let most = counts.values().copied().max().unwrap_or(0);
            for (required, _) in counts.into_iter().filter(|(_, count)| count * 2 > most) {
                sources.entry(required.clone()).or_default().insert(download);
            }
        }
        Self { rubric, clock: Clock::of(rubric), sources }
    }

    pub fn submission(&self, mut student: StudentWork) -> Submission {
        if student.attempts.iter().any(|attempt| !attempt.is_empty()) {
            student.attempts.retain(|attempt| !attempt.is_empty());
        }
        student.attempts.sort_by_key(|attempt| time_of(attempt.when));
        let attempts = &student.attempts;
        let choose = |required: &FilePattern| (required.clone(), self.choose(attempts, required));
        let mut selections = self.rubric.required_files.iter().map(choose).collect();
        let work = self.merge(attempts, &mut selections);

        let parts = selections.into_iter().map(|(file, it)| (file, it.part)).collect();
        let mut notes = [student.notes, work.notes].concat();
        if !work.ignored.is_empty() {
            notes.push(format!("Ignored hidden or generated files: {}.", list(&work.ignored)));
        }
        let due = student.roster_row.as_ref().and_then(|row| row.due);
        let mut submission = Submission { who: student.who, files: work.files, parts, due, notes };
        if let Some(row) = &student.roster_row {
            self.apply_roster(row, &mut submission);
        }
        if let Some(why) = student.ambiguity {
            submission.parts.values_mut().for_each(|it| it.found = Found::NeedsReview(why.clone()));
        }
        submission
    }

    fn choose(&self, attempts: &[Attempt], required: &FilePattern) -> Selection {
        let found = |index: usize| &attempts[index].found[required];
        let sources = self.sources.get(required);
        let in_source = |index: &usize| {
            sources.is_none_or(|sources| sources.contains(&attempts[*index].download))
        };
        let all = 0..attempts.len();
        let mut candidates: Vec<usize> = all.clone().filter(in_source).collect();
        candidates.retain(|index| *found(*index) != Found::Missing);
        if candidates.is_empty() {
            candidates.extend(all.filter(|index| matches!(found(*index), Found::File(_))));
        }
        let file = describe(required);
        let unresolved = |attempts, found| Selection {
            attempts,
            part: Part { found, when: When::Unknown, guess: None },
        };
        if self.rubric.unit == Unit::Submission && !candidates.is_empty() {
            if !candidates.iter().any(|index| self.counts(attempts, *index)) {
                let why = format!("Only an attempt that does not count has {file}.");
                return unresolved(candidates, Found::NeedsReview(why));
            }
            candidates.retain(|index| self.counts(attempts, *index));
        }
        let mut tied = candidates.clone();
        tied.retain(|a| {
            !candidates.iter().any(|b| self.takes_precedence(&attempts[*b], &attempts[*a]))
        });
        // Among identical files, one that was not late counts.
        let Some(&best) = tied.iter().min_by_key(|at| attempts[**at].when == When::Late) else {
            return unresolved(Vec::new(), Found::Missing);
        };
        let contents = |index: usize| match found(index) {
            Found::File(path) => attempts[index].work.files.get(path),
            _ => None,
        };
        if tied.iter().any(|index| contents(*index) != contents(best)) {
            let reason = format!("Several attempts have {file}, and their order is unknown.");
            return unresolved(tied, Found::NeedsReview(reason));
        }
        let guess = attempts[best].work.guesses.get(required).cloned();
        let part = Part { found: found(best).clone(), when: attempts[best].when, guess };
        Selection { attempts: vec![best], part }
    }

    /// Whether no other attempt in the same download takes precedence over this one.
    fn counts(&self, attempts: &[Attempt], index: usize) -> bool {
        let own = &attempts[index];
        let mut same_download = attempts.iter().filter(|other| other.download == own.download);
        !same_download.any(|other| self.takes_precedence(other, own))
    }

    fn takes_precedence(&self, a: &Attempt, b: &Attempt) -> bool {
        match (a.when, b.when, self.rubric.attempt) {
            (When::At(a), When::At(b), model::Attempt::First) => a < b,
            (When::At(a), When::At(b), model::Attempt::Last) => a > b,
            _ => false,
        }
    }

    /// Merges the attempts that count. Undecided ones go in folders, for a marker to compare.
    fn merge(&self, attempts: &[Attempt], selections: &mut Selections) -> Work {
        if let [only] = attempts {
            return only.work.clone();
        }
        let mut work = Work::default();
        let chosen = |it: &Selection| match (&it.part.found, &it.attempts[..]) {
            (Found::File(path), &[index]) => Some((index, path.clone())),
            _ => None,
        };
        for (index, path) in selections.values().filter_map(chosen) {
            let blob = &attempts[index].work.files[&path];
            if !work.clashes(&path, blob) {
                work.files.insert(path, blob.clone());
            }
        }
        for (index, attempt) in attempts.iter().enumerate() {
            let supplied = || selections.iter().filter(|(_, it)| it.attempts.contains(&index));
            let used = supplied().filter(|(_, selection)| chosen(selection).is_some());
            let used: Vec<String> = used.map(|(required, _)| describe(required)).collect();
            let is_undecided = supplied().count() > used.len();
            let counts = !used.is_empty()
                || (!is_undecided
                    && self.rubric.unit == Unit::Submission
                    && self.counts(attempts, index));
            let number = index + 1;
            let folder = format!("attempt {number}/");
            for (path, blob) in &attempt.work.files {
                if counts && !work.clashes(path, blob) {
                    work.files.insert(path.clone(), blob.clone());
                } else if is_undecided {
                    work.add(&format!("{folder}{path}"), Ok(blob.clone()));
                }
            }
            let outcome = match (used.is_empty(), is_undecided, counts) {
                (false, ..) => format!("counts for {}", used.join(", ")),
                (_, true, _) => format!("is kept in {} for manual review", quote(folder)),
                (.., true) => "counts".to_owned(),
                _ => {
                    let names = attempt.work.files.keys().chain(attempt.work.unreadable.keys());
                    format!("does not count. It has {}", list(names))
                }
            };
            let time = time_of(attempt.when).map(|at| format!(" ({})", self.clock.show(at)));
            work.notes.push(format!("Attempt {number}{} {outcome}.", time.unwrap_or_default()));
            if counts || is_undecided {
                work.notes.extend(attempt.work.notes.iter().cloned());
                work.ignored.extend(attempt.work.ignored.iter().cloned());
            }
        }
        // A program must not be run on another attempt's copy of what it imports.
        for selection in selections.values_mut() {
            let Some((index, main)) = chosen(selection) else { continue };
            let own = &attempts[index].work;
            let mut replaced =
                own.files.keys().filter(|it| work.files.get(*it) != own.files.get(*it));
            if let Some(path) = replaced.find(|path| **path == main || own.imports(&main, path)) {
                let (main, path) = (quote(&main), quote(path));
                let why =
                    format!("{main} needs its own {path}, but another attempt's copy counts.");
                selection.part.found = Found::NeedsReview(why);
            }
        }
        work
    }

    /// The roster's times override the download's. If the download flags some files as late, a
    /// single time for the student applies only to those files.
    fn apply_roster(&self, row: &RosterRow, submission: &mut Submission) {
        let Submission { parts, notes, .. } = submission;
        let flagged = parts.values().any(|part| part.when == When::Late);
        for (required, part) in parts {
            let general = row.submitted.filter(|_| !flagged || part.when == When::Late);
            let Some(at) = row.submitted_files.get(required).copied().or(general) else { continue };
            if matches!(part.when, When::At(own) if self.clock.show(own) != self.clock.show(at)) {
                let (file, time) = (describe(required), self.clock.show(at));
                notes.push(format!("For {file}, the roster's time {time} is used."));
            }
            part.when = When::At(at);
        }
    }
}

fn time_of(when: When) -> Option<jiff::Timestamp> {
    if let When::At(at) = when { Some(at) } else { None }
}
