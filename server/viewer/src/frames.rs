use std::collections::BTreeMap;

use serde::Serialize;
use stallmanite_cause::Cause;
use stallmanite_referee::{Game, Reason, Replay, ReplayError, VerifyError};

use crate::{conveyor, diplomacy};

/// Why a replay cannot be shown, in words for whoever asked to see it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DamagedReplay(Cause);

impl DamagedReplay {
    /// Its message, for a [`refusal`](crate::refusal).
    pub fn cause(&self) -> &Cause {
        &self.0
    }
}

impl From<ReplayError> for DamagedReplay {
    fn from(error: ReplayError) -> DamagedReplay {
        DamagedReplay(error.cause())
    }
}

/// The frames in which one seat lost its turn, by reason.
pub(crate) type LostTurns = BTreeMap<Reason, Vec<usize>>;

/// What a game hands its drawing script. Frame n is the position before turn n, and that turn.
pub(crate) struct Reel<T> {
    /// Fields for the header.
    pub header: T,
    pub body: Vec<u8>,
    /// For each of the game's seats.
    pub lost: Vec<LostTurns>,
}

#[derive(Serialize)]
struct Header<'a, T> {
    game: Game,
    winner: Option<&'a str>,
    seats: Vec<Seat<'a>>,
    #[serde(flatten)]
    own: T,
}

#[derive(Serialize)]
struct Seat<'a> {
    seat: &'a str,
    bot: &'a str,
    rank: u32,
    lost: LostTurns,
}

/// Plays a replay's file through the rules, and returns what the viewer's `frames` address answers.
///
/// A replay whose actions do not give its recorded result is refused.
pub fn frames(replay: &[u8]) -> Result<Vec<u8>, DamagedReplay> {
    let replay = Replay::from_bytes(replay)?;
    replay.verify().map_err(|error| match error {
        VerifyError::Replay(error) => error,
        other => ReplayError::Damaged(other.to_string()),
    })?;
    Ok(match replay.game() {
        Game::Conveyor => pack(&replay, conveyor::reel(&replay)?),
        Game::Diplomacy => pack(&replay, diplomacy::reel(&replay)?),
    })
}

/// Two little-endian `u32` lengths, then the header as JSON, then the body.
fn pack(replay: &Replay, reel: Reel<impl Serialize>) -> Vec<u8> {
    let outcome = replay.outcome();
    let seats = reel.lost.into_iter().enumerate().filter_map(|(index, lost)| {
        let seat = outcome.seat(index)?;
        Some(Seat { seat: &seat.seat, bot: &seat.bot, rank: seat.rank, lost })
    });
    let header = Header {
        game: outcome.game,
        winner: outcome.winner.as_deref(),
        seats: seats.collect(),
        own: reel.header,
    };
    let header = serde_json::to_vec(&header).expect("a header is plain data");
    let lengths = [header.len(), reel.body.len()].map(|length| (length as u32).to_le_bytes());
    [lengths.as_flattened(), &header, &reel.body].concat()
}
