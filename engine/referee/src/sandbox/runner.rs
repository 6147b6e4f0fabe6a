//! One bot's instance, and its replacement after a lost turn.

use std::ops::Range;

use wasmtime::{Instance, Memory, Store, Trap, TypedFunc};

use super::Host;
use super::fault::{Fault, backtrace};
use super::script::{Frame, SharedStart};
use crate::module::interface::check_memory;
use crate::module::rewrite::export;
use crate::{Bot, HostFault, Limits, Reason, Refusal, Settings};

/// A stack in memory starts at address 0 and grows down, so one this low has overflowed, or is
/// about to. Leaf functions use the stack without moving its pointer.
const EXHAUSTED_STACK_POINTER: i32 = 1024;

pub struct Runner<'a> {
    pub(super) bot: &'a Bot,
    pub(super) settings: &'a Settings,
    /// The bot's own: a script's are higher than the contest's.
    pub(super) limits: Limits,
    pub(super) store: Store<Host>,
    pub(super) start: Option<SharedStart>,
    live: Option<Live>,
}

pub(super) struct Live {
    pub instance: Instance,
    pub memory: Memory,
    turn: TypedFunc<u32, ()>,
    pub first_stack_pointer: Option<i32>,
}

/// How a call into a bot went wrong.
pub enum Stop {
    Bot(Box<Crash>),
    Host(HostFault),
}

pub struct Crash {
    pub fault: Fault,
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
}

impl From<HostFault> for Stop {
    fn from(fault: HostFault) -> Stop {
        Stop::Host(fault)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Bot(Box::new(Crash { fault, error: None }))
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
    pub fn new(bot: &'a Bot, settings: &'a Settings, host: Host) -> Runner<'a> {
        let limits = bot.limits(settings.limits());
        let mut store =
            Store::new(bot.module.module().engine(), Host { metering: bot.metering, ..host });
        store.limiter(|host| &mut host.limiter);
        Runner { bot, settings, limits, store, start: None, live: None }
    }

    #[inline]
    pub fn host(&mut self) -> &mut Host {
        self.store.data_mut()
    }

    /// An instance is unsound after a trap, and a store never frees one: both are replaced.
    pub fn restart(self) -> Runner<'a> {
        let mut host = self.store.into_data();
        (host.watched, host.memory) = (None, None);
        Runner { start: self.start, ..Runner::new(self.bot, self.settings, host) }
    }

    /// Makes an instance, and runs its start-up on fuel of its own.
    #[cold]
    pub fn start_up(&mut self) -> Result<(), Stop> {
        if let Some(script) = &self.bot.script {
            return self.start_script(script);
        }
        // The limit may have been lowered since the upload, which is no fault of the host.
        if let Err(Refusal(cause)) = check_memory(self.bot.initial_pages(), &self.limits) {
            return Err(Fault::new(Reason::Trap, cause.to_string()).into());
        }
        self.instantiate()?;
        let instance = self.live()?.instance;
        let start_up = instance.get_typed_func(&mut self.store, export::START_UP);
        let result = metered(&mut self.store, &start_up.map_err(Stop::host)?, &self.limits);
        self.settle(result).map(drop)
    }

    pub(super) fn instantiate(&mut self) -> Result<Memory, Stop> {
        // Whether data segments are billed depends on the system, so instantiating is free.
        self.store.set_fuel(u64::MAX).map_err(Stop::host)?;
        let store = &mut self.store;
        let instance = match self.bot.module.instantiate(&mut *store) {
            Ok(instance) => instance,
            Err(error) => return Err(self.explain(error)),
        };
        let memory = instance.get_memory(&mut *store, export::MEMORY);
        let memory = memory.ok_or_else(|| HostFault("a compiled bot has no memory".into()))?;
        store.data_mut().memory = Some(memory);
        let turn = instance.get_typed_func(&mut *store, export::TURN).map_err(Stop::host)?;
        let first_stack_pointer = global(&instance, store, export::STACK_POINTER);
        self.live = Some(Live { instance, memory, turn, first_stack_pointer });
        Ok(memory)
    }

    pub(super) fn live(&self) -> Result<&Live, HostFault> {
        self.live.as_ref().ok_or_else(|| HostFault("a bot has no instance".into()))
    }

    /// Call it before the restart, while the instance that crashed is still there.
    pub fn explain_crash(&mut self, crash: &Crash) -> Explanation {
        if self.bot.script.is_some() {
            return self.explain_script(&crash.fault);
        }
        let backtrace = crash.error.as_ref().map(backtrace).unwrap_or_default();
        Explanation { message: crash.fault.message.clone(), backtrace, ..Explanation::default() }
    }

    /// Plays a turn, and returns the fuel it used. `fresh` is the part of the view that changed.
    #[inline]
    pub fn play(&mut self, fresh: Range<usize>) -> Result<u64, Stop> {
        if self.live.is_none() {
            self.start_up()?;
        }
        let Some(live) = &self.live else { unreachable!("start-up leaves an instance") };
        let (memory, host) = live.memory.data_and_store_mut(&mut self.store);
        if let Some(at) = host.watched {
            // `watch` checked the range, and memory never shrinks.
            memory[at + fresh.start..at + fresh.end].copy_from_slice(&host.view.borrow()[fresh]);
        }
        host.answer.clear();
        let result = metered(&mut self.store, &live.turn, &self.limits);
        self.settle(result)
    }

    #[inline]
    fn settle(&mut self, fuel_left: wasmtime::Result<u64>) -> Result<u64, Stop> {
        match fuel_left {
            // The code after the last check overdrew it.
            Ok(0) => Err(Fault::out_of_fuel().into()),
            Ok(left) => Ok(self.limits.fuel - left),
            Err(error) => Err(self.explain(error)),
        }
    }

    #[cold]
    pub(super) fn explain(&mut self, error: wasmtime::Error) -> Stop {
        let fault =
            if self.overflowed(&error) { Ok(Fault::stack()) } else { Fault::behind(&error) };
        fault.map_or_else(Stop::Host, |fault| {
            Stop::Bot(Box::new(Crash { fault, error: Some(error) }))
        })
    }

    /// Whether a trap came from the rewrite's counter, or from the end of the stack in memory.
    fn overflowed(&mut self, error: &wasmtime::Error) -> bool {
        let Some(live) = &self.live else { return false };
        let mut below =
            |name, bound| global(&live.instance, &mut self.store, name).is_some_and(|n| n < bound);
        match error.downcast_ref::<Trap>() {
            Some(Trap::UnreachableCodeReached) => below(export::STACK, 0),
            Some(Trap::MemoryOutOfBounds) => {
                live.first_stack_pointer.is_some_and(|first| first >= 16 * EXHAUSTED_STACK_POINTER)
                    && below(export::STACK_POINTER, EXHAUSTED_STACK_POINTER)
            }
            _ => false,
        }
    }
}

/// Calls an entry on one turn's fuel, and returns what is left of it.
#[inline]
fn metered(
    store: &mut Store<Host>,
    entry: &TypedFunc<u32, ()>,
    limits: &Limits,
) -> wasmtime::Result<u64> {
    store.set_fuel(limits.fuel)?;
    entry.call(&mut *store, limits.stack)?;
    store.get_fuel()
}

fn global(instance: &Instance, store: &mut Store<Host>, name: &str) -> Option<i32> {
    instance.get_global(&mut *store, name)?.get(store).i32()
}
