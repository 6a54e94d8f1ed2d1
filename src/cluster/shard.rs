//! The file that holds one shard: a zip of its label, its run and the files that it saw.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::Share;
use crate::atomic;
use crate::course::Assignment;
use crate::model::{Blob, ClassRun, Digest, Submission};

pub const EXTENSION: &str = "shard";

/// The release that a shard must come from. Only that one is sure to judge alike.
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

const FORMAT: u32 = 1;
const MAX_ENTRY_BYTES: u64 = 4 << 30;

/// What a shard was made from. It is small, and is read without the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Label {
    pub release: String,
    pub assignment: String,
    pub share: Share,
    /// See [`course_digest`] and [`class_digest`].
    pub course: Digest,
    pub class: Digest,
    pub toolchains: BTreeMap<String, String>,
    /// How many of its students were not graded.
    pub faults: usize,
    /// The arguments that make it again, less `--shard`.
    pub command: Vec<String>,
    pub made: Timestamp,
}

#[derive(Serialize, Deserialize)]
struct Stored<L> {
    format: u32,
    label: L,
}

/// The version of an assignment: its rubric, its cases with their helpers, and its reference.
pub fn course_digest(assignment: &Assignment) -> Digest {
    let Assignment { id, rubric_file, helpers, reference, .. } = assignment;
    Digest::of_value(&(id, rubric_file, helpers, reference))
}

/// The version of a whole class: who handed in what, and when.
pub fn class_digest(class: &[Submission]) -> Digest {
    let one = |work: &Submission| {
        let times: Vec<_> = work.parts.values().map(|part| part.when).collect();
        Digest::of_value(&(&work.who, &work.files, times, work.due))
    };
    Digest::of_value(&class.iter().map(one).collect::<Vec<_>>())
}

/// Where the shards of the results folder `dir` go.
pub fn folder(dir: &Path) -> PathBuf {
    dir.join("shards")
}

pub fn path(dir: &Path, share: Share) -> PathBuf {
    folder(dir).join(format!("{}-of-{}.{EXTENSION}", share.number, share.of))
}

/// Writes the file whole or not at all, so a task that is killed or run twice does no harm.
pub fn save(path: &Path, label: &Label, run: &ClassRun, files: &[&Blob]) -> io::Result<()> {
    atomic::write_with(path, |file| {
        let mut zip = ZipWriter::new(&mut *file);
        let options = SimpleFileOptions::default().compression_level(Some(1));
        let mut add = |name: &str, bytes: &[u8]| {
            zip.start_file(name, options)?;
            zip.write_all(bytes)
        };
        add("label.json", &serde_json::to_vec(&Stored { format: FORMAT, label })?)?;
        add("run.json", &serde_json::to_vec(run)?)?;
        let mut seen = BTreeSet::new();
        for blob in files.iter().filter(|blob| seen.insert(blob.digest())) {
            add(&format!("files/{}", blob.digest()), blob)?;
        }
        zip.finish()?;
        file.flush()?;
        file.get_ref().sync_all()
    })
}

pub fn label(path: &Path) -> io::Result<Label> {
    let bytes = entry(&mut open(path)?, "label.json")?;
    if serde_json::from_slice::<Stored<serde::de::IgnoredAny>>(&bytes)?.format != FORMAT {
        return Err(io::Error::other("another release of Markwell made it"));
    }
    Ok(serde_json::from_slice::<Stored<Label>>(&bytes)?.label)
}

/// The shard's run, and the contents of every file that the run lists.
pub fn load(path: &Path) -> io::Result<(ClassRun, Vec<Blob>)> {
    let mut zip = open(path)?;
    let run: ClassRun = serde_json::from_slice(&entry(&mut zip, "run.json")?)?;
    let listed = run.records.iter().flat_map(|record| &record.files).chain(&run.reference);
    let digests: BTreeSet<Digest> = listed.map(|file| file.digest).collect();
    let read = |digest| entry(&mut zip, &format!("files/{digest}")).map(Blob::new);
    let files = digests.into_iter().map(read).collect::<io::Result<_>>()?;
    Ok((run, files))
}

fn open(path: &Path) -> io::Result<ZipArchive<BufReader<File>>> {
    Ok(ZipArchive::new(BufReader::new(File::open(path)?))?)
}

fn entry(zip: &mut ZipArchive<BufReader<File>>, name: &str) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    zip.by_name(name)?.take(MAX_ENTRY_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
