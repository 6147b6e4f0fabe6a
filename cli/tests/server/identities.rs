//! Who a login is, and who may know.

use serde_json::{Value, json};

use crate::class::*;
use crate::class_lists::import;
use crate::idle_bot;
use crate::server::{Caller, Server};

#[test]
fn a_row_attaches_to_a_self_made_account_only_once_an_admin_confirms_it() {
    let server = Server::start();
    let admin = open(&server, json!({"visibility": "members"}));
    let squatter = server.sign_up("s1010");
    let list = "login,name,student number\ns1009,First Student,9\ns1010,Second Student,10\n";
    import(&admin, "contest=ai", list).fails(422, "row 3: someone made the account \"s1010\"");
    import(&admin, "contest=ai&confirm=s1009", list).fails(422, "row 3");
    let preview = import(&admin, "contest=ai&dry_run=true", list).is(200);
    assert_eq!([0, 1].map(|row| preview["items"][row]["self_made"].clone()), [false, true]);
    assert!(squatter.get("/me").is(200)["real_name"].is_null());
    get(&squatter, "").is(404);
    admin.get("/users/s1009").is(404);

    import(&admin, "contest=ai&confirm=s1010", list).is(201);
    assert_eq!(squatter.get("/me").is(200)["real_name"], "Second Student");
    import(&admin, "contest=ai", list).is(201);
}

#[test]
fn an_assistant_learns_nothing_by_enrolling_a_login() {
    let server = Server::start();
    let admin = open(&server, json!({}));
    add_milestone(&admin, json!({}));
    let list = "login,name,email\naa,Secret A,aa@secret.example\nbb,Secret B,\ncc,Secret C,\ndd,Secret D,\n";
    let password = import(&admin, "", list).is(201)["items"][0]["password"].take();
    let assistant = server.sign_up("assistant");
    put(&admin, "/staff/assistant", json!({})).is(200);
    let answers = [
        put(&assistant, "/members/aa", json!({})),
        put(&assistant, "/staff/bb", json!({})),
        put(&assistant, "/extensions/cc", json!({"deadline": "2099-06-01T00:00:00Z"})),
        send(&assistant, bot("theirs", "bot.wasm", idle_bot("")).text("owner", "dd")),
    ];
    let read =
        ["/members", "/marks", "/marks.csv", "/leaderboard.csv"].map(|path| get(&assistant, path));
    for answer in
        answers.into_iter().chain(read).chain([browse(&assistant, "/admin/contests/ai/people/aa")])
    {
        assert!(
            answer.status < 300 && !answer.text().to_lowercase().contains("secret"),
            "{}",
            answer.text()
        );
    }
    let index = unzip(&get(&assistant, "/sources.zip").body).pop().unwrap().1;
    assert!(
        String::from_utf8(index)
            .is_ok_and(|index| index.contains("theirs") && !index.contains("Secret"))
    );
    assert!(get(&admin, "/marks.csv").text().contains("Secret D"));

    let token =
        server.stranger().post("/tokens", json!({"login": "aa", "password": password})).is(201);
    post(&server.with_token(token["token"].as_str().unwrap()), "/join", json!({})).is(200);
    assert_eq!(put(&admin, "/members/AA@secret.example", json!({})).is(200)["login"], "aa");
    assert_eq!(assistant.list(&format!("{AT}/members"))[0]["real_name"], "Secret A");
}

#[test]
fn a_login_that_nobody_chose_stays_within_the_class() {
    let server = Server::start();
    let staff = open(&server, json!({"team_size": 2}));
    let [alice, classmate] =
        enrol(&server, "email,team\nalice.brown@example.edu,Pair\nb@example.edu,\n");
    let (chooser, outsider) = (server.sign_up("chooser"), server.sign_up("outsider"));
    put(&staff, "/members/chooser", json!({"team": "Pair"})).is(200);
    post(&outsider, "/join", json!({})).is(200);
    send(&alice, bot("ours", "bot.wasm", idle_bot(""))).is(201);
    let credit = |who: &Caller| {
        let bot = get(who, "/bots/ours").is(200);
        json!([bot["owner"], bot["members"], bot["versions"][0]["uploaded_by"]])
    };
    for insider in [&classmate, &chooser, &staff] {
        assert_eq!(
            credit(insider),
            json!(["alice.brown", ["alice.brown", "chooser"], "alice.brown"])
        );
    }
    for stranger in [&server.stranger(), &outsider] {
        assert_eq!(credit(stranger), json!(["", ["chooser"], ""]));
        assert_eq!(stranger.list(&format!("{AT}/bots?owner=alice.brown")), [] as [Value; 0]);
    }
    let suggested = |who: &Caller| {
        let page = browse(who, "/contests/ai/editor").text().replace("&#34;", "\"");
        page.split_once("\"botName\":\"").unwrap().1.split('"').next().unwrap().to_owned()
    };
    assert!(suggested(&alice).starts_with("bot-"));
    assert_eq!(suggested(&chooser), "chooser");
}

#[test]
fn a_thousand_rows_in_pairs_get_their_passwords_without_a_slow_hash_each() {
    let server = Server::start();
    let admin = open(&server, json!({"team_size": 2}));
    let rows: String = (0..1000).map(|n| format!("s{n},Pair {}\n", n / 2)).collect();
    let class = import(&admin, "contest=ai", format!("login,team\n{rows}")).is(201);
    let last = &class["items"][999];
    server
        .stranger()
        .post("/tokens", json!({"login": "s999", "password": last["password"]}))
        .is(201);
    assert_eq!(admin.list(&format!("{AT}/teams")).len(), 500);
    let mut sql = crate::sql::Sql::connect(server.database.as_ref().unwrap().url());
    let slow = sql.texts("SELECT login FROM users WHERE password_hash NOT LIKE '%$m=64,t=1,%'");
    assert_eq!(slow, ["admin"], "a password that someone may have chosen keeps the slow hash");
}

#[test]
fn a_replay_drops_the_private_login_that_its_bot_was_once_named_after() {
    let server = Server::start();
    let staff = open(&server, json!({}));
    let [alice] = enrol(&server, "login\nalice.brown\n");
    send(&alice, bot("alice.brown", "bot.wasm", idle_bot("a"))).is(201);
    let id = post(
        &staff,
        "/tournaments",
        json!({"format": "round_robin", "bots": ["alice.brown", "idle"]}),
    )
    .is(202)["id"]
        .take();
    staff.finished(&id);
    post(&alice, "/bots/alice.brown/rename", json!({"name": "swift"})).is(200);
    let game = &staff.list(&format!("/tournaments/{id}/games"))[0]["id"];
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("r"),
        server.stranger().get(&format!("/games/{game}/replay")).body,
    )
    .unwrap();
    let proof = crate::support::run(folder.path(), ["verify", "r", "--json"]).succeeds();
    let frames = server.stranger().page(&format!("/games/{game}/frames")).text();
    for shown in [proof, frames] {
        assert!(shown.contains("swift") && !shown.contains("alice"), "{shown}");
    }
}
