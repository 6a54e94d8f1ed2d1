//! Decides which cached results may be used in place of new runs.
//!
//! A problem of the machine can cause a failure. So new results are stored as unchecked, and
//! [`Cache::finish`] records whether the reference solution then passed on this machine.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cache_file::{self, Entries, State};
use super::cache_space::CacheSpace;
use crate::model::{Blob, Digest};

/// The most work that is lost for each program if Markwell is killed. A large file is saved
/// less often: it waits this long for each MiB.
const SAVE_EVERY: Duration = Duration::from_secs(2);

/// Identifies this build of Markwell. If the executable can't be read, no cached result matches.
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

/// The cache of one command. Without a folder, or room in it, a result lasts only while its
/// program is in use.
pub struct Cache {
    space: Option<Mutex<CacheSpace>>,
    /// Whether to use the results of earlier commands.
    reuse: AtomicBool,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// The files that this command wrote, or read as unchecked or suspect.
    open: HashSet<PathBuf>,
    worst_read: State,
    ran: bool,
}

/// The cached results of one program.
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

impl Cache {
    /// `folder` comes with the most bytes that it may hold.
    pub fn new(folder: Option<(PathBuf, u64)>, reuse: bool) -> Arc<Self> {
        let space = folder.map(|(folder, limit)| CacheSpace::new(folder, limit).into());
        Arc::new(Self { space, reuse: reuse.into(), progress: Mutex::default() })
    }

    /// Opens the cache of the program and toolchain that `identity` describes.
    pub fn open(self: &Arc<Self>, identity: &impl Serialize) -> ProgramCache {
        let name = || Digest::of_value(&(*THIS_BUILD, &*INSTALLED, identity)).to_string();
        let path = self.space.as_ref().map(|space| (space, name()));
        let path = path.map(|(space, name)| space.lock().open(&name));
        let (entries, state) = path.as_deref().map(cache_file::load).unwrap_or_default();
        if let Some(path) = path.as_ref().filter(|_| state != State::Checked) {
            let mut progress = self.progress.lock();
            if progress.open.insert(path.clone()) && self.reuse.load(Ordering::SeqCst) {
                progress.worst_read = progress.worst_read.max(state);
            }
        }
        let contents = Mutex::new(Contents { entries, ..Contents::default() });
        ProgramCache { cache: self.clone(), path, state: state.max(State::Unchecked), contents }
    }

    /// The worst state of any file of an earlier command that was used.
    pub fn worst_read(&self) -> State {
        self.progress.lock().worst_read
    }

    /// Whether every result so far came from a checked file.
    pub fn is_all_checked(&self) -> bool {
        let progress = self.progress.lock();
        !progress.ran && progress.open.is_empty()
    }

    /// Runs `work` without the results of earlier commands. Nothing else may use the cache meanwhile.
    pub fn bypass<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.reuse.swap(false, Ordering::SeqCst);
        let result = work();
        self.reuse.store(before, Ordering::SeqCst);
        result
    }

    /// Gives `state` to every file that is still unchecked or suspect, and trims the folder.
    pub fn finish(&self, state: State) {
        let progress = std::mem::take(&mut *self.progress.lock());
        progress.open.iter().for_each(|path| cache_file::set_state(path, state));
        self.space.iter().for_each(|space| space.lock().trim());
    }
}

impl ProgramCache {
    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let contents = self.contents.lock();
        let is_usable = self.cache.reuse.load(Ordering::SeqCst) || contents.new.contains(&key);
        let bytes = contents.entries.get(&key).filter(|_| is_usable)?.clone();
        drop(contents);
        postcard::from_bytes(&bytes).ok()
    }

    pub fn insert(&self, key: Digest, value: &impl Serialize) {
        let Ok(bytes) = postcard::to_stdvec(value).map(|bytes| Blob::copy_of(&bytes)) else {
            return log::warn!("a result could not be encoded, so it is not cached");
        };
        let mut contents = self.contents.lock();
        contents.new.insert(key);
        if contents.entries.get(&key).is_some_and(|stored| *stored == bytes) {
            return;
        }
        self.cache.progress.lock().ran = true;
        contents.entries.insert(key, bytes);
        let unsaved_for = contents.unsaved_since.get_or_insert_with(Instant::now).elapsed();
        if unsaved_for > SAVE_EVERY
            && unsaved_for > SAVE_EVERY * (cache_file::size(&contents.entries) >> 20) as u32
        {
            self.save(&mut contents);
        }
    }

    fn save(&self, contents: &mut Contents) {
        let (Some(_), Some(path), Some(space)) =
            (contents.unsaved_since.take(), &self.path, &self.cache.space)
        else {
            return;
        };
        self.cache.progress.lock().open.insert(path.clone());
        // Locked while writing too, so that a file is never written after it was chosen for removal.
        let mut space = space.lock();
        if space.make_room(path, cache_file::size(&contents.entries)) {
            cache_file::save(path, self.state, &contents.entries);
        } else {
            log::debug!("the cache is full, so the results of a program are not kept");
            // The earlier file may have a failure that this command has corrected.
            cache_file::remove(path);
        }
    }
}

impl Drop for ProgramCache {
    fn drop(&mut self) {
        self.save(&mut self.contents.lock());
    }
}
