//! Playing a claim's matches on a thread of their own.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::error::Error as StdError;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use stallmanite_entries::bots::Entrant;
use stallmanite_ground::threads::blocking;
use stallmanite_referee::{
    self as referee, Bot, Crash, Digest, Fixture, PlayError, Played, Referee, Settings, Watch,
};
use stallmanite_types::{MatchKind, Result};
use tokio::sync::mpsc;

use super::claim::{Claim, ClaimedMatch};
use super::failures::Failure;
use super::thread::{GameThread, Player, cpu_time};
use crate::Matches;
use crate::games::{JournalPacker, MatchResult, TRIED_TURNS};

/// How much play a claim is sized for: enough to make its writing cheap, and little enough that
/// lanes change often. A claim that takes twice as long is cut short.
pub(super) const SLICE: Duration = Duration::from_millis(250);

/// Past this many bytes, a game's fault is kept with only its last turns' actions.
const LONGEST_FAULT: usize = 32 << 10;

type Fault = Box<dyn StdError + Send + Sync>;

pub(super) struct PlayedGame {
    pub id: i64,
    pub flagged: bool,
    pub outcome: String,
    pub replay: Vec<u8>,
    pub journals: Vec<u8>,
}

pub(super) struct PlayedMatch {
    pub id: i64,
    pub bot_ids: Vec<i64>,
    pub result: MatchResult,
    pub games: Vec<PlayedGame>,
    /// What its first bot was billed.
    pub first_fuel: u64,
    pub cpu: Duration,
    /// For each game and bot, the first action that crashed the rules.
    pub crashes: Vec<FirstCrash>,
}

#[derive(Serialize)]
pub(super) struct FirstCrash {
    version_id: i64,
    game_id: i64,
    report: String,
}

/// Nothing follows a failure.
pub(super) type Report = Result<PlayedMatch, Failure>;

/// All that the thread needs: it never touches the database.
struct MatchPlayer {
    referee: Arc<Referee>,
    kind: MatchKind,
    /// By ruleset.
    settings: HashMap<i64, Settings>,
    entrants: HashMap<i64, Entrant>,
    bots: HashMap<[u8; 32], Bot>,
    /// The modules that this host has yet to compile.
    modules: HashMap<[u8; 32], Vec<u8>>,
}

/// Plays them on the `thread`, which reports each match as it ends.
pub(super) async fn play(
    matches: &Matches,
    referee: Arc<Referee>,
    claim: &Claim,
    thread: &GameThread,
    reports: mpsc::UnboundedSender<Report>,
) -> Result<()> {
    let ids: BTreeSet<i64> = claim.matches.iter().flat_map(|m| m.version_ids.clone()).collect();
    let entrants =
        Entrant::by_id(&mut *matches.db.connection().await?, &Vec::from_iter(ids)).await?;
    let digests: BTreeSet<[u8; 32]> = entrants.values().map(|entrant| entrant.sha256).collect();
    let (cache, wanted) = (referee.clone(), digests.clone());
    let cached = move |sha256| Some((sha256, cache.loaded(&Digest(sha256))?));
    let bots: HashMap<_, _> = blocking(|| wanted.into_iter().filter_map(cached).collect()).await?;
    let missing: Vec<_> = digests.into_iter().filter(|each| !bots.contains_key(each)).collect();
    let mut modules = HashMap::new();
    if !missing.is_empty() {
        modules =
            stallmanite_entries::store::read_all(&mut *matches.db.connection().await?, &missing)
                .await?;
    }
    let mut settings = HashMap::new();
    for ClaimedMatch { ruleset, .. } in &claim.matches {
        if let Entry::Vacant(entry) = settings.entry(ruleset.id) {
            entry.insert(matches.people.playable_settings(ruleset).await?);
        }
    }
    let (kind, claimed) = (claim.lane.lane.kind, claim.matches.clone());
    let player = MatchPlayer { referee, kind, settings, entrants, bots, modules };
    thread.run(move |thread| player.play_all(&claimed, thread, &reports)).await.map(drop)
}

fn failure(match_id: i64, fault: &Fault) -> Failure {
    let mut error = fault.to_string();
    let Some(PlayError::Game(fault)) = fault.downcast_ref() else {
        return Failure::of_host(match_id, error);
    };
    if error.len() > LONGEST_FAULT {
        error = error.replace(&fault.to_string(), &fault.in_short());
    }
    Failure { match_id, error, is_the_games: true }
}

impl MatchPlayer {
    fn play_all(
        mut self,
        matches: &[ClaimedMatch],
        thread: &Player,
        reports: &mpsc::UnboundedSender<Report>,
    ) {
        // A module that cannot be loaded fails its own match, below.
        matches.iter().flat_map(|each| &each.version_ids).for_each(|&id| drop(self.seat(id)));
        thread.take_its_pace();
        let (started, mut packer) = (Instant::now(), None);
        for each in matches {
            let played = catch_unwind(AssertUnwindSafe(|| {
                self.play_match(each, &thread.watch, &mut packer)
            }));
            let played = played.unwrap_or_else(|_| Err("the referee panicked".into()));
            let report = played.map_err(|fault| failure(each.id, &fault));
            let last = report.is_err() || started.elapsed() > 2 * SLICE;
            if reports.send(report).is_err() || last {
                return;
            }
        }
    }

    fn play_match(
        &mut self,
        claimed: &ClaimedMatch,
        watch: &Watch,
        packer: &mut Option<JournalPacker>,
    ) -> Result<PlayedMatch, Fault> {
        let packer = match packer {
            Some(packer) => packer,
            None => packer.insert(JournalPacker::new()?),
        };
        let cpu_before = cpu_time();
        let mut settings = self.settings[&claimed.ruleset.id].clone();
        if self.kind == MatchKind::Trial {
            settings = settings.giving_up_after(TRIED_TURNS)?;
        }
        let seated = claimed.version_ids.iter().map(|&id| self.seat(id));
        let seated = seated.collect::<Result<Vec<_>, _>>()?;
        let lineups = crate::games::lineups(settings.description(), self.kind, seated.len());
        let mut result = MatchResult::new(seated.len());
        let (mut games, mut crashes, mut first_fuel) = (Vec::new(), Vec::new(), 0);
        for (&id, lineup) in claimed.game_ids.iter().zip(&lineups) {
            let _span = tracing::info_span!("game", game_id = id, match_id = claimed.id).entered();
            let seats = lineup.iter().map(|bot| bot.map(|bot| seated[bot].clone())).collect();
            let played = self.play_game(&settings, claimed.seed.cast_unsigned(), seats, watch)?;
            result.add_game(lineup, &played);
            for (bot, &version_id) in claimed.version_ids.iter().enumerate() {
                let seats = || settings.description().seats().iter().zip(lineup);
                let is_its = |crash: &&Crash| {
                    seats().any(|(seat, &at)| *seat == crash.seat && at == Some(bot))
                };
                let first = played.crashes.iter().find(is_its);
                // The entry's own action may have spoilt the rules, so this earns nothing until staff have looked.
                if let Some(crash) = first
                    && self.kind == MatchKind::Marking
                    && bot > 0
                {
                    return Err(PlayError::from(crash.fault.clone()).into());
                }
                let first = first.map(|crash| crash.to_string().replace('\0', " "));
                crashes.extend(first.map(|report| FirstCrash { version_id, game_id: id, report }));
            }
            let own = (0..lineup.len()).filter(|&seat| lineup[seat] == Some(0));
            let own = own.filter_map(|seat| played.replay.result().seat(seat));
            first_fuel += own.map(|seat| seat.fuel).sum::<u64>();

            games.push(PlayedGame {
                id,
                flagged: played.replay.result().has_too_slow(),
                outcome: serde_json::to_string(played.replay.result())?,
                replay: played.replay.to_bytes(),
                journals: packer.pack(played.journals.into_iter().flatten().collect())?,
            });
        }
        let bot_ids = claimed.version_ids.iter().map(|id| self.entrants[id].bot_id).collect();
        let cpu = cpu_time() - cpu_before;
        Ok(PlayedMatch { id: claimed.id, bot_ids, result, games, first_fuel, cpu, crashes })
    }

    fn seat(&mut self, version_id: i64) -> Result<referee::Entrant, Fault> {
        let entrant = &self.entrants[&version_id];
        if let Some(module) = self.modules.get(&entrant.sha256) {
            if Digest::of(module) != Digest(entrant.sha256) {
                return Err(format!("the stored module of \"{}\" is damaged", entrant.bot).into());
            }
            self.bots.insert(entrant.sha256, self.referee.load(module)?);
            self.modules.remove(&entrant.sha256);
        }
        Ok(referee::Entrant { name: entrant.bot.clone(), bot: self.bots[&entrant.sha256].clone() })
    }

    fn play_game(
        &self,
        settings: &Settings,
        seed: u64,
        seats: Vec<Option<referee::Entrant>>,
        watch: &Watch,
    ) -> Result<Played, Fault> {
        let fixture = Fixture { settings: settings.clone(), seed, seats, keep_journals: true };
        let played = self.referee.run_ranked(&fixture, watch)?;
        if played.replay.result().has_too_slow() {
            tracing::warn!("a bot was too slow twice running, so the game is flagged");
        }
        tracing::debug!(winner = played.replay.result().winner, "game played");
        Ok(played)
    }
}
