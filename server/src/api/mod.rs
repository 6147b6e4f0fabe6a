//! The REST interface: thin handlers on the arena, and the OpenAPI document made from them.

mod callers;
mod docs;
mod document;
mod download;
mod error;
mod extract;
mod form;
mod given;
mod list;
mod routes;

use axum::Router;
use axum::http::{HeaderValue, header};
use axum::routing::any;
use stallmanite_arena::Arena;
use tower_http::set_header::SetResponseHeaderLayer;

pub(crate) use error::{ApiError, wrong_method};

/// Everything under `/api`.
pub(crate) fn router(arena: Arena) -> Router {
    let (routes, described) = routes::all().split_for_parts();
    // What a caller may see depends on who it is and on what has been revealed since.
    let uncached = HeaderValue::from_static("no-store");
    routes
        .with_state(arena)
        .layer(axum::middleware::from_fn(error::word_for_pages))
        .layer(SetResponseHeaderLayer::if_not_present(header::CACHE_CONTROL, uncached))
        .merge(docs::router(&document::complete(described)))
        .method_not_allowed_fallback(wrong_method)
        .route("/api/{*unknown}", any(error::unknown_route))
}
