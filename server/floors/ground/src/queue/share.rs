//! Fair shares of the workers: of the lanes that wait, the one that has lately used least CPU goes next.
//!
//! Use fades exponentially, at one rate for all, so `at + FADING * ln(used)` orders lanes alike at any
//! later time. That is a ticket's `run_at`, less a day so that it is always due.

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_types::Result;

use super::lane::Lane;

/// In so many seconds, use fades to 1/e.
const FADING: f64 = 300.;
/// What every lane is taken to have used, in seconds.
const LEAST: f64 = 0.05;

impl Lane {
    pub(super) async fn place_in_line(&self, db: &mut PgConnection) -> Result<DateTime<Utc>> {
        let query = sqlx::query_scalar(
            "SELECT coalesce(max(at), now()) - interval '1 day'
                    + make_interval(secs => $2 * ln(coalesce(max(used), 0) + $3))
             FROM shares WHERE lane = $1",
        );
        Ok(query.bind(self).bind(FADING).bind(LEAST).fetch_one(db).await?)
    }

    /// Adds CPU seconds to its use, or takes them off.
    pub async fn charge(&self, db: &mut PgConnection, seconds: f64) -> Result<()> {
        // PostgreSQL calls a result too close to zero an error.
        let query = sqlx::query(
            "INSERT INTO shares AS s VALUES ($1, greatest($2, 0), now())
             ON CONFLICT (lane) DO UPDATE SET at = now(), used = greatest(0, $2 + (s.used + 1e-9)
                 * exp(-least(50, extract(epoch FROM now() - s.at)::float8 / $3)))",
        );
        query.bind(self).bind(seconds).bind(FADING).execute(db).await?;
        Ok(())
    }

    /// Replaces the `deposit` of a claim by what it `used`, and moves the lane's ticket to suit.
    /// False if it has none waiting.
    ///
    /// Time that no one else wanted is free. A lane that is not one contestant's, such as a
    /// tournament's, has as large a share as all the ladders' together.
    pub async fn settle(&self, db: &mut PgConnection, deposit: f64, used: f64) -> Result<bool> {
        let waiting = sqlx::query_as(
            "SELECT count(*) FILTER (WHERE key = $1) > 0, count(*) FILTER (WHERE key <> $1) > 0,
                    count(*) FILTER (WHERE key LIKE 'ladder:%')
             FROM graphile_worker.jobs WHERE task_identifier = $2 AND attempts = 0",
        );
        let (has_ticket, has_rivals, ladders): (bool, bool, i64) =
            waiting.bind(self).bind(super::lane::TASK).fetch_one(&mut *db).await?;
        let shares = if self.kind().is_common() { ladders.max(1) as f64 } else { 1. };
        self.charge(db, if has_rivals { used / shares } else { 0. } - deposit).await?;
        if has_ticket {
            self.issue_ticket(db).await?;
        }
        Ok(has_ticket)
    }
}
