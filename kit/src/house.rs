//! The house bots: for a built-in game, the modules checked in under `bots/wasm/`.

use std::borrow::Cow;

use rust_embed::Embed;
use stallmanite_referee::{Description, HostFault, PlayError};

use crate::games::Sample;
use crate::{BuildLimits, Builder, folders};

#[derive(Embed)]
#[folder = "../bots/wasm"]
struct Modules;

/// The names of a built-in game's house bots, in alphabetical order.
pub fn names(game: &str) -> Vec<String> {
    let name = |path: Cow<str>| {
        let file = path.strip_prefix(game)?.strip_prefix('/')?;
        Some(file.strip_suffix(".wasm")?.to_owned())
    };
    Modules::iter().filter_map(name).collect()
}

/// The module of one of a built-in game's house bots.
pub fn module(game: &str, name: &str) -> Option<Cow<'static, [u8]>> {
    Modules::get(&format!("{game}/{name}.wasm")).map(|file| file.data)
}

/// [`names`], for any game that has its files.
pub fn names_of(game: &Description) -> Vec<String> {
    match game.package() {
        Some(package) => Sample::all(package, "bots/").into_iter().map(|bot| bot.name).collect(),
        None => names(game.name()),
    }
}

/// The house bot that a new bot should meet first on its author's machine, if the game has any that
/// contestants may download.
pub fn first_opponent(game: &Description) -> Option<String> {
    let is_public = |name: &String| game.manifest().is_none_or(|it| it.is_public_bot(name));
    names_of(game).into_iter().filter(is_public).min_by_key(|name| name != game.first_opponent())
}

/// [`module`], for any game that has its files. A package's may have to be compiled.
pub fn module_of(game: &Description, name: &str) -> Result<Option<Vec<u8>>, PlayError> {
    let Some(package) = game.package() else { return Ok(module(game.name(), name).map(Vec::from)) };
    let found = Sample::all(package, "bots/").into_iter().find(|bot| bot.name == name);
    found.map(|bot| Ok(bot.build(&builder()?)?.module)).transpose()
}

/// The modules that earlier releases made of a package's house bot, if it is a script.
pub fn earlier_scripts(game: &Description, name: &str) -> Vec<Vec<u8>> {
    let bots = game.package().map(|package| Sample::all(package, "bots/")).unwrap_or_default();
    bots.iter().find(|bot| bot.name == name).map(Sample::earlier_scripts).unwrap_or_default()
}

/// What builds a package's bots on a user's machine.
pub fn builder() -> Result<Builder, HostFault> {
    let cache = folders::cache().map(|cache| cache.join("confined"));
    Builder::new(cache.as_deref(), BuildLimits::default())
        .map_err(|error| HostFault(error.to_string()))
}
