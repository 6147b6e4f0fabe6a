//! All that was handed in to a contest, and the bots that have left its leaderboard.

use askama::Template;
use axum::Router;
use axum::extract::Path;
use axum::routing::get;
use stallmanite_arena::{
    Contest, Disqualification, Error, HandIn, HandInStatus, Page, Reinstatement, RemovedBot,
};

use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Posted, unknown_action};

pub fn router() -> Router {
    Router::new()
        .route("/admin/contests/{slug}/hand-ins", get(list_hand_ins))
        .route("/admin/contests/{slug}/removed", get(list_removed).post(bring_back))
}

#[derive(Template)]
#[template(path = "admin/hand_ins.html")]
struct HandIns<'a> {
    v: &'a Context,
    contest: Contest,
    hand_ins: Page<HandIn>,
}

async fn list_hand_ins(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let hand_ins = v.arena.entries.hand_ins(&v.caller, &slug, true, &v.paging(100)).await?;
    v.render(HandIns { v: &v, contest, hand_ins })
}

#[derive(Template)]
#[template(path = "admin/removed.html")]
struct Removed<'a> {
    v: &'a Context,
    contest: Contest,
    bots: Page<RemovedBot>,
}

async fn list_removed(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let bots = v.arena.entries.removed_bots(&v.caller, &slug, &v.paging(50)).await?;
    v.render(Removed { v: &v, contest, bots })
}

async fn perform(v: &Context, slug: &str) -> Result<(), Error> {
    let (arena, caller, form) = (&v.arena, &v.caller, &v.form);
    match form.action() {
        "reinstate" => {
            let request = Reinstatement { name: form.text("name") };
            arena.entries.reinstate(caller, slug, form.id("id")?, request).await.map(drop)
        }
        "lift" => {
            let lifting = Disqualification { disqualified: Some(false), reason: None };
            arena.entries.disqualify(caller, slug, form.value("name"), lifting).await.map(drop)
        }
        _ => Err(unknown_action()),
    }
}

async fn bring_back(Path(slug): Path<String>, Posted { context: v, .. }: Posted) -> Answer {
    let done = perform(&v, &slug).await;
    v.saved_or_show(done, |v| list_removed(Path(slug), v)).await
}
