//! Follows `#include` lines among a set of files, without running the preprocessor.

use std::collections::BTreeSet;

use crate::languages::scan::{Include, includes};
use crate::model::{Files, path};

/// Whether the path is that of a test framework's header.
pub fn is_framework(name: &str) -> bool {
    regex::regex!(r"(^|/)((gtest|gmock|catch2)/|catch(_amalgamated)?\.hpp$|unity\w*\.h$)")
        .is_match(name)
}

/// Whether the source itself includes a test framework's header.
pub fn uses_framework(source: &[u8]) -> bool {
    includes(source).any(|it| is_framework(&it.name))
}

/// The files that a line may mean. Which one it does depends on the compiler's options.
pub fn candidates<'a>(include: &Include, files: &'a Files) -> impl Iterator<Item = &'a String> {
    let tail = include.name.rsplit("./").next().unwrap_or_default().to_owned();
    files.keys().filter(move |name| path::strip_tail(name, &tail).is_some())
}

/// All that one source file includes, directly or not.
#[derive(Default)]
pub struct Closure {
    pub files: BTreeSet<String>,
    /// The lines that name none of the files, other than those within a framework's own headers.
    pub unresolved: BTreeSet<Include>,
    pub has_framework: bool,
}

pub fn closure(files: &Files, start: &str) -> Closure {
    let mut closure = Closure::default();
    let mut unread = vec![(start, false)];
    while let Some((file, in_framework)) = unread.pop() {
        for include in files.get(file).into_iter().flat_map(|source| includes(source)) {
            let found: Vec<&String> =
                candidates(&include, files).filter(|it| *it != start).collect();
            let in_framework = in_framework || is_framework(&include.name);
            closure.has_framework |= in_framework;
            let new = found.iter().filter(|name| closure.files.insert((**name).clone()));
            unread.extend(new.map(|name| (name.as_str(), in_framework)));
            if found.is_empty() && !in_framework {
                closure.unresolved.insert(include);
            }
        }
    }
    closure
}
