//! What a learning platform sends browsers to, often inside a frame that gets no cookies.

use askama::Template;
use axum::body::Bytes;
use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum::response::{AppendHeaders, IntoResponse, Redirect};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use stallmanite_arena::{Arrival, Choice, DeepLink, Error, LoginRequest, Step};
use stallmanite_cause::cause;

use crate::context::Context;
use crate::cookies::Cookie;
use crate::failure::{Answer, Failure, Problem};
use crate::form::Form;
use crate::middleware::Framed;
use crate::parts::escape;
use crate::session::from_another_site;

pub fn router() -> Router {
    Router::new()
        .route("/lti/keys", get(keys))
        .route("/lti/register", get(register))
        .route("/lti/login", get(login).post(login))
        .route("/lti/launch", post(launch))
        .route("/lti/enter", get(arrive).post(act))
}

enum Shown {
    /// Only the context's problem.
    Refusal,
    Registered {
        needs_deployment: bool,
    },
    Arrival {
        ticket: String,
        arrival: Arrival,
    },
    DeepLink(DeepLink),
}

#[derive(Template)]
#[template(path = "lti.html")]
struct Page<'a> {
    v: &'a Context,
    shown: Shown,
}

fn show(v: &Context, shown: Shown) -> Answer {
    Ok((Extension(Framed), v.render(Page { v, shown })?).into_response())
}

/// The usual error page would be blank in a frame.
fn refuse(mut v: Context, error: &Error) -> Answer {
    v.problem = Some(Problem::of(error, v.language));
    show(&v, Shown::Refusal)
}

async fn keys(v: Context) -> Answer {
    Ok(Json(v.arena.platforms.public_keys().await?).into_response())
}

async fn register(v: Context) -> Answer {
    let (url, token) = (v.query.text("openid_configuration"), v.query.text("registration_token"));
    let invitation = v.query.value("invitation");
    match v.arena.platforms.register(invitation, url.as_deref(), token.as_deref(), &v.origin).await
    {
        Ok(platform) => {
            show(&v, Shown::Registered { needs_deployment: platform.deployments.is_empty() })
        }
        Err(error) => refuse(v, &error),
    }
}

/// Moodle and Canvas post it, and other platforms put it in the query.
async fn login(v: Context, body: Bytes) -> Answer {
    let sent = if body.is_empty() { v.query.clone() } else { Form::parse(&body) };
    let request = LoginRequest {
        issuer: sent.value("iss").into(),
        client_id: sent.text("client_id"),
        deployment: sent.text("lti_deployment_id"),
        login_hint: sent.value("login_hint").into(),
        message_hint: sent.has("lti_message_hint").then(|| sent.value("lti_message_hint").into()),
    };
    match v.arena.platforms.begin_launch(request, &v.origin).await {
        Ok(login) => {
            let cookie = v.cookie(Cookie::Launch, &login.nonce);
            Ok(([(SET_COOKIE, cookie)], Redirect::to(&login.address)).into_response())
        }
        Err(error) => refuse(v, &error),
    }
}

/// A post from another site brings no cookies, so the browser is sent on to a page that gets them.
async fn launch(v: Context, body: Bytes) -> Answer {
    let sent = Form::parse(&body);
    if let Some(said) = sent.text("error_description").or(sent.text("error")) {
        let said = String::from_iter(said.chars().take(200));
        return refuse(
            v,
            &Error::LaunchRefused(cause!("launch-declined", "the platform says: {said}", said)),
        );
    }
    match v.arena.platforms.launch(sent.value("state"), sent.value("id_token")).await {
        Ok(ticket) => Ok(to_arrival(&ticket).into_response()),
        Err(error) => refuse(v, &error),
    }
}

fn to_arrival(ticket: &str) -> Redirect {
    Redirect::to(&format!("/lti/enter?ticket={}", escape(ticket)))
}

/// The browser that began the launch goes straight in. Any other must press a button that says whose
/// account it is, or a student could sign a classmate in to their own and read what they write.
async fn arrive(headers: HeaderMap, v: Context) -> Answer {
    let ticket = v.query.value("ticket").to_owned();
    let arrival = match v.arena.platforms.arrival(&ticket).await {
        Ok(arrival) => arrival,
        Err(error) => return refuse(v, &error),
    };
    let is_window = headers.get("sec-fetch-dest").is_some_and(|it| it == "document");
    let began_here = Cookie::Launch.read(&headers) == Some(&arrival.nonce);
    if is_window && began_here && v.problem.is_none() && matches!(arrival.step, Step::Enter(_)) {
        return enter(v, &ticket).await;
    }
    show(&v, Shown::Arrival { ticket, arrival })
}

async fn enter(v: Context, ticket: &str) -> Answer {
    let entered = match v.arena.platforms.enter(ticket).await {
        Ok(entered) => entered,
        Err(error) => return refuse(v, &error),
    };
    let address = match entered.is_staff {
        true => format!("/admin/contests/{}/courses", entered.slug),
        false => format!("/contests/{}/editor", entered.slug),
    };
    let cookies = [v.cookie(Cookie::Session, &entered.session), v.cookie(Cookie::Launch, "")];
    Ok((AppendHeaders(cookies.map(|it| (SET_COOKIE, it))), Redirect::to(&address)).into_response())
}

/// With no cookie there is no form token, so only the browser can say that the form was ours.
async fn act(headers: HeaderMap, mut v: Context, body: Bytes) -> Answer {
    let is_ours = headers.contains_key("sec-fetch-site") && !from_another_site(&headers)
        || headers.get("origin").is_some_and(|origin| *origin == v.origin);
    if !is_ours {
        return Err(Failure::Forged);
    }
    v.form = Form::parse(&body);
    let ticket = v.query.value("ticket").to_owned();
    let choice = match (v.form.action(), v.form.text("contest")) {
        ("enter", _) => return enter(v, &ticket).await,
        (_, Some(slug)) => Choice::Own(slug),
        (_, None) => Choice::Key(v.form.value("key").into()),
    };
    match v.arena.platforms.choose(&ticket, choice, &v.origin).await {
        Ok(Some(link)) => show(&v, Shown::DeepLink(link)),
        Ok(None) => Ok(to_arrival(&ticket).into_response()),
        Err(error) => {
            v.problem = Some(Problem::of(&error, v.language));
            arrive(headers, v).await
        }
    }
}
