//! What Copying finds, and what it leaves alone.

use serde_json::{Value, json};
use stallmanite_kit::games;

use crate::class::*;
use crate::server::{Caller, Server};
use crate::support::fixture;

fn handout(name: &str) -> String {
    std::fs::read_to_string(fixture(&format!("handout/{name}.py"))).unwrap()
}

fn example(folder: &str, name: &str) -> String {
    let mut files = games::example("connect-four").unwrap().files_in(folder);
    String::from_utf8(files.find(|(path, _)| *path == name).unwrap().1.to_vec()).unwrap()
}

fn flags(staff: &Caller, contest: &str) -> Value {
    let found = staff.list(&format!("/contests/{contest}/copies"));
    found.iter().map(|flag| json!([flag["kind"], flag["bots"]])).collect()
}

#[test]
fn starters_and_code_from_the_description_are_not_copies() {
    let server = Server::start();
    let staff = open(&server, json!({"game": "connect-four"}));
    let pupils: [_; 6] = enrol(&server, "login\np0\np1\np2\np3\np4\np5\n");
    for (number, pupil) in pupils.iter().enumerate() {
        let code = if number < 4 {
            handout(&format!("student{number}"))
        } else {
            example("starters/", "bot.py")
        };
        send(pupil, bot(&format!("bot{number}"), "bot.py", code)).is(201);
    }
    assert_eq!(flags(&staff, "ai").as_array().unwrap().len(), 6, "all pairs of the four");
    let description = format!(
        "Here's a start, which you're free to use:\n\n```python\n{}```\n",
        handout("handout")
    );
    staff.patch(AT, json!({"description": description})).is(200);
    assert_eq!(flags(&staff, "ai"), json!([]));
}

#[test]
fn a_house_bot_behind_a_table_and_last_years_entry_are_found_and_shown_in_the_marks() {
    let server = Server::start();
    let admin = open(&server, json!({"game": "connect-four", "house_bots": false}));
    add_milestone(&admin, json!({"opponents": ["random"], "seeds": 1}));
    let [senior, padder] = enrol(&server, "login\nsenior\npadder\n");
    send(&senior, bot("old", "bot.py", handout("student2"))).is(201);
    let table = format!(
        "TABLE = '{}'\nif False:\n    TABLE = [{}]\n",
        "x".repeat(100_000),
        "1,".repeat(52_000)
    );
    send(&padder, bot("padded", "bot.py", table + &example("bots/", "planner.py"))).is(201);
    assert_eq!(flags(&admin, "ai"), json!([["similar_source", ["padded", "house:planner"]]]));
    assert_eq!(admin.list(&format!("{AT}/marks"))[0]["resembles"], json!(["house:planner"]));
    assert!(browse(&admin, "/admin/contests/ai/marks").text().contains("house:planner"));
    let sides = get(&admin, "/copies/padded/house:planner").is(200);
    assert!(sides["items"][1]["files"][0]["shared_lines"].as_array().unwrap().len() > 20);

    post(&admin, "/copy", json!({"slug": "between"})).is(201);
    admin.post("/contests/between/copy", json!({"slug": "next"})).is(201);
    let (junior, assistant) = (server.sign_up("junior"), server.sign_up("assistant"));
    let upload = junior.request(reqwest::Method::POST, "/contests/next/bots");
    let renamed = handout("student2").replace("view", "vue").replace("grid", "grille");
    crate::server::Answer::from(upload.multipart(bot("new", "bot.py", renamed))).is(201);
    assert_eq!(flags(&admin, "next"), json!([["similar_source", ["new", "ai:old"]]]));
    admin.get("/contests/next/copies/new/ai:old").is(200);

    // This year's assistant learns of the likeness, and nothing of last year's class.
    crate::server::Answer::from(
        admin.request(reqwest::Method::PUT, "/contests/next/staff/assistant"),
    )
    .is(200);
    let flag = assistant.list("/contests/next/copies").remove(0);
    let earlier = flag["bots"][1].as_str().unwrap();
    assert!(earlier.starts_with("earlier:") && flag["owners"][1] == "", "{flag}");
    assistant.get(&format!("/contests/next/copies/new/{earlier}")).is(403);
    assistant.get("/contests/next/copies/new/ai:old").is(404);
}

#[test]
fn a_withdrawn_opponent_is_found_in_a_build_folder_and_in_a_string() {
    let server = Server::start();
    let staff = open(&server, json!({"game": "connect-four"}));
    let boss = handout("student2");
    send(&staff, bot("boss", "bot.py", boss.clone())).is(201);
    add_milestone(&staff, json!({"opponents": ["boss"], "seeds": 1}));
    staff.delete(&format!("{AT}/bots/boss")).is(204);
    let [folder, string] = enrol(&server, "login\nfolder\nstring\n");
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, text) in [("bot.py", "from target.ai import play"), ("target/ai.py", &boss)] {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    }
    send(&folder, bot("nested", "bot.zip", zip.finish().unwrap().into_inner())).is(201);
    send(&string, bot("quoted", "bot.py", format!("exec('''{boss}''')"))).is(201);
    for row in staff.list(&format!("{AT}/marks")) {
        assert!(row["resembles"].as_array().unwrap().contains(&json!("opponent:boss")), "{row}");
    }
}
