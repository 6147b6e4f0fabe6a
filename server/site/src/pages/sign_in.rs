//! Signing up, in and out.

use askama::Template;
use axum::http::header::SET_COOKIE;
use axum::response::{IntoResponse, Redirect, Response};
use stallmanite_arena::{Credentials, Error, SignOnPolicy, TokenKind};

use crate::context::Context;
use crate::cookies::Cookie;
use crate::failure::Answer;
use crate::form::Posted;

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn<'a> {
    v: &'a Context,
    heading: String,
    signing_up: bool,
    sign_up_open: bool,
    policy: SignOnPolicy,
}

async fn show(v: Context, signing_up: bool) -> Answer {
    let sign_up_open = v.arena.people.server_settings(&v.caller).await?.sign_up_open;
    let heading = if signing_up { v.t("sign-up") } else { v.t("sign-in") }.to_string();
    v.render(SignIn {
        v: &v,
        heading,
        signing_up,
        sign_up_open,
        policy: v.arena.people.sign_on_policy(),
    })
}

pub async fn show_sign_in(v: Context) -> Answer {
    show(v, false).await
}

pub async fn show_sign_up(v: Context) -> Answer {
    show(v, true).await
}

fn credentials(v: &Context) -> Credentials {
    let login = v.form.text("login").unwrap_or_default();
    Credentials { login, password: v.form.value("password").to_owned() }
}

/// Goes on with a new session, or with none if `token` is empty.
pub fn with_session(v: &Context, token: &str) -> Response {
    let address = if token.is_empty() { "/" } else { v.destination() };
    ([(SET_COOKIE, v.cookie(Cookie::Session, token))], Redirect::to(address)).into_response()
}

pub async fn sign_in(Posted { context: mut v, .. }: Posted) -> Answer {
    match v.arena.people.sign_in(credentials(&v), v.peer, TokenKind::Session).await {
        Ok(session) => return Ok(with_session(&v, &session.token)),
        Err(error) => v.refuse(error)?,
    }
    show_sign_in(v).await
}

pub async fn sign_up(Posted { context: mut v, .. }: Posted) -> Answer {
    match v.arena.people.sign_up(&v.caller, credentials(&v), v.peer, TokenKind::Session).await {
        Ok(session) => return Ok(with_session(&v, &session.token)),
        Err(error) => v.refuse(error)?,
    }
    show_sign_up(v).await
}

pub const NEW_PASSWORD: &str = "/sign-in/password";

#[derive(Template)]
#[template(path = "new_password.html")]
struct NewPassword<'a> {
    v: &'a Context,
}

pub async fn show_new_password(v: Context) -> Answer {
    match v.caller.owes_password() {
        true => v.render(NewPassword { v: &v }),
        false => Ok(Redirect::to(v.destination()).into_response()),
    }
}

pub async fn choose_password(Posted { context: mut v, .. }: Posted) -> Answer {
    match v.arena.people.choose_password(&v.caller, v.form.value("new_password")).await {
        Ok(()) => return Ok(v.done("password", v.destination())),
        Err(error) => v.refuse(error)?,
    }
    show_new_password(v).await
}

pub async fn sign_out(Posted { context: v, .. }: Posted) -> Answer {
    match v.arena.people.sign_out(&v.caller).await {
        Ok(()) | Err(Error::SignInRequired) => Ok(with_session(&v, "")),
        Err(error) => Err(error.into()),
    }
}
