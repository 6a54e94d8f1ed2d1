//! Looks for a generated input on which a program and the reference disagree, and shrinks it.

use anyhow::Result;

use super::{waves, with_cases};
use crate::course::{Assignment, Case, Suite};
use crate::diag::Diagnostic;
use crate::exec::Engine;
use crate::grading::Scope;
use crate::grading::generate::shrink::{Witness, shrink};
use crate::grading::generate::{CaseGenerator, GeneratedCase};
use crate::model::{Failure, GraderError, Status, Submission};

/// How many smaller inputs are tried for one disagreement.
const SHRINK_BUDGET: usize = 1000;

/// Generated cases for one suite, to be tried on any number of programs.
pub struct Search<'a> {
    engine: &'a Engine,
    assignment: &'a Assignment,
    /// The suite, without its own cases.
    pub suite: Suite,
    scope: Scope,
    supply: CaseGenerator<'a>,
    pub pool: Vec<GeneratedCase>,
    /// How the reference failed on each input that is left out of the pool.
    pub refused: Vec<Failure>,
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
        let supply = CaseGenerator::new(engine, assignment, suite, generate, reference)?;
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
    pub fn find(&self, work: &Submission) -> Result<Option<Witness>, GraderError> {
        let _held = self.engine.runner_for(&self.suite, work);
        waves(&self.pool, 8)
            .find_map(|wave| self.shortest_failed(work, wave).transpose())
            .transpose()
    }

    /// Of the `cases` that `work` plainly fails, the one with the shortest input.
    pub fn shortest_failed(
        &self,
        work: &Submission,
        cases: &[GeneratedCase],
    ) -> Result<Option<Witness>, GraderError> {
        let named = |(at, made): (usize, &GeneratedCase)| Case {
            name: at.to_string(),
            ..made.case.clone()
        };
        let suite = with_cases(&self.suite, cases.iter().enumerate().map(named));
        let results = self.engine.run_suite(self.assignment, &suite, work, self.scope).cases;
        let mut failed = Vec::new();
        for (made, result) in cases.iter().zip(results) {
            match result.outcome.status {
                Status::GraderError(reason) => return Err(GraderError(reason)),
                Status::Final if result.outcome.failure.is_some() => {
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
        let _held = self.engine.runner_for(&self.suite, work);
        let test = |made: &GeneratedCase| {
            let found = self.shortest_failed(work, std::slice::from_ref(made))?;
            Ok(found.map(|witness| witness.outcome))
        };
        shrink(&self.supply, witness, SHRINK_BUDGET, &test)
    }
}
