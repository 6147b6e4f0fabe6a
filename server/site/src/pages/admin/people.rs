//! A contest's members: their teams, extensions and uploads, its staff, and the rulings so far.

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{
    Adjustment, Contest, Error, Extension, Feedback, Mark, Member, MemberChanges, Milestone, Page,
    Ruling, TeamRenaming, WaitingSignOn,
};
use stallmanite_cause::cause;

use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Files, Posted, unknown_action};
use crate::pages::milestones::mark_of;
use crate::pages::upload::new_hand_in;
use crate::parts::escape;

#[derive(Template)]
#[template(path = "admin/people.html")]
struct People<'a> {
    v: &'a Context,
    contest: Contest,
    members: Page<Member>,
    waiting: Vec<WaitingSignOn>,
}

pub async fn list(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let members = v.arena.entries.members(&v.caller, &slug, &v.paging(500)).await?;
    let waiting = v.arena.people.waiting_sign_ons(&v.caller, Some(&slug)).await?;
    v.render(People { v: &v, contest, members, waiting })
}

pub async fn add(Path(slug): Path<String>, Posted { context: mut v, .. }: Posted) -> Answer {
    let login = v.form.value("login");
    let added = match v.form.action() {
        "enrol" => v
            .arena
            .entries
            .set_member(&v.caller, &slug, login, MemberChanges::default())
            .await
            .map(drop),
        "appoint" => v.arena.entries.appoint(&v.caller, &slug, login).await.map(drop),
        "settle" => super::sign_ons::settle(&v, Some(&slug)).await,
        _ => Err(unknown_action()),
    };
    match added {
        Ok(()) => return Ok(v.done("saved", &v.address)),
        Err(Error::NotFound("user")) => {
            v.refuse(Error::invalid("login", cause!("no-such-account", "is not an account")))?;
        }
        Err(error) => v.refuse(error)?,
    }
    list(Path(slug), v).await
}

#[derive(Template)]
#[template(path = "admin/person.html")]
struct Person<'a> {
    v: &'a Context,
    contest: Contest,
    member: Member,
    milestones: Vec<Milestone>,
    mark: Option<Mark>,
}

pub async fn show(Path((slug, login)): Path<(String, String)>, mut v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let member = v.arena.entries.member(&v.caller, &slug, &login).await?;
    v.form.suggest("deadline", member.deadline.map(|it| it.to_rfc3339()).unwrap_or_default());
    let first = v.arena.reports.first_bot_name(&v.caller, &slug, &member.login).await?;
    v.form.suggest("name", member.bots.first().unwrap_or(&first));
    v.form.suggest("new_team_name", member.team.as_deref().unwrap_or_default());
    let milestones = v.arena.competitions.milestones(&v.caller, &slug).await?;
    let mark = mark_of(&v, &slug, &member.login).await?.filter(|_| !milestones.is_empty());
    if let Some(mark) = &mark {
        v.form.suggest("marks", mark.adjustment);
        v.form.suggest("comment", mark.adjustment_comment.as_deref().unwrap_or_default());
        v.form.suggest("text", mark.feedback.as_deref().unwrap_or_default());
    }
    v.render(Person { v: &v, contest, member, milestones, mark })
}

async fn perform(v: &Context, slug: &str, login: &str, files: Files) -> Result<(), Error> {
    let (arena, caller, form) = (&v.arena, &v.caller, &v.form);
    let missing = |field| Error::invalid(field, cause!("missing", "is missing"));
    match form.action() {
        "team" => {
            let changes = MemberChanges { team: Some(form.text("team")), reason: None };
            arena.entries.set_member(caller, slug, login, changes).await.map(drop)
        }
        "rename" => {
            let team = arena
                .entries
                .member(caller, slug, login)
                .await?
                .team
                .ok_or(Error::NotFound("team"))?;
            let renaming = TeamRenaming {
                name: form.value("new_team_name").into(),
                team: Some(team),
                reason: None,
            };
            arena.entries.rename_team(caller, slug, renaming).await.map(drop)
        }
        "extend" => {
            let deadline = form.time("deadline")?.ok_or_else(|| missing("deadline"))?;
            arena
                .entries
                .extend(caller, slug, login, Extension { deadline, reason: None })
                .await
                .map(drop)
        }
        "adjust" => {
            let marks = form.decimal("marks")?.unwrap_or(0.0);
            let adjustment = Adjustment { marks, comment: form.text("comment") };
            arena.reports.adjust(caller, slug, login, adjustment).await.map(drop)
        }
        "feedback" => {
            let feedback = Feedback { text: form.value("text").into() };
            arena.reports.give_feedback(caller, slug, login, feedback).await.map(drop)
        }
        "revoke" => arena.entries.revoke_extension(caller, slug, login).await,
        "upload" => {
            let mut new = new_hand_in(Some(form.value("name").into()), files);
            new.owner = Some(login.into());
            arena
                .entries
                .accepted(caller, arena.entries.hand_in(caller, slug, new).await?.id)
                .await
                .map(drop)
        }
        "remove" => arena.entries.remove_member(caller, slug, login).await,
        _ => Err(unknown_action()),
    }
}

pub async fn act(path: Path<(String, String)>, Posted { context: mut v, files }: Posted) -> Answer {
    let (slug, login) = &path.0;
    match perform(&v, slug, login, files).await {
        Ok(()) if matches!(v.form.action(), "adjust" | "feedback") => {
            return Ok(v.done("saved", &v.address));
        }
        Ok(()) => return Ok(v.done("saved", &format!("/admin/contests/{}/people", escape(slug)))),
        Err(error) if v.form.action() == "rename" => {
            v.refuse_as(error, &[("name", "new_team_name")])?
        }
        Err(error) => v.refuse_as(error, &[("marks", "adjustment"), ("text", "feedback")])?,
    }
    show(path, v).await
}

#[derive(Template)]
#[template(path = "admin/rulings.html")]
struct Rulings<'a> {
    v: &'a Context,
    contest: Contest,
    rulings: Page<Ruling>,
}

fn as_time(detail: &str) -> Option<chrono::DateTime<chrono::Utc>> {
    detail.parse().ok()
}

pub async fn rulings(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let rulings = v.arena.people.rulings(&v.caller, &slug, &v.paging(100)).await?;
    v.render(Rulings { v: &v, contest, rulings })
}
