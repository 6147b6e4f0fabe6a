//! Signing in with a password, and changing one.

use std::net::IpAddr;

use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Argon2, Params};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::{chance, text};
use stallmanite_types::{
    Credentials, Error, PasswordChange, PasswordReset, Result, SignedIn, TokenKind,
};
use unicode_normalization::UnicodeNormalization;

use super::tokens;
use super::users::user_id;
use crate::People;
use crate::caller::{Caller, Identity};

impl People {
    /// Gives a token for a right password. `from` is the client's address, for the rate limit.
    pub async fn sign_in(
        &self,
        credentials: Credentials,
        from: IpAddr,
        kind: TokenKind,
    ) -> Result<SignedIn> {
        let login = self.password_login(&credentials.login).await?;
        let allowances = self.limits.sign_ins(&login, from);
        let right = async {
            self.verify(&login, &credentials.password).await?.ok_or(Error::WrongCredentials)
        };
        let user_id = self.guess(&allowances, right).await?;
        let mut db = self.db.connection().await?;
        let token = tokens::issue(&mut db, user_id, kind, None).await?;
        if kind == TokenKind::Session {
            let query = sqlx::query("UPDATE tokens SET by_password = true WHERE sha256 = $1");
            query.bind(tokens::digest(&token)).execute(&mut *db).await?;
        }
        Ok(SignedIn { login, token })
    }

    /// The login that was typed, or that of the address that was, if it may use a password.
    async fn password_login(&self, typed: &str) -> Result<String> {
        let account: Option<(String, bool)> = sqlx::query_as(
            "SELECT login, admin FROM users WHERE (login = $1 OR email = $2) AND deleted_at IS NULL",
        )
        .bind(text::login_key(typed))
        .bind(text::email(typed).ok())
        .fetch_optional(&mut *self.db.connection().await?)
        .await?;
        let (login, admin) = account.unzip();
        if !self.sign_on_policy().passwords && admin != Some(true) {
            return Err(Error::PasswordsOff);
        }
        login.or(text::login_key(typed)).or(text::email(typed).ok()).ok_or(Error::WrongCredentials)
    }

    /// Changes the caller's password, and revokes every token but the one that the caller showed.
    pub async fn change_password(&self, caller: &Caller, change: PasswordChange) -> Result<()> {
        let user = caller.user()?;
        check_new("new_password", &change.new_password)?;
        let right = async {
            self.verify(&user.login, &change.current_password).await?.ok_or(Error::WrongPassword)
        };
        self.guess(&[self.limits.passwords(&user.login)], right).await?;
        self.set_own_password(user, &change.new_password).await
    }

    /// The same for a caller who has just signed in with a password that someone else has seen.
    pub async fn choose_password(&self, caller: &Caller, password: &str) -> Result<()> {
        let user =
            Some(caller.user()?).filter(|it| it.owes_password).ok_or(Error::WrongPassword)?;
        check_new("new_password", password)?;
        self.set_own_password(user, password).await
    }

    async fn set_own_password(&self, user: &Identity, password: &str) -> Result<()> {
        let seen = sqlx::query_scalar("SELECT password_seen FROM users WHERE id = $1");
        let seen = seen.bind(user.id).fetch_one(&mut *self.db.connection().await?).await?;
        if seen && self.verify(&user.login, password).await?.is_some() {
            let rule = cause!("same-password", "must not be the password that you were given");
            return Err(Error::invalid("new_password", rule));
        }
        let hash = self.hash_password(password).await?;
        replace(&mut *self.db.connection().await?, user.id, &hash, user).await
    }

    /// Gives an account a new password and revokes its tokens. For admins.
    pub async fn reset_password(
        &self,
        caller: &Caller,
        login: &str,
        reset: PasswordReset,
    ) -> Result<Credentials> {
        caller.require_admin()?;
        let password = reset.password.map_or_else(chance::password, Ok)?;
        check_new("password", &password)?;
        let hash = self.hash_password(&password).await?;
        let mut tx = self.db.begin().await?;
        let id = user_id(&mut tx, login).await?;
        replace(&mut tx, id, &hash, caller.user()?).await?;
        tx.commit().await?;
        Ok(Credentials { login: login.trim().to_ascii_lowercase(), password })
    }

    pub async fn hash_password(&self, password: &str) -> Result<String> {
        let (password, salt) = (normalise(password), chance::bytes::<16>()?);
        let hash = move || Argon2::default().hash_password_with_salt(password.as_bytes(), &salt);
        let hash: PasswordHash = self.hashing.run(hash).await?.map_err(Error::internal)?;
        Ok(hash.to_string())
    }

    /// The account's id, if this is its password. Signing up tells which logins are taken, so an
    /// unknown one may be answered sooner than a wrong password.
    async fn verify(&self, login: &str, password: &str) -> Result<Option<i64>> {
        let account: Option<(i64, String)> = sqlx::query_as(
            "SELECT id, password_hash FROM users
             WHERE login = $1 AND deleted_at IS NULL AND password_hash IS NOT NULL",
        )
        .bind(login)
        .fetch_optional(&mut *self.db.connection().await?)
        .await?;
        let Some((id, hash)) = account else { return Ok(None) };
        let hash = PasswordHash::new(&hash).map_err(|error| Error::internal(error.to_string()))?;
        let password = normalise(password);
        let verify = move || Argon2::default().verify_password(password.as_bytes(), &hash).is_ok();
        Ok(self.hashing.run(verify).await?.then_some(id))
    }
}

/// For a password from [`chance::password`]. Its 60 random bits need no slow hash, which for a
/// whole class would outlast the client.
pub fn hash_first_password(password: &str) -> Result<String> {
    let quick = Params::new(64, 1, 1, None).map_err(|error| Error::internal(error.to_string()))?;
    let hash: Result<PasswordHash, _> =
        Argon2::from(quick).hash_password_with_salt(password.as_bytes(), &chance::bytes::<16>()?);
    Ok(hash.map_err(Error::internal)?.to_string())
}

/// Keyboards differ in how they compose an accent.
fn normalise(password: &str) -> String {
    password.nfc().collect()
}

pub(super) fn check_new(field: &str, password: &str) -> Result<()> {
    match password.chars().count() {
        8..=256 => Ok(()),
        _ => Err(Error::invalid(field, cause!("password-length", "must be 8 to 256 characters"))),
    }
}

/// Revokes every token but the one with which it is changed `by` someone.
async fn replace(db: &mut PgConnection, id: i64, hash: &str, by: &Identity) -> Result<()> {
    sqlx::query(
        "WITH revoked AS (DELETE FROM tokens WHERE user_id = $1 AND id IS DISTINCT FROM $3)
         UPDATE users SET password_hash = $2, password_seen = id <> $4 WHERE id = $1",
    )
    .bind(id)
    .bind(hash)
    .bind(by.token_id)
    .bind(by.id)
    .execute(db)
    .await?;
    Ok(())
}
