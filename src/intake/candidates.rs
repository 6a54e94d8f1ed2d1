//! Narrows down the files that could be the program. Each `drop_` function returns the files that
//! it dropped without being sure, so that the choice can be recorded as a guess.

use super::name;
use super::work::Work;
use crate::languages::{self, heuristics};
use crate::model::path;
use crate::model::text::words;

/// Folders that contain something other than the program itself.
const SECONDARY_FOLDERS: [&str; 5] = ["test", "tests", "examples", "doc", "docs"];

/// With more files than this, none are compared with each other, because the cost is quadratic.
pub const MAX_CANDIDATES: usize = 100;

/// Removes and returns the paths that `should_drop` selects, unless that would leave none.
pub fn drop_unless_all(paths: &mut Vec<String>, should_drop: impl Fn(&str) -> bool) -> Vec<String> {
    if paths.len() < 2 || paths.iter().all(|path| should_drop(path)) {
        return Vec::new();
    }
    paths.extract_if(.., |path| should_drop(path)).collect()
}

/// Drops the files in folders of earlier versions, build output, tests or examples.
pub fn drop_secondary_folders(paths: &mut Vec<String>) -> Vec<String> {
    let shared = path::ancestors(paths.first().map_or("", |first| path::folder(first)))
        .find(|folder| paths.iter().all(|path| path.starts_with(folder)))
        .map_or(0, str::len);
    let mut dropped = drop_unless_all(paths, |file| {
        let folder = path::folder(&file[shared..]);
        path::is_backup(folder)
            || path::is_output_folder(folder)
            || folder.to_lowercase().split('/').any(|it| SECONDARY_FOLDERS.contains(&it))
    });
    // A student may have continued working in a copy.
    dropped.retain(|file| words(path::folder(&file[shared..])).iter().any(|word| word == "copy"));
    dropped
}

/// From the files that match a pattern, drops tests, earlier versions and imported modules.
pub fn drop_helpers(work: &Work, paths: &mut Vec<String>) -> Vec<String> {
    if paths.len() > MAX_CANDIDATES {
        return Vec::new();
    }
    let is_code = paths.iter().all(|path| languages::is_source(path));
    let all = paths.clone();
    drop_unless_all(paths, |path| {
        let stem = path::stem(path);
        let is_named_after = |other: &String| {
            name::match_stem(stem, path::stem(other)) == Some(name::NameMatch::Secondary)
        };
        is_code
            && (languages::infos().any(|it| it.tool_files.contains(&path::name(path)))
                || all.iter().any(is_named_after)
                || (name::is_secondary(path)
                    && heuristics::uses_test_framework(&work.source(path))))
    });
    let has_main = |path: &str| heuristics::has_main(&work.source(path));
    let needs_main = |path: &str| languages::of_file(path).is_some_and(|it| it.info().is_compiled);
    drop_unless_all(paths, |path| needs_main(path) && !has_main(path));
    let all = paths.clone();
    let mut dropped =
        drop_unless_all(paths, |path| all.iter().any(|user| work.imports(user, path)));
    dropped.retain(|path| has_main(path));
    dropped.extend(drop_unless_all(paths, |path| is_code && name::is_secondary(path)));
    dropped
}
