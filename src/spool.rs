//! Keeps bytes in unnamed temporary files, so that a class need not fit in memory.
//!
//! The files are mapped, so their bytes can be used like any others. Each use is counted, and after
//! [`MAX_RESIDENT`] bytes all pages are handed back to the system, which maps them again on demand.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Weak};

use memmap2::{MmapOptions, MmapRaw};
use parking_lot::Mutex;

/// Bytes are copied, and their use is counted, in blocks of this size.
pub const BLOCK: usize = 256 << 10;
/// Contents that are smaller than a block stay on the heap, up to this total.
const MAX_ON_HEAP: usize = 16 << 20;
/// Contents of this size always do, since a reference to a file would save little.
const TINY: usize = 256;
const MAX_RESIDENT: usize = 32 << 20;
/// Contents of up to a quarter of this size share files, because a process has few mappings.
const SHARED_FILE: usize = 64 << 20;

static ON_HEAP: AtomicUsize = AtomicUsize::new(0);
static RESIDENT: AtomicUsize = AtomicUsize::new(0);
static MAPPINGS: Mutex<Vec<Weak<Mapping>>> = Mutex::new(Vec::new());
/// The shared file that is being filled, and how much of it is taken.
static FILLING: Mutex<Option<(Arc<SharedFile>, usize)>> = Mutex::new(None);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Read(io::Error),
    #[error("can't write a temporary file ({0}); set TMPDIR to a folder with more space")]
    Write(io::Error),
}

/// A private copy, which no later change to its source can affect.
pub struct Bytes(Place);

enum Place {
    Heap(Vec<u8>),
    File(Arc<Mapping>, Range<usize>),
}

impl Bytes {
    /// Reads at most `limit` bytes. They stay on the heap if no disk has room for them.
    pub fn read(reader: impl Read, limit: u64) -> Result<Self, Error> {
        let mut reader = reader.take(limit);
        let mut start = Vec::with_capacity(limit.min(BLOCK as u64) as usize);
        reader.by_ref().take(BLOCK as u64).read_to_end(&mut start).map_err(Error::Read)?;
        let is_whole = start.len() < BLOCK;
        if start.len() <= TINY || is_whole && ON_HEAP.load(Relaxed) < MAX_ON_HEAP {
            return Ok(Self::on_heap(start));
        }
        let size = if is_whole { start.len() as u64 } else { limit };
        let mut all = start.as_slice().chain(reader).take(size);
        if size <= SHARED_FILE as u64 / 4 {
            if let Some((shared, at)) = reserve(size as usize) {
                let mut end = at;
                copy(all, |block| {
                    let mut file = shared.file.lock();
                    file.seek(SeekFrom::Start(end as u64))?;
                    end += block.len();
                    file.write_all(block)
                })?;
                return Ok(Self(Place::File(shared.mapping.clone(), at..end)));
            }
        } else if let Some(mut file) = create(size) {
            copy(all, |block| file.write_all(block))?;
            let mapping = Mapping::new(&file).map_err(Error::Write)?;
            let whole = 0..mapping.map.len();
            return Ok(Self(Place::File(mapping, whole)));
        }
        let mut bytes = Vec::new();
        all.read_to_end(&mut bytes).map_err(Error::Read)?;
        Ok(Self::on_heap(bytes))
    }

    fn on_heap(mut bytes: Vec<u8>) -> Self {
        bytes.shrink_to_fit();
        ON_HEAP.fetch_add(bytes.len(), Relaxed);
        Self(Place::Heap(bytes))
    }

    pub fn size(&self) -> usize {
        match &self.0 {
            Place::Heap(bytes) => bytes.len(),
            Place::File(_, own) => own.len(),
        }
    }

    pub fn get(&self, range: Range<usize>) -> &[u8] {
        match &self.0 {
            Place::Heap(bytes) => &bytes[range],
            Place::File(mapping, own) => {
                // SAFETY: `own` lies within the mapping and was written before `self` was made.
                // Nothing writes there again, and the file has no name by which to open it.
                let bytes = unsafe {
                    std::slice::from_raw_parts(mapping.map.as_ptr().add(own.start), own.len())
                };
                mapping.count(own.start + range.start..own.start + range.end);
                &bytes[range]
            }
        }
    }
}

impl Drop for Bytes {
    fn drop(&mut self) {
        if let Place::Heap(bytes) = &self.0 {
            ON_HEAP.fetch_sub(bytes.len(), Relaxed);
        }
    }
}

/// The file is deleted when its mapping is dropped.
struct Mapping {
    map: MmapRaw,
    /// For each block, whether it was used since the pages were last released.
    used: Vec<AtomicBool>,
}

impl Mapping {
    fn new(file: &File) -> io::Result<Arc<Self>> {
        let map = MmapOptions::new().map_raw_read_only(file)?;
        let used = (0..map.len().div_ceil(BLOCK)).map(|_| AtomicBool::new(false)).collect();
        let mapping = Arc::new(Self { map, used });
        let mut all = MAPPINGS.lock();
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&mapping));
        Ok(mapping)
    }

    fn count(&self, range: Range<usize>) {
        let blocks = &self.used[range.start / BLOCK..range.end.div_ceil(BLOCK)];
        let new = BLOCK * blocks.iter().filter(|used| !used.swap(true, Relaxed)).count();
        if new > 0
            && RESIDENT.fetch_add(new, Relaxed) + new > MAX_RESIDENT
            && RESIDENT.swap(0, Relaxed) > MAX_RESIDENT
        {
            // Also those with no counted use: a slice may be read long after it was counted.
            let all = Vec::from_iter(MAPPINGS.lock().iter().filter_map(Weak::upgrade));
            all.iter().for_each(|mapping| mapping.release());
        }
    }

    /// Windows has no such call for a mapping, and takes the pages back when it needs them.
    fn release(&self) {
        self.used.iter().for_each(|used| used.store(false, Relaxed));
        #[cfg(unix)]
        {
            // SAFETY: the mapping is shared and read-only, so the same bytes are mapped again.
            let released = unsafe { self.map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
            released.unwrap_or_else(|error| log::debug!("can't release memory: {error}"));
        }
    }
}

struct SharedFile {
    file: Mutex<File>,
    mapping: Arc<Mapping>,
}

/// A shared file, and the offset of `size` bytes in it that only the caller may write.
fn reserve(size: usize) -> Option<(Arc<SharedFile>, usize)> {
    let mut filling = FILLING.lock();
    if filling.as_ref().is_none_or(|(_, taken)| taken + size > SHARED_FILE) {
        let file = create(SHARED_FILE as u64)?;
        let mapping = file.set_len(SHARED_FILE as u64).and_then(|()| Mapping::new(&file)).ok()?;
        *filling = Some((Arc::new(SharedFile { file: file.into(), mapping }), 0));
    }
    let (shared, taken) = filling.as_mut()?;
    *taken += size;
    Some((shared.clone(), *taken - size))
}

fn copy(mut from: impl Read, mut write: impl FnMut(&[u8]) -> io::Result<()>) -> Result<(), Error> {
    let mut block = Vec::with_capacity(BLOCK);
    while from.by_ref().take(BLOCK as u64).read_to_end(&mut block).map_err(Error::Read)? > 0 {
        write(&block).map_err(Error::Write)?;
        block.clear();
    }
    Ok(())
}

/// An unnamed file on a disk that has room for `size` bytes.
fn create(size: u64) -> Option<File> {
    let folders = [Some(std::env::temp_dir()), cfg!(unix).then(|| PathBuf::from("/var/tmp"))];
    let mut usable = folders.iter().flatten().filter(|folder| has_room_on_disk(folder, size));
    let file = usable.find_map(|folder| tempfile::tempfile_in(folder).ok());
    if file.is_none() {
        log::debug!("no disk has room for a temporary file, so its contents stay in memory");
    }
    file
}

#[cfg(unix)]
fn has_room_on_disk(folder: &Path, size: u64) -> bool {
    use rustix::process::{Resource, getrlimit};
    /// The space that is left for sandboxes and results.
    const SPARE: u64 = 1 << 30;
    #[cfg(target_os = "linux")]
    const TMPFS_MAGIC: rustix::fs::FsWord = 0x0102_1994;
    #[cfg(target_os = "linux")]
    if rustix::fs::statfs(folder).is_ok_and(|system| system.f_type == TMPFS_MAGIC) {
        return false;
    }
    let free = rustix::fs::statvfs(folder).map_or(0, |it| it.f_bavail.saturating_mul(it.f_frsize));
    free.saturating_sub(SPARE) >= size
        && getrlimit(Resource::Fsize).current.is_none_or(|limit| limit >= size)
}

#[cfg(not(unix))]
fn has_room_on_disk(_folder: &Path, _size: u64) -> bool {
    true
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    #[test]
    fn contents_of_every_size_survive_the_release_of_their_pages() {
        let sizes = [0, TINY + 1, BLOCK - 1, BLOCK, BLOCK + 1, 5 << 20, SHARED_FILE / 4 + 1];
        let contents = |at: usize| format!("<{at}>").repeat(sizes[at] / 3 + 1);
        let read = |(at, limit): (usize, usize)| {
            (at, Bytes::read(&contents(at).as_bytes()[..sizes[at]], limit as u64).unwrap())
        };
        let limits = (0..sizes.len()).flat_map(|at| [(at, sizes[at]), (at, SHARED_FILE)]);
        let copies: Vec<_> = Vec::from_iter(limits).into_par_iter().map(read).collect();
        assert!(copies.iter().map(|(_, copy)| copy.size()).sum::<usize>() > MAX_RESIDENT);
        for (at, copy) in copies.iter().chain(&copies) {
            assert!(copy.get(0..copy.size()) == &contents(*at).as_bytes()[..sizes[*at]], "{at}");
        }
    }

    #[test]
    fn nothing_past_the_limit_is_read() {
        for limit in [10, BLOCK + 10] {
            assert_eq!(Bytes::read(io::repeat(1), limit as u64).unwrap().size(), limit);
        }
    }
}
