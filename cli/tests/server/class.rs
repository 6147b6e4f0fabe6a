//! The contest `ai` and its people, for the tests of a course.

use std::io::{Cursor, Read};

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::{Value, json};

use crate::class_lists::import;
use crate::server::{Answer, Caller, Server, eventually};

pub const AT: &str = "/contests/ai";

/// Short games of conveyor with a distant deadline, unless `fields` say otherwise.
pub fn open(server: &Server, fields: Value) -> Caller {
    let mut contest = json!({"slug": "ai", "name": "AI", "game": "conveyor", "ladder": false,
        "deadline": "2099-01-01T00:00:00Z"});
    if fields["game"].is_null() {
        contest["settings"] = json!({"duration": 40});
    }
    contest.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    server.admin().post("/contests", contest).is(201);
    server.admin()
}

/// Imports a class list into the contest, and signs its pupils in.
pub fn enrol<const N: usize>(server: &Server, list: &str) -> [Caller; N] {
    let class = import(&server.admin(), "contest=ai", list).is(201);
    std::array::from_fn(|row| {
        let account = &class["items"][row];
        let credentials = json!({"login": account["login"], "password": account["password"]});
        server.with_token(
            server.stranger().post("/tokens", credentials).is(201)["token"].as_str().unwrap(),
        )
    })
}

pub fn file(name: &str, bytes: impl Into<Vec<u8>>) -> Part {
    Part::bytes(bytes.into()).file_name(name.to_owned())
}

/// The form that hands in one file for a bot.
pub fn bot(name: &str, file_name: &str, bytes: impl Into<Vec<u8>>) -> Form {
    Form::new().text("name", name.to_owned()).part("file", file(file_name, bytes))
}

pub fn add_milestone(staff: &Caller, fields: Value) {
    let mut milestone = json!({"name": "Goal", "opponents": ["idle"], "seeds": 2, "marks": 10});
    milestone.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    post(staff, "/milestones", milestone).is(201);
}

/// A page, as a browser that is signed in asks for it.
pub fn browse(who: &Caller, path: &str) -> Answer {
    let session = who.token.as_deref().unwrap_or_default();
    who.request_at(Method::GET, path)
        .header("cookie", format!("stallmanite_session={session}"))
        .into()
}

/// Each path and its bytes; nothing if it is not a zip.
pub fn unzip(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Vec::new() };
    let names: Vec<String> = zip.file_names().map(|name| name.unwrap().to_string()).collect();
    let read = |name: String| {
        let mut bytes = Vec::new();
        zip.by_name(&name).unwrap().read_to_end(&mut bytes).unwrap();
        (name, bytes)
    };
    names.into_iter().map(read).collect()
}

pub fn send(who: &Caller, form: Form) -> Answer {
    who.request(Method::POST, &format!("{AT}/bots")).multipart(form).into()
}

pub fn put(who: &Caller, path: &str, body: Value) -> Answer {
    who.request(Method::PUT, &format!("{AT}{path}")).json(&body).into()
}

pub fn post(who: &Caller, path: &str, body: Value) -> Answer {
    who.post(&format!("{AT}{path}"), body)
}

pub fn get(who: &Caller, path: &str) -> Answer {
    who.get(&format!("{AT}{path}"))
}

/// Moves the deadline to the moment of the last hand-in.
pub fn close(staff: &Caller) {
    let last = staff.list(&format!("{AT}/hand-ins"))[0]["received_at"].clone();
    staff.patch(AT, json!({"deadline": last, "reason": "Time is up"})).is(200);
}

/// `marks.csv` as far as its totals, once marking has finished.
pub fn marks(staff: &Caller) -> String {
    eventually("the marks", || {
        (get(staff, "/marking").is(200)["status"] == "finished").then_some(())
    });
    totals(staff)
}

/// The same at once.
pub fn totals(staff: &Caller) -> String {
    let table = get(staff, "/marks.csv").text();
    table.lines().map(|row| row.rsplitn(4, ',').last().unwrap().to_owned() + "\n").collect()
}
