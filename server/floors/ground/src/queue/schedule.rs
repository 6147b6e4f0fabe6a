//! Putting work in the queue.

use serde::Serialize;
use sqlx::PgConnection;
use stallmanite_types::{Change, Error, MatchKind, Result};

use super::ids::{self, FirstIds};
use super::lane::Lane;
use crate::changes::announce;

/// What some new matches have in common.
pub struct Batch {
    pub ruleset_id: i64,
    pub lane: Lane,
}

#[derive(Serialize)]
pub struct NewMatch {
    pub version_ids: Vec<i64>,
    pub seed: u64,
    pub games: usize,
    #[serde(flatten)]
    pub leg: Option<TournamentLeg>,
}

#[derive(Serialize)]
pub struct TournamentLeg {
    pub round: u32,
    pub table: u32,
    pub number: u32,
    pub hidden: bool,
    /// Unless the sequences give them.
    #[serde(flatten)]
    pub ids: Option<FirstIds>,
}

/// Queues matches in the caller's transaction, in the order given, and returns their ids.
pub async fn schedule(
    db: &mut PgConnection,
    batch: &Batch,
    matches: &[NewMatch],
) -> Result<Vec<i64>> {
    ids::before_drawing(db, matches).await?;
    let (Lane { contest_id, kind, payer_id, .. }, mut lane) =
        (&batch.lane, batch.lane.open(db).await?);
    let ids = sqlx::query_scalar(
        "WITH new AS (
             INSERT INTO matches (id, contest_id, ruleset_id, kind, tournament_id, round,
                                  table_number, leg, hidden, seed, version_ids, game_ids)
             OVERRIDING SYSTEM VALUE
             SELECT coalesce(match_id, nextval('matches_id_seq')), $1, $2, $3, $4, round,
                    \"table\", number, coalesce(hidden, $7), seed, version_ids,
                    ARRAY(SELECT coalesce(first_game_id + n, nextval('game_ids'))
                          FROM generate_series(0, games - 1) n)
             FROM json_to_recordset($6::json) AS m (round int, \"table\" int, number int,
                 hidden boolean, seed bigint, version_ids bigint[], games int, match_id bigint,
                 first_game_id bigint)
             RETURNING id)
         INSERT INTO queue (match_id, lane_id) SELECT id, $5 FROM new RETURNING match_id",
    )
    .bind(contest_id)
    .bind(batch.ruleset_id)
    .bind(kind)
    .bind((*kind == MatchKind::Tournament).then_some(payer_id))
    .bind(lane.id)
    .bind(serde_json::to_string(matches).map_err(Error::internal)?)
    .bind(kind.is_private())
    .fetch_all(&mut *db)
    .await?;
    lane.wake(db).await?;
    announce(db, Change::Queue).await?;
    Ok(ids)
}

/// Queues a run in the caller's transaction.
pub async fn schedule_run(db: &mut PgConnection, lane: &Lane, run_id: i64) -> Result<()> {
    let mut lane = lane.open(db).await?;
    let query = sqlx::query("INSERT INTO queue (lane_id, run_id) VALUES ($1, $2)");
    query.bind(lane.id).bind(run_id).execute(&mut *db).await?;
    lane.wake(db).await
}
