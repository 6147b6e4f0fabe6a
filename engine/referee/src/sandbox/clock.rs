//! A bot's clock, which runs on fuel.

use wasmtime::{Caller, Linker, Result};

use super::Host;
use super::wasi::{ENOSYS, MODULE, store, syscall};

const NANOSECONDS_PER_TURN: u64 = 250_000_000;

pub fn link(linker: &mut Linker<Host>) -> Result<()> {
    linker
        .func_wrap(MODULE, "clock_res_get", clock_res_get)?
        .func_wrap(MODULE, "clock_time_get", clock_time_get)?
        .func_wrap(MODULE, "poll_oneoff", poll_oneoff)?;
    Ok(())
}

fn clock_res_get(caller: Caller<Host>, _clock: u32, out: u32) -> Result<i32> {
    let tick = if caller.data().metering.has_running_clock { 1 } else { NANOSECONDS_PER_TURN };
    syscall(caller, |call| store(call, out, &tick.to_le_bytes()))
}

fn clock_time_get(mut caller: Caller<Host>, _clock: u32, _precision: u64, out: u32) -> Result<i32> {
    let fuel_left = super::fuel::left(&mut caller)?;
    syscall(caller, |call| store(call, out, &now(call.host, fuel_left).to_le_bytes()))
}

/// A running clock gives a start-up the time of the turn before, so that it never goes back, and
/// never reads 0, which Go takes for a broken one.
fn now(host: &Host, fuel_left: u64) -> u64 {
    let earlier = u64::from(host.turn) * NANOSECONDS_PER_TURN;
    if !host.metering.has_running_clock {
        return earlier;
    }
    let (start, budget) = match host.start_up_budget {
        Some(budget) => (earlier, budget),
        None => (earlier + NANOSECONDS_PER_TURN, host.budget),
    };
    let used = u128::from(budget.saturating_sub(fuel_left)) * u128::from(NANOSECONDS_PER_TURN);
    start + used.div_ceil(budget.max(1).into()) as u64
}

fn poll_oneoff(caller: Caller<Host>, _: u32, _: u32, _: u32, _: u32) -> Result<i32> {
    syscall(caller, |_| Ok(ENOSYS))
}
