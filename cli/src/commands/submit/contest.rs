//! Which contest a bot is for.

use anyhow::{Result, bail};
use serde::Deserialize;
use stallmanite_kit::{BuildError, Language, Profile};
use stallmanite_referee::{Description, Package, Registry, ScriptLanguage};

use crate::bot::{BotArg, game_of};
use crate::compile::compile;
use crate::games::{self, GameArg};
use crate::remote::Client;

#[derive(Clone, Deserialize)]
pub struct Contest {
    pub slug: String,
    game: String,
    open: bool,
    pub source_only: bool,
    languages: Option<Vec<String>>,
}

impl Contest {
    pub fn takes(&self, language: Language) -> bool {
        self.languages.as_ref().is_none_or(|names| names.iter().any(|name| name == language.name()))
    }

    pub fn takes_modules(&self) -> bool {
        !self.source_only && self.takes(Language::Wasm)
    }
}

/// The contest, and the bot's module. If the server `may_build` it, a missing compiler leaves the
/// module empty.
pub fn choose(
    client: &Client,
    named: Option<&str>,
    bot: &BotArg,
    may_build: bool,
) -> Result<(Contest, Vec<u8>)> {
    let contests: Vec<Contest> = client.list(&["contests"])?;
    let is_meant = |it: &&Contest| named.map_or(it.open, |slug| it.slug.eq_ignore_ascii_case(slug));
    let package = library_for(client, bot, contests.iter().filter(is_meant));
    let build = |game: &Description| {
        let built = match bot.source() {
            Some(source) => compile(&source, Profile::Contest, package.as_ref()),
            None => bot.module_for(game),
        };
        match built {
            Err(error)
                if may_build && matches!(error.downcast_ref(), Some(BuildError::Toolchain(_))) =>
            {
                Ok(Vec::new())
            }
            built => built,
        }
    };
    if contests.is_empty() {
        bail!("{} has no contest yet", client.address);
    }
    if let Some(slug) = named {
        let Some(contest) = contests.iter().find(|c| c.slug.eq_ignore_ascii_case(slug)) else {
            bail!("there is no contest {slug}; the contests are {}", slugs(contests.iter()));
        };
        let game = match bot.is_of_the_house() {
            true => GameArg::from(std::ffi::OsString::from(&contest.game)).find()?,
            false => Registry::default_game().clone(),
        };
        return Ok((contest.clone(), build(&game)?));
    }
    let module = build(Registry::default_game())?;
    let mut fitting: Vec<_> = contests.iter().collect();
    if let Some(package) = &package {
        narrow(&mut fitting, |contest| contest.game == package.manifest().name);
    }
    // A lone contest is tried even if it is closed or of another game, for the server to say so.
    let game = game_of(&module).map(|game| game.name());
    if game.is_none() && may_be_for_a_package(&module) {
        narrow(&mut fitting, |contest| Registry::built_in().named(&contest.game).is_err());
    }
    if !module.is_empty() {
        let game = game.unwrap_or(Registry::default_game().name());
        narrow(&mut fitting, |contest| contest.game == game);
    }
    narrow(&mut fitting, |contest| contest.open);
    match fitting[..] {
        [contest] => Ok((contest.clone(), module)),
        _ => bail!("choose a contest with --contest: {}", slugs(fitting.into_iter())),
    }
}

/// The package of one of the contests, if the bot needs its `lib/` to compile.
fn library_for<'a>(
    client: &Client,
    bot: &BotArg,
    contests: impl Iterator<Item = &'a Contest>,
) -> Option<Package> {
    let files = bot.source().filter(|source| !source.is_script())?.files().ok()?;
    let packaged = contests.filter(|contest| Registry::built_in().named(&contest.game).is_err());
    let mut packages = packaged.filter_map(|it| games::download(client, &it.game, None).ok()?);
    packages.find(|package| files.uses_library(package))
}

/// A script for a package need import nothing.
fn may_be_for_a_package(module: &[u8]) -> bool {
    let import = b"stallmanite_json_v";
    ScriptLanguage::of_module(module).is_some()
        || module.windows(import.len()).any(|it| it == import)
}

fn narrow(contests: &mut Vec<&Contest>, wanted: impl Fn(&&Contest) -> bool) {
    if contests.iter().any(&wanted) {
        contests.retain(wanted);
    }
}

fn slugs<'a>(contests: impl Iterator<Item = &'a Contest>) -> String {
    contests.map(|contest| &*contest.slug).collect::<Vec<_>>().join(", ")
}
