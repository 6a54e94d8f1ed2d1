//! Writes a large report in parts, and copies from the old file those that have not changed.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use flate2::Crc;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::ResultsDir;
use crate::atomic;
use crate::model::Results;

/// How many parts are held in memory at once.
const BATCH: usize = 512;

/// A part of a report. A report has the same list of parts whatever the marks are.
pub enum Part {
    /// Rendered for each rewrite, from no more of a student than their outline in the summary.
    Text(String),
    /// Depends on no mark.
    OfRun(fn(&Results, &ResultsDir) -> String),
    /// Depends on the marks of only the student at this index.
    OfStudent(usize, fn(&Results, usize) -> String),
}

/// Where the parts are in a report that has this checksum.
#[derive(Serialize, Deserialize)]
pub struct Layout {
    checksum: u32,
    parts: Vec<Range<usize>>,
}

/// A report that is still as it was written.
pub struct OldReport {
    bytes: Vec<u8>,
    parts: Vec<Range<usize>>,
}

impl Layout {
    pub fn read(self, path: &Path) -> Option<OldReport> {
        let size = self.parts.last()?.end;
        fs::metadata(path).ok().filter(|metadata| metadata.len() == size as u64)?;
        let (bytes, mut checksum) = (fs::read(path).ok()?, Crc::new());
        checksum.update(&bytes);
        let is_intact = bytes.len() == size && checksum.sum() == self.checksum;
        is_intact.then_some(OldReport { bytes, parts: self.parts })
    }
}

/// What the parts are rendered from.
pub struct Source<'a> {
    pub results: &'a Results,
    pub dir: &'a ResultsDir,
    /// For each student, whether the old reports are out of date.
    pub changed: &'a [bool],
}

impl Source<'_> {
    pub fn write(&self, path: &Path, parts: &[Part], old: Option<OldReport>) -> io::Result<Layout> {
        let old_part = |at: usize| old.as_ref().map(|old| &old.bytes[old.parts[at].clone()]);
        let render = |at: usize| match (&parts[at], old_part(at)) {
            (Part::Text(text), _) => Cow::Borrowed(text.as_bytes()),
            (Part::OfRun(_), Some(bytes)) => bytes.into(),
            (Part::OfStudent(student, _), Some(bytes)) if !self.changed[*student] => bytes.into(),
            (Part::OfRun(render), _) => render(self.results, self.dir).into_bytes().into(),
            (Part::OfStudent(student, render), _) => {
                render(self.results, *student).into_bytes().into()
            }
        };
        let (mut checksum, mut ranges) = (Crc::new(), Vec::<Range<usize>>::new());
        atomic::write_with(path, |file| {
            for first in (0..parts.len()).step_by(BATCH) {
                let batch = (first..parts.len().min(first + BATCH)).into_par_iter();
                for bytes in batch.map(render).collect::<Vec<_>>() {
                    let start = ranges.last().map_or(0, |last| last.end);
                    ranges.push(start..start + bytes.len());
                    checksum.update(&bytes);
                    file.write_all(&bytes)?;
                }
            }
            Ok(())
        })?;
        Ok(Layout { checksum: checksum.sum(), parts: ranges })
    }
}
