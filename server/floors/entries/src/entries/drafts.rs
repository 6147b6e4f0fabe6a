//! Drafts: saved as one types, and never over a save that the writer has not seen.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_kit::Language;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::limits::Limits;
use stallmanite_types::{DataFile, Draft, DraftChanges, Error, Result, SourceFile};

use super::data::{checked_data, data_in};
use super::{history, hold_entry};
use crate::Entries;
use crate::store::{self, Sha256};

/// The contest, for someone who may write in it.
pub(super) async fn workplace(
    db: &mut PgConnection,
    caller: &Caller,
    slug: &str,
) -> Result<Access> {
    let contest = Access::to(db, caller, slug).await?;
    contest.require_joined()?;
    Ok(contest)
}

#[derive(sqlx::FromRow)]
struct Row {
    language: String,
    revision: i64,
    files: String,
    data: Option<Sha256>,
    login: String,
    saved_at: DateTime<Utc>,
}

/// An entry's drafts in every language, or in only one. The last saved comes first.
async fn read(
    db: &mut PgConnection,
    entry_id: Option<i64>,
    language: Option<&str>,
) -> Result<Vec<Draft>> {
    let rows: Vec<Row> = sqlx::query_as(
        "SELECT language, revision, files, data, login, saved_at
         FROM drafts JOIN users u ON u.id = saved_by
         WHERE entry_id = $1 AND coalesce(language = $2, true) ORDER BY saved_at DESC, revision DESC",
    )
    .bind(entry_id)
    .bind(language)
    .fetch_all(&mut *db)
    .await?;
    let mut drafts = Vec::new();
    for Row { language, revision, files, data, login: saved_by, saved_at } in rows {
        let files = serde_json::from_str(&files).map_err(Error::internal)?;
        let data = data_in(db, data).await?;
        drafts.push(Draft { language, revision, files, data, saved_by, saved_at });
    }
    Ok(drafts)
}

pub(super) fn known(language: &str) -> Result<&'static str> {
    Language::of_sources()
        .map(Language::name)
        .find(|&name| name == language)
        .ok_or(Error::NotFound("language"))
}

/// A draft's files as they are stored.
pub(super) struct Stored {
    /// The text files, as JSON.
    pub files: String,
    /// The data files.
    pub folder: Option<Sha256>,
    pub data: Vec<DataFile>,
}

impl Stored {
    /// Checks them for a writer, who is given by contest and account and whose entry is held.
    pub async fn of(
        limits: &Limits,
        tx: &mut PgConnection,
        writer: (i64, i64),
        files: &[SourceFile],
        data: &[DataFile],
    ) -> Result<Self> {
        let sizes = Vec::from_iter(files.iter().map(|file| (&*file.path, file.text.len())));
        let data = checked_data(tx, writer, &sizes, data).await?;
        let files = serde_json::to_string(files).map_err(Error::internal)?;
        // Each save leaves the last one's bytes on the disk, until PostgreSQL clears them away.
        limits.drafts(writer.1).spend_many(tx, (files.len() >> 10) as u32).await?;
        Ok(Self {
            files,
            folder: store::put_list(tx, &data).await?,
            data: data.into_iter().map(DataFile::from).collect(),
        })
    }
}

impl Entries {
    /// The caller's drafts in a contest, the last saved first.
    pub async fn drafts(&self, caller: &Caller, slug: &str) -> Result<Vec<Draft>> {
        let mut db = self.db.snapshot().await?;
        let contest = workplace(&mut db, caller, slug).await?;
        read(&mut db, contest.entry_id(), None).await
    }

    /// The caller's draft in one language.
    pub async fn draft(&self, caller: &Caller, slug: &str, language: &str) -> Result<Draft> {
        let mut db = self.db.snapshot().await?;
        let contest = workplace(&mut db, caller, slug).await?;
        let mut drafts = read(&mut db, contest.entry_id(), Some(known(language)?)).await?;
        drafts.pop().ok_or(Error::NotFound("draft"))
    }

    /// Saves a draft, unless another save has come since the revision that it builds on. Drafts
    /// are taken outside the contest's hours too.
    pub async fn save_draft(
        &self,
        caller: &Caller,
        slug: &str,
        language: &str,
        changes: DraftChanges,
    ) -> Result<Draft> {
        let mut tx = self.db.begin().await?;
        let contest = workplace(&mut tx, caller, slug).await?;
        let (user, language) = (caller.user()?, known(language)?);
        let DraftChanges { revision, files, data } = changes;
        let entry_id = hold_entry(&mut tx, contest.id, user.id).await?;
        let last = read(&mut tx, Some(entry_id), Some(language)).await?.pop();
        let data = data.or_else(|| Some(last.as_ref()?.data.clone())).unwrap_or_default();
        let stored =
            Stored::of(&self.people.limits, &mut tx, (contest.id, user.id), &files, &data).await?;
        if let Some(last) = last {
            if last.revision != revision {
                let cause = cause!(
                    "draft-changed",
                    "the draft has been saved elsewhere since this revision"
                );
                return Err(Error::Conflict(cause));
            }
            let paths = HashSet::<&String>::from_iter(files.iter().map(|file| &file.path));
            let digests = HashSet::<&String>::from_iter(stored.data.iter().map(|it| &it.sha256));
            let drops_a_file = last.files.iter().any(|old| !paths.contains(&old.path))
                || last.data.iter().any(|old| !digests.contains(&old.sha256));
            history::before_save(&mut tx, entry_id, language, drops_a_file).await?;
        }
        let (revision, saved_at) = sqlx::query_as(
            "INSERT INTO drafts (entry_id, language, saved_by, files, data, revision)
             VALUES ($1, $2, $3, $4, $5, nextval('draft_revisions'))
             ON CONFLICT (entry_id, language) DO UPDATE
             SET revision = excluded.revision, saved_by = $3, files = $4, data = $5, saved_at = now()
             RETURNING revision, saved_at",
        )
        .bind(entry_id)
        .bind(language)
        .bind(user.id)
        .bind(&stored.files)
        .bind(stored.folder)
        .fetch_one(&mut *tx)
        .await?;
        tx.commit().await?;
        let saved_by = user.login.clone();
        Ok(Draft {
            language: language.into(),
            revision,
            files,
            data: stored.data,
            saved_by,
            saved_at,
        })
    }
}
