//! A list of the digests of files that Markwell wrote, to distinguish them from a user's.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::model::Digest;

pub struct WrittenList(pub PathBuf);

impl WrittenList {
    /// The user's exports from all results folders. A script may use a new folder every time.
    pub fn of_user() -> Option<Self> {
        let cache = std::env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty());
        let cache = cache.map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cache")));
        Some(Self(cache?.join("markwell/exports")))
    }

    pub fn exists(&self) -> bool {
        self.0.exists()
    }

    /// Whether overwriting `path` loses nothing: it is absent, empty, a device, a pipe or listed.
    pub fn allows_overwriting(&self, path: &Path) -> bool {
        if !fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
            return true;
        }
        let Ok(contents) = fs::read(path) else { return false };
        let digest = Digest::of(&contents).to_string();
        fs::read_to_string(&self.0).is_ok_and(|list| list.contains(&digest))
    }

    /// Call this before writing `contents`, so that a killed process leaves no unlisted file.
    pub fn add(&self, contents: &[u8]) -> io::Result<()> {
        self.0.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = File::options().create(true).append(true).open(&self.0)?;
        file.write_all(format!("{}\n", Digest::of(contents)).as_bytes())
    }
}
