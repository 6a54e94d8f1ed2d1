//! Removes the student's files that could replace, extend or configure the course's tests.

use std::collections::BTreeSet;

use regex::regex;

use crate::languages;
use crate::model::{Files, Program, Recipe, path};

/// The folder for Markwell's own files, within the working folder.
pub const OWN_FOLDER: &str = ".markwell";

/// Whether a framework reads the file as its configuration, or could take it for a part of itself.
/// This holds for all frameworks at once, since a suite's own command may start any of them.
fn belongs_to_a_framework(name: &str) -> bool {
    regex!(
        r"(?xi) (^|/) (
            # Python
            conftest\.py | \.?pytest\.(ini|toml) | tox\.ini | setup\.cfg | pyproject\.toml
          | (site|user)customize\.py | [^/]*\.(dist|egg)-info/.*
          | (_?pytest|pluggy|unittest|gradescope_utils)(\.py|/.*)
            # Java
          | junit-platform\.properties | META-INF/services/org\.junit.* | \.mvn/.*
          | org/(junit|hamcrest|assertj|opentest4j)/.*
            # C and C++
          | (gtest|gmock|catch2)/.* | catch(_amalgamated)?\.[hc]pp | unity(_internals|_config)?\.[ch]
            # JavaScript
          | package\.json | (jest|babel)\.config\.\w+ | \.babelrc(\.\w+)?
          | (__mocks__|__snapshots__|node_modules/@?jest[^/]*)/.*
            # Rust
          | \.cargo/.* | \.config/nextest\.toml
        )$"
    )
    .is_match(name)
}

/// `tests` holds the course's test files, by their paths from the working folder.
pub fn remove_interfering(program: &mut Program, tests: &Files, expects: impl Fn(&str) -> bool) {
    let Program { files, main, recipe: Recipe { layout, .. } } = program;
    let is_about_tests = |name: &str| regex!(r"(?i)test|spec").is_match(name);
    let sources = Vec::from_iter(tests.keys().filter(|name| languages::of_file(name).is_some()));
    let names: BTreeSet<&str> =
        sources.iter().map(|it| path::name(it)).filter(|it| is_about_tests(it)).collect();
    let modules: BTreeSet<&str> = sources.iter().map(|name| module(name)).collect();
    let mut folders: BTreeSet<&str> =
        sources.iter().flat_map(|it| path::ancestors(path::folder(it))).collect();
    folders.retain(|folder| {
        is_about_tests(path::name(folder.trim_end_matches('/')))
            && !main.starts_with(&format!("{}{folder}", layout.folder))
    });
    let interferes = |name: &str| {
        let is_in_tests =
            languages::is_source(name) && folders.iter().any(|it| name.starts_with(it));
        // A package or a compiled module would be imported in place of a file of the same name.
        let has_priority =
            path::name(name) == "__init__.py" || path::has_extension(name, &["so", "pyd"]);
        belongs_to_a_framework(name)
            || name.starts_with(&format!("{OWN_FOLDER}/"))
            || (has_priority && modules.contains(module(name)))
            || (is_in_tests && (has_priority || !expects(name)))
            || (names.contains(path::name(name)) && !expects(name))
    };
    files.retain(|name, _| {
        name == main
            || layout.support.contains(name)
            || !interferes(name.strip_prefix(&layout.folder).unwrap_or(name))
    });
}

/// The path by which a file is imported.
fn module(name: &str) -> &str {
    let (folder, own) = path::split(name);
    match own {
        "__init__.py" => folder.trim_end_matches('/'),
        _ => &name[..folder.len() + own.find('.').unwrap_or(own.len())],
    }
}
