//! The bots of one game, as its rules see them: show the view, ask a seat, get its answer.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use super::backstop::{self, Pace, Stopwatch};
use super::host::{Host, SharedView};
use super::on_bot_stack;
use super::runner::{Explanation, Runner, Stop};
use crate::{Bot, Fixture, HostFault, Journal, Loss, Reason, Settings, Stream, TooSlow};

/// A fixture being played, and the accounts of its tables: the main game's, then any tie-break's.
pub struct Hall<'a> {
    pub fixture: &'a Fixture,
    pace: Pace<'a>,
    /// By seat, in the main game.
    pub fuel: Vec<u64>,
    pub journals: Vec<Option<Journal>>,
    pub too_slow: Vec<TooSlow>,
}

/// Bots with fresh memory, saves and streams.
pub struct Table<'a> {
    chairs: Vec<Option<Chair<'a>>>,
    view: SharedView,
    fresh: Range<usize>,
    stopwatch: Option<Stopwatch>,
    tiebreak: bool,
}

struct Chair<'a> {
    runner: Runner<'a>,
    fuel: u64,
    journal: Option<Journal>,
    cpu_left: Duration,
    /// The turn from which the bot is no longer run.
    stopped_at: u32,
    /// The first turn it lost that way.
    too_slow: Option<u32>,
}

/// What a tie-break puts before the name of each stream.
pub fn stream_prefix(tiebreak: bool) -> &'static str {
    if tiebreak { "tiebreak/" } else { "" }
}

impl<'a> Hall<'a> {
    pub fn new(fixture: &'a Fixture, pace: Pace<'a>) -> Hall<'a> {
        let seats = fixture.settings.game().seats().len();
        Hall {
            fixture,
            pace,
            fuel: vec![0; seats],
            journals: vec![None; seats],
            too_slow: Vec::new(),
        }
    }

    /// Seats the fixture's bots for which `seated` holds, for at most `turns` turns. `view` is the
    /// first view, whose length never changes.
    pub fn open(
        &self,
        tiebreak: bool,
        seated: impl Fn(usize) -> bool,
        turns: u32,
        view: Vec<u8>,
    ) -> Table<'a> {
        let Fixture { settings, seed, keep_journals, .. } = self.fixture;
        let prefix = stream_prefix(tiebreak);
        let view = Rc::new(RefCell::new(view));
        let chair = |seat| {
            let entrant = self.fixture.entrant(seat).filter(|_| seated(seat))?;
            let stream = |name: &str| Stream::new(*seed, format_args!("{prefix}{name}/{seat}"));
            let limits = entrant.bot.limits(settings.limits());
            let mut cpu_left = backstop::allowance(&limits, turns);
            if entrant.bot.script.is_some() {
                cpu_left += backstop::script_allowance(&limits, turns);
            }
            let host = Host::new(seat, &limits, stream, view.clone(), *keep_journals);
            let recorded = match self.pace {
                Pace::Clocked => None,
                Pace::Recorded(stops) => {
                    stops.iter().find(|stop| (stop.seat, stop.tiebreak) == (seat, tiebreak))
                }
            };
            Some(Chair {
                runner: Runner::new(&entrant.bot, settings, host),
                fuel: 0,
                journal: keep_journals
                    .then(|| Journal { budget: limits.fuel, ..Journal::default() }),
                cpu_left,
                stopped_at: recorded.map_or(u32::MAX, |stop| stop.turn),
                too_slow: None,
            })
        };
        let chairs = (0..self.fuel.len()).map(chair).collect();
        let stopwatch = matches!(self.pace, Pace::Clocked).then(Stopwatch::start);
        Table { chairs, view, fresh: 0..0, stopwatch, tiebreak }
    }

    /// Takes a finished table's accounts.
    pub fn close(&mut self, table: Table) {
        let tiebreak = table.tiebreak;
        for (seat, chair) in table.chairs.into_iter().enumerate() {
            let Some(mut chair) = chair else { continue };
            self.too_slow.extend(chair.too_slow.map(|turn| TooSlow { seat, turn, tiebreak }));
            if let Some(journal) = &mut chair.journal {
                journal.logs = std::mem::take(&mut chair.runner.host().log.turns);
            }
            if !tiebreak {
                (self.fuel[seat], self.journals[seat]) = (chair.fuel, chair.journal);
            } else if let Some(main) = &mut self.journals[seat] {
                main.tiebreak = chair.journal.map(Box::new);
            }
        }
    }
}

impl Table<'_> {
    /// Updates the view. `write` returns the range to copy to each bot that is asked next: it must
    /// cover all that changed since that bot's last turn, and spare the seat in the first 4 bytes.
    #[inline]
    pub fn show(&mut self, write: impl FnOnce(&mut [u8]) -> Range<usize>) {
        self.fresh = write(&mut self.view.borrow_mut());
    }

    /// Plays one turn of an occupied seat, and returns its answer or why it has none.
    #[inline]
    pub fn ask(&mut self, seat: usize, turn: u32) -> Result<Result<&[u8], Reason>, HostFault> {
        let Some(chair) = &mut self.chairs[seat] else { return Err(empty_seat()) };
        let budget = chair.runner.limits.fuel;
        let (fuel, lost) = if turn >= chair.stopped_at {
            chair.too_slow.get_or_insert(turn);
            let message = "its fuel cost far more CPU time than usual, so it was stopped";
            chair.note_loss(turn, Reason::TooSlow, |_| (message.into(), Vec::new()));
            (budget, Some(Reason::TooSlow))
        } else {
            chair.runner.host().turn = turn;
            match chair.runner.play(self.fresh.clone()) {
                Ok(fuel) => (fuel, None),
                Err(stop) => (budget, Some(self.lose(seat, turn, stop)?)),
            }
        };
        let Some(chair) = &mut self.chairs[seat] else { return Err(empty_seat()) };
        chair.fuel += fuel;
        if let Some(journal) = &mut chair.journal {
            journal.fuel.resize(turn as usize, 0);
            journal.fuel.push(fuel);
        }
        if let Some(spent) = self.stopwatch.as_mut().and_then(Stopwatch::lap) {
            chair.cpu_left = chair.cpu_left.saturating_sub(spent);
            if chair.cpu_left.is_zero() {
                chair.stopped_at = chair.stopped_at.min(turn + 1);
            }
        }
        let host = chair.runner.host();
        host.log.end_turn(turn);
        Ok(lost.map_or(Ok(&host.answer), Err))
    }

    #[cold]
    fn lose(&mut self, seat: usize, turn: u32, stop: Stop) -> Result<Reason, HostFault> {
        let crash = match stop {
            Stop::Bot(crash) => crash,
            Stop::Host(fault) => return Err(fault),
        };
        let mut chair = self.chairs[seat].take().ok_or_else(empty_seat)?;
        chair.note_loss(turn, crash.fault.reason, |runner| {
            let Explanation { message, traceback, backtrace, .. } = runner.explain_crash(&crash);
            (if traceback.is_empty() { message } else { traceback }, backtrace)
        });
        self.chairs[seat] = Some(Chair { runner: chair.runner.restart(), ..chair });
        Ok(crash.fault.reason)
    }
}

impl Chair<'_> {
    /// Explains only the first loss of each kind.
    fn note_loss(
        &mut self,
        turn: u32,
        reason: Reason,
        explain: impl FnOnce(&mut Runner) -> (String, Vec<String>),
    ) {
        if let Some(journal) = &mut self.journal
            && journal.losses.iter().all(|loss| loss.reason != reason)
        {
            let (message, backtrace) = explain(&mut self.runner);
            journal.losses.push(Loss { turn, reason, message, backtrace });
        }
    }
}

#[cold]
fn empty_seat() -> HostFault {
    HostFault("the rules asked an empty seat to play".into())
}

/// What came of trying a bot's start-up.
pub struct StartUp {
    pub output: String,
    pub failure: Option<(Reason, Explanation)>,
}

pub fn try_start_up(bot: &Bot, settings: &Settings) -> Result<StartUp, HostFault> {
    let view = Rc::new(RefCell::new((settings.definition().opening_view)(settings)));
    let limits = bot.limits(settings.limits());
    let host = Host::new(0, &limits, |name| Stream::new(0, name), view, true);
    on_bot_stack(|| {
        let mut runner = Runner::new(bot, settings, host);
        let failure = match runner.start_up() {
            Ok(()) => None,
            Err(Stop::Host(fault)) => return Err(fault),
            Err(Stop::Bot(crash)) => Some((crash.fault.reason, runner.explain_crash(&crash))),
        };
        let log = &mut runner.host().log;
        log.end_turn(0);
        Ok(StartUp { output: log.turns.pop().map(|log| log.text).unwrap_or_default(), failure })
    })?
}
