//! A contest's announcements, and what becomes of it afterwards.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use stallmanite_arena::{Announcement, Contest, ContestCopy, Error, NewAnnouncement, Page};

use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Posted, unknown_action};

#[derive(Template)]
#[template(path = "admin/announcements.html")]
struct Announcements<'a> {
    v: &'a Context,
    contest: Contest,
    announcements: Page<Announcement>,
}

pub async fn announcements(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let announcements = v.arena.people.announcements(&v.caller, &slug, &v.paging(50)).await?;
    v.render(Announcements { v: &v, contest, announcements })
}

pub async fn announce(Path(slug): Path<String>, Posted { context: v, .. }: Posted) -> Answer {
    let new = NewAnnouncement { text: v.form.value("text").into() };
    let done = match v.form.action() {
        "announce" => v.arena.people.add_announcement(&v.caller, &slug, new).await.map(drop),
        "remove" => v.arena.people.remove_announcement(&v.caller, &slug, v.form.id("id")?).await,
        _ => Err(unknown_action()),
    };
    v.saved_or_show(done, |v| announcements(Path(slug), v)).await
}

#[derive(Template)]
#[template(path = "admin/afterwards.html")]
struct Afterwards<'a> {
    v: &'a Context,
    contest: Contest,
}

pub async fn afterwards(Path(slug): Path<String>, v: Context) -> Answer {
    v.render(Afterwards { v: &v, contest: v.arena.people.contest(&v.caller, &slug).await? })
}

async fn perform(v: &Context, slug: &str) -> Result<Response, Error> {
    let (arena, caller, form) = (&v.arena, &v.caller, &v.form);
    match form.action() {
        action @ ("archive" | "unarchive") => {
            arena.competitions.archive(caller, slug, action == "archive").await?;
            Ok(v.done("saved", &v.address))
        }
        "copy" => {
            let copy = ContestCopy {
                slug: form.text("slug").unwrap_or_default(),
                name: form.text("name"),
            };
            let new = arena.competitions.copy_contest(caller, slug, copy).await?;
            Ok(v.done("copied", &format!("/admin/contests/{}", new.slug)))
        }
        "delete" => {
            arena.competitions.delete_contest(caller, slug, form.value("confirm")).await?;
            Ok(v.done("contest-deleted", "/admin"))
        }
        _ => Err(unknown_action()),
    }
}

pub async fn wind_up(Path(slug): Path<String>, Posted { context, .. }: Posted) -> Answer {
    crate::once::run(context, |v| answer(slug, v)).await
}

async fn answer(slug: String, mut v: Context) -> Answer {
    match perform(&v, &slug).await {
        Ok(response) => return Ok(response),
        Err(error) => v.refuse(error)?,
    }
    afterwards(Path(slug), v).await
}
