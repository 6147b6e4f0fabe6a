//! Lists, and the address of their next page.

use axum::extract::{FromRequestParts, OriginalUri};
use axum::http::header::HOST;
use axum::http::request::Parts;
use serde::Serialize;
use stallmanite_arena::Page;
use url::Url;
use utoipa::ToSchema;

use super::error::{ApiError, Result};
use super::extract::Json;

/// One page of a list.
#[derive(Serialize, ToSchema)]
pub(super) struct List<T> {
    items: Vec<T>,
    /// The URL of the next page, or `null` on the last.
    #[schema(required)]
    next: Option<String>,
}

impl<T> List<T> {
    /// A list that has only one page.
    pub fn whole(items: Vec<T>) -> Json<Self> {
        Json(Self { items, next: None })
    }
}

/// The URL that the client asked for.
pub(super) struct Here(Url);

impl Here {
    /// `page`, with a link that differs from this request only in where it starts.
    pub fn list<T>(&self, page: Page<T>) -> Json<List<T>> {
        let next = page.next.map(|after| {
            let mut next = self.0.clone();
            let kept = self.0.query_pairs().filter(|(name, _)| name != "after");
            next.query_pairs_mut().clear().extend_pairs(kept).append_pair("after", &after);
            next.into()
        });
        Json(List { items: page.items, next })
    }
}

impl<S: Sync> FromRequestParts<S> for Here {
    type Rejection = ApiError;

    // These headers need no trust: whoever forges them only misleads themselves.
    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let header = |name: &str| parts.headers.get(name)?.to_str().ok()?.split(',').next();
        let scheme = header("x-forwarded-proto").filter(|&s| s == "https").unwrap_or("http");
        let host = header("x-forwarded-host").or(header(HOST.as_str())).unwrap_or("localhost");
        let uri = parts.extensions.get().map_or(&parts.uri, |OriginalUri(uri)| uri);
        let mut url = Url::parse(&format!("{scheme}://{host}"))
            .map_err(|_| ApiError::malformed("the Host header is not a host's name"))?;
        url.set_path(uri.path());
        url.set_query(uri.query());
        Ok(Self(url))
    }
}
