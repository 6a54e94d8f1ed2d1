//! Looks for a generated input on which a program and the reference disagree, and shrinks it.

use anyhow::{Context, Result};

use super::batches;
use crate::course::Suite;
use crate::grading::generate::shrink::FailingCase;
use crate::grading::generate::{CaseGenerator, GeneratedCase};
use crate::grading::{Grader, Scope};
use crate::kinds::{Case, require_graded};
use crate::model::{Failure, GraderError, Submission};

/// How many smaller inputs are tried for one disagreement.
const SHRINK_BUDGET: usize = 1000;

/// Generated cases for one suite, to be tried on any number of programs.
pub struct Search<'a> {
    grader: &'a Grader<'a>,
    /// The suite, without its own cases.
    suite: Suite,
    scope: Scope,
    generator: CaseGenerator<'a>,
    pub pool: Vec<GeneratedCase>,
    /// How the reference failed on each input that is left out of the pool.
    pub unanswered: Vec<Failure>,
}

/// Which inputs to draw, and how to run programs on them.
#[derive(Clone, Copy)]
pub struct Plan {
    /// Added to the suite's own seed.
    pub seed: u64,
    pub inputs: usize,
    pub scope: Scope,
}

impl<'a> Search<'a> {
    pub fn new(grader: &'a Grader, suite: &'a Suite, plan: Plan) -> Result<Self> {
        let generate = suite.generate.as_ref().context("the suite has no `[generate]` table")?;
        let generator = CaseGenerator::new(grader, suite, generate)?;
        let (mut pool, mut unanswered) = (Vec::new(), Vec::new());
        for answered in generator.cases(generate.seed.wrapping_add(plan.seed), plan.inputs)? {
            match answered {
                Ok(generated) => pool.push(generated),
                Err(failure) => unanswered.push(failure),
            }
        }
        if let Some(failure) = unanswered.first().filter(|_| pool.is_empty()) {
            return Err(generator.unanswered(failure));
        }
        let scope = Scope { give_up_after: Some(1), ..plan.scope };
        Ok(Self { grader, suite: suite.with_cases([]), scope, generator, pool, unanswered })
    }

    /// A case of the pool that `work` fails, if there is one.
    pub fn find(&self, work: &Submission) -> Result<Option<FailingCase>, GraderError> {
        let _build = self.grader.engine.runner_for(&self.suite, work);
        let mut results = batches(&self.pool, 8).map(|batch| self.shortest_failed(work, batch));
        results.find_map(Result::transpose).transpose()
    }

    /// Of the `cases` that `work` fails with a final verdict, the one with the shortest input.
    pub fn shortest_failed(
        &self,
        work: &Submission,
        cases: &[GeneratedCase],
    ) -> Result<Option<FailingCase>, GraderError> {
        let named = (1..).zip(cases).map(|(n, it)| Case { name: n.to_string(), ..it.case.clone() });
        let scope = Scope { memory: false, ..self.scope };
        let results = self.grader.run_suite(&self.suite.with_cases(named), work, scope).cases;
        require_graded(results.iter().map(|result| &result.outcome))?;
        let outcomes = cases.iter().zip(results.into_iter().map(|result| result.outcome));
        let failed = outcomes.filter(|(_, it)| it.status.is_final() && it.failure.is_some());
        let shortest = failed.min_by_key(|(generated, _)| generated.draft.input.len());
        Ok(shortest.map(|(case, outcome)| FailingCase { generated: case.clone(), outcome }))
    }

    /// The smallest valid failing case that is found within the budget.
    pub fn shrink(&self, work: &Submission, failing: FailingCase) -> Result<FailingCase> {
        let _build = self.grader.engine.runner_for(&self.suite, work);
        let test = |generated| Ok(self.shortest_failed(work, &[generated])?);
        self.generator.shrink(failing, SHRINK_BUDGET, &test)
    }
}
