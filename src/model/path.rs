//! The paths of submitted files.
//!
//! A folder is written with a final `/`, and the top folder is the empty string.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

const OUTPUT_FOLDERS: &[&str] =
    &["bin", "build", "debug", "dist", "obj", "objs", "out", "release", "target", "x64"];

/// Words that mark a file or a folder as an earlier version.
const BACKUP_WORDS: &[&str] =
    &["backup", "backups", "bak", "copy", "draft", "old", "orig", "starter", "template"];

/// The folder, and the file's own name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

pub fn folder(path: &str) -> &str {
    split(path).0
}

pub fn name(path: &str) -> &str {
    split(path).1
}

/// The file's own name up to its last dot, and what follows the dot.
pub fn stem_and_extension(path: &str) -> (&str, &str) {
    let name = name(path);
    name.rsplit_once('.').unwrap_or((name, ""))
}

pub fn stem(path: &str) -> &str {
    stem_and_extension(path).0
}

/// The folder that holds `folder`. The top folder has none.
pub fn parent(folder: &str) -> Option<&str> {
    folder.strip_suffix('/').map(self::folder)
}

/// `folder` and each folder above it, ending with the top.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| parent(folder))
}

/// `path` without its last components, if those are `tail`.
pub fn strip_tail<'a>(path: &'a str, tail: &str) -> Option<&'a str> {
    path.strip_suffix(tail).filter(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// The relative path to a file or a folder from `folder`.
pub fn relative(path: &str, folder: &str) -> String {
    let below = |(up, ancestor)| Some("../".repeat(up) + path.strip_prefix(ancestor)?);
    let found = ancestors(folder).enumerate().find_map(below).unwrap_or_default();
    if found.is_empty() { ".".to_owned() } else { found }
}

/// The system's path for `folder`, if `top` is that of the top folder.
pub fn native(top: &Path, folder: &str) -> PathBuf {
    folder.split_terminator('/').fold(top.to_owned(), |path, name| path.join(name))
}

/// A pattern for paths, in which only `**` matches a `/`.
pub fn glob(pattern: &str) -> Result<GlobMatcher, globset::Error> {
    Ok(GlobBuilder::new(pattern).literal_separator(true).build()?.compile_matcher())
}

pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    is_among(stem_and_extension(path).1, extensions)
}

/// Whether a component of `folder` is one where build tools usually write.
pub fn is_output_folder(folder: &str) -> bool {
    folder.split('/').any(|it| is_among(it, OUTPUT_FOLDERS) || it.starts_with("cmake-build"))
}

/// Whether a name or a path has a word such as `old` or `backup`.
pub fn is_backup(path: &str) -> bool {
    path.split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, BACKUP_WORDS))
}

/// Ignores letter case.
pub fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| word.eq_ignore_ascii_case(known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_path_goes_up_only_as_far_as_needed() {
        assert_eq!(relative("p/lib/x.jar", "p/src/uni/"), "../../lib/x.jar");
        assert_eq!([relative("src/a.c", "src/"), relative("src/", "src/")], ["a.c", "."]);
        assert_eq!(relative("src2/a.c", "src/"), "../src2/a.c");
    }
}
