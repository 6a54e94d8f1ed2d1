//! Atomic file writes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

type Writer<'a> = BufWriter<&'a File>;

/// Writes `bytes` to `path`, creating its folder. A reader sees the whole old or new file.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// Like [`write`], for contents that are too large to hold in memory.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut Writer) -> io::Result<()>) -> io::Result<()> {
    let with_path = |error: io::Error| {
        io::Error::new(error.kind(), format!("can't write {}: {error}", path.display()))
    };
    replace(path, fill).map_err(with_path)
}

/// Like [`write_with`], but the contents are on disk before the file gets its name.
pub fn write_synced(
    path: &Path,
    fill: impl FnOnce(&mut Writer) -> io::Result<()>,
) -> io::Result<()> {
    write_with(path, |file| {
        fill(file)?;
        file.flush()?;
        file.get_ref().sync_all()
    })
}

/// Whether `path` is a device or a pipe, such as /dev/stdout.
pub fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm") || path.exists() && !path.is_file()
}

fn replace(path: &Path, fill: impl FnOnce(&mut Writer) -> io::Result<()>) -> io::Result<()> {
    let finish = |file: &File| {
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        fill(&mut writer)?;
        writer.flush()
    };
    // A device or a pipe, such as /dev/stdout, is written to and never replaced.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return finish(&File::options().append(true).open(path)?);
    }
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Unlike a default temporary file, others can read this one: markers share a folder.
    let temporary =
        tempfile::Builder::new().prefix(".draft").make_in(folder, |path| File::create_new(path))?;
    finish(temporary.as_file())?;
    temporary.persist(path)?;
    Ok(())
}
