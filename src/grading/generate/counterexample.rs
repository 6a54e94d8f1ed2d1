//! Finds a small failing input to show to a student who fails only hidden cases.
//!
//! The search reads a finished record and changes no outcome. Its limits are counts of runs, and
//! no student's search uses another's results, so it finds the same input however the class is
//! split or scheduled.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use super::shrink::{Witness, shrink};
use super::{CaseGenerator, GeneratedCase, MAX_SIZE};
use crate::course::generate::{Generate, Slot, Source, infer};
use crate::course::{Assignment, Case, Suite};
use crate::exec::{Engine, ProgramRunner, RunError};
use crate::grading::Scope;
use crate::grading::answer::{self, helper_error};

use crate::model::{
    CaseInput, Counterexample, Digest, Failure, GraderError, Outcome, Role, Status, Submission,
    SubmissionResult, SuiteResult, Verdict, text,
};

/// How many inputs are drawn for a suite. A program is run on each until it fails one.
const INPUTS: u32 = 400;
/// How many smaller inputs are then tried.
const SHRINK_ATTEMPTS: usize = 300;
/// The search is given up once the reference has failed on this many inputs.
const MAX_REFUSALS: usize = 100;
/// A longer input is never tried.
const MAX_TRIED_BYTES: usize = 32 << 10;
/// A longer input is not shown.
const MAX_INPUT_BYTES: usize = 4 << 10;
/// Outputs are cut to this length.
const MAX_OUTPUT_BYTES: usize = 64 << 10;
/// Mixed into the suite's seed, so that the inputs are not those of its generated cases.
const SEED: u64 = 0x636f_756e_7465_7273;

/// Adds counterexamples to `records`, which are in the order of `submissions`.
/// Returns a warning for each search that could not be made.
pub fn add(
    engine: &Engine,
    assignment: &Assignment,
    submissions: &[Submission],
    records: &mut [SubmissionResult],
    scope: Scope,
) -> Vec<String> {
    let mut warnings = Vec::new();
    if !scope.hidden || scope.trusted {
        return warnings;
    }
    for suite in assignment.suites.iter().filter(|suite| suite.counterexample) {
        if let Err(error) = add_for_suite(engine, assignment, suite, submissions, records) {
            let (name, error) = (&suite.name, error.to_string());
            let reason = error.lines().next().unwrap_or_default();
            warnings.push(format!("some counterexamples for `{name}` are missing: {reason}"));
        }
    }
    warnings
}

fn add_for_suite(
    engine: &Engine,
    assignment: &Assignment,
    suite: &Suite,
    submissions: &[Submission],
    records: &mut [SubmissionResult],
) -> Result<()> {
    let mut students: Vec<_> = submissions.iter().zip(records).collect();
    students.retain(|(_, record)| record.suite(&suite.name).is_some_and(fails_only_hidden));
    if students.is_empty() {
        return Ok(());
    }
    let reference = answer::reference(assignment);
    ensure!(
        engine.runner_for(suite, &reference).is_some(),
        "there is no reference solution; save {} in reference/{}/",
        text::wanted_file(&suite.program),
        assignment.id
    );
    let generate =
        suite.generate.clone().or_else(|| infer(&suite.cases, &suite.blank, &assignment.reference));
    let generate = generate.with_context(|| {
        let file = format!("testcases/{}/{}.toml", assignment.id, suite.name);
        format!("the cases don't show what a valid input is; add a `[generate]` table to {file}")
    })?;
    let search = Search::new(engine, assignment, suite, &generate, &reference)?;
    let search_for = |(work, record): (&Submission, &mut SubmissionResult)| {
        let function =
            record.suite(&suite.name).and_then(|result| result.function().map(str::to_owned));
        let Some(trial) = engine.runner_for(suite, work) else { return Ok(()) };
        record.counterexamples.extend(search.cached(&Subject { work, trial, function })?);
        Ok(())
    };
    let results: Vec<Result<()>> =
        engine.install(|| students.into_par_iter().with_max_len(1).map(search_for).collect());
    results.into_iter().collect()
}

fn fails_only_hidden(result: &SuiteResult) -> bool {
    let mut not_passed = result.cases.iter().filter(|case| !case.outcome.passed());
    not_passed.clone().all(|case| case.hidden) && not_passed.any(|case| has_failed(&case.outcome))
}

fn has_failed(outcome: &Outcome) -> bool {
    outcome.is_final_failure() && outcome.failure.is_some()
}

/// One student's program.
struct Subject<'a> {
    work: &'a Submission,
    trial: ProgramRunner<'a>,
    /// The function that was graded, where the suite lets it have any name.
    function: Option<String>,
}

/// What the searches of one suite share.
struct Search<'a> {
    engine: &'a Engine,
    assignment: &'a Assignment,
    /// The suite with only the cases that must run beside a generated one.
    suite: Suite,
    slot: Slot,
    /// Inferred inputs may be invalid, so the reference may fail on any number of them.
    max_refusals: usize,
    reference: &'a Submission,
    supply: CaseGenerator<'a>,
    /// The seed and size of each input to try, shortest input first.
    pool: Vec<(u32, u32)>,
    /// The inputs of the hidden cases, by [`input_key`]. Suites often share inputs, so those of
    /// the whole assignment count.
    hidden: HashSet<String>,
    /// Changes whenever the result for an unchanged program could.
    cache_key: Digest,
}

impl<'a> Search<'a> {
    fn new(
        engine: &'a Engine,
        assignment: &'a Assignment,
        suite: &'a Suite,
        generate: &'a Generate,
        reference: &'a Submission,
    ) -> Result<Self> {
        let supply = CaseGenerator::new(engine, assignment, suite, generate, reference)?;
        let pool = engine.install(|| pool(&supply, generate.seed))?;
        let cases = assignment.suites.iter().flat_map(|suite| &suite.cases);
        let hidden = cases.filter(|case| case.hidden).map(|case| input_key(generate.slot, case));
        let mut probe = suite.clone();
        // A function of any name is recognised by the suite's own cases.
        probe
            .cases
            .retain(|case| case.kind.needs_whole_group() && case.kind.normalized_call().is_some());
        probe.give_up_after = None;
        let course = (&assignment.helpers, &assignment.reference, &assignment.rubric_file);
        let toolchains = engine.toolchains(assignment);
        Ok(Self {
            engine,
            assignment,
            suite: probe,
            slot: generate.slot,
            max_refusals: match generate.source {
                Source::Inferred(_) => pool.len(),
                _ => pool.len().min(MAX_REFUSALS),
            },
            reference,
            supply,
            pool,
            hidden: hidden.collect(),
            cache_key: Digest::of_value(&("counterexample", &suite.name, course, toolchains)),
        })
    }

    /// The result of [`Self::find`], which is kept with the program's runs.
    fn cached(&self, subject: &Subject) -> Result<Option<Counterexample>> {
        // As JSON, because the cache's own format can't leave out empty fields.
        let find = || {
            let json = self.find(subject).and_then(|found| Ok(serde_json::to_string(&found)?));
            json.map_err(|error| RunError::GraderError(GraderError(error.to_string())))
        };
        let json = subject.trial.remember(&self.cache_key, find);
        let json = json.map_err(|halt| helper_error(halt, &subject.trial.program().main))?;
        Ok(serde_json::from_str(&json)?)
    }

    fn find(&self, subject: &Subject) -> Result<Option<Counterexample>> {
        let Some(mut witness) = self.first_failure(subject)? else { return Ok(None) };
        // Shrinking a slow run would end at an input that fails only on some days.
        if witness.outcome.verdict != Verdict::TimeLimit {
            let test = |made: &GeneratedCase| self.test(subject, made);
            let smaller = shrink(&self.supply, witness.clone(), SHRINK_ATTEMPTS, &test)?;
            witness = if self.is_shown(subject, &smaller)? { smaller } else { witness };
        }
        if !self.is_shown(subject, &witness)? {
            return Ok(None);
        }
        self.describe(subject, witness)
    }

    fn first_failure(&self, subject: &Subject) -> Result<Option<Witness>> {
        let mut refusals = Vec::new();
        for wave in self.pool.chunks(self.engine.jobs) {
            let attempt = |&(seed, size): &(u32, u32)| -> Result<Result<_, Failure>> {
                Ok(match self.supply.make(self.supply.input(seed, size)?)? {
                    Ok(made) => {
                        Ok(self.test(subject, &made)?.map(|outcome| Witness { made, outcome }))
                    }
                    Err(refusal) => Err(refusal),
                })
            };
            for result in wave.par_iter().map(attempt).collect::<Vec<_>>() {
                match result? {
                    Ok(Some(witness)) => return Ok(Some(witness)),
                    Ok(None) => {}
                    Err(refusal) => refusals.push(refusal),
                }
                if refusals.len() >= self.max_refusals {
                    return Err(self.supply.unanswered(&refusals[0]).into());
                }
            }
        }
        Ok(None)
    }

    /// The outcome, if the case may be shown and the program fails it.
    fn test(&self, subject: &Subject, made: &GeneratedCase) -> Result<Option<Outcome>> {
        if self.hidden.contains(&input_key(self.slot, &made.case)) {
            return Ok(None);
        }
        self.failure(subject, made.case.clone())
    }

    fn failure(&self, subject: &Subject, case: Case) -> Result<Option<Outcome>> {
        let (function, outcome) = self.run(subject.work, case, Scope::GRADE)?;
        Ok(outcome.filter(|outcome| has_failed(outcome) && function == subject.function))
    }

    /// Whether the input is short, the reference passes it, and the program fails it a second
    /// time with twice the time limit.
    fn is_shown(&self, subject: &Subject, Witness { made, .. }: &Witness) -> Result<bool> {
        if made.draft.input.len() > MAX_INPUT_BYTES {
            return Ok(false);
        }
        let (_, control) = self.run(self.reference, made.case.clone(), Scope::TRUSTED)?;
        let mut again = made.case.clone();
        again.job.limits.cpu *= 2;
        again.job.limits.wall *= 2;
        Ok(control.is_some_and(|it| it.passed()) && self.failure(subject, again)?.is_some())
    }

    /// The function that was called, if it was found by its shape, and the outcome of `case`.
    fn run(
        &self,
        work: &Submission,
        case: Case,
        scope: Scope,
    ) -> Result<(Option<String>, Option<Outcome>)> {
        let mut suite = self.suite.clone();
        suite.cases.push(case);
        let scope = Scope { fallback: false, ..scope };
        let mut result = self.engine.run_suite(self.assignment, &suite, work, scope);
        match result.cases.pop().map(|case| case.outcome) {
            Some(Outcome { status: Status::GraderError(reason), .. }) => {
                Err(GraderError(reason).into())
            }
            outcome => Ok((result.function().map(str::to_owned), outcome)),
        }
    }

    fn describe(&self, subject: &Subject, witness: Witness) -> Result<Option<Counterexample>> {
        let Witness { made: GeneratedCase { draft, case, .. }, outcome } = witness;
        let Some(mut failure) = outcome.failure.map(|failure| *failure) else { return Ok(None) };
        let stopped = |halt| helper_error(halt, &subject.trial.program().main);
        let (input, role) = match self.slot {
            Slot::Stdin => (CaseInput::Stdin(draft.input), Role::Input),
            Slot::Args => (CaseInput::Args(case.job.args.clone()), Role::Arguments),
            // Show the call with the student's own function name, unless it was shortened.
            Slot::Call => {
                let own =
                    failure.texts(&[Role::Call]).next().filter(|_| subject.function.is_some());
                let own = own.filter(|call| !call.contains('…'));
                (CaseInput::Call(own.unwrap_or(draft.input.trim()).to_owned()), Role::Call)
            }
        };
        let actual = match self.slot {
            Slot::Call => self.returned(subject, &case, &failure).map_err(stopped)?,
            _ => subject.trial.run(&case.job).map_err(stopped)?.stdout,
        };
        failure.remove(role);
        Ok(Some(Counterexample {
            suite: self.suite.name.clone(),
            input,
            expected: cut(draft.expected.unwrap_or_default().as_bytes()),
            actual: cut(&actual),
            verdict: outcome.verdict,
            failure,
        }))
    }

    /// The value that the call gave, or else what happened instead.
    fn returned(
        &self,
        subject: &Subject,
        case: &Case,
        failure: &Failure,
    ) -> Result<Vec<u8>, RunError> {
        if let Some(value) = failure.texts(&[Role::Returned]).next() {
            return Ok(value.into());
        }
        let context =
            self.engine.suite_context(self.assignment, &self.suite, subject.work, Scope::GRADE);
        let answer = match context.filter(|_| subject.function.is_none()) {
            Some(context) => case.kind.answer(&context, &case.job)?.ok(),
            None => None,
        };
        Ok(answer.map_or_else(|| failure.cause.clone().into_bytes(), |answer| answer.text))
    }
}

/// The seed and size of each different input, shortest first. Only the length of an input is
/// kept here, since a template may describe inputs of several MiB.
fn pool(supply: &CaseGenerator, seed: u64) -> Result<Vec<(u32, u32)>> {
    let mut rng = Rng::with_seed(seed ^ SEED);
    let orders: Vec<(u32, u32)> =
        (0..INPUTS).map(|index| (rng.u32(..1 << 31), 1 + index * MAX_SIZE / INPUTS)).collect();
    let measure = |&(seed, size): &(u32, u32)| {
        let text = supply.input(seed, size)?.text;
        Ok((text.len(), Digest::of(text.as_bytes()), (seed, size)))
    };
    let measured: Vec<Result<_>> = orders.par_iter().map(measure).collect();
    let mut measured = measured.into_iter().collect::<Result<Vec<_>>>()?;
    let mut seen = HashSet::new();
    measured.retain(|(length, digest, _)| *length <= MAX_TRIED_BYTES && seen.insert(*digest));
    ensure!(
        !measured.is_empty(),
        "every generated input is over {} KiB; let `[generate]` make small ones too",
        MAX_TRIED_BYTES >> 10
    );
    measured.sort_by_key(|(length, ..)| *length);
    Ok(measured.into_iter().map(|(.., order)| order).collect())
}

/// The part of a case's input that `slot` fills, without regard to spacing or quoting.
fn input_key(slot: Slot, case: &Case) -> String {
    let text = match slot {
        Slot::Stdin => String::from_utf8_lossy(&case.job.stdin).into_owned(),
        Slot::Args => case.job.args.join(" "),
        Slot::Call => case.kind.normalized_call().unwrap_or_default(),
    };
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn cut(output: &[u8]) -> String {
    String::from_utf8_lossy(&output[..text::boundary(output, MAX_OUTPUT_BYTES)]).into_owned()
}
