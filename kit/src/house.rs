//! The house bots, as the modules checked in under `bots/wasm/`.

use std::borrow::Cow;

use rust_embed::Embed;

#[derive(Embed)]
#[folder = "../bots/wasm"]
struct Modules;

/// The names of a game's house bots, in alphabetical order.
pub fn names(game: &str) -> Vec<String> {
    let name = |path: Cow<str>| {
        let file = path.strip_prefix(game)?.strip_prefix('/')?;
        Some(file.strip_suffix(".wasm")?.to_owned())
    };
    Modules::iter().filter_map(name).collect()
}

/// The module of one of a game's house bots.
pub fn module(game: &str, name: &str) -> Option<Cow<'static, [u8]>> {
    Modules::get(&format!("{game}/{name}.wasm")).map(|file| file.data)
}
