//! Reads `testcases/ID/SUITE.toml`.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::case::{CaseKeys, Defaults, SharedKeys};
use super::{Suite, generate, support};

use crate::config::helpers;
use crate::config::table::{Document, Table};
use crate::diag::Diagnostic;
use crate::kinds::keys::{KeySet, Level};
use crate::kinds::{self, KindReader};
use crate::languages;
use crate::model::{FilePattern, Files, LanguageId, Permission, Recipe};

/// The keys that belong to a suite alone.
#[derive(Deserialize, JsonSchema)]
struct SuiteKeys {
    /// The file of the submission to run: a name, or a pattern such as "*.py".
    program: String,
    /// The language, where the extension doesn't tell.
    language: Option<LanguageId>,
    /// Flags for the compiler, or for the interpreter where there is none.
    flags: Option<Words>,
    /// Patterns for further files to compile with the program.
    #[serde(default)]
    sources: Vec<String>,
    /// A command that builds the program. `{program}` stands for its file.
    build: Option<Words>,
    /// A command that runs it.
    run: Option<Words>,
    /// Files, folders or patterns beside the suite, to add to the submission before it is built.
    #[serde(default)]
    support: Vec<String>,
    /// In grading, give up on the suite after this many time limits.
    give_up_after: Option<std::num::NonZeroUsize>,
    /// Programs that the suite needs. Without one of them, it is not graded.
    #[serde(default)]
    tools: Vec<String>,
    /// Python packages that the suite needs. Without one of them, it is not graded.
    #[serde(default)]
    packages: Vec<String>,
    /// Environment variables for the build and the run.
    #[serde(default)]
    env: BTreeMap<String, String>,
    /// What the sandbox lets the program's own processes use to reach one another.
    #[serde(default)]
    allow: BTreeSet<Permission>,
    /// Show a generated failing input to a student who fails only hidden cases.
    #[serde(default)]
    counterexample: bool,
}

/// A command or flags: a list, or one string that is split as a shell would split it.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a list of words, or one string of them")]
enum Words {
    Line(String),
    List(Vec<String>),
}

/// The keys that may be written at `level`: the common ones and those of every kind.
pub fn key_sets(level: Level) -> Vec<KeySet> {
    let mut sets = vec![
        KeySet { file_keys: &["support"], ..KeySet::of::<SuiteKeys>(Level::Suite) },
        KeySet { file_keys: &["stdin_file"], ..KeySet::of::<CaseKeys>(Level::Case) },
        KeySet::of::<SharedKeys>(Level::Both),
    ];
    sets.extend(kinds::key_sets());
    sets.retain(|set| set.level == level || set.level == Level::Both);
    sets
}

pub fn read(name: &str, document: &Document, helpers: &Files) -> Result<Suite, Diagnostic> {
    let root = document.root()?;
    let known = |level| -> Vec<&str> {
        key_sets(level).iter().flat_map(|set| set.names).copied().collect()
    };
    root.only(&[&known(Level::Suite), &["case", "generate"]])?;
    let own: SuiteKeys = root.read()?;
    let program = helpers::file_pattern(&root, "program", &own.program)?;
    let support = support::read(&root, &own.support, helpers)?;
    let (give_up_after, counterexample) = (own.give_up_after.map(usize::from), own.counterexample);
    let mut recipe = recipe(&root, &program, own)?;
    let kinds = KindReader::new(&root, helpers, &mut recipe)?;
    let defaults = Defaults::read(&root, &kinds, helpers)?;
    let generate = root.child("generate")?;
    let generate = generate.map(|table| generate::read(&table, &defaults.case, helpers));
    let mut suite = Suite {
        name: name.into(),
        program,
        support,
        give_up_after,
        counterexample,
        recipe,
        blank: defaults.case.clone(),
        generate: generate.transpose()?,
        cases: Vec::new(),
    };
    let (mut names, case_keys) = (HashSet::new(), known(Level::Case));
    for (number, table) in (1..).zip(&root.children("case")?) {
        table.only(&[&case_keys])?;
        let case = defaults.read_case(table, number, &root, &kinds, helpers)?;
        if !names.insert(case.name.clone()) {
            let message = format!("two cases are named `{}`", case.name);
            return Err(table.error("name", message, "give each case a name of its own"));
        }
        suite.cases.push(case);
    }
    if suite.cases.is_empty() && !suite.generates() {
        let help = "add a `[[case]]`, or `cases = 20` under `[generate]`";
        return Err(root.error("case", "this suite has no cases", help));
    }
    Ok(suite)
}

fn recipe(table: &Table, program: &FilePattern, keys: SuiteKeys) -> Result<Recipe, Diagnostic> {
    let command = |key, words: Option<Words>| match words {
        Some(Words::Line(line)) if needs_shell(line.trim()) => {
            let script = script(&line, key == "run");
            Ok(Some(["sh", "-c", &script, "{program}"].map(String::from).to_vec()))
        }
        Some(words) => match split(table, key, words)? {
            words if words.is_empty() => {
                Err(table.error(key, "this command is empty", "name a program, or drop the key"))
            }
            words => Ok(Some(words)),
        },
        None => Ok(None),
    };
    check_requirements(table, &keys)?;
    Ok(Recipe {
        language: keys.language.or_else(|| language_of(program, keys.run.is_some())),
        flags: keys
            .flags
            .map(|words| split(table, "flags", words))
            .transpose()?
            .unwrap_or_default(),
        sources: keys.sources,
        build: command("build", keys.build)?,
        run: command("run", keys.run)?,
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

fn check_requirements(table: &Table, keys: &SuiteKeys) -> Result<(), Diagnostic> {
    let is_name = |name: &str, more: &str| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || more.contains(c))
            && name.starts_with(|c: char| c != '-' && c != '.')
    };
    let is_tool = |name: &str| is_name(name, "_.+-") || name.starts_with('/');
    if let Some(name) = keys.tools.iter().find(|name| !is_tool(name)) {
        let help = "write the command alone, as in `tools = [\"valgrind\"]`, or its absolute path";
        return Err(table.error("tools", format!("`{name}` is not the name of a program"), help));
    }
    if let Some(name) = keys.packages.iter().find(|name| !is_name(name, "_.-")) {
        let help = "write the name alone, with no version, as in `packages = [\"pandas\"]`";
        return Err(table.error(
            "packages",
            format!("`{name}` is not the name of a package"),
            help,
        ));
    }
    for (name, value) in &keys.env {
        let (message, help) = if name.is_empty() || name.contains(['=', '\0']) {
            ("is not the name of a variable", "write it as in `env = { NAME = \"value\" }`")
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
/// script places them itself or ends in a way that allows none.
fn script(text: &str, takes_args: bool) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    while lines.last().is_some_and(|line| line.trim().is_empty() || line.trim().starts_with('#')) {
        lines.pop();
    }
    let script = lines.join("\n").trim_end().trim_end_matches(';').replace("{program}", "\"$0\"");
    let last_word = script.rsplit([' ', '\t', '\n', ';']).next().unwrap_or_default();
    let is_closed = ["fi", "done", "esac", "}"].contains(&last_word)
        || last_word.ends_with('&')
        || (last_word.ends_with(')') && !script.contains("$("))
        || script.contains("<<");
    if takes_args && !is_closed && !script.contains("$@") { script + " \"$@\"" } else { script }
}

fn split(table: &Table, key: &str, words: Words) -> Result<Vec<String>, Diagnostic> {
    match words {
        Words::List(list) => Ok(list),
        Words::Line(line) => shlex::split(&line).ok_or_else(|| {
            table.error(key, "a quote is not closed", "close it, or write the words as a list")
        }),
    }
}
