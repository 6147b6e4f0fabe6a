use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use reqwest::blocking::{self, RequestBuilder};
use reqwest::header::LOCATION;
use reqwest::{StatusCode, redirect};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;

use super::Address;

/// A server answers a game's upload only once it has checked it.
const PATIENCE: Duration = Duration::from_secs(300);

/// The REST API of one server.
pub struct Client {
    pub address: Address,
    token: Option<String>,
    http: blocking::Client,
}

/// The server's own account of why it refused a request.
#[derive(Debug, Deserialize)]
pub struct Refused {
    pub code: String,
    message: String,
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Refused {}

impl Client {
    pub fn new(address: Address, token: Option<String>) -> Result<Client> {
        #[allow(deprecated, reason = "rustls prefers aws-lc-rs, which is a long C build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // A redirect could carry a password to another server.
        let mut http = blocking::Client::builder().redirect(redirect::Policy::none());
        http = http.connect_timeout(Duration::from_secs(15)).timeout(PATIENCE);
        if address.is_this_machine() {
            http = http.no_proxy();
        }
        if !address.is_encrypted() {
            // Plain HTTP must work on a machine that has no certificates installed.
            http = http.tls_certs_only([]);
        }
        Ok(Client { address, token, http: http.build()? })
    }

    fn route(&self, parts: &[&str]) -> Url {
        self.address.page(["api", "v1"].iter().chain(parts).copied())
    }

    pub fn get<T: DeserializeOwned>(&self, route: &[&str]) -> Result<T> {
        self.send(self.http.get(self.route(route)))
    }

    /// Posts the body that `fill` adds to the request.
    pub fn post<T: DeserializeOwned>(
        &self,
        route: &[&str],
        fill: impl FnOnce(RequestBuilder) -> RequestBuilder,
    ) -> Result<T> {
        self.send(fill(self.http.post(self.route(route))))
    }

    /// The bytes of a file.
    pub fn download(&self, route: &[&str], query: &impl serde::Serialize) -> Result<Vec<u8>> {
        Ok(self.exchange(self.http.get(self.route(route)).query(query))?.1)
    }

    /// The items of every page of a list.
    pub fn list<T: DeserializeOwned>(&self, route: &[&str]) -> Result<Vec<T>> {
        self.items(route, &[]).collect()
    }

    /// The items of a list, each page being fetched when it is reached.
    pub fn items<T: DeserializeOwned>(
        &self,
        route: &[&str],
        query: &[(&str, &str)],
    ) -> impl Iterator<Item = Result<T>> + use<'_, T> {
        #[derive(Deserialize)]
        struct Page<T> {
            items: Vec<T>,
            next: Option<String>,
        }
        let mut first = self.route(route);
        if !query.is_empty() {
            first.query_pairs_mut().extend_pairs(query);
        }
        let mut next = Some(first);
        let pages = std::iter::from_fn(move || {
            let mut url = next.take()?;
            Some(self.send(self.http.get(url.clone())).and_then(|page: Page<T>| {
                if let Some(link) = page.next {
                    // Only the query is taken, so that the token goes to no other address.
                    url.set_query(url.join(&link)?.query());
                    next = Some(url);
                }
                Ok(page.items)
            }))
        });
        pages.flat_map(|page| match page {
            Ok(items) => items.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })
    }

    fn send<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        let (status, body) = self.exchange(request)?;
        serde_json::from_slice(&body).with_context(|| self.stranger(status))
    }

    fn stranger(&self, status: StatusCode) -> String {
        format!("{} does not answer as a Stallmanite server does ({status})", self.address)
    }

    /// The status and body of a request that succeeds.
    fn exchange(&self, request: RequestBuilder) -> Result<(StatusCode, Vec<u8>)> {
        #[derive(Deserialize)]
        struct Envelope {
            error: Refused,
        }
        let address = &self.address;
        let unreachable = |error: reqwest::Error| {
            anyhow!("no answer from {address}: {}", anyhow::Error::new(error).root_cause())
        };
        let request = self.token.iter().fold(request, RequestBuilder::bearer_auth);
        let response = request.send().map_err(unreachable)?;
        let status = response.status();
        if let Some(to) = response.headers().get(LOCATION).filter(|_| status.is_redirection()) {
            let to = String::from_utf8_lossy(to.as_bytes());
            bail!("{address} sends its visitors on to {to}: use that server's address");
        }
        let body = response.bytes().map_err(unreachable)?;
        if status.is_success() {
            return Ok((status, body.into()));
        }
        let stranger = || self.stranger(status);
        Err(serde_json::from_slice::<Envelope>(&body).ok().with_context(stranger)?.error.into())
    }
}
