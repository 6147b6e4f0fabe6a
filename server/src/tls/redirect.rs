//! What a server with TLS answers in plain HTTP: the authority's challenge, and the way to HTTPS.

use axum::Router;
use axum::extract::{Path, Request};
use axum::http::StatusCode;
use axum::http::header::HOST;
use axum::http::uri::Authority;
use axum::response::Redirect;
use axum::routing::get;

use super::acme::Challenge;

#[derive(Clone)]
pub(super) struct Redirects {
    pub domain: Option<String>,
    /// The ports that the server listens on.
    pub https: u16,
    pub http: Option<u16>,
}

impl Redirects {
    pub fn router(self, challenge: Challenge) -> Router {
        let answer = async move |Path(token): Path<String>| {
            challenge.answer(&token).ok_or(StatusCode::NOT_FOUND)
        };
        // Not for good, or browsers could never come back to a server that has given up TLS.
        let redirect = async move |request: Request| {
            let host = request.headers().get(HOST).and_then(|it| it.as_bytes().try_into().ok());
            let path = request
                .uri()
                .path_and_query()
                .map(|it| it.as_str())
                .filter(|it| it.starts_with('/'));
            let origin = host.map(|host| self.origin(&host)).ok_or(StatusCode::BAD_REQUEST)?;
            Ok::<_, StatusCode>(Redirect::temporary(&(origin + path.unwrap_or("/"))))
        };
        Router::new().route("/.well-known/acme-challenge/{token}", get(answer)).fallback(redirect)
    }

    fn origin(&self, asked: &Authority) -> String {
        let port = match asked.port_u16() {
            // Port 80 leads here though we listen on another, as in a container. Then so does 443.
            None if self.http != Some(80) => 443,
            _ => self.https,
        };
        origin(self.domain.as_deref().unwrap_or(asked.host()), port)
    }
}

pub(super) fn origin(host: &str, port: u16) -> String {
    if port == 443 { format!("https://{host}") } else { format!("https://{host}:{port}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_browser_is_sent_to_the_port_that_it_can_reach() {
        for (domain, http, https, asked, sent) in [
            (Some("a.test"), 80, 443, "192.0.2.1", "https://a.test"),
            (None, 80, 8443, "b.test", "https://b.test:8443"),
            (None, 8081, 8080, "b.test", "https://b.test"),
            (None, 8081, 8443, "me@[::1]:8081", "https://[::1]:8443"),
        ] {
            let redirects = Redirects { domain: domain.map(Into::into), https, http: Some(http) };
            assert_eq!(redirects.origin(&asked.parse().unwrap()), sent);
        }
    }
}
