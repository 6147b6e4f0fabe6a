//! Signing in through the OpenID provider: the way there, and the way back.

use std::error::Error as StdError;

use axum::Extension;
use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum::response::{AppendHeaders, IntoResponse, Redirect};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use openidconnect::RedirectUrl;
use stallmanite_arena::Error;

use super::sign_in::show_sign_in;
use crate::context::{Context, local, random_key};
use crate::cookies::Cookie;
use crate::failure::{Answer, Problem};
use crate::parts::escape;
use crate::provider::{Attempt, Provider, Setback};

/// The provider takes only the addresses registered with it, so a forged host leads nowhere.
fn attempt<'a>(secret: &'a str, v: &Context) -> Result<Attempt<'a>, Error> {
    let redirect = RedirectUrl::new(format!("{}/sign-on/callback", v.origin));
    Ok(Attempt { secret, redirect: redirect.map_err(|_| Error::NotFound("page"))? })
}

pub async fn leave(provider: Option<Extension<Provider>>, v: Context) -> Answer {
    let (provider, secret) =
        (provider.ok_or(Error::NotFound("page"))?, random_key() + &random_key());
    let next = v.destination().to_owned();
    match provider.begin(&attempt(&secret, &v)?).await {
        Ok(address) => {
            let cookie = v.cookie(Cookie::SignOn, &format!("{secret}.{}", BASE64.encode(next)));
            Ok(([(SET_COOKIE, cookie)], Redirect::to(address.as_str())).into_response())
        }
        Err(setback) => back_to_form(problem(&v, setback), &next, v).await,
    }
}

pub async fn come_back(
    provider: Option<Extension<Provider>>,
    headers: HeaderMap,
    v: Context,
) -> Answer {
    let provider = provider.ok_or(Error::NotFound("page"))?;
    let kept = Cookie::SignOn.read(&headers).and_then(|cookie| cookie.split_once('.'));
    let next = kept.and_then(|(_, next)| String::from_utf8(BASE64.decode(next).ok()?).ok());
    let next = local(next.as_deref().unwrap_or_default());
    let person = match (kept, v.query.text("code")) {
        (None, _) => Err(Setback::Refused("this browser began no sign-on".into())),
        (_, None) => Err(Setback::Refused(format!("{:?}", v.query.value("error")).into())),
        (Some((secret, _)), Some(code)) => {
            provider.finish(&attempt(secret, &v)?, v.query.value("state"), &code).await
        }
    };
    let session = match person {
        Ok(person) => {
            v.arena.people.sign_on(person).await.map_err(|error| Problem::of(&error, v.language))
        }
        Err(setback) => Err(problem(&v, setback)),
    };
    match session {
        Ok(session) => {
            let cookies = [v.cookie(Cookie::Session, &session.token), v.cookie(Cookie::SignOn, "")];
            let cookies = AppendHeaders(cookies.map(|cookie| (SET_COOKIE, cookie)));
            Ok((cookies, Redirect::to(next)).into_response())
        }
        Err(problem) => back_to_form(problem, next, v).await,
    }
}

fn problem(v: &Context, setback: Setback) -> Problem {
    let (status, text, fault) = match setback {
        Setback::Down(fault) => (502, v.t("sign-on-down"), fault),
        Setback::Refused(fault) => (401, v.t("sign-on-refused"), fault),
    };
    let causes = std::iter::successors(Some(&*fault as &dyn StdError), |&cause| cause.source());
    let cause = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
    tracing::warn!(cause, "a sign-on failed");
    Problem::new(status, text)
}

async fn back_to_form(problem: Problem, next: &str, mut v: Context) -> Answer {
    let query = format!("next={}", escape(next));
    v.query = crate::form::Form::parse(query.as_bytes());
    v.address = format!("/sign-in?{query}");
    v.problem = Some(problem);
    show_sign_in(v).await
}
