//! Looks for a generated input on which a program and the reference disagree, and shrinks it.

use std::collections::HashSet;

use anyhow::Result;

use super::{waves, with_cases};
use crate::course::{Assignment, Suite};
use crate::diag::Diagnostic;
use crate::model::{Failure, Fault, Outcome, Standing, Submission, Verdict};
use crate::pipeline::generate::{Input, Made, Origin, Supply};
use crate::pipeline::{Engine, Scope};

/// How many smaller inputs are tried for one disagreement.
const SHRINK_BUDGET: usize = 1000;
/// What an attempt that runs into the time limit takes from that budget.
const COST_OF_TIME_LIMIT: usize = 200;
/// How many seeds a generator program is tried with at each smaller size.
const SEEDS_OF_A_SIZE: u32 = 30;

/// Generated cases for one suite, to be tried on any number of programs.
pub struct Search<'a> {
    engine: &'a Engine,
    assignment: &'a Assignment,
    /// The suite, without its own cases.
    pub suite: Suite,
    scope: Scope,
    supply: Supply<'a>,
    pub pool: Vec<Made>,
    /// How the reference failed on each input that is left out of the pool.
    pub refused: Vec<Failure>,
}

/// A case that a program fails.
#[derive(Clone)]
pub struct Witness {
    pub made: Made,
    pub outcome: Outcome,
}

/// What to draw, and whose programs will be tried.
#[derive(Clone, Copy)]
pub struct Plan {
    /// Added to the suite's own seed.
    pub seed: u64,
    pub inputs: usize,
    pub scope: Scope,
}

impl<'a> Search<'a> {
    pub fn new(
        engine: &'a Engine,
        assignment: &'a Assignment,
        suite: &'a Suite,
        reference: &'a Submission,
        plan: Plan,
    ) -> Result<Self> {
        let generate = suite.generate.as_ref().ok_or_else(|| {
            Diagnostic::new(
                format!("`{}` does not describe its inputs", suite.name),
                "add `[generate]`",
            )
        })?;
        let supply = Supply::new(engine, assignment, suite, generate, reference)?;
        let inputs = supply.inputs(generate.seed.wrapping_add(plan.seed), plan.inputs)?;
        let (mut pool, mut refused) = (Vec::new(), Vec::new());
        for made in supply.answer(inputs)? {
            match made {
                Ok(made) => pool.push(made),
                Err(failure) => refused.push(failure),
            }
        }
        if let Some(failure) = refused.first().filter(|_| pool.is_empty()) {
            return Err(supply.unanswered(failure).into());
        }
        let scope = Scope { give_up_after: Some(1), ..plan.scope };
        Ok(Self { engine, assignment, suite: with_cases(suite, []), scope, supply, pool, refused })
    }

    /// A case of the pool that `work` fails, if there is one.
    pub fn find(&self, work: &Submission) -> Result<Option<Witness>, Fault> {
        let _held = self.engine.trial_of(&self.suite, work);
        waves(&self.pool, 8)
            .find_map(|wave| self.shortest_failed(work, wave).transpose())
            .transpose()
    }

    /// Of the `cases` that `work` plainly fails, the one with the shortest input.
    pub fn shortest_failed(
        &self,
        work: &Submission,
        cases: &[Made],
    ) -> Result<Option<Witness>, Fault> {
        let suite = with_cases(&self.suite, cases.iter().map(|made| made.case.clone()));
        let results = self.engine.suite(self.assignment, &suite, work, self.scope).cases;
        let mut failed = Vec::new();
        for (made, result) in cases.iter().zip(results) {
            match result.outcome.standing {
                Standing::Fault(reason) => return Err(Fault(reason)),
                Standing::Decided if result.outcome.failure.is_some() => {
                    failed.push((made, result.outcome))
                }
                _ => {}
            }
        }
        let shortest = failed.into_iter().min_by_key(|(made, _)| made.draft.input.len());
        Ok(shortest.map(|(made, outcome)| Witness { made: made.clone(), outcome }))
    }

    /// A witness that is as small as the budget can make it, and still a valid input.
    pub fn shrink(&self, work: &Submission, witness: Witness) -> Result<Witness> {
        let _held = self.engine.trial_of(&self.suite, work);
        let mut shrinker = Shrinker {
            search: self,
            work,
            best: witness,
            tried: HashSet::new(),
            budget: SHRINK_BUDGET,
        };
        match shrinker.best.made.origin {
            Origin::Size(size) => shrinker.by_size(size)?,
            Origin::Draws(_) => while shrinker.by_draws()? {},
        }
        Ok(shrinker.best)
    }
}

struct Shrinker<'a> {
    search: &'a Search<'a>,
    work: &'a Submission,
    best: Witness,
    tried: HashSet<String>,
    budget: usize,
}

impl Shrinker<'_> {
    /// Simplifies each draw in turn for as long as that works; tells whether any did.
    fn by_draws(&mut self) -> Result<bool> {
        let Origin::Draws(draws) = &self.best.made.origin else { return Ok(false) };
        let mut improved = false;
        for place in draws.places() {
            'place: while let Origin::Draws(draws) = self.best.made.origin.clone() {
                for simpler in draws.simpler(&place) {
                    if self.budget == 0 {
                        return Ok(false);
                    }
                    if let Some(input) = self.search.supply.redraw(simpler)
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
                found |=
                    self.attempt(self.search.supply.input(size * SEEDS_OF_A_SIZE + seed, size)?)?;
            }
            if found {
                break;
            }
        }
        Ok(())
    }

    fn attempt(&mut self, input: Input) -> Result<bool> {
        let best = &self.best.made.draft.input;
        let smaller = (input.text.len(), &input.text) < (best.len(), best);
        if !smaller || self.budget == 0 || !self.tried.insert(input.text.clone()) {
            return Ok(false);
        }
        self.budget -= 1;
        let made: Vec<Made> =
            self.search.supply.answer(vec![input])?.into_iter().flatten().collect();
        let Some(witness) = self.search.shortest_failed(self.work, &made)? else {
            return Ok(false);
        };
        if witness.outcome.verdict == Verdict::TimeLimit {
            self.budget = self.budget.saturating_sub(COST_OF_TIME_LIMIT);
        }
        self.best = witness;
        Ok(true)
    }
}
