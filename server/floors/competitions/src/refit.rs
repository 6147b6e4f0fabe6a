//! One pass over a contest's ranked matches gives its ratings, lost turns and head-to-heads.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use futures_util::TryStreamExt;
use serde::Serialize;
use sqlx::PgConnection;
use stallmanite_entries::bots::Field;
use stallmanite_formats::{Rating, RatingFit};
use stallmanite_ground::changes::announce;
use stallmanite_ground::connections::keeping_alive;
use stallmanite_ground::locks::Lock;
use stallmanite_ground::threads::blocking;
use stallmanite_matches::games::MatchResult;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Change, Error, HeadToHead, Result};

use crate::Competitions;

const OPPONENTS_SHOWN: usize = 50;
/// A contest rests so many times as long as its last fit took, which leaves the cores to games.
const REST_FACTOR: u32 = 12;
const LEAST_REST: Duration = Duration::from_millis(400);
const MOST_REST: Duration = Duration::from_secs(30);

/// Versions go by their `original_id` here.
#[derive(Default)]
struct Records {
    originals: HashMap<i64, i64>,
    /// The active versions, with their bots' names.
    active: HashMap<i64, String>,
    fit: RatingFit<i64>,
    lost: HashMap<i64, BTreeMap<String, u64>>,
    /// Wins, ties and losses of the first of two active versions.
    duels: HashMap<i64, HashMap<i64, [u32; 3]>>,
}

#[derive(Serialize)]
struct Row {
    original_id: i64,
    rating: f64,
    low: f64,
    high: f64,
    games: u64,
    mean_score: f64,
    provisional: bool,
    close_to_next: bool,
    lost_reasons: BTreeMap<String, u64>,
    head_to_head: Vec<HeadToHead>,
}

impl Competitions {
    /// Refits the contests that have new results and have had their rest.
    pub async fn refit_due(&self) -> Result<()> {
        let due = sqlx::query_scalar(
            "SELECT slug FROM contests JOIN contest_counters ON contest_id = id
             WHERE refit_asked > refit_done AND refit_after < now() AND carry_from IS NULL",
        );
        let slugs: Vec<String> = due.fetch_all(&mut *self.db.connection().await?).await?;
        stallmanite_ground::jobs::each(slugs, |slug| async move { self.refit(&slug, true).await })
            .await
    }

    /// Brings a contest's ratings up to date. With `at_leisure`, not if another process is at it.
    pub(crate) async fn refit(&self, slug: &str, at_leisure: bool) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let contest_id = ContestRow::unguarded(&mut tx, slug).await?.id;
        if !at_leisure {
            Lock::Ratings.wait(&mut tx, contest_id).await?;
        } else if !Lock::Ratings.try_take(&mut tx, contest_id).await? {
            return Ok(());
        }
        // Whatever commits after this reading asks again, so the rest needs no snapshot.
        let asked = sqlx::query_scalar(
            "SELECT refit_asked FROM contest_counters
             WHERE contest_id = $1 AND refit_asked > refit_done AND carry_from IS NULL",
        );
        let asked: Option<i64> = asked.bind(contest_id).fetch_optional(&mut *tx).await?;
        let Some(asked) = asked else { return Ok(()) };
        let started = Instant::now();
        let contest = ContestRow::unguarded(&mut tx, slug).await?;
        let (records, games) = read(&mut tx, &contest).await?;
        let fit = blocking(move || serde_json::to_string(&records.rows()));
        let rows = keeping_alive(&mut tx, fit).await?;

        let old = sqlx::query("DELETE FROM ratings WHERE contest_id = $1");
        old.bind(contest_id).execute(&mut *tx).await?;
        sqlx::query(
            "INSERT INTO ratings SELECT original_id, $1, rating, low, high, games, mean_score,
                                        provisional, close_to_next, lost_reasons, head_to_head
             FROM json_populate_recordset(NULL::ratings, $2::json)",
        )
        .bind(contest_id)
        .bind(rows.map_err(Error::internal)?)
        .execute(&mut *tx)
        .await?;
        sqlx::query(
            "UPDATE contest_counters SET refit_done = $2, ranked_games = $3,
                 board_revision = board_revision + 1,
                 refit_after = clock_timestamp() + make_interval(secs => $4)
             WHERE contest_id = $1",
        )
        .bind(contest_id)
        .bind(asked)
        .bind(games)
        .bind((started.elapsed() * REST_FACTOR).clamp(LEAST_REST, MOST_REST).as_secs_f64())
        .execute(&mut *tx)
        .await?;
        announce(&mut tx, Change::Leaderboard { contest: contest.slug }).await?;
        metrics::histogram!("stallmanite_refit_seconds").record(started.elapsed());
        Ok(tx.commit().await?)
    }
}

/// Also gives the number of games read.
async fn read(db: &mut PgConnection, contest: &ContestRow) -> Result<(Records, i64)> {
    let active = Field::active(db, contest).await?.eligible();
    let originals = sqlx::query_as::<_, (i64, i64)>(
        "SELECT v.id, v.original_id FROM versions v JOIN bots b ON b.id = v.bot_id
         WHERE b.contest_id = $1",
    );
    let mut records = Records {
        originals: originals.bind(contest.id).fetch(&mut *db).try_collect().await?,
        active: active.into_iter().map(|entrant| (entrant.original_id, entrant.bot)).collect(),
        ..Records::default()
    };
    let mut chunks = sqlx::query_as::<_, (Vec<i64>, String)>(
        "SELECT version_ids, result::text FROM matches
         WHERE contest_id = $1 AND result IS NOT NULL AND NOT hidden AND game_ids <> '{}'
           AND kind IN ('ladder', 'tournament')
           AND (ruleset_id = $2 OR id IN (SELECT match_id FROM carried_matches
                                          WHERE contest_id = $1 AND ruleset_id = $2))",
    )
    .bind(contest.id)
    .bind(contest.ruleset.id)
    .fetch(db)
    .try_chunks(500);
    let mut games = 0;
    while let Some(chunk) = chunks.try_next().await.map_err(|error| error.1)? {
        let add = move || -> serde_json::Result<_> {
            for (version_ids, result) in chunk {
                games += records.add(&version_ids, &serde_json::from_str(&result)?);
            }
            Ok((records, games))
        };
        (records, games) = blocking(add).await?.map_err(Error::internal)?;
    }
    Ok((records, games))
}

impl Records {
    /// Gives the number of games added.
    fn add(&mut self, version_ids: &[i64], result: &MatchResult) -> i64 {
        let originals = version_ids.iter().map(|id| self.originals.get(id).copied());
        // A version that is newer than this fit waits for the next.
        let Some(table) = originals.collect::<Option<Vec<i64>>>() else { return 0 };
        let tally = result.tally();
        self.fit.add(&table, &tally);
        for (&version, own) in table.iter().zip(&result.bots) {
            for (reason, turns) in &own.lost {
                *self.lost.entry(version).or_default().entry(reason.clone()).or_default() += turns;
            }
        }
        let active =
            || table.iter().zip(&result.bots).filter(|(id, _)| self.active.contains_key(id));
        for (&version, own) in active() {
            let duels = self.duels.entry(version).or_default();
            for (&opponent, other) in active().filter(|&(&id, _)| id != version) {
                let duel = duels.entry(opponent).or_default();
                for (own, other) in own.ranks.iter().zip(&other.ranks) {
                    duel[usize::from(own >= other) + usize::from(own > other)] += 1;
                }
            }
        }
        tally.games().into()
    }

    fn rows(mut self) -> Vec<Row> {
        // Only the active versions that have played: the others are not anyone's neighbour.
        let ratings = self.fit.rate(&self.duels.keys().copied().collect::<Vec<_>>());
        let places: HashMap<i64, usize> =
            ratings.board.iter().enumerate().map(|(place, line)| (line.version, place)).collect();
        let row = |line: &Rating<i64>| {
            let mut duels = Vec::from_iter(self.duels.remove(&line.version).unwrap_or_default());
            duels.sort_by_cached_key(|(id, duel)| (Reverse(duel.iter().sum::<u32>()), places[id]));
            duels.truncate(OPPONENTS_SHOWN);
            duels.sort_by_key(|(id, _)| places[id]);
            let head_to_head = |(id, duel): (i64, [u32; 3])| {
                let [wins, ties, losses] = duel.map(i64::from);
                HeadToHead { opponent: self.active[&id].clone(), wins, ties, losses }
            };
            Row {
                original_id: line.version,
                rating: line.rating,
                low: line.low,
                high: line.high,
                games: line.games,
                mean_score: line.mean_score,
                provisional: line.provisional.is_some(),
                close_to_next: line.close_to_next,
                lost_reasons: self.lost.remove(&line.version).unwrap_or_default(),
                head_to_head: duels.into_iter().map(head_to_head).collect(),
            }
        };
        ratings.board.iter().chain(&ratings.retired).map(row).collect()
    }
}
