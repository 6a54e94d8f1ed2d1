//! Renders a stored file as text, or as a picture or sound if its bytes have such a format.
//! A student's markup is always shown as text.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use maud::{Markup, html};
use parking_lot::Mutex;

use super::anonymize::Anonymizer;
use super::code::{lines, truncate};
use super::notebook::{self, NotebookView};
use crate::document::{self, DocumentError};
use crate::encoding;
use crate::model::text::{count, one_line};
use crate::model::{
    AnswerPlace, Digest, FileEntry, NotebookOutputs, SourcePlace, SubmissionResult, media_type,
    path,
};
use crate::notebook::{Notebook, is_notebook};
use crate::results::ResultsDir;

const MAX_LISTED: usize = 200;
const CACHED_DOCUMENTS: usize = 16;

/// A file in a list, which is read only when it is opened.
pub struct ListedFile {
    pub file: FileEntry,
    pub open: bool,
    pub focus: Focus,
}

/// The parts of a file that an item is about.
#[derive(Default)]
pub struct Focus {
    /// The lines that the evidence cites.
    pub cited: Vec<SourcePlace>,
    pub answer: Option<AnswerPlace>,
}

/// How one student's files are shown. The default shows them as they are.
#[derive(Default)]
pub struct Viewer {
    pub anonymizer: Anonymizer,
    /// Set while names are hidden.
    owner: Option<Digest>,
    /// The student's [`owner_key`]. The reference has none.
    student: Option<Digest>,
    /// The outputs of the student's notebooks, by the digest of each file.
    runs: Vec<(Digest, NotebookOutputs)>,
}

impl Viewer {
    pub fn of(record: &SubmissionResult, hide_names: bool) -> Self {
        let student = Some(owner_key(record));
        Self {
            anonymizer: if hide_names { Anonymizer::of(record) } else { Anonymizer::default() },
            owner: student.filter(|_| hide_names),
            student,
            runs: record.notebooks().map(|(file, run)| (file.digest, run.clone())).collect(),
        }
    }

    fn text(&self, name: &str, bytes: &[u8], focus: &Focus) -> Markup {
        let part = |line| focus.cited.contains(&SourcePlace { cell: None, line }).then_some(0);
        let text = encoding::guess(bytes);
        html! { div.source { (lines(name, &self.anonymizer.text(truncate(&text)), part)) } }
    }

    fn notebook(&self, name: &str, digest: Digest, bytes: &[u8], focus: &Focus) -> Markup {
        let view = NotebookView {
            anonymizer: &self.anonymizer,
            run: self.runs.iter().find(|(file, _)| *file == digest).map(|(_, run)| run),
            cited: &focus.cited,
            answer: focus.answer.as_ref(),
            is_reference: self.student.is_none(),
        };
        match Notebook::parse(bytes) {
            Ok(notebook) => view.render(&notebook),
            Err(why) => html! {
                p.notice { "This notebook is damaged, so it is shown as text: " (self.anonymizer.text(&why)) }
                (self.text(name, bytes, focus))
            },
        }
    }
}

/// Identifies a student in a link without revealing the id.
pub fn owner_key(record: &SubmissionResult) -> Digest {
    Digest::of(record.who.id.as_bytes())
}

type DocumentText = Arc<Result<String, DocumentError>>;

/// The stored files of a results folder.
pub struct FileStore {
    dir: ResultsDir,
    /// The most recent documents. The page prefetches the next answer, so its PDF is ready.
    documents: Mutex<VecDeque<(Digest, DocumentText)>>,
}

impl FileStore {
    pub fn new(dir: ResultsDir) -> Self {
        Self { dir, documents: Mutex::default() }
    }

    pub fn list(&self, files: &[ListedFile], viewer: &Viewer) -> Markup {
        html! {
            @for ListedFile { file, open, focus } in files.iter().take(MAX_LISTED) {
                @let path = viewer.anonymizer.path(&file.path);
                details.file.card open[*open] data-digest=(file.digest) data-path=(path)
                    data-owner=[viewer.owner] data-author=[viewer.student] {
                    summary { code { (one_line(path)) } " " small { (size(file.size)) } }
                    @if *open { (self.view(path, file.digest, focus, viewer)) }
                }
            }
            @if files.len() > MAX_LISTED {
                p.quiet { "and " (count(files.len() - MAX_LISTED, "more file")) }
            }
        }
    }

    pub fn view(&self, path: &str, digest: Digest, focus: &Focus, viewer: &Viewer) -> Markup {
        let name = path::name(path);
        let bytes = match self.dir.read_file(digest) {
            Ok(bytes) => bytes,
            Err(error) => return html! { p.notice { "The stored copy cannot be read: " (error) } },
        };
        let link = |name: &str| html! { a data-download=(digest) download=(name) { "Download" } };
        let hidden = viewer.owner.is_some();
        html! {
            div.contents {
                @match media_type(&bytes) {
                    Some(kind) if kind.starts_with("image/") => {
                        img data-file=(digest) alt="A submitted picture" loading="lazy";
                        (link(name))
                    },
                    Some(_) => { audio data-file=(digest) controls preload="none" {} (link(name)) },
                    None if is_plain_text(&bytes) => {
                        @if is_notebook(name) {
                            (viewer.notebook(name, digest, &bytes, focus))
                        } @else {
                            (viewer.text(name, &bytes, focus))
                        }
                        (link(name))
                    },
                    None => @match &*self.document(name, digest, &bytes) {
                        Ok(text) => {
                            div.prose {
                                p.quiet {
                                    "This is only the text. For the layout and any drawings, "
                                    @if hidden { "show names and " } "download the file."
                                }
                                (lines(name, &viewer.anonymizer.text(truncate(text)), |_| None))
                            }
                            @if hidden { (link(&format!("{name}.txt"))) } @else { (link(name)) }
                        },
                        Err(error) => {
                            p.notice { "This file cannot be shown here: " (viewer.anonymizer.text(&error.to_string())) }
                            @if hidden { p.quiet { "Show names to download it." } } @else { (link(name)) }
                        },
                    },
                }
            }
        }
    }

    /// The contents of a download. While names are hidden, text is anonymized, pictures and sounds
    /// are unchanged, and other files can't be downloaded.
    pub fn download(&self, name: &str, digest: Digest, viewer: &Viewer) -> Option<Vec<u8>> {
        let log = |error: &_| log::warn!("can't read stored file {digest}: {error}");
        let bytes = self.dir.read_file(digest).inspect_err(log).ok()?;
        if viewer.owner.is_none() || media_type(&bytes).is_some() {
            return Some(bytes);
        }
        if !is_plain_text(&bytes) {
            let text = self.document(name, digest, &bytes);
            return Some(viewer.anonymizer.text(text.as_deref().ok()?).as_bytes().to_vec());
        }
        if let Some(Ok(own)) = is_notebook(name).then(|| Notebook::parse(&bytes)) {
            return Some(notebook::anonymous(own, &viewer.anonymizer).into_bytes());
        }
        match viewer.anonymizer.text(&encoding::guess(&bytes)) {
            Cow::Owned(changed) => Some(changed.into_bytes()),
            Cow::Borrowed(_) => Some(bytes.clone()),
        }
    }

    fn document(&self, name: &str, digest: Digest, bytes: &[u8]) -> DocumentText {
        if let Some((_, text)) = self.documents.lock().iter().find(|(key, _)| *key == digest) {
            return text.clone();
        }
        let text = Arc::new(document::text(name, bytes));
        let mut cache = self.documents.lock();
        cache.push_front((digest, text.clone()));
        cache.truncate(CACHED_DOCUMENTS);
        text
    }
}

fn is_plain_text(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(4096)];
    let document = [&b"%PDF-"[..], b"{\\rtf"].iter().any(|magic| start.starts_with(magic));
    let text = !start.contains(&0) || encoding::unicode(bytes).is_ok_and(|it| !it.contains('\0'));
    text && !document
}

fn size(bytes: u64) -> String {
    match bytes {
        0..1024 => count(bytes as usize, "byte"),
        _ => format!("{} KiB", bytes.div_ceil(1024)),
    }
}
