//! `multipart/form-data` bodies, for pages and the API alike.

use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::StatusCode;
use stallmanite_arena::MAX_UPLOAD_FILES;

/// Room for a form's boundaries, headers and short fields, in bytes.
pub const FORM_OVERHEAD: usize = 400 * MAX_UPLOAD_FILES;

/// One field of a form.
pub struct Part {
    /// The field's name.
    pub field: String,
    /// Unless it is plain text.
    pub file_name: Option<String>,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// Why a form was not read.
pub enum FormError {
    /// The body is of another type.
    NotAForm,
    /// It passes the request's `DefaultBodyLimit`.
    TooLarge,
    /// It is damaged or cut short, as the text says.
    Unreadable(String),
    /// It has a field of this name, which is not wanted.
    Unknown(String),
    /// The field of this name passes its own limit.
    FieldTooLarge(String),
}

impl From<MultipartError> for FormError {
    fn from(error: MultipartError) -> Self {
        match error.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Self::TooLarge,
            _ => Self::Unreadable(error.body_text()),
        }
    }
}

/// A form's parts, in order. `limit_of` gives the most bytes in each field that is wanted.
pub async fn read_form(
    request: Request,
    limit_of: impl Fn(&str) -> Option<usize>,
) -> Result<Vec<Part>, FormError> {
    let mut form = Multipart::from_request(request, &()).await.map_err(|_| FormError::NotAForm)?;
    let mut parts = Vec::new();
    while let Some(mut part) = form.next_field().await? {
        let field = part.name().unwrap_or_default().to_owned();
        let Some(limit) = limit_of(&field) else { return Err(FormError::Unknown(field)) };
        let (file_name, mut bytes) = (part.file_name().map(str::to_owned), Vec::new());
        while let Some(chunk) = part.chunk().await? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > limit {
                return Err(FormError::FieldTooLarge(field));
            }
        }
        parts.push(Part { field, file_name, bytes });
    }
    Ok(parts)
}
