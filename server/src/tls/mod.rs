//! HTTPS in the server itself, with a certificate that is renewed while it runs.

mod acme;
mod certificate;
mod files;
mod redirect;

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use acme::{Acme, Challenge};
use axum::Router;
use certificate::Certificate;
use chrono::{TimeDelta, Utc};
pub use files::CertificateFiles;
use redirect::Redirects;
use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use stallmanite_operations::{CertificateNote, Notebook, Transport};
use tokio::net::TcpListener;
use tokio::time::sleep;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::http;
use crate::process::announce;

/// How often the files and the clock are looked at. One long sleep would stand still while a
/// laptop is shut.
const GLANCE: Duration = Duration::from_secs(2);

/// Where a server's certificate comes from.
pub enum TlsOptions {
    /// An authority, at the address of its ACME directory.
    Acme { domain: String, directory: Url },
    /// The operator, who may also say which name it must be for.
    Files { files: CertificateFiles, domain: Option<String> },
}

enum Source {
    Acme(Acme),
    Files(CertificateFiles, Option<String>),
}

/// The certificate that new connections get.
#[derive(Debug)]
struct Current(RwLock<Arc<Certificate>>);

impl Current {
    fn get(&self) -> Arc<Certificate> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl ResolvesServerCert for Current {
    fn resolve(&self, _: ClientHello) -> Option<Arc<CertifiedKey>> {
        Some(self.get().key.clone())
    }
}

pub(crate) struct Tls {
    /// The site's address.
    pub origin: String,
    pub acceptor: TlsAcceptor,
    /// For requests in plain HTTP.
    pub redirects: Router,
    source: Source,
    current: Arc<Current>,
    notebook: Notebook,
}

impl Tls {
    /// Begins to answer on `plain`, and gets a certificate for the site that listens on `port`.
    pub async fn start(
        options: &TlsOptions,
        port: u16,
        plain: Option<TcpListener>,
        notebook: &Notebook,
        stop: &CancellationToken,
    ) -> anyhow::Result<Self> {
        let challenge = Challenge::default();
        let (source, domain) = match options {
            TlsOptions::Acme { domain, directory } => {
                let acme = Acme::new(domain, directory, notebook.data_dir(), challenge.clone());
                (Source::Acme(acme), Some(domain.clone()))
            }
            TlsOptions::Files { files, domain } => {
                (Source::Files(files.clone(), domain.clone()), domain.clone())
            }
        };
        let http = plain.as_ref().map(TcpListener::local_addr).transpose()?.map(|it| it.port());
        let redirects = Redirects { domain, https: port, http }.router(challenge);
        if let Some(plain) = plain {
            tokio::spawn(http::serve(plain, redirects.clone(), None, stop.clone()));
        }

        let certificate = match &source {
            Source::Files(files, domain) => files.read(domain.as_deref())?,
            Source::Acme(acme) => match acme.stored() {
                Some(stored) => stored,
                None => {
                    announce("Asking for a certificate. This takes a few seconds.");
                    acme.obtain().await?
                }
            },
        };
        // Any host would do for a wildcard's star.
        let origin = redirect::origin(&certificate.name.replace('*', "HOST"), port);
        let current = Arc::new(Current(RwLock::new(Arc::new(certificate))));
        let config = ServerConfig::builder_with_provider(provider().into());
        let config = config.with_safe_default_protocol_versions()?.with_no_client_auth();
        let acceptor = Arc::new(config.with_cert_resolver(current.clone())).into();
        let tls = Self { origin, acceptor, redirects, source, current, notebook: notebook.clone() };
        tls.note(None);
        Ok(tls)
    }

    /// Renews the certificate, or follows its files, for ever. A failure keeps the old one.
    pub async fn keep_renewed(self) {
        let (mut next_try, mut failure) = (Utc::now(), None);
        loop {
            sleep(GLANCE).await;
            let old = self.current.get();
            let renewed = match &self.source {
                Source::Files(files, domain) => {
                    tokio::task::block_in_place(|| files.read(domain.as_deref()))
                }
                Source::Acme(_) if Utc::now() < next_try.max(old.renewal_time()) => continue,
                Source::Acme(acme) => {
                    // Well within what authorities allow, and still many tries before the end.
                    let pause = TimeDelta::hours(1).min((old.valid_until - old.valid_from) / 30);
                    next_try = Utc::now() + pause;
                    acme.obtain().await
                }
            };
            match renewed {
                Ok(new) if new.key.cert == old.key.cert && failure.is_none() => continue,
                Ok(new) => {
                    tracing::info!(until = %new.valid_until, "the certificate is renewed");
                    *self.current.0.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(new);
                    failure = None;
                }
                Err(error) => {
                    let why = format!("{error:#}");
                    if failure.replace(why.clone()).is_some_and(|told| told == why) {
                        continue;
                    }
                    tracing::warn!(
                        "the certificate is not renewed, and ends on {}: {why}",
                        old.valid_until
                    );
                }
            }
            self.note(failure.clone());
        }
    }

    fn note(&self, renewal_failure: Option<String>) {
        let certificate = self.current.get();
        let note = CertificateNote {
            name: certificate.name.clone(),
            valid_from: certificate.valid_from,
            valid_until: certificate.valid_until,
            is_automatic: matches!(self.source, Source::Acme(_)),
            renewal_failure,
        };
        self.notebook.note(|notes| notes.transport = Transport::Tls(note));
    }
}

fn provider() -> CryptoProvider {
    #[allow(deprecated, reason = "rustls prefers aws-lc-rs, which is a long C build")]
    rustls::crypto::ring::default_provider()
}
