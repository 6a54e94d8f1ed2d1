//! Gives a function that fails its calls a second hearing, as part of a program.
//!
//! The cases' own arguments are typed into the file. If it prints every answer, the
//! failures go to a person: this never passes a case.

use std::collections::HashSet;

use super::config::Case;
use super::config::{Demo, Value};
use super::demo::{self, Manner};
use super::direct::CallCase;
use super::judge::{Report, printed};
use crate::exec::RunError;
use crate::kinds::context::SuiteContext;
use crate::model::text::count;
use crate::model::{Outcome, Status};

const MAX_FEEDS: usize = 40;

/// A case that can be typed in.
struct Feed<'a> {
    place: usize,
    case: &'a Case<'a>,
    typing: Demo,
    answer: &'a Value,
    /// The tested function, as the student named it.
    function: &'a str,
}

impl<'a> Feed<'a> {
    fn of(place: usize, (case, call): CallCase<'a>, function: Option<&'a str>) -> Option<Self> {
        let (answers, answer) = (call.literal_arguments()?, call.returns.as_ref()?);
        // Many programs read only whole numbers, and nothing at all is printed in many ways.
        let plain = |leaf: &&Value| match leaf {
            Value::Str(text) => !text.trim().is_empty() && !text.contains(['\n', '\r']),
            _ => matches!(leaf, Value::Int(_)),
        };
        let fit =
            answers.iter().chain([answer]).all(|value| printed::leaves(value).iter().all(plain));
        let typing = Demo { function: String::new(), answers, not_through: Vec::new() };
        let function = function.or(call.expression.split('(').next())?.trim();
        fit.then_some(Self { place, case, typing, answer, function })
    }

    fn is_answered(&self, run: &Report) -> bool {
        run.answers(&self.typing.answers, self.answer)
    }
}

/// Leaves the failed `outcomes` of `cases` to a person, if the file works as a program.
pub fn run(
    context: &SuiteContext,
    cases: &[CallCase],
    function: Option<&str>,
    outcomes: &mut [Outcome],
) -> Result<(), RunError> {
    let mut feeds: Vec<Feed> =
        cases.iter().enumerate().filter_map(|(at, case)| Feed::of(at, *case, function)).collect();
    // A wrong program shows itself soonest where its function failed.
    feeds.sort_by_key(|feed| outcomes[feed.place].passed());
    feeds.truncate(MAX_FEEDS);
    let Some(first) = feeds.first() else { return Ok(()) };
    let runs = demo::explore(context, first.case, &first.typing, |run| first.is_answered(run))?;
    let Some((manner, run)) = runs.last().filter(|(_, run)| first.is_answered(run)) else {
        if let Some((_, run)) = runs.iter().find(|(_, run)| !run.rejected_input()) {
            note_crash(first, run, outcomes);
        }
        return Ok(());
    };
    if !answers_all(context, &feeds, *manner, outcomes)? {
        return Ok(());
    }
    let failed = outcomes.iter().filter(|outcome| !outcome.passed()).count();
    let reason = format!(
        "called directly, the function fails {failed} of {}; yet the file, run as a program, \
         prints the right values among its output for every input typed in ({} of them)",
        count(outcomes.len(), "case"),
        feeds.len(),
    );
    outcomes[first.place].evidence.extend(run.transcript());
    send_to_review(outcomes, &reason);
    Ok(())
}

pub fn send_to_review(outcomes: &mut [Outcome], reason: &str) {
    for outcome in outcomes.iter_mut().filter(|it| it.is_final_failure()) {
        outcome.status = Status::NeedsReview(reason.to_owned());
    }
}

/// Says so where the program crashed outside the tested function.
fn note_crash(feed: &Feed, run: &Report, outcomes: &mut [Outcome]) {
    if let Some((remark, traceback)) = run.crash_outside(feed.function) {
        let outcome = &mut outcomes[feed.place];
        outcome.remark = Some(remark);
        outcome.evidence.push(traceback);
    }
}

fn answers_all(
    context: &SuiteContext,
    feeds: &[Feed],
    manner: Manner,
    outcomes: &mut [Outcome],
) -> Result<bool, RunError> {
    let mut texts = Vec::new();
    for feed in feeds {
        let run = demo::run(context, feed.case, &feed.typing, manner)?;
        if !feed.is_answered(&run) {
            note_crash(feed, &run, outcomes);
            return Ok(false);
        }
        texts.push(run.printed());
    }
    if feeds.iter().all(|feed| feed.answer.order(feeds[0].answer).is_eq()) {
        return Ok(true);
    }
    // What every run prints, such as "counting from 1" in a docstring, answers nothing.
    let mut fixed: HashSet<&str> = texts[0].lines().collect();
    for text in &texts {
        fixed = text.lines().filter(|line| fixed.contains(line)).collect();
    }
    Ok(feeds.iter().zip(&texts).all(|(feed, text)| {
        let own: Vec<&str> = text.lines().filter(|line| !fixed.contains(line)).collect();
        printed::shows(&own.join("\n"), feed.answer, &feed.typing.answers)
    }))
}
