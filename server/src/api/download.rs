use std::fmt::Write;

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use utoipa::ToSchema;

pub(super) const CSV: &str = "text/csv; charset=utf-8";
pub(super) const ZIP: &str = "application/zip";
pub(super) const BYTES: &str = "application/octet-stream";

/// A file's bytes.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub(super) struct File(pub Vec<u8>);

/// A file that a browser saves, and never shows as a page of ours.
pub(super) struct Download {
    name: String,
    content_type: &'static str,
    file: File,
}

impl Download {
    pub fn new(name: String, content_type: &'static str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name, content_type, file: File(bytes.into()) }
    }
}

impl IntoResponse for Download {
    fn into_response(self) -> Response {
        let disposition = disposition(&self.name);
        ([(CONTENT_TYPE, self.content_type), (CONTENT_DISPOSITION, &disposition)], self.file.0)
            .into_response()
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
