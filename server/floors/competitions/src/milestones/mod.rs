//! Milestones: every entry against the same opponents on the same seeds, for practice and for marks.

mod edit;
mod opponents;
mod results;
mod schedule;
mod scheme;

use sqlx::PgConnection;
use stallmanite_entries::bots::Entrant;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Milestone, Result};

use crate::Competitions;
pub(crate) use edit::copy;
pub use results::{Results, entries};
pub(crate) use schedule::feed;

/// The columns of the marks that are no milestone's, and whose names none may take.
pub const BEFORE_MILESTONES: [&str; 8] =
    ["login", "real_name", "email", "student_id", "team", "bot", "version", "status"];
pub const AFTER_MILESTONES: [&str; 4] = ["total", "handed_in_at", "late_penalty", "adjustment"];

#[derive(sqlx::FromRow)]
pub struct MilestoneRow {
    #[sqlx(flatten)]
    pub shown: Milestone,
    /// Versions.
    opponent_ids: Vec<i64>,
    opponent_bot_ids: Vec<i64>,
    practice_seeds: Vec<i64>,
    secret_seeds: Vec<i64>,
}

impl MilestoneRow {
    pub async fn all(db: &mut PgConnection, contest: &ContestRow) -> Result<Vec<Self>> {
        let query = sqlx::query_as(
            "SELECT id, name, marks, pass, min_score, practice_seeds, secret_seeds, scale, places,
                    opponents = '{}' AS by_rank, tournament_id AS tournament,
                    cardinality(secret_seeds) AS seeds, opponents AS opponent_ids,
                    ARRAY(SELECT bot_id FROM versions WHERE id = ANY(opponents)) AS opponent_bot_ids,
                    ARRAY(SELECT b.name FROM unnest(opponents) WITH ORDINALITY o (id, place)
                          JOIN versions v USING (id) JOIN bots b ON b.id = v.bot_id
                          ORDER BY place) AS opponents
             FROM milestones WHERE contest_id = $1 ORDER BY id",
        );
        Ok(query.bind(contest.id).fetch_all(db).await?)
    }

    /// Whether a version plays it. Staff's bots may practise, to try a milestone out, but earn no
    /// marks; and no bot plays itself.
    pub fn is_for(&self, entry: &Entrant, secret: bool) -> bool {
        !self.shown.by_rank
            && (entry.competes || !secret)
            && !self.opponent_bot_ids.contains(&entry.bot_id)
    }

    fn seeds(&self, secret: bool) -> &[i64] {
        if secret { &self.secret_seeds } else { &self.practice_seeds }
    }
}

impl Competitions {
    /// A contest's milestones, oldest first.
    pub async fn milestones(&self, caller: &Caller, slug: &str) -> Result<Vec<Milestone>> {
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        Ok(MilestoneRow::all(&mut db, &contest).await?.into_iter().map(|row| row.shown).collect())
    }
}
