//! Accounts of those whom an OpenID provider vouches for.

use std::collections::HashSet;

use sqlx::PgConnection;
use stallmanite_ground::locks::Lock;
use stallmanite_ground::text;
use stallmanite_types::{Error, Result, SignOnPolicy, SignedIn, TokenKind, Vouched};

use super::tokens;
use super::users::LONGEST_REAL_NAME;
use crate::People;

impl People {
    /// Says how people sign in at this server. Only the first call counts.
    pub fn set_sign_on_policy(&self, policy: SignOnPolicy) {
        self.sign_on.set(policy).ok();
    }

    /// How people sign in. Anyone may know it.
    pub fn sign_on_policy(&self) -> SignOnPolicy {
        self.sign_on.get().cloned().unwrap_or_default()
    }

    /// Opens a session for someone whose ID token the caller has verified. The first time, they get
    /// the account that has their verified address, or a new one if sign-up is open.
    pub async fn sign_on(&self, person: Vouched) -> Result<SignedIn> {
        let sign_up_open = self.server_settings().await?.sign_up_open;
        let mut tx = self.db.begin().await?;
        Lock::SignOn.wait(&mut tx, 0).await?;
        let known = sqlx::query_as(
            "SELECT id, login FROM identities JOIN users ON id = user_id
             WHERE issuer = $1 AND subject = $2 AND deleted_at IS NULL",
        );
        let known =
            known.bind(&person.issuer).bind(&person.subject).fetch_optional(&mut *tx).await?;
        let (id, login) = match known {
            Some(account) => account,
            None => first_visit(&mut tx, &person, sign_up_open).await?,
        };
        let token = tokens::issue(&mut tx, id, TokenKind::Session, None).await?;
        tx.commit().await?;
        Ok(SignedIn { login, token })
    }
}

async fn first_visit(
    db: &mut PgConnection,
    person: &Vouched,
    sign_up_open: bool,
) -> Result<(i64, String)> {
    let email = person.email.as_deref().and_then(|email| text::email(email).ok());
    let holder: Option<(i64, String, bool)> = sqlx::query_as(
        "SELECT id, login, EXISTS (SELECT FROM identities WHERE user_id = id AND issuer = $2)
         FROM users WHERE email = $1 AND deleted_at IS NULL",
    )
    .bind(&email)
    .bind(&person.issuer)
    .fetch_optional(&mut *db)
    .await?;
    let (id, login) = match holder {
        Some((id, login, false)) if person.email_verified => (id, login),
        // A second account would leave its holder out of their class, with no word of why.
        Some((_, _, false)) => return Err(Error::EmailUnverified),
        _ if !sign_up_open => return Err(Error::SignUpClosed),
        // A provider may give a former student's address to someone else.
        holder => {
            let own = email.filter(|_| person.email_verified && holder.is_none());
            sign_up(db, person, own).await?
        }
    };
    sqlx::query(
        "INSERT INTO identities VALUES ($1, $2, $3)
         ON CONFLICT (issuer, subject) DO UPDATE SET user_id = $3",
    )
    .bind(&person.issuer)
    .bind(&person.subject)
    .bind(id)
    .execute(db)
    .await?;
    Ok((id, login))
}

async fn sign_up(
    db: &mut PgConnection,
    person: &Vouched,
    email: Option<String>,
) -> Result<(i64, String)> {
    let logins = sqlx::query_scalar("SELECT login FROM users WHERE deleted_at IS NULL");
    let taken: HashSet<String> = logins.fetch_all(&mut *db).await?.into_iter().collect();
    let wish = person.username.as_ref().or(person.email.as_ref()).map_or("", String::as_str);
    let login = text::free_login(wish, |login| taken.contains(login));
    let name =
        person.name.as_deref().and_then(|name| text::one_line(name, LONGEST_REAL_NAME).ok()?);
    let id = sqlx::query_scalar(
        "INSERT INTO users (login, real_name, email, self_made, public_login)
         VALUES ($1, $2, $3, true, false)
         ON CONFLICT DO NOTHING RETURNING id",
    );
    let id = id.bind(&login).bind(name).bind(email).fetch_optional(db).await?;
    Ok((id.ok_or_else(|| Error::LoginTaken(login.clone()))?, login))
}
