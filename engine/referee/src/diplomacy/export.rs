//! A position as an export and the training environments show it.

use serde::{Serialize, Serializer};
use stallmanite_rules::diplomacy::{self as rules, Province, Report, UnitKind, Verdict};

#[derive(Serialize)]
pub struct Position {
    phase: String,
    units: Vec<Unit>,
    dislodged: Vec<Unit>,
    #[serde(serialize_with = "as_map")]
    centres: Vec<(&'static str, &'static str)>,
    last_orders: Vec<LastOrder>,
}

#[derive(Serialize)]
struct Unit {
    power: &'static str,
    kind: &'static str,
    location: &'static str,
}

#[derive(Serialize)]
struct LastOrder {
    power: &'static str,
    order: String,
    succeeded: bool,
}

fn as_map<S: Serializer>(pairs: &[(&str, &str)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(pairs.iter().copied())
}

impl Position {
    pub fn of(position: &rules::Position, reports: &[Report]) -> Self {
        let unit = |unit: rules::Unit| Unit {
            power: unit.power.name(),
            kind: if unit.kind == UnitKind::Fleet { "fleet" } else { "army" },
            location: unit.location.code(),
        };
        let owner = |centre: Province| Some((centre.code(), position.owner(centre)?.name()));
        let order = |report: &Report| LastOrder {
            power: report.order.power().name(),
            order: report.order.to_string(),
            succeeded: report.verdict == Verdict::Succeeded,
        };
        Self {
            phase: position.phase().to_string(),
            units: position.units().map(unit).collect(),
            dislodged: position.dislodged().map(unit).collect(),
            centres: Province::ALL.into_iter().filter_map(owner).collect(),
            last_orders: reports.iter().map(order).collect(),
        }
    }
}
