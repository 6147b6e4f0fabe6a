//! The work that no request waits for. What is due is marked in the database, so any process may
//! do it, and a crash leaves it due.

use std::time::{Duration, Instant};

use stallmanite_ground::threads::blocking;
use stallmanite_matches::playing::WorkerRecord;
use stallmanite_people::caller::Caller;
use stallmanite_types::{Error, Result};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::Arena;
use crate::recovery::LEASE;
use crate::workers::Workers;

/// When a chore is done again.
#[derive(Clone, Copy)]
enum Pace {
    /// As soon as anything changes, and each second in any case.
    Prompt,
    /// After so many seconds, or longer if the chore is slow.
    Every(u32),
}

impl Arena {
    /// Plays matches on `workers` threads, checks as many hand-ins at once, and keeps tournaments,
    /// ladders and ratings moving, until `stop` is cancelled; then hands back unfinished work and
    /// ends every subscription.
    ///
    /// With no workers it does the rest all the same. It outlasts a database that is away.
    pub async fn run(&self, workers: usize, stop: CancellationToken) {
        use Pace::*;
        let pool = Workers::new(self.clone(), stop.clone());
        let worker = WorkerRecord { id: self.db.process_id, threads: workers };
        let chores = async {
            tokio::join!(
                self.chore("tournaments", Prompt, || self.competitions.advance_due()),
                self.chore("ladders", Prompt, || self.competitions.feed_ladders()),
                self.chore("mends", Prompt, || self.competitions.carry_due()),
                self.chore("ratings", Prompt, || self.competitions.refit_due()),
                self.chore("recovery", Every(2), || self.recover_jobs(LEASE)),
                self.chore("passed work", Every(5), || self.recall_passed_work()),
                self.chore("compilers", Every(10), || {
                    let people = self.people.clone();
                    blocking(move || people.compilers.look_again())
                }),
                self.chore("arrivals", Every(1), || self.entries.report_arrivals()),
                self.chore("hand-ins", Prompt, || async {
                    while workers == 0 && self.entries.check_unattended().await? {}
                    Ok(())
                }),
                self.chore("logs", Every(1), || self.matches.trim_journals()),
                self.chore("courses", Every(1), || self.platforms.sync_due()),
                self.chore("metrics", Every(1), || self.reports.measure_queue()),
                self.chore("expiry", Every(600), || self.clear_expired()),
                self.chore("files", Every(60), || self.entries.sweep_files()),
            )
        };
        let upkeep = async {
            stop.run_until_cancelled(Box::pin(chores)).await;
            self.db.closing.cancel();
        };
        if workers == 0 {
            return upkeep.await;
        }
        let heartbeat =
            self.chore("heartbeat", Every(2), || self.matches.report_in(&worker, pool.games()));
        tokio::join!(upkeep, Box::pin(pool.run(workers)), stop.run_until_cancelled(heartbeat));
        // If this fails, the row only goes stale.
        timeout(Duration::from_secs(1), self.matches.report_out(&worker)).await.ok();
    }

    async fn chore<F>(&self, chore: &str, pace: Pace, work: impl Fn() -> F)
    where
        F: Future<Output = Result<()>>,
    {
        const SECOND: Duration = Duration::from_secs(1);
        loop {
            let (started, mut changes) =
                (Instant::now(), self.people.subscribe(&Caller::operator()));
            let done = Box::pin(work()).await;
            match (done, pace) {
                (Err(Error::Unavailable(error)), _) => {
                    tracing::debug!(chore, %error, "upkeep is waiting for the database");
                    sleep(SECOND).await;
                }
                (Err(error), _) => {
                    tracing::error!(chore, error = error.detail(), "upkeep failed");
                    sleep(SECOND).await;
                }
                (Ok(()), Pace::Prompt) => {
                    sleep(Duration::from_millis(20)).await;
                    timeout(SECOND, changes.next()).await.ok();
                }
                (Ok(()), Pace::Every(seconds)) => {
                    let spare_the_database = (30 * started.elapsed()).min(5 * SECOND);
                    sleep(spare_the_database.max(seconds * SECOND)).await;
                }
            }
        }
    }

    async fn clear_expired(&self) -> Result<()> {
        for statement in [
            "DELETE FROM tokens WHERE expires_at < now()",
            "DELETE FROM runs WHERE created_at < now() - interval '24 hours'",
            "DELETE FROM sent_files WHERE sent_at < now() - interval '24 hours'",
            "DELETE FROM attempts WHERE resets_at < now()",
            "DELETE FROM launches WHERE expires_at < now()",
            "DELETE FROM platform_invitations WHERE expires_at < now()",
            "DELETE FROM workers WHERE seen_at < now() - interval '1 hour'",
            "DELETE FROM receivers WHERE seen_at < now() - interval '1 hour'",
        ] {
            sqlx::query(statement).execute(&mut *self.db.connection().await?).await?;
        }
        self.clear_spent_jobs().await?;
        self.db.resume_queue().await?;
        self.entries.resume_checks().await
    }
}
