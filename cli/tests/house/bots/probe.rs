//! The twin of `probe.cpp`: every answer of the API goes into a hash that picks the action.

use stallmanite_sdk::conveyor::{self, Direction, Packet, Pos, Seat, global};
use stallmanite_sdk::{bot, random, recover_int, recover_tab, save_int, save_tab};

bot!(play);

/// An answer, as the integers that the 2005 API gives for it.
trait Answer {
    fn mix_into(self, hash: &mut Hash);
}

struct Hash(u32);

impl Hash {
    fn add(&mut self, answer: impl Answer) -> &mut Hash {
        answer.mix_into(self);
        self
    }
}

impl Answer for u32 {
    fn mix_into(self, hash: &mut Hash) {
        let mixed = (hash.0 ^ self).wrapping_mul(16_777_619);
        hash.0 = mixed ^ mixed >> 15;
    }
}

impl Answer for i32 {
    fn mix_into(self, hash: &mut Hash) {
        hash.add(self as u32);
    }
}

impl Answer for Pos {
    fn mix_into(self, hash: &mut Hash) {
        hash.add(self.x).add(self.y);
    }
}

impl Answer for Option<Pos> {
    fn mix_into(self, hash: &mut Hash) {
        hash.add(self.unwrap_or(Pos::new(-1, -1)));
    }
}

impl Answer for Option<Direction> {
    fn mix_into(self, hash: &mut Hash) {
        hash.add(self.map_or(-1, |direction| direction as i32));
    }
}

impl Answer for Packet {
    fn mix_into(self, hash: &mut Hash) {
        hash.add(self.pos).add(self.value).add(self.direction as i32);
    }
}

pub fn play() {
    let mut hash = Hash(recover_int("hash").unwrap_or(-1) as u32);
    hash.add(conveyor::rounds()).add(conveyor::duration()).add(conveyor::local_size());
    hash.add(conveyor::BORDER_SIZE).add(conveyor::MIDDLE_SIZE).add(global::terrain_size());
    hash.add(conveyor::turn()).add(conveyor::round()).add(conveyor::time_left());
    hash.add(conveyor::next_throw()).add(conveyor::seat() as i32).add(conveyor::score());
    hash.add(random(1000)).add(conveyor::beam()).add(global::beam());
    for seat in Seat::ALL {
        hash.add(conveyor::score_of(seat)).add(global::beam_of(seat));
    }
    for packet in conveyor::packets().chain(global::packets()) {
        hash.add(packet);
    }

    let turn = conveyor::turn() as i32;
    let scan = |width: i32| Pos::new(turn % width - 1, turn / width % width - 1);
    let (near, far) = (scan(8), scan(16));
    hash.add(conveyor::belt(near)).add(conveyor::inactive_belt(near)).add(global::to_global(near));
    hash.add(global::belt(far)).add(global::inactive_belt(far)).add(global::to_local(far));
    hash.add(global::owner(far).map_or(-1, |seat| seat as i32));
    let way = (turn as usize % 5).checked_sub(1).map(|index| Direction::ALL[index]);
    hash.add(way.map(global::direction_to_local)).add(way.map(global::direction_to_global));

    let mut trail = [0; 3];
    if let Some(old) = recover_tab("trail") {
        trail[..2].copy_from_slice(&old[1..]);
        hash.add(old[0]);
    }
    trail[2] = hash.0 as i32;
    save_tab("trail", &trail);
    save_int("hash", hash.0 as i32);

    let direction = Direction::ALL[(hash.0 >> 8 & 3) as usize];
    match hash.0 % 7 {
        0 => conveyor::move_beam(direction),
        1 => global::move_beam(direction),
        2 => {
            conveyor::move_beam(direction);
            conveyor::reverse();
        }
        3 => conveyor::reverse(),
        4 => {
            conveyor::reverse();
            conveyor::pass();
        }
        5 => {
            conveyor::reverse();
            conveyor::move_beam(direction);
        }
        _ => {}
    }
}
