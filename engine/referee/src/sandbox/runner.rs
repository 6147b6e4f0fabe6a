//! One bot's instance, and its replacement after a lost turn.

use std::ops::Range;

use stallmanite_cause::cause;
use wasmtime::{Instance, Memory, Store, Trap, TypedFunc};

use super::fault::Fault;
use super::lines::backtrace;
use super::penalty::Penalty;
use super::script::{Frame, SharedStart};
use super::{Bot, Host, Setup, fuel};
use crate::module::interface::check_memory;
use crate::module::rewrite::lines::Lines;
use crate::module::rewrite::{ABORTED, OUT_OF_STACK, export};
use crate::{HostFault, Limits, Reason, Refusal};

/// A stack in memory starts at address 0 and grows down, so one this low has overflowed, or is
/// about to. Leaf functions use the stack without moving its pointer.
const EXHAUSTED_STACK_POINTER: i32 = 1024;
/// What naming the calls of a backtrace counts as.
const BACKTRACE_FUEL: u64 = 100_000;

pub struct Runner<'a> {
    pub(super) bot: &'a Bot,
    pub(super) setup: &'a Setup,
    /// The bot's own: a script's are higher than the contest's.
    pub(super) limits: Limits,
    pub(super) store: Store<Host>,
    pub(super) start: Option<SharedStart>,
    live: Option<Live>,
    penalty: Penalty,
    /// Its module's table of lines, once a crash has needed it.
    lines: Option<Box<Lines>>,
}

pub(super) struct Live {
    pub instance: Instance,
    pub memory: Memory,
    turn: Entry,
    pub first_stack_pointer: Option<i32>,
}

/// One of the rewrite's two functions, by who counts the fuel.
enum Entry {
    Wasmtime(TypedFunc<u32, ()>),
    Module(TypedFunc<(u32, u64), i64>),
}

/// How a call into a bot went wrong.
pub enum Stop {
    Bot(Box<Crash>),
    Host(HostFault),
}

pub struct Crash {
    pub fault: Fault,
    /// The bot was not run: it sat the turn out, for the crash before.
    pub is_repeat: bool,
    error: Option<wasmtime::Error>,
}

/// A crash, in words for the bot's author.
#[derive(Default)]
pub struct Explanation {
    pub message: String,
    /// A script's, as its language prints it.
    pub traceback: String,
    /// The functions that were running, innermost first.
    pub backtrace: Vec<String>,
    /// The same for a script, in parts.
    pub frames: Vec<Frame>,
    /// What finding all this cost.
    pub fuel: u64,
}

impl From<HostFault> for Stop {
    fn from(fault: HostFault) -> Stop {
        Stop::Host(fault)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Bot(Box::new(Crash { fault, is_repeat: false, error: None }))
    }
}

impl Stop {
    #[cold]
    pub(super) fn host(error: wasmtime::Error) -> Stop {
        HostFault::during("running a bot", error).into()
    }
}

impl<'a> Runner<'a> {
    /// The host must have [the bot's own limits](Bot::limits).
    pub fn new(bot: &'a Bot, setup: &'a Setup, host: Host) -> Runner<'a> {
        let limits = bot.limits(&setup.limits);
        let (metering, tuning) = (bot.metering, bot.tuning.clone());
        let host = Host { metering, tuning, rules_version: setup.rules_version, ..host };
        let mut store = Store::new(bot.code.module.module().engine(), host);
        store.limiter(|host| &mut host.limiter);
        let (start, live, penalty, lines) = Default::default();
        Runner { bot, setup, limits, store, start, live, penalty, lines }
    }

    #[inline]
    pub fn host(&mut self) -> &mut Host {
        self.store.data_mut()
    }

    /// An instance is unsound after a trap, and a store never frees one: both are replaced.
    pub fn restart(self) -> Runner<'a> {
        let mut host = self.store.into_data();
        (host.watched, host.memory, host.fuel) = (None, None, None);
        host.profiler.iter_mut().for_each(|profiler| profiler.forget_instance());
        let Runner { start, penalty, lines, .. } = self;
        Runner { start, penalty, lines, ..Runner::new(self.bot, self.setup, host) }
    }

    /// Makes an instance, and runs its start-up on fuel of its own.
    #[cold]
    pub fn start_up(&mut self) -> Result<(), Stop> {
        let script = self.bot.script.as_ref();
        let budget =
            if script.is_some() { self.limits.script_start_up_fuel() } else { self.limits.fuel };
        self.host().start_up_budget = Some(budget);
        let started = match script {
            Some(script) => self.start_script(script),
            None => self.start_module(),
        };
        self.host().start_up_budget = None;
        started
    }

    fn start_module(&mut self) -> Result<(), Stop> {
        // The limit may have been lowered since the upload, which is no fault of the host.
        if let Err(Refusal(cause)) = check_memory(self.bot.initial_pages(), &self.limits) {
            return Err(Fault::new(Reason::Trap, cause).into());
        }
        self.instantiate()?;
        let instance = self.live()?.instance;
        let start_up = Entry::named(export::START_UP, &instance, &mut self.store)?;
        let result = start_up.call(&mut self.store, self.limits.stack, self.limits.fuel);
        self.settle(result).map(drop)
    }

    pub(super) fn instantiate(&mut self) -> Result<Memory, Stop> {
        // Whether data segments are billed depends on the system, so instantiating is free.
        if !self.bot.metering.counts_itself {
            self.refuel(u64::MAX)?;
        }
        let store = &mut self.store;
        let instance = match self.bot.code.module.instantiate(&mut *store) {
            Ok(instance) => instance,
            Err(error) => return Err(self.explain(error)),
        };
        let memory = instance.get_memory(&mut *store, export::MEMORY);
        let memory = memory.ok_or_else(|| HostFault("a compiled bot has no memory".into()))?;
        store.data_mut().memory = Some(memory);
        store.data_mut().files = self.bot.file_system(&self.setup.library);
        store.data_mut().limiter.has_refused = false;
        store.data_mut().fuel = instance.get_global(&mut *store, export::FUEL);
        let turn = Entry::named(export::TURN, &instance, store)?;
        let first_stack_pointer = global(&instance, store, export::STACK_POINTER);
        self.live = Some(Live { instance, memory, turn, first_stack_pointer });
        Ok(memory)
    }

    pub(super) fn refuel(&mut self, fuel: u64) -> Result<(), Stop> {
        fuel::set(&mut self.store, fuel).map_err(Stop::host)
    }

    pub(super) fn live(&self) -> Result<&Live, HostFault> {
        self.live.as_ref().ok_or_else(|| HostFault("a bot has no instance".into()))
    }

    /// Call it before the restart, while the instance that crashed is still there.
    pub fn explain_crash(&mut self, crash: &Crash) -> Explanation {
        let lacked_memory = self.host().limiter.has_refused;
        let mut why = match self.bot.script {
            Some(_) => self.explain_script(&crash.fault),
            None => self.explain_module(crash),
        };
        // A bot that has survived a refusal may since have met some other fault.
        let signs = ["emory", "alloc", "could not be printed", "aborted"];
        if lacked_memory && signs.iter().any(|sign| why.message.contains(sign)) {
            let mib = self.setup.limits.memory >> 20;
            let limit = cause!(
                "said-memory-setting",
                "It may use {mib} MiB of memory (the setting memory_mib)",
                mib
            );
            why.message += &format!(". {limit}");
            if !why.traceback.is_empty() {
                why.traceback += &format!("\n{limit}");
            }
        }
        why
    }

    fn explain_module(&mut self, crash: &Crash) -> Explanation {
        let read = || serde_json::from_slice(&self.bot.code.lines).unwrap_or_default();
        let lines = self.lines.get_or_insert_with(read);
        let traced = crash.error.as_ref().map(|error| backtrace(error, lines));
        let (cause, backtrace) = traced.unwrap_or_default();
        let cause = cause.filter(|_| crash.fault.reason == Reason::Trap);
        let message = cause.unwrap_or_else(|| crash.fault.message.to_string());
        Explanation { message, backtrace, fuel: BACKTRACE_FUEL, ..Explanation::default() }
    }

    /// Plays a turn, and returns the fuel it used. `fresh` is the part of the view that changed.
    #[inline]
    pub fn play(&mut self, fresh: Range<usize>) -> Result<u64, Stop> {
        if self.live.is_none() {
            let can_afford = self.store.data_mut().restarts.earn(self.limits.fuel);
            if let Some(fault) = self.penalty.sit_out(&self.limits, can_afford) {
                return Err(Stop::Bot(Box::new(Crash { fault, is_repeat: true, error: None })));
            }
            self.start_up().inspect_err(|stop| self.note_loss(stop))?;
        }
        let Some(live) = &self.live else { unreachable!("start-up leaves an instance") };
        let (memory, host) = live.memory.data_and_store_mut(&mut self.store);
        if let Some(at) = host.watched {
            // `watch` checked the range, and memory never shrinks.
            memory[at + fresh.start..at + fresh.end].copy_from_slice(&host.view.borrow()[fresh]);
        }
        host.answer.clear();
        let fuel = host.begin_turn();
        let result = live.turn.call(&mut self.store, self.limits.stack, fuel);
        let left = self.settle(result).map_err(|stop| self.end_lost_turn(stop))?;
        self.host().end_turn(left, false);
        self.penalty.note_success();
        Ok(fuel - left)
    }

    /// A crash leaves the count of fuel as it was at the last call, which is near enough for the bank.
    #[cold]
    fn end_lost_turn(&mut self, mut stop: Stop) -> Stop {
        let mut left = fuel::left(&mut self.store).unwrap_or(0);
        if let Stop::Bot(crash) = &mut stop
            && crash.fault.reason == Reason::OutOfFuel
        {
            let is_script = self.bot.script.is_some();
            crash.fault.message = self.store.data().explain_overrun(&self.limits, is_script);
            left = 0;
        }
        self.host().end_turn(left, true);
        self.note_loss(&stop);
        stop
    }

    #[cold]
    fn note_loss(&mut self, stop: &Stop) {
        let (Stop::Bot(crash), Some(live)) = (stop, &self.live) else { return };
        // A runtime's own pages are shared, and mostly left as they are.
        let shared = if self.bot.script.is_some() { self.bot.initial_pages() } else { 0 };
        let pages = live.memory.size(&self.store) - shared;
        self.penalty.note_loss(&crash.fault, pages, self.bot.metering.discarded_page_price);
    }

    #[inline]
    fn settle(&mut self, fuel_left: wasmtime::Result<u64>) -> Result<u64, Stop> {
        match fuel_left {
            // The code after the last check overdrew it.
            Ok(0) => Err(Fault::out_of_fuel().into()),
            Ok(left) => Ok(left),
            Err(error) => Err(self.explain(error)),
        }
    }

    #[cold]
    pub(super) fn explain(&mut self, error: wasmtime::Error) -> Stop {
        let fault = self.limit_behind(&error).map_or_else(|| Fault::behind(&error), Ok);
        fault.map_or_else(Stop::Host, |fault| {
            Stop::Bot(Box::new(Crash { fault, is_repeat: false, error: Some(error) }))
        })
    }

    /// The fault, if a trap came from the rewrite's checks, or from the end of the stack in memory.
    fn limit_behind(&mut self, error: &wasmtime::Error) -> Option<Fault> {
        let live = self.live.as_ref()?;
        let mut read = |name| global(&live.instance, &mut self.store, name);
        match error.downcast_ref::<Trap>()? {
            Trap::UnreachableCodeReached => match read(export::STACK)? {
                OUT_OF_STACK => Some(Fault::stack()),
                ABORTED => None,
                _ => self.bot.metering.counts_itself.then(Fault::out_of_fuel),
            },
            Trap::MemoryOutOfBounds => (live.first_stack_pointer? >= 16 * EXHAUSTED_STACK_POINTER
                && read(export::STACK_POINTER)? < EXHAUSTED_STACK_POINTER)
                .then(Fault::stack),
            _ => None,
        }
    }
}

impl Entry {
    fn named(name: &str, instance: &Instance, store: &mut Store<Host>) -> Result<Entry, Stop> {
        let entry = match store.data().metering.counts_itself {
            true => instance.get_typed_func(store, name).map(Entry::Module),
            false => instance.get_typed_func(store, name).map(Entry::Wasmtime),
        };
        entry.map_err(Stop::host)
    }

    /// Calls it on so much fuel, and returns what is left of that.
    #[inline]
    fn call(&self, store: &mut Store<Host>, stack: u32, fuel: u64) -> wasmtime::Result<u64> {
        match self {
            Entry::Module(entry) => {
                store.data_mut().owed = 0;
                let left = entry.call(&mut *store, (stack, fuel))?.max(0) as u64;
                Ok(left.saturating_sub(store.data().owed))
            }
            Entry::Wasmtime(entry) => {
                store.set_fuel(fuel)?;
                entry.call(&mut *store, stack)?;
                store.get_fuel()
            }
        }
    }
}

fn global(instance: &Instance, store: &mut Store<Host>, name: &str) -> Option<i32> {
    instance.get_global(&mut *store, name)?.get(store).i32()
}
