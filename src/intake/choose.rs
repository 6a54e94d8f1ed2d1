//! Chooses the attempts that count, and makes one submission of them.

use std::collections::{BTreeMap, BTreeSet};

use super::attempt::Attempt;
use super::name::{describe, list, quote};
use super::people::Person;
use super::time::Clock;
use super::work::Work;
use crate::model::{self, FilePattern, Found, Part, Rubric, Submission, Unit, When};

pub struct Chooser<'a> {
    rubric: &'a Rubric,
    clock: Clock,
    /// By wanted file: the downloads that are for it, where there is one for each part.
    sources: BTreeMap<&'a str, BTreeSet<usize>>,
}

/// Which attempts give a wanted file. There are several where a person must choose.
struct Choice {
    attempts: Vec<usize>,
    part: Part,
}

impl<'a> Chooser<'a> {
    /// A download is for the files that it has at least half as often as its commonest.
    pub fn new(rubric: &'a Rubric, attempts: &[Attempt]) -> Self {
        let mut counts: BTreeMap<usize, BTreeMap<&str, usize>> = BTreeMap::new();
        for attempt in attempts {
            for wanted in rubric
                .wanted
                .iter()
                .filter(|wanted| matches!(attempt.found[*wanted], Found::File(_)))
            {
                *counts.entry(attempt.download).or_default().entry(wanted).or_default() += 1;
            }
        }
        let mut sources: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for (download, counts) in counts {
            let most = counts.values().copied().max().unwrap_or(0);
            for (wanted, _) in counts.into_iter().filter(|(_, count)| count * 2 > most) {
                sources.entry(wanted).or_default().insert(download);
            }
        }
        Self { rubric, clock: Clock::of(rubric), sources }
    }

    pub fn submission(&self, mut person: Person) -> Submission {
        if person.attempts.iter().any(|attempt| !attempt.is_empty()) {
            person.attempts.retain(|attempt| !attempt.is_empty());
        }
        person
            .attempts
            .sort_by_key(|attempt| if let When::At(at) = attempt.when { Some(at) } else { None });
        let attempts = &person.attempts;
        let mut choices: BTreeMap<FilePattern, Choice> = self
            .rubric
            .wanted
            .iter()
            .map(|wanted| (wanted.clone(), self.choose(attempts, wanted)))
            .collect();
        let work = self.merge(attempts, &mut choices);

        let mut parts: BTreeMap<FilePattern, Part> =
            choices.into_iter().map(|(wanted, choice)| (wanted, choice.part)).collect();
        let mut notes = [person.notes.clone(), work.notes].concat();
        if !work.clutter.is_empty() {
            notes.push(format!("Left out as hidden or made by a tool: {}.", list(&work.clutter)));
        }
        self.apply_roster(&person, &mut parts, &mut notes);
        if let Some(doubt) = &person.doubt {
            parts.values_mut().for_each(|part| part.found = Found::NeedsReview(doubt.clone()));
        }
        let due = person.enrolled.and_then(|row| row.due);
        Submission { who: person.who, files: work.files, parts, due, notes }
    }

    fn choose(&self, attempts: &[Attempt], wanted: &str) -> Choice {
        let found = |index: usize| &attempts[index].found[wanted];
        let sources = self.sources.get(wanted);
        let in_source = |index: &usize| {
            sources.is_none_or(|sources| sources.contains(&attempts[*index].download))
        };
        let mut offers: Vec<usize> = (0..attempts.len())
            .filter(in_source)
            .filter(|index| *found(*index) != Found::Missing)
            .collect();
        if offers.is_empty() {
            offers.extend(
                (0..attempts.len()).filter(|index| matches!(found(*index), Found::File(_))),
            );
        }
        let unsure = |attempts: Vec<usize>, reason| Choice {
            attempts,
            part: Part { found: Found::NeedsReview(reason), when: When::Unknown, guess: None },
        };
        if self.rubric.unit == Unit::Submission && !offers.is_empty() {
            let counting: Vec<usize> =
                offers.iter().copied().filter(|index| self.counts(attempts, *index)).collect();
            if counting.is_empty() {
                return unsure(
                    offers,
                    format!("Only an attempt that does not count has {}.", describe(wanted)),
                );
            }
            offers = counting;
        }
        let rivals: Vec<usize> = offers
            .iter()
            .copied()
            .filter(|a| !offers.iter().any(|b| self.beats(&attempts[*b], &attempts[*a])))
            .collect();
        // Of equal files, the one that was not late counts.
        let Some(&best) = rivals.iter().min_by_key(|index| attempts[**index].when == When::Late)
        else {
            return Choice {
                attempts: Vec::new(),
                part: Part { found: Found::Missing, when: When::Unknown, guess: None },
            };
        };
        let contents = |index: usize| match found(index) {
            Found::File(path) => attempts[index].work.files.get(path),
            _ => None,
        };
        if rivals.iter().any(|index| contents(*index) != contents(best)) {
            return unsure(
                rivals,
                format!(
                    "More than one attempt has {}, and no time tells which counts.",
                    describe(wanted)
                ),
            );
        }
        let guess = attempts[best].work.guesses.get(wanted).cloned();
        Choice {
            attempts: vec![best],
            part: Part { found: found(best).clone(), when: attempts[best].when, guess },
        }
    }

    /// Whether no other attempt in the same download goes before this one.
    fn counts(&self, attempts: &[Attempt], index: usize) -> bool {
        let own = &attempts[index];
        !attempts.iter().any(|other| other.download == own.download && self.beats(other, own))
    }

    fn beats(&self, a: &Attempt, b: &Attempt) -> bool {
        match (a.when, b.when, self.rubric.attempt) {
            (When::At(a), When::At(b), model::Attempt::First) => a < b,
            (When::At(a), When::At(b), model::Attempt::Last) => a > b,
            _ => false,
        }
    }

    /// The files of the attempts that count. Rivals go in folders, for a person to compare.
    fn merge(&self, attempts: &[Attempt], choices: &mut BTreeMap<FilePattern, Choice>) -> Work {
        if let [only] = attempts {
            return only.work.clone();
        }
        let mut work = Work::default();
        let chosen = |choice: &Choice| match (&choice.part.found, &choice.attempts[..]) {
            (Found::File(path), &[index]) => Some((index, path.clone())),
            _ => None,
        };
        for (index, path) in choices.values().filter_map(chosen) {
            let blob = &attempts[index].work.files[&path];
            if !work.clashes(&path, blob) {
                work.files.insert(path, blob.clone());
            }
        }
        for (index, attempt) in attempts.iter().enumerate() {
            let gives = || choices.iter().filter(|(_, choice)| choice.attempts.contains(&index));
            let used: Vec<&FilePattern> = gives()
                .filter(|(_, choice)| chosen(choice).is_some())
                .map(|(wanted, _)| wanted)
                .collect();
            let in_question = gives().count() > used.len();
            let counts = !used.is_empty()
                || (!in_question
                    && self.rubric.unit == Unit::Submission
                    && self.counts(attempts, index));
            let folder = format!("attempt {}/", index + 1);
            for (path, blob) in &attempt.work.files {
                if counts && !work.clashes(path, blob) {
                    work.files.insert(path.clone(), blob.clone());
                } else if in_question {
                    work.add(&format!("{folder}{path}"), Ok(blob.clone()));
                }
            }
            let fate = match (used.is_empty(), in_question, counts) {
                (false, ..) => {
                    let used: Vec<String> = used.iter().map(|wanted| describe(wanted)).collect();
                    format!("counts for {}", used.join(", "))
                }
                (_, true, _) => format!("is kept in {} for a person to see", quote(folder)),
                (.., true) => "counts".to_owned(),
                _ => format!(
                    "was set aside, with {}",
                    list(attempt.work.files.keys().chain(attempt.work.unread.keys()))
                ),
            };
            work.notes.push(format!("Attempt {}{} {fate}.", index + 1, self.dated(attempt.when)));
            if counts || in_question {
                work.notes.extend(attempt.work.notes.iter().cloned());
                work.clutter.extend(attempt.work.clutter.iter().cloned());
            }
        }
        // A program must not be run on another attempt's copy of what it imports.
        for choice in choices.values_mut() {
            let Some((index, main)) = chosen(choice) else { continue };
            let own = &attempts[index].work;
            let mut replaced =
                own.files.iter().filter(|(path, blob)| work.files.get(*path) != Some(blob));
            if let Some((path, _)) =
                replaced.find(|(path, _)| **path == main || own.imports(&main, path))
            {
                choice.part.found = Found::NeedsReview(format!(
                    "{} needs its own {}, but another attempt's counts.",
                    quote(&main),
                    quote(path)
                ));
            }
        }
        work
    }

    fn dated(&self, when: When) -> String {
        if let When::At(at) = when {
            format!(", of {},", self.clock.show(at))
        } else {
            String::new()
        }
    }

    /// The roster's times stand above the download's. Where the download flags some parts
    /// as late, one time for the student is about those.
    fn apply_roster(
        &self,
        person: &Person,
        parts: &mut BTreeMap<FilePattern, Part>,
        notes: &mut Vec<String>,
    ) {
        let Some(row) = &person.enrolled else { return };
        let flagged = parts.values().any(|part| part.when == When::Late);
        for (wanted, part) in parts {
            let general = row.submitted.filter(|_| !flagged || part.when == When::Late);
            let Some(at) = row.submitted_files.get(wanted).copied().or(general) else { continue };
            if matches!(part.when, When::At(own) if self.clock.show(own) != self.clock.show(at)) {
                notes.push(format!(
                    "For {}, the roster's time {} replaces the download's.",
                    describe(wanted),
                    self.clock.show(at)
                ));
            }
            part.when = When::At(at);
        }
    }
}
