//! Types that hold a secret have no `Debug`, so that none can reach a log.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A login and its password.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Credentials {
    /// A letter, then 1 to 31 letters, digits and `._-`, in any letter case. A class list may
    /// also give a student number as a login.
    #[schema(example = "jdoe")]
    pub login: String,
    /// 8 to 256 characters.
    #[schema(format = Password)]
    pub password: String,
}

/// What a token is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// A bearer token: listed, and good until it is revoked.
    Api,
    /// A browser's cookie: not listed, and good for [`SESSION_DAYS`].
    Session,
}

/// A new token. Only its hash is stored, so it is shown this once.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct SignedIn {
    pub login: String,
    pub token: String,
}

/// A request for a further token.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewToken {
    /// What it is for, in up to 100 characters.
    pub label: Option<String>,
}

/// A token, without its secret.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct Token {
    pub id: i64,
    pub label: Option<String>,
    pub created_at: DateTime<Utc>,
}

/// An account. Only its bearer and admins see it.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct User {
    pub login: String,
    pub real_name: Option<String>,
    pub admin: bool,
    pub created_at: DateTime<Utc>,
    pub email: Option<String>,
    pub student_id: Option<String>,
    /// False for one who signs in only through the provider.
    pub has_password: bool,
}

/// A change of one's own password.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PasswordChange {
    #[schema(format = Password)]
    pub current_password: String,
    #[schema(format = Password)]
    pub new_password: String,
}

/// An admin's reset of a password.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PasswordReset {
    /// Left out, the server makes one up.
    #[schema(format = Password)]
    pub password: Option<String>,
}

/// What an admin sets for the whole server.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct ServerSettings {
    /// Whether strangers may make accounts.
    pub sign_up_open: bool,
    /// In these domains, an address or a user name that comes with a sign-on or a launch is believed
    /// though it is not marked as verified. Only admins see them.
    pub trusted_domains: Vec<String>,
}

/// Changes to the server's settings. What is left out stays.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ServerSettingsChanges {
    pub sign_up_open: Option<bool>,
    /// Such as `example.edu`. A subdomain must be named too.
    pub trusted_domains: Option<Vec<String>>,
}

/// A request to make one account of two.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AccountMerge {
    /// The login of the account that stays.
    pub into: String,
}

/// Changes to an account. What is left out stays, and `null` removes a text.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AccountChanges {
    pub admin: Option<bool>,
    #[serde(default, deserialize_with = "crate::nullable")]
    pub real_name: Option<Option<String>>,
    /// Whoever signs on with this address, verified, gets the account.
    #[serde(default, deserialize_with = "crate::nullable")]
    pub email: Option<Option<String>>,
    #[serde(default, deserialize_with = "crate::nullable")]
    pub student_id: Option<Option<String>>,
}

/// How people sign in at a server.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SignOnPolicy {
    /// The name of its OpenID provider, if it has one.
    pub provider: Option<String>,
    /// If false, only admins can sign in with a password.
    pub passwords: bool,
}

impl Default for SignOnPolicy {
    fn default() -> Self {
        Self { provider: None, passwords: true }
    }
}

/// What an OpenID provider or a learning platform says of someone.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct Vouched {
    pub issuer: String,
    pub subject: String,
    pub email: Option<String>,
    pub email_verified: bool,
    pub username: Option<String>,
    pub name: Option<String>,
    pub student_id: Option<String>,
}

/// Someone who came through a provider or a platform, and may be the holder of an account.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct WaitingSignOn {
    pub id: i64,
    /// Like the next three, it is what the provider says, which that person may have chosen.
    pub name: Option<String>,
    pub email: Option<String>,
    pub username: Option<String>,
    pub student_id: Option<String>,
    /// The logins of the accounts that may be theirs.
    pub resembles: Vec<String>,
    pub created_at: DateTime<Utc>,
}

/// What becomes of a sign-on that waits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SignOnDecision {
    /// It leads to the account `login` from now on.
    Link,
    /// It is someone else, who gets a new account.
    Separate,
    /// It leaves the list, until that person tries again.
    Dismiss,
}

/// Staff's word on a sign-on that waits.
#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SignOnRuling {
    pub decision: SignOnDecision,
    /// For `link`.
    pub login: Option<String>,
}
