//! Downloading modules and sources.

use chrono::{DateTime, Utc};
use stallmanite_people::access::Access;
use stallmanite_people::caller::{Caller, HOUSE_ID};
use stallmanite_referee::Description;
use stallmanite_types::{Error, NamedFile, Result};

use super::BotRow;
use crate::sources::{self, Source};
use crate::{Entries, store};

/// All that decides who may download a version's module.
#[derive(sqlx::FromRow)]
pub struct Provenance {
    entry_id: i64,
    owner_id: i64,
    name: String,
    published: bool,
    /// It is the staff's, in a contest that has milestones, or it is a milestone's opponent.
    opponent: bool,
    pub language: String,
    pub uploaded_at: DateTime<Utc>,
}

/// The columns of a [`Provenance`], from `versions v` and `bots b`.
#[macro_export]
macro_rules! provenance {
    () => {
        "b.entry_id, b.owner_id, b.name, b.published, v.language, v.uploaded_at,
         EXISTS (SELECT FROM milestones WHERE contest_id = b.contest_id
                 AND (v.id = ANY(opponents) OR NOT competes(b.entry_id))) AS opponent"
    };
}

impl Provenance {
    /// `game` is the contest's, whose manifest says which house bots are public.
    pub fn lets_download(&self, contest: &Access, game: &Description) -> bool {
        let house = self.owner_id == HOUSE_ID;
        let public = house && game.manifest().is_none_or(|it| it.is_public_bot(&self.name));
        let secret = house || self.opponent || sources::is_script(&self.language);
        let published = contest.published_at.is_some_and(|at| self.uploaded_at <= at);
        let own = contest.acts_for(self.entry_id)
            && !contest.is_denied_house_bot(game, self.owner_id, &self.name);
        own || public || published && (self.published || !secret)
    }
}

impl Entries {
    /// A version's module: for its team and staff, and once published for anyone.
    pub async fn module(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        version: i32,
    ) -> Result<Vec<u8>> {
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let bot = BotRow::find(&mut db, &contest, name).await?;
        let sha256: Vec<u8> =
            sqlx::query_scalar("SELECT sha256 FROM versions WHERE bot_id = $1 AND number = $2")
                .bind(bot.id)
                .bind(version)
                .fetch_optional(&mut *db)
                .await?
                .ok_or(Error::NotFound("version"))?;
        drop(db);
        self.published_module(caller, slug, &hex::encode(sha256)).await
    }

    /// A module by the SHA-256 that replays give, a withdrawn bot's too; as [`Self::module`].
    pub async fn published_module(
        &self,
        caller: &Caller,
        slug: &str,
        sha256: &str,
    ) -> Result<Vec<u8>> {
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let sha256 = hex::decode(sha256).ok().and_then(|it| store::Sha256::try_from(it).ok());
        let sha256 = sha256.ok_or(Error::NotFound("module"))?;
        let uploads: Vec<Provenance> = sqlx::query_as(concat!(
            "SELECT ",
            provenance!(),
            " FROM versions v JOIN bots b ON b.id = v.bot_id
             WHERE b.contest_id = $1 AND v.sha256 = $2",
        ))
        .bind(contest.id)
        .bind(sha256)
        .fetch_all(&mut *db)
        .await?;
        if uploads.is_empty() {
            return Err(Error::NotFound("module"));
        }
        let game = contest.ruleset.game()?;
        if !uploads.iter().any(|upload| upload.lets_download(&contest, &game)) {
            return Err(Error::NotPublished);
        }
        store::read(&mut db, sha256).await
    }

    /// A version's source, or what was sent as that beside a ready module. For its team and staff.
    pub async fn source(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        version: i32,
    ) -> Result<NamedFile> {
        self.readable_source(caller, slug, name, version).await?.0.download(self).await
    }

    /// The same without its bytes, and the contest's game.
    pub(crate) async fn readable_source(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        version: i32,
    ) -> Result<(Source, Description)> {
        caller.require_signed_in()?;
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let bot = BotRow::find(&mut db, &contest, name).await?;
        contest.require_author(bot.entry_id)?;
        contest.require_right_to_code(bot.owner_id, &bot.name)?;
        drop(db);
        Ok((self.source_of(bot.id, version).await?, contest.ruleset.game()?))
    }

    pub(super) async fn source_of(&self, bot_id: i64, version: i32) -> Result<Source> {
        let query = sqlx::query_scalar("SELECT id FROM versions WHERE bot_id = $1 AND number = $2");
        let query = query.bind(bot_id).bind(i64::from(version));
        let id = query.fetch_optional(&mut *self.db.connection().await?).await?;
        let source = Source::of_version(self, id.ok_or(Error::NotFound("source"))?).await?;
        source.ok_or(Error::NotFound("source"))
    }
}
