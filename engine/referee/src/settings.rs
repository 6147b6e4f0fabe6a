use std::sync::Arc;

use serde_json::{Map, Value};
use stallmanite_cause::cause;

use crate::game::SettingsReader;
use crate::sandbox::Setup;
use crate::{Description, Limits, Package, RuleSettings, SettingError, Versions};

/// A game with all its settings, defaults filled in. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings(Arc<Resolved>);

#[derive(Debug, PartialEq, Eq)]
struct Resolved {
    /// Under the version of its rules that `versions` has.
    game: Description,
    /// Today's, unless these are a replay's.
    versions: Versions,
    setup: Setup,
    rules: RuleSettings,
    json: Map<String, Value>,
}

impl Settings {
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
        let limits = Limits::read(&mut reader, game.facts().default_fuel)?;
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

    /// Every setting with its value, in a fixed order. [`Settings::new`] reads it back.
    pub fn to_json(&self) -> Map<String, Value> {
        self.0.json.clone()
    }
}
