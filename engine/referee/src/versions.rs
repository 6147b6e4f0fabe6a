use serde::{Deserialize, Serialize};

use crate::Description;
use crate::metering::Metering;

/// Everything besides the bots, settings and seed that decides a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Versions {
    /// Of the game's rules.
    pub rules: u32,
    /// Of the newest ABI.
    pub abi: u32,
    /// Of the metering.
    pub metering: u32,
}

impl Versions {
    /// Those of every package. Its own rules are named by its SHA-256.
    ///
    /// Under `rules` 1, an action that crashed them failed the game, and some JSON was changed on
    /// its way.
    pub const OF_PACKAGES: Versions =
        Versions { rules: 2, abi: 1, metering: Metering::CURRENT.version };

    /// The versions this build plays `game` under.
    pub fn of(game: &Description) -> Versions {
        Versions { rules: game.facts().rules_version, abi: 1, metering: Metering::CURRENT.version }
    }
}

/// These tests add an earlier version of each, numbered 0.
#[cfg(test)]
mod tests {
    use serde_json::Map;

    use super::*;
    use crate::conveyor::Playback;
    use crate::{Compiler, Entrant, Fixture, Proof, Referee, Registry, Replay, Settings};

    const BOT: &str = r#"(module
        (import "stallmanite_conveyor_v1" "act" (func $act (param i32)))
        (import "stallmanite_v1" "random" (func $random (param i32) (result i32)))
        (memory (export "memory") 1)
        (func (export "IaMain")
          (drop (memory.grow (i32.const 0))) (call $act (call $random (i32.const 6)))))"#;

    #[test]
    fn a_game_under_earlier_rules_and_metering_is_watched_and_proved_under_those() {
        let referee =
            Referee::new(None, Compiler::InProcess, stallmanite_languages::runtime).unwrap();
        let module = wat::parse_str(BOT).unwrap();
        let record = |versions| {
            let settings =
                Settings::recorded(&crate::conveyor::description(), versions, &Map::new()).unwrap();
            let bot = Entrant { name: "a".into(), bot: referee.check(&module, &settings).unwrap() };
            let fixture =
                Fixture { settings, seed: 1, seats: vec![Some(bot)], keep_journals: false };
            Replay::read(&referee.run(&fixture).unwrap().replay.to_bytes(), Registry::built_in())
                .unwrap()
        };
        let earlier = Versions { rules: 0, abi: 0, metering: 0 };
        let (old, new) = (record(earlier), record(Versions::of(Registry::default_game())));
        assert_eq!(old.versions(), earlier);
        let (then, now) = (&old.result().seats[0], &new.result().seats[0]);
        assert_ne!(then.score, now.score);
        assert_eq!(now.fuel - then.fuel, 1200 * (249 + 2 * (25 - 7)));

        let mut playback = Playback::new(&old).unwrap();
        while playback.step().unwrap().is_some() {}
        let red = playback.state().player(stallmanite_rules::conveyor::Seat::Red).unwrap();
        assert_eq!(i64::from(red.score), then.score);
        for replay in [&old, &new] {
            let bot = referee.check_for_replay(&module, replay).unwrap();
            let proof = referee.verify(replay, &[Entrant { name: "a".into(), bot }]);
            assert_eq!(proof, Ok(Proof::Bots));
        }
    }
}
