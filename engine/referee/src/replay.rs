use std::io::Read;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use stallmanite_cause::{Cause, cause};

use crate::error::quoted;
use crate::game::Track;
use crate::{Digest, Game, MAX_SEED, Outcome, Settings, Versions};

const MAGIC: &[u8] = b"STLMREPLAY";
const FORMAT: u8 = 1;

/// The public record of a game: enough to watch it without the bots, and to prove it with them.
///
/// Its file is `STLMREPLAY`, a format byte and one zstd frame. The frame holds a line of JSON, then
/// the tracks of actions whose lengths that line gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    pub(crate) settings: Settings,
    pub(crate) versions: Versions,
    /// For each of the game's seats.
    pub(crate) modules: Vec<Option<Digest>>,
    pub(crate) too_slow: Vec<TooSlow>,
    pub(crate) outcome: Outcome,
    pub(crate) tracks: Vec<Track>,
    pub(crate) seals: Seals,
}

/// The turn from which the CPU backstop stopped a bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TooSlow {
    /// The seat's index.
    pub seat: usize,
    /// The first turn it lost.
    pub turn: u32,
    /// Whether that was in the tie-break.
    pub tiebreak: bool,
}

/// Short hashes of a replay's parts. They prove nothing, since a forger can compute them too, but
/// they tell which part was edited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Seals {
    pub seed: u32,
    pub modules: u32,
    pub actions: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    versions: Versions,
    settings: Map<String, Value>,
    modules: Vec<Option<Digest>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    too_slow: Vec<TooSlow>,
    outcome: Outcome,
    tracks: Vec<usize>,
    seals: Seals,
}

/// Why bytes cannot be read as a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[error("{}", self.cause())]
pub enum ReplayError {
    /// They are something else.
    NotAReplay,
    /// They need a later release.
    Newer(String),
    /// They stop early.
    CutOff,
    /// They unpack past [`Replay::MAX_UNPACKED`].
    TooLarge,
    /// They contradict the format or themselves.
    Damaged(String),
}

impl ReplayError {
    /// Its message, in parts that a page can translate.
    pub fn cause(&self) -> Cause {
        match self {
            Self::NotAReplay => cause!(
                "replay-not-one",
                "this is not a Stallmanite replay; `stallmanite play --replay FILE` writes one"
            ),
            Self::Newer(release) => cause!(
                "replay-newer",
                "this replay is from a newer Stallmanite ({release}); upgrade to open it",
                release = release.as_str()
            ),
            Self::CutOff => {
                cause!("replay-cut-off", "this replay is cut off; download or copy it again")
            }
            Self::TooLarge => cause!(
                "replay-too-large",
                "this replay unpacks to more than {most} MiB, which no game does",
                most = Replay::MAX_UNPACKED >> 20
            ),
            Self::Damaged(detail) => {
                cause!(
                    "replay-damaged",
                    "this replay is damaged: {detail}",
                    detail = detail.as_str()
                )
            }
        }
    }

    pub(crate) fn damaged(cause: impl ToString) -> ReplayError {
        ReplayError::Damaged(quoted(&cause.to_string(), 300))
    }
}

impl Replay {
    /// The most bytes that a replay may unpack to.
    pub const MAX_UNPACKED: usize = 8 << 20;

    /// The result, as recorded. [`Replay::verify`] checks it.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The game.
    pub fn game(&self) -> Game {
        self.settings.game()
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.outcome.seed
    }

    /// The settings it was played with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The versions it was played under.
    pub fn versions(&self) -> Versions {
        self.versions
    }

    /// The module at each of the game's seats; `None` where it was empty.
    pub fn modules(&self) -> &[Option<Digest>] {
        &self.modules
    }

    /// The bots that the CPU backstop stopped, tie-break included.
    pub fn too_slow(&self) -> &[TooSlow] {
        &self.too_slow
    }

    pub(crate) fn compute_seals(&self) -> Seals {
        let seal = |bytes: &[u8]| {
            let Digest([a, b, c, d, ..]) = Digest::of(bytes);
            u32::from_le_bytes([a, b, c, d])
        };
        let modules: Vec<_> =
            self.modules.iter().map(|module| module.map_or([0; 32], |m| m.0)).collect();
        Seals {
            seed: seal(&self.seed().to_le_bytes()),
            modules: seal(modules.as_flattened()),
            actions: seal(&self.tracks.concat()),
        }
    }

    /// The replay's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = Header {
            versions: self.versions,
            settings: self.settings.to_json(),
            modules: self.modules.clone(),
            too_slow: self.too_slow.clone(),
            outcome: self.outcome.clone(),
            tracks: self.tracks.iter().map(Vec::len).collect(),
            seals: self.seals,
        };
        let mut header = serde_json::to_vec(&header).expect("a header is plain data");
        header.push(b'\n');
        let frame = pack(&header, &self.tracks.concat()).expect("packing into memory cannot fail");
        [MAGIC, &[FORMAT], &frame].concat()
    }

    /// Reads a replay's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Replay, ReplayError> {
        let unpacked = unpack(bytes)?;
        let line = unpacked.iter().position(|&byte| byte == b'\n');
        let (header, mut rest) = unpacked.split_at(line.map_or(0, |end| end + 1));
        let header = read_header(header)?;
        let game = header.outcome.game;
        let rules = header.versions.rules;
        if rules > Versions::current(game).rules {
            return Err(ReplayError::Newer(format!("version {rules} of the {game} rules")));
        }
        let mut tracks = Vec::new();
        for length in header.tracks {
            let track = rest.split_off(..length);
            tracks.push(track.ok_or_else(|| ReplayError::damaged("actions are missing"))?.to_vec());
        }
        let seated =
            game.seats().iter().zip(&header.modules).filter(|(_, module)| module.is_some());
        let seats_agree = header.modules.len() == game.seats().len()
            && !header.outcome.seats.is_empty()
            && seated.map(|(seat, _)| *seat).eq(header.outcome.seats.iter().map(|seat| &seat.seat));
        for (sound, problem) in [
            (rest.is_empty(), "bytes follow its actions"),
            (seats_agree, "its modules and its result are for different seats"),
            (game.definition_at(rules).is_some(), "its version of the rules never existed"),
            (header.outcome.seed <= MAX_SEED, "its seed is out of range"),
        ] {
            if !sound {
                return Err(ReplayError::damaged(problem));
            }
        }
        Ok(Replay {
            settings: Settings::recorded(game, header.versions, &header.settings)
                .map_err(ReplayError::damaged)?,
            versions: header.versions,
            modules: header.modules,
            too_slow: header.too_slow,
            outcome: header.outcome,
            tracks,
            seals: header.seals,
        })
    }
}

fn read_header(json: &[u8]) -> Result<Header, ReplayError> {
    let header: Value = serde_json::from_slice(json).map_err(ReplayError::damaged)?;
    if let Some(game) = header["outcome"]["game"].as_str()
        && game.parse::<Game>().is_err()
    {
        return Err(ReplayError::Newer(format!("a game of {}", quoted(game, 40))));
    }
    serde_json::from_value(header).map_err(ReplayError::damaged)
}

fn pack(header: &[u8], actions: &[u8]) -> std::io::Result<Vec<u8>> {
    use std::io::Write;
    let mut encoder = zstd::Encoder::new(Vec::new(), 1)?;
    encoder.include_checksum(true)?;
    encoder.set_pledged_src_size(Some((header.len() + actions.len()) as u64))?;
    encoder.write_all(header)?;
    // A block of their own gives the actions' few symbols their own code table.
    encoder.flush()?;
    encoder.write_all(actions)?;
    encoder.finish()
}

fn unpack(bytes: &[u8]) -> Result<Vec<u8>, ReplayError> {
    let frame = match bytes.strip_prefix(MAGIC) {
        Some([FORMAT, frame @ ..]) => frame,
        Some([0, ..]) => return Err(ReplayError::NotAReplay),
        Some([format, ..]) => return Err(ReplayError::Newer(format!("replay format {format}"))),
        _ if MAGIC.starts_with(bytes) => return Err(ReplayError::CutOff),
        _ => return Err(ReplayError::NotAReplay),
    };
    let mut unpacked = Vec::new();
    let read = zstd::Decoder::with_buffer(frame).and_then(|decoder| {
        decoder.take(Replay::MAX_UNPACKED as u64 + 1).read_to_end(&mut unpacked)
    });
    match read {
        Ok(size) if size > Replay::MAX_UNPACKED => Err(ReplayError::TooLarge),
        Ok(0) => Err(ReplayError::CutOff),
        Ok(_) => Ok(unpacked),
        Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => Err(ReplayError::CutOff),
        Err(error) => Err(ReplayError::damaged(error)),
    }
}
