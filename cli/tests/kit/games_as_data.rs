//! `export`, `games`, and the logs of one bot or a few turns.

use serde_json::{Value, json};

use crate::folder::{Folder, assert_has};
use crate::server::{Process, Server, eventually};
use crate::support::Ran;

const COUNTS: &str = "#include \"ia_user.h\"\nvoid IaMain() { printf(\"at %d\\n\", Turn()); ActionMove(Turn() % 4); if (Turn() == 2) abort(); }";

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn journals(address: &str) -> String {
    let client =
        reqwest::blocking::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    client.get(format!("{address}journals")).send().unwrap().text().unwrap()
}

#[test]
fn a_conveyor_export_has_each_turns_position_and_actions() {
    let folder = Folder::new();
    let result = folder
        .write("a.cpp", COUNTS)
        .run("play a.cpp --seed 1 --set duration=60 --replay r --json")
        .json();
    let all = lines(&folder.run("export r").succeeds());
    assert_eq!(
        [&all[0]["type"], &all[0]["seats"][0]["bot"], &all[241]["type"]],
        ["game", "a", "end"]
    );
    let actions: Vec<_> =
        all[1..5].iter().map(|turn| json!([turn["turn"], turn["actions"], turn["lost"]])).collect();
    let expected = json!([[0, {"red": "right"}, {}], [1, {"red": "top"}, {}], [2, {}, {"red": "trap"}], [3, {"red": "bottom"}, {}]]);
    assert_eq!(Value::from(actions), expected);
    let beam =
        |line: usize, axis: &str| all[line]["position"]["players"]["red"][axis].as_i64().unwrap();
    assert_eq!([beam(2, "x") - beam(1, "x"), beam(3, "y") - beam(2, "y")], [1, -1]);
    let end = &all[241]["position"];
    assert_eq!(
        [&end["players"]["red"]["score"], &all[242]["result"]],
        [&result["seats"][0]["score"], &result]
    );
    assert!(end["belts"][13] == ".".repeat(14) && end["packets"][0]["value"].is_u64(), "{end}");
    folder.run("export a.cpp").fails(1, "a.cpp");
}

#[test]
fn a_diplomacy_export_has_units_centres_and_orders() {
    let folder = Folder::new();
    folder
        .run("play house:random --game diplomacy --seed 1 --set last_year=1901 --replay r")
        .succeeds();
    let all = lines(&folder.run("export r").succeeds());
    let opening = &all[1]["position"];
    assert_eq!([&opening["phase"], &opening["centres"]["PAR"]], ["S1901M", "france"]);
    assert!(
        opening["units"]
            .as_array()
            .unwrap()
            .contains(&json!({"power": "russia", "kind": "fleet", "location": "STP/SC"}))
    );
    let counts =
        [&opening["units"], &all[1]["actions"]["russia"], &all[2]["position"]["last_orders"]];
    assert_eq!(counts.map(|list| list.as_array().unwrap().len()), [22, 4, 22]);
}

#[test]
fn logs_can_be_cut_to_some_turns() {
    let folder = Folder::new();
    let report = folder
        .write("a.cpp", COUNTS)
        .run("play a.cpp a.cpp --set duration=5 --logs=blue,5-6,19..")
        .succeeds();
    let logged: Vec<_> = report.lines().filter(|line| line.starts_with("turn ")).collect();
    assert_eq!(logged, ["turn 5 blue: at 5", "turn 6 blue: at 6", "turn 19 blue: at 19"]);
}

#[test]
fn watch_serves_the_game_just_played() {
    #[allow(deprecated, reason = "rustls prefers aws-lc-rs, which is a long C build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let folder = Folder::new();
    folder.write("a.cpp", COUNTS).run("build a.cpp").succeeds();
    // With no PATH, no browser is opened.
    let mut watching =
        Process::spawn(folder.command("play a.wasm --set duration=5 --watch").env("PATH", ""));
    assert_has(&journals(&watching.address()), &["at 19"]);
    assert_has(&watching.stdout(), &["Game of conveyor"]);
}

#[test]
fn the_games_i_lost_are_fetched_and_show_my_logs_without_the_others_module() {
    let (server, folder) = (Server::start(), Folder::new());
    let contest = json!({"slug": "cup", "name": "Cup", "game": "conveyor", "house_bots": false, "ladder": false, "settings": {"duration": 100}});
    server.admin().post("/contests", contest).is(201);
    let (me, rival) = (server.sign_up("jdoe"), server.sign_up("rival"));
    let run = |line: &str| {
        let mut command = folder.command(&format!("{line} --server {}", server.url));
        Ran::from(command.env("STALLMANITE_TOKEN", me.token.as_ref().unwrap()))
    };
    run("games").fails(1, "you have no bot");
    folder.write("mine.cpp", COUNTS);
    run("submit mine.cpp").succeeds();
    let secret =
        [&stallmanite_kit::house::module("conveyor", "big-ones").unwrap()[..], b"\0\x02\x01x"]
            .concat();
    rival.upload_bytes("cup", "theirs", secret).is(201);
    let request = json!({"format": "round_robin", "seed": 1, "repeats": 3});
    server
        .admin()
        .finished(&server.admin().post("/contests/cup/tournaments", request).is(202)["id"]);
    run("games theirs").fails(1, "yours are mine");
    run("games --contest pot").fails(1, "the contests are cup");

    let all = eventually("the list", || {
        Some(run("games --json").json()).filter(|all| all[6].is_object())
    });
    let lost = run("games --lost --fetch lost --json").json();
    let expected =
        all.as_array().unwrap().iter().filter(|game| game["rank"] == 2).map(|game| &game["id"]);
    assert!(lost.as_array().unwrap().iter().map(|game| &game["id"]).eq(expected), "{all} {lost}");
    assert_has(&run("games --limit 2").succeeds(), &["tournament", "theirs", "--fetch"]);

    let file = lost[0]["replay"].as_str().unwrap();
    let served = me.get(&format!("/games/{}/export", lost[0]["id"])).text();
    assert!(served == folder.run(&format!("export {file}")).succeeds());
    let mut viewing = Process::spawn(&mut folder.command(&format!("view {file} mine.cpp")));
    assert_has(&journals(&viewing.address()), &["at 399"]);
}
