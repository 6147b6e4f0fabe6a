//! Checking a request for a tournament, and freezing its entrants.

use std::collections::HashMap;

use futures_util::TryStreamExt;
use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_cause::cause;
use stallmanite_formats::{self as formats, Plan, PlanError};
use stallmanite_referee::Game;

use crate::arena::blocking;
use crate::bots::{Entrant, Field};
use crate::caller::HOUSE_ID;
use crate::changes::announce;
use crate::contests::{ContestRow, engine};
use crate::{Arena, Caller, Error, NewTournament, Result, Started, TournamentStatus, chance, text};

const KEY: &str = "Idempotency-Key";

impl Arena {
    /// Starts a tournament, or for a dry run only counts its games. A request that is repeated
    /// with the same `idempotency_key` gets the first one's tournament. For admins.
    pub async fn start_tournament(
        &self,
        caller: &Caller,
        slug: &str,
        new: NewTournament,
        idempotency_key: Option<&str>,
    ) -> Result<Started> {
        caller.require_admin()?;
        let mut db = self.connection().await?;
        let contest = ContestRow::find(&mut db, slug).await?;
        let dry_run = new.dry_run == Some(true);
        let key = text::line(KEY, idempotency_key, 255)?.filter(|_| !dry_run);
        let request = fingerprint(&new)?;
        if let Some(started) = repeated(&mut db, &contest, key.as_deref(), &request).await? {
            return Ok(started);
        }
        let name = text::line("name", new.name.as_deref(), 200)?;
        let seed = chance::seed_unless(new.seed)?;
        let field = Field::handed_in(&mut db, &contest).await?;
        let entrants = match &new.bots {
            Some(names) => field.named(names)?,
            None => without_spare_house_bots(field.eligible()),
        };
        drop(db);
        let game = contest.ruleset.game()?;
        let (plan, games_per_match) = plan(game, &new, entrants.len()).await?;
        let games_total = plan.games_total() as i64;
        if dry_run {
            return Ok(Started { id: None, status: None, games_total });
        }

        let mut tx = self.begin().await?;
        let seeding = match new.bots {
            Some(_) => entrants.iter().map(|entrant| entrant.version_id).collect(),
            None => {
                by_rating(&mut tx, formats::Tournament::new(plan.clone(), seed), &entrants).await?
            }
        };
        let id: Option<i64> = sqlx::query_scalar(
            "INSERT INTO tournaments (contest_id, name, ruleset_id, engine, plan, seed, entrants,
                 games_per_match, revealed_rounds, games_bound, games_total, idempotency_key,
                 request)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $10, $11, $12)
             ON CONFLICT DO NOTHING RETURNING id",
        )
        .bind(contest.id)
        .bind(name)
        .bind(contest.ruleset.id)
        .bind(engine(game))
        .bind(Json(plan))
        .bind(seed.cast_signed())
        .bind(seeding)
        .bind(games_per_match)
        .bind(new.hidden.unwrap_or(contest.hidden).then_some(0))
        .bind(games_total)
        .bind(&key)
        .bind(&request)
        .fetch_optional(&mut *tx)
        .await?;
        if id.is_none() {
            let twin = repeated(&mut tx, &contest, key.as_deref(), &request).await?;
            return twin.ok_or_else(|| Error::internal("a tournament's twin has vanished"));
        }
        announce(&mut tx, contest.changed()).await?;
        tx.commit().await?;
        tracing::info!(contest = slug, tournament_id = id, games_total, "tournament started");
        Ok(Started { id, status: Some(TournamentStatus::Running), games_total })
    }
}

/// The fields that were given, as text: a later release's new fields leave it the same.
fn fingerprint(new: &NewTournament) -> Result<String> {
    let mut request = serde_json::to_value(new).map_err(Error::internal)?;
    if let Some(fields) = request.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    Ok(request.to_string())
}

async fn repeated(
    db: &mut PgConnection,
    contest: &ContestRow,
    key: Option<&str>,
    request: &str,
) -> Result<Option<Started>> {
    let query = sqlx::query_as(
        "SELECT id, status, games_bound, request = $3 FROM tournaments
         WHERE contest_id = $1 AND idempotency_key = $2",
    );
    match query.bind(contest.id).bind(key).bind(request).fetch_optional(db).await? {
        None => Ok(None),
        Some((id, status, games_total, true)) => Ok(Some(Started { id, status, games_total })),
        Some(_) => Err(Error::invalid(
            KEY,
            cause!("key-reused", "was already used for a different request"),
        )),
    }
}

fn without_spare_house_bots(mut entrants: Vec<Entrant>) -> Vec<Entrant> {
    if entrants.iter().filter(|entrant| entrant.owner_id != HOUSE_ID).count() >= 2 {
        entrants.retain(|entrant| entrant.owner_id != HOUSE_ID);
    }
    entrants
}

async fn plan(game: Game, new: &NewTournament, entrants: usize) -> Result<(Plan, Option<i32>)> {
    let refuse = |error: PlanError| Error::invalid(error.field, error.message);
    let options = formats::Options {
        format: new.format.parse().map_err(refuse)?,
        table_size: new.table_size,
        repeats: new.repeats,
        rounds: new.rounds,
        group_size: new.group_size,
        advance: new.advance,
        all_tables: new.all_tables == Some(true),
    };
    let at_most = match new.games_per_match {
        Some(0) => {
            return Err(Error::invalid("games_per_match", cause!("zero", "must be at least 1")));
        }
        games => games.map(|games| i32::try_from(games).unwrap_or(i32::MAX)),
    };
    let leg_games = move |bots| super::leg_games(game, bots, at_most);
    let plan = blocking(move || Plan::new(&options, entrants, game.seats().len(), leg_games));
    Ok((plan.await?.map_err(refuse)?, at_most))
}

async fn by_rating(
    db: &mut PgConnection,
    tournament: formats::Tournament,
    entrants: &[Entrant],
) -> Result<Vec<i64>> {
    let ratings: HashMap<_, _> = sqlx::query_as::<_, (i64, f64)>(
        "SELECT original_id, rating FROM ratings WHERE original_id = ANY($1) AND games > 0",
    )
    .bind(entrants.iter().map(|entrant| entrant.original_id).collect::<Vec<_>>())
    .fetch(db)
    .try_collect()
    .await?;
    let rated: Vec<_> =
        entrants.iter().map(|each| (&*each.bot, ratings.get(&each.original_id).copied())).collect();
    Ok(tournament.seeding(&rated).into_iter().map(|bot| entrants[bot].version_id).collect())
}
