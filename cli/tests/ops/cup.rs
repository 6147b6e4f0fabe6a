//! A small contest, and a tournament in it that can be held in mid-course.

use serde_json::{Value, json};

use crate::server::{Caller, eventually};
use crate::sql::Sql;

const BOTS: [(&str, &str); 5] = [
    ("ann", "save-all"),
    ("bob", "idle"),
    ("cy", "save-all"),
    ("dee", "idle"),
    ("eve", "save-all"),
];

pub fn house_bot(name: &str) -> Vec<u8> {
    stallmanite_kit::house::module("conveyor", name).unwrap().into_owned()
}

/// Opens the contest `cup` with five bots. It plays only their trials until it is asked to.
pub fn open(admin: &Caller) {
    let contest = json!({
        "slug": "cup", "name": "Cup", "game": "conveyor", "house_bots": false, "ladder": false,
    });
    admin.post("/contests", contest).is(201);
    for (name, house) in BOTS {
        admin.upload_bytes("cup", name, house_bot(house)).is(201);
    }
}

pub fn wait_for_empty_queue(admin: &Caller) {
    eventually("an empty queue", || {
        (admin.get("/queue").is(200)["depths"] == json!([])).then_some(())
    });
}

/// Starts the same tournament each time. Its later rounds are paired from its earlier ones.
pub fn start(admin: &Caller) -> Value {
    let request = json!({
        "format": "swiss", "table_size": 2, "rounds": 3, "repeats": 6, "seed": 8,
        "bots": BOTS.map(|(name, _)| name),
    });
    admin.post("/contests/cup/tournaments", request).is(202)["id"].take()
}

/// All that a finished tournament came to, without ids and times.
pub fn results(admin: &Caller, id: &Value) -> Value {
    let pick = |items: &[Value], keys: &[&str]| -> Vec<Value> {
        items.iter().map(|item| keys.iter().map(|&key| item[key].clone()).collect()).collect()
    };
    let tournament = admin.finished(id);
    let games = admin.list(&format!("/tournaments/{id}/games"));
    assert_eq!(tournament["games_done"], games.len());
    assert_eq!(tournament["games_total"], games.len());
    json!({
        "standings": tournament["standings"],
        "matches": pick(tournament["matches"].as_array().unwrap(), &["round", "bots", "results"]),
        "games": pick(&games, &["round", "seed", "winner", "seats"]),
    })
}

/// Checks that a tournament ends by itself, and as the same one does undisturbed.
#[track_caller]
pub fn assert_recovers(admin: &Caller, id: &Value) {
    let disturbed = results(admin, id);
    assert_eq!(disturbed, results(admin, &start(admin)));
}

/// A tournament with some games recorded, and a worker stuck halfway through recording others.
///
/// An open transaction holds the id of one of its games, until this is dropped.
pub struct Held {
    pub id: Value,
    _transaction: Sql,
}

impl Held {
    /// Holds the game that comes after so many others.
    pub fn after(games: u32, admin: &Caller, mut sql: Sql) -> Held {
        wait_for_empty_queue(admin);
        let hold = format!(
            "BEGIN; INSERT INTO games (id, match_id, flagged, outcome, replay)
             SELECT last_value + {games} + 1, 0, false, '', '' FROM game_ids"
        );
        sql.run(&hold).unwrap();
        let id = start(admin);
        let waiting = "SELECT count(*) FROM pg_locks
                       WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))";
        eventually("a worker to reach the game", || {
            assert_eq!(
                admin.get(&format!("/tournaments/{id}/summary")).is(200)["status"],
                "running"
            );
            (sql.number(waiting) > 0).then_some(())
        });
        Held { id, _transaction: sql }
    }

    /// Holds a game of the second round.
    pub fn midway(admin: &Caller, sql: Sql) -> Held {
        let held = Held::after(30, admin, sql);
        assert_ne!(admin.get(&format!("/tournaments/{}", held.id)).is(200)["games_done"], 0);
        held
    }

    pub fn release(self) -> Value {
        self.id
    }
}
