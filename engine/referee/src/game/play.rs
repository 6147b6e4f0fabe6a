//! The loop that plays a game with its bots.

use super::remarks::Remarks;
use super::{Ending, Overruled, Plays, State, Track};
use crate::sandbox::{Account, Profiler, Seating, Table};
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
    let (mut record, recorded) = (Record::default(), recorded.unwrap_or_default());
    for account in play_part(state, seating, recorded, &mut record)? {
        record.fuel.push(account.fuel);
        record.journals.push(account.journal);
        record.profilers.extend(account.profiler.map(|profiler| *profiler));
        record.too_slow.extend(account.too_slow);
    }
    if let Some(tiebreak) = state.tiebreak() {
        (*state, record.ending.tiebreak) = (tiebreak, true);
        let accounts = play_part(state, seating, recorded, &mut record)?;
        for (main, account) in record.journals.iter_mut().zip(accounts) {
            record.too_slow.extend(account.too_slow);
            if let Some(main) = main {
                main.tiebreak = account.journal.map(Box::new);
            }
        }
    }
    record.ending.placings = state.placings();
    Ok(record)
}

/// Plays the main game or its tie-break, with fresh bots.
fn play_part<S: State>(
    state: &mut S,
    seating: &Seating,
    recorded: &[Track],
    record: &mut Record,
) -> Result<Vec<Account>, PlayError> {
    let (seats, seated, turns) = (seating.bots.len(), state.seated(), state.most_turns());
    let tiebreak = record.ending.tiebreak;
    let mut table =
        Table::new(seating, tiebreak, |seat| seated.contains(seat), turns, state.first_view());
    let mut remarks = seating.keep_journals.then(|| Remarks::new(&seating.setup.limits));
    let mut tracks: Vec<_> = (0..seats).map(|_| Track::with_capacity(turns as usize)).collect();
    let mut recorded: Vec<_> = recorded.iter().skip(record.tracks.len()).map(|t| &t[..]).collect();
    // Each is told once.
    let mut scripts: Vec<_> =
        seating.bots.iter().map(|&bot| Some(bot?.script.as_ref()?.main())).collect();

    while let Some(to_move) = state.to_move() {
        let (turn, mut plays) = (state.turn(), Plays::default());
        for (order, seat) in to_move.iter().enumerate() {
            if order == 0 || S::IS_SANDBOXED {
                table.show(|view| state.show(seat, view));
            }
            if S::IS_SANDBOXED
                && let Some((remarks, script)) = remarks.as_mut().zip(scripts[seat])
                && let Some(misreading) = state.misreading(seat, script)
            {
                remarks.note(seat, turn, vec![misreading]);
                scripts[seat] = None;
            }
            let play = if table.has_bot(seat) {
                table.ask(seat, turn)?.map(|answer| S::action(seat, answer))
            } else {
                // A record runs out only if the game has gone another way, which its caller sees.
                let play = recorded.get_mut(seat).and_then(|track| S::read(seat, track));
                play.unwrap_or(Err(Reason::Exit))
            };
            S::write(&play, &mut tracks[seat]);
            record.ending.count(seat, &play);
            plays[seat] = Some(play);
        }
        state.step(&plays)?;
        record.ending.count_overruled(state.overruled());
        for Overruled { seat, turn, reason, cause } in state.overruled() {
            table.overrule(*seat, *turn, *reason, cause);
        }
        if S::IS_SANDBOXED {
            table.skip_time();
        }
        if let Some(remarks) = &mut remarks {
            seated.iter().for_each(|seat| remarks.note(seat, turn, state.remarks(seat)));
        }
        if let Some(watch) = seating.watch {
            let counts = &record.ending;
            let ending = || Ending { placings: state.placings(), ..counts.clone() };
            watch.heed(|| (!tiebreak).then(|| (tracks.clone(), ending(), turn + 1)))?;
        }
    }

    record.tracks.extend(tracks);
    record.crashes.extend(state.take_crashes(seating.seats));
    let mut accounts = table.close();
    if let Some(remarks) = remarks {
        record.rules_log.extend(state.take_log());
        remarks.file(accounts.iter_mut().map(|account| &mut account.journal));
    }
    Ok(accounts)
}
