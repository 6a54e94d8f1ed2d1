//! The state, parameters, replies and errors that the marking page's request handlers share.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};

use super::files::FileStore;
use super::publisher::Publisher;
use crate::diag::Diagnostic;
use crate::model::{Digest, MarkTarget, StudentId};
use crate::results::{ResultsDir, ScoredClass};

pub struct Settings {
    pub dir: ResultsDir,
    /// The marker's name, stored with each mark.
    pub by: String,
    pub hide_names: bool,
}

/// The state that all requests share.
pub struct Session {
    pub settings: Settings,
    pub files: FileStore,
    pub publisher: Publisher,
    class: Mutex<ScoredClass>,
}

impl Session {
    pub fn new(class: ScoredClass, settings: Settings, publisher: Publisher) -> Self {
        // An earlier server may have been killed before it published its last marks.
        if class.marks().next().is_some() {
            publisher.notify();
        }
        let files = FileStore::new(settings.dir.clone());
        Self { settings, files, publisher, class: class.into() }
    }

    /// The class, with the latest changes to the folder loaded.
    pub fn class(&self) -> Result<MutexGuard<'_, ScoredClass>, Diagnostic> {
        let mut class = self.class.lock();
        class.refresh()?;
        Ok(class)
    }
}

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
    /// The same, whether or not they are hidden.
    pub author: Option<Digest>,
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
