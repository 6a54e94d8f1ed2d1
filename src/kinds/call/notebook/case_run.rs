//! The run of one case on a notebook, and its outcome.

use std::collections::BTreeMap;

use super::batch::StepResult;
use super::failed_cell::{self, FailedCell};
use super::keys::Position;
use super::reply::CaseReply;
use crate::kinds::call::config::{Call, Case};
use crate::kinds::call::judge::{self, Report};
use crate::model::{End, Limits, Observation, Outcome, Status, Verdict, text};

const SIGKILL: i32 = 9;

pub struct CaseRun {
    pub report: Report,
    /// Those that it depends on, each with the names that it left undefined.
    failed_cells: Vec<(FailedCell, Vec<String>)>,
    guess: Option<String>,
    /// The outcome of a case that did not run.
    not_run: Option<Outcome>,
}

impl CaseRun {
    pub(super) fn new(
        result: StepResult,
        failed: &BTreeMap<usize, FailedCell>,
        position: &Position,
        limits: &Limits,
    ) -> Self {
        let CaseReply { mut seen, failed_cells, uses_reassigned } = match result {
            StepResult::Ran(reply) => *reply,
            StepResult::GaveUp => return Self::skipped(Outcome::of(Verdict::NotRun)),
            StepResult::Waiting => {
                let reason = "the notebook was stopped too often to reach this case";
                return Self::skipped(Outcome::not_run(Status::NeedsReview(reason.to_owned())));
            }
        };
        let is_too_long = |bytes: &Vec<u8>| bytes.len() as u64 > limits.output;
        seen.interference.wrote_too_much |= seen.files.values().any(is_too_long);
        if seen.files.values().chain([&seen.stdout]).any(is_too_long) {
            seen.end = End::OutputLimit;
        }
        let guess = match position {
            // The sandbox can tell who sent a signal only to the notebook's own process.
            _ if seen.end == End::Signal(SIGKILL) => Some(
                "the case was killed, perhaps because the machine was short of memory".to_owned(),
            ),
            Position::Before(cell) | Position::After(cell) if uses_reassigned => Some(format!(
                "the notebook has no cell `{}`, so the case may have run where a variable has another value",
                text::one_line(cell)
            )),
            _ => None,
        };
        let describe = |(cell, names)| Some((failed.get(&cell)?.clone(), names));
        let failed_cells = failed_cells.into_iter().filter_map(describe).collect();
        Self { report: Report::of(seen), failed_cells, guess, not_run: None }
    }

    fn skipped(outcome: Outcome) -> Self {
        let report = Report::of(Observation::default());
        Self { report, failed_cells: Vec::new(), guess: None, not_run: Some(outcome) }
    }

    pub fn outcome(&self, case: &Case, call: &Call) -> Outcome {
        self.not_run.clone().unwrap_or_else(|| {
            let outcome =
                failed_cell::explain(judge::outcome(case, call, &self.report), &self.failed_cells);
            let guess = self.guess.as_ref().filter(|_| !outcome.passed());
            guess.into_iter().fold(outcome, Outcome::guessed)
        })
    }
}
