//! One line for each stored mark or deduction: what, who, when and why.

use crate::model::text::one_line;
use crate::model::{Deduction, ManualMark, Rubric, Tally};
use crate::report::html::student::{ruling, time};

pub fn mark(mark: &ManualMark, rubric: &Rubric) -> String {
    let mut notes = mark.tally.as_ref().map(Tally::lines).unwrap_or_default();
    notes.extend(mark.restored.as_ref().map(|it| format!("restored by {} with Undo", it.by)));
    let notes = (!notes.is_empty()).then(|| format!(" ({})", one_line(notes.join("; "))));
    ruling(mark, rubric) + &notes.unwrap_or_default()
}

pub fn deduction(version: &Deduction, rubric: &Rubric) -> String {
    let what = version.cost.clone().map_or("removed".to_owned(), |cost| (-cost).to_string());
    let (who, when) = (one_line(&version.by), time(version.at, rubric));
    format!("{what} by {who}, {when}: {}", one_line(&version.text))
}
