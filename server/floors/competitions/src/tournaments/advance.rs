//! Moving a tournament on, each time its scheduled matches have all been played.

use sqlx::PgConnection;
use stallmanite_formats::{self as formats, Leg, Pairing};
use stallmanite_ground::changes::{announce, announce_to_admins};
use stallmanite_ground::connections::keeping_alive;
use stallmanite_ground::jobs::each;
use stallmanite_ground::queue::{self, Batch, IdBlock, Lane, NewMatch, TournamentLeg};
use stallmanite_ground::threads::blocking;
use stallmanite_types::{Error, MatchKind, Result, TournamentStatus};

use super::TournamentRow;
use super::history::catch_up;
use crate::Competitions;

/// Rows written by one statement, which bounds the memory that a huge round takes.
const CHUNK: usize = 2000;

/// What follows from the results so far. With no legs, the tournament is over.
struct Step {
    new: Vec<formats::Meeting>,
    legs: Vec<(Pairing, Leg)>,
    games_total: u64,
}

fn step(tournament: &formats::Tournament, meetings: &[formats::Meeting]) -> Step {
    let new = tournament.next_pairings(meetings);
    // A new round follows only when no leg is due.
    let earlier = if new.is_empty() { meetings } else { &[] };
    let new: Vec<_> = new.into_iter().map(formats::Meeting::new).collect();
    let mut legs = Vec::new();
    for each in earlier.iter().chain(&new) {
        legs.extend(tournament.legs_due(each).into_iter().map(|leg| (each.pairing.clone(), leg)));
    }
    Step { games_total: tournament.games_total(meetings), new, legs }
}

impl Competitions {
    pub async fn advance_due(&self) -> Result<()> {
        self.histories.forget_unused();
        let due = "SELECT id FROM tournaments WHERE status = 'running' AND matches_open = 0";
        let ids = sqlx::query_scalar(due).fetch_all(&mut *self.db.connection().await?).await?;
        let advanced = each(ids, |id| self.advance(id)).await;
        advanced.and(self.store_standings().await)
    }

    async fn advance(&self, id: i64) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let row = TournamentRow::lock(&mut tx, id).await?;
        if row.status != TournamentStatus::Running || row.matches_open > 0 {
            return Ok(());
        }
        if row.awaited.is_some() {
            self.await_entrants(&mut tx, &row).await?;
            return Ok(tx.commit().await?);
        }
        let mut kept = keeping_alive(&mut tx, async { Ok(self.histories.hold(id).await) }).await?;
        if kept.history.is_behind(&row) {
            let news = kept.history.news(&mut tx, id).await?;
            kept = keeping_alive(&mut tx, catch_up(kept, &row, news)).await?;
        }
        let (format, history) = (row.format(), kept.history.clone());
        drop(kept);
        let step = blocking(move || step(&format, &history.meetings));
        let step = keeping_alive(&mut tx, step).await?;
        let finished = step.legs.is_empty();
        if finished {
            // Whoever sees it finished finds its games in the ratings.
            keeping_alive(&mut tx, self.refit(&row.slug, false)).await?;
            tracing::info!(tournament_id = id, "tournament finished");
        }
        let mut ids = match (row.next_match_id, row.next_game_id, row.ids_left) {
            (Some(next_match_id), Some(next_game_id), Some(left)) => {
                Some(IdBlock { next_match_id, next_game_id, left })
            }
            _ if row.revealed_rounds.is_some() && !finished => {
                Some(keeping_alive(&mut tx, IdBlock::reserve(&self.db, row.games_bound)).await?)
            }
            _ => None,
        };
        store(&mut tx, &row, &step, &mut ids).await?;
        sqlx::query(
            "UPDATE tournaments SET matches_open = $2, revision = revision + 1,
                 next_match_id = $5, next_game_id = $6, ids_left = $7,
                 games_total = CASE WHEN $4 THEN games_done ELSE $3 END,
                 status = CASE WHEN $4 THEN 'finished' ELSE status END,
                 ended_at = CASE WHEN $4 THEN clock_timestamp() END
             WHERE id = $1",
        )
        .bind(id)
        .bind(step.legs.len() as i32)
        .bind(step.games_total as i64)
        .bind(finished)
        .bind(ids.map(|ids| ids.next_match_id))
        .bind(ids.map(|ids| ids.next_game_id))
        .bind(ids.map(|ids| ids.left))
        .execute(&mut *tx)
        .await?;
        super::lift_spent_cover(&mut tx, id).await?;
        let first_round = step.legs.iter().map(|(pairing, _)| pairing.round).min();
        if first_round.is_some_and(|round| row.hides(round)) {
            announce_to_admins(&mut tx, row.changed()).await?;
        } else {
            announce(&mut tx, row.changed()).await?;
        }
        Ok(tx.commit().await?)
    }
}

impl TournamentRow {
    fn hides(&self, round: u32) -> bool {
        self.revealed_rounds.is_some_and(|revealed| round.cast_signed() > revealed)
    }
}

async fn store(
    db: &mut PgConnection,
    row: &TournamentRow,
    step: &Step,
    ids: &mut Option<IdBlock>,
) -> Result<()> {
    for chunk in step.new.chunks(CHUNK) {
        let pairings: Vec<&Pairing> = chunk.iter().map(|each| &each.pairing).collect();
        sqlx::query(
            "INSERT INTO pairings SELECT $1, (p->>'round')::int, (p->>'table')::int, p
             FROM json_array_elements($2::json) p",
        )
        .bind(row.id)
        .bind(serde_json::to_string(&pairings).map_err(Error::internal)?)
        .execute(&mut *db)
        .await?;
    }
    let (game, format) = (row.ruleset.game()?, row.format());
    let (contest_id, kind, engine) = (row.contest_id, MatchKind::Tournament, row.engine.clone());
    let lane = Lane { contest_id, kind, payer_id: row.id, engine, is_late: false };
    let batch = Batch { ruleset_id: row.ruleset.id, lane };
    let mut new_match = |(pairing, leg): &(Pairing, Leg)| {
        let &Pairing { round, table, .. } = pairing;
        let bots = format.seating(pairing, leg.number);
        let games = super::leg_games(&game, bots.len(), row.games_per_match);
        let ids = ids.as_mut().and_then(|block| block.take(games));
        NewMatch {
            version_ids: bots.iter().map(|&bot| row.entrants[bot]).collect(),
            seed: leg.seed,
            games,
            leg: Some(TournamentLeg {
                round,
                table,
                number: leg.number,
                hidden: row.hides(round),
                ids,
            }),
        }
    };
    for chunk in step.legs.chunks(CHUNK) {
        queue::schedule(db, &batch, &chunk.iter().map(&mut new_match).collect::<Vec<_>>()).await?;
    }
    Ok(())
}
