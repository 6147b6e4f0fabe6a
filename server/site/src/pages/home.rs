//! The home page.

use askama::Template;
use stallmanite_arena::{Game, Paging};
use stallmanite_referee::Registry;

use super::lists::{ContestCard, contest_cards};
use super::rules::Primer;
use crate::context::Context;
use crate::failure::Answer;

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
    let contests = v.arena.people.contests(&v.caller, Some(false), &Paging::first(3)).await?;
    v.render(Home {
        v: &v,
        featured: v.arena.competitions.featured_game(&v.caller, None).await?,
        more: contests.next.is_some(),
        cards: contest_cards(&v, contests.items).await?,
        primers: Registry::built_in()
            .games()
            .iter()
            .map(|game| Primer::new(game.clone(), None))
            .collect(),
    })
}
