//! What makes a sound game a poor one for a contest. None of it refuses a package: chess has no
//! chance, and a game may mean to take any answer.

use std::cmp::Ordering;

use stallmanite_cause::{Cause, cause};

use super::check::{FUEL_FOR_EACH_KIND, MOST_SEEDS, recorded};
use super::download::house_bot_of;
use super::json::Integers;
use super::manifest::FIRST_OPPONENT;
use super::rules::PackageRules;
use crate::error::quoted;
use crate::game::{Opening, Placing, Play, Record, Seats, State, Track, play};
use crate::metering::Metering;
use crate::sandbox::{Pace, on_bot_stack};
use crate::{
    Description, Digest, Entrant, Fixture, HostFault, Limits, PlayError, Reason, Replay, Settings,
};

/// No game has a use for it.
const JUNK: &str = r#"{"junk":["junk"]}"#;
/// However slow the game is.
const FEWEST_SEEDS: u64 = 4;

/// `replays` are sound games of the package's own `bots`.
pub fn find(
    game: &Description,
    rules: &PackageRules,
    bots: &[Entrant],
    replays: &[Replay],
) -> Result<Vec<Cause>, HostFault> {
    let manifest = game.manifest().expect("it is a package");
    let seats = manifest.fewest_seats.max(2);
    let trials = Trials {
        rules,
        settings: Settings::defaults(game),
        seats,
        most_turns: manifest.most_turns,
    };
    let mut warnings = Vec::new();
    let hides = |name: &&str| Limits::NEWER_THAN_PACKAGES.contains(name);
    for name in manifest.settings.iter().map(|setting| setting.name.as_str()).filter(hides) {
        warnings.push(cause!(
            "game-hides-limit",
            "the setting {name} has the name of one of the sandbox's limits, which no contest can \
             then change: rename it",
            name
        ));
    }
    let junk = trials.watch(1, seats, |_, _| Ok(JUNK.to_owned()))?;
    if junk.is_some_and(|junk| !junk.is_any_overruled) {
        warnings.push(cause!(
            "game-refuses-nothing",
            "the rules do not refuse a junk action, so a bot that plays only illegal moves loses no \
             turn and is never told"
        ));
    }
    if let Some(random) = bots.iter().find(|bot| house_bot_of(&bot.name) == Some(FIRST_OPPONENT)) {
        if let Some((wins, losses)) = trials.holds_its_own(&Err(Reason::Trap), random)? {
            warnings.push(cause!(
                "game-losing-pays",
                "a bot that loses every turn does as well as house:random or better ({wins} wins \
                 to {losses}): make a lost turn worse than any move",
                wins,
                losses
            ));
        }
        if let Some((wins, losses)) = trials.holds_its_own(&Ok(JUNK.to_owned()), random)? {
            warnings.push(cause!(
                "game-junk-pays",
                "a bot that answers only junk does as well as house:random or better ({wins} wins \
                 to {losses}): make an illegal move worse than any legal one",
                wins,
                losses
            ));
        }
    }
    if trials.seeds_change_nothing(replays)? {
        warnings.push(cause!(
            "game-seeds-change-nothing",
            "the seed changes nothing, so two bots with no chance of their own play one game over \
             and over, and a table of moves earns marks: draw the opening with stallmanite.random"
        ));
    }
    if let Some(replay) = replays.first()
        && let Some(seen) = trials.watch_again(replay, replay.seed())?
        && let Some(integer) = seen.long_integer
    {
        warnings.push(cause!(
            "game-long-integer",
            "a view holds {integer}, which a JavaScript bot reads as another number: give it as a \
             string",
            integer = Cause::verbatim(quoted(&integer, 40))
        ));
    }
    Ok(warnings)
}

struct Trials<'a> {
    rules: &'a PackageRules,
    settings: Settings,
    /// The fewest at which bots can be compared.
    seats: usize,
    most_turns: u32,
}

/// All that the bots of a game could tell.
#[derive(Default, PartialEq)]
struct Seen {
    /// A hash of the views.
    views: [u8; 32],
    /// The first integer in them that JavaScript would change.
    long_integer: Option<String>,
    is_any_overruled: bool,
    placings: Vec<Option<Placing>>,
}

impl Trials<'_> {
    fn opening(&self, seed: u64, seats: usize) -> Opening<'_> {
        let (occupied, metering) = (Seats::of(|seat| seat < seats), Metering::CURRENT.version);
        Opening { settings: self.settings.rules(), seed, occupied, metering }
    }

    /// The wins and losses against `random` of a seat that always gives one `play`, if it wins at
    /// least as often as it loses.
    fn holds_its_own(
        &self,
        always: &Play<String>,
        random: &Entrant,
    ) -> Result<Option<(usize, usize)>, HostFault> {
        let mut track = Track::new();
        (0..self.most_turns).for_each(|_| super::action::write(always, &mut track));
        let (tracks, mut fuel, mut wins, mut losses) = (vec![track; self.seats], 0, 0, 0);
        for seed in 1..=MOST_SEEDS {
            if seed > FEWEST_SEEDS && fuel > FUEL_FOR_EACH_KIND / 4 {
                break;
            }
            for own in [0, self.seats - 1] {
                let seats = (0..self.seats).map(|seat| (seat != own).then(|| random.clone()));
                let (settings, seats) = (self.settings.clone(), seats.collect());
                let fixture = Fixture { settings, seed, seats, keep_journals: false };
                let played = on_bot_stack(|| {
                    let mut state = self.rules.state(&self.opening(seed, self.seats))?;
                    let record = play(&mut state, &fixture.seating(Pace::Clocked), Some(&tracks))?;
                    Ok((record, state.fuel()))
                })?;
                let Some((Record { ending, fuel: of_bots, .. }, of_rules)) = unless_failed(played)?
                else {
                    continue;
                };
                fuel += of_rules + of_bots.iter().sum::<u64>();
                let score = |seat: usize| ending.placings[seat].as_ref().map(|it| it.score);
                match score(own).cmp(&score((own + 1) % self.seats)) {
                    Ordering::Greater => wins += 1,
                    Ordering::Less => losses += 1,
                    Ordering::Equal => {}
                }
            }
        }
        Ok((wins > 0 && wins >= losses).then_some((wins, losses)))
    }

    /// Whether the same actions give the same game on every seed that is tried.
    fn seeds_change_nothing(&self, replays: &[Replay]) -> Result<bool, HostFault> {
        for seed in 2..=3 * FEWEST_SEEDS {
            let [one, other] =
                [1, seed].map(|at| match replays.get(seed as usize % replays.len().max(1)) {
                    Some(replay) => self.watch_again(replay, at),
                    None => self.watch(at, self.seats, |_, _| Err(Reason::Trap)),
                });
            if one? != other? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn watch_again(&self, replay: &Replay, seed: u64) -> Result<Option<Seen>, HostFault> {
        self.watch(seed, replay.result().seats.len(), recorded(replay))
    }

    /// Plays the actions that `choose` gives for a seat and turn; `None` if the rules fail on them.
    fn watch(
        &self,
        seed: u64,
        seats: usize,
        mut choose: impl FnMut(usize, u32) -> Play<String>,
    ) -> Result<Option<Seen>, HostFault> {
        let mut watch = || {
            let (mut state, mut seen) =
                (self.rules.fragile_state(&self.opening(seed, seats))?, Seen::default());
            while let Some(to_move) = state.to_move() {
                for seat in to_move.iter() {
                    let view = state.view(seat).unwrap_or_default();
                    seen.views =
                        Digest::of(&[&seen.views[..], &[seat as u8], view.as_bytes()].concat()).0;
                    if seen.long_integer.is_none() {
                        seen.long_integer =
                            Integers::JavaScript.first_changed(view).map(String::from);
                    }
                }
                let turn = state.turn();
                state.step(&std::array::from_fn(|seat| {
                    to_move.contains(seat).then(|| choose(seat, turn))
                }))?;
                seen.is_any_overruled |= !state.overruled().is_empty();
            }
            Ok(Seen { placings: state.placings(), ..seen })
        };
        unless_failed(watch())
    }
}

/// The check proper has passed the package, so a fault that only these trials meet does not fail it.
fn unless_failed<T>(result: Result<T, PlayError>) -> Result<Option<T>, HostFault> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(PlayError::Game(_)) => Ok(None),
        Err(PlayError::Host(fault)) => Err(fault),
    }
}
