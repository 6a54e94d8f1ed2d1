//! Keeps track of every cell's folder and processes, so that an interrupt can clear them all.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::{Mutex, MutexGuard};

use super::folder;

/// Ends a cell's processes.
type Stopper = Box<dyn Fn() + Send>;

/// `None` once everything has been stopped.
type Register = Option<BTreeMap<u64, (PathBuf, Option<Stopper>)>>;

static REGISTER: Mutex<Register> = Mutex::new(Some(BTreeMap::new()));

fn register() -> MutexGuard<'static, Register> {
    REGISTER.lock()
}

/// A temporary folder, removed when this is dropped.
pub struct Scratch {
    number: u64,
    path: PathBuf,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        // Programs report the real path, and it must match ours to be taken out of messages.
        let temp = std::env::temp_dir();
        let temp = if cfg!(unix) { temp.canonicalize()? } else { temp };
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        Self::enter(|| Ok(builder.prefix("markwell-").tempdir_in(temp)?.keep()))
    }

    /// For a cell whose files vanish with its processes.
    #[cfg(target_os = "linux")]
    pub fn without_folder() -> io::Result<Self> {
        Self::enter(|| Ok(PathBuf::new()))
    }

    fn enter(make: impl FnOnce() -> io::Result<PathBuf>) -> io::Result<Self> {
        let mut register = register();
        let cells = register.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        let (number, path) = (cells.keys().last().map_or(0, |last| last + 1), make()?);
        cells.insert(number, (path.clone(), None));
        Ok(Self { number, path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Sets how the processes that use this folder are ended.
    pub fn on_stop(&self, stopper: Option<Stopper>) {
        match register().as_mut() {
            Some(cells) => drop(cells.insert(self.number, (self.path.clone(), stopper))),
            None => stopper.into_iter().for_each(|stop| stop()),
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = folder::remove(&self.path);
        if let Some(cells) = register().as_mut() {
            cells.remove(&self.number);
        }
    }
}

/// Whether [`stop_all`] was called, after which no run's result can be trusted.
pub fn stopped() -> bool {
    register().is_none()
}

/// Ends every program and removes every scratch folder. No cell opens afterwards.
pub fn stop_all() {
    let cells = register().take().unwrap_or_default();
    for (path, stopper) in cells.into_values() {
        stopper.into_iter().for_each(|stop| stop());
        let _ = folder::remove(&path);
    }
}
