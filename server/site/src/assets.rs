//! Styles, scripts, fonts and images, embedded in the binary.

use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;
use sha2::{Digest, Sha256};

#[derive(Embed)]
#[folder = "../../web/styles"]
struct Styles;

#[derive(Embed)]
#[folder = "../../web/scripts"]
struct Scripts;

#[derive(Embed)]
#[folder = "../../web/fonts"]
struct Fonts;

#[derive(Embed)]
#[folder = "../../web/images"]
struct Images;

#[derive(Embed)]
#[folder = "../../web/editor"]
struct Editor;

#[derive(Embed)]
#[folder = "../../web/vendor"]
struct Vendor;

static ROOT: LazyLock<String> = LazyLock::new(|| {
    fn digests<Folder: Embed>() -> impl Iterator<Item = [u8; 32]> {
        Folder::iter().filter_map(|name| Some(Folder::get(&name)?.metadata.sha256_hash()))
    }
    let all = digests::<Styles>()
        .chain(digests::<Scripts>())
        .chain(digests::<Editor>())
        .chain(digests::<Vendor>())
        .chain(digests::<Fonts>())
        .chain(digests::<Images>());
    let digest = all.fold(Sha256::new(), Sha256::chain_update).finalize();
    format!("/static/{}", hex::encode(&digest[..5]))
});

/// Where this build's files are. The address changes with them, so browsers may keep them for ever.
pub fn root() -> &'static str {
    &ROOT
}

/// The styles, fonts and images, by their paths under [`root`].
pub fn looks() -> Vec<(String, Vec<u8>)> {
    fn files<Folder: Embed>(folder: &str) -> impl Iterator<Item = (String, Vec<u8>)> {
        let file =
            move |name: &str| Some((format!("{folder}/{name}"), Folder::get(name)?.data.into()));
        Folder::iter().filter_map(move |name| file(&name))
    }
    files::<Styles>("styles")
        .chain(files::<Fonts>("fonts"))
        .chain(files::<Images>("images"))
        .collect()
}

pub async fn get_asset(Path((build, folder, name)): Path<(String, String, String)>) -> Response {
    let file = match folder.as_str() {
        "styles" => Styles::get(&name),
        "scripts" => Scripts::get(&name),
        "editor" => Editor::get(&name),
        "vendor" => Vendor::get(&name),
        "fonts" => Fonts::get(&name),
        "images" => Images::get(&name),
        _ => None,
    };
    let Some(file) = file else { return StatusCode::NOT_FOUND.into_response() };
    // During an upgrade, a page from one server may ask another for its files.
    let ours = ROOT.strip_prefix("/static/") == Some(&build);
    let caching = if ours { "public, max-age=31536000, immutable" } else { "no-store" };
    ([(CONTENT_TYPE, file.metadata.mimetype()), (CACHE_CONTROL, caching)], file.data)
        .into_response()
}
