//! Changing and deleting accounts, which their entries must follow.

use stallmanite_cause::cause;
use stallmanite_ground::text;
use stallmanite_people::accounts::{
    LONGEST_REAL_NAME, LONGEST_STUDENT_ID, email_taken, require_self_or_admin, user_id,
};
use stallmanite_people::caller::{ADMIN_ID, Caller};
use stallmanite_types::{AccountChanges, Error, Result, User};

use crate::Entries;
use crate::entries::{leave_open_contests, part_from_staff_work};

/// Accounts that one call may delete.
const MOST_DELETED: usize = 1000;

impl Entries {
    /// Makes or unmakes an admin, or corrects a name, an address or a number. For admins.
    pub async fn update_account(
        &self,
        caller: &Caller,
        login: &str,
        changes: AccountChanges,
    ) -> Result<User> {
        caller.require_admin()?;
        let line = |field, change: &Option<Option<String>>, longest| {
            text::line(field, change.as_ref().and_then(Option::as_deref), longest)
        };
        let real_name = line("real_name", &changes.real_name, LONGEST_REAL_NAME)?;
        let student_id = line("student_id", &changes.student_id, LONGEST_STUDENT_ID)?;
        let email = line("email", &changes.email, 254)?.as_deref().map(text::email).transpose();
        let email = email.map_err(|cause| Error::invalid("email", cause))?;
        let mut db = self.db.begin().await?;
        let id = user_id(&mut db, login).await?;
        if id == ADMIN_ID && changes.admin == Some(false) {
            return Err(Error::Conflict(cause!(
                "always-admin",
                "the account `admin` is always an admin"
            )));
        }
        let holder = "SELECT login FROM users WHERE email = $1 AND id <> $2 AND deleted_at IS NULL";
        let holder: Option<String> =
            sqlx::query_scalar(holder).bind(&email).bind(id).fetch_optional(&mut *db).await?;
        if let Some(holder) = holder {
            return Err(Error::invalid("email", email_taken(&holder)));
        }
        let demoted =
            sqlx::query_scalar("SELECT admin_since FROM users WHERE id = $1 AND admin AND NOT $2");
        if let Some(since) = demoted.bind(id).bind(changes.admin).fetch_optional(&mut *db).await? {
            part_from_staff_work(&mut db, id, None, since).await?;
        }
        let user = sqlx::query_as(
            "UPDATE users SET admin = coalesce($2, admin),
                              admin_since = CASE WHEN $2 AND NOT admin THEN now() ELSE admin_since END,
                              real_name = CASE WHEN $3 THEN $4 ELSE real_name END,
                              email = CASE WHEN $5 THEN $6 ELSE email END,
                              student_id = CASE WHEN $7 THEN $8 ELSE student_id END,
                              self_made = self_made AND $6 IS NULL
             WHERE id = $1 RETURNING *, password_hash IS NOT NULL AS has_password",
        )
        .bind(id)
        .bind(changes.admin)
        .bind(changes.real_name.is_some())
        .bind(real_name)
        .bind(changes.email.is_some())
        .bind(email)
        .bind(changes.student_id.is_some())
        .bind(student_id);
        let user = user.fetch_one(&mut *db).await?;
        db.commit().await?;
        Ok(user)
    }

    /// Deletes several accounts, or none if one is unknown or an admin's. For admins.
    pub async fn delete_users(&self, caller: &Caller, logins: &[&str]) -> Result<()> {
        caller.require_admin()?;
        if !(1..=MOST_DELETED).contains(&logins.len()) {
            let rule =
                cause!("some-accounts", "must name 1 to {most} accounts", most = MOST_DELETED);
            return Err(Error::invalid("logins", rule));
        }
        let mut doomed = std::collections::BTreeSet::new();
        for login in logins {
            let problem = match self.people.user(caller, login).await {
                Ok(user) if user.admin => cause!("is-admin", "is an admin"),
                Ok(user) => {
                    doomed.insert(user.login);
                    continue;
                }
                Err(Error::NotFound(_)) => cause!("no-such-account", "is not an account"),
                Err(error) => return Err(error),
            };
            let name = text::quoted(login);
            return Err(Error::invalid(
                "logins",
                cause!("none-deleted", "{name} {problem}; no account was deleted", name, problem),
            ));
        }
        for login in doomed {
            self.delete_user(caller, &login).await?;
        }
        Ok(())
    }

    /// Deletes an account, for its holder or an admin. Its password and tokens are erased, and its
    /// bots and sources stay for staff. Entries past their deadline stand; its other bots are
    /// withdrawn. Its name, address and number stay only where it may need a mark.
    pub async fn delete_user(&self, caller: &Caller, login: &str) -> Result<()> {
        require_self_or_admin(caller, login)?;
        let mut tx = self.db.begin().await?;
        let id = user_id(&mut tx, login).await?;
        if id == ADMIN_ID {
            return Err(Error::Conflict(cause!(
                "lasting-admin",
                "the account `admin` cannot be deleted"
            )));
        }
        leave_open_contests(&mut tx, id).await?;
        for statement in [
            // An admin's bots and place must not pass for a contestant's once the right is gone.
            "WITH unenrolled AS (DELETE FROM members USING users WHERE id = $1 AND user_id = $1 AND admin)
             DELETE FROM authors USING users
             WHERE id = $1 AND user_id = $1 AND admin AND NOT competes(entry_id)",
            "UPDATE users SET deleted_at = now(), password_hash = NULL, admin = false WHERE id = $1",
            "UPDATE users SET real_name = NULL, email = NULL, student_id = NULL,
                              platform_login = NULL, canvas_id = NULL, section = NULL
             WHERE id = $1
               AND NOT EXISTS (SELECT FROM members m WHERE user_id = $1 AND NOT staff AND (
                   NOT public_login OR EXISTS (SELECT FROM milestones WHERE contest_id = m.contest_id)))
               AND NOT EXISTS (SELECT FROM authors a WHERE user_id = $1 AND deadline_of(entry_id) < now()
                   AND (EXISTS (SELECT FROM bots WHERE entry_id = a.entry_id)
                        OR EXISTS (SELECT FROM hand_ins WHERE entry_id = a.entry_id)))",
            "DELETE FROM tokens WHERE user_id = $1",
            "DELETE FROM identities WHERE user_id = $1",
        ] {
            sqlx::query(statement).bind(id).execute(&mut *tx).await?;
        }
        Ok(tx.commit().await?)
    }
}
