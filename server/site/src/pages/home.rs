//! The home page and the rules.

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{Error, Game, Paging};
use stallmanite_kit::Starter;
use stallmanite_referee::Game as Rules;

use super::lists::{ContestCard, contest_cards};
use crate::context::Context;
use crate::failure::Answer;

/// How to start on one game.
pub struct Primer {
    pub game: &'static str,
    pub languages: Vec<&'static str>,
    /// What `stallmanite new` and `play` need to be told for this game.
    pub flag: String,
}

impl Primer {
    pub fn of(game: &str) -> Result<Self, Error> {
        let game: Rules = game.parse().map_err(|_| Error::NotFound("game"))?;
        Ok(Self {
            game: game.name(),
            languages: Starter::language_names(game.name()),
            flag: if game == Rules::Conveyor { String::new() } else { format!(" --game {game}") },
        })
    }

    /// The picture of the board, among those of `docs/images`.
    pub fn picture(&self) -> &'static str {
        if self.game == Rules::Conveyor.name() { "conveyor-board.svg" } else { "diplomacy.png" }
    }

    /// The rules as headings and paragraphs.
    pub fn rules(&self, v: &Context) -> Vec<(String, String)> {
        let own = ["board", "turn", "collisions", "score", "end"];
        let keys = own.map(|part| format!("rules-{}-{part}", self.game));
        let keys = keys.into_iter().chain(["rules-fuel".into(), "rules-matches".into()]);
        let text = |key| v.language.message(key).text();
        keys.filter_map(|key| Some((text(format!("{key}-title"))?, text(key)?))).collect()
    }
}

#[derive(Template)]
#[template(path = "home.html")]
struct Home<'a> {
    v: &'a Context,
    featured: Option<Game>,
    cards: Vec<ContestCard>,
    more: bool,
    primers: Vec<Primer>,
}

pub async fn show(v: Context) -> Answer {
    let contests = v.arena.contests_details(&v.caller, Some(false), &Paging::first(3)).await?;
    v.render(Home {
        v: &v,
        featured: v.arena.featured_game_for(&v.caller, None).await?,
        more: contests.next.is_some(),
        cards: contest_cards(&v, contests.items).await?,
        primers: Rules::ALL.iter().map(|game| Primer::of(game.name())).collect::<Result<_, _>>()?,
    })
}

#[derive(Template)]
#[template(path = "rules.html")]
struct RulesPage<'a> {
    v: &'a Context,
    primer: Primer,
}

pub async fn rules(Path(game): Path<String>, v: Context) -> Answer {
    v.render(RulesPage { v: &v, primer: Primer::of(&game)? })
}
