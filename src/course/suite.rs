//! Reads `testcases/ID/SUITE.toml`.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::case::{CaseKeys, Defaults, SharedKeys};
use super::{Suite, generate, support};
use crate::config::helpers;
use crate::config::table::{Document, Table};
use crate::diag::Result;
use crate::kinds::keys::{KeySet, Level};
use crate::kinds::{self, KindReader};
use crate::languages;
use crate::model::{FilePattern, Files, LanguageId, Permission, Recipe};

/// The keys that only a suite may set.
#[derive(Deserialize, JsonSchema)]
struct SuiteKeys {
    /// The file of the submission to run: a name, or a pattern such as "*.py".
    program: String,
    /// The language. By default, the file's extension decides it.
    language: Option<LanguageId>,
    /// Flags for the compiler, or for the interpreter if there is no compiler.
    flags: Option<Words>,
    /// Patterns for more files to compile with the program.
    #[serde(default)]
    sources: Vec<String>,
    /// A command that builds the program. `{program}` is replaced by its file.
    build: Option<Words>,
    /// A command that runs it.
    run: Option<Words>,
    /// Files, folders or patterns beside the suite, to add to the submission before it is built.
    #[serde(default)]
    support: Vec<String>,
    /// In grading, skip the rest of the suite after this many timeouts.
    give_up_after: Option<std::num::NonZeroUsize>,
    /// Programs that the suite needs. Without one of them, it is not graded.
    #[serde(default)]
    tools: Vec<String>,
    /// Library packages that the suite needs. Without one of them, it is not graded.
    #[serde(default)]
    packages: Vec<String>,
    /// Environment variables for the build and the run.
    #[serde(default)]
    env: BTreeMap<String, String>,
    /// How the program's own processes may communicate in the sandbox.
    #[serde(default)]
    allow: BTreeSet<Permission>,
    /// Show a generated failing input to a student who fails only hidden cases.
    #[serde(default)]
    counterexample: bool,
}

/// A command or flags: a list, or one string that is split as a shell would split it.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a list of strings, or one string")]
enum Words {
    Line(String),
    List(Vec<String>),
}

/// The keys that may be written at `level`: the common ones and those of every kind.
pub fn key_sets(level: Level) -> Vec<KeySet> {
    let mut sets = vec![
        KeySet { file_keys: &["support"], ..KeySet::of::<SuiteKeys>(Level::Suite) },
        KeySet { file_keys: &["stdin_file"], ..KeySet::of::<CaseKeys>(Level::Case) },
        KeySet { map_keys: &["files"], ..KeySet::of::<SharedKeys>(Level::Both) },
    ];
    sets.extend(kinds::key_sets());
    sets.retain(|set| set.level == level || set.level == Level::Both);
    sets
}

pub fn read(name: &str, document: &Document, helpers: &Files) -> Result<Suite> {
    let root = document.root()?;
    let known = |level| Vec::from_iter(key_sets(level).iter().flat_map(|set| set.names).copied());
    root.only(&[&known(Level::Suite), &["case", "generate"]])?;
    let own: SuiteKeys = root.read()?;
    let program = helpers::file_pattern(&root, "program", &own.program)?;
    let expand =
        |key: &str, entries: &[String]| support::read(&root, key, entries, helpers, &program);
    let mut support = expand("support", &own.support)?;
    let (give_up_after, counterexample) = (own.give_up_after.map(usize::from), own.counterexample);
    let mut recipe = recipe(&root, &program, own)?;
    let kinds = KindReader::new(&root, helpers, &expand, &mut recipe, &mut support)?;
    let defaults = Defaults::read(&root, &kinds, helpers)?;
    let generate = root.child("generate")?;
    let generate = generate.map(|table| generate::read(&table, &defaults.case, helpers));
    let mut suite = Suite {
        name: name.into(),
        program: program.clone(),
        support,
        cells: provided_cells(&root)?,
        give_up_after,
        counterexample,
        recipe,
        default_case: defaults.case.clone(),
        generate: generate.transpose()?,
        cases: Vec::new(),
        warnings: Vec::new(),
    };
    let (mut names, case_keys) = (HashSet::new(), known(Level::Case));
    for (number, table) in (1..).zip(&root.children("case")?) {
        table.only(&[&case_keys])?;
        let case = defaults.read_case(table, number, &kinds)?;
        if !names.insert(case.name.clone()) {
            let message = format!("two cases are named `{}`", case.name);
            return Err(table.error("name", message, "give each case a unique name"));
        }
        suite.cases.push(case);
    }
    if suite.cases.is_empty() && !suite.generates() && !suite.is_unlisted() {
        let help = "add a `[[case]]`, or `cases = 20` under `[generate]`";
        return Err(root.error("case", "this suite has no cases", help));
    }
    Ok(suite)
}

/// The kind that runs notebooks has already checked this key.
fn provided_cells(suite: &Table) -> Result<Vec<(String, String)>> {
    #[derive(Deserialize)]
    struct Keys {
        #[serde(default)]
        cells: toml::Table,
    }
    let cells = suite.read::<Keys>()?.cells.into_iter();
    Ok(cells.filter_map(|(id, code)| Some((id, code.as_str()?.to_owned()))).collect())
}

fn recipe(table: &Table, program: &FilePattern, keys: SuiteKeys) -> Result<Recipe> {
    check_requirements(table, &keys)?;
    let flags = keys.flags.map(|words| words.split(table, "flags")).transpose()?;
    Ok(Recipe {
        language: keys.language.or_else(|| language_of(program, keys.run.is_some())),
        flags: flags.unwrap_or_default(),
        sources: keys.sources,
        build: keys.build.map(|words| words.command(table, "build", false)).transpose()?,
        run: keys.run.map(|words| words.command(table, "run", true)).transpose()?,
        tools: keys.tools,
        packages: keys.packages,
        env: keys.env,
        allow: keys.allow,
        ..Recipe::default()
    })
}

/// The language of `program`. With a choice of languages, each student's file decides.
fn language_of(program: &FilePattern, has_run: bool) -> Option<LanguageId> {
    let mut choices = program.choices().filter_map(languages::id_of_file);
    languages::infer(program, has_run).filter(|last| choices.all(|language| language == *last))
}

fn check_requirements(table: &Table, keys: &SuiteKeys) -> Result<()> {
    let is_name = |name: &str, more: &str| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || more.contains(c))
            && name.starts_with(|c: char| c != '-' && c != '.')
    };
    let is_tool = |name: &str| is_name(name, "_.+-") || name.starts_with('/');
    if let Some(name) = keys.tools.iter().find(|name| !is_tool(name)) {
        let help = "write the command alone, as in `tools = [\"valgrind\"]`, or its absolute path";
        return Err(table.error("tools", format!("invalid program name `{name}`"), help));
    }
    if let Some(name) = keys.packages.iter().find(|name| !is_name(name, "_.-")) {
        let help = "write the name alone, with no version, as in `packages = [\"pandas\"]`";
        return Err(table.error("packages", format!("invalid package name `{name}`"), help));
    }
    for (name, value) in &keys.env {
        let (message, help) = if name.is_empty() || name.contains(['=', '\0']) {
            ("is not a valid variable name", "write it as in `env = { NAME = \"value\" }`")
        } else if name == "PWD" || name.starts_with("MARKWELL_") {
            ("is set by Markwell", "choose another name")
        } else if value.contains('\0') {
            ("has a NUL in its value", "remove it")
        } else {
            continue;
        };
        return Err(table.error("env", format!("`{name}` {message}"), help));
    }
    Ok(())
}

/// Whether the command has anything that only a shell understands.
fn needs_shell(line: &str) -> bool {
    let sets_variable = line.split_whitespace().next().is_some_and(|word| word.contains('='));
    sets_variable || line.contains(['|', '&', ';', '<', '>', '*', '$', '`', '\n'])
}

/// The script for `sh`. With `takes_args`, a case's arguments go to its last command, unless the
/// script already uses them or nothing can follow its last word.
fn script(text: &str, takes_args: bool) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    while lines.last().is_some_and(|line| line.trim().is_empty() || line.trim().starts_with('#')) {
        lines.pop();
    }
    let script = lines.join("\n").trim_end().trim_end_matches(';').replace("{program}", "\"$0\"");
    let last_word = script.rsplit([' ', '\t', '\n', ';']).next().unwrap_or_default();
    let is_complete = ["fi", "done", "esac", "}"].contains(&last_word)
        || last_word.ends_with('&')
        || (last_word.ends_with(')') && !script.contains("$("))
        || script.contains("<<");
    if takes_args && !is_complete && !script.contains("$@") { script + " \"$@\"" } else { script }
}

impl Words {
    fn command(self, table: &Table, key: &str, takes_args: bool) -> Result<Vec<String>> {
        let words = match self {
            Self::Line(line) if needs_shell(line.trim()) => {
                ["sh", "-c", &script(&line, takes_args), "{program}"].map(String::from).to_vec()
            }
            other => other.split(table, key)?,
        };
        let empty = || table.error(key, "this command is empty", "name a program, or remove it");
        Some(words).filter(|words| !words.is_empty()).ok_or_else(empty)
    }

    fn split(self, table: &Table, key: &str) -> Result<Vec<String>> {
        let unclosed = || table.error(key, "a quote is not closed", "close it, or write a list");
        match self {
            Self::List(list) => Ok(list),
            Self::Line(line) => shlex::split(&line).ok_or_else(unclosed),
        }
    }
}
