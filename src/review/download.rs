//! Sends a stored file, whole or in part. A browser can seek in a sound only by asking for parts.

use std::ops::RangeInclusive;

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::model::media_type;

/// Whatever is not provably a picture or a sound is a download, which no browser renders.
pub fn response(bytes: Vec<u8>, request: &HeaderMap) -> Response {
    let (kind, disposition) =
        media_type(&bytes).map_or(("application/octet-stream", "attachment"), |it| (it, "inline"));
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_DISPOSITION, disposition),
        (header::ACCEPT_RANGES, "bytes"),
    ];
    let Some(part) = part(request, bytes.len()) else { return (headers, bytes).into_response() };
    let place = format!("bytes {}-{}/{}", part.start(), part.end(), bytes.len());
    let place = [(header::CONTENT_RANGE, place)];
    (StatusCode::PARTIAL_CONTENT, headers, place, bytes[part].to_vec()).into_response()
}

/// Only `bytes=FIRST-` and `bytes=FIRST-LAST`. HTTP lets a server ignore any other range.
fn part(request: &HeaderMap, length: usize) -> Option<RangeInclusive<usize>> {
    let range = request.get(header::RANGE)?.to_str().ok()?;
    let (first, last) = range.strip_prefix("bytes=")?.split_once('-')?;
    let last: usize = if last.is_empty() { length } else { last.parse().ok()? };
    Some(first.parse().ok()?..=last.min(length.checked_sub(1)?)).filter(|part| !part.is_empty())
}
