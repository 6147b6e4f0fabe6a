//! A contest's failed matches and the crashes of its rules, with the ways past them.

use std::collections::BTreeSet;

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{Contest, Error, Faults, Mend};

use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Posted, unknown_action};

#[derive(Template)]
#[template(path = "admin/faults.html")]
struct FaultsPage<'a> {
    v: &'a Context,
    contest: Contest,
    faults: Faults,
    /// The tournaments that a failed match has stopped.
    stopped: BTreeSet<i64>,
    /// Of the contest's package: each one's number and label, the newest first.
    versions: Vec<(String, String)>,
}

pub async fn show(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let faults = v.arena.competitions.faults(&v.caller, &slug).await?;
    let stopped = faults.failures.iter().filter_map(|failure| failure.tournament_id).collect();
    let versions = super::contests::versions(&v, &contest.game).await?;
    v.render(FaultsPage { v: &v, contest, faults, stopped, versions })
}

async fn perform(v: &Context, slug: &str) -> Result<(), Error> {
    let (arena, caller, form) = (&v.arena, &v.caller, &v.form);
    match form.action() {
        "void" => arena.competitions.void_match(caller, form.id("match")?).await.map(drop),
        "void-all" => {
            let tournament = Some(form.id("tournament")?);
            let failures = arena.competitions.faults(caller, slug).await?.failures;
            for failure in failures.iter().filter(|failure| failure.tournament_id == tournament) {
                arena.competitions.void_match(caller, failure.match_id).await?;
            }
            Ok(())
        }
        "mend" => {
            let mend = Mend { game_version: form.number("game_version")?, reason: None };
            arena.competitions.mend(caller, form.id("tournament")?, mend).await
        }
        _ => Err(unknown_action()),
    }
}

pub async fn act(Path(slug): Path<String>, Posted { context: v, .. }: Posted) -> Answer {
    let done = perform(&v, &slug).await;
    v.saved_or_show(done, |v| show(Path(slug), v)).await
}
