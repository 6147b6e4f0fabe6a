//! Everyone's work is charged to them, and can be seen, paused and cancelled.

use std::time::Duration;

use serde_json::{Value, json};
use stallmanite_arena::*;
use stallmanite_referee::{Registry, Replay};

use crate::support::*;

/// A contest in which a game of [`thinking`] for 100,000,000 would take many minutes.
async fn slow_cup() -> World {
    let world = World::cup(json!({"settings": {"duration": 3600, "fuel": 1_000_000_000u64}})).await;
    world.enter([idle(), idle()]).await;
    world
}

async fn start_run(world: &World, who: &Caller, bytes: Vec<u8>, replace: bool) -> i64 {
    let bot = Upload::Files(vec![NamedFile { name: "bot.wasm".into(), bytes }]);
    let new = NewRun { bot, opponents: vec![], seed: None, profile: false, replace };
    world.matches.start_run(who, "cup", new).await.unwrap()
}

async fn run(world: &World, id: i64, is_ready: impl Fn(&Run) -> bool) -> Run {
    let read = async || world.matches.run_by_id(&world.admin, id, Duration::ZERO).await.unwrap();
    until(async || Some(read().await).filter(&is_ready)).await
}

async fn challenge(world: &World, who: &Caller, bots: &[&str]) -> i64 {
    world.matches.challenge(who, "cup", request(json!({"bots": bots}))).await.unwrap().id
}

async fn reaches(world: &World, id: i64, status: MatchStatus) -> Match {
    until(async || world.matches.match_(STRANGER, id).await.ok().filter(|it| it.status == status))
        .await
}

fn choice(fields: Value) -> WorkChoice {
    request(fields)
}

#[tokio::test]
async fn a_long_run_shows_its_turns_and_a_later_one_replaces_it() {
    let world = slow_cup().await;
    let (ann, bob) = (world.contestant("ann").await, world.contestant("bob").await);
    let _workers = world.work(1);
    let long = start_run(&world, &ann, thinking(10_000_000), false).await;
    let turns = run(&world, long, |run| run.turns_played > 0).await.turns_played;
    run(&world, long, |run| run.turns_played > turns).await;
    let (so_far, is_unfinished) = world.matches.run_so_far(&ann, long).await.unwrap();
    let frames = Replay::read(&so_far, Registry::built_in()).unwrap().frames_so_far().unwrap();
    assert!(is_unfinished && frames.turns() > turns as usize);
    assert_eq!(code(world.matches.run_replay(&ann, long).await), "not_found");

    let behind = start_run(&world, &ann, idle(), false).await;
    let others = start_run(&world, &bob, idle(), true).await;
    run(&world, others, |run| run.status == RunStatus::Finished).await;
    assert_eq!(run(&world, behind, |_| true).await.waiting, Some(Wait::OwnWork));
    assert_eq!(code(world.matches.cancel_run(&bob, long).await), "not_found");

    let mended = start_run(&world, &ann, idle(), true).await;
    run(&world, mended, |run| run.status == RunStatus::Finished).await;
    for id in [long, behind] {
        assert_eq!(run(&world, id, |_| true).await.status, RunStatus::Cancelled);
    }
    assert_eq!(world.matches.cancel_run(&ann, mended).await.unwrap().status, RunStatus::Finished);
    let users = world.reports.workload(&world.admin, "cup").await.unwrap().users;
    let spent = |name| users.iter().find(|user| user.name == name).unwrap().total_seconds;
    assert!(spent("ann") > 0.9, "a cancelled run is charged too: {users:?}");
}

#[tokio::test]
async fn a_flood_of_challenges_holds_up_no_tournament_and_can_be_cancelled() {
    let world = slow_cup().await;
    let (ann, bob) = (world.contestant("ann").await, world.contestant("bob").await);
    world.send(&ann, "slow", thinking(10_000_000)).await.unwrap();
    let anns = |kind| choice(json!({"kind": kind, "login": "ann"}));
    world.competitions.cancel_work(&world.admin, "cup", anns("trial")).await.unwrap();
    let mut flood = Vec::new();
    for _ in 0..10 {
        flood.push(challenge(&world, &ann, &["slow"]).await);
    }
    assert_eq!(reaches(&world, flood[0], MatchStatus::Queued).await.waiting, Some(Wait::NoWorker));
    let _workers = world.work(1);
    reaches(&world, flood[0], MatchStatus::Running).await;
    world
        .finished(world.start(json!({"format": "round_robin", "bots": ["bot0", "bot1"]})).await)
        .await;
    reaches(&world, challenge(&world, &bob, &["bot0"]).await, MatchStatus::Finished).await;
    assert_eq!(reaches(&world, flood[1], MatchStatus::Queued).await.waiting, Some(Wait::OwnWork));

    world.execute("UPDATE lanes SET used = 1000 WHERE kind = 'challenge'").await;
    assert_eq!(
        reaches(&world, flood[0], MatchStatus::Running).await.waiting,
        Some(Wait::OverShare)
    );
    assert_eq!(code(world.matches.cancel_challenge(&bob, flood[0]).await), "admin_only");
    assert_eq!(
        world.matches.cancel_challenge(&ann, flood[0]).await.unwrap().status,
        MatchStatus::Cancelled
    );
    reaches(&world, flood[1], MatchStatus::Running).await;
    world.competitions.cancel_work(&world.admin, "cup", anns("challenge")).await.unwrap();
    reaches(&world, flood[9], MatchStatus::Cancelled).await;
    world.rests().await;
}

#[tokio::test]
async fn paused_work_waits_until_it_is_resumed_even_if_it_had_begun() {
    let world = slow_cup().await;
    let ann = world.contestant("ann").await;
    let _workers = world.work(1);
    world.rests().await;
    let long = start_run(&world, &ann, thinking(10_000_000), false).await;
    run(&world, long, |run| run.status == RunStatus::Running).await;
    let runs = || choice(json!({"kind": "run", "reason": "the final is on"}));
    assert_eq!(code(world.competitions.pause_work(&ann, "cup", runs()).await), "admin_only");
    world.competitions.pause_work(&world.admin, "cup", runs()).await.unwrap();
    assert_eq!(
        run(&world, long, |run| run.status == RunStatus::Queued).await.waiting,
        Some(Wait::Paused)
    );
    let later = start_run(&world, &ann, idle(), true).await;
    reaches(&world, challenge(&world, &ann, &["bot0"]).await, MatchStatus::Finished).await;
    assert_eq!(run(&world, later, |_| true).await.status, RunStatus::Queued);
    let work = world.reports.workload(&world.admin, "cup").await.unwrap().work;
    let listed =
        work.iter().map(|it| json!([it.kind, it.login, it.unfinished, it.paused, it.seconds_left]));
    assert_eq!(
        Value::from_iter(listed),
        json!([["run", null, 0, true, null], ["run", "ann", 1, true, null]])
    );

    let anns = choice(json!({"kind": "run", "login": "ann"}));
    assert_eq!(code(world.competitions.resume_work(&world.admin, "cup", anns).await), "conflict");
    world.competitions.resume_work(&world.admin, "cup", runs()).await.unwrap();
    run(&world, later, |run| run.status == RunStatus::Finished).await;
    for (fields, at_fault) in [
        (json!({"kind": "tournament"}), "tournament_id"),
        (json!({"kind": "ladder", "login": "ann"}), "login"),
        (json!({"kind": "run", "tournament_id": 1}), "tournament_id"),
    ] {
        assert_eq!(
            field(world.competitions.pause_work(&world.admin, "cup", choice(fields)).await),
            at_fault
        );
    }
}

#[tokio::test]
async fn staff_see_when_a_tournament_will_be_done() {
    let world = World::cup(json!({})).await;
    world.enter((0..3).map(restless)).await;
    let _workers = world.work(1);
    world.rests().await;
    let id = world.start(json!({"format": "round_robin", "repeats": 20_000})).await;
    let estimated = async || {
        let work = world.reports.workload(&world.admin, "cup").await.unwrap().work.pop()?;
        work.seconds_left.is_some_and(|left| left > 0.).then_some(work)
    };
    let first = until(estimated).await;
    assert_eq!((first.kind, first.tournament_id), (MatchKind::Tournament, Some(id)));
    until(async || estimated().await.filter(|now| now.games_left < first.games_left)).await;
    let it = choice(json!({"kind": "tournament", "tournament_id": id}));
    world.competitions.cancel_work(&world.admin, "cup", it).await.unwrap();
    world.reaches(id, TournamentStatus::Cancelled).await;
}

#[tokio::test]
async fn a_new_version_has_its_first_games_before_anyones_later_ones() {
    let world = World::cup(json!({"ladder_games": 2000})).await;
    for login in ["ann", "bob", "cat"] {
        world.send(&world.contestant(login).await, login, idle()).await.unwrap();
    }
    let (dan, ladder) = (world.contestant("dan").await, || choice(json!({"kind": "ladder"})));
    world.open_ladder_after_trials().await;
    let workers = world.work(1);
    until(async || {
        (world.count("SELECT count(*) FROM lanes WHERE is_late").await == 3).then_some(())
    })
    .await;
    world.competitions.pause_work(&world.admin, "cup", ladder()).await.unwrap();
    world.send(&dan, "dan", idle()).await.unwrap();
    let waiting = "SELECT count(DISTINCT lane_id) FROM queue JOIN matches m ON m.id = match_id WHERE kind = 'ladder' AND job IS NULL";
    until(async || (world.count(waiting).await == 4).then_some(())).await;
    workers.stop().await;
    world.execute("UPDATE lanes SET used = 100 WHERE kind = 'ladder' AND NOT is_late; CREATE TABLE before AS SELECT match_id FROM queue").await;
    world.competitions.resume_work(&world.admin, "cup", ladder()).await.unwrap();
    let _workers = world.work(1);
    let first = "SELECT count(*) FROM (SELECT * FROM matches WHERE id IN (TABLE before) AND finished_at IS NOT NULL ORDER BY finished_at LIMIT 1) first";
    until(async || (world.count(first).await == 1).then_some(())).await;
    let is_dans = "SELECT count(*) FROM (SELECT * FROM matches WHERE id IN (TABLE before) ORDER BY finished_at LIMIT 1) first WHERE 4 = ANY(version_ids)";
    assert_eq!(world.count(is_dans).await, 1);
}

#[tokio::test]
async fn what_is_made_from_a_replay_is_made_once_even_if_it_fails() {
    let world = World::cup(json!({})).await;
    let made = std::sync::Arc::new(std::sync::atomic::AtomicUsize::new(0));
    let ask = |file: u8| {
        let made = made.clone();
        world.matches.made_from(STRANGER, "test", vec![file], move |_| {
            made.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            Ok(if file == 0 { Err(Default::default()) } else { Ok(vec![vec![file]]) })
        })
    };
    let answers = futures_util::future::join_all((0..30).map(|viewer| ask(viewer % 3))).await;
    assert_eq!(answers.into_iter().filter(|answer| answer.as_ref().unwrap().is_ok()).count(), 20);
    assert_eq!(made.load(std::sync::atomic::Ordering::Relaxed), 3);
}

#[tokio::test]
async fn a_stranger_who_has_used_the_share_waits_and_an_account_does_not() {
    let world = World::with(|options| options.limits.rereading_seconds = 0).await;
    let costly = |_| {
        let began = std::time::Instant::now();
        while began.elapsed() < Duration::from_secs(2) {}
        Ok(Ok(vec![]))
    };
    let ask = async |who, file| {
        world.matches.made_from(who, "test", vec![file], |_| Ok(Ok(vec![]))).await
    };
    world.matches.made_from(STRANGER, "test", vec![0], costly).await.unwrap().unwrap();
    assert_eq!(code(ask(STRANGER, 1).await), "too_many_requests");
    assert!(ask(STRANGER, 0).await.is_ok(), "what is made costs nothing");
    assert!(ask(&world.admin, 1).await.is_ok());
}

#[tokio::test]
async fn large_drafts_are_saved_only_so_fast() {
    let world = World::cup(json!({})).await;
    let (ann, mut revision) = (world.contestant("ann").await, 0);
    let save = async |revision: i64, bytes| {
        let changes =
            json!({"revision": revision, "files": [{"path": "bot.py", "text": "#".repeat(bytes)}]});
        world.entries.save_draft(&ann, "cup", "python", request(changes)).await
    };
    for _ in 0..5 {
        revision = save(revision, 2_000_000).await.unwrap().revision;
    }
    assert_eq!(code(save(revision, 2_000_000).await), "too_many_requests");
    save(revision, 20_000).await.unwrap();
}

#[tokio::test]
async fn a_tournament_keeps_the_standings_that_it_ended_with() {
    let world = World::cup(json!({})).await;
    world.enter((0..3).map(restless)).await;
    let _workers = world.work(1);
    let id = world.start(json!({"format": "round_robin"})).await;
    let ended = world.finished(id).await.standings;
    until(async || (world.count("SELECT count(*) FROM standings").await == 1).then_some(())).await;
    world.execute("UPDATE matches SET result = NULL WHERE tournament_id IS NOT NULL").await;
    let read_anew = world.another().await.competitions.tournament(&world.admin, id).await.unwrap();
    assert_eq!(read_anew.standings, ended);
}
