//! Workers whose compilers differ.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use stallmanite_postgres::TestDatabase;

use crate::server::{Answer, Caller, Process, Server, eventually};
use crate::sql::Sql;
use crate::support::{Ran, stallmanite};
use crate::{serve, wait_for_check, work, work_with};

const CPP: &str = "#include \"ia_user.h\"\nextern \"C\" void IaMain() { ActionReverse(); }\n";
const NO_CLANG: (&str, &str) = ("WASI_SDK_PATH", "/nowhere");

fn open(server: &Server, game: &str) -> Caller {
    let contest = json!({"slug": "cup", "name": "Cup", "game": game, "ladder": false});
    server.admin().post("/contests", contest).is(201);
    server.sign_up("ann")
}

fn send(caller: &Caller, route: &str, name: &str, bytes: impl Into<Vec<u8>>) -> Answer {
    let form = Form::new().part("file", Part::bytes(bytes.into()).file_name(name.to_owned()));
    let form = if route == "runs" { form } else { form.text("name", "mine") };
    caller.request(Method::POST, &format!("/contests/cup/{route}")).multipart(form).into()
}

fn signal(worker: &Process, signal: Signal) {
    kill_process(Pid::from_raw(worker.id() as i32).unwrap(), signal).unwrap();
}

fn ends(caller: &Caller, path: &str) -> Value {
    eventually("a verdict", || {
        Some(caller.get(path).is(200)).filter(|it| {
            !["checking", "queued", "running"].contains(&it["status"].as_str().unwrap())
        })
    })
}

/// A hand-in and a run that a worker without clang has passed on to `able`, which takes nothing yet.
struct Passed {
    able: Process,
    _lacking: Process,
    ann: Caller,
    paths: [String; 2],
    server: Server,
    database: TestDatabase,
}

impl Passed {
    fn on() -> Self {
        let database = TestDatabase::create();
        let (server, mut sql) = (serve(database.url(), 0), Sql::connect(database.url()));
        let (ann, (able, _)) = (open(&server, "conveyor"), work(database.url()));
        eventually("a worker", || (sql.number("SELECT count(*) FROM workers") == 1).then_some(()));
        signal(&able, Signal::STOP);
        sql.run("UPDATE workers SET seen_at = now() + interval '1 hour'").unwrap();
        let (_lacking, _) = work_with(database.url(), &[NO_CLANG]);

        let paths = [("bots?wait=false", "hand-ins"), ("runs", "runs")].map(|(route, kind)| {
            format!("/{kind}/{}", send(&ann, route, "bot.cpp", CPP).is(202)["id"])
        });
        let addressed =
            "SELECT count(*) FROM graphile_worker.jobs WHERE flags::text LIKE '%worker-%'";
        eventually("both to be passed on", || (sql.number(addressed) == 2).then_some(()));
        Self { able, _lacking, ann, paths, server, database }
    }
}

#[test]
fn a_worker_without_the_compiler_passes_the_work_on_to_one_that_has_it() {
    let passed = Passed::on();
    signal(&passed.able, Signal::CONT);
    assert_eq!(
        passed.paths.each_ref().map(|it| ends(&passed.ann, it)["status"].take()),
        ["accepted", "finished"]
    );
    let finding = wait_for_check(&passed.server.admin(), "compilers", "warning")["finding"].take();
    assert!(finding.as_str().unwrap().contains("passed on"), "{finding}");
}

#[test]
fn work_that_was_passed_on_does_not_wait_for_a_worker_that_has_died() {
    let mut passed = Passed::on();
    passed.able.stop(Signal::KILL);
    let mut sql = Sql::connect(passed.database.url());
    sql.run("DELETE FROM workers WHERE seen_at > now() + interval '1 minute'").unwrap();
    let [hand_in, run] = passed.paths.each_ref().map(|it| ends(&passed.ann, it).to_string());
    assert!(
        hand_in.contains("cannot build `cpp`") && run.contains("run it again"),
        "{hand_in} {run}"
    );
}

/// The user's, or else the one that scripts/setup installs.
fn rustc_for_bots() -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME")
        .map_or_else(|| env::home_dir().unwrap().join(".cache"), Into::into);
    let installed = cache.join("stallmanite/rust-wasm/bin/rustc");
    let own = || Ran::from(Command::new("rustc").arg("--print=sysroot")).succeeds();
    if installed.exists() { installed } else { PathBuf::from(own().trim()).join("bin/rustc") }
}

fn editor_offers(ann: &Caller, language: &str) -> bool {
    let cookie = format!("stallmanite_session={}", ann.token.as_ref().unwrap());
    let page =
        Answer::from(ann.request_at(Method::GET, "/contests/cup/editor").header("cookie", cookie));
    page.text().contains(&format!("value=\"{language}\""))
}

#[test]
fn a_compiler_that_can_build_nothing_is_blamed_itself_and_leaves_the_editor() {
    // A Rust whose linker always fails.
    let top = tempfile::tempdir().unwrap();
    let real = rustc_for_bots();
    let script = |path: &str, text: String| {
        let path = top.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text)
            .and_then(|()| fs::set_permissions(&path, PermissionsExt::from_mode(0o755)))
            .unwrap();
        path
    };
    fs::create_dir(top.path().join("bin"))
        .and_then(|()| fs::copy("/bin/false", top.path().join("bin/rust-lld")))
        .unwrap();
    let rustc = script(
        "rustc",
        format!(
            "#!/bin/sh\n[ \"$*\" != --print=target-libdir ] || exec echo {}/lib\nexec {} \"$@\"\n",
            top.path().display(),
            real.display()
        ),
    );
    let server =
        Server::launch(Some(TestDatabase::create()), |it| it.arg("--no-demo").env("RUSTC", rustc));
    let (ann, bob) = (open(&server, "conveyor"), server.sign_up("bob"));
    assert!(editor_offers(&ann, "rust"));
    let draft = json!({"revision": 0, "files": [{"path": "src/lib.rs", "text": "// mine"}]});
    Answer::from(bob.request(Method::PUT, "/contests/cup/drafts/rust").json(&draft)).is(200);

    send(&ann, "bots", "bot.zip", ann.get("/starters/conveyor/rust").body)
        .fails(422, "cannot build `rust`");
    let warning = wait_for_check(&server.admin(), "compilers", "warning");
    assert!(warning["detail"].as_str().unwrap().contains("cannot build a starter"), "{warning}");
    assert!(
        !editor_offers(&ann, "rust") && editor_offers(&ann, "cpp") && editor_offers(&bob, "rust")
    );
}

#[test]
fn with_prebuilt_crates_a_rust_bot_of_a_package_needs_no_cargo() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("prebuilt");
    Ran::from(stallmanite().arg("prebuild").arg(&folder)).succeeds();
    let server = Server::launch(Some(TestDatabase::create()), |command| {
        let rustc = rustc_for_bots();
        command
            .arg("--no-demo")
            .env("STALLMANITE_PREBUILT", &folder)
            .env("RUSTC", rustc)
            .env("CARGO", "/bin/false")
    });
    let ann = open(&server, "connect-four");
    send(&ann, "bots", "bot.zip", ann.get("/starters/connect-four/rust").body).is(201);
}
