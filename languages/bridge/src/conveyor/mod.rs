//! The conveyor game's calls.

mod model;
mod values;

use stallmanite_rules::conveyor::encoding;
use stallmanite_rules::conveyor::view::{self, View};
use stallmanite_sdk::conveyor::{self as sdk, Action, Direction, Pos, Rgb, Seat, global};

use self::model::{Actions, Model};
use crate::call::Part;
use crate::settings::opening;
use crate::value::{Give, Value};

pub const PART: Part = Part {
    calls: calls! {
        "conveyor" {
            act(action: Action) => sdk::act(action);
            move_beam(direction: Direction) => sdk::move_beam(direction);
            reverse() => sdk::reverse();
            pass() => sdk::pass();
            turn() => sdk::turn();
            round() => sdk::round();
            rounds() => opening().map(View).map_or_else(sdk::rounds, View::rounds);
            duration() => opening().map(View).map_or_else(sdk::duration, View::duration);
            time_left() => sdk::time_left();
            next_throw() => sdk::next_throw();
            local_size() => opening().map(View).map_or_else(sdk::local_size, View::local_size);
            beam() => sdk::beam();
            entrance() => sdk::entrance();
            belt(pos: Pos) => sdk::belt(pos);
            inactive_belt(pos: Pos) => sdk::inactive_belt(pos);
            packets() => Value::list(sdk::packets());
            observation() => observation();
            seat() => sdk::seat();
            score() => sdk::score();
            score_of(seat: Seat) => sdk::score_of(seat);
            player(seat: Seat) => sdk::player(seat);
            mark(pos: Pos, colour: Rgb) => sdk::mark(pos, colour);
            label(pos: Pos, colour: Rgb, text: &str) => sdk::label(pos, colour, text);
        }
        "conveyor.board" {
            terrain_size() => opening().map(View).map_or_else(global::terrain_size, View::terrain_size);
            beam() => global::beam();
            beam_of(seat: Seat) => global::beam_of(seat);
            belt(pos: Pos) => global::belt(pos);
            inactive_belt(pos: Pos) => global::inactive_belt(pos);
            owner(pos: Pos) => global::owner(pos);
            packets() => Value::list(global::packets());
            move_beam(direction: Direction) => global::move_beam(direction);
            to_local(pos: Pos) => global::to_local(pos);
            to_global(pos: Pos) => global::to_global(pos);
            direction_to_local(direction: Direction) => global::direction_to_local(direction);
            direction_to_global(direction: Direction) => global::direction_to_global(direction);
            mark(pos: Pos, colour: Rgb) => global::mark(pos, colour);
            label(pos: Pos, colour: Rgb, text: &str) => global::label(pos, colour, text);
        }
        "conveyor.model" {
            now() => sdk::model::now();
        }
        "Direction" {
            opposite(this: Direction) => this.opposite();
            delta(this: Direction) => Pos::default().step(this);
            to_global(this: Direction, seat: Seat) => this.to_global(seat);
            to_local(this: Direction, seat: Seat) => this.to_local(seat);
        }
        "Seat" {
            next(this: Seat) => this.next();
            previous(this: Seat) => this.previous();
        }
        "Action" {
            move(direction: Direction) => Action::Move(direction);
        }
        "Pos" {
            step(this: Pos, direction: Direction) => this.step(direction);
            distance(this: Pos, other: Pos) => this.distance(other);
        }
        "State" {
            clone(this: Model) => this.read()?.clone();
            turn(this: Model) => this.read()?.turn();
            round(this: Model) => this.read()?.schedule().round;
            next_throw(this: Model) => this.read()?.schedule().next_throw;
            time_left(this: Model) => this.read()?.time_left();
            is_over(this: Model) => this.read()?.is_over();
            player(this: Model, seat: Seat) => this.read()?.player(seat).copied();
            packets(this: Model) => Value::list(this.read()?.packets());
            belt(this: Model, pos: Pos) => this.belt(pos)?.map(|belt| belt.direction());
            inactive_belt(this: Model, pos: Pos) =>
                this.belt(pos)?.and_then(|belt| belt.inactive_direction());
            retain_packets(this: Model, keep: Value) => this.retain_packets(keep)?;
            step(this: Model, actions: Option<Actions>, chance: Option<Value>) =>
                this.step(actions, chance, |_| {})?;
            step_observed(this: Model, actions: Option<Actions>, chance: Option<Value>) => {
                let mut events = Vec::new();
                this.step(actions, chance, |event| events.push(event))?;
                events
            };
        }
    },
    constants: || {
        vec![
            ("conveyor", "BORDER_SIZE", sdk::BORDER_SIZE.give()),
            ("conveyor", "MIDDLE_SIZE", sdk::MIDDLE_SIZE.give()),
            ("conveyor", "MAX_LOCAL_SIZE", sdk::MAX_LOCAL_SIZE.give()),
            ("conveyor", "MAX_TERRAIN_SIZE", sdk::MAX_TERRAIN_SIZE.give()),
            ("conveyor", "PACKET_VALUE", sdk::PACKET_VALUE.give()),
            ("conveyor", "TURNS_PER_SECOND", sdk::TURNS_PER_SECOND.give()),
        ]
    },
};

fn observation() -> Vec<f32> {
    let (state, mut bytes) = (sdk::model::now(), [0; view::SIZE]);
    view::write_settings(state.settings(), sdk::seat(), &mut bytes);
    view::write_turn(&state, &mut bytes);
    let mut numbers = vec![0.; encoding::size(sdk::local_size())];
    encoding::observe(View(&bytes), &mut numbers);
    numbers
}
