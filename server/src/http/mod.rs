//! What every request goes through, whether it is for the API or for a page.

mod client;
mod connections;
mod observe;
mod proxy;
mod unread_body;

use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::middleware::{from_fn, map_request, map_request_with_state};
use axum::response::IntoResponse;
use tower_http::CompressionLevel;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::CompressionLayer;
use tower_http::compression::predicate::{DefaultPredicate, NotForContentType, Predicate};
use tower_http::set_header::SetResponseHeaderLayer;
use tower_http::timeout::RequestBodyTimeoutLayer;

pub(crate) use connections::{Secure, serve};
pub(crate) use proxy::watch_for_a_proxy;

use crate::api::ApiError;

/// How long a request's body may go without a byte arriving.
const BODY_SILENCE: Duration = Duration::from_secs(60);

/// Wraps routes in the shared layers, the innermost first.
pub(crate) fn wrap(routes: Router, trusted_proxies: usize) -> Router {
    let compressible = DefaultPredicate::new()
        .and(NotForContentType::const_new("application/zip"))
        .and(NotForContentType::const_new("application/x-executable"))
        .and(NotForContentType::const_new("font/"));
    let no_sniffing = HeaderValue::from_static("nosniff");
    routes
        .layer(CatchPanicLayer::custom(|_| ApiError::internal("a panic").into_response()))
        .layer(
            CompressionLayer::new()
                .quality(CompressionLevel::Precise(3))
                .compress_when(compressible),
        )
        .layer(SetResponseHeaderLayer::if_not_present(header::X_CONTENT_TYPE_OPTIONS, no_sniffing))
        .layer(from_fn(observe::observe))
        .layer(map_request_with_state(trusted_proxies, client::resolve))
        .layer(map_request(unread_body::drain_when_dropped))
        .layer(RequestBodyTimeoutLayer::new(BODY_SILENCE))
}

/// Tells the routes that their requests came over TLS, in the way that a proxy would.
pub(crate) fn over_tls(routes: Router) -> Router {
    routes.layer(map_request(async |mut request: Request| {
        request.headers_mut().insert("x-forwarded-proto", HeaderValue::from_static("https"));
        request
    }))
}

#[cfg(test)]
mod tests {
    use axum::body::{Body, to_bytes};
    use axum::http::{Request, StatusCode};
    use axum::routing::get;
    use tower::ServiceExt;

    use super::*;

    #[tokio::test]
    async fn a_panic_is_answered_in_the_envelope_without_its_message() {
        async fn broken() {
            panic!("a private detail")
        }
        let routes = wrap(Router::new().route("/", get(broken)), 0);
        let response = routes.oneshot(Request::new(Body::empty())).await.unwrap();
        assert_eq!(response.status(), StatusCode::INTERNAL_SERVER_ERROR);
        assert!(response.headers().contains_key("x-request-id"));
        let body = to_bytes(response.into_body(), 1000).await.unwrap();
        let body: serde_json::Value = serde_json::from_slice(&body).unwrap();
        assert_eq!(body["error"]["code"], "internal");
        assert!(!body.to_string().contains("private"));
    }
}
