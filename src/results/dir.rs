//! The layout of a results folder.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::written::WrittenList;
use crate::model::Digest;

pub(super) const MARKS: &str = "marks";
pub(super) const FEEDBACK: &str = "feedback";
pub(super) const INDEX: &str = "index.html";
pub(super) const JSON: &str = "results.json";
pub(super) const GRADEBOOK: &str = "gradebook.csv";
pub(super) const SIMILARITY: &str = "similarity.json";

/// Leaves room for a digest and the extension within a file name's limit of 255 bytes.
const MAX_STEM_BYTES: usize = 200;

/// A results folder, which may not exist yet.
#[derive(Clone)]
pub struct ResultsDir(PathBuf);

impl ResultsDir {
    /// Patterns for the visible files and folders that Markwell writes at the top level.
    pub const OUTPUT: [&str; 6] = [FEEDBACK, MARKS, INDEX, JSON, "gradebook*.csv", SIMILARITY];

    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Whether Markwell has written to this folder before.
    pub fn is_initialized(&self) -> bool {
        self.state().is_dir()
    }

    pub fn index_page(&self) -> PathBuf {
        self.join(INDEX)
    }

    /// A folder that the engine may fill as it likes.
    pub fn cache(&self) -> PathBuf {
        self.state().join("cache")
    }

    pub fn shards(&self) -> PathBuf {
        self.join("shards")
    }

    /// The folder for the demo's copy of its class.
    pub fn demo_class(&self) -> PathBuf {
        self.join("class")
    }

    pub(super) fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    /// The folder for Markwell's internal files.
    pub(super) fn state(&self) -> PathBuf {
        self.join(".markwell")
    }

    pub(super) fn run_file(&self) -> PathBuf {
        self.state().join("run.json")
    }

    pub(super) fn summary_file(&self) -> PathBuf {
        self.state().join("summary")
    }

    pub(super) fn stored_files(&self) -> PathBuf {
        self.state().join("files")
    }

    pub(super) fn stored_file(&self, digest: Digest) -> PathBuf {
        self.stored_files().join(digest.to_string())
    }

    pub(super) fn drafts_folder(&self, marker: &str) -> PathBuf {
        self.state().join("drafts").join(Digest::of(marker.as_bytes()).to_string())
    }

    pub(super) fn written(&self) -> WrittenList {
        WrittenList(self.state().join("written"))
    }

    /// Waits for the lock on the run and the reports. Dropping the file releases it.
    pub(super) fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(self.state())?;
        let path = self.state().join("lock");
        let file = File::options().create(true).append(true).read(true).open(path)?;
        match file.lock() {
            // Some network file systems have no locks. Marks are safe without one.
            Err(error) if error.kind() == io::ErrorKind::Unsupported => {
                log::debug!("no lock: {error}")
            }
            result => result?,
        }
        Ok(file)
    }
}

/// The path of a student's feedback page, relative to the results folder.
pub fn feedback_path(id: &str) -> String {
    format!("{FEEDBACK}/{}", feedback_name(id))
}

/// The file name of a student's feedback page. An id can be any text, so characters that are
/// unsafe in a path are escaped as `%XX`. Different ids get different names.
pub fn feedback_name(id: &str) -> String {
    let device = id.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let reserved = ["CON", "PRN", "AUX", "NUL"].contains(&device.as_str())
        || (device.len() == 4
            && ["COM", "LPT"].contains(&device.trim_end_matches(char::is_numeric)));
    let mut stem = String::new();
    for (at, c) in id.char_indices() {
        let unsafe_start = at == 0 && (reserved || c == '.');
        if unsafe_start || c.is_control() || r#"/\:*?"<>|%"#.contains(c) {
            stem.extend(c.to_string().bytes().map(|byte| format!("%{byte:02X}")));
        } else {
            stem.push(c);
        }
    }
    if stem.len() > MAX_STEM_BYTES || stem.is_empty() {
        stem.truncate(stem.floor_char_boundary(MAX_STEM_BYTES));
        stem += &format!("%-{:.16}", Digest::of(id.as_bytes()).to_string());
    }
    stem + ".html"
}

#[cfg(test)]
mod tests {
    use super::feedback_path;

    #[test]
    fn feedback_paths_are_unique_and_stay_in_the_folder() {
        assert_eq!(feedback_path("Zoë 李"), "feedback/Zoë 李.html");
        assert_eq!(feedback_path("../a"), "feedback/%2E.%2Fa.html");
        assert_eq!(feedback_path("con"), "feedback/%63on.html");
        assert_ne!(feedback_path("a/b"), feedback_path("a%2Fb"));
        let long = "é".repeat(300);
        assert!(feedback_path(&long).len() < 255);
        assert_ne!(feedback_path(&long), feedback_path(&format!("{long}x")));
    }
}
