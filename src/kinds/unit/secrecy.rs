//! Takes hidden tests out of the files that visible tests run with, and that a kit has.

use std::collections::BTreeSet;

use super::reference::{Found, Reference};
use crate::encoding;
use crate::frameworks::log::Test;
use crate::languages::scan::words;
use crate::model::text::listed;
use crate::model::{Blob, Files, path};

/// The files that visible tests may see. `tests` are those of the suite's visible files. If the
/// others do not work without the hidden ones, they become hidden too, with a warning.
pub fn separate(reference: &Reference, tests: &mut [Found], warnings: &mut Vec<String>) -> Files {
    let mixed: BTreeSet<String> =
        tests.iter().filter(|it| it.0.hidden).map(|it| it.0.file.clone()).collect();
    if mixed.is_empty() {
        return reference.suite.visible.clone();
    }
    let mut hidden_too = Vec::new();
    let mut files = Files::new();
    let steps: [&dyn Fn(&Test) -> bool; 3] =
        [&|_| false, &|test| mixed.contains(&test.file), &|_| true];
    for must_hide in steps {
        for (test, _) in tests.iter_mut().filter(|(test, _)| !test.hidden && must_hide(test)) {
            test.hidden = true;
            hidden_too.push(test.name.clone());
        }
        if let Some(found) = without_hidden(reference, tests, &mixed) {
            files = found;
            break;
        }
    }
    if !hidden_too.is_empty() {
        warnings.push(format!(
            "these tests are hidden too, since they can't be separated from the hidden tests beside \
             them: {}. Move the hidden tests to a file in `hidden_tests`",
            listed(hidden_too.iter().map(String::as_str), 5)
        ));
    }
    files
}

/// The visible files without the hidden tests, if the reference then runs exactly the other tests,
/// with the same results.
fn without_hidden(
    reference: &Reference,
    tests: &[Found],
    mixed: &BTreeSet<String>,
) -> Option<Files> {
    let visible = Vec::from_iter(tests.iter().filter(|(test, _)| !test.hidden));
    let mut files = reference.suite.visible.clone();
    if visible.is_empty() {
        return Some(Files::new());
    }
    let has_visible = |file: &str| visible.iter().any(|(test, _)| test.file == file);
    for file in mixed {
        let source = files.remove(file)?;
        let names_it =
            |other: &Blob| words(&encoding::guess(other)).any(|it| it == path::stem(file));
        if has_visible(file)
            || files.iter().any(|(name, other)| has_visible(name) && names_it(other))
        {
            let hidden =
                tests.iter().map(|(test, _)| test).filter(|it| it.hidden && it.file == *file);
            let rest =
                reference.suite.framework.without_tests(file, &source, &Vec::from_iter(hidden))?;
            files.insert(file.clone(), Blob::new(rest));
        }
    }
    let mut run = reference.suite.framework.test_files(&files);
    run.retain(|file| has_visible(file));
    let found = reference.tests(&files, &run).ok()?;
    let key = |(test, status): &Found| (test.file.clone(), test.id.clone(), *status);
    (BTreeSet::from_iter(found.iter().map(key)) == visible.into_iter().map(key).collect())
        .then_some(files)
}
