//! Everything that a call can be refused with.

use std::time::Duration;

use chrono::{DateTime, Utc};
use stallmanite_cause::{Cause, cause};

/// The result of a call on one of the server's floors.
pub type Result<T, E = Error> = std::result::Result<T, E>;

type Source = Box<dyn std::error::Error + Send + Sync>;

/// Why a call was refused. The text is written for the caller, and tells nothing of the host.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("sign in first, or send the header `Authorization: Bearer TOKEN`")]
    SignInRequired,
    #[error("this token is unknown, expired or revoked: sign in again")]
    WrongToken,
    #[error("wrong login or password")]
    WrongCredentials,
    #[error("the current password is wrong")]
    WrongPassword,
    #[error("only an admin may do this, or within a contest its staff")]
    AdminOnly,
    #[error("only the owner, their team or the staff may do this")]
    OwnerOnly,
    #[error("sign-up is closed: ask the organiser for an account")]
    SignUpClosed,
    #[error("passwords are turned off here: sign in through the provider, on the site")]
    PasswordsOff,
    #[error(
        "you seem to have an account here already. Your teacher has been asked to confirm that it \
         is yours: try again once they have"
    )]
    SignOnWaits,
    /// What a learning platform sent cannot be believed, or leads nowhere.
    #[error("{0}")]
    LaunchRefused(Cause),
    #[error("this contest has a join code: join it first, with the code from the organiser")]
    JoinRequired,
    #[error("this is not the contest's join code")]
    WrongJoinCode,
    #[error("no team of this contest has this code")]
    WrongTeamCode,
    #[error("this contest is archived, so nothing in it can change")]
    Archived,
    #[error("this contest opens at {}", .0.format("%Y-%m-%d %H:%M:%S UTC"))]
    NotOpenYet(DateTime<Utc>),
    #[error("this contest's deadline passed at {}", .0.format("%Y-%m-%d %H:%M:%S UTC"))]
    DeadlinePassed(DateTime<Utc>),
    #[error("the bot \"{0}\" is disqualified")]
    Disqualified(String),
    #[error("this module has not been published")]
    NotPublished,
    #[error("your marks have not been released yet")]
    NotReleased,
    #[error("there is no such {0}")]
    NotFound(&'static str),
    #[error("this game's logs were dropped to keep the contest within its log cap")]
    LogsDropped,
    #[error("the login \"{0}\" is taken")]
    LoginTaken(String),
    #[error("the slug \"{0}\" is taken")]
    SlugTaken(String),
    #[error("the name \"{0}\" belongs to someone else's bot")]
    NameTaken(String),
    #[error(
        "you already have as many bots as this contest allows ({limit}): \
         upload a new version under the name \"{existing}\", or withdraw that bot"
    )]
    TooManyBots { limit: i32, existing: String },
    #[error("this Idempotency-Key was already used for a different request")]
    KeyReused,
    /// The request is well formed, but not possible in the present state.
    #[error("{0}")]
    Conflict(Cause),
    #[error("`{field}` is larger than {} MiB", limit >> 20)]
    TooLarge { field: &'static str, limit: usize },
    #[error("{field}: {message}")]
    Invalid { field: String, message: Cause },
    /// The upload is not a bot that this contest can play.
    #[error("{0}")]
    BotRefused(Cause),
    #[error("{what}: try again in {}", spell(retry_after))]
    TooMany { what: Cause, retry_after: Duration },
    #[error("the server cannot reach or write to its storage: try again shortly")]
    Unavailable(#[source] Source),
    #[error("the server met a fault of its own")]
    Internal(#[source] Source),
}

/// The classes of [`Error`], one for each HTTP status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    Unauthorized = 401,
    Forbidden = 403,
    NotFound = 404,
    Conflict = 409,
    TooLarge = 413,
    Invalid = 422,
    TooMany = 429,
    Internal = 500,
    Unavailable = 503,
}

impl ErrorKind {
    /// The HTTP status.
    pub fn status(self) -> u16 {
        self as u16
    }
}

impl Error {
    /// A refusal of one field of a request.
    pub fn invalid(field: impl Into<String>, message: Cause) -> Self {
        Self::Invalid { field: field.into(), message }
    }

    pub fn outside(field: &str, least: u64, most: u64) -> Self {
        Self::invalid(field, cause!("outside", "must be from {least} to {most}", least, most))
    }

    pub fn internal(cause: impl Into<Source>) -> Self {
        Self::Internal(cause.into())
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.classify().0
    }

    /// A name for the cause that scripts and translations can rely on.
    pub fn code(&self) -> &'static str {
        self.classify().1
    }

    fn classify(&self) -> (ErrorKind, &'static str) {
        use ErrorKind::*;
        match self {
            Self::SignInRequired => (Unauthorized, "sign_in_required"),
            Self::WrongToken => (Unauthorized, "wrong_token"),
            Self::WrongCredentials => (Unauthorized, "wrong_credentials"),
            Self::WrongPassword => (Forbidden, "wrong_password"),
            Self::AdminOnly => (Forbidden, "admin_only"),
            Self::OwnerOnly => (Forbidden, "owner_only"),
            Self::SignUpClosed => (Forbidden, "sign_up_closed"),
            Self::PasswordsOff => (Forbidden, "passwords_off"),
            Self::SignOnWaits => (Forbidden, "sign_on_waits"),
            Self::LaunchRefused(_) => (Forbidden, "launch_refused"),
            Self::JoinRequired => (Forbidden, "join_required"),
            Self::WrongJoinCode => (Forbidden, "wrong_join_code"),
            Self::WrongTeamCode => (Forbidden, "wrong_team_code"),
            Self::Archived => (Forbidden, "archived"),
            Self::NotOpenYet(_) => (Forbidden, "not_open_yet"),
            Self::DeadlinePassed(_) => (Forbidden, "deadline_passed"),
            Self::Disqualified(_) => (Forbidden, "disqualified"),
            Self::NotPublished => (Forbidden, "not_published"),
            Self::NotReleased => (Forbidden, "not_released"),
            Self::NotFound(_) => (NotFound, "not_found"),
            Self::LogsDropped => (NotFound, "logs_dropped"),
            Self::LoginTaken(_) => (Conflict, "login_taken"),
            Self::SlugTaken(_) => (Conflict, "slug_taken"),
            Self::NameTaken(_) => (Conflict, "name_taken"),
            Self::TooManyBots { .. } => (Conflict, "too_many_bots"),
            Self::KeyReused => (Conflict, "key_reused"),
            Self::Conflict(_) => (Conflict, "conflict"),
            Self::TooLarge { .. } => (TooLarge, "too_large"),
            Self::Invalid { .. } => (Invalid, "invalid"),
            Self::BotRefused(_) => (Invalid, "bot_refused"),
            Self::TooMany { .. } => (TooMany, "too_many_requests"),
            Self::Unavailable(_) => (Unavailable, "unavailable"),
            Self::Internal(_) => (Internal, "internal"),
        }
    }

    /// The field of the request that is at fault, if one is.
    pub fn field(&self) -> Option<&str> {
        match self {
            Self::Invalid { field, .. } => Some(field),
            Self::TooLarge { field, .. } => Some(field),
            Self::WrongPassword => Some("current_password"),
            Self::WrongJoinCode | Self::WrongTeamCode => Some("code"),
            Self::LoginTaken(_) => Some("login"),
            Self::SlugTaken(_) => Some("slug"),
            Self::NameTaken(_) | Self::TooManyBots { .. } => Some("name"),
            Self::BotRefused(_) => Some("file"),
            Self::KeyReused => Some("Idempotency-Key"),
            _ => None,
        }
    }

    /// How long to wait before the same call can succeed.
    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::TooMany { retry_after, .. } => Some(*retry_after),
            Self::Unavailable(_) => Some(Duration::from_secs(2)),
            _ => None,
        }
    }

    /// The text for the server's log: for a fault of the host, its cause.
    pub fn detail(&self) -> String {
        match self {
            Self::Unavailable(cause) | Self::Internal(cause) => cause.to_string(),
            refusal => refusal.to_string(),
        }
    }
}

fn spell(wait: &Duration) -> String {
    match wait.as_secs() {
        seconds @ ..120 => format!("{} s", seconds.max(1)),
        seconds @ ..7200 => format!("{} minutes", seconds.div_ceil(60)),
        seconds => format!("{} hours", seconds.div_ceil(3600)),
    }
}

#[cfg(feature = "sqlx")]
impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::*;
        // SQLSTATE classes: connection, read-only standby, silent for too long, rolled back
        // (deadlock), out of resources (disk full), not accepting connections, shutting down, I/O.
        const PASSING: [&str; 8] = ["08", "25006", "25P03", "40", "53", "55000", "57", "58"];
        let passing = match &error {
            Database(refusal) => {
                refusal.code().is_some_and(|code| PASSING.iter().any(|c| code.starts_with(c)))
            }
            Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed => true,
            _ => false,
        };
        if passing { Self::Unavailable(error.into()) } else { Self::Internal(error.into()) }
    }
}
