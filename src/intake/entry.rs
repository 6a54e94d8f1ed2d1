//! One line of a folder's or an archive's listing, and the reading of its contents.
//!
//! Listing is cheap. Contents are read later, student by student, against a [`Budget`].

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use super::archive::Zipped;
use super::work::{Contents, Unread};
use crate::model::Blob;

/// From this size on, contents are mapped from a file, so a class need not fit in memory.
const MAP_FROM: u64 = 256 << 10;

#[derive(Clone)]
pub struct Entry {
    /// Relative, with `/` between the steps.
    pub path: String,
    pub body: Body,
}

#[derive(Clone)]
pub enum Body {
    Folder,
    /// Hidden, or left by a tool. What is inside it is not listed.
    Clutter,
    Disk(PathBuf),
    Zipped(Zipped),
    Loaded(Blob),
    Unread(Unread),
}

impl Entry {
    pub fn is_file(&self) -> bool {
        !matches!(self.body, Body::Folder | Body::Clutter)
    }

    /// The path's first step, and the rest.
    pub fn top(&self) -> (&str, &str) {
        self.path.split_once('/').unwrap_or((&self.path, ""))
    }

    pub fn at(&self, path: &str) -> Self {
        Self { path: path.to_owned(), body: self.body.clone() }
    }

    pub fn load(&self, budget: &mut Budget) -> Contents {
        match &self.body {
            Body::Folder | Body::Clutter => Ok(Blob::default()),
            Body::Disk(path) => {
                let file = File::open(path).map_err(fault)?;
                let size = file.metadata().map_err(fault)?.len();
                budget.spend(size)?;
                if size < MAP_FROM {
                    take(file, size).map_err(Unread::into_fault)
                } else {
                    map(&file)
                }
            }
            Body::Zipped(zipped) => {
                budget.spend(zipped.size)?;
                zipped.load()
            }
            Body::Loaded(blob) => budget.spend(blob.len() as u64).map(|()| blob.clone()),
            Body::Unread(unread) => Err(unread.clone()),
        }
    }

    /// The text of a file that the LMS wrote; empty if it can't be read.
    pub fn text(&self) -> String {
        crate::encoding::guess(&self.load(&mut Budget::attempt()).unwrap_or_default()).into_owned()
    }
}

/// What may still be read.
#[derive(Clone)]
pub struct Budget {
    pub bytes: u64,
    pub files: usize,
    /// The limits, in words.
    stated: (&'static str, &'static str),
}

impl Budget {
    /// For one attempt of one student, counting archives and all that they hold.
    pub fn attempt() -> Self {
        Self { bytes: 256 << 20, files: 5_000, stated: ("256 MiB", "5,000 files") }
    }

    /// For a whole download.
    pub fn download() -> Self {
        Self { bytes: 64 << 30, files: 1_000_000, stated: ("64 GiB", "1,000,000 files") }
    }

    pub fn spend(&mut self, size: u64) -> Result<(), Unread> {
        let files = self.files.checked_sub(1).ok_or_else(|| self.too_many())?;
        self.bytes = self.bytes.checked_sub(size).ok_or_else(|| self.too_large())?;
        self.files = files;
        Ok(())
    }

    pub fn too_large(&self) -> Unread {
        Unread::File(format!("it passes the size limit of {}", self.stated.0))
    }

    pub fn too_many(&self) -> Unread {
        Unread::File(format!("it passes the limit of {}", self.stated.1))
    }
}

/// Reads contents that claim to be `size` bytes long, and never much more than that.
pub fn take(reader: impl Read, size: u64) -> Contents {
    let blob = take_up_to(reader, size.saturating_add(1))?;
    if blob.len() as u64 == size { Ok(blob) } else { Err(damaged("a size is wrong")) }
}

/// Reads at most `limit` bytes. Large contents go to a nameless temporary file.
pub fn take_up_to(reader: impl Read, limit: u64) -> Contents {
    let mut reader = reader.take(limit);
    let mut chunk = Vec::with_capacity(limit.min(MAP_FROM) as usize);
    let mut fill = |chunk: &mut Vec<u8>| {
        chunk.clear();
        reader.by_ref().take(MAP_FROM).read_to_end(chunk).map_err(damaged)
    };
    if (fill(&mut chunk)? as u64) < MAP_FROM {
        return Ok(Blob::new(chunk));
    }
    let mut spill = tempfile::tempfile().map_err(fault)?;
    while !chunk.is_empty() {
        spill.write_all(&chunk).map_err(fault)?;
        fill(&mut chunk)?;
    }
    map(&spill)
}

fn map(file: &File) -> Contents {
    // SAFETY: the file is a nameless one of ours, or handed-in work that nothing of ours
    // writes to. The manual asks that downloads are left alone while they are graded.
    unsafe { memmap2::Mmap::map(file) }.map(Blob::new).map_err(fault)
}

pub fn damaged(cause: impl std::fmt::Display) -> Unread {
    Unread::File(format!("it is damaged ({})", crate::model::text::one_line(cause.to_string())))
}

pub fn fault(error: io::Error) -> Unread {
    Unread::GraderError(error.to_string())
}
