//! The score of a pair, and when it is flagged.
//!
//! Overlap alone proves nothing, since independent answers to a short exercise can be the same. So
//! a flag needs two things: most of one side is in the other, and enough of what they share is rare
//! in the class.

use super::index::{Index, Total};
use super::weights::{Amount, UNIT};

/// How much of the smaller side's structure the other must have for a flag.
const WHOLE_SHARE: f64 = 0.6;
/// The same for one file by itself, which also needs this many times as much evidence,
/// since each file is a further chance of a coincidence.
const FILE_SHARE: f64 = 0.75;
const FILE_EVIDENCE: f64 = 1.5;

/// The minimum size of a side. Without it, two unchanged copies of the starter code would match.
const MIN_STRUCTURE: f64 = 8.0;
const MIN_VOCABULARY: f64 = 1.0;

/// A pair's score, from what it shares. It is above one half if, and only if, it is flagged.
///
/// A flagged pair is ranked by its share of structure. Among the rest, vocabulary counts
/// twice as much, since any copies among them have been rewritten.
pub fn score(index: &Index, a: usize, b: usize, shared: Amount) -> f64 {
    let (one, other) = (&index.totals[a].whole, &index.totals[b].whole);
    let structure = share(shared.structure, one.structure.min(other.structure), MIN_STRUCTURE);
    let evidence = f64::from(shared.evidence) / index.scale.needed;
    let copied_file = |a, b| has_copied_file(index, &index.totals[a], &index.by_file(a, b));
    if evidence >= 1.0 && structure >= WHOLE_SHARE
        || evidence >= FILE_EVIDENCE && (copied_file(a, b) || copied_file(b, a))
    {
        return 0.5 + 0.5 * structure.max(0.01);
    }
    // Mostly the share of the smaller side, so that padding a copy helps little. The larger side
    // counts too, or a nearly empty file would be similar to all others.
    let overlap = |shared, one: u32, other: u32, min| {
        let of_smaller = share(shared, one.min(other), min);
        (of_smaller.powi(3) * share(shared, one.max(other), min)).sqrt().sqrt()
    };
    let structure = overlap(shared.structure, one.structure, other.structure, MIN_STRUCTURE);
    let vocabulary = overlap(shared.vocabulary, one.vocabulary, other.vocabulary, MIN_VOCABULARY);
    0.5 * (structure * vocabulary * vocabulary).cbrt()
}

fn has_copied_file(index: &Index, total: &Total, shared: &[Amount]) -> bool {
    total.files.iter().zip(shared).any(|(&weight, shared)| {
        f64::from(shared.evidence) >= FILE_EVIDENCE * index.scale.needed
            && share(shared.structure, weight, MIN_STRUCTURE) >= FILE_SHARE
    })
}

fn share(part: u32, whole: u32, min: f64) -> f64 {
    f64::from(part) / f64::from(whole).max(min * UNIT)
}
