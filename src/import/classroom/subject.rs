//! Tells a test that runs the student's program from one that runs the instructor's own script.
//!
//! The import does not have the script. If its test were applied to the student's program, an empty
//! file would pass by exiting with 0, and a right program would fail for not printing `OK`.

use super::command::Call;

/// How the words in the name of a test script or a test driver start.
const SCRIPT_WORDS: &str = "test pytest unittest runtest check grade grading autograd spec verif \
                            valid judge eval driver harness runner";
/// The words of a test script's own report.
const REPORT_WORDS: &str = "ok pass passed passing success succeeded test tests";

/// Refuses a test that may not run the student's work, with the reason. If the test is accepted
/// although it names something other than `program`, this gives its command.
pub fn check(
    call: &Call,
    program: &str,
    has_input: bool,
    output: Option<&str>,
) -> Result<Option<String>, String> {
    let command = call.command.join(" ");
    let executable = call.command.first().map_or("", |word| file_name(word));
    let is_program = |file: &str| file_name(file).eq_ignore_ascii_case(file_name(program));
    let others: Vec<&str> =
        call.sources.iter().map(String::as_str).filter(|it| !is_program(it)).collect();
    let runs_program = match call.sources.is_empty() {
        true => file_name(program).rsplit_once('.').is_some_and(|(stem, _)| stem == executable),
        false => others.is_empty(),
    };
    let is_install = |step: &&String| step.starts_with("pip") || step.starts_with("sudo");
    let mut steps = call.skipped.iter().filter(|step| !is_install(step));
    if let Some(step) = steps.find(|step| output.is_none() && sounds_like_script(step)) {
        return Err(format!("only its exit status counts, and `{step}` decides that"));
    }
    if runs_program {
        return Ok(None);
    }

    let names = if call.sources.is_empty() { vec![command.as_str()] } else { others };
    let is_report =
        |output: &str| words(output).any(|word| REPORT_WORDS.split(' ').any(|it| it == word));
    let has_driver = call.sources.iter().any(|file| is_program(file))
        && names.iter().any(|name| file_name(name).starts_with("main."));
    let may_be_script = output.is_none()
        || names.iter().any(|name| sounds_like_script(name))
        || call.args.iter().any(|arg| is_program(arg))
        || output.is_some_and(is_report)
        || has_driver
        || !has_input && call.is_interpreted;
    if may_be_script {
        return Err(format!(
            "`{command}` runs something other than {program}, which may be your own test script; \
             if it is the student's file, name it with --program"
        ));
    }
    Ok(Some(command))
}

fn sounds_like_script(text: &str) -> bool {
    words(text).any(|word| SCRIPT_WORDS.split(' ').any(|start| word.starts_with(start)))
}

/// In lower case. `MainTest.java` has the words `main`, `test` and `java`.
fn words(text: &str) -> impl Iterator<Item = String> {
    let mut spaced = String::new();
    for c in text.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let words = spaced.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase);
    words.collect::<Vec<_>>().into_iter()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
