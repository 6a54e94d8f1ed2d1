//! An inverted index from features to submissions, which gives what each pair has in common.

use std::ops::Range;

use rayon::prelude::*;

use super::features::{FeatureSet, MAX_FILES, is_vocabulary};
use super::weights::{Amount, Scale};

pub struct Index {
    pub scale: Scale,
    /// The sum of each submission's features, shared or not.
    pub totals: Vec<Total>,
    /// The features that two or more submissions have, sorted by key.
    shared: Vec<Shared>,
    /// The submissions that have each shared feature: one sorted range per feature.
    holders: Vec<u32>,
    /// For each submission: the index in `shared` and the file bits of each of its shared features.
    held: Vec<Vec<(u32, u32)>>,
}

#[derive(Clone, Default)]
pub struct Total {
    pub whole: Amount,
    /// The weight of each file's structure.
    pub files: Vec<u32>,
}

struct Shared {
    key: u32,
    holders: Range<u32>,
    amount: Amount,
}

impl Index {
    /// `stride` is how many structure features each one in `sets` represents.
    pub fn new(sets: Vec<FeatureSet>, stride: u32) -> Self {
        let scale = Scale::new(sets.iter().filter(|set| !set.0.is_empty()).count());
        let mut totals = vec![Total::default(); sets.len()];
        let mut held = vec![Vec::new(); sets.len()];
        let mut entries = Vec::with_capacity(sets.iter().map(|set| set.0.len()).sum());
        for (set, holder) in sets.into_iter().zip(0_u32..) {
            entries.extend(set.0.into_iter().map(|(key, files)| (key, holder, files)));
        }
        entries.par_sort_unstable();
        let (mut shared, mut holders) = (Vec::new(), Vec::new());
        for all in entries.chunk_by(|a, b| a.0 == b.0) {
            let key = all[0].0;
            let amount = match is_vocabulary(key) {
                true => scale.vocabulary(all.len()),
                false => scale.structure(all.len(), stride),
            };
            for &(_, holder, files) in all {
                totals[holder as usize].add(amount, files);
            }
            if all.len() > 1 {
                let start = holders.len() as u32;
                for &(_, holder, files) in all {
                    holders.push(holder);
                    held[holder as usize].push((shared.len() as u32, files));
                }
                shared.push(Shared { key, holders: start..holders.len() as u32, amount });
            }
        }
        Self { scale, totals, shared, holders, held }
    }

    /// What `a` has in common with each submission after it. The other entries are zero.
    pub fn row(&self, a: usize) -> Vec<Amount> {
        let mut row = vec![Amount::default(); self.totals.len()];
        for &(position, _) in &self.held[a] {
            let Shared { holders, amount, .. } = &self.shared[position as usize];
            let holders = &self.holders[holders.start as usize..holders.end as usize];
            for &b in &holders[holders.partition_point(|&b| b as usize <= a)..] {
                row[b as usize] += *amount;
            }
        }
        row
    }

    /// What each file of `a` has in common with all of `b`.
    pub fn by_file(&self, a: usize, b: usize) -> [Amount; MAX_FILES] {
        let mut amounts = [Amount::default(); MAX_FILES];
        let mut others = self.held[b].iter().map(|(position, _)| position).peekable();
        for (position, files) in &self.held[a] {
            while others.next_if(|other| *other < position).is_some() {}
            if others.peek() == Some(&position) {
                bits(*files)
                    .for_each(|file| amounts[file] += self.shared[*position as usize].amount);
            }
        }
        amounts
    }

    /// Whether sharing this feature is evidence of copying: false if most of the class has it.
    pub fn is_evidence(&self, key: u32) -> bool {
        let found = self.shared.binary_search_by_key(&key, |shared| shared.key);
        found.ok().is_none_or(|position| self.shared[position].amount.evidence > 0)
    }
}

impl Total {
    fn add(&mut self, amount: Amount, files: u32) {
        self.whole += amount;
        for file in bits(files) {
            self.files.resize(self.files.len().max(file + 1), 0);
            self.files[file] = self.files[file].saturating_add(amount.structure);
        }
    }
}

fn bits(set: u32) -> impl Iterator<Item = usize> {
    let sets = std::iter::successors(Some(set), |set| Some(set & set.wrapping_sub(1)));
    sets.take_while(|&set| set != 0).map(|set| set.trailing_zeros() as usize)
}
