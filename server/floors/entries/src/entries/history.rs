//! The history of an entry's drafts, from which overwritten work can be had back.
//!
//! Whoever adds to it holds the entry.

use chrono::{DateTime, Utc};
use sha2::Digest;
use sqlx::PgConnection;
use stallmanite_people::caller::Caller;
use stallmanite_types::{DraftReason, Error, KeptDraft, NewKeptDraft, Page, Paging, Result};

use super::data::data_in;
use super::drafts::{Stored, known, workplace};
use super::hold_entry;
use crate::Entries;
use crate::store::Sha256;

/// Past any of these limits for one entry, its oldest drafts are dropped. Those of a merge go last.
const MOST_KEPT: i64 = 500;
const MOST_BYTES: i64 = 32 << 20;
/// Of different data files.
const MOST_DATA: i64 = 256 << 20;
/// While someone types, the draft is kept this often.
const MINUTES_APART: i32 = 5;

#[derive(sqlx::FromRow)]
struct Saved {
    language: String,
    files: String,
    data: Option<Sha256>,
    saved_by: i64,
    saved_at: DateTime<Utc>,
}

#[derive(sqlx::FromRow)]
struct Row {
    id: i64,
    reason: DraftReason,
    files: String,
    data: Option<Sha256>,
    login: String,
    saved_at: DateTime<Utc>,
}

/// Gives the id of the item that has these files. If one had them already, it moves to the top.
async fn keep(
    db: &mut PgConnection,
    entry_id: i64,
    saved: &Saved,
    reason: DraftReason,
) -> Result<i64> {
    let text = sha2::Sha256::new_with_prefix(&saved.files);
    let sha256: Sha256 = text.chain_update(saved.data.as_slice().as_flattened()).finalize().into();
    let id = sqlx::query_scalar(
        "WITH same AS (DELETE FROM draft_history WHERE (entry_id, language, sha256) = ($1, $2, $3)
                       RETURNING reason)
         INSERT INTO draft_history (entry_id, language, sha256, files, saved_by, saved_at, data, reason)
         SELECT $1, $2, $3, $4, $5, $6, $8,
                coalesce(min(reason) FILTER (WHERE $7 = 'periodic' OR reason = 'merge'), $7)
         FROM same RETURNING id",
    )
    .bind(entry_id)
    .bind(&saved.language)
    .bind(sha256)
    .bind(&saved.files)
    .bind(saved.saved_by)
    .bind(saved.saved_at)
    .bind(reason)
    .bind(saved.data)
    .fetch_one(&mut *db)
    .await?;
    let trim = sqlx::query(
        "WITH every AS (
             SELECT id, data, count(*) OVER newer AS place, sum(size) OVER newer AS bytes
             FROM draft_history WHERE entry_id = $1
             WINDOW newer AS (ORDER BY id = $2 DESC, reason = 'merge' DESC, id DESC)),
         firsts AS (
             SELECT min(place) AS place, size
             FROM (SELECT data, min(place) AS place FROM every GROUP BY data) distinct_data
             JOIN folder_files ON folder = data JOIN blobs ON sha256 = blob GROUP BY sha256),
         sums AS (SELECT place, sum(size) OVER (ORDER BY place) AS bytes FROM firsts)
         DELETE FROM draft_history WHERE id IN (
             SELECT id FROM every WHERE place > $3 OR bytes > $4
                 OR data IS NOT NULL AND place >= (SELECT min(place) FROM sums WHERE bytes > $5))",
    );
    let trim = trim.bind(entry_id).bind(id).bind(MOST_KEPT).bind(MOST_BYTES).bind(MOST_DATA);
    trim.execute(db).await?;
    Ok(id)
}

/// Keeps the draft that a save is about to replace, if the save drops a file or the last item is old.
pub(super) async fn before_save(
    db: &mut PgConnection,
    entry_id: i64,
    language: &str,
    drops_a_file: bool,
) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT * FROM drafts WHERE (entry_id, language) = ($1, $2) AND ($3 OR NOT EXISTS (
             SELECT FROM draft_history WHERE (entry_id, language) = ($1, $2)
             AND saved_at > now() - make_interval(mins => $4)))",
    );
    let query = query.bind(entry_id).bind(language).bind(drops_a_file).bind(MINUTES_APART);
    if let Some(saved) = query.fetch_optional(&mut *db).await? {
        let reason = if drops_a_file { DraftReason::Removal } else { DraftReason::Periodic };
        keep(db, entry_id, &saved, reason).await?;
    }
    Ok(())
}

/// Keeps the draft that an entry saved last, at a run or a hand-in.
pub async fn keep_latest_draft(
    db: &mut PgConnection,
    entry_id: i64,
    reason: DraftReason,
) -> Result<()> {
    let query =
        sqlx::query_as("SELECT * FROM drafts WHERE entry_id = $1 ORDER BY saved_at DESC LIMIT 1");
    if let Some(saved) = query.bind(entry_id).fetch_optional(&mut *db).await? {
        keep(db, entry_id, &saved, reason).await?;
    }
    Ok(())
}

/// Gives a team the drafts and the history of someone who joins it. Where both have a draft in one
/// language, the team's stays open, and the history has both.
pub(super) async fn merge(db: &mut PgConnection, own_id: i64, team_id: i64) -> Result<()> {
    let query = "UPDATE draft_history SET entry_id = $2 WHERE entry_id = $1";
    sqlx::query(query).bind(own_id).bind(team_id).execute(&mut *db).await?;
    let query = sqlx::query_as(
        "SELECT * FROM drafts WHERE entry_id IN ($1, $2)
         AND language IN (SELECT language FROM drafts WHERE entry_id = $1) ORDER BY entry_id = $1",
    );
    for saved in query.bind(own_id).bind(team_id).fetch_all(&mut *db).await? {
        keep(db, team_id, &saved, DraftReason::Merge).await?;
    }
    // A revision only ever grows for an open editor, the newcomer's too.
    let query = sqlx::query(
        "INSERT INTO drafts AS team (entry_id, language, revision, files, data, saved_by, saved_at)
         SELECT $2, language, revision, files, data, saved_by, saved_at FROM drafts WHERE entry_id = $1
         ON CONFLICT (entry_id, language) DO UPDATE SET revision = nextval('draft_revisions')
         WHERE team.revision < excluded.revision",
    );
    query.bind(own_id).bind(team_id).execute(db).await?;
    Ok(())
}

/// Gives someone who leaves a team its drafts as they are, and their own part of its history.
pub(super) async fn copy_for_leaver(
    db: &mut PgConnection,
    team_id: i64,
    own_id: i64,
    user_id: i64,
) -> Result<()> {
    let query = sqlx::query(
        "WITH open AS (INSERT INTO drafts (entry_id, language, revision, files, data, saved_by, saved_at)
                       SELECT $2, language, revision, files, data, saved_by, saved_at FROM drafts
                       WHERE entry_id = $1)
         INSERT INTO draft_history (entry_id, language, reason, files, data, sha256, saved_by, saved_at)
         SELECT $2, language, reason, files, data, sha256, saved_by, saved_at FROM draft_history
         WHERE entry_id = $1 AND saved_by = $3 ORDER BY id",
    );
    query.bind(team_id).bind(own_id).bind(user_id).execute(db).await?;
    Ok(())
}

impl Entries {
    /// The earlier states of the caller's draft in one language, newest first.
    pub async fn draft_history(
        &self,
        caller: &Caller,
        slug: &str,
        language: &str,
        paging: &Paging,
    ) -> Result<Page<KeptDraft>> {
        let mut db = self.db.snapshot().await?;
        let contest = workplace(&mut db, caller, slug).await?;
        let language = known(language)?;
        let rows: Vec<Row> = sqlx::query_as(
            "SELECT h.id, reason, files, data, login, saved_at
             FROM draft_history h JOIN users u ON u.id = saved_by
             WHERE (entry_id, language) = ($1, $2) AND h.id < $3 ORDER BY h.id DESC LIMIT $4",
        )
        .bind(contest.entry_id())
        .bind(language)
        .bind(paging.cursor()?.unwrap_or(i64::MAX))
        .bind(paging.rows()?)
        .fetch_all(&mut *db)
        .await?;
        let (page, mut items) = (paging.page(rows, |row| row.id)?, Vec::new());
        for Row { id, reason, files, data, login: saved_by, saved_at } in page.items {
            let files = serde_json::from_str(&files).map_err(Error::internal)?;
            let (language, data) = (language.into(), data_in(&mut db, data).await?);
            items.push(KeptDraft { id, language, reason, files, data, saved_by, saved_at });
        }
        Ok(Page { items, next: page.next })
    }

    /// Adds files to that history, and leaves the draft as it is.
    pub async fn keep_draft(
        &self,
        caller: &Caller,
        slug: &str,
        language: &str,
        new: NewKeptDraft,
    ) -> Result<KeptDraft> {
        let mut tx = self.db.begin().await?;
        let contest = workplace(&mut tx, caller, slug).await?;
        let (user, NewKeptDraft { reason, files, data }) = (caller.user()?, new);
        let (language, saved_at) = (known(language)?.to_owned(), Utc::now());
        let entry_id = hold_entry(&mut tx, contest.id, user.id).await?;
        let Stored { files: text, folder, data } =
            Stored::of(&self.people.limits, &mut tx, (contest.id, user.id), &files, &data).await?;
        let saved = Saved { language, files: text, data: folder, saved_by: user.id, saved_at };
        let id = keep(&mut tx, entry_id, &saved, reason).await?;
        tx.commit().await?;
        let saved_by = user.login.clone();
        Ok(KeptDraft { id, language: saved.language, reason, files, data, saved_by, saved_at })
    }
}
