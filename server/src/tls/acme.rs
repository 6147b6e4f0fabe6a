//! Certificates from an authority such as Let's Encrypt, by ACME's challenge over HTTP.

use std::fs;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, anyhow};
use axum::body::Bytes;
use axum::http::{Request, Response};
use instant_acme::{
    Account, AuthorizationStatus, BodyWrapper, BytesResponse, ChallengeType, Error, HttpClient,
    Identifier, Key, NewOrder, Order, OrderStatus, RetryPolicy,
};
use rustls::pki_types::PrivatePkcs8KeyDer;
use stallmanite_kit::folders::write_private;
use url::Url;

use super::certificate::{Certificate, Pem};

const POLLING: RetryPolicy = RetryPolicy::new().backoff(1.3).timeout(Duration::from_secs(90));

/// The token of the challenge under way, and its answer.
#[derive(Clone, Default)]
pub(super) struct Challenge(Arc<Mutex<Option<(String, String)>>>);

impl Challenge {
    pub fn answer(&self, asked: &str) -> Option<String> {
        let open = self.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        open.filter(|(token, _)| token == asked).map(|(_, answer)| answer)
    }

    fn set(&self, open: Option<(String, String)>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = open;
    }
}

/// One domain at one authority.
pub(super) struct Acme {
    domain: String,
    directory: Url,
    /// Each authority has its own, so that a trial's certificate is never taken for a real one.
    folder: PathBuf,
    challenge: Challenge,
}

impl Acme {
    pub fn new(domain: &str, directory: &Url, data_dir: &Path, challenge: Challenge) -> Self {
        let place = &directory[url::Position::BeforeHost..url::Position::AfterPath];
        let folder = data_dir.join("tls").join(place.replace([':', '/'], "_"));
        Self { domain: domain.into(), directory: directory.clone(), folder, challenge }
    }

    /// The one from an earlier run, if it is still valid.
    pub fn stored(&self) -> Option<Certificate> {
        self.read(&fs::read(self.file()).ok()?).ok()
    }

    /// Asks the authority for a new one, and stores it.
    pub async fn obtain(&self) -> anyhow::Result<Certificate> {
        let ordered = self.order().await;
        self.challenge.set(None);
        let authority = self.directory.host_str().unwrap_or_default();
        let pem = ordered.with_context(|| {
            format!("cannot get a certificate for {} from {authority}", self.domain)
        })?;
        let certificate = self.read(pem.as_bytes())?;
        if let Err(error) = store(&self.file(), pem.as_bytes()) {
            tracing::warn!(
                "the new certificate is in use, but the next start must ask for another: {error:#}"
            );
        }
        Ok(certificate)
    }

    /// The key and the chain share a file, so that they change together.
    fn file(&self) -> PathBuf {
        self.folder.join(format!("{}.pem", self.domain))
    }

    fn read(&self, bytes: &[u8]) -> anyhow::Result<Certificate> {
        let both = Pem { name: "the authority's answer", bytes };
        Certificate::read(&both, &both, Some(&self.domain))
    }

    async fn order(&self) -> anyhow::Result<String> {
        let names = [Identifier::Dns(self.domain.clone())];
        let mut order = self.account().await?.new_order(&NewOrder::new(&names)).await?;
        let mut authorizations = order.authorizations();
        if let Some(mut own) = authorizations.next().await.transpose()?
            && own.status == AuthorizationStatus::Pending
        {
            let mut challenge =
                own.challenge(ChallengeType::Http01).context("it offers no challenge over HTTP")?;
            let answer = challenge.key_authorization().as_str().to_owned();
            self.challenge.set(Some((challenge.token.clone(), answer)));
            challenge.set_ready().await?;
        }
        match order.poll_ready(&POLLING).await {
            Ok(OrderStatus::Ready) => {}
            Ok(_) => return Err(self.unproved(why_invalid(&mut order).await)),
            Err(Error::Api(problem)) => return Err(self.unproved(problem.detail)),
            Err(error) => return Err(error.into()),
        }
        let key = order.finalize().await?;
        Ok(key + &order.poll_certificate(&POLLING).await?)
    }

    fn unproved(&self, why: Option<String>) -> anyhow::Error {
        anyhow!(
            "it could not reach this server by that name: {}\n\nCheck that {} points to this \
             machine, and that the internet can reach its port 80. If it cannot, get a certificate \
             from your institution, and use --tls-cert and --tls-key",
            why.as_deref().unwrap_or("it gave no reason"),
            self.domain
        )
    }

    /// The authority finds the account by its key, or makes one.
    async fn account(&self) -> anyhow::Result<Account> {
        let file = self.folder.join("account.key");
        let stored = fs::read(&file).ok().map(PrivatePkcs8KeyDer::from);
        let stored = stored.and_then(|der| Some((Key::from_pkcs8_der(der.clone_key()).ok()?, der)));
        let (key, der) = stored.map_or_else(Key::generate_pkcs8, Ok)?;
        // Every time, so that a folder that could keep no certificate is found before one is issued.
        store(&file, der.secret_pkcs8_der())?;

        let _ = super::provider().install_default();
        let client = reqwest::Client::builder().user_agent("Stallmanite").https_only(true);
        let client = Client(client.timeout(Duration::from_secs(30)).build()?);
        let account = Account::builder_with_http(Box::new(client));
        Ok(account.create_from_key((key, der.into()), self.directory.to_string()).await?.0)
    }
}

async fn why_invalid(order: &mut Order) -> Option<String> {
    let mut authorizations = order.authorizations();
    let mut own = authorizations.next().await?.ok()?;
    own.refresh().await.ok()?.challenges.iter().find_map(|it| it.error.as_ref()?.detail.clone())
}

fn store(file: &Path, secret: &[u8]) -> anyhow::Result<()> {
    write_private(file, secret).with_context(|| format!("cannot write {}", file.display()))
}

/// The HTTP client that the program has already, which also follows `HTTPS_PROXY`.
struct Client(reqwest::Client);

impl HttpClient for Client {
    fn request(
        &self,
        request: Request<BodyWrapper<Bytes>>,
    ) -> Pin<Box<dyn Future<Output = Result<BytesResponse, Error>> + Send>> {
        let (client, (head, body)) = (self.0.clone(), request.into_parts());
        let send = async move {
            let request = Request::from_parts(head, reqwest::Body::wrap(body));
            Ok(Response::<reqwest::Body>::from(client.execute(request.try_into()?).await?).into())
        };
        Box::pin(async { send.await.map_err(Error::Other) })
    }
}
