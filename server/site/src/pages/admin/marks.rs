//! The class's marks, with the milestones that make them.

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{
    Contest, Error, Gradebook, Mark, MarkStatus, Marking, MarkingStatus, MarksSummary, Milestone,
};

use super::milestones;
use crate::Download;
use crate::context::Context;
use crate::downloads::{Saved, spreadsheet};
use crate::failure::Answer;
use crate::form::{Posted, unknown_action};

#[derive(Template)]
#[template(path = "admin/marks.html")]
struct Marks<'a> {
    v: &'a Context,
    contest: Contest,
    milestones: Vec<Milestone>,
    house_bots: String,
    marking: Marking,
    marks: Vec<Mark>,
    summary: MarksSummary,
}

impl Marks<'_> {
    /// Each band of the spread: its bounds, and how many are in it.
    fn bands(&self) -> Vec<(String, u32)> {
        let MarksSummary { out_of, spread, .. } = &self.summary;
        let bound =
            |at| self.v.plain((out_of * at as f64 / spread.len() as f64 * 100.0).round() / 100.0);
        let band = |(at, &count): (usize, _)| (format!("{} – {}", bound(at), bound(at + 1)), count);
        spread.iter().enumerate().map(band).collect()
    }
}

pub async fn show(Path(slug): Path<String>, mut v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    v.form.suggest("seeds", 10);
    v.render(Marks {
        v: &v,
        house_bots: stallmanite_kit::house::names_of(
            &v.arena.people.contest_game(&v.caller, &slug).await?,
        )
        .join(", "),
        contest,
        milestones: v.arena.competitions.milestones(&v.caller, &slug).await?,
        marking: v.arena.reports.marking(&v.caller, &slug).await?,
        marks: v.arena.reports.marks(&v.caller, &slug).await?,
        summary: v.arena.reports.marks_summary(&v.caller, &slug).await?,
    })
}

async fn perform(v: &Context, slug: &str) -> Result<(), Error> {
    let (arena, caller, form) = (&v.arena, &v.caller, &v.form);
    match form.action() {
        "add" => arena
            .competitions
            .create_milestone(caller, slug, milestones::read(form)?)
            .await
            .map(drop),
        "remove" => arena.competitions.delete_milestone(caller, slug, form.id("id")?).await,
        "mark" => arena.reports.start_marking(caller, slug).await.map(drop),
        "withdraw" => arena.reports.withdraw_marks(caller, slug).await.map(drop),
        _ => Err(unknown_action()),
    }
}

pub async fn act(Path(slug): Path<String>, Posted { context: v, .. }: Posted) -> Answer {
    let done = perform(&v, &slug).await;
    v.saved_or_show(done, |v| show(Path(slug), v)).await
}

pub async fn download(Path(slug): Path<String>, v: Context) -> Saved {
    let Some(name) = v.query.text("for") else {
        let table = v.arena.reports.marks_csv(&v.caller, &slug).await?;
        return spreadsheet(&v, &format!("{slug}-marks"), &table);
    };
    let gradebook = Gradebook::ALL.into_iter().find(|it| it.name() == name);
    Ok(Download::gradebook(&v.arena, &v.caller, &slug, gradebook.ok_or(Error::NotFound("page"))?)
        .await?)
}
