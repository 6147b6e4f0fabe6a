use std::ops::Range;

use serde_json::value::RawValue;
use stallmanite_rules::conveyor::{self as rules, Action, BySeat, Event, Seat, Settings, view};

use super::{calls, export, frames, track};
use crate::game::{Frames, Placing, Play, Plays, Seats, State, Track, raw};
use crate::sandbox::stream_prefix;
use crate::{PlayError, Stream};

/// The main game or its sudden death: the rules, with the seed's chance.
#[derive(Clone, Debug)]
pub struct ConveyorState {
    pub now: rules::State,
    /// In a sudden death, how the main game ended.
    ended: Option<Box<rules::State>>,
    seated: Seats,
    seed: u64,
    links: BySeat<Stream>,
    /// Of a sudden death.
    winner: Option<Seat>,
}

impl ConveyorState {
    pub fn new(settings: &Settings, seed: u64, seated: Seats) -> ConveyorState {
        ConveyorState::after(None, settings, seed, seated)
    }

    fn after(
        ended: Option<Box<rules::State>>,
        settings: &Settings,
        seed: u64,
        seated: Seats,
    ) -> ConveyorState {
        let prefix = stream_prefix(ended.is_some());
        let mut board = Stream::new(seed, format_args!("{prefix}board"));
        let mut links =
            BySeat::from_fn(|seat| Stream::new(seed, format_args!("{prefix}link/{}", seat as u8)));
        let mut chance = |seat, count| links[seat].below(count);
        let occupied = BySeat::from_fn(|seat| seated.contains(seat as usize));
        let now = rules::State::new(settings, occupied, || board.below(2) == 1, &mut chance);
        ConveyorState { now, ended, seated, seed, links, winner: None }
    }

    /// The position whose scores count.
    fn main(&self) -> &rules::State {
        self.ended.as_deref().unwrap_or(&self.now)
    }

    #[inline]
    pub fn step_observed(&mut self, plays: &Plays<Action>, mut observe: impl FnMut(Event)) {
        let actions =
            BySeat::from_fn(|seat| plays[seat as usize].and_then(Result::ok).unwrap_or_default());
        let mut delivered = BySeat([false; 4]);
        let mut chance = |seat, count| self.links[seat].below(count);
        self.now.step_observed(actions, &mut chance, |event| {
            if let Event::Delivered { seat, .. } = event {
                delivered[seat] = true;
            }
            observe(event);
        });
        if self.ended.is_some() {
            let mut seats = Seat::ALL.into_iter().filter(|&seat| delivered[seat]);
            self.winner = seats.next().filter(|_| seats.next().is_none());
        }
    }
}

impl State for ConveyorState {
    type Action = Action;

    #[inline]
    fn turn(&self) -> u32 {
        self.now.turn()
    }

    fn most_turns(&self) -> u32 {
        self.now.settings().turns()
    }

    fn seated(&self) -> Seats {
        self.seated
    }

    #[inline]
    fn to_move(&self) -> Option<Seats> {
        (!self.now.is_over() && self.winner.is_none()).then_some(self.seated)
    }

    fn first_view(&self) -> Vec<u8> {
        let mut bytes = [0; view::SIZE];
        view::write_settings(self.now.settings(), Seat::Red, &mut bytes);
        view::write_turn(&self.now, &mut bytes);
        bytes.into()
    }

    #[inline]
    fn show(&self, _: usize, view: &mut Vec<u8>) -> Range<usize> {
        view::write_turn(&self.now, view.first_chunk_mut().expect("a view keeps its size"))
    }

    #[inline]
    fn action(_: usize, answer: &[u8]) -> Action {
        calls::action(answer)
    }

    #[inline]
    fn step(&mut self, plays: &Plays<Action>) -> Result<(), PlayError> {
        self.step_observed(plays, |_| {});
        Ok(())
    }

    fn tiebreak(&self) -> Option<ConveyorState> {
        let score = |seat: usize| Some(self.now.player(*Seat::ALL.get(seat)?)?.score);
        let best = self.seated.iter().map(score).max()?;
        let leaders = Seats::of(|seat| score(seat) == best);
        (leaders.iter().count() > 1 && self.ended.is_none() && self.now.is_over()).then(|| {
            let ended = Some(Box::new(self.now.clone()));
            ConveyorState::after(ended, self.now.settings(), self.seed, leaders)
        })
    }

    fn placings(&self) -> Vec<Option<Placing>> {
        let merit =
            |seat| self.main().player(seat).map(|player| (player.score, self.winner == Some(seat)));
        let placing = |seat: Seat| {
            let player = self.main().player(seat)?;
            let ahead = Seat::ALL.into_iter().filter(|&other| merit(other) > merit(seat));
            Some(Placing {
                rank: 1 + ahead.count() as u32,
                score: player.score.into(),
                tallies: vec![
                    ("delivered", player.delivered.into()),
                    ("dropped", player.dropped.into()),
                ],
            })
        };
        Seat::ALL.map(placing).into()
    }

    fn score(&self, seat: usize) -> i64 {
        self.main().player(Seat::ALL[seat]).map_or(0, |player| player.score.into())
    }

    fn step_and_draw(&mut self, plays: &Plays<Action>, out: &mut Frames) -> Result<(), PlayError> {
        let (before, mut events) = (self.now.clone(), Vec::new());
        self.step_observed(plays, |event| events.push(event));
        let tallies = self.ended.as_deref().unwrap_or(&before);
        frames::write_frame(&mut out.body, tallies, &before, plays, &events, &self.now);
        Ok(())
    }

    fn draw_end(&mut self, out: &mut Frames) -> Result<(), PlayError> {
        let end = &self.now;
        frames::write_frame(&mut out.body, self.main(), end, &Plays::default(), &[], end);
        out.describe(frames::header(self.main()));
        Ok(())
    }

    #[inline]
    fn write(play: &Play<Action>, track: &mut Track) {
        track.push(track::encode(*play));
    }

    #[inline]
    fn read(_: usize, track: &mut &[u8]) -> Option<Play<Action>> {
        track::decode(*track.split_off_first()?)
    }

    fn name_turn(&self) -> String {
        let part = if self.ended.is_some() { " of the sudden death" } else { "" };
        format!("action in turn {}{part} is", self.turn())
    }

    fn position(&self, _: &[String]) -> Box<RawValue> {
        raw(export::position(&self.now))
    }

    fn action_as_json(action: &Action) -> Box<RawValue> {
        raw(export::action(*action))
    }

    fn describe(action: &Action) -> String {
        match action {
            Action::Move(direction) => format!("a move to the {direction:?}").to_lowercase(),
            action => format!("a {action:?}").to_lowercase(),
        }
    }
}
