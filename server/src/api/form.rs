//! `multipart/form-data` bodies.

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::header::CONTENT_TYPE;
use stallmanite_arena::{Error, NamedFile, Upload};
use stallmanite_kit::BotFiles;
use stallmanite_site::{FORM_OVERHEAD, FormError, Part, read_form};

use super::error::{ApiError, Result, invalid};
use super::extract::parse_json;

/// The most bytes of JSON that hold a draft: its text with escapes, and the list of its data.
pub(super) const MAX_DRAFT_BYTES: usize = 2 * BotFiles::MAX_SOURCE + 512 * BotFiles::MAX_FILES;

pub(super) fn is_form(request: &Request) -> bool {
    let content_type = request.headers().get(CONTENT_TYPE).map(|value| value.as_bytes());
    content_type.is_some_and(|value| value.to_ascii_lowercase().starts_with(b"multipart/form-data"))
}

/// The parts of a form in the order of `fields`, each given with its largest size in bytes.
pub(super) async fn read<const N: usize>(
    request: Request<Body>,
    fields: [(&'static str, usize); N],
) -> Result<[Option<NamedFile>; N]> {
    let mut parts = [const { None }; N];
    for (at, sent) in read_repeated(request, fields).await?.into_iter().enumerate() {
        parts[at] = at_most_one(fields[at].0, sent)?;
    }
    Ok(parts)
}

/// The same for a form in which a field may come several times.
pub(super) async fn read_repeated<const N: usize>(
    mut request: Request<Body>,
    fields: [(&'static str, usize); N],
) -> Result<[Vec<NamedFile>; N]> {
    let limit = fields.iter().map(|(_, limit)| limit).sum::<usize>() + FORM_OVERHEAD;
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
    let mut parts = [const { Vec::new() }; N];
    for Part { field, file_name, bytes, .. } in sent {
        if let Some(at) = place(&field) {
            parts[at].push(NamedFile { name: file_name.unwrap_or_default(), bytes });
        }
    }
    Ok(parts)
}

pub(super) fn at_most_one(field: &str, mut parts: Vec<NamedFile>) -> Result<Option<NamedFile>> {
    if parts.len() > 1 { Err(invalid(field, "is repeated")) } else { Ok(parts.pop()) }
}

/// The bot of a hand-in or a run, which is in one of two fields.
pub(super) fn bot(file: Vec<NamedFile>, draft: Vec<NamedFile>) -> Result<Upload> {
    match (file.is_empty(), at_most_one("draft", draft)?) {
        (true, None) => Err(invalid("file", "is required")),
        (false, None) => Ok(Upload::Files(file)),
        (true, Some(draft)) => Ok(Upload::Draft(parse_json(&draft.bytes)?)),
        (false, Some(_)) => Err(invalid("draft", "cannot come with `file`")),
    }
}

pub(super) fn required(field: &str, part: Option<NamedFile>) -> Result<NamedFile> {
    part.ok_or_else(|| invalid(field, "is required"))
}
