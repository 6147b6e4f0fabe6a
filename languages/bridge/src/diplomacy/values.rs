//! Diplomacy's types, to and from a script's.

use std::cell::RefCell;

use stallmanite_sdk::diplomacy::{
    Location, Order, Phase, Position, Power, Province, Provinces, Report, Stage, Unit, UnitKind,
    Verdict,
};

use crate::types::Type;
use crate::value::{Error, Give, Take, Value};

const STAGES: [&str; 5] = ["spring", "spring_retreats", "autumn", "autumn_retreats", "winter"];

pub type Board = &'static RefCell<Position>;

/// An order in its parts, where it is otherwise a text.
pub struct Parsed(pub Order);

pub fn text_of(order: Value) -> Result<&'static str, Error> {
    let text = order.fields::<6>(Type::Order).and_then(|[text, ..]| text.text());
    text.ok_or(Error::Wanted("an Order"))
}

impl Take for Power {
    fn take(value: Value) -> Result<Power, Error> {
        let power = value.text().and_then(|text| text.parse().ok());
        power.ok_or(Error::Wanted("a power, such as \"france\""))
    }
}

impl Take for Location {
    fn take(value: Value) -> Result<Location, Error> {
        let text = value.text().ok_or(Error::Wanted("a place, such as \"PAR\" or \"STP/NC\""))?;
        // Nearly every text is a code that a call returned, and the parser is far slower.
        match Province::ALL.binary_search_by(|province| province.code().cmp(text)) {
            Ok(index) => Ok(Province::ALL[index].into()),
            Err(_) => text.parse().map_err(Error::value),
        }
    }
}

impl Take for Province {
    fn take(value: Value) -> Result<Province, Error> {
        Location::take(value).map(Location::province)
    }
}

/// One province, or any collection of them.
impl Take for Provinces {
    fn take(value: Value) -> Result<Provinces, Error> {
        match value.items() {
            Some(items) => {
                items.iter().map(|item| item.argument::<Province>("each item")).collect()
            }
            None => Province::take(value).map(Provinces::from),
        }
    }
}

impl Take for UnitKind {
    fn take(value: Value) -> Result<UnitKind, Error> {
        match value.text() {
            Some("army") => Ok(UnitKind::Army),
            Some("fleet") => Ok(UnitKind::Fleet),
            _ => Err(Error::Wanted("\"army\" or \"fleet\"")),
        }
    }
}

impl Take for Unit {
    fn take(value: Value) -> Result<Unit, Error> {
        let [power, kind, location] = value.fields(Type::Unit).ok_or(Error::Wanted("a Unit"))?;
        Ok(Unit {
            power: power.argument("a unit's power")?,
            kind: kind.argument("a unit's kind")?,
            location: location.argument("a unit's location")?,
        })
    }
}

impl Take for Phase {
    fn take(value: Value) -> Result<Phase, Error> {
        if let Some(text) = value.text() {
            return text.parse().map_err(Error::value);
        }
        let read = |[year, stage]: [Value; 2]| {
            let stage = STAGES.iter().position(|&name| Some(name) == stage.text())?;
            let year = year.int().filter(|year| (1901..=9999).contains(year))?;
            Some(Phase { year: year as u16, stage: Stage::ALL[stage] })
        };
        value.fields(Type::Phase).and_then(read).ok_or(Error::Wanted("a Phase, or \"S1901M\""))
    }
}

impl Take for Board {
    fn take(value: Value) -> Result<Board, Error> {
        value.object().ok_or(Error::Wanted("a Position"))
    }
}

impl Give for Power {
    fn give(self) -> Value {
        self.name().give()
    }
}

impl Give for Province {
    fn give(self) -> Value {
        self.code().give()
    }
}

impl Give for Location {
    fn give(self) -> Value {
        self.code().give()
    }
}

impl Give for Provinces {
    fn give(self) -> Value {
        Value::list(self)
    }
}

impl Give for Phase {
    fn give(self) -> Value {
        Value::record(Type::Phase, &[self.year.give(), STAGES[self.stage as usize].give()])
    }
}

impl Give for Unit {
    fn give(self) -> Value {
        let kind = match self.kind {
            UnitKind::Army => "army",
            UnitKind::Fleet => "fleet",
        };
        Value::record(Type::Unit, &[self.power.give(), kind.give(), self.location.give()])
    }
}

impl Give for Order {
    fn give(self) -> Value {
        self.to_string().give()
    }
}

impl Give for Parsed {
    fn give(self) -> Value {
        let Parsed(order) = self;
        let kind = match order {
            Order::Hold { .. } => "hold",
            Order::Move { via_convoy: false, .. } => "move",
            Order::Move { via_convoy: true, .. } => "move_via_convoy",
            Order::SupportHold { .. } => "support_hold",
            Order::SupportMove { .. } => "support_move",
            Order::Convoy { .. } => "convoy",
            Order::Retreat { .. } => "retreat",
            Order::Disband { .. } => "disband",
            Order::Build { .. } => "build",
            Order::Waive { .. } => "waive",
        };
        let (text, power) = (order.give(), order.power().give());
        let (unit, other, to) = (order.unit(), order.other(), order.destination());
        Value::record(
            Type::Order,
            &[text, kind.give(), power, unit.give(), other.give(), to.give()],
        )
    }
}

impl Give for (Phase, Report) {
    fn give(self) -> Value {
        let (phase, Report { order, verdict, given, dislodged, .. }) = self;
        let reason = (verdict != Verdict::Succeeded).then(|| verdict.reason());
        let (phase, order, verdict) = (phase.give(), Parsed(order).give(), verdict.name().give());
        let (given, dislodged) = (given.give(), dislodged.give());
        Value::record(Type::Report, &[phase, order, verdict, reason.give(), given, dislodged])
    }
}

impl Give for Position {
    fn give(self) -> Value {
        Value::of_class(Type::Position, self)
    }
}
