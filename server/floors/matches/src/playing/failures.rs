//! Matches that have no result, and will get none until staff act.

use sqlx::PgConnection;
use stallmanite_ground::changes::announce;
use stallmanite_ground::queue::wake;
use stallmanite_types::{Change, MatchKind, Result};

/// Work fails for good when it has been started this often without a result.
pub(super) const MOST_STARTS: i16 = 3;

/// Why a match has no result.
pub(super) struct Failure {
    pub match_id: i64,
    pub error: String,
    /// Its package's rules failed, and would again. Otherwise the host did.
    pub is_the_games: bool,
}

impl Failure {
    pub fn of_host(match_id: i64, error: String) -> Self {
        Self { match_id, error, is_the_games: false }
    }
}

/// Marks a match as failed, and its tournament with it. The lane goes on without it.
pub(super) async fn give_up(db: &mut PgConnection, match_id: i64, error: &str) -> Result<()> {
    let found: Option<(String, Option<i64>)> = sqlx::query_as(
        "UPDATE queue SET failed = true, job = NULL, error = $2
         FROM matches m JOIN contests c ON c.id = m.contest_id WHERE match_id = $1 AND m.id = $1
         RETURNING c.slug, m.tournament_id",
    )
    .bind(match_id)
    .bind(error.replace('\0', " "))
    .fetch_optional(&mut *db)
    .await?;
    let Some((contest, tournament_id)) = found else { return Ok(()) };
    let query = "UPDATE tournaments SET status = 'failed' WHERE id = $1 AND status = 'running'";
    sqlx::query(query).bind(tournament_id).execute(&mut *db).await?;
    // A version waits for its trial before it joins the ladder.
    let query = "UPDATE contest_counters SET ladder_asked = ladder_asked + 1 FROM matches m
                 WHERE m.id = $1 AND m.kind = 'trial' AND contest_counters.contest_id = m.contest_id";
    sqlx::query(query).bind(match_id).execute(&mut *db).await?;
    tracing::error!(
        match_id,
        tournament_id,
        error,
        "a match failed for good; an admin can retry it"
    );
    metrics::counter!("stallmanite_failed_matches_total").increment(1);
    let change = match tournament_id {
        Some(id) => Change::Tournament { contest, id },
        None => Change::Match { contest, id: match_id },
    };
    announce(db, change).await?;
    announce(db, Change::Queue).await
}

/// Gives their starts back to a payer's failed matches of one kind, or to `only` one of them.
pub async fn revive(
    db: &mut PgConnection,
    kind: MatchKind,
    payer_id: i64,
    only: Option<i64>,
) -> Result<()> {
    let lanes = sqlx::query_scalar(
        "WITH own AS (SELECT id FROM lanes WHERE (payer_id, kind) = ($1, $2)),
         revived AS (
             UPDATE queue SET failed = false, tried_alone = false, error = NULL, queued_at = now()
             WHERE lane_id IN (TABLE own) AND failed AND coalesce(match_id = $3, true))
         SELECT id FROM own ORDER BY id",
    );
    for lane_id in lanes.bind(payer_id).bind(kind).bind(only).fetch_all(&mut *db).await? {
        wake(db, lane_id).await?;
    }
    announce(db, Change::Queue).await
}

/// The first 100 failed matches, of one contest or of all.
pub async fn failures(
    db: &mut PgConnection,
    contest_id: Option<i64>,
) -> Result<Vec<stallmanite_types::Failure>> {
    let query = sqlx::query_as(
        "SELECT match_id, c.slug AS contest, kind, tournament_id, $2::int AS starts, coalesce(error, '') AS error,
                ARRAY(SELECT b.name FROM versions v JOIN bots b ON b.id = v.bot_id
                      WHERE v.id = ANY(m.version_ids) ORDER BY b.name_key) AS bots
         FROM queue JOIN matches m ON m.id = match_id JOIN contests c ON c.id = m.contest_id
         WHERE failed AND coalesce(c.id = $1, true) ORDER BY match_id LIMIT 100",
    );
    Ok(query.bind(contest_id).bind(MOST_STARTS).fetch_all(db).await?)
}
