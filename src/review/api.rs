//! The parameters, replies and errors that the marking page's request handlers share.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};

use crate::diag::Diagnostic;
use crate::model::{Digest, MarkTarget, StudentId};

/// The query of a GET request. Each handler reads only the fields that it needs.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Params {
    pub student: StudentId,
    pub item: MarkTarget,
    /// The second student of a pair.
    pub other: StudentId,
    pub digest: Digest,
    pub path: String,
    #[serde(rename = "hide")]
    pub hide_names: bool,
    /// Whose file it is, while names are hidden.
    pub owner: Option<Digest>,
    /// The revision of the list that the page already has.
    pub after: Option<u64>,
}

pub type Reply = Result<Response, ApiError>;

pub fn reply(value: impl Serialize) -> Reply {
    Ok(Json(value).into_response())
}

/// A failed request, with a message for the marker.
pub struct ApiError(pub StatusCode, pub String);

impl From<Diagnostic> for ApiError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, diagnostic.sentences())
    }
}

pub fn not_found() -> ApiError {
    ApiError(StatusCode::NOT_FOUND, "That is no longer in the results; reload the page.".into())
}
