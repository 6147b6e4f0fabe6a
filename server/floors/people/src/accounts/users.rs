//! Making and listing accounts.

use std::future::ready;
use std::net::IpAddr;

use futures_util::{StreamExt, TryStreamExt};
use sqlx::PgConnection;
use stallmanite_cause::{Cause, cause};
use stallmanite_ground::text;
use stallmanite_types::{Credentials, Error, Page, Paging, Result, SignedIn, TokenKind, User};

use super::{passwords, tokens};
use crate::People;
use crate::caller::{Caller, HOUSE_ID};

pub const LONGEST_REAL_NAME: usize = 200;
pub const LONGEST_STUDENT_ID: usize = 64;

macro_rules! select_users {
    ($rest:literal) => {
        concat!("SELECT *, password_hash IS NOT NULL AS has_password FROM users ", $rest)
    };
}

pub fn email_taken(login: &str) -> Cause {
    cause!("email-taken", "the account \"{login}\" has this e-mail address", login)
}

pub async fn user_id(db: &mut PgConnection, login: &str) -> Result<i64> {
    sqlx::query_scalar("SELECT id FROM users WHERE login = $1 AND deleted_at IS NULL AND id <> $2")
        .bind(text::login_key(login))
        .bind(HOUSE_ID)
        .fetch_optional(db)
        .await?
        .ok_or(Error::NotFound("user"))
}

/// Others are refused before the look-up, so the answer does not depend on who exists.
pub fn require_self_or_admin(caller: &Caller, login: &str) -> Result<()> {
    let own = caller.user()?.login.eq_ignore_ascii_case(login);
    if own || caller.is_admin() { Ok(()) } else { Err(Error::OwnerOnly) }
}

impl People {
    /// Makes an account and its first token. An admin may do so while sign-up is closed.
    pub async fn sign_up(
        &self,
        caller: &Caller,
        credentials: Credentials,
        from: IpAddr,
        kind: TokenKind,
    ) -> Result<SignedIn> {
        if !caller.is_admin() && !self.server_settings(caller).await?.sign_up_open {
            return Err(Error::SignUpClosed);
        }
        if !caller.is_admin() && !self.sign_on_policy().passwords {
            return Err(Error::PasswordsOff);
        }
        let login = text::new_login(&credentials.login).map_err(|m| Error::invalid("login", m))?;
        passwords::check_new("password", &credentials.password)?;
        if !caller.is_admin() {
            self.spend(&self.limits.sign_ups(from)).await?;
        }
        let hash = self.hash_password(&credentials.password).await?;
        let mut tx = self.db.begin().await?;
        let id = sqlx::query_scalar(
            "INSERT INTO users (login, password_hash, self_made) VALUES ($1, $2, $3)
             ON CONFLICT DO NOTHING RETURNING id",
        )
        .bind(&login)
        .bind(hash)
        .bind(!caller.is_admin())
        .fetch_optional(&mut *tx)
        .await?;
        let id = id.ok_or_else(|| Error::LoginTaken(login.clone()))?;
        let token = tokens::issue(&mut tx, id, kind, None).await?;
        tx.commit().await?;
        Ok(SignedIn { login, token })
    }

    /// An account, for its holder or an admin.
    pub async fn user(&self, caller: &Caller, login: &str) -> Result<User> {
        require_self_or_admin(caller, login)?;
        let mut db = self.db.connection().await?;
        let id = user_id(&mut db, login).await?;
        Ok(sqlx::query_as(select_users!("WHERE id = $1")).bind(id).fetch_one(&mut *db).await?)
    }

    /// The accounts whose login, real name, address or number holds `search`, by login. For admins.
    pub async fn users(
        &self,
        caller: &Caller,
        search: Option<&str>,
        paging: &Paging,
    ) -> Result<Page<User>> {
        caller.require_admin()?;
        // PostgreSQL folds only ASCII under some locales, so the search is made here.
        let search = text::searchable(search.unwrap_or_default().trim());
        let found = |user: &User| {
            let known = [&user.real_name, &user.email, &user.student_id].into_iter().flatten();
            ready(known.chain([&user.login]).any(|each| text::searchable(each).contains(&search)))
        };
        let users: Vec<User> = sqlx::query_as(select_users!(
            "WHERE deleted_at IS NULL AND id <> $1 AND login > $2 ORDER BY login"
        ))
        .bind(HOUSE_ID)
        .bind(paging.cursor::<String>()?.unwrap_or_default())
        .fetch(&mut *self.db.connection().await?)
        .try_filter(found)
        .take(paging.size()? + 1)
        .try_collect()
        .await?;
        paging.page(users, |user| user.login.clone())
    }
}
