//! Which contest a bot is for.

use anyhow::{Result, bail};
use serde::Deserialize;
use stallmanite_kit::BuildError;
use stallmanite_referee::{Description, Registry, ScriptLanguage};

use crate::bot::{BotArg, game_of};
use crate::games::GameArg;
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
    pub fn takes(&self, language: &str) -> bool {
        self.languages.as_ref().is_none_or(|names| names.iter().any(|name| name == language))
    }

    pub fn takes_modules(&self) -> bool {
        !self.source_only && self.takes("wasm")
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
    let build = |game: &Description| match bot.module_for(game) {
        Err(error)
            if may_build && matches!(error.downcast_ref(), Some(BuildError::Toolchain(_))) =>
        {
            Ok(Vec::new())
        }
        built => built,
    };
    let contests: Vec<Contest> = client.list(&["contests"])?;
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
