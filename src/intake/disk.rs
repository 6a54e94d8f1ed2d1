//! Lists a folder. A student's links are never followed: they could lead to the answers.

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use super::entry::{Body, Entry, fault};
use super::name::{fits, is_clutter};
use super::work::Unread;

/// What `grade` writes, where its `--out` is the folder of submissions itself.
const OUTPUT: [&str; 6] =
    ["feedback", "marks", "index.html", "results.json", "gradebook*.csv", "similarity.json"];

/// What the folder being listed is.
#[derive(Clone, Copy, PartialEq)]
pub enum Folder {
    /// The instructor's, so links at its top are followed.
    Class,
    Student,
}

pub fn list(root: &Path, folder: Folder) -> io::Result<Vec<Entry>> {
    let (mut entries, holds_results) = (Vec::new(), folder == Folder::Class && is_results(root));
    for child in root.read_dir()? {
        let child = child?;
        let (path, name) = (child.path(), text(&child.file_name()));
        let is_output = holds_results && OUTPUT.iter().any(|pattern| fits(pattern, &name));
        if is_output || is_results(&path) || (folder == Folder::Class && name == "venv") {
            entries.push(Entry { path: name, body: Body::Clutter });
        } else {
            walk(&path, name, folder == Folder::Class, &mut entries);
        }
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

/// A name as text. One that is not UTF-8 comes of unpacking an archive from another system.
pub fn text(name: &OsStr) -> String {
    crate::encoding::guess(name.as_encoded_bytes()).into_owned()
}

/// Whether an earlier run wrote its results here.
fn is_results(path: &Path) -> bool {
    path.join(".markwell").is_dir()
}

fn walk(root: &Path, name: String, follow: bool, entries: &mut Vec<Entry>) {
    let inner = |path: &Path| {
        let steps = path.strip_prefix(root).into_iter().flatten();
        steps.fold(name.clone(), |path, step| path + "/" + &text(step))
    };
    let mut walk = walkdir::WalkDir::new(root).follow_root_links(follow).into_iter();
    while let Some(found) = walk.next() {
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                let path = inner(error.path().unwrap_or(root));
                let error = error.into_io_error().unwrap_or_else(|| io::Error::other("a loop"));
                entries.push(Entry { path, body: Body::Unread(fault(error)) });
                continue;
            }
        };
        let (kind, followed) = (found.file_type(), follow && found.depth() == 0);
        let is_folder = kind.is_dir() || followed && root.is_dir();
        let body = if is_clutter(&found.file_name().to_string_lossy()) {
            if is_folder {
                walk.skip_current_dir();
            }
            Body::Clutter
        } else if is_folder {
            Body::Folder
        } else if kind.is_file() || followed && root.is_file() {
            Body::Disk(found.path().to_owned())
        } else if kind.is_symlink() {
            Body::Unread(Unread::link())
        } else {
            Body::Unread(Unread::special())
        };
        entries.push(Entry { path: inner(found.path()), body });
    }
}
