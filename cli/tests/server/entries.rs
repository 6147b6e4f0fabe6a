//! What a team keeps as people come and go. `course_events.rs` in the arena mixes these at random.

use serde_json::{Value, json};

use crate::class::*;
use crate::class_lists::import;
use crate::idle_bot;
use crate::server::{Answer, Caller, Server};

const LATER: &str = "2099-06-01T00:00:00Z";

fn save(who: &Caller, texts: &[&str]) {
    let now = get(who, "/drafts/python");
    let revision = if now.status == 200 { now.is(200)["revision"].take() } else { json!(0) };
    let files = texts
        .iter()
        .enumerate()
        .map(|(at, text)| json!({"path": format!("f{at}.py"), "text": text}));
    put(who, "/drafts/python", json!({"revision": revision, "files": Value::from_iter(files)}))
        .is(200);
}

fn draft(who: &Caller) -> Value {
    get(who, "/drafts/python").is(200)["files"][0]["text"].take()
}

/// Each item as its reason and its last file's text, newest first.
fn history(who: &Caller) -> Vec<String> {
    let line = |item: &Value| {
        let last = item["files"].as_array().unwrap().last().unwrap();
        format!("{} {:.9}", item["reason"].as_str().unwrap(), last["text"].as_str().unwrap())
    };
    who.list(&format!("{AT}/drafts/python/history")).iter().map(line).collect()
}

fn hand_in(who: &Caller, name: &str) -> Answer {
    send(who, bot(name, "bot.wasm", idle_bot(name)))
}

fn team_of(staff: &Caller, login: &str) -> Value {
    staff.list(&format!("{AT}/members")).iter().find(|it| it["login"] == login).unwrap()["team"]
        .clone()
}

#[test]
fn drafts_are_kept_at_runs_hand_ins_removals_merges_and_every_few_minutes() {
    let server = Server::start();
    open(&server, json!({"team_size": 2}));
    let [ann, bob] = enrol(&server, "login\nann\nbob\n");
    save(&ann, &["first"]);
    save(&ann, &["typing"]);
    save(&ann, &["run"]);
    let run = ann.request(reqwest::Method::POST, &format!("{AT}/runs"));
    Answer::from(run.multipart(
        reqwest::blocking::multipart::Form::new().part("file", file("a.wasm", idle_bot(""))),
    ))
    .is(202);
    save(&ann, &["sent"]);
    hand_in(&ann, "ours").is(201);
    save(&ann, &["main", "helper"]);
    save(&ann, &["stale"]);
    let mut sql = crate::sql::Sql::connect(server.database.as_ref().unwrap().url());
    sql.run("UPDATE draft_history SET saved_at = now() - interval '6 minutes'").unwrap();
    save(&ann, &["ann's"]);
    let before = ["periodic stale", "removal helper", "submit sent", "run run", "periodic first"];
    assert_eq!(history(&ann), before);

    save(&bob, &["bob's"]);
    let code = post(&ann, "/teams", json!({"name": "Pair"})).is(201)["code"].take();
    post(&bob, "/teams/join", json!({"code": code})).is(200);
    assert_eq!([draft(&ann), draft(&bob)], ["ann's"; 2]);
    assert_eq!(history(&bob)[..3], ["merge bob's", "merge ann's", "periodic stale"]);

    save(&bob, &["both"]);
    post(&bob, "/teams/leave", json!({})).is(204);
    assert_eq!([draft(&ann), draft(&bob)], ["both"; 2]);
    save(&ann, &["alone"]);
    assert_eq!((draft(&bob), history(&bob)), (json!("both"), vec!["merge bob's".to_owned()]));

    let large =
        json!({"reason": "run", "files": [{"path": "bot.py", "text": "x".repeat(1_900_000)}]});
    let statuses = [(); 6].map(|()| post(&bob, "/drafts/python/history", large.clone()).status);
    assert_eq!(statuses, [201, 201, 201, 201, 201, 429], "10 MiB a minute");

    // 32 MiB holds 17 of these. The oldest go, but not what a merge set aside.
    for number in 0..20 {
        sql.run("DELETE FROM attempts").unwrap();
        let files =
            json!([{"path": "bot.py", "text": format!("{number:<9}{}", "x".repeat(1_900_000))}]);
        post(&ann, "/drafts/python/history", json!({"reason": "restore", "files": files})).is(201);
    }
    let kept = history(&ann);
    assert_eq!((kept.len(), kept[0].trim(), kept[16].trim()), (19, "restore 19", "restore 3"));
    assert_eq!(kept[17..], ["merge bob's", "merge ann's"]);
    post(&ann, "/drafts/python/history", json!({"reason": "run", "files": []})).fails(422, "blank");
}

#[test]
fn an_extension_stays_with_the_entry_and_what_came_under_it_goes_with_it() {
    let server = Server::start();
    let staff = open(&server, json!({"team_size": 2}));
    add_milestone(&staff, json!({"min_score": 0}));
    let [ill, mate, other] = enrol(&server, "login,team\nill,Pair\nmate,Pair\nother,\n");
    hand_in(&other, "theirs").is(201);
    close(&staff);
    put(&staff, "/extensions/ill", json!({"deadline": LATER})).is(200);
    hand_in(&mate, "ours").is(201);
    put(&staff, "/members/ill", json!({"team": null})).is(200);
    post(&staff, "/marking", json!({})).is(202);
    assert!(marks(&staff).contains("mate,,,,Pair,ours,1,marked,10,10"));
    assert_eq!(get(&ill, "").is(200)["open"], true);

    staff.delete(&format!("{AT}/extensions/mate")).is(204);
    assert!(marks(&staff).contains("mate,,,,Pair,,,no_entry,0,0"));
    assert!(get(&mate, "/bots/ours").is(200)["counted_version"].is_null());
    assert!(
        browse(&mate, "/contests/ai/bots/ours").text().contains("No version of this bot counts")
    );
    browse(&mate, "/contests/ai/milestones").is(200);
}

#[test]
fn importing_a_list_again_adds_people_and_moves_no_one_unless_asked() {
    let server = Server::start();
    let staff = open(&server, json!({"team_size": 3}));
    let list = "login,team\nann,A\nbob,A\ncat,B\n";
    let [_, bob, _] = enrol(&server, list);
    post(&bob, "/teams/leave", json!({})).is(204);
    put(&staff, "/members/cat", json!({"team": "A"})).is(200);
    let again = import(&staff, "contest=ai", format!("{list}dan,A\n")).is(201);
    let teams = || ["ann", "bob", "cat", "dan"].map(|login| team_of(&staff, login));
    assert_eq!(json!(teams()), json!(["A", null, "A", "A"]));
    assert_eq!(
        [&again["items"][1]["team"], &again["items"][2]["team"]],
        [&Value::Null, &json!("A")]
    );
    import(&staff, "contest=ai&move_teams=true", list).is(201);
    assert_eq!(teams(), ["A", "A", "B", "A"]);
}

#[test]
fn a_team_can_be_renamed_and_no_move_locks_anyone_out_or_passes_the_limit_of_bots() {
    let server = Server::start();
    let staff = open(&server, json!({"team_size": 3}));
    let [ann, bob, cat, dan] = enrol(&server, "login,team\nann,A\nbob,A\ncat,B\ndan,\n");
    let renamed = post(&ann, "/teams/rename", json!({"name": "Aces"})).is(200);
    assert_eq!(
        (&renamed["members"], team_of(&staff, "bob")),
        (&json!(["ann", "bob"]), json!("Aces"))
    );
    post(&bob, "/teams/rename", json!({"name": "b"})).fails(409, "another team");
    post(&cat, "/teams/rename", json!({"name": "Mine", "team": "Aces"})).fails(404, "team");
    post(&dan, "/teams/rename", json!({"name": "None"})).fails(404, "team");
    post(&staff, "/teams/rename", json!({"name": "Bees", "team": "B"})).is(200);
    assert_eq!(staff.list(&format!("{AT}/rulings"))[0]["kind"], "team_renaming");

    hand_in(&dan, "cheat").is(201);
    hand_in(&cat, "fair").is(201);
    put(&staff, "/members/dan", json!({"team": "Bees"})).fails(409, "withdraw one first");
    post(&staff, "/bots/cheat/disqualify", json!({})).is(200);
    post(&dan, "/teams/join", json!({"code": renamed["code"]})).fails(403, "disqualified");
    put(&staff, "/members/dan", json!({"team": "Aces"})).fails(403, "disqualified");
    hand_in(&ann, "ours").is(201);
    post(&staff, "/teams/join", json!({"code": renamed["code"]})).fails(409, "cannot be in a team");
    let page = browse(&bob, "/contests/ai").text().replace(['\u{2068}', '\u{2069}'], "");
    assert!(page.contains("ann, bob (you)") && !page.contains("ann (you)"));
    assert!(
        browse(&ann, "/contests/ai")
            .text()
            .replace(['\u{2068}', '\u{2069}'], "")
            .contains("ann (you), bob")
    );
}

#[test]
fn a_deleted_account_keeps_its_row_in_the_marks_until_staff_take_it_out() {
    let server = Server::start();
    let staff = open(&server, json!({}));
    add_milestone(&staff, json!({}));
    let [gone, _] = enrol(&server, "login,name,student number\ngone,A Name,17\nstays,,\n");
    hand_in(&gone, "left").is(201);
    gone.delete("/users/gone").is(204);
    post(&staff, "/marking", json!({})).is(202);
    assert!(marks(&staff).contains("gone,A Name,,17,,,,no_entry,0,0"));
    assert!(browse(&staff, "/admin/contests/ai/people/gone").text().contains("A Name"));
    staff.delete(&format!("{AT}/members/gone")).is(204);
    assert!(!marks(&staff).contains("gone"));
}

#[test]
fn an_on_time_hand_in_outlasts_an_extension_that_is_taken_back_or_left_by_a_deleted_account() {
    let server = Server::start();
    let staff = open(&server, json!({"team_size": 2}));
    add_milestone(&staff, json!({}));
    let [swaps, leaves, ..]: [_; 4] =
        enrol(&server, "login,team\nswaps,\nleaves,\nill,Pair\nmate,Pair\n");
    hand_in(&swaps, "first").is(201);
    hand_in(&leaves, "stays").is(201);
    close(&staff);
    let extend = |login: &str, year: u32| {
        put(
            &staff,
            &format!("/extensions/{login}"),
            json!({"deadline": format!("{year}-01-01T00:00:00Z")}),
        )
    };
    for login in ["swaps", "leaves", "ill"] {
        extend(login, 2098).is(200);
    }
    extend("mate", 2097).fails(409, "given to ill");
    extend("ill", 2097).is(200);
    swaps.delete(&format!("{AT}/bots/first")).is(204);
    hand_in(&swaps, "first").is(201);
    leaves.delete("/users/leaves").is(204);
    for login in ["swaps", "ill"] {
        staff.delete(&format!("{AT}/extensions/{login}")).is(204);
    }
    post(&staff, "/marking", json!({})).is(202);
    let table = marks(&staff);
    assert!(table.contains("swaps,,,,,on-time-") && table.contains("stays,1,marked"), "{table}");
    let rehearsal = post(&staff, "/tournaments", json!({"format": "round_robin", "dry_run": true}));
    assert_eq!(rehearsal.is(200)["waiting_for_extensions"], json!([]));
    post(&staff, "/publish", json!({})).is(200);
}

#[test]
fn a_right_that_is_taken_back_returns_a_students_entry_and_never_makes_staffs_bot_one() {
    let server = Server::start();
    let staff = open(&server, json!({}));
    let [slip, promoted, helper, colleague] =
        enrol(&server, "login\nslip\npromoted\nhelper\ncolleague\n");
    hand_in(&slip, "one").is(201);
    hand_in(&promoted, "two").is(201);
    let set = |on: bool| {
        for login in ["promoted", "colleague"] {
            staff.patch(&format!("/users/{login}"), json!({"admin": on})).is(200);
        }
        for login in ["slip", "helper"] {
            if on {
                put(&staff, &format!("/staff/{login}"), json!({})).is(200);
            } else {
                staff.delete(&format!("{AT}/staff/{login}")).is(204);
                put(&staff, &format!("/members/{login}"), json!({})).is(200);
            }
        }
    };
    set(true);
    hand_in(&helper, "three").is(201);
    hand_in(&colleague, "four").is(201);
    set(false);
    let rows: Value = staff
        .list(&format!("{AT}/marks"))
        .iter()
        .map(|it| json!([it["login"], it["bot"]]))
        .collect();
    assert_eq!(rows, json!([["helper", null], ["promoted", "two"], ["slip", "one"]]));
    assert_eq!(hand_in(&slip, "one").is(201)["version"], 2);
}

#[test]
fn neither_an_old_code_nor_a_new_account_undoes_a_ruling() {
    let server = Server::start();
    let staff = open(&server, json!({"team_size": 2}));
    let [moved, _, cheat] = enrol(&server, "login,team\nmoved,Pair\nmate,Pair\ncheat,\n");
    let code = moved.list(&format!("{AT}/teams"))[0]["code"].clone();
    put(&staff, "/members/moved", json!({"team": null})).is(200);
    post(&moved, "/teams/join", json!({"code": code})).is(403);

    hand_in(&cheat, "copy").is(201);
    post(&staff, "/bots/copy/disqualify", json!({})).is(200);
    cheat.delete("/users/cheat").is(204);
    let [again] = enrol(&server, "login\ncheat\n");
    assert_ne!(hand_in(&again, "other").status, 201);
    assert!(get(&staff, "/marks.csv").text().contains("copy,1,disqualified"));
}
