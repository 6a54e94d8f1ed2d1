//! Plays a case in other ways if its answers may have gone to the wrong prompts, and decides
//! which run counts.

use std::cmp::Reverse;

use super::choices::Basis;
use super::delivery::Delivery;
use super::script::Plan;
use crate::model::{Outcome, Verdict};

const MAX_RUNS: usize = 20;
/// Of these runs, how many may reach the time limit.
const MAX_SLOW_RUNS: usize = 2;

/// One run of a case.
pub struct Attempt {
    pub plan: Plan,
    pub delivery: Delivery,
    /// The verdict if the program got the right answers.
    pub outcome: Outcome,
    /// How many of the things that the case expects were seen.
    pub progress: usize,
    /// Whether the case has `never`, which a program can meet by missing an answer.
    pub forbids: bool,
}

impl Attempt {
    fn is_probe(&self) -> bool {
        self.plan.values().any(|source| source.is_probe())
    }

    /// Whether it may have met `never` because an answer went astray.
    fn may_evade(&self) -> bool {
        self.forbids && self.delivery.has_rival
    }

    /// Whether a pass needs no test against other runs.
    fn is_sound(&self) -> bool {
        self.delivery.is_complete() && !self.may_evade()
    }

    /// Whether it got every answer in good order, and did not pass.
    fn is_complete_failure(&self) -> bool {
        self.delivery.is_complete() && !self.outcome.passed() && !self.is_probe()
    }
}

/// The first attempt answers every prompt in the likeliest way.
#[derive(Default)]
pub struct Search {
    pub attempts: Vec<Attempt>,
}

impl Search {
    /// How to play the case next, or `None` if the result is known.
    pub fn next_plan(&self) -> Option<Plan> {
        let [first, ..] = self.attempts.as_slice() else { return Some(Plan::new()) };
        let last = self.attempts.last()?;
        let slow = self.attempts.iter().filter(|it| it.outcome.verdict == Verdict::TimeLimit);
        let is_over = self.attempts.len() == MAX_RUNS
            || slow.count() == MAX_SLOW_RUNS
            || last.outcome.status.grader_error().is_some()
            || last.outcome.passed() && (last.is_probe() || last.is_sound() && !first.may_evade());
        if is_over {
            return None;
        }
        // A result that seems certain is only tested. Otherwise any delivery is worth a run.
        let has_failed = !matches!(first.outcome.verdict, Verdict::Pass | Verdict::NotRun);
        let is_certain = has_failed && first.delivery.doubt().is_none();
        let has_passed = self.pass().is_some();
        let only_likely = is_certain || has_passed && first.delivery.disorder.is_none();
        let parents = self.attempts.iter().filter(|it| {
            it.plan.is_empty() || !has_passed && (!is_certain || it.delivery.is_complete())
        });
        let plans = parents.flat_map(|parent| {
            let Delivery { others, disorder, given, .. } = &parent.delivery;
            let others = others.iter().filter(move |(signature, (source, basis))| {
                let is_skipped =
                    source.is_probe() && !is_certain || only_likely && *basis == Basis::Unlikely;
                !is_skipped && !parent.plan.contains_key(signature)
            });
            others.map(move |(signature, (source, basis))| {
                let mut plan = parent.plan.clone();
                plan.insert(signature.clone(), *source);
                let is_unlikely = *basis == Basis::Unlikely;
                let promise = (parent.progress, disorder.is_none(), *given);
                ((plan.len() > 1 || is_unlikely, Reverse(promise), plan.len(), is_unlikely), plan)
            })
        });
        let untried = plans.filter(|(_, plan)| self.attempts.iter().all(|it| it.plan != *plan));
        untried.min_by_key(|(rank, _)| *rank).map(|(_, plan)| plan)
    }

    /// The run to report, and why it needs manual review. Only the first can be a final failure.
    pub fn result(&self) -> (usize, Option<String>) {
        let is_error = |it: &Attempt| it.outcome.status.grader_error().is_some();
        if let Some(index) = self.attempts.iter().position(is_error).or_else(|| self.pass()) {
            return (index, None);
        }
        let first = &self.attempts[0];
        let delivers_more =
            |it: &Attempt| it.is_complete_failure() && it.delivery.given > first.delivery.given;
        let does_better = |it: &Attempt| it.outcome.passed() || it.progress > first.progress;
        let elsewhere = self.attempts.iter().any(|it| does_better(it) || delivers_more(it));
        let elsewhere =
            elsewhere.then(|| "the program may expect the answers at other prompts".to_owned());
        let is_clearer = |it: &Attempt| match first.outcome.passed() {
            true => it.is_complete_failure(),
            false => delivers_more(it) && does_better(it),
        };
        let index = self.attempts.iter().position(is_clearer).unwrap_or(0);
        (index, self.attempts[index].delivery.doubt().cloned().or(elsewhere))
    }

    /// A run whose pass is not luck.
    fn pass(&self) -> Option<usize> {
        let contradict = |others: &[Attempt]| others.iter().any(Attempt::is_complete_failure);
        self.attempts.iter().enumerate().position(|(index, attempt)| {
            let delivery = &attempt.delivery;
            let counts = if index == 0 {
                let is_delivered = delivery.is_complete() || !delivery.has_inferred;
                attempt.is_sound() || is_delivered && !contradict(&self.attempts)
            } else {
                attempt.is_sound()
                    && !(self.attempts[0].outcome.passed() && self.attempts[0].may_evade())
                    && (delivery.guess.is_none() || !contradict(&self.attempts[..index]))
            };
            counts && attempt.outcome.passed() && !attempt.is_probe()
        })
    }
}
