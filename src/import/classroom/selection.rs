//! The tests that a command runs, and the patterns that pick exactly those in a suite.

use std::collections::BTreeMap;

use crate::import::project::Project;
use crate::import::unit::discovery;
use crate::model::{glob_matches, path};

/// The error says why a test is left out.
pub type Result<T> = std::result::Result<T, String>;

#[derive(Default)]
pub struct Selection {
    pub framework: &'static str,
    pub files: Vec<String>,
    /// Patterns for the tests of `files` that count. If there are none, all count.
    pub patterns: Vec<String>,
    /// The files that configure the framework.
    pub settings: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub notes: Vec<String>,
}

/// A test as its file declares it.
pub struct Declared {
    pub file: String,
    /// Its class or its groups, and then its own name.
    pub parts: Vec<String>,
}

pub fn unknown_option(option: &str) -> String {
    format!("the option `{option}` can't be imported")
}

/// Splits `--name=value` into two words.
pub fn split_values(words: &[String]) -> Vec<&str> {
    let parts =
        words.iter().flat_map(|it| it.splitn(if it.starts_with("--") { 2 } else { 1 }, '='));
    parts.collect()
}

/// The functions and methods of some modules whose names start with `test`.
pub fn declared(project: &Project, files: &[String]) -> Result<Vec<Declared>> {
    let mut tests = Vec::new();
    for file in files {
        let module = discovery::module(project, file).ok_or(format!("{file} can't be parsed"))?;
        let classes = Vec::from_iter(module.declarations.iter().filter(|it| it.is_class));
        for outer in &module.declarations {
            // A class also has the tests that it inherits.
            let bases = classes.iter().filter(|it| outer.bases.contains(&it.name));
            let methods = outer.methods.iter().chain(bases.flat_map(|it| &it.methods));
            let own = (!outer.is_class).then(|| vec![outer.name.clone()]);
            let all = methods.map(|it| vec![outer.name.clone(), it.name.clone()]).chain(own);
            let all = all.filter(|parts| parts.last().is_some_and(|it| it.starts_with("test")));
            tests.extend(all.map(|parts| Declared { file: file.clone(), parts }));
        }
    }
    Ok(tests)
}

/// Patterns that match the `selected` of `tests` and no other. `separator` joins the parts of a
/// test's name.
pub fn patterns(
    tests: &[Declared],
    separator: &str,
    selected: impl Fn(&Declared) -> bool,
) -> Result<Vec<String>> {
    let (chosen, others): (Vec<_>, Vec<_>) = tests.iter().partition(|it| selected(it));
    if chosen.is_empty() {
        return Err("it selects none of the tests that the files declare".to_owned());
    }
    let names = |Declared { file, parts }: &Declared| {
        let name = parts.join(separator);
        [parts[parts.len() - 1].clone(), name.clone(), format!("{file}::{name}")]
    };
    // A pattern is also tried on a test's class and file.
    let is_exact = |pattern: &String| {
        !others.iter().any(|it| {
            let owner = it.parts[..it.parts.len() - 1].join(separator);
            let more = [owner, it.file.clone(), path::name(&it.file).to_owned()];
            names(it).iter().chain(&more).any(|name| glob_matches(pattern, name))
        })
    };
    let mut patterns = Vec::new();
    for test in chosen {
        let name = test.parts.join(separator);
        let is_shared = tests.iter().any(|it| it.parts == test.parts && it.file != test.file);
        // Only the function's name covers all the parameters that pytest adds to a test's name.
        let (from, to) = (usize::from(separator != "::"), if is_shared { 3 } else { 2 });
        let candidates = names(test).into_iter().take(to).skip(from);
        let pattern = candidates.map(|it| it.replace('*', "?")).find(is_exact);
        let pattern = pattern.ok_or(format!("no pattern tells `{name}` from the other tests"))?;
        patterns.extend((!patterns.contains(&pattern)).then_some(pattern));
    }
    Ok(patterns)
}
