//! Serves a stored file: rendered for the page, or as a download.

use std::ops::RangeInclusive;

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;

use super::api::{ApiError, Params, Reply, Session, not_found, reply};
use super::files::{Focus, Viewer, owner_key};
use crate::model::media_type;

pub fn view(session: &Session, params: Params) -> Reply {
    let viewer = viewer(session, &params)?;
    reply(session.files.view(&params.path, params.digest, &Focus::default(), &viewer).0)
}

/// A file that is not a known picture or sound format is an attachment, which no browser renders.
pub fn file(session: &Session, (params, request): (Params, HeaderMap)) -> Reply {
    let viewer = viewer(session, &params)?;
    let bytes =
        session.files.download(&params.path, params.digest, &viewer).ok_or_else(not_found)?;
    let (kind, disposition) =
        media_type(&bytes).map_or(("application/octet-stream", "attachment"), |it| (it, "inline"));
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_DISPOSITION, disposition),
        (header::ACCEPT_RANGES, "bytes"),
    ];
    let Some(part) = range(&request, bytes.len()) else {
        return Ok((headers, bytes).into_response());
    };
    let range = format!("bytes {}-{}/{}", part.start(), part.end(), bytes.len());
    let range = [(header::CONTENT_RANGE, range)];
    Ok((StatusCode::PARTIAL_CONTENT, headers, range, bytes[part].to_vec()).into_response())
}

fn viewer(session: &Session, params: &Params) -> Result<Viewer, ApiError> {
    let Some(owner) = params.owner.or(params.author) else { return Ok(Viewer::default()) };
    let class = session.class()?;
    let student = class.results().students.iter().find(|it| owner_key(&it.record) == owner);
    Ok(Viewer::of(&student.ok_or_else(not_found)?.record, params.owner.is_some()))
}

/// A browser needs range requests to seek in a sound. This supports only `bytes=FIRST-` and
/// `bytes=FIRST-LAST`; HTTP lets a server ignore other ranges.
fn range(request: &HeaderMap, length: usize) -> Option<RangeInclusive<usize>> {
    let range = request.get(header::RANGE)?.to_str().ok()?;
    let (first, last) = range.strip_prefix("bytes=")?.split_once('-')?;
    let last: usize = if last.is_empty() { length } else { last.parse().ok()? };
    Some(first.parse().ok()?..=last.min(length.checked_sub(1)?)).filter(|part| !part.is_empty())
}
