use super::board::{CELLS, Cell};
use super::{
    Action, Board, BySeat, Direction, Event, PACKET_VALUE, Packet, Part, Pos, Schedule, Seat,
    Settings, TURNS_PER_SECOND,
};

/// The draws that choose active linked belts.
pub trait Chance {
    /// The local x, below `links`, of the next active belt of `seat`.
    fn entrance(&mut self, seat: Seat, links: u32) -> u32;
}

impl<F: FnMut(Seat, u32) -> u32> Chance for F {
    #[inline]
    fn entrance(&mut self, seat: Seat, links: u32) -> u32 {
        self(seat, links)
    }
}

/// What the rules track for an occupied seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Player {
    /// The beam, in the seat's local frame.
    pub beam: Pos,
    /// The local x of the active linked belt.
    pub entrance: i32,
    /// Points so far. They stop at `i32::MAX`, the most the 2005 API can report.
    pub score: u32,
    /// Packets delivered so far.
    pub delivered: u32,
    /// Packets that fell off this seat's quarter so far.
    pub dropped: u32,
    /// Packets waiting in the factory for the head of the origin lane to be free.
    pub owed: u32,
}

/// A game between two turns.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(super) settings: Settings,
    pub(super) turn: u32,
    pub(super) schedule: Schedule,
    pub(super) board: Board,
    pub(super) players: BySeat<Option<Player>>,
    pub(super) packets: Vec<Packet>,
    pub(super) thrown: u32,
}

impl Clone for State {
    fn clone(&self) -> State {
        State {
            settings: self.settings.clone(),
            board: self.board.clone(),
            packets: self.packets.clone(),
            ..*self
        }
    }

    /// Reuses the packet list, so a search that keeps its states allocates nothing.
    fn clone_from(&mut self, source: &State) {
        self.settings.clone_from(&source.settings);
        self.turn = source.turn;
        self.schedule = source.schedule;
        self.board.clone_from(&source.board);
        self.players = source.players;
        self.packets.clone_from(&source.packets);
        self.thrown = source.thrown;
    }
}

impl State {
    /// The start of a game. `reversed` is asked once for each zone cell, row by row, whether it
    /// starts as `Left` or `Bottom`.
    pub fn new(
        settings: &Settings,
        occupied: BySeat<bool>,
        reversed: impl FnMut() -> bool,
        chance: &mut impl Chance,
    ) -> State {
        let size = settings.local_size();
        let mut board = Board::new(size, occupied, reversed);
        let players = BySeat::from_fn(|seat| {
            occupied[seat].then(|| Player {
                beam: Pos::new(size / 2, size / 2),
                entrance: open_entrance(&mut board, seat, chance),
                score: 0,
                delivered: 0,
                dropped: 0,
                owed: 0,
            })
        });
        State {
            settings: settings.clone(),
            turn: 0,
            schedule: settings.schedule(0),
            board,
            players,
            packets: Vec::new(),
            thrown: 0,
        }
    }

    /// The settings it is played under.
    #[inline]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The turn about to be played, from 0.
    #[inline]
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// That turn's round, and the wait for the next throw.
    #[inline]
    pub fn schedule(&self) -> Schedule {
        self.schedule
    }

    /// Seconds left on the game's clock.
    #[inline]
    pub fn time_left(&self) -> u32 {
        self.settings.duration().saturating_sub(self.turn / TURNS_PER_SECOND)
    }

    /// Whether the last turn has been played. A look-ahead may step further.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.turn >= self.settings.turns()
    }

    /// The belts.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The seat's beam and tallies, or `None` if it is empty.
    #[inline]
    pub fn player(&self, seat: Seat) -> Option<&Player> {
        self.players[seat].as_ref()
    }

    /// The packets, oldest first.
    #[inline]
    pub fn packets(&self) -> &[Packet] {
        &self.packets
    }

    /// Forgets packets, so that a look-ahead spends its fuel only on those that matter to it.
    pub fn retain_packets(&mut self, keep: impl FnMut(&Packet) -> bool) {
        self.packets.retain(keep);
    }

    /// Plays one turn. The actions of empty seats are ignored.
    #[inline]
    pub fn step(&mut self, actions: BySeat<Action>, chance: &mut impl Chance) {
        self.step_observed(actions, chance, |_| {});
    }

    /// Plays one turn, and tells `observe` what happens as it happens.
    pub fn step_observed(
        &mut self,
        actions: BySeat<Action>,
        chance: &mut impl Chance,
        mut observe: impl FnMut(Event),
    ) {
        self.apply_actions(actions, &mut observe);
        // Without a bounce every packet is alone on the cell it aimed at.
        if self.move_packets(&mut observe) {
            self.merge_packets(&mut observe);
        }
        self.throw_packets(&mut observe);
        self.turn_packets(chance);
        self.turn += 1;
        self.schedule = match self.schedule.next_throw {
            // A round changes only on a throw, so the divisions can wait for one.
            0 | 1 => self.settings.schedule(self.turn),
            wait => Schedule { next_throw: wait - 1, ..self.schedule },
        };
    }

    #[inline]
    fn apply_actions(&mut self, actions: BySeat<Action>, observe: &mut impl FnMut(Event)) {
        for seat in Seat::ALL {
            let Some(player) = &mut self.players[seat] else { continue };
            match actions[seat] {
                Action::Pass => {}
                Action::Reverse => {
                    let cell = self.board.cell(seat, player.beam);
                    self.board.flip(cell);
                    observe(Event::Reversed { seat, at: cell.pos() });
                }
                Action::Move(direction) => {
                    let to = player.beam.step(direction);
                    if self.board.frame(seat).in_zone(to) {
                        player.beam = to;
                    }
                }
            }
        }
    }

    /// Moves, drops, bounces and scores. Returns whether any packet bounced.
    #[inline]
    fn move_packets(&mut self, observe: &mut impl FnMut(Event)) -> bool {
        let (mut aimed, mut contested) = (CellSet::default(), CellSet::default());
        for packet in &self.packets {
            let target = packet.cell.step(packet.direction);
            if !aimed.insert(target) {
                contested.insert(target);
            }
        }
        let (board, players) = (&self.board, &mut self.players);
        let mut bounced = false;
        self.packets.retain_mut(|packet| {
            let (from, target) = (board.under(packet.cell), packet.cell.step(packet.direction));
            let (id, seat, value) = (packet.id, from.seat(), packet.value);
            if !board.in_play(target) {
                if let Some(player) = &mut players[seat] {
                    player.dropped += 1;
                }
                observe(Event::Dropped { packet: id, seat, to: target.pos(), value });
                return false;
            }
            if contested.contains(target) {
                bounced = true;
                observe(Event::Bounced { packet: id, toward: target.pos() });
                return true;
            }
            packet.cell = target;
            if from.flips()
                && board.under(target).part() == Part::Destination
                && let Some(player) = &mut players[seat]
            {
                player.score = player.score.saturating_add(value).min(i32::MAX as u32);
                player.delivered += 1;
                packet.value += PACKET_VALUE;
                observe(Event::Delivered { packet: id, seat, at: target.pos(), value });
            }
            true
        });
        bounced
    }

    fn merge_packets(&mut self, observe: &mut impl FnMut(Event)) {
        let mut taken = CellSet::default();
        let mut kept = 0;
        for index in 0..self.packets.len() {
            let packet = self.packets[index];
            if taken.insert(packet.cell) {
                self.packets[kept] = packet;
                kept += 1;
            } else if let Some(older) =
                self.packets[..kept].iter_mut().find(|p| p.cell == packet.cell)
            {
                older.value += packet.value;
                observe(Event::Merged { packet: packet.id, into: older.id, at: packet.pos() });
            }
        }
        self.packets.truncate(kept);
    }

    #[inline]
    fn throw_packets(&mut self, observe: &mut impl FnMut(Event)) {
        let size = self.board.local_size();
        for seat in Seat::ALL {
            let Some(player) = &mut self.players[seat] else { continue };
            player.owed += u32::from(self.schedule.next_throw == 0);
            if player.owed == 0 {
                continue;
            }
            let head = self.board.cell(seat, Pos::new(size - 1, size));
            if self.packets.iter().all(|packet| packet.cell != head) {
                player.owed -= 1;
                let direction = self.board.under(head).direction();
                self.packets.push(Packet {
                    cell: head,
                    direction,
                    value: PACKET_VALUE,
                    id: self.thrown,
                });
                observe(Event::Thrown { packet: self.thrown, seat });
                self.thrown += 1;
            }
        }
    }

    /// Gives each packet its belt's direction, then lets the belts react.
    #[inline]
    fn turn_packets(&mut self, chance: &mut impl Chance) {
        let mut entered = BySeat([false; 4]);
        for packet in &mut self.packets {
            let belt = self.board.under(packet.cell);
            packet.direction = belt.direction();
            if belt.flips() {
                self.board.flip(packet.cell);
            } else if belt.is_entrance() {
                entered[belt.seat()] = true;
            }
        }
        // Only now: a belt that becomes active must not turn the packet already on it.
        for seat in Seat::ALL {
            if entered[seat]
                && let Some(player) = &mut self.players[seat]
            {
                self.board.point_link(seat, player.entrance, Direction::Left);
                player.entrance = open_entrance(&mut self.board, seat, chance);
            }
        }
    }
}

fn open_entrance(board: &mut Board, seat: Seat, chance: &mut impl Chance) -> i32 {
    let links = board.local_size() as u32 - 1;
    let x = chance.entrance(seat, links).min(links - 1) as i32;
    board.point_link(seat, x, Direction::Top);
    x
}

#[derive(Default)]
struct CellSet([u64; CELLS.div_ceil(64)]);

impl CellSet {
    /// Returns whether the cell is new to the set.
    #[inline]
    fn insert(&mut self, cell: Cell) -> bool {
        let new = !self.contains(cell);
        self.0[cell.index() / 64 % 8] |= 1 << (cell.index() % 64);
        new
    }

    #[inline]
    fn contains(&self, cell: Cell) -> bool {
        self.0[cell.index() / 64 % 8] >> (cell.index() % 64) & 1 != 0
    }
}
