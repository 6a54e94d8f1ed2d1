//! The shard file: a zip of a manifest, a run, and the files that the run lists.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::format::{self, Versioned};
use super::run::needs_latest_format;
use super::{ResultsDir, artifacts};
use crate::atomic;
use crate::model::{Blob, ClassRun, Digest, GradeStatus, Results, ShardIndex};

/// All shards must come from this release, because another may give different verdicts.
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

const EXTENSION: &str = "shard";
const FORMAT: u32 = 1;
/// For a shard whose run an earlier build would score differently. Its run has no number of its own.
const LATEST_FORMAT: u32 = 4;
const MAX_ENTRY_BYTES: u64 = 4 << 30;

pub type Toolchains = BTreeMap<String, String>;

/// The inputs of a shard. It is small, and can be read without the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub release: String,
    pub assignment: String,
    #[serde(rename = "share")]
    pub index: ShardIndex,
    /// The versions of the assignment and of the whole class.
    pub course: Digest,
    pub class: Digest,
    pub toolchains: Toolchains,
    /// How many of its students were not graded.
    #[serde(rename = "faults")]
    pub not_graded: usize,
    /// The arguments that make it again, without `--shard`.
    pub command: Vec<String>,
    #[serde(rename = "made")]
    pub created: jiff::Timestamp,
}

impl Manifest {
    pub fn new(
        index: ShardIndex,
        (course, class): (Digest, Digest),
        results: &Results,
        command: Vec<String>,
    ) -> Self {
        let (assignment, toolchains) = (results.assignment.clone(), results.toolchains.clone());
        let (release, created) = (RELEASE.to_owned(), jiff::Timestamp::now());
        let statuses = results.students.iter().map(|student| student.grade.status);
        let not_graded = statuses.filter(|status| *status == GradeStatus::NotGraded).count();
        Self { release, assignment, index, course, class, toolchains, not_graded, command, created }
    }
}

#[derive(Serialize, Deserialize)]
struct ManifestFile<M> {
    label: M,
}

#[derive(Clone)]
pub struct ShardFile {
    pub path: PathBuf,
    pub manifest: Manifest,
}

impl ResultsDir {
    pub fn shard_file(&self, index: ShardIndex) -> PathBuf {
        self.shards().join(format!("{}-of-{}.{EXTENSION}", index.number, index.total))
    }

    /// Removes those of the shards that exist, and their folder if it is then empty.
    pub fn remove_shards(&self, indexes: impl Iterator<Item = ShardIndex>) {
        let files = indexes.map(|index| fs::remove_file(self.shard_file(index)));
        let folder = std::iter::once_with(|| fs::remove_dir(self.shards()));
        files.chain(folder).filter_map(Result::err).for_each(|it| log::debug!("not removed: {it}"));
    }
}

/// The shards at or under `roots`. An unreadable one is reported, and then counts as missing.
pub fn find(roots: &[PathBuf], mut warn: impl FnMut(String)) -> Vec<ShardFile> {
    let entries = roots.iter().flat_map(|root| WalkDir::new(root).max_depth(4).follow_links(true));
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    let shards =
        files.filter(|it| it.depth() == 0 || it.path().extension() == Some(EXTENSION.as_ref()));
    let mut paths: Vec<PathBuf> = shards.map(DirEntry::into_path).collect();
    paths.sort();
    let open = |path: PathBuf| {
        let report = |error| warn(format!("{} can't be read as a shard: {error}", path.display()));
        Some(ShardFile { manifest: read_manifest(&path).map_err(report).ok()?, path })
    };
    paths.into_iter().filter_map(open).collect()
}

impl ShardFile {
    /// Writes the file atomically, so a task that is killed or runs twice does no harm.
    pub fn save(&self, run: &ClassRun, files: &[&Blob]) -> io::Result<()> {
        atomic::write_synced(&self.path, |file| {
            let mut zip = ZipWriter::new(file);
            let options = SimpleFileOptions::default().compression_level(Some(1));
            let mut add = |name: &str, bytes: &Blob| {
                zip.start_file(name, options)?;
                bytes.write_to(&mut zip)
            };
            let contents = ManifestFile { label: &self.manifest };
            let format = if needs_latest_format(run) { LATEST_FORMAT } else { FORMAT };
            add("label.json", &Blob::new(serde_json::to_vec(&Versioned { format, contents })?))?;
            add("run.json", &Blob::new(serde_json::to_vec(run)?))?;
            let mut seen = BTreeSet::new();
            let blobs = files.iter().copied().chain(artifacts::contents(run));
            for blob in blobs.filter(|blob| seen.insert(blob.digest())) {
                add(&format!("files/{}", blob.digest()), blob)?;
            }
            Ok(zip.finish().map(drop)?)
        })
    }

    /// The shard's run, and the contents of every file that the run lists.
    pub fn load(&self) -> io::Result<(ClassRun, Vec<Blob>)> {
        let mut zip = ZipArchive::new(BufReader::new(File::open(&self.path)?))?;
        let run: ClassRun = serde_json::from_slice(&read_entry(&mut zip, "run.json")?)?;
        let read = |digest| read_entry(&mut zip, &format!("files/{digest}"));
        let files = artifacts::digests(&run).into_iter().map(read).collect::<io::Result<_>>()?;
        Ok((run, files))
    }
}

fn read_manifest(path: &Path) -> io::Result<Manifest> {
    let bytes = read_entry(&mut ZipArchive::new(BufReader::new(File::open(path)?))?, "label.json")?;
    let file: ManifestFile<_> = format::parse(&bytes, LATEST_FORMAT).map_err(io::Error::other)?;
    Ok(file.label)
}

fn read_entry(zip: &mut ZipArchive<BufReader<File>>, name: &str) -> io::Result<Blob> {
    let entry = zip.by_name(name)?;
    // The checksum is verified by the read that finds the end.
    let limit = entry.size().min(MAX_ENTRY_BYTES) + 1;
    Blob::read(entry, limit).map_err(io::Error::other)
}
