use std::collections::HashSet;

use futures_util::future::join_all;
use serde_json::json;
use stallmanite_arena::*;

use crate::support::*;

#[tokio::test]
async fn every_format_runs_to_its_end_and_accounts_for_its_games() {
    let world = World::cup(json!({"house_bots": true})).await;
    world.enter((0..9).map(restless)).await;
    let _workers = world.work(2);
    for format in Format::ALL {
        let mut new = json!({"format": format, "games_per_match": 2, "dry_run": true});
        let dry = world
            .competitions
            .start_tournament(&world.admin, "cup", request(new.clone()), None)
            .await
            .unwrap();
        assert_eq!(dry.id, None);
        new["dry_run"] = json!(false);
        let id = world.start(new).await;
        let Tournament { summary, standings, matches, upcoming, groups, .. } =
            world.finished(id).await;
        assert_eq!(summary.games_done, summary.games_total);
        assert!(summary.games_done <= dry.games_total && upcoming.is_empty());
        assert!(standings.len() == 9 && standings.iter().all(|line| line.owner == "admin"));
        assert_eq!(
            groups.first().map(|first| first.group),
            (format == Format::Groups).then_some(1)
        );

        let games = world.all_games(STRANGER, GamesOf::Tournament(id)).await;
        assert_eq!(games.len() as i64, summary.games_done);
        assert!(games.is_sorted_by(|a, b| a.id < b.id));
        let listed: HashSet<i64> = matches.iter().flat_map(|each| each.match_ids.clone()).collect();
        assert_eq!(listed, games.iter().map(|game| game.match_id).collect());
        for line in &standings {
            let seats =
                games.iter().flat_map(|game| &game.seats).filter(|seat| seat.bot == line.bot);
            let scores: Vec<f64> = seats.map(|seat| seat.score as f64).collect();
            assert_eq!(scores.len() as u64, line.games);
            assert!(
                (scores.iter().sum::<f64>() / scores.len() as f64 - line.mean_score).abs() < 1e-9
            );
        }
        let csv =
            String::from_utf8(world.reports.standings_csv(STRANGER, id).await.unwrap()).unwrap();
        assert!(
            csv.lines().nth(1).unwrap().starts_with(&format!("1,{},admin,1,", standings[0].bot))
        );
    }
    let listed = world
        .competitions
        .tournaments(STRANGER, Some("cup"), &Paging::default())
        .await
        .unwrap()
        .items;
    let games: i64 = listed.iter().map(|summary| summary.games_done).sum();
    assert_eq!(
        (listed.len(), world.people.contest(STRANGER, "cup").await.unwrap().ranked_games),
        (5, games)
    );
}

#[tokio::test]
async fn a_bad_request_names_its_field_and_starts_nothing() {
    let world = World::cup(json!({})).await;
    let start = |new| world.competitions.start_tournament(&world.admin, "cup", request(new), None);
    world.enter([idle()]).await;
    assert_eq!(field(start(json!({"format": "round_robin"})).await), "bots");
    world.send(&world.admin, "other", idle()).await.unwrap();
    for (key, value) in [
        ("format", json!("ladder")),
        ("bots", json!(["bot0", "nobody"])),
        ("table_size", json!(5)),
        ("repeats", json!(600_000)),
        ("rounds", json!(3)),
        ("seed", json!(1u64 << 53)),
        ("games_per_match", json!(0)),
    ] {
        let mut new = json!({"format": "round_robin"});
        new[key] = value;
        assert_eq!(field(start(new).await), key);
    }
    assert_eq!(world.count("SELECT count(*) FROM tournaments").await, 0);
}

#[tokio::test]
async fn one_idempotency_key_starts_one_tournament() {
    let world = World::cup(json!({})).await;
    world.enter([idle(), idle()]).await;
    let start = |format: &str, key| {
        world.competitions.start_tournament(
            &world.admin,
            "cup",
            request(json!({"format": format})),
            Some(key),
        )
    };
    let answers = join_all([(); 6].map(|()| start("swiss", "a"))).await;
    let ids: HashSet<_> = answers.into_iter().map(|answer| answer.unwrap().id.unwrap()).collect();
    assert_eq!(ids.len(), 1);
    assert_eq!(refusal(start("round_robin", "a").await).kind(), ErrorKind::Conflict);
    start("swiss", "b").await.unwrap();
    assert_eq!(world.count("SELECT count(*) FROM tournaments").await, 2);
}

#[tokio::test]
async fn a_cancelled_tournament_keeps_its_games_and_plays_no_more() {
    let world = World::cup(json!({})).await;
    world.enter([restless(0), restless(1)]).await;
    let _workers = world.work(2);
    let id = world.start(json!({"format": "round_robin", "repeats": 10_000})).await;
    let summary = async || world.competitions.tournament_summary(STRANGER, id).await.unwrap();
    let running = until(async || Some(summary().await).filter(|now| now.games_done > 0)).await;
    assert_eq!(running.seed, None);

    // A trial, and another tournament, get their turn long before this one's end.
    world.send(&world.admin, "late", idle()).await.unwrap();
    world.trial("late").await;
    let short = world.start(json!({"format": "round_robin"})).await;
    world.finished(short).await;
    assert_eq!(code(world.competitions.cancel(&world.admin, short).await), "conflict");

    world.competitions.cancel(&world.admin, id).await.unwrap();
    let cancelled = summary().await;
    assert!(cancelled.status == TournamentStatus::Cancelled && cancelled.games_done < 20_000);
    assert_eq!(world.count("SELECT count(*) FROM queue").await, 0);
    world.rests().await;
    assert_eq!(summary().await, cancelled);
    assert_eq!(code(world.competitions.retry(&world.admin, id).await), "conflict");
}
