//! Reads another grader's files from disk, with size limits, in UTF-8 or UTF-16.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use yaml_rust2::Yaml;

use crate::config::table::decode_text;
use crate::config::yaml;
pub use crate::config::yaml::scalar;
use crate::diag::{Diagnostic, Result};
use crate::encoding;
use crate::model::Blob;

const MAX_TEXT_MIB: u64 = 16;
pub const MAX_DATA_MIB: u64 = 64;
pub const MAX_FOLDER_MIB: u64 = 512;
pub const MAX_ENTRIES: usize = 50_000;
pub const MAX_DEPTH: usize = 32;

/// The maximum number of cases in one import.
pub const MAX_CASES: usize = 10_000;

pub fn too_many_cases() -> Diagnostic {
    Diagnostic::new(format!("there are more than {MAX_CASES} cases"), "import it in parts")
}

/// A file of settings or cases, with LF line endings.
pub struct Text {
    pub name: String,
    pub text: String,
}

impl Text {
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(path.display().to_string(), &read_limited(path, MAX_TEXT_MIB)?)
    }

    pub fn decode(name: String, bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\x1f\x8b") {
            let error = Diagnostic::new("this is an archive", "unpack it, and import the folder");
            return Err(error.in_file(name));
        }
        let text = decode_text(&name, bytes)?;
        let text = text.replace('\r', if text.contains('\n') { "" } else { "\n" });
        Ok(Self { name, text })
    }

    pub fn error(&self, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message, help).in_file(&self.name)
    }

    /// An error that points at a line, counted from 1.
    pub fn error_on(&self, line: usize, message: impl Into<String>, help: &str) -> Diagnostic {
        let before = self.text.split_inclusive('\n').take(line.saturating_sub(1));
        let start = before.map(str::len).sum();
        Diagnostic::new(message, help).at(&self.name, &self.text, start..self.text.len())
    }

    /// The first YAML document, or null if there is none.
    pub fn yaml(&self) -> Result<Yaml> {
        yaml::load(&self.text).map_err(|it| self.error_on(it.line, it.message, it.help))
    }
}

/// The listing of a folder of cases. Files are read on demand.
#[derive(Default)]
pub struct CaseFolder {
    pub root: PathBuf,
    /// Relative, with `/` between folders.
    pub paths: BTreeSet<String>,
    bytes_read: Cell<u64>,
}

impl CaseFolder {
    pub fn open(root: &Path) -> Result<Self> {
        let mut folder = Self { root: root.to_owned(), ..Self::default() };
        let mut pending = vec![String::new()];
        let mut entries = 0;
        while let Some(prefix) = pending.pop() {
            let path = root.join(&prefix);
            let unreadable = |error| Diagnostic::unreadable(&path, error);
            for entry in fs::read_dir(&path).map_err(unreadable)? {
                let entry = entry.map_err(unreadable)?;
                let name = entry.file_name().to_string_lossy().into_owned();
                entries += 1;
                if entries > MAX_ENTRIES || prefix.matches('/').count() > MAX_DEPTH {
                    let message = format!("more than {MAX_ENTRIES} files or {MAX_DEPTH} levels");
                    return Err(folder.error("", message, "pass only the folder of the cases"));
                } else if name.starts_with('.') || name == "__MACOSX" {
                    continue;
                } else if entry.path().is_dir() {
                    pending.push(format!("{prefix}{name}/"));
                } else {
                    folder.paths.insert(format!("{prefix}{name}"));
                }
            }
        }
        Ok(folder)
    }

    /// The paths that start with `prefix`.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let from = self.paths.range(prefix.to_owned()..).map(String::as_str);
        from.take_while(move |path| path.starts_with(prefix))
    }

    pub fn error(&self, path: &str, message: impl Into<String>, help: &str) -> Diagnostic {
        Diagnostic::new(message, help).in_file(self.root.join(path).display())
    }

    /// The YAML file at `path`, or null if there is none.
    pub fn yaml(&self, path: &str) -> Result<Yaml> {
        if !self.paths.contains(path) {
            return Ok(Yaml::Null);
        }
        Text::read(&self.resolve(path)?)?.yaml()
    }

    pub fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        let bytes = read_limited(&self.resolve(path)?, MAX_DATA_MIB)?;
        self.bytes_read.set(self.bytes_read.get() + bytes.len() as u64);
        if self.bytes_read.get() > MAX_FOLDER_MIB << 20 {
            let message = format!("the cases are larger than {MAX_FOLDER_MIB} MiB");
            return Err(self.error("", message, "leave out the largest ones"));
        }
        Ok(bytes)
    }

    /// A case's input or answer. Text becomes UTF-8 with LF line endings; binary data is kept.
    pub fn data(&self, path: &str) -> Result<Blob> {
        let bytes = self.bytes(path)?;
        let text = encoding::unicode(&bytes).ok().filter(|text| !text.contains('\0'));
        let text = text.map(|text| text.replace("\r\n", "\n"));
        Ok(text.map_or_else(|| Blob::new(bytes), Blob::new))
    }

    /// The full path. Packages use symbolic links to share cases between groups. A link out of the
    /// folder is rejected, since its target would be copied into the course.
    fn resolve(&self, path: &str) -> Result<PathBuf> {
        let full = self.root.join(path);
        let real = |it: &Path| it.canonicalize().map_err(|error| Diagnostic::unreadable(it, error));
        if !real(&full)?.starts_with(real(&self.root)?) {
            let help = "replace the link with a copy of the file";
            return Err(self.error(path, "this link points outside the folder", help));
        }
        Ok(full)
    }
}

pub fn read_limited(path: &Path, mebibytes: u64) -> Result<Vec<u8>> {
    let error = |message: &str, help| Diagnostic::new(message, help).in_file(path.display());
    let unreadable = |error| Diagnostic::unreadable(path, error);
    let limit = mebibytes << 20;
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(error("not a regular file", "pass a file or a folder"));
    }
    if metadata.len() > limit {
        return Err(error(&format!("larger than {mebibytes} MiB"), "split or shorten it"));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .map_err(unreadable)?
        .take(limit)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    Ok(bytes)
}
