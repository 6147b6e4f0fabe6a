//! The host calls of every game, and what all host calls cost.

use stallmanite_cause::cause;
use wasmtime::{Caller, Linker, Result};

use super::fault::Fault;
use super::log::decode;
use super::{Host, fuel, note_look};
use crate::Reason;

const MODULE: &str = "stallmanite_v1";
const MOST_MESSAGE_BYTES: u32 = 1024;

/// One host call in progress.
pub struct Call<'a> {
    pub host: &'a mut Host,
    pub memory: GuestMemory<'a>,
    /// Bytes of work to bill when the call returns. Limits must keep it small.
    pub work: usize,
}

/// A bot's memory, where a range that leaves it is a bad call.
pub struct GuestMemory<'a>(&'a mut [u8]);

impl GuestMemory<'_> {
    #[inline]
    pub fn read(&self, at: u32, length: u32) -> Result<&[u8], Fault> {
        self.0.get(at as usize..at as usize + length as usize).ok_or_else(|| outside(at, length))
    }

    #[inline]
    pub fn write(&mut self, at: u32, length: u32) -> Result<&mut [u8], Fault> {
        self.0
            .get_mut(at as usize..at as usize + length as usize)
            .ok_or_else(|| outside(at, length))
    }
}

#[cold]
fn outside(at: u32, length: u32) -> Fault {
    Fault::bad_call(cause!(
        "said-outside-memory",
        "it gave the host {length} bytes at {at}, which is outside its memory",
        length,
        at = format!("{at:#x}")
    ))
}

impl Call<'_> {
    /// Runs the body of a host call and bills it.
    ///
    /// The flat price is due first, so a bot with no fuel left has no effect on anything.
    #[inline]
    pub fn run<T>(
        caller: &mut Caller<Host>,
        body: impl FnOnce(&mut Call) -> Result<T, Fault>,
    ) -> Result<T> {
        if caller.data().sealed {
            return Err(Fault::bad_call(cause!(
                "said-outside-game",
                "it called the host outside a game"
            ))
            .into());
        }
        Call::run_even_if_sealed(caller, body)
    }

    #[inline]
    pub(super) fn run_even_if_sealed<T>(
        caller: &mut Caller<Host>,
        body: impl FnOnce(&mut Call) -> Result<T, Fault>,
    ) -> Result<T> {
        let metering = caller.data().metering;
        if !metering.counts_itself {
            bill(caller, metering.call_price)?;
        }
        let Some(memory) = caller.data().memory else {
            wasmtime::bail!("a host call came before start-up")
        };
        let (memory, host) = memory.data_and_store_mut(&mut *caller);
        let mut call = Call { host, memory: GuestMemory(memory), work: 0 };
        let result = body(&mut call)?;
        let work = call.work as u64 >> metering.bytes_per_unit_log2;
        match call.host.owed + work {
            owed if owed <= metering.most_owed => call.host.owed = owed,
            _ => bill(caller, work)?,
        }
        Ok(result)
    }

    fn message(&self, text: u32, length: u32) -> Result<String, Fault> {
        Ok(decode(self.memory.read(text, length.min(MOST_MESSAGE_BYTES))?))
    }
}

pub(super) fn bill(caller: &mut Caller<Host>, price: u64) -> Result<()> {
    match fuel::left(&mut *caller)?.checked_sub(price) {
        Some(left @ 1..) => fuel::set(caller, left),
        _ => Err(Fault::out_of_fuel().into()),
    }
}

/// A game's `watch`: writes the view into `buffer` now, with the seat in its first four bytes, and
/// has the runner keep it fresh.
pub fn watch(mut caller: Caller<Host>, buffer: u32, capacity: u32) -> Result<()> {
    note_look(&mut caller)?;
    Call::run(&mut caller, |call| {
        let view = call.host.view.borrow();
        let size = view.len() as u32;
        if capacity < size {
            return Err(Fault::bad_call(cause!(
                "said-view-buffer",
                "the view needs {size} bytes, and its buffer has {capacity}",
                size,
                capacity
            )));
        }
        let out = call.memory.write(buffer, size)?;
        out.copy_from_slice(&view);
        // A runtime imports every game's calls, so this may be another kind of view.
        if let Some(seat) = out.first_chunk_mut() {
            *seat = (call.host.seat as u32).to_le_bytes();
        }
        call.host.watched = Some(buffer as usize);
        call.work = view.len();
        Ok(())
    })
}

pub fn link(linker: &mut Linker<Host>) -> Result<()> {
    linker
        .func_wrap(MODULE, "random", random)?
        .func_wrap(MODULE, "save_int", save_int)?
        .func_wrap(MODULE, "recover_int", recover_int)?
        .func_wrap(MODULE, "save_tab", save_tab)?
        .func_wrap(MODULE, "recover_tab", recover_tab)?
        .func_wrap(MODULE, "param", param)?
        .func_wrap(MODULE, "log", log)?
        .func_wrap(MODULE, "fuel_left", fuel_left)?
        .func_wrap(MODULE, "bank_left", bank_left)?
        .func_wrap(MODULE, "bad_call", give_up(Reason::BadCall))?
        .func_wrap(MODULE, "panic", give_up(Reason::Trap))?;
    Ok(())
}

fn random(mut caller: Caller<Host>, max: i32) -> Result<u32> {
    Call::run(&mut caller, |call| match max {
        1.. => Ok(call.host.random.below(max as u32)),
        _ => Err(Fault::bad_call_of(
            &format!("Random({max})"),
            cause!("said-random", "the maximum must be at least 1"),
        )),
    })
}

fn save_int(mut caller: Caller<Host>, name: u32, name_length: u32, value: i32) -> Result<()> {
    Call::run(&mut caller, |call| {
        call.work = name_length as usize;
        call.host.saves.save_int(call.memory.read(name, name_length)?, value)
    })
}

fn recover_int(mut caller: Caller<Host>, name: u32, name_length: u32) -> Result<i64> {
    note_look(&mut caller)?;
    Call::run(&mut caller, |call| {
        call.work = name_length as usize;
        Ok(call.host.saves.int(call.memory.read(name, name_length)?)?.map_or(i64::MIN, i64::from))
    })
}

fn save_tab(
    mut caller: Caller<Host>,
    name: u32,
    name_length: u32,
    values: u32,
    count: i32,
) -> Result<()> {
    Call::run(&mut caller, |call| {
        let length = tab_bytes("SaveTab", count)?;
        call.work = name_length as usize + length as usize;
        call.host
            .saves
            .save_tab(call.memory.read(name, name_length)?, call.memory.read(values, length)?)
    })
}

fn recover_tab(
    mut caller: Caller<Host>,
    name: u32,
    name_length: u32,
    out: u32,
    capacity: i32,
) -> Result<i32> {
    note_look(&mut caller)?;
    Call::run(&mut caller, |call| {
        let capacity = tab_bytes("RecoverTab", capacity)?;
        call.work = name_length as usize;
        let Some(values) = call.host.saves.tab(call.memory.read(name, name_length)?)? else {
            return Ok(-1);
        };
        let length = values.len().min(capacity as usize);
        call.memory.write(out, length as u32)?.copy_from_slice(&values[..length]);
        call.work += length;
        Ok((values.len() / 4) as i32)
    })
}

fn tab_bytes(function: &str, count: i32) -> Result<u32, Fault> {
    let count = u32::try_from(count).map_err(|_| {
        Fault::bad_call_of(function, cause!("said-length", "the length {count} is negative", count))
    })?;
    Ok(count.saturating_mul(4))
}

fn param(mut caller: Caller<Host>, name: u32, name_length: u32, default: f64) -> Result<f64> {
    Call::run(&mut caller, |call| {
        let name = call.memory.read(name, name_length)?;
        Ok(call.host.tuning.as_ref().and_then(|tuning| tuning.ask(name)).unwrap_or(default))
    })
}

fn log(mut caller: Caller<Host>, text: u32, length: u32) -> Result<()> {
    Call::run_even_if_sealed(&mut caller, |call| {
        call.work = call.host.log.write(call.memory.read(text, length)?);
        Ok(())
    })
}

fn fuel_left(mut caller: Caller<Host>) -> Result<u64> {
    Call::run(&mut caller, |_| Ok(()))?;
    let left = fuel::left(&mut caller)?;
    Ok(caller.data().bank.own_left(left))
}

fn bank_left(mut caller: Caller<Host>) -> Result<u64> {
    Call::run(&mut caller, |_| Ok(()))?;
    let left = fuel::left(&mut caller)?;
    Ok(caller.data().bank.left(left))
}

fn give_up(reason: Reason) -> impl Fn(Caller<Host>, u32, u32) -> Result<()> {
    move |mut caller, text, length| {
        Call::run_even_if_sealed(&mut caller, |call| {
            Err(Fault::new(reason, call.message(text, length)?))
        })
    }
}
