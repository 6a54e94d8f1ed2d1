//! Cases that call a function, or check that a Python program demonstrates one.

mod compiled;
mod config;
mod demo;
mod direct;
mod driver;
mod fallback;
mod harness;
mod judge;
mod literal;
mod loading;
mod shape;

use config::{CallCase, Case, Fallback, Test};
pub use config::{Defaults, FunctionCase, key_sets};
use demo::DemoRunner;
use direct::CallResults;
use judge::CallResult;
use loading::{Binding, Blockers, Loader};
use shape::Choice;
use toml_edit::TableLike;

use super::case_kind::{CaseKind, Readiness, Slot};
use super::context::{CaseRef, SuiteContext, SuiteOutcome, require_graded};
use super::record::{Answer, CaseEdit, Recorded, no_answer};
use crate::exec::{Engine, ProgramRunner, RunError};
use crate::model::{Evidence, Failure, Job, Outcome, Program, Role, SuiteDetails, Verdict};

pub fn run(context: &SuiteContext, cases: &[Case]) -> Result<SuiteOutcome, RunError> {
    if let Some(harness) = cases[0].harness() {
        return compiled::run(context, harness, cases);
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

/// The answers to cases of one suite for which [`CaseKind::shares_build`] is true.
pub fn compiled_answers(context: &SuiteContext, cases: &[Case]) -> Result<Vec<Recorded>, RunError> {
    let Some(harness) = cases.first().and_then(|case| case.harness()) else { return Ok(vec![]) };
    let calls = Vec::from_iter(cases.iter().filter_map(|case| Some((case, case.call()?))));
    compiled::answers(context, harness, &calls)
}

impl CaseKind for FunctionCase {
    fn readiness(&self) -> Readiness {
        let writes = self.expected.stdout.is_some() || !self.expected.files.is_empty();
        let is_empty = self.call().is_some_and(|it| it.returns.is_none() && it.raises.is_none());
        if is_empty && !writes { Readiness::Unrecorded } else { Readiness::Ready }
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
        if self.shares_build() {
            return Ok(compiled_answers(context, &[case])?
                .pop()
                .unwrap_or_else(|| Err(no_answer())));
        }
        let Some(mut call) = self.call().cloned() else { return Ok(Err(no_answer())) };
        (call.returns, call.raises) = (None, None);
        let case = &case;
        let (binding, blockers) = (&Binding::default(), Blockers::default());
        let report = Loader { context, case, call: &call, binding, blockers }.call_reference()?;
        let outcome = judge::outcome(case, &call, &report);
        require_graded([&outcome])?;
        Ok(match (outcome.failure, report.result()) {
            (Some(failure), _) => Err(*failure),
            (None, CallResult::Returned(value)) if value.is_literal() => {
                Ok(Answer { text: value.to_string().into_bytes(), files: Default::default() })
            }
            _ => Err(Failure::new("returned an object that can't be written as a literal")
                .advise("Convert it to plain data in the call, such as with `list(...)`.")),
        })
    }

    fn record(&self, table: &mut dyn TableLike, answer: Answer) -> Result<CaseEdit, Failure> {
        if table.contains_key("raises") {
            let failure = Failure::new("returns a value, but the case expects an exception");
            return Err(failure.show(Evidence::text(Role::Returned, answer.text)));
        }
        let mut edit = CaseEdit::default();
        edit.set_text(table, "returns", answer.text).map(|()| edit)
    }

    fn example(&self, slot: Slot, _job: &Job, _default_job: &Job) -> Option<String> {
        let call = self.call().filter(|call| call.prepare.is_empty() && call.returns.is_some())?;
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
