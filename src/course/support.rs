//! Reads a suite's `support`: the files, folders and patterns that are added to each submission.

use std::collections::{BTreeMap, BTreeSet};

use globset::GlobBuilder;
use toml::Value;
use unicode_normalization::UnicodeNormalization;

use super::Suite;
use crate::config::helpers;
use crate::config::table::{Document, Table};
use crate::diag::Diagnostic;
use crate::encoding;
use crate::model::{FilePattern, Files, Provided, path};

const KEY: &str = "support";

/// Keys under which a file holds answers, or a program that knows them.
const ANSWER_KEYS: [&str; 6] =
    ["stdout_file", "stdout_any", "expect_files", "checker", "examiner", "generator"];
/// Keys whose values name a helper file.
const NAMING_KEYS: [&str; 6] =
    ["stdin_file", "stdout_file", "file", "checker", "examiner", "generator"];

pub fn read(table: &Table, entries: &[String], helpers: &Files) -> Result<Files, Diagnostic> {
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
            let message = format!("`{entry}` holds only files that students must not read");
            return Err(table.error(KEY, message, "name each file that the program needs"));
        }
        support.extend(matched.into_iter().map(|name| (name.clone(), helpers[name].clone())));
    }
    Ok(support)
}

/// The helper files that fit `pattern`, or lie in a folder that does.
fn matching<'a>(
    table: &Table,
    pattern: &str,
    helpers: &'a Files,
) -> Result<Vec<&'a String>, Diagnostic> {
    let pattern: String = pattern.nfc().collect();
    let glob = GlobBuilder::new(&pattern).literal_separator(true).build().map_err(|error| {
        let message = format!("`{pattern}` is not a pattern: {}", error.kind());
        table.error(KEY, message, "write it as in \"data/*.csv\"")
    })?;
    let glob = glob.compile_matcher();
    let fits = |name: &&String| {
        let name: String = name.nfc().collect();
        let folders = path::ancestors(path::folder(&name)).filter_map(|it| it.strip_suffix('/'));
        folders.chain([&*name]).any(|it| it == pattern || glob.is_match(it))
    };
    Ok(helpers.keys().filter(fits).collect())
}

/// The suites themselves, and the files that hold their answers or hidden inputs.
fn secrets(helpers: &Files) -> BTreeSet<String> {
    let mut secrets = BTreeSet::new();
    for name in helpers::suite_names(helpers).map(|name| format!("{name}.toml")) {
        let text = Document::decode(&name, &helpers[&name]).ok();
        let table = text.and_then(|document| document.text.parse::<toml::Table>().ok());
        // Other TOML files, such as `Cargo.toml`, may lie beside the suites.
        if table.as_ref().is_none_or(|table| table.contains_key("program")) {
            collect_secrets("", &table.unwrap_or_default().into(), false, &mut secrets);
            secrets.insert(name);
        }
    }
    secrets
}

fn collect_secrets(key: &str, value: &Value, is_secret: bool, secrets: &mut BTreeSet<String>) {
    let is_secret = is_secret || ANSWER_KEYS.contains(&key);
    match value {
        Value::String(name) if is_secret && NAMING_KEYS.contains(&key) => {
            secrets.insert(helpers::spelled(name));
        }
        Value::Array(list) => {
            list.iter().for_each(|it| collect_secrets(key, it, is_secret, secrets))
        }
        Value::Table(table) => {
            let is_secret = is_secret || table.get("hidden").and_then(Value::as_bool) == Some(true);
            table.iter().for_each(|(key, value)| collect_secrets(key, value, is_secret, secrets));
        }
        _ => {}
    }
}

/// What intake needs to know of the support files of these suites.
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
            if suite.program == **name || path::is_source(name) || path::is_build_file(name) {
                text = text + " " + &encoding::guess(contents);
            }
        }
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        provided.words.extend(words.collect::<BTreeSet<_>>().into_iter().map(String::from));
    }
    all
}
