//! The parts of an action: an object's fields, or a list's items.

use serde_json::Value;

use super::json;

/// What may stand for a part that harms the rules. `None` takes it out.
pub fn harmless() -> [Option<Value>; 4] {
    [None, Some("".into()), Some(0.into()), Some(Value::Array(Vec::new()))]
}

/// Each part's key or index, and its value. An action that would not survive editing has none.
pub fn of(action: &str) -> Vec<(String, Value)> {
    match serde_json::from_str(action) {
        _ if json::long_integers(action).next().is_some() => Vec::new(),
        Ok(Value::Object(fields)) => fields.into_iter().collect(),
        Ok(Value::Array(items)) => (0..).map(|index: u32| index.to_string()).zip(items).collect(),
        _ => Vec::new(),
    }
}

/// The action with one part replaced. It is `None` where that could just be another move: with a
/// value of the same type, or with later items shifted.
pub fn replaced(action: &str, part: &str, with: Option<&Value>) -> Option<String> {
    let mut action: Value = serde_json::from_str(action).ok()?;
    match (&mut action, with) {
        (Value::Object(fields), None) => drop(fields.shift_remove(part)?),
        (Value::Array(items), None) if part.parse() == Ok(items.len().checked_sub(1)?) => {
            drop(items.pop())
        }
        (_, None) => return None,
        (whole, Some(new)) => {
            let old = match whole {
                Value::Array(items) => items.get_mut(part.parse::<usize>().ok()?)?,
                fields => fields.get_mut(part)?,
            };
            (std::mem::discriminant(old) != std::mem::discriminant(new)).then_some(())?;
            old.clone_from(new);
        }
    }
    Some(action.to_string())
}
