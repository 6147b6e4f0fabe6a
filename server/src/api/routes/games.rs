use axum::extract::State;
use stallmanite_arena::{Arena, Error, Game, GamesOf, Paging};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::Anyone;
use crate::api::download::{Download, File};
use crate::api::error::Result;
use crate::api::extract::{Json, Path, Query};
use crate::api::list::{Here, List};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_contest_games))
        .routes(routes!(list_bot_games))
        .routes(routes!(list_tournament_games))
        .routes(routes!(show_featured_game))
        .routes(routes!(show_game))
        .routes(routes!(download_replay))
        .routes(routes!(export_game))
}

/// List a contest's games
#[utoipa::path(get, path = "/contests/{slug}/games", tag = "games", params(Paging), responses(
    (status = 200, description = "Newest match first", body = List<Game>),
))]
async fn list_contest_games(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(slug): Path<String>,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<Game>>> {
    Ok(here.list(arena.competitions.games(&caller, GamesOf::Contest(&slug), &paging).await?))
}

/// List a bot's games
#[utoipa::path(get, path = "/contests/{slug}/bots/{name}/games", tag = "games", params(Paging),
    responses((status = 200, description = "Newest match first", body = List<Game>)))]
async fn list_bot_games(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path((slug, name)): Path<(String, String)>,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<Game>>> {
    let bot = GamesOf::Bot { contest: &slug, name: &name };
    Ok(here.list(arena.competitions.games(&caller, bot, &paging).await?))
}

/// List a tournament's games
#[utoipa::path(get, path = "/tournaments/{id}/games", tag = "games", params(Paging), responses(
    (status = 200, description = "In the order of play", body = List<Game>),
))]
async fn list_tournament_games(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(id): Path<i64>,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<Game>>> {
    Ok(here.list(arena.competitions.games(&caller, GamesOf::Tournament(id), &paging).await?))
}

/// Read a contest's featured game
#[utoipa::path(get, path = "/contests/{slug}/featured-game", tag = "games", responses(
    (status = 200, description = "A recent public game that is worth watching", body = Game),
))]
async fn show_featured_game(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(slug): Path<String>,
) -> Result<Json<Game>> {
    Ok(Json(
        arena
            .competitions
            .featured_game(&caller, Some(&slug))
            .await?
            .ok_or(Error::NotFound("game"))?,
    ))
}

/// Read a game
#[utoipa::path(get, path = "/games/{id}", tag = "games", responses(
    (status = 200, description = "The game", body = Game),
))]
async fn show_game(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(id): Path<i64>,
) -> Result<Json<Game>> {
    Ok(Json(arena.matches.game(&caller, id).await?))
}

/// Download a game's replay
#[utoipa::path(get, path = "/games/{id}/replay", tag = "games", responses(
    (status = 200, description = "The file that `stallmanite verify` and `stallmanite view` read",
        body = File, content_type = "application/octet-stream"),
))]
async fn download_replay(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(id): Path<i64>,
) -> Result<Download> {
    Ok(Download::replay("game", id, arena.matches.replay(&caller, id).await?))
}

/// Download a game as data
#[utoipa::path(get, path = "/games/{id}/export", tag = "games", responses(
    (status = 200, description = "Each turn's position and actions, as the JSON Lines of `stallmanite export`",
        body = File, content_type = "application/x-ndjson"),
    (status = 409, description = "It would take over 64 MiB"),
    (status = 429, description = "The caller has had too many games drawn or exported"),
))]
async fn export_game(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(id): Path<i64>,
    asked: axum::http::HeaderMap,
) -> Result<axum::response::Response> {
    Ok(Download::lines(id, arena.matches.export_game(&caller, id).await?, &asked))
}
