//! Bearer tokens and browser sessions. Only their hashes are stored.

use sha2::{Digest, Sha256};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::{chance, text};
use stallmanite_types::{Error, NewToken, Page, Paging, Result, SignedIn, Token, TokenKind};

use crate::People;
use crate::caller::Caller;

/// How long a browser stays signed in.
pub const SESSION_DAYS: i32 = 30;

/// A token is 256 random bits, so a fast hash is enough.
pub(crate) fn digest(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

pub(super) async fn issue(
    db: &mut PgConnection,
    user_id: i64,
    kind: TokenKind,
    label: Option<String>,
) -> Result<String> {
    let token = format!("stm_{}", hex::encode(chance::bytes::<32>()?));
    sqlx::query(
        "INSERT INTO tokens (user_id, sha256, label, expires_at)
         VALUES ($1, $2, $3, now() + make_interval(days => $4))",
    )
    .bind(user_id)
    .bind(digest(&token))
    .bind(label)
    .bind((kind == TokenKind::Session).then_some(SESSION_DAYS))
    .execute(db)
    .await?;
    Ok(token)
}

/// A session for someone whom a provider or a platform has vouched for.
pub async fn open_session(db: &mut PgConnection, user_id: i64) -> Result<String> {
    issue(db, user_id, TokenKind::Session, None).await
}

impl People {
    /// Finds who holds a token of either kind.
    pub async fn authenticate(&self, token: &str) -> Result<Caller> {
        let digest = digest(token);
        if self.admin_token == Some(digest) {
            return Ok(Caller::operator());
        }
        let identity = sqlx::query_as(
            "SELECT u.id, u.login, u.admin, t.id AS token_id,
                    t.by_password AND u.password_seen AS owes_password
             FROM tokens t JOIN users u ON u.id = t.user_id
             WHERE t.sha256 = $1 AND u.deleted_at IS NULL AND coalesce(t.expires_at > now(), true)",
        )
        .bind(digest)
        .fetch_optional(&mut *self.db.connection().await?)
        .await?;
        Ok(Caller(Some(identity.ok_or(Error::WrongToken)?)))
    }

    /// Revokes the token that the caller showed.
    pub async fn sign_out(&self, caller: &Caller) -> Result<()> {
        let fixed = || {
            Error::Conflict(cause!("fixed-token", "this token is set in the server's environment"))
        };
        self.revoke_token(caller, caller.user()?.token_id.ok_or_else(fixed)?).await
    }

    /// Makes a further bearer token for the caller.
    pub async fn create_token(&self, caller: &Caller, new: NewToken) -> Result<SignedIn> {
        let user = caller.user()?;
        let label = text::line("label", new.label.as_deref(), 100)?;
        if !user.admin {
            self.spend(&self.limits.tokens(user.id)).await?;
        }
        let token =
            issue(&mut *self.db.connection().await?, user.id, TokenKind::Api, label).await?;
        Ok(SignedIn { login: user.login.clone(), token })
    }

    /// The caller's bearer tokens, newest first.
    pub async fn tokens(&self, caller: &Caller, paging: &Paging) -> Result<Page<Token>> {
        let tokens: Vec<Token> = sqlx::query_as(
            "SELECT id, label, created_at FROM tokens
             WHERE user_id = $1 AND expires_at IS NULL AND id < $2 ORDER BY id DESC LIMIT $3",
        )
        .bind(caller.user()?.id)
        .bind(paging.cursor()?.unwrap_or(i64::MAX))
        .bind(paging.rows()?)
        .fetch_all(&mut *self.db.connection().await?)
        .await?;
        paging.page(tokens, |token| token.id)
    }

    /// Revokes one of the caller's tokens.
    pub async fn revoke_token(&self, caller: &Caller, id: i64) -> Result<()> {
        let deleted = sqlx::query("DELETE FROM tokens WHERE id = $1 AND user_id = $2")
            .bind(id)
            .bind(caller.user()?.id)
            .execute(&mut *self.db.connection().await?)
            .await?;
        if deleted.rows_affected() == 1 { Ok(()) } else { Err(Error::NotFound("token")) }
    }
}
