//! The build of a Python program: the interpreter's own syntax check.

use super::warm::{self, PythonRuntime};
use crate::languages::run::{Executable, RunJob};
use crate::model::{Blob, End, GraderError, Job, Limits, text};
use crate::runtime;

/// Attaches the runtime to `executable`. Returns the interpreter's message for a syntax error.
/// `is_readable` is false if the interpreter may reject the main file's encoding.
pub fn syntax(
    executable: &mut Executable,
    language: &str,
    is_readable: bool,
    run: RunJob,
) -> Result<Option<Vec<u8>>, GraderError> {
    let runtime = PythonRuntime::for_program(executable);
    executable.runtime = Some(Box::new(runtime.clone()));
    if executable.recipe.commands().next().is_some() {
        return Ok(None);
    }
    let (driver, limits) = (Some(runtime::syntax_check()), Limits::for_build());
    let checked = run(executable, &Job { driver, limits, ..Job::default() })?;
    if let Some(why) = checked.interference.obstacle().filter(|_| checked.end != End::Exit(0)) {
        return Err(GraderError(why));
    }
    match &checked.reply[..] {
        [] => {
            let why = text::excerpt(&checked.stderr);
            Err(GraderError(format!("{language} does not start ({:?}): {why}", checked.end)))
        }
        [b'>', b'+', code @ ..] if is_readable && checked.end == End::Exit(0) => {
            // A warning from the compiler must appear in the error output of each run.
            let code = if checked.stderr.is_empty() { code } else { &[] };
            let code = (!warm::introspects(executable)).then(|| Blob::new(code.to_vec()));
            executable.runtime = Some(Box::new(PythonRuntime { code, ..runtime }));
            Ok(None)
        }
        b">=" if is_readable && checked.end == End::Exit(0) => Ok(None),
        _ => startup_error(executable, run),
    }
}

/// The interpreter's message if it refuses to start the file. It then shows no traceback.
fn startup_error(executable: &Executable, run: RunJob) -> Result<Option<Vec<u8>>, GraderError> {
    let ran = run(executable, &Job::default())?;
    let stderr = String::from_utf8_lossy(&ran.stderr);
    let refused = ran.end != End::Exit(0)
        && ["SyntaxError", "IndentationError", "TabError"].iter().any(|it| stderr.contains(it))
        && !stderr.contains("Traceback (most recent");
    Ok(refused.then_some(ran.stderr))
}
