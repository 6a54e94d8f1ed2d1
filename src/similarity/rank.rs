//! Scores all pairs, one student at a time, and keeps those to be listed.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::index::Index;
use super::score::score;

/// The most flagged pairs that a short listing keeps between a student and those after them.
pub const MAX_PARTNERS: usize = 50;

/// Scores are rounded to four decimal places.
const STEPS: u64 = 10_000;
const INDEX_BITS: u32 = 24;
const ROWS_AT_ONCE: usize = 128;

/// A pair and its score in eight bytes, which sort with the highest score first.
/// Ten thousand students make fifty million of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranked(u64);

#[derive(Clone, Copy)]
pub enum Listing {
    All,
    /// The flagged pairs, and this many of the closest others.
    FlaggedAnd(usize),
}

pub struct Ranking {
    /// The highest score first.
    pub pairs: Vec<Ranked>,
    /// How many pairs are flagged, whether listed or not.
    pub flagged: usize,
}

impl Ranked {
    fn new(a: usize, b: usize, score: f64) -> Self {
        let inverted = STEPS - (score * STEPS as f64).round() as u64;
        Self((inverted << INDEX_BITS | a as u64) << INDEX_BITS | b as u64)
    }

    pub fn a(self) -> usize {
        Self(self.0 >> INDEX_BITS).b()
    }

    pub fn b(self) -> usize {
        (self.0 % (1 << INDEX_BITS)) as usize
    }

    pub fn score(self) -> f64 {
        (STEPS - (self.0 >> (2 * INDEX_BITS))) as f64 / STEPS as f64
    }

    pub fn is_flagged(self) -> bool {
        self.score() > 0.5
    }
}

/// `a` must come before `b`.
pub fn score_pair(index: &Index, a: usize, b: usize) -> Ranked {
    Ranked::new(a, b, score(index, a, b, index.row(a)[b]))
}

/// Ranks the pairs that have one of the first `current` submissions in them.
pub fn rank(index: &Index, current: usize, listing: Listing, tick: &(dyn Fn() + Sync)) -> Ranking {
    let size = index.totals.len();
    let row = |a: usize| {
        let shared = index.row(a);
        let pairs = (a + 1..size).map(|b| Ranked::new(a, b, score(index, a, b, shared[b])));
        let mut pairs: Vec<Ranked> = pairs.collect();
        let flagged = pairs.iter().filter(|pair| pair.is_flagged()).count();
        truncate_list(&mut pairs, listing, MAX_PARTNERS);
        pairs.shrink_to_fit();
        tick();
        (pairs, flagged)
    };
    let mut ranking = Ranking { pairs: Vec::new(), flagged: 0 };
    if matches!(listing, Listing::All) {
        ranking.pairs.reserve_exact((0..current).map(|a| size - a - 1).sum());
    }
    for start in (0..current).step_by(ROWS_AT_ONCE) {
        let rows = (start..current.min(start + ROWS_AT_ONCE)).into_par_iter().map(row);
        for (pairs, flagged) in rows.collect::<Vec<_>>() {
            ranking.pairs.extend(pairs);
            ranking.flagged += flagged;
        }
        truncate_list(&mut ranking.pairs, listing, usize::MAX);
    }
    ranking.pairs.par_sort_unstable();
    ranking
}

fn truncate_list(pairs: &mut Vec<Ranked>, listing: Listing, max_flagged: usize) {
    let Listing::FlaggedAnd(max_others) = listing else { return };
    let similar = pairs.drain(..).filter(|pair| pair.score() > 0.0);
    let (flagged, others): (Vec<_>, Vec<_>) = similar.partition(|pair| pair.is_flagged());
    for (mut list, max) in [(flagged, max_flagged), (others, max_others)] {
        if list.len() > max {
            list.select_nth_unstable(max);
            list.truncate(max);
        }
        pairs.extend(list);
    }
}

/// The groups of submissions that flagged pairs connect, the largest group first.
pub fn groups(pairs: &[Ranked], size: usize) -> Vec<Vec<usize>> {
    let mut roots: Vec<usize> = (0..size).collect();
    for pair in pairs.iter().take_while(|pair| pair.is_flagged()) {
        let (a, b) = (root(&mut roots, pair.a()), root(&mut roots, pair.b()));
        roots[a.max(b)] = a.min(b);
    }
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for member in 0..size {
        groups.entry(root(&mut roots, member)).or_default().push(member);
    }
    let mut groups: Vec<_> = groups.into_values().filter(|group| group.len() > 1).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

fn root(roots: &mut [usize], mut member: usize) -> usize {
    while roots[member] != member {
        roots[member] = roots[roots[member]];
        member = roots[member];
    }
    member
}
