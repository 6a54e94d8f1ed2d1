//! Finds the tests that a pytest command runs.

use regex::regex;

use super::selection::{self, Declared, Result, Selection, split_values, unknown_option};
use crate::config::helpers::normalize_path;
use crate::import::project::Project;
use crate::import::unit::discovery::{as_folder, is_module};
use crate::import::unit::files::with_tests;
use crate::model::path;

const FRAMEWORK: &str = "pytest";
const SETTINGS: [&str; 6] =
    ["pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];

/// Options that change only the report, without a value and with one.
const FLAGS: &str = "--verbose --quiet --exitfirst --no-header --no-summary --disable-warnings \
    --disable-pytest-warnings --showlocals --cache-clear --strict-markers --cov-branch";
const WITH_VALUE: &str = "-r --tb --color --maxfail --capture --junitxml --junit-xml --durations \
    --timeout --cov --cov-report --show-capture --html";

/// The tests of `autograding-python-grader`, which runs every `*_test.py`.
pub fn of_grader(project: &Project) -> Result<Selection> {
    let files = project.files.keys().filter(|name| name.ends_with("_test.py"));
    let files = with_tests(project, FRAMEWORK, &Vec::from_iter(files.cloned()));
    if files.is_empty() {
        return Err("it runs each *_test.py, and the repository has none with a test".to_owned());
    }
    Ok(with_settings(project, files))
}

pub fn select(project: &Project, arguments: &[String]) -> Result<Selection> {
    let (mut targets, mut ignored, mut options) = (Vec::new(), Vec::new(), Vec::new());
    let (mut words, mut keywords) = (split_values(arguments).into_iter(), None);
    while let Some(word) = words.next() {
        let mut value = || words.next().ok_or_else(|| unknown_option(word));
        match word {
            "-k" => keywords = Some(value()?.to_owned()),
            "-m" | "-W" | "-p" | "--deselect" => options.extend([word, value()?]),
            "--ignore" => ignored.push(as_folder(value()?)),
            _ if WITH_VALUE.split_whitespace().any(|it| it == word) => drop(value()),
            _ if FLAGS.split_whitespace().any(|it| it == word) => {}
            _ if regex!(r"\A-([vqsxl]+|r\w+)\z").is_match(word) => {}
            _ if let Some(text) = word.strip_prefix("-k") => keywords = Some(text.to_owned()),
            _ if word.starts_with('-') => return Err(unknown_option(word)),
            _ => targets.push(word.to_owned()),
        }
    }
    if targets.is_empty() {
        targets = setting(project, "testpaths").unwrap_or_else(|| vec![".".to_owned()]);
    }
    // Each file, with the class and the function that its target names.
    let mut nodes: Vec<(String, Vec<&str>)> = Vec::new();
    for target in &targets {
        let mut parts = target.split("::");
        let mut files = collect(project, parts.next().unwrap_or_default());
        files.retain(|name| !ignored.iter().any(|it| format!("{name}/").starts_with(it)));
        if files.is_empty() {
            return Err(format!("the repository has no test in `{target}`"));
        }
        nodes.extend(files.into_iter().map(|file| (file, parts.clone().collect())));
    }
    let mut files = Vec::from_iter(nodes.iter().map(|(file, _)| file.clone()));
    files.sort();
    files.dedup();
    let mut selection = with_settings(project, files);
    if nodes.iter().any(|(_, parts)| !parts.is_empty()) {
        let narrowed;
        (selection.patterns, narrowed) = of_nodes(project, &selection.files, &nodes)?;
        let both = keywords.iter().chain(&narrowed).map(|it| format!("({it})"));
        keywords = Some(Vec::from_iter(both).join(" and ")).filter(|it| !it.is_empty());
    }
    options.extend(keywords.iter().flat_map(|it| ["-k", it]));
    if !options.is_empty() {
        let options = shlex::try_join(options).map_err(|it| it.to_string())?;
        selection.env.insert("PYTEST_ADDOPTS".to_owned(), options);
    }
    Ok(selection)
}

/// The patterns for some node ids, and a `-k` expression that keeps most other tests from running.
fn of_nodes(
    project: &Project,
    files: &[String],
    nodes: &[(String, Vec<&str>)],
) -> Result<(Vec<String>, Option<String>)> {
    if let [(_, parts)] = nodes
        && let Some((function, _)) = parts.last().and_then(|it| it.split_once('['))
    {
        let name = parts.join("::");
        let has_wildcard = name.contains(['*', '?']);
        let exact = (!has_wildcard).then(|| (vec![name.clone()], Some(function.to_owned())));
        return exact.ok_or(format!("no pattern tells `{name}` from the other tests"));
    }
    let tests = selection::declared(project, files)?;
    let is_in = |test: &Declared, (file, parts): &(String, Vec<&str>)| {
        test.file == *file && test.parts.iter().take(parts.len()).eq(parts)
    };
    if let Some((file, parts)) = nodes.iter().find(|node| !tests.iter().any(|it| is_in(it, node))) {
        return Err(format!("{file} does not declare `{}`", parts.join("::")));
    }
    let patterns =
        selection::patterns(&tests, "::", |test| nodes.iter().any(|it| is_in(test, it)))?;
    let names: Option<Vec<&str>> = nodes.iter().map(|(_, parts)| parts.last().copied()).collect();
    Ok((patterns, names.map(|names| names.join(" or "))))
}

/// The test files that a path on the command line stands for. The shell expands a `*` in it.
fn collect(project: &Project, target: &str) -> Vec<String> {
    let usual = || ["test_*.py", "*_test.py"].map(String::from).into();
    let names: Vec<String> = setting(project, "python_files").unwrap_or_else(usual);
    let names = Vec::from_iter(names.iter().filter_map(|it| path::glob(it).ok()));
    let Ok(target) = path::glob(&normalize_path(target)) else { return Vec::new() };
    let is_found = |name: &&String| {
        let is_target = |folder: &&str| target.is_match(folder.trim_end_matches('/'));
        let below = path::ancestors(path::folder(name)).find(is_target).map(|it| &name[it.len()..]);
        let is_searched = below.is_some_and(|it| !regex!(r"(\A|/)(build|dist)/").is_match(it));
        target.is_match(name)
            || (is_searched && names.iter().any(|it| it.is_match(path::name(name))))
    };
    let found = project.files.keys().filter(|name| is_module(name)).filter(is_found);
    with_tests(project, FRAMEWORK, &Vec::from_iter(found.cloned()))
}

fn settings_file(project: &Project) -> Option<&'static str> {
    let section = regex!(r"(?m)^\[(tool[.:])?pytest\b");
    SETTINGS.into_iter().find(|name| section.is_match(&project.text(name)))
}

/// A list in pytest's settings, in TOML or in INI.
fn setting(project: &Project, key: &str) -> Option<Vec<String>> {
    let text = project.text(settings_file(project)?);
    let entry = regex!(r"(?m)^(\w+)[ \t]*=[ \t]*(\[[^\]]*\]|.*(?:\n[ \t]+\S.*)*)");
    let value = entry.captures_iter(&text).find(|it| &it[1] == key)?.get(2)?.as_str();
    let value = regex!(r"#.*").replace_all(value, "");
    Some(regex!(r#"[^\s"',\[\]]+"#).find_iter(&value).map(|it| it.as_str().to_owned()).collect())
}

fn with_settings(project: &Project, files: Vec<String>) -> Selection {
    let folders = files.iter().flat_map(|file| path::ancestors(path::folder(file)));
    let mut settings = Vec::from_iter(folders.map(|folder| format!("{folder}conftest.py")));
    settings.extend(settings_file(project).map(String::from));
    settings.retain(|name| project.files.contains_key(name));
    let options = setting(project, "addopts").unwrap_or_default();
    let more =
        options.iter().filter(|it| regex!(r"\A--(doctest|cov|flake8|pylint|mypy)").is_match(it));
    let notes = more.map(|it| {
        format!("pytest's settings have `{it}`, but only the tests count here; remove it")
    });
    Selection {
        framework: FRAMEWORK,
        files,
        settings,
        notes: notes.collect(),
        ..Selection::default()
    }
}
