use futures_util::future::join_all;
use serde_json::json;
use stallmanite_arena::*;
use stallmanite_referee::{Registry, Replay};

use crate::support::*;

#[tokio::test]
async fn a_refused_upload_leaves_the_last_good_version_active() {
    let world = World::cup(json!({})).await;
    let (jdoe, zoe) = (world.contestant("jdoe").await, world.contestant("zoe").await);
    assert_eq!(code(world.send(STRANGER, "Straße", idle()).await), "sign_in_required");
    assert_eq!(world.send(&jdoe, "Straße", idle()).await.unwrap().version, 1);
    let unknown = r#"(module (import "env" "peek" (func)) (memory (export "memory") 1)
                     (func (export "IaMain")))"#;
    let error = refusal(world.send(&jdoe, "Straße", wat::parse_str(unknown).unwrap()).await);
    assert!(error.code() == "bot_refused" && error.to_string().contains("peek"), "{error}");
    assert_eq!(code(world.send(&jdoe, "Straße", b"int main() {}".into()).await), "bot_refused");
    let source = Some(NamedFile { name: "big".into(), bytes: vec![1; MAX_UPLOAD_BYTES + 1] });
    let upload = module("Straße", idle(), source);
    assert_eq!(code(world.upload(&jdoe, upload).await), "too_large");
    assert_eq!(code(world.send(&zoe, "STRASSE", idle()).await), "name_taken");
    assert_eq!(code(world.send(&jdoe, "second", idle()).await), "too_many_bots");
    assert_eq!(world.reports.bot(STRANGER, "cup", "strasse").await.unwrap().versions.len(), 1);

    let second = world.send(&jdoe, "strasse", spin()).await.unwrap();
    assert_eq!((&*second.name, second.version, world.board().await[0].version), ("Straße", 2, 2));
    let activate = |who, version| {
        world.entries.activate(who, "cup", "Straße", Activation { version, reason: None })
    };
    assert_eq!(code(activate(&zoe, 1).await), "owner_only");
    assert_eq!(field(activate(&jdoe, 3).await), "version");
    activate(&jdoe, 1).await.unwrap();
    let bot = world.reports.bot(&jdoe, "cup", "Straße").await.unwrap();
    assert_eq!((bot.version, world.board().await[0].version), (1, 1));
}

#[tokio::test]
async fn a_burst_of_uploads_keeps_to_the_limits() {
    let world = World::with(|options| options.limits.uploads_per_minute = 6).await;
    world.open_cup(json!({"uploads_per_day": 3, "bots_per_user": 2})).await;
    let (jdoe, zoe) = (world.contestant("jdoe").await, world.contestant("zoe").await);
    let sent = join_all(["a", "b", "c", "d"].map(|name| world.send(&jdoe, name, idle()))).await;
    assert_eq!(sent.iter().flatten().count(), 2);
    let sent = join_all([(); 5].map(|()| world.send(&zoe, "z", idle()))).await;
    assert_eq!(sent.iter().flatten().map(|uploaded| uploaded.version).sum::<i32>(), 1 + 2 + 3);
    assert!(refusal(world.send(&zoe, "z", idle()).await).to_string().contains("24 hours"));
    world.execute("UPDATE versions SET uploaded_at = now() - interval '25 hours'").await;
    world.send(&zoe, "z", idle()).await.unwrap();
    let refused = join_all([(); 7].map(|()| world.send(&zoe, "z", vec![]))).await;
    assert!(refused.into_iter().any(|sent| code(sent) == "too_many_requests"));
    assert_eq!(world.enter([(); 8].map(|()| idle())).await.len(), 8);
    assert_eq!(
        world
            .reports
            .bots(STRANGER, "cup", Some("JDOE"), &Paging::default())
            .await
            .unwrap()
            .items
            .len(),
        2
    );
}

#[tokio::test]
async fn a_trial_shows_its_owner_what_went_wrong() {
    let world = World::cup(json!({"house_bots": true})).await;
    let (jdoe, zoe) = (world.contestant("jdoe").await, world.contestant("zoe").await);
    let _workers = world.work(1);
    world.send(&jdoe, "mine", chatty()).await.unwrap();
    let sound = world.trial("mine").await;
    assert_eq!((sound.turns, sound.lost_turns, sound.warning), (Some(160), Some(0), None));
    let (id, seat) = (sound.game_id.unwrap(), sound.seat.unwrap());
    assert_eq!(world.matches.journal(&jdoe, id, &seat).await.unwrap().logs[0].text, "hello\0");
    assert_eq!(code(world.matches.journal(&zoe, id, &seat).await), "owner_only");
    assert_eq!(code(world.matches.journal(STRANGER, id, &seat).await), "sign_in_required");
    assert_eq!(code(world.matches.journal(&jdoe, id, "blue").await), "owner_only");
    assert_eq!(world.matches.journals(&jdoe, id).await.unwrap().len(), 1);

    let game = world.matches.game(STRANGER, id).await.unwrap();
    let replay =
        Replay::read(&world.matches.replay(STRANGER, id).await.unwrap(), Registry::built_in())
            .unwrap();
    let shown = serde_json::to_value(&game).unwrap();
    for (key, value) in
        serde_json::to_value(&replay.result().seats[0]).unwrap().as_object().unwrap()
    {
        assert_eq!(&shown["seats"][0][key], value);
    }
    assert_eq!(
        (&*game.seats[0].owner, game.seats[0].version, &*game.seats[1].owner),
        ("jdoe", 1, "house")
    );
    assert_eq!(world.competitions.featured_game(STRANGER, None).await.unwrap(), Some(game));

    world.send(&jdoe, "mine", spin()).await.unwrap();
    let broken = world.trial("mine").await;
    assert_eq!((broken.lost_reasons["out_of_fuel"], broken.previous_version), (160, Some(1)));
    assert!(broken.warning.unwrap().contains("lost 160 of its 160 turns"));
    world.rests().await;
    assert!(world.board().await.iter().all(|row| row.rating.games == 0));
}

#[tokio::test]
async fn a_challenge_is_played_and_not_ranked() {
    let world = World::with(|options| options.limits.challenges_per_hour = 2).await;
    world.open_cup(json!({})).await;
    let (names, zoe) = (world.enter((0..3).map(restless)).await, world.contestant("zoe").await);
    let challenge = |body| world.matches.challenge(&zoe, "cup", request(body));
    for bots in [json!([]), json!(["bot0", "BOT0"]), json!(["nobody"])] {
        assert_eq!(field(challenge(json!({"bots": bots})).await), "bots");
    }
    let queued = challenge(json!({"bots": names, "seed": 7})).await.unwrap();
    assert_eq!((queued.status, queued.games_total), (MatchStatus::Queued, 2));
    let alone = challenge(json!({"bots": ["bot1"]})).await.unwrap();
    assert_eq!(code(challenge(json!({"bots": names})).await), "too_many_requests");

    let _workers = world.work(1);
    world.rests().await;
    let played = world.matches.match_(STRANGER, queued.id).await.unwrap();
    assert_eq!(Vec::from_iter(played.games.iter().map(|game| game.seed)), [7, 7]);
    assert!(played.results.is_sorted_by(|a, b| a.points >= b.points));
    assert_eq!(played.results.iter().map(|line| line.points).sum::<f64>(), 1.5);
    assert_eq!(world.matches.match_(STRANGER, alone.id).await.unwrap().bots, ["bot1"]);
    assert!(world.board().await.iter().all(|row| row.rating.games == 0));
}

#[tokio::test]
async fn a_disqualified_bot_stays_out_until_it_is_let_back() {
    let world = World::cup(json!({})).await;
    let jdoe = world.contestant("jdoe").await;
    world.enter([idle(), idle()]).await;
    world.send(&jdoe, "cheat", idle()).await.unwrap();
    let disqualify = |who, body| world.entries.disqualify(who, "cup", "cheat", request(body));
    assert_eq!(code(disqualify(&jdoe, json!({})).await), "admin_only");
    disqualify(&world.admin, json!({"reason": "copied"})).await.unwrap();
    let bot = world.reports.bot(&world.admin, "cup", "cheat").await.unwrap();
    assert_eq!((bot.rank, bot.disqualified_for.as_deref()), (None, Some("copied")));
    assert_eq!(world.board().await.len(), 2);
    for name in ["cheat", "fresh start"] {
        assert_eq!(code(world.send(&jdoe, name, idle()).await), "disqualified");
    }
    assert_eq!(code(world.entries.withdraw(&jdoe, "cup", "cheat").await), "disqualified");
    let id = world.start(json!({"format": "round_robin"})).await;
    assert_eq!(world.competitions.tournament(STRANGER, id).await.unwrap().standings.len(), 2);
    disqualify(&world.admin, json!({"disqualified": false})).await.unwrap();
    assert_eq!(world.board().await.len(), 3);
}
