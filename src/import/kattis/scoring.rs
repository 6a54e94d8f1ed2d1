//! Turns a Kattis package's groups into items.

use std::collections::BTreeMap;

use yaml_rust2::Yaml;

use super::package::{Package, words};
use crate::import::draft::{DEFAULT_MARKS, Draft, DraftCase, Part};
use crate::import::input::scalar;
use crate::model::{Points, Sharing};

/// A group's marks, if it has any of its own, and how its cases share them.
type Score = (Option<Points>, Sharing);

/// Puts `cases`, whose names are their paths under `data/`, into the draft's parts.
pub fn add_parts(package: &Package, cases: Vec<DraftCase>, program: &str, draft: &mut Draft) {
    if !package.has_type("scoring") {
        let help = "to pass or fail it as a whole, set `all_or_nothing = true` on the item";
        draft.notes.push(format!("the problem is unscored, so its cases share the marks; {help}"));
        draft.parts.push(Part::new(program, DEFAULT_MARKS.into(), cases));
        return;
    }
    let version = scalar(&package.problem["problem_format_version"]);
    let legacy = version.is_none_or(|version| version.starts_with("legacy"));
    let mut groups: BTreeMap<String, Vec<DraftCase>> = BTreeMap::new();
    for case in cases {
        groups.entry(group_of(package, &case.name, legacy)).or_default().push(case);
    }
    let mut unscored = Vec::new();
    for (name, cases) in groups {
        let (marks, sharing) = if legacy {
            legacy_score(package, &name, cases.len(), &mut draft.left_out)
        } else {
            score(package, &name, &mut draft.left_out)
        };
        if marks.is_none() {
            unscored.push(draft.parts.len());
        }
        let part = Part::new(program, marks.unwrap_or_default(), cases);
        draft.parts.push(Part { name, sharing, ..part });
    }
    // Groups with no score share the remaining marks.
    let total = number(own_setting(package, "secret", "max_score")).unwrap_or(DEFAULT_MARKS.into());
    let left = (total - &draft.marks()).max(Points::zero());
    for &index in &unscored {
        draft.parts[index].marks = &left / &Points::from(unscored.len() as i64);
    }
}

/// Every folder is a group in the legacy format; in the newer one, only those with settings.
fn group_of(package: &Package, case: &str, legacy: bool) -> String {
    let folders: Vec<&str> = case.split('/').collect();
    let mut enclosing = (2..folders.len()).rev().map(|depth| folders[..depth].join("/"));
    let is_group = |name: &String| legacy || package.groups.contains_key(&*package.group(name));
    enclosing.find(is_group).unwrap_or_else(|| folders[0].to_owned())
}

fn score(package: &Package, name: &str, left_out: &mut Vec<String>) -> Score {
    if name.starts_with("sample") {
        return (Some(Points::zero()), Sharing::ByWeight);
    }
    let required = words(own_setting(package, name, "require_pass"));
    if !required.is_empty() {
        left_out.push(format!("`require_pass` of {name}: it counts even if {required:?} fails"));
    }
    let aggregation = |name| scalar(own_setting(package, name, "score_aggregation"));
    if name != "secret" && aggregation("secret").is_some_and(|it| it != "sum") {
        left_out.push(format!("`score_aggregation` of secret: {name} is added to the others"));
    }
    let sums = aggregation(name).map_or(name == "secret", |it| it == "sum");
    let sharing = if sums { Sharing::ByWeight } else { Sharing::AllOrNothing };
    (number(own_setting(package, name, "max_score")).filter(|_| name != "secret"), sharing)
}

fn legacy_score(package: &Package, name: &str, cases: usize, left_out: &mut Vec<String>) -> Score {
    let path = package.group(name);
    let setting = |key| package.inherited(&path, key);
    let has = |path: &str, flag: &str| {
        words(package.inherited(path, "grader_flags")).iter().any(|word| word == flag)
    };
    if name.starts_with("sample") && has(package.data, "ignore_sample") {
        return (Some(Points::zero()), Sharing::ByWeight);
    }
    let custom = scalar(setting("grading")).is_some_and(|grading| grading == "custom");
    if custom || has(&path, "max") || number(setting("reject_score")).is_some_and(|n| !n.is_zero())
    {
        left_out.push(format!("the grader of {name}: each case earns its `accept_score` instead"));
    }
    let each = number(setting("accept_score")).unwrap_or(1.into());
    // By default, one failed case rejects the group, which then earns nothing.
    let lenient = has(&path, "always_accept") || has(&path, "accept_if_any_accepted");
    let whole = has(&path, "min") || !(lenient || name == "secret");
    let sharing = if whole { Sharing::AllOrNothing } else { Sharing::ByWeight };
    let once = ["min", "avg"].iter().any(|flag| has(&path, flag));
    (Some(if once { each } else { each * &Points::from(cases as i64) }), sharing)
}

/// The value of `key` in the group `name` itself, without inheritance.
fn own_setting<'a>(package: &'a Package, name: &str, key: &str) -> &'a Yaml {
    package.groups.get(&*package.group(name)).map_or(&Yaml::BadValue, |settings| &settings[key])
}

fn number(value: &Yaml) -> Option<Points> {
    scalar(value)?.parse().ok().filter(|number: &Points| !number.is_negative())
}
