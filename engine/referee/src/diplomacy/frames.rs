//! Diplomacy's frames: a phase each, all in the header. web/viewer/diplomacy/show.js gives their types.

use serde_json::{Map, Value, json};
use stallmanite_rules::diplomacy::{
    Order, Position, Province, Report, Stage, Terrain, Unit, UnitKind, Verdict,
};

pub fn header() -> Value {
    let provinces = Province::ALL.into_iter().map(|province| {
        let sea = province.terrain() == Terrain::Sea;
        (
            province.code().to_owned(),
            json!({"name": province.name(), "centre": province.is_centre(), "sea": sea}),
        )
    });
    json!({"provinces": provinces.collect::<Map<_, _>>()})
}

pub fn phase(before: &Position, reports: &[Report], after: &Position) -> Value {
    let (season, kind) = match before.phase().stage {
        Stage::Spring => ("spring", "movement"),
        Stage::SpringRetreats => ("spring", "retreats"),
        Stage::Autumn => ("autumn", "movement"),
        Stage::AutumnRetreats => ("autumn", "retreats"),
        Stage::Winter => ("winter", "adjustments"),
    };
    let owner =
        |centre: Province| Some((centre.code().to_owned(), before.owner(centre)?.name().into()));
    let owners: Map<String, Value> = Province::ALL.into_iter().filter_map(owner).collect();
    let done = reports
        .iter()
        .filter(|report| report.verdict == Verdict::Succeeded)
        .map(|report| report.order);
    let units = on_board(before).map(|(unit, dislodged)| {
        let mut shown = piece(unit, dislodged);
        let own = done.clone().find(|order| order.unit() == Some(unit));
        let location = match own {
            Some(Order::Move { to, .. } | Order::Retreat { to, .. }) => to,
            _ => unit.location,
        };
        let next = on_board(after).find(|&(other, _)| other == Unit { location, ..unit });
        shown["next"] = next.map(|(unit, dislodged)| piece(unit, dislodged)).into();
        shown
    });
    let builds = done.clone().filter_map(|order| match order {
        Order::Build { unit } => Some(piece(unit, false)),
        _ => None,
    });
    json!({
        "code": before.phase().to_string(),
        "season": season,
        "year": before.phase().year,
        "kind": kind,
        "owners": owners,
        "units": units.collect::<Value>(),
        "builds": builds.collect::<Value>(),
        "orders": reports.iter().map(|report| order(report, after)).collect::<Value>(),
    })
}

/// Every unit, and whether it is dislodged.
fn on_board(position: &Position) -> impl Iterator<Item = (Unit, bool)> {
    position.units().map(|unit| (unit, false)).chain(position.dislodged().map(|unit| (unit, true)))
}

fn piece(unit: Unit, dislodged: bool) -> Value {
    json!({"seat": unit.power.name(), "fleet": unit.kind == UnitKind::Fleet, "at": unit.location.code(), "dislodged": dislodged})
}

/// What the phase did to the ordered unit, if it did not leave it standing.
fn fate(report: &Report, after: &Position) -> Option<&'static str> {
    let awaits_retreat = after.dislodged().any(|unit| Some(unit) == report.order.unit());
    match (report.order, report.verdict) {
        _ if report.dislodged => Some(if awaits_retreat { "dislodged" } else { "destroyed" }),
        (Order::Retreat { .. }, Verdict::Bounced) => Some("destroyed"),
        (Order::Disband { .. }, Verdict::Succeeded) => Some("disbanded"),
        _ => None,
    }
}

fn order(report: &Report, after: &Position) -> Value {
    let order = report.order;
    let kind = match order {
        // An illegal order may name any two places, so it gets no line across the map.
        _ if report.verdict.is_illegal() => "other",
        Order::Move { .. } | Order::Retreat { .. } => "move",
        Order::SupportHold { .. } | Order::SupportMove { .. } => "support",
        Order::Convoy { .. } => "convoy",
        _ => "other",
    };
    let failure = (report.verdict != Verdict::Succeeded).then(|| report.verdict.reason());
    json!({
        "seat": order.power().name(),
        "text": order.to_string(),
        "given": report.given,
        "kind": kind,
        "at": order.unit().map(|unit| unit.location.code()),
        "from": order.other().map(|unit| unit.location.code()),
        "to": order.destination().map(|location| location.code()),
        "failure": failure,
        "fate": fate(report, after),
    })
}
