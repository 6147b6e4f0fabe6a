//! Class lists as learning platforms export them, and the accounts that they make.

use reqwest::Method;
use serde_json::{Value, json};

use crate::server::{Answer, Caller, Server};
use crate::support::shared;

pub fn import(admin: &Caller, query: &str, list: impl Into<Vec<u8>>) -> Answer {
    admin.request(Method::POST, &format!("/users/import?{query}")).body(list.into()).into()
}

/// Each account as `login|name|address|number`.
fn lines(answer: &Value) -> Vec<String> {
    let line = |item: &Value| {
        let cell = |field| item[field].as_str().unwrap_or_default();
        ["login", "real_name", "email", "student_id"].map(cell).join("|")
    };
    answer["items"].as_array().unwrap().iter().map(line).collect()
}

#[test]
#[ignore = "it reads ../shared, so scripts/test runs it where that folder is"]
fn every_reference_list_gives_its_accounts_from_shared() {
    let folder = shared("class-lists");
    let server = Server::start();
    let admin = server.admin();
    let send =
        |name| import(&admin, "", std::fs::read(folder.join(format!("{name}.csv"))).unwrap());
    for name in ["nom-prenom", "first-last"] {
        send(name).fails(422, "no column of logins or e-mail addresses");
    }
    let by_address = "alice.brown|Alice Brown|alice.brown@example.edu|\n\
                      bob.green|Bob Green|bob.green@example.edu|";
    for (name, expected) in [
        ("login-email", "abrown||alice.brown@example.edu|\nbgreen||bob.green@example.edu|"),
        ("canvas-gradebook", "abrown|Brown, Alice||20240001\nbgreen|Green, Bob||20240002"),
        ("moodle-participants", by_address),
        ("classroom-grades", by_address),
        (
            "moodle-fr",
            "elise.brun|Élise Brun|elise.brun@example.edu|20240001\n\
             luc.vert|Luc Vert|luc.vert@example.edu|20240002",
        ),
        ("blackboard", "abrown|Alice Brown||20240001"),
    ] {
        let made = lines(&send(name).is(201));
        assert_eq!(made.join("\n"), expected, "{name}");
        let logins: Vec<_> = made.iter().map(|line| line.split('|').next().unwrap()).collect();
        admin.delete(&format!("/users?logins={}", logins.join(","))).is(204);
        assert_eq!(admin.list("/users").len(), 1);
    }
}

#[test]
#[ignore = "it reads ../shared, so scripts/test runs it where that folder is"]
fn every_reference_gradebook_gives_its_accounts_from_shared() {
    let server = Server::start();
    let admin = crate::class::open(&server, json!({"team_size": 2}));
    let send = |query, name: &str| {
        import(&admin, query, std::fs::read(shared("gradebooks").join(name)).unwrap())
    };
    let numeric = lines(&send("", "canvas-numeric-logins.csv").is(201));
    assert_eq!(numeric, ["21904567|Brown, Alice||0024001", "21904568|Green, Bob||0024002"]);
    assert_eq!(
        lines(&send("", "canvas-test-student.csv").is(201)),
        ["abrown|Alice Brown||0024001"]
    );
    send("contest=ai", "moodle-several-groups.csv")
        .fails(422, "the column \"Groups\" holds several");
    send("contest=ai&team_groups=Pair", "moodle-several-groups.csv").is(201);
    let teams = admin.list("/contests/ai/teams");
    assert_eq!((teams.len(), &teams[0]["members"]), (1, &json!(["alice.brown", "bob.green"])));
}

#[test]
fn a_list_is_previewed_imported_corrected_and_removed() {
    let server = Server::start();
    let admin = server.admin();
    let list = "Wer;Post\nPupil A;A.One@example.edu\nPupil B;a.one@example.org\n";
    let expected = ["a.one|Pupil A|a.one@example.edu|", "a.one2|Pupil B|a.one@example.org|"];
    let preview = import(&admin, "dry_run=true&name=Wer", list).is(200);
    assert_eq!(lines(&preview), expected);
    assert_eq!(preview["columns"][1]["role"], "email");
    import(&admin, "", b"aa;Zo\xc3\xa9\nbb;Zo\xe9\n").fails(422, "mixes UTF-8");
    import(&admin, "name=Who", list).fails(422, "no column \"Who\"");
    assert_eq!(admin.list("/users").len(), 1);

    let made = import(&admin, "name=Wer", list).is(201);
    assert_eq!(lines(&made), expected);
    import(&admin, "name=Wer", list).fails(422, "row 2: the account \"a.one\" has this e-mail");
    for login in ["a.one", "A.One@example.edu"] {
        let credentials = json!({"login": login, "password": made["items"][0]["password"]});
        assert_eq!(server.stranger().post("/tokens", credentials).is(201)["login"], "a.one");
    }

    admin.patch("/users/a.one2", json!({"email": "a.one@example.edu"})).fails(422, "\"a.one\"");
    let corrected =
        admin.patch("/users/a.one2", json!({"real_name": "Pupil C", "student_id": "7"}));
    assert_eq!(
        lines(&json!({"items": [corrected.is(200)]})),
        ["a.one2|Pupil C|a.one@example.org|7"]
    );
    admin.delete("/users?logins=a.one,nobody").fails(422, "\"nobody\" is not an account");
    admin.delete("/users?logins=a.one,admin").fails(422, "is an admin");
    assert_eq!(admin.list("/users").len(), 3);
}
