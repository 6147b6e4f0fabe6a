//! The one pass that makes a module's limits independent of the machine, in each metering's version.
//!
//! - Fuel is checked often enough that no code runs long without it.
//! - The native stack's depth differs by build and CPU, so a counter in a new global stands in for
//!   it. A function subtracts its slots on entry and passes the rest to each callee, which leaves
//!   nothing to undo on return.
//! - The start function and `_initialize` become one export, so instantiating runs no bot code.
//!
//! Functions keep their indices, and so their names in backtraces.

pub mod first;
pub mod lines;
mod nans;
mod outline;
pub mod profiling;
pub mod second;
pub mod third;

use wasm_encoder::{
    CodeSection, ConstExpr, Encode, ExportKind, ExportSection, GlobalType, Module, RawSection,
    SectionId, ValType,
};
use wasmparser::{
    BinaryReader, ExternalKind, FuncToValidate, FunctionBody, Parser, Payload, ValidPayload,
    Validator, ValidatorResources,
};

use super::interface::{FEATURES, no_main};
use crate::Refusal;

/// The exports of a rewritten module. Both functions take the stack slots they may use. From
/// metering 2 they also take the fuel, and return what is left of it.
pub mod export {
    pub const MEMORY: &str = "memory";
    pub const START_UP: &str = "start_up";
    pub const TURN: &str = "turn";
    /// The slots left, or what caused an `unreachable` trap.
    pub const STACK: &str = "stack";
    /// The fuel left, from metering 2.
    pub const FUEL: &str = "fuel";
    /// Where C, C++ and Rust compilers keep the top of the stack they have in memory.
    pub const STACK_POINTER: &str = "stack_pointer";
    /// How the other exports of a script's runtime begin. They are kept as they are.
    pub const SCRIPT: &str = "script_";
}

/// What [`export::STACK`] holds once the slots have run out.
pub const OUT_OF_STACK: i32 = -1;
/// From metering 2, what it holds at an `unreachable` of the bot's own. Any other is for lack of fuel.
pub const ABORTED: i32 = -2;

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
    /// without the checks on returning, which slow an interpreter most. Its fuel counts the same.
    Stallmanite,
}

/// What the pass reads from a module before it writes one.
#[derive(Default)]
struct Survey<'a> {
    sections: Vec<(u8, &'a [u8])>,
    names: Option<&'a [u8]>,
    bodies: Vec<(FuncToValidate<ValidatorResources>, FunctionBody<'a>)>,
    code_start: usize,
    types: u32,
    functions: u32,
    globals: u32,
    has_stack_pointer: bool,
    start: Option<u32>,
    initialize: Option<u32>,
    main: Option<u32>,
    for_scripts: Vec<(&'a str, u32)>,
}

/// What a metering's pass has made.
struct Rewritten {
    /// Every body, then those of the two entries.
    code: CodeSection,
    /// Encoded, to follow the module's own. The first is the entries'.
    types: Vec<Vec<u8>>,
    /// Each has its export's name.
    globals: &'static [(&'static str, ValType)],
}

fn slots(locals: u32, operators: u32, height: u32) -> u32 {
    (SLOTS_PER_CALL + locals + operators / OPERATORS_PER_SLOT).saturating_add(height)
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
                Payload::CodeSectionStart { range, .. } => survey.code_start = range.start,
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

    fn main(&self) -> Result<u32, Refusal> {
        self.main.ok_or_else(|| no_main(&[]))
    }

    fn assemble(&self, Rewritten { code, types, globals }: Rewritten) -> Result<Vec<u8>, Refusal> {
        let mut exports = ExportSection::new();
        exports.export(export::MEMORY, ExportKind::Memory, 0);
        exports.export(export::START_UP, ExportKind::Func, self.functions);
        exports.export(export::TURN, ExportKind::Func, self.functions + 1);
        let mut counters = Vec::new();
        for (index, &(name, val_type)) in (self.globals..).zip(globals) {
            exports.export(name, ExportKind::Global, index);
            GlobalType { val_type, mutable: true, shared: false }.encode(&mut counters);
            match val_type {
                ValType::I64 => ConstExpr::i64_const(0).encode(&mut counters),
                _ => ConstExpr::i32_const(0).encode(&mut counters),
            }
        }
        for &(name, function) in &self.for_scripts {
            exports.export(name, ExportKind::Func, function);
        }
        if self.has_stack_pointer {
            exports.export(export::STACK_POINTER, ExportKind::Global, 0);
        }
        let mut entry_types = Vec::new();
        self.types.encode(&mut entry_types);
        self.types.encode(&mut entry_types);

        let mut module = Module::new();
        self.copy(&mut module, SectionId::Type, types.len() as u32, &types.concat())?;
        self.copy(&mut module, SectionId::Import, 0, &[])?;
        self.copy(&mut module, SectionId::Function, 2, &entry_types)?;
        self.copy(&mut module, SectionId::Table, 0, &[])?;
        self.copy(&mut module, SectionId::Memory, 0, &[])?;
        self.copy(&mut module, SectionId::Global, globals.len() as u32, &counters)?;
        module.section(&exports);
        self.copy(&mut module, SectionId::Element, 0, &[])?;
        module.section(&code);
        self.copy(&mut module, SectionId::Data, 0, &[])?;
        if let Some(data) = self.names {
            module.section(&RawSection { id: SectionId::Custom.into(), data });
        }
        Ok(module.finish())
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

#[cfg(test)]
mod tests;
