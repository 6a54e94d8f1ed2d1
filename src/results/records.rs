//! Reads single records of the stored run, without parsing the rest.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use serde::de::IgnoredAny;

use super::ResultsDir;
use super::run::parse;
use super::stamp::Stamp;
use crate::model::{ClassRun, SubmissionResult};

pub struct RecordReader(File);

impl ResultsDir {
    /// Where each record is in the stored run. `None` if someone has reformatted the file.
    pub(super) fn record_ranges(&self) -> Option<Vec<Range<usize>>> {
        const START: &[u8] = br#","records":["#;
        let json = fs::read(self.run_file()).ok()?;
        let mut start = json.windows(START.len()).position(|bytes| bytes == START)? + START.len();
        let mut ranges = Vec::new();
        loop {
            let mut values = serde_json::Deserializer::from_slice(&json[start..]).into_iter();
            let _: IgnoredAny = values.next()?.ok()?;
            let end = start + values.byte_offset();
            ranges.push(start..end);
            match json.get(end)? {
                b',' => start = end + 1,
                b']' => return Some(ranges),
                _ => return None,
            }
        }
    }

    /// `None` unless the stored run still has this stamp.
    pub(super) fn open_records(&self, stamp: Option<Stamp>) -> Option<RecordReader> {
        let file = File::open(self.run_file()).ok()?;
        (Stamp::from_metadata(&file.metadata().ok()?)? == stamp?).then_some(RecordReader(file))
    }
}

impl RecordReader {
    /// The run without its records, which fill `all`.
    pub fn rest_of_run(&mut self, all: Range<usize>) -> Option<ClassRun> {
        let mut json = self.read(0..all.start)?;
        self.0.seek(SeekFrom::Start(all.end as u64)).ok()?;
        self.0.read_to_end(&mut json).ok()?;
        parse(&json).ok()
    }

    pub fn record(&mut self, range: Range<usize>) -> Option<SubmissionResult> {
        serde_json::from_slice(&self.read(range)?).ok()
    }

    fn read(&mut self, range: Range<usize>) -> Option<Vec<u8>> {
        let mut bytes = vec![0; range.len()];
        self.0.seek(SeekFrom::Start(range.start as u64)).ok()?;
        self.0.read_exact(&mut bytes).ok().map(|()| bytes)
    }
}
