//! Divides the files that a suite names into those that visible tests see, and the rest.

use regex::regex;

use crate::config::helpers;
use crate::languages;
use crate::model::{Blob, Files, path};

/// The files of the visible tests, and all the files.
pub fn sort(visible: Files, hidden: Files) -> (Files, Files) {
    let mut all: Files = visible.into_iter().chain(hidden.clone()).collect();
    let sources =
        Vec::from_iter(all.keys().filter(|name| languages::of_file(name).is_some()).cloned());
    // A folder of tests also has what editors and earlier runs left, which may repeat a hidden test.
    let left_over = regex!(r"(\.(class|o|obj|pyc|swp|bak|orig)|~)$");
    all.retain(|name, _| {
        let is_copy = left_over.is_match(name) && sources.iter().any(|it| base(it) == base(name));
        !is_copy && !name.contains(".pytest_cache/")
    });
    for (_, source) in all.iter_mut().filter(|(name, _)| languages::is_source(name)) {
        *source = helpers::normalize_text(source.clone());
        if !source.contains(&b'\n') {
            *source = Blob::new(Vec::from_iter(
                source.iter().map(|&it| if it == b'\r' { b'\n' } else { it }),
            ));
        }
    }
    let is_hidden = |name: &str| {
        let snapshot_of = path::name(name).strip_suffix(".snap");
        hidden.keys().any(|it| it == name || Some(path::name(it)) == snapshot_of)
    };
    let visible = all.clone().into_iter().filter(|(name, _)| !is_hidden(name)).collect();
    (visible, all)
}

/// `Test` for `Test.java`, `Test$1.class` and `.Test.java.swp`.
fn base(name: &str) -> &str {
    path::name(name).trim_start_matches('.').split(['.', '$']).next().unwrap_or_default()
}
