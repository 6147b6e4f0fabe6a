//! Faults that other contest and bracket systems have had.

use std::collections::HashSet;

use serde_json::json;
use stallmanite_arena::*;
use stallmanite_referee::{Registry, Replay};

use crate::support::*;

#[tokio::test]
async fn a_bye_in_the_lower_bracket_keeps_no_one_waiting() {
    let world = World::cup(json!({})).await;
    let names = world.enter((0..7).map(restless)).await;
    let _workers = world.work(2);
    let id = world.start(json!({"format": "double_elimination", "bots": names, "seed": 1})).await;
    let tournament = world.finished(id).await;
    assert!(tournament.byes.iter().any(|bye| bye.stage == Stage::Lower));
    assert_eq!(tournament.seeding, names);
    for line in &tournament.standings {
        let lost = tournament.matches.iter().filter(|each| each.bots[1] == line.bot).count();
        assert_eq!(lost == 2, line.rank > 1, "{line:?} lost {lost}");
    }
}

#[tokio::test]
async fn a_drawn_final_has_a_winner_and_the_reset_final_is_played() {
    let world = World::cup(json!({})).await;
    world.enter([idle(), idle()]).await;
    let _workers = world.work(1);
    let mut finals_played = HashSet::new();
    for seed in 0..5 {
        let id = world.start(json!({"format": "double_elimination", "seed": seed})).await;
        let Tournament { matches, standings, .. } = world.finished(id).await;
        assert!(matches.iter().all(|each| each.decided_by_lot && each.match_ids.len() == 4));
        let reset = matches[1].advanced != matches[0].advanced;
        assert_eq!(matches.len(), if reset { 3 } else { 2 });
        assert_eq!(matches[matches.len() - 1].advanced, [standings[0].bot.clone()]);
        assert_eq!((standings[0].rank, standings[1].rank), (1, 2));
        finals_played.insert(reset);
    }
    assert_eq!(finals_played.len(), 2, "these seeds should draw both endings");
}

#[tokio::test]
async fn tied_bots_share_a_rank() {
    let world = World::cup(json!({})).await;
    world.enter([idle(), idle()]).await;
    let _workers = world.work(1);
    let id = world.start(json!({"format": "round_robin", "repeats": 3})).await;
    assert_eq!(
        Vec::from_iter(world.finished(id).await.standings.iter().map(|line| line.rank)),
        [1, 1]
    );
    let board = world.board().await;
    assert_eq!(Vec::from_iter(board.iter().map(|row| (row.rank, row.rating.games))), [(1, 6); 2]);
    assert_eq!((board[0].close_to_next, board[1].close_to_next), (true, false));
}

#[tokio::test]
async fn results_do_not_depend_on_the_workers() {
    let play = async |crews: &[usize]| {
        let world = World::cup(json!({})).await;
        world.enter((0..8).map(restless)).await;
        let league = world.start(json!({"format": "round_robin", "seed": 5, "repeats": 3})).await;
        let swiss = world.start(json!({"format": "swiss", "seed": 5, "table_size": 3})).await;
        let _workers: Vec<Workers> = crews.iter().map(|&threads| world.work(threads)).collect();
        let standings =
            (world.finished(league).await.standings, world.finished(swiss).await.standings);
        let games = world.all_games(STRANGER, GamesOf::Tournament(swiss)).await;
        (standings, world.board().await, Vec::from_iter(games.into_iter().map(|game| game.seats)))
    };
    let alone = play(&[1]).await;
    assert!(alone.1[0].rating.rating > alone.1[7].rating.rating);
    assert_eq!(play(&[2, 3, 1]).await, alone);
}

#[tokio::test]
async fn an_old_versions_games_are_not_credited_to_the_new_one() {
    let world = World::cup(json!({})).await;
    world.enter([spin(), idle()]).await;
    let id = world.start(json!({"format": "round_robin"})).await;
    world.send(&world.admin, "bot0", restless(0)).await.unwrap();
    let _workers = world.work(1);
    assert!(world.finished(id).await.standings.iter().all(|line| line.version == 1));
    let game = &world.all_games(STRANGER, GamesOf::Tournament(id)).await[0];
    let seat = game.seats.iter().find(|seat| seat.bot == "bot0").unwrap();
    assert_eq!((seat.version, seat.lost_turns), (1, 160));
    let versions = world.reports.bot(STRANGER, "cup", "bot0").await.unwrap().versions;
    assert_eq!(Vec::from_iter(versions.iter().map(|v| v.rating.map(|r| r.games))), [Some(2), None]);
    let row = world.board().await.into_iter().find(|row| row.bot == "bot0").unwrap();
    assert_eq!((row.version, row.rating.games), (2, 0));
}

#[tokio::test]
async fn deleting_a_bot_or_an_account_breaks_no_ones_games() {
    let world = World::cup(json!({})).await;
    let (jdoe, zoe) = (world.contestant("jdoe").await, world.contestant("zoe").await);
    world.enter([restless(0)]).await;
    world.send(&jdoe, "early", restless(1)).await.unwrap();
    world.send(&zoe, "late", restless(2)).await.unwrap();
    let id = world.start(json!({"format": "round_robin", "bots": ["bot0", "early", "late"]})).await;
    assert_eq!(code(world.entries.withdraw(&zoe, "cup", "early").await), "owner_only");
    world.entries.withdraw(&jdoe, "cup", "early").await.unwrap();
    let _workers = world.work(1);
    let mut before = world.finished(id).await;
    world.entries.delete_user(&zoe, "zoe").await.unwrap();
    assert_eq!(code(world.reports.bot(STRANGER, "cup", "late").await), "not_found");
    assert_eq!(world.send(&jdoe, "late", idle()).await.unwrap().version, 1);
    world.rests().await;

    assert_eq!(json!(world.competitions.tournament(STRANGER, id).await.unwrap()), json!(before));
    before.standings.iter_mut().for_each(|line| line.withdrawn = line.bot != "bot0");
    assert_eq!(
        world.competitions.tournament(STRANGER, id).await.unwrap().standings,
        before.standings
    );
    let game = &world.all_games(&jdoe, GamesOf::Tournament(id)).await[0];
    let seat = game.seats.iter().find(|seat| seat.bot == "late").unwrap();
    assert_eq!((&*seat.owner, seat.withdrawn, seat.logs_readable), ("zoe", true, false));
    world.matches.replay(STRANGER, game.id).await.unwrap();
    let survivor = world.reports.bot(STRANGER, "cup", "bot0").await.unwrap();
    assert_eq!((survivor.versions[0].rating.unwrap().games, world.board().await.len()), (2, 2));
}

#[tokio::test]
async fn games_on_one_seed_keep_their_own_replays() {
    let world = World::cup(json!({})).await;
    world.enter((0..3).map(restless)).await;
    for bots in [["bot0", "bot1"], ["bot0", "bot1"], ["bot0", "bot2"]] {
        world
            .matches
            .challenge(&world.admin, "cup", request(json!({"bots": bots, "seed": 9})))
            .await
            .unwrap();
    }
    let _workers = world.work(2);
    world.rests().await;
    let mut games = world.all_games(STRANGER, GamesOf::Contest("cup")).await;
    games.retain(|game| game.seed == 9);
    assert_eq!(games.len(), 6);
    for game in games {
        let replay = Replay::read(
            &world.matches.replay(STRANGER, game.id).await.unwrap(),
            Registry::built_in(),
        )
        .unwrap();
        let replayed = replay.result().seats.iter().map(|seat| (&seat.bot, seat.score));
        assert!(replayed.eq(game.seats.iter().map(|seat| (&seat.bot, seat.score))));
    }
}

#[tokio::test]
async fn a_host_error_is_no_ones_loss_and_fails_visibly_after_three_starts() {
    let world = World::cup(json!({})).await;
    world.enter((0..3).map(restless)).await;
    let damage = "UPDATE chunks SET bytes = bytes || '!'::bytea
                  WHERE sha256 = (SELECT sha256 FROM versions WHERE id = 1)";
    world.execute(damage).await;
    let id = world.start(json!({"format": "round_robin", "table_size": 2})).await;
    let _workers = world.work(1);
    world.rests().await;
    let failed = world.reaches(id, TournamentStatus::Failed).await;
    assert_eq!((failed.summary.games_done, failed.upcoming.len()), (2, 2));
    assert!(failed.standings.iter().all(|line| (line.bot == "bot0") == (line.games == 0)));
    let failures = world.reports.queue(&world.admin).await.unwrap().failures;
    assert_eq!(failures.len(), 3);
    assert!(
        failures.iter().all(|each| each.starts == 3 && each.error.contains("\"bot0\" is damaged"))
    );

    let repair = "UPDATE chunks SET bytes = substring(bytes for length(bytes) - 1)
                  WHERE sha256(bytes) <> sha256";
    world.execute(repair).await;
    world.competitions.retry(&world.admin, id).await.unwrap();
    assert_eq!(world.finished(id).await.summary.games_done, 6);
    world.reports.retry_match(&world.admin, failures[0].match_id).await.unwrap();
    assert_eq!(world.trial("bot0").await.lost_turns, Some(0));
    assert_eq!(
        code(world.reports.retry_match(&world.admin, failures[0].match_id).await),
        "conflict"
    );
}

#[tokio::test]
async fn a_bot_that_a_lowered_limit_no_longer_fits_does_not_fail_its_tournament() {
    let world = World::cup(json!({})).await;
    let roomy = r#"(module (memory (export "memory") 32) (func (export "IaMain")))"#;
    world.enter([wat::parse_str(roomy).unwrap(), idle()]).await;
    world.patch(json!({"settings": {"memory_mib": 1}, "force": true})).await;
    let _workers = world.work(1);
    let id = world.start(json!({"format": "round_robin"})).await;
    assert_eq!(world.finished(id).await.summary.games_done, 2);
    for seat in &world.all_games(STRANGER, GamesOf::Tournament(id)).await[0].seats {
        assert_eq!(seat.lost_reasons.contains_key("trap"), seat.bot == "bot0");
    }
}

#[tokio::test]
async fn a_match_that_always_crashes_its_worker_does_not_block_the_queue() {
    let world = World::cup(json!({})).await;
    world.enter([idle(), idle()]).await;
    // The trial of bot0 hangs as it is recorded, which gives the time to crash its worker.
    let mut blocker = world.sql.begin().await.unwrap();
    sqlx::query("INSERT INTO games VALUES (1, 0, false, '', '')")
        .execute(&mut *blocker)
        .await
        .unwrap();
    let stuck =
        "FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'
                 AND query LIKE '%INTO games%'";
    let sql = |what| sqlx::query(sqlx::AssertSqlSafe(format!("SELECT {what} {stuck}")));
    for _ in 0..3 {
        let workers = world.work(1);
        until(async || sql("1").fetch_optional(&world.sql).await.unwrap()).await;
        drop(workers);
        sql("pg_terminate_backend(pid, 60000)").execute(&world.sql).await.unwrap();
        world.end_leases().await;
    }
    drop(blocker);
    let _workers = world.work(1);
    world.rests().await;
    world.trial("bot1").await;
    let failures = world.reports.queue(&world.admin).await.unwrap().failures;
    let [failure] = &failures[..] else { panic!("{failures:?}") };
    assert_eq!(
        (failure.starts, &*failure.error),
        (3, "the worker stopped while playing this match")
    );
    assert_eq!(
        world.matches.match_(STRANGER, failure.match_id).await.unwrap().status,
        MatchStatus::Failed
    );
}
