//! What provinces are called.

use crate::diplomacy::Province::{self, *};
use crate::diplomacy::Provinces;
use crate::diplomacy::province::CODES;

/// Other codes and names in use, as keys. The start of a full name needs no entry.
const ALIASES: &[(&str, Province)] = &[
    ("barentsea", Bar),
    ("bothnia", Bot),
    ("channel", Eng),
    ("eastmed", Eas),
    ("eastmediterranean", Eas),
    ("ech", Eng),
    ("emed", Eas),
    ("ems", Eas),
    ("gob", Bot),
    ("gol", Lyo),
    ("gulfoflion", Lyo),
    ("gulfoflions", Lyo),
    ("gulfoflyons", Lyo),
    ("heligoland", Hel),
    ("heligolandbight", Hel),
    ("lpl", Lvp),
    ("lva", Lvn),
    ("lvo", Lvn),
    ("lyon", Lyo),
    ("lyons", Lyo),
    ("mat", Mao),
    ("nafrica", Naf),
    ("nat", Nao),
    ("natlantic", Nao),
    ("netherlands", Hol),
    ("nrg", Nwg),
    ("nts", Nth),
    ("nws", Nwg),
    ("romania", Rum),
    ("saintpetersburg", Stp),
    ("sebastopol", Sev),
    ("skagerak", Ska),
    ("trl", Tyr),
    ("tunisia", Tun),
    ("tyh", Tys),
    ("tyl", Tyr),
    ("tyn", Tys),
    ("westmed", Wes),
    ("westmediterranean", Wes),
    ("wmed", Wes),
    ("wms", Wes),
];

/// The province whose own code `word` is, in any letter case.
#[inline]
pub(super) fn by_code(word: &str) -> Option<Province> {
    /// Where to start looking, by the first two letters.
    static FIRST_WITH: [u8; 32 * 32] = {
        let (mut first, mut i) = ([u8::MAX; 32 * 32], Province::COUNT);
        while i > 0 {
            i -= 1;
            first[slot(CODES[i].as_bytes()[0], CODES[i].as_bytes()[1])] = i as u8;
        }
        first
    };
    const fn slot(a: u8, b: u8) -> usize {
        (a as usize % 32) * 32 + b as usize % 32
    }

    let code = <[u8; 3]>::try_from(word.as_bytes()).ok()?.map(|byte| byte.to_ascii_uppercase());
    let from = Province::ALL.get(usize::from(FIRST_WITH[slot(code[0], code[1])])..)?;
    from.iter().copied().find(|province| province.code().as_bytes() == code)
}

/// What `key` could mean. A key is a name's letters alone, in lower case.
pub(super) fn by_key(key: &str) -> Provinces {
    if let Some(&(_, province)) = ALIASES.iter().find(|&&(alias, _)| alias == key) {
        return province.into();
    }
    if key.len() < 3 {
        return Provinces::EMPTY;
    }
    Provinces::ALL.filter(|province| {
        let mut letters = province.name().bytes().filter(u8::is_ascii_alphabetic);
        key.bytes()
            .all(|letter| letters.next().is_some_and(|own| own.eq_ignore_ascii_case(&letter)))
    })
}
