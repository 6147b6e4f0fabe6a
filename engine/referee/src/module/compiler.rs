//! Compiles modules in a child process, since a small module can cost minutes and gigabytes.

use std::ffi::OsString;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use stallmanite_cause::{Cause, cause};

use super::file_kind::size;
use super::rewrite::{Author, lines, profiling};
use crate::error::quoted;
use crate::metering::Metering;
use crate::sandbox::{Cpu, Target};
use crate::sys::{self, Exceeded};
use crate::{CheckError, HostFault, Limits, Refusal};

const FLAG: &str = "--internal-compile";
/// The child's exit status when its output is a refusal.
const REFUSED: i32 = 3;
const PANICKED: i32 = 101;

static THIS_PROGRAM: OnceLock<Compiler> = OnceLock::new();

/// Where modules are compiled.
#[derive(Clone, Debug)]
pub enum Compiler {
    /// In a limited child process, which calls [`run_compiler_if_asked`]: its program and first arguments.
    Child(PathBuf, Vec<OsString>),
    /// In this process, with no limit. For trusted modules only.
    InProcess,
}

/// What a child may use.
#[derive(Clone, Copy)]
pub struct Allowance {
    seconds: u64,
    memory: u64,
}

impl Allowance {
    pub const LARGEST: Allowance =
        Allowance { seconds: Limits::MAX_COMPILE_SECONDS, memory: Limits::MAX_COMPILE_MEMORY };

    /// For a script's runtime, which is ours, and must compile on the slowest machine.
    pub const RUNTIME: Allowance = Allowance { seconds: 3600, ..Allowance::LARGEST };

    pub fn of(limits: &Limits) -> Allowance {
        Allowance { seconds: limits.compile_seconds, memory: limits.compile_memory }
    }
}

impl Compiler {
    /// For a library in another program, such as Python: says how to start that library again.
    pub fn set_this_program(program: PathBuf, arguments: Vec<OsString>) {
        THIS_PROGRAM.get_or_init(|| Compiler::Child(program, arguments));
    }

    /// A child that runs the current executable, unless [another way was set](Compiler::set_this_program).
    pub fn this_program() -> Result<Compiler, HostFault> {
        if let Some(compiler) = THIS_PROGRAM.get() {
            return Ok(compiler.clone());
        }
        // Unlike the program's path, this link still works after an upgrade replaces the file.
        let link = Path::new("/proc/self/exe");
        let program = if link.exists() { Ok(link.to_owned()) } else { std::env::current_exe() };
        program
            .map(|program| Compiler::Child(program, Vec::new()))
            .map_err(|error| HostFault::during("finding this program", error))
    }

    pub(crate) fn compile(
        &self,
        bytes: &[u8],
        author: Author,
        target: Target,
        allowance: Allowance,
    ) -> Result<Vec<u8>, CheckError> {
        match self {
            Compiler::InProcess => compile(bytes, author, target),
            Compiler::Child(program, arguments) => compile_in_child(
                Command::new(program).args(arguments),
                bytes,
                author,
                target,
                allowance,
            ),
        }
    }
}

/// The native code, its table of lines, and the table's size in four bytes.
fn compile(bytes: &[u8], author: Author, target: Target) -> Result<Vec<u8>, CheckError> {
    let mut module = (target.metering.rewrite)(bytes, author)?;
    if target.profiled {
        module = profiling::instrument(&module, author)?;
    }
    let lines = lines::section(&module).unwrap_or_default();
    let compiled = target.compiling_engine(!lines.is_empty())?.precompile_module(&module);
    let mut compiled = compiled.map_err(|error| {
        let error = quoted(&format!("{error:#}"), 300);
        Refusal(Cause::verbatim(format!("the module cannot be compiled: {error}")))
    })?;
    compiled.extend([lines, &(lines.len() as u32).to_le_bytes()].concat());
    Ok(compiled)
}

/// The two parts of what [`Compiler::compile`] gives.
pub(crate) fn split(compiled: &[u8]) -> Option<(&[u8], &[u8])> {
    let (both, size) = compiled.split_last_chunk()?;
    both.split_at_checked(both.len().checked_sub(u32::from_le_bytes(*size) as usize)?)
}

fn compile_in_child(
    child: &mut Command,
    bytes: &[u8],
    author: Author,
    target: Target,
    Allowance { seconds, memory }: Allowance,
) -> Result<Vec<u8>, CheckError> {
    let fault = |cause: &dyn std::fmt::Display| HostFault::during("running the compiler", cause);
    let mut child = sys::isolate(child)
        .args([
            FLAG,
            &seconds.to_string(),
            &memory.to_string(),
            &(target.cpu == Cpu::Baseline).to_string(),
            &target.rationed.to_string(),
            &target.metering.version.to_string(),
            &(author == Author::Stallmanite).to_string(),
            &target.profiled.to_string(),
        ])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| fault(&error))?;
    // The child reads everything before it writes. If it dies first, its status says why.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(bytes));
    let output = child.wait_with_output().map_err(|error| fault(&error))?;
    let advice = cause!("compile-advice", "Split its largest functions, or build it optimised");
    let refusal = match (output.status.code(), sys::exceeded(output.status)) {
        (Some(0), _) => return Ok(output.stdout),
        (Some(REFUSED), _) => Cause::verbatim(String::from_utf8_lossy(&output.stdout)),
        (Some(PANICKED), _) => {
            cause!("compile-fails", "the module cannot be compiled. {advice}", advice)
        }
        (_, Some(Exceeded::Time)) => cause!(
            "compile-time",
            "the module takes more than {seconds} s of CPU to compile. {advice}",
            seconds,
            advice
        ),
        (_, Some(Exceeded::Memory)) => cause!(
            "compile-memory",
            "the module takes more than {memory} of memory to compile. {advice}",
            memory = size(memory),
            advice
        ),
        _ => {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(fault(&format_args!("{} {}", output.status, said.trim())).into());
        }
    };
    Err(Refusal(refusal).into())
}

/// If this process was started as a [`Compiler::Child`], does that job and exits. Call it first in
/// `main`.
pub fn run_compiler_if_asked(args: &[OsString]) {
    let args = Vec::from_iter(args.iter().skip(1).map(|arg| arg.to_string_lossy().into_owned()));
    let [flag, seconds, memory, baseline, rationed, metering, ours, profiled] = &args[..] else {
        return;
    };
    let (FLAG, Ok(seconds), Ok(memory)) = (flag.as_str(), seconds.parse(), memory.parse()) else {
        return;
    };
    let cpu = if baseline == "true" { Cpu::Baseline } else { Cpu::Native };
    let Some(metering) = metering.parse().ok().and_then(Metering::of) else { return };
    let target =
        Target { cpu, rationed: rationed == "true", metering, profiled: profiled == "true" };
    let author = if ours == "true" { Author::Stallmanite } else { Author::Stranger };
    std::process::exit(serve(author, target, Allowance { seconds, memory }).unwrap_or_else(
        |error| {
            eprintln!("{error}");
            1
        },
    ));
}

fn serve(
    author: Author,
    target: Target,
    allowance: Allowance,
) -> Result<i32, Box<dyn std::error::Error>> {
    sys::limit_this_process(allowance.seconds, allowance.memory)?;
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let (status, output) = match compile(&bytes, author, target) {
        Ok(compiled) => (0, compiled),
        Err(CheckError::Refused(refusal)) => (REFUSED, refusal.to_string().into_bytes()),
        Err(fault) => return Err(fault.into()),
    };
    let mut stdout = std::io::stdout();
    stdout.write_all(&output)?;
    stdout.flush()?;
    Ok(status)
}
