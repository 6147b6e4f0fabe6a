//! Which contest a bot is for.

use anyhow::{Result, bail};
use serde::Deserialize;
use stallmanite_referee::{Registry, ScriptLanguage};

use crate::bot::{BotArg, game_of};
use crate::games::GameArg;
use crate::remote::Client;

#[derive(Clone, Deserialize)]
pub struct Contest {
    pub slug: String,
    game: String,
    open: bool,
    #[serde(default)]
    source_only: bool,
    languages: Option<Vec<String>>,
}

impl Contest {
    /// Whether it refuses ready modules, so that the server must build the bot.
    pub fn wants_source(&self) -> bool {
        let lacks_wasm = |names: &Vec<String>| !names.iter().any(|name| name == "wasm");
        self.source_only || self.languages.as_ref().is_some_and(lacks_wasm)
    }
}

/// The contest, and the module to upload there.
pub fn choose(client: &Client, named: Option<&str>, bot: &BotArg) -> Result<(Contest, Vec<u8>)> {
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
        return Ok((contest.clone(), bot.module_for(&game)?));
    }
    let module = bot.module_for(Registry::default_game())?;
    let mut fitting: Vec<_> = contests.iter().collect();
    // A lone contest is tried even if it is closed or of another game, for the server to say so.
    let game = game_of(&module).map(|game| game.name());
    if game.is_none() && may_be_for_a_package(&module) {
        narrow(&mut fitting, |contest| Registry::built_in().named(&contest.game).is_err());
    }
    narrow(&mut fitting, |contest| contest.game == game.unwrap_or(Registry::default_game().name()));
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
