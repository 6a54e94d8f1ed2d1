//! Asks the reference what a case should expect.

use std::time::Duration;

use crate::course::{Assignment, Suite};
use crate::diag::Diagnostic;
use crate::exec::{Engine, RunError};
use crate::intake;
use crate::kinds::record::Recorded;
use crate::kinds::{Case, Scope, SuiteContext};
use crate::model::{Evidence, Failure, Job, Submission, text};

/// The reference, ready to answer the cases of one suite.
pub struct Oracle<'a> {
    context: SuiteContext<'a>,
    /// The path of its program in the course.
    file: String,
}

/// The reference as a submission.
pub fn reference(assignment: &Assignment) -> Submission {
    intake::of_files("reference", assignment.reference.clone(), &assignment.rubric)
}

impl<'a> Oracle<'a> {
    pub fn new(
        engine: &'a Engine,
        assignment: &'a Assignment,
        suite: &Suite,
        reference: &Submission,
    ) -> Result<Self, Diagnostic> {
        let folder = format!("reference/{}", assignment.id);
        let Some(context) = engine.suite_context(assignment, suite, reference, Scope::TRUSTED)
        else {
            let message =
                format!("`{}` needs answers, but there is no reference to give them", suite.name);
            return Err(Diagnostic::new(
                message,
                format!("save a solution as {folder}/{}", suite.program),
            ));
        };
        Ok(Self { file: format!("{folder}/{}", context.runner.program().main), context })
    }

    /// Runs the case twice, since an answer that varies would fail correct programs.
    /// An error means that no case can be answered.
    pub fn answer(&self, case: &Case) -> anyhow::Result<Recorded> {
        let run = |job: &Job| {
            case.kind.answer(&self.context, job).map_err(|error| helper_error(error, &self.file))
        };
        let first = match run(&case.job)? {
            Ok(answer) => answer,
            failed => return Ok(failed),
        };
        // A changed job is not answered from the cache.
        let mut again = case.job.clone();
        again.limits.wall += Duration::from_millis(1);
        Ok(run(&again)?.and_then(|second| {
            if first == second {
                return Ok(first);
            }
            Err(Failure::new("gave two different answers")
                .show(Evidence::data("One run", first.text))
                .show(Evidence::data("Another", second.text)))
        }))
    }
}

/// The error for an instructor's program, in `file`, that can't be run at all.
pub fn helper_error(error: RunError, file: &str) -> anyhow::Error {
    match error {
        RunError::GraderError(error) => error.into(),
        RunError::Build(message) => {
            let help = format!("fix this:\n{}", text::excerpt(&message));
            Diagnostic::new("this does not compile", help).in_file(file).into()
        }
    }
}
