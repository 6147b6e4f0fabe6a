//! What has gone wrong in a contest's matches, and voiding one that cannot be played.

use sqlx::types::Json;
use stallmanite_cause::cause;
use stallmanite_ground::changes::announce;
use stallmanite_matches::games::{MatchResult, MatchRow};
use stallmanite_matches::playing::failures;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Change, Error, Faults, Match, MatchKind, Result};

use crate::Competitions;

impl Competitions {
    /// A contest's failed matches, and the actions that crash its rules. For staff.
    pub async fn faults(&self, caller: &Caller, slug: &str) -> Result<Faults> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let crashes = sqlx::query_as(
            "SELECT b.name AS bot, v.number AS version, game_id, games, report
             FROM crashes JOIN versions v ON v.id = version_id JOIN bots b ON b.id = bot_id
             WHERE contest_id = $1 AND ruleset_id = $2 ORDER BY game_id DESC LIMIT 100",
        );
        let crashes = crashes.bind(contest.id).bind(contest.ruleset.id).fetch_all(&mut *db).await?;
        Ok(Faults { failures: failures(&mut db, Some(contest.id)).await?, crashes })
    }

    /// Gives up a failed match, so that what waited for it goes on. In a tournament it is a draw, and
    /// at a milestone its seed is left out. For staff.
    pub async fn void_match(&self, caller: &Caller, id: i64) -> Result<Match> {
        caller.require_signed_in()?;
        let mut tx = self.db.begin().await?;
        let (row, contest) = MatchRow::visible(&mut tx, caller, id, "match").await?;
        contest.require_staff()?;
        contest.require_live()?;
        let query = sqlx::query("DELETE FROM queue WHERE match_id = $1 AND failed");
        if query.bind(id).execute(&mut *tx).await?.rows_affected() == 0 {
            return Err(Error::Conflict(cause!("not-failed", "this match has not failed")));
        }
        // Nothing waits for the others, so they are only cancelled.
        if matches!(row.kind, MatchKind::Tournament | MatchKind::Practice | MatchKind::Marking) {
            let query = sqlx::query(
                "WITH going AS (
                     UPDATE tournaments t SET matches_open = matches_open - 1, revision = revision + 1,
                         status = CASE WHEN status <> 'failed' OR EXISTS (
                                           SELECT FROM queue JOIN matches m ON m.id = match_id
                                           WHERE failed AND tournament_id = t.id)
                                       THEN status ELSE 'running' END
                     WHERE id = $2 RETURNING revision)
                 UPDATE matches SET result = $3::json, game_ids = '{}', finished_at = now(),
                                    revision = (SELECT revision FROM going)
                 WHERE id = $1",
            );
            let level = Json(MatchResult::level(row.version_ids.len()));
            query.bind(id).bind(row.tournament_id).bind(level).execute(&mut *tx).await?;
        }
        rule(&mut tx, &contest, "void", &format!("#{id}"), "").await?;
        if let Some(id) = row.tournament_id {
            announce(&mut tx, Change::Tournament { contest: row.slug.clone(), id }).await?;
        }
        announce(&mut tx, Change::Match { contest: row.slug, id }).await?;
        announce(&mut tx, Change::Queue).await?;
        tx.commit().await?;
        self.matches.match_(caller, id).await
    }
}
