//! Making, listing, changing and deleting accounts.

use std::future::ready;
use std::net::IpAddr;

use futures_util::{StreamExt, TryStreamExt};
use sqlx::PgConnection;
use stallmanite_cause::cause;

use super::{passwords, tokens};
use crate::caller::{ADMIN_ID, HOUSE_ID};
use crate::{
    Arena, Caller, Credentials, Error, Page, Paging, Result, ServerSettings, SignedIn, TokenKind,
    User, UserChanges, bots, text,
};

pub(super) const LONGEST_REAL_NAME: usize = 200;

pub(super) async fn user_id(db: &mut PgConnection, login: &str) -> Result<i64> {
    sqlx::query_scalar("SELECT id FROM users WHERE login = $1 AND deleted_at IS NULL AND id <> $2")
        .bind(text::login_key(login))
        .bind(HOUSE_ID)
        .fetch_optional(db)
        .await?
        .ok_or(Error::NotFound("user"))
}

/// Others are refused before the look-up, so the answer does not depend on who exists.
fn require_self_or_admin(caller: &Caller, login: &str) -> Result<()> {
    let own = caller.user()?.login.eq_ignore_ascii_case(login);
    if own || caller.is_admin() { Ok(()) } else { Err(Error::OwnerOnly) }
}

impl Arena {
    /// Makes an account and its first token. An admin may do so while sign-up is closed.
    pub async fn sign_up(
        &self,
        caller: &Caller,
        credentials: Credentials,
        from: IpAddr,
        kind: TokenKind,
    ) -> Result<SignedIn> {
        if !caller.is_admin() && !self.server_settings().await?.sign_up_open {
            return Err(Error::SignUpClosed);
        }
        let login = text::new_login(&credentials.login).map_err(|m| Error::invalid("login", m))?;
        passwords::check_new("password", &credentials.password)?;
        if !caller.is_admin() {
            self.spend(&self.0.limits.sign_ups(from)).await?;
        }
        let hash = self.hash_password(&credentials.password).await?;
        let mut tx = self.begin().await?;
        let id = sqlx::query_scalar(
            "INSERT INTO users (login, password_hash) VALUES ($1, $2)
             ON CONFLICT DO NOTHING RETURNING id",
        )
        .bind(&login)
        .bind(hash)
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
        let mut db = self.connection().await?;
        let id = user_id(&mut db, login).await?;
        let query = "SELECT login, real_name, admin, created_at FROM users WHERE id = $1";
        Ok(sqlx::query_as(query).bind(id).fetch_one(&mut *db).await?)
    }

    /// The accounts whose login or real name holds `search`, by login. For admins.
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
            let real_name = user.real_name.as_deref().unwrap_or_default();
            ready(user.login.contains(&search) || text::searchable(real_name).contains(&search))
        };
        let users: Vec<User> = sqlx::query_as(
            "SELECT login, real_name, admin, created_at FROM users
             WHERE deleted_at IS NULL AND id <> $1 AND login > $2 ORDER BY login",
        )
        .bind(HOUSE_ID)
        .bind(paging.cursor::<String>()?.unwrap_or_default())
        .fetch(&mut *self.connection().await?)
        .try_filter(found)
        .take(paging.size()? + 1)
        .try_collect()
        .await?;
        paging.page(users, |user| user.login.clone())
    }

    /// Makes or unmakes an admin, or sets a real name. For admins.
    pub async fn update_user(
        &self,
        caller: &Caller,
        login: &str,
        changes: UserChanges,
    ) -> Result<User> {
        caller.require_admin()?;
        let real_name = changes.real_name.as_ref().and_then(Option::as_deref);
        let real_name = text::line("real_name", real_name, LONGEST_REAL_NAME)?;
        let mut db = self.connection().await?;
        let id = user_id(&mut db, login).await?;
        if id == ADMIN_ID && changes.admin == Some(false) {
            return Err(Error::Conflict(cause!(
                "always-admin",
                "the account `admin` is always an admin"
            )));
        }
        let user = sqlx::query_as(
            "UPDATE users SET admin = coalesce($2, admin),
                              real_name = CASE WHEN $3 THEN $4 ELSE real_name END
             WHERE id = $1 RETURNING login, real_name, admin, created_at",
        )
        .bind(id)
        .bind(changes.admin)
        .bind(changes.real_name.is_some())
        .bind(real_name);
        Ok(user.fetch_one(&mut *db).await?)
    }

    /// Deletes an account, for its holder or an admin. Its real name, password, tokens and sources
    /// are erased and its bots withdrawn; their games stay, under its login.
    pub async fn delete_user(&self, caller: &Caller, login: &str) -> Result<()> {
        require_self_or_admin(caller, login)?;
        let mut tx = self.begin().await?;
        let id = user_id(&mut tx, login).await?;
        if id == ADMIN_ID {
            return Err(Error::Conflict(cause!(
                "lasting-admin",
                "the account `admin` cannot be deleted"
            )));
        }
        for statement in [
            "UPDATE users SET deleted_at = now(), real_name = NULL, password_hash = NULL,
                              admin = false WHERE id = $1",
            "DELETE FROM tokens WHERE user_id = $1",
            "UPDATE versions SET source = NULL, source_name = NULL
             WHERE bot_id IN (SELECT id FROM bots WHERE owner_id = $1)",
        ] {
            sqlx::query(statement).bind(id).execute(&mut *tx).await?;
        }
        let contests: Vec<(i64, String)> = sqlx::query_as(
            "WITH gone AS (UPDATE bots SET withdrawn = true WHERE owner_id = $1 AND NOT withdrawn
                           RETURNING contest_id)
             SELECT id, slug FROM contests WHERE id IN (SELECT contest_id FROM gone) ORDER BY id",
        )
        .bind(id)
        .fetch_all(&mut *tx)
        .await?;
        for (contest_id, slug) in contests {
            bots::entrants_changed(&mut tx, contest_id, &slug).await?;
        }
        Ok(tx.commit().await?)
    }

    /// What is set for the whole server. Anyone may know it.
    pub async fn server_settings(&self) -> Result<ServerSettings> {
        Ok(sqlx::query_as("SELECT sign_up_open FROM server")
            .fetch_one(&mut *self.connection().await?)
            .await?)
    }

    /// Opens or closes sign-up. For admins.
    pub async fn set_server_settings(
        &self,
        caller: &Caller,
        settings: ServerSettings,
    ) -> Result<ServerSettings> {
        caller.require_admin()?;
        let query = sqlx::query("UPDATE server SET sign_up_open = $1").bind(settings.sign_up_open);
        query.execute(&mut *self.connection().await?).await?;
        Ok(settings)
    }
}
