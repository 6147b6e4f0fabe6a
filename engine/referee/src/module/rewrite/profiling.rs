//! A second pass, which makes a module of the present metering tell the host where its fuel goes.
//!
//! What it adds is not metered, so the game is the same. A bot's module reports as each function
//! is entered and left. A script's runtime reports at the first loop head after its interpreter's
//! present frame has changed, which is as the next of the script's instructions is fetched.

use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, EntityType, Function, GlobalSection, GlobalType,
    ImportSection, MemArg, Module, ValType,
};
use wasmparser::{
    CustomSectionReader, FunctionBody, GlobalSectionReader, ImportSectionReader, Operator, Parser,
    Validator,
};

use super::{Author, FEATURES};
use crate::HostFault;

/// The import, which takes what happened and the fuel left.
pub const MODULE: &str = "stallmanite_profile";
pub const REPORT: &str = "report";
/// What happened, unless it is the index of a function that has been entered.
pub const RETURNED: i32 = -1;
/// Its answer has the address of the word to watch in its high half, and that word in the low.
pub const FRAME_CHANGED: i32 = -2;

struct Pass {
    author: Author,
    /// The import's index, and its type, which is that of the rewrite's entries.
    report: u32,
    report_type: u32,
    /// The rewrite's last global, which the new one follows.
    fuel: u32,
    /// How many of its own the module has, but for the two entries.
    functions: u32,
}

pub fn instrument(module: &[u8], author: Author) -> Result<Vec<u8>, HostFault> {
    let fault = |error: &dyn std::fmt::Display| HostFault::during("preparing a profile", error);
    let types =
        Validator::new_with_features(FEATURES).validate_all(module).map_err(|it| fault(&it))?;
    let types = types.as_ref();
    let report = types.core_imports().into_iter().flatten().count() as u32;
    let of = |function| types.core_function_at(function);
    let entry = of(types.function_count() - 1);
    let report_type = (0..types.core_type_count_in_module())
        .rfind(|&ty| types.core_type_at_in_module(ty) == entry);
    let mut pass = Pass {
        author,
        report,
        report_type: report_type.unwrap_or_default(),
        fuel: types.global_count() - 1,
        functions: types.function_count() - 2 - report,
    };
    let mut out = Module::new();
    pass.parse_core_module(&mut out, Parser::new(0), module).map_err(|it| fault(&it))?;
    Ok(out.finish())
}

impl Pass {
    fn report(&self, function: &mut Function, what: i32) {
        function.instructions().i32_const(what).global_get(self.fuel).call(self.report).drop();
    }

    /// At a loop head, nothing is owed.
    fn watch_frame(&self, function: &mut Function) {
        let (watch, word) = (self.fuel + 1, MemArg { offset: 0, align: 2, memory_index: 0 });
        let mut code = function.instructions();
        code.global_get(watch).i64_const(32).i64_shr_u().i32_wrap_i64().i32_load(word);
        code.global_get(watch).i32_wrap_i64().i32_ne().if_(BlockType::Empty);
        code.i32_const(FRAME_CHANGED)
            .global_get(self.fuel)
            .call(self.report)
            .global_set(watch)
            .end();
    }
}

impl Reencode for Pass {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32, Error> {
        Ok(function + u32::from(function >= self.report))
    }

    fn parse_import_section(
        &mut self,
        out: &mut ImportSection,
        imports: ImportSectionReader,
    ) -> Result<(), Error> {
        utils::parse_import_section(self, out, imports)?;
        out.import(MODULE, REPORT, EntityType::Function(self.report_type));
        Ok(())
    }

    /// The word at address 0 is not 1, so the first loop head reports.
    fn parse_global_section(
        &mut self,
        out: &mut GlobalSection,
        globals: GlobalSectionReader,
    ) -> Result<(), Error> {
        utils::parse_global_section(self, out, globals)?;
        let watch = GlobalType { val_type: ValType::I64, mutable: true, shared: false };
        out.global(watch, &ConstExpr::i64_const(1));
        Ok(())
    }

    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: CustomSectionReader,
    ) -> Result<(), Error> {
        Ok(())
    }

    fn parse_function_body(
        &mut self,
        code: &mut CodeSection,
        body: FunctionBody,
    ) -> Result<(), Error> {
        if code.len() >= self.functions {
            return utils::parse_function_body(self, code, body);
        }
        let (mut function, is_bot) =
            (self.new_function_with_parsed_locals(&body)?, self.author == Author::Stranger);
        if is_bot {
            self.report(&mut function, (self.report + code.len()) as i32);
        }
        for operator in body.get_operators_reader()? {
            let operator = operator?;
            let is_loop = matches!(operator, Operator::Loop { .. });
            if is_bot && matches!(operator, Operator::Return) {
                self.report(&mut function, RETURNED);
            }
            function.instruction(&self.instruction(operator)?);
            if is_loop && !is_bot {
                self.watch_frame(&mut function);
            }
        }
        code.function(&function);
        Ok(())
    }
}
