//! Gives a stale mark again, on the work as it is now.

use super::entry::Entry;
use super::scale::spell;
use crate::diag::Diagnostic;
use crate::model::text::one_line;
use crate::model::{ManualMark, joined_comments};
use crate::results::ScoredClass;
use crate::score::{Mismatch, disagree};

impl Entry<'_> {
    /// Like [`Self::draft`], with the value and the deductions of the stale mark.
    pub fn confirm(self, class: &ScoredClass) -> Result<Vec<ManualMark>, Diagnostic> {
        let mut marks = class.unreplaced(self.student, self.target);
        marks.retain(|mark| mark.marks.is_some());
        let subject = format!("{} {}", one_line(self.student), self.target);
        let refuse = |why: &str| {
            let help = "give a new mark, or remove this one with --withdraw";
            Err(Diagnostic::new(format!("the mark on {subject} cannot be confirmed: {why}"), help))
        };
        let Some(last @ ManualMark { marks: Some(value), .. }) = marks.last() else {
            let help = "`markwell mark DIR --list` shows the marks that are set aside";
            return Err(Diagnostic::new(format!("there is no mark on {subject}"), help));
        };
        if disagree(&marks) {
            return refuse("markers gave different marks");
        }
        if let Some(mismatch) = class.mismatch(last).filter(|it| *it != Mismatch::Stale) {
            return refuse(mismatch.reason());
        }
        let max = self.target.item(class.rubric()).map(|item| item.range().1);
        let (value, comments) = (spell(value, &max.unwrap_or_default()), joined_comments(&marks));
        let deductions: Vec<String> = last.deductions().map(|it| it.key.clone()).collect();
        let comment = self.comment.or(comments.as_deref());
        Entry { marks: Some(&value), comment, deductions: &deductions, ..self }.draft(class)
    }
}
