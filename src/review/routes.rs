//! The requests that the marking page makes. They are private to it and may change.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::queue::{self, Basis};
use super::server::Session;
use super::{Entry, Ledger, answer, causes, entry, page, pairs};
use crate::diag::Diagnostic;
use crate::model::{Digest, Mark};
use crate::report::html::media::media_type;
use crate::store;

/// Room for one ruling on thousands of students.
const MAX_REQUEST_BYTES: usize = 16 << 20;

type Shared = Arc<Session>;
type Reply = Result<Response, Refusal>;

/// Why a request was not met, in words for the marker.
struct Refusal(StatusCode, String);

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, diagnostic.to_string())
    }
}

fn gone() -> Refusal {
    Refusal(StatusCode::NOT_FOUND, "That is no longer in the results; reload the page.".into())
}

pub fn router(session: Shared) -> Router {
    let marks = |State(session), Json(request)| blocking(session, request, save);
    Router::new()
        .route("/", reading(front))
        .route("/file", reading(file))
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
        .route("/api/marks", post(marks))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .with_state(session)
}

fn reading<T>(handler: fn(&Session, T) -> Reply) -> MethodRouter<Shared>
where
    T: DeserializeOwned + Send + 'static,
{
    get(move |State(session), Query(request)| blocking(session, request, handler))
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

fn reply(value: impl serde::Serialize) -> Reply {
    Ok(Json(value).into_response())
}

/// What a request is about; each takes the fields that it needs.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Subject {
    student: String,
    item: String,
    other: String,
    digest: Digest,
    path: String,
}

fn front(session: &Session, _: Subject) -> Reply {
    let page = page::page(&session.ledger()?.results().rubric.title, &session.settings);
    Ok(([(header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")], Html(page)).into_response())
}

/// Whatever is not provably a picture or a sound is a download, which no browser renders.
fn file(session: &Session, subject: Subject) -> Reply {
    let bytes = session.shelf.bytes(subject.digest).map_err(|_| gone())?;
    let (kind, disposition) =
        media_type(&bytes).map_or(("application/octet-stream", "attachment"), |it| (it, "inline"));
    let headers = [(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, disposition)];
    Ok((headers, bytes).into_response())
}

fn view(session: &Session, subject: Subject) -> Reply {
    reply(session.shelf.view(&subject.path, subject.digest, &BTreeSet::new()).0)
}

/// The page asks every few moments, to notice regrades and other markers.
fn status(session: &Session, _: Subject) -> Reply {
    let ledger = session.ledger()?;
    let (regrades, marks) = (ledger.regrades(), ledger.marks().count());
    reply(json!({"regrades": regrades, "marks": marks, "trouble": session.publisher.trouble()}))
}

fn overview(session: &Session, _: Subject) -> Reply {
    reply(queue::overview(session.ledger()?.results()))
}

fn item_queue(session: &Session, subject: Subject) -> Reply {
    reply(queue::queue(&*session.ledger()?, &subject.item))
}

fn one_answer(session: &Session, Subject { student, item, .. }: Subject) -> Reply {
    let ledger = session.ledger()?;
    let student = ledger.student(&student)?;
    let basis = json!(Basis::of(&ledger, student, &item));
    let evidence = answer::evidence(&ledger, student, &item).0;
    let files = answer::files(&ledger.results().rubric, &student.record, &item);
    // Reading a PDF takes a while, and must not hold up a mark.
    drop(ledger);
    reply(json!({"basis": basis, "evidence": evidence, "files": session.shelf.list(&files).0}))
}

fn reference(session: &Session, subject: Subject) -> Reply {
    let files = answer::reference(session.ledger()?.results(), &subject.item);
    reply(session.shelf.list(&files).0)
}

fn groups(session: &Session, _: Subject) -> Reply {
    reply(causes::groups(&*session.ledger()?))
}

fn members(session: &Session, subject: Subject) -> Reply {
    let ledger = session.ledger()?;
    let item = ledger.results().rubric.item(&subject.item).ok_or_else(gone)?;
    reply(causes::members(&ledger, item, subject.digest))
}

fn pair_list(session: &Session, _: Subject) -> Reply {
    let ledger = session.ledger()?;
    reply(pairs::listing(&ledger, &ledger.similarity()?))
}

fn one_pair(session: &Session, subject: Subject) -> Reply {
    let ledger = session.ledger()?;
    let (student, item) = (ledger.student(&subject.student)?, entry::copied(&subject.other));
    reply(pairs::comparison(&ledger, &ledger.similarity()?, student, &item).ok_or_else(gone)?)
}

/// A [`Basis`] that has come back with a mark.
#[derive(Deserialize)]
struct Ruling {
    student: String,
    item: String,
    work: Digest,
    seen: Vec<String>,
    marks: Option<String>,
    comment: Option<String>,
}

/// Stores all of the rulings or none, and answers only when they are on the disk.
fn save(session: &Session, rulings: Vec<Ruling>) -> Reply {
    let mut ledger = session.ledger()?;
    let drafts = rulings.iter().map(|ruling| draft(&ledger, ruling, &session.settings.by));
    let marks = drafts.collect::<Result<Vec<_>, _>>()?.concat();
    store::marks::append(&session.settings.dir, &marks).map_err(|error| {
        Refusal(StatusCode::INSUFFICIENT_STORAGE, format!("The mark was not saved: {error}."))
    })?;
    session.publisher.notify();
    ledger.catch_up()?;
    let disputed = |mark: &&Mark| {
        ledger.find(&mark.student).is_some_and(|it| !ledger.conflict(it, &mark.item).is_empty())
    };
    let ids: Vec<&String> = marks.iter().map(|mark| &mark.id).collect();
    reply(json!({"ids": ids, "conflicts": marks.iter().filter(disputed).count()}))
}

fn draft(ledger: &Ledger, ruling: &Ruling, by: &str) -> Result<Vec<Mark>, Refusal> {
    let Ruling { student, item, work, seen, marks, comment } = ruling;
    if ledger.work(ledger.student(student)?, item) != *work {
        let words = "The mark was not saved: a regrade has brought in new work. Look at it first.";
        return Err(Refusal(StatusCode::CONFLICT, words.to_owned()));
    }
    let (marks, comment) = (marks.as_deref(), comment.as_deref());
    Ok(Entry { student, item, marks, comment, by, seen: Some(seen) }.draft(ledger)?)
}
