//! Drafts: saved as one types, and never over a save that the writer has not seen.

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_kit::Project;

use crate::access::Access;
use crate::upkeep::Lock;
use crate::{Arena, Caller, Draft, DraftChanges, Error, Result};

/// The contest, and the accounts whose drafts in it are the caller's too.
async fn holders(db: &mut PgConnection, caller: &Caller, slug: &str) -> Result<(i64, Vec<i64>)> {
    let contest = Access::to(db, caller, slug).await?;
    contest.require_joined()?;
    Ok((contest.id, contest.mates().to_vec()))
}

/// The latest in each language, or in only one. The last saved comes first.
async fn latest(
    db: &mut PgConnection,
    (contest_id, holders): &(i64, Vec<i64>),
    language: Option<&str>,
) -> Result<Vec<Draft>> {
    let rows: Vec<(String, i64, String, String, DateTime<Utc>)> = sqlx::query_as(
        "SELECT * FROM (
             SELECT DISTINCT ON (language) language, revision, files, login, saved_at
             FROM drafts JOIN users u ON u.id = user_id
             WHERE contest_id = $1 AND user_id = ANY($2) AND coalesce(language = $3, true)
             ORDER BY language, revision DESC) latest
         ORDER BY revision DESC",
    )
    .bind(contest_id)
    .bind(holders)
    .bind(language)
    .fetch_all(db)
    .await?;
    let draft = |(language, revision, files, saved_by, saved_at): (_, _, String, _, _)| {
        let files = serde_json::from_str(&files).map_err(Error::internal)?;
        Ok(Draft { language, revision, files, saved_by, saved_at })
    };
    rows.into_iter().map(draft).collect()
}

fn known(language: &str) -> Result<&'static str> {
    Project::languages().find(|&name| name == language).ok_or(Error::NotFound("language"))
}

impl Arena {
    /// The caller's drafts in a contest, the last saved first.
    pub async fn drafts(&self, caller: &Caller, slug: &str) -> Result<Vec<Draft>> {
        let mut db = self.connection().await?;
        let holders = holders(&mut db, caller, slug).await?;
        latest(&mut db, &holders, None).await
    }

    /// The caller's draft in one language.
    pub async fn draft(&self, caller: &Caller, slug: &str, language: &str) -> Result<Draft> {
        let mut db = self.connection().await?;
        let holders = holders(&mut db, caller, slug).await?;
        latest(&mut db, &holders, Some(known(language)?))
            .await?
            .pop()
            .ok_or(Error::NotFound("draft"))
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
        let holders = holders(&mut tx, caller, slug).await?;
        let (user, language) = (caller.user()?, known(language)?);
        let DraftChanges { revision, files } = changes;
        if files.is_empty() {
            return Err(Error::invalid("files", cause!("blank", "must not be blank")));
        }
        Project::check_files(files.iter().map(|file| (file.path.as_str(), file.text.len())))
            .map_err(|cause| Error::invalid("files", cause))?;

        let team = format!("{:?}", (holders.0, holders.1.iter().min(), language));
        Lock::Draft.wait_for_text(&mut tx, &team).await?;
        let last = latest(&mut tx, &holders, Some(language)).await?.pop();
        if last.is_some_and(|last| last.revision != revision) {
            let cause =
                cause!("draft-changed", "the draft has been saved elsewhere since this revision");
            return Err(Error::Conflict(cause));
        }
        let (revision, saved_at) = sqlx::query_as(
            "INSERT INTO drafts VALUES ($1, $2, $3, nextval('draft_revisions'), $4)
             ON CONFLICT (contest_id, user_id, language) DO UPDATE
             SET revision = excluded.revision, files = $4, saved_at = now()
             RETURNING revision, saved_at",
        )
        .bind(holders.0)
        .bind(user.id)
        .bind(language)
        .bind(serde_json::to_string(&files).map_err(Error::internal)?)
        .fetch_one(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(Draft {
            language: language.into(),
            revision,
            files,
            saved_by: user.login.clone(),
            saved_at,
        })
    }
}
