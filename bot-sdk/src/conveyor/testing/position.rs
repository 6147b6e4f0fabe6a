//! Sets up positions. The rules let nobody edit a state, so this edits its view, whose layout the
//! ABI fixes, and reads that back.

use stallmanite_rules::conveyor::view::{self, SIZE, View};

use super::Game;
use crate::conveyor::model::Belt;
use crate::conveyor::{Direction, MAX_TERRAIN_SIZE, Pos, Seat};

const TURN: usize = 1040;
const ROUND: usize = 1044;
const NEXT_THROW: usize = 1052;
const THROWN: usize = 1056;
const PACKET_COUNT: usize = 1060;
const PLAYERS: usize = 1064;
const PLAYER_SIZE: usize = 20;
const BELTS: usize = 1144;

/// Setting up a position. Cells and directions are local to `seat`, and a position that the rules
/// cannot hold panics with the reason.
impl Game {
    /// Puts the seat's beam on a cell of its zone.
    #[track_caller]
    pub fn place_beam(&mut self, seat: Seat, pos: Pos) {
        self.require_player(seat);
        assert!(self.state.board().frame(seat).in_zone(pos), "{pos:?} is not in the zone");
        self.edit(|draft| draft.player(seat)[1..3].copy_from_slice(&[pos.x as u8, pos.y as u8]));
    }

    /// Points a two-way belt. Pointing a linked belt of the origin lane to `Top` makes it the
    /// entrance.
    #[track_caller]
    pub fn point_belt(&mut self, seat: Seat, pos: Pos, direction: Direction) {
        let (global, belt) = self.locate(seat, pos);
        let wanted = direction.to_global(seat);
        if belt.direction() == wanted {
            return;
        }
        let can_run = belt.inactive_direction() == Some(wanted);
        assert!(can_run, "the belt at {pos:?} cannot run to {direction:?}");
        assert!(!belt.is_entrance(), "to close an entrance, point another linked belt to Top");
        let entrance = self.state.player(seat).map_or(0, |player| player.entrance);
        let entrance = self.state.board().frame(seat).to_global(Pos::new(entrance, pos.y));
        self.edit(|draft| {
            draft.point(global, wanted);
            if belt.is_linked() {
                draft.point(entrance, Direction::Left.to_global(seat));
                draft.player(seat)[3] = pos.x as u8;
            }
        });
    }

    /// Puts a new packet on a free belt, about to move in `direction`, which must be one that the
    /// belt can run in.
    #[track_caller]
    pub fn add_packet(&mut self, seat: Seat, pos: Pos, direction: Direction, value: u32) {
        let (global, belt) = self.locate(seat, pos);
        let heading = direction.to_global(seat);
        let can_run = belt.direction() == heading || belt.inactive_direction() == Some(heading);
        assert!(can_run, "the belt at {pos:?} cannot run to {direction:?}");
        let free = self.state.packets().iter().all(|packet| packet.pos() != global);
        assert!(free, "{pos:?} already carries a packet");
        self.edit(|draft| {
            let (id, at) = (draft.get(THROWN), draft.end);
            draft.put(at, u32::from_le_bytes([global.x as u8, global.y as u8, heading as u8, 0]));
            draft.put(at + 4, value);
            draft.put(at + 8, id);
            draft.put(THROWN, id + 1);
            draft.put(PACKET_COUNT, draft.get(PACKET_COUNT) + 1);
        });
    }

    /// Sets the clock, and with it the round and the next throw.
    pub fn set_turn(&mut self, turn: u32) {
        let schedule = self.state.settings().schedule(turn);
        self.edit(|draft| {
            draft.put(TURN, turn);
            draft.put(ROUND, schedule.round);
            draft.put(NEXT_THROW, schedule.next_throw);
        });
    }

    #[track_caller]
    fn locate(&self, seat: Seat, pos: Pos) -> (Pos, Belt) {
        let board = self.state.board();
        let global = board.frame(seat).to_global(pos);
        match board.belt(global) {
            Some(belt) if belt.seat() == seat => (global, belt),
            _ => panic!("{pos:?} is not in the zone or its two lanes"),
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut Draft)) {
        let mut bytes = [0; SIZE];
        view::write_settings(self.state.settings(), Seat::Red, &mut bytes);
        let end = view::write_turn(&self.state, &mut bytes).end;
        let mut draft = Draft { bytes, end };
        change(&mut draft);
        self.state = View(&draft.bytes).to_state();
    }
}

struct Draft {
    bytes: [u8; SIZE],
    /// Where the next packet goes.
    end: usize,
}

impl Draft {
    fn get(&self, at: usize) -> u32 {
        u32::from_le_bytes(self.bytes[at..].as_chunks().0[0])
    }

    fn put(&mut self, at: usize, value: u32) {
        self.bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
    }

    fn player(&mut self, seat: Seat) -> &mut [u8] {
        &mut self.bytes[PLAYERS + seat as usize * PLAYER_SIZE..][..PLAYER_SIZE]
    }

    fn point(&mut self, global: Pos, direction: Direction) {
        let belt = &mut self.bytes[BELTS + (global.y * MAX_TERRAIN_SIZE + global.x) as usize];
        *belt = *belt & !3 | direction as u8;
    }
}
