//! Asks the reference what a case should expect.

use std::time::Duration;

use super::{Scope, SuiteContext};
use crate::course::draft::Answer;
use crate::course::{Assignment, Case, Kind, Suite};
use crate::diag::Diagnostic;
use crate::exec::{Engine, RunError};
use crate::kinds::call;
use crate::model::{Evidence, Failure, Submission, text};
use crate::{compare, intake};

/// The reference, ready to answer the cases of one suite.
pub struct Oracle<'a>(SuiteContext<'a>);

impl Scope {
    /// For the reference, and for work that is made from it.
    pub const TRUSTED: Self = Self { trusted: true, ..Self::GRADE };
}

/// The reference, as if a student had handed it in.
pub fn reference(assignment: &Assignment) -> Submission {
    intake::of_files("reference", assignment.reference.clone(), &assignment.rubric)
}

impl<'a> Oracle<'a> {
    pub fn new(
        engine: &'a Engine,
        assignment: &'a Assignment,
        suite: &'a Suite,
        reference: &'a Submission,
    ) -> Result<Self, Diagnostic> {
        let trial = engine.runner_for(suite, reference).ok_or_else(|| {
            let message =
                format!("`{}` needs answers, but there is no reference to give them", suite.name);
            Diagnostic::new(
                message,
                format!("save a solution as reference/{}/{}", assignment.id, suite.program),
            )
        })?;
        Ok(Self(SuiteContext { engine, assignment, suite, scope: Scope::TRUSTED, trial }))
    }

    /// The answer, or why the reference has none for this case. An error holds for every case.
    pub fn answer(&self, case: &Case) -> anyhow::Result<Result<Answer, Failure>> {
        let SuiteContext { assignment, trial, .. } = &self.0;
        let file = || format!("reference/{}/{}", assignment.id, trial.program().main);
        self.steady(case).map_err(|halt| halted(halt, &file()))
    }

    /// Asks twice, since an answer that comes by chance would fail right programs.
    fn steady(&self, case: &Case) -> Result<Result<Answer, Failure>, RunError> {
        // Any change makes it another job, which the cache can't answer with the first run.
        let mut again = case.clone();
        again.job.limits.wall += Duration::from_millis(1);
        let first = match self.once(case)? {
            Ok(answer) => answer,
            failed => return Ok(failed),
        };
        Ok(self.once(&again)?.and_then(|second| {
            if first == second {
                return Ok(first);
            }
            let failure = Failure::new("gave two different answers");
            Err(failure.show(shown("One run", &first)).show(shown("Another", &second)))
        }))
    }

    fn once(&self, case: &Case) -> Result<Result<Answer, Failure>, RunError> {
        match &case.kind {
            Kind::Io | Kind::Unrecorded => {
                let seen = self.0.trial.run(&case.job)?;
                Ok(match compare::ending(&seen, case).and_then(|outcome| outcome.failure) {
                    Some(failure) => Err(*failure),
                    None => Ok(Answer::Wrote { stdout: seen.stdout, files: seen.files }),
                })
            }
            Kind::Call(_) => Ok(call::answer(&self.0, case)?.map(Answer::Returned)),
            _ => Ok(Err(Failure::new("fails a case that has no answer to record"))),
        }
    }
}

fn shown(label: &str, answer: &Answer) -> Evidence {
    match answer {
        Answer::Wrote { stdout, .. } => Evidence::data(label, stdout),
        Answer::Returned(literal) => Evidence::text(label, literal),
    }
}

/// The error for a program of the instructor's, in `file`, that can't be run at all.
pub fn halted(halt: RunError, file: &str) -> anyhow::Error {
    match halt {
        RunError::GraderError(fault) => fault.into(),
        RunError::Build(message) => {
            let help = format!("mend this:\n{}", text::excerpt(&message));
            Diagnostic::new("this does not compile", help).in_file(file).into()
        }
    }
}
