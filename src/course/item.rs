//! Reads one `[[item]]` of a rubric.

use std::num::NonZeroUsize;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Suite, policy};
use crate::config::helpers;
use crate::config::table::{Table, keys};
use crate::diag::{Result, suggest};
use crate::kinds::keys::reject;
use crate::model::{self, AnswerPlace, Effect, Item, Points, Sharing, Show, Source, Tier};
use crate::notebook::is_notebook;

#[derive(Deserialize, JsonSchema)]
pub struct ItemKeys {
    /// Identifies the item in results and manual marks. Do not change it after grading starts.
    id: String,
    /// The title that students see. The default is the id.
    title: Option<String>,
    /// The id of the item's `[[group]]`.
    group: Option<String>,
    /// The marks for meeting the item. A negative number is a deduction for not meeting it.
    marks: Option<Points>,
    /// Extra credit: the item adds to the score, but not to the maximum.
    #[serde(default)]
    bonus: bool,
    /// If the item is not met, the most that its group (or else the total) can earn.
    cap: Option<Points>,
    /// The suite whose cases decide the item.
    pub(super) suite: Option<String>,
    /// Count only the suite's cases that have this tag.
    tag: Option<String>,
    /// Score the memory checks of the suite's cases, and not their verdicts.
    #[serde(default)]
    memory: bool,
    /// One failed case loses all the marks.
    #[serde(default)]
    all_or_nothing: bool,
    /// Subtract the weight of each failed case from the marks, down to 0.
    #[serde(default)]
    subtract: bool,
    /// Levels of marks. The highest one that is reached counts.
    #[serde(default)]
    tiers: Vec<TierKeys>,
    /// The ids of the items that must be met, or this one earns nothing.
    #[serde(default)]
    needs: Vec<String>,
    /// The item is marked manually.
    #[serde(default)]
    manual: bool,
    /// With `manual`: the item is 0 until it is marked, and the grade does not wait for it.
    #[serde(default)]
    optional: bool,
    /// The file of the submission that the item is about: a name or a pattern.
    file: Option<String>,
    /// A checklist for the marker. Students never see it.
    #[serde(default)]
    marking_points: Vec<String>,
    /// Extra evidence to show to the marker.
    #[serde(default)]
    show: Vec<Show>,
    /// In a notebook: the id or tag of the cell that holds the answer.
    cell: Option<String>,
    /// In an otter notebook: which `BEGIN QUESTION` block holds the answer, counted from 1.
    question: Option<NonZeroUsize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TierKeys {
    /// The marks for reaching this tier.
    marks: Points,
    /// Count only the cases that have this tag.
    tag: Option<String>,
    /// The percentage of the cases, by weight, that must pass. The default is 100.
    percent: Option<Points>,
}

impl ItemKeys {
    pub(super) fn read(table: &Table) -> Result<Self> {
        table.only(&[keys::<Self>(), &["rule", "gate"]])?;
        table.read()
    }

    /// Validates the keys. `suite` is the suite that they name.
    pub(super) fn item(self, table: &Table, suite: Option<&Suite>) -> Result<Item> {
        self.check_id(table)?;
        let effect = self.effect(table)?;
        if self.bonus && !matches!(effect, Effect::Adds(_)) {
            let help = "give it positive `marks`, or remove `bonus`";
            return Err(table.error("bonus", "a bonus item must add marks", help));
        }
        let source = self.source(table, suite, &effect)?;
        let file = self.file.map(|file| helpers::file_pattern(table, "file", &file)).transpose()?;
        let question = self.question.map(|number| AnswerPlace::Question(number.get()));
        if question.is_some() && self.cell.is_some() {
            let message = "this item has both `cell` and `question`";
            return Err(table.error("question", message, "keep one of them"));
        }
        Ok(Item {
            title: self.title.unwrap_or_else(|| self.id.clone()),
            id: self.id.into(),
            group: self.group,
            effect,
            bonus: self.bonus,
            source,
            memory: self.memory,
            needs: self.needs.into_iter().map(Into::into).collect(),
            file: suite.map(|suite| suite.program.clone()).or(file),
            marking_points: self.marking_points,
            show: self.show,
            answer: self.cell.map(AnswerPlace::Cell).or(question),
        })
    }

    fn check_id(&self, table: &Table) -> Result<()> {
        let id = &self.id;
        if id.trim().is_empty() || id.chars().any(char::is_control) {
            return Err(table.error("id", "invalid item id", "use letters, digits and `-`"));
        }
        if model::is_reserved_item_id(id) {
            let message = format!("the id `{id}` is reserved");
            return Err(table.error("id", message, "choose another id"));
        }
        Ok(())
    }

    fn effect(&self, table: &Table) -> Result<Effect> {
        match (self.marks.clone(), self.cap.clone()) {
            (Some(marks), None) if marks.is_negative() => Ok(Effect::Deducts(-marks)),
            (Some(marks), None) => Ok(Effect::Adds(marks)),
            (None, Some(cap)) if cap.is_negative() => {
                Err(table.error("cap", "a cap can't be negative", "write 0 or more"))
            }
            (None, Some(cap)) => Ok(Effect::Caps(cap)),
            (Some(_), Some(_)) => {
                Err(table.error("cap", "this item has both `marks` and `cap`", "use two items"))
            }
            (None, None) => Err(table.error("marks", "missing key `marks`", "add `marks = ...`")),
        }
    }

    fn source(&self, table: &Table, suite: Option<&Suite>, effect: &Effect) -> Result<Source> {
        const SUITE_KEYS: &[&str] = &["tag", "memory", "all_or_nothing", "subtract", "tiers"];
        let (source, unused_keys) = match (suite, table.has("rule"), self.manual) {
            (Some(suite), false, false) => {
                check_tag(table, "tag", suite, [self.tag.as_ref(), None])?;
                if self.memory && suite.recipe.memcheck.is_none() {
                    let message = format!("the suite `{}` makes no memory checks", suite.name);
                    let help = "add `memcheck = \"asan\"` or `memcheck = \"valgrind\"` to it";
                    return Err(table.error("memory", message, help));
                }
                let sharing = self.sharing(table, suite, effect)?;
                let (suite, tag) = (suite.name.clone(), self.tag.clone());
                (Source::Cases { suite, tag, sharing }, vec!["optional", "file"])
            }
            (None, true, false) => (Source::Rule, [&["optional"], SUITE_KEYS].concat()),
            (None, false, true) => (Source::Manual { optional: self.optional }, SUITE_KEYS.into()),
            _ => {
                let message = "an item needs exactly one of `suite`, `rule` and `manual`";
                let help = "write `suite = \"NAME\"`, `rule = { ... }` or `manual = true`";
                return Err(table.error("id", message, help));
            }
        };
        reject(table, &unused_keys, "here", "remove it").map(|()| source)
    }

    fn sharing(&self, table: &Table, suite: &Suite, effect: &Effect) -> Result<Sharing> {
        match (self.all_or_nothing, self.subtract, !self.tiers.is_empty()) {
            (false, false, false) => return Ok(Sharing::ByWeight),
            (true, false, false) => return Ok(Sharing::AllOrNothing),
            (false, true, false) => return Ok(Sharing::Subtract),
            (false, false, true) => {}
            _ => {
                let help = "keep one of `all_or_nothing`, `subtract` and `tiers`";
                return Err(table.error("id", "this item has conflicting keys", help));
            }
        }
        let best = self.tiers.iter().map(|tier| &tier.marks).max();
        let is_best =
            matches!(effect, Effect::Adds(marks) if marks.is_positive() && Some(marks) == best);
        if !is_best || self.tiers.iter().any(|tier| tier.marks.is_negative()) {
            let help = "the top tier must equal the positive `marks`, and none may be negative";
            return Err(table.error("tiers", "the tiers don't match the item's marks", help));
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

/// Rejects `cell` and `question` on an item whose file can't be a notebook.
pub(super) fn check_answer_place(table: &Table, item: &Item) -> Result<()> {
    if item.file.iter().flat_map(|file| file.choices()).any(is_notebook) {
        return Ok(());
    }
    let help = "name the notebook, as in `file = \"hw.ipynb\"`";
    reject(table, &["cell", "question"], "unless the item's file is a notebook", help)
}

/// Rejects a selection of cases whose total weight is 0: marks can't be shared among them.
fn check_tag(table: &Table, key: &str, suite: &Suite, tags: [Option<&String>; 2]) -> Result<()> {
    if suite.is_unlisted() {
        return Ok(());
    }
    let generated = suite.generates().then_some(&suite.default_case);
    let cases = || suite.cases.iter().chain(generated);
    let selected = cases().filter(|case| tags.iter().flatten().all(|tag| case.tags.contains(tag)));
    match (selected.map(|case| &case.weight).max(), tags.iter().flatten().last()) {
        (Some(weight), _) if weight.is_positive() => Ok(()),
        (None, Some(tag)) => {
            let known = cases().flat_map(|case| &case.tags).map(String::as_str);
            let message = format!("no selected case of `{}` has the tag `{tag}`", suite.name);
            Err(table.error(key, message, suggest(tag, known)))
        }
        _ => {
            let message = format!("this item's cases in `{}` have no weight", suite.name);
            Err(table.error("suite", message, "give a case a `weight` above 0"))
        }
    }
}
