//! Manual marks whose item has left the rubric, or whose student has left the class.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::resolve::{self, ResolvedMarks};
use crate::model::text::{count, listed, one_line};
use crate::model::{
    ItemGrade, ManualMark, MarkTarget, Rubric, SubmissionResult, unreplaced_with_value,
};

/// A line that needs manual review for each item that has a mark but is not in the rubric.
pub fn removed_items(rubric: &Rubric, marks: &[&ManualMark]) -> Vec<ItemGrade> {
    let unknown = marks.iter().copied().filter(|mark| mark.target.range(rubric).is_none());
    let mut by_item: BTreeMap<_, Vec<ManualMark>> = BTreeMap::new();
    for mark in unreplaced_with_value(unknown) {
        by_item.entry(mark.target.id()).or_default().push(mark.clone());
    }
    let help =
        "Put the item back in the rubric, or move the mark to another item and withdraw it here.";
    let lines = by_item.into_iter().map(|(id, set_aside)| ItemGrade {
        title: format!("{id} (no longer in the rubric)"),
        target: set_aside[0].target.clone(),
        evidence: "This item has a manual mark, but is no longer in the rubric.".to_owned(),
        private: vec![help.to_owned()],
        set_aside,
        ..ItemGrade::default()
    });
    lines.collect()
}

/// If `target` has no mark, sets aside any that was given to the same work under the id of a
/// student who left the class. The student's folder may only have been renamed.
pub fn set_aside_same_work(
    rubric: &Rubric,
    record: &SubmissionResult,
    target: &MarkTarget,
    absent_marks: &[&ManualMark],
    resolved: &mut ResolvedMarks,
) {
    let mut marks = absent_marks.iter().filter(|mark| mark.target == *target).peekable();
    if marks.peek().is_none() || resolved.applied.is_some() || record.files.is_empty() {
        return;
    }
    let work = resolve::work(rubric, record, target);
    for mark in marks.filter(|mark| mark.work == work) {
        resolved.reasons.push(format!(
            "{} gave this same work {} under the id {}, which is no longer in the class.",
            mark.by,
            mark.marks.clone().unwrap_or_default(),
            one_line(&mark.student)
        ));
        resolved.set_aside.push((*mark).clone());
    }
}

/// The unreplaced marks of students who are not in `class`.
pub fn absent_marks<'a, 'b>(
    class: impl Iterator<Item = &'b SubmissionResult>,
    marks: impl Iterator<Item = &'a ManualMark> + Clone,
) -> Vec<&'a ManualMark> {
    let present: HashSet<&str> = class.map(|record| record.who.id.as_str()).collect();
    unreplaced_with_value(marks.filter(|mark| !present.contains(mark.student.as_str())))
}

/// A warning that names the students who have marks but are not in the class.
pub fn absent_students_warning(absent_marks: &[&ManualMark]) -> Option<String> {
    const MAX_IDS: usize = 10;
    let ids: BTreeSet<&str> = absent_marks.iter().map(|mark| mark.student.as_str()).collect();
    let (marks, ids) = (count(absent_marks.len(), "manual mark"), listed(ids, MAX_IDS));
    (!absent_marks.is_empty()).then(|| {
        format!(
            "these results leave out {marks} of students who are not in the class: {ids}. Grade \
             those students too, or withdraw their marks"
        )
    })
}
