//! An item's reusable deductions: their list for the page, and the checks on an edit.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ScoredClass;
use super::entry::clean_comment;
use super::scale::{Scale, spell};
use crate::diag::Diagnostic;
use crate::model::text::one_line;
use crate::model::{AppliedDeduction, Deduction, Effect, Item, ManualMark, unreplaced};
use crate::results::unique_id;

#[derive(Serialize)]
pub struct Offered<'a> {
    key: &'a str,
    /// Its number on the keyboard. A removed deduction leaves a gap, so no other one moves.
    number: usize,
    /// As it is typed, and as a number to add up.
    cost: String,
    amount: f64,
    text: String,
    disputed: bool,
    /// How many students have it.
    uses: usize,
    /// The ids of its standing versions.
    seen: Vec<&'a String>,
}

/// A new deduction, an edit or a removal, as it was typed.
#[derive(Deserialize)]
pub struct Edit {
    item: String,
    /// `None` for a new one.
    key: Option<String>,
    /// `None` removes it.
    cost: Option<String>,
    text: String,
    #[serde(default)]
    seen: Vec<String>,
}

/// A cap is met or not, so nothing can be taken off it.
pub fn are_allowed(item: &Item) -> bool {
    !matches!(item.effect, Effect::Caps(_))
}

/// The standing marks that have the deduction `key`.
pub fn holders<'a>(class: &'a ScoredClass, key: &str) -> Vec<&'a ManualMark> {
    let mut marks = unreplaced(class.marks());
    marks.retain(|mark| has(mark, key));
    marks
}

fn has(mark: &ManualMark, key: &str) -> bool {
    mark.deductions().any(|it| it.key == key)
}

pub fn offered<'a>(class: &'a ScoredClass, item: &str) -> Vec<Offered<'a>> {
    let (deductions, results) = (class.deductions(), class.results());
    let most = results.rubric.item(item).map(|item| item.range().1).unwrap_or_default();
    let in_force = || results.students.iter().filter_map(|it| it.grade.item(item)?.mark.as_ref());
    let offer = |(key, number): (&'a str, usize)| {
        let AppliedDeduction { cost, text, disputed, .. } = deductions.latest(key)?;
        let cost = cost.or_else(|| disputed.then(Default::default))?;
        Some(Offered {
            key,
            number,
            amount: cost.to_f64(),
            cost: spell(&cost, &most),
            text,
            disputed,
            uses: in_force().filter(|mark| has(mark, key)).count(),
            seen: deductions.current(key).into_iter().map(|version| &version.id).collect(),
        })
    };
    deductions.keys(item).into_iter().zip(1..).filter_map(offer).collect()
}

/// Whether one of the deductions `keys` has a version that is not among those `seen`.
pub fn changed_since(class: &ScoredClass, keys: &[String], seen: &[String]) -> bool {
    let mut standing = keys.iter().flat_map(|key| class.deductions().current(key));
    standing.any(|version| !seen.contains(&version.id))
}

impl Edit {
    pub fn is_outdated(&self, class: &ScoredClass) -> bool {
        changed_since(class, self.key.as_slice(), &self.seen)
    }

    pub fn version(&self, class: &ScoredClass, by: &str) -> Result<Deduction, Diagnostic> {
        let Some(item) = class.results().rubric.item(&self.item).filter(|it| are_allowed(it))
        else {
            let why = format!("`{}` takes no deductions", one_line(&self.item));
            return Err(Diagnostic::new(why, "type its mark"));
        };
        let known = class.deductions().keys(&item.id);
        if self.key.as_ref().map_or(self.cost.is_none(), |key| !known.contains(&key.as_str())) {
            return Err(Diagnostic::new("the item has no such deduction", "reload the page"));
        }
        let Some(text) = clean_comment(Some(&self.text))? else {
            return Err(Diagnostic::new("the deduction has no text", "say what it is for"));
        };
        // Markers write both "1" and "-1" for one mark off.
        let read = |cost: &String| {
            Scale::of_costs(item).read(&item.id, cost.trim().trim_start_matches(['-', '−']))
        };
        let key = self.key.clone().unwrap_or_else(unique_id);
        Ok(Deduction {
            id: unique_id(),
            item: item.id.clone(),
            cost: self.cost.as_ref().map(read).transpose()?,
            text: text.split_whitespace().collect::<Vec<_>>().join(" "),
            by: by.to_owned(),
            at: Timestamp::now(),
            replaces: class.deductions().current(&key).iter().map(|it| it.id.clone()).collect(),
            key,
        })
    }
}
