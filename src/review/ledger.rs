//! The scored class of a results folder, kept in step with regrades and other markers.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::diag::{self, Diagnostic};
use crate::model::pairs::Similarity;
use crate::model::text::one_line;
use crate::model::{COPIED, Digest, LATE_DAYS, Mark, Results, Student};
use crate::{score, store};

pub struct Ledger {
    dir: PathBuf,
    stamp: Option<(SystemTime, u64)>,
    reader: store::marks::Reader,
    /// By student, oldest first.
    marks: BTreeMap<String, Vec<Mark>>,
    results: Results,
    regrades: u64,
}

impl Ledger {
    pub fn open(dir: &Path) -> Result<Self, Diagnostic> {
        // Taken first, so that a regrade which lands during the reading is read again.
        let stamp = store::run::stamp(dir);
        let run = store::run::load(dir)?;
        let mut reader = store::marks::Reader::new(dir);
        let marks = reader.fresh()?;
        let results = score::class(run, &marks);
        let mut ledger =
            Self { dir: dir.into(), stamp, reader, marks: BTreeMap::new(), results, regrades: 0 };
        ledger.file_away(marks);
        Ok(ledger)
    }

    /// Takes in what has reached the folder since the last call. New marks rescore only
    /// their own students, which keeps marking quick in a large class.
    pub fn catch_up(&mut self) -> Result<(), Diagnostic> {
        if store::run::stamp(&self.dir) != self.stamp {
            *self = Self { regrades: self.regrades + 1, ..Self::open(&self.dir)? };
            return Ok(());
        }
        let fresh = self.reader.fresh()?;
        let changed: BTreeSet<String> = fresh.iter().map(|mark| mark.student.clone()).collect();
        self.file_away(fresh);
        let Results { rubric, students, .. } = &mut self.results;
        for student in students.iter_mut().filter(|it| changed.contains(&it.record.who.id)) {
            let marks: Vec<&Mark> = self.marks[&student.record.who.id].iter().collect();
            student.grade = score::grade(rubric, &student.record, &marks);
        }
        Ok(())
    }

    fn file_away(&mut self, marks: Vec<Mark>) {
        for mark in marks {
            self.marks.entry(mark.student.clone()).or_default().push(mark);
        }
    }

    pub fn results(&self) -> &Results {
        &self.results
    }

    /// The last comparison of this class; empty if there was none.
    pub fn similarity(&self) -> Result<Similarity, Diagnostic> {
        let stored = store::pairs::load(&self.dir)?;
        Ok(stored.filter(|found| found.assignment == self.results.assignment).unwrap_or_default())
    }

    /// How many regrades have been taken in since the ledger was opened.
    pub fn regrades(&self) -> u64 {
        self.regrades
    }

    /// Every mark, replaced ones too.
    pub fn marks(&self) -> impl Iterator<Item = &Mark> {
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
            let mend = match people().find(|who| who.name.as_ref().is_some_and(named)) {
                Some(who) => {
                    let name = one_line(who.name.as_deref().unwrap_or_default());
                    format!("did you mean `{}`, the id of {name}?", one_line(&who.id))
                }
                None => diag::suggest(id, people().map(|who| who.id.as_str())),
            };
            Diagnostic::new(format!("there is no student `{}`", one_line(id)), mend)
        })
    }

    /// Whether a mark on `item` can count under the present rubric.
    pub fn has_item(&self, item: &str) -> bool {
        let of_pair = item.split_once(':').is_some_and(|(kind, _)| kind == COPIED);
        of_pair || item == LATE_DAYS || self.results.rubric.item(item).is_some()
    }

    /// Every mark that a student was given, oldest first.
    pub fn history(&self, student: &str) -> &[Mark] {
        self.marks.get(student).map_or(&[], Vec::as_slice)
    }

    /// The marks on an item that nothing replaces: those that a new mark overrules.
    pub fn standing(&self, student: &str, item: &str) -> Vec<&Mark> {
        let marks = || self.history(student).iter().filter(|mark| mark.item == item);
        let replaced: HashSet<&String> = marks().flat_map(|mark| &mark.replaces).collect();
        marks().filter(|mark| !replaced.contains(&mark.id)).collect()
    }

    /// The standing marks that were given on the work as it is now, withdrawals aside.
    pub fn current(&self, student: &Student, item: &str) -> Vec<&Mark> {
        let mut marks = self.standing(&student.record.who.id, item);
        if !marks.is_empty() {
            let work = self.work(student, item);
            marks.retain(|mark| mark.marks.is_some() && mark.work == work);
        }
        marks
    }

    /// The current marks on an item if they disagree, and else none.
    pub fn conflict(&self, student: &Student, item: &str) -> Vec<&Mark> {
        let marks = self.current(student, item);
        if marks.iter().all(|mark| mark.marks == marks[0].marks) { Vec::new() } else { marks }
    }

    pub fn work(&self, student: &Student, item: &str) -> Digest {
        score::work(&self.results.rubric, &student.record, item)
    }
}
