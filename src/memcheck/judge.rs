//! Turns a run under the tool into a memory result.

use super::describe::{self, Described};
use super::run::Checked;
use crate::model::text::count;
use crate::model::{
    End, Evidence, Failure, MemoryCause, MemoryTool, Observation, Outcome, Program, Role, Status,
    Verdict,
};

/// How many errors of one case are listed.
const MAX_LISTED: usize = 8;

/// `plain` is the ordinary run of the same job.
pub fn outcome(
    tool: MemoryTool,
    program: &Program,
    plain: &Observation,
    checked: &Checked,
) -> Outcome {
    let (certain, doubtful): (Vec<_>, Vec<_>) =
        describe::errors(program, checked).into_iter().partition(|error| error.is_certain);
    let name = tool.name();
    // A refusal of the sandbox may have sent the program down a path that leaks.
    if let Some(outcome) = failed(&certain) {
        return plain.qualify(outcome);
    }
    if !matches!(plain.end, End::Exit(_)) {
        return plain.qualify(unfinished(plain.end));
    }
    if let Some(outcome) = failed(&doubtful) {
        let reason =
            format!("{name} found an error that may not be a mistake in the submitted code");
        return Outcome { status: Status::NeedsReview(reason), ..outcome };
    }
    match (checked.report.complete, checked.seen.interference.obstacle(), checked.seen.end) {
        (true, ..) => Outcome::of(Verdict::Pass),
        (_, Some(why), _) => Outcome::not_run(Status::GraderError(why)),
        (_, _, End::Exit(_) | End::Signal(_)) => undecided(format!(
            "{name} could not look for leaks: the program crashed under it, ended with `_exit` or \
             `exec`, or was not built and started with it"
        )),
        _ => undecided(format!("the program exceeded a limit under {name}, but not without it")),
    }
}

fn failed(errors: &[Described]) -> Option<Outcome> {
    let cause = errors.first()?.cause;
    let listed = errors.iter().take(MAX_LISTED).map(|error| error.text.clone());
    let rest = errors.len().checked_sub(MAX_LISTED).filter(|rest| *rest > 0);
    let rest = rest.map(|rest| format!("and {}", count(rest, "more error")));
    let text = Vec::from_iter(listed.chain(rest)).join("\n");
    let evidence = Evidence::Text { label: Role::MemoryErrors.into(), text };
    let advice = advice(cause).map(str::to_owned);
    let failure = Failure { advice, ..Failure::new(cause.phrase()).show(evidence) };
    Some(Outcome::failed(Verdict::Error, failure))
}

fn advice(cause: MemoryCause) -> Option<&'static str> {
    Some(match cause {
        MemoryCause::Leak => "Free each block before the last pointer to it is lost.",
        MemoryCause::InvalidRead | MemoryCause::InvalidWrite | MemoryCause::InvalidAccess => {
            "Check the index, the size of the block, and that the pointer is still valid."
        }
        MemoryCause::UseAfterFree => "Read what you need from a block before you free it.",
        MemoryCause::DoubleFree => "Each block must be freed only once.",
        MemoryCause::InvalidFree => "Free only a pointer that an allocation returned, unchanged.",
        MemoryCause::MismatchedFree => {
            "Pair `malloc` with `free`, `new` with `delete`, and `new[]` with `delete[]`. To delete \
             an object through a pointer to its base class, make the destructor virtual."
        }
        MemoryCause::Uninitialised => "Give each variable and field a value before it is used.",
        MemoryCause::Overlap => "Use `memmove` if the source and the target may overlap.",
        MemoryCause::Other | MemoryCause::Unfinished | MemoryCause::NoOutput => return None,
    })
}

/// A program that crashed or was stopped has not shown that it frees its memory.
pub fn unfinished(end: End) -> Outcome {
    let how = match end {
        End::Signal(_) => "crashed",
        End::Exit(_) => "exited early",
        _ => "exceeded a limit",
    };
    let advice = format!("It {how}, so it could not be checked for leaks.");
    Outcome::failed(Verdict::Error, Failure::new(MemoryCause::Unfinished.phrase()).advise(advice))
}

/// The ordinary build succeeded, so our own flags may be the cause.
pub fn not_built(tool: MemoryTool, message: &[u8]) -> Outcome {
    let reason =
        format!("the program compiles, but not with the options that {} needs", tool.name());
    Outcome { evidence: vec![Evidence::text(Role::CompilerMessage, message)], ..undecided(reason) }
}

pub fn undecided(reason: String) -> Outcome {
    Outcome::not_run(Status::NeedsReview(reason))
}
