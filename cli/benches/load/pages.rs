//! Whether pages slow down as a contest grows tenfold.

use std::time::Instant;

use serde_json::json;

use crate::server::{Server, eventually};
use crate::sql::Sql;
use crate::{contest, percentile, verdict};

const GAMES_PER_BOT: usize = 1000;
const SAMPLES: usize = 200;

const PATHS: [&str; 7] = [
    "/contests/cup",
    "/contests/cup/bots/BOT",
    "/contests/cup/games",
    "/api/v1/contests/cup/leaderboard",
    "/api/v1/contests/cup/bots/BOT",
    "/api/v1/contests/cup/games",
    "/api/v1/contests/cup/bots/BOT/games",
];

/// Copies the tournament's matches COPIES times, with their games, as matches of the ladder.
const COPY: &str = "
    CREATE TEMP TABLE copies AS
    SELECT nextval(pg_get_serial_sequence('matches', 'id')) AS id, m.id AS original,
           ARRAY(SELECT nextval('game_ids') FROM unnest(m.game_ids) WHERE copy > 0) AS game_ids
    FROM generate_series(1, COPIES) copy, matches m WHERE m.kind = 'tournament';
    ANALYZE;
    INSERT INTO matches (id, contest_id, ruleset_id, kind, seed, version_ids, game_ids, result, finished_at)
    OVERRIDING SYSTEM VALUE
    SELECT c.id, contest_id, ruleset_id, 'ladder', seed, version_ids, c.game_ids, result, finished_at
    FROM copies c JOIN matches m ON m.id = original ORDER BY c.id;
    INSERT INTO appearances (bot_id, match_id)
    SELECT bot_id, c.id FROM copies c JOIN appearances ON match_id = original;
    INSERT INTO games (id, match_id, flagged, outcome, replay)
    SELECT new, c.id, flagged, outcome, replay
    FROM copies c JOIN matches m ON m.id = original, unnest(c.game_ids, m.game_ids) AS ids (new, old)
    JOIN games g ON g.id = old;
    UPDATE contest_counters SET refit_asked = refit_asked + 1, refit_after = now()";

pub fn measure(bots: usize) -> bool {
    let sizes = [bots / 10, bots];
    let servers = sizes.map(fill);
    let visitors = servers.each_ref().map(Server::stranger);
    println!("\nMedian of {SAMPLES} requests, in ms, with {} and {bots} bots", sizes[0]);
    let mut all_met = true;
    for path in PATHS {
        let mut times = [vec![], vec![]];
        // In turns, so that a busy moment slows both alike, and on another bot each time.
        for sample in 0..SAMPLES {
            for ((visitor, size), times) in visitors.iter().zip(sizes).zip(&mut times) {
                let path = path.replace("BOT", &format!("bot-{}", sample * 7 % size));
                let started = Instant::now();
                let answer = visitor.page(&path);
                times.push(started.elapsed());
                assert_eq!(answer.status, 200, "{path}");
            }
        }
        let [small, large] = times.map(|mut times| percentile(&mut times, 50));
        let (ratio, met) = (large / small, large <= 2. * small);
        println!("  {path:38} {small:6.2} {large:6.2}  {ratio:.2}x, at most 2x: {}", verdict(met));
        all_met &= met;
    }
    all_met
}

/// Plays a Swiss tournament for real, and copies its games until there are enough.
fn fill(bots: usize) -> Server {
    let server = contest(bots, false);
    let (admin, mut sql) = (server.admin(), Sql::private(&server));
    let wait_for = |what, sql: &mut Sql, pending| {
        eventually(what, || (sql.number(pending) == 0).then_some(()));
    };
    wait_for("the trials", &mut sql, "SELECT count(*) FROM queue");

    let size = "SELECT sum(pg_total_relation_size(name))
                FROM unnest('{matches, appearances, games, journals}'::regclass[]) name";
    let (empty, started) = (sql.number(size), Instant::now());
    admin
        .post("/contests/cup/tournaments", json!({"format": "swiss", "rounds": 7, "seed": 1}))
        .is(202);
    wait_for(
        "the tournament",
        &mut sql,
        "SELECT count(*) FROM tournaments WHERE status = 'running'",
    );
    let played = sql.number("SELECT games_done FROM tournaments");
    let pace = played as f64 / started.elapsed().as_secs_f64();
    let bytes = (sql.number(size) - empty) / played;
    println!(
        "{bots} bots: {played} games played at {pace:.0} a second, {bytes} bytes stored for each"
    );

    let copies = (bots * GAMES_PER_BOT).div_ceil(played as usize) - 1;
    sql.run(&COPY.replace("COPIES", &copies.to_string())).unwrap();
    let started = Instant::now();
    let due = "SELECT count(*) FROM contest_counters WHERE refit_asked > refit_done";
    wait_for("the ratings", &mut sql, due);
    let rated = admin.get("/contests/cup").is(200)["ranked_games"].take();
    assert!(rated.as_u64().unwrap() as usize >= bots * GAMES_PER_BOT);
    println!("{bots} bots: copied to {rated} games, rated in {:.1?}", started.elapsed());
    // What autovacuum would have done in the days that so many games take.
    sql.run("VACUUM ANALYZE").unwrap();
    sql.run("CHECKPOINT").unwrap();
    server
}
