//! Recognises a build or a run that failed because this machine lacks something.

use regex::{Regex, regex};

use crate::languages::scan::words;
use crate::model::{End, GraderError, Observation, Recipe};

/// The exit status with which a shell, and `make` after it, report an unknown command.
const NOT_FOUND: i32 = 127;

fn unknown_command() -> &'static Regex {
    regex!(
        r"(?mi)^[^\s:]+: (?:(?:line )?\d+: )?([\w.+-]+): (?:(?:command )?not found|no such file or directory)$"
    )
}

pub fn in_build(recipe: &Recipe, status: i32, output: &[u8]) -> Result<(), GraderError> {
    let output = String::from_utf8_lossy(output);
    if recipe.build.is_some()
        && (status == NOT_FOUND || output.contains(&format!("Error {NOT_FOUND}")))
        && let Some(found) = unknown_command().captures(&output)
    {
        return Err(command_error("build", &found[1]));
    }
    let commands = recipe.command_text();
    let is_from_suite = |option: &str| {
        recipe.flags.iter().any(|it| it == option)
            || commands.split_whitespace().any(|it| it == option)
    };
    // A library or an option that the compiler does not have.
    let unknown_option = regex!(
        r"(?:cannot find|library not found for|unrecognized command.line option|unknown argument:|invalid flag:) ['‘]?(-[^\s:'’]+)"
    );
    match unknown_option.captures_iter(&output).find(|found| is_from_suite(&found[1])) {
        Some(found) => Err(GraderError(format!(
            "the suite builds with `{}`, which does not work on this machine ({}): install what \
             it needs, or change the suite",
            &found[1], &found[0]
        ))),
        None => Ok(()),
    }
}

/// Only a command that the suite's own `run` names counts: a student's script may be misspelt.
pub fn in_run(recipe: &Recipe, ran: &Observation) -> Result<(), GraderError> {
    let Some(run) = recipe.run.as_ref().filter(|_| ran.end == End::Exit(NOT_FOUND)) else {
        return Ok(());
    };
    let (run, output) = (run.join(" "), [&ran.stderr[..], b"\n", &ran.stdout].concat());
    let output = String::from_utf8_lossy(&output);
    let is_named = |name: &str| words(name).all(|word| words(&run).any(|own| own == word));
    match unknown_command().captures_iter(&output).find(|found| is_named(&found[1])) {
        Some(found) => Err(command_error("run", &found[1])),
        None => Ok(()),
    }
}

fn command_error(step: &str, name: &str) -> GraderError {
    GraderError(format!(
        "the {step} needs the command `{name}`, which was not found: install it, and name it in \
         the suite's `tools` if it is outside the system's folders"
    ))
}
