//! One suite of one submission: hands its cases to their kinds and gathers the outcomes.

use std::collections::HashMap;

use rayon::prelude::*;

use super::Scope;
use crate::compare;
use crate::course::{Assignment, Case, Kind, Suite};
use crate::exec::{self, Engine, ProgramRunner, RunError};
use crate::kinds::{call, dialogue, io};
use crate::model::text::{count, wanted_file};
use crate::model::{CaseResult, Failure, Found, Outcome, Status, Submission, SuiteResult, Verdict};

/// How many hidden failures with one cause keep their exhibits; `explain` replays the rest.
const SHOWN_OF_A_CAUSE: usize = 5;

/// A suite, and the program that a submission has for it.
pub struct SuiteContext<'a> {
    pub engine: &'a Engine,
    pub assignment: &'a Assignment,
    pub suite: &'a Suite,
    pub scope: Scope,
    pub trial: ProgramRunner<'a>,
}

/// What one kind of case found: an outcome for each case that it was given.
#[derive(Default)]
pub struct SuiteOutcome {
    pub outcomes: Vec<Outcome>,
    /// These three are as in [`SuiteResult`].
    pub function: Option<String>,
    pub rivals: Vec<String>,
    pub suite_failure: Option<Failure>,
}

type Takes = fn(&Case) -> bool;
type Examine = fn(&SuiteContext, &[&Case]) -> Result<SuiteOutcome, RunError>;

impl Engine {
    pub fn suite(
        &self,
        of: &Assignment,
        suite: &Suite,
        work: &Submission,
        scope: Scope,
    ) -> SuiteResult {
        self.run_suite(of, suite, work, scope)
    }

    pub fn run_suite(
        &self,
        assignment: &Assignment,
        suite: &Suite,
        submission: &Submission,
        scope: Scope,
    ) -> SuiteResult {
        let runs = |case: &Case| scope.hidden || !case.hidden;
        let cases: Vec<&Case> = suite.cases.iter().filter(|case| runs(case)).collect();
        let mut guess = submission.parts.get(&suite.program).and_then(|part| part.guess.clone());
        let examined = match self.runner_for(suite, submission) {
            Some(trial) => {
                guess = guess.or_else(|| exec::build_guess(trial.program()));
                let bench = SuiteContext { engine: self, assignment, suite, scope, trial };
                self.install(|| bench.examine(&cases))
            }
            None => not_found(suite, submission, cases.len()),
        };
        let SuiteOutcome { outcomes, function, rivals, suite_failure } = examined;
        let mut outcomes = outcomes.into_iter().map(|outcome| match &guess {
            Some(guess) => outcome.guessed(guess),
            None => outcome,
        });
        let mut result = |case| match runs(case).then(|| outcomes.next()).flatten() {
            Some(outcome) => case_result(case, outcome),
            None => case_result(case, Outcome::not_run(Status::Withheld)),
        };
        let mut cases: Vec<CaseResult> = suite.cases.iter().map(&mut result).collect();
        thin_out(&mut cases);
        SuiteResult {
            name: suite.name.clone(),
            program: suite.program.clone(),
            suite_failure,
            function,
            rivals,
            cases,
        }
    }
}

impl SuiteContext<'_> {
    /// Judges `cases` in parallel. Giving up depends on their order alone, never on timing.
    pub fn each(
        &self,
        cases: &[&Case],
        judge: impl Fn(&Case) -> Result<Outcome, RunError> + Sync,
    ) -> Result<Vec<Outcome>, RunError> {
        let all = |cases: &[&Case]| -> Result<Vec<Outcome>, RunError> {
            cases.par_iter().with_max_len(1).map(|case| judge(case)).collect()
        };
        let Some(patience) = self.patience() else { return all(cases) };
        let mut outcomes = Vec::new();
        for wave in cases.chunks(self.engine.jobs) {
            outcomes.extend(all(wave)?);
            let mut limits =
                (0..outcomes.len()).filter(|&at| outcomes[at].verdict == Verdict::TimeLimit);
            if let Some(last) = limits.nth(patience - 1) {
                outcomes.truncate(last + 1);
                break;
            }
        }
        outcomes.resize(cases.len(), Outcome::of(Verdict::NotRun));
        Ok(outcomes)
    }

    fn patience(&self) -> Option<usize> {
        self.scope.give_up_after.or(self.suite.give_up_after).map(|limits| limits.max(1))
    }

    fn examine(&self, cases: &[&Case]) -> SuiteOutcome {
        let unready =
            "this case expects nothing here; grade with the whole course, after `markwell record`";
        let mut all =
            SuiteOutcome { outcomes: vec![fault(unready); cases.len()], ..SuiteOutcome::default() };
        let kinds: [(Takes, Examine); 3] = [
            (|case| matches!(case.kind, Kind::Io), io::examine),
            (call::takes, call::examine),
            (|case| matches!(case.kind, Kind::Dialogue(_)), dialogue::examine),
        ];
        for (is, examine) in kinds {
            let own = cases.iter().enumerate().filter(|(_, case)| is(case));
            let (places, own): (Vec<usize>, Vec<&Case>) = own.unzip();
            if own.is_empty() {
                continue;
            }
            let part = examine(self, &own).unwrap_or_else(|halt| self.halted(halt, own.len()));
            for (place, outcome) in places.into_iter().zip(part.outcomes) {
                all.outcomes[place] = outcome;
            }
            all.function = all.function.or(part.function);
            all.rivals.extend(part.rivals);
            all.suite_failure = all.suite_failure.or(part.suite_failure);
        }
        all.suite_failure = all.suite_failure.or_else(|| self.gave_up(&all.outcomes));
        all
    }

    fn halted(&self, halt: RunError, cases: usize) -> SuiteOutcome {
        let (outcome, suite_failure) = match halt {
            RunError::GraderError(reason) => (fault(&reason.0), None),
            RunError::Build(message) => {
                let suite_failure =
                    compare::build_failure(self.trial.program().recipe.language, &message);
                (Outcome::of(Verdict::CompileError), Some(suite_failure))
            }
        };
        SuiteOutcome { outcomes: vec![outcome; cases], suite_failure, ..SuiteOutcome::default() }
    }

    fn gave_up(&self, outcomes: &[Outcome]) -> Option<Failure> {
        let skipped =
            |outcome: &&Outcome| outcome.verdict == Verdict::NotRun && outcome.status.is_final();
        let skipped =
            Some(outcomes.iter().filter(skipped).count()).filter(|skipped| *skipped > 0)?;
        let cause = format!("gave up after {}", count(self.patience()?, "time limit"));
        Some(Failure::new(cause).advise(format!("That left {} not run.", count(skipped, "case"))))
    }
}

fn fault(reason: &str) -> Outcome {
    Outcome::not_run(Status::GraderError(reason.to_owned()))
}

fn not_found(suite: &Suite, submission: &Submission, cases: usize) -> SuiteOutcome {
    let (outcome, suite_failure) =
        match submission.parts.get(&suite.program).map(|part| &part.found) {
            Some(Found::NeedsReview(reason)) => {
                (Outcome::not_run(Status::NeedsReview(reason.clone())), None)
            }
            Some(Found::GraderError(reason)) => (fault(reason), None),
            _ => {
                let advice = format!("Hand in {}.", wanted_file(&suite.program));
                (
                    Outcome::of(Verdict::Missing),
                    Some(Failure::new("the file is missing").advise(advice)),
                )
            }
        };
    SuiteOutcome { outcomes: vec![outcome; cases], suite_failure, ..SuiteOutcome::default() }
}

fn case_result(case: &Case, outcome: Outcome) -> CaseResult {
    CaseResult {
        name: case.name.clone(),
        hidden: case.hidden,
        weight: case.weight.clone(),
        tags: case.tags.clone(),
        hint: case.hint.clone().filter(|_| outcome.failure.is_some()),
        outcome,
    }
}

/// Keeps a large class's records small.
fn thin_out(cases: &mut [CaseResult]) {
    let mut shown: HashMap<String, usize> = HashMap::new();
    let settled = cases.iter_mut().filter(|case| case.hidden && case.outcome.status.is_final());
    for failure in settled.filter_map(|case| case.outcome.failure.as_mut()) {
        let shown = shown.entry(failure.cause.clone()).or_default();
        *shown += 1;
        if *shown > SHOWN_OF_A_CAUSE {
            **failure = Failure::new(std::mem::take(&mut failure.cause));
        }
    }
}
