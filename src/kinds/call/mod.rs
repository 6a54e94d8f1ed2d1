//! Cases that call a function, or check that a Python program demonstrates one.

mod answer;
mod compiled;
mod config;
mod data;
mod demo;
mod direct;
mod doctest;
mod driver;
mod fallback;
mod form;
mod harness;
mod judge;
mod literal;
mod loading;
mod notebook;
mod plot;
mod request;
mod shape;

use config::{Call, CallCase, Case, Fallback, Test};
pub use config::{Defaults, FunctionCase, key_sets};
use demo::DemoRunner;
use direct::CallResults;
use loading::{Blockers, Loader};
use request::Binding;
use shape::Choice;
use toml_edit::TableLike;

use super::case_kind::{CaseKind, Readiness, Slot};
use super::context::{CaseRef, SuiteContext, SuiteOutcome};
use super::record::{Answer, CaseEdit, Recorded, no_answer};
use crate::exec::{Engine, ProgramRunner, RunError};
use crate::model::{Failure, Job, Outcome, Program, SuiteDetails, Verdict};

/// Whether [`run`] uses its `peers`.
pub fn shares_runs(context: &SuiteContext) -> bool {
    notebook::is_run_by(context)
}

/// `peers` are the function cases of all suites that run this program.
pub fn run(
    context: &SuiteContext,
    cases: &[Case],
    peers: &[Case],
) -> Result<SuiteOutcome, RunError> {
    if let Some(harness) = cases[0].harness() {
        return compiled::run(context, harness, cases);
    }
    if notebook::is_run_by(context) {
        return notebook::run(context, cases, peers);
    }
    let keys = &cases[0].suite;
    let calls: Vec<CallCase> = cases.iter().filter_map(|case| Some((case, case.call()?))).collect();
    let mut result = SuiteOutcome::default();
    let (choice, mut called) = if keys.any_name.is_none() {
        (None, direct::run(context, &calls, &Binding::default())?)
    } else if let Some((choice, called)) = shape::find(context, &cases[0], &calls)? {
        (Some(choice), called)
    } else {
        let failure = Failure::new("the file defines no function");
        result.suite_failure = Some(failure.advise("Write one with `def`; it may have any name."));
        let outcomes = vec![Outcome::of(Verdict::Error); calls.len()];
        (None, CallResults { outcomes, other_shape: true, ..CallResults::default() })
    };
    // The program may work even though its calls fail. That needs manual review.
    if called.passes() < calls.len() {
        let applies = |when| when == Fallback::Wrong || called.other_shape;
        if keys.any_order && called.swapped {
            let reason = "the function returns the right two values, but in reverse order";
            fallback::send_to_review(&mut called.outcomes, reason);
        } else if context.scope.fallback && keys.fallback.is_some_and(applies) {
            let function = choice.as_ref().map(|choice| choice.function.as_str());
            fallback::run(context, &calls, function, &mut called.outcomes)?;
        }
    }
    result.outcomes.extend(calls.iter().map(|(case, _)| case.name.to_owned()).zip(called.outcomes));
    for case in cases {
        let Test::Demo(demo) = &case.test else { continue };
        let mut runner = DemoRunner { context, case, demo: demo.clone() };
        let outcome = match &choice {
            _ if keys.any_name.as_ref() != Some(&demo.function) => runner.outcome(&[])?,
            Some(Choice { function, others }) => {
                runner.demo.function.clone_from(function);
                runner.outcome(others)?
            }
            None => Outcome::of(Verdict::Error),
        };
        result.outcomes.insert(case.name.to_owned(), outcome);
    }
    if let Some(Choice { function, others }) = choice {
        result.details = SuiteDetails::of_function(function, others);
    }
    Ok(result)
}

/// The answers to cases of one suite for which [`FunctionCase::runs_together`] is true.
pub fn answers(context: &SuiteContext, cases: &[Case]) -> Result<Vec<Recorded>, RunError> {
    let calls = Vec::from_iter(cases.iter().filter_map(|case| Some((case, case.call()?))));
    match cases.first().map(|case| case.harness()) {
        None => Ok(Vec::new()),
        Some(Some(harness)) => compiled::answers(context, harness, &calls),
        Some(None) => {
            let results = calls.iter().zip(notebook::results(context, &calls)?);
            let answer = |(&(case, call), result): (&CallCase, notebook::CaseRun)| {
                let outcome = result.outcome(case, &call.without_expected());
                answer::of(case, call, outcome, &result.report)
            };
            results.map(answer).collect()
        }
    }
}

impl FunctionCase {
    /// Whether one build or one run serves many cases.
    pub fn runs_together(&self, context: &SuiteContext) -> bool {
        self.shares_build() || notebook::is_run_by(context)
    }
}

impl CaseKind for FunctionCase {
    fn readiness(&self) -> Readiness {
        let writes = self.expected.stdout.is_some() || !self.expected.files.is_empty();
        let is_empty = self.call().is_some_and(Call::expects_nothing);
        let has_gap = self.call().is_some_and(Call::has_gap);
        if (is_empty && !writes) || has_gap { Readiness::Unrecorded } else { Readiness::Ready }
    }

    fn helper_program(&self) -> Option<&Program> {
        self.expected.checker.as_ref()
    }

    /// A function with no fixed name is chosen by its results on all the calls.
    fn needs_whole_group(&self) -> bool {
        self.suite.any_name.is_some()
    }

    fn checks_memory(&self) -> bool {
        self.shares_build()
    }

    fn shares_build(&self) -> bool {
        self.harness().is_some()
    }

    /// Code whose functions are called needs no `main`.
    fn compiles(&self, engine: &Engine, runner: &ProgramRunner) -> Option<bool> {
        let Some(harness) = self.harness() else { return runner.compiles() };
        engine.program_runner(harness.alone(runner.program()).ok()?).compiles()
    }

    fn answer(&self, context: &SuiteContext, job: &Job) -> Result<Recorded, RunError> {
        let case = CaseRef { name: "", hidden: false, job, spec: self };
        if self.runs_together(context) {
            return Ok(answers(context, &[case])?.pop().unwrap_or_else(|| Err(no_answer())));
        }
        let Some(written) = self.call() else { return Ok(Err(no_answer())) };
        let (case, call) = (&case, &written.without_expected());
        let (binding, blockers) = (&Binding::default(), Blockers::default());
        let report = Loader { context, case, call, binding, blockers }.call_reference()?;
        answer::of(case, written, judge::outcome(case, call, &report), &report)
    }

    fn record(&self, table: &mut dyn TableLike, answer: Answer) -> Result<CaseEdit, Failure> {
        self.call().map_or(Ok(CaseEdit::default()), |call| answer::record(call, table, answer))
    }

    fn example(&self, slot: Slot, _job: &Job, _default_job: &Job) -> Option<String> {
        let call = self.call().filter(|call| call.prepare.is_empty() && call.compares_value())?;
        (slot == Slot::Call && !self.expected.is_special).then(|| call.expression.clone())
    }

    fn normalized_call(&self) -> Option<String> {
        self.call().map(|call| match call.literal_arguments() {
            Some(arguments) => arguments.iter().map(|value| format!("{value} ")).collect(),
            None => call.expression.replace('"', "'").replace(char::is_whitespace, ""),
        })
    }

    fn fingerprint(&self) -> String {
        format!("{:?}", self.test)
    }
}

#[cfg(test)]
pub mod tests;
