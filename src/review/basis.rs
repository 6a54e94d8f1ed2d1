//! What the page knows about a mark when it shows the form for it.

use serde::Serialize;

use super::scale::format_mark;
use crate::model::{Digest, ManualMark, MarkTarget, Student, joined_comments};
use crate::results::ScoredClass;

/// The work and the marks that are on screen. The page sends this back with a new mark, so that
/// the mark never applies to work, or replaces a mark, that the marker has not seen.
#[derive(Serialize)]
pub struct Basis<'a> {
    student: &'a str,
    item: MarkTarget,
    work: Digest,
    /// The ids of the marks that a new mark replaces.
    pub seen: Vec<&'a str>,
    #[serde(rename = "given")]
    saved: Option<SavedMark<'a>>,
    /// The markers whose marks match the current work, whether or not they agree.
    by: Vec<&'a str>,
    /// True even if the mark is set aside.
    #[serde(rename = "stands")]
    can_withdraw: bool,
}

impl<'a> Basis<'a> {
    pub fn of(class: &'a ScoredClass, student: &'a Student, target: &MarkTarget) -> Self {
        let unreplaced = class.unreplaced(&student.record.who.id, target);
        let current = class.current(student, target);
        Self {
            student: &student.record.who.id,
            item: target.clone(),
            work: class.work(student, target),
            seen: unreplaced.iter().map(|mark| mark.id.as_str()).collect(),
            can_withdraw: unreplaced.iter().any(|mark| !mark.is_withdrawal()),
            saved: SavedMark::of(class, &current)
                .filter(|_| class.conflict(student, target).is_empty()),
            by: current.iter().map(|mark| mark.by.as_str()).collect(),
        }
    }
}

/// A stored mark, as the values of the form's fields.
#[derive(Serialize)]
pub struct SavedMark<'a> {
    pub marks: Option<String>,
    pub comment: Option<String>,
    /// The keys of its deductions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deductions: Vec<&'a str>,
}

impl<'a> SavedMark<'a> {
    /// `marks` must agree. The comments of all their markers are kept.
    pub fn of(class: &ScoredClass, marks: &[&'a ManualMark]) -> Option<Self> {
        let last = marks.last()?;
        let (_, max) =
            last.target.item(class.rubric()).map(|item| item.range()).unwrap_or_default();
        let tally = marks.iter().rev().find_map(|mark| mark.tally.as_ref());
        let applied = tally.iter().flat_map(|tally| &tally.deductions);
        Some(Self {
            marks: last.marks.as_ref().map(|marks| format_mark(marks, &max)),
            comment: joined_comments(marks),
            deductions: applied.filter(|it| it.cost.is_some()).map(|it| it.key.as_str()).collect(),
        })
    }
}
