//! The wasmtime engine. Whatever here affects fuel is part of the metering version.

use std::num::NonZeroUsize;
use std::sync::{Arc, OnceLock};

use wasmtime::{Config, Engine, Linker, Module, PoolingAllocationConfig, Store, WasmFeatures};

use super::{Code, Host, assemblyscript, calls, profiler, stack, wasi};
use crate::HostFault;
use crate::metering::Metering;
use crate::module::cache::MemoryCache;
use crate::module::compiler::split;
use crate::module::interface::{FEATURES, Imports, MAX_TABLE_ELEMENTS, signature};

/// Instances alive at once in a process. Each reserves address space, not memory.
const MOST_INSTANCES: u32 = 2048;
/// Where address space is rationed, the bytes that a memory can grow by before it is moved.
const RATIONED_GROWTH: u64 = 16 << 20;

/// Which instructions compiled code may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    Native,
    Baseline,
}

/// What code is compiled for. All but the metering changes a game's speed and nothing else.
#[derive(Clone, Copy)]
pub struct Target {
    pub metering: &'static Metering,
    pub cpu: Cpu,
    /// Whether address space is short, so that code checks its addresses itself, where it would
    /// otherwise have 4 GiB of guard pages for each bot.
    pub rationed: bool,
    /// Whether it tells a profiler where its fuel goes.
    pub profiled: bool,
}

/// An import module, through which some kind of game talks to its modules.
#[derive(Debug)]
pub struct Abi {
    /// What scripts' runtimes and messages call it.
    pub name: &'static str,
    pub module: &'static str,
    /// Defines its host calls.
    pub link: fn(&mut Linker<Host>) -> wasmtime::Result<()>,
}

impl PartialEq for Abi {
    fn eq(&self, other: &Abi) -> bool {
        self.module == other.module
    }
}

impl Eq for Abi {}

/// An engine and the host calls linked to it.
pub struct Runtime {
    pub abis: &'static [&'static Abi],
    pub target: Target,
    pub engine: Engine,
    pub linker: Linker<Host>,
    pub imports: Imports,
    /// Every referee of the process shares them, since each takes tens of megabytes.
    pub script_runtimes: MemoryCache<Arc<Code>>,
}

impl Target {
    fn config(self) -> wasmtime::Result<Config> {
        let mut config = Config::new();
        config
            .wasm_features(WasmFeatures::all(), false)
            .wasm_features(FEATURES, true)
            .consume_fuel(!self.metering.counts_itself)
            .operator_cost((self.metering.operator_costs)())
            .cranelift_nan_canonicalization(!self.metering.makes_nans_exact)
            .max_wasm_stack(stack::FOR_BOTS)
            .async_stack_size(stack::SIZE)
            // Windows cannot do without it.
            .native_unwind_info(cfg!(windows))
            .generate_address_map(false)
            .wasm_backtrace_max_frames(NonZeroUsize::new(24));
        if self.rationed {
            config
                .memory_reservation(0)
                .memory_reservation_for_growth(RATIONED_GROWTH)
                .memory_guard_size(64 << 10);
        }
        if self.cpu == Cpu::Baseline {
            // Naming the target stops wasmtime from probing this CPU.
            config.target(&target_lexicon::HOST.to_string())?;
        }
        Ok(config)
    }

    /// An engine that reserves no address space, of which the compiler's process has little.
    pub fn compiling_engine(self, has_lines: bool) -> Result<Engine, HostFault> {
        let engine =
            self.config().and_then(|mut it| Engine::new(it.generate_address_map(has_lines)));
        engine.map_err(|error| HostFault::during("starting wasmtime", error))
    }

    fn pooling_engine(self) -> wasmtime::Result<Engine> {
        // Elsewhere, a pool saves nothing, and Windows would charge all of it to the page file.
        if cfg!(not(target_os = "linux")) {
            return Engine::new(&self.config()?);
        }
        let mut pool = PoolingAllocationConfig::new();
        pool.total_core_instances(MOST_INSTANCES)
            .total_memories(MOST_INSTANCES)
            .total_tables(MOST_INSTANCES)
            .table_elements(MAX_TABLE_ELEMENTS)
            .max_core_instance_size(256 << 20)
            .table_keep_resident(64 << 10);
        if PoolingAllocationConfig::is_pagemap_scan_available() {
            // Only the pages that a bot wrote are reset, so the next game takes no page faults.
            pool.pagemap_scan(wasmtime::Enabled::Auto).linear_memory_keep_resident(1 << 20);
        }
        Engine::new(self.config()?.allocation_strategy(pool))
    }
}

impl Runtime {
    /// The process's runtime for this kind of code. `abis` must be the same in every call.
    pub fn shared(
        cpu: Cpu,
        metering: &'static Metering,
        abis: &'static [&'static Abi],
    ) -> Result<&'static Runtime, HostFault> {
        type ByCpu = [OnceLock<Result<Runtime, HostFault>>; 2];
        static RUNTIMES: [ByCpu; Metering::CURRENT.version as usize + 1] =
            [const { [const { OnceLock::new() }; 2] }; _];
        let runtime = &RUNTIMES[metering.version as usize][cpu as usize];
        runtime.get_or_init(|| Runtime::new(cpu, metering, abis)).as_ref().map_err(HostFault::clone)
    }

    fn new(
        cpu: Cpu,
        metering: &'static Metering,
        abis: &'static [&'static Abi],
    ) -> Result<Runtime, HostFault> {
        // Where address space is rationed, instances are mapped one by one.
        let [ample, rationed] =
            [false, true].map(|rationed| Target { metering, cpu, rationed, profiled: false });
        let (target, engine) = match ample.pooling_engine() {
            Ok(engine) => (ample, engine),
            Err(_) => (rationed, rationed.compiling_engine(false)?),
        };
        let mut linker = Linker::new(&engine);
        let mut link = || {
            calls::link(&mut linker)?;
            wasi::link(&mut linker)?;
            assemblyscript::link(&mut linker)?;
            abis.iter().try_for_each(|abi| (abi.link)(&mut linker))
        };
        link().map_err(|error| HostFault::during("defining the host calls", error))?;

        let mut store = Store::new(&engine, Host::unseated());
        let defined: Vec<_> = linker.iter(&mut store).collect();
        let describe = |(module, name, item): (&str, &str, wasmtime::Extern)| {
            let ty = item.into_func()?.ty(&store);
            Some(((module.to_owned(), name.to_owned()), signature(ty.params(), ty.results())))
        };
        let imports = defined.into_iter().filter_map(describe).collect();
        // It comes after the list of what a bot may import.
        profiler::link(&mut linker)
            .map_err(|error| HostFault::during("defining the host calls", error))?;
        Ok(Runtime {
            abis,
            target,
            engine,
            linker,
            imports,
            script_runtimes: MemoryCache::default(),
        })
    }

    /// Loads what this program's compiler made, straight or through a [`DiskCache`].
    ///
    /// [`DiskCache`]: crate::module::cache::DiskCache
    pub fn link(&self, compiled: &[u8]) -> Result<Arc<Code>, HostFault> {
        let (compiled, lines) =
            split(compiled).ok_or_else(|| HostFault("a compiled bot is cut off".into()))?;
        // SAFETY: the bytes come from this program's compiler, straight or through a folder that
        // only this user can write, where a checksum guards them.
        let module = unsafe { Module::deserialize(&self.engine, compiled) };
        let module = module.and_then(|module| self.linker.instantiate_pre(&module));
        let module = module.map_err(|error| HostFault::during("loading a bot", error))?;
        Ok(Arc::new(Code { module, lines: lines.to_vec() }))
    }
}
