//! Matches and their games, as they are read back.

mod challenge;
mod downloads;
mod journals;
mod lost_turns;
pub(crate) mod rereading;
mod result;

use crate::playing::Place;
use std::collections::HashMap;

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_entries::bots::Entrant;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::Ruleset;
use stallmanite_referee::{Description, Lineup};
use stallmanite_types::{Error, Game, Match, MatchKind, MatchStatus, Result};

use crate::Matches;
pub(crate) use journals::JournalPacker;
pub(crate) use result::stopped_after;
pub use result::{MatchResult, TRIED_TURNS};

#[derive(sqlx::FromRow)]
pub struct MatchRow {
    pub id: i64,
    pub contest_id: i64,
    pub ruleset_id: i64,
    pub slug: String,
    pub kind: MatchKind,
    pub status: MatchStatus,
    pub tournament_id: Option<i64>,
    pub round: Option<i32>,
    pub hidden: bool,
    /// That of its first bot.
    entry_id: i64,
    pub version_ids: Vec<i64>,
    pub game_ids: Vec<i64>,
    pub result: Option<Json<MatchResult>>,
    pub finished_at: Option<DateTime<Utc>>,
}

/// How the bots of a match are seated in each of its games.
pub(crate) fn lineups(game: &Description, kind: MatchKind, bots: usize) -> Vec<Lineup> {
    match kind {
        MatchKind::Trial => vec![game.deal(bots)],
        _ => game.lineups(bots),
    }
}

impl MatchRow {
    fn lineup(&self, game: &Description, game_id: i64) -> Lineup {
        let mut all = self.game_ids.iter().zip(lineups(game, self.kind, self.version_ids.len()));
        all.find(|&(&id, _)| id == game_id).map(|(_, it)| it).unwrap_or_default()
    }

    pub async fn by_id(db: &mut PgConnection, ids: &[i64]) -> Result<HashMap<i64, Self>> {
        let query = sqlx::query_as(
            "SELECT m.*, c.slug, CASE
                 WHEN m.result IS NOT NULL THEN 'finished'
                 WHEN q.match_id IS NULL THEN 'cancelled'
                 WHEN q.failed THEN 'failed'
                 WHEN EXISTS (SELECT FROM graphile_worker.jobs j
                              WHERE j.id = q.job AND locked_at IS NOT NULL) THEN 'running'
                 ELSE 'queued' END AS status,
                 (SELECT entry_id FROM versions v JOIN bots b ON b.id = bot_id
                  WHERE v.id = m.version_ids[1])
             FROM matches m JOIN contests c ON c.id = m.contest_id
             LEFT JOIN queue q ON q.match_id = m.id WHERE m.id = ANY($1)",
        );
        let rows: Vec<Self> = query.bind(ids).fetch_all(db).await?;
        Ok(rows.into_iter().map(|row| (row.id, row)).collect())
    }

    /// A match that the caller may not see is like a `thing` that does not exist.
    pub async fn visible(
        db: &mut PgConnection,
        caller: &Caller,
        id: i64,
        thing: &'static str,
    ) -> Result<(Self, Access)> {
        let row = Self::by_id(db, &[id]).await?.remove(&id).ok_or(Error::NotFound(thing))?;
        let contest = Access::through(db, caller, &row.slug, thing).await?;
        let shown = contest.sees_match(row.kind, row.hidden, row.entry_id);
        if shown { Ok((row, contest)) } else { Err(Error::NotFound(thing)) }
    }

    async fn of_game(
        db: &mut PgConnection,
        caller: &Caller,
        game_id: i64,
    ) -> Result<(Self, Access)> {
        let query = sqlx::query_scalar("SELECT match_id FROM games WHERE id = $1");
        let id =
            query.bind(game_id).fetch_optional(&mut *db).await?.ok_or(Error::NotFound("game"))?;
        Self::visible(db, caller, id, "game").await
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Outcome {
    pub game: String,
    pub seed: u64,
    pub winner: Option<String>,
    pub seats: Vec<stallmanite_types::Seat>,
    #[serde(flatten)]
    pub details: std::collections::BTreeMap<String, serde_json::Value>,
}

/// Reads games, each given with its match, in the order given.
pub async fn read(
    db: &mut PgConnection,
    contest: &Access,
    wanted: &[(&MatchRow, i64)],
) -> Result<Vec<Game>> {
    let version_ids: Vec<i64> =
        wanted.iter().flat_map(|(row, _)| row.version_ids.clone()).collect();
    let entrants = Entrant::by_id(db, &version_ids).await?;
    let rules = Ruleset::games(db, wanted.iter().map(|(row, _)| row.ruleset_id).collect()).await?;
    let rows: Vec<(bool, String)> = sqlx::query_as(
        "SELECT flagged, outcome FROM unnest($1::bigint[]) WITH ORDINALITY AS wanted (id, place)
         JOIN games USING (id) ORDER BY place",
    )
    .bind(wanted.iter().map(|&(_, id)| id).collect::<Vec<_>>())
    .fetch_all(db)
    .await?;
    let game = |(&(row, id), (flagged, outcome)): (&(&MatchRow, i64), (bool, String))| {
        let mut outcome: Outcome = serde_json::from_str(&outcome).map_err(Error::internal)?;
        let rules = &rules[&row.ruleset_id];
        if let Some(sha256) = rules.sha256() {
            outcome.details.insert("package".into(), sha256.to_string().into());
        }
        // By place, not by name: the outcome has the names that the bots had then.
        let seated = row.lineup(rules, id);
        for (seat, bot) in outcome.seats.iter_mut().zip(seated.into_iter().flatten()) {
            let entrant = &entrants[&row.version_ids[bot]];
            seat.bot.clone_from(&entrant.bot);
            seat.owner.clone_from(&entrant.owner);
            seat.version = entrant.version;
            seat.withdrawn = entrant.withdrawn;
            contest.veil(entrant.entry_id, entrant.public_login, &mut seat.owner);
            seat.logs_readable = contest.acts_for(entrant.entry_id);
        }
        Ok(Game {
            id,
            game: outcome.game,
            seed: outcome.seed,
            winner: outcome.winner,
            seats: outcome.seats,
            contest: row.slug.clone(),
            kind: row.kind,
            match_id: row.id,
            tournament_id: row.tournament_id,
            round: row.round,
            played_at: row.finished_at.unwrap_or_default(),
            flagged,
            details: outcome.details,
        })
    };
    wanted.iter().zip(rows).map(game).collect()
}

async fn read_one(
    db: &mut PgConnection,
    contest: &Access,
    row: &MatchRow,
    id: i64,
) -> Result<Game> {
    read(db, contest, &[(row, id)]).await?.pop().ok_or(Error::NotFound("game"))
}

impl Matches {
    /// One game.
    pub async fn game(&self, caller: &Caller, id: i64) -> Result<Game> {
        let mut db = self.db.connection().await?;
        let (row, contest) = MatchRow::of_game(&mut db, caller, id).await?;
        read_one(&mut db, &contest, &row, id).await
    }

    /// A game's replay: the file that `verify` and `view` read.
    pub async fn replay(&self, caller: &Caller, id: i64) -> Result<Vec<u8>> {
        let mut db = self.db.connection().await?;
        let (row, contest) = MatchRow::of_game(&mut db, caller, id).await?;
        let query = sqlx::query_as(
            "SELECT replay, ARRAY(SELECT CASE WHEN EXISTS (SELECT FROM users WHERE login = lower(seat ->> 'bot')
                                                           AND NOT public_login) THEN seat ->> 'bot' END
                                  FROM json_array_elements(outcome::json -> 'seats') seat)
             FROM games WHERE id = $1",
);
        let (bytes, logins): (Vec<u8>, Vec<Option<String>>) =
            query.bind(id).fetch_one(&mut *db).await?;
        if logins.iter().all(Option::is_none) {
            return Ok(bytes);
        }
        // A bot that was named after a private login, and has since been renamed, must not give it away.
        let seats = read_one(&mut db, &contest, &row, id).await?.seats;
        drop(db);
        let names: HashMap<_, _> = logins
            .into_iter()
            .zip(seats)
            .filter_map(|(login, seat)| Some((login?, seat.bot)))
            .collect();
        let mut replay = self.people.read_replay(&bytes).await?.map_err(Error::internal)?;
        replay.rename_bots(|name| names.get(name).cloned());
        Ok(replay.to_bytes())
    }

    /// One match, with its games once it is finished.
    pub async fn match_(&self, caller: &Caller, id: i64) -> Result<Match> {
        let mut db = self.db.connection().await?;
        let (row, contest) = MatchRow::visible(&mut db, caller, id, "match").await?;
        let entrants = Entrant::seen_by(&mut db, &contest, &row.version_ids).await?;
        let (mut results, mut games) = (Vec::new(), Vec::new());
        let mut bots: Vec<String> = entrants.iter().map(|entrant| entrant.bot.clone()).collect();
        if let Some(result) = &row.result {
            let lines = result.tally().standings();
            results.extend(lines.iter().map(|line| entrants[line.bot].standing(line)));
            bots = results.iter().map(|line| line.bot.clone()).collect();
            let wanted: Vec<_> = row.game_ids.iter().map(|&id| (&row, id)).collect();
            games = read(&mut db, &contest, &wanted).await?;
        }
        let place = Place::of(&mut db, Some(id), None).await?;
        let is_own = |place: &Place| caller.user().is_ok_and(|user| user.id == place.payer_id);
        let may_cancel = place.as_ref().is_some_and(|place| contest.is_staff() || is_own(place));
        Ok(Match {
            cancellable: row.kind == MatchKind::Challenge && row.status.is_open() && may_cancel,
            waiting: place.and_then(|place| place.wait(row.status == MatchStatus::Running)),
            id,
            contest: row.slug,
            kind: row.kind,
            status: row.status,
            tournament_id: row.tournament_id,
            round: row.round,
            bots,
            results,
            games_total: row.game_ids.len() as u32,
            void: row.game_ids.is_empty(),
            games,
            disqualified: Entrant::disqualified(&entrants),
        })
    }
}
