//! Works out the marks that reverse earlier ones. Redo is the reversal of a reversal.
//!
//! Nothing stored is ever changed: Undo writes copies of what its target replaced. It leaves
//! alone whatever has been changed since, and never brings back a mark that another
//! marker has overruled too.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;

use super::ScoredClass;
use super::changes::{Subject, subject};
use crate::diag::Diagnostic;
use crate::model::{Deduction, ManualMark, Restored};
use crate::results::{MarkBatch, unique_id};

#[derive(Default)]
pub struct Reversal {
    pub batch: MarkBatch,
    /// What was marked again since, and so stays as it is.
    pub skipped: Vec<Subject>,
    /// Whether a deduction was edited again since, and so stays as it is.
    pub edited_since: bool,
}

/// `ids` are those of the marks and deductions that one action stored.
pub fn reverse(class: &ScoredClass, ids: &[String], by: &str) -> Result<Reversal, Diagnostic> {
    let wanted: HashSet<&String> = ids.iter().collect();
    let mut targets: BTreeMap<Subject, Vec<&ManualMark>> = BTreeMap::new();
    for mark in class.marks().filter(|mark| wanted.contains(&mark.id)) {
        targets.entry(subject(mark)).or_default().push(mark);
    }
    let versions = class.deductions().all().filter(|version| wanted.contains(&version.id));
    let versions: Vec<&Deduction> = versions.collect();
    if targets.is_empty() && versions.is_empty() {
        return Err(Diagnostic::new("that change is not in these results", "reload the page"));
    }
    let mut reversal = Reversal::default();
    for (subject, marks) in targets {
        match earlier_marks(class, &marks, by) {
            Some(marks) => reversal.batch.marks.extend(marks),
            None => reversal.skipped.push(subject),
        }
    }
    for version in versions {
        match earlier_version(class, version, by) {
            Some(version) => reversal.batch.deductions.push(version),
            None => reversal.edited_since = true,
        }
    }
    Ok(reversal)
}

/// `targets` are on one item of one student. `None` if they no longer stand.
fn earlier_marks(
    class: &ScoredClass,
    targets: &[&ManualMark],
    by: &str,
) -> Option<Vec<ManualMark>> {
    let ManualMark { student, target, work, .. } = targets[0];
    let history = class.history(student);
    let is_target = |mark: &&ManualMark| targets.iter().any(|it| it.origin() == mark.origin());
    let (own, others): (Vec<_>, Vec<_>) =
        class.unreplaced(student, target).into_iter().partition(is_target);
    if own.is_empty() {
        return None;
    }
    let withdrawal = || ManualMark {
        id: unique_id(),
        student: student.clone(),
        target: target.clone(),
        by: by.to_owned(),
        at: Timestamp::now(),
        work: *work,
        replaces: own.iter().map(|mark| mark.id.clone()).collect(),
        ..ManualMark::default()
    };
    let copy = |earlier: &ManualMark| {
        let ManualMark { id, at, replaces, .. } = withdrawal();
        let restored = Some(Restored { id: earlier.origin().to_owned(), by: by.to_owned() });
        ManualMark { id, at, replaces, restored, ..earlier.clone() }
    };
    let overruled = ancestors(history, others);
    let replaced =
        history.iter().filter(|it| targets.iter().any(|own| own.replaces.contains(&it.id)));
    let copies: Vec<ManualMark> =
        replaced.filter(|it| !overruled.contains(&it.id)).map(copy).collect();
    Some(if copies.is_empty() { vec![withdrawal()] } else { copies })
}

/// The ids of all that `marks` replace, directly or not.
fn ancestors<'a>(history: &'a [ManualMark], mut marks: Vec<&'a ManualMark>) -> HashSet<&'a String> {
    let mut found = HashSet::new();
    while let Some(mark) = marks.pop() {
        for id in mark.replaces.iter().filter(|id| found.insert(*id)) {
            marks.extend(history.iter().find(|earlier| earlier.id == *id));
        }
    }
    found
}

/// `None` if the deduction no longer reads as `target` does.
fn earlier_version(class: &ScoredClass, target: &Deduction, by: &str) -> Option<Deduction> {
    let current = class.deductions().current(&target.key);
    if current.iter().any(|it| (&it.cost, &it.text) != (&target.cost, &target.text)) {
        return None;
    }
    let versions = class.deductions().versions(&target.key);
    let earlier = versions.iter().rfind(|it| target.replaces.contains(&it.id));
    Some(Deduction {
        id: unique_id(),
        cost: earlier.and_then(|it| it.cost.clone()),
        by: by.to_owned(),
        at: Timestamp::now(),
        replaces: current.iter().map(|it| it.id.clone()).collect(),
        ..earlier.unwrap_or(target).clone()
    })
}
