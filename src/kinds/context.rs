//! What a kind is given to run its cases, and what it returns.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::OnceLock;

use rayon::prelude::*;

use crate::compare::build_failure;
use crate::exec::{Engine, ProgramRunner, RunError};
use crate::memcheck::Memcheck;
use crate::model::{
    Failure, Files, GraderError, Job, Outcome, Program, Status, SuiteDetails, Verdict, text,
};
use crate::runtime::Value;

/// How much of an assignment to run, and how.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub hidden: bool,
    /// Overrides each suite's `give_up_after`.
    pub give_up_after: Option<usize>,
    /// The program is the instructor's: the reference, or a mutant of it.
    pub trusted: bool,
    /// Allows the extra runs that can send a failure to manual review.
    pub fallback: bool,
    /// Makes the memory checks that a suite asks for. A search for wrong answers needs none.
    pub memory: bool,
}

impl Scope {
    pub const GRADE: Self =
        Self { hidden: true, give_up_after: None, trusted: false, fallback: true, memory: true };
    pub const CHECK: Self = Self { hidden: false, give_up_after: Some(3), ..Self::GRADE };
    pub const TRUSTED: Self = Self { trusted: true, ..Self::GRADE };
}

/// A case as its kind sees it. It dereferences to `spec`, the kind's own data.
pub struct CaseRef<'a, K> {
    pub name: &'a str,
    pub hidden: bool,
    pub job: &'a Job,
    pub spec: &'a K,
}

impl<K> Deref for CaseRef<'_, K> {
    type Target = K;

    fn deref(&self) -> &K {
        self.spec
    }
}

/// The results of some or all cases of a suite.
#[derive(Default)]
pub struct SuiteOutcome {
    /// By case name.
    pub outcomes: HashMap<String, Outcome>,
    pub details: SuiteDetails,
    /// A failure that stopped every case, such as a compile error.
    pub suite_failure: Option<Failure>,
}

impl SuiteOutcome {
    /// `outcomes` are in the order of `cases`.
    pub fn of<K>(cases: &[CaseRef<K>], outcomes: impl IntoIterator<Item = Outcome>) -> Self {
        let outcomes = cases.iter().map(|case| case.name.to_owned()).zip(outcomes).collect();
        Self { outcomes, ..Self::default() }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.outcomes.extend(other.outcomes);
        self.details = self.details.or(other.details);
        self.suite_failure = self.suite_failure.or(other.suite_failure);
        self
    }
}

impl From<GraderError> for Outcome {
    fn from(error: GraderError) -> Self {
        Self::not_run(Status::GraderError(error.0))
    }
}

/// The first grader error among the outcomes, as an error.
pub fn require_graded<'a>(all: impl IntoIterator<Item = &'a Outcome>) -> Result<(), GraderError> {
    let error = all.into_iter().find_map(|outcome| outcome.status.grader_error());
    error.map_or(Ok(()), |reason| Err(GraderError(reason.to_owned())))
}

/// The instructor's checker or examiner could not run. That is never the student's error.
pub fn helper_failed(role: &str, error: RunError) -> GraderError {
    match error {
        RunError::GraderError(error) => error,
        RunError::Build(message) => {
            GraderError(format!("the {role} does not compile: {}", text::excerpt(&message)))
        }
    }
}

/// What is read from the reference solution once, for all submissions.
#[derive(Default)]
pub struct ReferenceFacts {
    /// The built-in names that it defines: for a program, and for a notebook.
    pub(super) redefined: [OnceLock<Value>; 2],
}

/// One submission's program for one suite.
pub struct SuiteContext<'a> {
    pub engine: &'a Engine,
    pub runner: ProgramRunner<'a>,
    /// The files of the reference solution.
    pub reference: &'a Files,
    pub reference_facts: &'a ReferenceFacts,
    /// Its program, if it has one and a case of the suite needs it.
    pub reference_runner: Option<ProgramRunner<'a>>,
    /// With the suite's own `give_up_after` filled in.
    pub scope: Scope,
}

impl SuiteContext<'_> {
    /// The memory checker for `program`, if the suite and the scope ask for one.
    pub fn memcheck(&self, program: &Program) -> Option<Memcheck<'_>> {
        self.scope.memory.then(|| Memcheck::of(self.engine, program))?
    }

    /// Calls `run` unless there are no `cases`. Its error becomes the outcome of each of them.
    pub fn run_group<K>(
        &self,
        cases: &[CaseRef<K>],
        run: impl FnOnce(&SuiteContext, &[CaseRef<K>]) -> Result<SuiteOutcome, RunError>,
    ) -> SuiteOutcome {
        let (outcome, suite_failure) = match (!cases.is_empty()).then(|| run(self, cases)) {
            None => return SuiteOutcome::default(),
            Some(Ok(outcome)) => return outcome,
            Some(Err(RunError::GraderError(error))) => (error.into(), None),
            Some(Err(RunError::Build(message))) => {
                let failure = build_failure(self.runner.program().recipe.language, &message);
                (Outcome::of(Verdict::CompileError), Some(failure))
            }
        };
        SuiteOutcome { suite_failure, ..SuiteOutcome::of(cases, std::iter::repeat(outcome)) }
    }

    /// Runs `cases` in parallel. Giving up depends only on their order, never on timing.
    pub fn run_each<C: Sync>(
        &self,
        cases: &[C],
        run: impl Fn(&C) -> Result<Outcome, RunError> + Sync,
    ) -> Result<Vec<Outcome>, RunError> {
        let run_all = |cases: &[C]| -> Result<Vec<Outcome>, RunError> {
            cases.par_iter().with_max_len(1).map(&run).collect()
        };
        let Some(allowed) = self.scope.give_up_after else { return run_all(cases) };
        let mut outcomes = Vec::new();
        for batch in cases.chunks(self.engine.jobs) {
            outcomes.extend(run_all(batch)?);
            let mut timeouts =
                (0..outcomes.len()).filter(|&at| outcomes[at].verdict == Verdict::TimeLimit);
            if let Some(last) = timeouts.nth(allowed.saturating_sub(1)) {
                outcomes.truncate(last + 1);
                break;
            }
        }
        outcomes.resize(cases.len(), Outcome::of(Verdict::NotRun));
        Ok(outcomes)
    }
}
