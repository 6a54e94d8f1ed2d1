//! Recognises virtual environments and build caches by their contents, under any name.

use std::collections::BTreeSet;

use super::entry::DirEntry;
use crate::languages::heuristics::{ENVIRONMENT_MARKERS, METADATA_FOLDER, is_environment_file};
use crate::model::{FilePattern, glob_matches, has_wildcards, path};

/// Removes the files of such folders from `files`, and returns the folders' names.
pub fn remove(files: &mut Vec<&DirEntry>, required: &[FilePattern]) -> BTreeSet<String> {
    // A `shared` folder may also contain the student's files. A `whole` one is all generated.
    let (mut shared, mut whole) = (BTreeSet::new(), BTreeSet::new());
    for &entry in files.iter() {
        let file = entry.path.as_str();
        shared.extend(ENVIRONMENT_MARKERS.iter().find_map(|marker| path::strip_tail(file, marker)));
        whole.extend(path::strip_tail(path::folder(file), METADATA_FOLDER));
        whole.extend(path::strip_tail(file, "CACHEDIR.TAG"));
    }
    whole.retain(|folder| !folder.is_empty() && !shared.contains(folder));
    // Some beginners' editors save new files inside the environment.
    let is_required = |file: &str| {
        let mut choices = required.iter().flat_map(FilePattern::choices);
        choices.any(|it| !has_wildcards(it) && glob_matches(path::name(it), path::name(file)))
    };
    let is_part = |file: &str, folder: &str| {
        let rest = &file[folder.len()..];
        let is_saved_there = || rest.matches('/').count() <= 1 && is_required(file);
        let is_in_part = shared.contains(folder) && is_environment_file(rest);
        (whole.contains(folder) || is_in_part) && !is_saved_there()
    };
    files.retain(|entry| {
        !path::ancestors(path::folder(&entry.path)).any(|folder| is_part(&entry.path, folder))
    });
    let name = |folder: &&str| match folder.strip_suffix('/') {
        Some(folder) => path::name(folder).to_owned(),
        None => ENVIRONMENT_MARKERS[0].to_owned(),
    };
    shared.iter().chain(&whole).map(name).collect()
}
