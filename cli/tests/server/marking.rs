//! A marking scheme: partial credit, ranks, late work, adjustments, the release and gradebooks' files.

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};
use stallmanite_kit::house;

use crate::class::*;
use crate::class_lists::import;
use crate::idle_bot;
use crate::server::{Answer, Caller, Server};
use crate::sql::Sql;

/// A house bot that beats `idle` on every seed.
fn good(name: &str) -> Vec<u8> {
    house::module("conveyor", name).unwrap().to_vec()
}

fn hand_in(who: &Caller, name: &str, module: Vec<u8>) -> Answer {
    send(who, bot(name, "bot.wasm", module))
}

fn column(staff: &Caller, field: &str) -> Value {
    marks(staff);
    staff.list(&format!("{AT}/marks")).iter().map(|row| row[field].clone()).collect()
}

fn edit(staff: &Caller, id: i64, changes: Value) -> Answer {
    staff.patch(&format!("{AT}/milestones/{id}"), changes)
}

fn hours_from_now(hours: i64) -> String {
    (Utc::now() + TimeDelta::hours(hours)).to_rfc3339()
}

/// On about one random seed in fifty, a good bot loses a game to `idle`.
fn fix_seeds(server: &Server) {
    sql(server).run("UPDATE milestones SET secret_seeds = '{1, 2}'").unwrap();
}

fn sql(server: &Server) -> Sql {
    Sql::connect(server.database.as_ref().unwrap().url())
}

#[test]
fn a_milestone_gives_partial_credit_and_an_edit_plays_only_what_changed() {
    let server = Server::start();
    let staff = open(&server, json!({"settings": {"duration": 150}}));
    let [strong, level, _] = enrol(&server, "login\naa\nbb\ncc\n");
    for (fields, cause) in [
        (json!({"scale": [0.8, 0.2]}), "the lower one first"),
        (json!({"scale": [0, 2]}), "from 0 to 1"),
        (json!({"scale": [0.5]}), "two numbers"),
        (json!({"scale": [0, 1], "pass": 0.5}), "does not go with `scale`"),
        (json!({"places": [1]}), "does not go with `by_rank`"),
        (json!({"name": "Adjustment"}), "already the name of a column"),
    ] {
        let mut new = json!({"name": "Bad", "opponents": ["idle"], "seeds": 1, "marks": 1});
        new.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        post(&staff, "/milestones", new).fails(422, cause);
    }
    add_milestone(&staff, json!({"scale": [0.25, 1]}));
    fix_seeds(&server);
    hand_in(&strong, "strong", good("save-all")).is(201);
    hand_in(&level, "level", idle_bot("")).is(201);
    post(&staff, "/marking", json!({})).is(202);
    assert_eq!(column(&staff, "total"), json!([10.0, 3.33, 0.0]));
    let summary = get(&staff, "/marks-summary").is(200);
    assert_eq!(summary["spread"], json!([0, 0, 0, 1, 0, 0, 0, 0, 0, 1]));
    assert_eq!((&summary["marked"], &summary["not_started"]), (&json!(2), &json!(["cc"])));

    let mut sql = sql(&server);
    let mut played = |changes| {
        let count = "SELECT count(*) FROM matches WHERE kind = 'marking'";
        let before = sql.number(count);
        edit(&staff, 1, changes).is(200);
        (column(&staff, "total"), sql.number(count) - before)
    };
    assert_eq!(played(json!({"marks": 4, "scale": [0, 1]})), (json!([4.0, 2.0, 0.0]), 0));
    assert_eq!(played(json!({"pass": 0.5, "name": "Win"})), (json!([4.0, 0.0, 0.0]), 0));
    assert_eq!(played(json!({"seeds": 3})), (json!([4.0, 0.0, 0.0]), 2));
    assert_eq!(
        played(json!({"seeds": 1, "opponents": ["house:idle"]})),
        (json!([4.0, 0.0, 0.0]), 0)
    );
    assert_eq!(played(json!({"opponents": ["early-chance"]})).1, 2);
    let rulings = get(&staff, "/rulings").text();
    assert!(rulings.contains("seeds: 2 → 3"), "{rulings}");
}

#[test]
fn marks_by_rank_wait_for_their_tournament_and_keep_it_hidden() {
    let server = Server::start();
    let staff = open(&server, json!({"settings": {"duration": 150}}));
    let [first, second, third, _] = enrol(&server, "login\naa\nbb\ncc\ndd\n");
    let by_rank = json!({"name": "Final", "marks": 6, "places": [6, 4, 1]});
    post(&staff, "/milestones", by_rank).is(201);
    edit(&staff, 1, json!({"places": [1, 4]})).fails(422, "the highest first");
    edit(&staff, 1, json!({"tournament": 99})).fails(422, "not a tournament of this contest");
    hand_in(&first, "strong", good("save-all")).is(201);
    hand_in(&second, "lazy", idle_bot("b")).is(201);
    hand_in(&third, "lazier", idle_bot("c")).is(201);
    close(&staff);
    let marking = post(&staff, "/marking", json!({})).is(202);
    assert_eq!(marking["waiting_for_tournaments"], json!(["Final"]));
    post(&staff, "/marking/release", json!({})).fails(409, "marking has not finished");

    let request = json!({"format": "round_robin", "hidden": true, "table_size": 3});
    let id = post(&staff, "/tournaments", request).is(202)["id"].take();
    edit(&staff, 1, json!({"tournament": id})).is(200);
    let totals = column(&staff, "total");
    let lazy = totals[1].as_f64().unwrap() + totals[2].as_f64().unwrap();
    assert_eq!((&totals[0], lazy, &totals[3]), (&json!(6.0), 5.0, &json!(0.0)));
    let own = || get(&first, "/bots/strong/milestones").is(200)["marked"][0].take();
    assert!(own()["rank"].is_null() && own()["marks"].is_null());
    post(&staff, "/marking/release", json!({})).fails(409, "hidden tournament");
    staff.post(&format!("/tournaments/{id}/reveal"), json!({})).is(200);
    assert_eq!(own()["rank"], 1);
    post(&staff, "/bots/strong/disqualify", json!({})).is(200);
    let totals = column(&staff, "total");
    assert_eq!(
        (totals[0].as_f64(), totals[1].as_f64().unwrap() + totals[2].as_f64().unwrap()),
        (Some(0.0), 10.0)
    );

    post(&staff, "/copy", json!({"slug": "next"})).is(201);
    let copied = &staff.list("/contests/next/milestones")[0];
    assert!(copied["by_rank"] == true && copied["tournament"].is_null(), "{copied}");
    staff.delete(&format!("{AT}?confirm=ai")).is(204);
}

#[test]
fn late_work_gets_the_better_mark_and_plays_in_no_tournament() {
    let server = Server::start();
    let staff = open(&server, json!({"settings": {"duration": 150}}));
    let [better, worse, only_late, extended] = enrol(&server, "login\naa\nbb\ncc\ndd\n");
    add_milestone(&staff, json!({"scale": [0, 1]}));
    fix_seeds(&server);
    hand_in(&better, "better", idle_bot("a")).is(201);
    hand_in(&worse, "worse", good("save-all")).is(201);
    sql(&server).run("UPDATE activations SET at = at - interval '3 days'").unwrap();
    staff.patch(AT, json!({"late_penalty": 101})).fails(422, "from 0 to 100");
    staff.patch(AT, json!({"late_until": hours_from_now(1)})).fails(422, "must be after it");
    let hours = json!({"deadline": hours_from_now(-25), "late_until": hours_from_now(1), "late_penalty": 10});
    staff.patch(AT, hours).is(200);
    put(&staff, "/extensions/dd", json!({"deadline": hours_from_now(-1)})).is(200);
    post(&staff, "/marking", json!({})).is(202);

    assert!(browse(&better, "/contests/ai").text().contains("loses 20% of its marks"));
    hand_in(&better, "better", good("big-ones")).is(201);
    hand_in(&worse, "worse", idle_bot("b")).is(201);
    hand_in(&only_late, "tardy", good("save-all")).is(201);
    hand_in(&extended, "excused", good("save-all")).is(201);
    // Neither may make late work count as if it were in time.
    post(&better, "/bots/better/activate", json!({"version": 2})).is(200);
    worse.delete(&format!("{AT}/bots/worse")).fails(403, "deadline passed");
    let late = get(&better, "/bots/better/milestones?late=true").is(200);
    assert_eq!(
        json!([late["version"], late["late_penalty"], late["marked"]]),
        json!([2, 20.0, null])
    );
    assert_eq!(column(&staff, "version"), json!([2, 1, 1, 1]));
    assert_eq!(column(&staff, "late_penalty"), json!([20.0, 0.0, 20.0, 10.0]));
    assert_eq!(column(&staff, "total"), json!([8.0, 10.0, 8.0, 9.0]));
    let mut copies = staff.list(&format!("{AT}/copies"));
    copies.sort_by_key(|it| it["bots"].to_string());
    assert_eq!(
        Value::from_iter(copies.iter().map(|it| it["bots"].clone())),
        json!([
            ["late:better", "house:big-ones"],
            ["worse", "late:tardy", "late:excused", "house:save-all"]
        ])
    );

    let id = &post(&staff, "/tournaments", json!({"format": "round_robin"})).is(202)["id"];
    let standings = staff.finished(id)["standings"].take();
    let entrants = standings.as_array().unwrap().iter().map(|it| json!([it["bot"], it["version"]]));
    assert_eq!(Value::from_iter(entrants), json!([["worse", 1], ["better", 1]]));
    post(&staff, "/publish", json!({})).fails(409, "deadline has not passed");
    post(&staff, "/marking/release", json!({})).fails(409, "still takes work");
    staff.patch(AT, json!({"late_until": Utc::now()})).is(200);
    hand_in(&better, "better", idle_bot("c")).fails(403, "deadline passed");
    assert!(get(&better, "/bots/better/milestones").is(200)["marked"].is_array());
    staff.patch(AT, json!({"late_until": null})).is(200);
    assert_eq!(column(&staff, "total"), json!([5.0, 10.0, 0.0, 0.0]));
}

#[test]
fn a_student_sees_their_own_total_and_its_reasons_once_it_is_released() {
    let server = Server::start();
    let staff = open(&server, json!({"team_size": 2}));
    let [one, mate, copier, extended] = enrol(&server, "login,team\naa,Pair\nbb,Pair\ncc,\ndd,\n");
    server.sign_up("stranger");
    add_milestone(&staff, json!({"min_score": -1000}));
    hand_in(&one, "ours", idle_bot("same")).is(201);
    hand_in(&copier, "theirs", idle_bot("same")).is(201);
    close(&staff);
    put(&staff, "/extensions/dd", json!({"deadline": hours_from_now(1)})).is(200);
    post(&staff, "/marking", json!({})).is(202);
    put(&staff, "/adjustments/stranger", json!({"marks": 1}))
        .fails(404, "no such student in this contest");
    put(&staff, "/adjustments/aa", json!({"marks": 1e9})).fails(422, "1,000,000");
    put(&staff, "/adjustments/aa", json!({"marks": 9})).is(200);
    put(&staff, "/adjustments/aa", json!({"marks": -1.5, "comment": "Missed <b>the</b> oral"}))
        .is(200);
    put(&staff, "/adjustments/cc", json!({"marks": -20})).is(200);
    put(&staff, "/feedback/bb", json!({"text": "A **tidy** bot."})).is(200);
    assert_eq!(column(&staff, "total"), json!([8.5, 10.0, 0.0, 0.0]));
    let table = get(&staff, "/marks.csv").text();
    let at = &column(&staff, "handed_in_at")[0].as_str().unwrap()[..19].to_owned();
    assert!(table.contains(",Goal,total,handed_in_at,late_penalty,adjustment\n"), "{table}");
    assert!(table.contains(&format!("aa,,,,Pair,ours,1,marked,10,8.5,{at}Z,0,-1.5\n")), "{table}");

    let page = |who| browse(who, "/contests/ai/milestones").text();
    get(&one, "/marks/aa").fails(403, "not been released");
    assert!(!page(&one).contains("tidy") && !page(&one).contains("oral"));
    post(&staff, "/marking/release", json!({})).fails(409, "Copying has findings");
    post(&staff, "/marking/release", json!({"copying_seen": true})).is(200);
    let own = get(&one, "/marks/AA").is(200);
    assert_eq!(json!([own["total"], own["marks"], own["resembles"]]), json!([8.5, [10.0], []]));
    assert!(page(&one).contains("8.5 / 10") && page(&one).contains("Missed &#60;b&#62;"));
    assert!(page(&mate).contains("<strong>tidy</strong>") && !page(&mate).contains("oral"));
    get(&mate, "/marks/aa").is(403);
    get(&extended, "/marks/dd").fails(403, "not been released");
    staff.delete(&format!("{AT}/marking/release")).is(200);
    get(&one, "/marks/aa").is(403);
}

#[test]
fn each_gradebook_gets_back_what_its_list_gave_and_no_row_that_it_cannot_match() {
    let server = Server::start();
    let staff = open(&server, json!({"name": "AI, project (2)"}));
    add_milestone(&staff, json!({}));
    post(&server.sign_up("visitor"), "/join", json!({})).is(200);
    get(&staff, "/marks.csv?for=canvas").fails(409, "no student is on a class list");
    let list = "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n\
                \"Doe, J\",501,0024001,21904567,AI 101\nZoé R,502,,Z.R@example.edu,AI 102\n";
    import(&staff, "contest=ai", list).is(201);
    put(&staff, "/adjustments/21904567", json!({"marks": 7.5})).is(200);
    assert_eq!(get(&staff, "/marks-summary").is(200)["not_listed"], json!(["visitor"]));
    for (gradebook, expected) in [
        (
            "canvas",
            "Student,ID,SIS User ID,SIS Login ID,Section,AI project 2\n    Points Possible,,,,,10\n\
             \"Doe, J\",501,0024001,21904567,AI 101,7.5\nZoé R,502,,Z.R@example.edu,AI 102,0\n",
        ),
        ("moodle", "Username,AI project 2\n21904567,7.5\nZ.R@example.edu,0\n"),
        (
            "brightspace",
            "Username,AI project 2 Points Grade,End-of-Line Indicator\n#21904567,7.5,#\n#Z.R@example.edu,0,#\n",
        ),
        (
            "blackboard",
            "\"Username\",\"AI project 2\"\n\"21904567\",\"7.5\"\n\"Z.R@example.edu\",\"0\"\n",
        ),
    ] {
        let path = format!("/marks.csv?for={gradebook}");
        assert_eq!(get(&staff, &path).text(), expected);
        assert_eq!(browse(&staff, &format!("{AT}{path}")).text(), expected);
    }
    get(&staff, "/marks.csv?for=excel").fails(422, "canvas");
}
