//! What a change of settings would cost, found out before it is saved.

use std::time::{Duration, Instant};

use sqlx::PgConnection;
use stallmanite_entries::sources;
use stallmanite_ground::threads::blocking;
use stallmanite_matches::games::{MatchResult, TRIED_TURNS};
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::ContestRow;
use stallmanite_referee::{
    Bot, CheckError, Digest, Entrant, Fixture, PlayError, Referee, Settings,
};
use stallmanite_types::{ContestChanges, Error, RefusedBot, Result, SettingsCost};

use super::edit;
use crate::{Competitions, mending};

/// Only a game shows how much memory a bot takes. Past this, the remaining bots are only started.
const TIME_FOR_TRIALS: Duration = Duration::from_secs(20);

/// A version that plays or counts, or is a milestone's opponent.
#[derive(sqlx::FromRow)]
struct Playing {
    name: String,
    sha256: [u8; 32],
    language: String,
    /// In its trial.
    fuel_per_turn: Option<i64>,
}

async fn playing(db: &mut PgConnection, contest: &ContestRow) -> Result<Vec<Playing>> {
    let query = sqlx::query_as(
        "SELECT DISTINCT b.name, sha256, language,
                trial_fuel / nullif((m.result -> 'bots' -> 0 ->> 'turns')::bigint, 0) AS fuel_per_turn
         FROM bots b JOIN versions v ON v.bot_id = b.id LEFT JOIN matches m ON m.id = trial_match_id
         WHERE b.contest_id = $1 AND (
             NOT withdrawn AND NOT disqualified AND v.id IN (
                 SELECT b.active_version_id UNION ALL
                 SELECT version_id FROM marked_activations(b.id, deadline_of(b.entry_id), $2))
             OR v.id IN (SELECT unnest(opponents) FROM milestones WHERE contest_id = $1))
         ORDER BY 1",
    );
    Ok(query.bind(contest.id).bind(contest.late_until).fetch_all(db).await?)
}

impl Competitions {
    /// What saving these changes would undo. It changes nothing. For staff.
    pub async fn settings_cost(
        &self,
        caller: &Caller,
        slug: &str,
        changes: &ContestChanges,
    ) -> Result<SettingsCost> {
        let mut tx = self.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        let old = &contest.ruleset;
        let new =
            edit::changed_ruleset(&mut tx, old, changes.settings.clone(), changes.game_version)
                .await?;
        if new.id == old.id {
            return Ok(SettingsCost::default());
        }
        let milestone_games = sqlx::query_scalar(
            "SELECT coalesce(sum(cardinality(game_ids)), 0) FROM milestones s
             JOIN milestone_matches p ON milestone_id = s.id JOIN matches m ON m.id = match_id
             WHERE s.contest_id = $1 AND p.ruleset_id = $2 AND result IS NOT NULL",
        );
        let mut cost = SettingsCost {
            ranked_games: contest.ranked_games,
            milestone_games: milestone_games
                .bind(contest.id)
                .bind(old.id)
                .fetch_one(&mut *tx)
                .await?,
            keeps_unchanged: mending::may_carry(old, &new)?,
            ..SettingsCost::default()
        };
        let bots = playing(&mut tx, &contest).await?;
        tx.rollback().await?;

        let (before, after) =
            (self.people.playable_settings(old).await?, self.people.playable_settings(&new).await?);
        // A script that imports from the library may no longer start.
        let library = |game: &Settings| {
            game.description().package().map(|it| {
                Vec::from_iter(
                    it.library().map(|(path, bytes)| (path.to_owned(), Digest::of(bytes))),
                )
            })
        };
        if before.limits() == after.limits() && library(&before) == library(&after) {
            return Ok(cost);
        }
        let (had, has) = (before.limits(), after.limits());
        let is_tighter = has.memory < had.memory || has.stack < had.stack;
        let started = Instant::now();
        for Playing { name, sha256, language, fuel_per_turn } in bots {
            let budget = |settings: &Settings| {
                let limits = settings.limits();
                limits.fuel
                    * if sources::is_script(&language) { limits.script_fuel_factor } else { 1 }
            };
            let trial = is_tighter && started.elapsed() < TIME_FOR_TRIALS;
            if let Some(cause) =
                self.newly_refused(sha256, [before.clone(), after.clone()], trial).await?
            {
                cost.refused.push(RefusedBot { bot: name, cause });
            } else if fuel_per_turn.is_some_and(|used| {
                (budget(&after) + 1..=budget(&before)).contains(&used.cast_unsigned())
            }) {
                cost.short_of_fuel.push(name);
            }
        }
        cost.refused.dedup_by(|a, b| a.bot == b.bot);
        cost.short_of_fuel.dedup();
        Ok(cost)
    }

    /// Why a module cannot play under `after`, if it can under `before`.
    async fn newly_refused(
        &self,
        sha256: [u8; 32],
        [before, after]: [Settings; 2],
        trial: bool,
    ) -> Result<Option<String>> {
        let module =
            stallmanite_entries::store::read(&mut *self.db.connection().await?, sha256).await?;
        let referee = self.people.referee.clone();
        let refusal = move |settings: &Settings| match referee.examine(&module, settings).verdict {
            Ok(bot) if trial => lost_trial(&referee, bot, settings),
            Ok(_) => Ok(None),
            Err(CheckError::Refused(refusal)) => Ok(Some(refusal.0.to_string())),
            Err(CheckError::Host(fault)) => Err(Error::internal(fault)),
        };
        blocking(move || match refusal(&after)? {
            Some(cause) if refusal(&before)?.is_none() => Ok(Some(cause)),
            _ => Ok(None),
        })
        .await?
    }
}

/// What the bot's first lost turn says, if it loses most of a trial's.
fn lost_trial(referee: &Referee, bot: Bot, settings: &Settings) -> Result<Option<String>> {
    let (entrant, lineup) = (Entrant { name: String::new(), bot }, settings.description().deal(1));
    let seats = lineup.iter().map(|at| at.map(|_| entrant.clone())).collect();
    let settings = settings.giving_up_after(TRIED_TURNS).map_err(Error::internal)?;
    let played = match referee.run(&Fixture { settings, seed: 0, seats, keep_journals: true }) {
        Err(PlayError::Game(_)) => return Ok(None),
        played => played.map_err(Error::internal)?,
    };
    let mut result = MatchResult::new(1);
    result.add_game(&lineup, &played);
    let first = played.journals.into_iter().flatten().flat_map(|journal| journal.losses).next();
    Ok(first.filter(|_| result.bots[0].lost_most_of(0)).map(|loss| loss.message))
}
