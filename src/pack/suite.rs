//! Writes one suite for a bundle, with just the helper files that its remaining cases name.

use std::collections::BTreeSet;

use toml::{Table, Value};

use crate::config::table::Document;
use crate::config::{emit, helpers};
use crate::course::generate::Source as Inputs;
use crate::course::suite::key_sets;
use crate::course::{Assignment, Case, Suite, draft};
use crate::diag::Diagnostic;
use crate::kinds::keys::Level;
use crate::languages;
use crate::model::{Blob, Files, Program, Sharing, Source};

/// All that a kit keeps of a suite's own keys when every case is hidden.
const BARE: [&str; 4] = ["program", "language", "tools", "packages"];

/// The suite's file and its helpers, by their paths under `testcases/ID/`.
pub fn files(
    assignment: &Assignment,
    suite: &Suite,
    generated: &[Table],
    hidden: bool,
) -> Result<Files, Diagnostic> {
    let document = draft::document(assignment, &suite.name)?;
    let mut head = parse(&document)?;
    let typed: Vec<Table> = tables(&mut head, "case").map(|case| case.clone()).collect();
    head.retain(|key, _| !["case", "generate", "counterexample"].contains(&key));
    if let Some(support) = head.get_mut("support") {
        // In the bundle, a pattern could match other files than it does in the course.
        *support = suite.support.keys().map(String::as_str).collect::<Vec<_>>().into();
    }

    let travels = |case: &Case| hidden || !case.hidden;
    let tags = tags_in_rubric(assignment);
    let mut cases = Vec::new();
    for (case, mut keys) in suite.cases.iter().zip(typed) {
        // The default name counts the cases, and the hidden ones are about to move.
        keys.entry("name").or_insert_with(|| case.name.as_str().into());
        cases.extend(travels(case).then_some(keys));
    }
    cases.extend_from_slice(generated);
    if cases.is_empty() {
        head.retain(|key, _| BARE.contains(&key));
    }
    let undrawn = suite.generate.as_ref().map_or(0, |generate| generate.cases) - generated.len();
    let held_back = suite.cases.iter().filter(|case| !travels(case));
    let held_back: Vec<&Case> =
        held_back.chain(std::iter::repeat_n(&suite.blank, undrawn)).collect();
    if !cases.is_empty() && !held_back.is_empty() {
        let checked =
            suite.cases.iter().try_for_each(|case| case.kind.check_kit_with_hidden_cases());
        checked.map_err(|error| error.in_file(&document.name))?;
    }
    let taken: BTreeSet<String> =
        cases.iter().filter_map(|keys| Some(keys.get("name")?.as_str()?.to_owned())).collect();
    let names = (1..).map(|number| format!("hidden case {number}"));
    let names = names.filter(|name| !taken.contains(name));
    cases.extend(held_back.iter().zip(names).map(|(case, name)| stand_in(case, name, &tags)));
    head.insert("case".to_owned(), cases.into());

    let mut files = Files::new();
    let sets = [Level::Suite, Level::Case].into_iter().flat_map(key_sets);
    // `file` is the key by which any text names a helper file.
    let file_keys: Vec<&str> =
        sets.flat_map(|set| set.file_keys).copied().chain(["file"]).collect();
    gather_named(&head, &file_keys, &assignment.helpers, &mut files);
    let judges = suite.cases.iter().filter(|case| travels(case));
    let judges = judges.chain(head.contains_key("checker").then_some(&suite.blank));
    for judge in judges.filter_map(|case| case.kind.helper_program()) {
        files.extend(used_by(judge));
    }
    refuse_generators(assignment, &files).map_err(|error| error.in_file(&document.name))?;
    files.insert(format!("{}.toml", suite.name), Blob::new(emit::document(&head)));
    Ok(files)
}

/// What scoring needs to know of a hidden case.
fn stand_in(case: &Case, name: String, known: &BTreeSet<&String>) -> Table {
    let tags: Vec<&str> =
        case.tags.iter().filter(|tag| known.contains(tag)).map(String::as_str).collect();
    let keys = [
        ("name", name.into()),
        ("withheld", true.into()),
        ("weight", emit::points(&case.weight)),
        ("tags", tags.into()),
    ];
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
fn gather_named(table: &Table, file_keys: &[&str], helpers: &Files, files: &mut Files) {
    for (key, value) in table {
        // The keys of these two are names of the program's files, and could be any word.
        let texts = value.as_table().filter(|_| ["files", "expect_files"].contains(&key.as_str()));
        let values: Vec<&Value> = match (texts, value) {
            (Some(texts), _) => texts.values().collect(),
            (None, Value::Array(list)) => list.iter().collect(),
            (None, single) => vec![single],
        };
        for value in values {
            match value {
                Value::Table(inner) => gather_named(inner, file_keys, helpers, files),
                Value::String(path) if file_keys.contains(&key.as_str()) => {
                    let path = helpers::spelled(path);
                    files.extend(helpers::find(helpers, &path).map(|blob| (path, blob.clone())));
                }
                _ => {}
            }
        }
    }
}

/// A judge's main file, and those beside it that it imports, includes or names as a class.
fn used_by(judge: &Program) -> Files {
    let mut used = Files::new();
    let mut unread = vec![&judge.main];
    while let Some(path) = unread.pop() {
        if used.insert(path.clone(), judge.files[path].clone()).is_none() {
            let source = String::from_utf8_lossy(&judge.files[path]);
            unread.extend(judge.files.keys().filter(|other| brings_in(&source, other)));
        }
    }
    used
}

fn brings_in(source: &str, path: &str) -> bool {
    const BRINGING: [&str; 7] = ["import", "source", "from", "include", "require", "mod", "use"];
    let name = path.rsplit('/').next().unwrap_or(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let has = |line: &str, wanted: &str| {
        line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).any(|word| word == wanted)
    };
    let by_class_name = languages::of_file(name).is_some_and(|it| it.info().finds_classes_by_name);
    let brings = |line: &str| by_class_name || BRINGING.iter().any(|verb| has(line, verb));
    let is_comment = |line: &str| line.starts_with("# ") || line.starts_with("//");
    source.lines().map(str::trim).any(|line| !is_comment(line) && has(line, stem) && brings(line))
}

fn refuse_generators(assignment: &Assignment, files: &Files) -> Result<(), Diagnostic> {
    for generate in assignment.suites.iter().filter_map(|suite| suite.generate.as_ref()) {
        if let Inputs::Generator(Program { main, .. }) = &generate.source
            && files.contains_key(main)
        {
            let message = format!("this suite needs the generator `{main}`, which no bundle holds");
            return Err(Diagnostic::new(message, "move what the two share to a third file"));
        }
    }
    Ok(())
}

pub fn parse(document: &Document) -> Result<Table, Diagnostic> {
    document.text.parse().map_err(|error: toml::de::Error| {
        Diagnostic::new(error.message(), "mend the TOML").in_file(&document.name)
    })
}

/// The tables in the list under `key`.
pub fn tables<'a>(
    table: &'a mut Table,
    key: &str,
) -> impl Iterator<Item = &'a mut Table> + use<'a> {
    let list = table.get_mut(key).and_then(Value::as_array_mut);
    list.into_iter().flatten().filter_map(Value::as_table_mut)
}
