//! The conveyor game in the referee: its description, host calls, state and frames.

mod calls;
mod export;
mod frames;
mod playback;
mod seating;
mod state;
mod track;

pub(crate) use calls::ABI;
pub use playback::{Playback, Turn};
use stallmanite_cause::cause;
use stallmanite_rules::conveyor::{self as rules, MAX_LOCAL_SIZE, MIN_LOCAL_SIZE, Seat};

use self::state::ConveyorState;
use crate::budget::Budget;
use crate::game::{Facts, Opening, Rules, Running, Seats, SettingsReader, State};
use crate::{
    BotResult, Description, Lineup, PlayError, RuleSettings, SeatOutcome, SettingError, Settings,
};

/// The game.
pub fn description() -> Description {
    let version = |rules_version, earlier| Facts {
        name: ABI.name.into(),
        seats: Seat::NAMES.map(String::from).into(),
        colours: ["#f4655a", "#569cf7", "#3fbd7f", "#f5c531"].map(String::from).into(),
        drawing: ABI.name,
        abi: &ABI,
        budget: Budget::of_fuel(5_000_000),
        first_opponent: "big-ones",
        rules_version,
        earlier,
        rules: Box::new(Conveyor { rules_version }),
        manifest: None,
        package: None,
    };
    version(rules::RULES_VERSION, cfg!(test).then(|| version(0, None).into())).into()
}

struct Conveyor {
    rules_version: u32,
}

impl Rules for Conveyor {
    fn read_settings(&self, reader: &mut SettingsReader) -> Result<RuleSettings, SettingError> {
        let settings = read_settings(reader)?;
        Ok(RuleSettings::Conveyor(match self.rules_version {
            // Rules that never were, in which the factory always throws, stand in for earlier ones.
            #[cfg(test)]
            0 => rules::Settings::new(5, 300, &[1]).unwrap(),
            _ => settings,
        }))
    }

    fn opening_view(&self, settings: &RuleSettings) -> Vec<u8> {
        ConveyorState::new(own(settings), 0, Seats::of(|seat| seat < Seat::ALL.len())).first_view()
    }

    fn most_turns(&self, settings: &RuleSettings) -> u32 {
        own(settings).turns()
    }

    fn start(&self, opening: &Opening) -> Result<Box<dyn Running + '_>, PlayError> {
        Ok(Box::new(ConveyorState::new(own(opening.settings), opening.seed, opening.occupied)))
    }

    fn deal(&self, bots: usize) -> Lineup {
        seating::deal(bots)
    }

    fn lineups(&self, bots: usize) -> Vec<Lineup> {
        seating::lineups(bots)
    }

    fn rank(&self, bots: &[Vec<&SeatOutcome>]) -> Vec<BotResult> {
        seating::rank(bots)
    }
}

fn own(settings: &RuleSettings) -> &rules::Settings {
    let RuleSettings::Conveyor(settings) = settings else { unreachable!("it read them itself") };
    settings
}

fn read_settings(reader: &mut SettingsReader) -> Result<rules::Settings, SettingError> {
    let default = rules::Settings::default();
    let sizes = MIN_LOCAL_SIZE as u64..=MAX_LOCAL_SIZE as u64;
    let local_size = reader.integer("local_size", default.local_size() as u64, sizes)?;
    let durations = 1..=rules::Settings::MAX_DURATION.into();
    let duration = reader.integer("duration", default.duration().into(), durations)?;
    let intervals = default.throw_intervals().iter().map(|&turns| turns.into()).collect();
    let intervals = reader.integers("throw_intervals", intervals, 1..=i32::MAX as u64)?;
    let intervals: Vec<u32> = intervals.into_iter().map(|turns| turns as u32).collect();
    rules::Settings::new(local_size as i32, duration as u32, &intervals).map_err(
        |rules::InvalidSetting { field, requirement }| {
            SettingError::new(field, cause!("against-rules", "{requirement}", requirement))
        },
    )
}

/// The rules' own settings, or `None` if these are another game's.
pub fn rule_settings(settings: &Settings) -> Option<&rules::Settings> {
    match settings.rules() {
        RuleSettings::Conveyor(settings) => Some(settings),
        _ => None,
    }
}
