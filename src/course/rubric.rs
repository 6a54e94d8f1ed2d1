//! Reads `rubrics/ID.toml`, with the suites and rules that it names.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Suite, item, needs, policy};
use crate::config::helpers;
use crate::config::table::{Table, keys};
use crate::diag::{Result, suggest};
use crate::model::{Attempt, FilePattern, Files, Group, Item, ItemId, Points, Rubric, Unit};
use crate::rules::config::{self as rule, Rule};

const MAX_DECIMALS: u8 = 6;

#[derive(Deserialize, JsonSchema)]
pub struct RubricKeys {
    /// The assignment's title.
    title: String,
    /// The expected sum of the items' marks. A different sum is an error.
    total: Option<Points>,
    /// The number of decimal places that marks are rounded to. The default is 2.
    decimals: Option<u8>,
    /// The time zone for times that have none, such as "America/New_York".
    zone: Option<String>,
    /// Which of several attempts counts. The default is "last".
    #[serde(default)]
    attempt: Attempt,
    /// Whether attempts and lateness apply per "submission" (the default) or per "file".
    #[serde(default)]
    per: Unit,
    /// The percentage lost when a marker confirms copying. The default is 100.
    copying_penalty: Option<Points>,
    /// Each letter grade, with the lowest percentage that earns it.
    #[serde(default)]
    letters: BTreeMap<String, Points>,
}

#[derive(Deserialize, JsonSchema)]
pub struct GroupKeys {
    /// The name that items use in their `group` key.
    id: String,
    /// The title that students see. The default is the id.
    title: Option<String>,
    /// The minimum total of the group's items.
    floor: Option<Points>,
}

/// Loads a suite by name. Returns `None` if there is no such file.
type LoadSuite<'a> = &'a dyn Fn(&str) -> Result<Option<Suite>>;

/// A rubric, with the suites and rules that its items use.
pub(super) struct RubricReader<'a> {
    pub rubric: Rubric,
    pub suites: Vec<Suite>,
    pub rules: BTreeMap<ItemId, Rule>,
    pub gates: BTreeMap<ItemId, Rule>,
    load: LoadSuite<'a>,
    helpers: &'a Files,
}

fn without_items(root: &Table, keys: RubricKeys) -> Result<Rubric> {
    let decimals = keys.decimals.unwrap_or(2);
    if decimals > MAX_DECIMALS {
        let help = format!("write a number from 0 to {MAX_DECIMALS}");
        return Err(root.error("decimals", "too many decimal places", help));
    }
    let zone = keys.zone.as_deref().map(|name| policy::zone(root, name)).transpose()?;
    let deadline = root.child("late")?.map(|table| policy::deadline(&table, zone.as_ref()));
    let copying_penalty = keys.copying_penalty.unwrap_or_else(|| 100.into());
    Ok(Rubric {
        title: keys.title,
        decimals,
        groups: groups(root)?,
        letters: policy::letters(root, keys.letters)?,
        zone: keys.zone,
        attempt: keys.attempt,
        unit: keys.per,
        deadline: deadline.transpose()?,
        copying_penalty: policy::percentage(root, "copying_penalty", copying_penalty)?,
        ..Rubric::default()
    })
}

fn groups(root: &Table) -> Result<Vec<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    for table in root.children("group")? {
        let GroupKeys { id, title, floor } = table.read_all()?;
        if groups.iter().any(|group| group.id == id) {
            return Err(table.error("id", format!("two groups have the id `{id}`"), "rename one"));
        }
        groups.push(Group { title: title.unwrap_or_else(|| id.clone()), id, floor });
    }
    Ok(groups)
}

impl<'a> RubricReader<'a> {
    pub fn read(root: &Table, load: LoadSuite<'a>, helpers: &'a Files) -> Result<Self> {
        root.only(&[keys::<RubricKeys>(), &["item", "group", "late"]])?;
        let keys: RubricKeys = root.read()?;
        let total = keys.total.clone();
        let rubric = without_items(root, keys)?;
        let (suites, rules, gates) = Default::default();
        let mut reader = Self { rubric, suites, rules, gates, load, helpers };
        let items = root.children("item")?;
        items.iter().try_for_each(|table| reader.add_item(table))?;
        needs::check(&reader.rubric, &items)?;
        let rubric = &mut reader.rubric;
        rubric.max = rubric.items.iter().map(Item::share_of_total).sum();
        if let Some(total) = total.filter(|total| *total != rubric.max) {
            let message = format!("the total is {total}, but the items add up to {}", rubric.max);
            return Err(root.error("total", message, "change the total or an item's marks"));
        }
        Ok(reader)
    }

    fn add_item(&mut self, table: &Table) -> Result<()> {
        let keys = item::ItemKeys::read(table)?;
        let suite = keys.suite.clone().map(|name| self.suite(table, "suite", &name)).transpose()?;
        let mut item = keys.item(table, suite)?;
        self.check_id_and_group(table, &item)?;
        if let Some(rule) = self.rule(table, "rule", &item)? {
            item.file.clone_from(&rule.file);
            self.rules.insert(item.id.clone(), rule);
        }
        item::check_answer_place(table, &item)?;
        let gate = self.rule(table, "gate", &item)?;
        self.gates.extend(gate.map(|gate| (item.id.clone(), gate)));
        item.file.iter().for_each(|file| self.require(file));
        self.rubric.items.push(item);
        Ok(())
    }

    fn check_id_and_group(&self, table: &Table, item: &Item) -> Result<()> {
        if self.rubric.item(&item.id).is_some() {
            let message = format!("two items have the id `{}`", item.id);
            return Err(table.error("id", message, "rename one"));
        }
        let groups = || self.rubric.groups.iter().map(|group| group.id.as_str());
        let unknown = item.group.as_deref().filter(|id| !groups().any(|known| known == *id));
        let Some(id) = unknown else { return Ok(()) };
        let help = match self.rubric.groups.is_empty() {
            true => format!("add a `[[group]]` with `id = \"{id}\"`"),
            false => suggest(id, groups()),
        };
        Err(table.error("group", format!("there is no group `{id}`"), help))
    }

    /// Reads the rule under `key`, and determines which file it checks.
    fn rule(&mut self, parent: &Table, key: &str, item: &Item) -> Result<Option<Rule>> {
        let Some(table) = parent.child(key)? else { return Ok(None) };
        let mut rule = rule::read(&table)?;
        let file = match (&rule.function_of, &rule.file, &item.file) {
            (Some(name), ..) => self.suite(&table, "function_of", name)?.program.clone(),
            (None, Some(file), _) => helpers::file_pattern(&table, "file", file)?,
            (None, None, Some(file)) => file.clone(),
            (None, None, None) => {
                let help = "add one, as in `file = \"main.py\"`";
                return Err(parent.error(key, "this rule has no `file`", help));
            }
        };
        rule::check_comments(&table, &file)?;
        self.require(&file);
        rule.file = Some(file);
        Ok(Some(rule))
    }

    /// The suite that the value of `key` names, read on first use.
    fn suite(&mut self, table: &Table, key: &str, name: &str) -> Result<&Suite> {
        if let Some(index) = self.suites.iter().position(|suite| suite.name == name) {
            return Ok(&self.suites[index]);
        }
        let suite = (self.load)(name)?.ok_or_else(|| {
            let help = match helpers::suite_names(self.helpers).next() {
                Some(_) => suggest(name, helpers::suite_names(self.helpers)),
                None => format!("create `{name}.toml` in the assignment's testcases folder"),
            };
            table.error(key, format!("there is no suite file `{name}.toml`"), help)
        })?;
        self.require(&suite.program);
        Ok(self.suites.push_mut(suite))
    }

    fn require(&mut self, file: &FilePattern) {
        if !self.rubric.required_files.contains(file) {
            self.rubric.required_files.push(file.clone());
        }
    }
}
