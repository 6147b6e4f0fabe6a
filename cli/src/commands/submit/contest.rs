//! Which contest a bot is for.

use anyhow::{Result, bail};
use serde::Deserialize;
use stallmanite_referee::Game;

use crate::bot::{BotArg, game_of};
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
        return Ok((contest.clone(), bot.module(contest.game.parse()?)?));
    }
    let module = bot.module(Game::Conveyor)?;
    let game = game_of(&module).unwrap_or(Game::Conveyor);
    let mut fitting: Vec<_> = contests.iter().collect();
    // A lone contest is tried even if it is closed or of another game, for the server to say so.
    narrow(&mut fitting, |contest| contest.game == game.name());
    narrow(&mut fitting, |contest| contest.open);
    match fitting[..] {
        [contest] => Ok((contest.clone(), module)),
        _ => bail!("choose a contest with --contest: {}", slugs(fitting.into_iter())),
    }
}

fn narrow(contests: &mut Vec<&Contest>, wanted: impl Fn(&&Contest) -> bool) {
    if contests.iter().any(&wanted) {
        contests.retain(wanted);
    }
}

fn slugs<'a>(contests: impl Iterator<Item = &'a Contest>) -> String {
    contests.map(|contest| &*contest.slug).collect::<Vec<_>>().join(", ")
}
