//! A lane's jobs in graphile_worker.

use graphile_worker::JobSpec;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use stallmanite_types::Result;

use super::LaneState;
use crate::Database;
use crate::jobs::add_job;

/// The right to play from a lane once. The job keeps what it has claimed until that is done.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Ticket {
    pub lane_id: i64,
    /// How often what it holds was started under another job.
    pub earlier_starts: i16,
}

impl Ticket {
    /// The task's name holds the version of its payload.
    pub const TASK: &str = "play_lane_v2";
}

impl LaneState {
    /// Adds a job for work that is claimed in its name, and gives its id.
    pub async fn add_job(&self, db: &mut PgConnection, earlier_starts: i16) -> Result<i64> {
        add_job(db, Ticket::TASK, &Ticket { lane_id: self.id, earlier_starts }, self.spec()).await
    }

    fn spec(&self) -> JobSpec {
        let flags = [self.pace().flag(), &self.lane.engine].into_iter().filter(|it| !it.is_empty());
        JobSpec {
            queue_name: self.takes_one_thread().then(|| format!("lane-{}", self.id)),
            run_at: Some(self.place_in_line()),
            priority: Some(self.priority()),
            flags: Some(flags.map(String::from).collect()),
            ..JobSpec::default()
        }
    }

    /// To call when its ticket has been drawn. The next gets another key, since replacing a job that
    /// is running would cost that job its retries.
    pub fn end_turn(&mut self) {
        self.turn += 1;
    }

    /// Gives a locked lane a ticket in place of any that it has, if it has work that may be played.
    pub async fn issue_ticket(&mut self, db: &mut PgConnection) -> Result<()> {
        // The statistics never know of a new lane. The order leaves the planner only its index.
        let waiting = sqlx::query(
            "SELECT FROM queue WHERE lane_id BETWEEN $1 AND $1 AND job IS NULL AND NOT failed
             ORDER BY lane_id, id LIMIT 1",
        );
        self.ticket = None;
        if !self.is_paused && waiting.bind(self.id).fetch_optional(&mut *db).await?.is_some() {
            let job_key = Some(format!("lane-{}-{}", self.id, self.turn));
            let ticket = Ticket { lane_id: self.id, earlier_starts: 0 };
            self.ticket =
                Some(add_job(db, Ticket::TASK, &ticket, JobSpec { job_key, ..self.spec() }).await?);
        }
        let query = sqlx::query("UPDATE lanes SET ticket = $2, turn = $3 WHERE id = $1");
        query.bind(self.id).bind(self.ticket).bind(self.turn).execute(db).await?;
        Ok(())
    }

    pub(super) async fn wake(&mut self, db: &mut PgConnection) -> Result<()> {
        if self.ticket.is_none() { self.issue_ticket(db).await } else { Ok(()) }
    }
}

/// To call in a transaction that has made work wait in a lane again.
pub async fn wake(db: &mut PgConnection, lane_id: i64) -> Result<()> {
    match LaneState::lock(db, lane_id).await? {
        Some(mut lane) => lane.wake(db).await,
        None => Ok(()),
    }
}

impl Database {
    /// Gives jobs to the work that has none, as after a restore: a backup holds no jobs. A process
    /// calls it before it adds any, whose ids could be mistaken for the lost ones.
    pub async fn resume_queue(&self) -> Result<()> {
        for statement in [
            "UPDATE queue SET job = NULL WHERE job IS NOT NULL AND job NOT IN (SELECT id FROM graphile_worker.jobs)",
            "UPDATE lanes SET ticket = NULL WHERE ticket IS NOT NULL AND ticket NOT IN (SELECT id FROM graphile_worker.jobs)",
        ] {
            sqlx::query(statement).execute(&mut *self.connection().await?).await?;
        }
        self.wake_lanes().await
    }

    /// Gives a ticket to each lane that may be played and has none, as when a pause has ended.
    pub async fn wake_lanes(&self) -> Result<()> {
        let asleep = sqlx::query_scalar(
            "SELECT id FROM lanes l WHERE ticket IS NULL
             AND EXISTS (SELECT FROM queue WHERE lane_id = l.id AND job IS NULL AND NOT failed)",
        );
        let asleep: Vec<i64> = asleep.fetch_all(&mut *self.connection().await?).await?;
        for id in asleep {
            let mut tx = self.begin().await?;
            wake(&mut tx, id).await?;
            tx.commit().await?;
        }
        Ok(())
    }
}
