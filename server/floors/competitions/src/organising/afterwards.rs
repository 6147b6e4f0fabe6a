//! A contest that is over: archiving it, copying its settings, and deleting it.

use stallmanite_cause::cause;
use stallmanite_entries::bots;
use stallmanite_ground::changes::announce;
use stallmanite_ground::locks::Lock;
use stallmanite_ground::{chance, text};
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::ContestRow;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Change, Contest, ContestCopy, Error, Result};

use super::edit;
use crate::{Competitions, milestones};

/// Children first. What is not here goes with its contest, bot or version.
const DELETIONS: [&str; 15] = [
    // In the order in which workers lock them, or one that is busy here would deadlock with this.
    "DELETE FROM queue WHERE match_id = ANY(ARRAY(
         SELECT match_id FROM queue JOIN matches m ON m.id = match_id WHERE contest_id = $1 ORDER BY 1))",
    "SELECT FROM lanes WHERE contest_id = $1 ORDER BY id FOR UPDATE",
    "DELETE FROM games USING matches m WHERE m.id = match_id AND contest_id = $1",
    "DELETE FROM journals WHERE contest_id = $1",
    "DELETE FROM appearances USING bots b WHERE b.id = bot_id AND contest_id = $1",
    "DELETE FROM pairings USING tournaments t WHERE t.id = tournament_id AND contest_id = $1",
    "DELETE FROM tournaments WHERE contest_id = $1",
    "DELETE FROM matches WHERE contest_id = $1",
    "DELETE FROM ratings WHERE contest_id = $1",
    "DELETE FROM ladder l USING versions v, bots b
     WHERE v.id = l.original_id AND b.id = v.bot_id AND contest_id = $1",
    "DELETE FROM activations USING bots b WHERE b.id = bot_id AND contest_id = $1",
    "WITH gone AS (DELETE FROM bots WHERE contest_id = $1 RETURNING id)
     DELETE FROM versions WHERE bot_id IN (SELECT id FROM gone)",
    "DELETE FROM members WHERE contest_id = $1",
    "DELETE FROM contest_counters WHERE contest_id = $1",
    "DELETE FROM contests WHERE id = $1",
];

impl Competitions {
    /// Makes a contest read-only and takes it off the front page, or undoes that. For staff.
    pub async fn archive(&self, caller: &Caller, slug: &str, archived: bool) -> Result<Contest> {
        let mut tx = self.db.begin().await?;
        let contest = Access::for_staff(&mut tx, caller, slug).await?;
        if contest.lock(&mut tx).await?.archived_at.is_some() != archived {
            let busy = sqlx::query_scalar(
                "SELECT EXISTS (SELECT FROM tournaments WHERE contest_id = $1 AND status = 'running')
                     OR EXISTS (SELECT FROM hand_ins WHERE contest_id = $1 AND status = 'checking')",
            );
            if archived && busy.bind(contest.id).fetch_one(&mut *tx).await? {
                return Err(Error::Conflict(cause!(
                    "still-busy",
                    "a tournament is running or a hand-in is being checked: wait for it first"
                )));
            }
            let query =
                "UPDATE contests SET archived_at = CASE WHEN $2 THEN now() END WHERE id = $1";
            sqlx::query(query).bind(contest.id).bind(archived).execute(&mut *tx).await?;
            rule(&mut tx, &contest, if archived { "archive" } else { "unarchive" }, "", "").await?;
            announce(&mut tx, contest.changed()).await?;
            bots::entrants_changed(&mut tx, contest.id, slug).await?;
        }
        tx.commit().await?;
        self.people.contest(caller, slug).await
    }

    /// Opens a contest with another's settings, description and milestones. It has no dates and no
    /// people, and a new join code if the other had one. For admins.
    pub async fn copy_contest(
        &self,
        caller: &Caller,
        slug: &str,
        copy: ContestCopy,
    ) -> Result<Contest> {
        let mut tx = self.db.begin().await?;
        let old = Access::for_staff(&mut tx, caller, slug).await?;
        caller.require_admin()?;
        edit::check_slug(&copy.slug)?;
        let name = text::line("name", copy.name.as_deref(), 200)?;
        // By the whole row, so that a setting added later is copied too.
        let inserted = sqlx::query(
            "WITH new AS (
                 INSERT INTO contests OVERRIDING USER VALUE
                 SELECT copy.* FROM contests c, jsonb_populate_record(c, jsonb_build_object(
                     'slug', $2::text, 'name', coalesce($3, c.name), 'join_code', $4::text,
                     'created_at', now(), 'opens_at', NULL, 'deadline', NULL, 'published_at', NULL,
                     'marking_since', NULL, 'archived_at', NULL, 'seeds_shown_at', NULL,
                     'late_until', NULL, 'marks_released_at', NULL, 'copied_from', c.id)) copy
                 WHERE c.id = $1 ON CONFLICT DO NOTHING RETURNING id)
             INSERT INTO contest_counters SELECT id FROM new",
        )
        .bind(old.id)
        .bind(&copy.slug)
        .bind(name)
        .bind(old.join_code.as_ref().map(|_| chance::password()).transpose()?);
        if inserted.execute(&mut *tx).await?.rows_affected() == 0 {
            return Err(Error::SlugTaken(copy.slug));
        }
        let new = ContestRow::unguarded(&mut tx, &copy.slug).await?;
        new.share_package(&mut tx, &new.ruleset).await?;
        bots::set_house_bots(&mut tx, &new, new.house_bots).await?;
        milestones::copy(&mut tx, &old, &new).await?;
        bots::entrants_changed(&mut tx, new.id, &new.slug).await?;
        announce(&mut tx, new.changed()).await?;
        tx.commit().await?;
        self.people.contest(caller, &new.slug).await
    }

    /// Erases a contest with its bots, games and marks. `confirm` must repeat its slug. For admins.
    pub async fn delete_contest(&self, caller: &Caller, slug: &str, confirm: &str) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let contest = Access::for_staff(&mut tx, caller, slug).await?;
        caller.require_admin()?;
        if confirm.trim() != slug {
            let rule = cause!("confirm-slug", "must be the contest's short name, \"{slug}\"", slug);
            return Err(Error::invalid("confirm", rule));
        }
        for lock in [Lock::Ladder, Lock::Ratings] {
            lock.wait(&mut tx, contest.id).await?;
        }
        for statement in DELETIONS {
            sqlx::query(statement).bind(contest.id).execute(&mut *tx).await?;
        }
        announce(&mut tx, Change::Missed).await?;
        tx.commit().await?;
        tracing::info!(contest = slug, by = caller.login(), "contest deleted");
        self.entries.sweep_files().await
    }
}
