//! Starting the marking, and following it.

use chrono::Utc;
use stallmanite_cause::cause;
use stallmanite_competitions::milestones::{MilestoneRow, Results, entries};
use stallmanite_entries::bots::entrants_changed;
use stallmanite_ground::changes::announce;
use stallmanite_matches::playing::revive;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Error, Marking, MarkingStatus, MatchKind, Result};

use crate::Reports;

impl Reports {
    /// Has the versions that count play the secret seeds, now and whenever another comes to count.
    /// Asked again, it retries the matches that failed. For staff.
    pub async fn start_marking(&self, caller: &Caller, slug: &str) -> Result<Marking> {
        let mut tx = self.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        if MilestoneRow::all(&mut tx, &contest).await?.is_empty() {
            let none = cause!("no-milestones", "there is nothing to mark: add a milestone first");
            return Err(Error::Conflict(none));
        }
        let first =
            "UPDATE contests SET marking_since = now() WHERE id = $1 AND marking_since IS NULL";
        if sqlx::query(first).bind(contest.id).execute(&mut *tx).await?.rows_affected() == 1 {
            rule(&mut tx, &contest, "marking", "", "").await?;
        }
        revive(&mut tx, MatchKind::Marking, contest.id, None).await?;
        announce(&mut tx, contest.changed()).await?;
        entrants_changed(&mut tx, contest.id, slug).await?;
        tx.commit().await?;
        self.marking(caller, slug).await
    }

    /// How far marking has come. For staff.
    pub async fn marking(&self, caller: &Caller, slug: &str) -> Result<Marking> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        // Before the entries, which then lack none that were accepted in between.
        let unchecked = self.entries.unchecked(&mut db, &contest, Utc::now()).await?;
        let entries = entries(&mut db, &contest).await?;
        let milestones = MilestoneRow::all(&mut db, &contest).await?;
        let fair = || entries.iter().filter(|entry| entry.competes && !entry.disqualified);
        let seeds = |row: &MilestoneRow| {
            i64::from(row.shown.seeds)
                * fair().filter(|entry| row.is_for(entry, true)).count() as i64
        };
        let matches_total = milestones.iter().map(seeds).sum();
        let (matches_done, matches_failed, wholly_void): (i64, i64, bool) = sqlx::query_as(
            "SELECT coalesce(sum(done), 0)::bigint, coalesce(sum(failed), 0)::bigint, bool_or(void) IS TRUE
             FROM (SELECT count(m.result) AS done, count(*) FILTER (WHERE q.failed) AS failed,
                          bool_and(game_ids = '{}') AS void
                   FROM milestones s JOIN milestone_matches p ON milestone_id = s.id
                   JOIN matches m ON m.id = p.match_id LEFT JOIN queue q ON q.match_id = m.id
                   WHERE s.contest_id = $1 AND p.ruleset_id = $2 AND secret AND original_id = ANY($3)
                   GROUP BY milestone_id, original_id) attempts",
        )
        .bind(contest.id)
        .bind(contest.ruleset.id)
        .bind(fair().map(|entry| entry.original_id).collect::<Vec<_>>())
        .fetch_one(&mut *db)
        .await?;
        let tournaments = Results::marked(&mut db, &contest, &milestones, &[], true).await?;
        let waiting_for_tournaments = tournaments.undecided(&milestones);
        let checking =
            unchecked.as_ref().is_some_and(|left| left.failed == 0 || left.failed < left.count);
        let status = if contest.marking_since.is_none() {
            MarkingStatus::NotStarted
        } else if checking || matches_done + matches_failed < matches_total {
            MarkingStatus::Running
        } else if matches_failed > 0 || wholly_void || unchecked.is_some() {
            MarkingStatus::Failed
        } else if !waiting_for_tournaments.is_empty() {
            MarkingStatus::Running
        } else {
            MarkingStatus::Finished
        };
        let waiting_for_hand_ins = unchecked.map(|left| left.count);
        Ok(Marking {
            status,
            matches_done,
            matches_failed,
            matches_total,
            waiting_for_hand_ins,
            waiting_for_tournaments,
        })
    }
}
