//! Asking for a run, and reading it back.

mod play;

use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::{Cause, cause};
use stallmanite_entries::bots::{Entrant, Field};
use stallmanite_entries::entries::{hold_entry, keep_latest_draft};
use stallmanite_entries::store::Room;
use stallmanite_entries::uploads::Parcel;
use stallmanite_ground::chance;
use stallmanite_ground::connections::release_after;
use stallmanite_ground::queue::schedule_run;
use stallmanite_ground::threads::blocking;
use stallmanite_people::access::Access;
use stallmanite_people::caller::{Caller, HOUSE_ID};
use stallmanite_referee::Journal;
use stallmanite_types::{
    DraftReason, Error, Findings, Game, MatchKind, NewRun, Result, Run, RunStatus, Wait,
    stored_cause,
};

use crate::Matches;
use crate::playing::Place;
use play::Report;

/// How many of one account's runs are kept, besides those still to be played.
const KEPT_RUNS: i64 = 100;
/// The most that a reader may wait for a run's end.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

#[derive(sqlx::FromRow)]
struct RunRow {
    slug: String,
    entry_id: i64,
    status: RunStatus,
    refusal: Option<String>,
    findings: Option<String>,
    report: Option<String>,
    ended_at: Option<DateTime<Utc>>,
    opponents: Vec<i64>,
    turns: i32,
}

impl RunRow {
    /// To all but its owner's team and the staff, a run is like one that does not exist.
    async fn visible(db: &mut PgConnection, caller: &Caller, id: i64) -> Result<(Self, Access)> {
        let query = sqlx::query_as(
            "SELECT c.slug, a.entry_id, status, refusal, findings, report, ended_at, opponents, turns
             FROM runs r JOIN contests c ON c.id = r.contest_id
             JOIN authors a ON (a.contest_id, a.user_id) = (c.id, owner_id) WHERE r.id = $1",
        );
        let row: Self =
            query.bind(id).fetch_optional(&mut *db).await?.ok_or(Error::NotFound("run"))?;
        let contest = Access::through(db, caller, &row.slug, "run").await?;
        if contest.acts_for(row.entry_id) {
            Ok((row, contest))
        } else {
            Err(Error::NotFound("run"))
        }
    }

    fn report(&self) -> Result<Option<Report>> {
        self.report.as_deref().map(serde_json::from_str).transpose().map_err(Error::internal)
    }

    /// `opponents` are as the caller may know them.
    fn show(self, id: i64, opponents: &[Entrant], waiting: Option<Wait>) -> Result<Run> {
        let mut report = self.report()?;
        let profile = report.as_mut().and_then(|report| report.profile.take());
        let stopped_after = report.as_ref().and_then(|report| report.stopped_after);
        let veiled = |Report { mut outcome, flagged, losses, .. }| {
            for seat in outcome.seats.iter_mut().filter(|seat| !seat.logs_readable) {
                if opponents.iter().all(|opponent| opponent.owner != seat.owner) {
                    seat.owner.clear();
                }
            }
            ((outcome, flagged), losses)
        };
        let (game, losses) = report.map(veiled).unzip();
        let game = game.map(|(outcome, flagged)| Game {
            id: 0,
            game: outcome.game,
            seed: outcome.seed,
            winner: outcome.winner,
            seats: outcome.seats,
            contest: self.slug,
            kind: MatchKind::Run,
            match_id: 0,
            tournament_id: None,
            round: None,
            played_at: self.ended_at.unwrap_or_default(),
            flagged,
            details: outcome.details,
        });
        Ok(Run {
            id,
            status: self.status,
            waiting,
            turns_played: if self.ended_at.is_none() { self.turns.cast_unsigned() } else { 0 },
            refusal: self.refusal.as_deref().map(stored_cause::read),
            findings: Findings::read(self.findings.as_deref()),
            game,
            losses: losses.unwrap_or_default(),
            stopped_after,
            profile,
        })
    }
}

/// Ends a contest's unfinished runs: all of them, one account's, or one run.
pub async fn cancel_runs(
    db: &mut PgConnection,
    contest_id: i64,
    owner_id: Option<i64>,
    run_id: Option<i64>,
) -> Result<()> {
    let query = sqlx::query(
        "WITH open AS (
             DELETE FROM queue USING lanes l WHERE l.id = lane_id AND (contest_id, kind) = ($1, 'run')
             AND coalesce(payer_id = $2, true) AND coalesce(run_id = $3, true) RETURNING run_id)
         UPDATE runs SET status = 'cancelled', file = NULL, files = NULL, ended_at = now()
         WHERE id IN (TABLE open)",
    );
    query.bind(contest_id).bind(owner_id).bind(run_id).execute(db).await?;
    Ok(())
}

impl Matches {
    /// Queues a run, and gives its id. For anyone who has joined the contest, at any time.
    pub async fn start_run(&self, caller: &Caller, slug: &str, new: NewRun) -> Result<i64> {
        let (user, bot) = (caller.user()?, new.bot);
        let parcel = blocking(move || Parcel::of(bot, Vec::new())).await??;
        let mut tx = self.db.begin().await?;
        let contest = Access::to(&mut tx, caller, slug).await?;
        contest.require_joined()?;
        let most = contest.ruleset.game()?.seats().len() - 1;
        if new.opponents.len() > most {
            let cause = cause!("run-opponents", "must name at most {most} bots", most);
            return Err(Error::invalid("opponents", cause));
        }
        let field = Field::active(&mut tx, &contest).await?;
        let opponents = if new.opponents.is_empty() {
            let mut house = field.eligible();
            house.retain(|entrant| entrant.owner_id == HOUSE_ID);
            house.sort_by(|a, b| a.name_key.cmp(&b.name_key));
            house.into_iter().take(most).collect()
        } else {
            field.named(&new.opponents).map_err(|error| match error {
                Error::Invalid { message, .. } => Error::invalid("opponents", message),
                other => other,
            })?
        };
        let seed = chance::seed_unless(new.seed)?;
        let entry_id = hold_entry(&mut tx, contest.id, user.id).await?;
        keep_latest_draft(&mut tx, entry_id, DraftReason::Run).await?;
        if !user.admin {
            self.people.limits.runs(user.id).spend(&mut tx).await?;
        }
        let stored = parcel.store(&mut tx, &Room::of(&self.entries, &contest)?).await?;
        let id = sqlx::query_scalar(
            "WITH older AS (
                 DELETE FROM runs WHERE ended_at IS NOT NULL AND id IN (
                     SELECT id FROM runs WHERE owner_id = $2 ORDER BY id DESC OFFSET $7 - 1))
             INSERT INTO runs (contest_id, owner_id, file_name, file, opponents, seed, profiled, files)
             VALUES ($1, $2, $3, $4, $5, $6, $8, $9) RETURNING id",
        )
        .bind(contest.id)
        .bind(user.id)
        .bind(stored.file_name)
        .bind(stored.file)
        .bind(opponents.iter().map(|entrant| entrant.version_id).collect::<Vec<_>>())
        .bind(seed.cast_signed())
        .bind(KEPT_RUNS)
        .bind(new.profile)
        .bind(stored.files)
        .fetch_one(&mut *tx)
        .await?;
        if new.replace {
            cancel_runs(&mut tx, contest.id, Some(user.id), None).await?;
        }
        schedule_run(&mut tx, &contest.lane(MatchKind::Run, user.id)?, id).await?;
        tx.commit().await?;
        Ok(id)
    }

    /// One run, as soon as it has ended or `wait` has passed. For its owner's team and staff.
    pub async fn run_by_id(&self, caller: &Caller, id: i64, wait: Duration) -> Result<Run> {
        if wait > LONGEST_WAIT {
            let cause = Cause::verbatim(format!("must be at most {}", LONGEST_WAIT.as_secs()));
            return Err(Error::invalid("wait", cause));
        }
        let started = Instant::now();
        loop {
            let (row, contest) =
                RunRow::visible(&mut *self.db.connection().await?, caller, id).await?;
            let waited = started.elapsed();
            if row.ended_at.is_some() || waited >= wait || self.db.closing.is_cancelled() {
                let mut db = self.db.connection().await?;
                let opponents = Entrant::seen_by(&mut db, &contest, &row.opponents).await?;
                let place = Place::of(&mut db, None, Some(id)).await?;
                let waiting = place.and_then(|place| place.wait(row.status == RunStatus::Running));
                return row.show(id, &opponents, waiting);
            }
            // Most runs end within a second, and are worth asking about often.
            tokio::time::sleep(Duration::from_millis(10) + waited / 16).await;
        }
    }

    /// Ends a run, unless it has ended. For its owner's team and staff.
    pub async fn cancel_run(&self, caller: &Caller, id: i64) -> Result<Run> {
        let mut db = self.db.connection().await?;
        let (_, contest) = RunRow::visible(&mut db, caller, id).await?;
        cancel_runs(&mut db, contest.id, None, Some(id)).await?;
        drop(db);
        self.run_by_id(caller, id, Duration::ZERO).await
    }

    /// A finished run's replay.
    pub async fn run_replay(&self, caller: &Caller, id: i64) -> Result<Vec<u8>> {
        match self.run_so_far(caller, id).await? {
            (replay, false) => Ok(replay),
            (_, true) => Err(Error::NotFound("game")),
        }
    }

    /// The replay of a run's turns so far, and whether it lacks the last ones.
    pub async fn run_so_far(&self, caller: &Caller, id: i64) -> Result<(Vec<u8>, bool)> {
        let mut db = self.db.connection().await?;
        RunRow::visible(&mut db, caller, id).await?;
        let query = sqlx::query_as(
            "SELECT replay, status <> 'finished' FROM runs WHERE id = $1 AND replay IS NOT NULL",
        );
        query.bind(id).fetch_optional(&mut *db).await?.ok_or(Error::NotFound("game"))
    }

    /// The journal of each seat that the draft played in a finished run, with the seat's name.
    pub async fn run_journals(&self, caller: &Caller, id: i64) -> Result<Vec<(String, Journal)>> {
        let mut db = self.db.connection().await?;
        let report = RunRow::visible(&mut db, caller, id).await?.0.report()?;
        let seats = report.ok_or(Error::NotFound("game"))?.outcome.seats.into_iter();
        let query = sqlx::query_scalar("SELECT journals FROM runs WHERE id = $1");
        let packed: Vec<u8> =
            query.bind(id).fetch_optional(&mut *db).await?.ok_or(Error::NotFound("run"))?;
        release_after(db, packed.len());
        let own: Vec<_> = seats.filter(|seat| seat.logs_readable).map(|seat| seat.seat).collect();
        let journals = self.unpack_journals(packed, vec![true; own.len()]).await?;
        Ok(own.into_iter().zip(journals).collect())
    }
}
