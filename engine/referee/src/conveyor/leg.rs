use stallmanite_rules::conveyor::{Action, BySeat, Event, Seat, Settings, State};

use super::track;
use crate::Stream;
use crate::game::Track;
use crate::outcome::{Placing, Verdict};
use crate::sandbox::stream_prefix;

/// The main game or its sudden death: the rules, with the seed's chance.
#[derive(Clone, Debug)]
pub struct Leg {
    pub state: State,
    pub sudden_death: bool,
    seed: u64,
    links: BySeat<Stream>,
    /// Of a sudden death.
    winner: Option<Seat>,
}

impl Leg {
    pub fn new(settings: &Settings, seed: u64, occupied: BySeat<bool>, sudden_death: bool) -> Leg {
        let prefix = stream_prefix(sudden_death);
        let mut board = Stream::new(seed, format_args!("{prefix}board"));
        let mut links =
            BySeat::from_fn(|seat| Stream::new(seed, format_args!("{prefix}link/{}", seat as u8)));
        let mut chance = |seat, count| links[seat].below(count);
        let state = State::new(settings, occupied, || board.below(2) == 1, &mut chance);
        Leg { state, sudden_death, seed, links, winner: None }
    }

    #[inline]
    pub fn seats(&self, seat: Seat) -> bool {
        self.state.player(seat).is_some()
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.state.is_over() || self.winner.is_some()
    }

    #[inline]
    pub fn step(&mut self, actions: BySeat<Action>, mut observe: impl FnMut(Event)) {
        let mut delivered = BySeat([false; 4]);
        let mut chance = |seat, count| self.links[seat].below(count);
        self.state.step_observed(actions, &mut chance, |event| {
            if let Event::Delivered { seat, .. } = event {
                delivered[seat] = true;
            }
            observe(event);
        });
        if self.sudden_death {
            let mut seats = Seat::ALL.into_iter().filter(|&seat| delivered[seat]);
            self.winner = seats.next().filter(|_| seats.next().is_none());
        }
    }

    /// The sudden death that follows this finished main game, if first place is tied.
    pub fn tiebreak(&self) -> Option<Leg> {
        let scores = BySeat::from_fn(|seat| self.state.player(seat).map(|player| player.score));
        let best = scores.0.into_iter().max()?;
        let leaders = BySeat::from_fn(|seat| scores[seat] == best);
        let tied = leaders.0.into_iter().filter(|&leads| leads).count() > 1;
        (tied && !self.sudden_death)
            .then(|| Leg::new(self.state.settings(), self.seed, leaders, true))
    }

    /// The result of this finished main game, whose actions are the first four `tracks`.
    pub fn verdict(&self, tiebreak: Option<&Leg>, tracks: &[Track]) -> Verdict {
        let winner = tiebreak.and_then(|leg| leg.winner);
        let merit =
            |seat| self.state.player(seat).map(|player| (player.score, winner == Some(seat)));
        let placing = |seat: Seat| {
            let player = self.state.player(seat)?;
            Some(Placing {
                rank: 1 + Seat::ALL.into_iter().filter(|&other| merit(other) > merit(seat)).count()
                    as u32,
                score: player.score.into(),
                tallies: vec![
                    ("delivered", player.delivered.into()),
                    ("dropped", player.dropped.into()),
                ],
                lost_reasons: track::lost_reasons(&tracks[seat as usize]),
            })
        };
        Verdict { tiebreak: tiebreak.is_some(), placings: Seat::ALL.map(placing).into() }
    }
}
