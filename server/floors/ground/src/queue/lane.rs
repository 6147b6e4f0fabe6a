//! Lanes, and their tickets in graphile_worker.

use graphile_worker::worker_utils::types::CleanupTask;
use graphile_worker::{JobKeyMode, JobSpec, WorkerUtils};
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use stallmanite_referee::Referee;
use stallmanite_types::{MatchKind, Result};

use crate::Database;
use crate::jobs::{SCHEMA, add_job, unavailable};

/// The task's name holds the version of its payload.
pub const TASK: &str = "play_lane_v1";
/// The flag on tickets that someone is waiting for.
pub const URGENT: &str = "urgent";
const METERING: &str = "/metering-";

/// `KIND:ID@ENGINE`. The id is the account's for trials and challenges, the bot's for practice, the
/// contest's for marking, the tournament's, or `CONTEST-ENTRY` on a ladder.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, sqlx::Type)]
#[sqlx(transparent)]
pub struct Lane(String);

/// The right to play from a lane once.
#[derive(Serialize, Deserialize)]
pub struct Ticket {
    pub lane: Lane,
}

impl Lane {
    pub fn new(kind: MatchKind, id: i64, engine: &str) -> Self {
        Self(format!("{}:{id}@{engine}", kind.name()))
    }

    pub fn ladder(contest_id: i64, entry_id: i64, engine: &str) -> Self {
        Self(format!("{}:{contest_id}-{entry_id}@{engine}", MatchKind::Ladder.name()))
    }

    pub fn kind(&self) -> MatchKind {
        let named = MatchKind::QUEUED.into_iter().find(|kind| self.0.starts_with(kind.name()));
        named.unwrap_or(MatchKind::Tournament)
    }

    /// The version that its matches were scheduled under.
    pub fn metering(&self) -> Option<u32> {
        self.0.rsplit_once(METERING)?.1.parse().ok()
    }

    /// Gives the lane a ticket, in place of any that it has waiting.
    pub async fn issue_ticket(&self, db: &mut PgConnection) -> Result<()> {
        let engine = self.0.split_once('@').unwrap_or_default().1;
        let flags = [engine].into_iter().chain(self.kind().is_urgent().then_some(URGENT));
        let spec = JobSpec {
            job_key: Some(self.0.clone()),
            job_key_mode: Some(JobKeyMode::Replace),
            run_at: Some(self.place_in_line(db).await?),
            priority: Some(match self.kind() {
                MatchKind::Trial => 0,
                _ if self.kind().is_urgent() => 1,
                _ => 2,
            }),
            flags: Some(flags.map(String::from).collect()),
            ..JobSpec::default()
        };
        add_job(db, TASK, &Ticket { lane: self.clone() }, spec).await
    }
}

/// An engine's name under each metering that this release can play, so that what an earlier release
/// scheduled is finished as it began.
pub fn under_each_metering(engine: &str) -> Vec<String> {
    let rest = engine.rsplit_once(METERING).map_or(engine, |(rest, _)| rest);
    Referee::meterings().map(|version| format!("{rest}{METERING}{version}")).collect()
}

impl Database {
    /// Issues a ticket for each lane that has none and has a match to play, as happens when a
    /// lease runs out.
    pub async fn reissue_tickets(&self) -> Result<()> {
        let mut db = self.connection().await?;
        // The recursion steps from lane to lane in the index, without reading their matches.
        let orphans = sqlx::query_scalar(
            "WITH RECURSIVE lanes (lane) AS (
                 SELECT min(lane) FROM queue WHERE NOT failed
                 UNION ALL
                 SELECT (SELECT min(lane) FROM queue q WHERE NOT failed AND q.lane > l.lane)
                 FROM lanes l WHERE l.lane IS NOT NULL)
             SELECT lane FROM lanes l
             WHERE (SELECT true FROM queue q WHERE q.lane BETWEEN l.lane AND l.lane
                      AND NOT failed AND held_until < now() ORDER BY q.lane, match_id LIMIT 1)
               AND lane NOT IN (SELECT key FROM graphile_worker.jobs
                                WHERE key IS NOT NULL AND attempts = 0)",
        );
        let orphans: Vec<Lane> = orphans.fetch_all(&mut *db).await?;
        for lane in orphans {
            lane.issue_ticket(&mut db).await?;
        }
        Ok(())
    }

    /// Clears away the tickets of workers that died.
    pub async fn clear_spent_tickets(&self) -> Result<()> {
        let utils = WorkerUtils::new(self.pool().clone(), SCHEMA);
        utils.cleanup(&[CleanupTask::DeletePermanentlyFailedJobs]).await.map_err(unavailable)
    }
}
