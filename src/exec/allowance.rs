//! What a run is given, beyond the limits that its case states.

use std::time::Duration;

use super::{Built, Runner};
use crate::languages::python::warm as python;
use crate::model::{GraderError, Job, Language, Limits, Recipe};
use crate::sandbox::USUAL_STACK;

pub fn check_permissions(runner: &Runner, recipe: &Recipe) -> Result<(), GraderError> {
    if recipe.allow.is_empty() || runner.level.has_namespaces() {
        return Ok(());
    }
    Err(GraderError(format!(
        "the suite's `allow` needs the sandbox level `full` or `namespaces`: at `{}`, a program \
         would share the machine's network and IPC; see `markwell doctor`",
        runner.level.name()
    )))
}

/// The stack may use the memory limit. A little is left for the rest of the program, so that an
/// endless recursion always ends in the same way: as a stack overflow.
pub fn stack(built: &Built, job: &Job) -> u64 {
    let mut command = built.recipe.run.iter().flatten();
    if !python::may_need_stack(built, job) {
        USUAL_STACK
    } else if command.any(|word| word.contains("valgrind")) {
        // It gives a program no more than this, and is slow with large stacks for threads.
        2 * USUAL_STACK
    } else {
        job.limits.memory.saturating_sub(USUAL_STACK).max(USUAL_STACK)
    }
}

/// Adds what a virtual machine or a memory checker needs for itself, so that the limits bind the
/// program alone.
pub fn with_allowance(mut limits: Limits, built: &Built) -> Limits {
    let (seconds, mebibytes) = match built.recipe.language {
        _ if built.toolchain.tools.is_jython() => (15, 512),
        Some(Language::Java) => (0, 256),
        Some(Language::JavaScript) => (0, 128),
        _ => (0, 0),
    };
    limits.cpu += Duration::from_secs(seconds);
    limits.wall += Duration::from_secs(seconds);
    // These keep shadow memory, and hold freed blocks back.
    let recipe = &built.recipe;
    let commands = recipe.build.iter().chain(&recipe.run).flatten();
    let mut words = recipe.flags.iter().chain(commands).chain(recipe.env.values());
    let checked = words.any(|word| is_memory_checker(word));
    limits.memory = limits.memory.saturating_mul(if checked { 3 } else { 1 });
    limits.memory = limits.memory.saturating_add(mebibytes << 20);
    limits
}

fn is_memory_checker(word: &str) -> bool {
    let shadows = || ["address", "thread", "memory"].iter().any(|kind| word.contains(kind));
    word.contains("valgrind") || (word.contains("-fsanitize=") && shadows())
}
