//! The state that all requests to the marking page share.

use parking_lot::{Mutex, MutexGuard};

use super::files::FileStore;
use super::publisher::Publisher;
use crate::diag::Diagnostic;
use crate::results::{ResultsDir, ScoredClass};

pub struct Settings {
    pub dir: ResultsDir,
    /// The marker's name, stored with each mark.
    pub by: String,
    pub hide_names: bool,
}

pub struct Session {
    pub settings: Settings,
    pub files: FileStore,
    pub publisher: Publisher,
    class: Mutex<ScoredClass>,
}

impl Session {
    pub fn new(class: ScoredClass, settings: Settings, publisher: Publisher) -> Self {
        // An earlier server may have been killed before it published its last marks.
        if class.marks().next().is_some() {
            publisher.notify();
        }
        Self {
            files: FileStore::new(settings.dir.clone()),
            settings,
            publisher,
            class: class.into(),
        }
    }

    /// The class, with the latest changes to the folder loaded.
    pub fn class(&self) -> Result<MutexGuard<'_, ScoredClass>, Diagnostic> {
        let mut class = self.class.lock();
        class.refresh()?;
        Ok(class)
    }
}
