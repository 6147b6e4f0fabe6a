//! The loop that plays a game with its bots.

use super::remarks::Remarks;
use super::{Ending, Overruled, Play, Plays, Seats, State, Track};
use crate::sandbox::{Profiler, Seating, Table};
use crate::{Crash, Journal, PlayError, Reason, TooSlow, TurnLog};

/// A game that has been played.
#[derive(Default)]
pub struct Record {
    pub ending: Ending,
    /// One for each of the game's seats, then as many again if there was a tie-break.
    pub tracks: Vec<Track>,
    /// By seat, in the main game.
    pub fuel: Vec<u64>,
    pub journals: Vec<Option<Journal>>,
    pub too_slow: Vec<TooSlow>,
    pub crashes: Vec<Crash>,
    pub rules_log: Vec<TurnLog>,
    /// Of the profiled bots' seats, in the main game.
    pub profilers: Vec<Profiler>,
}

/// A seat that has a turn and no bot repeats what it did in the `recorded` game.
pub fn play<S: State>(
    state: &mut S,
    seating: &Seating,
    recorded: Option<&[Track]>,
) -> Result<Record, PlayError> {
    let mut record = Record::default();
    loop {
        let mut part = Part::new(state, seating, recorded.unwrap_or_default(), &record);
        while let Some(to_move) = state.to_move() {
            let turn = state.turn();
            part.play_turn(state, to_move, &mut record.ending, |_| None)?;
            if let Some(watch) = seating.watch {
                let counts = &record.ending;
                let ending = || Ending { placings: state.placings(), ..counts.clone() };
                watch.heed(|| {
                    (!counts.tiebreak).then(|| (part.tracks.clone(), ending(), turn + 1))
                })?;
            }
        }
        if !part.close(state, seating, &mut record) {
            return Ok(record);
        }
    }
}

/// The main game or its tie-break, each of which has fresh bots.
pub(super) struct Part<'a> {
    pub table: Table<'a>,
    pub tracks: Vec<Track>,
    pub recorded: Vec<&'a [u8]>,
    remarks: Option<Remarks>,
    /// The scripts that have not yet been told that they misread a view.
    scripts: Vec<Option<&'a str>>,
}

impl<'a> Part<'a> {
    pub fn new<S: State>(
        state: &S,
        seating: &Seating<'a>,
        recorded: &'a [Track],
        record: &Record,
    ) -> Part<'a> {
        let (seated, turns, tiebreak) =
            (state.seated(), state.most_turns(), record.ending.tiebreak);
        let is_seated = |seat| seated.contains(seat);
        Part {
            table: Table::new(seating, tiebreak, is_seated, turns, state.first_view()),
            tracks: seating.bots.iter().map(|_| Track::with_capacity(turns as usize)).collect(),
            recorded: recorded.iter().skip(record.tracks.len()).map(|it| &it[..]).collect(),
            remarks: seating.keep_journals.then(|| Remarks::new(&seating.setup.limits)),
            scripts: seating.bots.iter().map(|&bot| Some(bot?.script.as_ref()?.main())).collect(),
        }
    }

    /// `given` has the play of a seat that has no bot, unless that follows the record.
    #[inline]
    pub fn play_turn<S: State>(
        &mut self,
        state: &mut S,
        to_move: Seats,
        ending: &mut Ending,
        given: impl Fn(usize) -> Option<Play<S::Action>>,
    ) -> Result<(), PlayError> {
        let Part { table, tracks, recorded, remarks, scripts } = self;
        let (turn, mut plays, mut is_shown) = (state.turn(), Plays::default(), false);
        for seat in to_move.iter() {
            if S::IS_SANDBOXED
                && let Some((remarks, script)) = remarks.as_mut().zip(scripts[seat])
                && let Some(misreading) = state.misreading(seat, script)
            {
                remarks.note(seat, turn, &[misreading]);
                scripts[seat] = None;
            }
            let play = if table.has_bot(seat) {
                if !std::mem::replace(&mut is_shown, true) || S::IS_SANDBOXED {
                    table.show(|view| state.show(seat, view));
                }
                table.ask(seat, turn)?.map(|answer| S::action(seat, answer))
            } else {
                // A record runs out only if the game has gone another way, which its caller sees.
                let repeated = || S::read(seat, recorded.get_mut(seat)?);
                given(seat).or_else(repeated).unwrap_or(Err(Reason::Exit))
            };
            S::write(&play, &mut tracks[seat]);
            ending.count(seat, &play);
            plays[seat] = Some(play);
        }
        state.step(&plays)?;
        ending.count_overruled(state.overruled());
        for Overruled { seat, turn, reason, cause } in state.overruled() {
            table.overrule(*seat, *turn, *reason, cause);
        }
        if S::IS_SANDBOXED {
            table.skip_time();
        }
        if let Some(remarks) = remarks {
            state.seated().iter().for_each(|seat| remarks.note(seat, turn, &state.remarks(seat)));
        }
        Ok(())
    }

    /// Adds itself to the record. If a tie-break follows, it makes that the state and returns true.
    pub fn close<S: State>(self, state: &mut S, seating: &Seating, record: &mut Record) -> bool {
        record.tracks.extend(self.tracks);
        record.crashes.extend(state.take_crashes(seating.seats));
        let mut accounts = self.table.close();
        if let Some(remarks) = self.remarks {
            record.rules_log.extend(state.take_log());
            remarks.file(accounts.iter_mut().map(|account| &mut account.journal));
        }
        for (seat, account) in accounts.into_iter().enumerate() {
            record.too_slow.extend(account.too_slow);
            if !record.ending.tiebreak {
                record.fuel.push(account.fuel);
                record.journals.push(account.journal);
                record.profilers.extend(account.profiler.map(|profiler| *profiler));
            } else if let Some(main) = &mut record.journals[seat] {
                main.tiebreak = account.journal.map(Box::new);
            }
        }
        record.ending.placings = state.placings();
        let Some(tiebreak) = state.tiebreak() else { return false };
        (*state, record.ending.tiebreak) = (tiebreak, true);
        true
    }
}
