//! Source hand-ins, runs and drafts, over HTTP.

use std::fs;

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::{Value, json};
use stallmanite_postgres::TestDatabase;

use crate::server::{Answer, Caller, Server, eventually};
use crate::{idle_bot, support};

const PYTHON: &str = "def play():\n    print('hello')\n";
const CPP: &str = "#include \"ia_user.h\"\nextern \"C\" void IaMain() { ActionReverse(); }\n";

fn open(server: &Server, more: Value) {
    let mut contest = json!({
        "slug": "cup", "name": "Cup", "game": "conveyor", "ladder": false, "settings": {"duration": 20},
    });
    contest.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    server.admin().post("/contests", contest).is(201);
}

fn form(file: &str, bytes: impl AsRef<[u8]>) -> Form {
    Form::new().part("file", Part::bytes(bytes.as_ref().to_vec()).file_name(file.to_owned()))
}

fn hand_in(caller: &Caller, file: &str, bytes: impl AsRef<[u8]>) -> Answer {
    let form = form(file, bytes).text("name", "mine");
    caller.request(Method::POST, "/contests/cup/bots").multipart(form).into()
}

fn start(caller: &Caller, form: Form) -> Answer {
    caller.request(Method::POST, "/contests/cup/runs").multipart(form).into()
}

fn run(caller: &Caller, form: Form) -> Value {
    let id = start(caller, form).is(202)["id"].take();
    eventually("the run's end", || {
        let run = caller.get(&format!("/runs/{id}?wait=5")).is(200);
        (run["status"] == "finished" || run["status"] == "refused").then_some(run)
    })
}

#[test]
fn source_in_each_language_becomes_a_version_that_keeps_it() {
    let server = Server::start();
    open(&server, json!({}));
    let ann = server.sign_up("ann");
    let starter = |language: &str| ann.get(&format!("/starters/conveyor/{language}")).body;
    let c = "#include \"ia_user.h\"\nvoid IaMain(void) { int *a = malloc(4); free(a); ActionReverse(); }";
    for (version, (file, bytes, language)) in (1..).zip([
        ("bot (1).py", PYTHON.into(), "python"),
        ("my-bot.zip", starter("javascript"), "javascript"),
        ("Zoé.CC", CPP.into(), "cpp"),
        ("bot.c", c.into(), "c"),
        ("my-bot.zip", starter("rust"), "rust"),
    ]) {
        let uploaded = hand_in(&ann, file, &bytes).is(201);
        assert_eq!(
            (&uploaded["version"], &uploaded["language"]),
            (&json!(version), &json!(language))
        );
        let kept = format!("/contests/cup/bots/mine/versions/{version}");
        assert_eq!(ann.get(&format!("{kept}/source")).body, bytes);
        let files = ann.get(&format!("{kept}/files")).is(200);
        assert_eq!(files["files"].as_array().unwrap().len(), 1, "{files}");
        let board = ann.list("/contests/cup/leaderboard");
        assert_eq!(board.iter().find(|row| row["bot"] == "mine").unwrap()["language"], language);
    }
    assert_eq!(hand_in(&ann, "bot.wasm", idle_bot("")).is(201)["language"], "wasm");

    fs::write(server.data_dir().join("secret.h"), "planted_7f3a9c").unwrap();
    let thief = format!("#include \"{}/secret.h\"", server.data_dir().display());
    for (file, source, line, column, cause) in [
        ("bot.cpp", "\nint a = b;", 2, 9, "undeclared identifier"),
        ("bot.cpp", &thief, 1, 10, "Permission denied"),
        ("bot.py", "def play():\n    1 +* 1\n", 2, 8, "SyntaxError"),
        ("bot.py", "print('so far')\n1 / 0\n", 2, 1, "ZeroDivisionError"),
    ] {
        let answer = hand_in(&ann, file, source);
        let error = answer.fails(422, cause);
        let first = &error["diagnostics"][0];
        assert_eq!(error["code"], "bot_refused");
        assert_eq!(
            [&first["file"], &first["line"], &first["column"]],
            [&json!(file), &json!(line), &json!(column)]
        );
        assert_eq!(
            error["output"].as_str().unwrap().starts_with("so far"),
            source.contains("so far")
        );
        assert!(!answer.text().contains("planted"));
    }
    hand_in(&ann, "bot.zip", "PK\x03\x04").fails(422, "the zip cannot be read");
    hand_in(&ann, "bot.py.txt", PYTHON).fails(422, ".txt");
    assert_eq!(ann.get("/contests/cup/bots/mine").is(200)["version"], 6);
}

#[test]
fn a_c_bot_plays_as_the_same_code_does_in_cpp() {
    let server = Server::start();
    open(&server, json!({"settings": {"duration": 60}}));
    let code = "#include \"ia_user.h\"\nvoid IaMain() {\n\
        vector at = PlayerPos(); int seen[2] = {NumPacket(), Score()};\n\
        SaveTab(\"seen\", seen, 2); SaveInt(\"size\", LOCAL_SIZE);\n\
        printf(\"%d %d %d\", RecoverTab(\"seen\")[1], RecoverInt(\"size\"), Loc2Glob(at).x);\n\
        if (NumPacket()) printf(\" %d\", GetPacket(0).pos.y);\n\
        if (RollingFloor(at) == LEFT) ActionReverse(); else ActionMove(Random(4));\n}";
    let ann = server.sign_up("ann");
    let [c, cpp] = ["bot.c", "bot.cpp"].map(|file| {
        let run = run(&ann, form(file, code).text("seed", "3"));
        assert_eq!(run["game"]["seats"][0]["lost_turns"], 0, "{run}");
        ann.get(&format!("/runs/{}/logs/red", run["id"])).is(200)["logs"].take()
    });
    assert_eq!((c.as_array().unwrap().len(), &c), (240, &cpp));
}

#[test]
fn a_contest_takes_only_its_languages_and_perhaps_only_source() {
    let server = Server::start();
    open(&server, json!({"languages": ["python", "wasm"]}));
    let (admin, ann) = (server.admin(), server.sign_up("ann"));
    hand_in(&ann, "bot.cpp", CPP).fails(422, "takes `python`, `wasm`, and this file is `cpp`");
    assert_eq!(run(&ann, form("bot.cpp", CPP))["status"], "refused");
    hand_in(&ann, "bot.wasm", idle_bot("")).is(201);
    admin.patch("/contests/cup", json!({"languages": ["cobol"]})).fails(422, "languages");
    admin.patch("/contests/cup", json!({"languages": []})).fails(422, "languages");
    let contest =
        admin.patch("/contests/cup", json!({"languages": null, "source_only": true})).is(200);
    assert_eq!((&contest["languages"], &contest["source_only"]), (&Value::Null, &json!(true)));
    hand_in(&ann, "bot.wasm", idle_bot("")).fails(422, "source only");
    admin.patch("/contests/cup", json!({"languages": ["wasm"]})).fails(422, "`wasm` alone");

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.cpp"), CPP).unwrap();
    let mut submit = support::stallmanite();
    submit.args(["submit", "mine.cpp", "--no-wait", "--server", &server.url]).current_dir(&folder);
    support::Ran::from(submit.env("STALLMANITE_TOKEN", ann.token.as_ref().unwrap())).succeeds();
    assert_eq!(ann.list("/contests/cup/hand-ins")[0]["language"], "cpp");
}

#[test]
fn without_a_compiler_its_language_is_refused_and_scripts_still_play() {
    let server = Server::launch(Some(TestDatabase::create()), |command| {
        command.arg("--no-demo").env("WASI_SDK_PATH", "/nowhere")
    });
    open(&server, json!({}));
    let ann = server.sign_up("ann");
    let refusal = hand_in(&ann, "bot.cpp", CPP).fails(422, "cannot build `cpp`");
    assert!(!refusal.to_string().contains("/nowhere"));
    hand_in(&ann, "bot.py", PYTHON).is(201);
    let missing = eventually("the worker to say so", || {
        server.admin().get("/queue").is(200)["missing_compilers"].get(0).cloned()
    });
    assert!(missing["advice"].as_str().unwrap().contains("apt install clang"), "{missing}");
}

#[test]
fn a_run_plays_the_game_of_the_command_line_and_changes_nothing() {
    let server = Server::start();
    open(&server, json!({"uploads_per_day": 1}));
    let ann = server.sign_up("ann");
    let before = ann.get("/contests/cup/leaderboard").is(200);
    let draft = || form("bot.py", "def play():\n    print('hello')\n    [][0]\n");
    let played = run(&ann, draft().text("opponents", "Save-All, idle").text("seed", "7"));
    let (id, seats) = (&played["id"], &played["game"]["seats"]);
    assert_eq!(
        [&seats[0]["owner"], &seats[1]["bot"], &seats[2]["bot"]],
        ["ann", "save-all", "idle"]
    );
    let loss = &played["losses"][0];
    assert_eq!([&loss["turns"], &loss["place"]["line"]], [80, 3], "{loss}");
    assert_eq!(ann.get(&format!("/runs/{id}/logs/red")).is(200)["logs"][0]["text"], "hello\n");
    ann.get(&format!("/runs/{id}/logs/{}", seats[1]["seat"].as_str().unwrap())).is(404);

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("run.replay"), ann.get(&format!("/runs/{id}/replay")).body)
        .unwrap();
    fs::write(folder.path().join("bot.py"), "def play():\n    print('hello')\n    [][0]\n")
        .unwrap();
    support::run(folder.path(), ["verify", "run.replay", "bot.py", "house:save-all", "house:idle"])
        .succeeds();

    assert_eq!(run(&ann, draft())["game"]["seats"].as_array().unwrap().len(), 4);
    let refused = run(&ann, form("bot.cpp", "int a = b;"));
    assert_eq!((&refused["game"], &refused["diagnostics"][0]["line"]), (&Value::Null, &json!(1)));
    assert_eq!(
        start(&ann, draft().text("opponents", "nobody")).fails(422, "nobody")["field"],
        "opponents"
    );
    start(&ann, draft().text("opponents", "a,b,c,d")).fails(422, "at most 3");
    start(&ann, draft().text("seed", "-1")).fails(422, "seed");
    assert_eq!(ann.get(&format!("/runs/{id}?wait=31")).fails(422, "at most 30")["field"], "wait");
    assert_eq!(ann.get("/contests/cup/leaderboard").is(200), before);
    assert_eq!(ann.list("/contests/cup/games"), [] as [Value; 0]);

    let is_limited = |_| start(&ann, form("bot.wasm", "")).status == 429;
    eventually("the limit on runs", || (0..61).any(is_limited).then_some(()));
    hand_in(&ann, "bot.py", PYTHON).is(201);
}

#[test]
fn a_draft_is_saved_only_over_the_revision_that_it_builds_on() {
    let server = Server::start();
    open(&server, json!({"deadline": "2001-01-01T00:00:00Z"}));
    let ann = server.sign_up("ann");
    let save = |revision: &Value, path: &str, text: &str| -> Answer {
        let draft = json!({"revision": revision, "files": [{"path": path, "text": text}]});
        ann.request(Method::PUT, "/contests/cup/drafts/python").json(&draft).into()
    };
    let first = save(&json!(0), "bot.py", "a\0é").is(200);
    assert_eq!(ann.get("/contests/cup/drafts/python").is(200), first);
    let statuses: Vec<_> = std::thread::scope(|scope| {
        let rivals =
            [(); 6].map(|()| scope.spawn(|| save(&first["revision"], "bot.py", "b").status));
        rivals.map(|rival| rival.join().unwrap()).into()
    });
    assert_eq!(statuses.iter().filter(|&&status| status != 409).collect::<Vec<_>>(), [&200]);
    save(&json!(0), "../bot.py", "").fails(422, "outside");
    save(&json!(0), "bot.py", &"#".repeat(3 << 20)).fails(422, "2 MiB");
    server.admin().get("/contests/cup/drafts/python").is(404);
}

#[test]
fn the_api_takes_a_session_but_changes_nothing_without_its_token() {
    let server = Server::start();
    let cookie = format!("stallmanite_session={}", server.sign_up("ann").token.unwrap());
    let browser = server.stranger();
    let page: Answer = browser.request_at(Method::GET, "/account").header("Cookie", &cookie).into();
    let page = page.text();
    let token = &page.split_once("name=\"csrf\" value=\"").unwrap().1[..64];
    let send = |method, path, headers: &[(&str, &str)]| -> Answer {
        let request = browser.request(method, path).header("Cookie", &cookie);
        headers.iter().fold(request, |request, &(name, value)| request.header(name, value)).into()
    };
    let (own, foreign) = (("X-CSRF-Token", token), ("Sec-Fetch-Site", "cross-site"));
    assert_eq!(send(Method::GET, "/me", &[]).is(200)["login"], "ann");
    send(Method::GET, "/me", &[foreign]).is(401);
    send(Method::POST, "/me/tokens", &[]).is(401);
    send(Method::POST, "/me/tokens", &[("X-CSRF-Token", "guess")]).fails(403, "X-CSRF-Token");
    send(Method::POST, "/me/tokens", &[own, foreign]).is(403);
    send(Method::POST, "/me/tokens", &[own]).is(201);
    send(Method::GET, "/users", &[own, ("Accept-Language", "fr")]).fails(403, "administrateur");
}

#[test]
fn the_site_serves_the_manual_and_its_own_program() {
    let server = Server::start();
    let visitor = server.stranger();
    assert!(
        visitor.page("/docs/conveyor").text().contains("src=\"/docs/images/conveyor-board.svg\"")
    );
    assert_eq!(
        visitor.page("/docs/images/conveyor-board.svg").headers["content-type"],
        "image/svg+xml"
    );
    assert_eq!(visitor.page("/docs/..%2FREADME").status, 404);
    assert!(
        visitor.page("/download/stallmanite").body
            == fs::read(env!("CARGO_BIN_EXE_stallmanite")).unwrap()
    );
}

#[test]
fn wheels_in_the_data_folder_are_offered_to_pip_and_nothing_else_is() {
    let server = Server::start();
    let (visitor, folder) = (server.stranger(), server.data_dir().join("wheels"));
    assert!(!visitor.page("/").text().contains("pip install"));

    let wheel = "stallmanite-1.0-cp310-abi3-win_amd64.whl";
    fs::create_dir_all(&folder).unwrap();
    for name in [wheel, "notes.txt", "../stallmanite-outside.whl"] {
        fs::write(folder.join(name), name).unwrap();
    }
    let line = format!("--no-index --find-links {}/download/python --trusted-host", server.url);
    assert!(visitor.page("/").text().contains(&line));
    let index = visitor.page("/download/python").text();
    assert_eq!((index.matches("<a ").count(), index.matches(wheel).count()), (1, 2));
    assert_eq!(visitor.page(&format!("/download/python/{wheel}")).text(), wheel);
    for name in ["notes.txt", "..%2Fstallmanite-outside.whl"] {
        assert_eq!(visitor.page(&format!("/download/python/{name}")).status, 404);
    }
}
