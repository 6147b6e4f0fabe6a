use std::collections::BTreeMap;
use std::io::Read;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::quoted;
use crate::game::{Opening, Running, Seats, Track};
use crate::replay_error::MOST_UNPACKED;
use crate::{
    Description, Digest, GameResult, MAX_SEED, Package, Params, PlayError, Registry, ReplayError,
    SeatOutcome, Settings, TooSlow, Versions,
};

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
    /// Its package's [`Package::public_sha256`]. Version 1 of the rules did not record it.
    pub(crate) public_sha256: Option<Digest>,
    /// For each of the game's seats.
    pub(crate) modules: Vec<Option<Digest>>,
    /// By the seat's name, for the bots that were given any.
    pub(crate) params: BTreeMap<String, Params>,
    pub(crate) too_slow: Vec<TooSlow>,
    pub(crate) result: GameResult,
    pub(crate) tracks: Vec<Track>,
    pub(crate) seals: Seals,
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    package: Option<Digest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    public: Option<Digest>,
    settings: Map<String, Value>,
    modules: Vec<Option<Digest>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    params: BTreeMap<String, Params>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    too_slow: Vec<TooSlow>,
    outcome: RecordedResult,
    tracks: Vec<usize>,
    seals: Seals,
}

#[derive(Serialize, Deserialize)]
struct RecordedResult {
    game: String,
    seed: u64,
    winner: Option<String>,
    tiebreak: bool,
    seats: Vec<SeatOutcome>,
}

impl Replay {
    /// The most bytes that a replay may unpack to.
    pub const MAX_UNPACKED: usize = MOST_UNPACKED;

    pub(crate) fn new(
        settings: Settings,
        versions: Versions,
        modules: Vec<Option<Digest>>,
        too_slow: Vec<TooSlow>,
        result: GameResult,
        tracks: Vec<Track>,
    ) -> Replay {
        let (seals, params) = Default::default();
        let mut replay = Replay {
            public_sha256: settings.description().package().map(Package::public_sha256),
            settings,
            versions,
            modules,
            params,
            too_slow,
            result,
            tracks,
            seals,
        };
        replay.seals = replay.compute_seals();
        replay
    }

    /// The result, as recorded. [`Replay::verify`] checks it.
    pub fn result(&self) -> &GameResult {
        &self.result
    }

    /// Gives each bot the name that `rename` gives for its own, if any. A name decides nothing, so
    /// the replay is proved as before.
    pub fn rename_bots(&mut self, rename: impl Fn(&str) -> Option<String>) {
        for seat in &mut self.result.seats {
            if let Some(name) = rename(&seat.bot) {
                seat.bot = name;
            }
        }
    }

    /// The game.
    pub fn description(&self) -> &Description {
        self.settings.description()
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.result.seed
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

    /// Whether it was read with a download whose word is all that ties it to the package that was
    /// played. That is so only for a replay too old to record its package's public files.
    pub fn trusts_its_download(&self) -> bool {
        self.public_sha256.is_none()
            && self.description().package().is_some_and(Package::is_download)
    }

    pub(crate) fn opening(&self) -> Opening<'_> {
        Opening {
            settings: self.settings.rules(),
            seed: self.seed(),
            occupied: Seats::of(|seat| self.modules.get(seat).is_some_and(Option::is_some)),
            metering: self.versions.metering,
        }
    }

    /// Its game, before the first turn.
    pub(crate) fn start(&self) -> Result<Box<dyn Running + '_>, PlayError> {
        self.description().rules().start(&self.opening())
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
        let GameResult { game, seed, winner, tiebreak, seats } = self.result.clone();
        let header = Header {
            versions: self.versions,
            package: game.sha256(),
            public: self.public_sha256,
            settings: self.settings.to_json(),
            modules: self.modules.clone(),
            params: self.params.clone(),
            too_slow: self.too_slow.clone(),
            outcome: RecordedResult { game: game.name().to_owned(), seed, winner, tiebreak, seats },
            tracks: self.tracks.iter().map(Vec::len).collect(),
            seals: self.seals,
        };
        let mut header = serde_json::to_vec(&header).expect("a header is plain data");
        header.push(b'\n');
        let frame = pack(&header, &self.tracks.concat()).expect("packing into memory cannot fail");
        [MAGIC, &[FORMAT], &frame].concat()
    }

    /// Reads a replay's file. Its game must be among `games`, in the version that was played.
    pub fn read(bytes: &[u8], games: &Registry) -> Result<Replay, ReplayError> {
        let unpacked = unpack(bytes)?;
        let line = unpacked.iter().position(|&byte| byte == b'\n');
        let (header, mut rest) = unpacked.split_at(line.map_or(0, |end| end + 1));
        let header: Value = serde_json::from_slice(header).map_err(ReplayError::damaged)?;
        let game = game_of(&header, games)?;
        let header: Header = serde_json::from_value(header).map_err(ReplayError::damaged)?;
        let rules = header.versions.rules;
        if rules > Versions::of(game).rules {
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
            && seated.map(|(seat, _)| seat).eq(header.outcome.seats.iter().map(|seat| &seat.seat));
        for (sound, problem) in [
            (rest.is_empty(), "bytes follow its actions"),
            (seats_agree, "its modules and its result are for different seats"),
            (game.at(rules).is_some(), "its version of the rules never existed"),
            (header.outcome.seed <= MAX_SEED, "its seed is out of range"),
        ] {
            if !sound {
                return Err(ReplayError::damaged(problem));
            }
        }
        let settings = Settings::recorded(game, header.versions, &header.settings);
        let settings = settings.map_err(ReplayError::damaged)?;
        let RecordedResult { seed, winner, tiebreak, seats, .. } = header.outcome;
        let game = settings.description().clone();
        Ok(Replay {
            settings,
            versions: header.versions,
            public_sha256: header.public,
            modules: header.modules,
            params: header.params,
            too_slow: header.too_slow,
            result: GameResult { game, seed, winner, tiebreak, seats },
            tracks,
            seals: header.seals,
        })
    }
}

/// It comes first, since a later release's game may have another header.
fn game_of<'a>(header: &Value, games: &'a Registry) -> Result<&'a Description, ReplayError> {
    let name = header["outcome"]["game"].as_str();
    let name = name.ok_or_else(|| ReplayError::damaged("it names no game"))?;
    let digest = |key| Option::<Digest>::deserialize(&header[key]).map_err(ReplayError::damaged);
    let (package, public) = (digest("package")?, digest("public")?);
    let fits = |game: &&Description| {
        (game.name(), game.sha256()) == (name, package)
            && public.zip(game.package()).is_none_or(|(public, it)| public == it.public_sha256())
    };
    games.games().iter().find(fits).ok_or_else(|| match package {
        Some(sha256) => ReplayError::NeedsPackage { name: name.to_owned(), sha256 },
        None => ReplayError::Newer(format!("a game of {}", quoted(name, 40))),
    })
}

fn pack(header: &[u8], actions: &[u8]) -> std::io::Result<Vec<u8>> {
    use std::io::Write;
    use zstd::zstd_safe::{CCtx, CParameter, ResetDirective};
    // Making one costs a hundredth of a short game.
    thread_local!(static CONTEXT: std::cell::RefCell<CCtx<'static>> = CCtx::create().into());
    CONTEXT.with_borrow_mut(|context| {
        let _ = context.reset(ResetDirective::SessionOnly);
        let mut encoder = zstd::Encoder::with_context(Vec::new(), context);
        encoder.set_parameter(CParameter::CompressionLevel(1))?;
        encoder.include_checksum(true)?;
        encoder.set_pledged_src_size(Some((header.len() + actions.len()) as u64))?;
        encoder.write_all(header)?;
        // A block of their own gives the actions' few symbols their own code table.
        encoder.flush()?;
        encoder.write_all(actions)?;
        encoder.finish()
    })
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
