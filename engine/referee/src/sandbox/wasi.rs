//! Enough of WASI preview 1 for stock toolchains to link, print and seed their hash tables.

use stallmanite_cause::cause;
use wasmtime::{Caller, FuncType, Linker, Result, Val, ValType};

use super::fault::Fault;
use super::{Call, Host, clock, files};
use crate::Reason;

pub const MODULE: &str = "wasi_snapshot_preview1";

pub const SUCCESS: i32 = 0;
pub const EBADF: i32 = 8;
pub const EFAULT: i32 = 21;
pub const EINVAL: i32 = 28;
pub const ENOSYS: i32 = 52;

/// As on Linux.
pub const MOST_BUFFERS: u32 = 1024;

/// The functions that answer `ENOSYS`, with their parameters: `i` is an i32, `I` an i64.
const UNSUPPORTED: &[(&str, &str)] = &[
    ("fd_allocate", "iII"),
    ("fd_fdstat_set_rights", "iII"),
    ("path_link", "iiiiiii"),
    ("path_symlink", "iiiii"),
    ("proc_raise", "i"),
    ("sched_yield", ""),
    ("sock_accept", "iii"),
    ("sock_recv", "iiiiii"),
    ("sock_send", "iiiii"),
    ("sock_shutdown", "ii"),
];

pub fn link(linker: &mut Linker<Host>) -> Result<()> {
    clock::link(linker)?;
    files::link(linker)?;
    linker
        .func_wrap(MODULE, "fd_write", fd_write)?
        .func_wrap(MODULE, "fd_fdstat_get", fd_fdstat_get)?
        .func_wrap(MODULE, "args_get", answer(SUCCESS))?
        .func_wrap(MODULE, "environ_get", answer(SUCCESS))?
        .func_wrap(MODULE, "args_sizes_get", no_strings)?
        .func_wrap(MODULE, "environ_sizes_get", no_strings)?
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
pub fn syscall(
    mut caller: Caller<Host>,
    body: impl FnOnce(&mut Call) -> Result<i32, Fault>,
) -> Result<i32> {
    Call::run(&mut caller, |call| Ok(body(call).unwrap_or(EFAULT)))
}

pub fn store(call: &mut Call, at: u32, bytes: &[u8]) -> Result<i32, Fault> {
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
    if files::has(caller.data(), fd) {
        return files::fd_write(caller, fd, buffers, count, written_at);
    }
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
    if files::has(caller.data(), fd) {
        return files::fd_fdstat_get(caller, fd, out);
    }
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
            cause!(
                "said-exit-status",
                "it called exit({status}); return from IaMain instead",
                status
            ),
        ))
    })
}
