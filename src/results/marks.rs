//! Keeps people's marks: one file in `marks/` for each act of marking, never changed again.
//!
//! A file gets its name only once all of it is on the disk. So a kill or a full disk
//! leaves no half mark, two markers never write to one file, and copies of the folder
//! merge by plain union.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::diag::Diagnostic;
use crate::model::text::one_line;
use crate::model::{Deduction, Deductions, ManualMark, commented_line};

const FOLDER: &str = "marks";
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

    /// The oldest format that holds it whole, so that markers can mix versions where possible.
    fn format(&self) -> u32 {
        let is_plain =
            |mark: &ManualMark| mark.tally.is_none() && commented_line(&mark.item).is_none();
        if self.deductions.is_empty() && self.marks.iter().all(is_plain) { 1 } else { FORMAT }
    }
}

impl From<Vec<ManualMark>> for MarkBatch {
    fn from(marks: Vec<ManualMark>) -> Self {
        Self { marks, deductions: Vec::new() }
    }
}

#[derive(Serialize)]
struct Stored<'a> {
    format: u32,
    assignment: &'a str,
    #[serde(flatten)]
    batch: &'a MarkBatch,
}

#[derive(Deserialize)]
struct Header {
    format: u32,
    /// The first release did not write it.
    assignment: Option<String>,
}

/// Every mark ever given in the results folder `dir`, replaced ones too, oldest first and
/// up to date with their deductions. Marks of another assignment are refused.
pub fn load_for(dir: &Path, assignment: &str) -> Result<Vec<ManualMark>, Diagnostic> {
    let MarkBatch { mut marks, deductions: versions } = Reader::new(dir, assignment).fresh()?;
    let mut deductions = Deductions::default();
    versions.into_iter().for_each(|version| deductions.add(version));
    deductions.apply(&mut marks);
    Ok(marks)
}

/// Adds `batch`, all or none. When this returns, it outlasts a loss of power.
pub fn append(dir: &Path, assignment: &str, batch: &MarkBatch) -> io::Result<()> {
    let folder = dir.join(FOLDER);
    fs::create_dir_all(&folder)?;
    let mut bytes =
        serde_json::to_vec_pretty(&Stored { format: batch.format(), assignment, batch })?;
    bytes.push(b'\n');
    // A temporary file would be private to its owner, and markers share the folder.
    let mut draft = tempfile::Builder::new()
        .prefix(".draft-")
        .make_in(&folder, |path| fs::File::create_new(path))?;
    draft.write_all(&bytes)?;
    draft.as_file().sync_all()?;
    let name = format!("{}-{}.json", Timestamp::now().strftime("%Y%m%dT%H%M%SZ"), unique_id());
    draft.persist(folder.join(name))?;
    sync_folder(&folder)?;
    sync_folder(dir)
}

/// 128 random bits as text, which no other copy of the results will choose.
pub fn unique_id() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system has a source of random numbers");
    format!("{:032x}", u128::from_le_bytes(bytes))
}

/// Follows a results folder while others mark in it, reading each file once.
pub struct Reader {
    folder: PathBuf,
    assignment: String,
    files: HashSet<OsString>,
    ids: HashSet<String>,
    named: bool,
}

impl Reader {
    pub fn new(dir: &Path, assignment: &str) -> Self {
        Self {
            folder: dir.join(FOLDER),
            assignment: assignment.to_owned(),
            files: HashSet::new(),
            ids: HashSet::new(),
            named: false,
        }
    }

    /// For a folder that has a `marks/` folder or is one, under any name.
    pub fn loose(folder: &Path, assignment: &str) -> Self {
        let inner = Self::new(folder, assignment);
        if inner.folder.is_dir() { inner } else { Self { folder: folder.into(), ..inner } }
    }

    /// Whether any file read so far names its assignment.
    pub fn is_named(&self) -> bool {
        self.named
    }

    /// What no earlier call gave, as it was stored, oldest first.
    pub fn fresh(&mut self) -> Result<MarkBatch, Diagnostic> {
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
            self.named |= assignment.is_some();
            all.marks.extend(batch.marks);
            all.deductions.extend(batch.deductions);
        }
        self.files.extend(names);
        // A merge or a file-syncing service may bring the same mark under a second name.
        all.marks.retain(|mark| self.ids.insert(mark.id.clone()));
        all.deductions.retain(|version| self.ids.insert(version.id.clone()));
        all.marks.sort_by(|a, b| (a.at, &a.id).cmp(&(b.at, &b.id)));
        Ok(all)
    }

    fn unread(&self) -> io::Result<Vec<OsString>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut names = Vec::new();
        for entry in entries {
            let name = entry?.file_name();
            let bytes = name.as_encoded_bytes();
            if bytes.ends_with(b".json") && !bytes.starts_with(b".") && !self.files.contains(&name)
            {
                names.push(name);
            }
        }
        Ok(names)
    }
}

/// A file that can't be read stops everything: to pass over it would lose a mark in silence.
fn read(path: &Path) -> Result<(Option<String>, MarkBatch), Diagnostic> {
    let refuse = |why: String, help: &str| Diagnostic::new(why, help).in_file(path.display());
    let damaged = |why: String| {
        let help = "restore it from a copy, or move it out of the folder and give its marks again";
        refuse(format!("this file of marks is damaged: {why}"), help)
    };
    if fs::metadata(path).map_err(|error| unreadable(path, &error))?.len() > MAX_FILE_BYTES {
        return Err(damaged(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let bytes = fs::read(path).map_err(|error| unreadable(path, &error))?;
    let text = crate::encoding::unicode(&bytes).map_err(|_| damaged("it is not text".into()))?;
    let Header { format, assignment } =
        serde_json::from_str(&text).map_err(|why| damaged(why.to_string()))?;
    if format > FORMAT {
        let why = format!("has format {format}, and this Markwell reads up to format {FORMAT}");
        return Err(refuse(why, "use a newer Markwell"));
    }
    Ok((assignment, serde_json::from_str(&text).map_err(|why| damaged(why.to_string()))?))
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot be read: {error}"), "make it readable; it holds people's marks")
        .in_file(path.display())
}

/// Makes a new name durable, where the system can: Windows and some network shares can't.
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
