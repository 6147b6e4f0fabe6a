//! Checks the settings that an organiser gives, and fills in the rest.

use std::ops::RangeInclusive;

use serde_json::{Map, Value};
use stallmanite_cause::{Cause, cause};

use crate::Limits;
use crate::budget::Budget;
use crate::error::quoted;

/// The settings of a game's own rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RuleSettings {
    /// Of the conveyor game.
    Conveyor(stallmanite_rules::conveyor::Settings),
    /// Of Diplomacy.
    Diplomacy(stallmanite_rules::diplomacy::Settings),
    /// Of a package: the value of each setting in its manifest.
    Package(Map<String, Value>),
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

/// Takes settings out of a JSON object, and notes the value that each one gets.
pub struct SettingsReader<'a> {
    given: &'a Map<String, Value>,
    resolved: Map<String, Value>,
}

impl<'a> SettingsReader<'a> {
    pub fn new(given: &'a Map<String, Value>) -> SettingsReader<'a> {
        SettingsReader { given, resolved: Map::new() }
    }

    /// Every setting with its value, unless one was given that nothing has read.
    pub fn finish(self, game: &str) -> Result<Map<String, Value>, SettingError> {
        let Some(unknown) = self.given.keys().find(|key| !self.resolved.contains_key(*key)) else {
            return Ok(self.resolved);
        };
        let known = self.resolved.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        let problem = cause!(
            "no-such-setting",
            "does not exist; the settings of {game} are {known}",
            game,
            known
        );
        Err(SettingError::new(unknown, problem))
    }

    /// A setting of any kind, which `check` turns into its usual form.
    pub fn value(
        &mut self,
        key: &str,
        default: &Value,
        check: impl FnOnce(&Value) -> Result<Value, Cause>,
    ) -> Result<Value, SettingError> {
        let given = self.given.get(key).filter(|value| !value.is_null()).unwrap_or(default);
        let value = check(given).map_err(|problem| SettingError::new(key, problem))?;
        self.resolved.insert(key.to_owned(), value.clone());
        Ok(value)
    }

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

    /// The value that was given for a limit, unless the game has a setting of that name.
    fn given_limit(
        &self,
        key: &str,
        range: RangeInclusive<u64>,
    ) -> Result<Option<u64>, SettingError> {
        let given =
            self.given.get(key).filter(|it| !it.is_null() && !self.resolved.contains_key(key));
        given.map(|value| whole(key, value, &range, cause!("whole", "a whole number"))).transpose()
    }

    /// One of [`Limits::NEWER_THAN_PACKAGES`].
    fn newer_limit(
        &mut self,
        key: &str,
        default: u64,
        range: RangeInclusive<u64>,
    ) -> Result<u64, SettingError> {
        if self.resolved.contains_key(key) {
            Ok(default)
        } else {
            self.integer(key, default, range)
        }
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

impl Limits {
    /// A stored package may have a setting of its own by one of these names, which then hides it.
    pub(crate) const NEWER_THAN_PACKAGES: [&str; 3] = ["turn_ms", "bank_ms", "data_mib"];

    pub(crate) fn read(reader: &mut SettingsReader, game: Budget) -> Result<Limits, SettingError> {
        let (turns, fuels) = (1..=Self::MAX_TURN_MS, 1..=Self::MAX_FUEL);
        let budget = game.with(
            reader.given_limit("turn_ms", turns.clone())?,
            reader.given_limit("fuel", fuels.clone())?,
        );
        let (stack, memories) = (u64::from(Self::MAX_STACK), 1..=Self::MAX_MEMORY_MIB);
        Ok(Limits {
            turn_ms: reader.newer_limit("turn_ms", budget.turn_ms, turns)?,
            bank_ms: reader.newer_limit("bank_ms", budget.bank_ms, 0..=Self::MAX_BANK_MS)?,
            fuel: reader.integer("fuel", budget.fuel, fuels)?,
            memory: (reader.integer("memory_mib", budget.memory_mib, memories)? as usize) << 20,
            stack: reader.integer("stack", stack, 1000..=stack)? as u32,
            log_per_turn: (reader.integer("log_turn_kib", 4, 0..=1024)? as usize) << 10,
            log_per_game: (reader.integer("log_game_kib", 256, 0..=8192)? as usize) << 10,
            module: (reader.integer("module_kib", 4096, 1..=Self::MAX_CODE as u64 >> 10)? as usize)
                << 10,
            data: (reader.newer_limit(
                "data_mib",
                Self::DEFAULT_DATA as u64 >> 20,
                0..=Self::MAX_DATA as u64 >> 20,
            )? as usize)
                << 20,
            script_start_up: Self::SCRIPT_START_UP_FUEL,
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
            script_fuel_factor: reader.integer(
                "script_fuel_factor",
                budget.script_fuel_factor,
                1..=1000,
            )?,
            // Trials and runs set it. It stays out of every other game's settings.
            give_up_after: match reader.given.contains_key("give_up_after") {
                true => reader.integer("give_up_after", 0, 0..=1_000_000)? as u32,
                false => 0,
            },
        })
    }
}
