//! Makes a failing input smaller, while it stays a valid input that still fails.

use std::collections::HashSet;

use anyhow::Result;

use super::{CaseGenerator, GeneratedCase, Input, Origin};
use crate::model::{Outcome, Verdict};

/// This many attempts that reach the time limit use up the whole budget.
const TIMEOUTS_ALLOWED: usize = 5;
/// Most candidates are rejected without a run. This many may be drawn for each attempt.
const CANDIDATES_PER_ATTEMPT: usize = 50;
/// How many seeds a generator program is tried with at each smaller size.
const SEEDS_PER_SIZE: u32 = 30;

/// A generated case that a program fails.
#[derive(Clone)]
pub struct FailingCase {
    pub generated: GeneratedCase,
    pub outcome: Outcome,
}

/// Runs the program on a case. Returns `None` unless the program fails it.
type Test<'a> = &'a dyn Fn(GeneratedCase) -> Result<Option<FailingCase>>;

impl CaseGenerator<'_> {
    /// The smallest failing case that is found with at most `budget` runs of `test`.
    pub fn shrink(&self, best: FailingCase, budget: usize, test: Test) -> Result<FailingCase> {
        let tried = HashSet::new();
        let mut shrinker =
            Shrinker { generator: self, test, best, tried, budget, used: 0, drawn: 0 };
        match shrinker.best.generated.origin {
            Origin::Size(size) => shrinker.by_size(size)?,
            Origin::Draws(_) => while shrinker.by_draws()? {},
        }
        Ok(shrinker.best)
    }
}

struct Shrinker<'a> {
    generator: &'a CaseGenerator<'a>,
    test: Test<'a>,
    best: FailingCase,
    tried: HashSet<String>,
    budget: usize,
    /// How much of the budget is used.
    used: usize,
    /// How many candidates have been drawn.
    drawn: usize,
}

impl Shrinker<'_> {
    /// Simplifies each draw in turn for as long as that works. Returns whether any was simplified.
    fn by_draws(&mut self) -> Result<bool> {
        let Origin::Draws(draws) = &self.best.generated.origin else { return Ok(false) };
        let mut improved = false;
        for place in draws.places() {
            'place: while let Origin::Draws(draws) = self.best.generated.origin.clone() {
                for simpler in draws.simpler(&place) {
                    if self.used >= self.budget
                        || self.drawn == self.budget * CANDIDATES_PER_ATTEMPT
                    {
                        return Ok(false);
                    }
                    self.drawn += 1;
                    if self.generator.redraw(simpler).map_or(Ok(false), |it| self.attempt(it))? {
                        improved = true;
                        continue 'place;
                    }
                }
                break;
            }
        }
        Ok(improved)
    }

    /// Only the generator knows which inputs are valid, so it is asked for smaller ones.
    fn by_size(&mut self, size: u32) -> Result<()> {
        let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / 3));
        for size in sizes.take_while(|smaller| *smaller <= size) {
            let mut found = false;
            for seed in 0..SEEDS_PER_SIZE {
                found |= self.attempt(self.generator.input(size * SEEDS_PER_SIZE + seed, size)?)?;
            }
            if found || self.used >= self.budget {
                break;
            }
        }
        Ok(())
    }

    fn attempt(&mut self, input: Input) -> Result<bool> {
        let best = &self.best.generated.draft.input;
        let smaller = (input.text.len(), &input.text) < (best.len(), best);
        if !smaller || self.used >= self.budget || !self.tried.insert(input.text.clone()) {
            return Ok(false);
        }
        self.used += 1;
        let Ok(generated) = self.generator.answer(input)? else { return Ok(false) };
        let Some(failing) = (self.test)(generated)? else { return Ok(false) };
        if failing.outcome.verdict == Verdict::TimeLimit {
            self.used += self.budget / TIMEOUTS_ALLOWED;
        }
        self.best = failing;
        Ok(true)
    }
}
