//! Shows a stored file as text, or as a picture or sound that its bytes prove it to be.
//! A student's markup is only ever text here.

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};
use std::io;

use maud::{Markup, html};
use parking_lot::Mutex;

use super::anonymize::Anonymizer;
use super::code::{lines, shown_part};
use crate::model::media_type;
use crate::model::text::{count, one_line};
use crate::model::{Digest, FileEntry, SubmissionResult};
use crate::results::ResultsDir;
use crate::{document, encoding};

const MAX_LISTED: usize = 200;
const DOCUMENTS_KEPT: usize = 16;

/// A file in a list, which is read only once it is open.
pub struct Listed {
    pub file: FileEntry,
    pub open: bool,
    /// The lines that the evidence points at.
    pub cited: BTreeSet<usize>,
}

/// How one student's files are shown. The default shows them as they are.
#[derive(Default)]
pub struct Viewer {
    pub anonymizer: Anonymizer,
    /// Set while names are hidden.
    owner: Option<Digest>,
}

impl Viewer {
    pub fn of(record: &SubmissionResult, hide_names: bool) -> Self {
        if !hide_names {
            return Self::default();
        }
        Self { anonymizer: Anonymizer::of(record), owner: Some(owner_key(record)) }
    }
}

/// Stands for a student in a link, where the browser would show an id.
pub fn owner_key(record: &SubmissionResult) -> Digest {
    Digest::of(record.who.id.as_bytes())
}

/// The stored files of a results folder.
pub struct Shelf {
    dir: ResultsDir,
    /// The last documents read. The page asks ahead for the next answer, so a PDF is ready.
    documents: Mutex<VecDeque<(Digest, Result<String, String>)>>,
}

impl Shelf {
    pub fn new(dir: ResultsDir) -> Self {
        Self { dir, documents: Mutex::default() }
    }

    pub fn bytes(&self, digest: Digest) -> io::Result<Vec<u8>> {
        self.dir.read_file(digest)
    }

    pub fn list(&self, files: &[Listed], viewer: &Viewer) -> Markup {
        html! {
            @for Listed { file, open, cited } in files.iter().take(MAX_LISTED) {
                @let path = viewer.anonymizer.path(&file.path);
                details.file open[*open] data-digest=(file.digest) data-path=(path)
                    data-owner=[viewer.owner] {
                    summary { code { (one_line(path)) } " " small { (size(file.size)) } }
                    @if *open { (self.view(path, file.digest, cited, viewer)) }
                }
            }
            @if files.len() > MAX_LISTED {
                p.quiet { "and " (count(files.len() - MAX_LISTED, "more file")) }
            }
        }
    }

    pub fn view(
        &self,
        path: &str,
        digest: Digest,
        cited: &BTreeSet<usize>,
        viewer: &Viewer,
    ) -> Markup {
        let name = path.rsplit('/').next().unwrap_or(path);
        let bytes = match self.bytes(digest) {
            Ok(bytes) => bytes,
            Err(error) => return html! { p.notice { "The stored copy cannot be read: " (error) } },
        };
        let link =
            |saved_as: &str| html! { a data-download=(digest) download=(saved_as) { "Download" } };
        let hidden = viewer.owner.is_some();
        html! {
            div.contents {
                @match media_type(&bytes) {
                    Some(kind) if kind.starts_with("image/") => {
                        img data-file=(digest) alt="A picture that was handed in" loading="lazy";
                        (link(name))
                    },
                    Some(_) => { audio data-file=(digest) controls preload="none" {} (link(name)) },
                    None if is_plain(&bytes) => {
                        @let text = encoding::guess(&bytes);
                        @let part = |line| cited.contains(&line).then_some(0);
                        div.source { (lines(name, &viewer.anonymizer.text(shown_part(&text)), part)) }
                        (link(name))
                    },
                    None => @match self.document(name, digest, &bytes) {
                        Ok(text) => {
                            div.prose {
                                p.quiet {
                                    "This is the text alone. For the layout and any drawings, "
                                    @if hidden { "show names and " } "download the file."
                                }
                                (lines(name, &viewer.anonymizer.text(shown_part(&text)), |_| None))
                            }
                            @if hidden { (link(&format!("{name}.txt"))) } @else { (link(name)) }
                        },
                        Err(why) => {
                            p.notice { "This file cannot be shown here: " (viewer.anonymizer.text(&why)) }
                            @if hidden { p.quiet { "Show names to download it." } } @else { (link(name)) }
                        },
                    },
                }
            }
        }
    }

    /// What a download holds. While names are hidden, that is text without them, or a picture
    /// or sound; any other file can't be downloaded.
    pub fn download(
        &self,
        name: &str,
        digest: Digest,
        bytes: Vec<u8>,
        viewer: &Viewer,
    ) -> Option<Vec<u8>> {
        if viewer.owner.is_none() || media_type(&bytes).is_some() {
            return Some(bytes);
        }
        if !is_plain(&bytes) {
            let text = self.document(name, digest, &bytes).ok()?;
            return Some(viewer.anonymizer.text(&text).into_owned().into_bytes());
        }
        match viewer.anonymizer.text(&encoding::guess(&bytes)) {
            Cow::Owned(changed) => Some(changed.into_bytes()),
            Cow::Borrowed(_) => Some(bytes.clone()),
        }
    }

    fn document(&self, name: &str, digest: Digest, bytes: &[u8]) -> Result<String, String> {
        let kept = || self.documents.lock();
        if let Some((_, text)) = kept().iter().find(|(known, _)| *known == digest) {
            return text.clone();
        }
        let text = document::text(name, bytes).map_err(|error| error.to_string());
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
