//! The platforms' courses that have a contest, with the state of their rosters and marks.

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{Contest, Course, CourseKey, Error};

use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Posted, unknown_action};

#[derive(Template)]
#[template(path = "admin/courses.html")]
struct Courses<'a> {
    v: &'a Context,
    contest: Contest,
    courses: Vec<Course>,
    /// An archived contest has none.
    key: Option<CourseKey>,
}

pub async fn show(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let key = match contest.archived_at {
        None => Some(v.arena.platforms.course_key(&v.caller, &slug).await?),
        Some(_) => None,
    };
    v.render(Courses {
        v: &v,
        contest,
        courses: v.arena.platforms.courses(&v.caller, &slug).await?,
        key,
    })
}

async fn perform(v: &Context, slug: &str) -> Result<(), Error> {
    let (platforms, id) = (&v.arena.platforms, v.form.id("id")?);
    match v.form.action() {
        "sync" => platforms.sync_course(&v.caller, slug, id).await,
        "remove" => platforms.remove_course(&v.caller, slug, id).await,
        _ => Err(unknown_action()),
    }
}

pub async fn act(Path(slug): Path<String>, Posted { context: v, .. }: Posted) -> Answer {
    let done = perform(&v, &slug).await;
    v.saved_or_show(done, |v| show(Path(slug), v)).await
}
