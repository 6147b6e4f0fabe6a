//! What each release left in `fixtures/releases/VERSION` must open in every later one.

use std::fs;
use std::path::{Path, PathBuf};

use reqwest::Method;
use reqwest::blocking::multipart::Form;
use serde_json::{Map, Value, json};
use stallmanite_postgres::TestDatabase;

use crate::server::{Answer, Caller, PASSWORD, Server, eventually};
use crate::sql::Sql;
use crate::support::{self, Ran, fixture, run};
use crate::{cup, on_database, serve};

/// Each game, with the files of its bots and the settings that keep its fixtures small.
const GAMES: [(&str, &[&str], &str); 3] = [
    ("conveyor", &["cpp.wasm", "rust-conveyor.wasm", "py.wasm", "js.wasm"], "duration=60"),
    ("diplomacy", &["rust-diplomacy.wasm"], "last_year=1903"),
    ("connect-four", &["py-four.wasm", "js-four.wasm", "py-numpy.wasm"], "rows=5"),
];
const PACKAGE: &str = "connect-four.zip";

/// The games of a release, with their bots. The first had no scripts and no packages, and the second
/// no numpy.
fn games_of(release: &Path) -> Vec<(&'static str, &'static [&'static str])> {
    let mut games = Vec::from(GAMES.map(|(game, bots, _)| (game, bots)));
    if release.ends_with("0.1.0") {
        games.truncate(2);
        games[0].1 = &games[0].1[..2];
    } else if release.ends_with("0.2.0") {
        games[2].1 = &games[2].1[..2];
    }
    games
}

/// Those in a game's replay. Connect-four has two seats, which go to the newest kinds of bot.
fn seated<'a>(game: &str, bots: &'a [&'a str]) -> &'a [&'a str] {
    if game == "connect-four" { &bots[bots.len() - 2..] } else { bots }
}

/// `verify --json`, given the release's own package.
fn verify(release: &Path, replay: &Path, bots: &[&str]) -> Value {
    let package = ["--game", PACKAGE].into_iter().filter(|_| release.join(PACKAGE).exists());
    let args = ["verify", "--json", replay.to_str().unwrap()].into_iter().chain(package);
    run(release, args.chain(bots.iter().copied())).json()
}

fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(fixture("releases")).unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = folders.filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty());
    folders
}

fn read_json(file: &Path) -> Map<String, Value> {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

/// A later release may add fields, and change nothing.
#[track_caller]
fn assert_keeps(then: &Value, now: &Value, at: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (key, value) in then {
                let kept = now.get(key).unwrap_or_else(|| panic!("{at} has lost {key}"));
                assert_keeps(value, kept, &format!("{at}.{key}"));
            }
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            then.iter().zip(now).for_each(|(then, now)| assert_keeps(then, now, at));
        }
        _ => assert_eq!(now, then, "at {at}"),
    }
}

/// Before 0.3.0, the API ranked a bot with no games as if it had earned its 1500.
fn with_unrated_bots_last(mut answers: Map<String, Value>) -> Map<String, Value> {
    let boards = answers.keys().filter(|path| path.ends_with("/leaderboard"));
    for path in Vec::from_iter(boards.cloned()) {
        let mut rows = answers[&path]["items"].as_array().unwrap().clone();
        let place = |row: &Value| (row["games"] == 0, row["rank"].as_u64());
        rows.sort_by_key(place);
        let (places, last) = (Vec::from_iter(rows.iter().map(place)), rows.len() - 1);
        for (at, row) in rows.iter_mut().enumerate() {
            row["rank"] = json!(1 + places.iter().filter(|&other| *other < places[at]).count());
            if row["games"] == 0 {
                row["close_to_next"] = json!(at < last);
            }
            let page =
                path.replace("leaderboard", &format!("bots/{}", row["bot"].as_str().unwrap()));
            if let Some(bot) = answers.get_mut(&page) {
                bot["rank"] = row["rank"].clone();
            }
        }
        answers[&path]["items"] = rows.into();
    }
    answers
}

/// Before 0.3.0, a script that came as a module was said to have no source.
fn with_scripts_as_source(mut answers: Map<String, Value>) -> Map<String, Value> {
    for (path, bot) in &mut answers {
        if path.contains("/bots/py") || path.contains("/bots/js") {
            bot["versions"][0]["has_source"] = true.into();
        }
    }
    answers
}

#[test]
fn old_replays_verify_and_old_bots_play_the_same_games() {
    for release in releases() {
        let outcomes = read_json(&release.join("outcomes.json"));
        for (game, bots) in games_of(&release) {
            let replay = format!("{game}.replay");
            let proof = verify(&release, replay.as_ref(), seated(game, bots));
            assert_eq!(proof["checked"], "bots");
            assert_keeps(&outcomes[game], &proof["outcome"], &replay);
        }
    }
}

#[test]
fn old_backups_open_whole_and_their_contests_go_on() {
    for release in releases() {
        let database = TestDatabase::create();
        let backup = release.join("server.backup");
        Ran::from(&mut on_database("restore", &backup, database.url())).succeeds();
        let server = serve(database.url(), 1);
        let admin = server.admin();
        let mut answers = read_json(&release.join("answers.json"));
        if release.ends_with("0.1.0") || release.ends_with("0.2.0") {
            answers = with_scripts_as_source(with_unrated_bots_last(answers));
        }
        for (path, answer) in answers {
            assert_keeps(&answer, &admin.get(&path).is(200), &path);
        }
        // The Manage form sends every setting, those added since the release included.
        for (slug, _) in games_of(&release) {
            let path = format!("/contests/{slug}");
            let rated = || (admin.list(&format!("{path}/leaderboard")), admin.get(&path).is(200));
            let (board, contest) = rated();
            admin.patch(&path, json!({"settings": contest["settings"]})).is(200);
            let rulesets = Sql::connect(database.url()).number("SELECT count(*) FROM rulesets");
            assert_eq!((rulesets, rated()), (games_of(&release).len() as i64, (board, contest)));
        }
        if release.join(PACKAGE).exists() {
            let versions = admin.list("/game-packages");
            let mended = stallmanite_kit::games::example("connect-four").unwrap().sha256();
            // The contest stays on the oldest version, which is its own.
            assert_eq!(
                [&versions[0]["sha256"], &versions.last().unwrap()["contests"][0]],
                [&mended.to_string(), "connect-four"]
            );
        }
        server.stranger().post("/tokens", json!({"login": "jdoe", "password": PASSWORD})).is(201);
        let source = admin.get("/contests/conveyor/bots/cpp/versions/1/source");
        assert!(source.text().contains("IaMain"), "{}", source.text());

        let folder = tempfile::tempdir().unwrap();
        for (slug, bots) in games_of(&release) {
            for file in bots {
                let name = file.trim_end_matches(".wasm");
                let module = admin.get(&format!("/contests/{slug}/bots/{name}/versions/1/module"));
                assert!(module.body == fs::read(release.join(file)).unwrap(), "{file}");
            }
            for game in admin.list(&format!("/contests/{slug}/games")) {
                let path = format!("/games/{}", game["id"]);
                fs::write(folder.path().join("replay"), admin.get(&format!("{path}/replay")).body)
                    .unwrap();
                let proof = verify(&release, &folder.path().join("replay"), &[]);
                assert_keeps(&proof["outcome"]["winner"], &game["winner"], &path);
                admin
                    .get(&format!("{path}/logs/{}", game["seats"][0]["seat"].as_str().unwrap()))
                    .is(200);
                admin.page(&path).is(200);
            }
            play_tournament(&server, slug, bots);
        }
    }
}

fn play_tournament(server: &Server, slug: &str, files: &[&str]) -> Value {
    let house = if slug == "connect-four" { "random" } else { "idle" };
    let bots: Vec<_> =
        files.iter().map(|file| file.trim_end_matches(".wasm")).chain([house]).collect();
    let request = json!({"format": "round_robin", "bots": bots, "seed": 1});
    let started = server.admin().post(&format!("/contests/{slug}/tournaments"), request).is(202);
    server.admin().finished(&started["id"])
}

const NUMPY_BOT: &str = "import numpy as np

WORTH = np.loadtxt('worth.txt')

def play(view):
    return max(view['open'], key=lambda x: WORTH[x] - len(view['columns'][x]))
";

/// Marks the class of a contest, and gives the paths that show what came of it.
fn mark(admin: &Caller, contestant: &Caller, contest: &str) -> Vec<String> {
    let put = |caller: &Caller, path: &str, body: Value| {
        Answer::from(caller.request(Method::PUT, &format!("{contest}{path}")).json(&body)).is(200)
    };
    let milestone = json!({"name": "Beat random", "opponents": ["random"], "seeds": 2, "marks": 7.5, "scale": [0, 1]});
    admin.post(&format!("{contest}/milestones"), milestone).is(201);
    admin.post(&format!("{contest}/marking"), json!({})).is(202);
    eventually("the marks", || {
        (admin.get(&format!("{contest}/marking")).is(200)["status"] == "finished").then_some(())
    });
    put(admin, "/adjustments/jdoe", json!({"marks": 0.5, "comment": "Clear code"}));
    put(admin, "/feedback/jdoe", json!({"text": "Très bien"}));
    put(
        contestant,
        "/drafts/python",
        json!({"revision": 0, "files": [{"path": "bot.py", "text": NUMPY_BOT}]}),
    );
    ["/milestones", "/marks", "/bots/py-numpy/versions/1/files"]
        .map(|it| format!("{contest}{it}"))
        .into()
}

#[test]
#[ignore = "scripts/make-fixtures runs it, once for each release"]
fn make_fixtures() {
    let release = fixture("releases").join(env!("CARGO_PKG_VERSION"));
    assert!(
        !release.exists(),
        "{} exists, and a release's fixtures never change",
        release.display()
    );
    fs::create_dir_all(&release).unwrap();
    fs::copy(support::cpp_bot("probe"), release.join("cpp.wasm")).unwrap();

    run(&release, ["game", "pack", "connect-four", "-o", PACKAGE]).succeeds();
    for game in ["conveyor", "diplomacy"] {
        fs::copy(support::rust_bot(game), release.join(format!("rust-{game}.wasm"))).unwrap();
    }
    for language in ["py", "js"] {
        let four =
            support::repository().join(format!("games/connect-four/starters/bot.{language}"));
        for (source, name) in [(fixture(&format!("scripts/probe.{language}")), ""), (four, "-four")]
        {
            run(
                &release,
                ["build", source.to_str().unwrap(), "-o", &format!("{language}{name}.wasm")],
            )
            .succeeds();
        }
    }

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bot.py"), NUMPY_BOT).unwrap();
    fs::write(folder.path().join("worth.txt"), "0 1.5 3 4.5 3 1.5 0\n").unwrap();
    run(&release, ["build", folder.path().to_str().unwrap(), "-o", "py-numpy.wasm"]).succeeds();

    let server = Server::start();
    let (admin, contestant) = (server.admin(), server.sign_up("jdoe"));
    let (mut outcomes, mut paths) = (Map::new(), vec!["/users/jdoe".to_owned()]);
    for (game, bots, setting) in GAMES {
        let replay = format!("{game}.replay");
        let play = [
            "play", "--json", "--seed", "1", "--game", game, "--set", setting, "--replay", &replay,
        ];
        outcomes.insert(game.into(), run(&release, play.iter().chain(seated(game, bots))).json());

        let (key, value) = setting.split_once('=').unwrap();
        let contest = json!({
            "slug": game, "name": format!("Coupe d'été: {game}"), "game": game, "ladder": false,
            "bots_per_user": 4, "settings": {key: value.parse::<u32>().unwrap()},
        });
        admin.post("/contests", contest).is(201);
        let path = format!("/contests/{game}");
        for file in bots {
            let name = file.trim_end_matches(".wasm");
            let mut form = Form::new().text("name", name).file("file", release.join(file)).unwrap();
            if name == "cpp" {
                form = form.file("source", fixture("conveyor/probe.cpp")).unwrap();
            }
            Answer::from(contestant.request(Method::POST, &format!("{path}/bots")).multipart(form))
                .is(201);
            paths.push(format!("{path}/bots/{name}"));
        }
        let tournament = play_tournament(&server, game, bots);
        eventually("the ratings", || {
            (admin.get(&path).is(200)["ranked_games"] == tournament["games_done"]).then_some(())
        });
        paths.push(format!("/tournaments/{}", tournament["id"]));
        paths.extend(["", "/leaderboard", "/games"].map(|rest| format!("{path}{rest}")));
    }
    paths.extend(mark(&admin, &contestant, "/contests/connect-four"));
    cup::wait_for_empty_queue(&admin);

    let answers = paths.into_iter().map(|path| (path.clone(), admin.get(&path).is(200))).collect();
    for (file, json) in [("answers.json", answers), ("outcomes.json", outcomes)] {
        fs::write(release.join(file), format!("{}\n", Value::Object(json))).unwrap();
    }
    let url = server.database.as_ref().unwrap().url();
    Ran::from(&mut on_database("backup", &release.join("server.backup"), url)).succeeds();
}
