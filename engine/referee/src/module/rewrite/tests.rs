//! A rewritten module computes what the original does, for the same fuel under each metering,
//! on modules that wasm-smith makes up.
//! `FUZZ_FACTOR=100` runs that many times the cases.

use std::convert::Infallible;

use arbitrary::Unstructured;
use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{Function, FunctionSection, InstructionSink, MemArg, TypeSection};
use wasmparser::types::Types;
use wasmtime::{Engine, Instance, Store, Trap, Val};

use super::*;
use crate::metering::Metering;
use crate::sandbox::{Cpu, Target, on_bot_stack};
use crate::{Limits, Stream};

fn made_up(seed: u64) -> Vec<u8> {
    let config = wasm_smith::Config {
        min_types: 2,
        min_funcs: 3,
        max_funcs: 12,
        min_globals: 2,
        max_globals: 6,
        min_memories: 1,
        max_memory32_bytes: 1 << 18,
        max_table_elements: 100,
        max_imports: 0,
        max_data_segments: 3,
        max_element_segments: 3,
        disallow_traps: !seed.is_multiple_of(4),
        bulk_memory_enabled: false,
        reference_types_enabled: false,
        exceptions_enabled: false,
        gc_enabled: false,
        memory64_enabled: false,
        simd_enabled: false,
        relaxed_simd_enabled: false,
        tail_call_enabled: false,
        threads_enabled: false,
        ..Default::default()
    };
    let mut draws = Stream::new(seed, "module");
    let entropy: Vec<u8> = (0..2000).flat_map(|_| draws.draw().to_le_bytes()).collect();
    let mut module = wasm_smith::Module::new(config, &mut Unstructured::new(&entropy)).unwrap();
    module.ensure_termination(2000).unwrap();
    module.to_bytes()
}

/// Turns any module into a bot whose `IaMain` calls each function, and writes to memory what it
/// returned and what the globals then hold.
struct IntoBot(Types);

type Done = Result<(), Error<Infallible>>;

impl IntoBot {
    fn main(&self) -> Function {
        use wasmparser::ValType::{F32, I32, I64};
        let types = self.0.as_ref();
        let mut main = Function::new([(1, ValType::I64)]);
        let mut code = main.instructions();
        let mut offset = 0;
        let mut record = |code: &mut InstructionSink, ty| {
            match ty {
                I32 => code.i64_extend_i32_u(),
                I64 => code,
                F32 => code.i32_reinterpret_f32().i64_extend_i32_u(),
                _ => code.i64_reinterpret_f64(),
            };
            code.local_set(0).i32_const(0).local_get(0).i64_store(MemArg {
                offset,
                align: 0,
                memory_index: 0,
            });
            offset += 8;
        };
        for index in 0..types.function_count() {
            let function = types[types.core_function_at(index)].unwrap_func();
            for &param in function.params() {
                match param {
                    I32 => code.i32_const(3),
                    I64 => code.i64_const(-5),
                    F32 => code.f32_const(1.5.into()),
                    _ => code.f64_const(0.25.into()),
                };
            }
            code.call(index);
            function.results().iter().rev().for_each(|&ty| record(&mut code, ty));
            for global in 0..types.global_count() {
                record(code.global_get(global), types.global_at(global).content_type);
            }
        }
        code.end();
        main
    }
}

impl Reencode for IntoBot {
    type Error = Infallible;

    fn memory_type(
        &mut self,
        _: wasmparser::MemoryType,
    ) -> Result<wasm_encoder::MemoryType, Error> {
        Ok(wasm_encoder::MemoryType {
            minimum: 4,
            maximum: Some(6),
            memory64: false,
            shared: false,
            page_size_log2: None,
        })
    }

    fn parse_type_section(
        &mut self,
        out: &mut TypeSection,
        section: wasmparser::TypeSectionReader,
    ) -> Done {
        utils::parse_type_section(self, out, section)?;
        out.ty().function([], []);
        Ok(())
    }

    fn parse_function_section(
        &mut self,
        out: &mut FunctionSection,
        section: wasmparser::FunctionSectionReader,
    ) -> Done {
        utils::parse_function_section(self, out, section)?;
        out.function(self.0.as_ref().core_type_count_in_module());
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        out: &mut CodeSection,
        section: wasmparser::CodeSectionReader,
    ) -> Done {
        utils::parse_code_section(self, out, section)?;
        out.function(&self.main());
        Ok(())
    }
}

fn into_bot(bytes: &[u8]) -> Vec<u8> {
    let types = Validator::new().validate_all(bytes).unwrap();
    let mut exports = ExportSection::new();
    exports.export("memory", ExportKind::Memory, 0);
    exports.export("IaMain", ExportKind::Func, types.as_ref().function_count());
    let mut extended = Module::new();
    IntoBot(types).parse_core_module(&mut extended, Parser::new(0), bytes).unwrap();

    let (extended, mut bot) = (extended.finish(), Module::new());
    for (id, range) in
        Parser::new(0).parse_all(&extended).filter_map(|payload| payload.unwrap().as_section())
    {
        if id != u8::from(SectionId::Export) {
            bot.section(&RawSection { id, data: &extended[range] });
        }
        if id == u8::from(SectionId::Global) {
            bot.section(&exports);
        }
    }
    bot.finish()
}

/// The trap, if any, and the memory after one turn.
type End = (Option<Trap>, Vec<u8>);

/// How a turn ends, and the fuel that it used if it returned. `None` if the module does not start.
fn run(engine: &Engine, bytes: &[u8], metering: Option<&Metering>) -> Option<(End, Option<i64>)> {
    const FUEL: i64 = 1 << 60;
    let rewritten = metering.map(|metering| (metering.rewrite)(bytes, Author::Stranger).unwrap());
    let module = wasmtime::Module::new(engine, rewritten.as_deref().unwrap_or(bytes)).unwrap();
    let mut store = Store::new(engine, ());
    let counts_itself = store.set_fuel(u64::MAX).is_err();
    let instance = Instance::new(&mut store, &module, &[]).ok()?;
    let limits = [Val::I32(Limits::MAX_STACK as i32), Val::I64(FUEL)];
    let mut call = |name| -> wasmtime::Result<i64> {
        let function = instance.get_func(&mut store, name).unwrap();
        let limits = &limits[..function.ty(&store).params().len()];
        if counts_itself {
            let mut left = [Val::I64(0)];
            function.call(&mut store, limits, &mut left)?;
            return Ok(FUEL - left[0].unwrap_i64());
        }
        store.set_fuel(FUEL as u64)?;
        function.call(&mut store, limits, &mut [])?;
        Ok(FUEL - store.get_fuel()? as i64)
    };
    let result = if metering.is_some() {
        call(export::START_UP).ok()?;
        call(export::TURN)
    } else {
        call("IaMain")
    };
    let used = result.as_ref().ok().copied();
    let trap = result.err().map(|error| error.downcast().unwrap());
    let memory = instance.get_memory(&mut store, "memory").unwrap().data(&store).to_vec();
    Some(((trap, memory), used))
}

#[test]
fn a_rewritten_module_computes_what_the_original_does_for_the_same_fuel_in_each_metering() {
    let [first, second] = [1, 2].map(|version| Metering::of(version).unwrap());
    let [counting, plain] = [first, second].map(|metering| {
        Target { metering, cpu: Cpu::Native, rationed: false, profiled: false }
            .compiling_engine(false)
            .unwrap()
    });
    let cases = 80 * std::env::var("FUZZ_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    let (mut returned, mut trapped) = (0, 0);
    for seed in 0..cases {
        let original = into_bot(&made_up(seed));
        let ways = [(&counting, None), (&counting, Some(first)), (&plain, Some(second))];
        let runs = on_bot_stack(|| ways.map(|(engine, way)| run(engine, &original, way)));
        let [expected, old, new] = runs.unwrap();
        let fuel = |run: &Option<(End, _)>| run.as_ref().map(|run| run.1);
        assert_eq!(fuel(&old), fuel(&new), "seed {seed}");
        let [expected, old, new] = [expected, old, new].map(|run| run.map(|run| run.0));
        assert!(expected == old && expected == new, "seed {seed}");
        returned += u64::from(matches!(new, Some((None, _))));
        trapped += u64::from(matches!(new, Some((Some(_), _))));
    }
    assert!(returned > cases / 8 && trapped > cases / 20, "{returned} returned, {trapped} trapped");
}
