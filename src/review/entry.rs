//! Checks what a marker entered, and turns it into marks that are ready to store.

use jiff::Timestamp;

use super::scale::Scale;
use super::{ScoredClass, deductions};
use crate::diag::{self, Diagnostic};
use crate::model::{Digest, ManualMark, MarkTarget, Points, Tally};
use crate::results;

const MAX_COMMENT_CHARS: usize = 10_000;
/// The page shows a mark to this many places, and sends back what it showed.
const PLACES_SHOWN: u8 = 6;

/// One ruling, as it was typed.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub student: &'a str,
    pub target: &'a MarkTarget,
    /// `None` withdraws the mark.
    pub marks: Option<&'a str>,
    pub comment: Option<&'a str>,
    /// The keys of the deductions that explain `marks`.
    pub deductions: &'a [String],
    pub by: &'a str,
    /// The ids of the marks that the marker had on screen; `None` overrules all that stand.
    pub seen: Option<&'a [String]>,
}

/// A comment as it is stored; `None` if it is blank.
pub(super) fn clean_comment(comment: Option<&str>) -> Result<Option<String>, Diagnostic> {
    let comment = comment.map(str::trim).filter(|comment| !comment.is_empty());
    if comment.is_some_and(|comment| comment.chars().count() > MAX_COMMENT_CHARS) {
        let help = format!("keep it to {MAX_COMMENT_CHARS} characters");
        return Err(Diagnostic::new("the comment is too long", help));
    }
    Ok(comment.map(|comment| comment.replace("\r\n", "\n")))
}

impl Entry<'_> {
    /// One mark, or for a ruling on copying one for each side.
    pub fn draft(&self, class: &ScoredClass) -> Result<Vec<ManualMark>, Diagnostic> {
        let (marks, tally) = self.value(class)?;
        let mut drafts =
            vec![ManualMark { marks, tally, ..self.mark(class, self.student, self.target)? }];
        if let MarkTarget::Copied(other) = self.target {
            let (item, marks) = (MarkTarget::Copied(self.student.into()), drafts[0].marks.clone());
            let left_over = marks.is_none() && !class.unreplaced(other, &item).is_empty();
            if class.find(other).is_some() || left_over {
                drafts.push(ManualMark { marks, ..self.mark(class, other, &item)? });
            }
        }
        Ok(drafts)
    }

    fn value(&self, class: &ScoredClass) -> Result<(Option<Points>, Option<Tally>), Diagnostic> {
        // A mark can be withdrawn even when its student or its item no longer exists.
        if self.marks.is_none() && !class.unreplaced(self.student, self.target).is_empty() {
            return Ok((None, None));
        }
        let student = class.student(self.student)?;
        if self.target.is_line() && self.marks.is_none() {
            if class.work(student, self.target) == Digest::default() {
                return Err(Diagnostic::new("the student has no such file", "reload the page"));
            }
            return Ok((None, None));
        }
        let scale = match self.target {
            MarkTarget::Copied(other) => self.copying_scale(class, other)?,
            _ => self.scale(class)?,
        };
        let Some(text) = self.marks else { return Ok((None, None)) };
        let marks = scale.read(&self.target.id(), text)?;
        if self.deductions.is_empty() {
            return Ok((Some(marks), None));
        }
        let tally = self.tally(class, scale, &marks)?;
        Ok((Some(tally.marks()), Some(tally)))
    }

    /// The mark that was typed wins: what the deductions do not explain is an adjustment.
    fn tally(
        &self,
        class: &ScoredClass,
        scale: Scale,
        marks: &Points,
    ) -> Result<Tally, Diagnostic> {
        let known = class.deductions().keys(&self.target.id());
        let item = self.target.item(class.rubric());
        if item.is_none_or(|item| !deductions::are_allowed(item))
            || !self.deductions.iter().all(|key| known.contains(&key.as_str()))
        {
            return Err(Diagnostic::new("the item has no such deduction", "reload the page"));
        }
        let chosen = known.into_iter().filter(|key| self.deductions.iter().any(|it| it == key));
        let deductions = chosen.filter_map(|key| class.deductions().latest(key)).collect();
        let Scale { least, most, .. } = scale;
        let mut tally = Tally { least, most, deductions, adjustment: Points::zero() };
        if tally.marks().round(PLACES_SHOWN) != marks.round(PLACES_SHOWN) {
            tally.adjustment = marks - &tally.sum();
        }
        Ok(tally)
    }

    fn scale(&self, class: &ScoredClass) -> Result<Scale, Diagnostic> {
        let rubric = &class.results().rubric;
        match self.target.item(rubric) {
            Some(item) => Ok(Scale::of_item(item)),
            None if *self.target == MarkTarget::LateDays && rubric.deadline.is_some() => {
                Ok(Scale::of_late_days())
            }
            None if *self.target == MarkTarget::LateDays => Err(Diagnostic::new(
                "the rubric sets no penalty for lateness",
                "give it a [late] table and grade again",
            )),
            None => {
                let late = rubric.deadline.as_ref().map(|_| MarkTarget::LateDays.id());
                let known = rubric.items.iter().map(|item| item.id.as_str()).chain(late.as_deref());
                let message = format!("there is no item `{}`", self.target);
                Err(Diagnostic::new(message, diag::suggest(&self.target.id(), known)))
            }
        }
    }

    /// The other side is a classmate, or work from an earlier year that was compared or ruled on.
    fn copying_scale(&self, class: &ScoredClass, other: &str) -> Result<Scale, Diagnostic> {
        if other == self.student {
            return Err(Diagnostic::new("a pair needs two students", "name the other one"));
        }
        let known = class.find(other).is_some()
            || !class.unreplaced(self.student, self.target).is_empty()
            || class.similarity()?.works.contains_key(other);
        if !known {
            class.student(other)?;
        }
        Ok(Scale::of_copying())
    }

    /// A mark with no value yet.
    fn mark(
        &self,
        class: &ScoredClass,
        student: &str,
        item: &MarkTarget,
    ) -> Result<ManualMark, Diagnostic> {
        let current = class.unreplaced(student, item).into_iter().map(|mark| mark.id.clone());
        Ok(ManualMark {
            id: results::unique_id(),
            student: student.into(),
            target: item.clone(),
            comment: clean_comment(self.comment)?,
            by: self.by.to_owned(),
            at: Timestamp::now(),
            work: class.find(student).map(|it| class.work(it, item)).unwrap_or_default(),
            replaces: current.filter(|id| self.seen.is_none_or(|it| it.contains(id))).collect(),
            ..ManualMark::default()
        })
    }
}
