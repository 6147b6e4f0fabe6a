//! Turns a module's DWARF into the table of lines that backtraces read (docs/abi.md).
//!
//! The table knows only the author's files, so it is a few kilobytes where DWARF is a megabyte.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;

use addr2line::Context;
use addr2line::gimli::{self, Dwarf, EndianSlice, LittleEndian};
use serde_json::{Value, json};
use stallmanite_cause::cause;
use wasmparser::{KnownCustom, Name, Parser, Payload, TypeRef};

use crate::debug_info;

const SECTION: &str = "stallmanite.lines";

/// The folder in which our C and C++ say that they were compiled. It tells them from the library.
pub(crate) const COMPILED_IN: &str = "/stallmanite-bot";

/// Past these, a module goes without lines. DWARF is read recursively, and a bot can forge it.
const DEEPEST_NESTING: isize = 200;
const MOST_ROWS: usize = 200_000;
const MOST_BYTES: usize = 512 << 10;

/// What it means that a library function aborts where an exception would be thrown.
fn cause_of(function: &str) -> Option<String> {
    if !function.contains("__") {
        return None;
    }
    let meanings = [
        (
            "__throw_out_of_range",
            cause!("said-index", "an index or key is out of range (std::out_of_range)"),
        ),
        (
            "__throw_from_string_out_of_range",
            cause!("said-number-range", "a number is out of range (std::out_of_range)"),
        ),
        (
            "__throw_length_error",
            cause!(
                "said-container-size",
                "a container's size is negative or too large (std::length_error)"
            ),
        ),
        (
            "__throw_bad_array_new_length",
            cause!("said-array-size", "an array's size is negative or too large"),
        ),
        ("__throw_bad_alloc", cause!("said-bad-alloc", "it ran out of memory (std::bad_alloc)")),
        (
            "__throw_invalid_argument",
            cause!("said-argument", "an argument is invalid (std::invalid_argument)"),
        ),
        (
            "__throw_from_string_invalid_arg",
            cause!("said-no-number", "a text is no number (std::invalid_argument)"),
        ),
        (
            "__throw_bad_optional_access",
            cause!("said-optional", "an optional has no value (std::bad_optional_access)"),
        ),
        (
            "__throw_bad_variant_access",
            cause!("said-variant", "a variant holds another type (std::bad_variant_access)"),
        ),
        (
            "__throw_bad_function_call",
            cause!(
                "said-empty-function",
                "it called an empty std::function (std::bad_function_call)"
            ),
        ),
        ("__assert_fail", cause!("said-assertion", "an assertion failed")),
    ];
    meanings.into_iter().find(|(name, _)| function.contains(name)).map(|(_, it)| it.to_string())
}

type Reader<'a> = EndianSlice<'a, LittleEndian>;

/// The module with that table in place of its DWARF. `own` gives the name to show for each file of
/// the author's.
pub(crate) fn attach(module: Vec<u8>, own: impl Fn(&Path) -> Option<String>) -> Vec<u8> {
    let table = table(&module, own).map(|table| table.to_string());
    let mut module = debug_info::strip(module);
    if let Some(table) = table.filter(|table| table.len() <= MOST_BYTES) {
        let content = [&[SECTION.len() as u8], SECTION.as_bytes(), table.as_bytes()].concat();
        // The size, as a LEB128 of three bytes.
        let size = content.len();
        module.extend([0, size as u8 | 0x80, (size >> 7) as u8 | 0x80, (size >> 14) as u8]);
        module.extend(content);
    }
    module
}

/// What the table is made from. Addresses count from the start of the code section.
#[derive(Default)]
struct Sections<'a> {
    dwarf: HashMap<&'a str, &'a [u8]>,
    bodies: Vec<Range<u64>>,
    /// The library's own functions that [have a cause](cause_of), by body.
    throwers: Vec<(usize, String)>,
}

fn sections(module: &[u8]) -> wasmparser::Result<Sections<'_>> {
    let (mut found, mut code, mut imported) = (Sections::default(), 0, 0);
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                let imports = imports.into_imports().flatten();
                imported = imports.filter(|it| matches!(it.ty, TypeRef::Func(_))).count();
            }
            Payload::CodeSectionStart { range, .. } => code = range.start,
            Payload::CodeSectionEntry(body) => {
                let Range { start, end } = body.range();
                found.bodies.push((start - code) as u64..(end - code) as u64);
            }
            Payload::CustomSection(section) => {
                found.dwarf.insert(section.name(), section.data());
                let KnownCustom::Name(names) = section.as_known() else { continue };
                for names in names {
                    let Name::Function(names) = names? else { continue };
                    found.throwers.extend(names.into_iter().flatten().filter_map(|it| {
                        Some(((it.index as usize).checked_sub(imported)?, cause_of(it.name)?))
                    }));
                }
            }
            _ => {}
        }
    }
    Ok(found)
}

/// The code that may hold the author's: all Rust, and the C and C++ that we compiled.
fn own_ranges(dwarf: &Dwarf<Reader>) -> Option<Vec<gimli::Range>> {
    let (mut ranges, mut headers) = (Vec::new(), dwarf.units());
    while let Some(header) = headers.next().ok()? {
        let unit = dwarf.unit(header).ok()?;
        let mut entries = unit.entries();
        let language = entries.next_dfs().ok()??.attr_value(gimli::DW_AT_language);
        let is_rust = language == Some(gimli::AttributeValue::Language(gimli::DW_LANG_Rust));
        while let Some(entry) = entries.next_dfs().ok()? {
            (entry.depth() <= DEEPEST_NESTING).then_some(())?;
        }
        if !is_rust && unit.comp_dir.is_none_or(|folder| folder.slice() != COMPILED_IN.as_bytes()) {
            continue;
        }
        let mut listed = dwarf.unit_ranges(&unit).ok()?;
        while let Some(range) = listed.next().ok()? {
            (ranges.len() < MOST_ROWS).then(|| ranges.push(range))?;
        }
    }
    Some(ranges)
}

fn table(module: &[u8], own: impl Fn(&Path) -> Option<String>) -> Option<Value> {
    let Sections { dwarf: raw, bodies, throwers } = sections(module).ok()?;
    let section = |id: gimli::SectionId| {
        Ok::<_, ()>(Reader::new(raw.get(id.name()).unwrap_or(&&[][..]), LittleEndian))
    };
    let dwarf = Dwarf::load(section).ok()?;
    let (ranges, end) = (own_ranges(&dwarf)?, bodies.last()?.end);
    let context = Context::from_dwarf(dwarf).ok()?;

    let mut rows: BTreeMap<u64, Vec<Value>> = BTreeMap::new();
    let mut names = HashMap::new();
    let mut own =
        |file: &str| names.entry(file.to_owned()).or_insert_with(|| own(Path::new(file))).clone();
    let mut room = MOST_ROWS;
    // The linker gives the functions that it dropped an address past all others.
    for range in ranges.iter().filter(|range| range.begin > 0 && range.end <= end) {
        for (address, ..) in context.find_location_range(range.begin, range.end).ok()? {
            room = room.checked_sub(1)?;
            rows.insert(address, places(&context, address, &mut own)?);
        }
        rows.entry(range.end).or_default();
    }
    for (body, cause) in throwers {
        let Range { start, end } = *bodies.get(body)?;
        rows.retain(|address, _| !(start..end).contains(address));
        rows.insert(start, vec![json!(cause)]);
        rows.entry(end).or_default();
    }

    let (mut places, mut numbers) = (Vec::new(), HashMap::new());
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.dedup_by(|next, last| next.1 == last.1);
    let mut number = |place: Value| {
        *numbers.entry(place.to_string()).or_insert_with(|| {
            places.push(place);
            places.len() as u64 - 1
        })
    };
    let rows = rows.into_iter().map(|(address, places)| {
        [address].into_iter().chain(places.into_iter().map(&mut number)).collect()
    });
    let rows: Vec<Vec<u64>> = rows.collect();
    (!places.is_empty()).then(|| json!({"places": places, "rows": rows}))
}

/// Rust's names stay as they are, like those that the module has.
fn demangled(symbol: &str) -> String {
    let is_rust = symbol.ends_with('E') && symbol.contains("17h");
    let name =
        cpp_demangle::Symbol::new(symbol).ok().filter(|_| !is_rust && symbol.starts_with("_Z"));
    name.and_then(|name| name.demangle().ok()).unwrap_or_else(|| symbol.to_owned())
}

/// The author's calls that were inlined at an address, innermost first, after any cause.
fn places(
    context: &Context<Reader>,
    address: u64,
    own: &mut impl FnMut(&str) -> Option<String>,
) -> Option<Vec<Value>> {
    let mut frames = context.find_frames(address).skip_all_loads().ok()?;
    let (mut places, mut next) = (Vec::new(), frames.next().ok()?);
    while let Some(frame) = next {
        next = frames.next().ok()?;
        let name = frame.function.as_ref().and_then(|it| it.raw_name().ok()).unwrap_or_default();
        let place = frame.location.and_then(|it| Some((own(it.file?)?, it.line?)));
        match (cause_of(&name), place) {
            (Some(cause), _) if places.is_empty() => places.push(json!(cause)),
            // The outermost has a fuller name in the module already.
            (_, Some((file, line))) => {
                let name = if next.is_some() { demangled(&name) } else { String::new() };
                places.push(json!([name, file, line]));
            }
            _ => {}
        }
    }
    Some(places)
}
