//! A package's rules as a bot's forward model, its library, and what its rules print.

use serde_json::{Value, json};
use stallmanite_kit::games;

use crate::folder::{Folder, assert_has, edit, new_game};
use crate::support::{self, fixture};

#[test]
fn a_teachers_game_with_maps_and_a_library_passes_as_it_is() {
    let game = fixture("games/capture-the-flag");
    let checked = support::run(&game, ["game", "check", ".", "--json"]).json();
    assert_eq!([&checked["faults"], &checked["has_model"]], [&json!([]), &json!(false)]);
}

#[test]
fn the_house_bot_that_searches_beats_random_and_is_cheap() {
    let line =
        "tournament house:searcher house:random --game connect-four --repeats 10 --seed 1 --json";
    let standings = Folder::new().run(line).json()["standings"].take();
    assert_eq!(
        [&standings[0]["bot"], &standings[0]["lost_turns"]],
        [&json!("searcher"), &json!(0)]
    );
    assert!(standings[0]["mean_score"].as_f64().unwrap() >= 0.8, "{standings}");
    let played =
        Folder::new().run("play house:searcher --game connect-four --seed 1 --json").json();
    assert!(played["seats"][0]["fuel"].as_u64().unwrap() < 1_000_000_000, "{played}");
}

#[test]
fn a_bot_foresees_salvage_but_for_the_chance_which_is_its_own() {
    let bot = r#"import { Game } from "game";
let foreseen;
export function play(view) {
  if (foreseen) console.log(JSON.stringify(foreseen) === JSON.stringify(view));
  const game = Game.fromView(view).copy(), orders = ["N", "E", "dive"];
  game.step([orders, orders]);
  foreseen = game.view(view.you);
  return orders;
}"#;
    let folder = Folder::new();
    let line = "play a.js a.js --game salvage --set turns=18 --seed 1 --json --logs";
    let played = folder.write("a.js", bot).run(line).json();
    let logs = played["seats"][0]["journal"]["logs"].as_array().unwrap();
    let surprises = logs
        .iter()
        .filter(|log| !log["text"].as_str().unwrap().starts_with("true"))
        .map(|log| log["turn"].clone());
    assert_eq!((logs.len(), Vec::from_iter(surprises)), (17, vec![json!(8), json!(16)]));
}

#[test]
fn a_rust_bot_tries_a_call_with_the_code_of_the_rules_page() {
    let page = games::example("liars-dice").unwrap().rules_page("en").unwrap();
    let code = page.split("```").nth(1).unwrap().strip_prefix("rust").unwrap();
    let play = r#"stallmanite_sdk::json_bot!(play);
fn play(view: View) -> Action {
    let Some(bid) = view.bids.last() else { return Action::Bid { count: 1, face: 2 } };
    let wins = (0..200).filter(|_| call_wins(&view)).count();
    stallmanite_sdk::log!("{wins}");
    if wins > 100 { Action::Word("call".into()) } else { Action::Bid { count: bid.count + 1, face: 2 } }
}"#;
    let folder = Folder::new();
    folder.run("new a --lang rust --game liars-dice").succeeds();
    let line = "play a house:random --game liars-dice --seed 1 --json --logs";
    let seat =
        folder.write("a/src/lib.rs", [code, play].concat()).run(line).json()["seats"][0].take();
    assert_eq!([&seat["lost_turns"], &seat["rank"]], [0, 1]);
    let wins = |log: &Value| log["text"].as_str().unwrap().trim().parse::<u32>().unwrap();
    let logs = seat["journal"]["logs"].as_array().unwrap();
    assert!(
        logs.iter().any(|log| (1..200).contains(&wins(log))),
        "hidden dice are rolled: {logs:?}"
    );
}

/// Cards are dealt from a hidden deck, and each seat adds to its pile the card that it is dealt.
const CARDS: &str = "import random
class Game:
    def __init__(self, seats, settings):
        self.deck, self.piles, self.seat = random.sample(range(30), 30), [[], []], 0
    def to_move(self):
        return [self.seat] if len(self.deck) > 20 else []
    def view(self, seat):
        return {'you': seat, 'piles': self.piles}
    def step(self, actions):
        self.piles[self.seat].append(self.deck.pop() + 100 * random.randrange(9))
        self.seat = 1 - self.seat
    def scores(self):
        return [sum(pile) for pile in self.piles]
    def draw(self):
        return []
    def copy(self):
        game = Game.__new__(Game)
        game.deck = self.deck[:]
        game.piles = [pile[:] for pile in self.piles]
        game.seat = self.seat
        return game
    @classmethod
    def from_view(cls, view):
        game = cls(2, {})
        del game.deck[:sum(map(len, view['piles']))]
        game.piles = [list(pile) for pile in view['piles']]
        game.seat = view['you']
        return game
";

fn cards() -> Folder {
    let folder = Folder::new();
    folder.write("stones/game.toml", "name = 'stones'\nseats = ['a', 'b']\nmost_turns = 10");
    folder
        .write("stones/game.py", CARDS)
        .write("stones/bots/one.py", "def play(view):\n    return 1");
    folder
}

#[test]
fn each_way_in_which_a_model_can_disagree_is_named_with_its_function_and_first_difference() {
    assert_has(&cards().run("game check stones").succeeds(), &["Forward model: it agrees"]);
    let (copy, from_view) = ("game.py:16: ", "game.py:23: ");
    for (old, new, signs) in [
        (
            "game.seat = self.seat",
            "game.seat = 0",
            [copy, "differs", "turn 1, to_move is [0], and should be [1]"],
        ),
        (
            "[pile[:] for pile in self.piles]",
            "self.piles[:]",
            [copy, "changes its original", "view(0).piles[0] is ["],
        ),
        ("self.deck[:]", "self.deck", [copy, "changes its original", "view(1).piles[0][0] is"]),
        ("self.deck[:]", "sorted(self.deck)", [copy, "differs", "view(1).piles[0][0] is"]),
        (
            "game.deck = self.deck[:]",
            "pass",
            ["game.py:6: ", "copy, or the game", "AttributeError"],
        ),
        ("self.seat\n        return game", "self.seat", [copy, "copy, or the game", "NoneType"]),
        ("game.seat = view['you']", "pass", [from_view, "does not agree", "to_move is [0]"]),
        ("list(pile) for", "[] for", [from_view, "does not agree", "view(1).piles[0] is []"]),
        (
            "[list(pile) for pile in view['piles']]",
            "view['piles']",
            [from_view, "changes the view", "piles[0]"],
        ),
        ("@classmethod", "", [from_view, "from_view, or the game", "TypeError"]),
    ] {
        let folder = cards();
        edit(&folder, "game.py", old, new);
        assert_has(&folder.run("game check stones").fails(1, "1 fault"), &signs);
    }
}

#[test]
fn a_model_that_steps_otherwise_is_found_in_every_language() {
    for (language, file, old, new, function) in [
        (
            "python",
            "game.py",
            r#"= view["stones"], view["you"]"#,
            r#"= view["stones"], view["you"]; game.step = lambda _: None"#,
            "from_view",
        ),
        (
            "javascript",
            "game.js",
            "seat: view.you });",
            "seat: view.you, step() {} });",
            "fromView",
        ),
    ] {
        let folder = new_game(language);
        edit(&folder, file, old, new);
        let said = folder.run("game check stones").fails(1, "steps otherwise than the real one");
        assert_has(&said, &[function, "After turn 0, to_move is [0], and should be [1]", "Seed 1"]);
    }
    let folder = new_game("rust");
    edit(&folder, "lib/game.rs", "stones: view.stones,", "stones: view.stones + 1,");
    assert_has(
        &folder.run("game check stones").fails(1, "from_view gives"),
        &["view(0).stones is"],
    );
}

#[test]
fn a_model_that_draws_with_math_random_agrees() {
    let folder = new_game("javascript");
    edit(
        &folder,
        "game.js",
        "this.stones -= taken;",
        "this.stones -= Math.min(this.stones, taken + Math.floor(3 * Math.random()));",
    );
    assert_has(&folder.run("game check stones").succeeds(), &["Forward model: it agrees"]);
}

#[test]
fn what_the_rules_print_is_shown_by_play_and_by_the_check() {
    let folder = new_game("python");
    edit(
        &folder,
        "game.py",
        "self.stones -= taken",
        "self.stones -= taken; print('left', self.stones)",
    );
    folder.write("one.py", "def play(view):\n    print('mine')\n    return 1");
    let line = "play one.py --game stones --seed 1 --set stones=30";
    let all = folder.run(&format!("{line} --logs")).succeeds();
    assert_has(
        &all,
        &["turn 0 red: mine\nturn 0 rules: left 3", "turn 1 blue: mine\nturn 1 rules: left"],
    );
    let own = folder.run(&format!("{line} --logs=rules,2")).succeeds();
    assert_eq!((own.matches(" rules: left").count(), own.contains("mine")), (1, false));
    assert!(!folder.run(&format!("{line} --logs=red")).succeeds().contains("rules:"));
    assert_eq!(folder.run(&format!("{line} --logs --json")).json()["rules_log"][1]["turn"], 1);
    assert_has(
        &folder.run("game check stones").succeeds(),
        &["The rules printed, on seed 1:\nturn 0: left"],
    );
}
