//! The server as its users meet it: the real program, over HTTP, on real PostgreSQL.

#[path = "../support/server.rs"]
mod server;
#[path = "../support/sql.rs"]
mod sql;
#[path = "../support/mod.rs"]
mod support;

mod access;
mod access_pages;
mod bad_input;
mod budgets;
mod class;
mod class_lists;
mod commands;
mod copying;
mod course;
mod data_files;
mod earned;
mod entries;
mod guide;
mod identities;
mod library;
mod main_job;
mod marking;
mod mending;
mod observing;
mod packages;
mod secrets;
mod starters;
mod workshop;

use serde_json::json;

/// Opens the contest `cup`, which plays only what a test asks for.
fn open_cup(server: &server::Server) {
    let contest = json!({
        "slug": "cup", "name": "Cup", "game": "conveyor",
        "house_bots": false, "ladder": false, "settings": {"fuel": 200_000},
    });
    server.admin().post("/contests", contest).is(201);
}

/// A bot that does nothing. Each `mark` gives another module.
fn idle_bot(mark: &str) -> Vec<u8> {
    let text = format!(
        r#"(module (memory (export "memory") 1) (data (i32.const 0) "{mark}") (func (export "IaMain")))"#
    );
    wat::parse_str(text).unwrap()
}

/// A module from the referee's collection of misbehaving ones.
fn sandbox_module(name: &str) -> Vec<u8> {
    let folder = support::repository().join("engine/referee/tests/modules");
    wat::parse_file(folder.join(name)).unwrap()
}
