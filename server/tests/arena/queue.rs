//! Workers that stop, crash and lose their database.

use futures_util::future::join_all;
use serde_json::json;
use stallmanite_arena::*;

use crate::support::*;

#[tokio::test]
async fn crashes_and_lost_connections_neither_lose_nor_double_a_game() {
    let world = World::cup(json!({})).await;
    let names = world.enter((0..4).map(restless)).await;
    let new = json!({"format": "round_robin", "bots": names, "seed": 3, "repeats": 150});
    let id = world.start(new.clone()).await;
    let progress = async |past| {
        let done = async || {
            Some(world.competitions.tournament_summary(STRANGER, id).await.ok()?.games_done)
        };
        until(async || done().await.filter(|&done| done > past)).await
    };
    let crashing = world.work(2);
    let done = progress(0).await;
    drop(crashing);
    let _workers = world.work(2);
    progress(done.min(899)).await;
    world.execute(CUT_CONNECTIONS).await;
    let calm = world.start(new).await;

    let disturbed = world.finished(id).await;
    assert_eq!(disturbed.standings, world.finished(calm).await.standings);
    world.rests().await;
    assert_eq!(world.count("SELECT count(*) FROM games").await, 2 * 900 + 4);
    assert_eq!(disturbed.summary.games_done, 900);
}

#[tokio::test]
async fn a_match_played_twice_is_recorded_once() {
    let world = World::cup(json!({})).await;
    world.enter([idle()]).await;
    // Each worker that claims the trial waits for its module, while its lease is made to run out.
    let mut blocker = world.sql.begin().await.unwrap();
    sqlx::query("LOCK chunks").execute(&mut *blocker).await.unwrap();
    let _workers = world.work(1);
    until(async || (world.starts().await == 1).then_some(())).await;
    let _successor = world.work(1);
    world.end_leases().await;
    until(async || (world.starts().await == 2).then_some(())).await;
    drop(blocker);
    world.trial("bot0").await;
    let stored =
        "SELECT log_bytes - (SELECT sum(length(seats)) FROM journals) FROM contest_counters";
    assert_eq!(
        (world.count("SELECT count(*) FROM games").await, world.count(stored).await),
        (1, 0)
    );
}

#[tokio::test]
async fn a_busy_database_is_waited_for_and_an_absent_one_is_not() {
    let world = World::cup(json!({})).await;
    let mut blocker = world.sql.begin().await.unwrap();
    sqlx::query("LOCK server").execute(&mut *blocker).await.unwrap();
    let release = async {
        tokio::time::sleep(std::time::Duration::from_secs(3)).await;
        blocker.rollback().await.unwrap();
    };
    let (pings, ()) = tokio::join!(join_all((0..50).map(|_| world.db.ping())), release);
    assert!(pings.iter().all(Result::is_ok));

    world.allow_connections(false).await;
    world.execute(CUT_CONNECTIONS).await;
    assert_eq!(code(world.people.contest(STRANGER, "cup").await), "unavailable");
    world.allow_connections(true).await;
    until(async || world.people.contest(STRANGER, "cup").await.ok()).await;
}

#[tokio::test]
async fn stopping_hands_back_running_work() {
    let world = World::cup(json!({})).await;
    world.enter([idle()]).await;
    // The worker waits for its module, so the trial is running however fast the machine is.
    let mut blocker = world.sql.begin().await.unwrap();
    sqlx::query("LOCK chunks").execute(&mut *blocker).await.unwrap();
    let workers = world.work(1);
    let queue = async || world.reports.queue(&world.admin).await.unwrap();
    let busy = |queue: &Queue| queue.depths[0].running == 1 && !queue.workers.is_empty();
    assert_eq!(until(async || Some(queue().await).filter(busy)).await.workers[0].threads, 1);
    workers.stop().await;
    let Queue { depths, workers, .. } = queue().await;
    assert_eq!((depths[0].kind, depths[0].queued, workers), (MatchKind::Trial, 1, vec![]));
    assert_eq!(world.count("SELECT count(*) FROM queue WHERE job IS NULL").await, 1);
    assert_eq!(world.count("SELECT sum(attempts) FROM graphile_worker.jobs").await, 0);
}

#[tokio::test]
async fn a_full_disk_refuses_uploads_and_costs_no_match_a_start() {
    let world = World::cup(json!({})).await;
    world.enter([idle()]).await;
    world
        .execute(
            "CREATE SEQUENCE refusals;
             CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS
                 'BEGIN PERFORM nextval(''refusals''); RAISE disk_full; END';
             CREATE TRIGGER full_disk BEFORE INSERT ON games EXECUTE FUNCTION full_disk();
             CREATE TRIGGER full_disk BEFORE INSERT ON activations EXECUTE FUNCTION full_disk()",
        )
        .await;
    assert_eq!(
        refusal(world.send(&world.admin, "other", spin()).await).kind(),
        ErrorKind::Unavailable
    );
    assert_eq!(world.board().await.len(), 1);
    let _workers = world.work(1);
    until(async || (world.count("SELECT last_value FROM refusals").await > 4).then_some(())).await;
    assert_eq!(world.starts().await, 1);
    world.execute("DROP FUNCTION full_disk CASCADE").await;
    world.trial("bot0").await;
    world.send(&world.admin, "other", spin()).await.unwrap();
}

#[tokio::test]
async fn a_subscription_outlasts_its_connection() {
    let world = World::cup(json!({})).await;
    let mut changes = world.people.subscribe(STRANGER);
    world.execute(CUT_CONNECTIONS).await;
    while changes.next().await.unwrap() != Change::Missed {}
    world.db.ping().await.unwrap();
    world.patch(json!({"name": "Final"})).await;
    while changes.next().await.unwrap() != (Change::Contest { contest: "cup".into() }) {}

    let stop = tokio_util::sync::CancellationToken::new();
    stop.cancel();
    world.run(0, stop).await;
    assert_eq!(changes.next().await, None);
}

#[tokio::test]
async fn a_worker_leaves_alone_a_match_whose_versions_it_lacks() {
    let world = World::cup(json!({})).await;
    world.enter([idle(), idle()]).await;
    let foreign = world.start(json!({"format": "round_robin"})).await;
    world.execute("UPDATE tournaments SET engine = engine || '0'").await;
    let own = world.start(json!({"format": "round_robin"})).await;
    let _workers = world.work(1);
    world.finished(own).await;
    assert_eq!(world.competitions.tournament(STRANGER, foreign).await.unwrap().upcoming.len(), 1);
    let untouched = "SELECT count(*) FROM queue JOIN lanes l ON l.id = lane_id WHERE kind = 'tournament' AND job IS NULL";
    assert_eq!(world.count(untouched).await, 1);
}

#[tokio::test]
async fn a_game_that_the_clock_decided_is_flagged_for_admins() {
    let world = World::cup(json!({"settings": {"fuel": 200_000, "backstop_ns": 1}})).await;
    world.enter([sluggish()]).await;
    // No machine is so slow that this one is flagged too.
    world.patch(json!({"settings": {"backstop_ns": 1000}})).await;
    world.send(&world.admin, "quick", idle()).await.unwrap();
    let _workers = world.work(1);
    world.rests().await;
    let trial = world.trial("bot0").await;
    let id = trial.game_id.unwrap();
    assert!(trial.lost_reasons.contains_key("too_slow"));
    assert!(world.matches.game(STRANGER, id).await.unwrap().flagged);
    assert_eq!(world.reports.queue(&world.admin).await.unwrap().flagged_games, [id]);
    assert_eq!(code(world.reports.queue(STRANGER).await), "sign_in_required");
}

#[tokio::test]
async fn what_has_expired_is_cleared_away() {
    let world = World::new().await;
    world.contestant("jdoe").await;
    world
        .execute(
            "UPDATE tokens SET expires_at = now();
             UPDATE attempts SET resets_at = now();
             INSERT INTO workers VALUES (1, 'gone', 1, 0, now(), now() - interval '1 day');
             SELECT graphile_worker.permanently_fail_jobs(ARRAY[id], 'its worker died')
             FROM graphile_worker.add_job('play_lane_v2')",
        )
        .await;
    let left = "SELECT count(*) FROM (SELECT FROM tokens UNION ALL SELECT FROM attempts
                UNION ALL SELECT FROM workers UNION ALL SELECT FROM graphile_worker.jobs) every";
    assert_eq!(world.count(left).await, 4);
    let _upkeep = world.work(0);
    until(async || (world.count(left).await == 0).then_some(())).await;
}

#[tokio::test]
async fn work_restored_without_its_jobs_is_played() {
    let world = World::cup(json!({})).await;
    world.enter([idle(), idle()]).await;
    world.execute("UPDATE queue SET job = 99 WHERE match_id = 1; DELETE FROM graphile_worker._private_jobs").await;
    let _workers = world.work(1);
    world.trial("bot0").await;
    world.trial("bot1").await;
}
