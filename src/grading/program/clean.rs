//! Removes what earlier builds and runs left among a student's files.

use std::collections::BTreeSet;

use regex::regex;

use crate::course::Suite;
use crate::languages::{self, file_types};
use crate::model::{Layout, Program, Recipe, path};

/// A file that a case expects must be written by that run.
pub fn remove_expected_files(program: &mut Program, suite: &Suite) {
    let expected = suite.cases.iter().flat_map(|case| &case.job.collect);
    for name in expected.collect::<BTreeSet<_>>() {
        program.files.retain(|own, _| {
            let place = path::strip_tail(own, name);
            *own == program.main || !place.is_some_and(|place| program.main.starts_with(place))
        });
    }
}

/// Removes files that a build could mistake for its own output. Support files stay.
pub fn remove_build_products(program: &mut Program) {
    let recipe = &program.recipe;
    let commands = recipe.command_text();
    let builds = languages::get(recipe.language).info().is_compiled
        || recipe.build.is_some()
        || commands.split_whitespace().any(|word| word == "make");
    let targets = if builds && !commands.is_empty() { targets(program) } else { BTreeSet::new() };
    let Program { files, main, recipe: Recipe { layout, .. } } = program;
    let is_stale = |name: &str, contents: &[u8]| {
        if languages::is_source(name) || languages::is_build_file(name) {
            false
        } else if builds || !commands.is_empty() {
            languages::is_build_product(name, contents)
                || targets.contains(name)
                || (builds && !commands.is_empty() && is_tool_state(name, contents, main, layout))
        } else {
            file_types::is_bytecode_cache(name)
        }
    };
    files.retain(|name, blob| {
        name == main || layout.support.contains(name) || !is_stale(name, blob)
    });
}

/// The paths that the commands and the makefiles say they write.
fn targets(program: &Program) -> BTreeSet<String> {
    let working_folder = &program.recipe.layout.folder;
    let mut scripts = vec![(working_folder.as_str(), program.recipe.command_text())];
    let mut targets = BTreeSet::from([format!("{working_folder}a.out")]);
    for (name, contents) in &program.files {
        if languages::is_makefile(name) {
            scripts.push((path::folder(name), String::from_utf8_lossy(contents).into_owned()));
        } else if languages::is_source(name) && !languages::is_header(name) {
            // Make's built-in rules build `a` from `a.c`.
            targets.insert(format!("{}{}", path::folder(name), path::stem(name)));
        }
    }
    let make_rule = regex!(r"(?m)^([\w./ -]+):(?:[^=\n].*)?\n\t");
    let output_option = regex!(r"\s-o\s*([\w./-]+)");
    for (folder, script) in scripts {
        for found in make_rule.captures_iter(&script).chain(output_option.captures_iter(&script)) {
            let names = found[1].split_whitespace().map(|name| name.trim_start_matches("./"));
            targets.extend(names.map(|name| format!("{folder}{name}")));
        }
    }
    targets
}

/// Whether a build tool keeps the file between builds. It names paths of another machine.
fn is_tool_state(name: &str, contents: &[u8], main: &str, layout: &Layout) -> bool {
    let below = path::folder(name).strip_prefix(&layout.folder).unwrap_or_default();
    let is_dependency_list =
        path::has_extension(name, &["d"]) && String::from_utf8_lossy(contents).contains(".o:");
    let is_output = path::is_output_folder(below.split('/').next().unwrap_or_default())
        && !main.starts_with(path::folder(name))
        && !path::has_extension(name, &["sh", "mk"]);
    is_dependency_list || is_output || path::name(name) == "CMakeCache.txt"
}
