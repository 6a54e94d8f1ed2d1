//! Cases that give a program input and compare what it writes.

mod checker;
mod config;
pub mod judge;
mod memory;
mod prompts;
mod record;
mod score;
mod terminal;

use std::cell::LazyCell;

pub use config::{Expected, key_sets};
use toml_edit::TableLike;

use super::case_kind::{CaseKind, Readiness, Slot};
use super::context::{CaseRef, SuiteContext, SuiteOutcome};
use super::record::{Answer, CaseEdit, Recorded};
use crate::compare::abnormal_end;
use crate::compare::advice::InputHabits;
use crate::exec::RunError;
use crate::model::{Failure, Job, Outcome, Program};

pub fn run(context: &SuiteContext, cases: &[CaseRef<Expected>]) -> Result<SuiteOutcome, RunError> {
    context.runner.run_ahead(cases.iter().map(|case| (case.job, case.hidden)));
    let mut outcomes = context.run_each(cases, |case| {
        let seen = terminal::observe(context, case)?;
        let checked = checker::check(context, case, &seen);
        Ok(checked.map_or_else(Outcome::from, |it| judge::checked(case, case.job, &seen, it)))
    })?;
    prompts::explain_failures(context, cases, &mut outcomes)?;
    let habits = LazyCell::new(|| InputHabits::of(context.runner.program()));
    for failure in outcomes.iter_mut().filter_map(|outcome| outcome.failure.as_mut()) {
        habits.explain(failure);
    }
    memory::add(context, cases, &mut outcomes)?;
    Ok(SuiteOutcome::of(cases, outcomes))
}

impl CaseKind for Expected {
    fn readiness(&self) -> Readiness {
        if self.is_empty { Readiness::Unrecorded } else { Readiness::Ready }
    }

    fn helper_program(&self) -> Option<&Program> {
        self.checker.as_ref()
    }

    fn runs_job_directly(&self) -> bool {
        true
    }

    fn checks_memory(&self) -> bool {
        true
    }

    fn matches_partially(&self) -> bool {
        self.options.compare.is_partial() && self.checker.is_none()
    }

    fn answer(&self, context: &SuiteContext, job: &Job) -> Result<Recorded, RunError> {
        let seen = context.runner.run(job)?;
        Ok(match abnormal_end(&seen, &job.limits, self.exit) {
            Some((_, failure)) => Err(failure),
            None => Ok(Answer { text: seen.stdout, files: seen.files }),
        })
    }

    fn record(&self, table: &mut dyn TableLike, answer: Answer) -> Result<CaseEdit, Failure> {
        record::update(self, table, answer)
    }

    fn example(&self, slot: Slot, job: &Job, default_job: &Job) -> Option<String> {
        let is_word = |word: &String| !word.is_empty() && !word.contains(char::is_whitespace);
        match slot {
            _ if self.is_special || self.is_empty => None,
            Slot::Stdin if !job.stdin.is_empty() => String::from_utf8(job.stdin.to_vec()).ok(),
            Slot::Args if job.args != default_job.args && job.args.iter().all(is_word) => {
                Some(job.args.join(" "))
            }
            _ => None,
        }
    }

    fn fingerprint(&self) -> String {
        String::new()
    }
}
