//! Staff's hand on a tournament: reveal, go on, cancel, retry and mend.

use std::time::Duration;

use stallmanite_cause::cause;
use stallmanite_ground::changes::announce;
use stallmanite_matches::playing::revive;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::Ruleset;
use stallmanite_people::packages;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Change, Error, MatchKind, Mend, Result, Reveal, TournamentStatus};

use super::TournamentRow;
use crate::Competitions;

/// How long a reveal waits for the ratings to take in its rounds.
const REFIT_PATIENCE: Duration = Duration::from_secs(2);

impl Competitions {
    /// Shows everyone a hidden tournament's rounds up to one, or all. What is shown stays so.
    pub async fn reveal(&self, caller: &Caller, id: i64, reveal: Reveal) -> Result<()> {
        let caller = &caller.clone().because(reveal.reason);
        let contest =
            TournamentRow::ruled_by(&mut *self.db.connection().await?, caller, id).await?;
        if reveal.round == Some(0) {
            return Err(Error::invalid("round", cause!("zero", "must be at least 1")));
        }
        let round = reveal.round.and_then(|round| i32::try_from(round).ok());
        let mut tx = self.db.begin().await?;
        let row = TournamentRow::lock(&mut tx, id).await?;
        if let Some(before) = row.revealed_rounds {
            let revealed = round.map(|round| round.max(before));
            sqlx::query(
                "WITH shown AS (UPDATE matches SET hidden = false
                                WHERE tournament_id = $1 AND hidden
                                  AND coalesce(round <= $2, true)
                                RETURNING cardinality(game_ids) * (result IS NOT NULL)::int AS games),
                      asked AS (UPDATE contest_counters SET refit_asked = refit_asked + 1
                                WHERE contest_id = $3)
                 UPDATE tournaments SET revealed_rounds = $2,
                     games_hidden = games_hidden - (SELECT coalesce(sum(games), 0) FROM shown)
                 WHERE id = $1",
            )
            .bind(id)
            .bind(revealed)
            .bind(row.contest_id)
            .execute(&mut *tx)
            .await?;
            if revealed != Some(before) {
                let rounds = revealed.map(|round| format!("1–{round}")).unwrap_or_default();
                rule(&mut tx, &contest, "reveal", &row.title(), &rounds).await?;
            }
            super::lift_spent_cover(&mut tx, id).await?;
            announce(&mut tx, row.changed()).await?;
        }
        tx.commit().await?;
        let competitions = self.clone();
        let refit = tokio::spawn(async move { competitions.refit(&row.slug, false).await });
        // If it is slow it goes on alone, and if it fails the upkeep does it again.
        tokio::time::timeout(REFIT_PATIENCE, refit).await.ok();
        Ok(())
    }

    /// Ends a tournament's wait for extensions. Those teams play with the versions that they have now.
    pub async fn go_on(&self, caller: &Caller, id: i64) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let contest = TournamentRow::ruled_by(&mut tx, caller, id).await?;
        let row = TournamentRow::lock(&mut tx, id).await?;
        if row.extensions_until.is_some() {
            let teams = row.awaited_extensions(&mut tx).await?.into_iter().map(|it| it.team);
            rule(&mut tx, &contest, "go_on", &row.title(), &Vec::from_iter(teams).join(", "))
                .await?;
            row.await_extensions(&mut tx, None).await?;
        }
        Ok(tx.commit().await?)
    }

    /// Stops a tournament for good. The games that were played stay.
    pub async fn cancel(&self, caller: &Caller, id: i64) -> Result<()> {
        TournamentRow::ruled_by(&mut *self.db.connection().await?, caller, id).await?;
        let mut tx = self.db.begin().await?;
        let unqueue = || {
            let query =
                "DELETE FROM queue USING matches m WHERE m.id = match_id AND tournament_id = $1";
            sqlx::query(query).bind(id)
        };
        // Workers lock the queue before the tournament. Going the other way could deadlock.
        unqueue().execute(&mut *tx).await?;
        let row = TournamentRow::lock(&mut tx, id).await?;
        if row.status == TournamentStatus::Finished {
            return Err(Error::Conflict(cause!(
                "finished",
                "this tournament has already finished"
            )));
        }
        let query = sqlx::query(
            "UPDATE tournaments SET status = 'cancelled', ended_at = coalesce(ended_at, now()),
                                    awaited = NULL, extensions_until = NULL
             WHERE id = $1",
        );
        query.bind(id).execute(&mut *tx).await?;
        // A round may have been added while this waited for the lock.
        unqueue().execute(&mut *tx).await?;
        announce(&mut tx, row.changed()).await?;
        announce(&mut tx, Change::Queue).await?;
        tx.commit().await?;
        Ok(())
    }

    /// Has a tournament play its remaining matches, the failed ones too, under another version of its
    /// package. The games that were played stand.
    pub async fn mend(&self, caller: &Caller, id: i64, mend: Mend) -> Result<()> {
        let caller = &caller.clone().because(mend.reason);
        let mut tx = self.db.begin().await?;
        let contest = TournamentRow::ruled_by(&mut tx, caller, id).await?;
        // Workers lock the queue before the tournament. A match that one holds ends as it began.
        let waiting: Vec<i64> = sqlx::query_scalar(
            "SELECT match_id FROM queue q JOIN matches m ON m.id = match_id
             WHERE tournament_id = $1 AND job IS NULL ORDER BY match_id FOR UPDATE OF q",
        )
        .bind(id)
        .fetch_all(&mut *tx)
        .await?;
        let row = TournamentRow::lock(&mut tx, id).await?;
        if row.ended_at.is_some() {
            return Err(Error::Conflict(cause!(
                "finished",
                "this tournament has already finished"
            )));
        }
        let (before, game) = (
            row.ruleset.game()?,
            packages::find(&mut tx, &row.ruleset.game, mend.game_version).await?,
        );
        if (0..=before.seats().len()).any(|bots| before.lineups(bots) != game.lineups(bots)) {
            let cause = cause!(
                "mend-seats",
                "has other seats than the version that the tournament began with"
            );
            return Err(Error::invalid("game_version", cause));
        }
        let ruleset = Ruleset::store(&mut tx, &game, row.ruleset.carried_to(&game)?).await?;
        contest.share_package(&mut tx, &ruleset).await?;
        let query = sqlx::query_scalar(
            "WITH moved AS (UPDATE matches SET ruleset_id = $2 WHERE id = ANY($3)),
                  going AS (UPDATE tournaments SET ruleset_id = $2, status = 'running' WHERE id = $1)
             SELECT max(version) FROM game_packages WHERE sha256 = $4",
        );
        let version: Option<i32> = query
            .bind(id)
            .bind(ruleset.id)
            .bind(waiting)
            .bind(ruleset.package)
            .fetch_one(&mut *tx)
            .await?;
        revive(&mut tx, MatchKind::Tournament, id, None).await?;
        if let Some(version) = version.filter(|_| ruleset.id != row.ruleset.id) {
            rule(&mut tx, &contest, "mend", &row.title(), &format!("v{version}")).await?;
        }
        announce(&mut tx, row.changed()).await?;
        Ok(tx.commit().await?)
    }

    /// Gives a failed tournament's failed matches three more starts.
    pub async fn retry(&self, caller: &Caller, id: i64) -> Result<()> {
        TournamentRow::ruled_by(&mut *self.db.connection().await?, caller, id).await?;
        let mut tx = self.db.begin().await?;
        let row = TournamentRow::lock(&mut tx, id).await?;
        if row.status != TournamentStatus::Failed {
            return Err(Error::Conflict(cause!(
                "nothing-failed",
                "this tournament has no failed match to retry"
            )));
        }
        let query = sqlx::query("UPDATE tournaments SET status = 'running' WHERE id = $1");
        query.bind(id).execute(&mut *tx).await?;
        revive(&mut tx, MatchKind::Tournament, id, None).await?;
        announce(&mut tx, row.changed()).await?;
        tx.commit().await?;
        Ok(())
    }
}
