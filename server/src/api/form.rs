//! `multipart/form-data` bodies.

use axum::body::Body;
use axum::extract::multipart::MultipartError;
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use stallmanite_arena::{Error, NamedFile};

use super::error::{ApiError, Result, invalid};

/// Room for a form's boundaries, headers and short fields, in bytes.
const OVERHEAD: usize = 64 << 10;

pub(super) fn is_form(request: &Request) -> bool {
    let content_type = request.headers().get(CONTENT_TYPE).map(|value| value.as_bytes());
    content_type.is_some_and(|value| value.to_ascii_lowercase().starts_with(b"multipart/form-data"))
}

/// The parts of a form in the order of `fields`, each given with its largest size in bytes.
pub(super) async fn read<const N: usize>(
    mut request: Request<Body>,
    fields: [(&'static str, usize); N],
) -> Result<[Option<NamedFile>; N]> {
    let limit = fields.iter().map(|(_, limit)| limit).sum::<usize>() + OVERHEAD;
    let unreadable = |error: MultipartError| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => ApiError::body_too_large(limit),
        _ => ApiError::malformed(format!("the form cannot be read: {}", error.body_text())),
    };
    let names = || fields.map(|(name, _)| format!("`{name}`")).join(", ");

    DefaultBodyLimit::max(limit).apply(&mut request);
    let mut form = Multipart::from_request(request, &()).await.map_err(|_| {
        ApiError::malformed(format!("send {} as multipart/form-data, as curl -F does", names()))
    })?;
    let mut parts = [const { None }; N];
    while let Some(mut part) = form.next_field().await.map_err(unreadable)? {
        let name = part.name().unwrap_or_default();
        let Some(index) = fields.iter().position(|&(field, _)| field == name) else {
            return Err(invalid(name, format!("unknown field, expected {}", names())));
        };
        let (field, limit) = fields[index];
        let name = part.file_name().unwrap_or_default().to_owned();
        let mut bytes = Vec::new();
        while let Some(chunk) = part.chunk().await.map_err(unreadable)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > limit {
                return Err(Error::TooLarge { field, limit }.into());
            }
        }
        if parts[index].replace(NamedFile { name, bytes }).is_some() {
            return Err(invalid(field, "is repeated"));
        }
    }
    Ok(parts)
}

pub(super) fn required(field: &str, part: Option<NamedFile>) -> Result<NamedFile> {
    part.ok_or_else(|| invalid(field, "is required"))
}
