//! Describes a cell that failed, and what that means for a case that depends on it.

use regex::regex;

use super::reply::CellReply;
use crate::compare::verdict_of_end;
use crate::kinds::call::judge::short;
use crate::model::{End, Evidence, Limits, Outcome, Role, Verdict, text};

/// How many failed cells the evidence of one case shows.
const MAX_SHOWN: usize = 3;

/// Exceptions that the grading environment may have caused, with what the cell needs.
const ENVIRONMENT_ERRORS: [(&str, &str); 5] = [
    ("ModuleNotFoundError", "imports a module that is not installed here"),
    ("UnsupportedMagicError", "uses a magic that does not work here"),
    ("URLError", "needs the network"),
    ("ConnectionError", "needs the network"),
    ("gaierror", "needs the network"),
];

#[derive(Clone)]
pub struct FailedCell {
    /// As in "cell 3".
    name: String,
    verdict: Verdict,
    /// As in "ran out of time".
    what: String,
    pub details: String,
    /// Why the cell may work in Jupyter.
    doubt: Option<&'static str>,
}

impl FailedCell {
    /// `None` unless the cell raised an exception.
    pub fn raised(name: String, cell: &CellReply) -> Option<Self> {
        let (classes, details) = cell.error.clone()?;
        let is = |class: &str| classes.iter().any(|it| it == class);
        let (verdict, what) = match classes.first()? {
            _ if is("SyntaxError") => (Verdict::CompileError, "has a syntax error".to_owned()),
            _ if is("MemoryError") => (Verdict::MemoryLimit, "ran out of memory".to_owned()),
            class => (Verdict::Error, format!("raised {}", short(class))),
        };
        let needs_command = cell.follows_failed_command && is("OSError");
        let doubt = (ENVIRONMENT_ERRORS.iter().find(|(class, _)| is(class)).map(|it| it.1))
            .or(needs_command.then_some("may need a shell command that failed here"))
            .or(cell.asked_for_input.then_some("needs input"));
        Some(Self { name, verdict, what, details, doubt })
    }

    /// A cell in which the whole run ended. `place` is its label with the line.
    pub fn stopped(name: String, place: &str, cell: &CellReply, end: End, limits: &Limits) -> Self {
        let what = match end {
            End::CpuLimit => {
                format!("was stopped after {} s of CPU time", limits.cpu.as_secs_f64())
            }
            End::WallLimit => format!("was still waiting after {} s", limits.wall.as_secs_f64()),
            End::MemoryLimit => "ran out of memory".to_owned(),
            End::OutputLimit => "wrote too much".to_owned(),
            End::Exit(_) | End::Signal(_) | End::Stopped => "ended the Python process".to_owned(),
        };
        let (details, verdict) = (format!("{place}\nThe cell {what}."), verdict_of_end(end));
        Self { name, verdict, what, details, doubt: cell.asked_for_input.then_some("needs input") }
    }
}

/// Explains a failed case by the failed cells that it depends on. Each comes with the names that
/// it left undefined.
pub fn explain(mut outcome: Outcome, cells: &[(FailedCell, Vec<String>)]) -> Outcome {
    let Some(failure) = &mut outcome.failure else { return outcome };
    let error = failure.texts(&[Role::Traceback]).next().unwrap_or_default();
    let undefined =
        regex!(r"(?m)^NameError: name '(\w+)'").captures(error).map(|it| it[1].to_owned());
    let source =
        undefined.and_then(|name| Some((cells.iter().find(|it| it.1.contains(&name))?, name)));
    if let Some(((cell, _), name)) = source {
        let FailedCell { name: cell, what, verdict, .. } = cell;
        failure.cause = format!("`{}` is not defined, because its cell failed", short(&name));
        failure.advice = Some(text::sentence(&format!("{cell} {what}. Fix that first")));
        failure.remove(Role::Traceback);
        outcome.verdict = *verdict;
    }
    let shown = cells.iter().take(MAX_SHOWN).map(|(cell, _)| cell);
    failure
        .evidence
        .extend(shown.map(|it| Evidence::text(format!("Error in {}", it.name), &it.details)));
    match cells.iter().find_map(|(cell, _)| Some((&cell.name, cell.doubt?))) {
        Some((name, doubt)) => {
            outcome.guessed(format!("{name} {doubt}, and the case depends on it"))
        }
        None => outcome,
    }
}
