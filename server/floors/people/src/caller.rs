//! Who is asking. What that permits in a contest is decided in [`crate::access`].

use stallmanite_types::{Error, Result};

/// The accounts that the first migration makes.
pub const HOUSE_ID: i64 = 1;
pub const ADMIN_ID: i64 = 2;
pub const HOUSE_LOGIN: &str = "house";

/// Who makes a call. The default is a stranger; [`crate::People::authenticate`] gives the others.
#[derive(Debug, Clone, Default)]
pub struct Caller(pub(crate) Option<Identity>);

#[derive(Debug, Clone, Default, sqlx::FromRow)]
pub struct Identity {
    pub id: i64,
    pub login: String,
    pub admin: bool,
    /// The token that was shown, if it is a stored one.
    pub token_id: Option<i64>,
    /// It is a session that was opened with a password which someone else has seen.
    pub owes_password: bool,
    #[sqlx(skip)]
    pub reason: Option<String>,
    #[sqlx(skip)]
    pub audience: bool,
}

impl Caller {
    /// Someone who is not signed in.
    pub const fn stranger() -> Self {
        Self(None)
    }

    /// The built-in `admin`, for a program that holds the database's address.
    pub fn operator() -> Self {
        Self(Some(Identity {
            id: ADMIN_ID,
            login: "admin".into(),
            admin: true,
            ..Identity::default()
        }))
    }

    /// The same caller, with the reason to record for the rulings that they make.
    pub fn because(self, reason: Option<String>) -> Self {
        Self(self.0.map(|user| Identity { reason: reason.or(user.reason), ..user }))
    }

    /// The room in front of this caller's screen: it can see the same contests, and of them only
    /// what a stranger sees of a public one.
    pub fn audience(&self) -> Self {
        Self(self.0.clone().map(|user| Identity { admin: false, audience: true, ..user }))
    }

    pub(crate) fn is_audience(&self) -> bool {
        self.0.as_ref().is_some_and(|user| user.audience)
    }

    /// The login, unless this is a stranger.
    pub fn login(&self) -> Option<&str> {
        self.0.as_ref().map(|user| user.login.as_str())
    }

    /// Whether this is an admin.
    pub fn is_admin(&self) -> bool {
        self.0.as_ref().is_some_and(|user| user.admin)
    }

    /// Whether they must choose a password of their own before they use the site.
    pub fn owes_password(&self) -> bool {
        self.0.as_ref().is_some_and(|user| user.owes_password)
    }

    /// Refuses a stranger. Every call checks for itself; this refuses before a body is read.
    pub fn require_signed_in(&self) -> Result<()> {
        self.user().map(drop)
    }

    /// Refuses all but admins, as [`Self::require_signed_in`] does strangers.
    pub fn require_admin(&self) -> Result<()> {
        if self.user()?.admin { Ok(()) } else { Err(Error::AdminOnly) }
    }

    pub fn id(&self) -> Option<i64> {
        self.0.as_ref().map(|user| user.id)
    }

    pub fn user(&self) -> Result<&Identity> {
        self.0.as_ref().ok_or(Error::SignInRequired)
    }
}
