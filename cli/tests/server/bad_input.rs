//! Whatever is sent, the answer is the envelope with the cause, and nothing is lost.

use std::io::{Read, Write};
use std::net::TcpStream;

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::json;

use crate::server::{Answer, PASSWORD, Server};
use crate::{idle_bot, open_cup, sandbox_module};

#[test]
fn a_refused_upload_names_its_cause_and_leaves_the_last_good_version() {
    let server = Server::start();
    open_cup(&server);
    let jdoe = server.sign_up("jdoe");
    let good = jdoe.upload_bytes("cup", "Élan 2", idle_bot("good")).is(201);

    for (module, status, cause) in [
        (b"int main() {}".to_vec(), 422, "this is a text file"),
        (Vec::new(), 422, "empty"),
        (sandbox_module("no-entry.wat"), 422, "IaMain"),
        (sandbox_module("unknown-import.wat"), 422, "import"),
        (idle_bot(&"x".repeat(21 << 20)), 422, "MiB"),
        (vec![0; 81 << 20], 413, "80 MiB"),
    ] {
        assert_eq!(
            jdoe.upload_bytes("cup", "Élan 2", module).fails(status, cause)["field"],
            "file"
        );
    }

    let send = |form: Form| jdoe.request(Method::POST, "/contests/cup/bots").multipart(form);
    let named = || Form::new().text("name", "Élan 2");
    let whole = || named().part("file", Part::bytes(idle_bot("next")));
    for (form, status, field) in [
        (named(), 422, "file"),
        (Form::new().part("file", Part::bytes(idle_bot("next"))), 422, "name"),
        (whole().text("colour", "red"), 422, "colour"),
        (whole().text("name", "twice"), 422, "name"),
        (whole().part("source", Part::bytes(vec![b' '; 81 << 20])), 413, "source"),
    ] {
        assert_eq!(Answer::from(send(form)).fails(status, field)["field"], field);
    }
    jdoe.post("/contests/cup/bots", json!({"name": "x"})).fails(422, "multipart/form-data");
    jdoe.upload_bytes("cup", "<b>", idle_bot("next")).fails(422, "name");
    server.sign_up("rival").upload_bytes("cup", "élan 2", idle_bot("next")).fails(409, "someone");

    let bot = jdoe.get("/contests/cup/bots/Élan 2").is(200);
    assert_eq!(bot["versions"].as_array().unwrap().len(), 1);
    assert_eq!((&bot["version"], &bot["versions"][0]["sha256"]), (&json!(1), &good["sha256"]));
}

#[test]
fn every_failure_is_an_envelope_that_names_its_cause() {
    let server = Server::start();
    open_cup(&server);
    let admin = server.admin();
    let huge = format!(r#"{{"name": "{}"}}"#, "x".repeat(3 << 20));
    let deep = format!(r#"{{"settings": {}"#, "[".repeat(10_000));
    for (request, body, status, cause) in [
        ("GET /nowhere", "", 404, "/api/v1/nowhere"),
        ("GET /contests/cup/", "", 404, "/api/docs"),
        ("PUT /contests", "", 405, "PUT"),
        ("GET /games/one", "", 404, "number"),
        ("GET /games/99999999999999999999", "", 404, "number"),
        ("GET /games/-1", "", 404, "game"),
        ("GET /contests/%FF", "", 404, "UTF-8"),
        ("GET /contests/a%00b", "", 404, "contest"),
        ("GET /contests?colour=red", "", 422, "colour"),
        ("GET /contests?limit=many", "", 422, "limit"),
        ("GET /contests?limit=0", "", 422, "limit"),
        ("GET /contests?limit=1&limit=2", "", 422, "limit"),
        ("GET /contests?after=%00", "", 422, "after"),
        ("POST /contests", "{", 422, "not JSON"),
        ("POST /contests", "slug=a&name=b", 422, "not JSON"),
        ("POST /contests", " ", 422, "not JSON"),
        ("POST /contests", "[]", 422, "object"),
        ("POST /contests", "", 422, "slug: is required"),
        ("PATCH /contests/cup", &deep, 422, "not JSON"),
        ("PATCH /contests/cup", &huge, 413, "256 KiB"),
        ("POST /users", &huge, 413, "256 KiB"),
        ("POST /users/import", &huge, 413, "1 MiB"),
        ("PATCH /contests/cup", r#"{"ladder": "yes"}"#, 422, "ladder: "),
        ("PATCH /contests/cup", r#"{"ladder_games": -1}"#, 422, "whole number"),
        ("PATCH /contests/cup", r#"{"deadline": "2030-06-01 18:00"}"#, 422, "RFC 3339"),
        ("PATCH /contests/cup", r#"{"deadline": "2030-13-01T18:00:00Z"}"#, 422, "deadline: "),
        ("PATCH /contests/cup", r#"{"name": "a\u0000b"}"#, 422, "name: "),
        ("PATCH /contests/cup", r#"{"settings": {"fule": 1}}"#, 422, "fule"),
        ("POST /contests/cup/tournaments", r#"{"format": "league"}"#, 422, "format: "),
        ("POST /contests/cup/tournaments", r#"{"format": "swiss"}"#, 422, "bots: "),
        ("POST /contests/cup/tournaments", r#"{"format": "swiss", "bots": [1]}"#, 422, "bots[0]"),
    ] {
        let (method, path) = request.split_once(' ').unwrap();
        println!("{request}");
        let request = admin.request(method.parse().unwrap(), path).body(body.to_owned());
        Answer::from(request).fails(status, cause);
    }
    let wrong_method = Answer::from(admin.request(Method::DELETE, "/contests/cup/bots"));
    let allowed = wrong_method.headers["allow"].to_str().unwrap();
    assert!(allowed.contains("GET") && allowed.contains("POST"), "{allowed}");
    assert_eq!(admin.get("/contests/cup").is(200)["name"], "Cup");
    assert!(admin.list("/tournaments").is_empty());
}

#[test]
fn json_is_read_as_shells_and_editors_write_it() {
    let server = Server::start();
    open_cup(&server);
    let text = "\u{feff}{\r\n  \"name\": \"Coupe d'été\"\r\n}\r\n";
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let patch = |body: Vec<u8>| {
        let request = server.admin().request(Method::PATCH, "/contests/cup").body(body);
        Answer::from(request.header("content-type", "application/x-www-form-urlencoded"))
    };
    for body in [text.into(), utf16] {
        assert_eq!(patch(body).is(200)["name"], "Coupe d'été");
    }
    patch(b"{\"name\": \"\xe9t\xe9\"}".into()).fails(422, "UTF-8");
    assert_eq!(patch(r#"{"ladder_games": 40.0}"#.into()).is(200)["ladder_games"], 40);
    patch(r#"{"ladder_games": 40.5}"#.into()).fails(422, "whole number");
}

/// Many clients send the whole body before they read anything.
#[test]
fn a_client_that_is_still_sending_gets_its_refusal() {
    let server = Server::start();
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let body = vec![b' '; 30 << 20];
    let head = "POST /api/v1/users HTTP/1.1\r\nHost: test\r\nConnection: close\r\nContent-Length";
    write!(stream, "{head}: {}\r\n\r\n", body.len()).unwrap();
    stream.write_all(&body).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 413"), "{answer}");
}

#[test]
fn guessing_is_slowed_by_address_and_only_a_trusted_proxy_may_name_one() {
    for (proxies, from_another_address) in [("0", 429), ("1", 201)] {
        let database = Some(stallmanite_postgres::TestDatabase::create());
        let server = Server::launch(database, |serve| {
            serve.args(["--no-demo", "--trusted-proxies", proxies])
        });
        server.sign_up("jdoe");
        let sign_in = |password: &str, address: &str| {
            let request = server.stranger().request(Method::POST, "/tokens");
            let request = request.json(&json!({"login": "jdoe", "password": password}));
            Answer::from(request.header("x-forwarded-for", address))
        };
        let mut guesses = (0..100).map(|_| sign_in("a wrong guess", "192.0.2.1"));
        let refusal = guesses.find(|answer| answer.status != 401).unwrap();
        refusal.fails(429, "too many wrong passwords");
        assert!(refusal.headers.contains_key("retry-after"));
        sign_in(PASSWORD, "192.0.2.2").is(from_another_address);
    }
}
