use serde_json::Value;

use crate::error::quoted;
use crate::game::{Ending, Frames, PlaybackError, Record};
use crate::metering::Metering;
use crate::sandbox::{Pace, on_bot_stack};
use crate::{
    Bot, Entrant, Fixture, GameResult, HostFault, Journal, PlayError, Referee, Replay, ReplayError,
};

/// How much of a replay was proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Its actions give its result under the rules.
    Rules,
    /// That, and the bots were proved as for [`Proof::Bots`], but for secret house bots that the
    /// package's download lacks. Their seats repeated their recorded actions.
    PublicBots,
    /// The bots, run again, gave every action and used the same fuel.
    Bots,
}

/// What a replay says that is not so.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Mismatch(pub String);

/// Why a replay was not proved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VerifyError {
    /// It is false.
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    /// It cannot be played through.
    #[error(transparent)]
    Replay(#[from] ReplayError),
    /// The host failed.
    #[error(transparent)]
    Host(#[from] HostFault),
}

impl From<PlayError> for VerifyError {
    fn from(error: PlayError) -> VerifyError {
        match error {
            PlayError::Host(fault) => fault.into(),
            PlayError::Game(fault) => {
                Mismatch(format!("the game's rules fail on it: {}", fault.place)).into()
            }
        }
    }
}

impl From<PlaybackError> for VerifyError {
    fn from(error: PlaybackError) -> VerifyError {
        match error {
            PlaybackError::Replay(error) => error.into(),
            PlaybackError::Play(error) => error.into(),
        }
    }
}

impl Replay {
    /// Plays the recorded actions through the rules, and compares the result.
    pub fn verify(&self) -> Result<Proof, VerifyError> {
        self.play_back(None).map(|()| Proof::Rules)
    }

    /// Like [`Replay::verify`], and draws every position on the way.
    pub fn frames(&self) -> Result<Frames, VerifyError> {
        let mut frames = Frames::new(self.modules.len());
        self.play_back(Some(&mut frames)).map(|()| frames)
    }

    /// The frames of a game that [is still being played](crate::Watch::so_far).
    pub fn frames_so_far(&self) -> Result<Frames, VerifyError> {
        let mut frames = Frames::new(self.modules.len());
        frames.is_unfinished = true;
        self.start()?.play_back(self.description().seats(), &self.tracks, Some(&mut frames))?;
        Ok(frames)
    }

    fn play_back(&self, frames: Option<&mut Frames>) -> Result<(), VerifyError> {
        self.check_origin()?;
        if self.compute_seals().actions != self.seals.actions {
            return Err(Mismatch("an action was changed after the game".into()).into());
        }
        let ending = self.start()?.play_back(self.description().seats(), &self.tracks, frames)?;
        Ok(self.check_ending(ending)?)
    }

    fn check_ending(&self, ending: Ending) -> Result<(), Mismatch> {
        let by_rules = GameResult::new(self.description(), self.seed(), ending, |seat| {
            self.result.seat(seat).map(|seat| (seat.bot.clone(), seat.fuel)).unwrap_or_default()
        });
        compare(&self.result, &by_rules, "the rules give")
    }

    /// Names the first action in which `tracks`, of the same game played again, differ.
    fn check_actions(&self, tracks: &[Vec<u8>]) -> Result<(), VerifyError> {
        if self.tracks == tracks {
            return Ok(());
        }
        let seats = self.description().seats();
        let difference = self.start()?.first_difference(seats, &self.tracks, tracks)?;
        Err(Mismatch(difference.unwrap_or_else(|| "the bots play another game".into())).into())
    }

    fn check_origin(&self) -> Result<(), Mismatch> {
        let seals = self.compute_seals();
        if seals.seed != self.seals.seed {
            return Err(Mismatch(format!(
                "the seed was changed to {} after the game",
                self.seed()
            )));
        }
        if seals.modules != self.seals.modules {
            return Err(Mismatch("a module's SHA-256 was changed after the game".into()));
        }
        Ok(())
    }
}

impl Referee {
    /// Runs a replay's game again, and compares every action and the fuel.
    ///
    /// `bots` may come in any order: each seat takes the one with its SHA-256.
    pub fn verify(&self, replay: &Replay, bots: &[Entrant]) -> Result<Proof, VerifyError> {
        replay.check_origin()?;
        let package = replay.description().package();
        let seats = seat_bots(replay, bots, |bot| package.is_some_and(|it| it.withholds(bot)))?;
        let recorded = replay.versions.metering;
        if Metering::of(recorded).is_none() {
            return Err(ReplayError::Newer(format!("metering version {recorded}")).into());
        } else if bots.iter().any(|entrant| entrant.bot.metering.version != recorded) {
            return Err(HostFault("the bots are not metered as the replay's were".into()).into());
        }
        if seats.iter().flatten().count() < replay.result.seats.len() {
            let record = self.play_again(replay, bots, false)?;
            let again =
                GameResult::new(replay.description(), replay.seed(), record.ending, |seat| {
                    let recorded = replay.result.seat(seat).expect("the seat was taken");
                    let fuel =
                        if seats[seat].is_some() { record.fuel[seat] } else { recorded.fuel };
                    (recorded.bot.clone(), fuel)
                });
            compare(&replay.result, &again, "the bots give")?;
            return Ok(Proof::PublicBots);
        }
        let (settings, seed) = (replay.settings.clone(), replay.seed());
        let fixture = Fixture { settings, seed, seats, keep_journals: false };
        let again = self.run_at(&fixture, Pace::Recorded(&replay.too_slow), None)?.replay;
        replay.check_actions(&again.tracks)?;
        replay.verify()?;
        compare(&replay.result, &again.result, "the bots give")?;
        Ok(Proof::Bots)
    }

    /// The journals of those seats of a replay whose bots are among `bots`. They are run again,
    /// while the other seats repeat their recorded actions.
    pub fn rerun(
        &self,
        replay: &Replay,
        bots: &[Entrant],
    ) -> Result<Vec<Option<Journal>>, VerifyError> {
        Ok(self.play_again(replay, bots, true)?.journals)
    }

    pub(crate) fn play_again(
        &self,
        replay: &Replay,
        bots: &[Entrant],
        keep_journals: bool,
    ) -> Result<Record, VerifyError> {
        replay.verify()?;
        let (settings, seats) = (replay.settings.clone(), seat_bots(replay, bots, |_| true)?);
        let fixture = Fixture { settings, seed: replay.seed(), seats, keep_journals };
        let seating = fixture.seating(Pace::Recorded(&replay.too_slow));
        let record = on_bot_stack(|| replay.start()?.play(&seating, Some(&replay.tracks)))??;
        replay.check_actions(&record.tracks)?;
        Ok(record)
    }
}

/// A seat whose bot is missing is left empty if a bot of that name `may_be_missing`.
fn seat_bots(
    replay: &Replay,
    bots: &[Entrant],
    may_be_missing: impl Fn(&str) -> bool,
) -> Result<Vec<Option<Entrant>>, Mismatch> {
    let played = |bot: &Bot| replay.modules.contains(&Some(bot.digest()));
    let stranger = bots.iter().find(|entrant| !played(&entrant.bot)).map(|entrant| {
        let (name, digest) = (quoted(&entrant.name, 60), entrant.bot.digest());
        format!("the module {name} (SHA-256 {digest:.12}) did not play in this game")
    });
    let mut seats = Vec::new();
    for (index, module) in replay.modules.iter().enumerate() {
        let (Some(module), Some(seat)) = (module, replay.result.seat(index)) else {
            seats.push(None);
            continue;
        };
        let Some(Entrant { bot, .. }) = bots.iter().find(|entrant| entrant.bot.digest() == *module)
        else {
            if may_be_missing(&seat.bot) {
                seats.push(None);
                continue;
            }
            let cause = stranger.unwrap_or_else(|| "a module is missing".into());
            let (seat, name) = (&seat.seat, quoted(&seat.bot, 60));
            return Err(Mismatch(format!(
                "{cause}: {seat} was played by {name} (SHA-256 {module:.12})"
            )));
        };
        let bot = bot.with_params(replay.params.get(&seat.seat).cloned().unwrap_or_default());
        seats.push(Some(Entrant { name: seat.bot.clone(), bot }));
    }
    stranger.map_or(Ok(seats), |stranger| Err(Mismatch(stranger)))
}

/// Names the first figure that differs.
fn compare(recorded: &GameResult, actual: &GameResult, source: &str) -> Result<(), Mismatch> {
    if recorded == actual {
        return Ok(());
    }
    let differ = |what: String, recorded: &Value, actual: &Value| {
        let recorded = quoted(&recorded.to_string(), 100);
        Err(Mismatch(format!("{what} is {recorded} in the replay, but {source} {actual}")))
    };
    for (recorded, actual) in recorded.seats.iter().zip(&actual.seats) {
        let (seat, recorded, actual) =
            (&actual.seat, serde_json::json!(recorded), serde_json::json!(actual));
        // A wrong score explains a wrong rank, so it comes first.
        let keys =
            actual.as_object().into_iter().flat_map(|fields| fields.keys().map(String::as_str));
        if let Some(key) =
            ["score"].into_iter().chain(keys).find(|key| recorded[key] != actual[key])
        {
            return differ(format!("{seat}'s {key}"), &recorded[key], &actual[key]);
        }
    }
    let (recorded, actual) = (serde_json::json!(recorded), serde_json::json!(actual));
    let key = ["winner", "tiebreak"]
        .into_iter()
        .find(|key| recorded[key] != actual[key])
        .unwrap_or("seats");
    differ(format!("the {key}"), &recorded[key], &actual[key])
}
