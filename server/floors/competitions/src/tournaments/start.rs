//! Checking a request for a tournament, and storing it.

use chrono::Utc;
use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_ground::changes::announce;
use stallmanite_ground::{chance, text};
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::{ContestRow, engine};
use stallmanite_types::{Error, ExtendedTeam, NewTournament, Result, Started, TournamentStatus};

use super::entrants::{Draw, Request, running_extensions};
use super::{TournamentRow, select_tournaments};
use crate::Competitions;

impl Competitions {
    /// The teams that a tournament of everyone would wait for now. For staff.
    pub async fn running_extensions(
        &self,
        caller: &Caller,
        slug: &str,
    ) -> Result<Vec<ExtendedTeam>> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        running_extensions(&mut db, contest.id, &NewTournament::default()).await
    }

    /// Starts a tournament, or for a dry run only counts its games. It waits for running
    /// extensions, and for the hand-ins that are still being checked. A request that is repeated with the same
    /// `idempotency_key` gets the first one's tournament. For staff.
    pub async fn start_tournament(
        &self,
        caller: &Caller,
        slug: &str,
        new: NewTournament,
        idempotency_key: Option<&str>,
    ) -> Result<Started> {
        let (at, mut db) = (Utc::now(), self.db.connection().await?);
        let contest = Access::for_ruling(&mut db, caller, slug).await?;
        let dry_run = new.dry_run == Some(true);
        let key = text::line("Idempotency-Key", idempotency_key, 255)?.filter(|_| !dry_run);
        let fingerprint = fingerprint(&new)?;
        if let Some(started) = repeated(&mut db, &contest, key.as_deref(), &fingerprint).await? {
            return Ok(started);
        }
        let name = text::line("name", new.name.as_deref(), 200)?;
        let (game, seed) = (contest.ruleset.game()?, chance::seed_unless(new.seed)?);
        let request = Request { new: &new, contest: &contest, game: &game, seed, at };
        let awaited = self.entries.unchecked(&mut db, &contest, at).await?.map(|left| left.count);
        let extensions = match new.ignore_extensions {
            Some(true) => Vec::new(),
            _ => running_extensions(&mut db, contest.id, &new).await?,
        };
        let extensions_until = extensions.last().map(|last| last.deadline);
        let waits = awaited.is_some() || extensions_until.is_some();
        let Draw { plan, seeding } =
            if waits { request.forecast(&mut db).await? } else { request.draw(&mut db).await? };
        drop(db);
        let games_total = plan.games_total() as i64;
        let answer = |id, status| Started {
            id,
            status,
            games_total,
            waiting_for_extensions: extensions,
            waiting_for_hand_ins: awaited,
        };
        if dry_run {
            return Ok(answer(None, None));
        }

        let mut tx = self.db.begin().await?;
        let id: Option<i64> = sqlx::query_scalar(
            "INSERT INTO tournaments (contest_id, name, ruleset_id, engine, plan, seed, entrants,
                 games_per_match, revealed_rounds, games_bound, games_total, idempotency_key,
                 request, awaited, created_at, entries_at, extensions_until)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $10, $11, $12, $13, $14, $14, $15)
             ON CONFLICT DO NOTHING RETURNING id",
        )
        .bind(contest.id)
        .bind(name)
        .bind(contest.ruleset.id)
        .bind(engine(&game))
        .bind(Json(plan))
        .bind(seed.cast_signed())
        .bind(seeding)
        .bind(request.games_per_match()?)
        .bind(new.hidden.unwrap_or(contest.hidden).then_some(0))
        .bind(games_total)
        .bind(&key)
        .bind(&fingerprint)
        .bind(waits.then(|| awaited.unwrap_or(0)))
        .bind(at)
        .bind(extensions_until)
        .fetch_optional(&mut *tx)
        .await?;
        if id.is_none() {
            let twin = repeated(&mut tx, &contest, key.as_deref(), &fingerprint).await?;
            return twin.ok_or_else(|| Error::internal("a tournament's twin has vanished"));
        }
        announce(&mut tx, contest.changed()).await?;
        tx.commit().await?;
        tracing::info!(contest = slug, tournament_id = id, games_total, "tournament started");
        Ok(answer(id, Some(TournamentStatus::Running)))
    }
}

/// The fields that were given, as JSON: a later release's new fields leave it the same.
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
    fingerprint: &str,
) -> Result<Option<Started>> {
    let query =
        sqlx::query_as(select_tournaments!("WHERE contest_id = $1 AND idempotency_key = $2"));
    let row: Option<TournamentRow> =
        query.bind(contest.id).bind(key).fetch_optional(&mut *db).await?;
    let Some(row) = row else { return Ok(None) };
    if row.request != fingerprint {
        return Err(Error::KeyReused);
    }
    Ok(Some(Started {
        id: Some(row.id),
        status: Some(row.status),
        games_total: row.games_bound,
        waiting_for_hand_ins: row.awaited_hand_ins(),
        waiting_for_extensions: row.awaited_extensions(db).await?,
    }))
}
