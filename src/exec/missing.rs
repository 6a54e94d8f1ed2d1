//! Recognises a build or a run that failed because this machine lacks something.

use std::sync::LazyLock;

use regex::Regex;

use super::code::words;
use crate::model::{End, GraderError, Observation, Recipe};

/// The exit status with which a shell, and `make` after it, report an unknown command.
const NOT_FOUND: i32 = 127;

static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?mi)^[^\s:]+: (?:(?:line )?\d+: )?([\w.+-]+): (?:(?:command )?not found|no such file or directory)$",
    )
});
/// A library or an option that the compiler does not have.
static OPTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:cannot find|library not found for|unrecognized command.line option|unknown argument:|invalid flag:) ['‘]?(-[^\s:'’]+)",
    )
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

pub fn in_build(recipe: &Recipe, status: i32, output: &[u8]) -> Result<(), GraderError> {
    let output = String::from_utf8_lossy(output);
    if recipe.build.is_some()
        && (status == NOT_FOUND || output.contains(&format!("Error {NOT_FOUND}")))
        && let Some(found) = COMMAND.captures(&output)
    {
        return Err(command_fault("build", &found[1]));
    }
    let commands = recipe.command_text();
    let is_the_suites = |option: &str| {
        recipe
            .flags
            .iter()
            .map(String::as_str)
            .chain(commands.split_whitespace())
            .any(|it| it == option)
    };
    match OPTION.captures_iter(&output).find(|found| is_the_suites(&found[1])) {
        Some(found) => Err(GraderError(format!(
            "the suite builds with `{}`, which does not work on this machine ({}): install what \
             it needs, or change the suite",
            &found[1], &found[0]
        ))),
        None => Ok(()),
    }
}

/// Only a command that the suite's own `run` names counts: a student's script may be misspelt.
pub fn in_run(recipe: &Recipe, seen: &Observation) -> Result<(), GraderError> {
    let Some(run) = recipe.run.as_ref().filter(|_| seen.end == End::Exit(NOT_FOUND)) else {
        return Ok(());
    };
    let (run, output) = (run.join(" "), [&seen.stderr[..], b"\n", &seen.stdout].concat());
    let output = String::from_utf8_lossy(&output);
    let is_named = |name: &str| words(name).all(|word| words(&run).any(|own| own == word));
    match COMMAND.captures_iter(&output).find(|found| is_named(&found[1])) {
        Some(found) => Err(command_fault("run", &found[1])),
        None => Ok(()),
    }
}

fn command_fault(step: &str, name: &str) -> GraderError {
    GraderError(format!(
        "the {step} needs the command `{name}`, which was not found: install it, and name it in \
         the suite's `tools` if it is outside the system's folders"
    ))
}
