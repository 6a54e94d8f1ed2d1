//! Finds the tests that `python -m unittest` runs.

use regex::regex;

use super::selection::{self, Declared, Result, Selection, split_values, unknown_option};
use crate::config::helpers::normalize_path;
use crate::import::project::Project;
use crate::import::unit::discovery::{self, DEFAULT_PATTERN, as_folder};
use crate::import::unit::files::with_tests;
use crate::model::path;

const FRAMEWORK: &str = "unittest";

pub fn select(project: &Project, arguments: &[String]) -> Result<Selection> {
    let (mut names, mut keywords) = (Vec::new(), Vec::new());
    let (mut words, mut start, mut pattern) = (split_values(arguments).into_iter(), None, None);
    while let Some(word) = words.next() {
        let mut value = || words.next().ok_or_else(|| unknown_option(word));
        match word {
            "-k" => keywords.push(value()?),
            "-s" | "--start-directory" => start = Some(value()?),
            "-p" | "--pattern" => pattern = Some(value()?),
            "-t" | "--top-level-directory" | "--durations" => drop(value()),
            _ if regex!(r"\A-([vqbcf]+|-(verbose|quiet|buffer|catch|failfast|locals))\z")
                .is_match(word) => {}
            _ if word.starts_with('-') => return Err(unknown_option(word)),
            _ => names.push(word),
        }
    }
    // Each file, with the class and the method that its name on the command line has.
    let mut nodes = Vec::new();
    if names.first().is_none_or(|it| *it == "discover") {
        let start = as_folder(start.or(names.get(1).copied()).unwrap_or_default());
        let pattern = pattern.or(names.get(2).copied()).unwrap_or(DEFAULT_PATTERN);
        nodes.extend(
            discovery::discover(project, &start, pattern).into_iter().map(|it| (it, Vec::new())),
        );
    } else {
        for name in names {
            nodes.extend(resolve(project, name).ok_or(format!("the repository has no `{name}`"))?);
        }
    }
    let files = Vec::from_iter(nodes.iter().map(|(file, _)| file.clone()));
    let files = with_tests(project, FRAMEWORK, &files);
    if files.is_empty() {
        return Err("it finds no test in the repository".to_owned());
    }
    let mut patterns = Vec::new();
    if !keywords.is_empty() || nodes.iter().any(|(_, parts)| !parts.is_empty()) {
        let mut tests = selection::declared(project, &files)?;
        tests.retain(|test| test.parts.len() == 2);
        let is_selected = |test: &Declared| {
            let is_named = |(file, parts): &(String, Vec<&str>)| {
                test.file == *file && test.parts.iter().take(parts.len()).eq(parts)
            };
            let file =
                test.file.strip_prefix(&as_folder(start.unwrap_or_default())).unwrap_or(&test.file);
            let module = path::folder(file).replace('/', ".") + path::stem(file);
            let name = format!("{module}.{}", test.parts.join("."));
            let has = |keyword: &&str| match keyword.contains('*') {
                true => path::glob(keyword).is_ok_and(|it| it.is_match(&name)),
                false => name.contains(keyword),
            };
            nodes.iter().any(is_named) && (keywords.is_empty() || keywords.iter().any(has))
        };
        patterns = selection::patterns(&tests, ".", is_selected)?;
    }
    Ok(Selection { framework: FRAMEWORK, files, patterns, ..Selection::default() })
}

/// The files of a path, which may have a `*`, or the file and the rest of a dotted name.
fn resolve<'a>(project: &Project, name: &'a str) -> Option<Vec<(String, Vec<&'a str>)>> {
    let glob = path::glob(&normalize_path(name)).ok()?;
    let files = project.files.keys().filter(|it| discovery::is_module(it) && glob.is_match(it));
    let files = Vec::from_iter(files.map(|file| (file.clone(), Vec::new())));
    let parts = Vec::from_iter(name.split(['.', '/']));
    let split = |length| (format!("{}.py", parts[..length].join("/")), parts[length..].to_vec());
    let dotted = (1..=parts.len()).map(split).find(|(file, _)| project.files.contains_key(file));
    if files.is_empty() { dotted.map(|it| vec![it]) } else { Some(files) }
}
