//! The queue, its workers and its failures.

use askama::Template;
use stallmanite_arena::Queue;

use crate::failure::Answer;
use crate::form::Posted;
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "admin/queue.html")]
struct QueuePage<'a> {
    v: &'a Visit,
    queue: Queue,
}

pub async fn show(v: Visit) -> Answer {
    v.render(QueuePage { v: &v, queue: v.arena.queue(&v.caller).await? })
}

pub async fn retry(Posted { visit: v, .. }: Posted) -> Answer {
    v.arena.retry_match(&v.caller, v.form.id("match")?).await?;
    Ok(v.done("retried", &v.address))
}
