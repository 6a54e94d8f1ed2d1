//! Cases that answer a program's prompts by rules, and check what happens.

pub mod channel;
pub mod config;
pub mod jes;
pub mod judge;
pub mod runner;
mod script;

use std::thread;

pub use config::{Dialogue, key_sets};
use judge::{DialogueRun, Guess};
use runner::{DialogueRunner, ScriptedRandom};
use script::{Script, Strategy};

use super::case_kind::CaseKind;
use super::context::{CaseRef, SuiteContext, SuiteOutcome};
use crate::exec::{Engine, ProgramRunner, RunError};
use crate::model::{GraderError, Outcome, Status, Timeline};

pub fn run(context: &SuiteContext, cases: &[CaseRef<Dialogue>]) -> Result<SuiteOutcome, RunError> {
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
fn play(
    engine: &Engine,
    program: &ProgramRunner,
    case: &CaseRef<Dialogue>,
) -> Result<Outcome, RunError> {
    let dialogue = case.spec;
    let mut timelines: Vec<Timeline> = Vec::new();
    let mut failures = Vec::new();
    for strategy in Strategy::ALL {
        if timelines.iter().any(|timeline| Script::new(dialogue, strategy).repeats(timeline)) {
            continue;
        }
        let (played, guess) = play_once(engine, program, case, Script::new(dialogue, strategy))?;
        let guess = guess.filter(|guess| guess.matters(dialogue, &played));
        let outcome = judge::outcome(case, &played);
        let outcome = guess.into_iter().map(|it| it.reason).fold(outcome, Outcome::guessed);
        if outcome.passed() || matches!(outcome.status, Status::GraderError(_)) {
            return Ok(outcome);
        }
        let progress = judge::progress(dialogue, &played.timeline);
        failures.push(((progress, outcome.is_final_failure()), outcome));
        timelines.push(played.timeline);
    }
    // A failure with no guess is final, unless a guess took the program further.
    let best = failures.into_iter().rev().max_by_key(|(rank, _)| *rank);
    Ok(best.expect("the first strategy is always played").1)
}

fn play_once(
    engine: &Engine,
    program: &ProgramRunner,
    case: &CaseRef<Dialogue>,
    mut script: Script,
) -> Result<(DialogueRun, Option<Guess>), RunError> {
    let dialogue = case.spec;
    let key = (
        "dialogue",
        crate::runtime::identity(),
        case.job,
        &dialogue.jes,
        &dialogue.random,
        script.identity(),
    );
    let (timeline, seen, doubt, guess) = program.remember(&key, || {
        let chance = ScriptedRandom { seed: case.job.seed, random: dialogue.random.clone() };
        let played = thread::scope(|threads| {
            DialogueRunner::new(threads, engine, program, case.job, dialogue.jes.as_ref())
                .play(&chance, &mut |timeline| Ok(script.answer(timeline)))
        })?;
        // The cache's own format can't read back a tagged event.
        let timeline = serde_json::to_string(&played.timeline).unwrap_or_default();
        Ok((timeline, played.seen, played.doubt.or(script.doubt), script.guess))
    })?;
    let timeline = serde_json::from_str(&timeline).map_err(damaged_cache)?;
    Ok((DialogueRun { timeline, seen, doubt }, guess))
}

pub fn damaged_cache(error: serde_json::Error) -> GraderError {
    GraderError(format!("a dialogue in the cache is damaged ({error}); grade with --no-cache"))
}
