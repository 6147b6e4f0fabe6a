use std::collections::BTreeMap;
use std::mem::take;

use serde::Serialize;
use serde_json::{Map, Value};
use stallmanite_cause::{Cause, cause};
use stallmanite_referee::package::Manifest;
use stallmanite_referee::{Description, Frames, Reason, Replay, ReplayError, VerifyError};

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

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Header<'a> {
    game: &'a str,
    drawing: &'a str,
    seat_names: &'a [String],
    colours: &'a [String],
    /// A package's own, by language.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    legend: BTreeMap<&'a str, Pairs<'a>>,
    /// Its translations of what it draws, likewise.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    phrases: BTreeMap<&'a str, Pairs<'a>>,
    winner: Option<&'a str>,
    is_unfinished: bool,
    seats: Vec<Seat<'a>>,
    #[serde(flatten)]
    own: Map<String, Value>,
}

#[derive(Serialize)]
struct Seat<'a> {
    seat: &'a str,
    bot: &'a str,
    rank: u32,
    lost: BTreeMap<Reason, Vec<usize>>,
}

type Pairs<'a> = Vec<(&'a str, &'a str)>;

fn by_language<'a>(
    game: &'a Description,
    read: fn(&'a Manifest, &str) -> Pairs<'a>,
) -> BTreeMap<&'a str, Pairs<'a>> {
    let each = |language| Some((language, read(game.manifest()?, language)));
    ["en", "fr"].into_iter().filter_map(each).collect()
}

/// Plays a replay through the rules, and returns what the viewer's `frames` address answers: two
/// little-endian `u32` lengths, then the header as JSON, then the body.
///
/// A replay whose actions do not give its recorded result is refused.
pub fn frames_of(replay: &Replay) -> Result<Vec<u8>, DamagedReplay> {
    whole(replay, false)
}

pub(crate) fn whole(replay: &Replay, is_unfinished: bool) -> Result<Vec<u8>, DamagedReplay> {
    let (header, frames) = draw(replay, is_unfinished)?;
    Ok(with_header(&header, &frames.body))
}

/// The same with only the first part of the body, and then each later part, which the viewer asks
/// for as `?part=N` when it gets there. A game that `is_unfinished` is drawn as far as it has come.
pub fn frames_in_parts(
    replay: &Replay,
    is_unfinished: bool,
) -> Result<Vec<Vec<u8>>, DamagedReplay> {
    let (header, Frames { body, parts, .. }) = draw(replay, is_unfinished)?;
    let edges = [&[0], &parts[..], &[body.len()]].concat();
    let later = edges[1..].windows(2).map(|part| body[part[0]..part[1]].to_vec());
    Ok([with_header(&header, &body[..edges[1]])].into_iter().chain(later).collect())
}

fn with_header(header: &[u8], body: &[u8]) -> Vec<u8> {
    let lengths = [header.len(), body.len()].map(|length| (length as u32).to_le_bytes());
    [lengths.as_flattened(), header, body].concat()
}

fn draw(replay: &Replay, is_unfinished: bool) -> Result<(Vec<u8>, Frames), DamagedReplay> {
    let (game, result) = (replay.description(), replay.result());
    let frames = if is_unfinished { replay.frames_so_far() } else { replay.frames() };
    let mut frames = frames.map_err(|error| match error {
        VerifyError::Replay(error) => error.into(),
        // The replay may be sound, and the package's drawing at fault.
        other if game.sha256().is_some() => DamagedReplay(cause!(
            "replay-undrawn",
            "this game cannot be drawn: {detail}",
            detail = other.to_string()
        )),
        other => ReplayError::Damaged(other.to_string()).into(),
    })?;
    let (own, lost) = (take(&mut frames.header), take(&mut frames.lost));
    let seats = lost.into_iter().enumerate().filter_map(|(index, lost)| {
        let seat = result.seat(index)?;
        Some(Seat { seat: &seat.seat, bot: &seat.bot, rank: seat.rank, lost })
    });
    let header = Header {
        game: game.name(),
        drawing: game.drawing(),
        seat_names: game.seats(),
        colours: game.colours(),
        legend: by_language(game, Manifest::legend),
        phrases: by_language(game, Manifest::phrases),
        winner: result.winner.as_deref(),
        is_unfinished,
        seats: seats.collect(),
        own,
    };
    Ok((serde_json::to_vec(&header).expect("a header is plain data"), frames))
}
