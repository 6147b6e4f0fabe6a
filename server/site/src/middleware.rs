//! What happens around every page: who is visiting, the error page, and the headers that protect it.

use axum::extract::{Request, State};
use axum::http::header::{self, CACHE_CONTROL, CONTENT_TYPE, SET_COOKIE};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use stallmanite_arena::{Arena, Error};

use crate::context::Context;
use crate::cookies::Cookie;
use crate::failure::Failure;
use crate::pages::sign_in::NEW_PASSWORD;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// A platform shows its pages in a frame, and their forms may lead back to it. They act only with a
/// launch's ticket, and never in the visitor's session.
const FRAMED_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; font-src 'self'; base-uri 'none'";

/// Marks a page that may be shown in another site's frame.
#[derive(Clone)]
pub struct Framed;

pub async fn receive(State(arena): State<Arena>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    let mut context = Context::new(arena, &parts);
    let mut response = match context.identify(&parts.headers).await {
        Ok(()) if context.caller.owes_password() && !needs_no_password(context.path()) => {
            Redirect::to(&format!("{NEW_PASSWORD}{}", context.come_back())).into_response()
        }
        Ok(()) => {
            parts.extensions.insert(context.clone());
            next.run(Request::from_parts(parts, body)).await
        }
        Err(error) => Failure::from(error).into_response(),
    };
    if let Some(failure) = failure_of(&mut response) {
        response = failure.page(context.clone());
    }

    let headers = response.headers_mut();
    headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("private, no-store"));
    if headers.get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html")) {
        if let Some(secret) = context.new_guest_secret() {
            headers.append(SET_COOKIE, context.cookie(Cookie::Guest, secret));
        }
        if context.notice.is_some() {
            headers.append(SET_COOKIE, context.cookie(Cookie::Notice, ""));
        }
    }
    response
}

fn needs_no_password(path: &str) -> bool {
    ["/sign-", "/lti/", "/preferences", "/events"].iter().any(|start| path.starts_with(start))
}

/// A handler's failure, or axum's refusal of an address that it could not read or has no method for.
fn failure_of(response: &mut Response) -> Option<Failure> {
    response.extensions_mut().remove().or_else(|| match response.status() {
        StatusCode::BAD_REQUEST | StatusCode::METHOD_NOT_ALLOWED => {
            Some(Error::NotFound("page").into())
        }
        _ => None,
    })
}

pub async fn harden(mut response: Response) -> Response {
    let policy =
        if response.extensions().get::<Framed>().is_some() { FRAMED_POLICY } else { POLICY };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
