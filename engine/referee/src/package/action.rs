//! A bot's action: JSON that any rules can read, so that no bot can make them fail by its spelling.

use serde_json::Value;

use crate::Reason;
use crate::game::{Play, Track};

/// The most bytes in an action. Past it the turn is lost as `bad_call`.
pub const MOST_BYTES: usize = 16 << 10;
/// The most in all of a seat's actions in a game, likewise. Eight of these fit in a replay.
pub const MOST_BYTES_IN_GAME: usize = 768 << 10;
const DEEPEST: usize = 32;

/// The action as the rules get it, or what is wrong with it.
pub fn clean(text: &[u8]) -> Result<String, String> {
    let check_size = |bytes: usize| match bytes {
        ..=MOST_BYTES => Ok(()),
        _ => Err(format!("its action has {bytes} bytes, and the limit is {MOST_BYTES}")),
    };
    check_size(text.len())?;
    let value = serde_json::from_slice(text);
    let value: Value = value.map_err(|error| format!("its action is not JSON: {error}"))?;
    if depth(&value) > DEEPEST {
        return Err(format!("its action is nested more than {DEEPEST} deep"));
    }
    let text = value.to_string();
    check_size(text.len()).map(|()| text)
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
