//! A Diplomacy contest on a real server.

use serde_json::json;
use stallmanite_kit::house;

use crate::run;
use crate::server::{Server, eventually};

#[test]
fn uploads_the_ladder_and_tournaments_work_for_diplomacy() {
    let server = Server::start();
    let (admin, ada) = (server.admin(), server.sign_up("ada"));
    let contest = json!({"slug": "europe", "name": "Europe", "game": "diplomacy", "settings": {"last_year": 1904}});
    admin.post("/contests", contest).is(201);
    let module = |game, name| house::module(game, name).unwrap().into_owned();
    ada.upload_bytes("europe", "belts", module("conveyor", "save-all"))
        .fails(422, "this is a conveyor bot");
    ada.upload_bytes("europe", "tsar", module("diplomacy", "russia")).is(201);

    let leaderboard = eventually("the ladder to rate every bot", || {
        let rows = ada.list("/contests/europe/leaderboard");
        (rows.len() == 5 && rows.iter().all(|row| row["games"].as_u64() >= Some(40)))
            .then_some(rows)
    });
    for row in &leaderboard[3..] {
        assert!(row["bot"] == "idle" || row["bot"] == "random", "{leaderboard:?}");
    }

    let started = admin
        .post("/contests/europe/tournaments", json!({"format": "round_robin", "seed": 1}))
        .is(202);
    let id = &admin.finished(&started["id"])["id"];
    let games = ada.list(&format!("/tournaments/{id}/games"));
    assert_eq!(games.len(), 5);
    let (game, folder) = (&games[0], tempfile::tempdir().unwrap());
    std::fs::write(
        folder.path().join("g.replay"),
        ada.get(&format!("/games/{}/replay", game["id"])).body,
    )
    .unwrap();
    run(folder.path(), "verify g.replay house:idle house:random house:russia house:searcher")
        .succeeds();

    // A bot with several seats has a log at each, and at no other.
    for seat in game["seats"].as_array().unwrap() {
        let log =
            ada.get(&format!("/games/{}/logs/{}", game["id"], seat["seat"].as_str().unwrap()));
        assert_eq!(log.status, if seat["bot"] == "tsar" { 200 } else { 403 }, "{seat}");
    }
}
