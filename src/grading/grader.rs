//! Runs one suite on one submission, and matches the outcomes to its cases by name.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use rayon::prelude::*;

use crate::course::{Assignment, Suite};
use crate::exec::{Engine, ProgramRunner};
use crate::kinds::{self, Case, Readiness, ReferenceFacts, Scope, SuiteContext, SuiteOutcome};
use crate::model::text::{count, describe_pattern};
use crate::model::{
    CaseResult, Failure, Found, Outcome, Program, Status, Submission, SuiteResult, Verdict,
};
use crate::{intake, languages};

/// How many hidden failures with one cause keep their evidence. `explain` replays the rest.
const KEPT_PER_CAUSE: usize = 5;

/// An assignment, and the engine that runs its programs.
pub struct Grader<'a> {
    pub engine: &'a Engine,
    pub assignment: &'a Assignment,
    /// The reference solution. It has no files if the assignment has none.
    pub reference: Submission,
    reference_facts: ReferenceFacts,
    /// Its program for each suite of the assignment, once that is needed.
    reference_programs: Vec<OnceLock<Option<Program>>>,
}

impl<'a> Grader<'a> {
    pub fn new(engine: &'a Engine, assignment: &'a Assignment) -> Self {
        let files = assignment.reference.clone();
        let reference = intake::of_files("reference", files, &assignment.rubric);
        let reference_programs = assignment.suites.iter().map(|_| OnceLock::new()).collect();
        let reference_facts = ReferenceFacts::default();
        Self { engine, assignment, reference, reference_facts, reference_programs }
    }

    /// Maps `items` on the engine's threads, with one task for each item.
    pub fn par_map<I, R: Send, C>(&self, items: I, map: impl Fn(I::Item) -> R + Send + Sync) -> C
    where
        I: IntoParallelIterator<Iter: IndexedParallelIterator> + Send,
        C: FromParallelIterator<R> + Send,
    {
        self.engine.install(|| items.into_par_iter().with_max_len(1).map(map).collect())
    }

    /// While the result is alive, no program of `work` is built twice or given the same job twice.
    pub fn keep_builds(&self, work: &Submission) -> Vec<ProgramRunner<'a>> {
        let suites = self.assignment.suites.iter();
        suites.filter_map(|suite| self.engine.runner_for(suite, work)).collect()
    }

    /// The version of each toolchain that the assignment needs and this machine has.
    pub fn toolchains(&self) -> BTreeMap<String, String> {
        let suites = self.assignment.suites.iter();
        let found = suites.filter_map(|suite| self.engine.runner().toolchain(&suite.recipe).ok());
        // A suite that only reads a document has no tools.
        let found = found.filter(|toolchain| !toolchain.version.is_empty());
        found.map(|toolchain| (toolchain.name.to_string(), toolchain.version.clone())).collect()
    }

    /// `None` if `work` does not have the suite's program.
    pub fn context(
        &self,
        suite: &Suite,
        work: &Submission,
        scope: Scope,
    ) -> Option<SuiteContext<'_>> {
        let runner = self.engine.runner_for(suite, work)?;
        let scope = Scope { give_up_after: scope.give_up_after.or(suite.give_up_after), ..scope };
        let is_needed = suite.cases.iter().any(|case| case.kind.needs_reference());
        Some(SuiteContext {
            engine: self.engine,
            runner,
            reference: &self.assignment.reference,
            reference_facts: &self.reference_facts,
            reference_runner: is_needed.then(|| self.reference_runner(suite)).flatten(),
            scope,
        })
    }

    fn reference_runner(&self, suite: &Suite) -> Option<ProgramRunner<'a>> {
        let assemble = || self.engine.runner_for(suite, &self.reference);
        // A search for failing inputs makes suites of its own.
        let at = self.assignment.suites.iter().position(|it| std::ptr::eq(it, suite));
        let Some(known) = at.map(|at| &self.reference_programs[at]) else { return assemble() };
        let program = known.get_or_init(|| assemble().map(|runner| runner.program().clone()));
        program.clone().map(|program| self.engine.program_runner(program))
    }

    /// The result has one entry for each case of the suite, in the same order.
    pub fn run_suite(&self, suite: &Suite, work: &Submission, scope: Scope) -> SuiteResult {
        let in_scope = |case: &Case| scope.hidden || !case.hidden;
        let cases: Vec<&Case> = suite.cases.iter().filter(|case| in_scope(case)).collect();
        let mut guess = work.parts.get(&suite.program).and_then(|part| part.guess.clone());
        let mut found = match self.context(suite, work, scope) {
            Some(context) => {
                let program = context.runner.program();
                let language = languages::get(program.recipe.language);
                guess = guess.or_else(|| language.build_guess(program));
                let peers = || {
                    let suites = self.assignment.suites.iter();
                    let suites = suites.filter(|it| has_same_program(it, suite));
                    suites.flat_map(|it| &it.cases).filter(|it| in_scope(it)).collect()
                };
                let mut found = self.engine.install(|| kinds::run(&context, &cases, peers));
                found.suite_failure = found.suite_failure.take().or(gave_up(&found, context.scope));
                found
            }
            None => not_found(suite, work, &cases),
        };
        let result = |case: &Case| {
            let mut outcome = Outcome::not_run(Status::Withheld);
            if in_scope(case) {
                outcome = found.outcomes.remove(&case.name).unwrap_or_else(|| no_result(case));
                outcome = guess.iter().fold(outcome, Outcome::guessed);
            }
            let hint = case.hint.clone().filter(|_| outcome.failure.is_some());
            let (name, weight, tags) = (case.name.clone(), case.weight.clone(), case.tags.clone());
            CaseResult { name, hidden: case.hidden, weight, tags, hint, outcome }
        };
        let mut cases: Vec<CaseResult> = suite.cases.iter().map(result).collect();
        drop_repeated_evidence(&mut cases);
        let SuiteOutcome { suite_failure, details, .. } = found;
        let (name, program) = (suite.name.clone(), suite.program.clone());
        SuiteResult { name, program, suite_failure, details, cases }
    }
}

fn has_same_program(a: &Suite, b: &Suite) -> bool {
    a.program == b.program && a.recipe == b.recipe && a.support == b.support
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
    let advice = format!("Markwell skipped {}.", count(skipped, "case"));
    (skipped > 0).then(|| Failure::new(cause).advise(advice))
}

fn not_found(suite: &Suite, work: &Submission, cases: &[&Case]) -> SuiteOutcome {
    let mut result = SuiteOutcome::default();
    let outcome = match work.parts.get(&suite.program).map(|part| part.found.clone()) {
        Some(Found::NeedsReview(reason)) => Outcome::not_run(Status::NeedsReview(reason)),
        Some(Found::GraderError(reason)) => Outcome::not_run(Status::GraderError(reason)),
        _ => {
            let advice = format!("Submit {}.", describe_pattern(&suite.program));
            result.suite_failure = Some(Failure::new("the file is missing").advise(advice));
            Outcome::of(Verdict::Missing)
        }
    };
    result.outcomes.extend(cases.iter().map(|case| (case.name.clone(), outcome.clone())));
    result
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
