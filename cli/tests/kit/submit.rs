//! `login` and `submit`, against a real server.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use stallmanite_kit::{Builder, Source};
use stallmanite_scripts::split_files;

use crate::folder::{Folder, assert_has, new_game};
use crate::server::{PASSWORD, Server};
use crate::support::Ran;

/// Runs a command with this folder's own sign-ins, and `typed` on standard input.
fn run(folder: &Folder, line: &str, typed: &str, token: Option<&str>) -> Ran {
    let mut command = folder.write("typed", typed).command(line);
    command.env("XDG_CONFIG_HOME", folder.path("config"));
    command.envs(token.map(|token| ("STALLMANITE_TOKEN", token)));
    Ran::from(command.stdin(fs::File::open(folder.path("typed")).unwrap()))
}

fn open_contest(server: &Server, slug: &str, game: &str, join_code: Value) {
    let contest = json!({
        "slug": slug, "name": slug, "game": game, "join_code": join_code,
        "house_bots": false, "ladder": false,
    });
    server.admin().post("/contests", contest).is(201);
}

#[test]
fn a_sign_in_is_remembered_privately_with_its_contest() {
    let (server, folder) = (Server::start(), Folder::new());
    server.sign_up("jdoe");
    open_contest(&server, "spring", "conveyor", Value::Null);
    open_contest(&server, "autumn", "conveyor", Value::Null);
    let (url, submit) = (&server.url, || run(folder.module("a.wasm"), "submit a --json", "", None));
    submit().fails(1, "stallmanite login URL");
    run(&folder, &format!("submit a --server {url}"), "", None).fails(1, "not signed in");
    run(&folder, &format!("login {url}"), "jdoe\nnot the password\n", None).fails(1, "--sign-up");
    run(&folder, &format!("login {url}"), "jdoe\n", None).fails(1, "no password");

    let bare = url.trim_start_matches("http://");
    run(&folder, &format!("login {bare}"), &format!("JDoe\r\n{PASSWORD}\r\n"), None).succeeds();
    assert_has(&submit().fails(1, "--contest"), &["spring", "autumn"]);
    run(&folder, &format!("login {url}/contests/autumn --login jdoe"), PASSWORD, None).succeeds();
    let result = submit().json();
    assert_eq!(
        [&result["contest"], &result["owner"], &result["trial"]["status"]],
        ["autumn", "jdoe", "finished"]
    );

    let file = folder.path("config/stallmanite/sign-ins.json");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
    assert!(!fs::read_to_string(file).unwrap().contains(PASSWORD));
}

#[test]
fn refusals_come_with_the_option_that_answers_them() {
    let (server, folder) = (Server::start(), Folder::new());
    let token = server.sign_up("jdoe").token.unwrap();
    let line = |rest: &str| format!("submit --server {} {rest}", server.url);
    let submit = |rest: &str| run(&folder, &line(rest), "", Some(&token));
    folder.module("a.wasm").module("b.wasm");
    submit("a").fails(1, "has no contest yet");
    open_contest(&server, "club", "conveyor", json!("sesame"));
    run(&folder, &line("a"), "", Some("wrong")).fails(1, "STALLMANITE_TOKEN");
    submit("a --contest clbu").fails(1, "the contests are club");
    submit("a").fails(1, "--join CODE");
    assert_has(&submit("a --join sesame --name Zoé --no-wait").succeeds(), &["Zoé, version 1"]);
    submit("b").fails(1, "--name NAME");

    let local = folder.write("b.wasm", "#include \"ia_user.h\"").run("check b").fails(1, "C++");
    submit("b --name Zoé").fails(1, local.trim_start_matches("error: b: "));

    folder.write("c.cpp", "#include \"ia_user.h\"\nvoid IaMain() { GetPacket(99); }");
    let trial = submit("c.cpp --name Zoé").succeeds();
    assert_has(&trial, &["version 2", "1200 (1200 bad_call)", "GetPacket(99) is out", "Warning:"]);
}

#[test]
fn the_contest_is_the_one_for_the_bots_game() {
    let (server, folder) = (Server::start(), Folder::new());
    let token = server.sign_up("jdoe").token;
    run(&folder, &format!("login {}", server.url), "", token.as_deref()).succeeds();
    for game in ["conveyor", "diplomacy"] {
        open_contest(&server, game, game, Value::Null);
    }
    for game in ["conveyor", "diplomacy"] {
        folder.write("a.wasm", fs::read(crate::support::rust_bot(game)).unwrap());
        assert_eq!(run(&folder, "submit a --json --no-wait", "", None).json()["contest"], game);
    }
}

#[test]
fn another_kind_of_server_is_called_that_and_gets_no_password() {
    for (answer, cause) in [
        ("HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<html>", "does not answer as a Stallmanite"),
        ("HTTP/1.1 308 Moved\r\nLocation: /new\r\nContent-Length: 0\r\n\r\n", "on to /new"),
        ("", "no answer from"),
    ] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let login = format!("login {}", listener.local_addr().unwrap());
        let other = std::thread::spawn(move || {
            let (mut stream, mut request) = (listener.accept().unwrap().0, [0; 4096]);
            let length = stream.read(&mut request).unwrap();
            stream.write_all(answer.as_bytes()).unwrap();
            String::from_utf8_lossy(&request[..length]).into_owned()
        });
        run(&Folder::new(), &login, "jdoe\nsecret\n", None).fails(1, cause);
        assert!(other.join().unwrap().starts_with("GET /api/v1/contests "));
    }
}

#[test]
fn source_is_sent_for_the_server_to_build_and_a_module_only_where_it_cannot() {
    let (server, folder) = (Server::start(), Folder::new());
    let (student, url) = (server.sign_up("jdoe"), &server.url);
    open_contest(&server, "club", "conveyor", Value::Null);
    let line = |bot: &str| format!("submit {bot} --name mine --no-wait --server {url}");
    let language = || student.list("/contests/club/hand-ins")[0]["language"].clone();
    let submit = |bot: &str| {
        let ran = run(&folder, &line(bot), "", student.token.as_deref());
        assert_eq!(ran.status, Some(0), "{}", ran.stderr);
        (language(), ran.stderr)
    };
    folder
        .write("a.cpp", "#include \"b.h\"\nvoid IaMain() {}")
        .write("b.h", "#include \"ia_user.h\"");
    assert_eq!(submit("a.cpp"), (json!("cpp"), String::new()));

    // The student needs no compiler.
    let mut bare =
        folder.write("c.cpp", "#include \"ia_user.h\"\nvoid IaMain() { }").command(&line("c.cpp"));
    bare.env("PATH", "")
        .env_remove("WASI_SDK_PATH")
        .env("STALLMANITE_CACHE_DIR", folder.path("cache"));
    Ran::from(bare.env("STALLMANITE_TOKEN", student.token.as_ref().unwrap())).succeeds();
    assert_eq!(language(), "cpp");

    // The server's compiler cannot read a file of this machine.
    folder.write("d.cpp", format!("#define FAR {:?}\n#include FAR", folder.path("c.cpp")));
    let (sent, said) = submit("d.cpp");
    assert_eq!(sent, "wasm");
    assert_has(&said, &["the server cannot build this bot", "d.cpp:2"]);

    server.admin().patch("/contests/club", json!({"languages": ["python", "wasm"]})).is(200);
    let (sent, said) = submit("a.cpp");
    assert_eq!(sent, "wasm");
    assert_has(&said, &["does not take `cpp` source"]);
}

#[test]
fn data_is_sent_with_the_source_and_junk_stays_at_home() {
    let (server, folder) = (Server::start(), Folder::new());
    let student = server.sign_up("jdoe");
    open_contest(&server, "club", "conveyor", Value::Null);
    let code = "#include \"ia_user.h\"\nvoid IaMain() { if (!fopen(\"w.txt\", \"r\")) abort(); }";
    folder.write("a/bot.cpp", code).write("a/w.txt", "1").write("a/.env", "hunter2");
    let line = format!("submit a --json --server {}", server.url);
    let ran = run(&folder, &line, "", student.token.as_deref());
    assert_has(&ran.stderr, &["Data files: w.txt", ".env (hidden)"]);
    assert_eq!(ran.json()["trial"]["status"], "finished");
    let module = student.get("/contests/club/bots/a/versions/1/module").body;
    assert_eq!(split_files(&module).1.unwrap(), [("w.txt".into(), b"1".into())]);
}

#[test]
fn a_bot_that_includes_a_games_library_is_built_for_that_games_contest() {
    let (server, folder) = (Server::start(), new_game("python"));
    let (admin, student, url) = (server.admin().token, server.sign_up("jdoe").token, &server.url);
    folder.write("stones/lib/take.h", "inline int best() { return 1; }");
    run(&folder, &format!("game upload stones --server {url}"), "", admin.as_deref()).succeeds();
    for game in ["conveyor", "stones"] {
        open_contest(&server, game, game, Value::Null);
    }
    let code = "#include \"stallmanite_json.h\"\n#include \"take.h\"\nusing namespace stallmanite;\n\
                Json play(const Json &) { return best(); }";
    let line = format!("submit a.cpp --json --no-wait --server {url}");
    let sent = run(folder.write("a.cpp", code), &line, "", student.as_deref()).json();
    assert_eq!(sent["contest"], "stones");
}

#[test]
fn a_crate_that_no_server_has_is_known_beforehand() {
    let missing = |source: &str| {
        let folder = Folder::new();
        let manifest = "[dependencies]\nstallmanite-sdk = \"*\"\ntiny-rng = \"1\"";
        folder.write("a/Cargo.toml", manifest).write("a/src/lib.rs", source);
        Builder::missing_crate(&Source::find(&folder.path("a")).unwrap().files().unwrap())
    };
    assert_eq!(missing("stallmanite_sdk::bot!(play);"), None);
    assert_eq!(missing("use tiny_rng::Rng; stallmanite_sdk::bot!(play);").unwrap(), "tiny_rng");
}
