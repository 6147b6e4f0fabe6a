use std::io::{Cursor, Read};

use chrono::{TimeDelta, Utc};
use serde_json::json;
use stallmanite_arena::*;

use crate::support::*;

#[tokio::test]
async fn a_bad_field_is_named_and_nothing_changes() {
    let world =
        World::cup(json!({"join_code": "sesame", "deadline": "2100-01-01T00:00:00+01:00"})).await;
    let create = async |key: &str, value| {
        let mut new = json!({"slug": "other", "name": "Other", "game": "conveyor"});
        new[key] = value;
        world.competitions.create_contest(&world.admin, request(new)).await
    };
    assert_eq!(field(create("slug", json!("A b")).await), "slug");
    assert_eq!(field(create("name", json!(" ")).await), "name");
    assert_eq!(field(create("game", json!("chess")).await), "game");
    assert_eq!(field(create("settings", json!({"fule": 1})).await), "settings.fule");
    assert_eq!(field(create("settings", json!({"fuel": -1})).await), "settings.fuel");
    assert_eq!(field(create("bots_per_user", json!(u32::MAX)).await), "bots_per_user");
    assert_eq!(code(create("slug", json!("cup")).await), "slug_taken");
    let late = request(json!({"name": "Late", "opens_at": "2101-01-01T00:00:00Z"}));
    assert_eq!(
        field(world.competitions.update_contest(&world.admin, "cup", late).await),
        "deadline"
    );

    let contests = world.people.contests(STRANGER, None, &Paging::default()).await.unwrap().items;
    let [cup] = &contests[..] else { panic!("{contests:?}") };
    assert_eq!((&*cup.name, cup.has_join_code, &cup.join_code), ("Cup", true, &None));

    let cup = world
        .patch(json!({"settings": {"fuel": null}, "deadline": null, "house_bots": true}))
        .await;
    assert_eq!((&cup.settings["fuel"], &cup.settings["duration"]), (&json!(5_000_000), &json!(40)));
    assert_eq!((cup.deadline, cup.join_code.as_deref()), (None, Some("sesame")));
    assert!(cup.bots >= 2);
    assert_eq!(world.patch(json!({"house_bots": false})).await.bots, 0);
}

#[tokio::test]
async fn a_join_code_keeps_strangers_out() {
    let world = World::cup(json!({"join_code": "Sesame"})).await;
    let (names, jdoe) = (world.enter([idle()]).await, world.contestant("jdoe").await);
    assert_eq!(code(world.send(&jdoe, "mine", idle()).await), "join_required");
    assert_eq!(
        code(world.matches.challenge(&jdoe, "cup", request(json!({"bots": names}))).await),
        "join_required"
    );
    let join = |typed: &str| world.people.join(&jdoe, "cup", request(json!({"code": typed})));
    assert_eq!(code(join("barley").await), "wrong_join_code");
    assert!(!world.people.contest(&jdoe, "cup").await.unwrap().joined);
    assert!(join(" sesame ").await.unwrap().joined);
    world.send(&jdoe, "mine", idle()).await.unwrap();
}

#[tokio::test]
async fn tournaments_take_the_versions_active_at_the_deadline() {
    let world = World::cup(json!({"opens_at": Utc::now() + TimeDelta::hours(1)})).await;
    let jdoe = world.contestant("jdoe").await;
    assert_eq!(code(world.send(&jdoe, "mine", idle()).await), "not_open_yet");
    world.patch(json!({"opens_at": null})).await;
    world.enter([idle()]).await;
    world.send(&jdoe, "mine", idle()).await.unwrap();
    let deadline = Utc::now();
    world.send(&jdoe, "mine", restless(0)).await.unwrap();
    assert!(!world.patch(json!({"deadline": deadline})).await.open);

    assert_eq!(code(world.send(&jdoe, "mine", idle()).await), "deadline_passed");
    let back =
        world.entries.activate(&jdoe, "cup", "mine", Activation { version: 1, reason: None });
    assert_eq!(code(back.await), "deadline_passed");
    world.send(&world.admin, "bot0", restless(1)).await.unwrap();
    let id = world.start(json!({"format": "round_robin"})).await;
    let standings = world.competitions.tournament(STRANGER, id).await.unwrap().standings;
    assert_eq!(Vec::from_iter(standings.iter().map(|line| line.version)), [1, 1]);
}

#[tokio::test]
async fn modules_are_private_until_published_and_sources_always() {
    let world = World::cup(json!({"deadline": "2100-01-01T00:00:00Z"})).await;
    let (jdoe, zoe) = (world.contestant("jdoe").await, world.contestant("zoe").await);
    let source = NamedFile { name: "main.cpp".into(), bytes: b"// mine".into() };
    let upload = module("mine", idle(), Some(source.clone()));
    let sha256 = world.upload(&jdoe, upload).await.unwrap().sha256;
    assert_eq!(world.entries.module(&jdoe, "cup", "mine", 1).await.unwrap(), idle());
    assert_eq!(code(world.entries.module(&zoe, "cup", "mine", 1).await), "not_published");
    assert_eq!(
        code(world.competitions.publish(&world.admin, "cup", Publication::default()).await),
        "conflict"
    );

    world.patch(json!({"deadline": null})).await;
    world.competitions.publish(&world.admin, "cup", Publication::default()).await.unwrap();
    world.send(&world.admin, "later", spin()).await.unwrap();
    assert_eq!(world.entries.published_module(STRANGER, "cup", &sha256).await.unwrap(), idle());
    assert_eq!(code(world.entries.module(STRANGER, "cup", "later", 1).await), "not_published");
    assert_eq!(code(world.entries.source(&zoe, "cup", "mine", 1).await), "owner_only");
    assert_eq!(world.entries.source(&world.admin, "cup", "mine", 1).await.unwrap(), source);
}

#[tokio::test]
async fn exports_hold_the_hand_ins_and_keep_real_names_for_admins() {
    let world = World::cup(json!({})).await;
    let jdoe = world.contestant("jdoe").await;
    let real_name = request(json!({"real_name": "=1+1, \"J\""}));
    world.entries.update_account(&world.admin, "jdoe", real_name).await.unwrap();
    let source = Some(NamedFile { name: "../../main.cpp".into(), bytes: b"// mine".into() });
    world.upload(&jdoe, module("Étoile", idle(), source)).await.unwrap();

    let csv = async |who| {
        String::from_utf8(world.reports.leaderboard_csv(who, "cup").await.unwrap()).unwrap()
    };
    let header = "rank,bot,owner,version,rating,low,high,games,mean_score";
    let row = "1,Étoile,jdoe,1,1500,-459.964,3459.964,0,0";
    assert_eq!(csv(&jdoe).await, format!("{header}\n{row}\n"));
    assert_eq!(
        csv(&world.admin).await,
        format!("{header},real_name\n{row},\"'=1+1, \"\"J\"\"\"\n")
    );

    assert_eq!(code(world.sources(&jdoe).await), "admin_only");
    let archive = world.sources(&world.admin).await.unwrap();
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).unwrap();
    let mut read = |path| {
        let mut bytes = Vec::new();
        archive.by_name(path).unwrap().read_to_end(&mut bytes).unwrap();
        bytes
    };
    assert_eq!(read("jdoe/Étoile-v1/unverified/main.cpp"), b"// mine");
    assert_eq!(read("jdoe/Étoile-v1.wasm"), idle());
    assert!(String::from_utf8(read("index.csv")).unwrap().contains("\nÉtoile,1,jdoe,"));
}

#[tokio::test]
async fn old_standings_do_not_name_the_next_holder_of_a_login() {
    let world = World::cup(json!({})).await;
    let enrol = async |login, real_name: &str| {
        let pupil = world.contestant(login).await;
        let changes = request(json!({"real_name": real_name}));
        world.entries.update_account(&world.admin, login, changes).await.unwrap();
        pupil
    };
    world.send(&enrol("first", "First Pupil").await, "gone", idle()).await.unwrap();
    world.send(&enrol("second", "Second Pupil").await, "stays", idle()).await.unwrap();
    let id = world.start(json!({"format": "round_robin"})).await;
    world.entries.delete_user(&world.admin, "first").await.unwrap();
    enrol("first", "Later Pupil").await;

    let csv =
        String::from_utf8(world.reports.standings_csv(&world.admin, id).await.unwrap()).unwrap();
    let real_name = |bot| csv.lines().find(|row| row.contains(bot)).unwrap().rsplit(',').next();
    assert_eq!([",gone,", ",stays,"].map(real_name), [Some(""), Some("Second Pupil")]);
}

#[tokio::test]
async fn past_the_log_cap_the_oldest_logs_go_and_replays_stay() {
    let world = World::cup(json!({"log_cap_mib": 1})).await;
    let _workers = world.work(1);
    world.enter([chatty(), chatty(), chatty()]).await;
    world.rests().await;
    // One byte too many, as if other games had filled the rest.
    world.execute("UPDATE contest_counters SET log_bytes = (1 << 20) + 1").await;
    until(async || world.matches.journal(&world.admin, 1, "red").await.err()).await;
    assert_eq!(code(world.matches.journal(&world.admin, 1, "red").await), "logs_dropped");
    assert_eq!(world.count("SELECT count(*) FROM journals").await, 2);
    assert!(world.count("SELECT log_bytes FROM contest_counters").await < 1 << 20);
    world.matches.replay(STRANGER, 1).await.unwrap();
}

#[tokio::test]
async fn settings_stored_before_one_was_added_are_still_the_same() {
    let world = World::cup(json!({})).await;
    world.execute("UPDATE rulesets SET settings = settings - 'stack'").await;
    let settings = world.people.contest(STRANGER, "cup").await.unwrap().settings;
    for (changes, is_first) in
        [(json!(settings), true), (json!({"fuel": 7}), false), (json!(settings), true)]
    {
        world.patch(json!({"settings": changes})).await;
        assert_eq!(world.count("SELECT ruleset_id FROM contests").await == 1, is_first);
    }
}

#[tokio::test]
async fn a_contest_is_deleted_while_its_games_are_being_played() {
    let world = World::new().await;
    let workers = world.work(2);
    for round in 0..12 {
        let settings = json!({"duration": 2, "fuel": 200_000});
        world.open_cup(json!({"house_bots": true, "ladder": true, "settings": settings})).await;
        until(async || (world.count("SELECT count(*) FROM games").await > round).then_some(()))
            .await;
        world.competitions.delete_contest(&world.admin, "cup", "cup").await.unwrap();
        assert_eq!(world.count("SELECT count(*) FROM lanes").await, 0);
    }
    workers.stop().await;
}
