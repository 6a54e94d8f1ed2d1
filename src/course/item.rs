//! Reads one `[[item]]` of a rubric.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Suite, policy};
use crate::config::helpers;
use crate::config::table::{Table, keys};
use crate::diag::{Diagnostic, suggest};
use crate::model::{COPIED, Effect, Item, LATE_DAYS, Points, Sharing, Show, Source, Tier};

#[derive(Deserialize, JsonSchema)]
pub struct ItemKeys {
    /// Names the item in results and in a person's marks, so keep it once grading has begun.
    id: String,
    /// What students read. The default is the id.
    title: Option<String>,
    /// The id of the item's `[[group]]`.
    group: Option<String>,
    /// What the item adds when met; if negative, what it takes off when not met.
    marks: Option<Points>,
    /// Extra credit: the item adds to the score, but not to the total that it is out of.
    #[serde(default)]
    bonus: bool,
    /// When the item is not met, its group (or else the total) is held to this.
    cap: Option<Points>,
    /// The suite whose cases decide the item.
    pub(super) suite: Option<String>,
    /// Count only the suite's cases that have this tag.
    tag: Option<String>,
    /// One failed case loses all the marks.
    #[serde(default)]
    all_or_nothing: bool,
    /// Each failed case takes its weight off the marks, down to 0.
    #[serde(default)]
    subtract: bool,
    /// Steps of marks; the best one reached counts.
    #[serde(default)]
    tiers: Vec<TierKeys>,
    /// A person marks the item.
    #[serde(default)]
    manual: bool,
    /// A person may mark it; until then it is 0 and holds up no grade.
    #[serde(default)]
    optional: bool,
    /// The file of the submission that the item is about: a name or a pattern.
    file: Option<String>,
    /// What a marker looks for. Students never see it.
    #[serde(default)]
    marking_points: Vec<String>,
    /// Further evidence for a marker.
    #[serde(default)]
    show: Vec<Show>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TierKeys {
    /// What this tier gives.
    marks: Points,
    /// Count only the cases that have this tag.
    tag: Option<String>,
    /// How much of their weight must pass. The default is 100.
    percent: Option<Points>,
}

pub type Keys = ItemKeys;

impl ItemKeys {
    pub(super) fn read(table: &Table) -> Result<Self, Diagnostic> {
        table.only(&[keys::<Self>(), &["rule", "gate"]])?;
        table.read()
    }

    /// Makes the item. `suite` is the one that these keys name.
    pub(super) fn item(self, table: &Table, suite: Option<&Suite>) -> Result<Item, Diagnostic> {
        self.check_id(table)?;
        let effect = self.effect(table)?;
        if self.bonus && !matches!(effect, Effect::Adds(_)) {
            let message = "a bonus item must add marks";
            return Err(table.error(
                "bonus",
                message,
                "give it positive `marks`, or remove `bonus`",
            ));
        }
        let source = self.source(table, suite, &effect)?;
        let file = self.file.map(|file| helpers::file_pattern(table, "file", &file)).transpose()?;
        Ok(Item {
            title: self.title.unwrap_or_else(|| self.id.clone()),
            id: self.id.into(),
            group: self.group,
            effect,
            bonus: self.bonus,
            source,
            file: suite.map(|suite| suite.program.clone()).or(file),
            marking_points: self.marking_points,
            show: self.show,
        })
    }

    fn check_id(&self, table: &Table) -> Result<(), Diagnostic> {
        let id = &self.id;
        if id.trim().is_empty() || id.chars().any(char::is_control) {
            return Err(table.error("id", "this id can't be typed", "use letters, digits and `-`"));
        }
        if id == LATE_DAYS || id.starts_with(&format!("{COPIED}:")) {
            let message = format!("Markwell keeps the id `{id}` for its own use");
            return Err(table.error("id", message, "choose another"));
        }
        Ok(())
    }

    fn effect(&self, table: &Table) -> Result<Effect, Diagnostic> {
        match (self.marks.clone(), self.cap.clone()) {
            (Some(marks), None) if marks.is_negative() => Ok(Effect::Deducts(-marks)),
            (Some(marks), None) => Ok(Effect::Adds(marks)),
            (None, Some(cap)) if cap.is_negative() => {
                Err(table.error("cap", "a cap can't be negative", "write 0 or more"))
            }
            (None, Some(cap)) => Ok(Effect::Caps(cap)),
            (Some(_), Some(_)) => {
                Err(table.error("cap", "this item has both `marks` and `cap`", "make two items"))
            }
            (None, None) => Err(table.error(
                "marks",
                "this item has no `marks`",
                "add them, as in `marks = 10`",
            )),
        }
    }

    fn source(
        &self,
        table: &Table,
        suite: Option<&Suite>,
        effect: &Effect,
    ) -> Result<Source, Diagnostic> {
        let (source, idle): (_, &[&str]) = match (suite, table.has("rule"), self.manual) {
            (Some(suite), false, false) => {
                check_tag(table, "tag", suite, [self.tag.as_ref(), None])?;
                let sharing = self.sharing(table, suite, effect)?;
                let source =
                    Source::Cases { suite: suite.name.clone(), tag: self.tag.clone(), sharing };
                (source, &["optional", "file"])
            }
            (None, true, false) => {
                (Source::Rule, &["optional", "tag", "all_or_nothing", "subtract", "tiers"])
            }
            (None, false, true) => (
                Source::Person { optional: self.optional },
                &["tag", "all_or_nothing", "subtract", "tiers"],
            ),
            _ => {
                let message =
                    format!("the item `{}` needs exactly one thing to decide it", self.id);
                let help = "give it `suite = \"NAME\"`, or `rule = { ... }`, or `manual = true`";
                return Err(table.error("id", message, help));
            }
        };
        match idle.iter().find(|key| table.has(key)) {
            Some(key) => {
                let message = format!("`{key}` has no effect on an item of this kind");
                Err(table.error(key, message, "remove it"))
            }
            None => Ok(source),
        }
    }

    fn sharing(
        &self,
        table: &Table,
        suite: &Suite,
        effect: &Effect,
    ) -> Result<Sharing, Diagnostic> {
        match (self.all_or_nothing, self.subtract, !self.tiers.is_empty()) {
            (false, false, false) => return Ok(Sharing::ByWeight),
            (true, false, false) => return Ok(Sharing::AllOrNothing),
            (false, true, false) => return Ok(Sharing::Subtract),
            (false, false, true) => {}
            _ => {
                let help = "keep one of `all_or_nothing`, `subtract` and `tiers`";
                return Err(table.error("id", "this item shares its marks in two ways", help));
            }
        }
        let best = self.tiers.iter().map(|tier| &tier.marks).max();
        let fits =
            matches!(effect, Effect::Adds(marks) if marks.is_positive() && Some(marks) == best);
        if !fits || self.tiers.iter().any(|tier| tier.marks.is_negative()) {
            let help = "give the best tier the item's own marks and the others less, down to 0";
            return Err(table.error("tiers", "these tiers don't fit the item", help));
        }
        let tier = |keys: &TierKeys| {
            check_tag(table, "tiers", suite, [self.tag.as_ref(), keys.tag.as_ref()])?;
            let percent = keys.percent.clone().unwrap_or_else(|| 100.into());
            let percent = policy::percentage(table, "tiers", percent)?;
            Ok(Tier { marks: keys.marks.clone(), tag: keys.tag.clone(), percent })
        };
        self.tiers.iter().map(tier).collect::<Result<_, _>>().map(Sharing::Tiers)
    }
}

/// Refuses a choice of cases that weighs nothing, since marks could not be shared among them.
fn check_tag(
    table: &Table,
    key: &str,
    suite: &Suite,
    tags: [Option<&String>; 2],
) -> Result<(), Diagnostic> {
    let generated = suite.generates().then_some(&suite.blank);
    let cases = || suite.cases.iter().chain(generated);
    let chosen = cases().filter(|case| tags.iter().flatten().all(|tag| case.tags.contains(tag)));
    match (chosen.map(|case| &case.weight).max(), tags.iter().flatten().last()) {
        (Some(weight), _) if weight.is_positive() => Ok(()),
        (None, Some(tag)) => {
            let known = cases().flat_map(|case| &case.tags).map(String::as_str);
            let message =
                format!("no case of `{}` that counts here has the tag `{tag}`", suite.name);
            Err(table.error(key, message, suggest(tag, known)))
        }
        _ => {
            let message = format!("no case of `{}` has any weight for this item", suite.name);
            Err(table.error("suite", message, "give it a case with a `weight` above 0"))
        }
    }
}
