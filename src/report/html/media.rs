//! Embeds pictures and sounds in a page, each file once.

use std::collections::HashSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, PreEscaped, html};

use crate::model::{Artifact, Event, Evidence, FileEntry, SubmissionResult, media_type};
use crate::results::{ResultsDir, artifacts};

/// The largest file that a page embeds.
const MAX_FILE_BYTES: u64 = 2 << 20;

/// The Content-Security-Policy directives of a page that embeds all its media.
pub const EMBEDDED_SOURCES: &str = "img-src data:; media-src data:";

/// Embeds the first of `files` that are pictures or sounds, up to `budget` bytes.
pub fn embed(files: impl Iterator<Item = FileEntry>, dir: &ResultsDir, mut budget: u64) -> Markup {
    let mut seen = HashSet::new();
    let mut page = String::new();
    for file in files {
        if file.size > MAX_FILE_BYTES.min(budget) || !seen.insert(file.digest) {
            continue;
        }
        let Some(bytes) = dir.contents(&file) else { continue };
        let Some(media_type) = media_type(&bytes) else { continue };
        budget -= file.size;
        let block = html! {
            script type="text/plain" id={ "file-" (file.digest) } {
                "data:" (media_type) ";base64," (PreEscaped(BASE64_STANDARD.encode(&bytes)))
            }
        };
        page.push_str(&block.0);
    }
    PreEscaped(page)
}

/// The pictures and sounds of a submission's cases.
pub fn of_cases(record: &SubmissionResult) -> impl Iterator<Item = FileEntry> {
    let submitted = |event: &Event| match event {
        Event::Picture { file, .. } | Event::Sound { file, .. } => find(record, file).cloned(),
        _ => None,
    };
    artifacts::evidence(record).flat_map(move |evidence| match evidence {
        Evidence::Transcript { timeline, .. } => timeline.iter().filter_map(submitted).collect(),
        Evidence::Artifact(it) => vec![entry(it)],
        Evidence::Text { .. } | Evidence::Difference(_) => Vec::new(),
    })
}

/// The pictures that the cells of a submission's notebooks displayed.
pub fn of_cells(record: &SubmissionResult) -> impl Iterator<Item = FileEntry> {
    artifacts::cell_outputs(record).filter_map(Evidence::artifact).map(entry)
}

fn entry(artifact: &Artifact) -> FileEntry {
    FileEntry { path: artifact.label.clone(), digest: artifact.digest, size: artifact.size }
}

/// The submitted file that an event names.
pub fn find<'a>(record: &'a SubmissionResult, path: &Option<String>) -> Option<&'a FileEntry> {
    record.files.iter().find(|file| Some(&file.path) == path.as_ref())
}
