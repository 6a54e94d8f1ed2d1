//! Restricts the server to the person who started it.
//!
//! The token blocks other users of the machine. The Host check blocks DNS rebinding, and the
//! Origin check blocks requests from other pages.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::model::Digest;

const HEADERS: [(HeaderName, &str); 5] = [
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    // The marking page sets its own policy, which takes precedence.
    (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'; sandbox"),
];

pub async fn guard(State(token): State<Arc<str>>, request: Request, next: Next) -> Response {
    let mut response = match check(&request, &token) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn check(request: &Request, token: &str) -> Option<&'static str> {
    let text = |name| request.headers().get(name).map(|it| it.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    if !is_loopback(host) {
        return Some("This page is available only at 127.0.0.1 or localhost.");
    }
    if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Some("Requests from other pages are refused.");
    }
    let mut fields = request.uri().query().unwrap_or_default().split('&');
    let sent = fields.find_map(|field| field.strip_prefix("token=")).unwrap_or_default();
    // Comparing digests prevents a timing attack on the token.
    (Digest::of(sent.as_bytes()) != Digest::of(token.as_bytes()))
        .then_some("Open the whole address that `markwell review` printed, with its token.")
}

/// Any port is allowed, because an SSH tunnel may change it.
fn is_loopback(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    matches!(name, "127.0.0.1" | "localhost") && port.parse::<u16>().is_ok()
}
