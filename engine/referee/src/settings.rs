use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};
use stallmanite_cause::cause;

use crate::game::SettingsReader;
use crate::sandbox::Setup;
use crate::{Description, Limits, Package, RuleSettings, SettingError, Versions};

/// A game with all its settings, defaults filled in. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings(Arc<Resolved>);

#[derive(Debug)]
struct Resolved {
    /// Under the version of its rules that `versions` has.
    game: Description,
    /// Today's, unless these are a replay's.
    versions: Versions,
    setup: Setup,
    rules: RuleSettings,
    json: Map<String, Value>,
}

/// The rest follows from these, except that a package that is only described has no library.
impl PartialEq for Resolved {
    fn eq(&self, other: &Resolved) -> bool {
        (&self.game, self.versions, &self.json) == (&other.game, other.versions, &other.json)
    }
}

impl Eq for Resolved {}

impl Settings {
    /// The settings that follow from one another where they are not given.
    pub const LINKED: [&str; 3] = ["turn_ms", "fuel", "script_fuel_factor"];

    /// Checks the `given` settings, and fills in the rest. `null` asks for the default.
    pub fn new(game: &Description, given: &Map<String, Value>) -> Result<Settings, SettingError> {
        Settings::recorded(game, Versions::of(game), given)
    }

    /// The game's defaults.
    pub fn defaults(game: &Description) -> Settings {
        Settings::new(game, &Map::new()).expect("the defaults are in range")
    }

    /// The settings of a game that was played under `versions`, whose rules must be known. A
    /// setting that did not exist then takes its default, which must leave such games as they were.
    pub(crate) fn recorded(
        game: &Description,
        versions: Versions,
        given: &Map<String, Value>,
    ) -> Result<Settings, SettingError> {
        let game = game.at(versions.rules).expect("a replay of unknown rules is refused").clone();
        let mut reader = SettingsReader::new(given);
        let rules = game.rules().read_settings(&mut reader)?;
        let limits = Limits::read(&mut reader, game.facts().budget)?;
        let json = reader.finish(game.name())?;
        let (abi, opening_view) = (game.facts().abi, game.rules().opening_view(&rules));
        let rules_version = versions.rules;
        let library = game.package().map(Package::mounted_library).unwrap_or_default();
        let setup = Setup {
            game: game.name().to_owned(),
            abi,
            rules_version,
            limits,
            opening_view,
            library,
        };
        Ok(Settings(Arc::new(Resolved { game, versions, setup, rules, json })))
    }

    /// Reads `KEY=VALUE` as typed on a command line: `fuel=1_000_000`, `throw_intervals=12,8,4`.
    pub fn parse_assignment(text: &str) -> Result<(String, Value), SettingError> {
        let Some((key, value)) = text.split_once('=') else {
            let problem = cause!("setting-value", "needs a value, as in fuel=1000000");
            return Err(SettingError::new(text, problem));
        };
        let bare = value.replace('_', "");
        let parsed =
            serde_json::from_str(&bare).or_else(|_| serde_json::from_str(&format!("[{bare}]")));
        Ok((key.trim().replace('-', "_"), parsed.unwrap_or_else(|_| value.into())))
    }

    /// The same, with [`Limits::give_up_after`], for a game that only tries a bot out.
    pub fn giving_up_after(&self, turns: u32) -> Result<Settings, SettingError> {
        let mut given = self.to_json();
        given.insert("give_up_after".into(), turns.into());
        Settings::recorded(self.description(), self.versions(), &given)
    }

    /// The game.
    pub fn description(&self) -> &Description {
        &self.0.game
    }

    pub(crate) fn versions(&self) -> Versions {
        self.0.versions
    }

    /// A view of some first turn, from which a bot's start-up reads these settings.
    pub fn opening_view(&self) -> &[u8] {
        &self.setup().opening_view
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.0.setup
    }

    /// The sandbox's limits.
    pub fn limits(&self) -> &Limits {
        &self.0.setup.limits
    }

    /// The settings of the game's rules.
    pub fn rules(&self) -> &RuleSettings {
        &self.0.rules
    }

    /// The most turns that a game can have, leaving out a tie-break.
    pub fn most_turns(&self) -> u32 {
        self.0.game.rules().most_turns(&self.0.rules)
    }

    /// About the most CPU time that a game takes: every seat acts in every turn, and is a script
    /// that uses all its fuel.
    pub fn most_cpu(&self) -> Duration {
        let seats = self.description().seats().len();
        self.limits().cpu_of_game(seats, seats as u64 * u64::from(self.most_turns()))
    }

    /// The fewest settings that give these. Changes are made to them, so that fuel which followed
    /// from `turn_ms` goes on following it.
    pub fn chosen(&self) -> Map<String, Value> {
        let (game, mut changed) = (self.description(), self.to_json());
        let defaults = Settings::defaults(game).to_json();
        changed.retain(|key, value| {
            Settings::LINKED.contains(&key.as_str()) || defaults.get(key) != Some(value)
        });
        let keeping = |set: u32| {
            let mut given = changed.clone();
            let dropped = (0u32..).zip(Settings::LINKED).filter(|(bit, _)| set >> bit & 1 == 0);
            dropped.for_each(|(_, key)| drop(given.shift_remove(key)));
            given
        };
        let is_same = |given: &Map<String, Value>| {
            Settings::new(game, given).is_ok_and(|it| it.0.json == self.0.json)
        };
        let fitting = (0..1 << Settings::LINKED.len()).map(keeping).filter(is_same);
        fitting.min_by_key(Map::len).expect("all three give the same")
    }

    /// Every setting with its value, in a fixed order. [`Settings::new`] reads it back.
    pub fn to_json(&self) -> Map<String, Value> {
        self.0.json.clone()
    }
}
