//! Makes a failing input smaller, while it stays a valid input that still fails.

use std::collections::HashSet;

use anyhow::Result;

use super::{CaseGenerator, GeneratedCase, Input, Origin};
use crate::model::{Outcome, Verdict};

/// An attempt that runs into the time limit uses up this fraction of the attempts.
const TIMEOUTS_ALLOWED: usize = 5;
/// Most candidates are refused without a run. This many may be drawn for each attempt.
const CANDIDATES_PER_ATTEMPT: usize = 50;
/// How many seeds a generator program is tried with at each smaller size.
const SEEDS_OF_A_SIZE: u32 = 30;

/// A generated case that a program fails.
#[derive(Clone)]
pub struct Witness {
    pub made: GeneratedCase,
    pub outcome: Outcome,
}

/// Runs the program on a case, and gives the outcome if the program fails it.
pub type Test<'a> = dyn Fn(&GeneratedCase) -> Result<Option<Outcome>> + 'a;

/// The smallest witness that is found with at most `attempts` runs of `test`.
pub fn shrink(
    supply: &CaseGenerator,
    witness: Witness,
    attempts: usize,
    test: &Test,
) -> Result<Witness> {
    let mut shrinker = Shrinker {
        supply,
        test,
        best: witness,
        tried: HashSet::new(),
        attempts,
        candidates: attempts * CANDIDATES_PER_ATTEMPT,
        cost_of_timeout: attempts / TIMEOUTS_ALLOWED,
    };
    match shrinker.best.made.origin {
        Origin::Size(size) => shrinker.by_size(size)?,
        Origin::Draws(_) => while shrinker.by_draws()? {},
    }
    Ok(shrinker.best)
}

struct Shrinker<'a> {
    supply: &'a CaseGenerator<'a>,
    test: &'a Test<'a>,
    best: Witness,
    tried: HashSet<String>,
    /// These two count down.
    attempts: usize,
    candidates: usize,
    cost_of_timeout: usize,
}

impl Shrinker<'_> {
    /// Simplifies each draw in turn for as long as that works; tells whether any did.
    fn by_draws(&mut self) -> Result<bool> {
        let Origin::Draws(draws) = &self.best.made.origin else { return Ok(false) };
        let mut improved = false;
        for place in draws.places() {
            'place: while let Origin::Draws(draws) = self.best.made.origin.clone() {
                for simpler in draws.simpler(&place) {
                    if self.attempts == 0 || self.candidates == 0 {
                        return Ok(false);
                    }
                    self.candidates -= 1;
                    if let Some(input) = self.supply.redraw(simpler)
                        && self.attempt(input)?
                    {
                        improved = true;
                        continue 'place;
                    }
                }
                break;
            }
        }
        Ok(improved)
    }

    /// Only a generator knows which inputs are valid, so it is asked again, for smaller ones.
    fn by_size(&mut self, size: u32) -> Result<()> {
        let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / 3));
        for size in sizes.take_while(|smaller| *smaller <= size) {
            let mut found = false;
            for seed in 0..SEEDS_OF_A_SIZE {
                found |= self.attempt(self.supply.input(size * SEEDS_OF_A_SIZE + seed, size)?)?;
            }
            if found || self.attempts == 0 {
                break;
            }
        }
        Ok(())
    }

    fn attempt(&mut self, input: Input) -> Result<bool> {
        let best = &self.best.made.draft.input;
        let smaller = (input.text.len(), &input.text) < (best.len(), best);
        if !smaller || self.attempts == 0 || !self.tried.insert(input.text.clone()) {
            return Ok(false);
        }
        self.attempts -= 1;
        let Ok(made) = self.supply.make(input)? else { return Ok(false) };
        let Some(outcome) = (self.test)(&made)? else { return Ok(false) };
        if outcome.verdict == Verdict::TimeLimit {
            self.attempts = self.attempts.saturating_sub(self.cost_of_timeout);
        }
        self.best = Witness { made, outcome };
        Ok(true)
    }
}
