//! The job that checks hand-ins.
//!
//! Each hand-in adds one job to its owner's queue in graphile_worker, and each job checks that
//! owner's oldest. Checking one twice does no harm: the first verdict is the one recorded.

use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use graphile_worker::JobSpec;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use stallmanite_ground::jobs::{add_job, address};
use stallmanite_ground::threads::blocking;
use stallmanite_kit::Language;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Error, Findings, MatchKind, Result};
use tokio::time::sleep;

use super::accept;
use super::read::HandInRow;
use crate::Entries;
use crate::building::Playable;
use crate::sources::NewSource;
use crate::store::{Blob, Folder, Sha256};
use crate::uploads::{Opened, Stored};

/// A hand-in fails when it has been started this often without a verdict.
const MOST_STARTS: i32 = 3;
const PAUSE_AFTER_FAULT: Duration = Duration::from_secs(1);
/// A zip of more bytes than this is not kept beside the files that were read from it. Most of it is
/// data, which would be stored twice, or build output.
const LARGEST_KEPT: usize = 4 << 20;
const WORKER_DIED: &str = "the worker stopped while checking this hand-in";

#[derive(Serialize, Deserialize)]
pub struct CheckJob {
    pub owner_id: i64,
}

/// A hand-in with its files.
#[derive(sqlx::FromRow)]
pub(super) struct Started {
    pub id: i64,
    pub slug: String,
    pub contest_id: i64,
    owner_id: i64,
    pub name: String,
    pub received_at: DateTime<Utc>,
    #[sqlx(flatten)]
    upload: Stored,
    source_name: Option<String>,
    source: Option<Sha256>,
    starts: i32,
}

/// What becomes a version.
pub(super) struct Checked {
    pub module: Blob,
    pub language: Language,
    pub source: Option<NewSource>,
    pub findings: Findings,
}

impl CheckJob {
    /// The task's name holds the version of its payload.
    pub const TASK: &str = "check_hand_in_v1";

    /// Everyone's first hand-in goes before anyone's second.
    pub async fn queue(db: &mut PgConnection, owner_id: i64) -> Result<()> {
        Self::queue_for(db, owner_id, None).await
    }

    /// For one worker, or for any.
    async fn queue_for(db: &mut PgConnection, owner_id: i64, worker: Option<i64>) -> Result<()> {
        let waiting = sqlx::query_scalar(
            "SELECT least(count(*), 1000)::int2 FROM hand_ins
             WHERE owner_id = $1 AND status = 'checking'",
        );
        let spec = JobSpec {
            queue_name: Some(format!("hand-ins:{owner_id}")),
            priority: Some(waiting.bind(owner_id).fetch_one(&mut *db).await?),
            flags: worker.map(|id| vec![address(id)]),
            ..JobSpec::default()
        };
        add_job(db, Self::TASK, &Self { owner_id }, spec).await.map(drop)
    }
}

impl Entries {
    /// Checks the oldest hand-in here if no worker is alive to do it, and says whether it did.
    pub async fn check_unattended(&self) -> Result<bool> {
        let entries = self.clone();
        let check = async move {
            let _one_at_a_time = entries.checking.lock().await;
            let unattended = sqlx::query_scalar(
                "SELECT EXISTS (SELECT FROM hand_ins WHERE status = 'checking') AND NOT
                        EXISTS (SELECT FROM live_workers)",
            );
            let unattended: bool =
                unattended.fetch_one(&mut *entries.db.connection().await?).await?;
            if unattended {
                entries.check_oldest(None).await?;
            }
            Ok(unattended)
        };
        // It goes on when a client hangs up.
        tokio::spawn(check).await.map_err(Error::internal)?
    }

    /// Gives a job to each unchecked hand-in whose owner has none, as after a restore: a backup
    /// holds no jobs.
    pub async fn resume_checks(&self) -> Result<()> {
        let mut db = self.db.connection().await?;
        let forgotten = sqlx::query_scalar(
            "SELECT owner_id FROM hand_ins
             WHERE status = 'checking' AND 'hand-ins:' || owner_id NOT IN (
                 SELECT queue_name FROM graphile_worker.jobs WHERE queue_name IS NOT NULL
                 AND (attempts < max_attempts OR locked_at IS NOT NULL))",
        );
        for owner_id in forgotten.fetch_all(&mut *db).await? {
            CheckJob::queue(&mut db, owner_id).await?;
        }
        Ok(())
    }

    /// Takes the oldest hand-in, of one owner or of all, to a verdict or to failure.
    pub async fn check_oldest(&self, owner_id: Option<i64>) -> Result<()> {
        while let Some(started) = self.start_oldest(owner_id).await? {
            if started.starts > MOST_STARTS {
                return self.give_up_on(started.id).await;
            }
            let (id, stopping) = (started.id, self.db.closing.clone());
            let fault = match stopping.run_until_cancelled(self.judge(&started)).await {
                Some(Ok(())) => return Ok(()),
                Some(Err(Error::Internal(fault))) => fault.to_string(),
                // Neither a database that is away nor a worker that is told to stop costs a start.
                excused => {
                    let give_back =
                        || async { give_start_back(&mut *self.db.connection().await?, id).await };
                    while give_back().await.is_err() && !stopping.is_cancelled() {
                        sleep(PAUSE_AFTER_FAULT).await;
                    }
                    return excused.unwrap_or(Err(Error::Unavailable("stopping".into())));
                }
            };
            tracing::warn!(hand_in = id, error = fault, "the host failed at a hand-in");
            metrics::counter!("stallmanite_host_faults_total").increment(1);
            let query = sqlx::query("UPDATE hand_ins SET error = $2 WHERE id = $1").bind(id);
            query.bind(fault.replace('\0', " ")).execute(&mut *self.db.connection().await?).await?;
            sleep(PAUSE_AFTER_FAULT).await;
        }
        Ok(())
    }

    async fn start_oldest(&self, owner_id: Option<i64>) -> Result<Option<Started>> {
        let query = sqlx::query_as(
            "UPDATE hand_ins h SET starts = starts + 1, error = coalesce(error, $2)
             FROM contests c WHERE c.id = contest_id AND h.id = (
                 SELECT id FROM hand_ins
                 WHERE status = 'checking' AND coalesce(owner_id = $1, true)
                 ORDER BY received_at, id LIMIT 1 FOR NO KEY UPDATE)
             RETURNING h.*, c.slug",
        );
        let query = query.bind(owner_id).bind(WORKER_DIED);
        Ok(query.fetch_optional(&mut *self.db.connection().await?).await?)
    }

    /// A fault of the host is [`Error::Internal`].
    async fn judge(&self, started: &Started) -> Result<()> {
        let contest =
            ContestRow::unguarded(&mut *self.db.connection().await?, &started.slug).await?;
        let (opened, typed) = started.upload.open(&mut *self.db.connection().await?).await?;
        let is_kept = matches!(&opened, Opened::File(file) if file.bytes.len() <= LARGEST_KEPT);
        let (name, upload) = (started.upload.file_name.clone(), started.upload.file);
        let attached = started.source_name.clone().zip(started.source);
        let checked = move |Playable { module, language, files, findings, .. }| {
            let source = match files {
                Some(bot) => {
                    let files = Some(Folder::of_bot(bot.main(), bot.files(), &typed));
                    Some(NewSource { name, upload: upload.filter(|_| is_kept), files })
                }
                None => {
                    attached.map(|(name, it)| NewSource { name, upload: Some(it), files: None })
                }
            };
            Checked { module: Blob::new(module), language, source, findings }
        };
        let (began, lane) = (Instant::now(), contest.lane(MatchKind::Trial, started.owner_id)?);
        let verdict = self.playable(&contest, opened).await?;
        if let Some(worker) = self.better_placed(&verdict).await? {
            return self.pass_on(started, worker).await;
        }
        lane.charge_build(&mut *self.db.connection().await?, began.elapsed()).await?;
        let verdict = blocking(move || verdict.map(checked)).await?;
        accept::record(self, started, verdict).await
    }

    /// Leaves a hand-in to a worker that has its compiler. That costs it no start.
    async fn pass_on(&self, started: &Started, worker: i64) -> Result<()> {
        let mut tx = self.db.begin().await?;
        give_start_back(&mut tx, started.id).await?;
        CheckJob::queue_for(&mut tx, started.owner_id, Some(worker)).await?;
        Ok(tx.commit().await?)
    }

    async fn give_up_on(&self, id: i64) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let query = "UPDATE hand_ins SET status = 'failed' WHERE id = $1 AND status = 'checking'";
        sqlx::query(query).bind(id).execute(&mut *tx).await?;
        HandInRow::find(&mut tx, id).await?.announce(&mut tx).await?;
        tracing::error!(hand_in = id, "a check failed three times; an admin can retry it");
        Ok(tx.commit().await?)
    }
}

async fn give_start_back(db: &mut PgConnection, id: i64) -> Result<()> {
    sqlx::query("UPDATE hand_ins SET starts = starts - 1 WHERE id = $1")
        .bind(id)
        .execute(db)
        .await?;
    Ok(())
}
