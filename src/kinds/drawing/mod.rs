//! Cases that compare what Python's `turtle` draws. Each wraps a program's or a call's case, and adds
//! a [`check::Check`] to what that expects. `runtime/markwell_turtle` records the drawing.

pub mod check;
mod compare;
mod config;
pub mod format;
mod geometry;
mod index;
mod judge;
mod options;
mod picture;
mod raster;
mod reference;
mod scene;
mod shapes;
mod subject;
mod texts;

use config::FILE_KEY;
pub use config::{DrawingCase, Subject, key_sets};
use format::FILE;
use rayon::prelude::*;
use toml_edit::TableLike;

use super::case_kind::{CaseKind, Readiness, StoredAnswer};
use super::context::{CaseRef, SuiteContext, SuiteOutcome};
use super::record::{Answer, CaseEdit, Recorded};
use crate::exec::RunError;
use crate::model::{Failure, Job};

pub fn run(
    context: &SuiteContext,
    cases: &[CaseRef<DrawingCase>],
) -> Result<SuiteOutcome, RunError> {
    let checks: Vec<_> = cases.par_iter().map(|case| case.check(context, case.job)).collect();
    let (mut subjects, mut failed) = (Vec::new(), SuiteOutcome::default());
    for (case, check) in cases.iter().zip(checks) {
        match check {
            Ok(check) => subjects.push((case, case.subject.with_check(check))),
            Err(error) => drop(failed.outcomes.insert(case.name.to_owned(), error.into())),
        }
    }
    let ready = subjects.iter().map(|(it, spec)| CaseRef {
        name: it.name,
        hidden: it.hidden,
        job: it.job,
        spec,
    });
    Ok(subject::run(context, &Vec::from_iter(ready)).merge(failed))
}

impl DrawingCase {
    /// Whether it also expects output, files or a value.
    fn expects_more(&self) -> bool {
        self.subject.kind().readiness() == Readiness::Ready
    }
}

impl CaseKind for DrawingCase {
    fn needs_reference(&self) -> bool {
        self.needs_reference
    }

    fn stored_answer(
        &self,
        context: &SuiteContext,
        job: &Job,
    ) -> Result<Option<StoredAnswer>, Failure> {
        let (contents, _) = self.draw(context, job)?;
        Ok(Some(StoredAnswer { key: FILE_KEY, contents }))
    }

    fn answer(&self, context: &SuiteContext, job: &Job) -> Result<Recorded, RunError> {
        let rest = match self.expects_more() {
            true => self.subject.kind().answer(context, job)?,
            false => Ok(Answer { text: Vec::new(), files: Default::default() }),
        };
        Ok(rest.and_then(|mut answer| {
            answer.files.remove(FILE);
            if !self.expects_nothing {
                answer.files.insert(FILE.to_owned(), self.draw(context, job)?.0);
            }
            Ok(answer)
        }))
    }

    fn record(&self, table: &mut dyn TableLike, mut answer: Answer) -> Result<CaseEdit, Failure> {
        let drawing = answer.files.remove(FILE).filter(|_| table.contains_key(FILE_KEY));
        let mut edit = match self.expects_more() {
            true => self.subject.kind().record(table, answer)?,
            false => CaseEdit::default(),
        };
        drawing.into_iter().for_each(|bytes| edit.set_file(table, FILE_KEY, bytes));
        Ok(edit)
    }

    fn fingerprint(&self) -> String {
        self.subject.kind().fingerprint()
    }
}

#[cfg(test)]
mod tests;
