//! Upload, play, rank, restart.

use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::server::{Caller, Server, eventually};
use crate::{idle_bot, open_cup, sandbox_module, support};

#[test]
fn a_round_robin_is_played_ranked_and_kept_across_a_restart() {
    let modules = [
        ("rusty", fs::read(support::rust_bot("conveyor")).unwrap()),
        ("probe", fs::read(support::cpp_bot("probe")).unwrap()),
        ("spin", sandbox_module("spin.wat")),
    ];
    let mut server = Server::start_private();
    open_cup(&server);
    let mut tokens = Vec::new();
    for (name, module) in &modules {
        let owner = server.sign_up(&format!("{name}-owner"));
        let stored = owner.upload_bytes("cup", name, module.clone()).is(201);
        assert_eq!((&stored["name"], &stored["version"]), (&json!(name), &json!(1)));
        assert_eq!(stored["owner"], format!("{name}-owner"));
        tokens.push(owner.token.unwrap());
    }

    let request = json!({"format": "round_robin", "seed": 7, "repeats": 3});
    let started = server.admin().post("/contests/cup/tournaments", request).is(202);
    let (id, public) = (&started["id"], server.stranger());
    let tournament = public.finished(id);
    let games = public.list(&format!("/tournaments/{id}/games?limit=2"));
    assert!(games.len() > 2, "the list has several pages");
    assert_eq!(started["games_total"], games.len());
    assert_eq!(tournament["games_done"], games.len());
    for seat in games.iter().flat_map(|game| game["seats"].as_array().unwrap()) {
        let ran_out = seat["lost_reasons"]["out_of_fuel"].as_u64().unwrap_or(0);
        assert_eq!(seat["bot"] == "spin", ran_out > 0, "{seat}");
    }

    let board = eventually("the ratings", || {
        let board = public.list("/contests/cup/leaderboard");
        board.iter().all(|row| row["games"] == games.len()).then_some(board)
    });
    assert_eq!(board.len(), 3);
    let page = public.page("/contests/cup").text();
    for row in &board {
        let bot = row["bot"].as_str().unwrap();
        let seats = games.iter().flat_map(|game| game["seats"].as_array().unwrap());
        let scores = seats.filter(|seat| seat["bot"] == bot).map(|seat| number(&seat["score"]));
        let mean = scores.sum::<f64>() / games.len() as f64;
        assert!((number(&row["mean_score"]) - mean).abs() < 0.01, "{row} against {mean}");
        assert!(number(&row["low"]) < number(&row["rating"]));
        assert!(number(&row["rating"]) < number(&row["high"]));
        assert!(page.contains(&format!("{bot}-owner")), "the page shows {bot}");
    }
    assert!(board.is_sorted_by(|a, b| number(&a["rating"]) >= number(&b["rating"])));

    let folder = tempfile::tempdir().unwrap();
    let replay = format!("/games/{}/replay", games[0]["id"]);
    fs::write(folder.path().join("game"), public.get(&replay).body).unwrap();
    let mut verify = vec!["verify".to_owned(), "game".to_owned()];
    for seat in games[0]["seats"].as_array().unwrap() {
        let (name, module) = modules.iter().find(|(name, _)| seat["bot"] == *name).unwrap();
        verify.push(format!("{name}.wasm"));
        fs::write(folder.path().join(format!("{name}.wasm")), module).unwrap();
    }
    support::run(folder.path(), verify).succeeds();

    assert!(server.process.stop(Signal::TERM).success());
    assert!(!server.data_dir().join("postgres/postmaster.pid").exists(), "PostgreSQL has stopped");
    server.restart(Signal::TERM);
    let public = server.stranger();
    assert_eq!(public.finished(id), tournament);
    assert_eq!(public.list(&format!("/tournaments/{id}/games")), games);
    assert_eq!(public.list("/contests/cup/leaderboard"), board);
    assert_eq!(public.get(&replay).body, fs::read(folder.path().join("game")).unwrap());
    for ((name, module), token) in modules.iter().zip(&tokens) {
        let path = format!("/contests/cup/bots/{name}/versions/1/module");
        assert_eq!(&server.with_token(token).get(&path).body, module);
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_repeated_request_starts_one_tournament_and_a_dry_run_none() {
    let server = Server::start();
    open_cup(&server);
    let admin = server.admin();
    for name in ["a", "b"] {
        admin.upload_bytes("cup", name, idle_bot(name)).is(201);
    }
    let dry_run = json!({"format": "round_robin", "dry_run": true});
    let counted = admin.post("/contests/cup/tournaments", dry_run).is(200);
    assert!(admin.list("/tournaments").is_empty());

    let start = |admin: &Caller, key: &str| {
        let request = admin.request(reqwest::Method::POST, "/contests/cup/tournaments");
        let request = request.header("Idempotency-Key", key).body(r#"{"format": "round_robin"}"#);
        crate::server::Answer::from(request).is(202)
    };
    let ids = std::thread::scope(|threads| {
        [(); 4].map(|()| threads.spawn(|| start(&admin, "once"))).map(|each| each.join().unwrap())
    });
    assert!(ids.iter().all(|started| started["id"] == ids[0]["id"]));
    assert_eq!(ids[0]["games_total"], counted["games_total"]);
    assert_eq!(admin.list("/tournaments").len(), 1);
    assert_ne!(start(&admin, "again")["id"], ids[0]["id"]);
}

#[test]
fn the_server_and_the_command_line_play_the_same_tournament() {
    let server = Server::start();
    open_cup(&server);
    let (admin, folder) = (server.admin(), tempfile::tempdir().unwrap());
    let bots = [("a", "idle"), ("b", "save-all"), ("c", "idle"), ("d", "save-all"), ("e", "idle")];
    for (name, house) in bots {
        let module = folder.path().join(format!("{name}.wasm"));
        fs::copy(support::repository().join(format!("bots/wasm/conveyor/{house}.wasm")), &module)
            .unwrap();
        admin.upload("cup", name, &module).is(201);
    }
    let names = bots.map(|(name, _)| name);
    let columns = |rows: &Value, fields: &[&str]| -> Vec<Vec<Value>> {
        let row =
            |row: &Value| fields.iter().map(|&field| row.get(field).unwrap().clone()).collect();
        rows.as_array().unwrap().iter().map(row).collect()
    };
    for format in ["round_robin", "single_elimination", "double_elimination", "swiss", "groups"] {
        let request = json!({"format": format, "seed": 1, "repeats": 2, "bots": names});
        let served =
            admin.finished(&admin.post("/contests/cup/tournaments", request).is(202)["id"]);
        let args =
            format!("tournament --format {format} --seed 1 --repeats 2 --set fuel=200000 --json");
        let local = support::run(folder.path(), args.split(' ').chain(names)).json();
        assert_eq!(served["games_done"], local["games_done"], "{format}");
        for (part, fields) in [
            ("standings", &["rank", "bot", "points", "mean_score", "games"][..]),
            ("matches", &["round", "bots", "advanced"]),
        ] {
            assert_eq!(columns(&served[part], fields), columns(&local[part], fields), "{format}");
        }
    }
}
