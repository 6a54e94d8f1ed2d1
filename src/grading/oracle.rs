//! Runs the reference solution to find out what cases should expect.

use std::time::Duration;

use anyhow::Result;

use super::grader::Grader;
use crate::course::Suite;
use crate::diag::Diagnostic;
use crate::exec::RunError;
use crate::kinds::record::Recorded;
use crate::kinds::{Case, Scope, SuiteContext};
use crate::model::{Evidence, Failure, Job, text};

/// The reference solution's program for one suite.
pub struct Oracle<'a> {
    context: SuiteContext<'a>,
    /// The program's path in the course.
    file: String,
}

impl<'a> Oracle<'a> {
    pub fn new(grader: &Grader<'a>, suite: &Suite) -> Result<Self, Diagnostic> {
        let folder = format!("reference/{}", grader.assignment.id);
        let Some(context) = grader.context(suite, &grader.reference, Scope::TRUSTED) else {
            let message = format!("`{}` needs answers, but there is no reference", suite.name);
            let help = format!("save a solution as {folder}/{}", suite.program);
            return Err(Diagnostic::new(message, help));
        };
        Ok(Self { file: format!("{folder}/{}", context.runner.program().main), context })
    }

    /// Runs the case twice, since an answer that varies would fail correct programs.
    /// An error means that no case can be answered.
    pub fn answer(&self, case: &Case) -> Result<Recorded> {
        let run =
            |job: &Job| case.kind.answer(&self.context, job).map_err(helper_error(&self.file));
        let first = match run(&case.job)? {
            Ok(answer) => answer,
            failed => return Ok(failed),
        };
        // A changed job is not answered from the cache.
        let mut again = case.job.clone();
        again.limits.wall += Duration::from_millis(1);
        Ok(match run(&again)? {
            Ok(second) if second != first => Err(Failure::new("gave two different answers")
                .show(Evidence::data("First run", first.text))
                .show(Evidence::data("Second run", second.text))),
            second => second,
        })
    }
}

/// Converts the error of the instructor's program in `file`, which can't be run at all.
pub fn helper_error(file: &str) -> impl Fn(RunError) -> anyhow::Error {
    move |error| match error {
        RunError::GraderError(error) => error.into(),
        RunError::Build(message) => {
            let help = format!("fix this:\n{}", text::excerpt(&message));
            Diagnostic::new("this does not compile", help).in_file(file).into()
        }
    }
}
