//! Retries a failed function by running the whole program.
//!
//! The cases' arguments are typed into the program. If it prints every answer, the failures need
//! manual review. This never passes a case.

use std::collections::HashSet;

use super::config::{CallCase, Demo};
use super::demo::DemoRunner;
use super::judge::{Report, printed};
use crate::exec::RunError;
use crate::kinds::context::SuiteContext;
use crate::model::text::count;
use crate::model::{Outcome, Status};
use crate::runtime::Value;

const MAX_CASES: usize = 40;

/// A case whose arguments can be typed in.
struct TypedCase<'a> {
    index: usize,
    runner: DemoRunner<'a>,
    answer: &'a Value,
    /// The tested function, as the student named it.
    function: &'a str,
}

impl TypedCase<'_> {
    fn is_shown_in(&self, text: &str) -> bool {
        printed::shows(text, self.answer, &self.runner.demo.answers)
    }

    /// Whether the program read something, and then printed the answer.
    fn is_answered(&self, run: &Report) -> bool {
        run.reply.has("typed") && self.is_shown_in(&run.printed())
    }

    /// Adds a remark if the program crashed outside the tested function.
    fn note_crash(&self, run: &Report, outcomes: &mut [Outcome]) {
        if let Some((remark, traceback)) = run.crash_outside(self.function) {
            outcomes[self.index].remark = Some(remark);
            outcomes[self.index].evidence.push(traceback);
        }
    }
}

/// Many programs read only integers, and an empty value can be printed in many ways.
fn can_be_typed(value: &Value) -> bool {
    printed::leaves(value).iter().all(|leaf| match leaf {
        Value::Str(text) => !text.trim().is_empty() && !text.contains(['\n', '\r']),
        _ => matches!(leaf, Value::Int(_)),
    })
}

/// Sends the failed `outcomes` of `calls` to manual review, if the file works as a program.
pub fn run(
    context: &SuiteContext,
    calls: &[CallCase],
    function: Option<&str>,
    outcomes: &mut [Outcome],
) -> Result<(), RunError> {
    let mut cases = Vec::from_iter(calls.iter().enumerate().filter_map(|(index, (case, call))| {
        let (answers, answer) = (call.literal_arguments()?, call.returns.as_ref()?);
        let is_usable = answers.iter().chain([answer]).all(can_be_typed);
        let runner = DemoRunner { context, case, demo: Demo { answers, ..Demo::default() } };
        let function = function.or(call.expression.split('(').next())?.trim();
        is_usable.then_some(TypedCase { index, runner, answer, function })
    }));
    // A wrong program is most likely to fail where its function failed.
    cases.sort_by_key(|case| outcomes[case.index].passed());
    cases.truncate(MAX_CASES);
    let Some(first) = cases.first() else { return Ok(()) };
    let runs = first.runner.try_formats(|run| first.is_answered(run))?;
    let Some((format, first_run)) = runs.last().filter(|(_, run)| first.is_answered(run)) else {
        if let Some((_, run)) = runs.iter().find(|(_, run)| !run.rejected_input()) {
            first.note_crash(run, outcomes);
        }
        return Ok(());
    };
    let mut outputs = Vec::new();
    for case in &cases {
        let run = case.runner.run(*format)?;
        if !case.is_answered(&run) {
            case.note_crash(&run, outcomes);
            return Ok(());
        }
        outputs.push(run.printed());
    }
    if answers_depend_on_input(&cases, &outputs) {
        let failed = outcomes.iter().filter(|outcome| !outcome.passed()).count();
        let (all, tried) = (count(outcomes.len(), "case"), cases.len());
        let reason = format!(
            "called directly, the function fails {failed} of {all}; but the file, run as a program, \
             prints the right values among its output for every input typed in ({tried} of them)"
        );
        outcomes[first.index].evidence.extend(first_run.transcript());
        send_to_review(outcomes, &reason);
    }
    Ok(())
}

pub fn send_to_review(outcomes: &mut [Outcome], reason: &str) {
    for outcome in outcomes.iter_mut().filter(|it| it.is_final_failure()) {
        outcome.status = Status::NeedsReview(reason.to_owned());
    }
}

/// A line that every run prints, such as "counting from 1" in a docstring, is not an answer,
/// unless all the cases have the same answer.
fn answers_depend_on_input(cases: &[TypedCase], outputs: &[String]) -> bool {
    let line_sets = outputs.iter().map(|text| text.lines().collect::<HashSet<_>>());
    let common = line_sets.reduce(|a, b| &a & &b).unwrap_or_default();
    let own =
        |text: &str| Vec::from_iter(text.lines().filter(|it| !common.contains(it))).join("\n");
    cases.iter().all(|case| case.answer.order(cases[0].answer).is_eq())
        || cases.iter().zip(outputs).all(|(case, text)| case.is_shown_in(&own(text)))
}
