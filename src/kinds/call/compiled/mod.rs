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
use crate::kinds::memcheck::doubt_if_all_fail;
use crate::kinds::record::Recorded;
use crate::languages::CallHarness;
use crate::memcheck::{self, Memcheck};
use crate::model::{End, Job, Observation, Outcome, Program};
use build::{Builds, Entry, Placed};
use reply::Reply;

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
    let built = all.iter().filter_map(|((case, _), placed)| Some((placed.as_ref().ok()?, *case)));
    run_ahead(built.collect());
    // While one of these is alive, its instrumented program is not built again.
    let mut checkers: Vec<(&Program, Memcheck)> = Vec::new();
    for program in placed.iter().flatten().map(|entry| entry.runner.program()) {
        if program.recipe.memcheck.is_some()
            && !checkers.iter().any(|it| std::ptr::eq(it.0, program))
        {
            checkers.extend(
                context
                    .memcheck(&with_harness_as_support(program, context))
                    .map(|it| (program, it)),
            );
        }
    }
    let mut outcomes = context.run_each(&all, |&(&(case, call), placed)| {
        let outcome = match placed {
            Ok(entry) => {
                let judge = |seen: &Observation| judge::outcome(case, call, harness.rules(), seen);
                let seen = observe(entry, case)?;
                let outcome = judge(&seen);
                let checker = checkers.iter().find(|it| std::ptr::eq(it.0, entry.runner.program()));
                let memory =
                    checker.map(|(_, checker)| match (Reply::read(&seen.reply), seen.end) {
                        (Reply::NotStarted | Reply::Unfinished, End::Exit(_))
                            if !outcome.passed() =>
                        {
                            memcheck::unfinished(seen.end)
                        }
                        _ => checker.check(&job(entry, case), &seen, |it| {
                            judge(it).passed() || !outcome.passed()
                        }),
                    });
                Outcome {
                    memory: memory.map(|it| Box::new(failure::with_call(it, call))),
                    ..outcome
                }
            }
            Err(outcome) => {
                let checks =
                    context.runner.program().recipe.memcheck.is_some() && context.scope.memory;
                Outcome { memory: checks.then(|| outcome.clone()), ..(**outcome).clone() }
            }
        };
        Ok(failure::with_call(outcome, call))
    })?;
    doubt_if_all_fail(&mut outcomes);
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

/// Gives each program the jobs of all its calls at once.
fn run_ahead(mut calls: Vec<(&Entry, &Case)>) {
    let program = |call: &(&Entry, &Case)| std::ptr::from_ref(call.0.runner.program()).addr();
    calls.sort_by_key(program);
    calls.par_chunk_by(|a, b| program(a) == program(b)).for_each(|calls| {
        let jobs =
            Vec::from_iter(calls.iter().map(|(entry, case)| (job(entry, case), case.hidden)));
        calls[0].0.runner.run_ahead(jobs.iter().map(|(job, hidden)| (job, *hidden)));
    });
}

fn observe(entry: &Entry, case: &Case) -> Result<Observation, RunError> {
    entry.runner.run(&job(entry, case))
}

fn job(entry: &Entry, case: &Case) -> Job {
    let args = vec![entry.position.to_string(), case.job.limits.output.to_string()];
    Job { args, reply: true, ..case.job.clone() }
}

/// A memory check blames only files that are not support files.
fn with_harness_as_support(program: &Program, context: &SuiteContext) -> Program {
    let mut program = program.clone();
    let own = &context.runner.program().files;
    let added = program.files.keys().filter(|name| !own.contains_key(*name));
    program.recipe.layout.support.extend(added.cloned());
    program
}
