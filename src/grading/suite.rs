//! Runs one suite on one submission, and matches the outcomes to its cases by name.

use std::collections::HashMap;

use crate::course::{Assignment, Suite};
use crate::exec::Engine;
use crate::kinds::{self, Case, Readiness, Scope, SuiteContext, SuiteOutcome};
use crate::languages;
use crate::model::text::{count, wanted_file};
use crate::model::{CaseResult, Failure, Found, Outcome, Status, Submission, SuiteResult, Verdict};

/// How many hidden failures with one cause keep their evidence. `explain` replays the rest.
const KEPT_PER_CAUSE: usize = 5;

impl Engine {
    /// What the suite's cases run in, if the submission has the suite's program.
    pub fn suite_context<'a>(
        &'a self,
        assignment: &'a Assignment,
        suite: &Suite,
        submission: &Submission,
        scope: Scope,
    ) -> Option<SuiteContext<'a>> {
        let runner = self.runner_for(suite, submission)?;
        let scope = Scope { give_up_after: scope.give_up_after.or(suite.give_up_after), ..scope };
        Some(SuiteContext { engine: self, runner, reference: &assignment.reference, scope })
    }

    /// The result has one entry for each case of the suite, in the same order.
    pub fn run_suite(
        &self,
        assignment: &Assignment,
        suite: &Suite,
        submission: &Submission,
        scope: Scope,
    ) -> SuiteResult {
        let in_scope = |case: &Case| scope.hidden || !case.hidden;
        let cases: Vec<&Case> = suite.cases.iter().filter(|case| in_scope(case)).collect();
        let mut guess = submission.parts.get(&suite.program).and_then(|part| part.guess.clone());
        let mut found = match self.suite_context(assignment, suite, submission, scope) {
            Some(context) => {
                let program = context.runner.program();
                guess =
                    guess.or_else(|| languages::get(program.recipe.language).build_guess(program));
                let mut found = self.install(|| kinds::run(&context, &cases));
                found.suite_failure = found.suite_failure.take().or(gave_up(&found, context.scope));
                found
            }
            None => not_found(suite, submission, &cases),
        };
        let mut outcome_of = |case: &Case| {
            if !in_scope(case) {
                return Outcome::not_run(Status::Withheld);
            }
            let outcome = found.outcomes.remove(&case.name).unwrap_or_else(|| no_result(case));
            guess.iter().fold(outcome, Outcome::guessed)
        };
        let mut cases: Vec<CaseResult> =
            suite.cases.iter().map(|case| case_result(case, outcome_of(case))).collect();
        drop_repeated_evidence(&mut cases);
        SuiteResult {
            name: suite.name.clone(),
            program: suite.program.clone(),
            suite_failure: found.suite_failure,
            details: found.details,
            cases,
        }
    }
}

/// A case with no result is not graded. It never counts as failed.
fn no_result(case: &Case) -> Outcome {
    let reason = match case.kind.readiness() {
        Readiness::Ready => "Markwell got no result for this case; please report this as a bug",
        Readiness::Unrecorded | Readiness::Withheld => {
            "this case expects nothing here; grade with the whole course, after `markwell record`"
        }
    };
    Outcome::not_run(Status::GraderError(reason.to_owned()))
}

fn gave_up(found: &SuiteOutcome, scope: Scope) -> Option<Failure> {
    let cause = format!("gave up after {}", count(scope.give_up_after?, "time limit"));
    let is_skipped = |it: &&Outcome| it.verdict == Verdict::NotRun && it.status.is_final();
    let skipped = found.outcomes.values().filter(is_skipped).count();
    (skipped > 0).then(|| {
        Failure::new(cause).advise(format!("That left {} not run.", count(skipped, "case")))
    })
}

fn not_found(suite: &Suite, submission: &Submission, cases: &[&Case]) -> SuiteOutcome {
    let mut result = SuiteOutcome::default();
    let outcome = match submission.parts.get(&suite.program).map(|part| part.found.clone()) {
        Some(Found::NeedsReview(reason)) => Outcome::not_run(Status::NeedsReview(reason)),
        Some(Found::GraderError(reason)) => Outcome::not_run(Status::GraderError(reason)),
        _ => {
            let advice = format!("Hand in {}.", wanted_file(&suite.program));
            result.suite_failure = Some(Failure::new("the file is missing").advise(advice));
            Outcome::of(Verdict::Missing)
        }
    };
    result.outcomes.extend(cases.iter().map(|case| (case.name.clone(), outcome.clone())));
    result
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

/// Keeps a large class's results small.
fn drop_repeated_evidence(cases: &mut [CaseResult]) {
    let mut shown: HashMap<String, usize> = HashMap::new();
    let hidden = cases.iter_mut().filter(|case| case.hidden && case.outcome.status.is_final());
    for failure in hidden.filter_map(|case| case.outcome.failure.as_mut()) {
        let shown = shown.entry(failure.cause.clone()).or_default();
        *shown += 1;
        if *shown > KEPT_PER_CAUSE {
            **failure = Failure::new(std::mem::take(&mut failure.cause));
        }
    }
}
