use std::collections::HashSet;

use serde_json::json;
use stallmanite_arena::*;

use crate::support::*;

#[tokio::test]
async fn the_ladder_gives_each_version_its_games_and_rests() {
    let world = World::cup(json!({"ladder": true, "ladder_games": 30, "bots_per_user": 2})).await;
    let _workers = world.work(2);
    let jdoe = world.contestant("jdoe").await;
    world.send(&jdoe, "one", restless(0)).await.unwrap();
    world.send(&jdoe, "two", unsteady()).await.unwrap();
    world.rests().await;
    assert!(world.board().await.iter().all(|row| row.rating.games == 0), "it has no opponent yet");

    world.enter((1..4).map(restless)).await;
    world.rests().await;
    let board = world.board().await;
    assert!(board.iter().all(|row| row.rating.games >= 30 && row.rating.low < row.rating.high));
    assert!((board.iter().map(|row| row.rating.rating).sum::<f64>() / 5. - 1500.).abs() < 0.01);
    let games = world.all_games(STRANGER, GamesOf::Contest("cup")).await;
    let ranked: Vec<&Game> = games.iter().filter(|game| game.kind == MatchKind::Ladder).collect();
    assert!(
        ranked.iter().all(|game| game.seats.iter().filter(|seat| seat.owner == "jdoe").count() < 2)
    );
    let seeds: HashSet<_> = ranked.iter().map(|game| game.seed).collect();
    assert_eq!(seeds.len(), HashSet::<i64>::from_iter(ranked.iter().map(|g| g.match_id)).len());
    assert_eq!(
        world.people.contest(STRANGER, "cup").await.unwrap().ranked_games,
        ranked.len() as i64
    );

    // A bot's page agrees with its games.
    let mut own = world.all_games(STRANGER, GamesOf::Bot { contest: "cup", name: "two" }).await;
    own.retain(|game| game.kind == MatchKind::Ladder);
    let two = world.reports.bot(STRANGER, "cup", "two").await.unwrap();
    assert_eq!(two.versions[0].rating.unwrap().games, own.len() as i64);
    let seats = own.iter().flat_map(|game| &game.seats).filter(|seat| seat.bot == "two");
    let lost: u64 = seats.map(|seat| seat.lost_turns).sum();
    assert_eq!(two.versions[0].lost_reasons["out_of_fuel"], lost);
    assert_eq!(two.head_to_head.len(), 3);
    for duel in two.head_to_head {
        let rank =
            |game: &Game, bot: &str| Some(game.seats.iter().find(|seat| seat.bot == bot)?.rank);
        let orders = own
            .iter()
            .filter_map(|game| Some(rank(game, "two")?.cmp(&rank(game, &duel.opponent)?)));
        let count = |order: i8| orders.clone().filter(|&each| each as i8 == order).count() as i64;
        assert_eq!([duel.wins, duel.ties, duel.losses], [-1, 0, 1].map(count));
    }
}

#[tokio::test]
async fn ratings_follow_the_module_and_the_settings() {
    let world = World::cup(json!({"ladder": true, "ladder_games": 6})).await;
    world.enter([restless(0), restless(1)]).await;
    let _workers = world.work(1);
    world.rests().await;
    let ratings = async || Vec::from_iter(world.board().await.iter().map(|row| row.rating));
    let before = ratings().await;
    assert_eq!(before[0].games, 6);
    world.send(&world.admin, "bot0", restless(0)).await.unwrap();
    assert_eq!(ratings().await, before);
    world.rests().await;
    assert_eq!(ratings().await, before);

    world.patch(json!({"ladder": false, "settings": {"duration": 30}})).await;
    world.rests().await;
    assert!(ratings().await.iter().all(|rating| rating.games == 0 && rating.provisional));
    world.patch(json!({"ladder": true, "settings": {"duration": 40}})).await;
    world.rests().await;
    assert_eq!(ratings().await, before);
}

#[tokio::test]
async fn only_active_versions_play() {
    let world = World::cup(json!({"ladder_games": 12})).await;
    world.enter([restless(0), restless(1)]).await;
    world.open_ladder_after_trials().await;
    let _upkeep = world.work(0);
    let queued = "SELECT count(*) FROM matches WHERE kind = 'ladder' AND 1 = ANY(version_ids)";
    until(async || (world.count(queued).await > 0).then_some(())).await;
    world.send(&world.admin, "bot0", restless(2)).await.unwrap();
    until(async || (world.count(queued).await == 0).then_some(())).await;
    let _workers = world.work(1);
    world.rests().await;
    assert_eq!(Vec::from_iter(world.board().await.iter().map(|row| row.rating.games)), [12, 12]);
}

#[tokio::test]
async fn diplomacy_needs_nothing_of_its_own() {
    let fields = json!({"game": "diplomacy", "settings": {"last_year": 1902}, "house_bots": true,
        "ladder": true, "ladder_games": 4});
    let world = World::cup(fields).await;
    let names = world.enter([idle()]).await;
    let _workers = world.work(1);
    let trial = world.trial(&names[0]).await;
    assert_eq!((trial.seat.as_deref(), trial.lost_turns), (Some("austria"), Some(0)));
    let game = world.matches.game(&world.admin, trial.game_id.unwrap()).await.unwrap();
    assert!(game.seats.len() == 7 && game.seats.iter().all(|seat| seat.version == 1));
    assert_eq!(world.matches.journals(&world.admin, game.id).await.unwrap().len(), 7);
    let id = world.start(json!({"format": "single_elimination", "table_size": 2})).await;
    assert_eq!(world.finished(id).await.matches.len(), 4);
    world.rests().await;
    assert!(world.board().await.iter().all(|row| row.rating.games >= 4));
}
