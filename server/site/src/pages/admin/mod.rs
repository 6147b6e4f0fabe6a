//! The organiser's pages.

mod class_list;
mod contests;
mod copies;
mod course;
mod courses;
mod entries;
mod faults;
mod games;
mod health;
mod marks;
mod milestones;
mod people;
mod platforms;
mod queue;
mod settings;
mod sign_ons;
mod tournaments;
mod users;
mod work;

use axum::Router;
use axum::extract::{DefaultBodyLimit, RawPathParams, Request};
use axum::middleware::{Next, from_fn};
use axum::routing::get;
use stallmanite_arena::{Error, MAX_PACKAGE_UPLOAD};

use super::upload::LARGEST;
use crate::context::Context;
use crate::failure::Answer;

pub fn router() -> Router {
    let person = get(people::show).post(people::act);
    let games = get(games::list).post(games::upload);
    let announcements = get(course::announcements).post(course::announce);
    Router::new()
        .route("/admin", get(contests::list))
        .route("/admin/new-contest/{game}", get(contests::show_new).post(contests::create))
        .route("/admin/contests/{slug}", get(contests::show).post(contests::act))
        .route("/admin/contests/{slug}/people", get(people::list).post(people::add))
        .route(
            "/admin/contests/{slug}/people/{login}",
            person.layer(DefaultBodyLimit::max(LARGEST)),
        )
        .route("/admin/contests/{slug}/courses", get(courses::show).post(courses::act))
        .route("/admin/contests/{slug}/faults", get(faults::show).post(faults::act))
        .route("/admin/contests/{slug}/work", get(work::show).post(work::act))
        .route("/admin/contests/{slug}/rulings", get(people::rulings))
        .route("/admin/contests/{slug}/announcements", announcements)
        .route("/admin/contests/{slug}/marks", get(marks::show).post(marks::act))
        .route("/admin/contests/{slug}/milestone", get(milestones::show).post(milestones::act))
        .route("/contests/{slug}/site.zip", get(crate::static_site::download))
        .route("/contests/{slug}/marks.csv", get(marks::download))
        .route("/admin/contests/{slug}/copies", get(copies::list).post(copies::release))
        .route("/admin/contests/{slug}/copies/{name}/{other}", get(copies::compare))
        .route("/admin/contests/{slug}/afterwards", get(course::afterwards).post(course::wind_up))
        .route("/admin/new-tournament/{slug}", get(tournaments::show_new).post(tournaments::start))
        .route("/admin/games", games.layer(DefaultBodyLimit::max(MAX_PACKAGE_UPLOAD + (64 << 10))))
        .route("/admin/tournaments", get(tournaments::list))
        .route("/admin/users", get(users::list).post(users::act))
        .route("/admin/users/{login}", get(users::show).post(users::correct))
        .route("/admin/class-list", get(users::list).post(class_list::act))
        .route("/admin/platforms", get(platforms::show).post(platforms::act))
        .route("/admin/health", get(health::show).post(health::back_up))
        .route("/admin/backups/{name}", get(health::download))
        .route("/admin/queue", get(queue::show).post(queue::retry))
        .merge(entries::router())
        .route_layer(from_fn(organisers_only))
}

/// A contest's pages are for its staff, and the others for admins.
async fn organisers_only(path: RawPathParams, request: Request, next: Next) -> Answer {
    let v = request.extensions().get::<Context>().ok_or(Error::AdminOnly)?;
    match path.iter().find(|&(name, _)| name == "slug") {
        Some((_, slug)) => v.arena.people.require_staff(&v.caller, slug).await?,
        None => v.caller.require_admin()?,
    }
    Ok(next.run(request).await)
}
