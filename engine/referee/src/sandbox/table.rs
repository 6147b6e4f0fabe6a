//! The bots of one game, as its rules see them: show the view, ask a seat, get its answer.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::backstop::{Allowance, Pace, Stopwatch};
use super::host::{Host, SharedView};
use super::losses::Losses;
use super::runner::{Explanation, Runner, Stop};
use super::{Bot, Profiler, Setup, TooSlow};
use crate::{HostFault, Journal, Reason, Stream, Watch};
use stallmanite_cause::cause;

/// Who plays a game, and on what terms.
pub struct Seating<'a> {
    /// The names of the game's seats.
    pub seats: &'a [String],
    /// For each of them.
    pub bots: Vec<Option<&'a Bot>>,
    pub setup: &'a Setup,
    pub seed: u64,
    pub keep_journals: bool,
    pub pace: Pace<'a>,
    pub watch: Option<&'a Watch>,
}

/// What a seat's bot used and said at one table.
#[derive(Default)]
pub struct Account {
    pub fuel: u64,
    pub journal: Option<Journal>,
    pub too_slow: Option<TooSlow>,
    pub profiler: Option<Box<Profiler>>,
}

/// Bots with fresh memory, saves and streams.
pub struct Table<'a> {
    players: Vec<Option<Player<'a>>>,
    view: SharedView,
    fresh: Range<usize>,
    stopwatch: Option<Stopwatch>,
    tiebreak: bool,
}

struct Player<'a> {
    runner: Runner<'a>,
    fuel: u64,
    journal: Option<Journal>,
    losses: Losses,
    cpu: Allowance,
    turns: u32,
    /// The turn from which the bot is no longer run.
    stopped_at: u32,
    /// The first turn it lost that way.
    too_slow: Option<u32>,
}

/// What a tie-break puts before the name of each stream.
pub fn stream_prefix(tiebreak: bool) -> &'static str {
    if tiebreak { "tiebreak/" } else { "" }
}

impl<'a> Table<'a> {
    /// Seats the bots for which `seated` holds, for at most `turns` turns. `view` is the first view.
    pub fn new(
        seating: &Seating<'a>,
        tiebreak: bool,
        seated: impl Fn(usize) -> bool,
        turns: u32,
        view: Vec<u8>,
    ) -> Table<'a> {
        let &Seating { setup, seed, keep_journals, pace, .. } = seating;
        let prefix = stream_prefix(tiebreak);
        let view = Rc::new(RefCell::new(view));
        let player = |(seat, bot): (usize, &Option<&'a Bot>)| {
            let bot = bot.filter(|_| seated(seat))?;
            let stream = |name: &str| Stream::new(seed, format_args!("{prefix}{name}/{seat}"));
            let limits = bot.limits(&setup.limits);
            let mut host = Host::new(seat, &limits, stream, view.clone(), keep_journals);
            host.profiler = bot.is_profiled.then(|| Box::new(Profiler::new()));
            let recorded = match pace {
                Pace::Clocked => None,
                Pace::Recorded(stops) => {
                    stops.iter().find(|stop| (stop.seat, stop.tiebreak) == (seat, tiebreak))
                }
            };
            Some(Player {
                runner: Runner::new(bot, setup, host),
                fuel: 0,
                journal: keep_journals
                    .then(|| Journal { budget: limits.fuel, ..Journal::default() }),
                losses: Losses::default(),
                cpu: Allowance::new(&limits, bot.script.is_some(), turns),
                turns: 0,
                stopped_at: recorded.map_or(u32::MAX, |stop| stop.turn),
                too_slow: None,
            })
        };
        let players = seating.bots.iter().enumerate().map(player).collect();
        let stopwatch = matches!(pace, Pace::Clocked).then(Stopwatch::start);
        Table { players, view, fresh: 0..0, stopwatch, tiebreak }
    }

    /// Each seat's account.
    pub fn close(self) -> Vec<Account> {
        let tiebreak = self.tiebreak;
        let account = |(seat, player): (usize, Option<Player>)| {
            let Some(Player { mut runner, fuel, mut journal, losses, too_slow, .. }) = player
            else {
                return Account::default();
            };
            if let Some(journal) = &mut journal {
                journal.logs = std::mem::take(&mut runner.host().log.turns);
                journal.losses = losses.found;
            }
            Account {
                fuel,
                journal,
                too_slow: too_slow.map(|turn| TooSlow { seat, turn, tiebreak }),
                profiler: runner.host().profiler.take(),
            }
        };
        self.players.into_iter().enumerate().map(account).collect()
    }

    #[inline]
    pub fn has_bot(&self, seat: usize) -> bool {
        self.players[seat].is_some()
    }

    /// Updates the view. For bots that `watch` it, its length never changes, and `write` returns
    /// the range to copy to each that is asked next: that must cover all that changed since the
    /// bot's last turn, and spare the seat in the first 4 bytes.
    #[inline]
    pub fn show(&mut self, write: impl FnOnce(&mut Vec<u8>) -> Range<usize>) {
        self.fresh = write(&mut self.view.borrow_mut());
    }

    /// To call after a pause, which may have ended on another thread.
    pub fn resume(&mut self) {
        if self.stopwatch.is_some() && self.players.iter().any(Option::is_some) {
            self.stopwatch = Some(Stopwatch::start());
        }
    }

    /// Bills no bot for the CPU time since the last turn.
    pub fn skip_time(&mut self) {
        self.stopwatch.as_mut().and_then(Stopwatch::lap);
    }

    /// Plays one turn of an occupied seat, and returns its answer or why it has none.
    #[inline]
    pub fn ask(&mut self, seat: usize, turn: u32) -> Result<Result<&[u8], Reason>, HostFault> {
        let Some(player) = &mut self.players[seat] else { return Err(empty_seat()) };
        let budget = player.runner.limits.fuel;
        let bank = &player.runner.host().bank;
        let (balance, offered) = (bank.balance(), budget + bank.offer(budget));
        if let Some(profiler) = &mut player.runner.host().profiler {
            profiler.begin_turn(offered);
        }
        let (fuel, lost) = if turn >= player.stopped_at {
            player.too_slow.get_or_insert(turn);
            let message = cause!(
                "said-too-slow",
                "its fuel cost far more CPU time than usual, so it was stopped"
            );
            player.note_loss(turn, Reason::TooSlow, &message.to_string());
            (budget, Some(Reason::TooSlow))
        } else {
            player.runner.host().turn = turn;
            match player.runner.play(self.fresh.clone()) {
                Ok(fuel) => (fuel, None),
                Err(stop) => (budget, Some(self.lose(seat, turn, stop)?)),
            }
        };
        let Some(player) = &mut self.players[seat] else { return Err(empty_seat()) };
        let left_in_bank = player.runner.host().bank.balance();
        let fuel = fuel + if lost.is_some() { balance - left_in_bank } else { 0 };
        (player.fuel, player.turns) = (player.fuel + fuel, player.turns + 1);
        if let Some(journal) = &mut player.journal {
            journal.fuel.resize(turn as usize, 0);
            journal.fuel.push(fuel);
        }
        if let Some(spent) = self.stopwatch.as_mut().and_then(Stopwatch::lap)
            && !player.cpu.spend(spent, player.turns, player.runner.limits.bank() - left_in_bank)
        {
            player.stopped_at = player.stopped_at.min(turn + 1);
        }
        let host = player.runner.host();
        if let Some(profiler) = &mut host.profiler {
            profiler.end_turn(offered - fuel, lost);
        }
        host.log.end_turn(turn);
        host.answered += if lost.is_none() { host.answer.len() } else { 0 };
        Ok(lost.map_or(Ok(&host.answer), Err))
    }

    /// Explains a turn that a seat's bot played, and that the rules then counted as lost.
    #[cold]
    pub fn overrule(&mut self, seat: usize, turn: u32, reason: Reason, cause: &str) {
        if let Some(player) = &mut self.players[seat] {
            player.note_loss(turn, reason, cause);
        }
    }

    #[cold]
    fn lose(&mut self, seat: usize, turn: u32, stop: Stop) -> Result<Reason, HostFault> {
        let crash = match stop {
            Stop::Bot(crash) => crash,
            Stop::Host(fault) => return Err(fault),
        };
        let mut player = self.players[seat].take().ok_or_else(empty_seat)?;
        let Player { runner, losses, journal, .. } = &mut player;
        if crash.is_repeat {
            losses.repeat(turn);
        } else if journal.is_some() {
            let budget = runner.limits.fuel;
            losses.note(turn, crash.fault.reason, budget, || runner.explain_crash(&crash));
        }
        self.players[seat] = Some(Player { runner: player.runner.restart(), ..player });
        Ok(crash.fault.reason)
    }
}

impl Player<'_> {
    /// Notes a turn that was lost with no crash to explain.
    fn note_loss(&mut self, turn: u32, reason: Reason, message: &str) {
        if self.journal.is_some() {
            let why = || Explanation { message: message.into(), ..Explanation::default() };
            self.losses.note(turn, reason, 0, why);
        }
    }
}

#[cold]
fn empty_seat() -> HostFault {
    HostFault("the rules asked an empty seat to play".into())
}
