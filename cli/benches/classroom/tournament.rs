//! Whether a tournament's pages slow down with its size, and its rounds with their number.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::server::{Server, eventually};
use crate::sql::Sql;
use crate::{contest, cpu_time, house_bot, judge, percentile, rest};

const SAMPLES: usize = 100;

pub fn measure() -> bool {
    let fields = json!({"house_bots": false, "ladder": false, "settings": {"duration": 1}});
    let server = contest(2, fields);
    let names: Vec<_> = (0..300).map(|bot| format!("bot-{bot}")).collect();
    let (admin, visitor) = (server.admin(), server.stranger());
    for name in &names {
        admin.upload_bytes("cup", name, house_bot("idle")).is(201);
    }
    let ids = [30, 300].map(|bots| {
        play(&server, json!({"format": "round_robin", "bots": names[..bots], "games_per_match": 1}))
    });
    rest(&mut Sql::private(&server));

    let mut met = true;
    for (path, most) in [
        ("/tournaments/ID", Some(2.)),
        ("/tournaments/ID/stage", Some(2.)),
        ("/api/v1/tournaments/ID", None),
    ] {
        let mut times = [vec![], vec![]];
        // In turns, so that a busy moment slows both alike.
        for at in (0..SAMPLES).flat_map(|_| 0..2) {
            let started = Instant::now();
            assert_eq!(visitor.page(&path.replace("ID", &ids[at].to_string())).status, 200);
            times[at].push(started.elapsed());
        }
        let [small, large] = times.map(|times| percentile(times, 50));
        let what = format!("{path}: {large:.1?} with 300 bots, against {small:.1?} with 30");
        match most {
            Some(most) => met &= judge(&what, large.div_duration_f64(small), most),
            None => println!("  {what}, for an answer with every match"),
        }
    }

    let [short, long] = [100, 1000].map(|rounds| -> Duration {
        let before = cpu_time(&server);
        play(&server, json!({"format": "swiss", "bots": names[..8], "rounds": rounds}));
        cpu_time(&server) - before
    });
    let what =
        format!("a Swiss of 8 bots: {long:.1?} of CPU for 1,000 rounds, {short:.1?} for 100");
    met & judge(&what, long.div_duration_f64(short), 15.)
}

fn play(server: &Server, request: Value) -> Value {
    let admin = server.admin();
    let id = admin.post("/contests/cup/tournaments", request).is(202)["id"].take();
    let status = || admin.get(&format!("/tournaments/{id}/summary")).is(200)["status"].take();
    eventually("the tournament", || (status() == "finished").then_some(()));
    id
}
