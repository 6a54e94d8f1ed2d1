//! An item's reusable deductions: their list for the page, and the checks on an edit.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::entry::{clean_comment, unknown_deduction};
use super::scale::{Scale, format_mark, takes_deductions};
use crate::diag::Diagnostic;
use crate::model::text::one_line;
use crate::model::{AppliedDeduction, Deduction, ItemId};
use crate::results::{ScoredClass, unique_id};

/// A new deduction, an edit or a removal, as it was typed.
#[derive(Deserialize)]
pub struct Edit {
    item: ItemId,
    /// `None` for a new one.
    pub key: Option<String>,
    /// `None` removes it.
    cost: Option<String>,
    text: String,
    /// The ids of the versions that were on screen.
    #[serde(default)]
    pub seen: Vec<String>,
}

pub fn list(class: &ScoredClass, item: &str) -> Value {
    let (deductions, results) = (class.deductions(), class.results());
    let (_, max) = results.rubric.item(item).map(|item| item.range()).unwrap_or_default();
    let marks = results.students.iter().filter_map(|it| it.grade.item(item)?.mark.as_ref());
    // `number` is the keyboard shortcut. A removed deduction leaves a gap, so the others keep theirs.
    let describe = |(key, number): (&str, usize)| {
        let AppliedDeduction { cost, text, disputed, .. } = deductions.latest(key)?;
        let cost = cost.or_else(|| disputed.then(Default::default))?;
        Some(json!({
            "key": key,
            "number": number,
            "cost": format_mark(&cost, &max),
            "amount": cost.to_f64(),
            "text": text,
            "disputed": disputed,
            "uses": marks.clone().filter(|mark| mark.deductions().any(|it| it.key == key)).count(),
            "seen": Vec::from_iter(deductions.current(key).iter().map(|version| &version.id)),
        }))
    };
    deductions.keys(item).into_iter().zip(1..).filter_map(describe).collect()
}

/// Whether one of the deductions `keys` has a version that is not among those `seen`.
pub fn changed_since(class: &ScoredClass, keys: &[String], seen: &[String]) -> bool {
    let mut current = keys.iter().flat_map(|key| class.deductions().current(key));
    current.any(|version| !seen.contains(&version.id))
}

impl Edit {
    pub fn to_version(&self, class: &ScoredClass, by: &str) -> Result<Deduction, Diagnostic> {
        let Some(item) = class.rubric().item(&self.item).filter(|it| takes_deductions(it)) else {
            let message = format!("`{}` takes no deductions", one_line(&self.item));
            return Err(Diagnostic::new(message, "type its mark"));
        };
        let known = class.deductions().keys(&item.id);
        if self.key.as_ref().map_or(self.cost.is_none(), |key| !known.contains(&key.as_str())) {
            return Err(unknown_deduction());
        }
        let Some(text) = clean_comment(Some(&self.text))? else {
            return Err(Diagnostic::new("the deduction has no text", "say what it is for"));
        };
        // Markers write both "1" and "-1" for one mark off.
        let parse = |cost: &String| {
            Scale::of_costs(item).parse(&item.id, cost.trim().trim_start_matches(['-', '−']))
        };
        let key = self.key.clone().unwrap_or_else(unique_id);
        Ok(Deduction {
            id: unique_id(),
            item: item.id.clone(),
            cost: self.cost.as_ref().map(parse).transpose()?,
            text: text.split_whitespace().collect::<Vec<_>>().join(" "),
            by: by.to_owned(),
            at: Timestamp::now(),
            replaces: class.deductions().current(&key).iter().map(|it| it.id.clone()).collect(),
            key,
        })
    }
}
