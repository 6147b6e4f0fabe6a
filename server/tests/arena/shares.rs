//! One bot's cost is not another's wait.

use serde_json::json;
use stallmanite_arena::*;
use stallmanite_referee::{Registry, Replay};

use crate::support::*;

#[tokio::test]
async fn a_version_that_loses_its_trial_is_benched_until_the_settings_let_it_play() {
    let world = World::cup(json!({"ladder": true, "ladder_games": 6})).await;
    let names = world.enter([thinking(50_000), restless(0), restless(1)]).await;
    let _workers = world.work(2);
    world.rests().await;
    let bot = world.reports.bot(STRANGER, "cup", "bot0").await.unwrap();
    let shown = json!(bot);
    let trial = &shown["versions"][0]["trial"];
    assert_eq!(json!([shown["benched"], shown["versions"][0]["benched"]]), json!([true, true]));
    assert_eq!(json!([trial["stopped_after"], trial["lost_turns"]]), json!([20, 160]));
    let warning = trial["warning"].as_str().unwrap();
    assert!(warning.contains("benched") && warning.contains("stopped early"), "{warning}");
    let seated = "SELECT count(*) FROM matches WHERE kind = 'ladder' AND 1 = ANY(version_ids)";
    assert_eq!(world.count(seated).await, 0);
    let board = world.reports.leaderboard(STRANGER, "cup", &Paging::default()).await.unwrap();
    for row in &board.items {
        assert_eq!((row.benched, row.rating.games == 0), (row.bot == "bot0", row.bot == "bot0"));
    }
    let csv =
        String::from_utf8(world.reports.leaderboard_csv(STRANGER, "cup").await.unwrap()).unwrap();
    assert!(csv.contains(",benched") && csv.matches(",true").count() == 1, "{csv}");

    let id = world.start(json!({"format": "round_robin"})).await;
    assert_eq!(world.finished(id).await.standings.len(), names.len());

    world.patch(json!({"settings": {"fuel": 300_000}})).await;
    world.rests().await;
    assert!(!world.reports.bot(STRANGER, "cup", "bot0").await.unwrap().benched);
    assert!(world.count(seated).await > 0);
}

#[tokio::test]
async fn a_run_whose_first_turns_are_all_lost_stops_early_and_says_so() {
    let world = World::cup(json!({})).await;
    let _workers = world.work(1);
    for (bytes, stopped_after) in [(spin(), Some(20)), (unsteady(), None)] {
        let new = NewRun {
            bot: Upload::Files(vec![NamedFile { name: "bot.wasm".into(), bytes }]),
            opponents: vec![],
            seed: None,
            profile: false,
            replace: false,
        };
        let id = world.matches.start_run(&world.admin, "cup", new).await.unwrap();
        let read =
            async || world.matches.run_by_id(&world.admin, id, Default::default()).await.unwrap();
        let run = until(async || Some(read().await).filter(|run| run.game.is_some())).await;
        assert_eq!((run.stopped_after, &*run.losses[0].reason), (stopped_after, "out_of_fuel"));
    }
}

#[tokio::test]
async fn the_owner_who_has_used_least_goes_first() {
    let world = World::cup(json!({"ladder_games": 60, "house_bots": false})).await;
    world.enter([idle(), idle(), idle()]).await;
    for login in ["heavy", "light"] {
        world.send(&world.contestant(login).await, login, idle()).await.unwrap();
    }
    world.open_ladder_after_trials().await;
    world
        .execute(
            "INSERT INTO lanes (payer, payer_id, kind, contest_id, engine, used)
             SELECT 'entry', entry_id, 'practice', 1, '', 1000 FROM bots WHERE name = 'heavy'",
        )
        .await;
    let upkeep = world.work(0);
    let lanes = "SELECT count(DISTINCT lane_id) FROM queue";
    until(async || (world.count(lanes).await == 3).then_some(())).await;
    upkeep.stop().await;
    world
        .execute(
            "CREATE TABLE heavy AS SELECT match_id FROM queue JOIN lane_states l ON l.id = lane_id
             WHERE recent > 900",
        )
        .await;
    let _workers = world.work(1);
    world.rests().await;
    let overtaken = "SELECT count(*) FROM matches WHERE id NOT IN (TABLE heavy) AND finished_at >
                     (SELECT min(finished_at) FROM matches WHERE id IN (TABLE heavy))";
    assert_eq!(world.count("SELECT count(*) FROM heavy").await, 4);
    assert_eq!(world.count(overtaken).await, 0);
    let charged = "SELECT count(*) FROM lanes WHERE kind = 'ladder' AND used BETWEEN 1e-4 AND 900";
    assert!(world.count(charged).await >= 2);
}

#[tokio::test]
async fn a_tournament_that_began_under_an_earlier_metering_ends_under_it() {
    let world = World::cup(json!({})).await;
    world.enter([idle(), restless(0)]).await;
    let id = world.start(json!({"format": "round_robin"})).await;
    world
        .execute("UPDATE tournaments SET engine = replace(engine, 'metering-3', 'metering-1')")
        .await;
    let _workers = world.work(1);
    world.finished(id).await;
    let game = world.all_games(STRANGER, GamesOf::Tournament(id)).await[0].id;
    let replay =
        Replay::read(&world.matches.replay(STRANGER, game).await.unwrap(), Registry::built_in())
            .unwrap();
    assert_eq!(replay.versions().metering, 1);
}
