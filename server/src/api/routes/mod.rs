//! The routes under `/api/v1`. A handler's first line of documentation is its summary.

mod accounts;
mod afterwards;
mod announcements;
mod bots;
mod contests;
mod events;
mod files;
mod games;
mod hand_ins;
mod logs;
mod marks;
mod matches;
mod members;
mod milestones;
mod packages;
mod platforms;
mod removed_bots;
mod server;
mod sign_ons;
mod starters;
mod teams;
mod tournaments;
mod uploads;
mod users;
mod work;
mod workshop;

use stallmanite_arena::Arena;
use utoipa_axum::router::OpenApiRouter;

type Routes = OpenApiRouter<Arena>;

pub(super) fn all() -> Routes {
    let groups = [
        accounts::routes(),
        contests::routes(),
        packages::routes(),
        uploads::routes(),
        files::routes(),
        hand_ins::routes(),
        bots::routes(),
        removed_bots::routes(),
        starters::routes(),
        teams::routes(),
        members::routes(),
        announcements::routes(),
        milestones::routes(),
        marks::routes(),
        platforms::routes(),
        afterwards::routes(),
        work::routes(),
        workshop::routes(),
        tournaments::routes(),
        matches::routes(),
        games::routes(),
        logs::routes(),
        users::routes(),
        sign_ons::routes(),
        server::routes(),
        events::routes(),
    ];
    Routes::new().nest("/api/v1", groups.into_iter().fold(Routes::new(), Routes::merge))
}
