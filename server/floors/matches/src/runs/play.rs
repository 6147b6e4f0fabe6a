//! Building a run's draft, and playing its game.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use stallmanite_cause::cause;
use stallmanite_entries::bots::Entrant;
use stallmanite_entries::building::Refusal;
use stallmanite_entries::store;
use stallmanite_entries::uploads::Stored;
use stallmanite_ground::jobs::address;
use stallmanite_ground::queue::{Lane, schedule_run};
use stallmanite_ground::threads::blocking;
use stallmanite_kit::BotFiles;
use stallmanite_people::contests::ContestRow;
use stallmanite_referee::{
    self as referee, Digest, Fixture, Journal, Loss, PlayError, Played, SeatOutcome,
};
use stallmanite_types::{
    Diagnostic, Error, Findings, FuelProfile, LostTurns, MatchKind, Result, stored_cause,
};

use crate::Matches;
use crate::games::{JournalPacker, Outcome, TRIED_TURNS, stopped_after};
use crate::playing::thread::{GameThread, Player};

/// How often the turns so far are stored, for the editor to show.
const SHOWN_EVERY: Duration = Duration::from_millis(500);

/// What is kept of a finished run, besides its replay and journals.
#[derive(Serialize, Deserialize)]
pub(super) struct Report {
    pub outcome: Outcome,
    pub flagged: bool,
    pub losses: Vec<LostTurns>,
    pub stopped_after: Option<u32>,
    pub profile: Option<FuelProfile>,
}

#[derive(sqlx::FromRow)]
struct Started {
    slug: String,
    owner: String,
    owner_id: i64,
    #[sqlx(flatten)]
    upload: Stored,
    opponents: Vec<i64>,
    seed: i64,
    profiled: bool,
}

struct Finished {
    report: String,
    replay: Vec<u8>,
    journals: Vec<u8>,
    findings: Findings,
}

impl Matches {
    /// Builds a run's bot, plays its game and stores what came of it. It gives the game's CPU time.
    pub(crate) async fn take_run(&self, id: i64, thread: &GameThread) -> Result<Duration> {
        let started: Option<Started> = sqlx::query_as(
            "UPDATE runs r SET status = 'running' FROM contests c, users u
             WHERE r.id = $1 AND ended_at IS NULL AND c.id = contest_id AND u.id = owner_id
             RETURNING c.slug, u.login AS owner, owner_id, file_name, file, files, opponents, seed,
                       profiled",
        )
        .bind(id)
        .fetch_optional(&mut *self.db.connection().await?)
        .await?;
        let Some(started) = started else { return Ok(Duration::ZERO) };
        match self.play_run(id, started, thread).await {
            Ok(Some((ended, used))) => self.end_run(id, ended).await.map(|()| used),
            Ok(None) => Ok(Duration::ZERO),
            Err(Error::Internal(fault)) => {
                self.fail_run(id, &fault.to_string()).await.map(|()| Duration::ZERO)
            }
            Err(error) => Err(error),
        }
    }

    /// Ends a run that the server cannot play.
    pub async fn fail_run(&self, id: i64, fault: &str) -> Result<()> {
        tracing::warn!(run = id, fault, "the host failed at a run");
        metrics::counter!("stallmanite_host_faults_total").increment(1);
        let cause = cause!("run-fault", "the server met a fault of its own: run it again");
        self.end_run(id, Err(cause.into())).await
    }

    async fn end_run(&self, id: i64, ended: Result<Finished, Refusal>) -> Result<()> {
        let (finished, refusal) = (ended.as_ref().ok(), ended.as_ref().err());
        let status = if ended.is_ok() { "finished" } else { "refused" };
        sqlx::query(
            "WITH open AS (DELETE FROM queue WHERE run_id = $1 RETURNING run_id)
             UPDATE runs SET status = $2, report = $3, replay = $4, journals = $5, refusal = $6,
                             findings = $7, file = NULL, files = NULL, ended_at = now()
             WHERE id IN (TABLE open)",
        )
        .bind(id)
        .bind(status)
        .bind(finished.map(|it| &it.report))
        .bind(finished.map(|it| &it.replay))
        .bind(finished.map(|it| &it.journals))
        .bind(refusal.map(|it| stored_cause::write(&it.cause)))
        .bind(ended.as_ref().map_or_else(|it| it.findings.write(), |it| it.findings.write()))
        .execute(&mut *self.db.connection().await?)
        .await?;
        metrics::counter!("stallmanite_runs_total", "outcome" => status).increment(1);
        Ok(())
    }

    /// Moves a run to a lane that only `worker` draws from.
    async fn pass_run_on(&self, id: i64, lane: Lane, worker: i64) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let query = sqlx::query(
            "WITH open AS (DELETE FROM queue WHERE run_id = $1 RETURNING run_id)
             UPDATE runs SET status = 'queued' WHERE id IN (TABLE open)",
        );
        if query.bind(id).execute(&mut *tx).await?.rows_affected() > 0 {
            schedule_run(&mut tx, &Lane { engine: address(worker), ..lane }, id).await?;
        }
        Ok(tx.commit().await?)
    }

    /// `None` if it was passed on to a worker that has its compiler.
    async fn play_run(
        &self,
        id: i64,
        run: Started,
        thread: &GameThread,
    ) -> Result<Option<(Result<Finished, Refusal>, Duration)>> {
        let contest = ContestRow::unguarded(&mut *self.db.connection().await?, &run.slug).await?;
        let (upload, _) = run.upload.open(&mut *self.db.connection().await?).await?;
        let (began, lane) = (Instant::now(), contest.lane(MatchKind::Run, run.owner_id)?);
        let built = self.entries.playable(&contest, upload).await?;
        if let Some(worker) = self.entries.better_placed(&built).await? {
            return self.pass_run_on(id, lane, worker).await.map(|()| None);
        }
        lane.charge_build(&mut *self.db.connection().await?, began.elapsed()).await?;
        let draft = match built {
            Ok(draft) => draft,
            Err(refusal) => return Ok(Some((Err(refusal), Duration::ZERO))),
        };
        let files = draft.files;
        let name = files.as_ref().map_or(&*run.upload.file_name, BotFiles::main).to_owned();
        let mut bots = vec![referee::Entrant { name, bot: draft.bot }];
        let opponents =
            Entrant::in_order(&mut *self.db.connection().await?, &run.opponents).await?;
        for opponent in &opponents {
            bots.push(referee::Entrant {
                name: opponent.bot.clone(),
                bot: self.load(opponent).await?,
            });
        }

        let (referee, settings) =
            (self.people.referee.clone(), self.people.playable_settings(&contest.ruleset).await?);
        let settings = settings.giving_up_after(TRIED_TURNS).map_err(Error::internal)?;
        let lineup = settings.description().deal(bots.len());
        let seats = lineup.iter().map(|bot| bot.map(|bot| bots[bot].clone())).collect();
        let fixture =
            Fixture { settings, seed: run.seed.cast_unsigned(), seats, keep_journals: true };
        let fixture = Arc::new(fixture);
        let watched = fixture.clone();
        let play = move |player: &Player| -> Result<Result<Finished, Refusal>> {
            player.take_its_pace();
            let played = match referee.run_watched(&fixture, &player.watch) {
                Err(PlayError::Game(fault)) => {
                    let cause = cause!(
                        "run-game-fault",
                        "the game's own rules failed, which is not your bot's fault: tell the organiser"
                    );
                    // What the rules printed can tell the game's secrets.
                    let fault = referee::GameFault { printed: String::new(), ..*fault };
                    let findings = Findings { output: fault.in_short(), ..draft.findings };
                    return Ok(Err(Refusal { findings: findings.into(), ..cause.into() }));
                }
                played => played.map_err(Error::internal)?,
            };
            let mut own = (0..lineup.len()).filter(|&seat| lineup[seat] == Some(0));
            let stopped_after = own.find_map(|seat| stopped_after(&played, seat));
            let Played { replay, journals, .. } = played;
            let profile = run.profiled.then(|| referee.profile(&replay, &draft.module));
            let profile = profile.transpose().map_err(Error::internal)?.map(FuelProfile::from);
            let result = replay.result();
            let mut outcome: Outcome = serde_json::to_value(result)
                .and_then(serde_json::from_value)
                .map_err(Error::internal)?;
            for (seat, &bot) in outcome.seats.iter_mut().zip(lineup.iter().flatten()) {
                let opponent = bot.checked_sub(1).map(|index| &opponents[index]);
                seat.owner = opponent.map_or(&run.owner, |it| &it.owner).clone();
                seat.version = opponent.map_or(0, |it| it.version);
                seat.logs_readable = opponent.is_none();
            }
            let own = journals.into_iter().enumerate().filter(|&(seat, _)| lineup[seat] == Some(0));
            let own: Vec<_> =
                own.filter_map(|(seat, journal)| result.seat(seat).zip(journal)).collect();
            let losses = lost_turns(&own, files.as_ref());
            let report =
                Report { outcome, flagged: result.has_too_slow(), losses, stopped_after, profile };
            let journals = own.into_iter().map(|(_, journal)| journal).collect();
            Ok(Ok(Finished {
                report: serde_json::to_string(&report).map_err(Error::internal)?,
                journals: JournalPacker::new()
                    .and_then(|mut it| it.pack(journals))
                    .map_err(Error::internal)?,
                replay: replay.to_bytes(),
                findings: draft.findings,
            }))
        };
        tokio::select! {
            played = thread.run(play) => played.and_then(|(ended, used)| Ok(Some((ended?, used)))),
            never = self.show_turns(id, &watched, thread) => match never {},
        }
    }

    async fn show_turns(
        &self,
        id: i64,
        fixture: &Fixture,
        thread: &GameThread,
    ) -> std::convert::Infallible {
        loop {
            if let Some((replay, turns)) = thread.watch().so_far(fixture)
                && let Ok(mut db) = self.db.connection().await
            {
                let query = sqlx::query(
                    "UPDATE runs SET replay = $2, turns = $3 WHERE id = $1 AND status = 'running'",
                );
                // The next try may go better, and the result does not depend on it.
                query
                    .bind(id)
                    .bind(replay.to_bytes())
                    .bind(turns.cast_signed())
                    .execute(&mut *db)
                    .await
                    .ok();
            }
            tokio::time::sleep(SHOWN_EVERY).await;
        }
    }

    async fn load(&self, entrant: &Entrant) -> Result<referee::Bot> {
        let (referee, digest) = (self.people.referee.clone(), Digest(entrant.sha256));
        if let Some(bot) = blocking(move || referee.loaded(&digest)).await? {
            return Ok(bot);
        }
        let module = store::read(&mut *self.db.connection().await?, entrant.sha256).await?;
        let referee = self.people.referee.clone();
        blocking(move || referee.load(&module)).await?.map_err(Error::internal)
    }
}

/// The draft's losses over all its seats, one for each different error.
fn lost_turns(seats: &[(&SeatOutcome, Journal)], files: Option<&BotFiles>) -> Vec<LostTurns> {
    let each = seats.iter().flat_map(|(seat, it)| it.losses.iter().map(move |loss| (*seat, loss)));
    let mut losses: Vec<_> = each.collect();
    losses.sort_by_key(|&(_, loss)| (loss.reason, &loss.kind, loss.turn));
    let told = |alike: &[(&SeatOutcome, &Loss)]| {
        let (seat, loss) = alike[0];
        let paths = files.iter().flat_map(|it| it.sources()).map(|(path, _)| path);
        let paths: Vec<_> = paths.collect();
        // A script's message is its own traceback; a compiled bot's has no calls.
        let is_script = files.is_some_and(|it| it.language().is_script());
        let is_told = is_script && paths.iter().any(|path| loss.message.contains(path));
        let calls = loss.backtrace.iter().filter(|_| !is_told).map(|call| format!("\n  ← {call}"));
        let message = loss.message.trim_end().to_owned() + &calls.collect::<String>();
        let mut texts = loss.backtrace.iter().chain([&loss.message]);
        let place = texts.find_map(|text| paths.iter().find_map(|path| place_in(text, path)));
        LostTurns {
            reason: loss.reason.name().to_owned(),
            turns: alike.iter().map(|(_, loss)| 1 + loss.again.len() as u64).sum(),
            seat: seat.seat.clone(),
            first_turn: loss.turn,
            place: place.map(|(file, line, column)| {
                Diagnostic::new(file, line, &*message).at_column(column)
            }),
            message,
        }
    };
    let alike = losses.chunk_by(|(_, a), (_, b)| (a.reason, &a.kind) == (b.reason, &b.kind));
    let mut told: Vec<_> = alike.map(told).collect();
    told.sort_by_key(|loss| loss.first_turn);
    told
}

/// The first `PATH:LINE` or `PATH:LINE:COLUMN` in a text.
fn place_in<'a>(text: &str, path: &'a str) -> Option<(&'a str, u32, u32)> {
    text.match_indices(&format!("{path}:")).find_map(|(at, found)| {
        let is_whole = !text[..at].ends_with(|c: char| c.is_alphanumeric() || "/_-".contains(c));
        let rest = &text[at + found.len()..];
        let mut numbers = rest.split(|c: char| !c.is_ascii_digit() && c != ':').next()?.split(':');
        let line = numbers.next()?.parse().ok().filter(|_| is_whole)?;
        Some((path, line, numbers.next().and_then(|column| column.parse().ok()).unwrap_or(1)))
    })
}

#[cfg(test)]
mod tests {
    use super::place_in;

    #[test]
    fn a_place_is_read_only_after_the_whole_path() {
        assert_eq!(place_in("play (bot.py:7)", "bot.py"), Some(("bot.py", 7, 1)));
        assert_eq!(
            place_in("sdk/src/lib.rs:1:2, src/lib.rs:30:9: no", "src/lib.rs"),
            Some(("src/lib.rs", 30, 9))
        );
        assert_eq!(place_in("play (robot.py:7) bot.py:", "bot.py"), None);
    }
}
