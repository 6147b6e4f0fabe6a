use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use wasmtime::{Global, Memory, ResourceLimiter};

use super::Profiler;
use super::bank::Bank;
use super::clock::Clock;
use super::files::FileSystem;
use super::log::Log;
use super::params::Tuning;
use super::restarts::Restarts;
use super::saves::Saves;
use crate::metering::Metering;
use crate::{Limits, Stream};

/// The bytes that a table shows to the bot whose turn it is.
pub type SharedView = Rc<RefCell<Vec<u8>>>;

/// What the host keeps for one seat. It outlives the instances that lost turns throw away.
pub struct Host {
    /// What the game's host calls have made of this turn so far. It starts empty.
    pub answer: Vec<u8>,
    /// The bytes of all its earlier answers in this game.
    pub answered: usize,
    /// The runner makes this the game's.
    pub rules_version: u32,
    pub log: Log,
    pub(super) seat: usize,
    pub(super) turn: u32,
    pub(super) saves: Saves,
    pub(super) restarts: Restarts,
    pub(super) random: Stream,
    pub(super) wasi_random: Stream,
    pub view: SharedView,
    /// Where the present instance wants the view.
    pub(super) watched: Option<usize>,
    pub(super) memory: Option<Memory>,
    /// The present instance's fuel, if it counts its own.
    pub(super) fuel: Option<Global>,
    /// What its host calls have cost that is not yet taken from there.
    pub(super) owed: u64,
    /// The present instance's files, if its bot has a folder.
    pub(super) files: Option<FileSystem>,
    pub(super) limiter: MemoryLimiter,
    /// Whether there is no game behind it, so that only `log` and its files work.
    pub(super) sealed: bool,
    /// The runner makes these the bot's.
    pub(super) metering: &'static Metering,
    pub(super) tuning: Option<Arc<Tuning>>,
    /// The fuel of a turn, and of the start-up while that runs.
    pub(super) budget: u64,
    pub(super) start_up_budget: Option<u64>,
    pub(super) bank: Bank,
    pub(super) clock: Clock,
    pub(super) profiler: Option<Box<Profiler>>,
}

/// Answers `memory.grow`.
pub struct MemoryLimiter {
    pub(super) memory_limit: usize,
    growth_allowed: bool,
    /// Whether the present instance has asked for more than the limit.
    pub(super) has_refused: bool,
}

impl Host {
    pub(super) fn new(
        seat: usize,
        limits: &Limits,
        stream: impl Fn(&str) -> Stream,
        view: SharedView,
        keep_log: bool,
    ) -> Host {
        Host {
            answer: Vec::new(),
            answered: 0,
            rules_version: 0,
            log: Log::new(limits, keep_log),
            seat,
            turn: 0,
            saves: Saves::default(),
            restarts: Restarts::new(limits),
            random: stream("bot"),
            wasi_random: stream("wasi"),
            view,
            watched: None,
            memory: None,
            fuel: None,
            owed: 0,
            files: None,
            limiter: MemoryLimiter {
                memory_limit: limits.memory,
                growth_allowed: false,
                has_refused: false,
            },
            sealed: false,
            metering: Metering::CURRENT,
            tuning: None,
            budget: limits.fuel,
            start_up_budget: None,
            bank: Bank::new(limits),
            clock: Clock::new(limits),
            profiler: None,
        }
    }

    /// For a store in which no bot will run.
    pub(super) fn unseated() -> Host {
        Host::new(0, &Limits::NOTHING, |name| Stream::new(0, name), SharedView::default(), false)
    }
}

impl ResourceLimiter for MemoryLimiter {
    fn memory_growing(
        &mut self,
        _: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.growth_allowed =
            desired <= self.memory_limit && maximum.is_none_or(|most| desired <= most);
        self.has_refused |= !self.growth_allowed;
        Ok(self.growth_allowed)
    }

    /// Growth within the limits fails only when the host is out of memory, and a bot must not see
    /// that: its game would depend on the machine.
    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        if self.growth_allowed { Err(error) } else { Ok(()) }
    }

    fn table_growing(&mut self, _: usize, _: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(true)
    }
}
