//! A tournament as a projector shows it: a slide at a time, each with an address.

mod following;
mod round;
mod shown_game;
mod slides;

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{
    Contest, Stage, Standing, Tournament, TournamentStatus, TournamentSummary,
};

use super::tournament::{NextReveal, champions, round_title, title};
use crate::context::Context;
use crate::failure::Answer;
use following::Following;
use round::Round;
use shown_game::ShownGame;
use slides::{Slide, Slides};

#[derive(Template)]
#[template(path = "stage/page.html")]
struct StagePage<'a> {
    v: &'a Context,
    contest: Contest,
    /// What the room may know.
    tournament: &'a Tournament,
    disqualified: &'a [String],
    /// As the visitor may know it, so that an admin sees how far a hidden tournament has come.
    summary: &'a TournamentSummary,
    reveal: Option<NextReveal>,
    slides: Slides,
    slide: Slide,
    heading: String,
    round: Option<Round<'a>>,
    /// It is played over the slide.
    game: Option<ShownGame>,
    following: Option<Following>,
}

impl StagePage<'_> {
    /// The latest slide has the bare address, where the stage follows the tournament.
    fn address(&self, slide: Slide) -> String {
        let stage = format!("/tournaments/{}/stage", self.summary.id);
        if slide == self.slides.latest { stage } else { format!("{stage}?slide={slide}") }
    }

    /// Where a step back or on leads. From a game, both lead back to where it was opened.
    fn step(&self, step: isize) -> Option<String> {
        match (&self.game, &self.following) {
            (None, _) => Some(self.address(self.slides.beside(self.slide, step)?)),
            (Some(_), None) => Some(self.address(self.slide)),
            (Some(_), Some(following)) => Some(format!("{}?{}", self.v.path(), following.query)),
        }
    }

    fn game_address(&self, table: &u32) -> String {
        let follow = self.following.as_ref().map(|it| format!("&{}", it.query)).unwrap_or_default();
        format!("?slide={}&game={table}{follow}", self.slide)
    }

    /// Whether the slide is only passing news, after which the stage goes on to the latest.
    fn is_news(&self) -> bool {
        self.following.as_ref().is_some_and(|it| it.news.is_some())
    }

    fn runners_up(&self) -> Vec<&Standing> {
        let placed =
            |it: &&Standing| (2..=3).contains(&it.rank) && !self.disqualified.contains(&it.bot);
        self.tournament.standings.iter().filter(placed).take(4).collect()
    }

    /// Whether the slide shows the tables of the round that is next to be revealed.
    fn awaits_reveal(&self) -> bool {
        self.reveal.as_ref().is_some_and(|next| self.slide == Slide::Tables(next.round))
    }
}

pub async fn show(Path(id): Path<i64>, mut v: Context) -> Answer {
    // The room is watching: even for an admin, the stage has only the results that are revealed.
    let public = &v.arena.competitions.tournament_view(&v.caller.audience(), id).await?;
    let contest = v.arena.people.contest(&v.caller, &public.summary.contest).await?;
    let disqualified = &public.disqualified;
    let mut whole = None;
    if public.summary.hidden && contest.staff {
        whole = Some(v.arena.competitions.tournament_view(&v.caller, id).await?);
    }
    let reveal = whole.as_ref().and_then(NextReveal::of).filter(|_| contest.archived_at.is_none());
    // A reveal between the two readings would leave them a round apart.
    let reveal =
        reveal.filter(|next| public.summary.revealed_rounds == Some(next.round as i32 - 1));
    let to_reveal = reveal.as_ref().filter(|next| next.played).map(|next| next.round);

    let slides = Slides::new(public, !champions(public, disqualified).is_empty(), to_reveal);
    let following = Following::asked_for(&v.query, &slides, public.summary.hidden);
    let news = following.as_ref().and_then(|following| following.news);
    let slide = news.unwrap_or_else(|| slides.named(v.query.value("slide")));
    if let Some(following) = following.as_ref().filter(|_| news.is_none() && !v.query.has("slide"))
    {
        v.address = format!("{}?{}", v.path(), following.query);
    }
    let previewed = to_reveal.is_some_and(|round| slide == Slide::Tables(round));
    let source = whole.as_ref().filter(|_| previewed).unwrap_or(public);
    let source = &source.with_round(slide.round().unwrap_or(0));

    let position = v.query.text("game").and_then(|position| position.parse().ok());
    let asked = slide.round().zip(position);
    let game = match source.matches.iter().find(|it| Some((it.round, it.position)) == asked) {
        Some(table) => ShownGame::of(&v, table).await?,
        None => None,
    };
    let round = |number| Round::new(source, disqualified, number, slide == Slide::Results(number));
    v.render(StagePage {
        v: &v,
        contest,
        tournament: public,
        disqualified,
        summary: &whole.as_ref().unwrap_or(public).summary,
        reveal,
        slides,
        slide,
        heading: match slide {
            Slide::Tables(round) | Slide::Results(round) => round_title(&v, source, round),
            Slide::Groups => v.t("tournament-groups").to_string(),
            Slide::Standings => v.t("tournament-standings").to_string(),
            Slide::Entrants | Slide::Podium => title(&v, &public.summary),
        },
        round: slide.round().map(round),
        game,
        following,
    })
}
