use serde_json::Value;

use crate::error::quoted;
use crate::sandbox::Pace;
use crate::{Bot, Entrant, Fixture, HostFault, Outcome, Referee, Replay, ReplayError, Versions};

/// How much of a replay was proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Its actions give its result under the rules.
    Rules,
    /// That, and the bots are its modules; but they were not run, since they are not metered as
    /// they were then. [`Referee::check_for_replay`] meters them so if this release can.
    RulesAcrossMetering {
        /// The replay's metering version.
        recorded: u32,
        /// This build's.
        current: u32,
    },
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

impl Replay {
    /// Plays the recorded actions through the rules, and compares the result.
    pub fn verify(&self) -> Result<Proof, VerifyError> {
        self.check_origin()?;
        if self.compute_seals().actions != self.seals.actions {
            return Err(Mismatch("an action was changed after the game".into()).into());
        }
        let verdict = (self.settings.definition().judge)(self)?;
        let by_rules = verdict.into_outcome(self.game(), self.seed(), |seat| {
            self.outcome.seat(seat).map(|seat| (seat.bot.clone(), seat.fuel)).unwrap_or_default()
        });
        compare(&self.outcome, &by_rules, "the rules give")?;
        Ok(Proof::Rules)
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
        let seats = seat_bots(replay, bots)?;
        let (recorded, current) =
            (replay.versions.metering, Versions::current(replay.game()).metering);
        if bots.iter().any(|entrant| entrant.bot.metering.version != recorded) {
            replay.verify()?;
            return Ok(Proof::RulesAcrossMetering { recorded, current });
        }
        let (settings, seed) = (replay.settings.clone(), replay.seed());
        let fixture = Fixture { settings, seed, seats, keep_journals: false };
        let again = self.play_at(&fixture, Pace::Recorded(&replay.too_slow))?.replay;
        if let Some(difference) = (replay.settings.definition().first_difference)(replay, &again) {
            return Err(Mismatch(difference).into());
        }
        replay.verify()?;
        compare(&replay.outcome, &again.outcome, "the bots give")?;
        Ok(Proof::Bots)
    }
}

fn seat_bots(replay: &Replay, bots: &[Entrant]) -> Result<Vec<Option<Entrant>>, Mismatch> {
    let played = |bot: &Bot| replay.modules.contains(&Some(bot.digest()));
    let stranger = bots.iter().find(|entrant| !played(&entrant.bot)).map(|entrant| {
        let (name, digest) = (quoted(&entrant.name, 60), entrant.bot.digest());
        format!("the module {name} (SHA-256 {digest:.12}) did not play in this game")
    });
    let mut seats = Vec::new();
    for (index, module) in replay.modules.iter().enumerate() {
        let (Some(module), Some(seat)) = (module, replay.outcome.seat(index)) else {
            seats.push(None);
            continue;
        };
        let Some(Entrant { bot, .. }) = bots.iter().find(|entrant| entrant.bot.digest() == *module)
        else {
            let cause = stranger.unwrap_or_else(|| "a module is missing".into());
            let (seat, name) = (&seat.seat, quoted(&seat.bot, 60));
            return Err(Mismatch(format!(
                "{cause}: {seat} was played by {name} (SHA-256 {module:.12})"
            )));
        };
        seats.push(Some(Entrant { name: seat.bot.clone(), bot: bot.clone() }));
    }
    stranger.map_or(Ok(seats), |stranger| Err(Mismatch(stranger)))
}

/// Names the first figure that differs.
fn compare(recorded: &Outcome, actual: &Outcome, source: &str) -> Result<(), Mismatch> {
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
