use crate::game::Record;
use crate::sandbox::{Pace, Seating};
use crate::{
    Bot, Crash, GameResult, HostFault, Journal, MAX_SEED, Replay, Settings, TurnLog, Versions,
};

/// A bot at a seat.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// What the outcome and the replay call it.
    pub name: String,
    /// Its compiled module.
    pub bot: Bot,
}

/// One game to play.
#[derive(Clone, Debug)]
pub struct Fixture {
    /// The game, its rules' settings and the sandbox's limits.
    pub settings: Settings,
    /// At most [`MAX_SEED`].
    pub seed: u64,
    /// In the order of [its seats](crate::Description::seats). `None` and missing seats are empty.
    pub seats: Vec<Option<Entrant>>,
    /// Whether to keep logs and fuel per turn. The game is the same either way.
    pub keep_journals: bool,
}

impl Fixture {
    pub(crate) fn entrant(&self, seat: usize) -> Option<&Entrant> {
        self.seats.get(seat)?.as_ref()
    }

    pub(crate) fn seating<'a>(&'a self, pace: Pace<'a>) -> Seating<'a> {
        let seats = self.settings.description().seats();
        Seating {
            seats,
            bots: (0..seats.len()).map(|seat| Some(&self.entrant(seat)?.bot)).collect(),
            setup: self.settings.setup(),
            seed: self.seed,
            keep_journals: self.keep_journals,
            pace,
            watch: None,
        }
    }

    pub(crate) fn check_seed(&self) -> Result<(), HostFault> {
        let refusal = || HostFault(format!("a seed must be from 0 to {MAX_SEED}"));
        if self.seed > MAX_SEED { Err(refusal()) } else { Ok(()) }
    }

    pub(crate) fn metering(&self) -> Result<u32, HostFault> {
        let mut meterings = self.seats.iter().flatten().map(|it| it.bot.metering.version);
        let metering = meterings.next().unwrap_or_default();
        if meterings.any(|other| other != metering) {
            return Err(HostFault("the bots of a game must all be metered alike".into()));
        }
        Ok(metering)
    }

    pub(crate) fn played(&self, record: Record, metering: u32) -> Played {
        let (settings, bots) = (&self.settings, self.seating(Pace::Clocked).bots);
        let game = settings.description();
        let turns = record.ending.turns[..bots.len()].to_vec();
        let result = GameResult::new(game, self.seed, record.ending, |seat| {
            let name = self.entrant(seat).map(|entrant| entrant.name.clone());
            (name.unwrap_or_default(), record.fuel[seat])
        });
        let modules = bots.iter().map(|bot| bot.map(Bot::digest)).collect();
        let versions = Versions { metering, ..settings.versions() };
        let mut replay = Replay::new(
            settings.clone(),
            versions,
            modules,
            record.too_slow,
            result,
            record.tracks,
        );
        let params = game.seats().iter().zip(&bots).filter_map(|(seat, bot)| {
            bot.map(Bot::params).filter(|it| !it.is_empty()).map(|it| (seat.clone(), it))
        });
        replay.params = params.collect();
        let (journals, crashes, rules_log) = (record.journals, record.crashes, record.rules_log);
        Played { replay, journals, turns, crashes, rules_log }
    }
}

/// A finished game.
#[derive(Clone, Debug)]
pub struct Played {
    /// The public record, with the outcome.
    pub replay: Replay,
    /// The private record of each of the game's seats: `None` if it is empty, or none was kept.
    pub journals: Vec<Option<Journal>>,
    /// How many turns each of the game's seats had, lost or not, leaving out a tie-break.
    pub turns: Vec<u32>,
    /// The actions that crashed a package's rules, which its organiser should mend.
    pub crashes: Vec<Crash>,
    /// What a package's rules printed, if journals were kept. It can tell the game's secrets, so a
    /// server never stores or shows it.
    pub rules_log: Vec<TurnLog>,
}
