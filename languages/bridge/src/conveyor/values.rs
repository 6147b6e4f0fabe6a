//! The conveyor game's types, to and from a script's.

use stallmanite_sdk::conveyor::model::{self, Event};
use stallmanite_sdk::conveyor::{Action, Direction, Packet, Player, Pos, Rgb, Seat};

use crate::types::Type;
use crate::value::{Error, Give, Take, Value};

fn member<T: Copy>(value: Value, all: &[T], wanted: &'static str) -> Result<T, Error> {
    let index = value.int().and_then(|number| usize::try_from(number).ok());
    index.and_then(|index| all.get(index).copied()).ok_or(Error::Wanted(wanted))
}

impl Take for Direction {
    fn take(value: Value) -> Result<Direction, Error> {
        member(value, &Direction::ALL, "a Direction, or 0 to 3")
    }
}

impl Take for Seat {
    fn take(value: Value) -> Result<Seat, Error> {
        member(value, &Seat::ALL, "a Seat, or 0 to 3")
    }
}

impl Take for Action {
    fn take(value: Value) -> Result<Action, Error> {
        member(value, &Action::ALL, "an Action, or 0 to 5")
    }
}

impl Take for Pos {
    fn take(value: Value) -> Result<Pos, Error> {
        let read = |[x, y]: [Value; 2]| Some(Pos::new(i32::take(x).ok()?, i32::take(y).ok()?));
        value.fields(Type::Pos).and_then(read).ok_or(Error::Wanted("a Pos of two whole numbers"))
    }
}

impl Take for Rgb {
    fn take(value: Value) -> Result<Rgb, Error> {
        let byte = |value: Value| u8::try_from(value.int()?).ok();
        let read =
            |[red, green, blue]: [Value; 3]| Some(Rgb(byte(red)?, byte(green)?, byte(blue)?));
        let colour = value.fields(Type::Rgb).and_then(read);
        colour.ok_or(Error::Wanted("an Rgb of three whole numbers from 0 to 255"))
    }
}

impl Give for Direction {
    fn give(self) -> Value {
        Value::member(Type::Direction, self as i32)
    }
}

impl Give for Seat {
    fn give(self) -> Value {
        Value::member(Type::Seat, self as i32)
    }
}

impl Give for Action {
    fn give(self) -> Value {
        Value::member(Type::Action, self.code().into())
    }
}

impl Give for Pos {
    fn give(self) -> Value {
        Value::record(Type::Pos, &[self.x.give(), self.y.give()])
    }
}

fn packet(pos: Pos, direction: Direction, value: u32, id: u32) -> Value {
    Value::record(Type::Packet, &[pos.give(), direction.give(), value.give(), id.give()])
}

impl Give for Packet {
    fn give(self) -> Value {
        packet(self.pos, self.direction, self.value, self.id)
    }
}

impl Give for &model::Packet {
    fn give(self) -> Value {
        packet(self.pos(), self.direction(), self.value(), self.id())
    }
}

impl Give for Player {
    fn give(self) -> Value {
        let [score, delivered, dropped, owed] =
            [self.score, self.delivered, self.dropped, self.owed].map(u32::give);
        let (beam, entrance) = (self.beam.give(), self.entrance.give());
        Value::record(Type::Player, &[beam, entrance, score, delivered, dropped, owed])
    }
}

impl Give for Event {
    fn give(self) -> Value {
        let (kind, pos, seat, packet, value, into) = match self {
            Event::Reversed { seat, at } => ("reversed", Some(at), Some(seat), None, None, None),
            Event::Dropped { packet, seat, to, value } => {
                ("dropped", Some(to), Some(seat), Some(packet), Some(value), None)
            }
            Event::Bounced { packet, toward } => {
                ("bounced", Some(toward), None, Some(packet), None, None)
            }
            Event::Delivered { packet, seat, at, value } => {
                ("delivered", Some(at), Some(seat), Some(packet), Some(value), None)
            }
            Event::Merged { packet, into, at } => {
                ("merged", Some(at), None, Some(packet), None, Some(into))
            }
            Event::Thrown { packet, seat } => {
                ("thrown", None, Some(seat), Some(packet), None, None)
            }
        };
        let [packet, value, into] = [packet, value, into].map(Option::give);
        Value::record(Type::Event, &[kind.give(), pos.give(), seat.give(), packet, value, into])
    }
}
