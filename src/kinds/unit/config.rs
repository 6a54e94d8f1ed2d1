//! Reads the keys of a suite of unit tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::files;
use super::rules::{self, Rule, RuleKeys};
use super::suite::{State, UnitCase, UnitSuite};
use crate::config::helpers;
use crate::config::table::{Table, keys};
use crate::diag::Result;
use crate::frameworks::log::Test;
use crate::frameworks::{self, FrameworkId, Options};
use crate::kinds::keys::{CaseSource, KeySet, Level, reject};
use crate::languages;
use crate::model::{Files, Points, Recipe, path};

/// With a `build` of its own, a suite's `run` only has to start the tests.
const STARTUP_AFTER_BUILD: Duration = Duration::from_secs(10);

#[derive(Deserialize, JsonSchema)]
struct SuiteKeys {
    /// The framework that the unit tests are written for.
    framework: Option<FrameworkId>,
    /// The test files and what they need: files, folders or patterns beside the suite.
    #[serde(default)]
    tests: Vec<String>,
    /// Test files that students never see.
    #[serde(default)]
    hidden_tests: Vec<String>,
    /// The weights, visibility and time limits of the tests that match a pattern.
    #[serde(default, rename = "test")]
    _rules: Vec<RuleKeys>,
    /// CPU seconds to start the framework and load a test file, besides `timeout`.
    startup_timeout: Option<f64>,
    /// For JUnit: more jars, as helper files or absolute paths.
    #[serde(default)]
    classpath: Vec<String>,
    /// Absolute paths of installed folders that the tests may read, such as a Maven repository.
    #[serde(default)]
    readable: Vec<PathBuf>,
    /// For "junit-xml": a pattern for the reports that `run` writes.
    report: Option<String>,
    /// For "junit-xml": a shell command that runs only the test `{name}` of `{class}`.
    run_one: Option<String>,
    /// Written by `markwell pack`, in place of the reference solution.
    packed: Option<Packed>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Packed {
    /// The names of the reference's files.
    expected: BTreeSet<String>,
    /// For each file that visible tests see, the helper file that holds it without hidden tests.
    visible: BTreeMap<String, String>,
}

#[derive(Deserialize, JsonSchema)]
struct CaseKeys {
    /// Written by `markwell pack`: the unit test that this case runs.
    #[schemars(with = "Option<BTreeMap<String, serde_json::Value>>")]
    test: Option<TestKeys>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TestKeys {
    id: String,
    #[serde(rename = "path")]
    file: String,
    class: String,
    function: String,
    description: String,
    error_message: String,
    /// The score for which the test earns its whole weight.
    out_of: Option<Points>,
    hidden: bool,
}

pub fn key_sets() -> Vec<KeySet> {
    vec![KeySet::of::<SuiteKeys>(Level::Suite), KeySet::of::<CaseKeys>(Level::Case)]
}

/// The helper files that the entries under a key name, as files, folders or patterns.
pub type Expand<'a> = &'a dyn Fn(&str, &[String]) -> Result<Files>;

/// The suite's unit tests, if it has a `framework`. They are taken out of `support`.
pub fn read(
    suite: &Table,
    helpers: &Files,
    expand: Expand,
    recipe: &mut Recipe,
    support: &mut Files,
) -> Result<Option<UnitCase>> {
    let rules = suite.children("test")?.iter().map(Rule::read).collect::<Result<_>>()?;
    let own: SuiteKeys = suite.read()?;
    let Some(framework) = own.framework else {
        let help = "add `framework`, as in `framework = \"pytest\"`";
        return reject(suite, keys::<SuiteKeys>(), "without `framework`", help).map(|()| None);
    };
    check_keys(suite, framework, &own, recipe)?;
    let (mut visible, all) =
        files::sort(expand("tests", &own.tests)?, expand("hidden_tests", &own.hidden_tests)?);
    support.retain(|name, _| !all.contains_key(name));
    let Packed { expected, visible: copies } = match own.packed {
        Some(packed) => {
            visible.clear();
            packed
        }
        None => Packed::default(),
    };
    for (name, copy) in copies {
        visible.insert(name, helpers::file(suite, "packed", &copy, helpers)?);
    }
    let info = framework.info();
    if !info.language.is_empty() && framework.test_files(&all).is_empty() {
        let message = format!("none of these files has a {} test", info.name);
        return Err(suite.error("tests", message, "name the test files, or change `framework`"));
    }

    let (installed, jars): (Vec<_>, Vec<_>) =
        own.classpath.into_iter().partition(|it| Path::new(it).is_absolute());
    recipe.libraries.extend(own.readable);
    recipe.libraries.extend(installed.into_iter().map(Into::into));
    recipe.language = languages::of_key(info.language).or(recipe.language);
    let mut libraries = expand("classpath", &jars)?;
    let provided = [&all, support, &libraries].into_iter().flat_map(Files::clone).collect();
    libraries.extend(framework.require(recipe, &provided, helpers));
    let usual = if recipe.build.is_some() { STARTUP_AFTER_BUILD } else { info.startup };
    let startup = rules::seconds(suite, "startup_timeout", own.startup_timeout)?.unwrap_or(usual);
    let options = Options {
        report: helpers::normalize_path(&own.report.unwrap_or_default()),
        run_one: own.run_one,
    };
    let suite = UnitSuite { framework, options, visible, all, libraries, startup, rules, expected };
    Ok(Some(UnitCase { suite: Arc::new(suite), state: State::Unlisted }))
}

fn check_keys(
    suite: &Table,
    framework: FrameworkId,
    own: &SuiteKeys,
    recipe: &Recipe,
) -> Result<()> {
    let info = framework.info();
    let others = frameworks::ALL.iter().flat_map(|it| it.info().own_keys).copied();
    let unused = Vec::from_iter(others.filter(|key| !info.own_keys.contains(key)));
    let help =
        "remove it, or use `framework = \"junit-xml\"` to run the tests with your own command";
    reject(suite, &unused, &format!("with {}", info.name), help)?;
    reject(suite, &["args", "generate", "counterexample"], "with unit tests", "remove it")?;
    if own.readable.iter().any(|path| !path.is_absolute()) {
        let help = "write an absolute path, or name a folder beside the suite in `support`";
        return Err(suite.error("readable", "this path is not absolute", help));
    }
    if !info.language.is_empty() {
        let has_tests = !(own.tests.is_empty() && own.hidden_tests.is_empty());
        let error =
            || suite.error("framework", "this suite names no tests", "add `tests = [\"FILE\"]`");
        return has_tests.then_some(()).ok_or_else(error);
    }
    let Some(report) = own.report.as_ref().filter(|_| recipe.run.is_some()) else {
        let help = "add both, as in `run = \"make test\"` and `report = \"reports/*.xml\"`";
        return Err(suite.error("framework", "this framework needs `run` and `report`", help));
    };
    path::glob(&helpers::relative(suite, "report", report)?).map(drop).map_err(|error| {
        suite.error(
            "report",
            format!("invalid pattern: {}", error.kind()),
            "write a pattern such as \"reports/*.xml\"",
        )
    })
}

/// One `[[case]]`, which only a bundle has. `None` if the suite has no unit tests.
pub fn read_case(source: &CaseSource, unlisted: Option<&UnitCase>) -> Result<Option<UnitCase>> {
    let table = source.table;
    match (unlisted, table.read::<CaseKeys>()?.test) {
        (None, _) => reject(table, &["test"], "without `framework`", "remove it").map(|()| None),
        (Some(_), None) => {
            let help =
                "set weights in `[[test]]` tables, and move other cases to a suite of their own";
            Err(table.error(
                "name",
                "a suite of unit tests takes its cases from the test files",
                help,
            ))
        }
        (Some(UnitCase { suite, .. }), Some(keys)) => {
            let TestKeys { id, file, class, function, description, error_message, out_of, hidden } =
                keys;
            let test = Test {
                id,
                file,
                class,
                function,
                description,
                error_message,
                weight: out_of,
                hidden,
                ..Test::default()
            };
            Ok(Some(UnitCase { suite: suite.clone(), state: State::Listed(Box::new(test)) }))
        }
    }
}
