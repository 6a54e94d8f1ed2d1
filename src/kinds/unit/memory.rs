//! Checks the memory use of each test, in a process of its own.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::suite::UnitSuite;
use crate::exec::{ProgramRunner, RunError};
use crate::frameworks::Setup;
use crate::frameworks::log::{Ending, Test};
use crate::memcheck::{self, Memcheck};
use crate::model::{End, Job, MemoryCause, Observation, Outcome, Role, Verdict};

pub struct MemoryCheck<'a> {
    pub suite: &'a UnitSuite,
    pub setup: &'a Setup<'a>,
    pub runner: &'a ProgramRunner<'a>,
    pub memcheck: Memcheck<'a>,
    pub each: &'a Job,
}

impl MemoryCheck<'_> {
    /// Adds a memory result to each outcome.
    ///
    /// A test that stops at a failed assertion never frees what it has made. Its leaks count only
    /// if a test that ran to its end leaks from the same line.
    pub fn add(&self, tests: Vec<(&Test, &mut Outcome)>) -> Result<(), RunError> {
        let check = |(test, outcome): &(&Test, &mut Outcome)| self.check(test, outcome.verdict);
        let results: Result<Vec<_>, _> = tests.par_iter().with_max_len(1).map(check).collect();
        let results = results?;
        let complete = results.iter().filter(|(_, was_cut_short)| !was_cut_short);
        let certain: BTreeSet<&str> =
            complete.flat_map(|(memory, _)| leak_places(memory)).collect();
        for ((_, outcome), (memory, was_cut_short)) in tests.into_iter().zip(&results) {
            let only_leaks =
                memory.failure.as_ref().is_some_and(|it| it.cause == MemoryCause::Leak.phrase());
            let is_excused =
                *was_cut_short && only_leaks && !leak_places(memory).any(|it| certain.contains(it));
            outcome.memory = Some(Box::new(if is_excused {
                Outcome::of(Verdict::Pass)
            } else {
                memory.clone()
            }));
        }
        Ok(())
    }

    /// The memory result, and whether the test stopped before its end.
    fn check(&self, test: &Test, verdict: Verdict) -> Result<(Outcome, bool), RunError> {
        if matches!(verdict, Verdict::TimeLimit | Verdict::OutputLimit) {
            return Ok((memcheck::unfinished(End::CpuLimit), false));
        }
        let job = Job {
            steps: None,
            ..self.suite.job(self.setup, self.runner, self.each, Some(&[test]), 1)
        };
        let ending = |seen: &Observation| -> Option<Ending> {
            let mut tests = self.suite.framework.read(seen).tests.into_iter();
            tests.find(|(found, _)| found.id == test.id)?.1
        };
        let plain = self.runner.run(&job)?;
        let own = ending(&plain);
        if own.is_none() && matches!(plain.end, End::Exit(_)) {
            return Ok((memcheck::unfinished(plain.end), false));
        }
        let status = own.as_ref().map(|ending| ending.status);
        let memory =
            self.memcheck.check(&job, &plain, |seen| ending(seen).map(|it| it.status) == status);
        Ok((memory, own.is_some_and(|ending| ending.was_cut_short())))
    }
}

fn leak_places(memory: &Outcome) -> impl Iterator<Item = &str> {
    let errors = memory.failure.iter().flat_map(|failure| failure.texts(&[Role::MemoryErrors]));
    errors.flat_map(str::lines).filter_map(|line| Some(line.split_once(" leaked, ")?.1))
}
