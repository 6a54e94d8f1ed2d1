//! Lists a folder. A student's links are never followed, because they could point to the answers.

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use super::entry::{Body, DirEntry};
use super::name::is_ignored;
use super::work::ReadError;
use crate::model::glob_matches;
use crate::results::ResultsDir;

#[derive(Clone, Copy, PartialEq)]
pub enum FolderKind {
    /// The instructor's folder of submissions. Links at its top level are followed.
    Class,
    Student,
}

pub fn list(root: &Path, kind: FolderKind) -> io::Result<Vec<DirEntry>> {
    let is_results = |path: &Path| ResultsDir::new(path).is_initialized();
    let is_class = kind == FolderKind::Class;
    let (mut entries, holds_results) = (Vec::new(), is_class && is_results(root));
    for child in root.read_dir()? {
        let child = child?;
        let (path, name) = (child.path(), text(&child.file_name()));
        // `--out` may be the folder of submissions itself.
        let is_output =
            holds_results && ResultsDir::OUTPUT.iter().any(|it| glob_matches(it, &name));
        if is_output || is_results(&path) || (is_class && name == "venv") {
            entries.push(DirEntry { path: name, body: Body::Ignored });
        } else {
            walk(&path, name, is_class, &mut entries);
        }
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

/// Decodes a file name. Archives unpacked from other systems can leave names that are not UTF-8.
pub fn text(name: &OsStr) -> String {
    crate::encoding::guess(name.as_encoded_bytes()).into_owned()
}

fn walk(root: &Path, name: String, follow: bool, entries: &mut Vec<DirEntry>) {
    let inner = |path: &Path| {
        let components = path.strip_prefix(root).into_iter().flatten();
        components.fold(name.clone(), |path, next| path + "/" + &text(next))
    };
    let mut walk = walkdir::WalkDir::new(root).follow_root_links(follow).into_iter();
    while let Some(found) = walk.next() {
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                let path = inner(error.path().unwrap_or(root));
                let error = error.into_io_error().unwrap_or_else(|| io::Error::other("link loop"));
                entries.push(DirEntry { path, body: Body::Unreadable(error.into()) });
                continue;
            }
        };
        let (kind, followed) = (found.file_type(), follow && found.depth() == 0);
        let is_folder = kind.is_dir() || followed && root.is_dir();
        let body = if is_ignored(&found.file_name().to_string_lossy()) {
            if is_folder {
                walk.skip_current_dir();
            }
            Body::Ignored
        } else if is_folder {
            Body::Folder
        } else if kind.is_file() || followed && root.is_file() {
            Body::Disk(found.path().to_owned())
        } else if kind.is_symlink() {
            Body::Unreadable(ReadError::link())
        } else {
            Body::Unreadable(ReadError::special())
        };
        entries.push(DirEntry { path: inner(found.path()), body });
    }
}
