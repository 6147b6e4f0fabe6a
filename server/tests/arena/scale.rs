//! Cost is counted in the rows that PostgreSQL reads, which no busy machine changes.

use serde_json::json;
use stallmanite_arena::*;

use crate::support::*;

/// A connection reports its counts at the latest when it ends.
async fn rows_read(world: &World) -> i64 {
    world.execute(CUT_CONNECTIONS).await;
    world.execute("SELECT pg_stat_force_next_flush()").await;
    let read = "SELECT sum(seq_tup_read + idx_tup_fetch)::bigint FROM pg_stat_user_tables
                WHERE relname IN ('matches', 'games', 'appearances', 'queue')";
    world.count(read).await
}

#[tokio::test]
async fn pages_read_no_more_rows_for_the_games_around_them() {
    let world = World::cup(json!({})).await;
    world.enter([idle(), idle()]).await;
    let id = world.start(json!({"format": "round_robin", "repeats": 30})).await;
    let workers = world.work(1);
    world.finished(id).await;
    world.rests().await;
    workers.stop().await;
    // Thousands of older matches of its own, and of newer ones of another contest.
    world
        .execute(
            "WITH more AS (
                 INSERT INTO matches (id, contest_id, ruleset_id, kind, seed, version_ids, game_ids, result)
                 OVERRIDING SYSTEM VALUE
                 SELECT id, CASE WHEN id < 0 THEN 1 ELSE 2 END, 1, 'ladder', 0, '{}', ARRAY[id], '{}'
                 FROM generate_series(-10000, 10000) id WHERE abs(id) > 100 RETURNING id),
             seen AS (INSERT INTO appearances SELECT 1, id FROM more WHERE id < 0)
             INSERT INTO games SELECT id, id, false, '', '' FROM more;
             ANALYZE",
        )
        .await;

    let before = rows_read(&world).await;
    let bot = GamesOf::Bot { contest: "cup", name: "bot0" };
    for of in [GamesOf::Contest("cup"), GamesOf::Tournament(id), bot] {
        assert_eq!(
            world.competitions.games(STRANGER, of, &Paging::first(20)).await.unwrap().items.len(),
            20
        );
    }
    assert_eq!(world.board().await.len(), 2);
    world.reports.bot(STRANGER, "cup", "bot0").await.unwrap();
    world.competitions.featured_game(STRANGER, None).await.unwrap().unwrap();
    let read = rows_read(&world).await - before;
    assert!((60..1000).contains(&read), "{read} rows were read");
}

#[tokio::test]
async fn a_tournament_is_read_once_and_then_only_for_what_is_new() {
    let world = World::cup(json!({"settings": {"duration": 1}})).await;
    world.enter((0..6).map(restless)).await;
    let new = json!({"format": "swiss", "rounds": 60, "table_size": 2, "games_per_match": 1});
    let id = world.start(new).await;
    let workers = world.work(1);
    // It is watched as it goes, so what this process holds has come a piece at a time.
    let watch = async || world.competitions.tournament(STRANGER, id).await.unwrap();
    let watched =
        until(async || Some(watch().await).filter(|it| it.summary.ended_at.is_some())).await;
    world.rests().await;
    workers.stop().await;
    assert_eq!(watched.matches.len(), 180);
    assert_eq!(watched, world.another().await.competitions.tournament(STRANGER, id).await.unwrap());

    let before = rows_read(&world).await;
    let view = world.competitions.tournament_view(STRANGER, id).await.unwrap();
    assert_eq!(view.league(Some(7), 1..30), watched.matches[19..21]);
    assert_eq!(view.with_round(60).matches, watched.matches[177..]);
    assert_eq!(view.table_of(2, watched.matches[4].match_ids[0]).unwrap(), watched.matches[4]);
    let json =
        world.competitions.tournament_json(STRANGER, id).await.unwrap().whole().await.unwrap();
    let details = world.competitions.tournament(STRANGER, id).await.unwrap();
    assert_eq!(json, serde_json::to_vec(&details).unwrap());
    assert_eq!(rows_read(&world).await - before, 0);

    world.entries.disqualify(&world.admin, "cup", "bot0", Default::default()).await.unwrap();
    let json =
        world.competitions.tournament_json(STRANGER, id).await.unwrap().whole().await.unwrap();
    let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
    assert_eq!(
        json!([json["disqualified"], json["standings"][5]["disqualified"]]),
        json!([["bot0"], true])
    );
}
