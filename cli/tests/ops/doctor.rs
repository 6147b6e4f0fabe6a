//! `stallmanite doctor`, and the same checks for an admin.

use reqwest::Method;
use rustix::process::Signal;
use serde_json::Value;
use stallmanite_postgres::TestDatabase;

use crate::automatic_backups::first_backup;
use crate::server::{Answer, Server};
use crate::support::Ran;
use crate::{checks, in_folder, serve, wait_for_check};

fn verdicts(health: &Value) -> Vec<String> {
    let all = health["checks"].as_array().unwrap().iter();
    all.map(|it| format!("{} {}", it["subject"], it["verdict"]).replace('"', "")).collect()
}

#[test]
fn it_tells_what_the_admin_sees_and_still_works_once_the_server_has_stopped() {
    let mut server = Server::start_private();
    first_backup(&server.data_dir().join("backups"));
    wait_for_check(&server.admin(), "workers", "ok");
    let data_dir = server.data_dir();
    let doctor = || in_folder(&data_dir, &["doctor", "--json"]);
    let found = Ran::from(&mut doctor()).json();
    assert_eq!(verdicts(&found), verdicts(&server.admin().get("/health").is(200)));
    let mut subjects =
        Vec::from_iter(found["checks"].as_array().unwrap().iter().map(|it| &it["subject"]));
    subjects.dedup();
    assert_eq!(
        subjects,
        ["database", "disk", "backups", "certificate", "compilers", "confinement", "workers"]
    );

    server.process.stop(Signal::TERM);
    let found = Ran::from(doctor().env("WASI_SDK_PATH", "/nowhere")).json();
    let [clang, rustc, _] = &checks(&found, "compilers")[..] else { panic!("{found}") };
    assert!(clang["detail"].as_str().unwrap().contains("apt install clang"), "{clang}");
    assert_eq!(rustc["finding"], "Rust bots for the built-in games can be built.");
    assert_eq!(checks(&found, "backups")[0]["verdict"], "ok");
    assert_eq!(checks(&found, "workers")[0]["finding"], "The server is not running.");
}

#[test]
fn it_makes_nothing_in_a_new_folder_and_names_a_database_that_is_away() {
    let top = tempfile::tempdir().unwrap();
    let mut doctor = in_folder(&top.path().join("new"), &["doctor"]);
    assert!(Ran::from(&mut doctor).succeeds().contains("no database yet"));
    assert!(!top.path().join("new").exists());

    let away = format!("postgres://me:secret@localhost/cup?host={}", top.path().display());
    let ran = Ran::from(doctor.env("DATABASE_URL", away));
    assert!(
        ran.stdout.starts_with("failure  database") && !ran.stdout.contains("secret"),
        "{ran:?}"
    );
    ran.fails(1, "have failed: database");
}

#[test]
fn no_worker_and_an_untrusted_proxy_are_noticed() {
    let database = TestDatabase::create();
    let server = serve(database.url(), 0);
    let admin = server.admin();
    wait_for_check(&admin, "workers", "failure");
    assert!(checks(&admin.get("/health").is(200), "proxy").is_empty());

    let forwarded = |server: &Server| {
        let request = server.admin().request(Method::GET, "/health");
        checks(&Answer::from(request.header("x-forwarded-for", "192.0.2.1")).is(200), "proxy")
    };
    assert!(forwarded(&server)[0]["remedy"].as_str().unwrap().contains("--trusted-proxies 1"));
    let boss = format!("stallmanite_session={}", server.sign_up("boss").token.unwrap());
    admin.patch("/users/boss", serde_json::json!({"admin": true})).is(200);
    let page = Answer::from(admin.request_at(Method::GET, "/admin").header("cookie", boss)).text();
    assert!(page.contains("No worker is alive") && page.contains("through a proxy"), "{page}");

    let told = Server::launch(Some(database), |command| command.args(["--trusted-proxies", "1"]));
    assert!(forwarded(&told).is_empty());
}
