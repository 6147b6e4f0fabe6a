//! Marks and results that are earned, and answers about them that are true.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use stallmanite_kit::house;
use stallmanite_referee::{Script, ScriptLanguage};

use crate::class::*;
use crate::server::{Caller, Server, eventually};
use crate::{idle_bot, sandbox_module};

const LATER: &str = "2099-06-01T00:00:00Z";

fn hand_in(who: &Caller, name: &str, mark: &str) -> Value {
    send(who, bot(name, "bot.wasm", idle_bot(mark))).is(201)
}

fn marked_seeds(staff: &Caller, name: &str) -> BTreeSet<u64> {
    marks(staff);
    let result = get(staff, &format!("/bots/{name}/milestones")).is(200)["marked"][0].take();
    let seed = |game: &Value| {
        staff.get(&format!("/games/{}", game["id"])).is(200)["seed"].as_u64().unwrap()
    };
    result["games"].as_array().unwrap().iter().map(seed).collect()
}

#[test]
fn whoever_hands_in_after_the_secret_seeds_were_shown_gets_fresh_ones() {
    let server = Server::start();
    let staff = open(&server, json!({}));
    add_milestone(&staff, json!({}));
    let [early, slow, late, later] = enrol(&server, "login\nearly\nslow\nlate\nlater\n");
    hand_in(&early, "first", "1");
    hand_in(&late, "third", "3");
    close(&staff);
    for login in ["slow", "late", "later"] {
        put(&staff, &format!("/extensions/{login}"), json!({"deadline": LATER})).is(200);
    }
    hand_in(&slow, "second", "2");
    post(&staff, "/marking", json!({})).is(202);
    let usual = marked_seeds(&staff, "first");
    assert_eq!(usual.len(), 2);
    assert_eq!(marked_seeds(&staff, "second"), usual, "no one had seen them yet");
    assert_eq!(marked_seeds(&staff, "third"), usual);

    hand_in(&late, "third", "knows the seeds");
    hand_in(&later, "fourth", "4");
    let (third, fourth) = (marked_seeds(&staff, "third"), marked_seeds(&staff, "fourth"));
    assert!(
        third.len() == 2 && third.is_disjoint(&usual) && fourth.is_disjoint(&(&usual | &third))
    );

    // Opening the contest again does not make the seeds secret again.
    staff.patch(AT, json!({"deadline": LATER})).is(200);
    assert!(get(&early, "/bots/first/milestones").is(200)["marked"].is_null());
    hand_in(&early, "first", "again");
    assert!(marked_seeds(&staff, "first").is_disjoint(&usual));
    post(&early, "/bots/first/activate", json!({"version": 1})).is(200);
    assert_eq!(marked_seeds(&staff, "first"), usual, "the games that it has earned stay");
}

#[test]
fn a_game_of_lost_turns_earns_nothing_and_a_disqualified_entry_passes_nothing() {
    let server = Server::start();
    let staff = open(&server, json!({}));
    add_milestone(&staff, json!({"min_score": 0}));
    let [crashes, copies] = enrol(&server, "login\ncrashes\ncopies\n");
    send(&crashes, bot("broken", "bot.wasm", sandbox_module("divide.wat"))).is(201);
    send(&copies, bot("taken", "bot.wasm", house::module("conveyor", "save-all").unwrap())).is(201);
    close(&staff);
    post(&staff, "/marking", json!({})).is(202);
    let table = marks(&staff);
    assert!(
        table.contains("broken,1,marked,0,0") && table.contains("taken,1,marked,10,10"),
        "{table}"
    );
    let result = get(&crashes, "/bots/broken/milestones").is(200)["marked"][0].take();
    assert!(result["games"].as_array().unwrap().iter().all(|game| game["forfeited"] == true));

    let page = |who, path: &str| browse(who, path).text();
    assert!(page(&copies, "/contests/ai/milestones").contains("Passed"));
    post(&staff, "/bots/taken/disqualify", json!({})).is(200);
    let progress = get(&copies, "/bots/taken/milestones").is(200);
    assert_eq!([&progress["practice"][0]["passed"], &progress["marked"][0]["passed"]], [false; 2]);
    let own = page(&copies, "/contests/ai/milestones");
    assert!(own.contains("Disqualified") && !own.contains("Passed"));
    for tab in ["people", "copies", "marks"] {
        assert!(
            page(&staff, &format!("/admin/contests/ai/{tab}")).contains("Disqualified"),
            "{tab}"
        );
    }
}

#[test]
fn only_what_played_is_shown_as_its_source() {
    let server = Server::start();
    let staff = open(&server, json!({}));
    add_milestone(&staff, json!({}));
    let [script, compiled, honest] = enrol(&server, "login\nscript\ncompiled\nhonest\n");
    let expert = "def play():\n    pass  # the expert's\n";
    let python = ScriptLanguage::named("python").unwrap();
    let module = Script::new(python, "bot.py", vec![("bot.py".into(), expert.into())]).to_module();
    let decoy = || file("mine.py", "def play():\n    pass  # the decoy\n");
    send(&script, bot("a", "expert.wasm", module).part("source", decoy())).is(201);
    send(&compiled, bot("b", "expert.wasm", idle_bot("b")).part("source", decoy())).is(201);
    send(&honest, bot("c", "bot.py", "def play():\n    pass\n")).is(201);

    assert_eq!(get(&staff, "/bots/a/versions/1/source").text(), expert);
    assert_eq!(get(&staff, "/bots/a/versions/1/files").is(200)["files"][0]["text"], expert);
    let built =
        |name| get(&staff, &format!("/bots/{name}")).is(200)["versions"][0]["source_built"].take();
    assert_eq!(["a", "b", "c"].map(built), [true, false, true]);
    let sides = get(&staff, "/copies/a/b").is(200)["items"].take();
    assert_eq!(
        (&sides[0]["files"][0]["text"], &sides[1]["source_built"]),
        (&json!(expert), &json!(false))
    );
    let files = unzip(&get(&staff, "/sources.zip").body);
    let decoys =
        files.iter().filter(|(_, bytes)| bytes.ends_with(b"decoy\n")).map(|(path, _)| path);
    assert_eq!(Vec::from_iter(decoys), ["compiled/b-v1/unverified/mine.py"]);
    let rows = staff.list(&format!("{AT}/marks"));
    let without = rows.iter().filter(|row| row["source_built"] == false).map(|row| &row["login"]);
    assert_eq!(Vec::from_iter(without), ["compiled"]);
    assert_eq!(browse(&staff, "/admin/contests/ai/marks").text().matches("No source").count(), 1);
}

#[test]
fn staffs_bots_are_opponents_and_not_entries() {
    let server = Server::start();
    open(&server, json!({}));
    let [assistant, one, two] = enrol(&server, "login\nassistant\none\ntwo\n");
    put(&server.admin(), "/staff/assistant", json!({})).is(200);
    hand_in(&assistant, "boss", "boss");
    let twice =
        json!({"name": "Twice", "opponents": ["idle", "house:idle"], "seeds": 1, "marks": 1});
    post(&assistant, "/milestones", twice).fails(422, "different bots");
    add_milestone(&assistant, json!({"opponents": ["boss"], "min_score": 0}));
    hand_in(&one, "first", "1");
    hand_in(&two, "second", "2");
    post(&assistant, "/marking", json!({})).is(202);
    assert_eq!(marks(&assistant).lines().count(), 3);
    assert_eq!(get(&assistant, "/marking").is(200)["matches_total"], 4);
    assert_eq!(get(&assistant, "/bots/boss/milestones").is(200)["practice"], json!([]));

    let admin = server.admin();
    let entrants = |bots: Value| {
        let request = json!({"format": "round_robin", "games_per_match": 1, "bots": bots});
        let id = &post(&admin, "/tournaments", request).is(202)["id"];
        let seeding = admin.get(&format!("/tournaments/{id}")).is(200)["seeding"].take();
        BTreeSet::from_iter(
            seeding.as_array().unwrap().iter().map(|name| name.as_str().unwrap().to_owned()),
        )
    };
    assert_eq!(Vec::from_iter(entrants(Value::Null)), ["first", "second"]);
    assert!(entrants(json!(["boss", "first"])).contains("boss"));
    admin.delete(&format!("{AT}/staff/assistant")).is(204);
    assert!(!entrants(Value::Null).contains("boss"), "it stays the staff's");
}

#[test]
fn a_final_waits_for_running_extensions_unless_staff_say_to_go_on() {
    let server = Server::start();
    let staff = open(&server, json!({"team_size": 2}));
    let [one, two] = enrol(&server, "login,team\none,\ntwo,Slowcoaches\n");
    hand_in(&one, "first", "1");
    hand_in(&two, "second", "2");
    close(&staff);
    put(&staff, "/extensions/two", json!({"deadline": LATER})).is(200);
    let start = |more: Value| {
        let mut request = json!({"format": "round_robin", "games_per_match": 1});
        request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        post(&staff, "/tournaments", request).is(202)
    };
    let version_played = |id: &Value| {
        let standings = staff.finished(id)["standings"].take();
        standings.as_array().unwrap().iter().find(|it| it["bot"] == "second").unwrap()["version"]
            .clone()
    };
    let (patient, hurried) = (start(json!({})), start(json!({})));
    let awaited = json!([{"team": "Slowcoaches", "deadline": LATER}]);
    assert_eq!(patient["waiting_for_extensions"], awaited);
    let seen_by = |who: &Caller| who.get(&format!("/tournaments/{}", patient["id"])).is(200);
    assert_eq!(seen_by(&staff)["waiting_for_extensions"], awaited);
    assert_eq!(seen_by(&one)["waiting_for_extensions"], json!([]));
    assert!(browse(&staff, "/admin/new-tournament/ai").text().contains("Slowcoaches"));
    assert_eq!(version_played(&start(json!({"ignore_extensions": true}))["id"]), 1);

    hand_in(&two, "second", "better");
    staff.post(&format!("/tournaments/{}/go-on", hurried["id"]), json!({})).is(200);
    assert_eq!(version_played(&hurried["id"]), 2);
    let last = hand_in(&two, "second", "best");
    assert_eq!(
        [&seen_by(&one)["status"], &seen_by(&one)["seeding"]],
        [&json!("running"), &json!([])]
    );
    put(&staff, "/extensions/two", json!({"deadline": last["received_at"]})).is(200);
    assert_eq!(version_played(&patient["id"]), 3);
}

#[test]
fn a_bot_with_no_games_comes_last_everywhere() {
    let server = Server::start();
    let staff = open(&server, json!({"house_bots": false}));
    send(&staff, bot("strong", "bot.wasm", house::module("conveyor", "save-all").unwrap())).is(201);
    hand_in(&staff, "weak", "weak");
    staff.patch(AT, json!({"settings": {"duration": 200}})).is(200);
    staff.finished(&post(&staff, "/tournaments", json!({"format": "round_robin"})).is(202)["id"]);
    hand_in(&staff, "new", "new");
    let board = eventually("three bots", || {
        Some(staff.list(&format!("{AT}/leaderboard"))).filter(|it| it.len() == 3)
    });
    assert!(board[1]["rating"].as_f64() < board[2]["rating"].as_f64(), "the prior is above `weak`");
    let ranks = Value::from_iter(board.iter().map(|row| json!([row["rank"], row["bot"]])));
    assert_eq!(ranks, json!([[1, "strong"], [2, "weak"], [3, "new"]]));
    assert!(get(&staff, "/leaderboard.csv").text().lines().last().unwrap().starts_with("3,new,"));
    assert_eq!(get(&staff, "/bots/weak").is(200)["rank"], 2);
}

#[test]
fn an_assistant_can_neither_read_a_secret_house_bot_nor_give_it_away() {
    let server = Server::start();
    let admin = open(&server, json!({"game": "connect-four"}));
    let assistant = server.sign_up("assistant");
    put(&admin, "/staff/assistant", json!({})).is(200);
    let id = get(&assistant, "/bots/planner").is(200)["id"].take();
    assistant.delete(&format!("{AT}/bots/careful")).is(204);
    post(&assistant, &format!("/removed-bots/{id}/reinstate"), json!({"name": "careful"}))
        .fails(409, "keeps its name");
    put(&assistant, "/bots/planner/publication", json!({"published": true})).is(403);
    admin.patch(AT, json!({"deadline": "2001-01-01T00:00:00Z"})).is(200);
    post(&assistant, "/publish", json!({"bots": ["planner"]})).is(403);
    for path in [
        "/bots/planner/versions/1/source",
        "/bots/planner/versions/1/module",
        "/copies/house:random/house:planner",
    ] {
        assert_eq!([&assistant, &admin].map(|who| get(who, path).status), [403, 200], "{path}");
    }
}
