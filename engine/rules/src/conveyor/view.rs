//! The snapshot that the referee writes into a bot's memory before each turn.
//!
//! `docs/abi.md` gives the layout, which only ever grows at its end.

use std::ops::Range;

use super::board::{CELLS, Cell, grid_index};
use super::pos::terrain_size;
use super::{
    Belt, Board, BySeat, Direction, MAX_PACKETS, MAX_TERRAIN_SIZE, Packet, Player, Pos, Schedule,
    Seat, Settings, State,
};

const SEAT: usize = 0;
const LOCAL_SIZE: usize = 4;
const DURATION: usize = 8;
const ROUNDS: usize = 12;
const THROW_INTERVALS: usize = 16;
const TURN: usize = THROW_INTERVALS + 4 * Settings::MAX_ROUNDS;
const ROUND: usize = TURN + 4;
const TIME_LEFT: usize = TURN + 8;
const NEXT_THROW: usize = TURN + 12;
const THROWN: usize = TURN + 16;
const PACKET_COUNT: usize = TURN + 20;
const PLAYERS: usize = TURN + 24;
const PLAYER_SIZE: usize = 20;
const BELTS: usize = PLAYERS + 4 * PLAYER_SIZE;
const PACKETS: usize = BELTS + CELLS;
const PACKET_SIZE: usize = 12;

/// The size of a view, in bytes.
pub const SIZE: usize = PACKETS + MAX_PACKETS * PACKET_SIZE;

/// Writes the part that stays the same for the whole game.
pub fn write_settings(settings: &Settings, seat: Seat, out: &mut [u8; SIZE]) {
    put(out, SEAT, seat as u32);
    put(out, LOCAL_SIZE, settings.local_size() as u32);
    put(out, DURATION, settings.duration());
    put(out, ROUNDS, settings.throw_intervals().len() as u32);
    for (round, &interval) in settings.throw_intervals().iter().enumerate() {
        put(out, THROW_INTERVALS + 4 * round, interval);
    }
}

/// Writes the part that changes, which is the same for every seat, and returns where it lies.
#[inline]
pub fn write_turn(state: &State, out: &mut [u8; SIZE]) -> Range<usize> {
    put(out, TURN, state.turn);
    put(out, ROUND, state.schedule.round);
    put(out, TIME_LEFT, state.time_left());
    put(out, NEXT_THROW, state.schedule.next_throw);
    put(out, THROWN, state.thrown);
    put(out, PACKET_COUNT, state.packets.len() as u32);
    for (seat, player) in state.players.iter() {
        let at = PLAYERS + seat as usize * PLAYER_SIZE;
        let Some(player) = player else {
            out[at..at + PLAYER_SIZE].fill(0);
            continue;
        };
        let head = [1, player.beam.x as u8, player.beam.y as u8, player.entrance as u8];
        out[at..at + 4].copy_from_slice(&head);
        put(out, at + 4, player.score);
        put(out, at + 8, player.delivered);
        put(out, at + 12, player.dropped);
        put(out, at + 16, player.owed);
    }
    out[BELTS..PACKETS].copy_from_slice(&state.board.belts);
    for (packet, out) in state.packets.iter().zip(out[PACKETS..].chunks_exact_mut(PACKET_SIZE)) {
        let (pos, seat) = (packet.pos(), state.board.under(packet.cell).seat());
        out[..4].copy_from_slice(&[pos.x as u8, pos.y as u8, packet.direction as u8, seat as u8]);
        put(out, 4, packet.value);
        put(out, 8, packet.id);
    }
    TURN..PACKETS + state.packets.len() * PACKET_SIZE
}

#[inline]
fn put(out: &mut [u8], at: usize, value: u32) {
    out[at..at + 4].copy_from_slice(&value.to_le_bytes());
}

/// Reads a view in place, so that a query costs a few instructions.
#[derive(Clone, Copy)]
pub struct View<'a>(pub &'a [u8; SIZE]);

impl<'a> View<'a> {
    #[inline]
    fn word(self, at: usize) -> u32 {
        u32::from_le_bytes([self.0[at], self.0[at + 1], self.0[at + 2], self.0[at + 3]])
    }

    /// The seat of the bot it was written for.
    #[inline]
    pub fn seat(self) -> Seat {
        Seat::from_bits(self.0[SEAT])
    }

    /// Width of a zone.
    #[inline]
    pub fn local_size(self) -> i32 {
        self.word(LOCAL_SIZE) as i32
    }

    /// Width of the board.
    #[inline]
    pub fn terrain_size(self) -> i32 {
        terrain_size(self.local_size())
    }

    /// Length of the game, in seconds.
    #[inline]
    pub fn duration(self) -> u32 {
        self.word(DURATION)
    }

    /// Number of rounds.
    #[inline]
    pub fn rounds(self) -> u32 {
        self.word(ROUNDS)
    }

    /// The turn being played, from 0.
    #[inline]
    pub fn turn(self) -> u32 {
        self.word(TURN)
    }

    /// Its round, and the wait for the next throw.
    #[inline]
    pub fn schedule(self) -> Schedule {
        Schedule { round: self.word(ROUND), next_throw: self.word(NEXT_THROW) }
    }

    /// Seconds left on the game's clock.
    #[inline]
    pub fn time_left(self) -> u32 {
        self.word(TIME_LEFT)
    }

    /// The seat's beam and tallies, or `None` if it is empty.
    #[inline]
    pub fn player(self, seat: Seat) -> Option<Player> {
        let at = PLAYERS + seat as usize * PLAYER_SIZE;
        (self.0[at] != 0).then(|| Player {
            beam: Pos::new(self.0[at + 1].into(), self.0[at + 2].into()),
            entrance: self.0[at + 3].into(),
            score: self.word(at + 4),
            delivered: self.word(at + 8),
            dropped: self.word(at + 12),
            owed: self.word(at + 16),
        })
    }

    /// The belt at a global position, if there is one.
    #[inline]
    pub fn belt(self, pos: Pos) -> Option<Belt> {
        Belt::from_byte(self.0[BELTS + grid_index(pos)?])
    }

    /// The packets, oldest first, each with the seat in whose local frame it is.
    #[inline]
    pub fn packets(self) -> impl ExactSizeIterator<Item = (Packet, Seat)> + Clone + use<'a> {
        self.packet_records().iter().map(read_packet)
    }

    /// One of [`View::packets`].
    #[inline]
    pub fn packet(self, index: usize) -> Option<(Packet, Seat)> {
        self.packet_records().get(index).map(read_packet)
    }

    #[inline]
    fn packet_records(self) -> &'a [[u8; PACKET_SIZE]] {
        let count = (self.word(PACKET_COUNT) as usize).min(MAX_PACKETS);
        &self.0[PACKETS..].as_chunks().0[..count]
    }

    /// The whole game, for a look-ahead.
    pub fn to_state(self) -> State {
        let intervals =
            (0..self.rounds() as usize).map(|round| self.word(THROW_INTERVALS + 4 * round));
        let mut board = Board { local_size: self.local_size(), belts: [0; CELLS] };
        board.belts.copy_from_slice(&self.0[BELTS..PACKETS]);
        State {
            settings: Settings::trusted(self.local_size(), self.duration(), intervals.collect()),
            turn: self.turn(),
            schedule: self.schedule(),
            board,
            players: BySeat::from_fn(|seat| self.player(seat)),
            packets: self.packets().map(|(packet, _)| packet).collect(),
            thrown: self.word(THROWN),
        }
    }
}

#[inline]
fn read_packet(record: &[u8; PACKET_SIZE]) -> (Packet, Seat) {
    let [x, y, direction, seat, v0, v1, v2, v3, i0, i1, i2, i3] = *record;
    let packet = Packet {
        cell: Cell::at(Pos::new(x.into(), y.into())),
        direction: Direction::from_bits(direction),
        value: u32::from_le_bytes([v0, v1, v2, v3]),
        id: u32::from_le_bytes([i0, i1, i2, i3]),
    };
    (packet, Seat::from_bits(seat))
}

// The layout is a promise to every bot already compiled.
const _: () = assert!(TURN == 1040 && BELTS == 1144 && PACKETS == 1628 && SIZE == 6428);
const _: () = assert!(MAX_TERRAIN_SIZE == 22);
