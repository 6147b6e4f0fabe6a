use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use rust_embed::RustEmbed;

use crate::words::{CATALOGUE, preferred_language};

#[derive(RustEmbed)]
#[folder = "../../web/viewer"]
struct Viewer;

#[derive(RustEmbed)]
#[folder = "../../web/fonts"]
struct Fonts;

pub const TOKENS: &str = include_str!("../../../web/styles/tokens.css");
const PAGE: &str = include_str!("page.html");
const PAGE_STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'";

/// Serves the viewer's files under `/viewer/`. A page loads `/viewer/viewer.js` as a module.
pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let headers = [(header::CONTENT_TYPE, "text/javascript"), (header::CACHE_CONTROL, "no-cache")];
    Router::new()
        .route("/viewer/catalogue.js", get(move || async move { (headers, CATALOGUE.as_str()) }))
        .route("/viewer/{*path}", get(file::<Viewer>))
}

/// What [`router`] serves, by path, for a host that only serves files.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let file = |name: &str| Some((format!("viewer/{name}"), Viewer::get(name)?.data.into()));
    let catalogue = ("viewer/catalogue.js".into(), CATALOGUE.as_bytes().into());
    Viewer::iter().filter_map(|name| file(&name)).chain([catalogue]).collect()
}

/// A whole site of one page, at `/`, whose viewer reads `/frames` and `/journals`.
pub fn page<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let css = |text: &'static str| {
        get(move || async move { ([(header::CONTENT_TYPE, "text/css")], text) })
    };
    router()
        .route("/", get(home))
        .route("/styles/tokens.css", css(TOKENS))
        .route("/styles/page.css", css(PAGE_STYLE))
        .route("/fonts/{*path}", get(file::<Fonts>))
}

async fn home(headers: HeaderMap) -> impl IntoResponse {
    let language = preferred_language(&headers);
    ([(header::CONTENT_SECURITY_POLICY, POLICY)], Html(PAGE.replace("{language}", language)))
}

async fn file<Folder: RustEmbed>(Path(path): Path<String>, headers: HeaderMap) -> Response {
    let Some(file) = Folder::get(&path) else { return StatusCode::NOT_FOUND.into_response() };
    let tag = format!("\"{}\"", hex::encode(&file.metadata.sha256_hash()[..12]));
    let cached = headers.get(header::IF_NONE_MATCH).and_then(|value| value.to_str().ok());
    let fresh = cached.is_some_and(|tags| tags.contains(&tag));
    // The scripts must match this release's frames, so a browser asks before it reuses one.
    let caching = [(header::ETAG, tag), (header::CACHE_CONTROL, "no-cache".to_owned())];
    if fresh {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    let kind = [(header::CONTENT_TYPE, file.metadata.mimetype().to_owned())];
    (caching, kind, file.data).into_response()
}
