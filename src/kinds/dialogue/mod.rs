//! Runs dialogue cases: those that a suite's rules answer, and those that an examiner decides.

pub mod channel;
pub mod config;
mod examiner;
pub mod judge;
pub mod runner;
mod script;

use std::thread;

use super::dialogue::config::Dialogue;
use super::dialogue::judge::{DialogueRun, Guess};
use crate::course::{Case, Kind};
use crate::exec::{Engine, ProgramRunner, RunError};
use crate::grading::{SuiteContext, SuiteOutcome};
use crate::model::{Blob, GraderError, Language, Outcome, Program, Recipe, Status, Timeline};
use runner::{DialogueRunner, ScriptedRandom};
use script::{Script, Strategy};

pub fn examine(bench: &SuiteContext, cases: &[&Case]) -> Result<SuiteOutcome, RunError> {
    let Some(first) = cases.first() else { return Ok(SuiteOutcome::default()) };
    let shared = dialogue_of(first)?;
    let trial = match shared.jes {
        Some(_) => jes_trial(bench),
        None => bench.trial.clone(),
    };
    match &shared.examiner {
        Some(program) => examiner::examine(bench, &trial, program, shared, cases),
        None => Ok(SuiteOutcome {
            outcomes: bench.each(cases, |case| play(bench.engine, &trial, case))?,
            ..SuiteOutcome::default()
        }),
    }
}

fn dialogue_of(case: &Case) -> Result<&Dialogue, GraderError> {
    match &case.kind {
        Kind::Dialogue(dialogue) => Ok(dialogue),
        _ => Err(GraderError(format!("the case `{}` is no dialogue", case.name))),
    }
}

/// Plays a case with one strategy after another, until it passes.
fn play(engine: &Engine, trial: &ProgramRunner, case: &Case) -> Result<Outcome, RunError> {
    let dialogue = dialogue_of(case)?;
    let mut timelines: Vec<Timeline> = Vec::new();
    let mut failures = Vec::new();
    for strategy in Strategy::ALL {
        if timelines.iter().any(|timeline| Script::new(dialogue, strategy).repeats(timeline)) {
            continue;
        }
        let (played, guess) = play_once(engine, trial, case, Script::new(dialogue, strategy))?;
        let guess = guess.filter(|guess| guess.matters(dialogue, &played));
        let outcome = judge::outcome(case, dialogue, &played);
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
    trial: &ProgramRunner,
    case: &Case,
    mut script: Script,
) -> Result<(DialogueRun, Option<Guess>), RunError> {
    let dialogue = dialogue_of(case)?;
    let key = (
        "dialogue",
        runner::identity(),
        &case.job,
        &dialogue.jes,
        &dialogue.random,
        script.identity(),
    );
    let (timeline, seen, doubt, guess) = trial.remember(&key, || {
        let chance = ScriptedRandom { seed: case.job.seed, random: dialogue.random.clone() };
        let played = thread::scope(|threads| {
            DialogueRunner::new(threads, engine, trial, &case.job, dialogue.jes.as_ref())
                .play(&chance, &mut |timeline| Ok(script.answer(timeline)))
        })?;
        // The cache's own format can't read back a tagged event.
        let timeline = serde_json::to_string(&played.timeline).unwrap_or_default();
        Ok((timeline, played.seen, played.doubt.or(script.doubt), script.guess))
    })?;
    let timeline = serde_json::from_str(&timeline).map_err(damaged)?;
    Ok((DialogueRun { timeline, seen, doubt }, guess))
}

fn damaged(error: serde_json::Error) -> GraderError {
    GraderError(format!("a dialogue in the cache is damaged ({error}); grade with --no-cache"))
}

/// A student's JES program runs on Python 2 or not at all. The instructor's own may run on
/// Python 3, where Python 2 is absent or is Jython, which takes seconds to start.
fn jes_trial<'a>(bench: &SuiteContext<'a>) -> ProgramRunner<'a> {
    let (engine, program) = (bench.engine, bench.trial.program());
    let toolchain = engine.runner().toolchain(&program.recipe).ok();
    let on_jython = toolchain.as_ref().is_some_and(|found| found.version.starts_with("Jython"));
    if bench.scope.trusted && (on_jython || toolchain.is_none()) {
        let recipe = Recipe { language: Some(Language::Python), ..program.recipe.clone() };
        let modern = engine.trial(Program { recipe, ..program.clone() });
        if modern.compiles() == Some(true) {
            return modern;
        }
    }
    if on_jython { engine.trial(in_ascii(program)) } else { bench.trial.clone() }
}

/// Jython refuses the accents that CPython lets by in comments and strings.
fn in_ascii(program: &Program) -> Program {
    let mut program = program.clone();
    if let Some(source) = program.files.get_mut(&program.main) {
        let bytes = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
        *source = Blob::new(
            bytes.iter().map(|&byte| if byte.is_ascii() { byte } else { b'?' }).collect::<Vec<_>>(),
        );
    }
    program
}
