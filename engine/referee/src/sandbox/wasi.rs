//! Enough of WASI preview 1 for stock toolchains to link, print and seed their hash tables.

use wasmtime::{Caller, FuncType, Linker, Result, Val, ValType};

use super::fault::Fault;
use super::{Call, Host};
use crate::Reason;

const MODULE: &str = "wasi_snapshot_preview1";

const SUCCESS: i32 = 0;
const EBADF: i32 = 8;
const EFAULT: i32 = 21;
const EINVAL: i32 = 28;
const ENOSYS: i32 = 52;

const NANOSECONDS_PER_TURN: u64 = 250_000_000;
/// As on Linux.
const MOST_BUFFERS: u32 = 1024;

/// The functions that answer `ENOSYS`, with their parameters: `i` is an i32, `I` an i64.
const UNSUPPORTED: &[(&str, &str)] = &[
    ("fd_advise", "iIIi"),
    ("fd_allocate", "iII"),
    ("fd_close", "i"),
    ("fd_datasync", "i"),
    ("fd_fdstat_set_flags", "ii"),
    ("fd_fdstat_set_rights", "iII"),
    ("fd_filestat_get", "ii"),
    ("fd_filestat_set_size", "iI"),
    ("fd_filestat_set_times", "iIIi"),
    ("fd_pread", "iiiIi"),
    ("fd_prestat_dir_name", "iii"),
    ("fd_pwrite", "iiiIi"),
    ("fd_read", "iiii"),
    ("fd_readdir", "iiiIi"),
    ("fd_renumber", "ii"),
    ("fd_seek", "iIii"),
    ("fd_sync", "i"),
    ("fd_tell", "ii"),
    ("path_create_directory", "iii"),
    ("path_filestat_get", "iiiii"),
    ("path_filestat_set_times", "iiiiIIi"),
    ("path_link", "iiiiiii"),
    ("path_open", "iiiiiIIii"),
    ("path_readlink", "iiiiii"),
    ("path_remove_directory", "iii"),
    ("path_rename", "iiiiii"),
    ("path_symlink", "iiiii"),
    ("path_unlink_file", "iii"),
    ("poll_oneoff", "iiii"),
    ("proc_raise", "i"),
    ("sched_yield", ""),
    ("sock_accept", "iii"),
    ("sock_recv", "iiiiii"),
    ("sock_send", "iiiii"),
    ("sock_shutdown", "ii"),
];

pub fn link(linker: &mut Linker<Host>) -> Result<()> {
    linker
        .func_wrap(MODULE, "fd_write", fd_write)?
        .func_wrap(MODULE, "fd_fdstat_get", fd_fdstat_get)?
        // EBADF ends libc's search for open folders; any other error makes it exit.
        .func_wrap(MODULE, "fd_prestat_get", answer(EBADF))?
        .func_wrap(MODULE, "args_get", answer(SUCCESS))?
        .func_wrap(MODULE, "environ_get", answer(SUCCESS))?
        .func_wrap(MODULE, "args_sizes_get", no_strings)?
        .func_wrap(MODULE, "environ_sizes_get", no_strings)?
        .func_wrap(MODULE, "clock_res_get", clock_res_get)?
        .func_wrap(MODULE, "clock_time_get", clock_time_get)?
        .func_wrap(MODULE, "random_get", random_get)?
        .func_wrap(MODULE, "proc_exit", proc_exit)?;
    for (name, params) in UNSUPPORTED {
        let params =
            params.chars().map(|kind| if kind == 'I' { ValType::I64 } else { ValType::I32 });
        let ty = FuncType::new(linker.engine(), params, [ValType::I32]);
        linker.func_new(MODULE, name, ty, |mut caller, _, results| {
            results[0] = Val::I32(Call::run(&mut caller, |_| Ok(ENOSYS))?);
            Ok(())
        })?;
    }
    Ok(())
}

/// WASI reports a bad pointer to its caller, where the SDK's calls lose the turn.
fn syscall(
    mut caller: Caller<Host>,
    body: impl FnOnce(&mut Call) -> Result<i32, Fault>,
) -> Result<i32> {
    Call::run(&mut caller, |call| Ok(body(call).unwrap_or(EFAULT)))
}

fn store(call: &mut Call, at: u32, bytes: &[u8]) -> Result<i32, Fault> {
    call.memory.write(at, bytes.len() as u32)?.copy_from_slice(bytes);
    Ok(SUCCESS)
}

fn answer(errno: i32) -> impl Fn(Caller<Host>, u32, u32) -> Result<i32> {
    move |caller, _, _| syscall(caller, |_| Ok(errno))
}

fn fd_write(
    caller: Caller<Host>,
    fd: u32,
    buffers: u32,
    count: u32,
    written_at: u32,
) -> Result<i32> {
    syscall(caller, |call| {
        if !matches!(fd, 1 | 2) {
            return Ok(EBADF);
        }
        if count > MOST_BUFFERS {
            return Ok(EINVAL);
        }
        call.work = 32 * count as usize;
        let mut written = 0u32;
        for &[a, b, c, d, e, f, g, h] in call.memory.read(buffers, 8 * count)?.as_chunks().0 {
            let length = u32::from_le_bytes([e, f, g, h]);
            call.work +=
                call.host.log.write(call.memory.read(u32::from_le_bytes([a, b, c, d]), length)?);
            written = written.saturating_add(length);
        }
        // What was cut counts as written, or libc would try it again for ever.
        store(call, written_at, &written.to_le_bytes())
    })
}

fn fd_fdstat_get(caller: Caller<Host>, fd: u32, out: u32) -> Result<i32> {
    // To libc, a character device that cannot seek is a terminal, so it flushes each line.
    const CHARACTER_DEVICE: u8 = 2;
    const MAY_WRITE: u8 = 1 << 6;
    let mut stat = [0; 24];
    (stat[0], stat[8]) = (CHARACTER_DEVICE, MAY_WRITE);
    syscall(caller, |call| if matches!(fd, 1 | 2) { store(call, out, &stat) } else { Ok(EBADF) })
}

fn no_strings(caller: Caller<Host>, count_at: u32, size_at: u32) -> Result<i32> {
    syscall(caller, |call| {
        store(call, count_at, &[0; 4]).and_then(|_| store(call, size_at, &[0; 4]))
    })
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

fn random_get(mut caller: Caller<Host>, out: u32, length: u32) -> Result<i32> {
    // Memory is the only other bound on the length, so the fuel is checked before the work.
    if u64::from(length) > super::fuel::left(&mut caller)? {
        return Err(Fault::out_of_fuel().into());
    }
    syscall(caller, |call| {
        for chunk in call.memory.write(out, length)?.chunks_mut(8) {
            chunk.copy_from_slice(&call.host.wasi_random.draw().to_le_bytes()[..chunk.len()]);
        }
        call.work = 4 * length as usize;
        Ok(SUCCESS)
    })
}

fn proc_exit(mut caller: Caller<Host>, status: i32) -> Result<()> {
    Call::run(&mut caller, |_| {
        Err(Fault::new(
            Reason::Exit,
            format!("it called exit({status}); return from IaMain instead"),
        ))
    })
}
