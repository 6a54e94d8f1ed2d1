//! Lists zip, tar, gzip and 7z archives. A name from an archive is never used to write to disk.

use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use flate2::read::MultiGzDecoder;
use sevenz_rust2::{ArchiveReader, Password};
use zip::ZipArchive;

use super::entry::{Body, Budget, DirEntry, damaged, read_sized, read_up_to};
use super::name::is_ignored;
use super::work::ReadError;
use crate::encoding;
use crate::model::{Blob, path};

/// Longest first. Unsupported formats are included, so that they go to manual review.
const EXTENSIONS: &[&str] = &[
    ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".zip", ".zipx", ".tar", ".tgz", ".gz", ".7z",
    ".rar", ".bz2", ".xz", ".zst",
];

/// Ignored files are listed but not read, so a listing may exceed the file limit by this factor.
const LISTED_PER_FILE: usize = 20;
const SEVEN_ZIP_MEMORY_KIB: usize = 512 << 10;

/// The name without its extension, if it is an archive's.
pub fn stem(name: &str) -> Option<&str> {
    EXTENSIONS.iter().find_map(|extension| {
        let (stem, own) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
        own.eq_ignore_ascii_case(extension).then_some(stem)
    })
}

/// Lists an archive. Its first bytes decide the format. Links, and paths that point outside the
/// archive, are listed as unreadable.
pub fn list(name: &str, archive: &Blob, budget: &Budget) -> Result<Vec<DirEntry>, ReadError> {
    let mut listing = Listing { entries: Vec::new(), budget: budget.clone() };
    let read = AssertUnwindSafe(|| match archive.blocks().next().unwrap_or_default() {
        [b'7', b'z', 0xbc, 0xaf, ..] => listing.seven_zip(archive),
        [0x1f, 0x8b, ..] => listing.gzip(name, archive),
        bytes if is_tar(bytes) => listing.tar(archive.reader()),
        [b'R', b'a', b'r', b'!', ..] | [b'B', b'Z', b'h', ..] | [0xfd, b'7', b'z', ..] => {
            Err(ReadError::File("only zip, tar, tar.gz and 7z archives can be opened".to_owned()))
        }
        _ => listing.zip(archive),
    });
    catch_unwind(read).unwrap_or_else(|_| Err(damaged("it can't be parsed")))?;
    let mut entries = listing.entries;
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    entries.dedup_by(|a, b| a.path == b.path && !a.is_file() && !b.is_file());
    Ok(entries)
}

struct Listing {
    entries: Vec<DirEntry>,
    budget: Budget,
}

impl Listing {
    fn zip(&mut self, bytes: &Blob) -> Result<(), ReadError> {
        let archive = ZipArchive::new(bytes.reader())?;
        if archive.has_duplicate_names() {
            return Err(ReadError::File("it contains two files with the same name".to_owned()));
        }
        for index in 0..archive.len() {
            let member = archive.by_index_data(index)?;
            let name = match member.name_raw() {
                raw if is_multibyte(raw) => encoding::guess(raw),
                raw => str::from_utf8(raw).map(Into::into).or_else(|_| member.name())?,
            };
            self.add(&name, |_| {
                Ok(if member.is_symlink() {
                    Body::Unreadable(ReadError::link())
                } else if member.is_dir() {
                    Body::Folder
                } else if member.encrypted() {
                    Body::Unreadable(needs_password())
                } else {
                    Body::Zipped { archive: archive.clone(), index, size: member.size() }
                })
            })?;
        }
        Ok(())
    }

    fn gzip(&mut self, name: &str, bytes: &Blob) -> Result<(), ReadError> {
        let decoder = || MultiGzDecoder::new(bytes.reader());
        let start = read_up_to(decoder(), 512)?;
        if is_tar(&start) {
            return self.tar(decoder());
        }
        let blob = read_up_to(decoder(), self.budget.bytes + 1)?;
        self.budget.spend(blob.len() as u64)?;
        self.add(path::name(stem(name).unwrap_or(name)), |_| Ok(Body::Loaded(blob)))
    }

    fn tar(&mut self, stream: impl Read) -> Result<(), ReadError> {
        let mut archive = tar::Archive::new(stream.take(self.budget.bytes));
        let listed = archive.entries().map_err(damaged).and_then(|mut members| {
            members.try_for_each(|member| self.tar_member(member.map_err(damaged)?))
        });
        // The checksum of a gzip stream is at its very end.
        let mut rest = archive.into_inner();
        let ended = listed.and_then(|()| io::copy(&mut rest, &mut io::sink()).map_err(damaged));
        if rest.limit() == 0 { Err(self.budget.too_large()) } else { ended.map(drop) }
    }

    fn tar_member(&mut self, member: tar::Entry<impl Read>) -> Result<(), ReadError> {
        let (kind, size) = (member.header().entry_type(), member.size());
        if kind.is_pax_global_extensions() {
            return Ok(());
        }
        let name = encoding::guess(&member.path_bytes()).into_owned();
        self.add(&name, |budget| {
            Ok(if kind.is_dir() {
                Body::Folder
            } else if kind.is_file() || kind.is_gnu_sparse() {
                budget.spend(size)?;
                Body::Loaded(read_sized(member, size)?)
            } else if kind.is_symlink() || kind.is_hard_link() {
                Body::Unreadable(ReadError::link())
            } else {
                Body::Unreadable(ReadError::special())
            })
        })
    }

    fn seven_zip(&mut self, bytes: &Blob) -> Result<(), ReadError> {
        let (source, password) = (bytes.reader(), Password::empty());
        let mut archive =
            ArchiveReader::new_with_memory_limit(source, password, SEVEN_ZIP_MEMORY_KIB)
                .map_err(seven_zip_error)?;
        archive.set_thread_count(1);
        let sizes = archive.archive().files.iter().map(|member| member.size);
        if sizes.fold(0, u64::saturating_add) > self.budget.bytes {
            return Err(self.budget.too_large());
        }
        let mut added = Ok(());
        let listed = archive.for_each_entries(|member, contents| {
            // The upper half of the attributes is the Unix mode.
            let is_link = member.windows_attributes >> 16 & 0o170_000 == 0o120_000;
            added = added.clone().and_then(|()| {
                self.add(&member.name, |budget| {
                    Ok(if is_link {
                        Body::Unreadable(ReadError::link())
                    } else if member.is_directory {
                        Body::Folder
                    } else {
                        budget.spend(member.size)?;
                        Body::Loaded(read_sized(&mut *contents, member.size)?)
                    })
                })
            });
            // Members share one stream, so ignored ones must be read through too.
            Ok(added.is_ok() && io::copy(contents, &mut io::sink()).map(|_| true)?)
        });
        added.and(listed.map_err(seven_zip_error))
    }

    /// Adds a member to the listing. `body` is called only if the member is safe and not ignored.
    fn add(
        &mut self,
        name: &str,
        body: impl FnOnce(&mut Budget) -> Result<Body, ReadError>,
    ) -> Result<(), ReadError> {
        if self.entries.len() > self.budget.files.max(Budget::attempt().files) * LISTED_PER_FILE {
            return Err(self.budget.too_many());
        }
        let names: Vec<&str> =
            name.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
        let Some(first) = names.first() else { return Ok(()) };
        let rooted = name.starts_with(['/', '\\']) || matches!(first.as_bytes(), [_, b':']);
        let escape = if rooted { Some(0) } else { names.iter().position(|name| *name == "..") };
        let entry = if let Some(inside) = escape {
            let path = [&names[..inside], &[&*names[inside..].join("\\")]].concat().join("/");
            let reason = ReadError::File("its path points outside the archive".to_owned());
            DirEntry { path, body: Body::Unreadable(reason) }
        } else if let Some(last) = names.iter().position(|name| is_ignored(name)) {
            DirEntry { path: names[..=last].join("/"), body: Body::Ignored }
        } else {
            DirEntry { path: names.join("/"), body: body(&mut self.budget)? }
        };
        self.entries.push(entry);
        Ok(())
    }
}

fn is_tar(bytes: &[u8]) -> bool {
    bytes.get(257..262) == Some(b"ustar")
}

/// Windows stores names in the local code page. A run of non-ASCII bytes indicates a non-Latin
/// script, whose encoding can be guessed. A single one is an accented letter in zip's default page.
fn is_multibyte(name: &[u8]) -> bool {
    name.windows(3).any(|run| run.iter().all(|byte| !byte.is_ascii()))
}

fn needs_password() -> ReadError {
    ReadError::File("it needs a password".to_owned())
}

fn seven_zip_error(error: sevenz_rust2::Error) -> ReadError {
    use sevenz_rust2::Error;
    match error {
        Error::PasswordRequired | Error::MaybeBadPassword(_) => needs_password(),
        Error::UnsupportedCompressionMethod(method) if method.contains("AES") => needs_password(),
        Error::UnsupportedCompressionMethod(_) | Error::MaxMemLimited { .. } => {
            ReadError::File("it uses an unsupported compression method".to_owned())
        }
        _ => damaged("truncated or modified"),
    }
}
