use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::{Map, Value};
use stallmanite_cause::{Cause, cause};

use crate::error::quoted;
use crate::game::Definition;
use crate::{Game, RuleSettings, Versions};

/// What the sandbox allows each bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Fuel for a turn, and again for start-up. Past it the turn is lost as `out_of_fuel`.
    pub fuel: u64,
    /// Bytes of memory. Past it `memory.grow` gives -1; a larger initial size is refused.
    pub memory: usize,
    /// Stack slots, counted from the module's code. Past it the turn is lost as `stack`.
    pub stack: u32,
    /// Bytes logged in a turn. Past it the log is cut, with a mark.
    pub log_per_turn: usize,
    /// Bytes logged in a game, likewise.
    pub log_per_game: usize,
    /// Bytes in a module. A larger one is refused.
    pub module: usize,
    /// Seconds of CPU for compiling. Past it the module is refused.
    pub compile_seconds: u64,
    /// Bytes of memory for compiling, likewise.
    pub compile_memory: u64,
    /// Nanoseconds of CPU for each unit of fuel that the game allows. Past it the bot loses the
    /// rest of that game's turns as `too_slow`.
    pub backstop_ns: u64,
    /// How many times `fuel` a script has for a turn.
    pub script_fuel_factor: u64,
}

impl Limits {
    /// The most bytes that any contest can allow a module.
    pub const MAX_MODULE: usize = 16 << 20;
    const MAX_MEMORY_MIB: u64 = 1024;
    pub(crate) const MAX_STACK: u32 = 2_000_000;
    pub(crate) const MAX_COMPILE_SECONDS: u64 = 120;
    pub(crate) const MAX_COMPILE_MEMORY: u64 = 8 << 30;
    /// The least fuel that a script has to be compiled, and again to start.
    pub(crate) const SCRIPT_START_UP_FUEL: u64 = 2_000_000_000;
    /// An interpreter's loop is one huge function, so it counts for far more slots than it uses.
    const SCRIPT_STACK_FACTOR: u32 = 8;

    /// The limits of a script whose runtime starts with `runtime_memory` bytes.
    pub(crate) fn for_script(&self, runtime_memory: usize) -> Limits {
        Limits {
            fuel: self.fuel * self.script_fuel_factor,
            memory: self.memory + runtime_memory,
            stack: self.stack * Self::SCRIPT_STACK_FACTOR,
            ..*self
        }
    }

    /// Of limits that are already [a script's](Limits::for_script).
    pub(crate) fn script_start_up_fuel(&self) -> u64 {
        self.fuel.max(Self::SCRIPT_START_UP_FUEL)
    }

    /// The same, but for the limits on uploads, which are the highest that any contest can set.
    pub(crate) fn admitting_all(&self) -> Limits {
        Limits {
            memory: (Self::MAX_MEMORY_MIB as usize) << 20,
            module: Self::MAX_MODULE,
            compile_seconds: Self::MAX_COMPILE_SECONDS,
            compile_memory: Self::MAX_COMPILE_MEMORY,
            ..*self
        }
    }

    fn read(reader: &mut SettingsReader, default_fuel: u64) -> Result<Limits, SettingError> {
        let stack = u64::from(Self::MAX_STACK);
        Ok(Limits {
            fuel: reader.integer("fuel", default_fuel, 1..=10_000_000_000)?,
            memory: (reader.integer("memory_mib", 32, 1..=Self::MAX_MEMORY_MIB)? as usize) << 20,
            stack: reader.integer("stack", stack, 1000..=stack)? as u32,
            log_per_turn: (reader.integer("log_turn_kib", 4, 0..=1024)? as usize) << 10,
            log_per_game: (reader.integer("log_game_kib", 256, 0..=8192)? as usize) << 10,
            module: (reader.integer("module_kib", 4096, 1..=Self::MAX_MODULE as u64 >> 10)?
                as usize)
                << 10,
            compile_seconds: reader.integer(
                "compile_seconds",
                20,
                1..=Self::MAX_COMPILE_SECONDS,
            )?,
            compile_memory: reader.integer(
                "compile_mib",
                2048,
                256..=Self::MAX_COMPILE_MEMORY >> 20,
            )? << 20,
            backstop_ns: reader.integer("backstop_ns", 5, 1..=1000)?,
            script_fuel_factor: reader.integer("script_fuel_factor", 10, 1..=1000)?,
        })
    }
}

/// A game with all its settings, defaults filled in. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    game: Game,
    /// Today's, unless these are a replay's.
    versions: Versions,
    limits: Limits,
    rules: RuleSettings,
    resolved: Arc<Map<String, Value>>,
}

/// A setting that is unknown or impossible.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SettingError {
    /// The setting's name.
    pub field: String,
    /// A whole sentence, which names it too.
    pub message: Cause,
}

impl SettingError {
    pub(crate) fn new(field: &str, problem: Cause) -> SettingError {
        let field = quoted(field, 60);
        let message =
            cause!("setting", "the setting {name} {problem}", name = field.as_str(), problem);
        SettingError { field, message }
    }
}

impl Settings {
    /// The game's defaults.
    pub fn default_for(game: Game) -> Settings {
        Settings::resolve(game, &Map::new()).expect("the defaults are in range")
    }

    /// Checks the `given` settings, and fills in the rest. `null` asks for the default.
    pub fn resolve(game: Game, given: &Map<String, Value>) -> Result<Settings, SettingError> {
        Settings::recorded(game, Versions::current(game), given)
    }

    /// The settings of a game that was played under `versions`, whose rules must be known. A
    /// setting that did not exist then takes its default, which must leave such games as they were.
    pub(crate) fn recorded(
        game: Game,
        versions: Versions,
        given: &Map<String, Value>,
    ) -> Result<Settings, SettingError> {
        let definition = definition(game, versions);
        let mut reader = SettingsReader { given, resolved: Map::new() };
        let rules = (definition.read_settings)(&mut reader)?;
        let limits = Limits::read(&mut reader, definition.default_fuel)?;
        let resolved = reader.resolved;
        if let Some(unknown) = given.keys().find(|key| !resolved.contains_key(*key)) {
            let known = resolved.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            let problem = cause!(
                "no-such-setting",
                "does not exist; the settings of {game} are {known}",
                game = game.name(),
                known
            );
            return Err(SettingError::new(unknown, problem));
        }
        Ok(Settings { game, versions, limits, rules, resolved: Arc::new(resolved) })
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

    /// The game.
    pub fn game(&self) -> Game {
        self.game
    }

    pub(crate) fn versions(&self) -> Versions {
        self.versions
    }

    /// The game under the rules that these settings are for.
    pub(crate) fn definition(&self) -> &'static Definition {
        definition(self.game, self.versions)
    }

    /// The sandbox's limits.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The settings of the game's rules.
    pub fn rules(&self) -> &RuleSettings {
        &self.rules
    }

    /// Every setting with its value, in a fixed order. [`Settings::resolve`] reads it back.
    pub fn to_json(&self) -> Map<String, Value> {
        (*self.resolved).clone()
    }
}

fn definition(game: Game, versions: Versions) -> &'static Definition {
    game.definition_at(versions.rules).expect("a replay of unknown rules is refused")
}

/// Takes settings out of a JSON object, and notes the value that each one gets.
pub(crate) struct SettingsReader<'a> {
    given: &'a Map<String, Value>,
    resolved: Map<String, Value>,
}

impl SettingsReader<'_> {
    pub fn integer(
        &mut self,
        key: &str,
        default: u64,
        range: RangeInclusive<u64>,
    ) -> Result<u64, SettingError> {
        let value = match self.given.get(key) {
            None | Some(Value::Null) => default,
            Some(value) => whole(key, value, &range, cause!("whole", "a whole number"))?,
        };
        self.resolved.insert(key.to_owned(), value.into());
        Ok(value)
    }

    /// A lone number is a list of one.
    pub fn integers(
        &mut self,
        key: &str,
        default: Vec<u64>,
        range: RangeInclusive<u64>,
    ) -> Result<Vec<u64>, SettingError> {
        let item = |value| whole(key, value, &range, cause!("wholes", "a list of whole numbers"));
        let values = match self.given.get(key) {
            None | Some(Value::Null) => default,
            Some(Value::Array(values)) => values.iter().map(item).collect::<Result<_, _>>()?,
            Some(value) => vec![item(value)?],
        };
        self.resolved.insert(key.to_owned(), values.clone().into());
        Ok(values)
    }
}

fn whole(
    key: &str,
    value: &Value,
    range: &RangeInclusive<u64>,
    kind: Cause,
) -> Result<u64, SettingError> {
    let spelled_as_float =
        || value.as_f64().filter(|n| n.fract() == 0.0 && *n >= 0.0).map(|n| n as u64);
    value.as_u64().or_else(spelled_as_float).filter(|n| range.contains(n)).ok_or_else(|| {
        let (low, high, given) = (*range.start(), *range.end(), quoted(&value.to_string(), 40));
        SettingError::new(
            key,
            cause!(
                "setting-outside",
                "must be {kind} from {low} to {high}, not {given}",
                kind,
                low,
                high,
                given
            ),
        )
    })
}
