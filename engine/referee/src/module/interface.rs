//! Checks what a module imports, exports and starts with. Its code is left to the compiler's
//! process, where time and memory are limited.

use std::collections::HashMap;

use stallmanite_cause::{Cause, cause};
use wasmparser::types::{EntityType, Types, TypesRef};
use wasmparser::{BinaryReaderError, Parser, ValidPayload, Validator, WasmFeatures};

use super::file_kind::{cut_off, size};
use crate::error::quoted;
use crate::sandbox::{Runtime, Setup};
use crate::{Limits, Refusal};

/// The WebAssembly that bots may use. What it leaves out costs little fuel and much time, or
/// differs between CPUs.
pub const FEATURES: WasmFeatures =
    WasmFeatures::LIME1.difference(WasmFeatures::GC_TYPES).union(WasmFeatures::SIMD);
pub const MAX_TABLE_ELEMENTS: usize = 100_000;

/// The type of each function that the host offers, by module and name.
pub type Imports = HashMap<(String, String), String>;

pub fn check(
    bytes: &[u8],
    setup: &Setup,
    limits: &Limits,
    runtime: &Runtime,
) -> Result<(), Refusal> {
    let types = declarations(bytes)?;
    let types = types.as_ref();
    check_exports(types)?;
    for (module, name, entity) in types.core_imports().into_iter().flatten() {
        check_import(module, name, function_type(types, entity), setup, runtime)?;
    }
    check_memory(types.memory_at(0).initial, limits)?;
    if types.table_count() > 0 && types.table_at(0).initial > MAX_TABLE_ELEMENTS as u64 {
        let elements = types.table_at(0).initial;
        return Err(Refusal(cause!(
            "table-size",
            "the module's table has {elements} elements, and the limit is {limit}",
            elements,
            limit = MAX_TABLE_ELEMENTS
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
    Err(Refusal(cause!(
        "memory-size",
        "the module starts with {initial} of memory, and the limit is {limit}. Shrink its global \
         arrays or its stack",
        initial,
        limit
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
        let (error, offset) = (quoted(error.message(), 200), error.offset());
        let has = |words: &[&str]| words.iter().any(|word| error.contains(word));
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
            Refusal(cause!(
                "wasm-feature",
                "the module uses a WebAssembly feature that bots may not ({error}, at byte \
                 {offset}). Build it with the default target features, as `stallmanite build` does",
                error,
                offset
            ))
        } else {
            Refusal(cause!(
                "wasm-invalid",
                "the module is not valid WebAssembly ({error}, at byte {offset}). Build it again",
                error,
                offset
            ))
        }
    }
}

fn check_exports(types: TypesRef) -> Result<(), Refusal> {
    let exports: HashMap<_, _> = types.core_exports().into_iter().flatten().collect();
    if !exports.contains_key("IaMain") {
        return Err(no_main(&exports.into_keys().collect::<Vec<_>>()));
    }
    for name in ["IaMain", "_initialize"] {
        if let Some(&entity) = exports.get(name)
            && function_type(types, entity) != Some(signature::<&str>([], []))
        {
            return Err(Refusal(cause!(
                "entry-type",
                "{name} must be a function with no parameters and no result",
                name
            )));
        }
    }
    match exports.get("memory") {
        Some(EntityType::Memory(_)) => Ok(()),
        _ => Err(Refusal(cause!(
            "no-memory",
            "the module does not export its memory under the name \"memory\""
        ))),
    }
}

pub fn no_main(exports: &[&str]) -> Refusal {
    let hint = if exports.contains(&"_start") || exports.contains(&"main") {
        cause!("main-function", "A main function is not enough:")
    } else if exports.contains(&"_Z6IaMainv") {
        cause!("main-mangled", "Its IaMain lacks extern \"C\":")
    } else {
        cause!("main-absent", "To make a bot,")
    };
    Refusal(cause!(
        "no-main",
        "the module does not export IaMain. {hint} declare `{declaration}` in C++, or use the \
         SDK's `bot!` in Rust, and build with `stallmanite build`",
        hint,
        declaration = "extern \"C\" void IaMain()"
    ))
}

fn check_import(
    module: &str,
    name: &str,
    asked: Option<String>,
    setup: &Setup,
    runtime: &Runtime,
) -> Result<(), Refusal> {
    let import = format!("{}.{}", quoted(module, 60), quoted(name, 100));
    let owner = runtime.abis.iter().find(|abi| abi.module == module);
    let problem = match (runtime.imports.get(&(module.to_owned(), name.to_owned())), owner) {
        (_, Some(&other)) if other != setup.abi => cause!(
            "other-game",
            "this is a {other} bot (it imports {import}), and the game here is {game}. \
             `stallmanite new --game {game}` starts a bot for it",
            other = other.name,
            import,
            game = setup.game.as_str()
        ),
        (Some(given), _) if Some(given) == asked.as_ref() => return Ok(()),
        (Some(given), _) => {
            let asked = match asked {
                Some(asked) => Cause::verbatim(quoted(&asked, 100)),
                None => cause!("no-function", "something else"),
            };
            cause!(
                "import-type",
                "the module imports {import} as {asked}, but it is the function {given}",
                import,
                asked,
                given = given.as_str()
            )
        }
        (None, _) if module.starts_with("stallmanite") => cause!(
            "import-newer",
            "the module imports {import}, which this release does not have. Build it with this \
             release's SDK",
            import
        ),
        (None, _) => cause!(
            "import-unknown",
            "the module imports {import}, which the sandbox does not offer. A bot can call only \
             the SDK and WASI preview 1; look for a function that is declared and never defined",
            import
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
