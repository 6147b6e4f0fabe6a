//! Diplomacy in the referee: its description, host calls, state and frames.

mod ask;
mod calls;
mod export;
mod frames;
mod seating;
mod state;
mod track;

pub use ask::{Answer, ask};
pub(crate) use calls::ABI;
use stallmanite_rules::diplomacy::{self as rules, FIRST_YEAR, Power};

use self::state::DiplomacyState;
use crate::budget::Budget;
use crate::game::{Facts, Opening, Rules, Running, Seats, SettingsReader, State};
use crate::{
    BotResult, Description, Lineup, PlayError, RuleSettings, SeatOutcome, SettingError, Settings,
};

/// The game.
pub fn description() -> Description {
    let colours = ["#ef6a60", "#8d8bf2", "#5cbdee", "#a8957f", "#55bf78", "#e39bd3", "#f2c93c"];
    Description::from(Facts {
        name: ABI.name.into(),
        seats: Power::NAMES.map(String::from).into(),
        colours: colours.map(String::from).into(),
        drawing: ABI.name,
        abi: &ABI,
        budget: Budget::of_fuel(50_000_000),
        first_opponent: "random",
        rules_version: rules::RULES_VERSION,
        earlier: None,
        rules: Box::new(Diplomacy),
        manifest: None,
        package: None,
    })
}

struct Diplomacy;

impl Rules for Diplomacy {
    fn read_settings(&self, reader: &mut SettingsReader) -> Result<RuleSettings, SettingError> {
        let default = rules::Settings::default().last_year();
        let years = FIRST_YEAR.into()..=rules::Settings::MAX_LAST_YEAR.into();
        let last_year = reader.integer("last_year", default.into(), years)?;
        let settings = rules::Settings::new(last_year as u16).expect("the year is in range");
        Ok(RuleSettings::Diplomacy(settings))
    }

    fn opening_view(&self, settings: &RuleSettings) -> Vec<u8> {
        spring_1901(settings, Seats::default()).first_view()
    }

    fn most_turns(&self, settings: &RuleSettings) -> u32 {
        spring_1901(settings, Seats::default()).most_turns()
    }

    fn start(&self, opening: &Opening) -> Result<Box<dyn Running + '_>, PlayError> {
        Ok(Box::new(spring_1901(opening.settings, opening.occupied)))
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

fn spring_1901(settings: &RuleSettings, seated: Seats) -> DiplomacyState {
    let RuleSettings::Diplomacy(settings) = settings else { unreachable!("it read them itself") };
    DiplomacyState::new(rules::State::new(*settings), seated)
}

/// The rules' own settings, or `None` if these are another game's.
pub fn rule_settings(settings: &Settings) -> Option<rules::Settings> {
    match settings.rules() {
        RuleSettings::Diplomacy(settings) => Some(*settings),
        _ => None,
    }
}
