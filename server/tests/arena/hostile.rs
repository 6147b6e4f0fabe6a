//! Whatever a user sends, the answer is a result or a refusal, never a fault of the server.

use serde_json::json;
use stallmanite_arena::*;

use crate::support::*;

macro_rules! no_fault {
    ($input:expr; $($call:expr),+ $(,)?) => {$(
        if let Err(error) = Box::pin($call).await {
            let (call, input) = (stringify!($call), &$input);
            assert!(error.kind().status() < 500, "{call} with {input:.40?}: {}", error.detail());
        }
    )+};
}

#[tokio::test]
async fn no_text_is_a_fault() {
    let world = World::cup(json!({"join_code": "sesame"})).await;
    let (admin, jdoe) = (&world.admin, &world.contestant("jdoe").await);
    world.enter([idle(), idle()]).await;
    let long = String::from_iter(('\u{4e00}'..).take(20_000));
    for text in [
        "",
        "\0",
        "a\0b",
        "'; --",
        "%_\\",
        "\r\n",
        "\u{202e}\u{fffd}",
        "\u{fdfa}",
        "-1.9e99",
        &long,
    ] {
        let paging = &Paging { after: Some(text.into()), limit: None };
        let credentials = |login: &str| Credentials { login: login.into(), password: text.into() };
        let source = Some(NamedFile { name: text.into(), bytes: text.into() });
        let tournament = |key: &str, value| {
            let mut new = json!({"format": "swiss"});
            new[key] = value;
            world.competitions.start_tournament(admin, "cup", request(new), None)
        };
        no_fault!(text;
            world.people.authenticate(text),
            world.people.sign_up(STRANGER, credentials(text), HERE, TokenKind::Api),
            world.people.sign_in(credentials(text), HERE, TokenKind::Api),
            world.people.sign_in(credentials("jdoe"), HERE, TokenKind::Api),
            world.people.create_token(jdoe, request(json!({"label": text}))),
            world.people.tokens(jdoe, paging),
            world.people.user(admin, text),
            world.people.users(admin, Some(text), &Paging::default()),
            world.people.users(admin, None, paging),
            world.entries.update_account(admin, "jdoe", request(json!({"real_name": text}))),
            world.entries.delete_user(admin, text),
            world.import_users(admin, text.as_bytes()),
            world.people.contest(admin, text),
            world.people.contests(admin, None, paging),
            world.competitions.create_contest(admin, request(json!({"slug": text, "name": "n", "game": "conveyor"}))),
            world.competitions.create_contest(admin, request(json!({"slug": "s", "name": "n", "game": text}))),
            world.competitions.update_contest(admin, text, request(json!({}))),
            world.competitions.update_contest(admin, "cup", request(json!({"name": text}))),
            world.competitions.update_contest(admin, "cup", request(json!({"description": text}))),
            world.competitions.update_contest(admin, "cup", request(json!({"join_code": text}))),
            world.competitions.update_contest(admin, "cup", request(json!({"settings": {text: 1, "fuel": text}}))),
            world.people.join(jdoe, "cup", request(json!({"code": text}))),
            world.reports.leaderboard(STRANGER, "cup", paging),
            world.send(admin, text, idle()),
            world.upload(admin, module("bot0", idle(), source)),
            world.sources(admin),
            world.reports.bot(admin, "cup", text),
            world.reports.bots(STRANGER, "cup", Some(text), &Paging::default()),
            world.entries.disqualify(admin, "cup", "bot1", request(json!({"reason": text, "disqualified": false}))),
            world.entries.published_module(admin, "cup", text),
            world.matches.challenge(admin, "cup", request(json!({"bots": [text]}))),
            world.competitions.games(admin, GamesOf::Contest("cup"), paging),
            world.competitions.games(admin, GamesOf::Bot { contest: "cup", name: text }, &Paging::default()),
            world.competitions.featured_game(STRANGER, Some(text)),
            world.competitions.tournaments(admin, Some(text), paging),
            tournament("format", json!(text)),
            tournament("name", json!(text)),
            tournament("bots", json!([text, "bot0"])),
            world.competitions.start_tournament(admin, "cup", request(json!({"format": "swiss"})), Some(text)),
        );
    }
}

#[tokio::test]
async fn no_number_is_a_fault() {
    let world = World::cup(json!({})).await;
    let admin = &world.admin;
    world.enter([idle(), idle()]).await;
    let hidden = world.start(json!({"format": "swiss", "hidden": true})).await;
    for id in [i64::MIN, -1, 0, i64::MAX] {
        let after = |after| Paging { after: Some(after), limit: Some(1000) };
        no_fault!(id;
            world.matches.game(admin, id),
            world.matches.replay(admin, id),
            world.matches.journal(admin, id, "red"),
            world.matches.match_(admin, id),
            world.reports.retry_match(admin, id),
            world.competitions.tournament(admin, id),
            world.competitions.cancel(admin, id),
            world.people.revoke_token(admin, id),
            world.entries.module(admin, "cup", "bot0", (id >> 32) as i32),
            world.reports.leaderboard(STRANGER, "cup", &after(id.cast_unsigned().to_string())),
            world.competitions.games(admin, GamesOf::Contest("cup"), &after(format!("{id}.{id}"))),
        );
    }
    for number in [0, 1, 1_000_000, 1 << 31, u32::MAX] {
        no_fault!(number;
            world.people.contests(admin, None, &Paging::first(number)),
            world.entries.activate(admin, "cup", "bot0", Activation { version: number, reason: None }),
            world.competitions.reveal(admin, hidden, Reveal { round: Some(number), reason: None }),
        );
        for key in ["ladder_games", "bots_per_user", "uploads_per_day", "log_cap_mib"] {
            no_fault!((key, number); world.competitions.update_contest(admin, "cup", request(json!({key: number}))));
        }
        for key in ["table_size", "repeats", "games_per_match", "rounds", "group_size", "advance"] {
            for format in Format::ALL {
                let new = request(json!({"format": format, key: number}));
                no_fault!((format, key, number); world.competitions.start_tournament(admin, "cup", new, None));
            }
        }
    }
    for time in ["0000-01-01T00:00:00+23:59", "9999-12-31T23:59:60Z", "-99999-01-01T00:00:00Z"] {
        no_fault!(time; world.competitions.update_contest(admin, "cup", request(json!({"deadline": time}))));
    }
}

#[tokio::test]
async fn a_burst_of_right_passwords_is_let_in_and_one_of_wrong_ones_is_not() {
    let world = World::new().await;
    world.contestant("jdoe").await;
    let burst = |password: &'static str| {
        let credentials = move || Credentials { login: "jdoe".into(), password: password.into() };
        futures_util::future::join_all(
            (0..30).map(|_| world.people.sign_in(credentials(), HERE, TokenKind::Api)),
        )
    };
    assert!(burst(PASSWORD).await.iter().all(Result::is_ok));
    let judged = burst("wrong").await.into_iter().map(code);
    assert_eq!(judged.filter(|&code| code == "wrong_credentials").count(), 10);
}
