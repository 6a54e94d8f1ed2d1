//! What a run is given, beyond the limits that its case states.

use std::time::Duration;

use super::toolchain::Toolchain;
use crate::languages::{Profile, Server};
use crate::model::{Limits, Recipe, Steps};
use crate::sandbox::{Capture, DEFAULT_STACK, ServerCost};

/// The stack may use the memory limit. A little is left for the rest of the program, so that an
/// endless recursion always ends in the same way: as a stack overflow.
pub fn stack(recipe: &Recipe, limits: &Limits, may_be_large: bool) -> u64 {
    if !may_be_large {
        DEFAULT_STACK
    } else if recipe.run.iter().flatten().any(|word| word.contains("valgrind")) {
        // It gives a program no more than this, and is slow with large stacks for threads.
        2 * DEFAULT_STACK
    } else {
        limits.memory.saturating_sub(DEFAULT_STACK).max(DEFAULT_STACK)
    }
}

/// Adds what a virtual machine or a memory checker needs for itself, so that the limits apply to
/// the program alone.
pub fn limits(mut limits: Limits, recipe: &Recipe, profile: Profile) -> Limits {
    limits.cpu += profile.startup_time;
    limits.wall += profile.startup_time;
    // A memory checker keeps shadow memory, and delays the reuse of freed blocks.
    let mut words = recipe.commands().flatten().chain(&recipe.flags).chain(recipe.env.values());
    let factor = if words.any(|word| is_memory_checker(word)) { 3 } else { 1 };
    limits.memory = limits.memory.saturating_mul(factor).saturating_add(profile.extra_memory);
    limits
}

/// Adds the time that importing the suite's packages took on this machine, with a margin. If the
/// `server` has loaded them, they only slow down the start and the end of its fork.
pub fn for_packages(mut limits: Limits, toolchain: &Toolchain, server: Option<&Server>) -> Limits {
    let Some(Ok(import_time)) = toolchain.imports.time.get() else { return limits };
    let are_loaded = server.is_some_and(|it| toolchain.packages.are_exactly(&it.packages));
    let extra = import_time.mul_f64(if are_loaded { 0.2 } else { 1.5 });
    (limits.cpu, limits.wall) = (limits.cpu + extra, limits.wall + extra);
    limits
}

/// The import of a package that the suite does not list counts towards the limits. This is whether
/// a fork that took `elapsed` would have stayed within them, had it paid its server's `cost`.
pub fn has_room_for(
    cost: ServerCost,
    capture: &Capture,
    elapsed: Duration,
    limits: &Limits,
    steps: Option<Steps>,
) -> bool {
    let step_times = || capture.clock.steps.iter().map(|&(_, cpu)| cpu);
    let (between, idle) =
        (capture.cpu.saturating_sub(step_times().sum()), elapsed.saturating_sub(capture.cpu));
    let fits = |used, cpu, wall| used + cost.cpu <= cpu && used + idle + cost.cpu <= wall;
    fits(between, limits.cpu, limits.wall)
        && steps.is_none_or(|it| fits(step_times().max().unwrap_or_default(), it.cpu, it.wall))
        && capture.memory + cost.memory <= limits.memory
}

fn is_memory_checker(word: &str) -> bool {
    let shadows = || ["address", "thread", "memory"].iter().any(|kind| word.contains(kind));
    word.contains("valgrind") || (word.contains("-fsanitize=") && shadows())
}
