//! The lists of contests, and of a contest's tournaments and games.

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{
    Contest, Error, Game, GamesOf, LeaderboardRow, Page, Paging, TournamentSummary,
};

use crate::context::Context;
use crate::failure::Answer;

pub struct ContestCard {
    pub contest: Contest,
    pub leaders: Vec<LeaderboardRow>,
}

pub async fn contest_cards(v: &Context, contests: Vec<Contest>) -> Result<Vec<ContestCard>, Error> {
    let mut cards = Vec::new();
    for contest in contests {
        let mut leaders =
            v.arena.reports.leaderboard(&v.caller, &contest.slug, &Paging::first(3)).await?.items;
        leaders.retain(|row| row.rating.games > 0);
        cards.push(ContestCard { contest, leaders });
    }
    Ok(cards)
}

#[derive(Template)]
#[template(path = "contests.html")]
struct Contests<'a> {
    v: &'a Context,
    cards: Vec<ContestCard>,
    next: Option<String>,
}

pub async fn contests(v: Context) -> Answer {
    let Page { items, next } = v.arena.people.contests(&v.caller, None, &v.paging(12)).await?;
    v.render(Contests { v: &v, cards: contest_cards(&v, items).await?, next })
}

#[derive(Template)]
#[template(path = "contest/tournaments.html")]
struct Tournaments<'a> {
    v: &'a Context,
    contest: Contest,
    tournaments: Page<TournamentSummary>,
}

pub async fn tournaments(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let tournaments =
        v.arena.competitions.tournaments(&v.caller, Some(&slug), &v.paging(24)).await?;
    v.render(Tournaments { v: &v, contest, tournaments })
}

#[derive(Template)]
#[template(path = "contest/games.html")]
struct Games<'a> {
    v: &'a Context,
    contest: Contest,
    bot: Option<String>,
    games: Page<Game>,
}

pub async fn games(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let bot = v.query.text("bot");
    let whose = match &bot {
        Some(name) => GamesOf::Bot { contest: &slug, name },
        None => GamesOf::Contest(&slug),
    };
    let games = v.arena.competitions.games(&v.caller, whose, &v.paging(30)).await?;
    v.render(Games { v: &v, contest, bot, games })
}
