//! Checks what a module imports, exports and starts with. Its code is left to the compiler's
//! process, where time and memory are limited.

use std::collections::HashMap;

use wasmparser::types::{EntityType, Types, TypesRef};
use wasmparser::{BinaryReaderError, Parser, ValidPayload, Validator, WasmFeatures};

use super::file_kind::{cut_off, size};
use crate::error::quoted;
use crate::{Game, Limits, Refusal};

/// The WebAssembly that bots may use. What it leaves out costs little fuel and much time, or
/// differs between CPUs.
pub const FEATURES: WasmFeatures = WasmFeatures::LIME1.difference(WasmFeatures::GC_TYPES);
pub const MAX_TABLE_ELEMENTS: usize = 100_000;

/// The type of each function that the host offers, by module and name.
pub type Imports = HashMap<(String, String), String>;

pub fn check(bytes: &[u8], game: Game, limits: &Limits, offered: &Imports) -> Result<(), Refusal> {
    let types = declarations(bytes)?;
    let types = types.as_ref();
    check_exports(types)?;
    for (module, name, entity) in types.core_imports().into_iter().flatten() {
        check_import(module, name, function_type(types, entity), game, offered)?;
    }
    check_memory(types.memory_at(0).initial, limits)?;
    if types.table_count() > 0 && types.table_at(0).initial > MAX_TABLE_ELEMENTS as u64 {
        let elements = types.table_at(0).initial;
        return Err(Refusal(format!(
            "the module's table has {elements} elements, and the limit is {MAX_TABLE_ELEMENTS}"
        )));
    }
    Ok(())
}

pub fn check_memory(initial_pages: u64, limits: &Limits) -> Result<(), Refusal> {
    let (initial, limit) = (initial_pages << 16, limits.memory as u64);
    if initial <= limit {
        return Ok(());
    }
    let (initial, limit) = (size(initial), size(limit));
    Err(Refusal(format!(
        "the module starts with {initial} of memory, and the limit is {limit}. Shrink its global \
         arrays or its stack"
    )))
}

fn declarations(bytes: &[u8]) -> Result<Types, Refusal> {
    let mut validator = Validator::new_with_features(FEATURES);
    for payload in Parser::new(0).parse_all(bytes) {
        if let ValidPayload::End(types) = validator.payload(&payload?)? {
            return Ok(types);
        }
    }
    Err(cut_off())
}

impl From<BinaryReaderError> for Refusal {
    fn from(error: BinaryReaderError) -> Refusal {
        let (cause, offset) = (quoted(error.message(), 200), error.offset());
        let has = |words: &[&str]| words.iter().any(|word| cause.contains(word));
        if has(&["unexpected end-of-file", "code section is absent", "inconsistent lengths"]) {
            cut_off()
        } else if has(&[
            "not enabled",
            "must be enabled",
            "support",
            "proposal",
            "feature",
            "multiple",
        ]) {
            Refusal(format!(
                "the module uses a WebAssembly feature that bots may not ({cause}, at byte \
                 {offset}). Build it with the default target features, as `stallmanite build` does"
            ))
        } else {
            Refusal(format!(
                "the module is not valid WebAssembly ({cause}, at byte {offset}). Build it again"
            ))
        }
    }
}

fn check_exports(types: TypesRef) -> Result<(), Refusal> {
    let exports: HashMap<_, _> = types.core_exports().into_iter().flatten().collect();
    let declare = "declare `extern \"C\" void IaMain()` in C++, or use the SDK's `bot!` in Rust, \
                   and build with `stallmanite build`";
    if !exports.contains_key("IaMain") {
        let hint = if exports.contains_key("_start") || exports.contains_key("main") {
            "A main function is not enough: "
        } else if exports.contains_key("_Z6IaMainv") {
            "Its IaMain lacks extern \"C\": "
        } else {
            "To make a bot, "
        };
        return Err(Refusal(format!("the module does not export IaMain. {hint}{declare}")));
    }
    for name in ["IaMain", "_initialize"] {
        if let Some(&entity) = exports.get(name)
            && function_type(types, entity) != Some(signature::<&str>([], []))
        {
            return Err(Refusal(format!(
                "{name} must be a function with no parameters and no result"
            )));
        }
    }
    match exports.get("memory") {
        Some(EntityType::Memory(_)) => Ok(()),
        _ => Err(Refusal("the module does not export its memory under the name \"memory\"".into())),
    }
}

fn check_import(
    module: &str,
    name: &str,
    asked: Option<String>,
    game: Game,
    offered: &Imports,
) -> Result<(), Refusal> {
    let import = format!("{}.{}", quoted(module, 60), quoted(name, 100));
    let owner = Game::ALL.iter().find(|game| game.definition().abi_module == module);
    let problem = match (offered.get(&(module.to_owned(), name.to_owned())), owner) {
        (_, Some(&other)) if other != game => format!(
            "this is a {other} bot (it imports {import}), and the game here is {game}. \
             `stallmanite new --game {game}` starts a bot for it"
        ),
        (Some(given), _) if Some(given) == asked.as_ref() => return Ok(()),
        (Some(given), _) => {
            let asked = asked.map_or("something else".into(), |asked| quoted(&asked, 100));
            format!("the module imports {import} as {asked}, but it is the function {given}")
        }
        (None, _) if module.starts_with("stallmanite") => format!(
            "the module imports {import}, which this release does not have. Build it with this \
             release's SDK"
        ),
        (None, _) => format!(
            "the module imports {import}, which the sandbox does not offer. A bot can call only \
             the SDK and WASI preview 1; look for a function that is declared and never defined"
        ),
    };
    Err(Refusal(problem))
}

fn function_type(types: TypesRef, entity: EntityType) -> Option<String> {
    let EntityType::Func(id) = entity else { return None };
    let function = types[id].unwrap_func();
    Some(signature(function.params().iter().copied(), function.results().iter().copied()))
}

/// A function's type, written the same way whichever library describes it.
pub fn signature<T: ToString>(
    params: impl IntoIterator<Item = T>,
    results: impl IntoIterator<Item = T>,
) -> String {
    let params: Vec<_> = params.into_iter().map(|ty| ty.to_string()).collect();
    let results: Vec<_> = results.into_iter().map(|ty| ty.to_string()).collect();
    format!("({}) -> ({})", params.join(", "), results.join(", "))
}
