//! Logs, metrics, events and the API's own documentation.

use std::io::{BufRead, BufReader};

use reqwest::Method;
use rustix::process::Signal;
use serde_json::{Value, json};
use stallmanite_postgres::TestDatabase;

use crate::server::{ADMIN_TOKEN, Answer, PASSWORD, Server, eventually};
use crate::{idle_bot, open_cup};

#[test]
fn the_most_talkative_log_has_ids_and_no_secret() {
    let database = TestDatabase::create();
    let url = database.url().replacen('@', ":database-password@", 1);
    let mut server = Server::launch(Some(database), |serve| {
        let serve = serve.args(["--no-demo", "--log-format", "json"]);
        serve.env("RUST_LOG", "debug,stallmanite=trace").env("DATABASE_URL", url)
    });
    open_cup(&server);
    let (admin, jdoe) = (server.admin(), server.sign_up("jdoe"));
    admin.patch("/contests/cup", json!({"join_code": "the-join-code"})).is(200);
    jdoe.post("/contests/cup/join", json!({"code": "the-join-code"})).is(200);
    jdoe.get("/contests?token=in-the-query").is(422);
    jdoe.post("/tokens", json!({"login": "jdoe", "password": "a mistyped one"})).is(401);
    server.with_token("a-stale-token").get("/me").is(401);
    let form = [("login", "jdoe"), ("password", PASSWORD)];
    jdoe.request_at(Method::POST, "/sign-in").form(&form).send().unwrap();
    let import = admin.request(Method::POST, "/users/import").body("login,name\npupil,Pupil");
    let imported = Answer::from(import).is(201);
    let reset = admin.post("/users/pupil/password", json!({})).is(200);
    let upload = jdoe.upload_bytes("cup", "mine", idle_bot("mine"));
    let game = eventually("the trial", || {
        jdoe.get("/contests/cup/bots/mine").is(200)["versions"][0]["trial"]["game_id"].as_i64()
    });
    server.process.stop(Signal::TERM);

    let log = server.process.log();
    for secret in [
        ADMIN_TOKEN,
        PASSWORD,
        &crate::commands::password_in(&server.process.stdout()),
        jdoe.token.as_deref().unwrap(),
        imported["items"][0]["password"].as_str().unwrap(),
        reset["password"].as_str().unwrap(),
        "database-password",
        "the-join-code",
        "in-the-query",
        "a mistyped one",
        "a-stale-token",
    ] {
        assert_eq!(log.lines().find(|line| line.contains(secret)), None, "{secret} is logged");
    }
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let id = upload.headers["x-request-id"].to_str().unwrap();
    assert!(lines.iter().any(|line| line["span"]["id"] == id && line["status"] == 201));
    assert!(lines.iter().any(|line| line["span"]["game_id"] == game), "no line names game {game}");
}

#[test]
fn metrics_count_requests_by_route_and_games() {
    let server = Server::start();
    open_cup(&server);
    let admin = server.admin();
    assert_eq!(admin.page("/healthz").status, 200);
    for slug in ["one", "two"] {
        admin.get(&format!("/contests/{slug}")).is(404);
    }
    admin.upload_bytes("cup", "spin", crate::sandbox_module("spin.wat")).is(201);
    let metrics = eventually("the trial's metrics", || {
        let metrics = admin.page("/metrics").text();
        let names = ["games_total", "lost_turns_total", "queue_depth", "queue_wait_seconds"];
        names.iter().all(|name| metrics.contains(&format!("stallmanite_{name}"))).then_some(metrics)
    });
    let labels = r#"method="GET",route="/api/v1/contests/{slug}""#;
    assert!(metrics.contains(&format!("http_requests_total{{{labels},status=\"404\"}} 2\n")));
    assert!(metrics.contains(&format!("http_request_seconds_bucket{{{labels},le=\"+Inf\"}} 2\n")));
}

#[test]
fn metrics_do_not_count_a_hidden_tournament() {
    let server = Server::start();
    open_cup(&server);
    let admin = server.admin();
    for name in ["one", "two"] {
        admin.upload_bytes("cup", name, crate::idle_bot(name)).is(201);
    }
    let play = |hidden| {
        let request = json!({"format": "round_robin", "hidden": hidden});
        admin.finished(&admin.post("/contests/cup/tournaments", request).is(202)["id"])
    };
    let (_, public) = (play(true), play(false));
    let metrics = server.stranger().page("/metrics").text();
    let games = &public["games_done"];
    for line in [
        format!("games_total{{game=\"conveyor\",kind=\"tournament\"}} {games}\n"),
        "queue_wait_seconds_count{kind=\"tournament\"} 1\n".to_owned(),
    ] {
        assert!(metrics.contains(&line), "no {line} in {metrics}");
    }
}

#[test]
fn a_request_keeps_a_plain_id_and_is_given_one_otherwise() {
    let server = Server::start();
    let id_for = |given: &str| {
        let request = server.stranger().request(Method::GET, "/nowhere");
        Answer::from(request.header("x-request-id", given)).headers["x-request-id"].clone()
    };
    assert_eq!(id_for("from-the-proxy"), "from-the-proxy");
    assert_eq!(id_for("status=200 \"forged\"").len(), 16);
}

#[test]
fn an_event_stream_tells_of_changes_and_does_not_hold_up_a_stop() {
    let mut server = Server::start();
    server.with_token("a-stale-token").get("/events").is(401);
    let stream = server.stranger().request(Method::GET, "/events").send().unwrap();
    let mut lines = BufReader::new(stream).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), r#"data: {"what":"missed"}"#);
    open_cup(&server);
    server.admin().patch("/contests/cup", json!({"name": "Renamed"})).is(200);
    assert!(lines.any(|line| line == r#"data: {"what":"contest","contest":"cup"}"#));
    assert!(server.process.stop(Signal::TERM).success());
    // A stream that was cut, and not ended, would fail to read.
    lines.for_each(drop);
}

#[test]
fn the_api_documentation_comes_from_this_server_alone() {
    let server = Server::start();
    let public = server.stranger();
    let page = public.page("/api/docs");
    assert!(
        page.headers["content-security-policy"].to_str().unwrap().contains("default-src 'self'")
    );
    let page = page.text();
    let files: Vec<_> =
        ["src=\"", "href=\""].iter().flat_map(|key| page.split(key).skip(1)).collect();
    assert!(files.len() > 3, "{page}");
    for file in files.iter().map(|rest| rest.split('"').next().unwrap()) {
        assert_eq!(public.page(&format!("/api/docs/{file}")).status, 200, "{file}");
    }
    assert!(public.page("/api/docs/swagger-initializer.js").text().contains("/api/openapi.json"));
}

#[test]
fn one_address_cannot_take_all_the_event_streams() {
    let server = Server::start();
    let public = server.stranger();
    let open = || public.request(Method::GET, "/events").send().unwrap();
    let mut streams: Vec<_> = (0..200).map(|_| open()).collect();
    assert!(streams.iter().all(|stream| stream.status() == 200));
    assert_eq!(open().status(), 429);
    streams.pop();
    eventually("the closed stream's place", || (open().status() == 200).then_some(()));
}
