//! Stores manual marks. Each save adds one file to `marks/`, which is never changed.
//!
//! A file gets its name only after it is completely on disk. So a crash or a full disk leaves no
//! partial mark, two markers never write to one file, and merging copies is a set union.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ResultsDir;
use super::dir::MARKS;
use super::format::{self, Versioned};
use crate::atomic;
use crate::diag::Diagnostic;
use crate::model::text::one_line;
use crate::model::{Deduction, Deductions, ManualMark, MarkTarget, StudentId};

const FORMAT: u32 = 2;
const MAX_FILE_BYTES: u64 = 256 << 20;

/// The contents of one file, or of several together.
#[derive(Default, Serialize, Deserialize)]
pub struct MarkBatch {
    pub marks: Vec<ManualMark>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deductions: Vec<Deduction>,
}

impl MarkBatch {
    pub fn is_empty(&self) -> bool {
        self.marks.is_empty() && self.deductions.is_empty()
    }

    pub fn extend(&mut self, other: Self) {
        self.marks.extend(other.marks);
        self.deductions.extend(other.deductions);
    }

    /// Drops the entries whose ids are in `known`, and adds the other ids to it.
    pub(super) fn without(mut self, known: &mut HashSet<String>) -> Self {
        self.marks.retain(|mark| known.insert(mark.id.clone()));
        self.deductions.retain(|version| known.insert(version.id.clone()));
        self
    }

    /// The oldest format that can store this, so that markers can mix versions where possible.
    fn format(&self) -> u32 {
        let is_plain = |mark: &ManualMark| mark.tally.is_none() && !mark.target.is_line();
        if self.deductions.is_empty() && self.marks.iter().all(is_plain) { 1 } else { FORMAT }
    }
}

impl From<Vec<ManualMark>> for MarkBatch {
    fn from(marks: Vec<ManualMark>) -> Self {
        Self { marks, deductions: Vec::new() }
    }
}

#[derive(Serialize)]
struct MarksFile<'a> {
    assignment: &'a str,
    #[serde(flatten)]
    batch: &'a MarkBatch,
}

#[derive(Deserialize)]
struct Header {
    /// The first release did not write it.
    assignment: Option<String>,
}

impl ResultsDir {
    /// Every mark, including replaced ones. Fails if the folder has marks of another assignment.
    pub(super) fn load_marks(&self, assignment: &str) -> Result<Vec<ManualMark>, Diagnostic> {
        MarkReader::new(self, assignment).read_all(&mut Deductions::default())
    }

    /// The pairs of students on which a marker has ever made a copying decision.
    pub fn decided_pairs(&self, assignment: &str) -> Result<Vec<[StudentId; 2]>, Diagnostic> {
        let pair = |mark: ManualMark| match mark.target {
            MarkTarget::Copied(other) => Some([mark.student, other]),
            _ => None,
        };
        Ok(self.load_marks(assignment)?.into_iter().filter_map(pair).collect())
    }

    /// Adds `batch` atomically. Once this returns, the marks survive a power failure.
    pub(super) fn append_marks(&self, assignment: &str, batch: &MarkBatch) -> io::Result<()> {
        let folder = self.join(MARKS);
        let name = format!("{}-{}.json", Timestamp::now().strftime("%Y%m%dT%H%M%SZ"), unique_id());
        let stored =
            Versioned { format: batch.format(), contents: MarksFile { assignment, batch } };
        atomic::write_synced(&folder.join(name), |file| {
            serde_json::to_writer_pretty(&mut *file, &stored)?;
            writeln!(file)
        })?;
        sync_folder(&folder)?;
        sync_folder(self.path())
    }
}

/// 128 random bits as text, so that it is unique across all copies of the results.
pub fn unique_id() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system has a source of random numbers");
    format!("{:032x}", u128::from_le_bytes(bytes))
}

/// Reads each file of marks once, while other markers may be adding more.
#[derive(Default)]
pub(super) struct MarkReader {
    pub folder: PathBuf,
    /// Whether any file read so far names its assignment.
    pub saw_assignment: bool,
    assignment: String,
    files: HashSet<OsString>,
    ids: HashSet<String>,
}

impl MarkReader {
    pub fn new(dir: &ResultsDir, assignment: &str) -> Self {
        Self { folder: dir.join(MARKS), assignment: assignment.to_owned(), ..Self::default() }
    }

    /// Every mark, oldest first and recalculated from the `deductions` that this also reads.
    pub fn read_all(&mut self, deductions: &mut Deductions) -> Result<Vec<ManualMark>, Diagnostic> {
        let MarkBatch { mut marks, deductions: versions } = self.read_new()?;
        versions.into_iter().for_each(|version| deductions.add(version));
        deductions.apply(&mut marks);
        Ok(marks)
    }

    /// The marks that no earlier call returned, as they were stored, oldest first.
    pub fn read_new(&mut self) -> Result<MarkBatch, Diagnostic> {
        let names = self.unread().map_err(|error| unreadable(&self.folder, &error))?;
        let mut all = MarkBatch::default();
        for name in &names {
            let path = self.folder.join(name);
            let (assignment, batch) = read(&path)?;
            let ours = &self.assignment;
            if let Some(theirs) = assignment.as_ref().filter(|theirs| *theirs != ours) {
                let why = format!("these are marks of `{}`, not of `{ours}`", one_line(theirs));
                let help = "keep each assignment's marks in its own results folder";
                return Err(Diagnostic::new(why, help).in_file(path.display()));
            }
            self.saw_assignment |= assignment.is_some();
            all.extend(batch);
        }
        self.files.extend(names);
        // A merge or a file-syncing service may bring the same mark under a second name.
        all = all.without(&mut self.ids);
        sort_oldest_first(&mut all.marks);
        Ok(all)
    }

    fn unread(&self) -> io::Result<Vec<OsString>> {
        let mut names: Vec<OsString> = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            entries => entries?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<_>>()?,
        };
        let is_marks = |name: &[u8]| name.ends_with(b".json") && !name.starts_with(b".");
        names.retain(|name| is_marks(name.as_encoded_bytes()) && !self.files.contains(name));
        Ok(names)
    }
}

pub(super) fn sort_oldest_first(marks: &mut [ManualMark]) {
    marks.sort_by(|a, b| (a.at, &a.id).cmp(&(b.at, &b.id)));
}

/// An unreadable file is an error, because skipping it would silently lose a mark.
fn read(path: &Path) -> Result<(Option<String>, MarkBatch), Diagnostic> {
    let help = "restore it from a copy, or move it out of the folder and give its marks again";
    let damaged = |why: &str| {
        Diagnostic::new(format!("this file is damaged: {why}"), help).in_file(path.display())
    };
    if fs::metadata(path).map_err(|error| unreadable(path, &error))?.len() > MAX_FILE_BYTES {
        return Err(damaged(&format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let bytes = fs::read(path).map_err(|error| unreadable(path, &error))?;
    let text = crate::encoding::unicode(&bytes).map_err(|_| damaged("it is not text"))?;
    let Header { assignment } =
        format::parse(text.as_bytes(), FORMAT).map_err(|error| error.diagnostic(path, help))?;
    Ok((assignment, serde_json::from_str(&text).map_err(|why| damaged(&why.to_string()))?))
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot be read: {error}"), "make it readable; it holds manual marks")
        .in_file(path.display())
}

/// Makes a new file name durable. Windows and some network shares don't support this.
fn sync_folder(folder: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};
    if cfg!(windows) {
        return Ok(());
    }
    match fs::File::open(folder)?.sync_all() {
        Err(error) if matches!(error.kind(), InvalidInput | Unsupported) => Ok(()),
        result => result,
    }
}
