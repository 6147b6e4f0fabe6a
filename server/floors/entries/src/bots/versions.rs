//! Storing bots and their versions, and queueing a version's trial.

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_ground::chance;
use stallmanite_ground::queue::{self, NewMatch};
use stallmanite_ground::text::BotName;
use stallmanite_kit::Language;
use stallmanite_people::caller::HOUSE_ID;
use stallmanite_people::contests::{ContestRow, Ruleset};
use stallmanite_people::packages::{HouseBot, house_bots};
use stallmanite_types::{MatchKind, Result};

use crate::entries::hold_entry;
use crate::sources::NewSource;
use crate::store::{self, Blob, Room};

/// `None` if the name is taken.
pub(crate) async fn add_bot(
    db: &mut PgConnection,
    contest: &ContestRow,
    (entry_id, owner_id): (i64, i64),
    name: &BotName,
) -> Result<Option<i64>> {
    let query = sqlx::query_scalar(
        "INSERT INTO bots (contest_id, owner_id, name, name_key, entry_id) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT DO NOTHING RETURNING id",
    );
    let query = query.bind(contest.id).bind(owner_id).bind(&name.shown).bind(&name.key);
    Ok(query.bind(entry_id).fetch_optional(db).await?)
}

/// A module, and how it came.
pub struct NewVersion {
    pub module: Blob,
    pub language: Language,
    pub source: Option<NewSource>,
    /// Of whoever sent it.
    pub room: Option<Room>,
}

impl NewVersion {
    /// One that no contestant sent.
    pub fn without_source(module: &[u8], language: Language) -> Self {
        Self { module: Blob::new(module.to_vec()), language, source: None, room: None }
    }
}

/// Adds a version that is active from `at`, and gives its id.
pub async fn add_version(
    db: &mut PgConnection,
    bot_id: i64,
    NewVersion { module, language, source, room }: NewVersion,
    at: DateTime<Utc>,
) -> Result<i64> {
    let folder = source.as_ref().and_then(|source| source.files.as_ref());
    let mut blobs = vec![&module];
    blobs.extend(folder.map_or(&[][..], |folder| &folder.blobs));
    match room {
        Some(room) => room.put(db, &blobs).await?,
        None => store::put(db, &blobs).await?,
    }
    let files = store::put_list(db, folder.map_or(&[][..], |folder| &folder.list)).await?;
    let id = sqlx::query_scalar(
        "INSERT INTO versions
             (bot_id, number, sha256, size, repeat_of, source_name, source, uploaded_at,
              language, source_built, files_read, files, files_language)
         SELECT $1, coalesce(max(number), 0) + 1, $2, $3, min(id) FILTER (WHERE sha256 = $2),
                $4, $5, $6, $7, $8, $8, $9, CASE WHEN $8 THEN $7 END
         FROM versions WHERE bot_id = $1
         RETURNING id",
    )
    .bind(bot_id)
    .bind(module.sha256)
    .bind(module.size())
    .bind(source.as_ref().map(|source| &source.name))
    .bind(source.as_ref().and_then(|source| source.upload))
    .bind(at)
    .bind(language.name())
    .bind(files.is_some())
    .bind(files)
    .fetch_one(&mut *db)
    .await?;
    super::activate(db, bot_id, id, at, false).await?;
    Ok(id)
}

/// One game against the house bots, or alone in a contest that has none.
pub async fn queue_trial(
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
    let trial = NewMatch { version_ids, seed: chance::seed()?, games: 1, leg: None };
    let ids = queue::schedule(db, &contest.batch(MatchKind::Trial, owner_id)?, &[trial]).await?;
    let query = sqlx::query("UPDATE versions SET trial_match_id = $2 WHERE id = $1");
    query.bind(version_id).bind(ids[0]).execute(db).await?;
    Ok(())
}

/// Enters the house bots whose names are free, or withdraws them all.
pub async fn set_house_bots(
    db: &mut PgConnection,
    contest: &ContestRow,
    wanted: bool,
) -> Result<()> {
    if !wanted {
        let query = "UPDATE bots SET withdrawn = true WHERE owner_id = $1 AND contest_id = $2";
        sqlx::query(query).bind(HOUSE_ID).bind(contest.id).execute(db).await?;
        return Ok(());
    }
    for bot in house_bots(db, &contest.ruleset).await? {
        enter(db, contest, &bot).await?;
    }
    Ok(())
}

async fn enter(db: &mut PgConnection, contest: &ContestRow, bot: &HouseBot) -> Result<()> {
    let house = (hold_entry(db, contest.id, HOUSE_ID).await?, HOUSE_ID);
    if let Some(bot_id) = add_bot(db, contest, house, &BotName::parse(&bot.name)?).await? {
        add_version(db, bot_id, NewVersion::without_source(&bot.module, bot.language), Utc::now())
            .await?;
    }
    Ok(())
}

/// Brings the house bots of an `earlier` version of the contest's package up to the present one's.
pub async fn renew_house_bots(
    db: &mut PgConnection,
    contest: &ContestRow,
    earlier: &Ruleset,
) -> Result<()> {
    let mut gone = house_bots(db, earlier).await?;
    for bot in house_bots(db, &contest.ruleset).await? {
        let Some(before) = gone.extract_if(.., |old| old.name == bot.name).next() else {
            enter(db, contest, &bot).await?;
            continue;
        };
        let query = sqlx::query_scalar(
            "SELECT id FROM bots WHERE contest_id = $1 AND owner_id = $2 AND name = $3 AND NOT withdrawn",
        );
        let entered =
            query.bind(contest.id).bind(HOUSE_ID).bind(&bot.name).fetch_optional(&mut *db);
        if let Some(bot_id) = entered.await?.filter(|_| before.module != bot.module) {
            add_version(
                db,
                bot_id,
                NewVersion::without_source(&bot.module, bot.language),
                Utc::now(),
            )
            .await?;
        }
    }
    let query = sqlx::query(
        "UPDATE bots SET withdrawn = true WHERE contest_id = $1 AND owner_id = $2 AND name = ANY($3)",
    );
    let gone: Vec<_> = gone.into_iter().map(|bot| bot.name).collect();
    query.bind(contest.id).bind(HOUSE_ID).bind(gone).execute(db).await?;
    Ok(())
}

/// Gives a version secret seeds of its own, if students could see the usual ones by the time that it
/// came to count. A module that its bot has had marked before keeps its games.
pub(crate) async fn freshen_seeds(
    db: &mut PgConnection,
    version_id: i64,
    at: DateTime<Utc>,
) -> Result<()> {
    let query = sqlx::query(
        "UPDATE versions original SET seed_mask = $3
         FROM versions v JOIN bots b ON b.id = v.bot_id JOIN contests c ON c.id = b.contest_id
         WHERE v.id = $1 AND original.id = v.original_id
           AND (c.seeds_shown_at <= $2 OR c.marking_since <= $2 AND greatest(c.deadline, c.late_until) < $2)
           AND NOT EXISTS (SELECT FROM milestone_matches WHERE secret AND original_id = original.id)",
    );
    query.bind(version_id).bind(at).bind(chance::seed()?.cast_signed()).execute(db).await?;
    Ok(())
}
