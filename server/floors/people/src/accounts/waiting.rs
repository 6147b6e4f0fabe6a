//! Sign-ons that may be a known student's, and wait for staff to say.

use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::changes::announce;
use stallmanite_ground::locks::Lock;
use stallmanite_types::{Error, Result, SignOnDecision, SignOnRuling, Vouched, WaitingSignOn};

use super::directory::{Directory, link};
use super::users::user_id;
use crate::People;
use crate::access::Access;
use crate::caller::Caller;
use crate::rulings::rule;

/// With a contest, those that resemble one of its members, and only those members.
async fn waiting(db: &mut PgConnection, contest: Option<&Access>) -> Result<Vec<WaitingSignOn>> {
    let query = sqlx::query_as(
        "SELECT * FROM (
             SELECT id, name, email, username, student_id, created_at, ARRAY(
                 SELECT login FROM users u WHERE u.id = ANY(w.resembles) AND deleted_at IS NULL
                 AND ($1 IS NULL OR u.id IN (SELECT user_id FROM members WHERE contest_id = $1 AND disclosed))
                 ORDER BY login) AS resembles
             FROM waiting_sign_ons w) every
         WHERE $1 IS NULL OR resembles <> '{}' ORDER BY id",
    );
    Ok(query.bind(contest.map(|contest| contest.id)).fetch_all(db).await?)
}

/// Whoever is linked gets the whole account, so staff may link only one that opens nothing beyond
/// their own contests.
async fn require_own_student(db: &mut PgConnection, contest: &Access, user_id: i64) -> Result<()> {
    let query = sqlx::query_scalar(
        "SELECT NOT admin AND bool_or(m.contest_id = $2 AND disclosed)
                AND bool_and(NOT staff AND m.contest_id IN (SELECT contest_id FROM members WHERE user_id = $3 AND staff))
         FROM users u JOIN members m ON m.user_id = u.id WHERE u.id = $1 GROUP BY u.id",
    );
    let query = query.bind(user_id).bind(contest.id).bind(contest.caller().id());
    if query.fetch_optional(db).await? == Some(true) {
        return Ok(());
    }
    Err(Error::Conflict(cause!(
        "link-by-admin",
        "only an admin can link this account, because it is not a student's in your contests alone"
    )))
}

async fn scope(
    db: &mut PgConnection,
    caller: &Caller,
    slug: Option<&str>,
) -> Result<Option<Access>> {
    match slug {
        Some(slug) => Access::for_staff(db, caller, slug).await.map(Some),
        None => caller.require_admin().map(|()| None),
    }
}

impl People {
    /// The sign-ons that wait, oldest first: a contest's for its staff, or all for admins.
    pub async fn waiting_sign_ons(
        &self,
        caller: &Caller,
        slug: Option<&str>,
    ) -> Result<Vec<WaitingSignOn>> {
        let mut db = self.db.connection().await?;
        let contest = scope(&mut db, caller, slug).await?;
        waiting(&mut db, contest.as_ref()).await
    }

    /// Settles one of those.
    pub async fn settle_sign_on(
        &self,
        caller: &Caller,
        slug: Option<&str>,
        id: i64,
        ruling: SignOnRuling,
    ) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let contest = scope(&mut tx, caller, slug).await?;
        Lock::SignOn.wait(&mut tx, 0).await?;
        let all = waiting(&mut tx, contest.as_ref()).await?;
        all.iter().find(|it| it.id == id).ok_or(Error::NotFound("sign-on"))?;
        let query = sqlx::query_as("DELETE FROM waiting_sign_ons WHERE id = $1 RETURNING *");
        let person: Vouched = query.bind(id).fetch_one(&mut *tx).await?;
        let login = match (ruling.decision, ruling.login) {
            (SignOnDecision::Link, login) => {
                let login = login.unwrap_or_default().trim().to_ascii_lowercase();
                let user_id = user_id(&mut tx, &login).await.map_err(|error| match error {
                    Error::NotFound(_) => {
                        Error::invalid("login", cause!("no-such-account", "is not an account"))
                    }
                    error => error,
                })?;
                if let Some(contest) = contest.as_ref().filter(|_| !caller.is_admin()) {
                    require_own_student(&mut tx, contest, user_id).await?;
                }
                link(&mut tx, &person, user_id).await?;
                login
            }
            (_, Some(_)) => {
                return Err(Error::invalid(
                    "login",
                    cause!("link-only", "goes only with the decision `link`"),
                ));
            }
            (SignOnDecision::Separate, None) => {
                Directory::new(&person.issuer).sign_up(&mut tx, &person, caller.is_admin()).await?.1
            }
            (SignOnDecision::Dismiss, None) => return Ok(tx.commit().await?),
        };
        if let Some(contest) = &contest {
            let said = [person.name, person.email, person.username].into_iter().flatten();
            rule(&mut tx, contest, "sign_on", &login, &Vec::from_iter(said).join(", ")).await?;
            announce(&mut tx, contest.changed()).await?;
        }
        Ok(tx.commit().await?)
    }
}
