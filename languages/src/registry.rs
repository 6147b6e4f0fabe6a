//! The list of languages. Adding one changes this file and no other in the crate.

use crate::Runtime;
use crate::language::Definition;

macro_rules! runtime {
    ($folder:literal, $number:literal) => {
        Runtime {
            number: $number,
            sha256: include_str!(concat!("../", $folder, "/runtimes/", $number, ".sha256")),
            compressed: include_bytes!(concat!("../", $folder, "/runtimes/", $number, ".wasm.zst")),
        }
    };
}

pub static LANGUAGES: [Definition; 2] = [
    Definition {
        name: "python",
        title: "Python",
        extensions: &["py"],
        signs_of_play: &["def play("],
        runtimes: &[runtime!("python", 1), runtime!("python", 2)],
    },
    Definition {
        name: "javascript",
        title: "JavaScript",
        extensions: &["js", "mjs"],
        signs_of_play: &["function play(", "const play "],
        runtimes: &[runtime!("javascript", 1), runtime!("javascript", 2)],
    },
];
