//! The site's pages, rendered on the server from the templates in `web/templates`.
//!
//! Every page and form works without JavaScript. With it, a page listens to `/events` and fetches
//! itself again when something changes, so there is one rendering of everything.

// The arena's futures nest deeply, and the compiler recurses to lay them out.
#![recursion_limit = "256"]

mod assets;
mod budget;
mod context;
mod cookies;
mod download;
mod downloads;
mod drawing;
mod edits;
mod events;
mod failure;
mod form;
mod games;
mod hand_ins;
mod language;
mod markdown;
mod middleware;
mod multipart;
mod once;
mod pages;
mod parts;
mod prose;
mod provider;
mod said;
mod session;
mod spreadsheet;
mod static_site;
mod streams;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn_with_state, map_response};
use axum::routing::{get, post};
use stallmanite_arena::{Arena, Error};

use pages::{
    account, admin, bot, contest, editor, game, home, lists, manual, program, sign_in, stage,
    tournament, upload,
};

pub use download::{Download, JsonChunks};
pub use multipart::{FORM_OVERHEAD, FormError, Part, read_form};
pub use pages::program::Wheels;
pub use provider::Provider;
pub use session::{Forged, Wording, session_token};
pub use static_site::static_site;
pub use streams::{OpenStream, Streams};

/// Every page, with the files that they load and an HTML answer for unknown addresses.
///
/// Serve it with `ConnectInfo<SocketAddr>`, or all visitors share one address's rate limits.
pub fn router(arena: Arena) -> Router {
    let uploads = get(upload::show).post(upload::send);
    let pages = Router::new()
        .route("/", get(home::show))
        .route("/rules/{game}", get(pages::rules::show))
        .route("/rules/{game}/images/{*path}", get(pages::rules::image))
        .route("/docs", get(manual::start))
        .route("/docs/{name}", get(manual::show))
        .route("/download/stallmanite", get(program::download))
        .route("/download/python", get(program::index))
        .route("/download/python/{name}", get(program::wheel))
        .route("/editor", get(editor::start))
        .route("/editor/names/{game}/{language}", get(editor::names))
        .route("/contests/{slug}/editor", get(editor::show))
        .route("/contests/{slug}/library", get(pages::library::show))
        .route("/contests/{slug}/library/{*path}", get(pages::library::file))
        .route("/clutter", post(upload::find_clutter))
        .route("/bot-name", get(upload::suggest_name))
        .route("/preferences", post(pages::preferences::set))
        .route("/sign-in", get(sign_in::show_sign_in).post(sign_in::sign_in))
        .route(
            sign_in::NEW_PASSWORD,
            get(sign_in::show_new_password).post(sign_in::choose_password),
        )
        .route("/sign-up", get(sign_in::show_sign_up).post(sign_in::sign_up))
        .route("/sign-on", get(pages::sign_on::leave))
        .route("/sign-on/callback", get(pages::sign_on::come_back))
        .route("/sign-out", post(sign_in::sign_out))
        .route("/account", get(account::show).post(account::act))
        .route("/contests", get(lists::contests))
        .route("/contests/{slug}", get(contest::show).post(contest::join))
        .route("/contests/{slug}/upload", uploads.layer(DefaultBodyLimit::max(upload::LARGEST)))
        .route("/contests/{slug}/rules", get(contest::rules))
        .route("/contests/{slug}/team", get(pages::team::show).post(pages::team::act))
        .route("/contests/{slug}/milestones", get(pages::milestones::show))
        .route("/join/{slug}", get(pages::team::show_invitation).post(pages::team::accept))
        .route("/contests/{slug}/games", get(lists::games))
        .route("/contests/{slug}/tournaments", get(lists::tournaments))
        .route("/contests/{slug}/bots/{name}", get(bot::show).post(bot::act))
        .route("/contests/{slug}/bots/{name}/lost/{reason}", get(bot::find_lost_turns))
        .route("/contests/{slug}/bots/{name}/versions/{version}/files", get(pages::source::show))
        .route("/tournaments/{id}", get(tournament::show).post(tournament::act))
        .route("/tournaments/{id}/stage", get(stage::show).post(tournament::act))
        .route("/matches/{id}", get(game::show_match).post(game::cancel_challenge))
        .route("/games/{id}", get(game::show))
        .route("/events", get(events::stream).with_state(events::limiter()))
        .merge(admin::router())
        .merge(pages::lti::router())
        .merge(downloads::router())
        .fallback(async || failure::Failure::from(Error::NotFound("page")))
        .layer(from_fn_with_state(arena, middleware::receive));
    pages
        .route("/docs/images/{name}", get(manual::image))
        .route("/static/{build}/{folder}/{name}", get(assets::get_asset))
        .merge(stallmanite_viewer::router())
        .layer(map_response(middleware::harden))
}
