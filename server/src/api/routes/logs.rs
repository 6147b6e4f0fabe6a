use axum::extract::State;
use serde::Serialize;
use stallmanite_arena::Arena;
use stallmanite_referee as referee;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::Anyone;
use crate::api::download::JsonChunks;
use crate::api::error::Result;
use crate::api::extract::Path;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(show_logs))
}

/// Read a seat's logs
#[utoipa::path(get, path = "/games/{id}/logs/{seat}", tag = "games", security(("token" = [])),
    responses(
        (status = 200, description = "The bot's own text: escape it before showing it", body = Journal),
        (status = 403, description = "Only that bot's team or staff may"),
    ))]
async fn show_logs(
    State(arena): State<Arena>,
    // Not `Member`: a hidden game is a 404 to strangers too.
    Anyone(caller): Anyone,
    Path((id, seat)): Path<(i64, String)>,
) -> Result<JsonChunks> {
    let read = async { arena.matches.journal(&caller, id, &seat).await.map(Journal::from) };
    Ok(JsonChunks(arena.matches.large_json(read).await?))
}

/// One seat's private record of a game. Turns count from 0.
#[derive(Serialize, ToSchema)]
pub(super) struct Journal {
    /// A turn's own fuel. One that was billed more drew on the bank.
    budget: u64,
    /// The fuel billed for each turn.
    fuel: Vec<u64>,
    /// The turns in which the bot logged or drew something.
    logs: Vec<TurnLog>,
    /// Each different error that lost a turn, as the first of its turns showed it.
    losses: Vec<Loss>,
    /// The same for the tie-break, if the seat played one.
    #[schema(no_recursion)]
    tiebreak: Option<Box<Journal>>,
}

#[derive(Serialize, ToSchema)]
struct TurnLog {
    turn: u32,
    text: String,
    marks: Vec<Mark>,
}

/// Something that the bot drew on the board, at a global position.
#[derive(Serialize, ToSchema)]
struct Mark {
    x: i32,
    y: i32,
    /// `0xRRGGBB`.
    colour: u32,
    text: String,
}

#[derive(Serialize, ToSchema)]
struct Loss {
    turn: u32,
    /// `trap`, `out_of_fuel`, `stack`, `bad_call`, `refused`, `exit` or `too_slow`.
    reason: &'static str,
    message: String,
    /// Innermost function first.
    backtrace: Vec<String>,
    /// The later turns that it lost. Games played before 0.3.0 list none.
    again: Vec<u32>,
}

impl From<referee::Journal> for Journal {
    fn from(referee::Journal { budget, fuel, logs, losses, tiebreak }: referee::Journal) -> Self {
        let mark = |referee::Mark { x, y, colour, text }| Mark { x, y, colour, text };
        let log = |referee::TurnLog { turn, text, marks }| TurnLog {
            turn,
            text,
            marks: marks.into_iter().map(mark).collect(),
        };
        let loss = |referee::Loss { turn, reason, message, backtrace, again, .. }| Loss {
            turn,
            reason: reason.name(),
            message,
            backtrace,
            again,
        };
        Self {
            budget,
            fuel,
            logs: logs.into_iter().map(log).collect(),
            losses: losses.into_iter().map(loss).collect(),
            tiebreak: tiebreak.map(|tiebreak| Box::new((*tiebreak).into())),
        }
    }
}
