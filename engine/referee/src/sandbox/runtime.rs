//! The wasmtime engine. Whatever here affects fuel is part of the metering version.

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use wasmtime::{
    Config, Engine, Linker, OperatorCost, PoolingAllocationConfig, Store, WasmFeatures,
};

use super::{Host, calls, stack, wasi};
use crate::module::interface::{FEATURES, Imports, MAX_TABLE_ELEMENTS, signature};
use crate::{Game, HostFault};

/// Instances alive at once in a process. Each reserves address space, not memory.
const MOST_INSTANCES: u32 = 2048;

/// Which instructions compiled code may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    Native,
    Baseline,
}

/// An engine and the host calls linked to it.
pub struct Runtime {
    pub cpu: Cpu,
    pub engine: Engine,
    pub linker: Linker<Host>,
    pub imports: Imports,
}

impl Cpu {
    fn config(self) -> wasmtime::Result<Config> {
        let mut costs = OperatorCost::new();
        // These leave compiled code for the host's, even with nothing to do.
        costs.MemoryGrow = 250;
        costs.MemoryCopy = 10;
        costs.MemoryFill = 10;
        // On older CPUs a loop of these at 1 unit each would come near the backstop.
        (costs.I64DivS, costs.I64DivU, costs.I64RemS, costs.I64RemU) = (8, 8, 8, 8);
        (costs.F32Div, costs.F64Div, costs.F32Sqrt, costs.F64Sqrt) = (4, 4, 4, 4);
        let mut config = Config::new();
        config
            .wasm_features(WasmFeatures::all(), false)
            .wasm_features(FEATURES, true)
            .consume_fuel(true)
            .operator_cost(costs)
            .cranelift_nan_canonicalization(true)
            .max_wasm_stack(stack::FOR_BOTS)
            .async_stack_size(stack::SIZE)
            .native_unwind_info(false)
            .generate_address_map(false)
            .wasm_backtrace_max_frames(NonZeroUsize::new(24));
        if self == Cpu::Baseline {
            // Naming the target stops wasmtime from probing this CPU.
            config.target(&target_lexicon::HOST.to_string())?;
        }
        Ok(config)
    }

    /// An engine that reserves no address space, of which the compiler's process has little.
    pub fn compiling_engine(self) -> Result<Engine, HostFault> {
        let engine = self.config().and_then(|config| Engine::new(&config));
        engine.map_err(|error| HostFault::during("starting wasmtime", error))
    }

    fn pooling_engine(self) -> wasmtime::Result<Engine> {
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
    /// The process's runtime for this kind of code.
    pub fn shared(cpu: Cpu) -> Result<&'static Runtime, HostFault> {
        static RUNTIMES: [OnceLock<Result<Runtime, HostFault>>; 2] = [const { OnceLock::new() }; 2];
        RUNTIMES[cpu as usize].get_or_init(|| Runtime::new(cpu)).as_ref().map_err(HostFault::clone)
    }

    fn new(cpu: Cpu) -> Result<Runtime, HostFault> {
        // Where address space is rationed, instances are mapped one by one.
        let engine = cpu.pooling_engine().or_else(|_| cpu.compiling_engine())?;
        let mut linker = Linker::new(&engine);
        let mut link = || {
            calls::link(&mut linker)?;
            wasi::link(&mut linker)?;
            Game::ALL.iter().try_for_each(|game| (game.definition().link)(&mut linker))
        };
        link().map_err(|error| HostFault::during("defining the host calls", error))?;

        let mut store = Store::new(&engine, Host::unseated());
        let defined: Vec<_> = linker.iter(&mut store).collect();
        let describe = |(module, name, item): (&str, &str, wasmtime::Extern)| {
            let ty = item.into_func()?.ty(&store);
            Some(((module.to_owned(), name.to_owned()), signature(ty.params(), ty.results())))
        };
        let imports = defined.into_iter().filter_map(describe).collect();
        Ok(Runtime { cpu, engine, linker, imports })
    }
}
