//! The one pass that makes a module's limits independent of the machine.
//!
//! - Wasmtime checks fuel at function entries and loop heads only, so an empty `loop` follows each
//!   call. Without it, a deep stack of returning functions runs unmetered.
//! - The native stack's depth differs by build and CPU, so a counter in a new global stands in for
//!   it. A function subtracts its slots on entry and passes the rest to each callee, which leaves
//!   nothing to undo on return.
//! - The start function and `_initialize` become one export, so instantiating runs no bot code.
//!
//! Functions keep their indices, and so their names in backtraces.

use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, Encode, ExportKind, ExportSection, Function, GlobalType,
    InstructionSink, Module, RawSection, SectionId, ValType,
};
use wasmparser::{
    BinaryReader, ExternalKind, FuncToValidate, FuncValidatorAllocations, FunctionBody, Operator,
    Parser, Payload, ValidPayload, Validator, ValidatorResources,
};

use super::interface::{FEATURES, no_main};
use crate::Refusal;

/// The exports of a rewritten module. Both functions take the stack slots they may use.
pub mod export {
    pub const MEMORY: &str = "memory";
    pub const START_UP: &str = "start_up";
    pub const TURN: &str = "turn";
    /// Negative once the slots have run out.
    pub const STACK: &str = "stack";
    /// Where C, C++ and Rust compilers keep the top of the stack they have in memory.
    pub const STACK_POINTER: &str = "stack_pointer";
    /// How the other exports of a script's runtime begin. They are kept as they are.
    pub const SCRIPT: &str = "script_";
}

/// The most native stack that one slot can stand for, in bytes. The compiler may keep any computed
/// value alive, which is why a function's length counts towards its slots.
pub const BYTES_PER_SLOT: usize = 128;
const SLOTS_PER_CALL: u32 = 64;
const OPERATORS_PER_SLOT: u32 = 16;
/// A function that calls no other and is no larger than this goes uncounted.
const FREE_LEAF_SLOTS: u32 = 1024;

/// Whose code a module is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Stranger,
    /// A script's runtime, whose functions do little between a call and their return. It goes
    /// without the checks after calls, which slow an interpreter most. Its fuel counts the same.
    Stallmanite,
}

/// What the pass reads from a module before it writes one.
#[derive(Default)]
struct Survey<'a> {
    sections: Vec<(u8, &'a [u8])>,
    names: Option<&'a [u8]>,
    bodies: Vec<(FuncToValidate<ValidatorResources>, FunctionBody<'a>)>,
    types: u32,
    functions: u32,
    globals: u32,
    has_stack_pointer: bool,
    start: Option<u32>,
    initialize: Option<u32>,
    main: Option<u32>,
    for_scripts: Vec<(&'a str, u32)>,
}

/// Validates the whole module, and returns the one to compile in its place.
pub fn rewrite(bytes: &[u8], author: Author) -> Result<Vec<u8>, Refusal> {
    let mut survey = Survey::of(bytes)?;
    let main = survey.main.ok_or_else(|| no_main(&[]))?;
    let (stack, imported) = (survey.globals, survey.functions - survey.bodies.len() as u32);

    let mut code = CodeSection::new();
    let mut allocations = FuncValidatorAllocations::default();
    for (function, body) in std::mem::take(&mut survey.bodies) {
        code.raw(&meter(function, &body, author, imported, stack, &mut allocations)?);
    }
    code.function(&entry(stack, [survey.start, survey.initialize]));
    code.function(&entry(stack, [Some(main), None]));

    let mut exports = ExportSection::new();
    exports.export(export::MEMORY, ExportKind::Memory, 0);
    exports.export(export::START_UP, ExportKind::Func, survey.functions);
    exports.export(export::TURN, ExportKind::Func, survey.functions + 1);
    exports.export(export::STACK, ExportKind::Global, stack);
    for &(name, function) in &survey.for_scripts {
        exports.export(name, ExportKind::Func, function);
    }
    if survey.has_stack_pointer {
        exports.export(export::STACK_POINTER, ExportKind::Global, 0);
    }

    let (mut entry_types, mut counter) = (Vec::new(), Vec::new());
    survey.types.encode(&mut entry_types);
    survey.types.encode(&mut entry_types);
    GlobalType { val_type: ValType::I32, mutable: true, shared: false }.encode(&mut counter);
    ConstExpr::i32_const(0).encode(&mut counter);
    const TAKES_SLOTS: &[u8] = &[0x60, 1, 0x7f, 0];

    let mut module = Module::new();
    survey.copy(&mut module, SectionId::Type, 1, TAKES_SLOTS)?;
    survey.copy(&mut module, SectionId::Import, 0, &[])?;
    survey.copy(&mut module, SectionId::Function, 2, &entry_types)?;
    survey.copy(&mut module, SectionId::Table, 0, &[])?;
    survey.copy(&mut module, SectionId::Memory, 0, &[])?;
    survey.copy(&mut module, SectionId::Global, 1, &counter)?;
    module.section(&exports);
    survey.copy(&mut module, SectionId::Element, 0, &[])?;
    module.section(&code);
    survey.copy(&mut module, SectionId::Data, 0, &[])?;
    if let Some(data) = survey.names {
        module.section(&RawSection { id: SectionId::Custom.into(), data });
    }
    Ok(module.finish())
}

impl<'a> Survey<'a> {
    fn of(bytes: &'a [u8]) -> Result<Survey<'a>, Refusal> {
        let mut survey = Survey::default();
        let mut validator = Validator::new_with_features(FEATURES);
        for payload in Parser::new(0).parse_all(bytes) {
            let payload = payload?;
            match validator.payload(&payload)? {
                ValidPayload::Func(function, body) => survey.bodies.push((function, body)),
                ValidPayload::End(types) => {
                    let types = types.as_ref();
                    survey.types = types.core_type_count_in_module();
                    survey.functions = types.function_count();
                    survey.globals = types.global_count();
                    survey.has_stack_pointer = survey.globals > 0 && {
                        let first = types.global_at(0);
                        first.mutable && first.content_type == wasmparser::ValType::I32
                    };
                }
                _ => {}
            }
            // The code section's range is only a claim until its bodies have been read.
            let contents =
                payload.as_section().and_then(|(id, range)| Some((id, bytes.get(range)?)));
            match payload {
                Payload::StartSection { func, .. } => survey.start = Some(func),
                Payload::CustomSection(section) if section.name() == "name" => {
                    survey.names = contents.map(|(_, data)| data);
                }
                Payload::CustomSection(_) => {}
                Payload::ExportSection(exports) => {
                    for export in exports {
                        let export = export?;
                        match (export.kind, export.name) {
                            (ExternalKind::Func, "IaMain") => survey.main = Some(export.index),
                            (ExternalKind::Func, "_initialize") => {
                                survey.initialize = Some(export.index)
                            }
                            (ExternalKind::Func, name) if name.starts_with(export::SCRIPT) => {
                                survey.for_scripts.push((name, export.index))
                            }
                            _ => {}
                        }
                    }
                }
                _ => survey.sections.extend(contents),
            }
        }
        Ok(survey)
    }

    /// Copies a section, empty if the module has none, with `count` encoded `items` appended.
    fn copy(
        &self,
        module: &mut Module,
        id: SectionId,
        count: u32,
        items: &[u8],
    ) -> Result<(), Refusal> {
        let id = u8::from(id);
        let original = self
            .sections
            .iter()
            .find(|section| section.0 == id)
            .map_or(&[0][..], |section| section.1);
        let mut reader = BinaryReader::new(original, 0);
        let mut data = Vec::new();
        (reader.read_var_u32()? + count).encode(&mut data);
        data.extend_from_slice(&original[reader.current_position()..]);
        data.extend_from_slice(items);
        module.section(&RawSection { id, data: &data });
        Ok(())
    }
}

/// A function that gives each of `callees` the slots in its parameter.
fn entry(stack: u32, callees: [Option<u32>; 2]) -> Function {
    let mut function = Function::new([]);
    for callee in callees.into_iter().flatten() {
        function.instructions().local_get(0).global_set(stack).call(callee);
    }
    function.instructions().end();
    function
}

/// Validates one function, and returns its body with the stack counter and the fuel checks.
fn meter(
    function: FuncToValidate<ValidatorResources>,
    body: &FunctionBody,
    author: Author,
    imported: u32,
    stack: u32,
    allocations: &mut FuncValidatorAllocations,
) -> Result<Vec<u8>, Refusal> {
    let (bytes, origin) = (body.as_bytes(), body.range().start);
    let mut validator = function.into_validator(std::mem::take(allocations));
    let mut reader = body.get_binary_reader();
    let local_groups = reader.clone().read_var_u32()?;
    let first_group = body.get_locals_reader()?.original_position() - origin;
    validator.read_locals(&mut reader)?;
    let first_operator = reader.original_position() - origin;
    let slots_left = validator.len_locals();

    let mut metered = Vec::with_capacity(bytes.len());
    let (mut operators, mut height, mut is_leaf) = (0, 0, true);
    reader.set_features(FEATURES);
    let mut reader = wasmparser::OperatorsReader::new(reader);
    while !reader.eof() {
        let (operator, offset) = reader.read_with_offset()?;
        validator.op(offset, &operator)?;
        operators += 1;
        height = height.max(validator.operand_stack_height());
        let encoded = &bytes[offset - origin..reader.original_position() - origin];
        let enters_bot_code = match operator {
            Operator::Call { function_index } => function_index >= imported,
            operator => matches!(operator, Operator::CallIndirect { .. }),
        };
        if enters_bot_code {
            is_leaf = false;
            InstructionSink::new(&mut metered).local_get(slots_left).global_set(stack);
            metered.extend_from_slice(encoded);
            if author == Author::Stranger {
                InstructionSink::new(&mut metered).loop_(BlockType::Empty).end();
            }
        } else {
            metered.extend_from_slice(encoded);
        }
    }
    reader.finish()?;
    *allocations = validator.into_allocations();

    let slots =
        (SLOTS_PER_CALL + slots_left + operators / OPERATORS_PER_SLOT).saturating_add(height);
    if is_leaf && slots <= FREE_LEAF_SLOTS {
        return Ok(bytes.to_vec());
    }
    let mut out = Vec::with_capacity(metered.len() + first_operator + 32);
    (local_groups + 1).encode(&mut out);
    out.extend_from_slice(&bytes[first_group..first_operator]);
    1u32.encode(&mut out);
    ValType::I32.encode(&mut out);
    InstructionSink::new(&mut out)
        .global_get(stack)
        .i32_const(slots.min(i32::MAX as u32) as i32)
        .i32_sub()
        .local_tee(slots_left)
        .i32_const(0)
        .i32_lt_s()
        .if_(BlockType::Empty)
        .i32_const(-1)
        .global_set(stack)
        .unreachable()
        .end();
    out.extend_from_slice(&metered);
    Ok(out)
}

#[cfg(test)]
mod tests;
