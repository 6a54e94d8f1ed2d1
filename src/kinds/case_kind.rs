//! What the rest of Markwell can ask of a case, whatever its kind.

use std::any::Any;
use std::fmt::Debug;

use serde::Deserialize;
use toml_edit::TableLike;

use super::context::SuiteContext;
use super::record::{Answer, CaseEdit, Recorded, no_answer};
use crate::diag::Diagnostic;
use crate::exec::{Engine, ProgramRunner, RunError};
use crate::model::{Failure, Job, Program};

/// The defaults suit a kind whose cases need no helper program, and cannot be recorded or
/// generated.
pub trait CaseKind: Any + Debug + Send + Sync {
    fn readiness(&self) -> Readiness {
        Readiness::Ready
    }

    /// The instructor's program that gives the verdict. It is packed with the case.
    fn helper_program(&self) -> Option<&Program> {
        None
    }

    /// Fails if a kit with this case would reveal the hidden cases of its suite.
    fn check_kit(&self) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// Whether the outcome may change when the other cases of its kind are left out.
    fn needs_whole_group(&self) -> bool {
        false
    }

    /// Whether the case is compiled into the program, so that many cost little more than one.
    fn shares_build(&self) -> bool {
        false
    }

    /// Whether the student's code compiles as this case needs it; `None` after a grader error.
    fn compiles(&self, _engine: &Engine, runner: &ProgramRunner) -> Option<bool> {
        runner.compiles()
    }

    /// Whether the program must run from the submission's top folder, with no file moved.
    fn keeps_folder_layout(&self) -> bool {
        false
    }

    /// Whether a plain run of the case's job gives the output that is judged.
    fn runs_job_directly(&self) -> bool {
        false
    }

    /// Whether the kind sets each outcome's `memory`. Otherwise `memcheck` is a course error.
    fn checks_memory(&self) -> bool {
        false
    }

    /// Whether output is matched by a pattern or in part, so a whole output can't be expected.
    fn matches_partially(&self) -> bool {
        false
    }

    /// Whether grading runs the reference to learn what the case expects.
    fn needs_reference(&self) -> bool {
        false
    }

    /// What a bundle needs in place of the reference, which is the context's program.
    fn stored_answer(
        &self,
        _context: &SuiteContext,
        _job: &Job,
    ) -> Result<Option<StoredAnswer>, Failure> {
        Ok(None)
    }

    /// Runs the context's program, and returns its answer instead of a verdict.
    fn answer(&self, _context: &SuiteContext, _job: &Job) -> Result<Recorded, RunError> {
        Ok(Err(no_answer()))
    }

    /// Edits the case's TOML `table` so that it expects `answer`.
    fn record(&self, _table: &mut dyn TableLike, _answer: Answer) -> Result<CaseEdit, Failure> {
        Ok(CaseEdit::default())
    }

    /// The input in `slot`, if the case is a usable example for inferring the input format.
    fn example(&self, _slot: Slot, _job: &Job, _default_job: &Job) -> Option<String> {
        None
    }

    /// The input in [`Slot::Call`], in a form that ignores spacing and quoting.
    fn normalized_call(&self) -> Option<String> {
        None
    }

    /// Distinguishes cases that have the same job.
    fn fingerprint(&self) -> String {
        format!("{self:?}")
    }
}

/// A helper file, and the key with which a case names it.
pub struct StoredAnswer {
    pub key: &'static str,
    pub contents: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    Ready,
    /// It expects nothing yet: `markwell record` fills it in.
    Unrecorded,
    /// A placeholder for a hidden case, of which a kit has only the weight and tags.
    Withheld,
}

#[derive(Debug)]
pub struct Withheld;

impl CaseKind for Withheld {
    fn readiness(&self) -> Readiness {
        Readiness::Withheld
    }
}

/// The key of a case that an input fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Slot {
    Stdin,
    Args,
    Call,
}

impl Slot {
    /// The key and the value for `input`, and the key for its expected answer.
    pub fn keys(self, input: &str) -> (&'static str, toml::Value, &'static str) {
        match self {
            Self::Stdin => ("stdin", input.into(), "stdout"),
            Self::Args => ("args", Vec::from_iter(input.split_whitespace()).into(), "stdout"),
            Self::Call => ("call", input.trim().into(), "returns"),
        }
    }
}
