//! The queue, its workers and its failures.

use askama::Template;
use stallmanite_arena::{HandInStatus, Queue};

use crate::context::Context;
use crate::failure::Answer;
use crate::form::Posted;

#[derive(Template)]
#[template(path = "admin/queue.html")]
struct QueuePage<'a> {
    v: &'a Context,
    queue: Queue,
}

pub async fn show(v: Context) -> Answer {
    v.render(QueuePage { v: &v, queue: v.arena.reports.queue(&v.caller).await? })
}

pub async fn retry(Posted { context: v, .. }: Posted) -> Answer {
    let (arena, caller, form) = (&v.arena, &v.caller, &v.form);
    match form.action() {
        "check" => arena.entries.retry_hand_in(caller, form.id("hand_in")?).await?,
        "refuse" => arena.entries.refuse_hand_in(caller, form.id("hand_in")?).await?,
        _ => {
            arena.reports.retry_match(caller, form.id("match")?).await?;
            return Ok(v.done("retried", &v.address));
        }
    };
    Ok(v.done("saved", &v.address))
}
