//! The entries that resemble each other, and the release of the marks once staff have seen them.

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{ComparedSource, Contest, Likeness, MarksRelease, Resemblance};

use crate::context::Context;
use crate::failure::Answer;
use crate::form::Posted;

#[derive(Template)]
#[template(path = "admin/copies.html")]
struct Copies<'a> {
    v: &'a Context,
    contest: Contest,
    found: Vec<Resemblance>,
}

pub async fn list(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    v.render(Copies {
        v: &v,
        contest,
        found: v.arena.reports.resemblances(&v.caller, &slug).await?,
    })
}

pub async fn release(Path(slug): Path<String>, Posted { context: mut v, .. }: Posted) -> Answer {
    let release = MarksRelease { copying_seen: Some(true), reason: None };
    match v.arena.reports.release_marks(&v.caller, &slug, release).await {
        Ok(_) => return Ok(v.done("released", &format!("/admin/contests/{slug}/marks"))),
        Err(error) => v.refuse(error)?,
    }
    list(Path(slug), v).await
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
