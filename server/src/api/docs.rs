//! `/api/openapi.json`, and Swagger UI on it at `/api/docs`.

use axum::Router;
use axum::body::Bytes;
use axum::http::HeaderValue;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::Redirect;
use axum::routing::get;
use serde_json::Value;
use tower_http::set_header::SetResponseHeaderLayer;
use utoipa_swagger_ui::{Config, SwaggerUi};

const DOCUMENT: &str = "/api/openapi.json";

const NOTHING_FROM_ELSEWHERE: &str = "default-src 'self'; img-src 'self' data:; \
    style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

pub(super) fn router(document: &Value) -> Router {
    let document = Bytes::from(document.to_string());
    // Left to itself, Swagger UI sends the document's address to a validator on the web.
    let config = Config::from(DOCUMENT).validator_url("none").use_base_layout();
    let policy = HeaderValue::from_static(NOTHING_FROM_ELSEWHERE);
    Router::from(SwaggerUi::new("/api/docs").config(config.default_models_expand_depth(0)))
        .layer(SetResponseHeaderLayer::overriding(CONTENT_SECURITY_POLICY, policy))
        .route(DOCUMENT, get(([(CONTENT_TYPE, "application/json")], document)))
        .route("/api", get(Redirect::temporary("/api/docs/")))
        .route("/api/", get(Redirect::temporary("/api/docs/")))
}
