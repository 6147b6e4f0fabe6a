//! The conveyor game in the referee: its settings, host calls, game loop and playback.

mod calls;
mod leg;
mod play;
mod playback;
mod seating;
mod track;

pub use playback::{Playback, Turn};
use stallmanite_cause::cause;
use stallmanite_rules::conveyor::{self as rules, MAX_LOCAL_SIZE, MIN_LOCAL_SIZE, Seat};

use crate::game::Definition;
use crate::settings::SettingsReader;
use crate::{RuleSettings, SettingError, Settings};

#[cfg(not(test))]
pub(crate) static DEFINITION: Definition = FIRST;

/// Rules that never were, in which the factory throws on every turn, stand in for earlier ones.
#[cfg(test)]
pub(crate) static DEFINITION: Definition = Definition {
    earlier: Some(&Definition {
        rules_version: 0,
        read_settings: |reader| {
            read_settings(reader)?;
            Ok(RuleSettings::Conveyor(rules::Settings::new(5, 300, &[1]).unwrap()))
        },
        ..FIRST
    }),
    ..FIRST
};

const FIRST: Definition = Definition {
    name: "conveyor",
    seats: &Seat::NAMES,
    abi_module: calls::MODULE,
    rules_version: rules::RULES_VERSION,
    earlier: None,
    default_fuel: 5_000_000,
    read_settings,
    link: calls::link,
    opening_view: play::opening_view,
    deal: seating::deal,
    lineups: seating::lineups,
    by_bot: seating::by_bot,
    play: play::play,
    judge: playback::judge,
    first_difference: track::first_difference,
};

fn read_settings(reader: &mut SettingsReader) -> Result<RuleSettings, SettingError> {
    let default = rules::Settings::default();
    let sizes = MIN_LOCAL_SIZE as u64..=MAX_LOCAL_SIZE as u64;
    let local_size = reader.integer("local_size", default.local_size() as u64, sizes)?;
    let durations = 1..=rules::Settings::MAX_DURATION.into();
    let duration = reader.integer("duration", default.duration().into(), durations)?;
    let intervals = default.throw_intervals().iter().map(|&turns| turns.into()).collect();
    let intervals = reader.integers("throw_intervals", intervals, 1..=i32::MAX as u64)?;
    let intervals: Vec<u32> = intervals.into_iter().map(|turns| turns as u32).collect();
    rules::Settings::new(local_size as i32, duration as u32, &intervals)
        .map(RuleSettings::Conveyor)
        .map_err(|rules::InvalidSetting { field, requirement }| {
            SettingError::new(field, cause!("against-rules", "{requirement}", requirement))
        })
}

/// The rules' own settings, or `None` if these are another game's.
pub fn rule_settings(settings: &Settings) -> Option<&rules::Settings> {
    match settings.rules() {
        RuleSettings::Conveyor(settings) => Some(settings),
        _ => None,
    }
}
