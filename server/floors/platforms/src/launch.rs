//! The two steps by which a platform proves who has clicked a link: the login, and then the launch.

use chrono::Utc;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};
use stallmanite_cause::{Cause, cause};
use stallmanite_ground::text;
use stallmanite_types::{Error, Platform, Result};

use crate::keys::{digest, random_secret};
use crate::message::Message;
use crate::registration::PlatformRow;
use crate::{Addresses, Platforms, http};

/// From the login to the launch, in seconds.
const STATE_LASTS: i64 = 600;
/// How far a platform's clock may be from ours, in seconds.
const LEEWAY: u64 = 60;

/// What a platform sends to begin a launch. Nothing in it is proved.
pub struct LoginRequest {
    pub issuer: String,
    pub client_id: Option<String>,
    pub deployment: Option<String>,
    pub login_hint: String,
    pub message_hint: Option<String>,
}

pub struct Login {
    /// Where to send the browser.
    pub address: String,
    /// For a cookie, by which that browser is known again if it keeps cookies.
    pub nonce: String,
}

/// Signed and sent with the login, so that one that is never finished stores nothing.
#[derive(Serialize, Deserialize)]
struct State {
    platform: i64,
    nonce: String,
    exp: i64,
}

fn late() -> Cause {
    cause!("launch-time", "it has expired, or the platform's clock and this server's disagree")
}

fn audience() -> Cause {
    cause!("launch-audience", "it is meant for another client id than this server's")
}

fn disbelief(error: &jsonwebtoken::errors::Error) -> Cause {
    match error.kind() {
        ErrorKind::ExpiredSignature | ErrorKind::ImmatureSignature => late(),
        ErrorKind::InvalidAudience => audience(),
        ErrorKind::InvalidIssuer => {
            cause!("launch-issuer", "its issuer is not the platform that began it")
        }
        ErrorKind::InvalidSignature | ErrorKind::InvalidAlgorithm => signature(),
        _ => http::unreadable(error).cause,
    }
}

fn signature() -> Cause {
    cause!("launch-signature", "its signature was not made with one of the platform's keys")
}

/// What the JOSE library leaves to us.
fn check(message: &Message, platform: &Platform, state: &State) -> Result<(), Cause> {
    let is_shared = message.aud.as_array().is_some_and(|all| all.len() > 1);
    let is_link = message.kind == "LtiResourceLinkRequest" && message.link.is_some();
    let is_choice = message.kind == "LtiDeepLinkingRequest" && message.deep_linking.is_some();
    let is_id = |id: &str| (1..=255).contains(&id.len()) && !id.contains('\0');
    if message.azp.as_ref().map_or(is_shared, |party| *party != platform.client_id) {
        Err(audience())
    } else if message.iat > (Utc::now().timestamp() + LEEWAY.cast_signed()) as f64 {
        Err(late())
    } else if message.nonce.as_ref() != Some(&state.nonce) {
        Err(cause!("launch-nonce", "its nonce is not the one that this server gave"))
    } else if !platform.deployments.contains(&message.deployment) {
        Err(cause!(
            "launch-deployment",
            "its deployment, {id}, is unknown: an admin of this server can add it under Platforms",
            id = format!("{:?}", String::from_iter(message.deployment.chars().take(255)))
        ))
    } else if message.version != "1.3.0" || !is_link && !is_choice {
        Err(cause!("launch-kind", "it is neither a link nor a choice of content in LTI 1.3"))
    } else if !message.sub.as_deref().is_some_and(is_id)
        || !is_id(message.context_id())
        || message.link.as_ref().is_some_and(|link| !is_id(&link.id))
    {
        Err(cause!("launch-anonymous", "it does not say who you are, or in which course"))
    } else {
        Ok(())
    }
}

impl Platforms {
    /// `origin` is the scheme and host by which the browser reached this server.
    pub async fn begin_launch(&self, request: LoginRequest, origin: &str) -> Result<Login> {
        let query = sqlx::query_as(
            "SELECT * FROM platforms WHERE issuer = $1 AND coalesce(client_id = $2, true)
             ORDER BY $3 = ANY(deployments) DESC, id DESC LIMIT 1",
        );
        let plain = |said: &String| said.replace('\0', " ");
        let query = query.bind(plain(&request.issuer)).bind(request.client_id.as_ref().map(plain));
        let query = query.bind(request.deployment.as_ref().map(plain));
        let platform: Option<Platform> =
            query.fetch_optional(&mut *self.db.connection().await?).await?;
        let platform = platform.ok_or_else(|| Error::LaunchRefused(cause!(
            "launch-stranger",
            "the issuer {issuer} is not registered here with this client id: an admin of this server can add it",
            issuer = text::quoted(&request.issuer)
        )))?;
        let (nonce, exp) = (random_secret()?, Utc::now().timestamp() + STATE_LASTS);
        let key =
            EncodingKey::from_secret(&self.own_key().await?.secret).map_err(Error::internal)?;
        let state = State { platform: platform.id, nonce: nonce.clone(), exp };
        let state = jsonwebtoken::encode(&Header::new(Algorithm::HS256), &state, &key)
            .map_err(Error::internal)?;
        let mut address = http::address(&platform.auth_url).map_err(Error::LaunchRefused)?;
        address
            .query_pairs_mut()
            .extend_pairs([("scope", "openid"), ("response_type", "id_token")])
            .extend_pairs([("response_mode", "form_post"), ("prompt", "none")])
            .append_pair("client_id", &platform.client_id)
            .append_pair("redirect_uri", &Addresses::at(origin).launch)
            .append_pair("login_hint", &request.login_hint)
            .extend_pairs(request.message_hint.map(|hint| ("lti_message_hint", hint)))
            .extend_pairs([("state", &state), ("nonce", &nonce)]);
        Ok(Login { address: address.into(), nonce })
    }

    /// Checks a launch, and gives the ticket with which its browser goes on. It signs no one in yet.
    pub async fn launch(&self, state: &str, id_token: &str) -> Result<String> {
        let key =
            DecodingKey::from_secret(&self.own_key().await?.secret).map_err(Error::internal)?;
        let state = jsonwebtoken::decode::<State>(state, &key, &Validation::new(Algorithm::HS256));
        let state = state.map(|token| token.claims).map_err(|_| {
            Error::LaunchRefused(cause!(
                "launch-state",
                "it did not begin at this server, or began too long ago"
            ))
        })?;
        let platform =
            PlatformRow::find(&mut *self.db.connection().await?, state.platform).await?.shown;
        let message = self.believe(id_token, &platform, &state).await.map_err(|cause| {
            tracing::warn!(platform = platform.name, %cause, "a launch was refused");
            Error::LaunchRefused(cause)
        })?;
        let ticket = random_secret()?;
        let query = sqlx::query(
            "INSERT INTO launches VALUES ($1, $2, $3, $4, now() + interval '30 minutes') ON CONFLICT DO NOTHING",
        );
        let query = query.bind(&state.nonce).bind(digest(&ticket)).bind(platform.id);
        let query = query.bind(serde_json::to_string(&message).map_err(Error::internal)?);
        match query.execute(&mut *self.db.connection().await?).await?.rows_affected() {
            0 => Err(used()),
            _ => Ok(ticket),
        }
    }

    async fn believe(
        &self,
        id_token: &str,
        platform: &Platform,
        state: &State,
    ) -> Result<Message, Cause> {
        let header = jsonwebtoken::decode_header(id_token).map_err(|error| disbelief(&error))?;
        let key =
            self.key_of(platform, header.kid.as_deref()).await.map_err(|setback| setback.cause)?;
        let mut validation = Validation::new(Algorithm::RS256);
        validation.set_required_spec_claims(&["iss", "aud", "exp"]);
        validation.set_issuer(&[&platform.issuer]);
        validation.set_audience(&[&platform.client_id]);
        (validation.leeway, validation.validate_nbf) = (LEEWAY, true);
        let token = jsonwebtoken::decode(id_token, &key.ok_or_else(signature)?, &validation);
        let message = token.map_err(|error| disbelief(&error))?.claims;
        check(&message, platform, state).map(|()| message)
    }
}

pub(crate) fn used() -> Error {
    Error::LaunchRefused(cause!("launch-used", "it has been used already, or has expired"))
}
