//! The scored class of a results folder, kept up to date with regrades and other markers.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::SystemTime;

use super::marks::MarkReader;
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
    stamp: Option<(SystemTime, u64)>,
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
}

impl ResultsDir {
    /// Loads the run and the marks, and scores the class.
    pub fn load(&self) -> Result<ScoredClass, Diagnostic> {
        // Read the stamp first, so that a regrade during loading is noticed later.
        let stamp = self.run_stamp();
        let run = self.load_run()?;
        let (mut reader, mut deductions) =
            (MarkReader::new(self, &run.assignment), Deductions::default());
        let marks = reader.read_all(&mut deductions)?;
        let results = score::class(run, &marks);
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
            let (regrades, revision) = (self.regrades + 1, self.revision + 1);
            *self = Self { regrades, revision, ..self.dir.load()? };
            self.scored_at.fill(revision);
            return Ok(());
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
            self.deductions.apply(self.marks.entry(id.clone()).or_default());
        }
        // The marks of a student who has left may be set aside for a classmate with the same work.
        let absent = absent_marks(&self.results, &self.marks);
        let present = self.results.students.iter().filter(|it| changed.contains(&it.record.who.id));
        let everyone = present.count() < changed.len();
        let Results { rubric, students, .. } = &mut self.results;
        let students = students.iter_mut().zip(&mut self.scored_at);
        for (student, scored_at) in
            students.filter(|(it, _)| everyone || changed.contains(&it.record.who.id))
        {
            *scored_at = self.revision;
            let marks: Vec<&ManualMark> =
                self.marks.get(&student.record.who.id).into_iter().flatten().collect();
            student.grade = score::grade(rubric, &student.record, &marks, &absent);
        }
        Ok(())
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

fn absent_marks<'a>(
    results: &Results,
    marks: &'a BTreeMap<StudentId, Vec<ManualMark>>,
) -> Vec<&'a ManualMark> {
    score::absent_marks(results.students.iter().map(|it| &it.record), marks.values().flatten())
}
