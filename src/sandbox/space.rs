//! Monitors the free space in the machine's temporary folder, where sandboxes without namespaces
//! keep their files. A write can fail there through no fault of the program.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Capture, SCRATCH_BYTES};

/// With less free space than this, a write has probably failed.
const FULL: u64 = 256 << 10;
/// A program could fill this much and free it again between two samples.
const LOW: u64 = 32 << 20;
/// With this much free at the start, the files are not listed to look for changes.
const PLENTY: u64 = 4 * SCRATCH_BYTES;

/// The free space before, during and after one run.
pub(super) struct SpaceMonitor<'a> {
    folder: &'a Path,
    at_start: u64,
    lowest: u64,
    listing: Option<Vec<(PathBuf, u64, Option<SystemTime>)>>,
}

impl<'a> SpaceMonitor<'a> {
    pub fn watch(folder: &'a Path) -> Self {
        let free = free(folder).unwrap_or(u64::MAX);
        let listing = (free < PLENTY).then(|| list(folder));
        Self { folder, at_start: free, lowest: free, listing }
    }

    pub fn sample(&mut self) {
        self.lowest = self.lowest.min(free(self.folder).unwrap_or(u64::MAX));
    }

    /// Records any lack of space in the capture. Returns whether the run left much data behind.
    pub fn finish(mut self, capture: &mut Capture) -> bool {
        let at_end = free(self.folder);
        self.lowest = self.lowest.min(at_end.unwrap_or(u64::MAX));
        let place = self.folder.parent().unwrap_or(self.folder).display();
        let fix = "free some space there, or set TMPDIR to another folder";
        if at_end.is_none() {
            capture.shortage = Some(format!("Markwell's folder in {place} was removed"));
        } else if self.lowest < LOW && !capture.interference.wrote_too_much {
            let why = |state| Some(format!("the temporary folder {place} is {state}; {fix}"));
            if self.lowest < FULL {
                capture.shortage = why("full");
            } else if self.listing.is_none_or(|before| before != list(self.folder)) {
                capture.interference.machine_error = why("nearly full");
            }
        }
        let shrank = self.at_start.saturating_sub(at_end.unwrap_or(0)) > 1 << 20;
        let size = || super::folder::regular_files(self.folder).map(|it| it.1).sum::<u64>();
        self.lowest < LOW || (shrank && size() > LOW)
    }
}

/// Every entry, including folders: their times reveal a file that was created and then removed.
fn list(folder: &Path) -> Vec<(PathBuf, u64, Option<SystemTime>)> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).max_depth(24).into_iter().flatten();
    let describe = |entry: walkdir::DirEntry| {
        let data = entry.metadata().ok()?;
        Some((entry.into_path(), data.len(), data.modified().ok()))
    };
    entries.filter_map(describe).collect()
}

/// The bytes that an ordinary user may still write, or `None` if the folder is gone.
#[cfg(unix)]
pub(super) fn free(folder: &Path) -> Option<u64> {
    match rustix::fs::statvfs(folder) {
        // Some file systems report no figures.
        Ok(state) if state.f_blocks == 0 => Some(u64::MAX),
        Ok(state) if state.f_files > 0 && state.f_favail == 0 => Some(0),
        Ok(state) => Some(state.f_bavail.saturating_mul(state.f_frsize)),
        Err(rustix::io::Errno::NOENT) => None,
        Err(_) => Some(u64::MAX),
    }
}

#[cfg(not(unix))]
pub(super) fn free(folder: &Path) -> Option<u64> {
    folder.exists().then_some(u64::MAX)
}

/// Whether the folder's file system is mounted `noexec`.
pub fn is_noexec(folder: &Path) -> bool {
    cfg_select! {
        target_os = "linux" => {
            let noexec = rustix::fs::StatVfsMountFlags::NOEXEC;
            rustix::fs::statvfs(folder).is_ok_and(|state| state.f_flag.contains(noexec))
        }
        _ => {
            let _ = folder;
            false
        }
    }
}

/// Tests whether a program could write as much as it is allowed. Only this reveals a quota.
pub fn probe_temporary_folder() -> io::Result<()> {
    // The test itself must not fill the folder.
    if free(&std::env::temp_dir()) < Some(2 * SCRATCH_BYTES) {
        return Err(io::ErrorKind::StorageFull.into());
    }
    let mut file = tempfile::tempfile()?;
    #[cfg(target_os = "linux")]
    match rustix::fs::fallocate(&file, rustix::fs::FallocateFlags::empty(), 0, SCRATCH_BYTES) {
        Err(rustix::io::Errno::OPNOTSUPP) => {}
        result => return Ok(result?),
    }
    file.write_all(&vec![1; LOW as usize])?;
    file.sync_all()
}
