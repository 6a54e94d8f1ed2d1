//! Finds a course, on disk or inside the binary, and reads its files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use include_dir::{Dir, include_dir};
use walkdir::WalkDir;

use super::{Assignment, Suite, rubric, suite, support};
use crate::config::helpers;
use crate::config::table::Document;
use crate::diag::{Diagnostic, suggest};
use crate::model::{Blob, Files};

static BUILT_IN: [(&str, Dir<'_>); 3] = [
    ("rubrics", include_dir!("$CARGO_MANIFEST_DIR/rubrics")),
    ("testcases", include_dir!("$CARGO_MANIFEST_DIR/testcases")),
    ("reference", include_dir!("$CARGO_MANIFEST_DIR/reference")),
];

const MAX_TOML_BYTES: usize = 32 << 20;
const MAX_FOLDER_BYTES: u64 = 1 << 30;
const MAX_FOLDER_FILES: usize = 50_000;

/// A course folder, or a course that is held in memory, as the built-in one is.
#[derive(Clone, Debug)]
pub struct Course {
    folder: Option<PathBuf>,
    carried: Files,
}

impl Course {
    /// The given folder; else the current one if it has `rubrics/`; else the built-in course.
    pub fn open(folder: Option<&Path>) -> Result<Self, Diagnostic> {
        match folder {
            Some(folder) if !folder.join("rubrics").is_dir() => {
                let help = "give --course the folder that holds rubrics/ and testcases/, \
                            or start one with `markwell new`";
                Err(Diagnostic::new("this is no course folder", help).in_file(folder.display()))
            }
            Some(folder) => Ok(Self { folder: Some(folder.to_owned()), carried: Files::new() }),
            None if Path::new("rubrics").is_dir() => Self::open(Some(Path::new("."))),
            None => Ok(Self::built_in()),
        }
    }

    pub fn built_in() -> Self {
        let files = BUILT_IN.iter().flat_map(|(top, folder)| {
            carried(folder).into_iter().map(move |(path, blob)| (format!("{top}/{path}"), blob))
        });
        Self::of_files(files.collect())
    }

    /// A course of files named as in a course folder, such as `rubrics/ID.toml`.
    pub fn of_files(carried: Files) -> Self {
        Self { folder: None, carried }
    }

    /// Everything under `testcases/ID/`, whether or not the assignment is valid.
    pub fn helpers(&self, id: &str) -> Result<Files, Diagnostic> {
        self.files("testcases", id)
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The folder `testcases/ID`, for a command that changes it.
    pub fn editable_testcases(&self, id: &str) -> Result<PathBuf, Diagnostic> {
        let folder = self.folder().ok_or_else(|| {
            let help = "run this in a course folder, or name one with --course";
            Diagnostic::new("the built-in course can't be changed", help)
        })?;
        let folder = folder.join("testcases").join(id);
        Ok(folder.strip_prefix(".").unwrap_or(&folder).to_owned())
    }

    pub fn ids(&self) -> Result<Vec<String>, Diagnostic> {
        let rubrics = self.files("rubrics", "")?;
        let ids = rubrics.keys().filter_map(|name| name.strip_suffix(".toml"));
        Ok(ids.filter(|id| !id.contains('/') && !id.starts_with('.')).map(String::from).collect())
    }

    pub fn load(&self, id: &str) -> Result<Assignment, Diagnostic> {
        let assignment = self.load_draft(id)?;
        if assignment.rubric.items.is_empty() {
            let document = self.document(&format!("rubrics/{id}.toml"), &assignment.rubric_file)?;
            let help = "add an `[[item]]`";
            return Err(document.root()?.error("item", "this rubric has no items", help));
        }
        Ok(assignment)
    }

    /// Like [`Self::load`], for a command that gives no marks: the rubric need have no items.
    pub fn load_draft(&self, id: &str) -> Result<Assignment, Diagnostic> {
        let ids = self.ids()?;
        let file = format!("{id}.toml");
        let known = ids.iter().any(|known| known == id);
        let Some(rubric_file) = self.files("rubrics", "")?.remove(&file).filter(|_| known) else {
            let place = match &self.folder {
                Some(_) => self.name("rubrics"),
                None => "the built-in course (choose another with --course)".to_owned(),
            };
            let message = format!("there is no assignment `{id}` in {place}");
            return Err(Diagnostic::new(message, suggest(id, ids.iter().map(String::as_str))));
        };
        let helpers = self.helpers(id)?;
        let document = self.document(&format!("rubrics/{file}"), &rubric_file)?;
        let load = |name: &str| self.read_suite(id, &helpers, name);
        let mut read = rubric::read(&document, &load, &helpers)?;
        read.rubric.provided = support::provided(&read.suites);
        Ok(Assignment {
            id: id.to_owned(),
            rubric: read.rubric,
            rubric_file,
            suites: read.suites,
            rules: read.rules,
            gates: read.gates,
            reference: self.files("reference", id)?,
            helpers,
        })
    }

    /// Any suite of the assignment, whether or not its rubric names it.
    pub fn suite(&self, assignment: &Assignment, name: &str) -> Result<Suite, Diagnostic> {
        self.read_suite(&assignment.id, &assignment.helpers, name)?.ok_or_else(|| {
            let message = format!("`{}` has no suite `{name}`", assignment.id);
            Diagnostic::new(message, suggest(name, helpers::suite_names(&assignment.helpers)))
        })
    }

    /// The TOML file at `path` in the course, named as errors should name it.
    pub fn document(&self, path: &str, bytes: &[u8]) -> Result<Document, Diagnostic> {
        if bytes.len() > MAX_TOML_BYTES {
            let message = format!("a TOML file may have {} MiB at most", MAX_TOML_BYTES >> 20);
            let help = "move long inputs and outputs to `stdin_file` and `stdout_file`";
            return Err(Diagnostic::new(message, help).in_file(self.name(path)));
        }
        Document::decode(self.name(path), bytes)
    }

    fn read_suite(
        &self,
        id: &str,
        helpers: &Files,
        name: &str,
    ) -> Result<Option<Suite>, Diagnostic> {
        let Some(bytes) = helpers::find(helpers, &format!("{name}.toml")) else {
            return Ok(None);
        };
        let document = self.document(&format!("testcases/{id}/{name}.toml"), bytes)?;
        suite::read(name, &document, helpers).map(Some)
    }

    fn name(&self, path: &str) -> String {
        match self.folder() {
            Some(folder) if folder != Path::new(".") => folder.join(path).display().to_string(),
            _ => path.to_owned(),
        }
    }

    /// Everything under `top/inner`, which need not exist.
    fn files(&self, top: &str, inner: &str) -> Result<Files, Diagnostic> {
        if let Some(folder) = &self.folder {
            return from_disk(&folder.join(top).join(inner));
        }
        let prefix = if inner.is_empty() { format!("{top}/") } else { format!("{top}/{inner}/") };
        let within = |(path, blob): (&String, &Blob)| {
            Some((path.strip_prefix(&prefix)?.to_owned(), blob.clone()))
        };
        Ok(self.carried.iter().filter_map(within).collect())
    }
}

/// Everything under a folder that is inside the binary.
pub fn carried(root: &'static Dir<'static>) -> Files {
    let mut files = Files::new();
    let mut folders = vec![root];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let path = file.path().strip_prefix(root.path()).ok().and_then(key);
            files.extend(path.map(|path| (path, Blob::new(file.contents()))));
        }
    }
    files
}

fn from_disk(root: &Path) -> Result<Files, Diagnostic> {
    let unreadable = |path: &Path, error: &dyn std::error::Error| {
        Diagnostic::new(format!("this can't be read: {error}"), "check that it exists and is yours")
            .in_file(path.display())
    };
    let mut files = Files::new();
    match fs::metadata(root) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(files),
        _ => {}
    }
    let mut total = 0;
    let entries = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
    for entry in entries.filter_entry(|entry| !is_litter(&entry.file_name().to_string_lossy())) {
        let entry = entry.map_err(|error| unreadable(root, &error))?;
        let name = entry.path().strip_prefix(root).ok().and_then(key);
        let Some(name) = name.filter(|_| entry.file_type().is_file()) else { continue };
        total += fs::metadata(entry.path()).map_or(0, |metadata| metadata.len());
        if total > MAX_FOLDER_BYTES || files.len() >= MAX_FOLDER_FILES {
            let message = format!(
                "this folder holds more than {} GiB or {MAX_FOLDER_FILES} files",
                MAX_FOLDER_BYTES >> 30
            );
            let help = "move out what the assignment doesn't use, or generate the large cases";
            return Err(Diagnostic::new(message, help).in_file(root.display()));
        }
        let bytes = fs::read(entry.path()).map_err(|error| unreadable(entry.path(), &error))?;
        files.insert(name, Blob::new(bytes));
    }
    Ok(files)
}

/// A relative path as a key of [`Files`], unless it is litter.
fn key(path: &Path) -> Option<String> {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    (!parts.iter().any(|part| is_litter(part))).then(|| parts.join("/"))
}

/// What editors, interpreters and desktops leave behind.
fn is_litter(name: &str) -> bool {
    const NAMES: [&str; 6] =
        ["__pycache__", ".git", ".DS_Store", "Thumbs.db", ".mypy_cache", ".ruff_cache"];
    NAMES.contains(&name) || name.starts_with("._") || name.starts_with(".#")
}
