//! Replaces files of a course folder, for the commands that record or add cases.

use std::path::Path;
use std::{fs, io};

use crate::{atomic, encoding};

/// Replaces a TOML file and keeps its line endings. The encoding becomes UTF-8.
pub fn save_toml(path: &Path, text: &str) -> io::Result<()> {
    match encoding::guess(&fs::read(path)?).contains("\r\n") {
        true => save(path, text.replace('\n', "\r\n").as_bytes()),
        false => save(path, text.as_bytes()),
    }
}

/// Replaces an existing file and keeps its permissions. For a symbolic link, replaces the target.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let permissions = fs::metadata(&path)?.permissions();
    atomic::write(&path, bytes)?;
    fs::set_permissions(&path, permissions)
}
