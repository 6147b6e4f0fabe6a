//! Carries a module's table of lines (docs/abi.md) over to the code that the rewrite makes of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wasmparser::{Parser, Payload};

pub const SECTION: &str = "stallmanite.lines";
const MOST_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Place {
    /// What a trap there means.
    Cause(String),
    /// An inlined function, or nothing for the module's own; a file; a line.
    Line(String, String, u32),
}

/// The table as a module has it. Each row is an address in the code section, and then its places.
#[derive(Deserialize)]
struct Written {
    places: Vec<Place>,
    rows: Vec<Vec<usize>>,
}

/// The table of a rewritten module.
#[derive(Default, Serialize, Deserialize)]
pub struct Lines {
    pub places: Vec<Place>,
    /// By function: offsets in its body, in order, each with the places from there on.
    pub functions: BTreeMap<u32, Vec<(usize, Vec<usize>)>>,
}

pub struct Translator {
    lines: Lines,
    /// In order, by offset in the module.
    rows: Vec<(usize, Vec<usize>)>,
}

pub fn section(module: &[u8]) -> Option<&[u8]> {
    Parser::new(0).parse_all(module).map_while(Result::ok).find_map(|payload| match payload {
        Payload::CustomSection(section) if section.name() == SECTION => Some(section.data()),
        _ => None,
    })
}

impl Translator {
    /// `None` if the module has no table that can be read, which is no reason to refuse it.
    pub fn new(module: &[u8], code_start: usize) -> Option<Translator> {
        let table = section(module).filter(|table| table.len() <= MOST_BYTES)?;
        let Written { places, rows } = serde_json::from_slice(table).ok()?;
        let row = |row: Vec<usize>| {
            let (address, places) = row.split_first()?;
            Some((address.checked_add(code_start)?, places[..places.len().min(32)].to_vec()))
        };
        let mut rows: Vec<_> = rows.into_iter().filter_map(row).collect();
        rows.sort();
        Some(Translator { lines: Lines { places, ..Lines::default() }, rows })
    }

    /// `moves` has each instruction's offset in the module, and then in the function's new body.
    pub fn add_function(&mut self, function: u32, moves: &[(usize, usize)]) {
        let places = |offset| {
            let after = self.rows.partition_point(|(start, _)| *start <= offset);
            after.checked_sub(1).map_or(&[][..], |row| &self.rows[row].1)
        };
        let mut rows: Vec<_> = moves.iter().map(|&(from, to)| (to, places(from))).collect();
        rows.dedup_by(|next, last| next.1 == last.1);
        if rows.iter().any(|(_, places)| !places.is_empty()) {
            let rows = rows.into_iter().map(|(offset, places)| (offset, places.to_vec()));
            self.lines.functions.insert(function, rows.collect());
        }
    }

    pub fn finish(self) -> Vec<u8> {
        serde_json::to_vec(&self.lines).expect("a table is plain data")
    }
}
