//! A rewritten module computes what the original does, for the same fuel under each metering,
//! on modules that wasm-smith makes up.
//! `FUZZ_FACTOR=100` runs that many times the cases.

use std::convert::Infallible;
use std::sync::LazyLock;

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
        simd_enabled: seed % 2 == 1,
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
        use wasmparser::ValType::{F32, I32, I64, V128};
        let types = self.0.as_ref();
        let mut main = Function::new([(1, ValType::I64), (1, ValType::V128)]);
        let mut code = main.instructions();
        let mut offset = 0;
        let mut record = |code: &mut InstructionSink, ty| {
            match ty {
                I32 => code.i64_extend_i32_u(),
                I64 => code,
                V128 => code
                    .local_tee(1)
                    .i64x2_extract_lane(0)
                    .local_get(1)
                    .i64x2_extract_lane(1)
                    .i64_const(3)
                    .i64_mul()
                    .i64_add(),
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
                    V128 => code.v128_const(-7 << 40),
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
fn run(
    engine: &Engine,
    bytes: &[u8],
    metering: Option<(&Metering, Author)>,
) -> Option<(End, Option<i64>)> {
    const FUEL: i64 = 1 << 60;
    let rewritten = metering.map(|(metering, author)| (metering.rewrite)(bytes, author).unwrap());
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

/// Runs a bot as it is, where wasmtime makes its NaNs exact, and then as each metering rewrites it.
fn each_way(original: &[u8]) -> [Option<(End, Option<i64>)>; 5] {
    static ENGINES: LazyLock<[Engine; 3]> = LazyLock::new(|| {
        let target = |version| Target {
            metering: Metering::of(version).unwrap(),
            cpu: Cpu::Native,
            rationed: false,
            profiled: false,
        };
        [1, 2, 3].map(|version| target(version).compiling_engine(false).unwrap())
    });
    let (bot, runtime) = (Some(Author::Stranger), Some(Author::Stallmanite));
    let way = |(version, author): (u32, Option<Author>)| {
        run(&ENGINES[version as usize - 1], original, Metering::of(version).zip(author))
    };
    on_bot_stack(|| [(1, None), (1, bot), (2, bot), (3, bot), (3, runtime)].map(way)).unwrap()
}

fn cases(usual: u64) -> u64 {
    usual * std::env::var("FUZZ_FACTOR").map_or(1, |factor| factor.parse().unwrap())
}

#[test]
fn a_rewritten_module_computes_what_the_original_does_for_the_same_fuel_in_each_metering() {
    let (cases, mut returned, mut trapped) = (cases(80), 0, 0);
    for seed in 0..cases {
        let runs = each_way(&into_bot(&made_up(seed)));
        let [_, first, second, third, _] = runs.each_ref().map(|run| run.as_ref().map(|run| run.1));
        // Metering 1 never had a price for vectors.
        assert!(second == third && (first == second || seed % 2 == 1), "seed {seed}");
        let [expected, others @ ..] = runs.map(|run| run.map(|run| run.0));
        assert!(others.iter().all(|end| *end == expected), "seed {seed}");
        returned += u64::from(matches!(expected, Some((None, _))));
        trapped += u64::from(matches!(expected, Some((Some(_), _))));
    }
    assert!(returned > cases / 8 && trapped > cases / 20, "{returned} returned, {trapped} trapped");
}

/// A loop of arithmetic on locals, many of which are NaNs with odd bits, in one of four shapes.
fn loop_of_nans(seed: u64) -> Vec<u8> {
    let mut draws = Stream::new(seed, "nans");
    let mut pick = |among: &[&'static str]| among[draws.below(among.len() as u32) as usize];
    let (shape, ty) =
        [("f32", "f32"), ("f64", "f64"), ("f32x4", "v128"), ("f64x2", "v128")][seed as usize % 4];
    let other = if ty == "v128" { pick(&["f32x4", "f64x2"]) } else { shape };
    let mut body = String::new();
    for _ in 0..1 + seed / 4 % 5 {
        let [to, a, b, c] = [(); 4].map(|()| pick(&["0", "1", "2", "3"]));
        let [inner, outer] = [(); 2].map(|()| pick(&["add", "sub", "mul", "div", "min"]));
        let sum = format!("({shape}.{inner} (local.get {a}) (local.get {b}))");
        body += &match pick(&["sum", "sum", "sum", "tee", "neg", "copy", "store", "leave", "again"]) {
            "sum" => format!("(local.set {to} ({other}.{outer} {sum} (local.get {c})))"),
            "tee" => format!("(local.set {to} ({shape}.{outer} (local.tee {c} {sum}) (local.get {c})))"),
            "neg" => format!("(local.set {to} ({shape}.neg {sum}))"),
            "copy" => format!("(local.set {to} (local.get {a}))"),
            "store" => format!("({ty}.store offset=128 (local.get $n) (local.get {a}))"),
            "leave" => "(br_if 1 (i32.eq (local.get $n) (i32.const 16)))".into(),
            _ => "(br_if 0 (i32.eq (local.tee $n (i32.sub (local.get $n) (i32.const 16))) (i32.const 48)))".into(),
        };
    }
    let each = |line: &str| {
        String::from_iter(
            (0..4).map(|n| line.replace('#', &n.to_string()).replace('@', &(16 * n).to_string())),
        )
    };
    let (load, store) = (
        each(&format!("(local.set # ({ty}.load (i32.const @)))")),
        each(&format!("({ty}.store offset=512 (i32.const @) (local.get #))")),
    );
    let data = String::from_iter((0..8).map(|_| {
        pick(&[
            r"\00\00\00\00\00\00\00\00",
            r"\01\00\80\ff\01\00\f4\ff",
            r"\00\00\80\7f\00\00\f0\7f",
        ])
    }));
    let text = format!(
        r#"(module (memory (export "memory") 1) (data (i32.const 0) "{data}")
           (func (export "IaMain") (local {ty} {ty} {ty} {ty}) (local $n i32) {load} (local.set $n (i32.const 160))
             (block (loop {body} (br_if 0 (i32.gt_s (local.tee $n (i32.sub (local.get $n) (i32.const 16))) (i32.const 80)))))
             {store}))"#
    );
    wat::parse_str(text).unwrap()
}

#[test]
fn nans_are_as_if_every_instruction_had_made_its_own_exact() {
    for seed in 0..cases(300) {
        let [expected, others @ ..] = each_way(&loop_of_nans(seed)).map(|run| run.unwrap().0);
        assert!(expected.0.is_none() && others.iter().all(|end| *end == expected), "seed {seed}");
    }
}
