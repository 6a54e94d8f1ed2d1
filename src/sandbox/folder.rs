//! A folder that programs write in. Its methods run only while no program is running, and never
//! follow a link that a program created.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use crate::model::{Blob, Files};

/// Folders nested deeper than this are neither read back nor opened by path.
const MAX_DEPTH: usize = 24;

/// The files that still have to be written, by name.
type Missing<'a> = BTreeMap<&'a str, &'a Blob>;

#[derive(Clone)]
pub struct Folder {
    /// Its path as Markwell sees it.
    pub(super) host: PathBuf,
    /// Its path as a program sees it.
    pub inside: PathBuf,
    /// The user and group id that programs run under, if it is not ours.
    pub(super) owner: Option<u32>,
    /// Entries that belong to the sandbox, and are never removed.
    pub(super) reserved: Vec<std::ffi::OsString>,
}

impl Folder {
    pub(super) fn create(path: PathBuf, owner: Option<u32>) -> io::Result<Self> {
        fs::create_dir(&path)?;
        let folder = Self { host: path.clone(), inside: path, owner, reserved: Vec::new() };
        folder.set_mode_and_owner(&folder.host)?;
        Ok(folder)
    }

    /// Makes the folder contain exactly `files`. A file that is already correct is kept, because
    /// reading it is much cheaper than writing it again.
    pub fn reset(&self, files: &Files) -> io::Result<()> {
        let mut missing = files.iter().map(|(name, blob)| (name.as_str(), blob)).collect();
        self.prune(&self.host, "", &mut missing)?;
        missing.into_iter().try_for_each(|(name, blob)| self.write(name, blob))
    }

    /// Sets the modification time of a file that [`Self::reset`] has just put there.
    pub fn set_modified(&self, name: &str, time: SystemTime) -> io::Result<()> {
        let path: PathBuf = parts(name)?.into_iter().collect();
        File::options().write(true).open(self.host.join(path))?.set_modified(time)
    }

    /// The first `limit` bytes of a regular file.
    pub fn read(&self, name: &str, limit: u64) -> Option<Vec<u8>> {
        let mut path = self.host.clone();
        let mut metadata = fs::symlink_metadata(&path).ok()?;
        for part in parts(name).ok()? {
            metadata.is_dir().then(|| path.push(part))?;
            metadata = fs::symlink_metadata(&path).ok()?;
        }
        let file = metadata.is_file().then(|| File::open(path))?.ok()?;
        let mut bytes = Vec::with_capacity(metadata.len().min(limit) as usize);
        file.take(limit).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// Opens a regular file at the top of the folder, and removes it from there.
    pub fn take(&self, name: &str) -> io::Result<File> {
        let path = self.host.join(name);
        if parts(name)?.len() != 1 || !fs::symlink_metadata(&path)?.is_file() {
            return Err(io::ErrorKind::NotFound.into());
        }
        let file = File::open(&path)?;
        fs::remove_file(path).map(|()| file)
    }

    /// The names of the regular files.
    pub fn names(&self) -> impl Iterator<Item = String> {
        regular_files(&self.host).filter_map(|(path, _)| self.name_of(&path))
    }

    fn name_of(&self, path: &Path) -> Option<String> {
        Some(path.strip_prefix(&self.host).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// Every regular file that may be read, or `None` if they hold more than `limit` bytes.
    /// Those that are unchanged from `given` are shared with it, and take no more memory.
    pub fn read_all(&self, given: &Files, mut limit: u64) -> io::Result<Option<Files>> {
        let mut files = Files::new();
        for (path, size) in regular_files(&self.host) {
            let Some(left) = limit.checked_sub(size) else { return Ok(None) };
            limit = left;
            let Some(name) = self.name_of(&path) else { continue };
            let is_same =
                |blob: &&Blob| path.metadata().is_ok_and(|it| has_contents(&path, &it, blob));
            if let Some(blob) = given.get(&name).filter(is_same) {
                files.insert(name, blob.clone());
                continue;
            }
            match fs::read(&path) {
                Ok(bytes) => drop(files.insert(name, Blob::new(bytes))),
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Some(files))
    }

    /// Removes every entry that is not in `missing`, and takes the correct files out of `missing`.
    fn prune(&self, folder: &Path, prefix: &str, missing: &mut Missing) -> io::Result<()> {
        let metadata = fs::symlink_metadata(folder)?;
        if !metadata.is_dir() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        if !has_default_mode(&metadata) {
            set_default_mode(folder)?;
        }
        for entry in fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()? {
            if prefix.is_empty() && self.reserved.contains(&entry.file_name()) {
                continue;
            }
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            let (path, metadata) = (entry.path(), entry.metadata()?);
            let within = format!("{name}/");
            let is_correct = |blob: &&Blob| has_contents(&path, &metadata, blob);
            if metadata.is_dir() && missing.keys().any(|requested| requested.starts_with(&within)) {
                self.prune(&path, &within, missing)?;
            } else if missing.get(name.as_str()).is_some_and(is_correct) {
                missing.remove(name.as_str());
            } else {
                remove(&path)?;
            }
        }
        Ok(())
    }

    fn write(&self, name: &str, bytes: &Blob) -> io::Result<()> {
        let mut path = self.host.clone();
        for (depth, part) in parts(name)?.into_iter().enumerate() {
            if depth > 0 && !path.is_dir() {
                fs::create_dir(&path)?;
                self.set_mode_and_owner(&path)?;
            }
            path.push(part);
        }
        bytes.write_to(&mut File::create(&path)?)?;
        self.set_mode_and_owner(&path)
    }

    /// Submissions have no file modes, so every file is made executable.
    fn set_mode_and_owner(&self, path: &Path) -> io::Result<()> {
        set_default_mode(path)?;
        match self.owner {
            #[cfg(unix)]
            Some(id) => std::os::unix::fs::lchown(path, Some(id), Some(id)),
            _ => Ok(()),
        }
    }
}

/// The components of a relative path. It is an error if the path leaves its folder.
fn parts(name: &str) -> io::Result<Vec<&std::ffi::OsStr>> {
    let check = |step| match step {
        Component::Normal(part) => Ok(part),
        _ => Err(io::Error::other(format!("{name:?} is outside the program's folder"))),
    };
    Path::new(name).components().filter(|step| *step != Component::CurDir).map(check).collect()
}

fn has_contents(path: &Path, metadata: &Metadata, bytes: &Blob) -> bool {
    let same = |mut file: File| {
        let mut buffer = vec![0; bytes.len().min(64 << 10)];
        bytes.blocks().flat_map(|block| block.chunks(64 << 10)).all(|chunk| {
            let buffer = &mut buffer[..chunk.len()];
            file.read_exact(buffer).is_ok() && buffer == chunk
        })
    };
    metadata.is_file()
        && metadata.len() == bytes.len() as u64
        && has_default_mode(metadata)
        && File::open(path).is_ok_and(same)
}

/// The regular files beneath `root`, with their sizes.
pub(super) fn regular_files(root: &Path) -> impl Iterator<Item = (PathBuf, u64)> {
    let entries = walkdir::WalkDir::new(root).min_depth(1).max_depth(MAX_DEPTH + 1);
    entries.into_iter().flatten().filter_map(|entry| {
        let size = entry.metadata().ok().filter(|data| data.is_file())?.len();
        Some((entry.into_path(), size))
    })
}

/// Removes a file or a tree, however deep it is and whatever its modes.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(path)?.is_dir() {
        return fs::remove_file(path);
    }
    // Each folder is moved to the top before it is emptied, so that no path gets too long.
    set_default_mode(path)?;
    let mut pending = vec![path.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            if entry.file_type()?.is_dir() {
                let moved = path.join(format!("{:032x}", fastrand::u128(..)));
                set_default_mode(&entry.path())?;
                fs::rename(entry.path(), &moved)?;
                pending.push(moved);
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        if folder != path {
            fs::remove_dir(folder)?;
        }
    }
    fs::remove_dir(path)
}

#[cfg(unix)]
fn has_default_mode(metadata: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    metadata.mode() & 0o7777 == 0o755 && (metadata.is_dir() || metadata.nlink() == 1)
}

#[cfg(unix)]
pub(super) fn set_default_mode(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(windows)]
fn has_default_mode(metadata: &Metadata) -> bool {
    !metadata.permissions().readonly()
}

#[cfg(windows)]
#[expect(clippy::permissions_set_readonly_false, reason = "the lint is about Unix")]
pub(super) fn set_default_mode(path: &Path) -> io::Result<()> {
    let mut permissions = fs::metadata(path)?.permissions();
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions)
}
