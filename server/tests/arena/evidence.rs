//! After the deadline: what stays, and what staff's rulings change.

use std::io::{Cursor, Read};

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};
use stallmanite_arena::*;

use crate::support::*;

async fn enter_with_source(world: &World, login: &str, name: &str) -> Caller {
    let pupil = world.contestant(login).await;
    let source = Some(NamedFile { name: "main.cpp".into(), bytes: login.into() });
    world.upload(&pupil, module(name, idle(), source)).await.unwrap();
    pupil
}

async fn exported(world: &World, path: &str) -> String {
    let archive = world.sources(&world.admin).await.unwrap();
    let (mut archive, mut text) =
        (zip::ZipArchive::new(Cursor::new(archive)).unwrap(), String::new());
    archive.by_name(path).unwrap().read_to_string(&mut text).unwrap();
    text
}

#[tokio::test]
async fn neither_withdrawing_nor_deleting_an_account_takes_an_entry_away() {
    let world = World::cup(json!({})).await;
    let jdoe = enter_with_source(&world, "jdoe", "mine").await;
    world
        .entries
        .update_account(&world.admin, "jdoe", request(json!({"real_name": "J. D."})))
        .await
        .unwrap();
    world.competitions.publish(&world.admin, "cup", Publication::default()).await.unwrap();
    assert_eq!(code(world.entries.withdraw(&jdoe, "cup", "mine").await), "deadline_passed");
    world.entries.delete_user(&jdoe, "jdoe").await.unwrap();
    assert_eq!(world.entries.module(STRANGER, "cup", "mine", 1).await.unwrap(), idle());
    assert_eq!(exported(&world, "jdoe/mine-v1/unverified/main.cpp").await, "jdoe");
    assert!(exported(&world, "index.csv").await.ends_with(",J. D.\n"));
}

#[tokio::test]
async fn staff_read_and_reinstate_what_was_withdrawn() {
    let world = World::cup(json!({})).await;
    let (jdoe, zoe) =
        (enter_with_source(&world, "jdoe", "a").await, enter_with_source(&world, "zoe", "b").await);
    world.entries.withdraw(&jdoe, "cup", "a").await.unwrap();
    world.entries.delete_user(&zoe, "zoe").await.unwrap();
    world.send(&jdoe, "b", idle()).await.unwrap();
    world.entries.disqualify(&world.admin, "cup", "b", Disqualification::default()).await.unwrap();
    world.patch(json!({"deadline": Utc::now()})).await;

    assert_eq!(
        code(world.entries.removed_bots(&jdoe, "cup", &Paging::default()).await),
        "admin_only"
    );
    let removed =
        world.entries.removed_bots(&world.admin, "cup", &Paging::default()).await.unwrap().items;
    let listed =
        removed.iter().map(|bot| (&*bot.name, &*bot.owner, bot.withdrawn, bot.disqualified));
    let expected =
        [("a", "jdoe", true, false), ("b", "zoe", true, false), ("b", "jdoe", false, true)];
    assert_eq!(Vec::from_iter(listed), expected);
    let (own, deleted) = (&removed[0], &removed[1]);
    assert_eq!(
        world.entries.removed_source(&world.admin, "cup", deleted.id, 1).await.unwrap().bytes,
        b"zoe"
    );
    let module =
        world.entries.published_module(&world.admin, "cup", &deleted.versions[0].sha256).await;
    assert_eq!(module.unwrap(), idle());

    let reinstate = |id, body| world.entries.reinstate(&world.admin, "cup", id, request(body));
    assert_eq!(code(reinstate(deleted.id, json!({})).await), "name_taken");
    reinstate(deleted.id, json!({"name": "c"})).await.unwrap();
    reinstate(own.id, json!({})).await.unwrap();
    assert_eq!(world.board().await.len(), 2);
    assert_eq!(exported(&world, "zoe/c-v1/unverified/main.cpp").await, "zoe");
}

#[tokio::test]
async fn a_version_that_an_admin_activates_after_the_deadline_counts() {
    let world = World::cup(json!({})).await;
    world.enter([idle()]).await;
    let jdoe = enter_with_source(&world, "jdoe", "mine").await;
    world.send(&jdoe, "mine", spin()).await.unwrap();
    world.patch(json!({"deadline": Utc::now()})).await;
    let counted = async || {
        let id = world.start(json!({"format": "round_robin", "bots": ["mine", "bot0"]})).await;
        let standings = world.competitions.tournament(STRANGER, id).await.unwrap().standings;
        let bot = world.reports.bot(STRANGER, "cup", "mine").await.unwrap();
        (standings[0].version, bot.counted_version, bot.counted_by_ruling)
    };
    assert_eq!(counted().await, (2, Some(2), false));
    world
        .entries
        .activate(&world.admin, "cup", "mine", Activation { version: 1, reason: None })
        .await
        .unwrap();
    assert_eq!(counted().await, (1, Some(1), true));
    assert_eq!(exported(&world, "jdoe/mine-v1/unverified/main.cpp").await, "jdoe");
}

#[tokio::test]
async fn a_published_contest_is_closed_for_good() {
    let world = World::cup(json!({})).await;
    let jdoe = world.contestant("jdoe").await;
    assert!(
        !world
            .competitions
            .publish(&world.admin, "cup", Publication::default())
            .await
            .unwrap()
            .open
    );
    assert_eq!(code(world.send(&jdoe, "mine", idle()).await), "deadline_passed");
    for deadline in [None, Some(Utc::now() + TimeDelta::days(1))] {
        let reopening = request(json!({"deadline": deadline}));
        assert_eq!(
            code(world.competitions.update_contest(&world.admin, "cup", reopening).await),
            "conflict"
        );
    }
    assert_eq!(world.patch(json!({"name": "Over"})).await.name, "Over");
}

#[tokio::test]
async fn the_next_holder_of_a_login_owns_none_of_its_games() {
    let world = World::cup(json!({})).await;
    world.enter([idle()]).await;
    let first = enter_with_source(&world, "jdoe", "mine").await;
    world.patch(json!({"deadline": Utc::now()})).await;
    let _workers = world.work(1);
    let id = world.start(json!({"format": "round_robin"})).await;
    world.finished(id).await;
    world.entries.delete_user(&first, "jdoe").await.unwrap();
    let shown = async || {
        let games = world.all_games(STRANGER, GamesOf::Contest("cup")).await;
        let bot = world.reports.bot(STRANGER, "cup", "mine").await.unwrap();
        let tournament = world.competitions.tournament(STRANGER, id).await.unwrap();
        [json!(games), json!(bot), json!(tournament), json!(world.board().await)]
            .map(|it| it.to_string())
    };
    assert!(shown().await.iter().all(|answer| answer.contains(r#""owner":"jdoe""#)));
    world.contestant("jdoe").await;
    for answer in shown().await {
        assert!(answer.contains(r#""owner":"jdoe~deleted-3""#) && !answer.contains(r#""jdoe""#));
    }
}

#[tokio::test]
async fn a_disqualified_winner_goes_last_until_that_is_lifted() {
    let world = World::cup(json!({})).await;
    world.enter((0..6).map(restless)).await;
    let _workers = world.work(1);
    let new =
        json!({"format": "groups", "table_size": 2, "group_size": 3, "advance": 1, "seed": 1});
    let id = world.start(new).await;
    let before = world.finished(id).await;
    let winner = &before.standings[0].bot;
    let rule = |out| {
        world.entries.disqualify(&world.admin, "cup", winner, request(json!({"disqualified": out})))
    };
    rule(true).await.unwrap();

    let after = world.competitions.tournament(STRANGER, id).await.unwrap();
    let places = |lines: &[Standing], up: u32| -> Vec<_> {
        lines.iter().map(|line| (line.bot.clone(), line.rank - up)).collect()
    };
    let moved_up = [places(&before.standings[1..], 1), vec![(winner.clone(), 6)]].concat();
    let mut tagged = before.matches.clone();
    for line in tagged.iter_mut().flat_map(|played| &mut played.results) {
        line.disqualified = line.bot == *winner;
    }
    assert_eq!((places(&after.standings, 0), &after.matches), (moved_up, &tagged));
    let group = after.groups.iter().find(|group| group.advanced[0] == *winner).unwrap();
    assert_eq!((&group.standings[2].bot, group.standings[0].rank), (winner, 1));
    let last_match = after.matches.last().unwrap().match_ids[0];
    let (whole, last) =
        (json!(after), json!(world.matches.match_(STRANGER, last_match).await.unwrap()));
    let lists = |of: &Value, key: &str| {
        Vec::from_iter(of.as_array().unwrap().iter().map(|it| it[key].clone()))
    };
    let lists =
        [lists(&whole["groups"], "standings"), lists(&whole["matches"], "results")].concat();
    for list in lists.iter().chain([&whole["standings"], &last["results"]]) {
        for line in list.as_array().unwrap() {
            assert_eq!(line["disqualified"], line["bot"] == **winner, "{line}");
        }
    }
    let csv = String::from_utf8(world.reports.standings_csv(STRANGER, id).await.unwrap()).unwrap();
    let marks = Vec::from_iter(csv.lines().map(|row| row.rsplit(',').next().unwrap()));
    assert_eq!(marks, ["disqualified", "false", "false", "false", "false", "false", "true"]);

    rule(false).await.unwrap();
    assert_eq!(world.competitions.tournament(STRANGER, id).await.unwrap(), before);
}

#[tokio::test]
async fn no_login_clashes_with_the_index_or_with_windows() {
    let world = World::cup(json!({})).await;
    for (login, name) in [("index.csv", "a"), ("aux", "b"), ("dot.", "c")] {
        enter_with_source(&world, login, name).await;
        assert_eq!(
            exported(&world, &format!("_{login}_/{name}-v1/unverified/main.cpp")).await,
            login
        );
    }
    assert!(exported(&world, "index.csv").await.starts_with("\u{feff}bot,"));
}
