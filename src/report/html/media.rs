//! Recognises pictures and sounds by their first bytes, and embeds each once in a page.

use std::collections::HashSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, PreEscaped, html};

use super::Contents;
use crate::model::{CaseResult, Event, Evidence, FileEntry, SubmissionResult};

/// The largest file that a page embeds.
const MAX_FILE_BYTES: u64 = 2 << 20;

/// The Content-Security-Policy directives of a page that embeds all its media.
pub const EMBEDDED_SOURCES: &str = "img-src data:; media-src data:";

/// The media type of a picture or sound that a browser shows without running anything.
/// The file name is ignored. SVG is excluded because it can hold scripts.
pub fn media_type(bytes: &[u8]) -> Option<&'static str> {
    let has = |at: usize, text: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(text));
    Some(match bytes {
        _ if has(0, b"\x89PNG\r\n\x1a\n") => "image/png",
        _ if has(0, b"\xff\xd8\xff") => "image/jpeg",
        _ if has(0, b"GIF87a") || has(0, b"GIF89a") => "image/gif",
        _ if has(0, b"RIFF") && has(8, b"WEBP") => "image/webp",
        _ if has(0, b"BM") && has(15, b"\0\0\0") => "image/bmp",
        _ if has(0, b"RIFF") && has(8, b"WAVE") => "audio/wav",
        _ if has(0, b"OggS\0") => "audio/ogg",
        _ if has(0, b"fLaC\0") => "audio/flac",
        [b'I', b'D', b'3', 2..=4, ..] | [0xff, 0xf2 | 0xf3 | 0xfa | 0xfb, ..] => "audio/mpeg",
        _ => return None,
    })
}

/// Embeds the pictures and sounds of the records' evidence, up to `budget` bytes of files.
pub fn embed<'a>(
    records: impl Iterator<Item = &'a SubmissionResult>,
    contents: &Contents,
    mut budget: u64,
) -> Markup {
    let mut seen = HashSet::new();
    let mut page = String::new();
    for file in records.flat_map(media_files) {
        if file.size > MAX_FILE_BYTES.min(budget) || !seen.insert(file.digest) {
            continue;
        }
        let Some(bytes) = contents(file) else { continue };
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

fn media_files(record: &SubmissionResult) -> impl Iterator<Item = &FileEntry> {
    let of_cases = record.suites.iter().flat_map(|suite| &suite.cases).flat_map(case_evidence);
    let failures = record.suites.iter().flat_map(|suite| &suite.suite_failure);
    let evidence = of_cases.chain(failures.flat_map(|failure| &failure.evidence));
    evidence.filter_map(transcript).flatten().filter_map(|event| match event {
        Event::Picture { file, .. } | Event::Sound { file, .. } => find(record, file.as_deref()),
        _ => None,
    })
}

pub(super) fn case_evidence(case: &CaseResult) -> impl Iterator<Item = &Evidence> {
    case.outcome.evidence.iter().chain(case.outcome.failure.iter().flat_map(|it| &it.evidence))
}

pub(super) fn transcript(evidence: &Evidence) -> Option<&[Event]> {
    if let Evidence::Transcript { timeline, .. } = evidence { Some(timeline) } else { None }
}

/// The submitted file that an event names.
pub(super) fn find<'a>(record: &'a SubmissionResult, path: Option<&str>) -> Option<&'a FileEntry> {
    path.and_then(|path| record.files.iter().find(|file| file.path == path))
}
