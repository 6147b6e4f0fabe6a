//! Conveyor's frames, which web/viewer/conveyor/frames.js reads.
//!
//! Each frame stands alone, so the viewer scrubs without replaying anything. Numbers are LEB128.
//!
//! | field | form |
//! |---|---|
//! | the length of the rest | number |
//! | each occupied seat's score, deliveries and drops | numbers; sudden death keeps the main game's |
//! | round, seconds left, turns to the next throw | numbers |
//! | each occupied seat's beam | bytes: x and y before the turn and after, then 1 if it reverses; zeros if out of play |
//! | belts | a direction in 2 bits for each cell, row by row, low bits first |
//! | how many packets | number |
//! | each packet | x + 32 × [`Fate`]; y + 32 × direction; the seat, if it scores; its value as a number |

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};
use stallmanite_rules::conveyor::{
    Action, BORDER_SIZE, Board, Direction, Event, Part, Pos, Seat, State, TURNS_PER_SECOND,
};

use crate::game::Plays;

#[derive(Serialize)]
struct Layout {
    size: i32,
    seats: [&'static str; 4],
    cells: Vec<&'static str>,
    locals: BTreeMap<usize, (&'static str, i32, i32)>,
}

/// What a packet does in a turn. In the final frame none does anything, and all are `Moves`.
#[derive(Clone, Copy)]
enum Fate {
    Moves,
    Bounces,
    Falls,
    Scores(Seat),
    Merges,
}

pub fn header(main: &State) -> Value {
    let settings = main.settings();
    let round_of = |turn| settings.schedule(turn).round;
    let starts_round = |&turn: &u32| turn == 0 || round_of(turn) != round_of(turn - 1);
    json!({
        "layout": layout(main.board()),
        "turns": settings.turns(),
        "turnsPerSecond": TURNS_PER_SECOND,
        "rounds": (0..settings.turns()).filter(starts_round).collect::<Vec<_>>(),
    })
}

fn cells(board: &Board) -> impl Iterator<Item = Pos> {
    let size = board.terrain_size();
    (0..size * size).map(move |index| Pos::new(index % size, index / size))
}

fn layout(board: &Board) -> Layout {
    let size = board.terrain_size();
    let inside = BORDER_SIZE..size - BORDER_SIZE;
    let kind = |pos| match board.belt(pos) {
        Some(belt) if belt.part() == Part::Zone => belt.seat().name(),
        Some(_) => "lane",
        None if inside.contains(&pos.x) && inside.contains(&pos.y) => "factory",
        None => "border",
    };
    let local = |(index, pos)| {
        let seat = board.belt(pos)?.seat();
        let Pos { x, y } = board.frame(seat).to_local(pos)?;
        Some((index, (seat.name(), x, y)))
    };
    Layout {
        size,
        seats: Seat::NAMES,
        cells: cells(board).map(kind).collect(),
        locals: cells(board).enumerate().filter_map(local).collect(),
    }
}

pub fn write_frame(
    body: &mut Vec<u8>,
    tallies: &State,
    before: &State,
    plays: &Plays<Action>,
    events: &[Event],
    after: &State,
) {
    let mut frame = Vec::new();
    let players = Seat::ALL.into_iter().filter_map(|seat| Some((seat, tallies.player(seat)?)));
    let schedule = before.schedule();
    let counts =
        players.clone().flat_map(|(_, player)| [player.score, player.delivered, player.dropped]);
    for number in counts.chain([schedule.round, before.time_left(), schedule.next_throw]) {
        write_number(&mut frame, number);
    }
    for (seat, _) in players {
        for state in [before, after] {
            let beam =
                state.player(seat).map(|player| state.board().frame(seat).to_global(player.beam));
            let Pos { x, y } = beam.unwrap_or_default();
            frame.extend([x as u8, y as u8]);
        }
        frame.push(u8::from(plays[seat as usize] == Some(Ok(Action::Reverse))));
    }
    for (index, pos) in cells(before.board()).enumerate() {
        let direction = before.board().belt(pos).map_or(0, |belt| belt.direction() as u8);
        match frame.last_mut() {
            Some(byte) if index % 4 > 0 => *byte |= direction << (index % 4 * 2),
            _ => frame.push(direction),
        }
    }
    write_packets(&mut frame, before, events, after);
    write_number(body, frame.len() as u32);
    body.extend(frame);
}

fn write_packets(frame: &mut Vec<u8>, before: &State, events: &[Event], after: &State) {
    let mut fates = vec![Fate::Moves; before.packets().len()];
    let mut thrown = Vec::new();
    let index_in =
        |state: &State, id| state.packets().binary_search_by_key(&id, |packet| packet.id()).ok();
    for &event in events {
        let (id, fate) = match event {
            Event::Bounced { packet, .. } => (packet, Fate::Bounces),
            Event::Dropped { packet, .. } => (packet, Fate::Falls),
            Event::Delivered { packet, seat, .. } => (packet, Fate::Scores(seat)),
            Event::Merged { packet, .. } => (packet, Fate::Merges),
            Event::Thrown { packet, .. } => {
                thrown.extend(index_in(after, packet).map(|index| after.packets()[index]));
                continue;
            }
            Event::Reversed { .. } => continue,
        };
        // A packet that scores or bounces may merge as well, which is the lesser news.
        if let Some(index) = index_in(before, id)
            && matches!(fates[index], Fate::Moves)
        {
            fates[index] = fate;
        }
    }
    write_number(frame, (fates.len() + thrown.len()) as u32);
    for (packet, fate) in before.packets().iter().zip(fates) {
        write_packet(frame, packet.pos(), packet.direction(), fate, packet.value());
    }
    // A new packet slides out from under the factory.
    for packet in thrown {
        let inside = packet.pos().step(packet.direction().opposite());
        write_packet(frame, inside, packet.direction(), Fate::Moves, packet.value());
    }
}

fn write_packet(frame: &mut Vec<u8>, pos: Pos, direction: Direction, fate: Fate, value: u32) {
    let (code, seat) = match fate {
        Fate::Moves => (0, None),
        Fate::Bounces => (1, None),
        Fate::Falls => (2, None),
        Fate::Scores(seat) => (3, Some(seat as u8)),
        Fate::Merges => (4, None),
    };
    frame.extend([pos.x as u8 | code << 5, pos.y as u8 | (direction as u8) << 5]);
    frame.extend(seat);
    write_number(frame, value);
}

fn write_number(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
