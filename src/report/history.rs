//! One line for each stored mark or deduction: what, who, when and why.

use jiff::Timestamp;

use crate::model::text::one_line;
use crate::model::{Deduction, ManualMark, Rubric, Tally};

/// A time in the rubric's zone, or else in UTC.
pub fn time(at: Timestamp, rubric: &Rubric) -> String {
    match rubric.zone.as_deref().and_then(|zone| at.in_tz(zone).ok()) {
        Some(local) => local.strftime("%Y-%m-%d %H:%M %Z").to_string(),
        None => at.strftime("%Y-%m-%d %H:%M UTC").to_string(),
    }
}

pub fn summary(mark: &ManualMark, rubric: &Rubric) -> String {
    let what = mark.marks.as_ref().map_or("withdrawn".to_owned(), ToString::to_string);
    let why = mark.comment.as_ref().map(|comment| format!(": {}", one_line(comment)));
    let (who, when) = (one_line(&mark.by), time(mark.at, rubric));
    format!("{what} by {who}, {when}{}", why.unwrap_or_default())
}

/// The [`summary`], with the mark's deductions and whether Undo restored it.
pub fn mark(mark: &ManualMark, rubric: &Rubric) -> String {
    let mut notes = mark.tally.as_ref().map(Tally::lines).unwrap_or_default();
    notes.extend(mark.restored.as_ref().map(|it| format!("restored by {} with Undo", it.by)));
    let notes = (!notes.is_empty()).then(|| format!(" ({})", one_line(notes.join("; "))));
    summary(mark, rubric) + &notes.unwrap_or_default()
}

pub fn deduction(version: &Deduction, rubric: &Rubric) -> String {
    let what = version.cost.clone().map_or("removed".to_owned(), |cost| (-cost).to_string());
    let (who, when) = (one_line(&version.by), time(version.at, rubric));
    format!("{what} by {who}, {when}: {}", one_line(&version.text))
}
