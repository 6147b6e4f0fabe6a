//! Starting tournaments, and the list of them all.

use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use stallmanite_arena::{
    Contest, Error, ExtendedTeam, Format, NewTournament, Page, Paging, Started, TournamentSummary,
};

use crate::context::{Context, random_key};
use crate::failure::Answer;
use crate::form::Posted;

#[derive(Template)]
#[template(path = "admin/tournaments.html")]
struct Tournaments<'a> {
    v: &'a Context,
    tournaments: Page<TournamentSummary>,
    contests: Vec<Contest>,
}

pub async fn list(v: Context) -> Answer {
    v.render(Tournaments {
        v: &v,
        tournaments: v.arena.competitions.tournaments(&v.caller, None, &v.paging(24)).await?,
        contests: v.arena.people.contests(&v.caller, Some(false), &Paging::first(8)).await?.items,
    })
}

#[derive(Template)]
#[template(path = "admin/new_tournament.html")]
struct TournamentForm<'a> {
    v: &'a Context,
    contest: Contest,
    formats: Vec<(String, String)>,
    /// Makes a form that is sent twice start one tournament.
    key: String,
    counted: Option<i64>,
    /// The teams that it would wait for.
    extended: Vec<ExtendedTeam>,
}

async fn form(mut v: Context, slug: &str, counted: Option<i64>) -> Answer {
    let contest = v.arena.people.contest(&v.caller, slug).await?;
    if v.form.action().is_empty() {
        v.form.suggest("hidden", contest.hidden);
    }
    let formats = Format::ALL.map(|format| (format.to_string(), v.name("format", format))).to_vec();
    let extended = v.arena.competitions.running_extensions(&v.caller, slug).await?;
    v.render(TournamentForm { v: &v, contest, formats, key: random_key(), counted, extended })
}

pub async fn show_new(Path(slug): Path<String>, v: Context) -> Answer {
    form(v, &slug, None).await
}

async fn request(v: &Context, slug: &str) -> Result<Started, Error> {
    let form = &v.form;
    let format = form.value("format");
    // The fields of the other formats are out of sight, whatever they hold.
    let only_in = |owner, name| if format == owner { form.number(name) } else { Ok(None) };
    let dry_run = form.action() != "start";
    let tournament = NewTournament {
        format: format.to_owned(),
        name: form.text("name"),
        table_size: form.number("table_size")?,
        bots: form.lines("bots"),
        seed: form.number("seed")?,
        repeats: form.number("repeats")?,
        games_per_match: form.number("games_per_match")?,
        all_tables: (format == "round_robin" && form.checked("all_tables")).then_some(true),
        rounds: only_in("swiss", "rounds")?,
        group_size: only_in("groups", "group_size")?,
        advance: only_in("groups", "advance")?,
        hidden: Some(form.checked("hidden")),
        ignore_extensions: form.checked("ignore_extensions").then_some(true),
        dry_run: Some(dry_run),
    };
    let key = form.text("key").filter(|_| !dry_run);
    v.arena.competitions.start_tournament(&v.caller, slug, tournament, key.as_deref()).await
}

pub async fn start(Path(slug): Path<String>, Posted { context: mut v, .. }: Posted) -> Answer {
    match request(&v, &slug).await {
        Ok(Started { id: Some(id), .. }) => {
            Ok(Redirect::to(&format!("/tournaments/{id}")).into_response())
        }
        Ok(dry_run) => form(v, &slug, Some(dry_run.games_total)).await,
        Err(error) => {
            v.refuse_as(error, &[("name", "title")])?;
            form(v, &slug, None).await
        }
    }
}
