//! A contest as files that any web host can serve: its results, and its games in the viewer.

use std::collections::HashSet;

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{
    Announcement, Archive, Arena, Caller, Contest, Error, Game, GamesOf, LeaderboardRow, Page,
    Paging, Tournament, TournamentView,
};
use stallmanite_referee::Digest;

use crate::context::Context;
use crate::downloads::Saved;
use crate::{Download, assets};

/// Tournaments' games go in, the newest tournament first, until either limit is reached.
const MOST_GAMES: usize = 2000;
const MOST_GAME_BYTES: usize = 256 << 20;
/// Then the latest of the other games.
const OTHER_GAMES: u32 = 100;

#[derive(Template)]
#[template(path = "static_site/index.html")]
struct Index<'a> {
    v: &'a Context,
    contest: &'a Contest,
    announcements: Vec<Announcement>,
    board: Vec<LeaderboardRow>,
    tournaments: Vec<TournamentView>,
    games: Vec<Game>,
}

#[derive(Template)]
#[template(path = "static_site/tournament.html")]
struct TournamentPage<'a> {
    v: &'a Context,
    contest: &'a Contest,
    tournament: &'a Tournament,
    games: Vec<Game>,
}

#[derive(Template)]
#[template(path = "static_site/game.html")]
struct GamePage<'a> {
    v: &'a Context,
    contest: &'a Contest,
    game: &'a Game,
}

fn fault(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error::Internal(error.into())
}

struct Export<'a> {
    v: &'a Context,
    contest: &'a Contest,
    archive: Archive,
    games: usize,
    game_bytes: usize,
    packages: HashSet<Digest>,
}

impl Export<'_> {
    async fn add(&mut self, path: String, bytes: Vec<u8>) -> Result<(), Error> {
        self.archive.add(path, bytes, chrono::Utc::now()).await
    }

    /// A replay cannot be proved without the version of the package that it was played with.
    async fn add_package(&mut self, replay: &[u8]) -> Result<(), Error> {
        let replay = self.v.arena.people.read_replay(replay).await?.map_err(fault)?;
        match replay.description().package() {
            Some(package) if self.packages.insert(package.sha256()) => {
                self.add(format!("packages/{}.zip", package.sha256()), package.to_public_zip())
                    .await
            }
            _ => Ok(()),
        }
    }

    /// Adds as many of these games as there is room for, and gives those.
    async fn add_games(&mut self, mut games: Vec<Game>) -> Result<Vec<Game>, Error> {
        let (v, contest, before) = (self.v, self.contest, self.games);
        for game in &games {
            if self.games == MOST_GAMES || self.game_bytes > MOST_GAME_BYTES {
                break;
            }
            let replay = v.arena.matches.replay(&v.caller, game.id).await?;
            let read = v.arena.people.read_replay(&replay).await?.map_err(fault)?;
            let frames = tokio::task::spawn_blocking(move || stallmanite_viewer::frames_of(&read));
            let frames = frames.await.map_err(fault)?.map_err(fault)?;
            self.add_package(&replay).await?;
            self.games += 1;
            self.game_bytes += frames.len() + replay.len();
            self.add(format!("games/{}.frames", game.id), frames).await?;
            self.add(format!("games/{}.replay", game.id), replay).await?;
            self.add(format!("game-{}.html", game.id), html(GamePage { v, contest, game })?)
                .await?;
        }
        games.truncate(self.games - before);
        Ok(games)
    }
}

fn html(page: impl Template) -> Result<Vec<u8>, Error> {
    Ok(page.render().map_err(fault)?.into())
}

/// The pages of a list, until they hold `most` items.
async fn gather<T, F>(most: usize, page: impl Fn(Paging) -> F) -> Result<Vec<T>, Error>
where
    F: Future<Output = Result<Page<T>, Error>>,
{
    let (mut all, mut after) = (Vec::new(), None);
    loop {
        let Page { items, next } = page(Paging { after, limit: Some(1000) }).await?;
        all.extend(items);
        if next.is_none() || all.len() >= most {
            return Ok(all);
        }
        after = next;
    }
}

async fn export(mut context: Context, slug: &str) -> Result<Download, Error> {
    context.arena.people.require_staff(&context.caller, slug).await?;
    // Whoever is given the files is not staff.
    context.caller = context.caller.audience();
    let chunks = Archive::stream(|archive| fill(archive, context, slug.to_owned()));
    Ok(Download::zip(&format!("{slug}-site"), chunks))
}

async fn fill(archive: Archive, context: Context, slug: String) -> Result<Archive, Error> {
    let slug = slug.as_str();
    let (v, arena, caller) = (&context, &context.arena, &context.caller);
    let contest = &arena.people.contest(caller, slug).await?;
    let mut export =
        Export { v, contest, archive, games: 0, game_bytes: 0, packages: HashSet::new() };
    for (path, bytes) in assets::looks().into_iter().chain(stallmanite_viewer::files()) {
        export.add(path, bytes).await?;
    }

    let mut tournaments = Vec::new();
    let listed =
        |paging| async move { arena.competitions.tournaments(caller, Some(slug), &paging).await };
    for id in gather(usize::MAX, listed).await?.into_iter().map(|summary| summary.id) {
        let played = |paging| async move {
            arena.competitions.games(caller, GamesOf::Tournament(id), &paging).await
        };
        let games = export.add_games(gather(MOST_GAMES, played).await?).await?;
        let tournament = arena.competitions.tournament_view(caller, id).await?;
        let page = html(TournamentPage { v, contest, tournament: &tournament, games })?;
        export.add(format!("tournament-{id}.html"), page).await?;
        tournaments.push(tournament);
    }
    let mut others = arena
        .competitions
        .games(caller, GamesOf::Contest(slug), &Paging::first(OTHER_GAMES))
        .await?;
    others.items.retain(|game| game.tournament_id.is_none());
    let games = export.add_games(others.items).await?;
    let rows = |paging| async move { arena.reports.leaderboard(caller, slug, &paging).await };
    let board = gather(usize::MAX, rows).await?;
    let announcements = arena.people.announcements(caller, slug, &Paging::first(1000)).await?.items;
    let index = html(Index { v, contest, announcements, board, tournaments, games })?;
    export.add("index.html".into(), index).await?;
    Ok(export.archive)
}

/// A contest as a zip of static pages, in the language that `request` accepts. For its staff.
pub async fn static_site(
    arena: &Arena,
    caller: &Caller,
    slug: &str,
    request: &axum::http::request::Parts,
) -> Result<Download, Error> {
    let mut context = Context::new(arena.clone(), request);
    context.caller = caller.clone();
    export(context, slug).await
}

pub(crate) async fn download(Path(slug): Path<String>, v: Context) -> Saved {
    Ok(export(v, &slug).await?)
}
