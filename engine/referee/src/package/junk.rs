//! Actions that careless or hostile bots give, for trying a package's rules.

use serde_json::{Value, json};

use crate::Stream;

pub fn values() -> Vec<Value> {
    let values = json!([
        null, true, false, -1, 0, 1, 1000, 9_007_199_254_740_993u64, 0.5, -1e300, "", "0", "junk",
        "constructor", "__proto__", "é\n\u{0}", "x".repeat(2000), [], [[]], [null], [0, 0], [-1, 99],
        ["a", "b", "c"], vec![0; 300], {}, {"junk": null}, {"length": 1_000_000_000}, {"toString": 0},
    ]);
    values.as_array().cloned().unwrap_or_default()
}

/// Spoils one part of a sound action, which finds more than junk does where actions have parts.
pub fn spoil(action: &mut Value, junk: &[Value], chance: &mut Stream) {
    let mut pick = |count: usize| chance.below(count as u32) as usize;
    let mut part = action;
    loop {
        let count = part.as_array().map(Vec::len).or(part.as_object().map(|it| it.len()));
        let Some(count @ 1..) = count.filter(|_| pick(5) > 0) else { break };
        let (at, is_dropped) = (pick(count), pick(5) == 0);
        part = match part {
            Value::Array(items) if is_dropped => return drop(items.remove(at)),
            Value::Array(items) => &mut items[at],
            Value::Object(fields) => {
                let key = fields.keys().nth(at).cloned().unwrap_or_default();
                if is_dropped {
                    return drop(fields.remove(&key));
                }
                &mut fields[&key]
            }
            _ => unreachable!("it has parts"),
        };
    }
    *part = junk[pick(junk.len())].clone();
}
