//! An ordinary upload's ladder on one worker, with and without an endless loop uploaded just before.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::server::eventually;
use crate::sql::Sql;
use crate::{contest, cpu_time, house_bot, judge, rest};

const SPIN: &str =
    r#"(module (memory (export "memory") 1) (func (export "IaMain") (loop (br 0))))"#;
const GAMES: i64 = 120;

pub fn measure() -> bool {
    let server = contest(1, json!({}));
    let mut sql = Sql::private(&server);
    let mut times = [[Duration::ZERO; 2]; 2];
    for round in 0..4 {
        let with_spin = round % 2;
        rest(&mut sql);
        let (spinner, name) = (server.sign_up(&format!("spinner{round}")), format!("bot{round}"));
        let pupil = server.sign_up(&name);
        if with_spin == 1 {
            spinner.upload_bytes("cup", "spin", wat::parse_str(SPIN).unwrap()).is(201);
        }
        pupil.upload_bytes("cup", &name, house_bot("big-ones")).is(201);
        let trials =
            "SELECT count(*) FROM queue JOIN lanes l ON l.id = lane_id WHERE kind = 'trial'";
        eventually("the trials", || (sql.number(trials) == 0).then_some(()));
        let (start, before) = (Instant::now(), cpu_time(&server));
        let played = format!(
            "SELECT coalesce(sum(cardinality(game_ids)), 0) FROM bots b JOIN appearances ON bot_id = b.id
             JOIN matches m ON m.id = match_id WHERE name = '{name}' AND kind = 'ladder'"
        );
        eventually("its ladder", || (sql.number(&played) >= GAMES).then_some(()));
        times[with_spin][0] += start.elapsed() / 2;
        times[with_spin][1] += (cpu_time(&server) - before) / 2;
        // Each round has the same field.
        pupil.delete(&format!("/contests/cup/bots/{name}")).is(204);
        if with_spin == 1 {
            spinner.delete("/contests/cup/bots/spin").is(204);
        }
    }
    let mut met = true;
    for (at, clock) in ["by the clock", "of CPU"].into_iter().enumerate() {
        let [without, with] = times.map(|times| times[at]);
        let what = format!("{with:.1?} {clock} after the endless loop, against {without:.1?}");
        met &= judge(&what, with.div_duration_f64(without), 1.5);
    }
    met
}
