//! Refusals and faults, put in the visitor's language with what to do next.

use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use stallmanite_arena::Error;
use stallmanite_cause::Cause;

use crate::context::Context;
use crate::language::{Language, Message};

pub type Answer = Result<Response, Failure>;

/// Why there is no page. The middleware, which knows the visitor, turns it into the error page.
#[derive(Clone)]
pub enum Failure {
    Arena(Arc<Error>),
    /// A form came without the token of this browser's cookie.
    Forged,
    /// A request's body was cut short, or is no form.
    Unreadable,
    TooLarge,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Arena(Arc::new(error))
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let mut response = StatusCode::INTERNAL_SERVER_ERROR.into_response();
        response.extensions_mut().insert(self);
        response
    }
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    v: &'a Context,
    status: u16,
}

impl Failure {
    pub fn page(self, mut context: Context) -> Response {
        let language = context.language;
        let problem = match self {
            Self::Arena(error) if matches!(*error, Error::SignInRequired) => {
                let sign_in = format!("/sign-in{}", context.come_back());
                return Redirect::to(&sign_in).into_response();
            }
            // A form's own page tells of its fields, so this is in an address or a hidden field.
            Self::Arena(error) if matches!(*error, Error::Invalid { .. }) => {
                Problem::new(422, language.message("error-address"))
            }
            Self::Arena(error) => Problem::of(&error, language),
            Self::Forged => Problem::new(403, language.message("error-forged")),
            Self::Unreadable => Problem::new(400, language.message("error-unreadable")),
            Self::TooLarge => Problem::new(413, language.message("error-oversized")),
        };
        let status = problem.status.as_u16();
        context.problem = Some(problem);
        context.render(ErrorPage { v: &context, status }).into_response()
    }
}

/// A refusal as a page shows it.
#[derive(Clone)]
pub struct Problem {
    pub status: StatusCode,
    pub text: String,
    /// The exact cause, and the language that it is in.
    pub detail: Option<(String, Language)>,
    /// Whether the cause starts with a name, such as a file's, which must not be given a capital.
    pub starts_with_name: bool,
    pub field: Option<String>,
    pub retry_after: Option<Duration>,
}

impl Problem {
    pub fn new(status: u16, text: impl ToString) -> Self {
        let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        Self {
            status,
            text: text.to_string(),
            detail: None,
            starts_with_name: false,
            field: None,
            retry_after: None,
        }
    }

    pub fn of(error: &Error, language: Language) -> Self {
        let status = error.kind().status();
        if status >= 500 {
            tracing::error!(cause = error.detail(), "a page failed");
        }
        let message = language.message(format!("error-{}", error.code()));
        let (message, detail) = match error {
            Error::LoginTaken(name)
            | Error::SlugTaken(name)
            | Error::NameTaken(name)
            | Error::Disqualified(name) => (message.with("name", name), None),
            Error::TooManyBots { limit, existing } => {
                (message.count(limit).with("name", existing), None)
            }
            Error::TooLarge { limit, .. } => (message.count(limit >> 20), None),
            Error::TooMany { what, retry_after } => {
                let minutes = retry_after.as_secs().div_ceil(60);
                let hours = language.message("error-wait-hours").count(minutes.div_ceil(60));
                (if minutes > 90 { hours } else { message.count(minutes) }, Some(what))
            }
            Error::Invalid { field, message: cause } => (check_field(field, language), Some(cause)),
            Error::BotRefused(cause) | Error::LaunchRefused(cause) | Error::Conflict(cause) => {
                (message, Some(cause))
            }
            _ => (message, None),
        };
        let starts_with_name = detail.is_some_and(|cause| starts_with_name(cause, language));
        let detail = detail.map(|cause| match language.translate(cause) {
            Some(translated) => (translated, language),
            None => (cause.to_string(), Language::English),
        });
        Self {
            detail,
            starts_with_name,
            field: error.field().map(str::to_owned),
            retry_after: error.retry_after(),
            ..Self::new(status, message.text().unwrap_or_else(|| sentence(error)))
        }
    }
}

fn starts_with_name(cause: &Cause, language: Language) -> bool {
    let said = |cause: &Cause| language.translate(cause).unwrap_or_else(|| cause.to_string());
    let text = said(cause);
    let opens = |(_, part): &(_, Cause)| {
        let part_said = said(part);
        !part_said.is_empty() && text.starts_with(&part_said) && starts_with_name(part, language)
    };
    cause.key().is_none() || text.starts_with(['`', '"']) || cause.parts().iter().any(opens)
}

/// The error's own English, which `web/locales` replaces only where a page must say something else.
fn sentence(error: &Error) -> String {
    let mut text = format!("{error}.");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// A cause cut at its backticks, so that every second piece is code. An odd backtick is a user's.
pub fn code_spans(cause: &str) -> Vec<&str> {
    let pieces: Vec<_> = cause.split('`').collect();
    if pieces.len() % 2 == 1 { pieces } else { vec![cause] }
}

fn known_label(field: &str, language: Language) -> Option<String> {
    let name = field.trim_start_matches("settings.");
    let named = |family| language.message(format!("{family}-{name}")).text();
    let own = || field.starts_with("settings.").then(|| crate::games::in_words(name));
    named("field").or_else(|| named("setting")).or_else(own)
}

/// What a form calls the field of this name.
pub fn label(field: &str, language: Language) -> String {
    known_label(field, language).unwrap_or_else(|| field.trim_start_matches("settings.").to_owned())
}

/// Points to a field, unless no form shows one by that name.
pub fn check_field(field: &str, language: Language) -> Message {
    match known_label(field, language) {
        Some(label) => language.message("error-invalid").with("field", label),
        None => language.message("error-not-accepted"),
    }
}
