//! A browser's session as the REST interface takes it, and refusals in the browser's language.

use axum::http::{HeaderMap, Method};
use sha2::{Digest, Sha256};
use stallmanite_arena::Error;
use stallmanite_cause::Cause;

use crate::cookies::Cookie;
use crate::failure::Problem;
use crate::language::Language;

/// The header in which a page's scripts send the token that its forms carry.
const TOKEN_HEADER: &str = "x-csrf-token";

/// What a page shows to prove that it is ours: other sites cannot read the cookie behind it.
pub(crate) fn form_token(secret: &str) -> String {
    hex::encode(Sha256::new_with_prefix("form token/").chain_update(secret).finalize())
}

/// Comparing digests takes the same time however much of the token is right.
pub(crate) fn same_token(shown: &[u8], expected: &str) -> bool {
    Sha256::digest(shown) == Sha256::digest(expected)
}

/// A neighbouring host can plant a cookie, but cannot make the browser lie about this.
pub(crate) fn from_another_site(headers: &HeaderMap) -> bool {
    headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none")
}

/// A request has the session's cookie and a token, but not that session's.
#[derive(Debug, Clone, Copy)]
pub struct Forged;

/// The token of the session that a request to the API acts in, if any.
///
/// The cookie alone serves for reading. Any other method also needs the header `X-CSRF-Token`,
/// and without it is a stranger's.
pub fn session_token<'a>(
    method: &Method,
    headers: &'a HeaderMap,
) -> Result<Option<&'a str>, Forged> {
    let Some(session) = Cookie::Session.read(headers) else { return Ok(None) };
    match headers.get(TOKEN_HEADER) {
        None => Ok((method.is_safe() && !from_another_site(headers)).then_some(session)),
        Some(_) if from_another_site(headers) => Err(Forged),
        Some(shown) if same_token(shown.as_bytes(), &form_token(session)) => Ok(Some(session)),
        Some(_) => Err(Forged),
    }
}

/// Words refusals as the pages do, for a page's own scripts.
#[derive(Debug, Clone, Copy)]
pub struct Wording(Language);

impl Wording {
    /// `None` unless a page's script made the request.
    pub fn of(headers: &HeaderMap) -> Option<Self> {
        headers.contains_key(TOKEN_HEADER).then(|| Self(Language::of(headers)))
    }

    /// A refusal, in a sentence or two.
    pub fn error(self, error: &Error) -> String {
        match Problem::of(error, self.0) {
            Problem { text, detail: Some((detail, _)), .. } => format!("{text} ({detail})"),
            Problem { text, .. } => text,
        }
    }

    /// A cause whose text is in the page's language.
    pub fn cause(self, cause: Cause) -> Cause {
        self.0.translate(&cause).map_or(cause, Cause::verbatim)
    }
}
