//! Diplomacy in the referee: its settings, host calls, game loop and playback.

mod ask;
mod calls;
mod play;
mod playback;
mod remarks;
mod score;
mod seating;
mod track;

pub use ask::{Answer, ask};
pub use playback::{Playback, Turn};
use stallmanite_rules::diplomacy::{self as rules, FIRST_YEAR, Power};

use crate::game::Definition;
use crate::settings::SettingsReader;
use crate::{RuleSettings, SettingError, Settings};

pub(crate) static DEFINITION: Definition = Definition {
    name: "diplomacy",
    seats: &Power::NAMES,
    abi_module: calls::MODULE,
    rules_version: rules::RULES_VERSION,
    earlier: None,
    default_fuel: 50_000_000,
    read_settings,
    link: calls::link,
    opening_view: play::opening_view,
    deal: seating::deal,
    lineups: seating::lineups,
    by_bot: seating::by_bot,
    play: play::play,
    judge: playback::judge,
    first_difference: playback::first_difference,
};

fn read_settings(reader: &mut SettingsReader) -> Result<RuleSettings, SettingError> {
    let default = rules::Settings::default().last_year();
    let years = FIRST_YEAR.into()..=rules::Settings::MAX_LAST_YEAR.into();
    let last_year = reader.integer("last_year", default.into(), years)?;
    let settings = rules::Settings::new(last_year as u16).expect("the year is in range");
    Ok(RuleSettings::Diplomacy(settings))
}

/// The rules' own settings, or `None` if these are another game's.
pub fn rule_settings(settings: &Settings) -> Option<rules::Settings> {
    match settings.rules() {
        RuleSettings::Diplomacy(settings) => Some(*settings),
        _ => None,
    }
}
