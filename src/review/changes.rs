//! Reports what a batch of marks changed, as read back from the results folder.
//!
//! The page's messages come from this report and never from what was typed, so they
//! are correct even when another marker acts at the same time.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use crate::model::text::{count, one_line};
use crate::model::{Effect, ManualMark, MarkTarget, Points, Student, StudentId, unreplaced};
use crate::results::{MarkBatch, ScoredClass};

/// What one mark is about.
pub type Subject = (StudentId, MarkTarget);

#[derive(Serialize)]
pub struct Change {
    student: StudentId,
    item: MarkTarget,
    before: String,
    now: String,
    /// The student's total now, such as "7 / 10".
    total: Option<String>,
    pub conflict: bool,
    /// A mark that this batch did not write also applies.
    others: bool,
    /// Copying is confirmed for the student in another pair.
    other_penalty: bool,
}

/// The state of each subject of a batch, before the batch is stored.
pub struct Snapshot(Vec<(String, Subject)>);

impl Snapshot {
    /// Covers the marks in `batch`, and every mark that has a deduction that it edits.
    pub fn of_batch(class: &ScoredClass, batch: &MarkBatch, me: &str) -> Self {
        let edited = batch.deductions.iter().flat_map(|version| {
            let marks = unreplaced(class.marks()).into_iter();
            marks.filter(|mark| mark.deductions().any(|it| it.key == version.key))
        });
        Self::of(class, batch.marks.iter().chain(edited).map(subject), me)
    }

    pub fn of(class: &ScoredClass, subjects: impl IntoIterator<Item = Subject>, me: &str) -> Self {
        let mut seen = HashSet::new();
        let distinct = subjects.into_iter().filter(|it| seen.insert(it.clone()));
        Self(distinct.map(|it| (state(class, &it.0, &it.1, me), it)).collect())
    }

    /// `written` are the ids of the marks that were stored since the snapshot.
    pub fn changes(self, class: &ScoredClass, written: &[&String], me: &str) -> Vec<Change> {
        let written: HashSet<&String> = written.iter().copied().collect();
        let change = |(before, (student, item)): (String, Subject)| {
            let found = class.find(&student);
            let current = found.map(|it| class.current(it, &item)).unwrap_or_default();
            Change {
                before,
                now: state(class, &student, &item, me),
                total: found.map(|it| format!("{} / {}", it.grade.score, class.rubric().max)),
                conflict: found.is_some_and(|it| !class.conflict(it, &item).is_empty()),
                others: current.iter().any(|mark| !written.contains(&mark.id)),
                other_penalty: found.is_some_and(|it| has_other_penalty(class, it, &item)),
                student,
                item,
            }
        };
        self.0.into_iter().map(change).collect()
    }
}

fn has_other_penalty(class: &ScoredClass, student: &Student, item: &MarkTarget) -> bool {
    let others = class.targets(&student.record.who.id).into_iter();
    others.filter(|other| *other != item && other.is_copied()).any(|other| {
        let current = class.current(student, other);
        !current.is_empty() && current.iter().all(|mark| mark.marks == Some(1.into()))
    })
}

pub fn subject(mark: &ManualMark) -> Subject {
    (mark.student.clone(), mark.target.clone())
}

/// Describes the marks on an item in a noun phrase, which names every marker except `me`.
pub fn state(class: &ScoredClass, student: &str, item: &MarkTarget, me: &str) -> String {
    let Some(student) = class.find(student) else { return "no mark".to_owned() };
    let conflict = class.conflict(student, item);
    if !conflict.is_empty() {
        let side = |mark: &&ManualMark| format!("{} by {}", value(class, mark), one_line(&mark.by));
        let sides: Vec<String> = conflict.iter().map(side).collect();
        return format!("a conflict between {}", sides.join(" and "));
    }
    let current = class.current(student, item);
    let Some(last) = current.last() else { return unmarked(class, student, item) };
    let markers: BTreeSet<String> = current.iter().map(|mark| one_line(&mark.by)).collect();
    let by = (current.iter().any(|mark| mark.by != me))
        .then(|| format!(" by {}", Vec::from_iter(markers).join(" and ")));
    let pending = student.grade.line(item).is_some_and(|grade| grade.score.is_none());
    let note = if pending { ", which still needs review" } else { "" };
    format!("{}{}{note}", value(class, last), by.unwrap_or_default())
}

fn unmarked(class: &ScoredClass, student: &Student, item: &MarkTarget) -> String {
    let current = class.unreplaced(&student.record.who.id, item);
    let automatic = student.grade.line(item).filter(|grade| grade.max.is_positive());
    match automatic.and_then(|grade| Some((grade.score.as_ref()?, &grade.max))) {
        _ if current.iter().any(|it| it.marks.is_some()) => "a mark that is set aside".to_owned(),
        _ if item.is_copied() => "no decision".to_owned(),
        _ if item.is_line() => "no comment".to_owned(),
        Some((score, max)) => format!("the automatic {score} / {max}"),
        None => "no mark".to_owned(),
    }
}

/// The stored value, without the rounding that reports apply.
fn value(class: &ScoredClass, mark: &ManualMark) -> String {
    let Some(marks) = &mark.marks else { return "a comment".to_owned() };
    let either = |no: &str, yes: &str| if *marks == Points::zero() { no } else { yes }.to_owned();
    match mark.target.item(class.rubric()).map(|item| &item.effect) {
        Some(Effect::Adds(max)) => format!("{marks} / {max}"),
        Some(Effect::Deducts(_)) => marks.to_string(),
        Some(Effect::Caps(_)) => either("0 (not met)", "1 (met)"),
        None if mark.target == MarkTarget::LateDays => {
            format!("{} late", count(marks.to_f64() as usize, "day"))
        }
        None => either("dismissed", "copying confirmed"),
    }
}
