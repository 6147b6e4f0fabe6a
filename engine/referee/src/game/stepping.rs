//! A game that is played one turn at a time, by a caller who answers for the seats with no bot.

use serde_json::value::RawValue;

use super::play::{Part, Record};
use super::{Ending, Overruled, Play, Seats, State, Track};
use crate::sandbox::Seating;
use crate::{HostFault, PlayError};

/// Any game's [`Steps`].
pub trait Stepping {
    fn turn(&self) -> u32;

    fn is_tiebreak(&self) -> bool;

    /// `None` once it is over.
    fn to_move(&self) -> Option<Seats>;

    fn view(&mut self, seat: usize) -> &[u8];

    /// `given` has, by seat, what a bot's host calls would have left as its answer.
    fn step(&mut self, given: &[Option<Play<&[u8]>>]) -> Result<(), PlayError>;

    fn overruled(&self) -> &[Overruled];

    fn score(&self, seat: usize) -> i64;

    fn position(&self) -> Box<RawValue>;

    /// Whether an answer is what a seat did next in the recorded game.
    fn is_recorded(&self, seat: usize, answer: &[u8]) -> Option<Play<bool>>;

    /// The whole record once it is over. Until then, that of the main game so far.
    fn record(&self) -> Record;
}

pub struct Steps<'a, S> {
    state: S,
    seating: Seating<'a>,
    recorded: &'a [Track],
    record: Record,
    part: Option<Part<'a>>,
    view: Vec<u8>,
}

impl<'a, S: State> Steps<'a, S> {
    pub fn new(state: S, seating: Seating<'a>, recorded: &'a [Track]) -> Self {
        let (record, view) = (Record::default(), state.first_view());
        let part = Some(Part::new(&state, &seating, recorded, &record));
        let mut steps = Steps { state, seating, recorded, record, part, view };
        steps.close_what_is_over();
        steps
    }

    fn close_what_is_over(&mut self) {
        while let Some(part) = self.part.take_if(|_| self.state.to_move().is_none()) {
            if part.close(&mut self.state, &self.seating, &mut self.record) {
                self.part =
                    Some(Part::new(&self.state, &self.seating, self.recorded, &self.record));
            }
        }
    }
}

impl<S: State> Stepping for Steps<'_, S> {
    fn turn(&self) -> u32 {
        self.state.turn()
    }

    fn is_tiebreak(&self) -> bool {
        self.record.ending.tiebreak
    }

    fn to_move(&self) -> Option<Seats> {
        self.state.to_move()
    }

    fn view(&mut self, seat: usize) -> &[u8] {
        self.state.show(seat, &mut self.view);
        if let Some(first) = self.view.first_chunk_mut().filter(|_| !S::IS_SANDBOXED) {
            *first = (seat as u32).to_le_bytes();
        }
        &self.view
    }

    fn step(&mut self, given: &[Option<Play<&[u8]>>]) -> Result<(), PlayError> {
        let Some((part, to_move)) = self.part.as_mut().zip(self.state.to_move()) else {
            return Err(HostFault("the game is over".into()).into());
        };
        part.table.resume();
        let play = |seat: usize| Some((*given.get(seat)?)?.map(|answer| S::action(seat, answer)));
        part.play_turn(&mut self.state, to_move, &mut self.record.ending, play)?;
        self.close_what_is_over();
        Ok(())
    }

    fn overruled(&self) -> &[Overruled] {
        self.state.overruled()
    }

    fn score(&self, seat: usize) -> i64 {
        self.state.score(seat)
    }

    fn position(&self) -> Box<RawValue> {
        self.state.position(self.seating.seats)
    }

    fn is_recorded(&self, seat: usize, answer: &[u8]) -> Option<Play<bool>> {
        let mut track = *self.part.as_ref()?.recorded.get(seat)?;
        Some(S::read(seat, &mut track)?.map(|action| action == S::action(seat, answer)))
    }

    fn record(&self) -> Record {
        let Record { ending, tracks, fuel, journals, too_slow, crashes, rules_log, .. } =
            &self.record;
        let mut record = Record {
            ending: Ending { placings: self.state.placings(), ..ending.clone() },
            tracks: tracks.clone(),
            fuel: fuel.clone(),
            journals: journals.clone(),
            too_slow: too_slow.clone(),
            crashes: crashes.clone(),
            rules_log: rules_log.clone(),
            profilers: Vec::new(),
        };
        if let Some(part) = &self.part
            && !std::mem::take(&mut record.ending.tiebreak)
        {
            (record.tracks, record.fuel) = (part.tracks.clone(), vec![0; part.tracks.len()]);
        }
        record
    }
}
