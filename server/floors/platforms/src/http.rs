//! Requests to a platform, and the ways in which they fail.

use std::error::Error as StdError;
use std::sync::OnceLock;
use std::time::Duration;

use chrono::{DateTime, Utc};
use reqwest::header::{HeaderMap, LINK, RETRY_AFTER};
use reqwest::{Client, Method, RequestBuilder};
use serde::de::DeserializeOwned;
use stallmanite_cause::{Cause, cause};
use stallmanite_ground::text;
use stallmanite_types::Error;
use url::Url;

const PATIENCE: Duration = Duration::from_secs(20);
const LARGEST_ANSWER: usize = 16 << 20;

/// Why a platform did not do what was asked.
#[derive(Debug)]
pub(crate) struct Setback {
    pub cause: Cause,
    /// That of its answer, if it gave one.
    pub status: Option<u16>,
    /// How long it asked to be left alone.
    pub wait: Option<Duration>,
}

impl From<Cause> for Setback {
    fn from(cause: Cause) -> Self {
        Self { cause, status: None, wait: None }
    }
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        tracing::warn!(error = error.detail(), "an exchange with a platform failed here");
        Cause::verbatim(error.to_string()).into()
    }
}

impl From<sqlx::Error> for Setback {
    fn from(error: sqlx::Error) -> Self {
        Error::from(error).into()
    }
}

fn is_local(url: &Url) -> bool {
    matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
}

/// An address of a platform's. Tokens and marks must not cross a network in the clear.
pub(crate) fn address(typed: &str) -> Result<Url, Cause> {
    let is_safe = |url: &Url| url.scheme() == "https" || url.scheme() == "http" && is_local(url);
    let url = Url::parse(typed.trim()).ok().filter(|url| is_safe(url) && typed.len() <= 2000);
    url.ok_or_else(|| {
        cause!(
            "platform-address",
            "{url} is not an address that starts with https://",
            url = text::quoted(typed)
        )
    })
}

/// An address that the platform at `home` has named. It may not turn this server on its own machine.
pub(crate) fn address_from(home: &str, named: &str) -> Result<Url, Cause> {
    let url = address(named)?;
    if is_local(&url) && !is_local(&address(home)?) {
        let url = text::quoted(named);
        return Err(cause!(
            "platform-local",
            "{url} is on this server, and not on the platform",
            url
        ));
    }
    Ok(url)
}

/// A client for the world and one for this machine, each made when it is first needed.
#[derive(Default)]
pub(crate) struct Http([OnceLock<Client>; 2]);

impl Http {
    pub fn request(&self, method: Method, url: Url) -> Result<RequestBuilder, Setback> {
        let is_plain = url.scheme() == "http";
        let kept = &self.0[usize::from(is_plain)];
        if let Some(client) = kept.get() {
            return Ok(client.request(method, url));
        }
        #[allow(deprecated, reason = "rustls prefers aws-lc-rs, which is a long C build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // Canvas refuses a request that names no agent.
        let builder = Client::builder().user_agent("Stallmanite").timeout(PATIENCE);
        let builder = builder.redirect(reqwest::redirect::Policy::none());
        let builder = if is_plain { builder.no_proxy().tls_certs_only([]) } else { builder };
        let client = builder.build().map_err(unreachable)?;
        Ok(kept.get_or_init(|| client).request(method, url))
    }
}

fn unreachable(error: reqwest::Error) -> Setback {
    let root = std::iter::successors(Some(&error as &dyn StdError), |&cause| cause.source()).last();
    let why = root.map(ToString::to_string).unwrap_or_default();
    cause!("platform-down", "the platform does not answer: {why}", why).into()
}

pub(crate) struct Answer {
    url: Url,
    headers: HeaderMap,
    body: Vec<u8>,
}

/// Any answer but a success is a setback.
pub(crate) async fn send(request: RequestBuilder) -> Result<Answer, Setback> {
    let mut response = request.send().await.map_err(unreachable)?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
        body.extend(chunk);
        if body.len() > LARGEST_ANSWER {
            return Err(unreadable("> 16 MiB"));
        }
    }
    let (url, headers) = (response.url().clone(), response.headers().clone());
    if response.status().is_success() {
        return Ok(Answer { url, headers, body });
    }
    let (status, said) = (response.status().as_u16(), String::from_utf8_lossy(&body));
    let cause = cause!(
        "platform-refused",
        "the platform answered {status} at {path}: {said}",
        status = u32::from(status),
        path = url.path(),
        said = String::from_iter(said.trim().chars().filter(|c| !c.is_control()).take(200))
    );
    let wait = headers.get(RETRY_AFTER).and_then(|wait| retry_after(wait.to_str().ok()?));
    Err(Setback { cause, status: Some(status), wait })
}

fn retry_after(said: &str) -> Option<Duration> {
    let until = || (DateTime::parse_from_rfc2822(said).ok()?.to_utc() - Utc::now()).to_std().ok();
    said.trim().parse().ok().map(Duration::from_secs).or_else(until)
}

pub(crate) fn unreadable(why: impl ToString) -> Setback {
    let why = String::from_iter(why.to_string().chars().take(200));
    cause!("platform-unreadable", "the platform sent something that cannot be read: {why}", why)
        .into()
}

impl Answer {
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Setback> {
        serde_json::from_slice(&self.body).map_err(unreadable)
    }

    /// The next page of a list. It is asked for with the same token, so it must be on the same host.
    pub fn next(&self) -> Result<Option<Url>, Setback> {
        let links = self.headers.get_all(LINK).iter().filter_map(|links| links.to_str().ok());
        let Some(next) = links.into_iter().find_map(next_link) else { return Ok(None) };
        let next = self.url.join(next).ok().filter(|next| next.origin() == self.url.origin());
        next.map(Some).ok_or_else(|| unreadable("Link: rel=next"))
    }
}

/// In a `Link` header. Moodle writes `rel="next"`, others `rel=next`, and Canvas lists other pages too.
fn next_link(header: &str) -> Option<&str> {
    let is_next = |parameter: &str| {
        let (name, value) = parameter.split_once('=').unwrap_or_default();
        let mut relations = value.split(['"', ' ', ',']);
        name.trim().eq_ignore_ascii_case("rel")
            && relations.any(|it| it.eq_ignore_ascii_case("next"))
    };
    let mut links = header.split('<').filter_map(|link| link.split_once('>'));
    links.find(|(_, parameters)| parameters.split(';').any(is_next)).map(|(url, _)| url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_page_is_found_however_a_platform_writes_its_links() {
        for header in [
            r#"</m?from=2>; rel="next""#,
            "</m?from=2>; rel=next",
            r#"</m?a=1,2>; rel="current",</m?from=2>; rel="next",</m?from=9>; rel="last""#,
            r#"</m>; title="next", </m?from=2> ;REL="next last""#,
        ] {
            assert_eq!(next_link(header), Some("/m?from=2"), "{header}");
        }
        for header in ["", "<", "><", r#"</next>; rel="differences""#, "</m>; rel=nextish"] {
            assert_eq!(next_link(header), None, "{header}");
        }
    }

    #[test]
    fn a_platform_names_only_safe_addresses() {
        let home = "https://moodle.example.edu/token";
        assert!(address_from(home, "https://lms.example.edu/scores").is_ok());
        for named in [
            "http://moodle.example.edu/",
            "http://127.0.0.1:5432/",
            "https://localhost/",
            "file:///a",
            "",
        ] {
            assert!(address_from(home, named).is_err(), "{named}");
        }
        assert_eq!(retry_after("120"), Some(Duration::from_secs(120)));
        assert!(retry_after("Fri, 01 Jan 2100 00:00:00 GMT") > Some(Duration::from_secs(1 << 20)));
    }
}
