//! Uploads that are stored first and checked later.

use std::io::Cursor;

use chrono::Utc;
use serde_json::json;
use stallmanite_arena::*;

use crate::support::*;

/// Stores a hand-in. Nothing checks it until there are workers, or someone waits for it.
async fn store(world: &World, who: &Caller, name: &str, file: Vec<u8>) -> Result<HandIn> {
    world.entries.hand_in(who, "cup", module(name, file, None)).await
}

async fn waiting(world: &World, id: i64) -> Option<i64> {
    world.competitions.tournament_summary(STRANGER, id).await.unwrap().waiting_for_hand_ins
}

#[tokio::test]
async fn the_last_to_arrive_is_active_whichever_is_checked_last() {
    let world = World::cup(json!({})).await;
    let jdoe = world.contestant("jdoe").await;
    let last = world.send(&jdoe, "mine", restless(0)).await.unwrap();
    let slow = store(&world, &jdoe, "mine", restless(1)).await.unwrap();
    // As if another server had received it first, and been slow to store it.
    world.execute("UPDATE hand_ins SET received_at = now() - interval '1 hour'").await;
    assert_eq!(world.entries.accepted(&jdoe, slow.id).await.unwrap().version, Some(2));
    let bot = world.reports.bot(STRANGER, "cup", "mine").await.unwrap();
    assert_eq!((bot.version, bot.counted_version), (last.version, Some(last.version)));

    let overtaken = store(&world, &jdoe, "mine", restless(2)).await.unwrap();
    world
        .entries
        .activate(&jdoe, "cup", "mine", Activation { version: 2, reason: None })
        .await
        .unwrap();
    world.entries.accepted(&jdoe, overtaken.id).await.unwrap();
    assert_eq!(world.board().await[0].version, 2);

    let before_withdrawal = store(&world, &jdoe, "mine", restless(3)).await.unwrap();
    world.entries.withdraw(&jdoe, "cup", "mine").await.unwrap();
    assert_eq!(world.entries.accepted(&jdoe, before_withdrawal.id).await.unwrap().version, Some(4));
    assert_eq!(world.board().await, []);
}

#[tokio::test]
async fn a_first_version_holds_its_name_and_its_place_while_it_is_checked() {
    let world = World::cup(json!({})).await;
    let (jdoe, zoe) = (world.contestant("jdoe").await, world.contestant("zoe").await);
    let first = store(&world, &jdoe, "mine", b"no module".into()).await.unwrap();
    assert_eq!((first.status, first.version), (HandInStatus::Checking, None));
    assert_eq!(code(store(&world, &zoe, "MINE", idle()).await), "name_taken");
    assert_eq!(code(store(&world, &jdoe, "second", idle()).await), "too_many_bots");
    assert_eq!(code(world.entries.hand_in_by_id(&zoe, first.id).await), "owner_only");
    assert_eq!(
        world.entries.hand_ins(&zoe, "cup", true, &Paging::default()).await.unwrap().items,
        []
    );
    assert_eq!(
        world.reports.queue(&world.admin).await.unwrap().hand_ins,
        std::slice::from_ref(&first)
    );

    assert_eq!(code(world.entries.accepted(&jdoe, first.id).await), "bot_refused");
    assert_eq!(
        world.entries.hand_in_file(&world.admin, first.id).await.unwrap().bytes,
        b"no module"
    );
    assert_eq!(code(world.send(&jdoe, "mine", b"nor this".into()).await), "bot_refused");
    assert_eq!(code(world.entries.hand_in_file(&jdoe, first.id).await), "not_found");
    world.send(&zoe, "mine", idle()).await.unwrap();
}

#[tokio::test]
async fn a_tournament_waits_for_what_arrived_before_it_and_no_more() {
    let world = World::cup(json!({})).await;
    let mut pupils = Vec::new();
    for login in ["ann", "bob", "cy", "dee"] {
        pupils.push(world.contestant(login).await);
    }
    world.send(&pupils[0], "old", idle()).await.unwrap();
    store(&world, &pupils[0], "old", restless(0)).await.unwrap();
    store(&world, &pupils[1], "new", restless(1)).await.unwrap();
    store(&world, &pupils[2], "refused", b"no module".into()).await.unwrap();
    let start = |new| world.competitions.start_tournament(&world.admin, "cup", request(new), None);
    let unknown = json!({"format": "round_robin", "bots": ["old", "nobody"]});
    assert_eq!(field(start(unknown).await), "bots");
    let started = start(json!({"format": "round_robin", "table_size": 2})).await.unwrap();
    assert_eq!(started.waiting_for_hand_ins, Some(3));
    let id = started.id.unwrap();
    let doomed = world.start(json!({"format": "round_robin", "bots": ["new", "refused"]})).await;
    store(&world, &pupils[0], "old", restless(2)).await.unwrap();
    store(&world, &pupils[3], "later", idle()).await.unwrap();
    assert_eq!(waiting(&world, id).await, Some(3));
    assert_eq!(world.competitions.tournament(STRANGER, id).await.unwrap().standings, []);

    let _workers = world.work(1);
    let played = world.finished(id).await;
    let mut entrants = Vec::from_iter(played.standings.iter().map(|it| (&*it.bot, it.version)));
    entrants.sort_unstable();
    assert_eq!((entrants, waiting(&world, id).await), (vec![("new", 1), ("old", 2)], None));
    assert_eq!(3 * played.summary.games_total, started.games_total);
    world.reaches(doomed, TournamentStatus::Cancelled).await;
    let cause = world
        .competitions
        .tournament(STRANGER, doomed)
        .await
        .unwrap()
        .summary
        .cancelled_for
        .unwrap();
    assert!(cause.to_string().contains("\"refused\" is not a bot in this contest"), "{cause}");
}

#[tokio::test]
async fn a_final_waits_for_a_server_that_is_still_storing() {
    let world = World::cup(json!({})).await;
    world.enter([idle(), idle()]).await;
    world.execute("INSERT INTO receivers VALUES (7, now(), 'infinity')").await;
    world.patch(json!({"deadline": Utc::now()})).await;
    let id = world.start(json!({"format": "round_robin"})).await;
    let _workers = world.work(1);
    world.rests().await;
    assert_eq!(waiting(&world, id).await, Some(0));
    world.execute("UPDATE receivers SET stored_until = now() WHERE id = 7").await;
    assert_eq!(world.finished(id).await.standings.len(), 2);
}

#[tokio::test]
async fn the_archive_of_sources_waits_for_the_checks() {
    let world = World::cup(json!({})).await;
    for login in ["ann", "bob"] {
        store(&world, &world.contestant(login).await, login, idle()).await.unwrap();
    }
    world.patch(json!({"deadline": Utc::now()})).await;
    assert_eq!(world.entries.unchecked_hand_ins(&world.admin, "cup").await.unwrap(), 2);
    let archive = world.sources(&world.admin).await.unwrap();
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).unwrap();
    for path in ["ann/ann-v1.wasm", "bob/bob-v1.wasm"] {
        archive.by_name(path).unwrap();
    }
}

#[tokio::test]
async fn a_check_that_keeps_failing_holds_the_final_until_an_admin_decides() {
    let world = World::cup(json!({})).await;
    world.enter([idle(), idle()]).await;
    world.execute("ALTER TABLE versions ADD CONSTRAINT fault CHECK (size < 0) NOT VALID").await;
    let (jdoe, zoe) = (world.contestant("jdoe").await, world.contestant("zoe").await);
    let kept = store(&world, &jdoe, "kept", idle()).await.unwrap();
    let dropped = store(&world, &zoe, "dropped", idle()).await.unwrap();
    assert_eq!(code(world.entries.retry_hand_in(&world.admin, kept.id).await), "conflict");
    world.patch(json!({"deadline": Utc::now()})).await;
    let id = world.start(json!({"format": "round_robin"})).await;
    let _workers = world.work(2);
    for hand_in in [&kept, &dropped] {
        assert_eq!(code(world.entries.accepted(&world.admin, hand_in.id).await), "internal");
    }
    let failed = world.reports.queue(&world.admin).await.unwrap().hand_ins;
    assert!(failed[0].error.as_ref().unwrap().contains("fault"), "{failed:?}");
    assert_eq!(world.entries.hand_in_by_id(&jdoe, kept.id).await.unwrap().error, None);
    assert_eq!(code(world.sources(&world.admin).await), "conflict");
    assert_eq!(waiting(&world, id).await, Some(2));

    world.execute("ALTER TABLE versions DROP CONSTRAINT fault").await;
    world.entries.retry_hand_in(&world.admin, kept.id).await.unwrap();
    world.entries.refuse_hand_in(&world.admin, dropped.id).await.unwrap();
    let mut seeding = world.finished(id).await.seeding;
    seeding.sort_unstable();
    assert_eq!(seeding, ["bot0", "bot1", "kept"]);
}

#[tokio::test]
async fn hand_ins_restored_without_their_jobs_are_checked() {
    let world = World::cup(json!({})).await;
    for style in 0..2 {
        store(&world, &world.admin, "mine", restless(style)).await.unwrap();
    }
    world.execute("DELETE FROM graphile_worker._private_jobs").await;
    let _workers = world.work(1);
    until(async || (world.count("SELECT count(*) FROM versions").await == 2).then_some(())).await;
}
