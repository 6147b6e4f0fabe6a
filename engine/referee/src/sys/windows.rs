use std::fs::{self, Metadata};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;
use std::{env, io, ptr};

use windows_sys::Win32::Foundation::{
    ERROR_NOT_ENOUGH_QUOTA, FILETIME, STATUS_QUOTA_EXCEEDED, STATUS_STACK_BUFFER_OVERRUN,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_PROCESS_MEMORY,
    JOB_OBJECT_LIMIT_PROCESS_TIME, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::SystemInformation::GetTickCount64;
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, GetCurrentProcess, GetCurrentThread, GetThreadTimes,
};

use super::Exceeded;

/// Windows counts time in these.
const UNITS_PER_SECOND: u64 = 10_000_000;

pub type Tick = u64;

#[inline]
pub fn tick() -> Tick {
    // SAFETY: it takes nothing.
    unsafe { GetTickCount64() }
}

pub fn cpu_time() -> Duration {
    let mut times = [FILETIME::default(); 4];
    let [created, ended, kernel, user] = &mut times;
    // SAFETY: it writes only those four.
    unsafe { GetThreadTimes(GetCurrentThread(), created, ended, kernel, user) };
    let units =
        |time: &FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos(100 * (units(kernel) + units(user)))
}

/// A folder in a user's profile is closed to others already.
pub fn private_folder(dir: &Path) -> Option<PathBuf> {
    fs::create_dir_all(dir).ok()?;
    dir.canonicalize().ok()
}

pub fn is_ours(_: &Metadata) -> bool {
    true
}

/// Python cannot start without `SYSTEMROOT`.
pub fn isolate(child: &mut Command) -> &mut Command {
    let root = env::var_os("SYSTEMROOT").map(|folder| ("SYSTEMROOT", folder));
    child.env_clear().envs(root).creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW)
}

pub fn limit_this_process(seconds: u64, memory: u64) -> io::Result<()> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_PROCESS_TIME | JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    limits.BasicLimitInformation.PerProcessUserTimeLimit = (seconds * UNITS_PER_SECOND) as i64;
    limits.ProcessMemoryLimit = memory as usize;
    let (given, size) = (ptr::from_ref(&limits).cast(), size_of_val(&limits) as u32);
    // SAFETY: the limits are of the kind and size that are named. The job lasts as long as the process.
    let is_done = unsafe {
        let job = CreateJobObjectW(ptr::null(), ptr::null());
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, given, size) != 0
            && AssignProcessToJobObject(job, GetCurrentProcess()) != 0
    };
    if is_done { Ok(()) } else { Err(io::Error::last_os_error()) }
}

pub fn exceeded(status: ExitStatus) -> Option<Exceeded> {
    match status.code()? {
        code if code == ERROR_NOT_ENOUGH_QUOTA as i32 || code == STATUS_QUOTA_EXCEEDED => {
            Some(Exceeded::Time)
        }
        // This is how Rust aborts.
        STATUS_STACK_BUFFER_OVERRUN => Some(Exceeded::Memory),
        _ => None,
    }
}

/// # Safety
///
/// It does nothing.
pub unsafe fn forget_pages(_: &mut [u8]) {}
