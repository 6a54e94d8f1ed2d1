//! Detects tests that run the instructor's own script instead of the student's program.
//!
//! The import does not have the script. If its test were applied to the student's program, an empty
//! file would pass by exiting with 0, and a correct program would fail for not printing `OK`.

use super::command::{Invocation, Result, SkipReason};
use crate::model::path;
use crate::model::text::words;

/// Word prefixes that are typical of the name of a test script or driver.
const SCRIPT_WORDS: &str = "test pytest unittest runtest check grade grading autograd spec verif \
                            valid judge eval driver harness runner";
/// Words that are typical of a test script's output.
const REPORT_WORDS: &str = "ok pass passed passing success succeeded test tests";

/// Rejects a test that might not run the student's code. Returns the command of a test that is
/// accepted although it names something other than `program`.
pub fn check(call: &Invocation, program: &str, output: Option<&str>) -> Result<Option<String>> {
    let command = call.command.join(" ");
    let executable = call.command.first().map_or("", |word| path::name(word));
    let is_program = |file: &str| path::name(file).eq_ignore_ascii_case(path::name(program));
    let others: Vec<&str> =
        call.sources.iter().map(String::as_str).filter(|it| !is_program(it)).collect();
    let runs_program = match call.sources.is_empty() {
        true => path::name(program).rsplit_once('.').is_some_and(|(stem, _)| stem == executable),
        false => others.is_empty(),
    };
    let is_install = |step: &&String| step.starts_with("pip") || step.starts_with("sudo");
    let mut steps = call.skipped.iter().filter(|step| !is_install(step));
    if let Some(step) = steps.find(|step| output.is_none() && looks_like_script(step)) {
        return Err(SkipReason::ScriptDecides(step.clone()));
    }
    if runs_program {
        return Ok(None);
    }

    let names = if call.sources.is_empty() { vec![command.as_str()] } else { others };
    let is_report = |output: &str| {
        words(output).iter().any(|word| REPORT_WORDS.split(' ').any(|it| it == word))
    };
    let has_driver = call.sources.iter().any(|file| is_program(file))
        && names.iter().any(|name| path::name(name).starts_with("main."));
    let may_be_script = output.is_none()
        || names.iter().any(|name| looks_like_script(name))
        || call.args.iter().any(|arg| is_program(arg))
        || output.is_some_and(is_report)
        || has_driver
        || !call.has_input && call.is_interpreted;
    if may_be_script {
        return Err(SkipReason::MayBeScript { command, program: program.to_owned() });
    }
    Ok(Some(command))
}

fn looks_like_script(text: &str) -> bool {
    words(text).iter().any(|word| SCRIPT_WORDS.split(' ').any(|start| word.starts_with(start)))
}
