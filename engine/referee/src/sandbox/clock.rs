//! A bot's clock, which runs on fuel.

use wasmtime::{Caller, Linker, Result};

use super::wasi::{EFAULT, EINVAL, ENOSYS, MODULE, store, syscall};
use super::{Call, Host, calls, fuel};
use crate::Limits;

/// The sizes of WASI's `subscription` and `event`.
const SUBSCRIPTION: usize = 48;
const EVENT: usize = 32;
const MOST_SUBSCRIPTIONS: u32 = 1024;

/// All its times are in nanoseconds.
pub struct Clock {
    turn: u64,
    /// What has passed besides whole turns: drawn from the bank, or slept at start-up.
    extra: u64,
    /// How often the present turn has looked at it.
    pub readings: u32,
    /// Whether the present turn has slept.
    pub has_slept: bool,
}

impl Clock {
    pub fn new(limits: &Limits) -> Clock {
        Clock { turn: limits.turn_ms * 1_000_000, extra: 0, readings: 0, has_slept: false }
    }

    /// How long so much fuel takes, when a whole turn has `budget`.
    pub fn time_of(&self, fuel: u64, budget: u64) -> u64 {
        scale(fuel, self.turn, budget)
    }

    pub fn pass(&mut self, time: u64) {
        self.extra = self.extra.saturating_add(time);
    }
}

fn scale(value: u64, times: u64, over: u64) -> u64 {
    let scaled = (u128::from(value) * u128::from(times)).div_ceil(over.max(1).into());
    scaled.try_into().unwrap_or(u64::MAX)
}

pub fn link(linker: &mut Linker<Host>) -> Result<()> {
    linker
        .func_wrap(MODULE, "clock_res_get", clock_res_get)?
        .func_wrap(MODULE, "clock_time_get", clock_time_get)?
        .func_wrap(MODULE, "poll_oneoff", poll_oneoff)?;
    Ok(())
}

fn clock_res_get(caller: Caller<Host>, _clock: u32, out: u32) -> Result<i32> {
    let tick = if caller.data().metering.has_running_clock { 1 } else { caller.data().clock.turn };
    syscall(caller, |call| store(call, out, &tick.to_le_bytes()))
}

fn clock_time_get(mut caller: Caller<Host>, _clock: u32, _precision: u64, out: u32) -> Result<i32> {
    let fuel_left = fuel::left(&mut caller)?;
    syscall(caller, |call| {
        call.host.clock.readings = call.host.clock.readings.saturating_add(1);
        store(call, out, &now(call.host, fuel_left).to_le_bytes())
    })
}

/// A running clock gives a start-up the time of the turn before, so that it never goes back, and
/// never reads 0, which Go takes for a broken one.
fn now(host: &Host, fuel_left: u64) -> u64 {
    let clock = &host.clock;
    let within = match host.start_up_budget {
        _ if !host.metering.has_running_clock => 0,
        Some(budget) => clock.time_of(budget.saturating_sub(fuel_left), budget),
        None => {
            let used = (host.budget + host.bank.lent()).saturating_sub(fuel_left);
            clock.turn + clock.time_of(used, host.budget)
        }
    };
    (u64::from(host.turn) * clock.turn + within).saturating_add(clock.extra)
}

/// Sleeping spends the turn as working would, but takes no real time. At start-up it is free. The
/// modules of 0.2.0 and before could not sleep, and must replay as they played.
fn poll_oneoff(
    mut caller: Caller<Host>,
    subscriptions: u32,
    events: u32,
    count: u32,
    count_at: u32,
) -> Result<i32> {
    if caller.data().files.is_none() {
        return syscall(caller, |_| Ok(ENOSYS));
    }
    let (fuel_left, mut slept) = (fuel::left(&mut caller)?, 0);
    let errno = Call::run(&mut caller, |call| {
        if !(1..=MOST_SUBSCRIPTIONS).contains(&count) {
            return Ok(EINVAL);
        }
        let mut poll = || {
            let given = call.memory.read(subscriptions, count * SUBSCRIPTION as u32)?;
            let (wait, ready) = first_ready(given.as_chunks().0, now(call.host, fuel_left));
            call.work = given.len() + ready.len();
            store(call, events, &ready)?;
            store(call, count_at, &((ready.len() / EVENT) as u32).to_le_bytes())
                .inspect(|_| slept = wait)
        };
        Ok(poll().unwrap_or(EFAULT))
    })?;
    let host = caller.data_mut();
    if host.start_up_budget.is_some() {
        host.clock.pass(slept);
    } else if slept > 0 {
        host.clock.has_slept = true;
        // A reading is rounded up, so the next could otherwise be a nanosecond short.
        let price = scale(slept.saturating_add(1), host.budget, host.clock.turn);
        calls::bill(&mut caller, price)?;
    }
    Ok(errno)
}

/// How long it is until the first subscription is due, and the events of those that are due then.
/// A file never has to be waited for.
fn first_ready(subscriptions: &[[u8; SUBSCRIPTION]], now: u64) -> (u64, Vec<u8>) {
    let wait_for = |subscription: &[u8; SUBSCRIPTION]| {
        let timeout = u64::from_le_bytes(std::array::from_fn(|at| subscription[24 + at]));
        let (is_clock, is_absolute) = (subscription[8] == 0, subscription[40] & 1 == 1);
        if is_clock { timeout.saturating_sub(if is_absolute { now } else { 0 }) } else { 0 }
    };
    let wait = subscriptions.iter().map(wait_for).min().unwrap_or(0);
    let event = |subscription: &[u8; SUBSCRIPTION]| {
        let mut event = [0; EVENT];
        event[..8].copy_from_slice(&subscription[..8]);
        event[10] = subscription[8];
        event
    };
    (wait, subscriptions.iter().filter(|it| wait_for(it) == wait).flat_map(event).collect())
}
