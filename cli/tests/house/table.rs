//! Plays the same game in the sandbox or natively.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use serde_json::Value;
use stallmanite_kit::house;
use stallmanite_referee::conveyor::Playback;
use stallmanite_referee::{
    Bot, Compiler, Entrant, Fixture, Played, Referee, RuleSettings, Settings, conveyor,
};
use stallmanite_sdk::conveyor::{Action, BySeat, Seat, testing};

use crate::support;

static REFEREE: LazyLock<Referee> = LazyLock::new(|| {
    Referee::new(None, Compiler::InProcess, stallmanite_languages::runtime).unwrap()
});

pub fn load(module: &[u8]) -> Bot {
    REFEREE.check(module, &Settings::defaults(&conveyor::description())).unwrap()
}

pub fn house_bot(name: &str) -> Bot {
    load(&house::module("conveyor", name).unwrap())
}

/// Builds `bots/NAME.rs` as a contestant's project would be, on this repository's SDK.
pub fn rust_module(name: &str) -> Vec<u8> {
    let program = Path::new(env!("CARGO_BIN_EXE_stallmanite"));
    let project = program.with_file_name("test-data").join(format!("sdk-{name}"));
    let (source, sdk) = (format!("cli/tests/house/bots/{name}.rs"), "bot-sdk");
    let [source, sdk] = [&source, sdk].map(|path| support::repository().join(path));
    let manifest = format!(
        "[package]\nname = {name:?}\nedition = \"2024\"\n\n\
         [lib]\npath = {source:?}\ncrate-type = [\"cdylib\"]\n\n\
         [dependencies]\nstallmanite-sdk = {{ path = {sdk:?} }}\n\n[workspace]\n"
    );
    fs::create_dir_all(&project).unwrap();
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::read(support::build(&project)).unwrap()
}

/// A conveyor game, but for its bots.
#[derive(Debug)]
pub struct Table {
    seed: u64,
    settings: Settings,
    seats: Vec<Seat>,
}

impl Table {
    pub fn new(seed: u64, settings: Value, seats: &[Seat]) -> Table {
        let settings =
            Settings::new(&conveyor::description(), settings.as_object().unwrap()).unwrap();
        Table { seed, settings, seats: seats.to_vec() }
    }

    pub fn play<'a>(&self, bot: impl Fn(Seat) -> &'a Bot) -> Played {
        let entrant = |seat: Seat| Entrant { name: seat.name().into(), bot: bot(seat).clone() };
        let seats = Seat::ALL.map(|seat| self.seats.contains(&seat).then(|| entrant(seat))).into();
        let (settings, seed) = (self.settings.clone(), self.seed);
        REFEREE.run(&Fixture { settings, seed, seats, keep_journals: true }).unwrap()
    }

    /// Each turn's actions when copies of `bot` play in the sandbox. None may lose a turn.
    pub fn sandboxed_actions(&self, bot: &Bot) -> Vec<BySeat<Action>> {
        let played = self.play(|_| bot);
        assert_no_lost_turn(&played);
        let mut playback = Playback::new(&played.replay).unwrap();
        std::iter::from_fn(|| playback.step().unwrap())
            .map(|turn| BySeat(turn.plays.0.map(|play| play.map_or(Action::Pass, Result::unwrap))))
            .collect()
    }

    /// Each turn's actions when copies of `bot` play natively.
    pub fn native_actions(&self, bot: fn()) -> Vec<BySeat<Action>> {
        let RuleSettings::Conveyor(rules) = self.settings.rules() else { unreachable!() };
        let mut game = testing::Game::with_settings(self.seed, rules, &self.seats);
        (0..rules.turns()).map(|_| game.play_turn(|_| bot())).collect()
    }

    #[track_caller]
    pub fn assert_same_game(&self, what: &str, a: &[BySeat<Action>], b: &[BySeat<Action>]) {
        assert_eq!(a.len(), b.len(), "{what}: turns of {self:?}");
        for (turn, (a, b)) in a.iter().zip(b).enumerate() {
            assert_eq!(a, b, "{what}: turn {turn} of {self:?}");
        }
    }
}

#[track_caller]
pub fn assert_no_lost_turn(played: &Played) {
    for journal in played.journals.iter().flatten() {
        let settings = played.replay.settings();
        assert!(journal.losses.is_empty(), "{:?} under {settings:?}", journal.losses);
    }
}
