//! Recognises Python virtual environments and Cargo's output by their contents, under any name.

use std::collections::BTreeSet;

use super::entry::DirEntry;
use crate::model::{FilePattern, glob_matches, has_wildcards, path};

/// Files that only a virtual environment has, by their paths within it.
const MARKERS: [&str; 4] =
    ["pyvenv.cfg", "bin/activate", "Scripts/activate", "Scripts/activate.bat"];

/// What belongs to the environment. A project may share its folder, as after `python -m venv .`.
const PARTS: [&str; 14] = [
    "pyvenv.cfg",
    "CACHEDIR.TAG",
    "bin/",
    "Scripts/",
    "Lib/",
    "lib/python",
    "lib/pypy",
    "lib64",
    "Include/",
    "include/python",
    "include/site/",
    "share/",
    "etc/",
    "tcl/",
];

/// Removes the files of such folders from `files`, and returns the folders' names.
pub fn remove(files: &mut Vec<&DirEntry>, required: &[FilePattern]) -> BTreeSet<String> {
    let (mut shared, mut whole) = (BTreeSet::new(), BTreeSet::new());
    for &entry in files.iter() {
        let file = entry.path.as_str();
        shared.extend(MARKERS.iter().find_map(|marker| path::strip_tail(file, marker)));
        whole.extend(path::strip_tail(path::folder(file), "conda-meta/"));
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
        let is_in_part = shared.contains(folder) && PARTS.iter().any(|part| rest.starts_with(part));
        (whole.contains(folder) || is_in_part) && !is_saved_there()
    };
    files.retain(|entry| {
        !path::ancestors(path::folder(&entry.path)).any(|folder| is_part(&entry.path, folder))
    });
    let name = |folder: &&str| match folder.strip_suffix('/') {
        Some(folder) => path::name(folder).to_owned(),
        None => MARKERS[0].to_owned(),
    };
    shared.iter().chain(&whole).map(name).collect()
}
