//! Waiting for hand-ins to be checked: one, or all that a contest's entries depend on.

use std::time::Duration;

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Change, Error, HandIn, HandInStatus, Result};
use tokio::time::timeout;

use crate::Entries;

/// The hand-ins without a verdict that could still change a contest's entries.
pub struct Unchecked {
    /// The failed ones included.
    pub count: i64,
    /// These wait for an admin.
    pub failed: i64,
}

impl Entries {
    /// Waits until a hand-in is accepted, or gives its refusal as [`Error::BotRefused`].
    pub async fn accepted(&self, caller: &Caller, id: i64) -> Result<HandIn> {
        let verdict = || async move {
            let hand_in = self.hand_in_by_id(caller, id).await?;
            match (hand_in.status, &hand_in.refusal) {
                (HandInStatus::Checking, _) => Ok(None),
                (HandInStatus::Accepted, _) => Ok(Some(hand_in)),
                (_, Some(cause)) => Err(Error::BotRefused(cause.clone())),
                (_, None) => Err(Error::internal(format!("the check of hand-in {id} failed"))),
            }
        };
        self.until_checked(Some(id), verdict).await
    }

    /// How many of the hand-ins that a tournament or an export would wait for now. For staff.
    pub async fn unchecked_hand_ins(&self, caller: &Caller, slug: &str) -> Result<i64> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        Ok(self.unchecked(&mut db, &contest, Utc::now()).await?.map_or(0, |left| left.count))
    }

    /// `None` once every hand-in that arrived by `time` has its verdict. A failed one that a later
    /// version has replaced is not waited for.
    pub async fn unchecked(
        &self,
        db: &mut PgConnection,
        contest: &ContestRow,
        time: DateTime<Utc>,
    ) -> Result<Option<Unchecked>> {
        // Before the count, which then misses none that were stored in between.
        let storing = match contest.deadlines(db).await?.into_iter().rfind(|&at| at <= time) {
            Some(deadline) => self.still_storing(db, deadline).await?,
            None => false,
        };
        let (count, failed) = sqlx::query_as(
            "SELECT count(*), count(*) FILTER (WHERE status = 'failed') FROM hand_ins h
             WHERE contest_id = $1 AND received_at <= $2 AND status IN ('checking', 'failed')
               AND (status = 'checking' OR NOT EXISTS (
                       SELECT FROM versions WHERE bot_id = h.bot_id
                       AND uploaded_at > h.received_at AND uploaded_at <= $2))",
        )
        .bind(contest.id)
        .bind(time)
        .fetch_one(db)
        .await?;
        Ok((storing || count > 0).then_some(Unchecked { count, failed }))
    }

    /// Waits for the hand-ins that arrived by `time`. It refuses if some wait for an admin.
    pub async fn all_checked(&self, contest: &ContestRow, time: DateTime<Utc>) -> Result<()> {
        let done = || async move {
            let mut db = self.db.connection().await?;
            match self.unchecked(&mut db, contest, time).await? {
                Some(Unchecked { failed: failed @ 1.., .. }) => Err(Error::Conflict(cause!(
                    "checks-failed",
                    "hand-ins that the server could not check ({failed}) wait in the queue: \
                     retry or refuse them first",
                    failed = failed.cast_unsigned()
                ))),
                left => Ok(left.is_none().then_some(())),
            }
        };
        self.until_checked(None, done).await
    }

    /// Asks after each change to one hand-in, or to any, and each second in any case.
    async fn until_checked<T, F>(&self, only: Option<i64>, answer: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<Option<T>>>,
    {
        let concerns = |change| match change {
            Change::HandIn { id, .. } => only.is_none_or(|only| only == id),
            other => other == Change::Missed,
        };
        loop {
            let mut changes = self.people.subscribe(&Caller::operator());
            if let Some(answer) = answer().await? {
                return Ok(answer);
            }
            if self.check_unattended().await? {
                continue;
            }
            let changed = async {
                while !concerns(changes.next().await?) {}
                Some(())
            };
            if let Ok(None) = timeout(Duration::from_secs(1), changed).await {
                return Err(Error::Unavailable("the server is stopping".into()));
            }
        }
    }
}
