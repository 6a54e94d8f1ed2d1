//! Keeps the cache folder within its limit. A program's results are kept or removed as a whole.
//!
//! While grading, the largest files make way for smaller ones, so that a few programs that print a
//! lot can't displace the rest. Only at the end is it known which files are no longer used.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::cache_file;

pub struct CacheSpace {
    folder: PathBuf,
    limit: u64,
    /// The programs that this command has opened.
    used: HashSet<PathBuf>,
    /// Listed when the first file is saved, so that an unchanged regrade lists nothing.
    sizes: Option<Sizes>,
}

struct Sizes {
    by_program: HashMap<PathBuf, u64>,
    total: u64,
}

impl CacheSpace {
    pub fn new(folder: PathBuf, limit: u64) -> Self {
        Self { folder, limit, used: HashSet::new(), sizes: None }
    }

    /// The path of the file with this name, which now counts as used.
    pub fn open(&mut self, name: &str) -> PathBuf {
        let path = self.folder.join(name);
        self.used.insert(path.clone());
        path
    }

    /// Makes room for `path` to have `size` bytes. False if no larger file can make way for it.
    pub fn make_room(&mut self, path: &Path, size: u64) -> bool {
        let sizes = self.sizes.get_or_insert_with(|| Sizes::of(&list(&self.folder)));
        sizes.forget(path);
        while sizes.total + size > self.limit {
            match sizes.largest().filter(|(_, largest)| *largest > size) {
                Some((largest, _)) => sizes.remove(&largest),
                None => return false,
            }
        }
        sizes.add(path, size);
        true
    }

    /// After a command that saved anything, leaves room for the next: while the folder is over half
    /// full, the oldest of the files that this command did not use is removed.
    pub fn trim(&mut self) {
        if self.sizes.take().is_none() {
            return;
        }
        // Other shards may have added files since the first listing.
        let mut files = list(&self.folder);
        let mut sizes = Sizes::of(&files);
        files.sort_by_key(|file| file.modified);
        for file in files.iter().filter(|file| !self.used.contains(&file.program)) {
            if sizes.total > self.limit / 2 {
                sizes.remove(&file.program);
            }
        }
        while sizes.total > self.limit
            && let Some((largest, _)) = sizes.largest()
        {
            sizes.remove(&largest);
        }
    }
}

impl Sizes {
    fn of(files: &[ListedFile]) -> Self {
        let mut sizes = Self { by_program: HashMap::new(), total: 0 };
        files.iter().for_each(|file| sizes.add(&file.program, file.size));
        sizes
    }

    fn add(&mut self, program: &Path, size: u64) {
        *self.by_program.entry(program.to_owned()).or_default() += size;
        self.total += size;
    }

    fn forget(&mut self, program: &Path) {
        self.total -= self.by_program.remove(program).unwrap_or(0);
    }

    fn remove(&mut self, program: &Path) {
        self.forget(program);
        cache_file::remove(program);
    }

    fn largest(&self) -> Option<(PathBuf, u64)> {
        let (program, size) = self.by_program.iter().max_by_key(|(_, size)| **size)?;
        Some((program.clone(), *size))
    }
}

struct ListedFile {
    /// Its path without the state.
    program: PathBuf,
    size: u64,
    modified: Option<SystemTime>,
}

fn list(folder: &Path) -> Vec<ListedFile> {
    let describe = |entry: fs::DirEntry| {
        let (program, metadata) = (entry.path().with_extension(""), entry.metadata().ok()?);
        Some(ListedFile { program, size: metadata.len(), modified: metadata.modified().ok() })
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect()
}
