//! Gathers what the wheel shares with the rest of the repository: the SDK's stubs, and the licences.

use std::path::PathBuf;
use std::{env, fs, io};

const FILES: [(&str, &str); 9] = [
    ("languages/python/stubs/stallmanite/__init__.pyi", "_common.pyi"),
    ("languages/python/stubs/stallmanite/conveyor/__init__.pyi", "conveyor/__init__.pyi"),
    ("languages/python/stubs/stallmanite/conveyor/board.pyi", "conveyor/board.pyi"),
    ("languages/python/stubs/stallmanite/conveyor/model.pyi", "conveyor/model.pyi"),
    ("languages/python/stubs/stallmanite/diplomacy.pyi", "diplomacy.pyi"),
    ("languages/python/LICENSES", "licences/LICENSES-python"),
    ("languages/javascript/LICENSES", "licences/LICENSES-javascript"),
    ("LICENSE-APACHE", "licences/LICENSE-APACHE"),
    ("LICENSE-MIT", "licences/LICENSE-MIT"),
];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    for (from, to) in FILES.map(|(from, to)| (format!("../{from}"), out.join(to))) {
        println!("cargo::rerun-if-changed={from}");
        fs::create_dir_all(to.parent().unwrap_or(&out))?;
        fs::copy(from, to)?;
    }
    // An extension finds Python's functions in the program that loads it.
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "macos") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-undefined,dynamic_lookup");
    }
    Ok(())
}
