//! Cases that answer a program's prompts by rules, and check what happens.

pub mod channel;
pub mod config;
pub mod jes;
pub mod judge;
pub mod runner;
mod script;

use std::thread;

pub use config::{Dialogue, key_sets};
use judge::DialogueRun;
use runner::{DialogueRunner, ScriptedRandom};
use script::{Script, Strategy};

use super::case_kind::CaseKind;
use super::context::{CaseRef, SuiteContext, SuiteOutcome};
use crate::exec::{Engine, ProgramRunner, RunError};
use crate::model::{GraderError, Outcome, Status, Timeline};
use crate::runtime;

type Case<'a> = CaseRef<'a, Dialogue>;

pub fn run(context: &SuiteContext, cases: &[Case]) -> Result<SuiteOutcome, RunError> {
    let program = jes::runner(context, cases[0].jes.as_ref());
    let outcomes = context.run_each(cases, |case| play(context.engine, &program, case))?;
    Ok(SuiteOutcome::of(cases, outcomes))
}

impl CaseKind for Dialogue {
    /// JES finds a program's media by its own rules, which start from the top folder.
    fn keeps_folder_layout(&self) -> bool {
        self.jes.is_some()
    }
}

/// Plays a case with one strategy after another, until it passes.
fn play(engine: &Engine, program: &ProgramRunner, case: &Case) -> Result<Outcome, RunError> {
    let mut timelines: Vec<Timeline> = Vec::new();
    let mut failures = Vec::new();
    for strategy in Strategy::ALL {
        if timelines.iter().any(|timeline| Script::new(case, strategy).repeats(timeline)) {
            continue;
        }
        let (mut script, jes) = (Script::new(case, strategy), case.jes.as_ref());
        let random = ScriptedRandom { seed: case.job.seed, random: case.random.clone() };
        let key = ("dialogue", runtime::identity(), case.job, jes, &random, script.identity());
        let (timeline, seen, review_reason, guess) = program.remember(&key, || {
            let run = thread::scope(|threads| {
                DialogueRunner::new(threads, engine, program, case.job, jes)
                    .play(&random, &mut |timeline| Ok(script.answer(timeline)))
            })?;
            // The cache's own format can't read back a tagged event.
            let timeline = serde_json::to_string(&run.timeline).unwrap_or_default();
            Ok((timeline, run.seen, run.review_reason.or(script.review_reason), script.guess))
        })?;
        let timeline = serde_json::from_str(&timeline).map_err(damaged_cache)?;
        let run = DialogueRun { timeline, seen, review_reason };
        let guess = guess.filter(|guess| guess.matters(case, &run)).map(|guess| guess.reason);
        let outcome = guess.into_iter().fold(judge::outcome(case, &run), Outcome::guessed);
        if outcome.passed() || matches!(outcome.status, Status::GraderError(_)) {
            return Ok(outcome);
        }
        let progress = judge::progress(case, &run.timeline);
        failures.push(((progress, outcome.is_final_failure()), outcome));
        timelines.push(run.timeline);
    }
    // A failure with no guess is final, unless a guess took the program further.
    let best = failures.into_iter().rev().max_by_key(|(rank, _)| *rank);
    Ok(best.expect("the first strategy is always played").1)
}

pub fn damaged_cache(error: serde_json::Error) -> GraderError {
    GraderError(format!("a dialogue in the cache is damaged ({error}); grade with --no-cache"))
}
