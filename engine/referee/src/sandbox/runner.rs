//! One bot's instance, and its replacement after a lost turn.

use std::ops::Range;

use wasmtime::{Instance, Memory, Store, Trap, TypedFunc};

use super::Host;
use super::fault::{Fault, backtrace};
use crate::module::interface::check_memory;
use crate::module::rewrite::export;
use crate::{Bot, HostFault, Limits, Reason, Refusal};

/// A stack in memory starts at address 0 and grows down, so one this low has overflowed, or is
/// about to. Leaf functions use the stack without moving its pointer.
const EXHAUSTED_STACK_POINTER: i32 = 1024;

pub struct Runner<'a> {
    bot: &'a Bot,
    limits: &'a Limits,
    store: Store<Host>,
    live: Option<Live>,
}

struct Live {
    instance: Instance,
    memory: Memory,
    turn: TypedFunc<u32, ()>,
    first_stack_pointer: Option<i32>,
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

impl Crash {
    pub fn backtrace(&self) -> Vec<String> {
        self.error.as_ref().map(backtrace).unwrap_or_default()
    }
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

#[cold]
fn host_fault(error: wasmtime::Error) -> Stop {
    HostFault::during("running a bot", error).into()
}

impl<'a> Runner<'a> {
    pub fn new(bot: &'a Bot, limits: &'a Limits, host: Host) -> Runner<'a> {
        let mut store = Store::new(bot.module.module().engine(), host);
        store.limiter(|host| &mut host.limiter);
        Runner { bot, limits, store, live: None }
    }

    #[inline]
    pub fn host(&mut self) -> &mut Host {
        self.store.data_mut()
    }

    /// An instance is unsound after a trap, and a store never frees one: both are replaced.
    pub fn restart(self) -> Runner<'a> {
        let mut host = self.store.into_data();
        (host.watched, host.memory) = (None, None);
        Runner::new(self.bot, self.limits, host)
    }

    /// Makes an instance, and runs its start-up on fuel of its own.
    #[cold]
    pub fn start_up(&mut self) -> Result<(), Stop> {
        // The limit may have been lowered since the upload, which is no fault of the host.
        let pages = self.bot.module.module().resources_required().max_initial_memory_size;
        if let Err(Refusal(cause)) = check_memory(pages.unwrap_or(0), self.limits) {
            return Err(Fault::new(Reason::Trap, cause.to_string()).into());
        }
        // Whether data segments are billed depends on the system, so instantiating is free.
        self.store.set_fuel(u64::MAX).map_err(host_fault)?;
        let store = &mut self.store;
        let instance = match self.bot.module.instantiate(&mut *store) {
            Ok(instance) => instance,
            Err(error) => return Err(self.explain(error)),
        };
        let memory = instance.get_memory(&mut *store, export::MEMORY);
        let memory = memory.ok_or_else(|| HostFault("a compiled bot has no memory".into()))?;
        store.data_mut().memory = Some(memory);
        let start_up =
            instance.get_typed_func(&mut *store, export::START_UP).map_err(host_fault)?;
        let turn = instance.get_typed_func(&mut *store, export::TURN).map_err(host_fault)?;
        let first_stack_pointer = global(&instance, store, export::STACK_POINTER);
        self.live = Some(Live { instance, memory, turn, first_stack_pointer });
        let result = metered(store, &start_up, self.limits);
        self.settle(result).map(drop)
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
        let result = metered(&mut self.store, &live.turn, self.limits);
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
    fn explain(&mut self, error: wasmtime::Error) -> Stop {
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
