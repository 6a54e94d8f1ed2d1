//! The marking page's web server and its routes.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::de::DeserializeOwned;

use super::api::{ApiError, Params, Reply, Session};
use super::{answer, causes, download, guard, page, pairs, queue, saving};
use crate::results::unique_id;

/// Enough for one mark on thousands of students.
const MAX_REQUEST_BYTES: usize = 16 << 20;

type Handler<T> = fn(&Session, T) -> Reply;

/// Passes the page's secret address to `on_start`, and then serves until the process ends.
pub fn serve(listener: TcpListener, session: Session, on_start: fn(String)) -> io::Result<()> {
    let token: Arc<str> = unique_id().into();
    on_start(format!("http://{}/?token={token}", listener.local_addr()?));
    let guard = axum::middleware::from_fn_with_state(token, guard::guard);
    let router = router().with_state(Arc::new(session)).layer(guard);
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime
        .block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })
}

fn router() -> Router<Arc<Session>> {
    let file = |State(session), Query(params), headers| {
        run_blocking(session, (params, headers), download::file)
    };
    Router::new()
        .route("/", read(page::page))
        .route("/file", get(file))
        .route("/api/view", read(download::view))
        .route("/api/status", read(queue::status))
        .route("/api/overview", read(queue::overview))
        .route("/api/queue", read(queue::queue))
        .route("/api/answer", read(answer::answer))
        .route("/api/reference", read(answer::reference))
        .route("/api/groups", read(causes::list))
        .route("/api/members", read(causes::members))
        .route("/api/pairs", read(pairs::list))
        .route("/api/pair", read(pairs::compare))
        .route("/api/marks", write(saving::marks))
        .route("/api/deduction", write(saving::deduction))
        .route("/api/undo", write(saving::undo))
        .route("/api/drafts", read(saving::load_drafts).merge(write(saving::save_drafts)))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
}

fn read(handler: Handler<Params>) -> MethodRouter<Arc<Session>> {
    get(move |State(session), Query(params)| run_blocking(session, params, handler))
}

fn write<T: DeserializeOwned + Send + 'static>(handler: Handler<T>) -> MethodRouter<Arc<Session>> {
    post(move |State(session), Json(body)| run_blocking(session, body, handler))
}

/// Handlers read and write files, so they must not run on the thread that serves connections.
async fn run_blocking<T: Send + 'static>(
    session: Arc<Session>,
    input: T,
    handler: Handler<T>,
) -> Response {
    match tokio::task::spawn_blocking(move || handler(&session, input)).await {
        Ok(Ok(response)) => response,
        Ok(Err(ApiError(status, message))) => (status, message).into_response(),
        Err(panic) => (StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()).into_response(),
    }
}
