//! The organiser's pages.

mod class_list;
mod contests;
mod entries;
mod queue;
mod tournaments;
mod users;

use axum::Router;
use axum::extract::Request;
use axum::middleware::{Next, from_fn};
use axum::routing::get;
use stallmanite_arena::Error;

use crate::failure::Answer;
use crate::visit::Visit;

pub fn router() -> Router {
    Router::new()
        .route("/admin", get(contests::list))
        .route("/admin/new-contest/{game}", get(contests::show_new).post(contests::create))
        .route("/admin/contests/{slug}", get(contests::show).post(contests::act))
        .route("/admin/new-tournament/{slug}", get(tournaments::show_new).post(tournaments::start))
        .route("/admin/tournaments", get(tournaments::list))
        .route("/admin/users", get(users::list).post(users::act))
        .route("/admin/users/{login}", get(users::show).post(users::correct))
        .route("/admin/class-list", get(users::list).post(class_list::act))
        .route("/admin/queue", get(queue::show).post(queue::retry))
        .merge(entries::router())
        .route_layer(from_fn(admins_only))
}

async fn admins_only(request: Request, next: Next) -> Answer {
    request.extensions().get::<Visit>().ok_or(Error::AdminOnly)?.caller.require_admin()?;
    Ok(next.run(request).await)
}
