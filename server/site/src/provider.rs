//! The OpenID Connect provider: the code flow, with PKCE, state and nonce.

use std::error::Error as StdError;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreProviderMetadata,
    CoreUserInfoClaims,
};
use openidconnect::{
    AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce,
    OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RequestTokenError,
    Scope, TokenResponse,
};
use sha2::{Digest, Sha256};
use stallmanite_arena::Vouched;
use url::Url;

const PATIENCE: Duration = Duration::from_secs(10);

type Fault = Box<dyn StdError + Send + Sync>;
type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;

/// An OpenID provider, and this site's registration there. Give it to the site's router as an
/// [`axum::Extension`].
#[derive(Clone)]
pub struct Provider(Arc<Registration>);

struct Registration {
    issuer: IssuerUrl,
    client_id: ClientId,
    client_secret: Option<ClientSecret>,
    http: Http,
}

/// Why no one was signed in. The cause is for the log.
pub(crate) enum Setback {
    Down(Fault),
    Refused(Fault),
}

/// One browser's attempt. Its state, nonce and PKCE verifier all come from one secret, which only
/// that browser's cookie holds, so any server can finish what another began.
pub(crate) struct Attempt<'a> {
    pub secret: &'a str,
    pub redirect: RedirectUrl,
}

impl Attempt<'_> {
    fn derive(&self, purpose: &str) -> String {
        hex::encode(Sha256::new_with_prefix(purpose).chain_update(self.secret).finalize())
    }

    fn verifier(&self) -> PkceCodeVerifier {
        PkceCodeVerifier::new(self.derive("verifier/"))
    }
}

impl Provider {
    /// Checks the issuer's address. The provider is not asked anything until someone signs in.
    pub fn new(issuer: &str, client_id: &str, client_secret: Option<&str>) -> Result<Self, Fault> {
        let issuer = IssuerUrl::new(issuer.to_owned())?;
        let local = matches!(issuer.url().host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        #[allow(deprecated, reason = "rustls prefers aws-lc-rs, which is a long C build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        let http = match (issuer.url().scheme(), local) {
            ("https", false) => http,
            ("https", true) => http.no_proxy(),
            ("http", true) => http.no_proxy().tls_certs_only([]),
            _ => return Err("it must start with https://, unless it is on this machine".into()),
        };
        Ok(Self(Arc::new(Registration {
            issuer,
            client_id: ClientId::new(client_id.to_owned()),
            client_secret: client_secret.map(|secret| ClientSecret::new(secret.to_owned())),
            http: Http(http.timeout(PATIENCE).build()?),
        })))
    }

    /// The provider's host, as a name for its button.
    pub fn host(&self) -> &str {
        self.0.issuer.url().host_str().unwrap_or_default()
    }

    /// Discovered anew each time, so that new keys count at once and an outage shows before the
    /// visitor is sent away.
    async fn client(&self, attempt: &Attempt<'_>) -> Result<Client, Setback> {
        let Registration { issuer, client_id, client_secret, http } = &*self.0;
        let found = CoreProviderMetadata::discover_async(issuer.clone(), http).await;
        let found = found.map_err(|error| Setback::Down(error.into()))?;
        let basic = (found.token_endpoint_auth_methods_supported())
            .is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        Ok(CoreClient::from_provider_metadata(found, client_id.clone(), client_secret.clone())
            .set_auth_type(if basic { AuthType::BasicAuth } else { AuthType::RequestBody })
            .set_redirect_uri(attempt.redirect.clone()))
    }

    /// Where to send the visitor.
    pub(crate) async fn begin(&self, attempt: &Attempt<'_>) -> Result<Url, Setback> {
        let (state, nonce) = (attempt.derive("state/"), attempt.derive("nonce/"));
        let client = self.client(attempt).await?;
        let request = client.authorize_url(
            CoreAuthenticationFlow::AuthorizationCode,
            || CsrfToken::new(state),
            || Nonce::new(nonce),
        );
        Ok(request
            .add_scopes(["email", "profile"].map(|scope| Scope::new(scope.into())))
            .set_pkce_challenge(PkceCodeChallenge::from_code_verifier_sha256(&attempt.verifier()))
            .url()
            .0)
    }

    /// Who came back with this `state` and `code`.
    pub(crate) async fn finish(
        &self,
        attempt: &Attempt<'_>,
        state: &str,
        code: &str,
    ) -> Result<Vouched, Setback> {
        fn refused(cause: impl Into<Fault>) -> Setback {
            Setback::Refused(cause.into())
        }
        if Sha256::digest(state) != Sha256::digest(attempt.derive("state/")) {
            return Err(refused("the state is not this browser's"));
        }
        let (client, http) = (self.client(attempt).await?, &self.0.http);
        let exchange =
            client.exchange_code(AuthorizationCode::new(code.into())).map_err(refused)?;
        let tokens = exchange.set_pkce_verifier(attempt.verifier()).request_async(http).await;
        let tokens = tokens.map_err(|error| match error {
            RequestTokenError::ServerResponse(_) => refused(error),
            _ => Setback::Down(error.into()),
        })?;
        let id_token = tokens.id_token().ok_or_else(|| refused("there is no ID token"))?;
        let nonce = Nonce::new(attempt.derive("nonce/"));
        let claims = id_token.claims(&client.id_token_verifier(), &nonce).map_err(refused)?;

        let (issuer, subject) = (claims.issuer().to_string(), claims.subject().to_string());
        let mut person = Vouched { issuer, subject, ..Vouched::default() };
        // What is known stays, and an address is verified only by those who gave it.
        macro_rules! describe {
            ($claims:expr) => {
                if let (None, Some(email)) = (&person.email, $claims.email()) {
                    person.email = Some(email.to_string());
                    person.email_verified = $claims.email_verified() == Some(true);
                }
                let username = $claims.preferred_username().map(|name| name.to_string());
                let name = $claims.name().and_then(|name| name.get(None)).map(|n| n.to_string());
                person.username = person.username.or(username);
                person.name = person.name.or(name);
            };
        }
        describe!(claims);
        // Many providers keep the address out of the ID token.
        let subject = Some(claims.subject().clone());
        if person.email.is_none()
            && let Ok(request) = client.user_info(tokens.access_token().clone(), subject)
        {
            let info: CoreUserInfoClaims = request.request_async(http).await.map_err(refused)?;
            describe!(info);
        }
        Ok(person)
    }
}

/// openidconnect's own client would bring a second release of reqwest.
struct Http(reqwest::Client);

impl<'c> AsyncHttpClient<'c> for Http {
    type Error = reqwest::Error;
    type Future = Pin<Box<dyn Future<Output = reqwest::Result<HttpResponse>> + Send + Sync + 'c>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(async move {
            let answer = self.0.execute(request.try_into()?).await?;
            let mut response = HttpResponse::default();
            *response.status_mut() = answer.status();
            *response.headers_mut() = answer.headers().clone();
            *response.body_mut() = answer.bytes().await?.into();
            Ok(response)
        })
    }
}
