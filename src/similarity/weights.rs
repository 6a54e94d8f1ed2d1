//! The weight of a feature, which depends on how few submissions have it.

use std::ops::AddAssign;

/// The weight of a feature that only one pair has. Whole numbers add up to the same sum in
/// any order, so no score depends on the number of threads.
pub const UNIT: f64 = 256.0;

/// The evidence needed for a flag, in features that only the pair has: about five lines of code. It
/// grows with the class, because more pairs can then match by chance.
const MIN_EVIDENCE: f64 = 20.0;
const EVIDENCE_PER_LOG: f64 = 6.0;
/// The threshold stops growing at this class size, since larger classes also lower the weights.
const LARGE_CLASS: f64 = 1000.0;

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

/// The weights for a class of a given size.
pub struct Scale {
    size: f64,
    pub needed: f64,
}

impl Scale {
    pub fn new(size: usize) -> Self {
        let size = size.max(2) as f64;
        let needed = MIN_EVIDENCE.max(EVIDENCE_PER_LOG * size.min(LARGE_CLASS).ln());
        Self { size, needed: UNIT * needed }
    }

    /// The amount of `times` features that `holders` submissions have.
    pub fn structure(&self, holders: usize, times: u32) -> Amount {
        let evidence = times * Self::rarity(holders, self.size / 2.0);
        Amount { structure: times * self.weight(holders), vocabulary: 0, evidence }
    }

    pub fn vocabulary(&self, holders: usize) -> Amount {
        Amount { vocabulary: self.weight(holders), ..Amount::default() }
    }

    fn weight(&self, holders: usize) -> u32 {
        Self::rarity(holders, self.size - 1.0).max(1)
    }

    /// The rarity of a feature that a pair shares: `UNIT` if no other submission has it, down to 0
    /// if `common` others do. Adding 0.5 keeps the logarithm finite.
    fn rarity(holders: usize, common: f64) -> u32 {
        let information = |others: f64| (common / (others + 0.5)).ln();
        let share = information(holders.saturating_sub(2) as f64) / information(0.0);
        (UNIT * share.max(0.0)).round() as u32
    }
}
