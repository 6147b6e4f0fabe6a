//! When each course's roster is read and its marks are sent, and how a failure is tried again.
//!
//! All that is owed is in the database, so an outage on either side loses nothing.

use std::time::Duration;

use futures_util::future::join_all;
use stallmanite_ground::changes::announce;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Result, stored_cause};

use crate::Platforms;
use crate::http::Setback;
use crate::registration::PlatformRow;

/// So that one slow platform does not hold up the others.
const AT_ONCE: i64 = 4;
/// Longer than an exchange goes without renewing it.
const LEASE: Duration = Duration::from_secs(150);
const HOUR: Duration = Duration::from_secs(3600);
/// While some marks wait for games or for an extension.
const SOON: Duration = Duration::from_secs(20);

#[derive(sqlx::FromRow)]
pub(crate) struct CourseRow {
    pub id: i64,
    platform_id: i64,
    slug: String,
    roster_url: Option<String>,
    pub line_item: Option<String>,
    pub line_items: Option<String>,
    pub scopes: Vec<String>,
    needs_roster: bool,
    failures: i32,
}

impl CourseRow {
    pub fn may(&self, scope: &str) -> bool {
        self.scopes.iter().any(|own| own == scope)
    }
}

/// One course that this process has leased.
pub(crate) struct Exchange {
    pub course: CourseRow,
    pub contest: ContestRow,
    pub platform: PlatformRow,
}

/// From five seconds up to an hour, or as long as the platform asks, up to a day.
fn pause_after(failures: i32, setback: &Setback) -> Duration {
    let doubling = Duration::from_secs(5 << failures.clamp(0, 10)).min(HOUR);
    doubling.max(setback.wait.unwrap_or_default().min(24 * HOUR))
}

impl Platforms {
    /// Exchanges with the courses that are due. After a failure, only time or staff make one due again.
    pub async fn sync_due(&self) -> Result<()> {
        let query = sqlx::query_as(
            "WITH due AS (
                 SELECT k.id, slug, last_ruling,
                        wants_roster OR coalesce(roster_read_at < now() - interval '1 hour', true) AS needs_roster
                 FROM courses k JOIN contests c ON c.id = contest_id,
                 LATERAL (SELECT coalesce(max(id), 0) AS last_ruling FROM rulings WHERE contest_id = c.id) r
                 WHERE coalesce(leased_until < now(), due_at <= now()
                                OR failures = 0 AND (wants_roster OR ruling_seen < last_ruling))
                 ORDER BY due_at LIMIT $1 FOR NO KEY UPDATE OF k SKIP LOCKED)
             UPDATE courses k SET leased_until = now() + $2, wants_roster = false, ruling_seen = last_ruling
             FROM due WHERE due.id = k.id RETURNING k.*, slug, needs_roster",
        );
        let query = query.bind(AT_ONCE).bind(LEASE);
        let due: Vec<CourseRow> = query.fetch_all(&mut *self.db.connection().await?).await?;
        join_all(due.into_iter().map(|course| self.sync(course))).await.into_iter().collect()
    }

    pub(crate) async fn renew_lease(&self, exchange: &Exchange) -> Result<()> {
        let query = sqlx::query("UPDATE courses SET leased_until = now() + $2 WHERE id = $1");
        query
            .bind(exchange.course.id)
            .bind(LEASE)
            .execute(&mut *self.db.connection().await?)
            .await?;
        Ok(())
    }

    async fn sync(&self, course: CourseRow) -> Result<()> {
        let mut db = self.db.connection().await?;
        let contest = ContestRow::unguarded(&mut db, &course.slug).await?;
        let platform = PlatformRow::find(&mut db, course.platform_id).await?;
        drop(db);
        let exchange = Exchange { course, contest, platform };
        let (pause, error) = match self.exchange(&exchange).await {
            Ok(pause) => (pause, None),
            Err(setback) => {
                let (contest, cause) = (&exchange.contest.slug, &setback.cause);
                tracing::warn!(contest, %cause, "an exchange with a platform failed");
                (
                    Some(pause_after(exchange.course.failures, &setback)),
                    Some(stored_cause::write(cause)),
                )
            }
        };
        let query = sqlx::query(
            "UPDATE courses SET leased_until = NULL, due_at = now() + $2, error = $3,
                 failures = CASE WHEN $3 IS NULL THEN 0 ELSE failures + 1 END,
                 wants_roster = wants_roster OR $3 IS NOT NULL AND $4 WHERE id = $1",
        );
        let query = query
            .bind(exchange.course.id)
            .bind(pause)
            .bind(error)
            .bind(exchange.course.needs_roster);
        let mut db = self.db.connection().await?;
        query.execute(&mut *db).await?;
        announce(&mut db, exchange.contest.changed()).await
    }

    /// Gives the time until the next one.
    async fn exchange(&self, exchange: &Exchange) -> Result<Option<Duration>, Setback> {
        let Exchange { course, contest, .. } = exchange;
        let is_live = contest.archived_at.is_none();
        let roster = match course.roster_url.as_ref().filter(|_| course.needs_roster && is_live) {
            Some(url) => self.read_roster(exchange, url).await,
            None => Ok(()),
        };
        self.give_roles(course.id, contest, None).await?;
        let released = self.reports.released_marks(&contest.slug).await?;
        self.note_marks(exchange, &released).await?;
        // A platform that refuses its roster may still take marks, unless it has asked for a rest.
        if let Err(Setback { status: Some(429 | 503), .. }) = roster {
            return roster.map(|()| None);
        }
        self.renew_lease(exchange).await?;
        let all_sent = self.send_marks(exchange, &released).await?;
        roster?;
        Ok(match (all_sent, is_live) {
            (false, _) => Some(Duration::ZERO),
            (true, true) => Some(if released.more_to_come { SOON } else { HOUR }),
            (true, false) => None,
        })
    }
}
