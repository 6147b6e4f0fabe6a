//! A package's own settings: how its manifest declares one, and the values that it takes.

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde_json::Value;
use stallmanite_cause::{Cause, cause};
use toml::Spanned;

use super::manifest::{LARGEST_INTEGER, Mistake, integer, is_word};
use crate::Limits;
use crate::budget::Budget;
use crate::error::quoted;
use crate::game::SettingsReader;

/// One of a package's own settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// Its key.
    pub name: String,
    /// What it does, in the organiser's words.
    pub about: String,
    /// Its value unless a contest says otherwise.
    pub default: Value,
    /// The values that it takes.
    pub kind: SettingKind,
}

/// The values that a setting takes.
#[derive(Clone, Debug, PartialEq)]
pub enum SettingKind {
    /// A whole number in this range.
    Integer(RangeInclusive<i64>),
    /// `true` or `false`.
    Boolean,
    /// One of these texts or numbers.
    Choice(Vec<Value>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenSetting {
    default: Value,
    min: Option<i64>,
    max: Option<i64>,
    choices: Option<Vec<Value>>,
    #[serde(default)]
    about: String,
}

impl Setting {
    pub(super) fn read(
        (name, written): (Spanned<String>, WrittenSetting),
    ) -> Result<Setting, Mistake> {
        let WrittenSetting { default, min, max, choices, about } = written;
        let mistake = |problem: Cause| {
            let shown = quoted(name.get_ref(), 40);
            (
                name.span(),
                cause!("manifest-setting", "the setting {shown} {problem}", shown, problem),
            )
        };
        if !is_word(name.get_ref(), '_') {
            return Err(mistake(cause!(
                "setting-name",
                "must be named with up to 40 small letters, digits and underscores"
            )));
        }
        if is_a_limit(name.get_ref()) {
            return Err(mistake(cause!(
                "setting-limit",
                "has the name of one of the sandbox's limits: choose another"
            )));
        }
        if about.chars().count() > 300 || about.contains(char::is_control) {
            return Err(mistake(cause!(
                "setting-about",
                "must have an `about` of one line, up to 300 characters"
            )));
        }
        let is_plain = |choice: &Value| {
            let is_short = |text: &str| text.len() <= 60 && !text.contains(char::is_control);
            choice.is_i64()
                || choice.as_str().is_some_and(|text| !text.is_empty() && is_short(text))
        };
        let whole = -LARGEST_INTEGER..=LARGEST_INTEGER;
        let kind = match (&default, min, max, choices) {
            (_, None, None, Some(all)) if all.len() <= 32 && all.iter().all(is_plain) => {
                SettingKind::Choice(all)
            }
            (_, None, None, Some(_)) => {
                return Err(mistake(cause!(
                    "setting-choices",
                    "may have up to 32 choices, each a short text or an integer"
                )));
            }
            (Value::Bool(_), None, None, None) => SettingKind::Boolean,
            (Value::Number(_), Some(min), Some(max), None)
                if whole.contains(&min) && whole.contains(&max) =>
            {
                SettingKind::Integer(min..=max)
            }
            _ => {
                return Err(mistake(cause!(
                    "setting-kind",
                    "must be an integer with `min` and `max`, a boolean, or one of `choices`"
                )));
            }
        };
        let default = kind.check(&default);
        let default = default.map_err(|problem| {
            mistake(cause!("setting-default", "has a default that {problem}", problem))
        })?;
        Ok(Setting { name: name.into_inner(), about, default, kind })
    }
}

impl SettingKind {
    /// The value in its usual form. A form or a command line may have made a number a text.
    pub(crate) fn check(&self, value: &Value) -> Result<Value, Cause> {
        let spelled =
            |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let given = quoted(&value.to_string(), 40);
        let among = |all: &[Value]| {
            let choices = all.iter().map(spelled).collect::<Vec<_>>().join(", ");
            let found = all.iter().find(|choice| spelled(choice) == spelled(value)).cloned();
            found.ok_or_else(|| {
                cause!(
                    "setting-choice",
                    "must be one of {choices}, not {given}",
                    choices,
                    given = given.as_str()
                )
            })
        };
        match self {
            SettingKind::Boolean => among(&[true.into(), false.into()]),
            SettingKind::Choice(all) => among(all),
            SettingKind::Integer(range) => {
                integer(value).filter(|n| range.contains(n)).map(Value::from).ok_or_else(|| {
                    cause!(
                        "setting-outside",
                        "must be {kind} from {low} to {high}, not {given}",
                        kind = cause!("whole", "a whole number"),
                        low = range.start().to_string(),
                        high = range.end().to_string(),
                        given = given.as_str()
                    )
                })
            }
        }
    }
}

fn is_a_limit(name: &str) -> bool {
    let nothing = serde_json::Map::new();
    let mut reader = SettingsReader::new(&nothing);
    !Limits::NEWER_THAN_PACKAGES.contains(&name)
        && Limits::read(&mut reader, Budget::of_fuel(1)).is_ok()
        && reader.finish("").is_ok_and(|all| all.contains_key(name))
}
