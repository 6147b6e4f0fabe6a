//! Tournaments' pairings and results in memory, brought up to date by reading only what is new.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use sqlx::PgConnection;
use stallmanite_entries::bots::Entrant;
use stallmanite_formats::{self as formats, Pairing};
use stallmanite_ground::threads::blocking;
use stallmanite_matches::games::MatchResult;
use stallmanite_types::{Error, Result};
use tokio::sync::OwnedMutexGuard;

use super::TournamentRow;
use super::overview::Overview;

const MOST_KEPT: usize = 16;
const KEPT_FOR: Duration = Duration::from_secs(120);

/// A tournament's pairings by round and table, with their results so far. Hidden rounds are there too.
#[derive(Clone, Default)]
pub(super) struct History {
    /// `None` until it is first read.
    revision: Option<i64>,
    last_match_id: i64,
    pub meetings: Vec<formats::Meeting>,
    /// The stored matches of each pairing, in the order of its legs.
    pub match_ids: Vec<Vec<i64>>,
    /// For each entrant, the places of its pairings.
    pub by_bot: Vec<Vec<u32>>,
}

/// All that a process remembers of one tournament.
#[derive(Default)]
pub(super) struct Kept {
    pub history: Arc<History>,
    /// By the last round shown.
    pub overviews: HashMap<Option<i32>, Arc<Overview>>,
    /// As they were at a revision of the contest's leaderboard.
    pub entrants: Option<(i64, Vec<Entrant>)>,
}

pub(super) type Held = OwnedMutexGuard<Kept>;

struct Slot {
    used_at: Instant,
    kept: Arc<tokio::sync::Mutex<Kept>>,
}

/// Those of the tournaments that were lately read or advanced.
#[derive(Default)]
pub(crate) struct Histories(Mutex<HashMap<i64, Slot>>);

impl Histories {
    /// Readers take turns here, so that one does the work for all who wait.
    pub(super) async fn hold(&self, id: i64) -> Held {
        self.slot(id).lock_owned().await
    }

    fn slot(&self, id: i64) -> Arc<tokio::sync::Mutex<Kept>> {
        let (mut slots, used_at) = (self.slots(), Instant::now());
        if slots.len() >= MOST_KEPT
            && !slots.contains_key(&id)
            && let Some((&oldest, _)) = slots.iter().min_by_key(|(_, slot)| slot.used_at)
        {
            slots.remove(&oldest);
        }
        let slot = slots.entry(id).or_insert_with(|| Slot { used_at, kept: Arc::default() });
        slot.used_at = used_at;
        slot.kept.clone()
    }

    pub fn forget_unused(&self) {
        self.slots().retain(|_, slot| slot.used_at.elapsed() < KEPT_FOR);
    }

    fn slots(&self) -> MutexGuard<'_, HashMap<i64, Slot>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What the database has that a history lacks.
pub(super) struct News {
    revision: i64,
    pairings: Vec<String>,
    /// Each match's id, round, table, leg and result.
    legs: Vec<(i64, i32, i32, i32, Option<String>)>,
}

impl History {
    pub fn is_behind(&self, row: &TournamentRow) -> bool {
        self.revision < Some(row.revision)
    }

    /// The tournament must stand still in `db`: in a snapshot, or under its lock.
    pub async fn news(&self, db: &mut PgConnection, id: i64) -> Result<News> {
        let revision = sqlx::query_scalar("SELECT revision FROM tournaments WHERE id = $1");
        let revision = revision.bind(id).fetch_optional(&mut *db).await?;
        let pairings = sqlx::query_scalar(
            "SELECT pairing::text FROM pairings WHERE tournament_id = $1 AND round > $2
             ORDER BY round, table_number",
        );
        let last_round = self.meetings.last().map_or(0, |last| last.pairing.round.cast_signed());
        let legs = sqlx::query_as(
            "SELECT id, round, table_number, leg, result::text FROM matches
             WHERE tournament_id = $1 AND id > $2
             UNION ALL
             SELECT id, round, table_number, leg, result::text FROM matches
             WHERE tournament_id = $1 AND revision > $3",
        );
        let legs = legs.bind(id).bind(self.last_match_id).bind(self.revision);
        Ok(News {
            revision: revision.ok_or(Error::NotFound("tournament"))?,
            pairings: pairings.bind(id).bind(last_round).fetch_all(&mut *db).await?,
            legs: legs.fetch_all(db).await?,
        })
    }

    fn take_in(&mut self, format: &formats::Tournament, mut news: News) -> Result<()> {
        self.by_bot.resize(format.plan().entrants(), Vec::new());
        for pairing in news.pairings {
            let pairing: Pairing = serde_json::from_str(&pairing).map_err(Error::internal)?;
            pairing.bots.iter().for_each(|&bot| self.by_bot[bot].push(self.meetings.len() as u32));
            self.meetings.push(formats::Meeting::new(pairing));
            self.match_ids.push(Vec::new());
        }
        news.legs.sort_unstable_by_key(|&(id, ..)| id);
        for (id, round, table, leg, result) in news.legs {
            let key = (round.cast_unsigned(), table.cast_unsigned());
            let at = (self.meetings)
                .binary_search_by_key(&key, |each| (each.pairing.round, each.pairing.table))
                .map_err(|_| Error::internal(format!("match {id} has no pairing")))?;
            if id > self.last_match_id {
                self.last_match_id = id;
                self.match_ids[at].push(id);
            }
            if let Some(result) = result {
                let result: MatchResult = serde_json::from_str(&result).map_err(Error::internal)?;
                format.record(&mut self.meetings[at], leg.cast_unsigned(), &result.tally());
            }
        }
        self.revision = Some(news.revision);
        Ok(())
    }
}

/// If it fails, the history is read afresh next time.
pub(super) async fn catch_up(mut kept: Held, row: &TournamentRow, news: News) -> Result<Held> {
    let format = row.format();
    blocking(move || {
        kept.overviews.clear();
        let mut history = std::mem::take(&mut kept.history);
        Arc::make_mut(&mut history).take_in(&format, news)?;
        kept.history = history;
        Ok(kept)
    })
    .await?
}
