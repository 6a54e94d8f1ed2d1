//! Computes the marks that reverse earlier ones. Redo reverses an Undo.
//!
//! Stored marks never change: Undo writes copies of the marks that its target replaced. It skips
//! anything that was changed since, and never restores a mark that another marker also replaced.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;

use super::changes::{Subject, subject};
use crate::diag::Diagnostic;
use crate::model::{Deduction, ManualMark, Restored};
use crate::results::{MarkBatch, ScoredClass, unique_id};

#[derive(Default)]
pub struct Reversal {
    pub batch: MarkBatch,
    /// What was not reversed, because it was marked again since.
    pub skipped: Vec<Subject>,
    /// Whether a deduction was not reversed, because it was edited again since.
    pub edited_since: bool,
}

/// `ids` are those of the marks and deductions that one action stored.
pub fn reverse(class: &ScoredClass, ids: &[String], by: &str) -> Result<Reversal, Diagnostic> {
    let ids: HashSet<&String> = ids.iter().collect();
    let mut targets: BTreeMap<Subject, Vec<&ManualMark>> = BTreeMap::new();
    for mark in class.marks().filter(|mark| ids.contains(&mark.id)) {
        targets.entry(subject(mark)).or_default().push(mark);
    }
    let versions = class.deductions().all().filter(|version| ids.contains(&version.id));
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

/// `targets` are on one item of one student. `None` if they were all replaced.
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
    let replaced_by_others = ancestors(history, others);
    let restores = |it: &&ManualMark| {
        targets.iter().any(|own| own.replaces.contains(&it.id))
            && !replaced_by_others.contains(&it.id)
    };
    let copies: Vec<ManualMark> = history.iter().filter(restores).map(copy).collect();
    Some(if copies.is_empty() { vec![withdrawal()] } else { copies })
}

/// The ids of all the marks that `marks` replace, directly or indirectly.
fn ancestors<'a>(history: &'a [ManualMark], mut marks: Vec<&'a ManualMark>) -> HashSet<&'a String> {
    let mut found = HashSet::new();
    while let Some(mark) = marks.pop() {
        for id in mark.replaces.iter().filter(|id| found.insert(*id)) {
            marks.extend(history.iter().find(|earlier| earlier.id == *id));
        }
    }
    found
}

/// `None` if the deduction's cost or text has changed since `target`.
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
