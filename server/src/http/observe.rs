//! A request's id, log line and metrics.

use std::net::SocketAddr;
use std::time::Instant;

use axum::extract::{ConnectInfo, MatchedPath, Request};
use axum::http::{HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;
use tracing::Instrument;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// Methods that may label a metric. A client can invent others without end.
const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

/// Logs the path but no query, header or body: those may hold a token, a password or a join code.
pub(super) async fn observe(request: Request, next: Next) -> Response {
    let started = Instant::now();
    let id = request_id(&request);
    let method = METHODS.into_iter().find(|&method| request.method() == method).unwrap_or("other");
    let route = request.extensions().get().map_or("none", MatchedPath::as_str).to_owned();
    let path: String = request.uri().path().chars().take(200).collect();
    let client = request.extensions().get::<ConnectInfo<SocketAddr>>();
    let client = client.map(|address| tracing::field::display(address.ip()));

    // At the highest level, so that errors keep their request's id under any filter.
    let span = tracing::error_span!("request", id, method, path);
    let mut response = next.run(request).instrument(span.clone()).await;

    let (status, elapsed) = (response.status().as_u16(), started.elapsed());
    let ms = elapsed.as_millis() as u64;
    match route.as_str() {
        "/healthz" | "/metrics" => tracing::debug!(parent: &span, status, ms, client, "answered"),
        _ => tracing::info!(parent: &span, status, ms, client, "answered"),
    }
    metrics::counter!("stallmanite_http_requests_total",
        "method" => method, "route" => route.clone(), "status" => status.to_string())
    .increment(1);
    metrics::histogram!("stallmanite_http_request_seconds", "method" => method, "route" => route)
        .record(elapsed);
    response.headers_mut().extend(HeaderValue::from_str(&id).map(|id| (REQUEST_ID, id)));
    response
}

/// The id that a proxy or the client gave, if it is fit for a log, else a new one.
fn request_id(request: &Request) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let given = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok());
    match given.filter(|id| (1..=64).contains(&id.len()) && id.chars().all(plain)) {
        Some(id) => id.to_owned(),
        None => format!("{:016x}", getrandom::u64().unwrap_or_default()),
    }
}
