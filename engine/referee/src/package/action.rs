//! A bot's action: JSON that any rules can read, so that no bot can make them fail by its spelling.

use serde::de::IgnoredAny;
use serde_json::Value;
use stallmanite_cause::{Cause, cause};

use super::json;
use crate::Reason;
use crate::game::{Play, Track};

/// The most bytes in an action. Past it the turn is lost as `bad_call`.
pub const MOST_BYTES: usize = 16 << 10;
/// The most in all of a seat's actions in a game, likewise. Eight of these fit in a replay.
pub const MOST_BYTES_IN_GAME: usize = 768 << 10;
const DEEPEST: usize = 32;

/// The action as the rules get it, or what is wrong with it. Its size is counted with no escapes, so
/// that every language has the same room.
pub fn clean(text: &[u8]) -> Result<String, Cause> {
    if text.len() > MOST_BYTES * json::MOST_ESCAPING {
        return Err(too_large(text.len()));
    }
    let text = str::from_utf8(text).map_err(not_json)?;
    if json::long_integers(text).next().is_none() {
        return within_limit(parse(text.as_bytes())?.to_string());
    }
    serde_json::from_str::<IgnoredAny>(text).map_err(not_json)?;
    parse(json::without_long_integers(text).as_bytes())?;
    within_limit(json::compact(text))
}

/// [`clean`] under version 1 of the rules, which counted escapes and rounded long integers.
pub fn clean_under_version_1(text: &[u8]) -> Result<String, Cause> {
    if text.len() > MOST_BYTES {
        return Err(too_large(text.len()));
    }
    within_limit(parse(text)?.to_string())
}

fn parse(text: &[u8]) -> Result<Value, Cause> {
    let value = serde_json::from_slice(text).map_err(not_json)?;
    if depth(&value) > DEEPEST {
        return Err(cause!(
            "said-action-depth",
            "its action is nested more than {most} deep",
            most = DEEPEST
        ));
    }
    Ok(value)
}

fn within_limit(action: String) -> Result<String, Cause> {
    if action.len() > MOST_BYTES { Err(too_large(action.len())) } else { Ok(action) }
}

fn too_large(bytes: usize) -> Cause {
    cause!(
        "said-action-size",
        "its action has {bytes} bytes, and the limit is {most}",
        bytes,
        most = MOST_BYTES
    )
}

fn not_json(error: impl std::fmt::Display) -> Cause {
    cause!("said-action-json", "its action is not JSON: {problem}", problem = error.to_string())
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// A track has a line for each turn that its seat had: the action, or `!` and the reason's number.
pub fn write(play: &Play<String>, track: &mut Track) {
    match play {
        Ok(action) => track.extend(action.as_bytes()),
        Err(reason) => track.extend([b'!', b'0' + *reason as u8]),
    }
    track.push(b'\n');
}

pub fn read(track: &mut &[u8]) -> Option<Play<String>> {
    let end = track.iter().position(|&byte| byte == b'\n')?;
    match &track.split_off(..=end)?[..end] {
        [b'!', reason] => Reason::ALL.get(usize::from(reason.checked_sub(b'0')?)).copied().map(Err),
        line => clean(line).ok().map(Ok),
    }
}
