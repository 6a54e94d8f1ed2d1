//! What a shared feature is worth, and when a pair is flagged.
//!
//! A share alone proves nothing, since independent answers to a short exercise can be the
//! same. So a flag takes both: most of one side is in the other, and what they share holds
//! enough that few others in the class have.

use std::ops::AddAssign;

use super::index::{Index, Total};

/// The worth of a feature that one pair alone has. Whole numbers add up to the same sum in
/// any order, so no score depends on the number of threads.
const UNIT: f64 = 256.0;

/// How much of the smaller side's structure the other must have for a flag.
const WHOLE_SHARE: f64 = 0.6;
/// The same for one file by itself, which must also bring this much more evidence,
/// since each file is a further chance of a coincidence.
const FILE_SHARE: f64 = 0.75;
const FILE_EVIDENCE: f64 = 1.5;

/// The evidence for a flag, in features that only the pair has: some five lines of code.
/// It grows with the class, as the number of pairs that could agree by chance does.
const LEAST_EVIDENCE: f64 = 20.0;
const EVIDENCE_PER_LOG: f64 = 6.0;
/// A feature is worth less in a larger class too, and beyond this size that is caution enough.
const LARGE_CLASS: f64 = 1000.0;

/// No side counts as having less than this, or two who added nothing would be wholly alike.
const LEAST_STRUCTURE: f64 = 8.0;
const LEAST_VOCABULARY: f64 = 1.0;

/// A sum over features.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amount {
    pub structure: u32,
    pub vocabulary: u32,
    pub evidence: u32,
}

impl AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        self.structure = self.structure.saturating_add(other.structure);
        self.vocabulary = self.vocabulary.saturating_add(other.vocabulary);
        self.evidence = self.evidence.saturating_add(other.evidence);
    }
}

/// The worth of features in a class of some size.
pub struct Scale {
    size: f64,
    needed: f64,
}

impl Scale {
    pub fn new(size: usize) -> Self {
        let size = size.max(2) as f64;
        let needed = LEAST_EVIDENCE.max(EVIDENCE_PER_LOG * size.min(LARGE_CLASS).ln());
        Self { size, needed: UNIT * needed }
    }

    /// The amount of `times` features that `holders` submissions have.
    pub fn structure(&self, holders: usize, times: u32) -> Amount {
        let evidence = Self::surprise(holders, self.size / 2.0);
        Amount {
            structure: times * self.weight(holders),
            vocabulary: 0,
            evidence: times * evidence,
        }
    }

    pub fn vocabulary(&self, holders: usize) -> Amount {
        Amount { vocabulary: self.weight(holders), ..Amount::default() }
    }

    fn weight(&self, holders: usize) -> u32 {
        Self::surprise(holders, self.size - 1.0).max(1)
    }

    /// How surprising it is that a pair has a feature, given how many others do: from `UNIT`
    /// where none does, down to 0 where `commonplace` do. Half a holder keeps it finite.
    fn surprise(holders: usize, commonplace: f64) -> u32 {
        let information = |others: f64| (commonplace / (others + 0.5)).ln();
        let share = information(holders.saturating_sub(2) as f64) / information(0.0);
        (UNIT * share.max(0.0)).round() as u32
    }
}

/// A pair's score, from what it shares. It is above one half if, and only if, it is flagged.
///
/// A flagged pair is ranked by its share of structure. Among the rest, vocabulary counts
/// twice as much, since the copies that are left there are those that were rebuilt.
pub fn score(index: &Index, a: usize, b: usize, shared: Amount) -> f64 {
    let (one, other) = (&index.totals[a].whole, &index.totals[b].whole);
    let structure = share(shared.structure, one.structure.min(other.structure), LEAST_STRUCTURE);
    let evidence = f64::from(shared.evidence) / index.scale.needed;
    let copied_file = |a, b| has_copied_file(index, &index.totals[a], &index.by_file(a, b));
    if evidence >= 1.0 && structure >= WHOLE_SHARE
        || evidence >= FILE_EVIDENCE && (copied_file(a, b) || copied_file(b, a))
    {
        return 0.5 + 0.5 * structure.max(0.01);
    }
    // Mostly of the smaller side, so that padding helps little; but not wholly,
    // or a stub would be like everyone.
    let likeness = |shared, one: u32, other: u32, least| {
        let of_smaller = share(shared, one.min(other), least);
        (of_smaller.powi(3) * share(shared, one.max(other), least)).sqrt().sqrt()
    };
    let structure = likeness(shared.structure, one.structure, other.structure, LEAST_STRUCTURE);
    let vocabulary =
        likeness(shared.vocabulary, one.vocabulary, other.vocabulary, LEAST_VOCABULARY);
    0.5 * (structure * vocabulary * vocabulary).cbrt()
}

fn has_copied_file(index: &Index, total: &Total, shared: &[Amount]) -> bool {
    total.files.iter().zip(shared).any(|(&weight, shared)| {
        f64::from(shared.evidence) >= FILE_EVIDENCE * index.scale.needed
            && share(shared.structure, weight, LEAST_STRUCTURE) >= FILE_SHARE
    })
}

fn share(part: u32, whole: u32, least: f64) -> f64 {
    f64::from(part) / f64::from(whole).max(least * UNIT)
}
