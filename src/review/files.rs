//! Shows a stored file as text, or as a picture or sound that its bytes prove it to be.
//! A student's markup is only ever text here.

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use maud::{Markup, html};

use super::code::lines;
use crate::model::text::{count, one_line};
use crate::model::{Digest, FileEntry};
use crate::report::html::media::media_type;
use crate::{document, encoding, store};

const MAX_LISTED: usize = 200;
const DOCUMENTS_KEPT: usize = 16;

/// A file in a list, which is read only once it is open.
pub struct Listed {
    pub file: FileEntry,
    pub open: bool,
    /// The lines that the evidence points at.
    pub cited: BTreeSet<usize>,
}

/// The stored files of a results folder.
pub struct Shelf {
    dir: PathBuf,
    /// The last documents read. The page asks ahead for the next answer, so a PDF is ready.
    documents: Mutex<VecDeque<(Digest, Result<String, String>)>>,
}

impl Shelf {
    pub fn new(dir: PathBuf) -> Self {
        Self { dir, documents: Mutex::default() }
    }

    pub fn bytes(&self, digest: Digest) -> io::Result<Vec<u8>> {
        store::run::file(&self.dir, digest)
    }

    pub fn list(&self, files: &[Listed]) -> Markup {
        html! {
            @for Listed { file, open, cited } in files.iter().take(MAX_LISTED) {
                details.file open[*open] data-digest=(file.digest) data-path=(file.path) {
                    summary {
                        code.identifying { (one_line(&file.path)) } span.unnamed { "File" }
                        " " small { (size(file.size)) }
                    }
                    @if *open { (self.view(&file.path, file.digest, cited)) }
                }
            }
            @if files.len() > MAX_LISTED {
                p.quiet { "and " (count(files.len() - MAX_LISTED, "more file")) }
            }
        }
    }

    pub fn view(&self, path: &str, digest: Digest, cited: &BTreeSet<usize>) -> Markup {
        let name = path.rsplit('/').next().unwrap_or(path);
        html! {
            div.contents {
                @match self.bytes(digest) {
                    Ok(bytes) => (self.contents(name, digest, &bytes, cited)),
                    Err(error) => p.notice { "The stored copy cannot be read: " (error) },
                }
                a data-download=(digest) download=(name) { "Download" }
            }
        }
    }

    fn contents(
        &self,
        name: &str,
        digest: Digest,
        bytes: &[u8],
        cited: &BTreeSet<usize>,
    ) -> Markup {
        html! {
            @match media_type(bytes) {
                Some(kind) if kind.starts_with("image/") => {
                    img data-file=(digest) alt="A picture that was handed in";
                },
                Some(_) => audio data-file=(digest) controls preload="none" {},
                None if is_plain(bytes) => {
                    (lines(name, &encoding::guess(bytes), |line| cited.contains(&line).then_some(0)))
                },
                None => @match self.document(name, digest, bytes) {
                    Ok(text) => div.prose {
                        p.quiet { "The text alone; the download has the layout and any drawings." }
                        (lines(name, &text, |_| None))
                    },
                    Err(why) => p.notice { "This file cannot be shown here: " (why) },
                },
            }
        }
    }

    fn document(&self, name: &str, digest: Digest, bytes: &[u8]) -> Result<String, String> {
        let kept = || self.documents.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, text)) = kept().iter().find(|(known, _)| *known == digest) {
            return text.clone();
        }
        let text = document::text(name, bytes);
        let mut kept = kept();
        kept.push_front((digest, text.clone()));
        kept.truncate(DOCUMENTS_KEPT);
        text
    }
}

fn is_plain(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(4096)];
    let document = [&b"%PDF-"[..], b"{\\rtf"].iter().any(|sign| start.starts_with(sign));
    let text = !start.contains(&0) || encoding::unicode(bytes).is_ok_and(|it| !it.contains('\0'));
    text && !document
}

fn size(bytes: u64) -> String {
    match bytes {
        0..1024 => count(bytes as usize, "byte"),
        _ => format!("{} KiB", bytes.div_ceil(1024)),
    }
}
