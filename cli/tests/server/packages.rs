//! An organiser's own game on a server.

use std::fs;

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::{Value, json};
use stallmanite_kit::games;
use tempfile::TempDir;

use crate::server::{Answer, Caller, Process, Server, eventually};
use crate::support::{self, Ran, run};

const TAKES_ONE: &str = "def play(view):\n    return 1";
const PNG: &[u8] = include_bytes!("../../../web/tests/viewer/gallery/images/green.png");

struct Stones(TempDir);

impl Stones {
    fn new() -> Stones {
        let folder = tempfile::tempdir().unwrap();
        games::write_new(folder.path(), "stones", stallmanite_kit::Language::Python).unwrap();
        Stones(folder)
    }

    fn edit(&self, file: &str, old: &str, new: &str) -> &Stones {
        let path = self.0.path().join(file);
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.contains(old));
        fs::write(path, text.replacen(old, new, 1)).unwrap();
        self
    }

    fn upload(&self, caller: &Caller) -> Answer {
        let zip =
            Part::bytes(games::read_folder(self.0.path()).unwrap().to_zip()).file_name("a.zip");
        caller
            .request(Method::POST, "/game-packages")
            .multipart(Form::new().part("file", zip))
            .into()
    }
}

fn send(caller: &Caller, route: &str, name: Option<&str>, code: &str) -> Answer {
    let form = Form::new().part("file", Part::text(code.to_owned()).file_name("bot.py"));
    let form = name.into_iter().fold(form, |form, name| form.text("name", name.to_owned()));
    caller.request(Method::POST, &format!("/contests/cup/{route}")).multipart(form).into()
}

fn open(server: &Server, more: Value) -> Value {
    let mut contest = json!({"slug": "cup", "name": "Cup", "game": "stones", "ladder": false});
    contest.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    server.admin().post("/contests", contest).is(201)
}

fn tournament(admin: &Caller) -> Value {
    let request = json!({"format": "round_robin", "seed": 1});
    admin.finished(&admin.post("/contests/cup/tournaments", request).is(202)["id"])
}

#[test]
fn a_mended_game_is_a_new_version_and_old_replays_keep_theirs() {
    let (server, stones) = (Server::start(), Stones::new());
    let (admin, student) = (server.admin(), server.sign_up("jdoe"));
    let first = stones.upload(&admin).is(201);
    assert_eq!([&first["name"], &first["version"]], [&json!("stones"), &json!(1)]);
    assert_eq!(stones.upload(&admin).is(201), first, "a double click");
    open(&server, json!({"settings": {"stones": 30}}));
    send(&student, "bots", Some("one"), TAKES_ONE).is(201);
    let before = tournament(&admin);
    assert_eq!(before["package"], first["sha256"]);

    stones.edit("bots/random.py", "random.randint(1,", "random.randint(1 + 0,");
    let second = stones.edit("game.py", "random(6)", "random(2)").upload(&admin).is(201);
    assert_eq!(
        [&second["version"], &admin.get("/contests/cup").is(200)["package"]["version"]],
        [2, 1]
    );
    student.get("/game-packages/stones/download?version=2").fails(404, "game");
    admin.patch("/contests/cup", json!({"game_version": 3})).fails(422, "no version");
    assert_eq!(
        admin.patch("/contests/cup", json!({"game_version": 2})).is(200)["settings"]["stones"],
        30
    );
    assert_eq!(admin.get("/contests/cup/bots/random").is(200)["version"], 2);
    let after = tournament(&admin);

    let folder = tempfile::tempdir().unwrap();
    for (tournament, package) in [(before, first), (after, second)] {
        let game = &student.list(&format!("/tournaments/{}/games", tournament["id"]))[0];
        assert_eq!(game["package"], package["sha256"]);
        student.page(&format!("/games/{}/frames", game["id"])).is(200);
        fs::write(
            folder.path().join("r"),
            student.get(&format!("/games/{}/replay", game["id"])).body,
        )
        .unwrap();
        let zip =
            student.get(&format!("/game-packages/stones/download?version={}", package["version"]));
        fs::write(folder.path().join("a.zip"), zip.body).unwrap();
        run(folder.path(), ["verify", "r", "--game", "a.zip"]).succeeds();
    }
    let site = zip::ZipArchive::new(std::io::Cursor::new(admin.get("/contests/cup/site.zip").body))
        .unwrap();
    assert_eq!(
        format!("{:?}", site.file_names().collect::<Vec<_>>()).matches("packages/").count(),
        2
    );
}

#[test]
fn a_faulty_game_is_refused_with_its_line_and_is_not_kept() {
    let (server, stones) = (Server::start(), Stones::new());
    let refusal = stones
        .edit("game.py", "self.seat, actions[self.seat]", "self.seat, actions[self.seat] + 0")
        .upload(&server.admin());
    let refusal = refusal.fails(422, "game.py:23: TypeError");
    assert_eq!(
        [&refusal["diagnostics"][0]["file"], &refusal["diagnostics"][0]["line"]],
        [&json!("game.py"), &json!(23)]
    );
    assert!(server.admin().list("/game-packages").is_empty());
    let contest = json!({"slug": "cup", "name": "Cup", "game": "stones"});
    server
        .admin()
        .post("/contests", contest)
        .fails(422, "the games are conveyor, diplomacy, connect-four");
}

#[test]
fn a_fault_that_shows_later_fails_its_match_and_harms_no_bot() {
    let (server, stones) = (Server::start(), Stones::new());
    let (admin, student) = (server.admin(), server.sign_up("jdoe"));
    // The check tries a setting's default and its extremes, and not this value.
    stones
        .edit("game.py", "        self.seat = 0", "        self.seat, self.given = 0, settings")
        .edit(
            "game.py",
            "        if type",
            "        assert getattr(self, 'given', None) != {'stones': 33}\n        if type",
        )
        .upload(&admin)
        .is(201);
    open(&server, json!({"settings": {"stones": 33}}));
    let provokes = "def play(view):\n    return 'sesame'";
    send(&student, "bots", Some("provokes"), provokes).is(201);
    let trial = |bot: &str, status: &str| {
        let trial = || student.get(&format!("/contests/cup/bots/{bot}")).is(200);
        eventually(status, || {
            Some(trial()).filter(|bot| bot["versions"][0]["trial"]["status"] == status)
        })
    };
    let bot = trial("provokes", "failed");
    assert_eq!(
        [&bot["benched"], &bot["versions"][0]["trial"]["lost_turns"]],
        [&json!(false), &Value::Null]
    );
    let failure = admin.get("/queue").is(200).to_string();
    for part in ["no bot is to blame", "game.py:24", "AssertionError", "Seed ", "sesame"] {
        assert!(failure.contains(part), "no {part} in {failure}");
    }

    let id = send(&student, "runs", None, provokes).is(202)["id"].take();
    let run = eventually("the run", || {
        Some(student.get(&format!("/runs/{id}?wait=5")).is(200))
            .filter(|it| it["status"] == "refused")
    });
    assert!(run["refusal"].as_str().unwrap().contains("not your bot's fault"), "{run}");
}

#[test]
fn a_private_contests_game_is_private_and_its_text_stays_text() {
    let (server, stones) = (Server::start(), Stones::new());
    fs::create_dir(stones.0.path().join("images")).unwrap();
    fs::write(stones.0.path().join("images/a.png"), PNG).unwrap();
    stones.edit(
        "rules.md",
        "Take turns",
        "So <script>a</script> [b](javascript:c) ![d](images/a.png) Take turns",
    );
    stones
        .edit("game.toml", "title = \"Stones\"", "title = \"<i>Stones</i>\"")
        .upload(&server.admin())
        .is(201);
    let stranger = server.stranger();
    let paths = [
        "/api/v1/game-packages/stones/download",
        "/api/v1/starters/stones/python",
        "/game-packages/stones/download",
        "/starters/stones/cpp?version=1",
        "/rules/stones",
        "/rules/stones/images/a.png?version=1",
    ];
    let seen =
        || (paths.map(|path| stranger.page(path).status), stranger.list("/game-packages").len());
    assert_eq!(seen(), ([404; 6], 0));
    open(&server, json!({"visibility": "members"}));
    assert_eq!(seen(), ([404; 6], 0));
    server.admin().patch("/contests/cup", json!({"visibility": "public"})).is(200);
    assert_eq!(seen(), ([200; 6], 1));

    let page = stranger.page("/contests/cup/rules").text();
    assert!(page.contains(paths[5]) && page.contains("&lt;script&gt;a"), "{page}");
    assert!(
        !page.contains("javascript:") && !page.contains("<i>") && !page.contains('⟦'),
        "{page}"
    );
    assert_eq!(stranger.page(paths[5]).headers["content-type"], "image/png");
}

#[test]
fn a_worker_and_a_contestant_fetch_the_package_and_a_backup_keeps_it() {
    let database = stallmanite_postgres::TestDatabase::create();
    let url = database.url().to_owned();
    let server = Server::launch(Some(database), |serve| {
        serve.arg("--no-demo").env("STALLMANITE_WORKERS", "0")
    });
    Stones::new().upload(&server.admin()).is(201);
    open(&server, json!({}));
    let _worker = Process::spawn(support::stallmanite().arg("worker").env("DATABASE_URL", &url));

    let (home, token) = (tempfile::tempdir().unwrap(), server.sign_up("jdoe").token.unwrap());
    let contestant = |line: &str| {
        let mut command = support::stallmanite();
        command
            .env("XDG_CONFIG_HOME", home.path())
            .env("STALLMANITE_CACHE_DIR", home.path().join("cache"));
        Ran::from(
            command.env("STALLMANITE_TOKEN", &token).current_dir(home.path()).args(line.split(' ')),
        )
    };
    contestant("new mine --game stones --lang python").fails(2, "there is no game called");
    contestant(&format!("login {}", server.url)).succeeds();
    contestant("new mine --game stones --lang python").succeeds();
    assert_eq!(contestant("play mine house:random --game stones --json").json()["game"], "stones");
    assert_eq!(contestant("submit mine --json").json()["trial"]["status"], "finished");

    let backup = home.path().join("backup");
    Ran::from(support::stallmanite().arg("backup").arg(&backup).env("DATABASE_URL", &url))
        .succeeds();
    let other = stallmanite_postgres::TestDatabase::create();
    Ran::from(support::stallmanite().arg("restore").arg(&backup).env("DATABASE_URL", other.url()))
        .succeeds();
    let restored = Server::launch(Some(other), |serve| serve.arg("--no-demo"));
    assert_eq!(tournament(&restored.admin())["games_done"], 2);
}

#[test]
fn a_run_can_count_its_fuel_by_function() {
    let server = Server::start();
    open(&server, json!({"game": "connect-four"}));
    let student = server.sign_up("jdoe");
    let code =
        "def pick(view):\n    return view['open'][0]\ndef play(view):\n    return pick(view)";
    let run = |profile: &'static str| {
        let form =
            Form::new().part("file", Part::text(code).file_name("bot.py")).text("profile", profile);
        Answer::from(student.request(Method::POST, "/contests/cup/runs").multipart(form))
    };
    run("perhaps").fails(422, "true or false");
    let [plain, profiled] = ["false", "true"].map(|profile| {
        let id = run(profile).is(202)["id"].take();
        eventually("the run", || {
            Some(student.get(&format!("/runs/{id}?wait=5")).is(200))
                .filter(|it| it["game"].is_object())
        })
    });
    assert_eq!(
        [&plain["profile"], &profiled["profile"]["fuel"]],
        [&Value::Null, &profiled["game"]["seats"][0]["fuel"]]
    );
    assert!(profiled["profile"]["functions"].to_string().contains("pick (bot.py:1)"), "{profiled}");
}
