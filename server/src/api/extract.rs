//! axum's `Json`, `Path` and `Query`, but refusing in the envelope and naming the field. They keep
//! axum's names because utoipa reads a handler's parameters by them.

use axum::body::Body;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use stallmanite_arena::Error;
use utoipa::{IntoParams, ToSchema};

use super::error::{ApiError, Result, invalid};
use super::given::{Given, Misfit};

/// The largest JSON body, in bytes: room for a tournament that names 5,000 bots.
const MAX_JSON_BYTES: usize = 256 << 10;

/// A JSON object. As a request's body it needs no `Content-Type`, and no body at all means `{}`.
pub(super) struct Json<T>(pub T);

/// The body of a request that takes none. A field there was meant to do something, so it is refused.
pub(super) struct NoFields;

/// A request that has nothing but a reason.
#[derive(Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(super) struct Reason {
    /// Why, for the list of rulings.
    pub reason: Option<String>,
}

pub(super) struct Path<T>(pub T);

pub(super) struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Json<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        parse_json(&read(request.into_body(), MAX_JSON_BYTES).await?).map(Self)
    }
}

impl<S: Sync> FromRequest<S> for NoFields {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let Json::<Map<_, _>>(fields) = Json::from_request(request, state).await?;
        match fields.keys().next() {
            Some(field) => Err(invalid(field, "unknown field, this route takes none")),
            None => Ok(Self),
        }
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        match axum::extract::Path::from_request_parts(parts, state).await {
            Ok(path) => Ok(Self(path.0)),
            Err(_) => {
                let message = "there is nothing at this path: an id is a number, a name is UTF-8";
                Err(ApiError::new(StatusCode::NOT_FOUND, "not_found", message))
            }
        }
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let pairs = url::form_urlencoded::parse(parts.uri.query().unwrap_or("").as_bytes());
        from_fields(Given::Query(pairs.into_owned().collect())).map(Self)
    }
}

/// A whole body of at most `limit` bytes.
pub(super) async fn read(body: Body, limit: usize) -> Result<Vec<u8>> {
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|_| ApiError::malformed("the request's body was cut short"))?;
        if bytes.len() + chunk.len() > limit {
            return Err(ApiError::body_too_large(limit));
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

pub(super) fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    // PowerShell and Notepad write a byte order mark, and may write UTF-16 after it.
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    if damaged {
        return Err(ApiError::malformed("the body is not JSON: it is not UTF-8 text"));
    }
    let text = if bytes.is_empty() { "{}" } else { &text };
    match serde_json::from_str(text) {
        Ok(object @ Value::Object(_)) => from_fields(Given::Json(object)),
        Ok(_) => Err(ApiError::malformed("the body must be a JSON object")),
        Err(error) => Err(ApiError::malformed(format!("the body is not JSON: {error}"))),
    }
}

fn from_fields<T: DeserializeOwned>(fields: Given) -> Result<T> {
    serde_path_to_error::deserialize(fields).map_err(|error| {
        let path = error.path().to_string();
        let Misfit { field, problem } = error.into_inner();
        Error::invalid(field.map_or(path, str::to_owned), problem).into()
    })
}
