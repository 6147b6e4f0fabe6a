//! The platforms that this server knows. An admin adds one by hand, or lets it register itself.

use chrono::{TimeDelta, Utc};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};
use sqlx::PgConnection;
use stallmanite_cause::{Cause, cause};
use stallmanite_ground::text;
use stallmanite_people::accounts::PLATFORM_ISSUER;
use stallmanite_people::caller::Caller;
use stallmanite_types::{Error, NewPlatform, Platform, PlatformInvitation, Result};

use crate::Platforms;
use crate::http::{self, Setback};
use crate::keys::{digest, random_secret};
use crate::message::{LINE_ITEM_SCOPE, ROSTER_SCOPE, SCORE_SCOPE};

const TOOL: &str = "https://purl.imsglobal.org/spec/lti-tool-configuration";

/// This server's addresses, which a platform must be given.
pub struct Addresses {
    pub login: String,
    /// For launches and deep linking alike.
    pub launch: String,
    pub keys: String,
}

impl Addresses {
    /// `origin` is the scheme and host by which people reach this server.
    pub fn at(origin: &str) -> Self {
        let [login, launch, keys] =
            ["login", "launch", "keys"].map(|it| format!("{origin}/lti/{it}"));
        Self { login, launch, keys }
    }
}

#[derive(sqlx::FromRow)]
pub(crate) struct PlatformRow {
    #[sqlx(flatten)]
    pub shown: Platform,
    pub realm: String,
}

impl PlatformRow {
    pub async fn find(db: &mut PgConnection, id: i64) -> Result<Self> {
        let query = sqlx::query_as("SELECT * FROM platforms WHERE id = $1");
        query.bind(id).fetch_optional(db).await?.ok_or(Error::NotFound("platform"))
    }
}

/// Adds a platform, or with an `id` replaces what is known of one.
async fn store(db: &mut PgConnection, id: Option<i64>, new: &NewPlatform) -> Result<Platform> {
    let blank = |field| Error::invalid(field, cause!("blank", "must not be blank"));
    let line =
        |field, typed: &String| text::line(field, Some(typed), 500)?.ok_or_else(|| blank(field));
    let address = |field, typed| http::address(typed).map_err(|cause| Error::invalid(field, cause));
    let (issuer, client_id) = (line("issuer", &new.issuer)?, line("client_id", &new.client_id)?);
    let deployments = new.deployments.iter().map(|typed| line("deployments", typed));
    let deployments = deployments.collect::<Result<Vec<_>>>()?;
    let (auth_url, keys_url) =
        (address("auth_url", &new.auth_url)?, address("keys_url", &new.keys_url)?);
    let name = text::line("name", new.name.as_deref(), 100)?;
    let twin = sqlx::query(
        "SELECT FROM platforms WHERE (issuer, client_id) = ($1, $2) AND id IS DISTINCT FROM $3",
    );
    if twin.bind(&issuer).bind(&client_id).bind(id).fetch_optional(&mut *db).await?.is_some() {
        let known = cause!(
            "platform-known",
            "a platform with this issuer and client id is registered already"
        );
        return Err(Error::Conflict(known));
    }
    // Every Canvas has the same issuer, so the holder of the keys tells whose people these are.
    let realm = format!("{PLATFORM_ISSUER}{issuer} {}", keys_url.host_str().unwrap_or_default());
    let query = sqlx::query_as(
        "WITH changed AS (
             UPDATE platforms SET (name, issuer, client_id, deployments, auth_url, token_url, keys_url, audience)
                 = ($2, $3, $4, $5, $6, $7, $8, $9) WHERE id = $1 RETURNING *),
         added AS (
             INSERT INTO platforms (name, issuer, client_id, deployments, auth_url, token_url, keys_url, audience, realm)
             SELECT $2, $3, $4, $5, $6, $7, $8, $9, $10 WHERE $1 IS NULL RETURNING *)
         TABLE changed UNION ALL TABLE added",
    )
    .bind(id)
    .bind(name.as_deref().or(auth_url.host_str()))
    .bind(issuer)
    .bind(client_id)
    .bind(deployments)
    .bind(auth_url.as_str())
    .bind(String::from(address("token_url", &new.token_url)?))
    .bind(keys_url.as_str())
    .bind(text::line("audience", new.audience.as_deref(), 500)?)
    .bind(realm);
    query.fetch_optional(db).await?.ok_or(Error::NotFound("platform"))
}

/// What a platform says of itself when it offers to register this server.
#[derive(Deserialize)]
struct Configuration {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    jwks_uri: String,
    registration_endpoint: String,
    authorization_server: Option<String>,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti-platform-configuration", default)]
    platform: Value,
}

fn tool(origin: &str, configuration: &Configuration) -> Value {
    let Addresses { login, launch, keys } = Addresses::at(origin);
    let mut deep_linking = json!({"type": "LtiDeepLinkingRequest", "target_link_uri": launch});
    // Canvas offers a tool only where it asks to be.
    if configuration.platform["product_family_code"] == "canvas" {
        deep_linking["placements"] = json!(["assignment_selection", "link_selection"]);
    }
    json!({
        "application_type": "web",
        "client_name": "Stallmanite",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": login,
        "redirect_uris": [launch],
        "jwks_uri": keys,
        "scope": ([ROSTER_SCOPE, LINE_ITEM_SCOPE, SCORE_SCOPE].join(" ")),
        TOOL: {
            "domain": origin.split("://").last(),
            "target_link_uri": launch,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [deep_linking],
            "https://canvas.instructure.com/lti/privacy_level": "public",
        },
    })
}

impl Platforms {
    /// Oldest first. For admins.
    pub async fn platforms(&self, caller: &Caller) -> Result<Vec<Platform>> {
        caller.require_admin()?;
        let query = sqlx::query_as("SELECT * FROM platforms ORDER BY id");
        Ok(query.fetch_all(&mut *self.db.connection().await?).await?)
    }

    /// Adds a platform, or corrects the one with this `id`. Its people keep their accounts. For admins.
    pub async fn save_platform(
        &self,
        caller: &Caller,
        id: Option<i64>,
        new: NewPlatform,
    ) -> Result<Platform> {
        caller.require_admin()?;
        let platform = store(&mut *self.db.connection().await?, id, &new).await?;
        self.own_key().await?;
        Ok(platform)
    }

    /// Forgets a platform and its courses. Their people keep their accounts and places. For admins.
    pub async fn remove_platform(&self, caller: &Caller, id: i64) -> Result<()> {
        caller.require_admin()?;
        let query = sqlx::query("DELETE FROM platforms WHERE id = $1 RETURNING id").bind(id);
        let removed = query.fetch_optional(&mut *self.db.connection().await?).await?;
        removed.map(drop).ok_or(Error::NotFound("platform"))
    }

    /// For admins, who pass it on to the platform's own.
    pub async fn invite_platform(&self, caller: &Caller) -> Result<PlatformInvitation> {
        caller.require_admin()?;
        // Now, since a platform that asks for it waits only a few seconds.
        self.own_key().await?;
        let (secret, expires_at) = (random_secret()?, Utc::now() + TimeDelta::days(14));
        let query = sqlx::query("INSERT INTO platform_invitations VALUES ($1, $2)");
        query
            .bind(digest(&secret))
            .bind(expires_at)
            .execute(&mut *self.db.connection().await?)
            .await?;
        Ok(PlatformInvitation { path: format!("/lti/register?invitation={secret}"), expires_at })
    }

    /// Dynamic registration, for whoever holds an invitation. One that fails leaves it unspent.
    pub async fn register(
        &self,
        invitation: &str,
        configuration_url: Option<&str>,
        token: Option<&str>,
        origin: &str,
    ) -> Result<Platform> {
        let spent = || {
            Error::Conflict(cause!(
                "invitation-spent",
                "this registration link has been used or has expired: ask the admin of this server for another"
            ))
        };
        let valid = sqlx::query(
            "SELECT FROM platform_invitations WHERE sha256 = $1 AND expires_at > now()",
        );
        let valid = valid
            .bind(digest(invitation))
            .fetch_optional(&mut *self.db.connection().await?)
            .await?;
        valid.ok_or_else(spent)?;
        let configuration_url = configuration_url.ok_or(Error::Conflict(cause!(
            "invitation-opened",
            "this link is not for a browser: paste it where your platform adds a tool by dynamic registration"
        )))?;
        let new = self.introduce(configuration_url, token, origin).await;
        let new = new.map_err(|setback| Error::Conflict(setback.cause))?;
        let mut tx = self.db.begin().await?;
        let spend =
            sqlx::query("DELETE FROM platform_invitations WHERE sha256 = $1 RETURNING sha256");
        spend.bind(digest(invitation)).fetch_optional(&mut *tx).await?.ok_or_else(spent)?;
        let platform = store(&mut tx, None, &new).await.map_err(|error| match error {
            Error::Invalid { .. } => Error::Conflict(http::unreadable(error).cause),
            error => error,
        })?;
        tx.commit().await?;
        Ok(platform)
    }

    async fn introduce(
        &self,
        url: &str,
        token: Option<&str>,
        origin: &str,
    ) -> Result<NewPlatform, Setback> {
        let request = |method, url| -> Result<_, Setback> {
            let request = self.http.request(method, url)?.header("accept", "application/json");
            Ok(token.into_iter().fold(request, |request, token| request.bearer_auth(token)))
        };
        let found: Configuration =
            http::send(request(Method::GET, http::address(url)?)?).await?.json()?;
        let named = |address: &str| -> Result<_, Cause> { http::address_from(url, address) };
        let endpoint = request(Method::POST, named(&found.registration_endpoint)?)?;
        let granted: Value = http::send(endpoint.json(&tool(origin, &found))).await?.json()?;
        // Moodle names the deployment here, and Canvas only once the tool is installed in an account.
        let deployment =
            granted[TOOL]["deployment_id"].as_str().or(granted["deployment_id"].as_str());
        Ok(NewPlatform {
            name: named(url)?.host_str().map(str::to_owned),
            client_id: granted["client_id"].as_str().unwrap_or_default().into(),
            deployments: Vec::from_iter(deployment.map(str::to_owned)),
            auth_url: named(&found.authorization_endpoint)?.into(),
            token_url: named(&found.token_endpoint)?.into(),
            keys_url: named(&found.jwks_uri)?.into(),
            issuer: found.issuer,
            audience: found.authorization_server,
        })
    }
}
