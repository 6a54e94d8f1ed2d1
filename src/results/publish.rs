//! Saves a new run, and keeps the folder's reports up to date.

use std::collections::HashSet;
use std::{fs, io};

use rayon::prelude::*;

use super::dir::{INDEX, JSON};
use super::overwrite::is_foreign;
use super::{ResultsDir, StudentView, feedback_path};
use crate::diag::Diagnostic;
use crate::model::text::one_line;
use crate::model::{Blob, ClassRun, Results, Rubric, Student};
use crate::{atomic, score};

/// Supplied by the caller, so that this module does not depend on `report`.
pub struct Renderers {
    pub json: fn(&Results, &mut dyn io::Write) -> io::Result<()>,
    pub gradebook: fn(&Results, &mut Vec<u8>) -> io::Result<()>,
    pub index: fn(&Results, &ResultsDir) -> String,
    pub feedback: fn(&Rubric, &StudentView, &ResultsDir) -> String,
    pub warning: fn(String),
}

impl ResultsDir {
    /// Checks that this folder can take the results of `assignment`, before any work is done.
    pub fn claim(&self, assignment: &str) -> Result<(), Diagnostic> {
        let refuse = |why, help| Err(Diagnostic::new(why, help).in_file(self.path().display()));
        if let Err(error) = self.lock() {
            let message = format!("results can't be written here: {error}");
            return refuse(message, "give --out a folder that you can write to");
        }
        if let Some(other) = self.assignment()?.filter(|other| other != assignment) {
            let message = format!("this folder holds the results of `{}`", one_line(other));
            return refuse(message, "give --out another folder");
        }
        self.load_marks(assignment).map(drop)
    }

    /// Stores `run` with its `files` and writes the reports. Returns the results of the previous
    /// run, if there was one, and the new results.
    pub fn publish(
        &self,
        run: ClassRun,
        files: &[&Blob],
        renderers: &Renderers,
    ) -> anyhow::Result<(Option<Results>, Results)> {
        self.check_overwrites(run.records.iter().map(|record| record.who.id.as_str()), &[])?;
        self.claim(&run.assignment)?;
        let _lock = self.lock()?;
        let marks = self.load_marks(&run.assignment)?;
        let previous = self.load_run().ok().map(|run| score::class(run, &marks));
        self.save_run(&run, files)?;
        let results = score::class(run, &marks);
        previous.iter().for_each(|previous| self.remove_old_feedback(previous, &results));
        self.write_reports(&results, renderers)?;
        Ok((previous, results))
    }

    /// Rewrites the reports from the stored run and the current marks.
    pub fn republish(&self, renderers: &Renderers) -> anyhow::Result<()> {
        let _lock = self.lock()?;
        Ok(self.write_reports(self.load()?.results(), renderers)?)
    }

    fn write_reports(&self, results: &Results, render: &Renderers) -> io::Result<()> {
        let write_feedback = |student: &Student| {
            let path = self.join(feedback_path(&student.record.who.id));
            let page = (render.feedback)(&results.rubric, &StudentView::of(student), self);
            let unchanged = fs::read(&path).is_ok_and(|old| old == page.as_bytes());
            if unchanged { Ok(()) } else { atomic::write(&path, page.as_bytes()) }
        };
        let (reports, pages) = rayon::join(
            || {
                atomic::write_with(&self.join(JSON), |file| (render.json)(results, file))?;
                let mut gradebook = Vec::new();
                (render.gradebook)(results, &mut gradebook)?;
                self.write_gradebook(&gradebook, render.warning)?;
                atomic::write(&self.join(INDEX), (render.index)(results, self).as_bytes())
            },
            || results.students.par_iter().try_for_each(write_feedback),
        );
        reports.and(pages)
    }

    /// Removes the pages of students who left the class, so that they are not sent out.
    fn remove_old_feedback(&self, before: &Results, after: &Results) {
        let kept: HashSet<_> = after.students.iter().map(|it| &it.record.who.id).collect();
        let ids = before.students.iter().map(|it| &it.record.who.id);
        let pages = ids.filter(|id| !kept.contains(id)).map(|id| self.join(feedback_path(id)));
        for page in pages.filter(|page| !is_foreign(page)) {
            if let Err(error) = fs::remove_file(&page) {
                log::warn!("can't remove {}: {error}", page.display());
            }
        }
    }
}
