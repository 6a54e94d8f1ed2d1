//! Files that a run produces, and which of them are safe to show.

use serde::{Deserialize, Serialize};

use super::{Blob, Digest, text};

/// A file that a run produced, such as a picture. Saving the run stores its contents by digest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Artifact {
    pub label: String,
    pub digest: Digest,
    pub size: u64,
    #[serde(skip)]
    contents: Option<Blob>,
}

impl Artifact {
    /// Artifacts are kept until the run is saved, and pages embed them.
    const MAX_BYTES: usize = 2 << 20;

    /// `None` if `bytes` are too large to store.
    pub fn new(label: String, bytes: &[u8]) -> Option<Self> {
        let blob = (bytes.len() <= Self::MAX_BYTES).then(|| Blob::copy_of(bytes))?;
        let label = text::one_line(label);
        Some(Self { label, digest: blob.digest(), size: blob.len() as u64, contents: Some(blob) })
    }

    /// `None` in a run that was loaded from disk.
    pub fn contents(&self) -> Option<&Blob> {
        self.contents.as_ref()
    }
}

/// The media type of a picture or sound that is safe to show in a browser, judged by its first
/// bytes and never by its name. SVG is excluded because it can contain scripts.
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
