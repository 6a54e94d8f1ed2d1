//! Finds a small failing input to show to a student who fails only hidden cases.
//!
//! The search reads a finished result and changes no outcome. Its limits are counts of runs, and
//! no student's search uses another's results, so it finds the same input however the class is
//! split or scheduled.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::shrink::FailingCase;
use super::{CaseGenerator, GeneratedCase, MAX_SIZE};
use crate::course::Suite;
use crate::course::generate::{Source, infer};
use crate::exec::{ProgramRunner, RunError};
use crate::grading::grader::Grader;
use crate::grading::oracle::helper_error;
use crate::kinds::{Case, Scope, Slot, require_graded};
use crate::model::{
    CaseInput, Counterexample, Digest, Failure, GraderError, Outcome, Role, Submission,
    SubmissionResult, SuiteResult, Verdict, text,
};

/// How many inputs are drawn for a suite. A program is run on each until it fails one.
const INPUTS: u32 = 400;
/// How many of them are tried at once, if each try needs a build.
const INPUTS_IN_ONE_BUILD: usize = 50;
/// How many smaller inputs are then tried.
const SHRINK_ATTEMPTS: usize = 300;
/// The same, if each of them needs a build.
const SHRINK_BUILDS: usize = 40;
/// The search stops once the reference has failed on this many inputs.
const MAX_UNANSWERED: usize = 100;
/// A longer input is never tried.
const MAX_TRIED_BYTES: usize = 32 << 10;
/// A longer input is not shown.
const MAX_INPUT_BYTES: usize = 4 << 10;
/// Outputs are cut to this length.
const MAX_OUTPUT_BYTES: usize = 64 << 10;
/// Mixed into the suite's seed, so that the inputs are not those of its generated cases.
const SEED: u64 = 0x636f_756e_7465_7273;

/// Adds counterexamples to `records`, which are in the order of `class`.
/// Returns a warning for each search that could not be made.
pub fn add(grader: &Grader, class: &[Submission], records: &mut [SubmissionResult]) -> Vec<String> {
    let mut warnings = Vec::new();
    for suite in grader.assignment.suites.iter().filter(|suite| suite.counterexample) {
        let mut students: Vec<Student> = class.iter().zip(&mut *records).collect();
        students.retain(|(_, record)| record.suite(&suite.name).is_some_and(fails_only_hidden));
        if !students.is_empty()
            && let Err(error) = add_for_suite(grader, suite, students)
        {
            let (name, error) = (&suite.name, error.to_string());
            let reason = error.lines().next().unwrap_or_default();
            warnings.push(format!("some counterexamples for `{name}` are missing: {reason}"));
        }
    }
    warnings
}

type Student<'a> = (&'a Submission, &'a mut SubmissionResult);

fn add_for_suite(grader: &Grader, suite: &Suite, students: Vec<Student>) -> Result<()> {
    let Grader { engine, assignment, reference, .. } = grader;
    let (id, name, program) = (&assignment.id, &suite.name, text::describe_pattern(&suite.program));
    ensure!(
        engine.runner_for(suite, reference).is_some(),
        "there is no reference solution; save {program} in reference/{id}/"
    );
    let inferred = || infer(&suite.cases, &suite.default_case, &assignment.reference);
    let generate = suite.generate.clone().or_else(inferred).with_context(|| {
        let file = format!("testcases/{id}/{name}.toml");
        format!("the cases don't show what a valid input is; add a `[generate]` table to {file}")
    })?;
    let generator = CaseGenerator::new(grader, suite, &generate)?;
    let pool = pool(&generator)?;
    let cases = assignment.suites.iter().flat_map(|suite| &suite.cases);
    let hidden = cases.filter(|case| case.hidden).map(|case| input_key(generate.slot, case));
    let hidden = hidden.collect();
    let course = (&assignment.helpers, &assignment.reference, &assignment.rubric_file);
    let cache_key = Digest::of_value(&("counterexample", name, course, grader.toolchains()));
    // A function that may have any name is recognised by the suite's own cases.
    let mut suite = Suite { give_up_after: None, ..suite.clone() };
    suite.cases.retain(|it| it.kind.needs_whole_group() && it.kind.normalized_call().is_some());

    let results: Vec<Result<()>> = grader.par_map(students, |(work, record)| {
        let Some(runner) = engine.runner_for(generator.suite, work) else { return Ok(()) };
        let function = record.suite(name).and_then(SuiteResult::function);
        let (generator, suite, pool, hidden) = (&generator, &suite, &pool, &hidden);
        let found = Search { generator, suite, pool, hidden, work, runner, function };
        let found = found.cached(cache_key)?;
        record.counterexamples.extend(found);
        Ok(())
    });
    results.into_iter().collect()
}

fn fails_only_hidden(result: &SuiteResult) -> bool {
    let mut not_passed = result.cases.iter().filter(|case| !case.outcome.passed());
    not_passed.clone().all(|case| case.hidden) && not_passed.any(|case| has_failed(&case.outcome))
}

fn has_failed(outcome: &Outcome) -> bool {
    outcome.is_final_failure() && outcome.failure.is_some()
}

/// The search on one student's program.
struct Search<'a> {
    generator: &'a CaseGenerator<'a>,
    /// The suite with only the cases that must run beside a generated one.
    suite: &'a Suite,
    /// The seed and size of each input to try, shortest input first.
    pool: &'a [(u32, u32)],
    /// The inputs of the hidden cases, by [`input_key`]. Suites often share inputs, so those of
    /// the whole assignment count.
    hidden: &'a HashSet<String>,
    work: &'a Submission,
    runner: ProgramRunner<'a>,
    /// The function that was graded, where the suite lets it have any name.
    function: Option<&'a str>,
}

impl Search<'_> {
    /// `key` changes whenever the result for an unchanged program could.
    fn cached(&self, key: Digest) -> Result<Option<Counterexample>> {
        // As JSON, because the cache's own format can't leave out empty fields.
        let json = self.runner.remember(&key, || {
            let json = self.find().and_then(|found| Ok(serde_json::to_string(&found)?));
            Ok(json.map_err(|error| GraderError(error.to_string()))?)
        });
        Ok(serde_json::from_str(&json.map_err(helper_error(&self.runner.program().main))?)?)
    }

    fn find(&self) -> Result<Option<Counterexample>> {
        let Some(mut failing) = self.first_failure()? else { return Ok(None) };
        // Shrinking a slow run would end at an input that fails only sometimes.
        if failing.outcome.verdict != Verdict::TimeLimit {
            let test = |generated| self.test(generated);
            let needs_builds = failing.generated.case.kind.shares_build();
            let attempts = if needs_builds { SHRINK_BUILDS } else { SHRINK_ATTEMPTS };
            let smaller = self.generator.shrink(failing.clone(), attempts, &test)?;
            failing = if self.is_confirmed(&smaller)? { smaller } else { failing };
        }
        if self.is_confirmed(&failing)? { self.describe(failing) } else { Ok(None) }
    }

    fn first_failure(&self) -> Result<Option<FailingCase>> {
        let Self { generator, pool, .. } = *self;
        // Inferred inputs may be invalid, so the reference may fail on any number of them.
        let is_inferred = matches!(generator.generate.source, Source::Inferred(_));
        let max_unanswered = if is_inferred { pool.len() } else { pool.len().min(MAX_UNANSWERED) };
        let mut unanswered = Vec::new();
        let shares_build = generator.suite.cases.iter().any(|case| case.kind.shares_build());
        let size = if shares_build { INPUTS_IN_ONE_BUILD } else { generator.grader.engine.jobs };
        for batch in pool.chunks(size) {
            let results: Vec<Result<_>> = match shares_build {
                true => self.test_together(batch)?.into_iter().map(Ok).collect(),
                false => generator.grader.par_map(batch, |&(seed, size)| {
                    match generator.answer(generator.input(seed, size)?)? {
                        Ok(generated) => self.test(generated).map(Ok),
                        Err(failure) => Ok(Err(failure)),
                    }
                }),
            };
            for result in results {
                match result? {
                    Ok(None) => {}
                    Ok(failing) => return Ok(failing),
                    Err(failure) => unanswered.push(failure),
                }
                if unanswered.len() >= max_unanswered {
                    return Err(generator.unanswered(&unanswered[0]));
                }
            }
        }
        Ok(None)
    }

    /// As [`Self::test`] for each input that the reference answers, with one build for all.
    fn test_together(
        &self,
        batch: &[(u32, u32)],
    ) -> Result<Vec<Result<Option<FailingCase>, Failure>>> {
        let generator = self.generator;
        let inputs = batch.iter().map(|&(seed, size)| generator.input(seed, size));
        let mut answered = generator.answer_all(inputs.collect::<Result<_>>()?)?;
        answered.retain(|it| !it.as_ref().is_ok_and(|generated| self.is_hidden(generated)));
        let cases = answered.iter().flatten().zip(1..);
        let cases = cases.map(|(it, number)| Case { name: number.to_string(), ..it.case.clone() });
        let scope = Scope { give_up_after: Some(1), ..Scope::GRADE };
        let results = generator.grader.run_suite(&self.suite.with_cases(cases), self.work, scope);
        require_graded(results.cases.iter().map(|case| &case.outcome))?;
        let mut outcomes = results.cases.into_iter().map(|case| case.outcome);
        let mut failing = |generated| {
            Some(FailingCase { generated, outcome: outcomes.next().filter(has_failed)? })
        };
        Ok(answered.into_iter().map(|answered| answered.map(&mut failing)).collect())
    }

    fn is_hidden(&self, generated: &GeneratedCase) -> bool {
        self.hidden.contains(&input_key(generated.draft.slot, &generated.case))
    }

    /// `None` unless the case may be shown and the program fails it.
    fn test(&self, generated: GeneratedCase) -> Result<Option<FailingCase>> {
        if self.is_hidden(&generated) {
            return Ok(None);
        }
        let outcome = self.failure(generated.case.clone())?;
        Ok(outcome.map(|outcome| FailingCase { generated, outcome }))
    }

    fn failure(&self, case: Case) -> Result<Option<Outcome>> {
        let (result, outcome) = self.run(self.work, case, Scope::GRADE)?;
        Ok(Some(outcome).filter(|it| has_failed(it) && result.function() == self.function))
    }

    /// Whether the input is short, the reference passes it, and the program fails it a second
    /// time with twice the time limit.
    fn is_confirmed(&self, FailingCase { generated, .. }: &FailingCase) -> Result<bool> {
        if generated.draft.input.len() > MAX_INPUT_BYTES {
            return Ok(false);
        }
        let mut case = generated.case.clone();
        let (_, control) =
            self.run(&self.generator.grader.reference, case.clone(), Scope::TRUSTED)?;
        case.job.limits.cpu *= 2;
        case.job.limits.wall *= 2;
        Ok(control.passed() && self.failure(case)?.is_some())
    }

    /// The result of the suite's other cases, and the outcome of `case`.
    fn run(&self, work: &Submission, case: Case, scope: Scope) -> Result<(SuiteResult, Outcome)> {
        let mut suite = self.suite.clone();
        suite.cases.push(case);
        let scope = Scope { fallback: false, memory: false, ..scope };
        let mut result = self.generator.grader.run_suite(&suite, work, scope);
        let outcome = result.cases.pop().expect("each case has a result").outcome;
        require_graded([&outcome])?;
        Ok((result, outcome))
    }

    fn describe(&self, failing: FailingCase) -> Result<Option<Counterexample>> {
        let FailingCase { generated: GeneratedCase { draft, case, .. }, outcome } = failing;
        let Some(mut failure) = outcome.failure.map(|failure| *failure) else { return Ok(None) };
        let printed = || self.runner.run(&case.job).map(|seen| seen.stdout);
        let (input, role, actual) = match draft.slot {
            Slot::Stdin => (CaseInput::Stdin(draft.input), Role::Input, printed()),
            Slot::Args => (CaseInput::Args(case.job.args.clone()), Role::Arguments, printed()),
            Slot::Call => {
                // Show the call with the student's own function name, unless it was shortened.
                let own = failure.texts(&[Role::Call]).next().filter(|call| !call.contains('…'));
                let call = self.function.and(own).unwrap_or(draft.input.trim());
                (CaseInput::Call(call.to_owned()), Role::Call, self.returned(&case, &failure))
            }
        };
        failure.remove(role);
        let actual = truncate(&actual.map_err(helper_error(&self.runner.program().main))?);
        let expected = truncate(draft.expected.unwrap_or_default().as_bytes());
        let (suite, verdict) = (self.suite.name.clone(), outcome.verdict);
        Ok(Some(Counterexample { suite, input, expected, actual, verdict, failure }))
    }

    /// The value that the call returned, or else the cause of the failure.
    fn returned(&self, case: &Case, failure: &Failure) -> Result<Vec<u8>, RunError> {
        if let Some(value) = failure.texts(&[Role::Returned]).next() {
            return Ok(value.into());
        }
        if self.function.is_none()
            && let Some(context) =
                self.generator.grader.context(self.suite, self.work, Scope::GRADE)
            && let Ok(answer) = case.kind.answer(&context, &case.job)?
        {
            return Ok(answer.text);
        }
        Ok(failure.cause.clone().into_bytes())
    }
}

/// The seed and size of each different input, shortest first. The inputs themselves are not kept,
/// since a template may describe inputs of several MiB.
fn pool(generator: &CaseGenerator) -> Result<Vec<(u32, u32)>> {
    let mut rng = Rng::with_seed(generator.generate.seed ^ SEED);
    let draws = (0..INPUTS).map(|index| (rng.u32(..1 << 31), 1 + index * MAX_SIZE / INPUTS));
    let measured: Vec<Result<_>> =
        generator.grader.par_map(Vec::from_iter(draws), |(seed, size)| {
            let text = generator.input(seed, size)?.text;
            Ok((text.len(), Digest::of(text.as_bytes()), (seed, size)))
        });
    let mut measured = measured.into_iter().collect::<Result<Vec<_>>>()?;
    let mut seen = HashSet::new();
    measured.retain(|(length, digest, _)| *length <= MAX_TRIED_BYTES && seen.insert(*digest));
    ensure!(
        !measured.is_empty(),
        "every generated input is over {} KiB; let `[generate]` make small ones too",
        MAX_TRIED_BYTES >> 10
    );
    measured.sort_by_key(|(length, ..)| *length);
    Ok(measured.into_iter().map(|(.., draw)| draw).collect())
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

fn truncate(output: &[u8]) -> String {
    String::from_utf8_lossy(&output[..text::boundary(output, MAX_OUTPUT_BYTES)]).into_owned()
}
