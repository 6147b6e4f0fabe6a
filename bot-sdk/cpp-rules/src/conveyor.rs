//! What `stallmanite_model.h` calls.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use stallmanite_rules::conveyor::view::{SIZE, View};
use stallmanite_rules::conveyor::{Action, BySeat, Event, Packet, Pos, Seat, State};

use crate::refuse;

/// The fields of the header's `Packet`, `Player` and `Event`, in order.
type PacketFields = [i32; 5];
type PlayerFields = [i32; 7];
type EventFields = [i32; 7];

/// A C++ function object.
type Closure = *mut c_void;

fn packet_fields(packet: &Packet) -> PacketFields {
    let Pos { x, y } = packet.pos();
    [x, y, packet.value() as i32, packet.direction() as i32, packet.id() as i32]
}

fn event_fields(event: Event) -> EventFields {
    const NONE: u32 = u32::MAX;
    let (kind, packet, seat, at, value, into) = match event {
        Event::Reversed { seat, at } => (0, NONE, Some(seat), at, 0, NONE),
        Event::Dropped { packet, seat, to, value } => (1, packet, Some(seat), to, value, NONE),
        Event::Bounced { packet, toward } => (2, packet, None, toward, 0, NONE),
        Event::Delivered { packet, seat, at, value } => (3, packet, Some(seat), at, value, NONE),
        Event::Merged { packet, into, at } => (4, packet, None, at, 0, into),
        Event::Thrown { packet, seat } => (5, packet, Some(seat), Pos::new(-1, -1), 0, NONE),
    };
    let seat = seat.map_or(-1, |seat| seat as i32);
    [kind, packet as i32, seat, at.x, at.y, value as i32, into as i32]
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_of(view: &[u8; SIZE]) -> Box<State> {
    Box::new(View(view).to_state())
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_clone(state: &State) -> Box<State> {
    Box::new(state.clone())
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_assign(state: &mut State, source: &State) {
    state.clone_from(source);
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_free(_: Option<Box<State>>) {}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_step(
    state: &mut State,
    actions: &[i32; 4],
    chance: Option<extern "C" fn(Closure, i32, u32) -> u32>,
    chance_closure: Closure,
    observe: Option<extern "C" fn(Closure, &EventFields)>,
    observe_closure: Closure,
) {
    // As in the game, what is no action wastes the turn.
    let actions = BySeat(actions.map(|code| Action::from_code(code).unwrap_or_default()));
    let mut guess = |seat: Seat, links: u32| {
        let entrance = chance.map_or(links / 2, |ask| ask(chance_closure, seat as i32, links));
        if entrance < links { entrance } else { refuse("Step: chance must answer 0 to n - 1") }
    };
    match observe {
        None => state.step(actions, &mut guess),
        Some(tell) => state.step_observed(actions, &mut guess, |event| {
            tell(observe_closure, &event_fields(event));
        }),
    }
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_retain(
    state: &mut State,
    keep: extern "C" fn(Closure, &PacketFields) -> i32,
    closure: Closure,
) {
    state.retain_packets(|packet| keep(closure, &packet_fields(packet)) != 0);
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_turn(state: &State) -> u32 {
    state.turn()
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_round(state: &State) -> u32 {
    state.schedule().round
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_next_throw(state: &State) -> u32 {
    state.schedule().next_throw
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_time_left(state: &State) -> u32 {
    state.time_left()
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_is_over(state: &State) -> i32 {
    state.is_over().into()
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_player(
    state: &State,
    seat: u32,
    out: &mut MaybeUninit<PlayerFields>,
) {
    out.write(state.player(Seat::from_bits(seat as u8)).map_or([-1, -1, -1, 0, 0, 0, 0], |it| {
        let [score, delivered, dropped, owed] =
            [it.score, it.delivered, it.dropped, it.owed].map(|count| count as i32);
        [it.beam.x, it.beam.y, it.entrance, score, delivered, dropped, owed]
    }));
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_packet_count(state: &State) -> usize {
    state.packets().len()
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_packet(
    state: &State,
    index: usize,
    out: &mut MaybeUninit<PacketFields>,
) {
    match state.packets().get(index) {
        Some(packet) => out.write(packet_fields(packet)),
        None => refuse("State::GetPacket: the index is not below State::NumPacket()"),
    };
}

#[unsafe(no_mangle)]
extern "C" fn stallmanite_state_belt(state: &State, x: i32, y: i32, active: i32) -> i32 {
    let direction = state.board().belt(Pos::new(x, y)).and_then(|belt| match active {
        0 => belt.inactive_direction(),
        _ => Some(belt.direction()),
    });
    direction.map_or(-1, |direction| direction as i32)
}
