//! One person has one account, however their provider describes them.

use serde_json::{Value, json};
use stallmanite_arena::*;

use crate::support::*;

const LIST: &str = "login,name,email,student number\nbob,\"Green, Bob\",,24002\n\
                    s17,Alice Brown,alice@example.edu,\njsmith,John Smith,john.smith@example.edu,\n";

async fn class() -> World {
    let world = World::cup(json!({"team_size": 2})).await;
    let options = ImportOptions { contest: Some("cup".into()), ..ImportOptions::default() };
    let import = world.entries.import_class(&world.admin, LIST.as_bytes(), &options).await;
    import.unwrap().accounts.unwrap();
    world
}

/// The login that someone gets, or the code of their refusal.
async fn sign_on(world: &World, subject: &str, said: Value) -> String {
    let text = |field: &str| said[field].as_str().map(str::to_owned);
    let person = Vouched {
        issuer: text("issuer").unwrap_or("https://provider".into()),
        subject: subject.into(),
        email: text("email"),
        email_verified: said["verified"] == true,
        username: text("username"),
        name: text("name"),
        student_id: None,
    };
    world.people.sign_on(person).await.map_or_else(|error| error.code().into(), |it| it.login)
}

async fn trust(world: &World, domain: &str) -> Result<ServerSettings> {
    world
        .people
        .set_server_settings(&world.admin, request(json!({"trusted_domains": [domain]})))
        .await
}

#[tokio::test]
async fn in_a_trusted_domain_an_address_or_a_user_name_leads_to_the_listed_account() {
    let world = class().await;
    assert_eq!(field(trust(&world, "https://example.edu").await), "trusted_domains");
    trust(&world, "@Example.edu").await.unwrap();
    assert!(world.people.server_settings(STRANGER).await.unwrap().trusted_domains.is_empty());
    for (subject, said, expected) in [
        ("a", json!({"email": "bob@example.com", "verified": true}), "sign_on_waits"),
        ("b", json!({"username": "bob@notexample.edu"}), "sign_on_waits"),
        ("c", json!({"username": "bob"}), "sign_on_waits"),
        ("d", json!({"email": "jsmith@example.edu"}), "sign_on_waits"),
        ("e", json!({"email": "alice@example.edu", "username": "bob"}), "sign_on_waits"),
        ("f", json!({"username": "BOB@example.edu"}), "bob"),
        ("g", json!({"username": "s17@example.edu", "email": "alice@example.edu"}), "s17"),
        ("h", json!({"email": "john.smith@example.edu"}), "jsmith"),
        ("i", json!({"email": "nora@example.edu", "name": "Some One"}), "nora"),
        ("j", json!({"email": "nora@example.edu", "issuer": "lti:moodle"}), "nora"),
    ] {
        assert_eq!(sign_on(&world, subject, said.clone()).await, expected, "{said}");
    }

    world.entries.appoint(&world.admin, "cup", "jsmith").await.unwrap();
    let teacher = json!({"email": "john.smith@example.edu", "issuer": "lti:moodle"});
    assert_eq!(sign_on(&world, "k", teacher).await, "sign_on_waits");
}

#[tokio::test]
async fn whoever_resembles_a_listed_student_waits_for_staff_and_never_becomes_a_twin() {
    let world = class().await;
    let assistant = world.contestant("assistant").await;
    world.entries.appoint(&world.admin, "cup", "assistant").await.unwrap();
    let people = [
        json!({"email": "bob@example.edu"}),
        json!({"name": "bob GREEN", "email": "bg@example.edu", "verified": true}),
        json!({"username": "24002@example.edu"}),
        json!({"email": "alice@example.edu"}),
    ];
    for (subject, said) in people.iter().enumerate().cycle().take(8) {
        assert_eq!(
            sign_on(&world, &subject.to_string(), said.clone()).await,
            "sign_on_waits",
            "{said}"
        );
    }
    let waiting = world.people.waiting_sign_ons(&assistant, Some("cup")).await.unwrap();
    let resembled = Vec::from_iter(waiting.iter().map(|it| it.resembles.join(" ")));
    assert_eq!(resembled, ["bob", "bob", "bob", "s17"]);

    let settle = async |who, at: usize, ruling| {
        world.people.settle_sign_on(who, Some("cup"), waiting[at].id, request(ruling)).await
    };
    let link = |login| json!({"decision": "link", "login": login});
    let other = json!({"slug": "other", "name": "Other", "game": "conveyor", "house_bots": false});
    world.competitions.create_contest(&world.admin, request(other)).await.unwrap();
    world.entries.set_member(&world.admin, "other", "s17", MemberChanges::default()).await.unwrap();
    for beyond in ["admin", "assistant", "s17"] {
        assert_eq!(code(settle(&assistant, 3, link(beyond)).await), "conflict", "{beyond}");
    }
    settle(&world.admin, 3, link("s17")).await.unwrap();
    settle(&assistant, 0, link("bob")).await.unwrap();
    settle(&assistant, 1, json!({"decision": "separate"})).await.unwrap();
    settle(&assistant, 2, json!({"decision": "dismiss"})).await.unwrap();
    assert!(world.people.waiting_sign_ons(&world.admin, None).await.unwrap().is_empty());
    for (subject, login) in [("0", "bob"), ("1", "bg"), ("3", "s17")] {
        assert_eq!(sign_on(&world, subject, json!({})).await, login);
    }
}

#[tokio::test]
async fn a_list_that_comes_after_a_sign_on_asks_whether_that_account_is_the_students() {
    let world = World::cup(json!({})).await;
    assert_eq!(sign_on(&world, "1", json!({"email": "bg@example.edu"})).await, "bg");
    let import = async |confirm: &str| {
        let options = request(json!({"contest": "cup", "confirm": confirm}));
        let list = b"login,email\nbob,bg@example.edu\n";
        world.entries.import_class(&world.admin, list, &options).await.unwrap().accounts
    };
    assert!(refusal(import("").await).to_string().contains("someone made the account \"bg\""));
    assert_eq!(import("bg").await.unwrap()[0].login, "bg");
}

#[tokio::test]
async fn a_merge_gives_one_row_all_the_work_and_every_way_in() {
    let world = class().await;
    let person = Vouched {
        issuer: "p".into(),
        subject: "1".into(),
        username: Some("twin".into()),
        ..Vouched::default()
    };
    let token = world.people.sign_on(person.clone()).await.unwrap().token;
    let twin = world.people.authenticate(&token).await.unwrap();
    world.send(&twin, "work", idle()).await.unwrap();
    let (admin, entries) = (&world.admin, &world.entries);
    let place = async |login, team| {
        entries.set_member(admin, "cup", login, request(json!({"team": team}))).await.unwrap()
    };
    let merge = async |login, into| {
        entries.merge_accounts(admin, login, request(json!({"into": into}))).await
    };
    for (login, team) in [("twin", "A"), ("s17", "A"), ("bob", "B"), ("jsmith", "B")] {
        place(login, Some(team)).await;
    }
    assert!(refusal(merge("twin", "bob").await).to_string().contains("different teams"));
    assert!(
        refusal(merge("twin", "admin").await).to_string().contains("staff and the other a student")
    );
    assert_eq!(code(merge("admin", "bob").await), "conflict");
    assert_eq!(
        [field(merge("twin", "twin").await), field(merge("twin", "nobody").await)],
        ["into"; 2]
    );

    place("bob", None).await;
    world.reports.adjust(admin, "cup", "twin", request(json!({"marks": 2}))).await.unwrap();
    assert_eq!(merge("twin", "bob").await.unwrap().student_id.as_deref(), Some("24002"));
    let marks = world.reports.marks(admin, "cup").await.unwrap();
    let rows = Vec::from_iter(
        marks.iter().map(|it| (&*it.login, it.team.as_deref(), it.bot.as_deref(), it.adjustment)),
    );
    assert_eq!(
        rows,
        [
            ("bob", Some("A"), Some("work"), 2.0),
            ("jsmith", Some("B"), None, 0.0),
            ("s17", Some("A"), Some("work"), 0.0)
        ]
    );
    assert_eq!(world.people.sign_on(person).await.unwrap().login, "bob");
    assert_eq!(code(world.people.authenticate(&token).await), "wrong_token");
}
