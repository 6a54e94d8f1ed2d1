//! The scored class of a results folder, kept up to date with regrades and other markers.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use super::marks::{MarkReader, sort_oldest_first};
use super::stamp::Stamp;
use super::{MarkBatch, ResultsDir};
use crate::diag::{self, Diagnostic};
use crate::model::text::one_line;
use crate::model::{
    Deductions, Digest, ManualMark, MarkTarget, Results, Rubric, Student, StudentId, unreplaced,
    unreplaced_with_value,
};
use crate::score::{self, Mismatch};

pub struct ScoredClass {
    pub(super) dir: ResultsDir,
    pub(super) stamp: Option<Stamp>,
    reader: MarkReader,
    /// By student, oldest first, and up to date with `deductions`.
    marks: BTreeMap<StudentId, Vec<ManualMark>>,
    deductions: Deductions,
    results: Results,
    regrades: u64,
    /// Increases with each change that is loaded.
    revision: u64,
    /// For each student of `results`, the revision at which they were last scored.
    scored_at: Vec<u64>,
    /// By index: the students of whom only an outline is loaded, and where their records are.
    outlines: BTreeMap<usize, Range<usize>>,
}

impl ResultsDir {
    /// Loads the run and the marks, and scores the class.
    pub fn load(&self) -> Result<ScoredClass, Diagnostic> {
        // Read the stamp first, so that a regrade during loading is noticed later.
        let stamp = self.run_stamp();
        let run = self.load_run()?;
        log::debug!("loading the whole class");
        self.load_with(stamp, &run.assignment.clone(), |marks| Ok(score::class(run, marks)))
    }

    /// Like [`Self::load`], but fast in a large class: of the students who are not in `ids`, the
    /// record and the details of the grade may be empty.
    pub fn load_only(&self, ids: &[&str]) -> Result<ScoredClass, Diagnostic> {
        self.load_outlines(ids).map_or_else(|| self.load(), Ok)
    }

    fn load_outlines(&self, ids: &[&str]) -> Option<ScoredClass> {
        let stamp = self.run_stamp();
        let summary = self.load_summary(stamp)?;
        let all = summary.students.first()?.record.start..summary.students.last()?.record.end;
        let mut results = score::class(self.open_records(stamp)?.rest_of_run(all)?, &[]);
        let (mut outlines, mut marks) = (BTreeMap::new(), Vec::new());
        for (index, entry) in summary.students.into_iter().enumerate() {
            results.students.push(entry.outline.into_student());
            outlines.insert(index, entry.record);
            marks.push(entry.marks);
        }
        let class =
            self.load_with(stamp, &results.assignment.clone(), |_| Ok::<_, Diagnostic>(results));
        let mut class = ScoredClass { outlines, ..class.ok()? };
        (class.absent_marks_digest() == summary.absent_marks).then_some(())?;
        class.results.warnings.extend(class.absent_students_warning());
        let is_needed = |(student, marks): (&Student, Digest)| {
            ids.contains(&student.record.who.id.as_str()) || class.marks_digest(student) != marks
        };
        let needed = Vec::from_iter(class.results.students.iter().zip(marks).map(is_needed));
        class.rescore(&needed).map(|()| class)
    }

    /// Reads the marks, from which `score` makes the results of the run that has `stamp`.
    pub(super) fn load_with<E: From<Diagnostic>>(
        &self,
        stamp: Option<Stamp>,
        assignment: &str,
        score: impl FnOnce(&[ManualMark]) -> Result<Results, E>,
    ) -> Result<ScoredClass, E> {
        let (mut reader, mut deductions) =
            (MarkReader::new(self, assignment), Deductions::default());
        let marks = reader.read_all(&mut deductions)?;
        let results = score(&marks)?;
        let mut class = ScoredClass {
            dir: self.clone(),
            stamp,
            reader,
            marks: BTreeMap::new(),
            deductions,
            scored_at: vec![0; results.students.len()],
            results,
            regrades: 0,
            revision: 0,
            outlines: BTreeMap::new(),
        };
        class.insert(marks);
        Ok(class)
    }
}

impl ScoredClass {
    /// Loads what has changed in the folder. New marks rescore only their own students, which
    /// keeps marking fast in a large class.
    pub fn refresh(&mut self) -> Result<(), Diagnostic> {
        if self.dir.run_stamp() != self.stamp {
            return self.reload();
        }
        let MarkBatch { marks, deductions } = self.reader.read_new()?;
        let mut changed: BTreeSet<StudentId> =
            marks.iter().map(|mark| mark.student.clone()).collect();
        if !deductions.is_empty() {
            let affected = self.marks().filter(|mark| mark.tally.is_some());
            changed.extend(affected.map(|mark| mark.student.clone()));
        }
        if changed.is_empty() && deductions.is_empty() {
            return Ok(());
        }
        self.revision += 1;
        self.insert(marks);
        deductions.into_iter().for_each(|version| self.deductions.add(version));
        for id in &changed {
            let marks = self.marks.entry(id.clone()).or_default();
            sort_oldest_first(marks);
            self.deductions.apply(marks);
        }
        let students = self.results.students.iter();
        let affected = Vec::from_iter(students.map(|it| changed.contains(&it.record.who.id)));
        // The marks of a student who has left may be set aside for a classmate with the same work.
        let are_present = affected.iter().filter(|it| **it).count() == changed.len();
        if are_present && self.rescore(&affected).is_some() {
            return Ok(());
        }
        // If loading fails, the next refresh must try again.
        self.reload().inspect_err(|_| self.stamp = None)
    }

    /// Loads everything again, with every student in full.
    fn reload(&mut self) -> Result<(), Diagnostic> {
        let loaded = self.dir.load()?;
        let regrades = self.regrades + u64::from(loaded.stamp != self.stamp);
        *self = Self { regrades, revision: self.revision + 1, ..loaded };
        self.scored_at.fill(self.revision);
        Ok(())
    }

    /// Loads in full all students of whom there is only an outline.
    pub(super) fn complete(&mut self) -> Result<(), Diagnostic> {
        if self.outlines.is_empty() { Ok(()) } else { self.reload() }
    }

    /// Loads in full and scores the students whose entry in `selected` is true. `None` if a record
    /// can't be read, as after a regrade.
    pub(super) fn rescore(&mut self, selected: &[bool]) -> Option<()> {
        let outlines = Vec::from_iter(self.outlines.keys().copied().filter(|at| selected[*at]));
        if !outlines.is_empty() {
            let mut records = self.dir.open_records(self.stamp)?;
            for index in outlines {
                let record = records.record(self.outlines[&index].clone())?;
                let outline = &mut self.results.students[index].record;
                (record.who.id == outline.who.id).then(|| *outline = record)?;
            }
            self.outlines.retain(|index, _| !selected[*index]);
        }
        let absent = absent_marks(&self.results, &self.marks);
        let Results { rubric, students, .. } = &mut self.results;
        let students = students.iter_mut().zip(&mut self.scored_at).zip(selected);
        let students = Vec::from_iter(students.filter(|(_, selected)| **selected));
        students.into_par_iter().for_each(|((student, scored_at), _)| {
            *scored_at = self.revision;
            let marks =
                Vec::from_iter(self.marks.get(&student.record.who.id).into_iter().flatten());
            student.grade = score::grade(rubric, &student.record, &marks, &absent);
        });
        Some(())
    }

    /// With the run and [`Self::absent_marks_digest`], this decides the student's grade.
    pub(super) fn marks_digest(&self, student: &Student) -> Digest {
        digest_of_marks(self.history(&student.record.who.id))
    }

    pub(super) fn absent_marks_digest(&self) -> Digest {
        digest_of_marks(&absent_marks(&self.results, &self.marks))
    }

    fn insert(&mut self, marks: Vec<ManualMark>) {
        for mark in marks {
            self.marks.entry(mark.student.clone()).or_default().push(mark);
        }
    }

    /// Writes `batch` to disk. The next [`Self::refresh`] loads it.
    pub fn store(&self, batch: &MarkBatch) -> io::Result<()> {
        self.dir.append_marks(&self.results.assignment, batch)
    }

    pub fn results(&self) -> &Results {
        &self.results
    }

    pub fn into_results(self) -> Results {
        self.results
    }

    pub fn rubric(&self) -> &Rubric {
        &self.results.rubric
    }

    pub fn deductions(&self) -> &Deductions {
        &self.deductions
    }

    /// How many regrades [`Self::refresh`] has loaded.
    pub fn regrades(&self) -> u64 {
        self.regrades
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The students whose marks or grade may have changed after `revision`; all if it is `None`.
    pub fn changed_after(&self, revision: Option<u64>) -> impl Iterator<Item = &Student> {
        let students = self.results.students.iter().zip(&self.scored_at);
        students.filter(move |(_, at)| Some(**at) > revision).map(|(student, _)| student)
    }

    /// Every mark, including replaced ones.
    pub fn marks(&self) -> impl Iterator<Item = &ManualMark> + Clone {
        self.marks.values().flatten()
    }

    pub fn find(&self, id: &str) -> Option<&Student> {
        self.results.students.iter().find(|student| student.record.who.id == id)
    }

    /// Like [`Self::find`], with a suggestion for a mistyped id.
    pub fn student(&self, id: &str) -> Result<&Student, Diagnostic> {
        self.find(id).ok_or_else(|| {
            let class = || self.results.students.iter().map(|student| &student.record.who);
            let typed = id.to_lowercase();
            let named = |name: &String| !id.is_empty() && name.to_lowercase().contains(&typed);
            let help = match class().find(|who| who.name.as_ref().is_some_and(named)) {
                Some(who) => {
                    one_line(format!("did you mean `{}`, the id of {}?", who.id, who.name_or_id()))
                }
                None => diag::suggest(id, class().map(|who| who.id.as_str())),
            };
            Diagnostic::new(format!("there is no student `{}`", one_line(id)), help)
        })
    }

    /// Every mark that a student was given, oldest first.
    pub fn history(&self, student: &str) -> &[ManualMark] {
        self.marks.get(student).map_or(&[], Vec::as_slice)
    }

    /// The marks that a new mark on `target` would replace.
    pub fn unreplaced(&self, student: &str, target: &MarkTarget) -> Vec<&ManualMark> {
        unreplaced(self.history(student).iter().filter(|mark| mark.target == *target))
    }

    /// The unreplaced marks that match the current rubric and work, except withdrawals.
    pub fn current(&self, student: &Student, target: &MarkTarget) -> Vec<&ManualMark> {
        let mut marks = self.unreplaced(&student.record.who.id, target);
        let mismatch = |mark| Mismatch::of(self.rubric(), &student.record, mark);
        marks.retain(|mark| !mark.is_withdrawal() && mismatch(mark).is_none());
        marks
    }

    /// The current marks on `target` if they disagree, and otherwise none.
    pub fn conflict(&self, student: &Student, target: &MarkTarget) -> Vec<&ManualMark> {
        Some(self.current(student, target)).filter(|it| score::disagree(it)).unwrap_or_default()
    }

    pub fn mismatch(&self, mark: &ManualMark) -> Option<Mismatch> {
        let Some(student) = self.find(&mark.student) else { return Some(Mismatch::NoStudent) };
        Mismatch::of(self.rubric(), &student.record, mark)
    }

    /// The unreplaced marks that do not match the results, except line comments.
    pub fn set_aside(&self) -> Vec<(&ManualMark, Mismatch)> {
        let marks = unreplaced_with_value(self.marks()).into_iter();
        marks.filter_map(|mark| Some((mark, self.mismatch(mark)?))).collect()
    }

    /// Every target on which a student was ever marked.
    pub fn targets(&self, student: &str) -> BTreeSet<&MarkTarget> {
        self.history(student).iter().map(|mark| &mark.target).collect()
    }

    /// Names the students who have marks but have left the class.
    pub fn absent_students_warning(&self) -> Option<String> {
        score::absent_students_warning(&absent_marks(&self.results, &self.marks))
    }

    pub fn work(&self, student: &Student, target: &MarkTarget) -> Digest {
        score::work(self.rubric(), &student.record, target)
    }
}

/// Of their JSON, in which a field that is left out can't be mistaken for another.
fn digest_of_marks(marks: &[impl Serialize]) -> Digest {
    Digest::of(&serde_json::to_vec(marks).expect("marks are stored as JSON"))
}

fn absent_marks<'a>(
    results: &Results,
    marks: &'a BTreeMap<StudentId, Vec<ManualMark>>,
) -> Vec<&'a ManualMark> {
    score::absent_marks(results.students.iter().map(|it| &it.record), marks.values().flatten())
}
