//! A final, alone and behind one student's challenges with a bot that uses its fuel.

use std::time::{Duration, Instant};

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::json;

use crate::server::{Answer, Caller};
use crate::sql::Sql;
use crate::{contest, judge, lesson, percentile, rest};

const ROUNDS: usize = 5;

fn upload(pupil: &Caller, name: &str, source: String) {
    let form = Form::new()
        .text("name", name.to_owned())
        .part("file", Part::text(source).file_name("bot.py"));
    Answer::from(pupil.request(Method::POST, "/contests/cup/bots").multipart(form)).is(201);
}

pub fn measure() -> bool {
    let server = contest(2, json!({"game": "connect-four", "ladder": false, "bots_per_user": 2}));
    let (admin, pupil, mut sql) = (server.admin(), server.sign_up("pupil"), Sql::private(&server));
    for name in ["one", "two"] {
        upload(&pupil, name, lesson::SEARCHER.replace("PLAYOUTS = ", "PLAYOUTS = 3 * "));
        upload(
            &admin,
            &format!("finalist-{name}"),
            lesson::SEARCHER.replace("PLAYOUTS = ", "PLAYOUTS = 140 + 0 * "),
        );
    }
    let final_ = || {
        let new = json!({"format": "round_robin", "bots": ["finalist-one", "finalist-two"], "repeats": 8, "seed": 1});
        let began = Instant::now();
        admin.finished(&admin.post("/contests/cup/tournaments", new).is(202)["id"]);
        began.elapsed()
    };
    let (mut alone, mut behind): (Vec<Duration>, Vec<Duration>) = Default::default();
    for _ in 0..ROUNDS {
        rest(&mut sql);
        alone.push(final_());
        lesson::flood(&pupil, ["one", "two"], 10);
        behind.push(final_());
        admin.post("/contests/cup/work/cancel", json!({"kind": "challenge"})).is(200);
        std::thread::sleep(Duration::from_secs(1));
    }
    let [alone, behind] = [alone, behind].map(|times| percentile(times, 50));
    judge(
        &format!("a final takes {behind:.1?} behind a flood, against {alone:.1?}"),
        behind.div_duration_f64(alone),
        2.5,
    )
}
