//! The one shape that every failure of the API has.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::Request;
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use stallmanite_arena::{Diagnostic, Error, ErrorKind, Findings, LeftOut};
use stallmanite_site::Wording;
use utoipa::ToSchema;

pub(crate) type Result<T, E = ApiError> = std::result::Result<T, E>;

#[derive(Debug)]
pub(crate) struct ApiError {
    status: StatusCode,
    cause: Box<Cause>,
    retry_after: Option<Duration>,
    /// What it was made from, which a page's script is told in its own language.
    source: Option<Arc<Error>>,
}

/// A failure.
#[derive(Serialize, ToSchema)]
#[schema(as = Error)]
pub(crate) struct Envelope {
    #[schema(inline)]
    error: Cause,
}

#[derive(Debug, Default, Serialize, ToSchema)]
struct Cause {
    /// A stable name for the cause, such as `name_taken`.
    code: &'static str,
    /// The cause in words, fit to show to a user.
    message: String,
    /// The field of the request that is at fault, if one is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    field: Option<String>,
    /// With `bot_refused`: the first 20 errors in the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    diagnostics: Option<Vec<Diagnostic>>,
    /// With `bot_refused`: what the compiler or the bot's start-up printed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    output: Option<String>,
    /// With `bot_refused`: the first 20 warnings.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    warnings: Option<Vec<Diagnostic>>,
    /// With `bot_refused`: what came with the bot and is no part of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    left_out: Option<Vec<LeftOut>>,
}

impl ApiError {
    pub fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        let cause = Cause { code, message: message.into(), ..Cause::default() };
        Self { status, cause: cause.into(), retry_after: None, source: None }
    }

    pub fn with_findings(mut self, findings: Findings) -> Self {
        (self.cause.diagnostics, self.cause.output) =
            (Some(findings.diagnostics), Some(findings.output));
        (self.cause.warnings, self.cause.left_out) =
            (Some(findings.warnings), Some(findings.left_out));
        self
    }

    /// A request that cannot be read at all, so that no one field is at fault.
    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "malformed", message)
    }

    pub fn body_too_large(limit: usize) -> Self {
        let limit = match limit >> 20 {
            0 => format!("{} KiB", limit >> 10),
            mib => format!("{mib} MiB"),
        };
        let message = format!("the request's body is too large: the limit here is {limit}");
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message)
    }

    /// A fault of the server. `cause` goes to the log, not to the client.
    pub fn internal(cause: &str) -> Self {
        Error::Internal(cause.into()).into()
    }
}

/// A refusal of one field that only the API can meet, so that it needs no translation.
pub(crate) fn invalid(field: impl Into<String>, message: impl Display) -> ApiError {
    Error::invalid(field, stallmanite_cause::Cause::verbatim(message)).into()
}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Internal => tracing::error!("{}", error.detail()),
            ErrorKind::Unavailable => tracing::warn!("{}", error.detail()),
            _ => {}
        }
        let field = error.field().map(str::to_owned);
        Self {
            status: StatusCode::from_u16(error.kind().status()).expect("a kind is a status"),
            cause: Cause {
                code: error.code(),
                message: error.to_string(),
                field,
                ..Cause::default()
            }
            .into(),
            retry_after: error.retry_after(),
            source: Some(error.into()),
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(mut self) -> Response {
        if let Some((Ok(Some(wording)), source)) =
            self.source.map(|source| (WORDING.try_with(|it| *it), source))
        {
            self.cause.message = wording.error(&source);
        }
        let mut response = (self.status, Json(Envelope { error: *self.cause })).into_response();
        let headers = response.headers_mut();
        if self.status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        if let Some(wait) = self.retry_after {
            headers.insert(header::RETRY_AFTER, (wait.as_secs_f64().ceil() as u64).max(1).into());
        }
        response
    }
}

tokio::task_local! {
    static WORDING: Option<Wording>;
}

/// Has refusals worded as the pages do, if a page's script made the request.
pub(super) async fn word_for_pages(request: Request, next: Next) -> Response {
    WORDING.scope(Wording::of(request.headers()), next.run(request)).await
}

pub(super) async fn unknown_route(uri: Uri) -> ApiError {
    let message = format!("there is no route {}: /api/docs lists them", uri.path());
    ApiError::new(StatusCode::NOT_FOUND, "unknown_route", message)
}

pub(crate) async fn wrong_method(method: Method) -> ApiError {
    let message = format!("this route does not take {method}: the Allow header has its methods");
    ApiError::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", message)
}
