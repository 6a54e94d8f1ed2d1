//! Writes one suite for a bundle, with just the helper files that its remaining cases name.

use std::collections::BTreeSet;

use toml::{Table, Value};

use super::notebook;
use crate::config::table::Document;
use crate::config::{emit, helpers};
use crate::course::generate::Source as Inputs;
use crate::course::suite::key_sets;
use crate::course::{Assignment, Suite, draft};
use crate::diag::{Diagnostic, Result};
use crate::kinds::Case;
use crate::kinds::keys::{KeySet, Level};
use crate::languages;
use crate::model::{Blob, Files, Program, Sharing, Source};

/// All that a kit keeps of a suite's own keys when every case is hidden.
const MINIMAL_KEYS: [&str; 5] = ["program", "language", "tools", "packages", "memcheck"];

/// The suite's file and its helpers, by their paths under `testcases/ID/`.
pub fn files(
    assignment: &Assignment,
    suite: &Suite,
    generated: &[Table],
    hidden: bool,
) -> Result<Files> {
    let document = draft::document(assignment, &suite.name)?;
    let mut head = parse(&document)?;
    let mut written = Vec::from_iter(tables(&mut head, "case").map(std::mem::take));
    if written.is_empty() {
        written.extend(suite.cases.iter().filter_map(Case::listed_keys));
    }
    head.retain(|key, _| !["case", "generate", "counterexample"].contains(&key));
    if let Some(support) = head.get_mut("support") {
        // In the bundle, a pattern could match other files than it does in the course.
        *support = suite.support.keys().map(String::as_str).collect::<Vec<_>>().into();
    }

    if !hidden {
        notebook::remove_hidden_tests(&mut head, &document.name)?;
    }

    let is_included = |case: &Case| hidden || !case.hidden;
    let tags = tags_in_rubric(assignment);
    let mut cases = Vec::new();
    for (case, mut keys) in suite.cases.iter().zip(written) {
        // The default name counts the cases, and the hidden ones are about to move.
        keys.entry("name").or_insert_with(|| case.name.as_str().into());
        cases.extend(is_included(case).then_some(keys));
    }
    cases.extend_from_slice(generated);
    let has_cases = !cases.is_empty();
    let mut files = Files::new();
    if !has_cases {
        head.retain(|key, _| MINIMAL_KEYS.contains(&key));
    } else if let Some(unit) = suite.cases.iter().find_map(Case::unit_suite) {
        files = unit.bundle(&suite.name, &mut head, &assignment.reference, hidden);
    }
    let not_generated =
        suite.generate.as_ref().map_or(0, |generate| generate.cases) - generated.len();
    let withheld = suite.cases.iter().filter(|case| !is_included(case));
    let withheld: Vec<&Case> =
        withheld.chain(std::iter::repeat_n(&suite.default_case, not_generated)).collect();
    for case in suite.cases.iter().filter(|_| has_cases && !withheld.is_empty()) {
        case.kind.check_kit().map_err(|it| it.in_file(&document.name))?;
    }
    let taken: BTreeSet<String> =
        cases.iter().filter_map(|keys| Some(keys.get("name")?.as_str()?.to_owned())).collect();
    let names = (1..).map(|number| format!("hidden case {number}"));
    let names = names.filter(|name| !taken.contains(name));
    cases.extend(withheld.iter().zip(names).map(|(case, name)| placeholder(case, name, &tags)));
    head.insert("case".to_owned(), cases.into());

    let sets = [key_sets(Level::Suite), key_sets(Level::Case)].concat();
    add_named_files(&head, &sets, &assignment.helpers, &mut files);
    // The suite's own keys may name a helper program that no included case uses.
    let included = suite.cases.iter().filter(|case| is_included(case));
    let included = included.chain(has_cases.then_some(&suite.default_case));
    for helper in included.filter_map(|case| case.kind.helper_program()) {
        files.extend(used_by(helper));
    }
    reject_generators(assignment, &files).map_err(|error| error.in_file(&document.name))?;
    files.insert(format!("{}.toml", suite.name), Blob::new(emit::document(&head)));
    Ok(files)
}

/// What scoring needs to know of a hidden case.
fn placeholder(case: &Case, name: String, known: &BTreeSet<&String>) -> Table {
    let tags: Vec<&str> =
        case.tags.iter().filter(|tag| known.contains(tag)).map(String::as_str).collect();
    let (name, weight, tags) = (Value::from(name), emit::points(&case.weight), tags.into());
    let keys = [("name", name), ("withheld", true.into()), ("weight", weight), ("tags", tags)];
    keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn tags_in_rubric(assignment: &Assignment) -> BTreeSet<&String> {
    let mut tags = BTreeSet::new();
    for item in &assignment.rubric.items {
        if let Source::Cases { tag, sharing, .. } = &item.source {
            tags.extend(tag);
            if let Sharing::Tiers(tiers) = sharing {
                tags.extend(tiers.iter().flat_map(|tier| &tier.tag));
            }
        }
    }
    tags
}

/// Adds the helper files that `table` names.
fn add_named_files(table: &Table, sets: &[KeySet], helpers: &Files, files: &mut Files) {
    for (key, value) in table {
        let key = key.as_str();
        // Any text may name a helper file with `file`.
        let names_file = key == "file" || sets.iter().any(|set| set.file_keys.contains(&key));
        let values: Vec<&Value> = match value {
            Value::Table(map) if sets.iter().any(|set| set.map_keys.contains(&key)) => {
                map.values().collect()
            }
            Value::Array(list) => list.iter().collect(),
            single => vec![single],
        };
        for value in values {
            match value {
                Value::Table(inner) => add_named_files(inner, sets, helpers, files),
                Value::String(path) if names_file => {
                    let path = helpers::normalize_path(path);
                    files.extend(helpers::find(helpers, &path).map(|blob| (path, blob.clone())));
                }
                _ => {}
            }
        }
    }
}

/// A helper program's main file, and those beside it that it imports, includes or names as a class.
fn used_by(helper: &Program) -> Files {
    let mut used = Files::new();
    let mut unread = vec![&helper.main];
    while let Some(path) = unread.pop() {
        if used.insert(path.clone(), helper.files[path].clone()).is_none() {
            let source = String::from_utf8_lossy(&helper.files[path]);
            unread.extend(helper.files.keys().filter(|other| imports(&source, other)));
        }
    }
    used
}

fn imports(source: &str, path: &str) -> bool {
    const KEYWORDS: [&str; 7] = ["import", "source", "from", "include", "require", "mod", "use"];
    let name = path.rsplit('/').next().unwrap_or(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let has = |line: &str, name: &str| {
        line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).any(|word| word == name)
    };
    let by_class_name = languages::of_file(name).is_some_and(|it| it.info().finds_classes_by_name);
    let is_import = |line: &str| by_class_name || KEYWORDS.iter().any(|verb| has(line, verb));
    let is_comment = |line: &str| line.starts_with("# ") || line.starts_with("//");
    source
        .lines()
        .map(str::trim)
        .any(|line| !is_comment(line) && has(line, stem) && is_import(line))
}

fn reject_generators(assignment: &Assignment, files: &Files) -> Result<()> {
    for generate in assignment.suites.iter().filter_map(|suite| suite.generate.as_ref()) {
        if let Inputs::Generator(generator) = &generate.source
            && let Program { main, .. } = &**generator
            && files.contains_key(main)
        {
            let message =
                format!("this suite needs the generator `{main}`, but bundles never include one");
            return Err(Diagnostic::new(message, "move what the two share to a third file"));
        }
    }
    Ok(())
}

pub fn parse(document: &Document) -> Result<Table> {
    document.text.parse().map_err(|error: toml::de::Error| {
        Diagnostic::new(error.message(), "fix the TOML").in_file(&document.name)
    })
}

/// The tables in the list under `key`.
pub fn tables<'a>(table: &'a mut Table, key: &str) -> impl Iterator<Item = &'a mut Table> {
    let list = table.get_mut(key).and_then(Value::as_array_mut);
    list.into_iter().flatten().filter_map(Value::as_table_mut)
}
