//! Archives of a bundle's files. They hold no dates, so the same files give the same bytes.

use std::io::{self, Cursor, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::model::{Blob, Files};

pub fn is_executable(contents: &[u8]) -> bool {
    contents.starts_with(b"#!") || contents.starts_with(b"\x7fELF")
}

fn mode(contents: &[u8]) -> u32 {
    if is_executable(contents) { 0o755 } else { 0o644 }
}

pub fn zip(files: &Files) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files {
        archive.start_file(path, SimpleFileOptions::default().unix_permissions(mode(contents)))?;
        archive.write_all(contents)?;
    }
    Ok(archive.finish()?.into_inner())
}

pub fn tar(files: &Files) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, contents) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.len() as u64);
        header.set_mode(mode(contents));
        header.set_uid(0);
        header.set_gid(0);
        archive.append_data(&mut header, path, &**contents)?;
    }
    archive.into_inner()
}

/// The files that [`tar`] packed.
pub fn untar(bytes: impl Read) -> io::Result<Files> {
    let mut files = Files::new();
    for entry in tar::Archive::new(bytes).entries()? {
        let (mut entry, mut contents) = (entry?, Vec::new());
        entry.read_to_end(&mut contents)?;
        files.insert(String::from_utf8_lossy(&entry.path_bytes()).into(), Blob::new(contents));
    }
    Ok(files)
}

pub fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}
