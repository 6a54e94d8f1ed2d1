//! Reads the files, folders and patterns that a suite adds to each submission, as in `support`.

use std::collections::{BTreeMap, BTreeSet};

use toml::Value;
use unicode_normalization::UnicodeNormalization;

use super::Suite;
use crate::config::helpers;
use crate::config::table::{Document, Table};
use crate::diag::Result;
use crate::model::{FilePattern, Files, Provided, path};
use crate::{encoding, kinds, languages};

/// The keys that name unit tests, the most secret last.
const TEST_KEYS: [&str; 2] = ["tests", "hidden_tests"];

/// The helper files that the `entries` under `key` name. `program` is the suite's own.
pub fn read(
    table: &Table,
    key: &str,
    entries: &[String],
    helpers: &Files,
    program: &FilePattern,
) -> Result<Files> {
    let (mut files, mut secrets) = (Files::new(), None);
    let has_unit_tests = table.has("framework");
    for entry in entries {
        let name = helpers::relative(table, key, entry)?;
        let mut matched = match helpers::find(helpers, &name) {
            Some(_) => Vec::new(),
            None => matching(&name, helpers).map_err(|error| {
                let message = format!("invalid pattern `{name}`: {}", error.kind());
                table.error(key, message, "write a pattern such as \"data/*.csv\"")
            })?,
        };
        if matched.is_empty() {
            files.insert(name, helpers::file(table, key, entry, helpers)?);
            continue;
        }
        let secrets = secrets.get_or_insert_with(|| self::secrets(helpers, key));
        matched.retain(|name| !secrets.contains(*name) && !name.starts_with("wrong/"));
        if matched.is_empty() && !has_unit_tests {
            let message = format!("`{entry}` matches only files that students must not read");
            return Err(table.error(key, message, "list each file that the program needs by name"));
        }
        files.extend(matched.into_iter().map(|name| (name.clone(), helpers[name].clone())));
    }
    // A project's folder often has the starter code, which the tests would then use instead.
    let is_program = |name: &str| {
        let in_any_folder = languages::of_file(name)
            .is_some_and(|it| it.info().is_compiled && it.links_with(name).is_some());
        program
            .choices()
            .any(|it| it == name || (in_any_folder && path::name(it) == path::name(name)))
    };
    files.retain(|name, _| !(has_unit_tests && is_program(name)));
    Ok(files)
}

/// The helper files that match `pattern`, or are in a folder that matches it.
fn matching<'a>(pattern: &str, helpers: &'a Files) -> Result<Vec<&'a String>, globset::Error> {
    let pattern: String = pattern.nfc().collect();
    let glob = path::glob(&pattern)?;
    let is_match = |name: &&String| {
        let name: String = name.nfc().collect();
        let folders = path::ancestors(path::folder(&name)).filter_map(|it| it.strip_suffix('/'));
        folders.chain([&*name]).any(|it| it == pattern || glob.is_match(it))
    };
    Ok(helpers.keys().filter(is_match).collect())
}

/// The files that a pattern under `key` never matches: suites, expected outputs, hidden inputs,
/// and tests that are more secret than those under `key`.
fn secrets(helpers: &Files, key: &str) -> BTreeSet<String> {
    let answer_keys = kinds::key_sets().into_iter().flat_map(|set| set.answer_keys).copied();
    let answer_keys: Vec<&str> = answer_keys.chain(["generator"]).collect();
    let test_keys = TEST_KEYS.rsplit(|it| *it == key).next().unwrap_or_default();
    let mut secrets = BTreeSet::new();
    for name in helpers::suite_names(helpers).map(|name| format!("{name}.toml")) {
        let text = Document::decode(&name, &helpers[&name]).ok();
        let table = text.and_then(|document| document.text.parse::<toml::Table>().ok());
        // Other TOML files, such as `Cargo.toml`, are not secret, unless they can't be parsed.
        if table.as_ref().is_none_or(|table| table.contains_key("program")) {
            let suite: Value = table.unwrap_or_default().into();
            let tests = test_keys.iter().filter_map(|key| suite.get(key)?.as_array()).flatten();
            let tests = tests
                .filter_map(|it| matching(&helpers::normalize_path(it.as_str()?), helpers).ok());
            secrets.extend(tests.flatten().cloned());
            secrets.extend(secret_files("", &suite, false, &answer_keys));
            secrets.insert(name);
        }
    }
    secrets
}

/// The secret files that `value`, the value of `key`, names.
fn secret_files(key: &str, value: &Value, is_secret: bool, answer_keys: &[&str]) -> Vec<String> {
    let is_answer = answer_keys.contains(&key);
    let is_secret = is_secret || is_answer || value.get("hidden") == Some(&true.into());
    let inside = |key, value| secret_files(key, value, is_secret, answer_keys);
    match value {
        Value::String(name) if is_answer || is_secret && ["stdin_file", "file"].contains(&key) => {
            vec![helpers::normalize_path(name)]
        }
        Value::Array(list) => list.iter().flat_map(|value| inside("", value)).collect(),
        Value::Table(table) => table.iter().flat_map(|(key, value)| inside(key, value)).collect(),
        _ => Vec::new(),
    }
}

/// Summarizes the support files of each program, so that intake can match submitted files.
pub fn provided(suites: &[Suite]) -> BTreeMap<FilePattern, Provided> {
    let mut all = BTreeMap::new();
    for suite in suites {
        let first = || Provided { is_driver: true, ..Provided::default() };
        let provided = all.entry(suite.program.clone()).or_insert_with(first);
        provided.is_driver &= suite.support.contains_key(suite.program.as_str());
        let tests = suite.default_case.unit_suite().into_iter().flat_map(|unit| &unit.all);
        let files = Vec::from_iter(suite.support.iter().chain(tests));
        provided.names.extend(files.iter().map(|(name, _)| path::name(name).to_owned()));
        let mut text =
            format!("{} {}", suite.recipe.sources.join(" "), suite.recipe.command_text());
        provided.words.extend(text.contains('*').then(|| "*".to_owned()));
        for (name, contents) in files {
            let is_code = languages::is_source(name) || languages::is_build_file(name);
            if is_code || suite.program == **name {
                text = text + " " + &encoding::guess(contents);
            }
        }
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        provided.words.extend(words.collect::<BTreeSet<_>>().into_iter().map(String::from));
    }
    all
}
