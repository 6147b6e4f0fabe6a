//! Drafts: saved as one types, and never over a save that the writer has not seen.

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_kit::BotFiles;

use super::{history, hold_entry};
use crate::access::Access;
use crate::{Arena, Caller, Draft, DraftChanges, Error, Result, SourceFile};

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

/// An entry's drafts in every language, or in only one. The last saved comes first.
async fn read(
    db: &mut PgConnection,
    entry_id: Option<i64>,
    language: Option<&str>,
) -> Result<Vec<Draft>> {
    let rows: Vec<(String, i64, String, String, DateTime<Utc>)> = sqlx::query_as(
        "SELECT language, revision, files, login, saved_at FROM drafts JOIN users u ON u.id = saved_by
         WHERE entry_id = $1 AND coalesce(language = $2, true) ORDER BY saved_at DESC, revision DESC",
    )
    .bind(entry_id)
    .bind(language)
    .fetch_all(db)
    .await?;
    let draft = |(language, revision, files, saved_by, saved_at): (_, _, String, _, _)| {
        let files = serde_json::from_str(&files).map_err(Error::internal)?;
        Ok(Draft { language, revision, files, saved_by, saved_at })
    };
    rows.into_iter().map(draft).collect()
}

pub(super) fn known(language: &str) -> Result<&'static str> {
    BotFiles::languages().find(|&name| name == language).ok_or(Error::NotFound("language"))
}

/// Checks a draft's files, and gives them as they are stored.
pub(super) fn stored(files: &[SourceFile]) -> Result<String> {
    if files.is_empty() {
        return Err(Error::invalid("files", cause!("blank", "must not be blank")));
    }
    BotFiles::check_files(files.iter().map(|file| (file.path.as_str(), file.text.len())))
        .map_err(|cause| Error::invalid("files", cause))?;
    serde_json::to_string(files).map_err(Error::internal)
}

impl Arena {
    /// The caller's drafts in a contest, the last saved first.
    pub async fn drafts(&self, caller: &Caller, slug: &str) -> Result<Vec<Draft>> {
        let mut db = self.connection().await?;
        let contest = workplace(&mut db, caller, slug).await?;
        read(&mut db, contest.entry_id(), None).await
    }

    /// The caller's draft in one language.
    pub async fn draft(&self, caller: &Caller, slug: &str, language: &str) -> Result<Draft> {
        let mut db = self.connection().await?;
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
        let mut tx = self.begin().await?;
        let contest = workplace(&mut tx, caller, slug).await?;
        let (user, language) = (caller.user()?, known(language)?);
        let DraftChanges { revision, files } = changes;
        let text = stored(&files)?;
        let entry_id = hold_entry(&mut tx, contest.id, user.id).await?;
        if let Some(last) = read(&mut tx, Some(entry_id), Some(language)).await?.pop() {
            if last.revision != revision {
                let cause = cause!(
                    "draft-changed",
                    "the draft has been saved elsewhere since this revision"
                );
                return Err(Error::Conflict(cause));
            }
            let drops_a_file =
                last.files.iter().any(|old| files.iter().all(|new| new.path != old.path));
            history::before_save(&mut tx, entry_id, language, drops_a_file).await?;
        }
        let (revision, saved_at) = sqlx::query_as(
            "INSERT INTO drafts (entry_id, language, saved_by, files, revision)
             VALUES ($1, $2, $3, $4, nextval('draft_revisions'))
             ON CONFLICT (entry_id, language) DO UPDATE
             SET revision = excluded.revision, saved_by = $3, files = $4, saved_at = now()
             RETURNING revision, saved_at",
        )
        .bind(entry_id)
        .bind(language)
        .bind(user.id)
        .bind(text)
        .fetch_one(&mut *tx)
        .await?;
        tx.commit().await?;
        let saved_by = user.login.clone();
        Ok(Draft { language: language.into(), revision, files, saved_by, saved_at })
    }
}
