//! A game in which the caller plays some of the seats: a bot outside the sandbox, or a learner.

use self_cell::self_cell;
use serde_json::value::RawValue;

use crate::game::{Opening, Seats, Stepping, Track};
use crate::metering::Metering;
use crate::sandbox::{Pace, on_bot_stack, stream_prefix};
use crate::{Digest, Fixture, HostFault, Journal, PlayError, Played, Reason, Replay, Stream};

/// What a replay holds in place of a module's digest, for a seat that had none.
const NO_MODULE: Digest = Digest([0; 32]);

struct Terms {
    fixture: Fixture,
    /// The names of the caller's seats.
    own: Vec<Option<String>>,
    recorded: Vec<Track>,
    metering: u32,
}

type Running<'a> = Box<dyn Stepping + 'a>;

self_cell! {
    struct Game {
        owner: Terms,
        #[not_covariant]
        dependent: Running,
    }
}

/// It goes on only when it is [stepped](Stepper::step).
pub struct Stepper(Game);

// SAFETY: every clone of its `Rc`s is inside it, and no call into a bot outlasts a step.
unsafe impl Send for Stepper {}

impl Stepper {
    /// `own` names the caller's seats, which the fixture leaves empty.
    pub fn new(fixture: Fixture, own: Vec<Option<String>>) -> Result<Stepper, PlayError> {
        let metering = Metering::CURRENT.version;
        Stepper::start(Terms { fixture, own, recorded: Vec::new(), metering })
    }

    /// A recorded game. Every seat is the caller's, and repeats what it did unless it is given an answer.
    pub fn replaying(replay: &Replay) -> Result<Stepper, PlayError> {
        let (settings, seed) = (replay.settings.clone(), replay.seed());
        let name = |seat| Some(replay.result.seat(seat)?.bot.clone());
        Stepper::start(Terms {
            fixture: Fixture { settings, seed, seats: Vec::new(), keep_journals: false },
            own: (0..replay.modules.len()).map(name).collect(),
            recorded: replay.tracks.clone(),
            metering: replay.versions.metering,
        })
    }

    fn start(terms: Terms) -> Result<Stepper, PlayError> {
        let game = Game::try_new(terms, |Terms { fixture, own, recorded, metering }| {
            fixture.check_seed()?;
            let is_own = |seat| own.get(seat).is_some_and(Option::is_some);
            let occupied = Seats::of(|seat| is_own(seat) || fixture.entrant(seat).is_some());
            let Fixture { settings, seed, .. } = fixture;
            let opening =
                Opening { settings: settings.rules(), seed: *seed, occupied, metering: *metering };
            let running = settings.description().rules().start(&opening)?;
            Ok::<_, PlayError>(running.by_steps(fixture.seating(Pace::Clocked), recorded))
        });
        game.map(Stepper)
    }

    /// What it was started with.
    pub fn fixture(&self) -> &Fixture {
        &self.0.borrow_owner().fixture
    }

    /// The number of the next turn. It starts again from 0 in a tie-break.
    pub fn turn(&self) -> u32 {
        self.0.with_dependent(|_, game| game.turn())
    }

    /// Whether the main game has ended in a tie, and a tie-break has begun.
    pub fn is_tiebreak(&self) -> bool {
        self.0.with_dependent(|_, game| game.is_tiebreak())
    }

    /// The caller's seats that act in the next turn, which may be none; `None` once it is over.
    pub fn to_move(&self) -> Option<impl Iterator<Item = usize>> {
        let (own, seats) =
            (&self.0.borrow_owner().own, self.0.with_dependent(|_, it| it.to_move())?);
        Some(seats.iter().filter(|&seat| own.get(seat).is_some_and(Option::is_some)))
    }

    /// What a bot in that seat would be shown, in its game's ABI.
    pub fn view<T>(&mut self, seat: usize, read: impl FnOnce(&[u8]) -> T) -> T {
        self.0.with_dependent_mut(|_, game| read(game.view(seat)))
    }

    /// The stream from which a bot in that seat would draw, in this part of the game.
    pub fn chance(&self, seat: usize) -> Stream {
        let prefix = stream_prefix(self.is_tiebreak());
        Stream::new(self.fixture().seed, format_args!("{prefix}bot/{seat}"))
    }

    /// Plays one turn. `answers` has, by seat, the bytes that a bot's host calls would have left, or
    /// why it lost the turn.
    pub fn step(&mut self, answers: &[Option<Result<&[u8], Reason>>]) -> Result<(), PlayError> {
        self.0.with_dependent_mut(|_, game| on_bot_stack(|| game.step(answers))?)
    }

    /// Why the rules took a seat's last action for a lost turn, if they did.
    pub fn objection(&self, seat: usize) -> Option<String> {
        self.0.with_dependent(|_, game| {
            Some(game.overruled().iter().find(|it| it.seat == seat)?.cause.clone())
        })
    }

    /// A seat's score so far. A package gives its scores only at the end.
    pub fn score(&self, seat: usize) -> i64 {
        self.0.with_dependent(|_, game| game.score(seat))
    }

    /// The position, as docs/export.md describes it.
    pub fn position(&self) -> Box<RawValue> {
        self.0.with_dependent(|_, game| game.position())
    }

    /// In a recorded game: whether a seat gave this answer next, or why it lost that turn.
    pub fn is_recorded(
        &self,
        seat: usize,
        answer: &[u8],
    ) -> Result<Result<bool, Reason>, HostFault> {
        let found = self.0.with_dependent(|_, game| game.is_recorded(seat, answer));
        found.ok_or_else(|| HostFault("the replay has no such turn".into()))
    }

    /// The game. Until it is over, its replay has [frames](Replay::frames_so_far) and no proof.
    pub fn played(&self) -> Played {
        let Terms { fixture, own, metering, .. } = self.0.borrow_owner();
        let mut played = fixture.played(self.0.with_dependent(|_, game| game.record()), *metering);
        let (replay, seats) = (&mut played.replay, fixture.settings.description().seats());
        for (seat, name) in own.iter().enumerate() {
            let Some(name) = name else { continue };
            replay.modules[seat] = Some(NO_MODULE);
            if let Some(journal) = played.journals.get_mut(seat).filter(|_| fixture.keep_journals) {
                *journal =
                    Some(Journal { budget: fixture.settings.limits().fuel, ..Journal::default() });
            }
            let outcome = replay.result.seats.iter_mut().find(|it| it.seat == seats[seat]);
            outcome.into_iter().for_each(|it| it.bot.clone_from(name));
        }
        replay.seals = replay.compute_seals();
        played
    }
}
