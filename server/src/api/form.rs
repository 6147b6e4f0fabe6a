//! `multipart/form-data` bodies.

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::header::CONTENT_TYPE;
use stallmanite_arena::{Error, NamedFile};
use stallmanite_site::{FormError, Part, read_form};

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
    let names = || fields.map(|(name, _)| format!("`{name}`")).join(", ");
    let place = |name: &str| fields.iter().position(|&(field, _)| field == name);
    let refusal = |error| match error {
        FormError::TooLarge => ApiError::body_too_large(limit),
        FormError::Unreadable(why) => {
            ApiError::malformed(format!("the form cannot be read: {why}"))
        }
        FormError::Unknown(name) => invalid(&name, format!("unknown field, expected {}", names())),
        FormError::FieldTooLarge(name) if let Some(at) = place(&name) => {
            let (field, limit) = fields[at];
            Error::TooLarge { field, limit }.into()
        }
        _ => {
            ApiError::malformed(format!("send {} as multipart/form-data, as curl -F does", names()))
        }
    };

    DefaultBodyLimit::max(limit).apply(&mut request);
    let sent = read_form(request, |name| Some(fields[place(name)?].1)).await.map_err(refusal)?;
    let mut parts = [const { None }; N];
    for Part { field, file_name, bytes, .. } in sent {
        let file = NamedFile { name: file_name.unwrap_or_default(), bytes };
        if place(&field).and_then(|at| parts[at].replace(file)).is_some() {
            return Err(invalid(&field, "is repeated"));
        }
    }
    Ok(parts)
}

pub(super) fn required(field: &str, part: Option<NamedFile>) -> Result<NamedFile> {
    part.ok_or_else(|| invalid(field, "is required"))
}
