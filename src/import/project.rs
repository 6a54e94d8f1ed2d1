//! Reads the files of a repository or an autograder, from a folder or a zip, with size limits.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;

use super::input::{MAX_DATA_MIB, MAX_DEPTH, MAX_ENTRIES, MAX_FOLDER_MIB, read_limited};
use crate::config::helpers::{normalize_path, subfolder};
use crate::diag::{Diagnostic, Result};
use crate::encoding;
use crate::model::{Blob, Files};

/// What tools leave in a project. Of the other hidden files, only [`HIDDEN_SETTINGS`] are read.
const IGNORED: [&str; 5] = ["__MACOSX", "__pycache__", "node_modules", "venv", "Thumbs.db"];
const HIDDEN_SETTINGS: [&str; 2] = [".babelrc", ".pytest."];

#[derive(Default)]
pub struct Project {
    /// The folder or the zip, for messages.
    pub name: String,
    pub files: Files,
    /// The files that were not read, each with the reason.
    pub unread: Vec<String>,
    size: u64,
}

impl Project {
    pub fn of_folder(root: &Path) -> Result<Self> {
        let mut project = Self { name: root.display().to_string(), ..Self::default() };
        let real_root = root.canonicalize().map_err(|it| Diagnostic::unreadable(root, it))?;
        // An earlier import into this folder, or into one below it, is no part of the project.
        let is_course_part = |entry: &DirEntry| {
            ["rubrics", "testcases", "reference"].iter().any(|it| entry.file_name() == *it)
                && ["rubrics", "testcases"]
                    .iter()
                    .all(|it| entry.path().with_file_name(it).is_dir())
        };
        let is_wanted = |entry: &DirEntry| {
            let is_environment = entry.path().join("pyvenv.cfg").exists();
            !(is_ignored(&entry.file_name().to_string_lossy())
                || is_environment
                || is_course_part(entry))
        };
        let walk = WalkDir::new(root).min_depth(1).max_depth(MAX_DEPTH).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_wanted) {
            let entry = entry.map_err(|error| {
                let path = error.path().unwrap_or(root).to_owned();
                Diagnostic::unreadable(&path, error)
            })?;
            let path = entry.path();
            let name = normalize_path(&path.strip_prefix(root).unwrap_or(path).to_string_lossy());
            if entry.file_type().is_dir() {
                continue;
            } else if !path.is_file()
                || !path.canonicalize().is_ok_and(|it| it.starts_with(&real_root))
            {
                project
                    .unread
                    .push(format!("{name}: it is neither a file nor a link to one in the folder"));
            } else if path.metadata().is_ok_and(|it| it.len() > MAX_DATA_MIB << 20) {
                project.unread.push(format!("{name}: it is larger than {MAX_DATA_MIB} MiB"));
            } else {
                project.add(name, read_limited(path, MAX_DATA_MIB)?)?;
            }
        }
        Ok(project)
    }

    pub fn of_zip(path: &Path, mut archive: ZipArchive<File>) -> Result<Self> {
        let mut project = Self { name: path.display().to_string(), ..Self::default() };
        let damaged = |why: String| {
            let help = "make the zip again without a password, or import its folder";
            Diagnostic::new(format!("the zip can't be read: {why}"), help).in_file(path.display())
        };
        for index in 0..archive.len() {
            let member = archive.by_index(index).map_err(|it| damaged(it.to_string()))?;
            let stated = encoding::guess(member.name_raw()).into_owned();
            let name = normalize_path(&stated);
            if stated.ends_with(['/', '\\'])
                || name.split('/').any(|it| it != ".." && is_ignored(it))
            {
                continue;
            } else if member.is_symlink() || member.size() > MAX_DATA_MIB << 20 {
                project
                    .unread
                    .push(format!("{name}: it is a link, or larger than {MAX_DATA_MIB} MiB"));
            } else {
                let mut bytes = Vec::new();
                let read = member.take(MAX_DATA_MIB << 20).read_to_end(&mut bytes);
                read.map_err(|error| damaged(format!("{name}: {error}")))?;
                project.add(name, bytes)?;
            }
        }
        Ok(project)
    }

    fn add(&mut self, name: String, bytes: Vec<u8>) -> Result<()> {
        self.size += bytes.len() as u64;
        if self.size > MAX_FOLDER_MIB << 20 || self.files.len() >= MAX_ENTRIES {
            let message = format!("more than {MAX_ENTRIES} files or {MAX_FOLDER_MIB} MiB");
            let help = "remove the files that the tests don't need";
            return Err(Diagnostic::new(message, help).in_file(&self.name));
        }
        if name.split('/').any(|it| ["", ".."].contains(&it) || it.contains([':', '\0'])) {
            self.unread.push(format!("{name}: its path is not a plain one inside the folder"));
        } else {
            self.files.insert(name, Blob::new(bytes));
        }
        Ok(())
    }

    /// The part of the project that is in `folder`, which ends with `/` or is empty.
    pub fn below(self, folder: &str) -> Self {
        let name = format!("{}/{folder}", self.name.trim_end_matches('/'));
        let name = name.trim_end_matches('/').to_owned();
        Self { files: subfolder(&self.files, folder), name, ..self }
    }

    /// The text of a file with LF line endings, or the empty string if there is no such file.
    pub fn text(&self, name: &str) -> String {
        let text = self.files.get(name).map_or(Cow::Borrowed(""), |bytes| encoding::guess(bytes));
        text.replace("\r\n", "\n")
    }

    pub fn error(&self, file: &str, message: impl Into<String>, help: &str) -> Diagnostic {
        Diagnostic::new(message, help)
            .in_file(format!("{}/{file}", self.name).trim_end_matches('/'))
    }
}

pub fn is_ignored(name: &str) -> bool {
    let is_hidden = name.starts_with('.') && !HIDDEN_SETTINGS.iter().any(|it| name.starts_with(it));
    is_hidden || IGNORED.contains(&name) || name.ends_with(".pyc")
}
