//! Hand-ins as their owners and admins see them, and an admin's hand on those that failed.

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::changes::announce;
use stallmanite_ground::threads::blocking;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_types::{
    Change, Error, Findings, HandIn, HandInStatus, NamedFile, Page, Paging, Result, stored_cause,
};

use super::accept;
use super::check::CheckJob;
use crate::uploads::{Opened, Stored};
use crate::{Entries, sources};

#[derive(sqlx::FromRow)]
pub(super) struct HandInRow {
    id: i64,
    slug: String,
    entry_id: i64,
    owner_id: i64,
    owner: String,
    uploaded_by: String,
    team: Option<String>,
    members: Vec<String>,
    name: String,
    file_name: String,
    received_at: DateTime<Utc>,
    status: HandInStatus,
    version: Option<i32>,
    sha256: Option<[u8; 32]>,
    language: Option<String>,
    refusal: Option<String>,
    findings: Option<String>,
    error: Option<String>,
    has_file: bool,
}

macro_rules! select_hand_ins {
    ($rest:literal) => {
        concat!(
            "SELECT h.id, c.slug, h.entry_id, h.owner_id, u.login AS owner,
                    coalesce(b.name, h.name) AS name,
                    h.file_name, h.received_at, h.status, v.number AS version, v.sha256,
                    v.language, h.refusal, h.findings, h.error,
                    coalesce(h.file, h.files) IS NOT NULL AS has_file,
                    (SELECT login FROM users WHERE id = coalesce(h.sender_id, u.id)) AS uploaded_by,
                    (SELECT name FROM entries WHERE id = h.entry_id) AS team,
                    ARRAY(SELECT login FROM authors JOIN users ON users.id = user_id
                          WHERE entry_id = h.entry_id ORDER BY 1) AS members
             FROM hand_ins h JOIN contests c ON c.id = h.contest_id
             JOIN users u ON u.id = h.owner_id LEFT JOIN bots b ON b.id = h.bot_id
             LEFT JOIN versions v ON v.id = h.version_id ",
            $rest
        )
    };
}

impl HandInRow {
    pub async fn find(db: &mut PgConnection, id: i64) -> Result<Self> {
        let query = sqlx::query_as(select_hand_ins!("WHERE h.id = $1"));
        query.bind(id).fetch_optional(db).await?.ok_or(Error::NotFound("hand-in"))
    }

    async fn owned(db: &mut PgConnection, caller: &Caller, id: i64) -> Result<Self> {
        caller.require_signed_in()?;
        let row = Self::find(db, id).await?;
        Access::through(db, caller, &row.slug, "hand-in").await?.require_author(row.entry_id)?;
        Ok(row)
    }

    pub async fn announce(&self, db: &mut PgConnection) -> Result<()> {
        announce(db, Change::HandIn { contest: self.slug.clone(), id: self.id }).await?;
        announce(db, Change::Queue).await
    }

    pub fn show(self, caller: &Caller) -> HandIn {
        HandIn {
            id: self.id,
            contest: self.slug,
            name: self.name,
            owner: self.owner,
            uploaded_by: self.uploaded_by,
            team: self.team,
            members: self.members,
            file_name: self.file_name,
            received_at: self.received_at,
            status: self.status,
            version: self.version,
            sha256: self.sha256.map(hex::encode),
            refusal: self.refusal.as_deref().map(stored_cause::read),
            language: self.language,
            findings: Findings::read(self.findings.as_deref()),
            error: self.error.filter(|_| self.status == HandInStatus::Failed && caller.is_admin()),
            has_file: self.has_file,
        }
    }
}

impl Entries {
    /// One hand-in, for its team and staff.
    pub async fn hand_in_by_id(&self, caller: &Caller, id: i64) -> Result<HandIn> {
        Ok(HandInRow::owned(&mut *self.db.connection().await?, caller, id).await?.show(caller))
    }

    /// A contest's hand-ins, newest first: those of the caller's team, or with `everyone` all that the
    /// caller may see.
    pub async fn hand_ins(
        &self,
        caller: &Caller,
        slug: &str,
        everyone: bool,
        paging: &Paging,
    ) -> Result<Page<HandIn>> {
        caller.require_signed_in()?;
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let rows: Vec<HandInRow> = sqlx::query_as(select_hand_ins!(
            "WHERE h.contest_id = $1 AND ($2 OR h.entry_id = $3) AND h.id < $4
             ORDER BY h.id DESC LIMIT $5"
        ))
        .bind(contest.id)
        .bind(everyone && contest.is_staff())
        .bind(contest.entry_id())
        .bind(paging.cursor()?.unwrap_or(i64::MAX))
        .bind(paging.rows()?)
        .fetch_all(&mut *db)
        .await?;
        paging.page(rows, |row| row.id)?.try_map(|row| Ok(row.show(caller)))
    }

    /// The first 1,000 without a verdict in any contest, the failed ones first.
    pub async fn open_hand_ins(&self, admin: &Caller) -> Result<Vec<HandIn>> {
        let query = sqlx::query_as(select_hand_ins!(
            "WHERE h.status IN ('checking', 'failed')
             ORDER BY h.status DESC, h.received_at LIMIT 1000"
        ));
        let rows: Vec<HandInRow> = query.fetch_all(&mut *self.db.connection().await?).await?;
        Ok(rows.into_iter().map(|row| row.show(admin)).collect())
    }

    /// The file of a hand-in that has not become a version, for its team and staff.
    pub async fn hand_in_file(&self, caller: &Caller, id: i64) -> Result<NamedFile> {
        let mut db = self.db.connection().await?;
        HandInRow::owned(&mut db, caller, id).await?;
        let query = sqlx::query_as("SELECT file_name, file, files FROM hand_ins WHERE id = $1");
        let upload: Stored = query.bind(id).fetch_one(&mut *db).await?;
        let (opened, _) = upload.open(&mut db).await?;
        drop(db);
        match opened {
            Opened::File(file) => Ok(file),
            Opened::Draft(files) => blocking(move || sources::as_download(files)).await?,
        }
    }

    /// Gives a failed hand-in three more starts. It keeps its time. For admins.
    pub async fn retry_hand_in(&self, caller: &Caller, id: i64) -> Result<HandIn> {
        self.settle_failure(caller, id, true).await
    }

    /// Refuses a failed hand-in, so that nothing waits for it any longer. For admins.
    pub async fn refuse_hand_in(&self, caller: &Caller, id: i64) -> Result<HandIn> {
        self.settle_failure(caller, id, false).await
    }

    async fn settle_failure(&self, caller: &Caller, id: i64, retry: bool) -> Result<HandIn> {
        caller.require_admin()?;
        let mut tx = self.db.begin().await?;
        let row = HandInRow::find(&mut tx, id).await?;
        let query = sqlx::query(
            "UPDATE hand_ins SET status = 'checking', starts = 0, error = NULL
             WHERE id = $1 AND status = 'failed'",
        );
        if query.bind(id).execute(&mut *tx).await?.rows_affected() == 0 {
            let cause = cause!("check-not-failed", "this hand-in's check has not failed");
            return Err(Error::Conflict(cause));
        }
        if retry {
            CheckJob::queue(&mut tx, row.owner_id).await?;
        } else {
            let cause =
                cause!("set-aside", "the server could not check it, and an organiser set it aside");
            accept::refuse(&mut tx, id, &cause.into()).await?;
        }
        row.announce(&mut tx).await?;
        tx.commit().await?;
        self.hand_in_by_id(caller, id).await
    }
}
