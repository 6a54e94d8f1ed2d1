//! A temporary folder that Markwell writes, and that sandboxes may be allowed to read.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::{Level, Plan, SCRATCH_BYTES, Sandbox, folder, os, space};

/// The most that it holds.
const MAX_BYTES: u64 = 512 << 20;
/// The space that it leaves for programs, whose folders may be on the same file system.
const SPARE_BYTES: u64 = 4 * SCRATCH_BYTES;

pub struct SharedFolder {
    path: PathBuf,
    /// How many files were added, and their total size.
    contents: Mutex<(usize, u64)>,
    /// It runs nothing. Its supervisor removes the folder, even if Markwell is killed.
    _owner: Mutex<Box<dyn Sandbox>>,
}

impl SharedFolder {
    pub fn new() -> io::Result<Self> {
        let (readable, settings, private, allow) = Default::default();
        let level = Level::None;
        let owner =
            os::open(&Plan { level, readable, settings, private, allow, spare_processes: None })?;
        let path = owner.work().host.clone();
        // Programs may run as another user.
        path.parent().map_or(Ok(()), folder::set_default_mode)?;
        Ok(Self { path, contents: Mutex::default(), _owner: Mutex::new(owner) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Copies a file to a new path that ends with `name`.
    pub fn add(&self, name: &str, mut file: File) -> io::Result<PathBuf> {
        let size = file.metadata()?.len();
        let mut contents = self.contents.lock();
        let (count, total) = (contents.0 + 1, contents.1 + size);
        if total > MAX_BYTES || space::free(&self.path) < Some(size + SPARE_BYTES) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        *contents = (count, total);
        let path = self.path.join(format!("{count}-{name}"));
        let copied = io::copy(&mut file, &mut File::create(&path)?);
        copied.inspect_err(|_| drop(fs::remove_file(&path)))?;
        folder::set_default_mode(&path)?;
        Ok(path)
    }
}
