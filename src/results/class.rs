//! The scored class of a results folder, kept in step with regrades and other markers.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::marks::MarkBatch;
use crate::diag::{self, Diagnostic};
use crate::model::pairs::Similarity;
use crate::model::text::one_line;
use crate::model::{
    Deductions, Digest, LATE_DAYS, ManualMark, Results, Student, StudentId, commented_line,
    copied_from, unreplaced, unreplaced_with_value,
};
use crate::{results, score};

pub struct ScoredClass {
    dir: PathBuf,
    stamp: Option<(SystemTime, u64)>,
    reader: results::marks::Reader,
    /// By student, oldest first, and up to date with `deductions`.
    marks: BTreeMap<StudentId, Vec<ManualMark>>,
    deductions: Deductions,
    results: Results,
    regrades: u64,
    /// Goes up with each change that is taken in.
    revision: u64,
    /// For each student of `results`, the revision at which they were last scored.
    scored_at: Vec<u64>,
}

/// Why a mark that nothing replaces is not in force.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Misfit {
    NoStudent,
    NoItem,
    OutOfRange,
    Stale,
}

impl Misfit {
    pub fn words(self) -> &'static str {
        match self {
            Self::NoStudent => "these results have no such student",
            Self::NoItem => "the rubric has no such item",
            Self::OutOfRange => "it is out of the item's present range",
            Self::Stale => "it was given on other work",
        }
    }
}

impl ScoredClass {
    pub fn open(dir: &Path) -> Result<Self, Diagnostic> {
        // Taken first, so that a regrade which lands during the reading is read again.
        let stamp = results::run::stamp(dir);
        let run = results::run::load(dir)?;
        let mut reader = results::marks::Reader::new(dir, &run.assignment);
        let MarkBatch { marks: mut all, deductions: versions } = reader.fresh()?;
        let mut deductions = Deductions::default();
        versions.into_iter().for_each(|version| deductions.add(version));
        deductions.apply(&mut all);
        let results = score::class(run, &all);
        let mut class = Self {
            dir: dir.into(),
            stamp,
            reader,
            marks: BTreeMap::new(),
            deductions,
            scored_at: vec![0; results.students.len()],
            results,
            regrades: 0,
            revision: 0,
        };
        class.file_away(all);
        Ok(class)
    }

    /// Takes in what has reached the folder since the last call. New marks rescore only
    /// their own students, which keeps marking quick in a large class.
    pub fn catch_up(&mut self) -> Result<(), Diagnostic> {
        if results::run::stamp(&self.dir) != self.stamp {
            let (regrades, revision) = (self.regrades + 1, self.revision + 1);
            *self = Self { regrades, revision, ..Self::open(&self.dir)? };
            self.scored_at.fill(revision);
            return Ok(());
        }
        let MarkBatch { marks, deductions } = self.reader.fresh()?;
        let mut changed: BTreeSet<StudentId> =
            marks.iter().map(|mark| mark.student.clone()).collect();
        if !deductions.is_empty() {
            changed
                .extend(self.marks().filter(|it| it.tally.is_some()).map(|it| it.student.clone()));
        }
        if changed.is_empty() && deductions.is_empty() {
            return Ok(());
        }
        self.revision += 1;
        self.file_away(marks);
        deductions.into_iter().for_each(|version| self.deductions.add(version));
        for id in &changed {
            self.deductions.apply(self.marks.entry(id.clone()).or_default());
        }
        let Results { rubric, students, .. } = &mut self.results;
        // The marks of a student who has left may be set aside for a classmate with the same work.
        let present: HashSet<&StudentId> = students.iter().map(|it| &it.record.who.id).collect();
        let absent = self.marks.values().flatten().filter(|it| !present.contains(&it.student));
        let absent = unreplaced_with_value(absent);
        let everyone = changed.iter().any(|id| !present.contains(id));
        let students = students.iter_mut().zip(&mut self.scored_at);
        for (student, scored_at) in
            students.filter(|(it, _)| everyone || changed.contains(&it.record.who.id))
        {
            *scored_at = self.revision;
            let marks: Vec<&ManualMark> =
                self.marks.get(&student.record.who.id).into_iter().flatten().collect();
            student.grade = score::grade_in_class(rubric, &student.record, &marks, &absent);
        }
        Ok(())
    }

    fn file_away(&mut self, marks: Vec<ManualMark>) {
        for mark in marks {
            self.marks.entry(mark.student.clone()).or_default().push(mark);
        }
    }

    /// Puts `batch` on the disk. The next [`Self::catch_up`] takes it in.
    pub fn store(&self, batch: &MarkBatch) -> io::Result<()> {
        results::marks::append(&self.dir, &self.results.assignment, batch)
    }

    pub fn results(&self) -> &Results {
        &self.results
    }

    pub fn deductions(&self) -> &Deductions {
        &self.deductions
    }

    /// The last comparison of this class; empty if there was none.
    pub fn similarity(&self) -> Result<Similarity, Diagnostic> {
        let stored = results::pairs::load(&self.dir)?;
        Ok(stored.filter(|found| found.assignment == self.results.assignment).unwrap_or_default())
    }

    /// How many regrades have been taken in since the ledger was opened.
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

    /// Every mark, replaced ones too.
    pub fn marks(&self) -> impl Iterator<Item = &ManualMark> + Clone {
        self.marks.values().flatten()
    }

    pub fn find(&self, id: &str) -> Option<&Student> {
        self.results.students.iter().find(|student| student.record.who.id == id)
    }

    /// Like [`Self::find`], for an id that a person typed.
    pub fn student(&self, id: &str) -> Result<&Student, Diagnostic> {
        self.find(id).ok_or_else(|| {
            let people = || self.results.students.iter().map(|student| &student.record.who);
            let wanted = id.to_lowercase();
            let named = |name: &String| !id.is_empty() && name.to_lowercase().contains(&wanted);
            let help = match people().find(|who| who.name.as_ref().is_some_and(named)) {
                Some(who) => {
                    let name = one_line(who.name.as_deref().unwrap_or_default());
                    format!("did you mean `{}`, the id of {name}?", one_line(&who.id))
                }
                None => diag::suggest(id, people().map(|who| who.id.as_str())),
            };
            Diagnostic::new(format!("there is no student `{}`", one_line(id)), help)
        })
    }

    /// Whether a mark on `item` can count under the present rubric.
    fn has_item(&self, item: &str) -> bool {
        let special = copied_from(item).is_some() || commented_line(item).is_some();
        special || item == LATE_DAYS || self.results.rubric.item(item).is_some()
    }

    /// Every mark that a student was given, oldest first.
    pub fn history(&self, student: &str) -> &[ManualMark] {
        self.marks.get(student).map_or(&[], Vec::as_slice)
    }

    /// The marks on an item that nothing replaces: those that a new mark overrules.
    pub fn unreplaced(&self, student: &str, item: &str) -> Vec<&ManualMark> {
        unreplaced(self.history(student).iter().filter(|mark| mark.item == item))
    }

    /// The standing marks that fit the item and the work as they are now, withdrawals aside.
    pub fn current(&self, student: &Student, item: &str) -> Vec<&ManualMark> {
        let mut marks = self.unreplaced(&student.record.who.id, item);
        marks.retain(|mark| !mark.is_withdrawal() && self.misfit_for(student, mark).is_none());
        marks
    }

    /// The current marks on an item if they disagree, and else none.
    pub fn conflict(&self, student: &Student, item: &str) -> Vec<&ManualMark> {
        let marks = self.current(student, item);
        if marks.iter().all(|mark| mark.marks == marks[0].marks) { Vec::new() } else { marks }
    }

    pub fn misfit(&self, mark: &ManualMark) -> Option<Misfit> {
        self.find(&mark.student).map_or(Some(Misfit::NoStudent), |it| self.misfit_for(it, mark))
    }

    fn misfit_for(&self, student: &Student, mark: &ManualMark) -> Option<Misfit> {
        let range = self.results.rubric.item(&mark.item).map(|item| item.range());
        match (range, &mark.marks) {
            _ if !self.has_item(&mark.item) => Some(Misfit::NoItem),
            (Some((least, most)), Some(marks)) if *marks < least || *marks > most => {
                Some(Misfit::OutOfRange)
            }
            _ => (self.work(student, &mark.item) != mark.work).then_some(Misfit::Stale),
        }
    }

    /// The standing marks that are kept but not in force, conflicts and line comments aside.
    pub fn set_aside(&self) -> Vec<(&ManualMark, Misfit)> {
        let current = unreplaced_with_value(self.marks()).into_iter();
        current.filter_map(|mark| Some((mark, self.misfit(mark)?))).collect()
    }

    pub fn work(&self, student: &Student, item: &str) -> Digest {
        score::work(&self.results.rubric, &student.record, item)
    }
}
