//! Saves a new run, and keeps the folder's reports up to date.

use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;
use std::{fs, io};

use rayon::prelude::*;

use super::dir::{INDEX, JSON};
use super::overwrite::is_foreign;
use super::parts::{OldReport, Part, Source};
use super::stamp::Stamp;
use super::summary::{Entry, Outline, Summary};
use super::{ResultsDir, ScoredClass, StudentView, feedback_path};
use crate::diag::Diagnostic;
use crate::model::text::one_line;
use crate::model::{Blob, ClassRun, Results, Rubric, Student};
use crate::{atomic, score};

/// Supplied by the caller, so that this module does not depend on `report`.
pub struct Renderers {
    pub json: fn(&Results) -> Vec<Part>,
    pub gradebook: fn(&Results, &mut Vec<u8>) -> io::Result<()>,
    pub index: fn(&Results) -> Vec<Part>,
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
        let mut previous = None;
        let mut class = self.load_with(None, &run.assignment.clone(), |marks| {
            previous = self.load_run().ok().map(|run| score::class(run, marks));
            self.save_run(&run, files)?;
            anyhow::Ok(score::class(run, marks))
        })?;
        class.stamp = self.run_stamp();
        previous.iter().for_each(|previous| self.remove_old_feedback(previous, class.results()));
        class.write_reports(renderers, None)?;
        Ok((previous, class.into_results()))
    }

    /// Brings the reports up to date with the stored run and the current marks.
    pub fn republish(&self, renderers: &Renderers) -> anyhow::Result<()> {
        self.load_only(&[])?.republish(renderers)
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

/// What can be kept of the reports in the folder.
struct Reusable {
    json: OldReport,
    index: OldReport,
    /// For each student, whether their marks or their page have changed.
    changed: Vec<bool>,
    entries: Vec<Entry>,
}

impl ScoredClass {
    /// Like [`ResultsDir::republish`], for a class that was just loaded.
    pub fn republish(mut self, renderers: &Renderers) -> anyhow::Result<()> {
        let _lock = self.dir.lock()?;
        self.refresh()?;
        let reusable = self.reusable().filter(|it| self.rescore(&it.changed).is_some());
        if reusable.is_none() {
            self.complete()?;
        }
        Ok(self.write_reports(renderers, reusable)?)
    }

    fn reusable(&self) -> Option<Reusable> {
        let summary = self.dir.load_summary(self.stamp);
        let summary = summary.filter(|it| it.absent_marks == self.absent_marks_digest())?;
        let has_changed = |(student, entry): (&Student, &Entry)| {
            let page = Stamp::of(&self.page(student));
            entry.marks != self.marks_digest(student) || page.is_none() || page != entry.page
        };
        Some(Reusable {
            json: summary.json.read(&self.dir.join(JSON))?,
            index: summary.index.read(&self.dir.join(INDEX))?,
            changed: self
                .results()
                .students
                .iter()
                .zip(&summary.students)
                .map(has_changed)
                .collect(),
            entries: summary.students,
        })
    }

    fn write_reports(&self, render: &Renderers, reusable: Option<Reusable>) -> io::Result<()> {
        let (dir, results) = (&self.dir, self.results());
        let (old_json, old_index, changed, entries) = match reusable {
            Some(it) => (Some(it.json), Some(it.index), it.changed, Some(it.entries)),
            None => (None, None, vec![true; results.students.len()], None),
        };
        let source = Source { results, dir, changed: &changed };
        let changed = Vec::from_iter((0..changed.len()).filter(|at| changed[*at]));
        let write_page = |at: &usize| self.write_page(&results.students[*at], render);
        let (layouts, pages) = rayon::join(
            || {
                let json = source.write(&dir.join(JSON), &(render.json)(results), old_json)?;
                let mut gradebook = Vec::new();
                (render.gradebook)(results, &mut gradebook)?;
                dir.write_gradebook(&gradebook, render.warning)?;
                let index = source.write(&dir.join(INDEX), &(render.index)(results), old_index)?;
                io::Result::Ok((json, index))
            },
            || changed.par_iter().map(write_page).collect::<io::Result<Vec<_>>>(),
        );
        let ((json, index), pages) = (layouts?, pages?);
        let students = match entries {
            Some(mut entries) => {
                for (at, page) in changed.into_iter().zip(pages) {
                    entries[at] = self.entry(at, entries[at].record.clone(), page);
                }
                entries
            }
            None => {
                let records = dir.record_ranges().filter(|it| it.len() == pages.len());
                let Some(records) = records else { return Ok(()) };
                let all = (changed, records, pages).into_par_iter();
                all.map(|(at, record, page)| self.entry(at, record, page)).collect()
            }
        };
        let absent_marks = self.absent_marks_digest();
        dir.save_summary(self.stamp, &Summary { absent_marks, students, json, index });
        Ok(())
    }

    fn write_page(&self, student: &Student, render: &Renderers) -> io::Result<Option<Stamp>> {
        let path = self.page(student);
        let page = (render.feedback)(self.rubric(), &StudentView::of(student), &self.dir);
        if !fs::read(&path).is_ok_and(|old| old == page.as_bytes()) {
            atomic::write(&path, page.as_bytes())?;
        }
        Ok(Stamp::of(&path))
    }

    fn entry(&self, index: usize, record: Range<usize>, page: Option<Stamp>) -> Entry {
        let student = &self.results().students[index];
        let marks = self.marks_digest(student);
        Entry { outline: Outline::of(student), record, marks, page }
    }

    fn page(&self, student: &Student) -> PathBuf {
        self.dir.join(feedback_path(&student.record.who.id))
    }
}
