//! Reads a suite's `support`: the files, folders and patterns that are added to each submission.

use std::collections::{BTreeMap, BTreeSet};

use globset::GlobBuilder;
use toml::Value;
use unicode_normalization::UnicodeNormalization;

use super::Suite;
use crate::config::helpers;
use crate::config::table::{Document, Table};
use crate::diag::Result;
use crate::model::{FilePattern, Files, Provided, path};
use crate::{encoding, kinds, languages};

const KEY: &str = "support";

pub fn read(table: &Table, entries: &[String], helpers: &Files) -> Result<Files> {
    let mut support = Files::new();
    let mut secrets = None;
    for entry in entries {
        let name = helpers::relative(table, KEY, entry)?;
        let mut matched = match helpers::find(helpers, &name) {
            Some(_) => Vec::new(),
            None => matching(table, &name, helpers)?,
        };
        if matched.is_empty() {
            support.insert(name, helpers::file(table, KEY, entry, helpers)?);
            continue;
        }
        let secrets = secrets.get_or_insert_with(|| self::secrets(helpers));
        matched.retain(|name| !secrets.contains(*name) && !name.starts_with("wrong/"));
        if matched.is_empty() {
            let message = format!("`{entry}` matches only files that students must not read");
            return Err(table.error(KEY, message, "list each file that the program needs by name"));
        }
        support.extend(matched.into_iter().map(|name| (name.clone(), helpers[name].clone())));
    }
    Ok(support)
}

/// The helper files that match `pattern`, or are in a folder that matches it.
fn matching<'a>(table: &Table, pattern: &str, helpers: &'a Files) -> Result<Vec<&'a String>> {
    let pattern: String = pattern.nfc().collect();
    let glob = GlobBuilder::new(&pattern).literal_separator(true).build().map_err(|error| {
        let message = format!("invalid pattern `{pattern}`: {}", error.kind());
        table.error(KEY, message, "write a pattern such as \"data/*.csv\"")
    })?;
    let glob = glob.compile_matcher();
    let is_match = |name: &&String| {
        let name: String = name.nfc().collect();
        let folders = path::ancestors(path::folder(&name)).filter_map(|it| it.strip_suffix('/'));
        folders.chain([&*name]).any(|it| it == pattern || glob.is_match(it))
    };
    Ok(helpers.keys().filter(is_match).collect())
}

/// The files that students must not read: suites, expected outputs and hidden inputs.
fn secrets(helpers: &Files) -> BTreeSet<String> {
    let answer_keys = kinds::key_sets().into_iter().flat_map(|set| set.answer_keys).copied();
    let answer_keys: Vec<&str> = answer_keys.chain(["generator"]).collect();
    let mut secrets = BTreeSet::new();
    for name in helpers::suite_names(helpers).map(|name| format!("{name}.toml")) {
        let text = Document::decode(&name, &helpers[&name]).ok();
        let table = text.and_then(|document| document.text.parse::<toml::Table>().ok());
        // Other TOML files, such as `Cargo.toml`, are not secret, unless they can't be parsed.
        if table.as_ref().is_none_or(|table| table.contains_key("program")) {
            let suite = table.unwrap_or_default().into();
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
        provided.names.extend(suite.support.keys().map(|name| path::name(name).to_owned()));
        let mut text =
            format!("{} {}", suite.recipe.sources.join(" "), suite.recipe.command_text());
        provided.words.extend(text.contains('*').then(|| "*".to_owned()));
        for (name, contents) in &suite.support {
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
