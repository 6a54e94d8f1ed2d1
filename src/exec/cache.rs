//! Decides which stored runs may stand in for new ones.
//!
//! A failure may be the machine's. So new runs are stored as unchecked, and [`Cache::finish`]
//! records what the reference solution then showed about the machine.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant, SystemTime};

use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cache_file as cache;
use super::cache_file::{Entries, State};
use crate::model::Digest;

/// How much work a run that is killed can lose, for each program.
const SAVE_EVERY: Duration = Duration::from_secs(2);

/// Tells builds of Markwell apart. One that can't read its own executable shares nothing.
static THIS_BUILD: LazyLock<Digest> = LazyLock::new(|| {
    let executable = std::env::current_exe().and_then(std::fs::read);
    executable.map_or_else(|_| Digest::of_value(&fastrand::u64(..)), |bytes| Digest::of(&bytes))
});

/// Changes when a program, library or header is installed, since that may fix a stored failure.
static INSTALLED: LazyLock<Vec<Option<SystemTime>>> = LazyLock::new(|| {
    const SYSTEM: [&str; 5] = [
        "/etc/ld.so.cache",
        "/usr/include",
        "/usr/local/include",
        "/usr/local/lib",
        "/var/lib/dpkg/status",
    ];
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute());
    let places = folders.chain(SYSTEM.map(PathBuf::from));
    places.map(|place| place.metadata().and_then(|it| it.modified()).ok()).collect()
});

/// The cache of one command. With no folder, runs are remembered only while their program is held.
pub struct Cache {
    folder: Option<PathBuf>,
    /// Whether the runs of earlier commands count.
    reuse: AtomicBool,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// The files that this command wrote, or read in another state than checked.
    open: HashSet<PathBuf>,
    worst_read: State,
    ran: bool,
}

/// The runs of one program.
pub struct ProgramCache {
    cache: Arc<Cache>,
    path: Option<PathBuf>,
    state: State,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    entries: Entries,
    /// The keys of the entries that were made since the file was read.
    new: HashSet<Digest>,
    unsaved_since: Option<Instant>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock()
}

impl Cache {
    pub fn new(folder: Option<PathBuf>, reuse: bool) -> Arc<Self> {
        Arc::new(Self { folder, reuse: reuse.into(), progress: Mutex::default() })
    }

    /// The runs of the program that `identity` describes, along with its tools.
    pub fn open(self: &Arc<Self>, identity: &impl Serialize) -> ProgramCache {
        let name = || Digest::of_value(&(*THIS_BUILD, &*INSTALLED, identity)).to_string();
        let path = self.folder.as_ref().map(|folder| folder.join(name()));
        let (entries, state) = path.as_deref().map(cache::load).unwrap_or_default();
        if let Some(path) = path.as_ref().filter(|_| state != State::Checked) {
            let mut progress = lock(&self.progress);
            if progress.open.insert(path.clone()) && self.reuse.load(Ordering::SeqCst) {
                progress.worst_read = progress.worst_read.max(state);
            }
        }
        let contents = Mutex::new(Contents { entries, ..Contents::default() });
        ProgramCache { cache: self.clone(), path, state: state.max(State::Unchecked), contents }
    }

    /// The worst state of any file of an earlier command that was used.
    pub fn worst_read(&self) -> State {
        lock(&self.progress).worst_read
    }

    /// Whether every result so far came from a checked file.
    pub fn is_all_checked(&self) -> bool {
        let progress = lock(&self.progress);
        !progress.ran && progress.open.is_empty()
    }

    /// Does `work` with no stored runs. Nothing else may use the cache meanwhile.
    pub fn bypass<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.reuse.swap(false, Ordering::SeqCst);
        let result = work();
        self.reuse.store(before, Ordering::SeqCst);
        result
    }

    /// Gives `state` to every file that is still unchecked or suspect.
    pub fn finish(&self, state: State) {
        let progress = std::mem::take(&mut *lock(&self.progress));
        progress.open.iter().for_each(|path| cache::set_state(path, state));
    }
}

impl ProgramCache {
    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let contents = lock(&self.contents);
        let counts = self.cache.reuse.load(Ordering::SeqCst) || contents.new.contains(&key);
        postcard::from_bytes(contents.entries.get(&key).filter(|_| counts)?).ok()
    }

    pub fn insert(&self, key: Digest, value: &impl Serialize) {
        let Ok(bytes) = postcard::to_stdvec(value) else { return };
        let mut contents = lock(&self.contents);
        contents.new.insert(key);
        if contents.entries.get(&key).is_some_and(|stored| **stored == bytes) {
            return;
        }
        lock(&self.cache.progress).ran = true;
        contents.entries.insert(key, bytes.into());
        if contents.unsaved_since.get_or_insert_with(Instant::now).elapsed() > SAVE_EVERY {
            self.save(&mut contents);
        }
    }

    fn save(&self, contents: &mut Contents) {
        if let (Some(_), Some(path)) = (contents.unsaved_since.take(), &self.path) {
            lock(&self.cache.progress).open.insert(path.clone());
            cache::save(path, self.state, &contents.entries);
        }
    }
}

impl Drop for ProgramCache {
    fn drop(&mut self) {
        self.save(&mut lock(&self.contents));
    }
}
