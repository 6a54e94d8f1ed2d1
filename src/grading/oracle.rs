//! Runs the reference solution to find out what cases should expect.

use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use super::grader::Grader;
use crate::course::Suite;
use crate::diag::Diagnostic;
use crate::exec::RunError;
use crate::kinds::record::{Answer, Recorded};
use crate::kinds::{self, Case, Scope, SuiteContext};
use crate::model::{Evidence, Failure, text};

/// The reference solution's program for one suite.
pub struct Oracle<'a> {
    context: SuiteContext<'a>,
    /// The program's path in the course.
    file: String,
}

impl<'a> Oracle<'a> {
    pub fn new(grader: &'a Grader, suite: &Suite) -> Result<Self, Diagnostic> {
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
        let run = |case: &Case| case.kind.answer(&self.context, &case.job);
        if case.kind.shares_build() {
            return Ok(self.answer_all(&[case])?.remove(0));
        }
        match run(case).map_err(helper_error(&self.file))? {
            Ok(first) => Ok(same(first, run(&repeated(case)).map_err(helper_error(&self.file))?)),
            failed => Ok(failed),
        }
    }

    /// As [`Self::answer`] for each case, with one build for those that can share it.
    pub fn answer_all(&self, cases: &[&Case]) -> Result<Vec<Recorded>> {
        if !cases.iter().all(|case| case.kind.shares_build()) {
            // Collected in order, so that the first error does not depend on timing.
            let each = cases.par_iter().with_max_len(1).map(|case| self.answer(case));
            return self.context.engine.install(|| each.collect::<Vec<_>>()).into_iter().collect();
        }
        let twice = Vec::from_iter(cases.iter().flat_map(|&case| [case.clone(), repeated(case)]));
        let answers = kinds::answers(&self.context, &twice).map_err(helper_error(&self.file))?;
        let agreed = |[first, second]: &[Recorded; 2]| same(first.clone()?, second.clone());
        Ok(answers.as_chunks().0.iter().map(agreed).collect())
    }
}

/// A changed job is not answered from the cache.
fn repeated(case: &Case) -> Case {
    let mut again = case.clone();
    again.job.limits.wall += Duration::from_millis(1);
    again
}

fn same(first: Answer, second: Recorded) -> Recorded {
    match second {
        Ok(second) if second != first => Err(Failure::new("gave two different answers")
            .show(Evidence::data("First run", first.text))
            .show(Evidence::data("Second run", second.text))),
        second => second,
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
