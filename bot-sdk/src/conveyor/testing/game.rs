use super::Mark;
use crate::conveyor::model::{Settings, State};
use crate::conveyor::{Action, BySeat, Seat, host};
use crate::host::{Guest, Stream, seeded_stream};

const DEFAULT_FUEL: u64 = 5_000_000;

/// A conveyor game on this thread, with no sandbox.
pub struct Game {
    pub(super) state: State,
    links: BySeat<Stream>,
    guests: BySeat<Guest>,
    marks: BySeat<Vec<Mark>>,
    fuel: u64,
}

impl Game {
    /// The start of a game of four with the default settings.
    pub fn new(seed: u64) -> Game {
        Game::with_settings(seed, &Settings::default(), &Seat::ALL)
    }

    /// The start of a game in which only `seats` are occupied.
    pub fn with_settings(seed: u64, settings: &Settings, seats: &[Seat]) -> Game {
        Game::with_streams(|name| seeded_stream(seed, name), settings, seats)
    }

    /// The start of a game whose chance you supply. `open` is asked for the streams `board`,
    /// `link/SEAT` and `bot/SEAT`, with SEAT from 0 to 3. Given n, a stream draws a number below it.
    pub fn with_streams<S: FnMut(u32) -> u32 + 'static>(
        mut open: impl FnMut(&str) -> S,
        settings: &Settings,
        seats: &[Seat],
    ) -> Game {
        let mut board = open("board");
        let mut open = |kind: &str, seat: Seat| -> Stream {
            Box::new(open(&format!("{kind}/{}", seat as u8)))
        };
        let mut links = BySeat::from_fn(|seat| open("link", seat));
        let guests = BySeat::from_fn(|seat| Guest::new(open("bot", seat)));
        let occupied = BySeat::from_fn(|seat| seats.contains(&seat));
        let mut chance = |seat: Seat, count| links[seat](count);
        let state = State::new(settings, occupied, || board(2) == 1, &mut chance);
        Game { state, links, guests, marks: BySeat::default(), fuel: DEFAULT_FUEL }
    }

    /// Sets what [`fuel_left`](crate::fuel_left) counts down from each turn: 5,000,000 by default.
    pub fn set_fuel(&mut self, fuel: u64) {
        self.fuel = fuel;
    }

    /// The game as it stands.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Runs `bot` in `seat` and returns its action, without playing the turn. What it saves stays.
    ///
    /// # Panics
    ///
    /// If the seat is empty.
    #[track_caller]
    pub fn ask(&mut self, seat: Seat, bot: impl FnOnce()) -> Action {
        self.require_player(seat);
        host::show(&self.state);
        self.run(seat, bot)
    }

    /// Plays one turn and returns its actions. `bots` is called for each occupied seat, as that
    /// seat's bot.
    #[inline]
    pub fn play_turn(&mut self, mut bots: impl FnMut(Seat)) -> BySeat<Action> {
        host::show(&self.state);
        let mut actions = BySeat::default();
        for seat in Seat::ALL {
            if self.state.player(seat).is_some() {
                actions[seat] = self.run(seat, || bots(seat));
            }
        }
        self.state.step(actions, &mut |seat: Seat, count| self.links[seat](count));
        actions
    }

    /// Plays the remaining turns as [`play_turn`](Game::play_turn) does, and returns the scores.
    pub fn play(&mut self, mut bots: impl FnMut(Seat)) -> BySeat<u32> {
        while !self.state.is_over() {
            self.play_turn(&mut bots);
        }
        BySeat::from_fn(|seat| self.state.player(seat).map_or(0, |player| player.score))
    }

    /// What the seat's bot logged when it last ran.
    pub fn log(&self, seat: Seat) -> &str {
        self.guests[seat].log()
    }

    /// What the seat's bot drew when it last ran.
    pub fn marks(&self, seat: Seat) -> &[Mark] {
        &self.marks[seat]
    }

    #[track_caller]
    pub(super) fn require_player(&self, seat: Seat) {
        assert!(self.state.player(seat).is_some(), "the {} seat is empty", seat.name());
    }

    #[inline]
    fn run(&mut self, seat: Seat, bot: impl FnOnce()) -> Action {
        host::play_turn(&self.state, seat, &mut self.marks[seat], || {
            self.guests[seat].play_turn(self.fuel, bot);
        })
    }
}
