//! The small patterns that two programs can share.
//!
//! *Structure* is each short run of tokens within a statement, and each step of a variable
//! from one use to the next. Neither changes when statements are put in between.
//! *Vocabulary* is each literal, operator, keyword and library name, and about how often
//! it is used. It is what remains when a program is completely rewritten.

use std::collections::{HashMap, HashSet};

use super::files::File;
use crate::syntax::tokens::{Detail, Passage, Token};

/// The number of tokens in a run. The two ends of a statement count as tokens.
const RUN: usize = 4;

/// How many files are distinguished. Any further files count as part of the last one.
pub const MAX_FILES: usize = u32::BITS as usize;

/// One submission's features in order, each with a bit for every file that has it.
pub struct FeatureSet(pub Vec<(u32, u32)>);

impl FeatureSet {
    /// Leaves out the `starter` features, and keeps one in `stride` of the structure features.
    pub fn of(files: &[File], starter: &HashSet<u32>, stride: u32) -> Self {
        let mut found = Vec::new();
        for (at, file) in files.iter().enumerate() {
            let bit = 1 << at.min(MAX_FILES - 1);
            for_each_key(&file.passages, |key| found.push((key, bit)));
        }
        found.sort_unstable();
        let same = found.chunk_by(|a, b| a.0 == b.0);
        let merged = same.map(|same| (same[0].0, same.iter().fold(0, |all, one| all | one.1)));
        let is_kept = |key: u32| is_vocabulary(key) || (key >> 1).is_multiple_of(stride);
        let mut kept: Vec<_> =
            merged.filter(|&(key, _)| is_kept(key) && !starter.contains(&key)).collect();
        kept.shrink_to_fit();
        Self(kept)
    }
}

pub fn is_vocabulary(key: u32) -> bool {
    key & 1 == 1
}

/// Calls `found` with the key of every feature of one file.
pub fn for_each_key(passages: &[Passage], mut found: impl FnMut(u32)) {
    let mut uses: HashMap<u64, u64> = HashMap::new();
    for passage in passages {
        let mut last_use: HashMap<u64, u64> = HashMap::new();
        for statement in passage {
            runs(statement).for_each(&mut found);
            for (at, token) in statement.iter().enumerate() {
                let word = match token.detail {
                    Detail::Name(name) => {
                        let kind = |at: usize| statement.get(at).map_or(0, |token| token.kind);
                        let context = mix([kind(at.wrapping_sub(1)), kind(at + 1)]);
                        if let Some(before) = last_use.insert(name, context) {
                            found(structure([before, context]));
                        }
                        continue;
                    }
                    Detail::Text(text) => mix([token.kind, text]),
                    Detail::None => token.kind,
                };
                let times = uses.entry(word).or_default();
                *times += 1;
                if times.is_power_of_two() {
                    found(structure([word, *times]) | 1);
                }
            }
        }
    }
}

/// The key of each run of a statement. A name is identified by its first position in the run,
/// so `a * a` equals `b * b`, but not `a * b`.
pub fn runs(statement: &[Token]) -> impl Iterator<Item = u32> {
    (0..(statement.len() + 3).saturating_sub(RUN).max(1)).map(move |start| {
        let run: [_; RUN] = std::array::from_fn(|at| statement.get((start + at).wrapping_sub(1)));
        let first = |name| run.iter().position(|token| token.is_some_and(|t| t.detail == name));
        structure(run.map(|token| match token {
            Some(Token { detail: name @ Detail::Name(_), kind, .. }) => {
                mix([*kind, first(*name).unwrap_or_default() as u64])
            }
            Some(token) => token.kind,
            None => 0,
        }))
    })
}

fn structure(parts: impl IntoIterator<Item = u64>) -> u32 {
    (mix(parts) >> 32) as u32 & !1
}

/// Folds hashes into one, at far less cost than a general hasher.
pub fn mix(parts: impl IntoIterator<Item = u64>) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let fold = |all: u64, part: u64| (all.rotate_left(29) ^ part).wrapping_mul(GOLDEN);
    parts.into_iter().fold(GOLDEN, fold)
}
