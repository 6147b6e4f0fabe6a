//! Writing a claim's results, in one transaction and a fixed number of statements.

use sqlx::PgConnection;
use stallmanite_ground::changes::{announce, announce_to_admins};
use stallmanite_types::{Change, Error, MatchKind, Result};

use super::claim::Claim;
use super::play::{PlayedGame, PlayedMatch};
use crate::Matches;

/// Records those of the matches that are still in the queue, and returns their number of games.
pub(super) async fn record(
    matches: &Matches,
    claim: &Claim,
    played: &[PlayedMatch],
) -> Result<usize> {
    let mut tx = matches.db.begin().await?;
    let open: Vec<i64> =
        sqlx::query_scalar("DELETE FROM queue WHERE match_id = ANY($1) RETURNING match_id")
            .bind(column(played, |each| each.id))
            .fetch_all(&mut *tx)
            .await?;
    let played: Vec<&PlayedMatch> = played.iter().filter(|each| open.contains(&each.id)).collect();
    if played.is_empty() {
        return Ok(0);
    }
    let games: Vec<&PlayedGame> = played.iter().flat_map(|each| &each.games).collect();
    let (first, kind) = (&claim.matches[0], claim.lane.lane.kind);
    insert_games(&mut tx, first.contest_id, &played, &games).await?;
    record_crashes(&mut tx, &played).await?;

    // The rows that other workers want too come last. A reveal also goes tournament, then matches.
    let mut revision: Option<i64> = None;
    if let Some(id) = first.tournament_id {
        let query = sqlx::query_scalar(
            "UPDATE tournaments SET games_done = games_done + $2, matches_open = matches_open - $3,
                                    revision = revision + 1
             WHERE id = $1 RETURNING revision",
        );
        let query = query.bind(id).bind(games.len() as i64).bind(played.len() as i32);
        revision = query.fetch_optional(&mut *tx).await?;
    }
    let results = played.iter().map(|each| serde_json::to_string(&each.result));
    let shown: bool = sqlx::query_scalar(
        "WITH done AS (
             UPDATE matches m SET result = new.result::json, finished_at = now(), revision = $3
             FROM unnest($1::bigint[], $2::text[]) AS new (id, result)
             WHERE m.id = new.id AND m.id = ANY($1) RETURNING hidden, cardinality(game_ids) AS games),
         counted AS (
             UPDATE tournaments SET games_hidden = games_hidden + hidden.games
             FROM (SELECT sum(games) AS games FROM done WHERE hidden) hidden
             WHERE id = $4 AND hidden.games > 0)
         SELECT EXISTS (SELECT FROM done WHERE NOT hidden)",
    )
    .bind(column(&played, |each| each.id))
    .bind(results.collect::<Result<Vec<_>, _>>().map_err(Error::internal)?)
    .bind(revision)
    .bind(first.tournament_id)
    .fetch_one(&mut *tx)
    .await?;
    let is_trial = kind == MatchKind::Trial;
    let bench_changed = is_trial && record_trial(&mut tx, &first.version_ids, played[0]).await?;
    sqlx::query(
        "UPDATE contest_counters SET log_bytes = log_bytes + $2,
             board_revision = board_revision + $5::int,
             refit_asked = refit_asked + $3::int, ladder_asked = ladder_asked + $4::int
         WHERE contest_id = $1",
    )
    .bind(first.contest_id)
    .bind(games.iter().map(|game| game.journals.len() as i64).sum::<i64>())
    .bind(shown && !kind.is_urgent())
    .bind(kind == MatchKind::Ladder || is_trial)
    .bind(bench_changed)
    .execute(&mut *tx)
    .await?;

    let contest = first.slug.clone();
    if bench_changed {
        announce(&mut tx, Change::Leaderboard { contest: contest.clone() }).await?;
    }
    match first.tournament_id {
        Some(id) if shown => announce(&mut tx, Change::Tournament { contest, id }).await?,
        Some(id) => announce_to_admins(&mut tx, Change::Tournament { contest, id }).await?,
        None if kind == MatchKind::Ladder => {}
        None => announce(&mut tx, Change::Match { contest, id: first.id }).await?,
    }
    announce(&mut tx, Change::Queue).await?;
    tx.commit().await?;

    // Metrics are public, and a count of hidden games would tell of their results.
    let was_hidden = |id| claim.matches.iter().any(|each| each.id == id && each.hidden);
    let played: Vec<_> = played.into_iter().filter(|each| !was_hidden(each.id)).collect();
    // So would a package's name tell of a private contest.
    let game = if first.ruleset.package.is_some() { "package" } else { &first.ruleset.game };
    let (game, kind) = (game.to_owned(), kind.name());
    metrics::counter!("stallmanite_games_total", "game" => game, "kind" => kind)
        .increment(played.iter().map(|each| each.games.len() as u64).sum());
    for (reason, &turns) in
        played.iter().flat_map(|each| &each.result.bots).flat_map(|bot| &bot.lost)
    {
        metrics::counter!("stallmanite_lost_turns_total", "reason" => reason.clone())
            .increment(turns);
    }
    Ok(games.len())
}

/// Notes what a trial showed of its version. True if that benched it, or let it back.
async fn record_trial(
    db: &mut PgConnection,
    version_ids: &[i64],
    trial: &PlayedMatch,
) -> Result<bool> {
    let query = sqlx::query_scalar(
        "UPDATE versions v SET benched = $2, trial_fuel = $3 FROM versions before
         WHERE v.id = $1 AND before.id = $1 RETURNING before.benched <> $2",
    );
    let query = query.bind(version_ids[0]).bind(trial.result.bots[0].lost_nearly_all());
    Ok(query.bind(trial.first_fuel.cast_signed()).fetch_optional(db).await? == Some(true))
}

async fn record_crashes(db: &mut PgConnection, played: &[&PlayedMatch]) -> Result<()> {
    let crashes: Vec<_> = played.iter().flat_map(|each| &each.crashes).collect();
    if crashes.is_empty() {
        return Ok(());
    }
    // In one order, so that two workers cannot deadlock.
    let query = sqlx::query(
        "INSERT INTO crashes AS old
         SELECT DISTINCT ON (version_id, ruleset_id) version_id, ruleset_id, game_id, report,
                count(*) OVER (PARTITION BY version_id, ruleset_id)
         FROM jsonb_to_recordset($1) AS new (version_id bigint, game_id bigint, report text)
         JOIN games g ON g.id = game_id JOIN matches m ON m.id = g.match_id ORDER BY 1, 2, 3
         ON CONFLICT (version_id, ruleset_id) DO UPDATE SET games = old.games + excluded.games",
    );
    query.bind(sqlx::types::Json(crashes)).execute(db).await?;
    Ok(())
}

fn column<'a, T, U>(rows: &'a [T], cell: impl Fn(&'a T) -> U) -> Vec<U> {
    rows.iter().map(cell).collect()
}

async fn insert_games(
    db: &mut PgConnection,
    contest_id: i64,
    played: &[&PlayedMatch],
    games: &[&PlayedGame],
) -> Result<()> {
    let match_ids = |times: fn(&PlayedMatch) -> usize| -> Vec<i64> {
        played.iter().flat_map(|each| std::iter::repeat_n(each.id, times(each))).collect()
    };
    sqlx::query(
        "WITH logs AS (INSERT INTO journals SELECT $6, unnest($1::bigint[]), unnest($7::bytea[])),
              seen AS (INSERT INTO appearances SELECT unnest($8::bigint[]), unnest($9::bigint[]))
         INSERT INTO games SELECT unnest($1::bigint[]), unnest($2::bigint[]), unnest($3::boolean[]),
                                  unnest($4::text[]), unnest($5::bytea[])",
    )
    .bind(column(games, |game| game.id))
    .bind(match_ids(|each| each.games.len()))
    .bind(column(games, |game| game.flagged))
    .bind(column(games, |game| game.outcome.as_str()))
    .bind(column(games, |game| game.replay.as_slice()))
    .bind(contest_id)
    .bind(column(games, |game| game.journals.as_slice()))
    .bind(played.iter().flat_map(|each| each.bot_ids.clone()).collect::<Vec<_>>())
    .bind(match_ids(|each| each.bot_ids.len()))
    .execute(db)
    .await?;
    Ok(())
}
