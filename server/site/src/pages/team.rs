//! A contestant's team, and the invitation that lets someone into a contest.

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{Contest, Error, Join, NewTeam, Team, TeamRenaming};

use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Posted, unknown_action};
use crate::parts::escape;

#[derive(Template)]
#[template(path = "contest/team.html")]
struct TeamPage<'a> {
    v: &'a Context,
    contest: Contest,
    team: Option<Team>,
    /// Whether the visitor may still change teams.
    open: bool,
    alone: bool,
}

pub async fn show(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let team = v.arena.entries.team(&v.caller, &slug).await?;
    let in_time = contest.deadline.is_none_or(|deadline| deadline > chrono::Utc::now());
    let open = contest.archived_at.is_none() && (in_time || contest.staff);
    let alone = team.as_ref().is_none_or(|team| team.members.len() == 1);
    v.render(TeamPage { v: &v, contest, team, open, alone })
}

async fn perform(v: &Context, slug: &str) -> Result<(), Error> {
    match v.form.action() {
        "create" => {
            let new = NewTeam { name: v.form.value("name").into() };
            v.arena.entries.create_team(&v.caller, slug, new).await.map(drop)
        }
        "join" => v
            .arena
            .entries
            .join_team(&v.caller, slug, Join { code: v.form.text("code") })
            .await
            .map(drop),
        "rename" => {
            let renaming = TeamRenaming { name: v.form.value("name").into(), ..Default::default() };
            v.arena.entries.rename_team(&v.caller, slug, renaming).await.map(drop)
        }
        "leave" => v.arena.entries.leave_team(&v.caller, slug).await,
        _ => Err(unknown_action()),
    }
}

pub async fn act(Path(slug): Path<String>, Posted { context: v, .. }: Posted) -> Answer {
    let done = perform(&v, &slug).await;
    v.saved_or_show(done, |v| show(Path(slug), v)).await
}

/// It says nothing of a contest that the visitor cannot see, which may not even exist.
#[derive(Template)]
#[template(path = "contest/invitation.html")]
struct Invitation<'a> {
    v: &'a Context,
    slug: &'a str,
    archived: bool,
}

pub async fn show_invitation(Path(slug): Path<String>, mut v: Context) -> Answer {
    let code = v.query.value("code").to_owned();
    v.form.suggest("code", code);
    let archived = match v.arena.people.contest(&v.caller, &slug).await {
        Err(Error::NotFound(_)) => false,
        contest => contest?.archived_at.is_some(),
    };
    v.render(Invitation { v: &v, slug: &slug, archived })
}

pub async fn accept(Path(slug): Path<String>, Posted { context: mut v, .. }: Posted) -> Answer {
    match v.arena.people.join(&v.caller, &slug, Join { code: v.form.text("code") }).await {
        Ok(_) => return Ok(v.done("joined", &format!("/contests/{}", escape(&slug)))),
        Err(Error::NotFound(_)) => v.refuse(Error::WrongJoinCode)?,
        Err(error) => v.refuse(error)?,
    }
    show_invitation(Path(slug), v).await
}
