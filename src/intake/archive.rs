//! Lists zip, tar, gzip and 7z archives. Nothing is written under a name from an archive.

use std::io::{self, Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use flate2::read::MultiGzDecoder;
use sevenz_rust2::{ArchiveReader, Password};
use zip::ZipArchive;
use zip::result::ZipError;

use super::entry::{Body, Budget, Entry, damaged, take, take_up_to};
use super::name::{is_clutter, split};
use super::work::{Contents, Unread};
use crate::encoding;
use crate::model::Blob;

/// Longer endings first. Those that can't be read are known too, so that they go to a person.
const ENDINGS: &[&str] = &[
    ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".zip", ".zipx", ".tar", ".tgz", ".gz", ".7z",
    ".rar", ".bz2", ".xz", ".zst",
];

/// An archive may list this many times the files that may be read: clutter is not read.
const LISTED_PER_FILE: usize = 20;
const SEVEN_ZIP_MEMORY_KIB: usize = 512 << 10;

/// The name without its ending, if it is that of an archive.
pub fn stem(name: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|ending| {
        let (stem, own) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        own.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

/// Lists an archive, whose kind its first bytes decide. An entry that is a link, or that
/// leads outside, is listed as unread.
pub fn list(name: &str, archive: &Blob, budget: &Budget) -> Result<Vec<Entry>, Unread> {
    let mut listing = Listing { entries: Vec::new(), budget: budget.clone() };
    let read = AssertUnwindSafe(|| match &**archive {
        [b'7', b'z', 0xbc, 0xaf, ..] => listing.seven_zip(archive),
        [0x1f, 0x8b, ..] => listing.gzip(name, archive),
        bytes if is_tar(bytes) => listing.tar(bytes),
        [b'R', b'a', b'r', b'!', ..] | [b'B', b'Z', b'h', ..] | [0xfd, b'7', b'z', ..] => {
            Err(Unread::File("only zip, tar, tar.gz and 7z archives can be opened".to_owned()))
        }
        _ => listing.zip(archive),
    });
    catch_unwind(read).unwrap_or_else(|_| Err(damaged("it can't be parsed")))?;
    let mut entries = listing.entries;
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    entries.dedup_by(|a, b| a.path == b.path && !a.is_file() && !b.is_file());
    Ok(entries)
}

/// A member of a zip archive, not yet inflated.
#[derive(Clone)]
pub struct Zipped {
    archive: ZipArchive<Cursor<Bytes>>,
    index: usize,
    pub size: u64,
}

impl Zipped {
    pub fn load(&self) -> Contents {
        take(self.archive.clone().by_index(self.index).map_err(zip_trouble)?, self.size)
    }
}

#[derive(Clone)]
struct Bytes(Blob);

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

struct Listing {
    entries: Vec<Entry>,
    budget: Budget,
}

impl Listing {
    fn zip(&mut self, bytes: &Blob) -> Result<(), Unread> {
        let archive = ZipArchive::new(Cursor::new(Bytes(bytes.clone()))).map_err(zip_trouble)?;
        if archive.has_duplicate_names() {
            return Err(Unread::File("it holds two files of one name".to_owned()));
        }
        for index in 0..archive.len() {
            let member = archive.by_index_data(index).map_err(zip_trouble)?;
            let name = match member.name_raw() {
                raw if is_multibyte(raw) => encoding::guess(raw),
                raw => str::from_utf8(raw)
                    .map(Into::into)
                    .or_else(|_| member.name())
                    .map_err(zip_trouble)?,
            };
            self.add(&name, |_| {
                Ok(if member.is_symlink() {
                    Body::Unread(Unread::link())
                } else if member.is_dir() {
                    Body::Folder
                } else if member.encrypted() {
                    Body::Unread(locked())
                } else {
                    Body::Zipped(Zipped { archive: archive.clone(), index, size: member.size() })
                })
            })?;
        }
        Ok(())
    }

    fn gzip(&mut self, name: &str, bytes: &[u8]) -> Result<(), Unread> {
        let start = take_up_to(MultiGzDecoder::new(bytes), 512)?;
        if is_tar(&start) {
            return self.tar(MultiGzDecoder::new(bytes));
        }
        let blob = take_up_to(MultiGzDecoder::new(bytes), self.budget.bytes + 1)?;
        self.budget.spend(blob.len() as u64)?;
        self.add(split(stem(name).unwrap_or(name)).1, |_| Ok(Body::Loaded(blob)))
    }

    fn tar(&mut self, stream: impl Read) -> Result<(), Unread> {
        let mut archive = tar::Archive::new(stream.take(self.budget.bytes));
        let listed = archive.entries().map_err(damaged).and_then(|mut members| {
            members.try_for_each(|member| self.tar_member(member.map_err(damaged)?))
        });
        // The checksum of a gzip stream is at its very end.
        let mut rest = archive.into_inner();
        let ended = listed.and_then(|()| io::copy(&mut rest, &mut io::sink()).map_err(damaged));
        if rest.limit() == 0 { Err(self.budget.too_large()) } else { ended.map(drop) }
    }

    fn tar_member(&mut self, member: tar::Entry<impl Read>) -> Result<(), Unread> {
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
                Body::Loaded(take(member, size)?)
            } else if kind.is_symlink() || kind.is_hard_link() {
                Body::Unread(Unread::link())
            } else {
                Body::Unread(Unread::special())
            })
        })
    }

    fn seven_zip(&mut self, bytes: &[u8]) -> Result<(), Unread> {
        let (source, password) = (Cursor::new(bytes), Password::empty());
        let mut archive =
            ArchiveReader::new_with_memory_limit(source, password, SEVEN_ZIP_MEMORY_KIB)
                .map_err(seven_zip_trouble)?;
        archive.set_thread_count(1);
        let sizes = archive.archive().files.iter().map(|member| member.size);
        if sizes.fold(0, u64::saturating_add) > self.budget.bytes {
            return Err(self.budget.too_large());
        }
        let mut trouble = Ok(());
        let listed = archive.for_each_entries(|member, contents| {
            // The upper half of the attributes is the Unix mode.
            let is_link = member.windows_attributes >> 16 & 0o170_000 == 0o120_000;
            trouble = trouble.clone().and_then(|()| {
                self.add(&member.name, |budget| {
                    Ok(if is_link {
                        Body::Unread(Unread::link())
                    } else if member.is_directory {
                        Body::Folder
                    } else {
                        budget.spend(member.size)?;
                        Body::Loaded(take(&mut *contents, member.size)?)
                    })
                })
            });
            // Members share one stream, so even clutter has to be read past.
            Ok(trouble.is_ok() && io::copy(contents, &mut io::sink()).map(|_| true)?)
        });
        trouble.and(listed.map_err(seven_zip_trouble))
    }

    /// Lists a member. Its `body` is asked for only if the name is one to keep.
    fn add(
        &mut self,
        name: &str,
        body: impl FnOnce(&mut Budget) -> Result<Body, Unread>,
    ) -> Result<(), Unread> {
        if self.entries.len() > self.budget.files.max(Budget::attempt().files) * LISTED_PER_FILE {
            return Err(self.budget.too_many());
        }
        let steps: Vec<&str> =
            name.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")).collect();
        let Some(first) = steps.first() else { return Ok(()) };
        let rooted = name.starts_with(['/', '\\']) || matches!(first.as_bytes(), [_, b':']);
        let escape = if rooted { Some(0) } else { steps.iter().position(|step| *step == "..") };
        let entry = if let Some(inside) = escape {
            let path = [&steps[..inside], &[&*steps[inside..].join("\\")]].concat().join("/");
            let reason = Unread::File("it leads outside its folder".to_owned());
            Entry { path, body: Body::Unread(reason) }
        } else if let Some(last) = steps.iter().position(|step| is_clutter(step)) {
            Entry { path: steps[..=last].join("/"), body: Body::Clutter }
        } else {
            Entry { path: steps.join("/"), body: body(&mut self.budget)? }
        };
        self.entries.push(entry);
        Ok(())
    }
}

fn is_tar(bytes: &[u8]) -> bool {
    bytes.get(257..262) == Some(b"ustar")
}

/// Windows stores a name in its own code page. A run of high bytes is a script other than
/// Latin, which can be guessed; a lone one is an accent in the zip format's own page.
fn is_multibyte(name: &[u8]) -> bool {
    name.windows(3).any(|run| run.iter().all(|byte| !byte.is_ascii()))
}

fn locked() -> Unread {
    Unread::File("it needs a password".to_owned())
}

fn zip_trouble(error: ZipError) -> Unread {
    match error {
        ZipError::InvalidArchive(_) | ZipError::Io(_) => damaged("cut short, or no archive at all"),
        other => Unread::File(format!("it is packed in an unusual way ({other})")),
    }
}

fn seven_zip_trouble(error: sevenz_rust2::Error) -> Unread {
    use sevenz_rust2::Error;
    match error {
        Error::PasswordRequired | Error::MaybeBadPassword(_) => locked(),
        Error::UnsupportedCompressionMethod(method) if method.contains("AES") => locked(),
        Error::UnsupportedCompressionMethod(_) | Error::MaxMemLimited { .. } => {
            Unread::File("it is packed in an unusual way".to_owned())
        }
        _ => damaged("cut short, or altered"),
    }
}
