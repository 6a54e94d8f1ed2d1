//! Decodes text files in the encodings that editors and spreadsheets use.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark. Anything else is
/// an error, with the offset of the first byte that is invalid.
pub fn unicode(bytes: &[u8]) -> Result<Cow<'_, str>, usize> {
    let (encoding, skip) = match Encoding::for_bom(bytes).or_else(|| bare_utf16(bytes)) {
        Some(found) => found,
        None => (encoding_rs::UTF_8, 0),
    };
    let body = &bytes[skip..];
    encoding
        .decode_without_bom_handling_and_without_replacement(body)
        .ok_or_else(|| skip + Encoding::utf8_valid_up_to(body))
}

/// Like [`unicode`], but guesses a legacy encoding where that fails. For prose and
/// names; never for text that decides a mark byte by byte.
pub fn guess(bytes: &[u8]) -> Cow<'_, str> {
    unicode(bytes).unwrap_or_else(|_| {
        let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, chardetng::Utf8Detection::Deny).decode(bytes).0
    })
}

/// Detects UTF-16 without a byte-order mark: in Latin text, every second byte is zero.
fn bare_utf16(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
    let start = &bytes[..bytes.len().min(512)];
    let zeros = |offset| start.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        _ if !bytes.len().is_multiple_of(2) => None,
        (even, odd) if odd * 4 > start.len() && even * 8 < odd => Some((UTF_16LE, 0)),
        (even, odd) if even * 4 > start.len() && odd * 8 < even => Some((UTF_16BE, 0)),
        _ => None,
    }
}
