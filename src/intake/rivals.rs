//! Narrows down the files that could be the program. Each function gives back those that it
//! dropped without being sure, so that the choice is recorded as a guess.

use super::name::{self, split, stem_and_extension};
use super::work::Work;
use crate::model::{Language, path};

/// Folders that hold something other than the program itself.
const SIDE_FOLDERS: [&str; 5] = ["test", "tests", "examples", "doc", "docs"];
/// Files that Python's own tools look for.
const TOOL_FILES: [&str; 3] = ["__init__.py", "setup.py", "conftest.py"];
const TEST_LIBRARIES: [&str; 4] = ["import unittest", "import pytest", "org.junit", "gtest/"];

/// Among more files than this, none is compared with the others: the cost grows as their square.
pub const MAX_RIVALS: usize = 100;

/// Takes out the paths that `is_spare` selects, unless that would leave none, and gives them.
pub fn drop_unless_all(paths: &mut Vec<String>, is_spare: impl Fn(&str) -> bool) -> Vec<String> {
    if paths.len() < 2 || paths.iter().all(|path| is_spare(path)) {
        return Vec::new();
    }
    paths.extract_if(.., |path| is_spare(path)).collect()
}

/// Drops the files in folders of earlier versions, build output, tests or examples.
pub fn drop_side_folders(paths: &mut Vec<String>) -> Vec<String> {
    let shared = path::ancestors(paths.first().map_or("", |first| split(first).0))
        .find(|folder| paths.iter().all(|path| path.starts_with(folder)))
        .map_or(0, str::len);
    let mut dropped = drop_unless_all(paths, |file| {
        let folder = split(&file[shared..]).0;
        path::is_backup(folder)
            || path::is_output_folder(folder)
            || folder.to_lowercase().split('/').any(|step| SIDE_FOLDERS.contains(&step))
    });
    // Students also go on working in a copy.
    dropped.retain(|file| name::words(split(&file[shared..]).0).iter().any(|word| word == "copy"));
    dropped
}

/// Drops, from the files that fit a pattern, the tests, the earlier versions and the modules that
/// the others import.
pub fn drop_helpers(work: &Work, paths: &mut Vec<String>) -> Vec<String> {
    if paths.len() > MAX_RIVALS {
        return Vec::new();
    }
    let has = |path: &str, signs: &[&str]| {
        let source = work.source(path);
        signs.iter().any(|sign| source.contains(sign))
    };
    let is_code = paths.iter().all(|path| path::is_source(path));
    let all = paths.clone();
    drop_unless_all(paths, |path| {
        let stem = stem_and_extension(path).0;
        let is_named_after = |other: &String| {
            name::likeness(stem, stem_and_extension(other).0) == Some(name::Likeness::Aside)
        };
        is_code
            && (TOOL_FILES.contains(&split(path).1)
                || all.iter().any(is_named_after)
                || (name::is_aside(path) && has(path, &TEST_LIBRARIES)))
    });
    let starts = |path: &str| has(path, &["__main__", "main(", "main ("]);
    let needs_main = |path: &str| {
        matches!(
            Language::of_file(path),
            Some(Language::C | Language::Cpp | Language::Java | Language::Rust)
        )
    };
    drop_unless_all(paths, |path| needs_main(path) && !starts(path));
    let all = paths.clone();
    let mut dropped =
        drop_unless_all(paths, |path| all.iter().any(|user| work.imports(user, path)));
    dropped.retain(|path| starts(path));
    dropped.extend(drop_unless_all(paths, |path| is_code && name::is_aside(path)));
    dropped
}
