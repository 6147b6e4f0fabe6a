use std::ops::Deref;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::User;

/// An account, with all that the class list gave. Only its bearer and admins see it.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema, sqlx::FromRow)]
#[non_exhaustive]
pub struct UserDetails {
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub base: User,
    pub email: Option<String>,
    pub student_id: Option<String>,
    /// False for one who signs in only through the provider.
    pub has_password: bool,
}

impl Deref for UserDetails {
    type Target = User;

    fn deref(&self) -> &User {
        &self.base
    }
}

/// Changes to an account. What is left out stays, and `null` removes a text.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AccountChanges {
    pub admin: Option<bool>,
    #[serde(default, deserialize_with = "super::nullable")]
    pub real_name: Option<Option<String>>,
    /// Whoever signs on with this address, verified, gets the account.
    #[serde(default, deserialize_with = "super::nullable")]
    pub email: Option<Option<String>>,
    #[serde(default, deserialize_with = "super::nullable")]
    pub student_id: Option<Option<String>>,
}

/// How people sign in at a server.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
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

/// What an OpenID provider says of someone.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Vouched {
    pub issuer: String,
    pub subject: String,
    pub email: Option<String>,
    pub email_verified: bool,
    pub username: Option<String>,
    pub name: Option<String>,
}
