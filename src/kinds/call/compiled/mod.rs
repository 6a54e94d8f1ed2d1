//! Function cases in compiled languages. The calls are built into the student's program, which is
//! then run once for each case.

mod build;
mod failure;
mod judge;
mod reply;

use rayon::prelude::*;

use super::config::{CallCase, Case};
use crate::exec::RunError;
use crate::kinds::context::{SuiteContext, SuiteOutcome};
use crate::kinds::record::Recorded;
use crate::languages::CallHarness;
use crate::model::{Job, Observation};
use build::{Builds, Entry, Placed};

/// Hidden cases have a build of their own: a program can read its files and print them.
pub fn run(
    context: &SuiteContext,
    harness: &dyn CallHarness,
    cases: &[Case],
) -> Result<SuiteOutcome, RunError> {
    let builds = Builds::new(context, harness, &cases[0].suite.setup);
    let (mut calls, mut placed) = (Vec::new(), Vec::new());
    for hidden in [false, true] {
        let group = cases.iter().filter(|case| case.hidden == hidden);
        let group = Vec::from_iter(group.filter_map(|case| Some((case, case.call()?))));
        placed.extend(builds.place(&group)?);
        calls.extend(group);
    }
    let all = Vec::from_iter(calls.iter().zip(&placed));
    let outcomes = context.run_each(&all, |&(&(case, call), placed)| {
        let outcome = match placed {
            Ok(entry) => judge::outcome(case, call, harness.rules(), &observe(entry, case)?),
            Err(outcome) => (**outcome).clone(),
        };
        Ok(failure::with_call(outcome, call))
    })?;
    let names = calls.iter().map(|(case, _)| case.name.to_owned());
    Ok(SuiteOutcome { outcomes: names.zip(outcomes).collect(), ..SuiteOutcome::default() })
}

/// What the program returns for each of `calls`, which share one build.
pub fn answers(
    context: &SuiteContext,
    harness: &dyn CallHarness,
    calls: &[CallCase],
) -> Result<Vec<Recorded>, RunError> {
    let setup = calls.first().map_or("", |(case, _)| &case.suite.setup);
    let placed = Builds::new(context, harness, setup).place(calls)?;
    let answer = |(&(case, call), placed): (&CallCase, Placed)| match placed {
        Ok(entry) => Ok(judge::answer(case, call, harness.rules(), &observe(&entry, case)?)?),
        Err(outcome) => Ok(Err(failure::of_outcome(*outcome)?)),
    };
    context.engine.install(|| calls.par_iter().zip(placed).with_max_len(1).map(answer).collect())
}

fn observe(Entry { runner, position }: &Entry, case: &Case) -> Result<Observation, RunError> {
    let args = vec![position.to_string(), case.job.limits.output.to_string()];
    runner.run(&Job { args, reply: true, ..case.job.clone() })
}
