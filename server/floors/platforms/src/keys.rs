//! This server's key, the platforms' keys, and the access tokens that the first one buys.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use chrono::Utc;
use jsonwebtoken::jwk::{Jwk, PublicKeyUse, ThumbprintHash};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header};
use reqwest::Method;
use rsa::pkcs1::EncodeRsaPrivateKey;
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use stallmanite_ground::chance;
use stallmanite_ground::threads::blocking;
use stallmanite_types::{Error, Platform, Result};
use tokio::sync::OnceCell;

use crate::Platforms;
use crate::http::{self, Setback};

/// A platform's keys are read again after this long, so that one that it has withdrawn stops working.
const KEPT_FOR: Duration = Duration::from_secs(600);
/// A launch that names an unknown key has them read again, but not more often than this.
const LEAST_APART: Duration = Duration::from_secs(3);

pub(crate) struct OwnKey {
    private: EncodingKey,
    public: Jwk,
    /// For what only this server reads again.
    pub secret: [u8; 32],
}

#[derive(Default, Deserialize)]
struct KeySet {
    keys: Vec<PublicKey>,
}

/// Keys of other kinds than RSA have no `n`.
#[derive(Deserialize)]
struct PublicKey {
    kid: Option<String>,
    n: Option<String>,
    e: Option<String>,
}

impl KeySet {
    fn find(&self, kid: Option<&str>) -> Option<DecodingKey> {
        let mut named = self.keys.iter().filter(|key| kid.is_none() || key.kid.as_deref() == kid);
        named
            .find_map(|key| DecodingKey::from_rsa_components(key.n.as_ref()?, key.e.as_ref()?).ok())
    }
}

/// Locked while it is fetched, so that a whole class's launches wait for one request.
type Fetched = Arc<tokio::sync::Mutex<Option<(Instant, KeySet)>>>;

#[derive(Default)]
pub(crate) struct Keys {
    own: OnceCell<OwnKey>,
    /// By their address.
    theirs: Mutex<HashMap<String, Fetched>>,
}

pub(crate) fn random_secret() -> Result<String> {
    Ok(hex::encode(chance::bytes::<20>()?))
}

pub(crate) fn digest(secret: &str) -> [u8; 32] {
    Sha256::digest(secret).into()
}

fn generate() -> Result<Vec<u8>> {
    let fault = |error: &dyn std::fmt::Display| Error::internal(error.to_string());
    let key = rsa::PrivateKey::new(&mut getrandom::SysRng, 2048).map_err(|it| fault(&it))?;
    Ok(key.to_pkcs1_der().map_err(|it| fault(&it))?.as_bytes().to_vec())
}

impl Platforms {
    /// It is made when it is first needed, and all servers on one database share it.
    pub(crate) async fn own_key(&self) -> Result<&OwnKey> {
        let load = async || {
            let stored = sqlx::query_scalar("SELECT lti_key FROM server");
            let stored: Option<Vec<u8>> =
                stored.fetch_one(&mut *self.db.connection().await?).await?;
            let der = match stored {
                Some(der) => der,
                None => {
                    let query =
                        "UPDATE server SET lti_key = coalesce(lti_key, $1) RETURNING lti_key";
                    let query = sqlx::query_scalar(query).bind(blocking(generate).await??);
                    query.fetch_one(&mut *self.db.connection().await?).await?
                }
            };
            let private = EncodingKey::from_rsa_der(&der);
            let mut public =
                Jwk::from_encoding_key(&private, Algorithm::RS256).map_err(Error::internal)?;
            public.common.key_id =
                Some(public.thumbprint(ThumbprintHash::SHA256).map_err(Error::internal)?);
            public.common.public_key_use = Some(PublicKeyUse::Signature);
            let secret =
                Sha256::new_with_prefix("launch state/").chain_update(der).finalize().into();
            Ok(OwnKey { private, public, secret })
        };
        self.keys.own.get_or_try_init(load).await
    }

    /// The set of keys by which platforms know this server.
    pub async fn public_keys(&self) -> Result<Value> {
        Ok(json!({"keys": [self.own_key().await?.public]}))
    }

    /// A token with these claims, which is good for five minutes.
    pub(crate) async fn sign(&self, mut claims: Value) -> Result<String> {
        let (key, now) = (self.own_key().await?, Utc::now().timestamp());
        // The platform's clock may be a little behind.
        (claims["iat"], claims["exp"]) = ((now - 10).into(), (now + 290).into());
        let header =
            Header { kid: key.public.common.key_id.clone(), ..Header::new(Algorithm::RS256) };
        let private = key.private.clone();
        blocking(move || jsonwebtoken::encode(&header, &claims, &private))
            .await?
            .map_err(Error::internal)
    }

    /// `None` if the platform has no such key. While it is down, the keys that were read last serve.
    pub(crate) async fn key_of(
        &self,
        platform: &Platform,
        kid: Option<&str>,
    ) -> Result<Option<DecodingKey>, Setback> {
        let fetched = {
            let mut all = self.keys.theirs.lock().unwrap_or_else(PoisonError::into_inner);
            all.entry(platform.keys_url.clone()).or_default().clone()
        };
        let mut fetched = fetched.lock().await;
        let known = fetched.as_ref().and_then(|(_, set)| set.find(kid));
        let limit = if known.is_some() { KEPT_FOR } else { LEAST_APART };
        if fetched.as_ref().is_some_and(|(at, _)| at.elapsed() < limit) {
            return Ok(known);
        }
        let request = self.http.request(Method::GET, http::address(&platform.keys_url)?)?;
        let read = http::send(request).await.and_then(|answer| answer.json::<KeySet>());
        let (at, set) = fetched.get_or_insert_with(|| (Instant::now(), KeySet::default()));
        *at = Instant::now();
        match read {
            Ok(read) => *set = read,
            Err(setback) if known.is_none() => return Err(setback),
            Err(_) => {}
        }
        Ok(set.find(kid))
    }

    /// A bearer token for some of a platform's services.
    pub(crate) async fn access_token(
        &self,
        platform: &Platform,
        scope: &str,
    ) -> Result<String, Setback> {
        #[derive(Deserialize)]
        struct Granted {
            access_token: String,
        }
        let (id, audience) =
            (&platform.client_id, platform.audience.as_ref().unwrap_or(&platform.token_url));
        let claims = json!({"iss": id, "sub": id, "aud": audience, "jti": random_secret()?});
        let form = [
            ("grant_type", "client_credentials"),
            ("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"),
            ("client_assertion", &self.sign(claims).await?),
            ("scope", scope),
        ];
        let request = self.http.request(Method::POST, http::address(&platform.token_url)?)?;
        Ok(http::send(request.form(&form)).await?.json::<Granted>()?.access_token)
    }
}
