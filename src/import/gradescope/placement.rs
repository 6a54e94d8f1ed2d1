//! Finds the folder in which the tests expect each of the student's files.
//!
//! Some autograders copy a submission into a package, even over their own `solution/`. Tests that
//! import it from there must get the student's file, and never the instructor's.

use std::collections::BTreeSet;

use regex::regex;

use crate::import::draft::Draft;
use crate::import::project::Project;
use crate::import::unit::discovery::is_module;
use crate::model::path;

/// Renames those of `own` that `tests` import from one package only, in the reference too.
pub fn move_to_packages(
    project: &Project,
    tests: &[String],
    own: &mut [String],
    draft: &mut Draft,
) {
    let modules = Vec::from_iter(tests.iter().flat_map(|name| imported(&project.text(name))));
    for name in own.iter_mut().filter(|it| is_module(it) && !it.contains('/')) {
        let folders = modules.iter().filter_map(|it| path::strip_tail(it, path::stem(name)));
        let folders = Vec::from_iter(BTreeSet::from_iter(folders));
        let [folder] = folders[..] else { continue };
        if folder.is_empty() || folder.starts_with('/') {
            continue;
        }
        let moved = format!("{folder}{name}");
        draft.note(format!(
            "the tests import {name} from {folder}, so the student's file goes there"
        ));
        if let Some(contents) = draft.reference.remove(name) {
            draft.reference.insert(moved.clone(), contents);
        }
        *name = moved;
    }
}

/// The modules that a file may import, with `/` in place of each dot.
fn imported(source: &str) -> Vec<String> {
    let statement = regex!(r"(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([\w., \t]+)");
    let mut modules = Vec::new();
    for found in statement.captures_iter(source) {
        let names = found[2].split(',').filter_map(|it| it.split_whitespace().next());
        match found.get(1).map(|it| it.as_str()) {
            None => modules.extend(names.map(String::from)),
            Some(from) => {
                // `from calc import calc` names a function of the file.
                let members = names.filter(|it| Some(*it) != from.rsplit('.').next());
                modules.extend(members.map(|it| format!("{from}.{it}")).chain([from.to_owned()]));
            }
        }
    }
    modules.iter().map(|it| it.replace('.', "/")).collect()
}
