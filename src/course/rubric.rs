//! Reads `rubrics/ID.toml`, with the suites and rules that it names.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Suite, item, policy};
use crate::config::helpers;
use crate::config::table::{Document, Table, keys};
use crate::diag::{Diagnostic, suggest};
use crate::model::{Attempt, FilePattern, Files, Group, Item, ItemId, Points, Rubric, Unit};
use crate::rules::config as rule;
use crate::rules::config::Rule;

const MAX_DECIMALS: u8 = 6;

#[derive(Deserialize, JsonSchema)]
pub struct RubricKeys {
    /// The assignment's name, as people read it.
    title: String,
    /// What the items must add up to.
    total: Option<Points>,
    /// The places that marks are rounded to. The default is 2.
    decimals: Option<u8>,
    /// The zone of every time that names none, such as "America/New_York".
    zone: Option<String>,
    /// Which of several attempts counts. The default is "last".
    #[serde(default)]
    attempt: Attempt,
    /// What attempts and lateness apply to. The default is "submission".
    #[serde(default)]
    per: Unit,
    /// The percentage lost once a person confirms copying. The default is 100.
    copying_penalty: Option<Points>,
    /// Each letter grade, with the lowest percentage that earns it.
    #[serde(default)]
    letters: BTreeMap<String, Points>,
}

#[derive(Deserialize, JsonSchema)]
pub struct GroupKeys {
    /// What the group's items give as their `group`.
    id: String,
    /// What students read. The default is the id.
    title: Option<String>,
    /// The least that the group's items add up to.
    floor: Option<Points>,
}

pub type Keys = RubricKeys;

/// A rubric, and what deciding its items takes.
pub(super) struct Read {
    pub rubric: Rubric,
    pub suites: Vec<Suite>,
    pub rules: BTreeMap<ItemId, Rule>,
    pub gates: BTreeMap<ItemId, Rule>,
}

/// Gives the suite of a name, or `None` where there is no such file.
type Load<'a> = &'a dyn Fn(&str) -> Result<Option<Suite>, Diagnostic>;

pub(super) fn read(document: &Document, load: Load, helpers: &Files) -> Result<Read, Diagnostic> {
    let root = document.root()?;
    root.only(&[keys::<RubricKeys>(), &["item", "group", "late"]])?;
    let own: RubricKeys = root.read()?;
    let total = own.total.clone();
    let read = Read {
        rubric: heading(&root, own)?,
        suites: Vec::new(),
        rules: BTreeMap::new(),
        gates: BTreeMap::new(),
    };
    let mut reader = Reader { read, load, helpers };
    for table in root.children("item")? {
        reader.add_item(&table)?;
    }
    let mut read = reader.read;
    let rubric = &mut read.rubric;
    rubric.max = rubric.items.iter().map(Item::share_of_total).sum();
    if let Some(total) = total.filter(|total| *total != rubric.max) {
        let message = format!("the total is {total}, but the items add up to {}", rubric.max);
        return Err(root.error("total", message, "change the total or an item's marks"));
    }
    Ok(read)
}

/// The rubric without its items.
fn heading(root: &Table, own: RubricKeys) -> Result<Rubric, Diagnostic> {
    let decimals = own.decimals.unwrap_or(2);
    if decimals > MAX_DECIMALS {
        return Err(root.error(
            "decimals",
            "too many places",
            format!("write 0 to {MAX_DECIMALS}"),
        ));
    }
    let zone = own.zone.as_deref().map(|name| policy::zone(root, name)).transpose()?;
    let deadline = root.child("late")?.map(|table| policy::deadline(&table, zone.as_ref()));
    let copying_penalty = own.copying_penalty.unwrap_or_else(|| 100.into());
    Ok(Rubric {
        title: own.title,
        max: Points::zero(),
        decimals,
        items: Vec::new(),
        groups: groups(root)?,
        letters: policy::letters(root, own.letters)?,
        wanted: Vec::new(),
        zone: own.zone,
        attempt: own.attempt,
        unit: own.per,
        deadline: deadline.transpose()?,
        provided: Default::default(),
        copying_penalty: policy::percentage(root, "copying_penalty", copying_penalty)?,
    })
}

fn groups(root: &Table) -> Result<Vec<Group>, Diagnostic> {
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

struct Reader<'a> {
    read: Read,
    load: Load<'a>,
    helpers: &'a Files,
}

impl Reader<'_> {
    fn add_item(&mut self, table: &Table) -> Result<(), Diagnostic> {
        let keys = item::ItemKeys::read(table)?;
        let suite = keys.suite.clone().map(|name| self.suite(table, "suite", &name)).transpose()?;
        let mut item = keys.item(table, suite)?;
        self.check_place(table, &item)?;
        if let Some(rule) = self.rule(table, "rule", &item)? {
            item.file.clone_from(&rule.file);
            self.read.rules.insert(item.id.clone(), rule);
        }
        if let Some(gate) = self.rule(table, "gate", &item)? {
            self.read.gates.insert(item.id.clone(), gate);
        }
        self.want(item.file.as_deref());
        self.read.rubric.items.push(item);
        Ok(())
    }

    fn check_place(&self, table: &Table, item: &Item) -> Result<(), Diagnostic> {
        let rubric = &self.read.rubric;
        if rubric.item(&item.id).is_some() {
            return Err(table.error(
                "id",
                format!("two items have the id `{}`", item.id),
                "rename one",
            ));
        }
        let groups = || rubric.groups.iter().map(|group| group.id.as_str());
        match item.group.as_deref().filter(|id| !groups().any(|known| known == *id)) {
            Some(id) if rubric.groups.is_empty() => {
                let help = format!("add a `[[group]]` with `id = \"{id}\"`");
                Err(table.error("group", format!("there is no group `{id}`"), help))
            }
            Some(id) => Err(table.error(
                "group",
                format!("there is no group `{id}`"),
                suggest(id, groups()),
            )),
            None => Ok(()),
        }
    }

    /// The rule under `key`, with its file settled.
    fn rule(
        &mut self,
        item_table: &Table,
        key: &str,
        item: &Item,
    ) -> Result<Option<Rule>, Diagnostic> {
        let Some(table) = item_table.child(key)? else { return Ok(None) };
        let mut rule = rule::read(&table)?;
        let file = match (&rule.function_of, &rule.file, &item.file) {
            (Some(name), ..) => self.suite(&table, "function_of", name)?.program.clone(),
            (None, Some(file), _) => helpers::file_pattern(&table, "file", file)?,
            (None, None, Some(file)) => file.clone(),
            (None, None, None) => {
                let help = "add one, as in `file = \"main.py\"`";
                return Err(item_table.error(key, "this rule names no file", help));
            }
        };
        self.want(Some(&file));
        rule.file = Some(file);
        Ok(Some(rule))
    }

    /// The suite that the value of `key` names, read on first use.
    fn suite(&mut self, table: &Table, key: &str, name: &str) -> Result<&Suite, Diagnostic> {
        if let Some(index) = self.read.suites.iter().position(|suite| suite.name == name) {
            return Ok(&self.read.suites[index]);
        }
        let suite = (self.load)(name)?.ok_or_else(|| {
            let help = match helpers::suite_names(self.helpers).next() {
                Some(_) => suggest(name, helpers::suite_names(self.helpers)),
                None => format!("write `{name}.toml` in this assignment's folder under testcases/"),
            };
            table.error(key, format!("there is no suite file `{name}.toml`"), help)
        })?;
        self.want(Some(&suite.program));
        Ok(self.read.suites.push_mut(suite))
    }

    fn want(&mut self, file: Option<&str>) {
        let wanted = &mut self.read.rubric.wanted;
        wanted.extend(
            file.filter(|file| !wanted.iter().any(|known| known == file)).map(FilePattern::from),
        );
    }
}
