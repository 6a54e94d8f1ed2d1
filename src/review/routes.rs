//! The routes of the marking page, and the requests that only read.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::anonymize::Anonymizer;
use super::files::{Viewer, owner_key};
use super::queue::{self, Basis};
use super::server::Session;
use super::{answer, causes, changes, download, page, pairs, saving};
use crate::diag::Diagnostic;
use crate::model::{Digest, MarkTarget};

/// Room for one ruling on thousands of students.
const MAX_REQUEST_BYTES: usize = 16 << 20;

type Shared = Arc<Session>;
pub type Reply = Result<Response, Refusal>;

/// Why a request was not met, in words for the marker.
pub struct Refusal(pub StatusCode, pub String);

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, diagnostic.sentences())
    }
}

fn gone() -> Refusal {
    Refusal(StatusCode::NOT_FOUND, "That is no longer in the results; reload the page.".into())
}

pub fn router(session: Shared) -> Router {
    let files =
        |State(session), Query(subject), headers| blocking(session, (subject, headers), file);
    Router::new()
        .route("/", reading(front))
        .route("/file", get(files))
        .route("/api/view", reading(view))
        .route("/api/status", reading(status))
        .route("/api/overview", reading(overview))
        .route("/api/queue", reading(item_queue))
        .route("/api/answer", reading(one_answer))
        .route("/api/reference", reading(reference))
        .route("/api/groups", reading(groups))
        .route("/api/members", reading(members))
        .route("/api/pairs", reading(pair_list))
        .route("/api/pair", reading(one_pair))
        .route("/api/marks", writing(saving::marks))
        .route("/api/deduction", writing(saving::deduction))
        .route("/api/undo", writing(saving::undo))
        .route("/api/drafts", reading(drafts).merge(writing(saving::drafts)))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .with_state(session)
}

fn reading<T>(handler: fn(&Session, T) -> Reply) -> MethodRouter<Shared>
where
    T: DeserializeOwned + Send + 'static,
{
    get(move |State(session), Query(request)| blocking(session, request, handler))
}

fn writing<T>(handler: fn(&Session, T) -> Reply) -> MethodRouter<Shared>
where
    T: DeserializeOwned + Send + 'static,
{
    post(move |State(session), Json(request)| blocking(session, request, handler))
}

/// Handlers read and write files, so they run off the thread that serves the connections.
async fn blocking<T: Send + 'static>(
    session: Shared,
    request: T,
    handler: fn(&Session, T) -> Reply,
) -> Response {
    match tokio::task::spawn_blocking(move || handler(&session, request)).await {
        Ok(Ok(response)) => response,
        Ok(Err(Refusal(status, words))) => (status, words).into_response(),
        Err(fault) => (StatusCode::INTERNAL_SERVER_ERROR, fault.to_string()).into_response(),
    }
}

pub fn reply(value: impl serde::Serialize) -> Reply {
    Ok(Json(value).into_response())
}

/// What a request is about; each takes the fields that it needs.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Subject {
    student: String,
    item: MarkTarget,
    other: String,
    digest: Digest,
    path: String,
    /// Whether names are hidden.
    hide: bool,
    /// Whose file it is, while names are hidden.
    owner: Option<Digest>,
    /// The revision of the list that the page already has.
    after: Option<u64>,
}

fn front(session: &Session, _: Subject) -> Reply {
    let page = page::page(&session.class()?.results().rubric.title, &session.settings);
    Ok(([(header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")], Html(page)).into_response())
}

fn file(session: &Session, (subject, headers): (Subject, HeaderMap)) -> Reply {
    let bytes = session.shelf.bytes(subject.digest).map_err(|_| gone())?;
    let viewer = viewer_of_file(session, &subject)?;
    let bytes = session.shelf.download(&subject.path, subject.digest, bytes, &viewer);
    Ok(download::response(bytes.ok_or_else(gone)?, &headers))
}

fn view(session: &Session, subject: Subject) -> Reply {
    let viewer = viewer_of_file(session, &subject)?;
    reply(session.shelf.view(&subject.path, subject.digest, &BTreeSet::new(), &viewer).0)
}

fn viewer_of_file(session: &Session, subject: &Subject) -> Result<Viewer, Refusal> {
    let Some(owner) = subject.owner else { return Ok(Viewer::default()) };
    let class = session.class()?;
    let mut records = class.results().students.iter().map(|student| &student.record);
    Ok(Viewer::of(records.find(|record| owner_key(record) == owner).ok_or_else(gone)?, true))
}

/// The page asks every few moments, to notice regrades and other markers.
fn status(session: &Session, _: Subject) -> Reply {
    let class = session.class()?;
    reply(json!({
        "regrades": class.regrades(),
        "marks": class.marks().count(),
        "deductions": class.deductions().all().count(),
        "trouble": session.publisher.error(),
    }))
}

fn drafts(session: &Session, _: Subject) -> Reply {
    let drafts = session.settings.dir.load_drafts(&session.settings.by);
    reply(drafts.map_err(|error| {
        Diagnostic::new(format!("your drafts cannot be read: {error}"), "make them readable")
    })?)
}

fn overview(session: &Session, _: Subject) -> Reply {
    reply(queue::overview(session.class()?.results()))
}

fn item_queue(session: &Session, subject: Subject) -> Reply {
    reply(queue::queue(&*session.class()?, &subject.item, subject.after, subject.hide))
}

fn one_answer(session: &Session, Subject { student: id, item, hide, .. }: Subject) -> Reply {
    let class = session.class()?;
    let student = class.student(&id)?;
    let viewer = Viewer::of(&student.record, hide);
    let mut answer = json!({
        "basis": Basis::of(&class, student, &item),
        "evidence": viewer.anonymizer.markup(answer::evidence(&class, student, &item, hide)).0,
        "state": changes::state(&class, &id, &item, &session.settings.by),
        "automatic": answer::automatic(student, &item),
        "lines": answer::line_comments(&class, student),
    });
    let files = answer::files(&class.results().rubric, &student.record, &item);
    // Reading a PDF takes a while, and must not hold up a mark.
    drop(class);
    answer["files"] = session.shelf.list(&files, &viewer).0.into();
    reply(answer)
}

fn reference(session: &Session, subject: Subject) -> Reply {
    let files = answer::reference(session.class()?.results(), &subject.item.id());
    reply(session.shelf.list(&files, &Viewer::default()).0)
}

fn groups(session: &Session, subject: Subject) -> Reply {
    let class = session.class()?;
    let mut groups = causes::groups(&class);
    for group in groups.iter_mut().filter(|_| subject.hide) {
        for student in &group.students {
            group.cause = Anonymizer::of(&student.record).text(&group.cause).into_owned();
        }
    }
    reply(groups)
}

fn members(session: &Session, subject: Subject) -> Reply {
    let class = session.class()?;
    let item = subject.item.item(class.rubric()).ok_or_else(gone)?;
    reply(causes::members(&class, item, subject.digest))
}

fn pair_list(session: &Session, subject: Subject) -> Reply {
    let class = session.class()?;
    reply(pairs::listing(&class, &class.similarity()?, subject.hide))
}

fn one_pair(session: &Session, subject: Subject) -> Reply {
    let class = session.class()?;
    let (student, item) =
        (class.student(&subject.student)?, MarkTarget::Copied(subject.other.into()));
    let similarity = class.similarity()?;
    reply(pairs::comparison(&class, &similarity, student, &item, subject.hide).ok_or_else(gone)?)
}
