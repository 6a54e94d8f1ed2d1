//! Memory checks: a job is run again, in a build of its own, under AddressSanitizer or Valgrind.
//!
//! The ordinary run alone decides the verdict, so the tool's time and memory cost nothing.

mod asan;
mod describe;
mod evasion;
mod instrument;
mod judge;
mod probe;
mod report;
mod run;
mod valgrind;

use std::sync::OnceLock;

pub use judge::unfinished;

use crate::exec::{Engine, ProgramRunner, RunError};
use crate::model::{End, Job, MemoryTool, Observation, Outcome, Program, Status};

/// Checks jobs of one program. It builds the program once, when that is first needed.
pub struct Memcheck<'a> {
    engine: &'a Engine,
    tool: MemoryTool,
    runner: ProgramRunner<'a>,
    /// Why a clean result of this program can't be trusted.
    suspicion: OnceLock<Option<String>>,
}

impl<'a> Memcheck<'a> {
    /// `None` unless the program's recipe asks for memory checks. Every file that is not the
    /// student's, such as a harness, must be in the recipe's `layout.support`.
    pub fn of(engine: &'a Engine, program: &Program) -> Option<Self> {
        let tool = program.recipe.memcheck?;
        let runner = engine.program_runner(instrument::program(tool, program));
        Some(Self { engine, tool, runner, suspicion: OnceLock::new() })
    }

    /// The result to store in [`Outcome::memory`]. `plain` is the ordinary run of `job`.
    ///
    /// `is_faithful` says whether the run under the tool did the same work as `plain`. If it did
    /// not, a clean result says nothing, and goes to manual review.
    pub fn check(
        &self,
        job: &Job,
        plain: &Observation,
        is_faithful: impl FnOnce(&Observation) -> bool,
    ) -> Outcome {
        let program = self.runner.program();
        if let Err(error) = probe::require_working(self.engine, self.tool, &program.recipe) {
            return Outcome::not_run(Status::GraderError(error.0));
        }
        if !matches!(plain.end, End::Exit(_) | End::Signal(_)) {
            return plain.qualify(judge::unfinished(plain.end));
        }
        let checked = match run::job(self.tool, &self.runner, job) {
            Ok(checked) => checked,
            Err(RunError::Build(message)) => return judge::not_built(self.tool, &message),
            Err(RunError::GraderError(error)) => {
                return Outcome::not_run(Status::GraderError(error.0));
            }
        };
        let outcome = judge::outcome(self.tool, program, plain, &checked);
        if !outcome.passed() {
            return outcome;
        }
        match self.suspicion.get_or_init(|| evasion::find(program)) {
            Some(reason) => judge::undecided(reason.clone()),
            None if is_faithful(&checked.seen) => outcome,
            None => judge::undecided(format!(
                "the program gives another result under {}, which found no error",
                self.tool.name()
            )),
        }
    }
}

#[cfg(test)]
mod tests;
