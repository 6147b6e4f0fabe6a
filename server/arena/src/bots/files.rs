//! Downloading modules and sources.

use chrono::{DateTime, Utc};
use sqlx::PgConnection;

use super::BotRow;
use crate::access::Access;
use crate::caller::HOUSE_ID;
use crate::{Arena, Caller, Error, NamedFile, Result};

pub(super) fn may_download(contest: &Access, owner_id: i64, uploaded_at: DateTime<Utc>) -> bool {
    let published = contest.published_at.is_some_and(|at| uploaded_at <= at);
    published || owner_id == HOUSE_ID || contest.acts_for(owner_id)
}

impl Arena {
    /// A version's module: for its team and staff, and once published for anyone.
    pub async fn module(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        version: i32,
    ) -> Result<Vec<u8>> {
        let mut db = self.connection().await?;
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
        let mut db = self.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let sha256 = hex::decode(sha256).ok();
        let uploads: Vec<(i64, DateTime<Utc>)> = sqlx::query_as(
            "SELECT b.owner_id, v.uploaded_at FROM versions v JOIN bots b ON b.id = v.bot_id
             WHERE b.contest_id = $1 AND v.sha256 = $2",
        )
        .bind(contest.id)
        .bind(&sha256)
        .fetch_all(&mut *db)
        .await?;
        if uploads.is_empty() {
            return Err(Error::NotFound("module"));
        }
        if !uploads.iter().any(|&(owner_id, at)| may_download(&contest, owner_id, at)) {
            return Err(Error::NotPublished);
        }
        let query = sqlx::query_scalar("SELECT bytes FROM modules WHERE sha256 = $1");
        Ok(query.bind(sha256).fetch_one(&mut *db).await?)
    }

    /// The source that came with a version. For its team and staff; it is never published.
    pub async fn source(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        version: i32,
    ) -> Result<NamedFile> {
        caller.require_signed_in()?;
        let mut db = self.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let bot = BotRow::find(&mut db, &contest, name).await?;
        contest.require_owner(bot.owner_id)?;
        source_of(&mut db, bot.id, version).await
    }
}

pub(super) async fn source_of(
    db: &mut PgConnection,
    bot_id: i64,
    version: i32,
) -> Result<NamedFile> {
    let query = sqlx::query_as(
        "SELECT source_name, source FROM versions
         WHERE bot_id = $1 AND number = $2 AND source IS NOT NULL",
    );
    let file = query.bind(bot_id).bind(version).fetch_optional(db).await?;
    file.map(|(name, bytes)| NamedFile { name, bytes }).ok_or(Error::NotFound("source"))
}
