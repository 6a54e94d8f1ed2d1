//! Checks what a marker entered, and turns it into marks that are ready to store.

use jiff::Timestamp;

use super::Ledger;
use crate::diag::{self, Diagnostic};
use crate::model::text::one_line;
use crate::model::{COPIED, Effect, Item, LATE_DAYS, Mark, Points, Student};
use crate::store;

const MAX_COMMENT_CHARS: usize = 10_000;
const MAX_LATE_DAYS: i64 = 3650;

/// One ruling, as it was typed.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub student: &'a str,
    pub item: &'a str,
    /// `None` withdraws the mark.
    pub marks: Option<&'a str>,
    pub comment: Option<&'a str>,
    pub by: &'a str,
    /// The ids of the marks that the marker had on screen; `None` overrules all that stand.
    pub seen: Option<&'a [String]>,
}

/// The marks that an item takes.
pub struct Scale {
    pub least: Points,
    pub most: Points,
    whole: bool,
    /// Completes "`item` takes ...".
    pub words: String,
}

impl Scale {
    pub fn of_item(item: &Item) -> Self {
        let (least, most) = item.range();
        let words = match item.effect {
            Effect::Adds(_) => format!("{least} to {most}"),
            Effect::Deducts(_) => format!("{least} to {most}, as it is a deduction"),
            Effect::Caps(_) => return Self::whole(1, "1 for met, or 0 to apply its cap"),
        };
        Self { least, most, whole: false, words }
    }

    pub fn of_late_days() -> Self {
        Self::whole(MAX_LATE_DAYS, &format!("whole days, 0 to {MAX_LATE_DAYS}"))
    }

    fn whole(most: i64, words: &str) -> Self {
        Self { least: Points::zero(), most: most.into(), whole: true, words: words.to_owned() }
    }

    fn read(&self, item: &str, text: &str) -> Result<Points, Diagnostic> {
        let mend = format!("`{item}` takes {}", self.words);
        let marks: Points = text.parse().map_err(|why| Diagnostic::new(one_line(why), &mend))?;
        if marks < self.least || marks > self.most || (self.whole && !marks.is_whole()) {
            return Err(Diagnostic::new(format!("{} is out of range", text.trim()), mend));
        }
        Ok(marks)
    }
}

/// The item that holds a ruling on copying between a student and `other`.
pub fn copied(other: &str) -> String {
    format!("{COPIED}:{other}")
}

impl Entry<'_> {
    /// One mark, or for a ruling on copying one for each side that is in the class.
    pub fn draft(&self, ledger: &Ledger) -> Result<Vec<Mark>, Diagnostic> {
        let student = ledger.student(self.student)?;
        let other = self.item.strip_prefix(COPIED).and_then(|rest| rest.strip_prefix(':'));
        let scale = match other {
            Some(other) => self.copying_scale(ledger, other)?,
            None => self.scale(ledger)?,
        };
        let marks = self.marks.map(|text| scale.read(self.item, text)).transpose()?;
        let mut drafts = vec![self.mark(ledger, student, self.item, marks.clone())?];
        if let Some(other) = other.and_then(|other| ledger.find(other)) {
            drafts.push(self.mark(ledger, other, &copied(self.student), marks)?);
        }
        Ok(drafts)
    }

    fn scale(&self, ledger: &Ledger) -> Result<Scale, Diagnostic> {
        let rubric = &ledger.results().rubric;
        match rubric.item(self.item) {
            Some(item) => Ok(Scale::of_item(item)),
            None if self.item == LATE_DAYS && rubric.deadline.is_some() => {
                Ok(Scale::of_late_days())
            }
            None if self.item == LATE_DAYS => Err(Diagnostic::new(
                "the rubric sets no penalty for lateness",
                "give it a [late] table and grade again",
            )),
            None => {
                let late = rubric.deadline.as_ref().map(|_| LATE_DAYS);
                let known = rubric.items.iter().map(|item| item.id.as_str()).chain(late);
                let message = format!("there is no item `{}`", one_line(self.item));
                Err(Diagnostic::new(message, diag::suggest(self.item, known)))
            }
        }
    }

    /// The other side is a classmate, or work from an earlier year that was compared or ruled on.
    fn copying_scale(&self, ledger: &Ledger, other: &str) -> Result<Scale, Diagnostic> {
        if other == self.student {
            return Err(Diagnostic::new("a pair needs two students", "name the other one"));
        }
        let known = ledger.find(other).is_some()
            || !ledger.standing(self.student, self.item).is_empty()
            || ledger.similarity()?.works.contains_key(other);
        if !known {
            ledger.student(other)?;
        }
        Ok(Scale::whole(1, "1 to confirm copying, or 0 to dismiss it"))
    }

    fn mark(
        &self,
        ledger: &Ledger,
        student: &Student,
        item: &str,
        marks: Option<Points>,
    ) -> Result<Mark, Diagnostic> {
        let id = &student.record.who.id;
        let standing = ledger.standing(id, item).into_iter().map(|mark| mark.id.clone());
        Ok(Mark {
            id: store::marks::unique_id(),
            student: id.clone(),
            item: item.to_owned(),
            marks,
            comment: self.comment()?,
            by: self.by.to_owned(),
            at: Timestamp::now(),
            work: ledger.work(student, item),
            replaces: standing.filter(|id| self.seen.is_none_or(|it| it.contains(id))).collect(),
        })
    }

    fn comment(&self) -> Result<Option<String>, Diagnostic> {
        let comment = self.comment.map(str::trim).filter(|comment| !comment.is_empty());
        if comment.is_some_and(|comment| comment.chars().count() > MAX_COMMENT_CHARS) {
            let mend = format!("keep it to {MAX_COMMENT_CHARS} characters");
            return Err(Diagnostic::new("the comment is too long", mend));
        }
        Ok(comment.map(|comment| comment.replace("\r\n", "\n")))
    }
}
