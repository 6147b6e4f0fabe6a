//! Running one compiler or linker under its limits.

use std::ffi::OsStr;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use stallmanite_cause::{Cause, cause};

use super::{BuildLimits, BuilderError, confinement};

/// How much of a tool's messages is read, in bytes.
const MESSAGES: u64 = 256 << 10;

/// How LLVM, libstdc++ and Rust say that an allocation failed.
const NO_MEMORY: [&str; 4] =
    ["out of memory", "bad_alloc", "memory allocation of", "annot allocate memory"];

/// A program, with all the files that it may read besides its scratch folder.
#[derive(Clone)]
pub(crate) struct Tool {
    pub program: PathBuf,
    /// The program, its loader and its libraries.
    code: Vec<PathBuf>,
    pub reads: Vec<PathBuf>,
}

/// A run that stayed within its limits.
pub(crate) struct Ran {
    pub succeeded: bool,
    pub printed: Vec<u8>,
}

impl Tool {
    pub fn new(program: &Path, reads: Vec<PathBuf>) -> io::Result<Tool> {
        // As `ldd` does: the loader lists what it would load. A static program prints its version.
        let mut trace = Command::new(program);
        trace.arg("--version").env_clear().env("LD_TRACE_LOADED_OBJECTS", "1");
        let listed = String::from_utf8_lossy(&trace.output()?.stdout).into_owned();
        let library = |line: &str| Some(line[line.find('/')?..].rsplit_once(" (0x")?.0.into());
        let mut code: Vec<PathBuf> = listed.lines().filter_map(library).collect();
        code.extend([program.to_owned(), "/etc/ld.so.cache".into()]);
        Ok(Tool { program: program.to_owned(), code, reads })
    }

    /// Runs it in `scratch`, the one place where it may write.
    pub fn run(
        &self,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
        scratch: &Path,
        limits: BuildLimits,
    ) -> Result<Ran, BuilderError> {
        // A file, so that the limit on output holds for messages too.
        let mut messages = tempfile::tempfile()?;
        let mut command = Command::new(&self.program);
        command.args(arguments).env_clear().current_dir(scratch).stdin(Stdio::null());
        command.stdout(messages.try_clone()?).stderr(messages.try_clone()?);
        confinement::apply(&mut command, &self.code, &self.reads, scratch, limits)?;

        let (started, mut child) = (Instant::now(), command.spawn()?);
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if started.elapsed().as_secs() >= limits.wall_seconds {
                child.kill().and_then(|()| child.wait())?;
                return Err(too_long(limits.wall_seconds).into());
            }
            std::thread::sleep(Duration::from_millis(2).max(started.elapsed() / 100));
        };
        let mut printed = Vec::new();
        let is_full = messages.stream_position()? >= limits.output_mib << 20;
        messages.rewind()?;
        messages.take(MESSAGES).read_to_end(&mut printed)?;
        match overstepped(status, &String::from_utf8_lossy(&printed), is_full, limits) {
            Some(cause) => Err(cause.into()),
            None => Ok(Ran { succeeded: status.success(), printed }),
        }
    }
}

/// The limit that ended a run, if one did. Compilers exit with 1 for errors in the source, and
/// so does clang when it has caught its own crash.
fn overstepped(
    status: ExitStatus,
    printed: &str,
    is_full: bool,
    limits: BuildLimits,
) -> Option<Cause> {
    let BuildLimits { cpu_seconds, memory_mib, output_mib, .. } = limits;
    let cannot_write = printed.contains("File too large");
    Some(match status.code() {
        Some(0) => return None,
        _ if is_full || cannot_write => {
            cause!("build-output", "compiling writes more than {output_mib} MiB", output_mib)
        }
        Some(1) if !printed.contains("\nStack dump:") => return None,
        _ if confinement::ran_too_long(status) => too_long(cpu_seconds),
        _ if NO_MEMORY.iter().any(|sign| printed.contains(sign)) => {
            cause!(
                "build-memory",
                "compiling needs more than {memory_mib} MiB of memory",
                memory_mib
            )
        }
        _ => cause!(
            "build-crashed",
            "the compiler crashed: the source nests too deeply, or needs more than {memory_mib} MiB of memory",
            memory_mib
        ),
    })
}

pub(crate) fn too_long(seconds: u64) -> Cause {
    cause!("build-time", "compiling takes more than {seconds} s", seconds)
}
