//! Setting milestones, marking, and the entries that resemble each other.

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{
    ComparedSource, Contest, Error, Likeness, Mark, MarkStatus, Marking, MarkingStatus, Milestone,
    NewMilestone, Resemblance,
};
use stallmanite_cause::cause;

use crate::context::Context;
use crate::downloads::{Saved, spreadsheet};
use crate::failure::Answer;
use crate::form::{Form, Posted, unknown_action};

#[derive(Template)]
#[template(path = "admin/marks.html")]
struct Marks<'a> {
    v: &'a Context,
    contest: Contest,
    milestones: Vec<Milestone>,
    house_bots: String,
    marking: Marking,
    marks: Vec<Mark>,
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
    })
}

/// With a decimal point or comma.
fn decimal(form: &Form, field: &str) -> Result<Option<f64>, Error> {
    let parsed = form.text(field).map(|typed| typed.replace(',', ".").parse()).transpose();
    parsed.map_err(|_| Error::invalid(field, cause!("decimal", "must be a number")))
}

async fn perform(v: &Context, slug: &str) -> Result<(), Error> {
    let (arena, caller, form) = (&v.arena, &v.caller, &v.form);
    match form.action() {
        "add" => {
            let names = form.value("opponents").split(',').map(str::trim);
            let missing = || Error::invalid("marks", cause!("missing", "is missing"));
            let new = NewMilestone {
                name: form.value("name").into(),
                opponents: names.filter(|name| !name.is_empty()).map(str::to_owned).collect(),
                seeds: form.id("seeds")?,
                marks: decimal(form, "marks")?.ok_or_else(missing)?,
                pass: decimal(form, "pass")?,
                min_score: decimal(form, "min_score")?,
            };
            arena.competitions.create_milestone(caller, slug, new).await.map(drop)
        }
        "remove" => arena.competitions.delete_milestone(caller, slug, form.id("id")?).await,
        "mark" => arena.reports.start_marking(caller, slug).await.map(drop),
        _ => Err(unknown_action()),
    }
}

pub async fn act(Path(slug): Path<String>, Posted { context: mut v, .. }: Posted) -> Answer {
    match perform(&v, &slug).await {
        Ok(()) => return Ok(v.done("saved", &v.address)),
        Err(error) => v.refuse(error)?,
    }
    show(Path(slug), v).await
}

pub async fn download(Path(slug): Path<String>, v: Context) -> Saved {
    spreadsheet(&v, &format!("{slug}-marks"), &v.arena.reports.marks_csv(&v.caller, &slug).await?)
}

#[derive(Template)]
#[template(path = "admin/copies.html")]
struct Copies<'a> {
    v: &'a Context,
    contest: Contest,
    found: Vec<Resemblance>,
}

pub async fn copies(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    v.render(Copies {
        v: &v,
        contest,
        found: v.arena.reports.resemblances(&v.caller, &slug).await?,
    })
}

#[derive(Template)]
#[template(path = "admin/compare.html")]
struct Comparison<'a> {
    v: &'a Context,
    contest: Contest,
    sides: Vec<ComparedSource>,
}

/// A file's lines, each with whether the other source has it too.
fn lines(file: &stallmanite_arena::ComparedFile) -> Vec<(&str, bool)> {
    let shared = |number| file.shared_lines.binary_search(&number).is_ok();
    file.text.lines().zip(1..).map(|(line, number)| (line, shared(number))).collect()
}

pub async fn compare(
    Path((slug, name, other)): Path<(String, String, String)>,
    v: Context,
) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let sides = v.arena.reports.compare(&v.caller, &slug, [&name, &other]).await?;
    v.render(Comparison { v: &v, contest, sides })
}
