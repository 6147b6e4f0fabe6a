//! One request by one visitor: what handlers act with, and what templates know as `v`.

use crate::pages::program::Wheels;
use std::fmt::Display;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use askama::Template;
use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::header::{RETRY_AFTER, SET_COOKIE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use stallmanite_arena::{Arena, Caller, Error, Paging};

use crate::cookies::{self, Cookie};
use crate::failure::{Answer, Failure, Problem, check_field};
use crate::form::Form;
use crate::language::{Figure, Language, Message};

#[derive(Clone)]
pub struct Context {
    pub arena: Arena,
    pub caller: Caller,
    pub peer: IpAddr,
    pub language: Language,
    /// `light`, `dark`, or `auto` for the browser's choice.
    pub theme: &'static str,
    /// The path and query at which this page can be fetched again.
    pub address: String,
    /// The scheme and host by which the visitor reached the site, as they claim.
    pub origin: String,
    pub wheels: Option<Wheels>,
    pub query: Form,
    /// What the page's fields hold: at first their defaults, and after a refusal what was typed.
    pub form: Form,
    pub problem: Option<Problem>,
    /// What the previous form achieved.
    pub notice: Option<String>,
    /// A cookie's value, which other sites cannot read. Forms must show a token derived from it.
    secret: String,
    secret_is_new: bool,
    secure: bool,
}

pub const THEMES: [&str; 3] = ["auto", "light", "dark"];

pub fn random_key() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    hex::encode(bytes)
}

impl Context {
    pub fn new(arena: Arena, request: &Parts) -> Self {
        let headers = &request.headers;
        let language = Language::of(headers);
        let secret = Cookie::Session.read(headers).or(Cookie::Guest.read(headers));
        let peer = request.extensions.get::<ConnectInfo<SocketAddr>>();
        let notice = |key| language.message(format!("notice-{key}")).text();
        let theme = Cookie::Theme.read(headers);
        let header = |name: &str| headers.get(name)?.to_str().ok()?.split(',').next();
        let host = header("x-forwarded-host").or(header("host")).unwrap_or_default();
        let scheme = if cookies::behind_tls(headers) { "https" } else { "http" };
        Self {
            arena,
            caller: Caller::stranger(),
            peer: peer.map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip()),
            language,
            theme: THEMES.into_iter().find(|&known| Some(known) == theme).unwrap_or("auto"),
            address: local(request.uri.path_and_query().map_or("/", |it| it.as_str())).to_owned(),
            origin: format!("{scheme}://{host}"),
            wheels: request.extensions.get().cloned(),
            query: Form::parse(request.uri.query().unwrap_or_default().as_bytes()),
            form: Form::default(),
            problem: None,
            notice: Cookie::Notice.read(headers).and_then(notice),
            secret: secret.map_or_else(random_key, str::to_owned),
            secret_is_new: secret.is_none(),
            secure: cookies::behind_tls(headers),
        }
    }

    /// Finds who is signed in. A session that has ended leaves a stranger.
    pub async fn identify(&mut self, headers: &HeaderMap) -> Result<(), Error> {
        let Some(token) = Cookie::Session.read(headers) else { return Ok(()) };
        match self.arena.people.authenticate(token).await {
            Ok(caller) => self.caller = caller,
            Err(Error::WrongToken) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn new_guest_secret(&self) -> Option<&str> {
        self.secret_is_new.then_some(&self.secret)
    }

    pub fn form_token(&self) -> String {
        crate::session::form_token(&self.secret)
    }

    pub fn cookie(&self, cookie: Cookie, value: &str) -> HeaderValue {
        cookie.set(value, self.secure)
    }

    pub fn path(&self) -> &str {
        self.address.split_once('?').map_or(&self.address, |(path, _)| path)
    }

    /// The page of a list that the query asks for.
    pub fn paging(&self, limit: u32) -> Paging {
        Paging { after: self.query.text("after"), limit: Some(limit) }
    }

    pub fn render(&self, page: impl Template) -> Answer {
        let html = page.render().map_err(|cause| Error::Internal(cause.into()))?;
        let status = self.problem.as_ref().map_or(StatusCode::OK, |problem| problem.status);
        let wait = self.problem.as_ref().and_then(|problem| problem.retry_after);
        let wait = wait.map(|wait| [(RETRY_AFTER, wait.as_secs().max(1))]);
        Ok((status, wait, Html(html)).into_response())
    }

    /// Goes on to `address`, which shows the message `notice-KEY`.
    pub fn done(&self, key: &str, address: &str) -> Response {
        let notice = [(SET_COOKIE, self.cookie(Cookie::Notice, key))];
        (notice, Redirect::to(address)).into_response()
    }

    /// Answers a form: says that it is saved, or shows its page again with the refusal.
    pub async fn saved_or_show<F: Future<Output = Answer>>(
        mut self,
        done: Result<(), Error>,
        show: impl FnOnce(Self) -> F,
    ) -> Answer {
        let Err(error) = done else { return Ok(self.done("saved", &self.address)) };
        self.refuse(error)?;
        show(self).await
    }

    /// Notes why a form was refused, so that its page can be shown again with what was typed.
    pub fn refuse(&mut self, error: Error) -> Result<(), Failure> {
        if matches!(error, Error::SignInRequired | Error::AdminOnly) {
            return Err(error.into());
        }
        self.problem = Some(Problem::of(&error, self.language));
        Ok(())
    }

    /// The same, where the form calls some of the request's fields by another `field-` message.
    pub fn refuse_as(&mut self, error: Error, names: &[(&str, &str)]) -> Result<(), Failure> {
        let invalid = error.field().filter(|_| matches!(error, Error::Invalid { .. }));
        let called = names.iter().find(|(field, _)| Some(*field) == invalid);
        self.refuse(error)?;
        if let Some((problem, (_, name))) = self.problem.as_mut().zip(called) {
            problem.text = check_field(name, self.language).to_string();
        }
        Ok(())
    }

    pub fn t(&self, key: &'static str) -> Message {
        self.language.message(key)
    }

    /// The name of one of a family of things, such as a game or a setting. One that has no
    /// translation yet goes by its own name.
    pub fn name(&self, family: &str, member: impl Display) -> String {
        let message = self.language.message(format!("{family}-{member}"));
        message.text().unwrap_or_else(|| member.to_string())
    }

    pub fn n(&self, number: impl Figure) -> String {
        self.language.number(number.figure(), 0)
    }

    pub fn decimal(&self, number: impl Figure, decimals: usize) -> String {
        self.language.number(number.figure(), decimals)
    }

    /// Ratings are written as chess writes them, with no thousands separator.
    pub fn rating(&self, rating: impl Figure) -> String {
        (rating.figure().round() as i64).to_string().replace('-', "−")
    }

    pub fn owns(&self, owner: &str) -> bool {
        self.caller.login() == Some(owner)
    }

    pub fn is_at(&self, path: impl AsRef<str>) -> bool {
        self.path() == path.as_ref()
    }

    /// Where to go once signed in: back to the page that led to the form.
    pub fn destination(&self) -> &str {
        if self.path().starts_with("/sign-") {
            local(self.query.value("next"))
        } else {
            &self.address
        }
    }

    /// Whether this page is `path` or lies under it.
    pub fn within(&self, path: &str) -> bool {
        self.path().strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// The address if it is one of this site's, and else the home page.
pub fn local(address: &str) -> &str {
    let plain = address.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if plain && address.starts_with('/') && !address.starts_with("//") { address } else { "/" }
}

impl<S: Sync> FromRequestParts<S> for Context {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let missing = || Error::Internal("a page was routed around the middleware".into()).into();
        parts.extensions.remove().ok_or_else(missing)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_addresses_on_this_site_are_followed() {
        assert_eq!(super::local("/contests/a?b=%2F#c"), "/contests/a?b=%2F#c");
        for address in ["", "//a.test", "/\\a.test", "/\t/a.test", "https://a.test", "/é", "/\r\n"]
        {
            assert_eq!(super::local(address), "/", "{address:?}");
        }
    }
}
