//! What the workers have still to do in a contest, and who is using them.

use std::time::Duration;

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{Contest, Error, MatchKind, WorkChoice, Workload};

use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Posted, unknown_action};

#[derive(Template)]
#[template(path = "admin/work.html")]
struct WorkPage<'a> {
    v: &'a Context,
    contest: Contest,
    load: Workload,
}

impl WorkPage<'_> {
    fn time(&self, seconds: &f64) -> String {
        self.v.roughly(Duration::from_secs_f64(seconds.max(0.1)))
    }
}

pub async fn show(Path(slug): Path<String>, v: Context) -> Answer {
    let load = v.arena.reports.workload(&v.caller, &slug).await?;
    v.render(WorkPage { v: &v, contest: v.arena.people.contest(&v.caller, &slug).await?, load })
}

async fn perform(v: &Context, slug: &str) -> Result<(), Error> {
    let (competitions, form) = (&v.arena.competitions, &v.form);
    let kind = MatchKind::ALL.into_iter().find(|kind| kind.name() == form.value("kind"));
    let (tournament_id, login) = (form.number("tournament")?, form.text("login"));
    let choice =
        WorkChoice { kind: kind.ok_or_else(unknown_action)?, tournament_id, login, reason: None };
    match form.action() {
        "pause" => competitions.pause_work(&v.caller, slug, choice).await,
        "resume" => competitions.resume_work(&v.caller, slug, choice).await,
        "cancel" => competitions.cancel_work(&v.caller, slug, choice).await,
        _ => Err(unknown_action()),
    }
}

pub async fn act(Path(slug): Path<String>, Posted { context: v, .. }: Posted) -> Answer {
    let done = perform(&v, &slug).await;
    v.saved_or_show(done, |v| show(Path(slug), v)).await
}
