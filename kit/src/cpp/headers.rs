//! The files that this program gives every C and C++ build.

use rust_embed::Embed;
use sha2::{Digest, Sha256};

use crate::archive::File;

#[derive(Embed)]
#[folder = "../bot-sdk/include"]
struct Sdk;

/// The name and text of the file that is read before each C++ source.
pub(super) const PRELUDE: (&str, &str) = ("before-bot.h", include_str!("prelude.h"));

/// The API for C, and the C++ that it calls.
const C_HEADER: &str = include_str!("c_header.h");
pub(super) const C_CALLS: (&str, &str) = ("c-calls.cpp", include_str!("c_calls.cpp"));

/// What a bot links in place of the parts of the streams that it cannot call.
pub(super) const RARE_FACETS: (&str, &str) = ("rare-facets.c", include_str!("rare_facets.c"));

/// The games' rules, which `scripts/build-cpp-rules` compiles. The linker keeps what a bot calls.
pub(super) const RULES: (&str, &[u8]) =
    ("rules.o", include_bytes!("../../../bot-sdk/cpp-rules/rules.o"));

/// Headers that g++ has, or had in 2005, and clang's library lacks.
const STAND_INS: [(&str, &str); 5] = [
    ("iostream.h", "#include <iostream>\nusing std::cerr;\nusing std::cout;\nusing std::endl;\n"),
    ("iomanip.h", "#include <iomanip>\nusing std::setprecision;\nusing std::setw;\n"),
    ("fstream.h", "#include <fstream>\nusing std::ifstream;\nusing std::ofstream;\n"),
    ("fstream", include_str!("fstream.h")),
    ("bits/stdc++.h", include_str!("stdc++.h")),
];

/// Whether a path names one of the SDK's headers.
pub(crate) fn is_sdk(path: &str) -> bool {
    Sdk::iter().any(|name| path.rsplit('/').next() == Some(&name))
}

/// The headers that a bot in C, or else in C++, may include.
pub(crate) fn of_sdk(is_c: bool) -> Vec<File> {
    if is_c {
        return vec![("ia_user.h".to_owned(), C_HEADER.into())];
    }
    Sdk::iter().filter_map(|name| Some((name.to_string(), Sdk::get(&name)?.data.into()))).collect()
}

/// The headers for a starter: those that it includes, with all that add to them or that they need.
pub(crate) fn for_starter(files: &[File]) -> Vec<File> {
    let includes = |(_, text): &File, (name, _): &File| {
        String::from_utf8_lossy(text).contains(&format!("#include \"{name}\""))
    };
    let all = of_sdk(false);
    let named: Vec<_> = all.iter().filter(|it| files.iter().any(|own| includes(own, it))).collect();
    let is_related = |header: &&File| {
        named.iter().any(|it| it == header || includes(it, header) || includes(header, it))
    };
    all.iter().filter(is_related).cloned().collect()
}

/// All else that goes in the compiler's folder.
pub(super) fn stand_ins() -> Vec<File> {
    let texts = STAND_INS
        .into_iter()
        .chain([PRELUDE, C_CALLS, RARE_FACETS])
        .map(|(n, text)| (n, text.as_bytes()));
    let mut files: Vec<File> =
        texts.chain([RULES]).map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).collect();
    // In a C bot's folder, the C header has this one's name.
    files.extend(Sdk::get("ia_user.h").map(|file| ("ia_user.hpp".to_owned(), file.data.into())));
    files
}

/// Text that changes when any of them does.
pub(super) fn digest() -> String {
    let files = [of_sdk(true), of_sdk(false), stand_ins()].concat();
    hex::encode(files.iter().fold(Sha256::new(), |hash, (_, it)| hash.chain_update(it)).finalize())
}
