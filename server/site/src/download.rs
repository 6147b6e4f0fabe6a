//! Files as HTTP answers, for pages and the API alike.

use std::fmt::Write;
use std::path::Path;

use axum::body::{Body, Bytes};
use axum::http::header::{
    ACCEPT_ENCODING, CONTENT_DISPOSITION, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, VARY,
};
use axum::http::{HeaderMap, HeaderValue};
use axum::response::{IntoResponse, Response};
use stallmanite_arena::{Arena, Caller, Chunks, Error, Gradebook, NamedFile, Spool};
use stallmanite_kit::Starter;
use stallmanite_referee::Description;
use tokio::fs::File;
use tokio_util::io::ReaderStream;

use crate::language::Language;

const BYTES: &str = "application/octet-stream";
const ZIP: &str = "application/zip";

/// A file that a browser saves, and never shows as a page of ours.
pub struct Download {
    name: String,
    content_type: &'static str,
    body: Body,
}

impl Download {
    /// A file of any kind.
    pub fn file(NamedFile { name, bytes }: NamedFile) -> Self {
        Self { name, content_type: BYTES, body: bytes.into() }
    }

    /// A file of the server's, which is sent as it is read.
    pub(crate) async fn from_disk(name: String, path: &Path) -> Result<Response, Error> {
        let (size, body) = streamed(path).await?;
        Ok(([(CONTENT_LENGTH, size)], Self { name, content_type: BYTES, body }).into_response())
    }

    /// A table, as `STEM.csv`.
    pub fn csv(stem: &str, table: Vec<u8>) -> Self {
        let (name, content_type) = (format!("{stem}.csv"), "text/csv; charset=utf-8");
        Self { name, content_type, body: table.into() }
    }

    /// A module, as `STEM.wasm`.
    pub fn module(stem: &str, module: Vec<u8>) -> Self {
        Self { name: format!("{stem}.wasm"), content_type: "application/wasm", body: module.into() }
    }

    /// The replay of a `game` or a `run`.
    pub fn replay(of: &str, id: i64, bytes: Vec<u8>) -> Self {
        Self::file(NamedFile { name: format!("{of}-{id}.replay"), bytes })
    }

    /// An archive, as `STEM.zip`, which is sent as it is written.
    pub fn zip(stem: &str, chunks: Chunks) -> Self {
        Self { name: format!("{stem}.zip"), content_type: ZIP, body: Body::from_stream(chunks) }
    }

    /// A game's export, in answer to a request with these headers.
    pub fn lines(id: i64, lines: Spool, asked: &HeaderMap) -> Response {
        let ((encoding, body), name) = (packed(lines, asked), format!("game-{id}.jsonl"));
        (encoding, Self { name, content_type: "application/x-ndjson", body }).into_response()
    }

    /// A game's package.
    pub fn package(zip: NamedFile) -> Self {
        Self { content_type: ZIP, ..Self::file(zip) }
    }

    /// A game's starter in one language.
    pub fn starter(game: &Description, language: &str) -> Result<Self, Error> {
        Self::starter_in(game, language, Language::English)
    }

    /// The same, with its comments in a visitor's language.
    pub(crate) fn starter_in(
        game: &Description,
        language: &str,
        spoken: Language,
    ) -> Result<Self, Error> {
        let reword = |code: &str| spoken.starter(game, code);
        let zip = stallmanite_kit::Language::typed(language)
            .and_then(|language| Starter::reworded_download(game, language, reword));
        let (name, zip) = zip.ok_or(Error::NotFound("starter"))?;
        Ok(Self { name, content_type: ZIP, body: zip.into() })
    }

    /// A contest's totals, for a platform to import. It is the same in every language.
    pub async fn gradebook(
        arena: &Arena,
        caller: &Caller,
        slug: &str,
        gradebook: Gradebook,
    ) -> Result<Self, Error> {
        let table = arena.reports.gradebook_csv(caller, slug, gradebook).await?;
        Ok(Self::csv(&format!("{slug}-marks-{}", gradebook.name()), table))
    }

    /// A contest's hand-ins.
    pub async fn sources(arena: &Arena, caller: &Caller, slug: &str) -> Result<Self, Error> {
        Ok(Self::zip(&format!("{slug}-sources"), arena.reports.sources_zip(caller, slug).await?))
    }
}

impl IntoResponse for Download {
    fn into_response(self) -> Response {
        let disposition = disposition(&self.name);
        ([(CONTENT_TYPE, self.content_type), (CONTENT_DISPOSITION, &disposition)], self.body)
            .into_response()
    }
}

/// A file's size, and a body that reads it.
pub(crate) async fn streamed(path: &Path) -> Result<(u64, Body), Error> {
    let file = File::open(path).await.map_err(Error::internal)?;
    let size = file.metadata().await.map_err(Error::internal)?.len();
    Ok((size, Body::from_stream(ReaderStream::with_capacity(file, 256 << 10))))
}

/// A body that is not compressed again for each reader, with the headers that say how it is sent.
pub(crate) fn packed(spool: Spool, asked: &HeaderMap) -> (HeaderMap, Body) {
    let mut headers = HeaderMap::from_iter([(VARY, ACCEPT_ENCODING.into())]);
    let offers = asked.get(ACCEPT_ENCODING).and_then(|it| it.to_str().ok()).unwrap_or_default();
    if !offers.split(',').any(|offer| offer.trim() == "gzip") {
        return (headers, Body::from_stream(spool.chunks()));
    }
    headers.insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    (headers, Bytes::from_owner(spool.gzip().clone()).into())
}

/// JSON that is sent a piece at a time.
pub struct JsonChunks(pub Chunks);

impl IntoResponse for JsonChunks {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, "application/json")], Body::from_stream(self.0)).into_response()
    }
}

/// RFC 6266: an ASCII name for curl, then the true one for browsers.
fn disposition(name: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let mut header = format!("attachment; filename=\"{}\"", name.replace(|c| !plain(c), "_"));
    if !name.chars().all(plain) {
        header.push_str("; filename*=UTF-8''");
        for byte in name.bytes() {
            let _ = match char::from(byte) {
                c if plain(c) => header.write_char(c),
                _ => write!(header, "%{byte:02X}"),
            };
        }
    }
    header
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_a_name_in_its_header() {
        assert_eq!(disposition("a-1.csv"), "attachment; filename=\"a-1.csv\"");
        assert_eq!(
            disposition("é\"\r\n;.c"),
            "attachment; filename=\"_____.c\"; filename*=UTF-8''%C3%A9%22%0D%0A%3B.c"
        );
    }
}
