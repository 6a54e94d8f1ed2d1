//! Asks the reference what a case should expect.

use super::{Bench, Engine, Halt, Scope};
use crate::course::draft::Answer;
use crate::course::{Assignment, Case, Kind, Suite};
use crate::diag::Diagnostic;
use crate::model::{Exhibit, Failure, Submission, text};
use crate::{intake, judge};

/// The reference, ready to answer the cases of one suite.
pub struct Oracle<'a>(Bench<'a>);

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
        let trial = engine.trial_of(suite, reference).ok_or_else(|| {
            let message =
                format!("`{}` needs answers, but there is no reference to give them", suite.name);
            Diagnostic::new(
                message,
                format!("save a solution as reference/{}/{}", assignment.id, suite.program),
            )
        })?;
        Ok(Self(Bench {
            engine,
            assignment,
            suite,
            submission: reference,
            scope: Scope::TRUSTED,
            trial,
        }))
    }

    /// The answer, or why the reference has none for this case. An error holds for every case.
    pub fn answer(&self, case: &Case) -> anyhow::Result<Result<Answer, Failure>> {
        let answer = match &case.kind {
            Kind::Io | Kind::Unrecorded => self.output(case),
            _ => Ok(Err(Failure::new("this kind of case has no answer to record"))),
        };
        answer.map_err(|halt| {
            halted(
                halt,
                &format!("reference/{}/{}", self.0.assignment.id, self.0.trial.program().main),
            )
        })
    }

    /// Runs twice, since an answer that comes by chance would fail right programs.
    fn output(&self, case: &Case) -> Result<Result<Answer, Failure>, Halt> {
        let trial = &self.0.trial;
        let first = trial.run(&case.job)?;
        if let Some(failure) = judge::ending(&first, case).and_then(|outcome| outcome.failure) {
            return Ok(Err(*failure));
        }
        let second = trial.remember(&("again", &case.job), || trial.run_afresh(&case.job))?;
        if (first.end, &first.stdout, &first.files) != (second.end, &second.stdout, &second.files) {
            let failure = Failure::new("gave two different answers")
                .show(Exhibit::data("One run", &first.stdout))
                .show(Exhibit::data("Another", &second.stdout));
            return Ok(Err(failure));
        }
        Ok(Ok(Answer::Wrote { stdout: first.stdout, files: first.files }))
    }
}

/// The error for a program of the instructor's, in `file`, that can't be run at all.
pub(super) fn halted(halt: Halt, file: &str) -> anyhow::Error {
    match halt {
        Halt::Fault(fault) => fault.into(),
        Halt::Build(message) => {
            let mend = format!("mend this:\n{}", text::excerpt(&message));
            Diagnostic::new("this does not compile", mend).in_file(file).into()
        }
    }
}
