//! A visitor's language and theme.

use axum::body::Bytes;
use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum::response::{IntoResponse, Redirect};

use crate::context::{Context, THEMES, local};
use crate::cookies::Cookie;
use crate::failure::{Answer, Failure};
use crate::form::{Form, unknown_action};
use crate::language::Language;
use crate::session::from_another_site;

/// It asks for no token, which a tab from before signing in or out would have wrong, since a
/// forgery could change only how the site looks.
pub async fn set(v: Context, headers: HeaderMap, body: Bytes) -> Answer {
    if from_another_site(&headers) {
        return Err(Failure::Forged);
    }
    let form = Form::parse(&body);
    let cookie = match (Language::from_tag(form.value("language")), form.value("theme")) {
        (Some(language), _) => v.cookie(Cookie::Language, language.tag()),
        (None, theme) if THEMES.contains(&theme) => v.cookie(Cookie::Theme, theme),
        _ => return Err(unknown_action().into()),
    };
    Ok(([(SET_COOKIE, cookie)], Redirect::to(local(form.value("next")))).into_response())
}
