//! The first thing that tells two positions apart.

use serde_json::value::RawValue;
use serde_json::{Value, json};
use stallmanite_cause::{Cause, cause};

use super::probe::Look;
use crate::error::quoted;

pub fn between_looks(found: &Look, wanted: &Look) -> Option<Cause> {
    let of_view = |&seat: &usize| between_views(seat, found.view(seat)?, wanted.view(seat)?);
    between_movers(found, wanted)
        .or_else(|| wanted.to_move.iter().find_map(of_view))
        .or_else(|| between("scores", Some(&found.scores), Some(&wanted.scores)))
}

pub fn between_movers(found: &Look, wanted: &Look) -> Option<Cause> {
    let [found, wanted] = [found, wanted].map(|look| {
        let mut seats = look.to_move.clone();
        seats.sort_unstable();
        json!(seats)
    });
    (found != wanted).then(|| describe("to_move", Some(&found), Some(&wanted)))
}

pub fn between_views(seat: usize, found: &RawValue, wanted: &RawValue) -> Option<Cause> {
    if found.get() == wanted.get() {
        return None;
    }
    let [found, wanted] = [found, wanted].map(|view| serde_json::from_str(view.get()).ok());
    between(&format!("view({seat})"), found.as_ref(), wanted.as_ref())
}

fn between(path: &str, found: Option<&Value>, wanted: Option<&Value>) -> Option<Cause> {
    match (found, wanted) {
        _ if found == wanted => None,
        (Some(Value::Object(found)), Some(Value::Object(wanted))) => {
            (wanted.keys().chain(found.keys()))
                .find_map(|key| between(&format!("{path}.{key}"), found.get(key), wanted.get(key)))
        }
        (Some(Value::Array(found)), Some(Value::Array(wanted))) if found.len() == wanted.len() => {
            (0..found.len())
                .find_map(|at| between(&format!("{path}[{at}]"), found.get(at), wanted.get(at)))
        }
        // 1 and 1.0 are the same in JSON.
        (Some(Value::Number(found)), Some(Value::Number(wanted)))
            if found.is_f64() != wanted.is_f64() && found.as_f64() == wanted.as_f64() =>
        {
            None
        }
        _ => Some(describe(path, found, wanted)),
    }
}

fn describe(path: &str, found: Option<&Value>, wanted: Option<&Value>) -> Cause {
    let show = |value: Option<&Value>| match value {
        Some(value) => Cause::verbatim(quoted(&value.to_string(), 80)),
        None => cause!("model-absent", "absent"),
    };
    let (path, found, wanted) = (quoted(path, 120), show(found), show(wanted));
    cause!("model-difference", "{path} is {found}, and should be {wanted}", path, found, wanted)
}
