//! What the program carries for each language of scripts: its runtimes, starters and type stubs.
//! Each language is a folder beside this crate's `src`.
//!
//! ```
//! use stallmanite_scripts::ScriptLanguage;
//!
//! let python = ScriptLanguage::of_file("jdoe.py").unwrap();
//! assert!(stallmanite_languages::runtime(python.runtime()).unwrap().starts_with(b"\0asm"));
//! ```

#![warn(missing_docs)]

use std::io;

use rust_embed::Embed;
use stallmanite_scripts::{File, Runtime, ScriptLanguage};

#[derive(Embed)]
#[folder = "."]
#[include = "*/runtimes/*.wasm.zst"]
#[include = "*/starters/*"]
#[include = "*/stubs/*"]
#[exclude = "*cache*"]
struct Folders;

/// Unpacks a runtime's module. A referee is given this function, by which it plays scripts.
pub fn runtime(Runtime { language, number, .. }: &Runtime) -> io::Result<Vec<u8>> {
    let file = Folders::get(&format!("{language}/runtimes/{number}.wasm.zst"));
    zstd::decode_all(&*file.ok_or(io::ErrorKind::NotFound)?.data)
}

/// The SDK's type stubs, with a line of help for each name.
pub fn stubs(language: ScriptLanguage) -> Vec<File> {
    files_in(&format!("{}/stubs/", language.name()))
}

/// The templates of a game's starter, or with `common`, of what every starter has.
pub fn templates(language: ScriptLanguage, game: &str) -> Vec<File> {
    files_in(&format!("{}/starters/{game}/", language.name()))
}

fn files_in(folder: &str) -> Vec<File> {
    let file = |path: &str| {
        Some((path.strip_prefix(folder)?.to_owned(), Folders::get(path)?.data.into_owned()))
    };
    Folders::iter().filter_map(|path| file(&path)).collect()
}

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha256};

    use super::*;

    #[test]
    fn each_runtime_is_the_module_that_its_name_says() {
        for each in Runtime::ALL {
            assert_eq!(hex::encode(Sha256::digest(runtime(each).unwrap())), each.sha256);
        }
    }
}
