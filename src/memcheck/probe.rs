//! Proves that a tool works in this sandbox, with a known leak, before its silence is trusted.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, OnceLock};

use parking_lot::Mutex;

use super::{describe, instrument, run};
use crate::exec::{Engine, RunError};
use crate::languages;
use crate::model::text::{excerpt, one_line};
use crate::model::{Blob, Digest, GraderError, Job, MemoryTool, Program, Recipe};

/// The line of `probe.c` that leaks.
const LEAKING_LINE: u32 = 7;

type Slot = Arc<OnceLock<Result<(), GraderError>>>;

/// The result for each tool, language, environment and sandbox level.
static RESULTS: LazyLock<Mutex<HashMap<Digest, Slot>>> = LazyLock::new(Mutex::default);

pub fn require_working(
    engine: &Engine,
    tool: MemoryTool,
    recipe: &Recipe,
) -> Result<(), GraderError> {
    let level = engine.runner().level();
    let key = Digest::of_value(&(tool, recipe.language, &recipe.env, level));
    let slot = RESULTS.lock().entry(key).or_default().clone();
    let explain = |error| {
        let why = match error {
            RunError::Build(output) => {
                format!("a test program does not build: {}", excerpt(&output))
            }
            RunError::GraderError(GraderError(why)) => why,
        };
        GraderError(format!(
            "memory checks with {} do not work here, at the sandbox level `{}`: {why}",
            tool.name(),
            level.name()
        ))
    };
    slot.get_or_init(|| probe(engine, tool, recipe).map_err(explain)).clone()
}

fn probe(engine: &Engine, tool: MemoryTool, recipe: &Recipe) -> Result<(), RunError> {
    let main = languages::get(recipe.language).info().hello_world.0.to_owned();
    let recipe = Recipe { language: recipe.language, env: recipe.env.clone(), ..Recipe::default() };
    let files = [(main.clone(), Blob::new(include_str!("probe.c")))].into();
    let place = format!("{main}:{LEAKING_LINE}");
    let runner = engine.program_runner(instrument::program(tool, &Program { files, main, recipe }));
    // Only a success is cached, so a machine that was repaired is tried again.
    runner.remember(&"probe", || {
        let checked = run::uncached(tool, &runner, &Job::default())?;
        let errors = describe::errors(runner.program(), &checked);
        if checked.report.complete && matches!(&*errors, [only] if only.text.ends_with(&place)) {
            return Ok(());
        }
        let output = one_line(excerpt(&checked.seen.stderr));
        let why =
            format!("it missed a known leak; repair it, or use the other `memcheck`. {output}");
        Err(GraderError(why.trim_end().to_owned()).into())
    })
}
