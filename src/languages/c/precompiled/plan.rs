//! Chooses the sets of headers to precompile.
//!
//! The submitted files show which headers are to come. The builds so far show how often a source
//! is compiled, which depends on the suites and on the cache, and what the course's tests include.

use std::collections::{BTreeMap, BTreeSet};

use super::headers::{Header, Sequence, time_of};
use super::leading::Leading;
use crate::languages::build::Progress;
use crate::languages::file_types::CPP_SOURCES;
use crate::model::{Files, Program, Recipe, path};

/// Fewer sources than this say too little about those to come.
const MIN_SOURCES: f64 = 3.0;
/// About how many sets are compared for one source.
const MAX_CANDIDATES: usize = 64;
/// The most sources of one submission that the survey reads.
const MAX_SURVEYED: usize = 16;

/// How many submissions start with each sequence. One with several sources counts in parts.
#[derive(Default)]
pub struct Survey(BTreeMap<Sequence, f64>);

impl Survey {
    pub fn of(submissions: &[Files]) -> Self {
        let mut survey = Self::default();
        for files in submissions {
            let (main, recipe) = (String::new(), Recipe::default());
            let mut program = Program { files: files.clone(), main, recipe };
            let sources = files.keys().filter(|name| path::has_extension(name, CPP_SOURCES));
            let read = |name: &String| {
                program.main.clone_from(name);
                Some(Leading::of(&program, name).sequence).filter(|it| !it.all().is_empty())
            };
            let sequences = Vec::from_iter(sources.take(MAX_SURVEYED).filter_map(read));
            for sequence in &sequences {
                *survey.0.entry(sequence.clone()).or_default() += 1.0 / sequences.len() as f64;
            }
        }
        survey
    }
}

/// The sources that have been compiled with the same options, or that wait for that.
#[derive(Default)]
pub struct Demand(BTreeMap<Sequence, Count>);

#[derive(Clone, Copy, Default)]
struct Count {
    seen: f64,
    waiting: f64,
}

/// How often a sequence will still be compiled.
struct Forecast<'a> {
    sequence: &'a Sequence,
    count: f64,
    /// How many sources the count is extrapolated from, if the survey lacks the sequence.
    sample: Option<f64>,
}

impl Demand {
    pub fn add(&mut self, source: &Sequence) {
        let count = self.0.entry(source.clone()).or_default();
        count.seen += 1.0;
        count.waiting += 1.0;
    }

    pub fn mark_started(&mut self, source: &Sequence) {
        self.0.entry(source.clone()).and_modify(|count| count.waiting -= 1.0);
    }

    /// The set that `source` can use and that saves most, if it saves more time than it takes.
    /// `existing` are the sets that are precompiled already.
    pub fn best_new_set(
        &self,
        source: &Sequence,
        existing: &[&[Header]],
        survey: &Survey,
        progress: Progress,
    ) -> Option<Vec<Header>> {
        if self.0.values().map(|count| count.seen).sum::<f64>() < MIN_SOURCES {
            return None;
        }
        let forecasts = self.forecasts(survey, progress);
        let existing = Vec::from_iter(existing.iter().map(|set| (*set, time_of(set))));
        let saved_already = Vec::from_iter(forecasts.iter().map(|it| {
            let usable = existing.iter().filter(|(set, _)| it.sequence.accepts(set));
            usable.map(|(_, time)| *time).fold(0.0, f64::max)
        }));
        // Each of the other jobs compiles about two sources before the header is ready.
        let missed = 2.0 * (progress.jobs - 1) as f64;
        let in_time = (1.0 - missed / forecasts.iter().map(|it| it.count).sum::<f64>()).max(0.0);
        let profit = |set: &[Header]| {
            let (time, mut surveyed, mut extrapolated, mut sample) = (time_of(set), 0.0, 0.0, 0.0);
            for (it, already) in forecasts.iter().zip(&saved_already) {
                if time > *already && it.sequence.accepts(set) {
                    let sum = if it.sample.is_some() { &mut extrapolated } else { &mut surveyed };
                    *sum += (time - already) * it.count;
                    sample += it.sample.unwrap_or_default();
                }
            }
            let saving = surveyed + if sample < MIN_SOURCES { 0.0 } else { extrapolated };
            Some(saving * in_time - time_to_precompile(time)).filter(|profit| *profit > 0.0)
        };
        let sets = candidates(source, &forecasts).into_iter();
        let rated = sets.filter_map(|set| Some((profit(&set)?, set)));
        rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, set)| set)
    }

    fn forecasts<'a>(&'a self, survey: &'a Survey, progress: Progress) -> Vec<Forecast<'a>> {
        let to_come = progress.left as f64 / progress.started.max(1) as f64;
        let (known, others): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|(sequence, _)| survey.0.contains_key(sequence));
        let in_all = known.iter().map(|(_, count)| count.seen).sum::<f64>() * (1.0 + to_come);
        let scale = in_all / survey.0.values().sum::<f64>();
        let surveyed = survey.0.iter().map(|(sequence, submissions)| {
            let Count { seen, waiting } = self.0.get(sequence).copied().unwrap_or_default();
            let count = waiting + (submissions * scale - seen).max(0.0);
            Forecast { sequence, count, sample: None }
        });
        let extrapolated = others.into_iter().map(|(sequence, &Count { seen, waiting })| {
            Forecast { sequence, count: waiting + seen * to_come, sample: Some(seen) }
        });
        surveyed.chain(extrapolated).collect()
    }
}

/// The milliseconds to precompile headers that take `time` to read.
fn time_to_precompile(time: f64) -> f64 {
    150.0 + 2.6 * time
}

/// What `source` has in common with the most frequent others, each header, and how it starts.
fn candidates(source: &Sequence, others: &[Forecast]) -> BTreeSet<Vec<Header>> {
    let mut sets = BTreeSet::from([source.movable().to_vec()]);
    let mut others = Vec::from_iter(others);
    others.sort_by(|a, b| b.count.total_cmp(&a.count));
    for other in others.into_iter().map(|it| it.sequence.movable()) {
        let common =
            |set: &Vec<Header>| Vec::from_iter(set.iter().copied().filter(|it| other.contains(it)));
        if sets.len() < MAX_CANDIDATES {
            sets.extend(Vec::from_iter(sets.iter().map(common)));
        }
    }
    sets.extend(source.movable().iter().map(|header| vec![*header]));
    let (all, movable) = (source.all(), source.movable().len());
    sets.extend((movable + 1..=all.len()).map(|length| all[..length].to_vec()));
    sets
}

#[cfg(test)]
mod tests {
    use super::super::headers::sequence;
    use super::*;

    /// The set to precompile for the first of the `waiting` sources. The class is `class`, repeated
    /// up to its `size`, and 8 of its submissions have started.
    fn choice(
        waiting: &[&str],
        class: &[&str],
        size: usize,
        existing: &str,
        jobs: usize,
    ) -> String {
        let (mut demand, mut survey) = (Demand::default(), Survey::default());
        waiting.iter().for_each(|it| demand.add(&sequence(it)));
        for headers in class.iter().cycle().take(size) {
            *survey.0.entry(sequence(headers)).or_default() += 1.0;
        }
        let progress = Progress { started: 8, left: size - 8, jobs };
        let (source, existing) = (sequence(waiting[0]), sequence(existing));
        let set = demand.best_new_set(&source, &[existing.all()], &survey, progress);
        Vec::from_iter(set.iter().flatten().map(|it| it.name())).join(" ")
    }

    #[test]
    fn a_set_is_precompiled_only_if_that_saves_time() {
        let class = ["iostream map regex", "map set iostream", "map iostream", "iostream map"];
        let class = [&class[..], &["iostream map"; 4]].concat();
        assert_eq!(choice(&class, &class, 40, "new", 2), "iostream map");
        assert_eq!(choice(&class, &class, 40, "new", 32), "");
        assert_eq!(choice(&class, &class, 16, "iostream", 2), "");
        assert_eq!(choice(&class, &class, 400, "iostream map", 2), "iostream map regex");
        assert_eq!(choice(&class[..2], &class, 400, "new", 2), "", "the rest are cached");
        assert_eq!(choice(&["cstdio"; 8], &["cstdio"], 40, "new", 2), "");
        let tests = ["map gtest/gtest.h set", "map gtest/gtest.h list", "map gtest/gtest.h"];
        assert_eq!(choice(&tests, &class, 40, "new", 2), "map gtest/gtest.h");
    }
}
