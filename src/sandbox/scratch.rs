//! Keeps track of every cell's folder and processes, so that an interrupt can clear them all.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::folder;

/// Ends a cell's processes.
type Stopper = Box<dyn Fn() + Send>;

/// `None` once everything has been stopped.
type Register = Option<BTreeMap<PathBuf, Option<Stopper>>>;

static REGISTER: Mutex<Register> = Mutex::new(Some(BTreeMap::new()));

fn register() -> MutexGuard<'static, Register> {
    REGISTER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A temporary folder, removed when this is dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut register = register();
        let cells = register.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        // Programs report the real path, and it must match ours to be taken out of messages.
        let temp = std::env::temp_dir();
        let temp = if cfg!(unix) { temp.canonicalize()? } else { temp };
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let path = builder.prefix("markwell-").tempdir_in(temp)?.keep();
        cells.insert(path.clone(), None);
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Sets how the processes that use this folder are ended.
    pub fn on_stop(&self, stopper: Option<Stopper>) {
        match register().as_mut() {
            Some(cells) => drop(cells.insert(self.0.clone(), stopper)),
            None => stopper.into_iter().for_each(|stop| stop()),
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = folder::remove(&self.0);
        if let Some(cells) = register().as_mut() {
            cells.remove(&self.0);
        }
    }
}

/// Whether [`stop_all`] was called, after which no run's result can be trusted.
pub fn stopped() -> bool {
    register().is_none()
}

pub fn stop_all() {
    let cells = register().take().unwrap_or_default();
    cells.values().flatten().for_each(|stop| stop());
    for path in cells.keys() {
        let _ = folder::remove(path);
    }
}
