//! Reads the tests that `otter assign` writes: in a `tests` folder, or in a notebook's metadata.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::disk::{entries, name_of};
use super::doctest;
use super::otter_points::{Stated, TestFile};
use super::part::{Form, Test};
use crate::diag::{Diagnostic, Result};
use crate::handout::Document;
use crate::import::input::Text;
use crate::languages;
use crate::model::{Points, path};
use crate::runtime::Value;
use crate::syntax::statements::{self, Statement, statements};

type Read<T> = Result<T, String>;

pub fn has_tests(document: &Document, folder: &Path) -> bool {
    let uses_otter =
        || document.code().any(|it| it.source.contains("otter") || it.source.contains(".check("));
    !in_metadata(document).is_empty() || uses_otter() && !in_folder(folder).is_empty()
}

pub fn read(document: &Document, folder: &Path) -> Result<Vec<TestFile>> {
    let error = |place: &str, name: &str, why: String| {
        let help = "import the source notebook that `otter assign` made it from";
        Diagnostic::new(format!("the test `{name}` {why}"), help).in_file(place)
    };
    let mut files = Vec::new();
    for (name, test) in in_metadata(document) {
        let file = test.as_str().map_or_else(|| of_dictionary(&test.clone().into()), of_code);
        files.push(TestFile {
            name: name.clone(),
            ..file.map_err(|why| error(&document.name, name, why))?
        });
    }
    for path in in_folder(folder) {
        let (text, name) = (Text::read(&path)?, path::stem(&name_of(&path)).to_owned());
        let file = of_code(&text.text).map_err(|why| error(&text.name, &name, why))?;
        files.retain(|other| other.name != name);
        files.push(TestFile { name, ..file });
    }
    Ok(files)
}

fn in_metadata(document: &Document) -> Vec<(&String, &Json)> {
    document.metadata["otter"]["tests"].as_object().into_iter().flatten().collect()
}

fn in_folder(folder: &Path) -> Vec<PathBuf> {
    let mut files = entries(&folder.join("tests")).unwrap_or_default();
    let is_test = |text: Text| text.text.contains("suites") || text.text.contains("test_case");
    files.retain(|it| languages::is_source(&name_of(it)) && Text::read(it).is_ok_and(is_test));
    files
}

fn of_code(code: &str) -> Read<TestFile> {
    let all = statements(code).ok_or("has a syntax error")?;
    let constant = |name: &str| {
        let value = all.iter().rev().find_map(|it| match &it.form {
            statements::Form::Assignment(own, value) if own == name => Some(value),
            _ => None,
        });
        value.map_or(Ok(Value::None), |value| literal(name, value))
    };
    let mut tests = Vec::new();
    for statement in &all {
        let statements::Form::Function(function) = &statement.form else { continue };
        let Some((_, arguments)) =
            function.decorator.as_ref().filter(|it| it.0.ends_with("test_case"))
        else {
            continue;
        };
        let setting =
            |(name, value): &(String, String)| Ok((name.as_str().into(), literal(name, value)?));
        let settings = Value::Dict(arguments.iter().map(setting).collect::<Read<_>>()?);
        let test = Test { prepare: helpers(&all, statement), ..doctest::of_function(function) };
        tests.push(with_settings(test, &settings, false)?);
    }
    if tests.is_empty() {
        return of_dictionary(&constant("test")?);
    }
    let all_or_nothing = matches!(constant("all_or_nothing")?, Value::Bool(true));
    Ok(TestFile {
        points: stated(&constant("points")?)?,
        all_or_nothing,
        tests,
        ..TestFile::default()
    })
}

/// The statements of a test file that one of its functions needs.
fn helpers(all: &[Statement], function: &Statement) -> String {
    let mut names = function.reads.clone();
    let is_needed = |it: &Statement, names: &std::collections::BTreeSet<String>| {
        let is_used = !it.binds.is_disjoint(names) || it.binds.contains("*");
        is_used && !it.imports.contains("otter") && it.first_line != function.first_line
    };
    while let Some(more) =
        all.iter().find(|it| is_needed(it, &names) && !it.reads.is_subset(&names))
    {
        names.extend(more.reads.iter().cloned());
    }
    Vec::from_iter(all.iter().filter(|it| is_needed(it, &names)).map(|it| &*it.text)).join("\n")
}

/// A test in the OK format.
fn of_dictionary(test: &Value) -> Read<TestFile> {
    let Some([suite]) = get(test, "suites").sequence() else {
        return Err("must have exactly one suite".to_owned());
    };
    if ["setup", "teardown"]
        .iter()
        .any(|key| get(suite, key).text().is_some_and(|it| !it.trim().is_empty()))
    {
        return Err("has a setup or a teardown, which otter does not run".to_owned());
    }
    let case = |case: &Value| {
        let code = dedented(get(case, "code").text().ok_or("has a case with no code")?);
        let has_code = |line: &str| {
            line.strip_prefix(">>>")
                .is_some_and(|it| !it.trim().is_empty() && !it.trim().starts_with('#'))
        };
        let test = match code
            .lines()
            .any(|line| has_code(line.trim_start()) || line.starts_with("... "))
        {
            true => Test { form: Form::Doctest, code, ..Test::default() },
            false => doctest::of_cell(&[], None),
        };
        with_settings(test, case, true)
    };
    let tests =
        get(suite, "cases").sequence().unwrap_or_default().iter().map(case).collect::<Read<_>>()?;
    let all_or_nothing = matches!(get(test, "all_or_nothing"), Value::Bool(true));
    Ok(TestFile {
        points: stated(get(test, "points"))?,
        all_or_nothing,
        tests,
        ..TestFile::default()
    })
}

fn with_settings(test: Test, settings: &Value, is_hidden_by_default: bool) -> Read<Test> {
    let hidden = if let Value::Bool(hidden) = get(settings, "hidden") {
        *hidden
    } else {
        is_hidden_by_default
    };
    let hint = get(settings, "failure_message").text().map(str::to_owned);
    Ok(Test { hidden, hint, weight: points(get(settings, "points"))?, ..test })
}

fn stated(value: &Value) -> Read<Stated> {
    Ok(match value.sequence() {
        Some(list) => Stated::PerTest(list.iter().map(points).collect::<Read<_>>()?),
        None => points(value)?.map_or(Stated::Nothing, Stated::Total),
    })
}

fn points(value: &Value) -> Read<Option<Points>> {
    let number = value.real().and_then(|number| number.to_string().parse().ok());
    match value {
        Value::None => Ok(None),
        _ => number.map(Some).ok_or_else(|| "has points that are not a number".to_owned()),
    }
}

fn literal(name: &str, source: &str) -> Read<Value> {
    Value::parse(source).map_err(|_| format!("computes its `{name}`, which only a run would tell"))
}

fn get<'a>(dictionary: &'a Value, key: &str) -> &'a Value {
    let Value::Dict(entries) = dictionary else { return &Value::None };
    entries.iter().find(|entry| entry.0.text() == Some(key)).map_or(&Value::None, |entry| &entry.1)
}

fn dedented(text: &str) -> String {
    let lines = || text.lines().skip_while(|line| line.trim().is_empty());
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let text =
        Vec::from_iter(lines().map(|line| line.get(margin..).unwrap_or_default())).join("\n");
    text.trim_end_matches('\n').to_owned()
}
