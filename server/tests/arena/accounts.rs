use serde_json::json;
use stallmanite_arena::*;

use crate::support::*;

fn with_password(login: &str, password: &str) -> Credentials {
    Credentials { login: login.into(), password: password.into() }
}

#[tokio::test]
async fn tokens_work_until_revoked_and_no_secret_is_stored() {
    let world = World::new().await;
    let first =
        world.people.sign_up(STRANGER, credentials("JDoe"), HERE, TokenKind::Api).await.unwrap();
    assert_eq!(first.login, "jdoe");
    let again = world.people.sign_up(STRANGER, credentials("jdoE"), HERE, TokenKind::Api);
    assert_eq!(code(again.await), "login_taken");
    for wrong in [with_password("jdoe", "incorrect"), credentials("nobody"), credentials("house")] {
        assert_eq!(
            code(world.people.sign_in(wrong, HERE, TokenKind::Api).await),
            "wrong_credentials"
        );
    }
    let session =
        world.people.sign_in(credentials("JDOE"), HERE, TokenKind::Session).await.unwrap();
    let jdoe = world.people.authenticate(&session.token).await.unwrap();
    assert_eq!((jdoe.login(), jdoe.is_admin()), (Some("jdoe"), false));
    let laptop =
        world.people.create_token(&jdoe, request(json!({"label": "laptop"}))).await.unwrap();

    let stored =
        "SELECT concat((SELECT json_agg(u) FROM users u), (SELECT json_agg(t) FROM tokens t))";
    let stored: String = sqlx::query_scalar(stored).fetch_one(&world.sql).await.unwrap();
    assert!(stored.contains("$argon2id$"));
    for secret in [PASSWORD, &first.token[4..], &hex::encode(&first.token)] {
        assert!(!stored.contains(secret));
    }

    let listed = world.people.tokens(&jdoe, &Paging::default()).await.unwrap().items;
    assert_eq!(Vec::from_iter(listed.iter().map(|t| t.label.as_deref())), [Some("laptop"), None]);
    assert_eq!(code(world.people.revoke_token(&world.admin, listed[0].id).await), "not_found");
    world.people.revoke_token(&jdoe, listed[0].id).await.unwrap();
    assert_eq!(code(world.people.authenticate(&laptop.token).await), "wrong_token");
    world.execute("UPDATE tokens SET expires_at = now() WHERE expires_at IS NOT NULL").await;
    assert_eq!(code(world.people.authenticate(&session.token).await), "wrong_token");
    world.people.sign_out(&world.people.authenticate(&first.token).await.unwrap()).await.unwrap();
    assert_eq!(code(world.people.authenticate(&first.token).await), "wrong_token");
}

#[tokio::test]
async fn a_new_password_signs_out_everyone_else() {
    let world = World::new().await;
    let jdoe = world.contestant("jdoe").await;
    let other = world.people.create_token(&jdoe, NewToken::default()).await.unwrap();
    let change = |current: &str, new: &str| {
        let change = json!({"current_password": current, "new_password": new});
        world.people.change_password(&jdoe, request(change))
    };
    assert_eq!(code(change("incorrect", "café au lait").await), "wrong_password");
    assert_eq!(field(change(PASSWORD, "short").await), "new_password");
    change(PASSWORD, "café au lait").await.unwrap();
    assert_eq!(code(world.people.authenticate(&other.token).await), "wrong_token");
    assert_eq!(world.count("SELECT count(*) FROM tokens").await, 1);
    world
        .people
        .sign_in(with_password("jdoe", "cafe\u{301} au lait"), HERE, TokenKind::Api)
        .await
        .unwrap();

    let reset = |who| world.people.reset_password(who, "jdoe", PasswordReset::default());
    assert_eq!(code(reset(&jdoe).await), "admin_only");
    let fresh = reset(&world.admin).await.unwrap();
    assert_eq!(world.count("SELECT count(*) FROM tokens").await, 0);
    world.people.sign_in(fresh, HERE, TokenKind::Api).await.unwrap();
}

#[tokio::test]
async fn the_first_start_happens_once() {
    let world =
        World::with(|options| options.admin_token = Some("from the environment".into())).await;
    let (a, b) =
        tokio::join!(world.competitions.first_start(true), world.competitions.first_start(true));
    let admin = a.unwrap().xor(b.unwrap()).unwrap();
    let token = world.people.sign_in(admin, HERE, TokenKind::Api).await.unwrap().token;
    for token in [&token, "from the environment"] {
        assert!(world.people.authenticate(token).await.unwrap().is_admin());
    }
    let contests = world.people.contests(STRANGER, None, &Paging::default()).await.unwrap().items;
    assert_eq!(Vec::from_iter(contests.iter().map(|c| &*c.slug)), ["conveyor", "diplomacy"]);
    assert!(contests.iter().all(|contest| contest.ladder && contest.bots >= 2));
}

#[tokio::test]
async fn admins_manage_accounts() {
    let world = World::new().await;
    let (admin, jdoe) = (&world.admin, world.contestant("jdoe").await);
    world.people.set_server_settings(admin, request(json!({"sign_up_open": false}))).await.unwrap();
    let sign_up = |who| world.people.sign_up(who, credentials("zoe"), HERE, TokenKind::Api);
    assert_eq!(code(sign_up(STRANGER).await), "sign_up_closed");
    let zoe = sign_up(admin).await.unwrap().token;

    let promotion = || request(json!({"admin": true, "real_name": "Zoé Roux"}));
    assert_eq!(code(world.entries.update_account(&jdoe, "jdoe", promotion()).await), "admin_only");
    world.entries.update_account(admin, "zoe", promotion()).await.unwrap();
    assert!(world.people.authenticate(&zoe).await.unwrap().is_admin());
    let found = world.people.users(admin, Some("ZOE R"), &Paging::default()).await.unwrap().items;
    assert_eq!(found, [world.people.user(admin, "zoe").await.unwrap()]);
    let page = world.people.users(admin, None, &Paging::first(2)).await.unwrap();
    let rest =
        world.people.users(admin, None, &Paging { after: page.next, limit: None }).await.unwrap();
    assert_eq!((page.items.len(), rest.items, rest.next), (2, found, None));

    assert_eq!(code(world.people.user(&jdoe, "zoe").await), "owner_only");
    assert_eq!(code(world.entries.delete_user(&jdoe, "zoe").await), "owner_only");
    assert_eq!(code(world.entries.delete_user(admin, "admin").await), "conflict");
    assert_eq!(
        code(world.entries.update_account(admin, "admin", request(json!({"admin": false}))).await),
        "conflict"
    );
    world.entries.delete_user(admin, "zoe").await.unwrap();
    assert_eq!(code(world.people.authenticate(&zoe).await), "wrong_token");
    assert_eq!(world.count("SELECT count(real_name) FROM users").await, 0);
    sign_up(admin).await.unwrap();
}

#[tokio::test]
async fn guessing_and_mass_sign_ups_are_stopped() {
    let world = World::with(|options| {
        options.limits.wrong_guesses_per_minute = 2;
        options.limits.wrong_guesses_per_address = 4;
        options.limits.sign_ups_per_hour = 1;
        options.limits.tokens_per_hour = 1;
    })
    .await;
    let jdoe = world.contestant("jdoe").await;
    world.people.create_token(&jdoe, NewToken::default()).await.unwrap();
    assert_eq!(
        code(world.people.create_token(&jdoe, NewToken::default()).await),
        "too_many_requests"
    );
    let error =
        refusal(world.people.sign_up(STRANGER, credentials("zoe"), HERE, TokenKind::Api).await);
    assert!(error.kind() == ErrorKind::TooMany && error.retry_after().unwrap().as_secs() > 3000);

    let sign_in = |login, password| {
        world.people.sign_in(with_password(login, password), HERE, TokenKind::Api)
    };
    for _ in 0..3 {
        sign_in("jdoe", PASSWORD).await.unwrap();
    }
    for _ in 0..2 {
        assert_eq!(code(sign_in("jdoe", "incorrect").await), "wrong_credentials");
    }
    assert_eq!(code(sign_in("jdoe", PASSWORD).await), "too_many_requests");
    world
        .people
        .sign_in(credentials("jdoe"), "::1".parse().unwrap(), TokenKind::Api)
        .await
        .unwrap();
    for (login, expected) in [("aa", 401), ("bb", 401), ("cc", 429)] {
        assert_eq!(refusal(sign_in(login, "incorrect").await).kind().status(), expected);
    }
    world.execute("UPDATE attempts SET resets_at = now()").await;
    sign_in("jdoe", PASSWORD).await.unwrap();
}

#[tokio::test]
async fn a_classroom_behind_one_address_meets_no_limit() {
    let world = World::new().await;
    for pupil in 0..100 {
        let login = format!("pupil{pupil}");
        for _ in 0..3 {
            let slip = world.people.sign_in(credentials(&login), HERE, TokenKind::Session);
            assert_eq!(code(slip.await), "wrong_credentials");
        }
        world.contestant(&login).await;
    }
}

#[tokio::test]
async fn a_class_list_is_imported_whole_or_not_at_all() {
    let world = World::new().await;
    let jdoe = world.contestant("jdoe").await;
    assert_eq!(code(world.import_users(&jdoe, b"zoe;Z\n").await), "admin_only");
    let error = refusal(world.import_users(&world.admin, b"login;name\nzoe;Z\n\nJDoe;J\n").await);
    assert!(error.to_string().contains("row 4: the login \"jdoe\" is taken"), "{error}");
    assert_eq!(code(world.people.user(&world.admin, "zoe").await), "not_found");

    let class = world.import_users(&world.admin, b"zoe;Zo\xe9\r\nmax;\r\n").await.unwrap();
    assert_eq!(Vec::from_iter(class.iter().map(|u| u.real_name.as_deref())), [Some("Zoé"), None]);
    for pupil in class {
        let first = with_password(&pupil.login, &pupil.password.unwrap());
        world.people.sign_in(first, HERE, TokenKind::Api).await.unwrap();
    }
}
