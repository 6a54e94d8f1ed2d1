//! Removes the student's files that could replace, extend or configure the course's tests.

use std::collections::BTreeSet;

use regex::regex;

use super::framework::OWN_FOLDER;
use crate::languages;
use crate::model::{Files, Program, path};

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
pub fn remove_interfering(program: &mut Program, tests: &Files) {
    let layout = &program.recipe.layout;
    let is_code = |name: &&String| languages::of_file(name).is_some();
    let sources = || tests.keys().filter(is_code).filter(|it| path::stem(it) != "__init__");
    let names: BTreeSet<&str> = sources().map(|name| path::name(name)).collect();
    // A package or a compiled module would be imported in place of a test file of the same name.
    let stems: BTreeSet<String> = sources()
        .map(|it| format!("{}{}{}", layout.folder, path::folder(it), path::stem(it)))
        .collect();
    let packages: BTreeSet<String> = sources()
        .flat_map(|name| path::ancestors(path::folder(name)))
        .map(|folder| format!("{}{folder}", layout.folder))
        .filter(|folder| !program.main.starts_with(folder))
        .collect();
    let own_folder = format!("{}{OWN_FOLDER}/", layout.folder);
    let interferes = |name: &str| {
        let is_package = path::name(name) == "__init__.py";
        let module = match is_package {
            true => path::folder(name).trim_end_matches('/'),
            false if path::has_extension(name, &["so", "pyd"]) => {
                &name[..path::folder(name).len() + path::name(name).find('.').unwrap_or(0)]
            }
            false => "",
        };
        belongs_to_a_framework(name.strip_prefix(&layout.folder).unwrap_or(name))
            || names.contains(path::name(name))
            || stems.contains(module)
            || (is_package && packages.contains(path::folder(name)))
            || name.starts_with(&own_folder)
    };
    let main = &program.main;
    program
        .files
        .retain(|name, _| name == main || layout.support.contains(name) || !interferes(name));
}
