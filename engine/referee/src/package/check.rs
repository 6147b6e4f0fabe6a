//! Tries a package in every way that a contest will, before one does.

use std::time::Duration;

use serde_json::{Map, Value};
use stallmanite_cause::{Cause, cause};

use super::rules::PackageRules;
use super::state::PackageState;
use super::{Package, SettingKind, action, junk, model, warnings};
use crate::game::{Frames, Opening, Play, Plays, Seats, State};
use crate::metering::Metering;
use crate::{
    CheckError, Description, Diagnostic, Entrant, Fixture, GameFault, HostFault, PlayError, Reason,
    Referee, Replay, Settings, Stream, TurnLog,
};

/// Each kind of trial stops after this much fuel, about a second's worth, so that a slow game is
/// checked as soon as a quick one, and alike on every machine.
pub const FUEL_FOR_EACH_KIND: u64 = 4_000_000_000;
pub const MOST_SEEDS: u64 = 24;
const MOST_FAULTS: usize = 10;

/// A house bot or a starter, built.
#[derive(Clone, Debug)]
pub struct SampleBot {
    /// Its main file, from the package's folder.
    pub file: String,
    /// Its module.
    pub module: Vec<u8>,
}

impl SampleBot {
    /// A place in its own files, as a place in the package.
    pub fn place(file: &str, inside: Diagnostic) -> Diagnostic {
        let folder = &file[..file.rfind('/').map_or(0, |slash| slash + 1)];
        let file =
            if inside.file.is_empty() { file.to_owned() } else { folder.to_owned() + &inside.file };
        Diagnostic { file, ..inside }
    }
}

/// What [`Referee::check_game`] found.
#[derive(Clone, Debug, Default)]
pub struct GameCheck {
    /// The first at each place. A package with none is sound.
    pub faults: Vec<GameFault>,
    /// What makes it a poor game for a contest, though it plays.
    pub warnings: Vec<Cause>,
    /// How many games were played.
    pub games: usize,
    /// How many frames were drawn.
    pub frames: usize,
    /// Whether the rules have `copy` or `from_view`, which were then tested.
    pub has_model: bool,
    /// About how much CPU time the longest game of the package's bots would have taken, had they
    /// been scripts that use all their fuel.
    pub cpu_of_game: Option<Duration>,
    /// What the rules printed in the first game in which they did, and its seed.
    pub printed: Option<(u64, Vec<TurnLog>)>,
}

struct Trials<'a> {
    referee: &'a Referee,
    package: &'a Package,
    game: Description,
    rules: PackageRules,
    bots: Vec<Entrant>,
    /// Sound games of those bots, with the default settings.
    replays: Vec<Replay>,
    /// The same, with the settings at their extremes.
    extreme_replays: Vec<Replay>,
    fuel: u64,
    found: GameCheck,
}

impl Referee {
    /// Plays a package's own `bots` on many seeds, twice, and with each setting at its extremes;
    /// then bots that lose turns or answer junk; and draws every frame. It blocks for seconds.
    pub fn check_game(
        &self,
        package: &Package,
        bots: &[SampleBot],
    ) -> Result<GameCheck, HostFault> {
        let game = match self.describe(package) {
            Ok(game) => game,
            Err(PlayError::Host(fault)) => return Err(fault),
            Err(PlayError::Game(fault)) => {
                return Ok(GameCheck { faults: vec![*fault], ..GameCheck::default() });
            }
        };
        let rules = PackageRules::new(self, package)?;
        let (replays, extreme_replays, fuel, found) = Default::default();
        let mut trials = Trials {
            referee: self,
            package,
            game,
            rules,
            bots: Vec::new(),
            replays,
            extreme_replays,
            fuel,
            found,
        };
        trials.admit(bots)?;
        trials.try_all()?;
        if trials.found.faults.is_empty() {
            let tested = trials.try_model();
            trials.note(tested)?;
        }
        if trials.found.faults.is_empty() {
            trials.found.warnings =
                warnings::find(&trials.game, &trials.rules, &trials.bots, &trials.replays)?;
        }
        Ok(trials.found)
    }
}

impl Trials<'_> {
    fn admit(&mut self, bots: &[SampleBot]) -> Result<(), HostFault> {
        let settings = Settings::defaults(&self.game);
        for SampleBot { file, module } in bots {
            let examined = self.referee.examine(module, &settings);
            match examined.verdict {
                Ok(bot) => self.bots.push(Entrant { name: file.clone(), bot }),
                Err(CheckError::Host(fault)) => return Err(fault),
                Err(CheckError::Refused(refusal)) => {
                    let inside = examined.diagnostics.into_iter().next();
                    let place =
                        SampleBot::place(file, inside.unwrap_or(Diagnostic::new("", 0, refusal.0)));
                    self.note(Err(
                        GameFault { traceback: examined.traceback, ..place.into() }.into()
                    ))?;
                }
            }
        }
        Ok(())
    }

    fn try_all(&mut self) -> Result<(), HostFault> {
        let manifest = self.package.manifest();
        let tables = Vec::from_iter(manifest.fewest_seats..=manifest.seats.len());
        let table = |seed: u64| tables[seed as usize % tables.len()];
        let defaults = Settings::defaults(&self.game);

        // Every size of table and every bot has a game, however slow.
        let fewest = tables.len().max(self.bots.len().div_ceil(manifest.fewest_seats)) as u64;
        self.repeat(fewest, |trials, seed| trials.play_bots(&defaults, seed, table(seed)))?;
        for given in extremes(self.package) {
            let settings = Settings::new(&self.game, &given).expect("the extremes are in range");
            let played = self.play_once(&settings, 1, manifest.seats.len());
            let kept = played.map(|replay| self.extreme_replays.extend(replay));
            self.note(kept)?;
        }
        for &seats in &tables {
            let played = self.drive(&defaults, 1, seats, false, |_, _| Err(Reason::Trap));
            self.note(played)?;
        }

        let junk = junk::values();
        self.repeat(2, |trials, seed| {
            let (mut chance, first) = (Stream::new(seed, "junk"), trials.replays.first().cloned());
            let replay = trials.replays.get(seed as usize / 2).cloned().or(first);
            let Some(replay) = replay.filter(|_| seed % 2 == 0) else {
                return trials.drive(&defaults, seed, table(seed), seed == 1, |_, _| {
                    Ok(junk[chance.below(junk.len() as u32) as usize].to_string())
                });
            };
            let mut recorded = recorded(&replay);
            let seats = replay.result().seats.len();
            trials.drive(&defaults, replay.seed(), seats, false, |seat, turn| {
                let mut value = serde_json::from_str(&recorded(seat, turn)?).unwrap_or_default();
                if chance.below(3) == 0 {
                    junk::spoil(&mut value, &junk, &mut chance);
                }
                action::clean(value.to_string().as_bytes()).map_err(|_| Reason::BadCall)
            })
        })
    }

    /// In every size of table and at every extreme, and in more games while that is cheap.
    fn try_model(&mut self) -> Result<(), PlayError> {
        let (manifest, (rules, setup)) = (self.package.manifest(), self.rules.probed()?);
        let tables = (1 + manifest.seats.len() - manifest.fewest_seats).min(self.replays.len());
        let (needed, more) = self.replays.split_at(tables);
        let mut fuel = 0;
        for (count, replay) in needed.iter().chain(&self.extreme_replays).chain(more).enumerate() {
            if count >= tables + self.extreme_replays.len() && fuel > FUEL_FOR_EACH_KIND / 2 {
                break;
            }
            let Some(used) = model::test(self.package, (&rules, setup), replay)? else { break };
            (self.found.has_model, fuel) = (true, fuel + used);
        }
        Ok(())
    }

    /// Tries seeds from 1: at least `fewest`, and more while that is cheap.
    fn repeat(
        &mut self,
        fewest: u64,
        mut trial: impl FnMut(&mut Self, u64) -> Result<(), PlayError>,
    ) -> Result<(), HostFault> {
        let enough = self.fuel + FUEL_FOR_EACH_KIND;
        for seed in 1..=MOST_SEEDS.max(fewest) {
            if seed > fewest && self.fuel > enough {
                break;
            }
            let result = trial(self, seed);
            self.note(result)?;
        }
        Ok(())
    }

    fn note(&mut self, result: Result<(), PlayError>) -> Result<(), HostFault> {
        let fault = match result {
            Ok(()) => return Ok(()),
            Err(PlayError::Host(fault)) => return Err(fault),
            Err(PlayError::Game(fault)) => *fault,
        };
        // It may have been an endless loop.
        self.fuel += FUEL_FOR_EACH_KIND / 4;
        let place = |fault: &GameFault| (fault.place.file.clone(), fault.place.line);
        let faults = &mut self.found.faults;
        if faults.len() < MOST_FAULTS && faults.iter().all(|known| place(known) != place(&fault)) {
            faults.push(fault);
        }
        Ok(())
    }

    /// A game of the package's bots, or nothing if it has none that start.
    fn play_once(
        &mut self,
        settings: &Settings,
        seed: u64,
        seats: usize,
    ) -> Result<Option<Replay>, PlayError> {
        if self.bots.is_empty() {
            return self
                .drive(settings, seed, seats, true, |_, _| Err(Reason::Trap))
                .map(|()| None);
        }
        let first = (seed as usize - 1) * self.package.manifest().fewest_seats;
        let seats = self.bots.iter().cycle().skip(first).take(seats).cloned().map(Some).collect();
        let fixture = Fixture { settings: settings.clone(), seed, seats, keep_journals: true };
        let played = self.referee.run(&fixture)?;
        self.found.games += 1;
        if let Some(crash) = played.crashes.into_iter().next() {
            return Err(crash.fault.into());
        }
        if *settings == Settings::defaults(&self.game) {
            let turns = played.turns.iter().copied().map(u64::from).sum();
            let cpu = settings.limits().cpu_of_game(played.replay.result().seats.len(), turns);
            self.found.cpu_of_game = self.found.cpu_of_game.max(Some(cpu));
        }
        self.fuel += played.replay.result().seats.iter().map(|seat| seat.fuel).sum::<u64>();
        for (seat, journal) in played.replay.result().seats.iter().zip(played.journals) {
            let Some(loss) = journal.and_then(|journal| journal.losses.into_iter().next()) else {
                continue;
            };
            let message = cause!(
                "sample-loses",
                "it loses turn {turn} as {seat} ({reason})",
                turn = loss.turn,
                seat = seat.seat.as_str(),
                reason = loss.reason.name()
            );
            let game = format!("Seed {seed}, settings {}.", Value::from(own_settings(settings)));
            let place = SampleBot::place(&seat.bot, place_of(loss.backtrace.first(), message));
            self.note(Err(GameFault { traceback: loss.message, game, ..place.into() }.into()))?;
        }
        Ok(Some(played.replay))
    }

    /// The same, then again from its actions, with every frame drawn.
    fn play_bots(&mut self, settings: &Settings, seed: u64, seats: usize) -> Result<(), PlayError> {
        let Some(replay) = self.play_once(settings, seed, seats)? else { return Ok(()) };
        self.drive(settings, seed, seats, true, recorded(&replay))?;
        if let Err(error) = replay.verify() {
            let place = Diagnostic::new(
                self.package.rules_file(),
                0,
                cause!(
                    "two-games",
                    "seed {seed} gives two games: {error}",
                    seed,
                    error = error.to_string()
                ),
            );
            return Err(GameFault::from(place).into());
        }
        self.replays.push(replay);
        Ok(())
    }

    /// Plays the actions that `choose` gives for a seat and turn. If it is `drawn`, a twin that is
    /// not shows whether drawing changes the game.
    fn drive(
        &mut self,
        settings: &Settings,
        seed: u64,
        seats: usize,
        drawn: bool,
        mut choose: impl FnMut(usize, u32) -> Play<String>,
    ) -> Result<(), PlayError> {
        let (occupied, metering) = (Seats::of(|seat| seat < seats), Metering::CURRENT.version);
        let opening = Opening { settings: settings.rules(), seed, occupied, metering };
        let mut state = self.rules.fragile_state(&opening)?;
        let mut twin = drawn.then(|| self.rules.fragile_state(&opening)).transpose()?;
        let mut frames = Frames::new(seats);
        while let Some(to_move) = state.to_move() {
            let plays: Plays<String> = std::array::from_fn(|seat| {
                to_move.contains(seat).then(|| choose(seat, state.turn()))
            });
            state.step(&plays)?;
            if let Some(twin) = &mut twin {
                twin.step_and_draw(&plays, &mut frames)?;
                self.found.frames += 1;
                expect_same(&state, twin, seats)?;
            }
        }
        if let Some(twin) = &mut twin {
            twin.draw_end(&mut frames)?;
            self.found.frames += 1;
        }
        self.found.games += 1;
        let log = twin.as_mut().unwrap_or(&mut state).take_log();
        if self.found.printed.is_none() && !log.is_empty() {
            self.found.printed = Some((seed, log));
        }
        self.fuel += state.fuel() + twin.map_or(0, |twin| twin.fuel());
        Ok(())
    }
}

fn expect_same(
    plain: &PackageState,
    drawn: &mut PackageState,
    seats: usize,
) -> Result<(), PlayError> {
    if (0..seats).all(|seat| plain.view(seat) == drawn.view(seat))
        && plain.placings() == drawn.placings()
    {
        return Ok(());
    }
    Err(drawn.fault(
        "draw",
        cause!(
            "draw-changes",
            "draw or scores changes the game: they must not change the position, or draw on chance"
        ),
    ))
}

/// Each seat's recorded plays in order, and lost turns when there are no more.
pub fn recorded(replay: &Replay) -> impl FnMut(usize, u32) -> Play<String> {
    let mut tracks: Vec<_> = replay.tracks.iter().map(Vec::as_slice).collect();
    move |seat, _| action::read(&mut tracks[seat]).unwrap_or(Err(Reason::Trap))
}

pub fn own_settings(settings: &Settings) -> Map<String, Value> {
    match settings.rules() {
        crate::RuleSettings::Package(own) => own.clone(),
        _ => Map::new(),
    }
}

/// From a script's frame, which is written `play (bot.py:7)`.
fn place_of(frame: Option<&String>, message: Cause) -> Diagnostic {
    let place =
        frame.and_then(|frame| frame.rsplit_once('(')?.1.strip_suffix(')')?.rsplit_once(':'));
    let (file, line) =
        place.and_then(|(file, line)| Some((file, line.parse().ok()?))).unwrap_or_default();
    Diagnostic::new(file, line, message)
}

/// Settings that between them give each one its lowest and highest value, or each of its choices.
fn extremes(package: &Package) -> Vec<Map<String, Value>> {
    let mut all: Vec<Map<String, Value>> = Vec::new();
    for setting in &package.manifest().settings {
        let values = match &setting.kind {
            SettingKind::Integer(range) => vec![(*range.start()).into(), (*range.end()).into()],
            SettingKind::Boolean => vec![false.into(), true.into()],
            SettingKind::Choice(choices) => choices.clone(),
        };
        all.resize(all.len().max(values.len()), Map::new());
        for (settings, value) in all.iter_mut().zip(values) {
            settings.insert(setting.name.clone(), value);
        }
    }
    all
}
