//! Recognises pictures and sounds by their first bytes, and embeds each once in a page.

use std::collections::HashSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, PreEscaped, html};

use super::Contents;
use crate::model::{Event, Evidence, FileEntry, SubmissionResult};

/// The largest file that a page embeds.
const MAX_FILE_BYTES: u64 = 2 << 20;

/// The policy of a page whose media are all embedded.
pub const EMBEDDED: &str = "img-src data:; media-src data:";

/// The media type of a picture or sound that a browser shows without running anything.
/// A file's name plays no part, and SVG, which can hold scripts, is not among them.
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

/// The pictures and sounds of the records' transcripts, as far as `budget` bytes of files go.
pub fn embed<'a>(
    records: impl Iterator<Item = &'a SubmissionResult>,
    contents: &Contents,
    mut budget: u64,
) -> Markup {
    let mut seen = HashSet::new();
    let mut page = String::new();
    for file in records.flat_map(used) {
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

fn used(record: &SubmissionResult) -> impl Iterator<Item = &FileEntry> {
    let outcomes = record.suites.iter().flat_map(|suite| &suite.cases).map(|case| &case.outcome);
    let evidence = outcomes.flat_map(|outcome| {
        outcome.evidence.iter().chain(outcome.failure.iter().flat_map(|failure| &failure.evidence))
    });
    let troubles = record.suites.iter().flat_map(|suite| &suite.suite_failure);
    let events =
        evidence.chain(troubles.flat_map(|suite_failure| &suite_failure.evidence)).flat_map(events);
    events.filter_map(|event| match event {
        Event::Picture { file, .. } | Event::Sound { file, .. } => find(record, file.as_deref()),
        _ => None,
    })
}

fn events(exhibit: &Evidence) -> &[Event] {
    match exhibit {
        Evidence::Transcript { timeline, .. } => timeline,
        Evidence::Text { .. } | Evidence::Difference(_) => &[],
    }
}

/// The submitted file that an event names.
pub(super) fn find<'a>(record: &'a SubmissionResult, path: Option<&str>) -> Option<&'a FileEntry> {
    let path = path?;
    record.files.iter().find(|file| file.path == path)
}
