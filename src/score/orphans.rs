//! Manual marks whose item has left the rubric, or whose student has left the class.

use std::collections::BTreeMap;

use super::rulings::{self, ResolvedMarks};
use crate::model::text::{count, one_line};
use crate::model::{
    COPIED, ItemGrade, ItemState, LATE_DAYS, ManualMark, Points, Rubric, SubmissionResult,
    unreplaced_with_value,
};

/// A line that needs manual review for each item that has a mark but is not in the rubric.
pub fn of_removed_items(rubric: &Rubric, marks: &[&ManualMark]) -> Vec<ItemGrade> {
    let known = |id: &str| {
        let ruling = id.strip_prefix(COPIED).is_some_and(|rest| rest.starts_with(':'));
        ruling || id == LATE_DAYS || rubric.item(id).is_some()
    };
    let unknown = marks.iter().copied().filter(|mark| !known(&mark.item));
    let mut by_item: BTreeMap<&String, Vec<ManualMark>> = BTreeMap::new();
    for mark in unreplaced_with_value(unknown) {
        by_item.entry(&mark.item).or_default().push(mark.clone());
    }
    let line = |(id, set_aside): (&String, Vec<ManualMark>)| {
        ItemGrade {
        id: id.into(),
        title: format!("{id} (no longer in the rubric)"),
        max: Points::zero(),
        state: ItemState::Waiting,
        score: None,
        met: None,
        withheld: Points::zero(),
        evidence: "This item has a manual mark, but is no longer in the rubric.".to_owned(),
        private: vec![
            "Put the item back in the rubric, or move the mark to another item and withdraw it here."
                .to_owned(),
        ],
        automatic: None,
        mark: None,
        set_aside,
    }
    };
    by_item.into_iter().map(line).collect()
}

/// Sets aside, for an item with no mark of its own, the marks that were given to this same work
/// under the id of a student who is no longer in the class. The folder may have been renamed.
pub fn add_of_same_work(
    rubric: &Rubric,
    record: &SubmissionResult,
    item: &str,
    of_absent_students: &[&ManualMark],
    rulings: &mut ResolvedMarks,
) {
    let mut marks = of_absent_students.iter().filter(|mark| mark.item == item).peekable();
    if marks.peek().is_none() || rulings.in_force.is_some() || record.files.is_empty() {
        return;
    }
    let work = rulings::work(rubric, record, item);
    for mark in marks.filter(|mark| mark.work == work) {
        rulings.reasons.push(format!(
            "{} gave this same work {} under the id {}, which is no longer in the class.",
            mark.by,
            mark.marks.clone().unwrap_or_default(),
            one_line(&mark.student)
        ));
        rulings.set_aside.push((*mark).clone());
    }
}

/// A warning that names the students who have marks but are not in the class.
pub fn warnings(of_absent_students: &[&ManualMark]) -> Vec<String> {
    const NAMED: usize = 10;
    let mut ids: Vec<String> =
        of_absent_students.iter().map(|mark| one_line(&mark.student)).collect();
    ids.sort();
    ids.dedup();
    if ids.is_empty() {
        return Vec::new();
    }
    let rest = ids.len().saturating_sub(NAMED);
    ids.truncate(NAMED);
    ids.extend((rest > 0).then(|| format!("and {rest} more")));
    vec![format!(
        "these results leave out {} of students who are not in the class: {}. Grade those \
         students too, or withdraw their marks",
        count(of_absent_students.len(), "manual mark"),
        ids.join(", ")
    )]
}
