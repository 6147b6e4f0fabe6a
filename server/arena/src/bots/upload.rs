//! Checking and storing a new version, and queueing its trial.

use std::time::Duration;

use chrono::{DateTime, Utc};
use sha2::{Digest, Sha256};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_kit::house;
use stallmanite_referee::CheckError;

use super::BotRow;
use crate::caller::{HOUSE_ID, Identity};
use crate::contests::{ContestRow, engine};
use crate::queue::{self, Batch, Lane, NewMatch};
use crate::text::{self, BotName};
use crate::{Arena, Caller, Error, MatchKind, NamedFile, Result, Upload, Uploaded, chance};

/// The largest source that may come with an upload.
pub const MAX_SOURCE_BYTES: usize = 4 << 20;

impl Arena {
    /// Checks a module and makes it the active version of the caller's bot of that name. If it
    /// is refused, nothing changes.
    pub async fn upload(&self, caller: &Caller, slug: &str, upload: Upload) -> Result<Uploaded> {
        // The time of arrival counts: checking can take past the deadline.
        let arrived = Utc::now();
        let user = caller.user()?;
        let mut db = self.connection().await?;
        let contest = ContestRow::find(&mut db, slug).await?;
        contest.require_joined(&mut db, caller).await?;
        contest.require_open(caller, arrived)?;
        let name = BotName::parse(&upload.name)?;
        let source = upload.source.filter(|source| !source.bytes.is_empty());
        if source.as_ref().is_some_and(|source| source.bytes.len() > MAX_SOURCE_BYTES) {
            return Err(Error::TooLarge { field: "source", limit: MAX_SOURCE_BYTES });
        }
        admit(&mut db, &contest, user, &name).await?;
        drop(db);
        if !user.admin {
            self.spend(&self.0.limits.uploads(user.id)).await?;
        }
        let module = self.check(&contest, upload.file).await?;

        let mut tx = self.begin().await?;
        // One upload at a time for each account, so that a burst cannot slip past the limits.
        sqlx::query("SELECT FROM users WHERE id = $1 AND deleted_at IS NULL FOR NO KEY UPDATE")
            .bind(user.id)
            .fetch_optional(&mut *tx)
            .await?
            .ok_or(Error::WrongToken)?;
        let (bot_id, name) = match admit(&mut tx, &contest, user, &name).await? {
            Some(bot) => (bot.id, bot.name),
            None => match add_bot(&mut tx, &contest, user.id, &name).await? {
                Some(id) => (id, name.shown),
                None => return Err(Error::NameTaken(name.shown)),
            },
        };
        let (version_id, version) = add_version(&mut tx, bot_id, &module, source, arrived).await?;
        contest.add_member(&mut tx, user.id).await?;
        queue_trial(&mut tx, &contest, user.id, version_id).await?;
        super::entrants_changed(&mut tx, contest.id, slug).await?;
        tx.commit().await?;
        tracing::info!(contest = slug, bot = name, version, "upload accepted");
        let sha256 = hex::encode(Sha256::digest(&module));
        Ok(Uploaded { name, owner: user.login.clone(), version, sha256 })
    }

    async fn check(&self, contest: &ContestRow, module: Vec<u8>) -> Result<Vec<u8>> {
        let (referee, settings) = (self.0.referee.clone(), contest.ruleset.settings()?);
        let check = move || referee.check(&module, &settings).map(|_| module);
        let checked = self.0.compiling.run(check).await?;
        let outcome = if checked.is_ok() { "accepted" } else { "refused" };
        metrics::counter!("stallmanite_uploads_total", "outcome" => outcome).increment(1);
        checked.map_err(|error| match error {
            CheckError::Refused(refusal) => Error::BotRefused(refusal.0),
            CheckError::Host(fault) => Error::Unavailable(fault.into()),
        })
    }
}

/// Refuses an upload that the name or the contest's limits rule out. Gives the bot, if it exists.
async fn admit(
    db: &mut PgConnection,
    contest: &ContestRow,
    user: &Identity,
    name: &BotName,
) -> Result<Option<BotRow>> {
    let bot = BotRow::named(db, contest, &name.shown).await?;
    match bot {
        Some(bot) if bot.owner_id != user.id => return Err(Error::NameTaken(bot.name)),
        _ if user.admin => return Ok(bot),
        Some(bot) if bot.disqualified => return Err(Error::Disqualified(bot.name)),
        Some(_) => {}
        None => {
            let query = sqlx::query_as(
                "SELECT name, disqualified FROM bots
                 WHERE owner_id = $1 AND contest_id = $2 AND NOT withdrawn ORDER BY 2, id",
            );
            let owned: Vec<(String, bool)> =
                query.bind(user.id).bind(contest.id).fetch_all(&mut *db).await?;
            let limit = contest.bots_per_user;
            match owned.first().cloned().filter(|_| owned.len() >= limit as usize) {
                Some((name, true)) => return Err(Error::Disqualified(name)),
                Some((existing, false)) => return Err(Error::TooManyBots { limit, existing }),
                None => {}
            }
        }
    }
    let wait: Option<f64> = sqlx::query_scalar(
        "SELECT extract(epoch FROM v.uploaded_at + interval '24 hours' - now())::float8
         FROM versions v JOIN bots b ON b.id = v.bot_id
         WHERE b.owner_id = $1 AND b.contest_id = $2 AND v.uploaded_at > now() - interval '24 hours'
         ORDER BY v.uploaded_at DESC OFFSET $3 - 1 LIMIT 1",
    )
    .bind(user.id)
    .bind(contest.id)
    .bind(contest.uploads_per_day)
    .fetch_optional(db)
    .await?;
    match wait.map(|seconds| Duration::from_secs(seconds.ceil() as u64)) {
        Some(retry_after) => Err(Error::TooMany {
            what: cause!("many-uploads-today", "too many uploads in one day"),
            retry_after,
        }),
        None => Ok(bot),
    }
}

/// `None` if the name is taken.
async fn add_bot(
    db: &mut PgConnection,
    contest: &ContestRow,
    owner_id: i64,
    name: &BotName,
) -> Result<Option<i64>> {
    let query = sqlx::query_scalar(
        "INSERT INTO bots (contest_id, owner_id, name, name_key) VALUES ($1, $2, $3, $4)
         ON CONFLICT DO NOTHING RETURNING id",
    );
    let query = query.bind(contest.id).bind(owner_id).bind(&name.shown).bind(&name.key);
    Ok(query.fetch_optional(db).await?)
}

/// Gives the new active version's id and number.
async fn add_version(
    db: &mut PgConnection,
    bot_id: i64,
    module: &[u8],
    source: Option<NamedFile>,
    at: DateTime<Utc>,
) -> Result<(i64, i32)> {
    let (source_name, source) =
        source.map(|file| (text::file_name(&file.name), file.bytes)).unzip();
    let (id, number) = sqlx::query_as(
        "WITH module AS (INSERT INTO modules VALUES ($2, $3) ON CONFLICT DO NOTHING)
         INSERT INTO versions
             (bot_id, number, sha256, size, repeat_of, source_name, source, uploaded_at)
         SELECT $1, coalesce(max(number), 0) + 1, $2, length($3),
                min(id) FILTER (WHERE sha256 = $2), $4, $5, $6
         FROM versions WHERE bot_id = $1
         RETURNING id, number",
    )
    .bind(bot_id)
    .bind(<[u8; 32]>::from(Sha256::digest(module)))
    .bind(module)
    .bind(source_name)
    .bind(source)
    .bind(at)
    .fetch_one(&mut *db)
    .await?;
    super::activate(db, bot_id, id, at).await?;
    Ok((id, number))
}

/// One game against the house bots, or alone in a contest that has none.
async fn queue_trial(
    db: &mut PgConnection,
    contest: &ContestRow,
    owner_id: i64,
    version_id: i64,
) -> Result<()> {
    let game = contest.ruleset.game()?;
    let mut version_ids: Vec<i64> = sqlx::query_scalar(
        "SELECT active_version_id FROM bots
         WHERE owner_id = $1 AND contest_id = $2 AND NOT withdrawn AND NOT disqualified
         ORDER BY name_key LIMIT $3",
    )
    .bind(HOUSE_ID)
    .bind(contest.id)
    .bind(game.seats().len() as i64 - 1)
    .fetch_all(&mut *db)
    .await?;
    version_ids.insert(0, version_id);
    let lane = Lane::new(MatchKind::Trial, owner_id, &engine(game));
    let trial = NewMatch { version_ids, seed: chance::seed()?, games: 1, leg: None };
    let ids = queue::schedule(db, &Batch::of(contest, lane), &[trial]).await?;
    let query = sqlx::query("UPDATE versions SET trial_match_id = $2 WHERE id = $1");
    query.bind(version_id).bind(ids[0]).execute(db).await?;
    Ok(())
}

/// Enters the house bots whose names are free, or withdraws them all.
pub(crate) async fn set_house_bots(
    db: &mut PgConnection,
    contest: &ContestRow,
    wanted: bool,
) -> Result<()> {
    if !wanted {
        let query = "UPDATE bots SET withdrawn = true WHERE owner_id = $1 AND contest_id = $2";
        sqlx::query(query).bind(HOUSE_ID).bind(contest.id).execute(db).await?;
        return Ok(());
    }
    let game = &contest.ruleset.game;
    for name in house::names(game) {
        let Some(module) = house::module(game, &name) else { continue };
        if let Some(bot_id) = add_bot(db, contest, HOUSE_ID, &BotName::parse(&name)?).await? {
            add_version(db, bot_id, &module, None, Utc::now()).await?;
        }
    }
    Ok(())
}
