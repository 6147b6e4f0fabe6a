use std::fs::{self, DirBuilder, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use rustix::process::{Resource, Rlimit, Signal, geteuid, getrlimit, setrlimit};
pub use rustix::time::Timespec as Tick;
use rustix::time::{ClockId, clock_gettime};

use super::Exceeded;

/// A clock that is cheap to read, since it moves only now and then.
#[inline]
pub fn tick() -> Tick {
    #[cfg(target_os = "linux")]
    return clock_gettime(ClockId::MonotonicCoarse);
    #[cfg(not(target_os = "linux"))]
    {
        let now = clock_gettime(ClockId::Monotonic);
        Tick { tv_nsec: now.tv_nsec >> 22, ..now }
    }
}

/// What the calling thread has used.
pub fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// Makes a folder that only this user can open, and gives its real path.
pub fn private_folder(dir: &Path) -> Option<PathBuf> {
    DirBuilder::new().recursive(true).mode(0o700).create(dir).ok()?;
    let dir = dir.canonicalize().ok()?;
    fs::metadata(&dir).ok().filter(|it| it.uid() == geteuid().as_raw())?;
    fs::set_permissions(&dir, Permissions::from_mode(0o700)).ok()?;
    Some(dir)
}

/// Whether only this user can have written a file.
pub fn is_ours(file: &Metadata) -> bool {
    file.uid() == geteuid().as_raw() && file.mode() & 0o022 == 0
}

/// Gives a child no variables. Out of the terminal's group, Ctrl-C cannot look like its fault.
pub fn isolate(child: &mut Command) -> &mut Command {
    child.env_clear().process_group(0)
}

/// Limits this process. On Linux, it also ends with the thread that waits for it.
pub fn limit_this_process(seconds: u64, memory: u64) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    lower(Resource::Core, 0)?;
    lower(Resource::Cpu, seconds)?;
    // macOS refuses to limit the address space.
    if cfg!(target_os = "macos") { Ok(()) } else { lower(Resource::As, memory) }
}

/// Lowers the soft limit only: at the hard CPU limit the signal is SIGKILL, which names no cause.
fn lower(resource: Resource, limit: u64) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    let current = Some(maximum.map_or(limit, |maximum| maximum.min(limit)));
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}

pub fn exceeded(status: ExitStatus) -> Option<Exceeded> {
    match Signal::from_named_raw(status.signal()?)? {
        Signal::XCPU => Some(Exceeded::Time),
        Signal::ABORT => Some(Exceeded::Memory),
        _ => None,
    }
}

/// Has the pages of a mapping go back to how they were first mapped, where the system can.
///
/// # Safety
///
/// `bytes` is a whole memory of wasmtime's.
pub unsafe fn forget_pages(bytes: &mut [u8]) {
    #[cfg(target_os = "linux")]
    // SAFETY: the caller's promise.
    unsafe {
        rustix::mm::madvise(
            bytes.as_mut_ptr().cast(),
            bytes.len(),
            rustix::mm::Advice::LinuxDontNeed,
        )
        .ok()
    };
    let _ = bytes;
}
