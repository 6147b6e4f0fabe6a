use serde_json::json;
use stallmanite_arena::*;

use crate::support::*;

#[tokio::test]
async fn nothing_of_a_hidden_round_shows_until_it_is_revealed() {
    let world = World::cup(json!({"hidden": true})).await;
    let jdoe = world.contestant("jdoe").await;
    world.enter((0..3).map(restless)).await;
    world.send(&jdoe, "mine", restless(3)).await.unwrap();
    let _workers = world.work(1);
    world.rests().await;
    let public_view = async || {
        let own = world.all_games(&jdoe, GamesOf::Bot { contest: "cup", name: "mine" }).await;
        let bot = world.reports.bot(&jdoe, "cup", "mine").await.unwrap();
        let all = world.all_games(&jdoe, GamesOf::Contest("cup")).await;
        let contest = world.people.contest(&jdoe, "cup").await.unwrap();
        (
            own,
            bot,
            all,
            contest,
            world.board().await,
            world.competitions.featured_game(STRANGER, Some("cup")).await.unwrap(),
        )
    };
    let before = public_view().await;
    let new = request(json!({"format": "single_elimination", "table_size": 2}));
    let started =
        world.competitions.start_tournament(&world.admin, "cup", new, None).await.unwrap();
    let id = started.id.unwrap();
    let whole = world.finished(id).await;
    world.rests().await;
    assert_eq!(public_view().await, before);

    let covered = world.competitions.tournament(&jdoe, id).await.unwrap();
    let TournamentSummary { games_done, games_total, seed, ended_at, .. } = covered.summary;
    assert_eq!((games_done, games_total, seed, ended_at), (0, started.games_total, None, None));
    assert!(covered.matches.is_empty() && covered.upcoming.is_empty());
    assert!(covered.standings.iter().all(|line| line.rank == 1 && line.games == 0));
    let games = world.all_games(&world.admin, GamesOf::Tournament(id)).await;
    let own = games.iter().find(|game| game.seats[0].bot == "mine").unwrap();
    assert_eq!(code(world.matches.game(&jdoe, own.id).await), "not_found");
    assert_eq!(code(world.matches.replay(&jdoe, own.id).await), "not_found");
    assert_eq!(code(world.matches.journal(&jdoe, own.id, "red").await), "not_found");
    assert_eq!(code(world.matches.match_(&jdoe, own.match_id).await), "not_found");

    assert_eq!(code(world.competitions.reveal(&jdoe, id, Reveal::default()).await), "admin_only");
    world
        .competitions
        .reveal(&world.admin, id, Reveal { round: Some(1), reason: None })
        .await
        .unwrap();
    let half = world.competitions.tournament(&jdoe, id).await.unwrap();
    assert_eq!((&half.matches[..], half.summary.seed), (&whole.matches[..2], None));
    let first_round = games.iter().filter(|game| game.round == Some(1)).count();
    assert_eq!(world.all_games(&jdoe, GamesOf::Tournament(id)).await.len(), first_round);
    assert_eq!(half.summary.games_done, first_round as i64);
    world.rests().await;
    assert_eq!(world.people.contest(&jdoe, "cup").await.unwrap().ranked_games, first_round as i64);
    world.matches.journal(&jdoe, own.id, "red").await.unwrap();

    world
        .competitions
        .reveal(&world.admin, id, Reveal { round: Some(2), reason: None })
        .await
        .unwrap();
    let last = world.competitions.tournament(&world.admin, id).await.unwrap();
    assert!(!last.summary.hidden && last.standings == whole.standings);
    assert_eq!(world.competitions.tournament(STRANGER, id).await.unwrap(), last);
}

#[tokio::test]
async fn subscribers_hear_nothing_of_hidden_progress() {
    let world = World::cup(json!({})).await;
    world.enter((0..4).map(restless)).await;
    let _workers = world.work(1);
    let (mut public, mut admins) =
        (world.people.subscribe(STRANGER), world.people.subscribe(&world.admin));
    let id = world.start(json!({"format": "swiss", "table_size": 2, "hidden": true})).await;
    world.finished(id).await;
    world.enter([idle()]).await;
    let last = Change::Match { contest: "cup".into(), id: world.trial("bot0").await.match_id };
    let progress = Change::Tournament { contest: "cup".into(), id };
    let heard = async |changes: &mut Subscription| {
        let mut heard = Vec::new();
        while let Some(change) = changes.next().await.filter(|change| *change != last) {
            heard.push(change);
        }
        (heard.iter().filter(|&change| *change == progress).count(), heard.contains(&Change::Queue))
    };
    assert_eq!(heard(&mut public).await, (1, false), "only its end is announced");
    assert!(matches!(heard(&mut admins).await, (5.., true)));
}

#[tokio::test]
async fn the_numbers_of_public_games_do_not_count_hidden_ones() {
    let world = World::cup(json!({})).await;
    let names = world.enter([idle(), idle(), restless(0), restless(1)]).await;
    let _workers = world.work(1);
    let numbers = async || {
        let played =
            world.matches.challenge(&world.admin, "cup", request(json!({"bots": ["bot0"]}))).await;
        (played.unwrap().id, world.count("SELECT last_value FROM game_ids").await)
    };
    let (mut gaps, mut games) = (Vec::new(), Vec::new());
    for bots in [&names[..2], &names[2..]] {
        let before = numbers().await;
        let new = json!({"format": "double_elimination", "bots": bots, "hidden": true, "seed": 1});
        games.push(world.finished(world.start(new).await).await.summary.games_done);
        let after = numbers().await;
        gaps.push((after.0 - before.0, after.1 - before.1));
    }
    assert_ne!(games[0], games[1]);
    assert_eq!(gaps[0], gaps[1]);
}
