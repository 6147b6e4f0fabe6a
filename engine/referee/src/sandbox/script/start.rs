//! Compiling a script, and bringing an instance to its first turn.

use std::cell::RefCell;
use std::rc::Rc;

use stallmanite_cause::cause;
use stallmanite_scripts::fields;
use wasmtime::{Val, WasmParams, WasmResults};

use super::Script;
use super::image::{Image, forget_pages};
use crate::module::rewrite::export;
use crate::sandbox::fault::Fault;
use crate::sandbox::files::FileSystem;
use crate::sandbox::runner::{Runner, Stop};
use crate::sandbox::{Host, fuel, log::Log};
use crate::{HostFault, Limits, Reason, Stream};

/// What compiling may use for each byte of source, besides a start-up's limits. A table of numbers
/// is the dearest kind of source.
const COMPILING_FUEL_PER_BYTE: u64 = 40_000;
const COMPILING_MEMORY_PER_BYTE: usize = 500;

/// How a script gets to its first turn.
pub enum Start {
    /// Its start-up asked nothing of the host, so it is the same in every game.
    Restore { image: Image, files: Option<FileSystem>, printed: Vec<u8> },
    /// It runs each time, from this bytecode.
    Run(Vec<u8>),
    /// It cannot even be compiled, for want of fuel, stack or memory.
    Fail(Fault),
}

impl Start {
    pub fn size(&self) -> usize {
        match self {
            Start::Restore { image, files, .. } => {
                image.size() + files.as_ref().map_or(0, FileSystem::scratch_bytes)
            }
            Start::Run(program) => program.len(),
            Start::Fail(_) => 0,
        }
    }
}

impl<'a> Runner<'a> {
    pub(in crate::sandbox) fn start_script(&mut self, script: &Script) -> Result<(), Stop> {
        let start = match &self.start {
            Some(start) => start.clone(),
            None => script.start(self.setup, || self.prepare(script))?,
        };
        self.start = Some(start.clone());
        match &*start {
            Start::Restore { image, files, printed } => {
                let memory = self.instantiate()?;
                image.restore(memory, &mut self.store).map_err(Stop::host)?;
                self.host().files.clone_from(files);
                if !printed.is_empty() {
                    self.host().log.write(printed);
                }
            }
            Start::Run(program) if self.bot.has_folder() => self.run_on_account(program)?,
            Start::Run(program) => self.run_program(program)?,
            Start::Fail(fault) => return Err(fault.clone().into()),
        }
        let salt = self.host().wasi_random.draw() as u32 | 1 << 31;
        self.refuel(Limits::SCRIPT_START_UP_FUEL)?;
        self.call("script_seed", salt)
    }

    fn prepare(&self, script: &Script) -> Result<Start, HostFault> {
        // Compiling leaves megabytes of garbage, so it has an instance to itself.
        let sources = script.source.sources(self.setup.library.sources());
        let bytes = if self.bot.has_folder() { sources.len() } else { 0 };
        let limits = Limits {
            memory: self.limits.memory + bytes * COMPILING_MEMORY_PER_BYTE,
            script_start_up: self.limits.script_start_up + bytes as u64 * COMPILING_FUEL_PER_BYTE,
            ..self.limits
        };
        let program = match self.apart_within(&limits).compile(&sources) {
            Ok(program) => program,
            Err(Stop::Bot(crash)) => return Ok(Start::Fail(crash.fault)),
            Err(Stop::Host(fault)) => return Err(fault),
        };
        match self.apart().rehearse(&program) {
            Ok(start) => Ok(start),
            Err(Stop::Bot(_)) => Ok(Start::Run(program)),
            Err(Stop::Host(fault)) => Err(fault),
        }
    }

    /// Another runner of the same bot, with no game: only `log` and its files work.
    fn apart(&self) -> Runner<'a> {
        self.apart_within(&self.limits)
    }

    fn apart_within(&self, limits: &Limits) -> Runner<'a> {
        let view = Rc::new(RefCell::new(Vec::new()));
        let mut host = Host::new(0, limits, |name| Stream::new(0, name), view, true);
        host.sealed = true;
        // With one byte more, what is printed again in a game is cut there as it would have been.
        host.log = Log::new(&Limits { log_per_turn: limits.log_per_turn + 1, ..*limits }, true);
        let mut runner = Runner::new(self.bot, self.setup, host);
        runner.limits = *limits;
        runner
    }

    fn compile(&mut self, sources: &[u8]) -> Result<Vec<u8>, Stop> {
        let game = format!("{}/{}", self.setup.abi.name, self.setup.game);
        let input = [&fields::join([game.as_bytes()])[..], sources].concat();
        self.begin()?;
        let input = self.hand_over(&input)?;
        let reply = self.call("script_compile", input)?;
        Ok(self.reply(reply)?.to_vec())
    }

    fn run_program(&mut self, program: &[u8]) -> Result<(), Stop> {
        self.begin()?;
        let view = self.hand_over(&self.setup.opening_view)?;
        self.call::<_, ()>("script_settings", view)?;
        let program = self.hand_over(program)?;
        self.call("script_start", program)
    }

    fn run_on_account(&mut self, program: &[u8]) -> Result<(), Stop> {
        self.host().restarts.begin();
        let ran = self.run_program(program);
        let left = match &ran {
            Err(Stop::Bot(crash)) if crash.fault.reason == Reason::OutOfFuel => 0,
            _ => fuel::left(&mut self.store).unwrap_or(0),
        };
        let budget = self.limits.script_start_up_fuel();
        self.host().restarts.end(budget, left);
        ran
    }

    fn rehearse(&mut self, program: &[u8]) -> Result<Start, Stop> {
        self.run_program(program)?;
        let mut pristine = self.apart();
        let untouched = pristine.instantiate()?;
        let live = self.live()?;
        let stack_top = live.first_stack_pointer.unwrap_or(0) as usize;
        let image =
            Image::of(live.memory.data(&self.store), untouched.data(&pristine.store), stack_top);
        let used = live.memory;
        forget_pages(used, &mut self.store);
        forget_pages(untouched, &mut pristine.store);
        Ok(Start::Restore {
            image,
            files: self.host().files.take(),
            printed: self.host().log.take_text(),
        })
    }

    /// Makes an instance, with a start-up's fuel.
    fn begin(&mut self) -> Result<(), Stop> {
        self.instantiate()?;
        self.refuel(self.limits.script_start_up_fuel())
    }

    /// Copies `bytes` into the instance, and returns their address and length.
    fn hand_over(&mut self, bytes: &[u8]) -> Result<(u32, u32), Stop> {
        let memory = self.live()?.memory;
        let length = bytes.len() as u32;
        let at: u32 = self.call("script_allocate", length)?;
        memory
            .write(&mut self.store, at as usize, bytes)
            .map_err(|error| Stop::host(error.into()))?;
        Ok((at, length))
    }

    /// Calls one of the runtime's exports, on the fuel that is left.
    pub(super) fn call<P: WasmParams, R: WasmResults>(
        &mut self,
        name: &str,
        parameters: P,
    ) -> Result<R, Stop> {
        let instance = self.live()?.instance;
        let function = instance.get_typed_func(&mut self.store, name).map_err(Stop::host)?;
        self.set_global(export::STACK, self.limits.stack as i32)?;
        function.call(&mut self.store, parameters).map_err(|error| self.explain(error))
    }

    pub(super) fn set_global(&mut self, name: &str, value: i32) -> Result<(), Stop> {
        let instance = self.live()?.instance;
        let global = instance.get_global(&mut self.store, name);
        let global = global.ok_or_else(|| HostFault(format!("a runtime has no {name}")))?;
        global.set(&mut self.store, Val::I32(value)).map_err(Stop::host)
    }

    /// The bytes whose address and length are at `at`.
    pub(super) fn reply(&self, at: u32) -> Result<&[u8], Stop> {
        let memory = self.live()?.memory.data(&self.store);
        let word = |at: usize| Some(u32::from_le_bytes(*memory.get(at..)?.first_chunk()?) as usize);
        let reply = || memory.get(word(at as usize)?..)?.get(..word(at as usize + 4)?);
        reply().ok_or_else(|| {
            Fault::new(Reason::Trap, cause!("said-damaged", "it damaged its runtime's memory"))
                .into()
        })
    }
}
