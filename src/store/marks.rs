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
use crate::model::Mark;

const FOLDER: &str = "marks";
const FORMAT: u32 = 1;
const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
struct Act<Marks> {
    format: u32,
    marks: Marks,
}

#[derive(Deserialize)]
struct Header {
    format: u32,
}

/// Every mark ever given in the results folder `dir`, replaced ones too, oldest first.
pub fn load(dir: &Path) -> Result<Vec<Mark>, Diagnostic> {
    Reader::new(dir).fresh()
}

/// Like [`load`], for a folder that has a `marks/` folder or is one, under any name.
pub fn load_loose(folder: &Path) -> Result<Vec<Mark>, Diagnostic> {
    let inner = Reader::new(folder);
    if inner.folder.is_dir() { inner } else { Reader { folder: folder.into(), ..inner } }.fresh()
}

/// Adds `marks`, all or none. When this returns, they outlast a loss of power.
pub fn append(dir: &Path, marks: &[Mark]) -> io::Result<()> {
    let folder = dir.join(FOLDER);
    fs::create_dir_all(&folder)?;
    let mut bytes = serde_json::to_vec_pretty(&Act { format: FORMAT, marks })?;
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
    files: HashSet<OsString>,
    ids: HashSet<String>,
}

impl Reader {
    pub fn new(dir: &Path) -> Self {
        Self { folder: dir.join(FOLDER), files: HashSet::new(), ids: HashSet::new() }
    }

    /// The marks that no earlier call gave, oldest first.
    pub fn fresh(&mut self) -> Result<Vec<Mark>, Diagnostic> {
        let names = self.unread().map_err(|error| unreadable(&self.folder, &error))?;
        let mut marks = Vec::new();
        for name in &names {
            marks.extend(read(&self.folder.join(name))?);
        }
        self.files.extend(names);
        // A merge or a file-syncing service may bring the same mark under a second name.
        marks.retain(|mark| self.ids.insert(mark.id.clone()));
        marks.sort_by(|a, b| (a.at, &a.id).cmp(&(b.at, &b.id)));
        Ok(marks)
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
fn read(path: &Path) -> Result<Vec<Mark>, Diagnostic> {
    let refuse = |why: String, mend: &str| Diagnostic::new(why, mend).in_file(path.display());
    let damaged = |why: String| {
        let mend = "restore it from a copy, or move it out of the folder and give its marks again";
        refuse(format!("this file of marks is damaged: {why}"), mend)
    };
    if fs::metadata(path).map_err(|error| unreadable(path, &error))?.len() > MAX_FILE_BYTES {
        return Err(damaged(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let bytes = fs::read(path).map_err(|error| unreadable(path, &error))?;
    let text = crate::encoding::unicode(&bytes).map_err(|_| damaged("it is not text".into()))?;
    let Header { format } = serde_json::from_str(&text).map_err(|why| damaged(why.to_string()))?;
    if format > FORMAT {
        let why = format!("has format {format}, and this Markwell reads up to format {FORMAT}");
        return Err(refuse(why, "use a newer Markwell"));
    }
    let act: Act<Vec<Mark>> =
        serde_json::from_str(&text).map_err(|why| damaged(why.to_string()))?;
    Ok(act.marks)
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
