//! Finds submissions that look copied. It builds and runs nothing, and changes no mark.
//!
//! [`files`] selects and reads each submission's files, [`features`] extracts the small patterns
//! that two programs can share, and [`index`] records who has each. [`weights`] and [`score`] rate
//! a pair by how rare its shared features are, and [`matches`] finds the lines to show.

mod features;
mod files;
mod index;
mod matches;
mod notebook;
mod rank;
mod score;
pub mod sources;
mod weights;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use globset::GlobSet;
use rayon::prelude::*;

pub use rank::{Listing, MAX_PARTNERS, Ranked, Ranking};

use crate::model::pairs::{Pair, Problem, Similarity, Work};
use crate::model::{Files, StudentId, Submission};
use features::FeatureSet;
use index::Index;
use notebook::Handout;

/// A class with N times this much text keeps about 1/N of its features. That limits the index to a
/// few hundred MiB, and large programs have more features than they need.
const SAMPLING_BYTES: usize = 48 << 20;

/// The most pairs that are stored with their text.
const MAX_STORED: usize = 1000;

pub struct Input<'a> {
    /// The submissions of this class, followed by those of earlier years.
    pub submissions: &'a [Submission],
    /// How many of them are of this class.
    pub current: usize,
    /// Sets of files that every student was given.
    pub starters: &'a [Files],
    /// The files to leave out.
    pub ignore: &'a GlobSet,
}

pub struct Comparison<'a> {
    input: &'a Input<'a>,
    index: Index,
    /// The features of the starter code.
    starter: HashSet<u32>,
    handout: Handout,
    pub problems: Vec<Problem>,
    /// The submissions in which there was nothing to compare.
    pub empty: Vec<usize>,
}

impl<'a> Comparison<'a> {
    /// Reads every submission, calling `tick` after each.
    pub fn new(input: &'a Input<'a>, tick: &(dyn Fn() + Sync)) -> Self {
        let mut starter = HashSet::new();
        for passages in input.starters.iter().flat_map(files::starter_passages) {
            features::for_each_key(&passages, |key| starter.extend([key]));
        }
        let bytes: usize = input.submissions.iter().map(|one| files::size(one, input.ignore)).sum();
        let stride = 1 + (bytes / SAMPLING_BYTES) as u32;
        let handout = Handout::of(input.starters);
        let read = input.submissions.par_iter().map(|submission| {
            let (files, problems) = files::read(submission, input.ignore, &handout);
            tick();
            ((FeatureSet::of(&files, &starter, stride), files.is_empty()), problems)
        });
        let ((sets, empty), problems): ((Vec<_>, Vec<_>), Vec<Vec<_>>) = read.collect();
        Self {
            input,
            index: Index::new(sets, stride),
            starter,
            handout,
            problems: problems.concat(),
            empty: (0..input.current).filter(|&at| empty[at]).collect(),
        }
    }

    pub fn id(&self, submission: usize) -> &'a StudentId {
        &self.input.submissions[submission].who.id
    }

    /// Scores every pair with a student of this class in it, calling `tick` after each student.
    pub fn rank(&self, listing: Listing, tick: &(dyn Fn() + Sync)) -> Ranking {
        rank::rank(&self.index, self.input.current, listing, tick)
    }

    /// The groups of ids that flagged pairs connect, the largest group first.
    pub fn groups(&self, pairs: &[Ranked]) -> Vec<Vec<StudentId>> {
        let groups = rank::groups(pairs, self.input.submissions.len()).into_iter();
        groups.map(|group| group.into_iter().map(|at| self.id(at).to_owned()).collect()).collect()
    }

    /// The record for the review page. It has the top `pairs`, and all `reviewed` pairs whatever
    /// their score is now, so that a marker can always change an earlier decision.
    pub fn record(
        &self,
        assignment: &str,
        pairs: &[Ranked],
        reviewed: &[(&str, &str)],
    ) -> Similarity {
        let submissions = self.input.submissions;
        let positions: BTreeMap<&str, usize> =
            (0..submissions.len()).map(|at| (self.id(at).as_str(), at)).collect();
        let reviewed = reviewed.iter().filter_map(|(a, b)| {
            let (a, b) = (*positions.get(a)?, *positions.get(b)?);
            (a != b).then(|| rank::score_pair(&self.index, a.min(b), a.max(b)))
        });
        let shown: BTreeSet<Ranked> =
            pairs.iter().copied().take(MAX_STORED).chain(reviewed).collect();
        let named: BTreeSet<usize> = shown.iter().flat_map(|pair| [pair.a(), pair.b()]).collect();
        let read =
            |at: usize| (at, files::read(&submissions[at], self.input.ignore, &self.handout).0);
        let texts: BTreeMap<usize, _> = named.into_par_iter().map(read).collect();
        let is_rare = |key| self.index.is_evidence(key) && !self.starter.contains(&key);
        let pair = |pair: &Ranked| Pair {
            a: self.id(pair.a()).to_owned(),
            b: self.id(pair.b()).to_owned(),
            score: pair.score(),
            flagged: pair.is_flagged(),
            matches: matches::find(&texts[&pair.a()], &texts[&pair.b()], &self.starter, &is_rare),
        };
        let stored = shown.par_iter().map(pair).collect();
        let work = |(at, files): (usize, Vec<files::File>)| {
            let cells =
                files.iter().filter_map(|it| Some((it.path.clone(), it.cells.clone()?))).collect();
            let files = files.into_iter().map(|file| (file.path, file.text)).collect();
            (self.id(at).to_owned(), Work { earlier: at >= self.input.current, files, cells })
        };
        Similarity {
            assignment: assignment.to_owned(),
            pairs: stored,
            groups: self.groups(pairs),
            works: texts.into_iter().map(work).collect(),
            problems: self.problems.clone(),
        }
    }
}
