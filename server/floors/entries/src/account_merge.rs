//! Making one account of two that are the same person's, so that no work or mark is lost.

use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::locks::Lock;
use stallmanite_ground::text;
use stallmanite_people::access::Access;
use stallmanite_people::accounts::user_id;
use stallmanite_people::caller::Caller;
use stallmanite_people::rulings::rule;
use stallmanite_types::{AccountMerge, Error, Result, User};

use crate::Entries;
use crate::entries::{absorb, lock_teams, people_changed};

/// What the account `$1` has becomes that of `$2`.
const MOVES: [&str; 13] = [
    "WITH gone AS (DELETE FROM members WHERE user_id = $1 RETURNING *)
     INSERT INTO members AS m (contest_id, user_id, staff, invited, disclosed, adjustment, adjustment_comment)
     SELECT contest_id, $2, staff, invited, disclosed, adjustment, adjustment_comment FROM gone
     ON CONFLICT (contest_id, user_id) DO UPDATE SET
         staff = m.staff OR excluded.staff, invited = m.invited OR excluded.invited,
         disclosed = m.disclosed OR excluded.disclosed,
         adjustment = coalesce(nullif(m.adjustment, 0), excluded.adjustment),
         adjustment_comment = coalesce(m.adjustment_comment, excluded.adjustment_comment)",
    "WITH gone AS (DELETE FROM authors WHERE user_id = $1 RETURNING *)
     INSERT INTO authors SELECT contest_id, $2, entry_id FROM gone ON CONFLICT DO NOTHING",
    "UPDATE entries SET extension_for = $2 WHERE extension_for = $1",
    "UPDATE bots SET owner_id = $2 WHERE owner_id = $1",
    "UPDATE versions SET sender_id = $2 WHERE sender_id = $1",
    "UPDATE hand_ins SET owner_id = CASE owner_id WHEN $1 THEN $2 ELSE owner_id END,
                         sender_id = CASE sender_id WHEN $1 THEN $2 ELSE sender_id END
     WHERE $1 IN (owner_id, sender_id)",
    "UPDATE runs SET owner_id = $2 WHERE owner_id = $1",
    "WITH past AS (UPDATE draft_history SET saved_by = $2 WHERE saved_by = $1)
     UPDATE drafts SET saved_by = $2 WHERE saved_by = $1",
    "WITH gone AS (DELETE FROM sent_files WHERE user_id = $1 RETURNING *)
     INSERT INTO sent_files SELECT contest_id, $2, blob, sent_at FROM gone ON CONFLICT DO NOTHING",
    "WITH gone AS (DELETE FROM brought_chunks WHERE user_id = $1 RETURNING *)
     INSERT INTO brought_chunks SELECT contest_id, $2, chunk, size FROM gone ON CONFLICT DO NOTHING",
    "WITH revoked AS (DELETE FROM tokens WHERE user_id = $1),
          waiting AS (UPDATE waiting_sign_ons SET resembles = array_replace(resembles, $1, $2))
     UPDATE identities SET user_id = $2 WHERE user_id = $1",
    // Deleted first, so that its address is free.
    "UPDATE users SET deleted_at = now() WHERE id = $1 AND id <> $2",
    "WITH erased AS (UPDATE users SET real_name = NULL, email = NULL, student_id = NULL, password_hash = NULL,
                                      platform_login = NULL, canvas_id = NULL, section = NULL WHERE id = $1)
     UPDATE users u SET real_name = coalesce(u.real_name, gone.real_name), email = coalesce(u.email, gone.email),
         student_id = coalesce(u.student_id, gone.student_id),
         platform_login = coalesce(u.platform_login, gone.platform_login),
         canvas_id = coalesce(u.canvas_id, gone.canvas_id), section = coalesce(u.section, gone.section),
         self_made = u.self_made AND gone.self_made,
         password_hash = coalesce(u.password_hash, gone.password_hash),
         password_seen = CASE WHEN u.password_hash IS NULL THEN gone.password_seen ELSE u.password_seen END
     FROM users gone WHERE u.id = $2 AND gone.id = $1",
];

/// What one account is in a contest.
#[derive(sqlx::FromRow)]
struct Place {
    /// `None` if it has no part in it.
    is_staff: Option<bool>,
    entry_id: Option<i64>,
    /// It works with someone other than the two accounts.
    has_mates: bool,
    is_busy: bool,
}

async fn place(db: &mut PgConnection, contest_id: i64, id: i64, other_id: i64) -> Result<Place> {
    let query = sqlx::query_as(
        "SELECT CASE WHEN admin THEN true WHEN a.entry_id IS NOT NULL THEN staff IS TRUE ELSE staff END AS is_staff,
                a.entry_id,
                EXISTS (SELECT FROM authors WHERE entry_id = a.entry_id AND user_id NOT IN ($2, $3)) AS has_mates,
                EXISTS (SELECT FROM hand_ins WHERE entry_id = a.entry_id AND status = 'checking') AS is_busy
         FROM users u LEFT JOIN members m ON (m.contest_id, m.user_id) = ($1, u.id)
         LEFT JOIN authors a ON (a.contest_id, a.user_id) = ($1, u.id) WHERE u.id = $2",
    );
    Ok(query.bind(contest_id).bind(id).bind(other_id).fetch_one(db).await?)
}

/// Leaves both accounts in one entry of a contest, with all their work.
async fn unite(db: &mut PgConnection, contest: &Access, gone_id: i64, kept_id: i64) -> Result<()> {
    let gone = place(db, contest.id, gone_id, kept_id).await?;
    let kept = place(db, contest.id, kept_id, gone_id).await?;
    let slug = contest.slug.as_str();
    let refusal = match gone.entry_id.zip(kept.entry_id).filter(|(a, b)| a != b) {
        _ if gone.is_staff.zip(kept.is_staff).is_some_and(|(a, b)| a != b) => cause!(
            "merge-roles",
            "in the contest {slug}, one account is staff and the other a student: take one out first",
            slug
        ),
        _ if gone.is_busy => {
            cause!("merge-busy", "a hand-in of this account is being checked: try again shortly")
        }
        Some(_) if gone.has_mates && kept.has_mates => cause!(
            "merge-teams",
            "in the contest {slug}, the accounts are in different teams: move one out first",
            slug
        ),
        Some((team_id, own_id)) if gone.has_mates => return absorb(db, own_id, team_id).await,
        Some((own_id, team_id)) => return absorb(db, own_id, team_id).await,
        None => return Ok(()),
    };
    Err(Error::Conflict(refusal))
}

impl Entries {
    /// Gives all that one account has to another, and deletes it. For admins.
    pub async fn merge_accounts(
        &self,
        caller: &Caller,
        login: &str,
        AccountMerge { into }: AccountMerge,
    ) -> Result<User> {
        caller.require_admin()?;
        let gone = self.people.user(caller, login).await?;
        let mut tx = self.db.begin().await?;
        Lock::SignOn.wait(&mut tx, 0).await?;
        let gone_id = user_id(&mut tx, login).await?;
        let kept_id = match user_id(&mut tx, &into).await {
            Err(Error::NotFound(_)) => Err(cause!("no-such-account", "is not an account")),
            Ok(id) if id == gone_id => Err(cause!("same-account", "must be another account")),
            found => Ok(found?),
        };
        let kept_id = kept_id.map_err(|cause| Error::invalid("into", cause))?;
        if gone.admin {
            let (name, problem) = (text::quoted(login), cause!("is-admin", "is an admin"));
            return Err(Error::Conflict(cause!("named-bot", "{name} {problem}", name, problem)));
        }
        let slugs = sqlx::query_scalar(
            "SELECT slug FROM contests WHERE id IN (SELECT contest_id FROM members WHERE user_id = $1
                                                    UNION SELECT contest_id FROM authors WHERE user_id = $1)
             ORDER BY id",
        );
        let slugs: Vec<String> = slugs.bind(gone_id).fetch_all(&mut *tx).await?;
        let detail = format!("{} → {}", gone.login, into.trim().to_ascii_lowercase());
        for slug in &slugs {
            let contest = Access::to(&mut tx, caller, slug).await?;
            lock_teams(&mut tx, &contest).await?;
            unite(&mut tx, &contest, gone_id, kept_id).await?;
            rule(&mut tx, &contest, "merge", &gone.login, &detail).await?;
            people_changed(&mut tx, &contest).await?;
        }
        for statement in MOVES {
            sqlx::query(statement).bind(gone_id).bind(kept_id).execute(&mut *tx).await?;
        }
        tx.commit().await?;
        self.people.user(caller, into.trim()).await
    }
}
