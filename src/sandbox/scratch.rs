//! Tracks every sandbox's folder and processes, so that all can be cleaned up on an interrupt.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::folder;

/// Kills a sandbox's processes.
type Stopper = Box<dyn Fn() + Send>;

/// `None` once everything has been stopped.
type Registry = Option<BTreeMap<u64, (PathBuf, Option<Stopper>)>>;

static REGISTRY: Mutex<Registry> = Mutex::new(Some(BTreeMap::new()));

/// A temporary folder, removed when this is dropped.
pub struct Scratch {
    number: u64,
    path: PathBuf,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        // Programs print the canonical path, which must match ours to be removed from messages.
        let temp = std::env::temp_dir();
        let temp = if cfg!(unix) { temp.canonicalize()? } else { temp };
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        Self::register(|| Ok(builder.prefix("markwell-").tempdir_in(temp)?.keep()))
    }

    /// For a sandbox whose files exist only in its own mount namespace.
    #[cfg(target_os = "linux")]
    pub fn without_folder() -> io::Result<Self> {
        Self::register(|| Ok(PathBuf::new()))
    }

    fn register(make: impl FnOnce() -> io::Result<PathBuf>) -> io::Result<Self> {
        let mut registry = REGISTRY.lock();
        let sandboxes = registry.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        let (number, path) = (sandboxes.keys().last().map_or(0, |last| last + 1), make()?);
        sandboxes.insert(number, (path.clone(), None));
        Ok(Self { number, path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Sets how to kill the processes that use this folder.
    pub fn on_stop(&self, stopper: Option<Stopper>) {
        match REGISTRY.lock().as_mut() {
            Some(sandboxes) => drop(sandboxes.insert(self.number, (self.path.clone(), stopper))),
            None => stopper.into_iter().for_each(|stop| stop()),
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
        if let Some(sandboxes) = REGISTRY.lock().as_mut() {
            sandboxes.remove(&self.number);
        }
    }
}

/// Whether [`stop_all`] was called, after which no run's result can be trusted.
pub fn stopped() -> bool {
    REGISTRY.lock().is_none()
}

/// Kills every program and removes every scratch folder. No sandbox can be opened afterwards.
pub fn stop_all() {
    let sandboxes = REGISTRY.lock().take().unwrap_or_default();
    for (path, stopper) in sandboxes.into_values() {
        stopper.into_iter().for_each(|stop| stop());
        remove(&path);
    }
}

fn remove(path: &Path) {
    // The supervisor may have removed it already, or the sandbox may have no folder.
    let error = folder::remove(path).err().filter(|error| error.kind() != io::ErrorKind::NotFound);
    error.inspect(|error| log::warn!("cannot remove {}: {error}", path.display()));
}
