//! A course from its class list to its marks, and what becomes of it afterwards.

use std::io::{Cursor, Write};

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::{Value, json};
use stallmanite_kit::{Starter, house};

use crate::class::{AT, close, get, marks, post, put, send, totals};
use crate::class_lists::import;
use crate::idle_bot;
use crate::server::{Answer, Caller, Server, eventually};

const MOODLE: &str = "\u{feff}\"First name\",\"Last name\",\"ID number\",\"Email address\",Groups
Student,A1,1,a1@example.edu,Pair A\nStudent,A2,2,a2@example.edu,Pair A
Student,B1,3,b1@example.edu,Pair B\nStudent,B2,4,b2@example.edu,Pair B
Student,C1,5,c1@example.edu,Pair C\nStudent,C2,6,c2@example.edu,Pair C
Student,D1,7,d1@example.edu,Pair D\n=Student,É1,8,e1@example.edu,\n";

const SEARCH: &str = "
int Distance(int from, int to, const int *wall, int side) {
    int seen[400], todo[400], head = 0, tail = 0;
    for (int i = 0; i < side * side; i++) seen[i] = -1;
    seen[from] = 0; todo[tail++] = from;
    while (head < tail) {
        int here = todo[head++];
        const int steps[4] = {1, -1, side, -side};
        for (int step : steps) {
            int there = here + step;
            if (there >= 0 && there < side * side && !wall[there] && seen[there] < 0) {
                seen[there] = seen[here] + 1; todo[tail++] = there;
            }
        }
    }
    return seen[to];
}";
const GREEDY: &str = "
int Best(const int *value, const int *distance, int count) {
    int best = -1; double top = 0;
    for (int i = 0; i < count; i++) {
        double worth = value[i] / (1.0 + distance[i]);
        if (worth > top) { top = worth; best = i; }
    }
    return best;
}";
const CAUTIOUS: &str = "
bool Risky(const int *x, const int *y, int count, int px, int py) {
    for (int i = 0; i < count; i++) {
        if (abs(x[i] - px) + abs(y[i] - py) <= 2) return true;
    }
    return false;
}";

/// The C++ starter with someone's own code after it.
fn starter_with(own: &str) -> String {
    let zip = Starter::download("conveyor", stallmanite_kit::Language::Cpp).unwrap().1;
    let mut zip = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    std::io::read_to_string(zip.by_name("my-bot/my-bot.cpp").unwrap()).unwrap() + own
}

fn zipped(path: &str, text: &str) -> Part {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(text.as_bytes()).unwrap();
    Part::bytes(zip.finish().unwrap().into_inner()).file_name("source.zip")
}

fn form(name: &str, module: &[u8], source: &str) -> Form {
    let file = Part::bytes(module.to_vec()).file_name("bot.wasm");
    Form::new()
        .text("name", name.to_owned())
        .part("file", file)
        .part("source", zipped("src/bot.cpp", source))
}

fn open(server: &Server) -> Caller {
    let contest = json!({
        "slug": "ai", "name": "AI", "game": "conveyor", "ladder": false, "house_bots": false,
        "settings": {"duration": 120}, "deadline": "2099-01-01T00:00:00Z", "join_code": "sesame",
        "visibility": "members", "show_owners": false, "team_size": 2,
    });
    server.admin().post("/contests", contest).is(201);
    let assistant = server.sign_up("assistant");
    put(&server.admin(), "/staff/assistant", json!({})).is(200);
    assistant
}

#[test]
fn a_course_runs_from_a_moodle_list_to_its_marks() {
    let server = Server::start();
    let staff = open(&server);
    let trio = MOODLE.replace("d1@example.edu,Pair D", "d1@example.edu,pair a");
    import(&server.admin(), "contest=ai", trio).fails(422, "row 8: the team \"Pair A\" is full");
    let class = import(&server.admin(), "contest=ai", MOODLE).is(201);
    let [a1, a2, b1, c1, c2, d1] = [0, 1, 2, 4, 5, 6].map(|row: usize| {
        let account = &class["items"][row];
        let credentials = json!({"login": account["email"], "password": account["password"]});
        server.with_token(
            server.stranger().post("/tokens", credentials).is(201)["token"].as_str().unwrap(),
        )
    });

    let milestone =
        |name, opponent| json!({"name": name, "opponents": [opponent], "seeds": 2, "marks": 7.5});
    post(&staff, "/marking", json!({})).fails(409, "add a milestone");
    post(&staff, "/milestones", milestone("Beat idle", "nobody"))
        .fails(422, "\"nobody\" is neither");
    post(&staff, "/milestones", milestone("Total", "idle")).fails(422, "a column of the marks");
    post(&staff, "/milestones", milestone("Beat idle", "idle")).is(201);
    let mut unreachable = milestone("High score", "idle");
    unreachable["min_score"] = 1_000_000.into();
    post(&staff, "/milestones", unreachable).is(201);

    // A pair shares its bot, and no one else learns whose it is.
    let good = house::module("conveyor", "save-all").unwrap();
    send(&a1, form("alpha", &idle_bot("first try"), "")).is(201);
    let second = send(&a2, form("alpha", &good, &starter_with(SEARCH))).is(201);
    assert_eq!(
        [&second["owner"], &second["team"], &second["version"]],
        [&json!("a1"), &json!("Pair A"), &json!(2)]
    );
    send(&a2, form("another", &good, "")).fails(409, "\"alpha\"");
    get(&a1, "/bots/alpha/versions/2/source").is(200);
    let alpha = get(&a1, "/bots/alpha").is(200);
    assert_eq!(
        [&alpha["members"], &alpha["versions"][1]["uploaded_by"]],
        [&json!(["a1", "a2"]), &json!("a2")]
    );
    post(&staff, "/milestones", milestone("Beat a pair", "alpha")).fails(422, "is a contestant's");
    let practice = eventually("practice", || {
        let result = get(&a2, "/bots/alpha/milestones").is(200)["practice"][0].take();
        result["passed"].is_boolean().then_some(result)
    });
    assert_eq!(practice["passed"], true);
    let practice_game = format!("/games/{}", practice["games"][0]["id"]);
    assert_eq!(a1.get(&practice_game).is(200)["kind"], "practice");
    b1.get(&practice_game).is(404);
    let paths = ["/leaderboard", "/leaderboard.csv", "/bots", "/bots/alpha", "/games", "/teams"];
    for seen in paths.map(|path| get(&b1, path)) {
        assert_eq!(seen.status, 200);
        assert!(
            !["\"a1\"", "\"a2\"", ",a1"].iter().any(|login| seen.text().contains(login)),
            "{}",
            seen.text()
        );
    }
    assert!(b1.list(&format!("{AT}/bots?owner=a1")).is_empty());

    let disguised = SEARCH
        .replace("seen", "vu")
        .replace("todo", "file")
        .replace("400", "512")
        .replace("; ", ";\n\t// ok\n\t");
    send(&b1, form("beta", &good, &starter_with(&disguised))).is(201);
    send(&c1, form("gamma", &idle_bot("gamma"), &starter_with(GREEDY))).is(201);
    send(&d1, form("delta", &idle_bot("delta"), &starter_with(CAUTIOUS))).is(201);

    // One pair gets more time, and only that pair.
    close(&staff);
    put(&staff, "/extensions/c1", json!({"deadline": "2020-01-01T00:00:00Z"}))
        .fails(422, "must be after the contest's");
    put(&staff, "/extensions/c1", json!({"deadline": "2099-01-01T00:00:00Z", "reason": "Ill"}))
        .is(200);
    assert_eq!([&c2, &d1].map(|who| get(who, "").is(200)["open"].take()), [true, false]);
    send(&d1, form("delta", &good, "")).fails(403, "deadline passed");
    post(&d1, "/teams/leave", json!({})).fails(403, "deadline passed");
    post(&staff, "/publish", json!({})).fails(409, "deadline has not passed");
    post(&staff, "/marking", json!({})).is(202);
    assert!(marks(&staff).contains("Pair C,gamma,1,marked,0,0,0"));
    let also_good = house::module("conveyor", "big-ones").unwrap();
    let late = send(&c2, form("gamma", &also_good, &starter_with(GREEDY))).is(201);
    assert_eq!(
        marks(&staff),
        "login,real_name,email,student_id,team,bot,version,status,Beat idle,High score,total
a1,Student A1,a1@example.edu,1,Pair A,alpha,2,marked,7.5,0,7.5
a2,Student A2,a2@example.edu,2,Pair A,alpha,2,marked,7.5,0,7.5
b1,Student B1,b1@example.edu,3,Pair B,beta,1,marked,7.5,0,7.5
b2,Student B2,b2@example.edu,4,Pair B,beta,1,marked,7.5,0,7.5
c1,Student C1,c1@example.edu,5,Pair C,gamma,2,marked,7.5,0,7.5
c2,Student C2,c2@example.edu,6,Pair C,gamma,2,marked,7.5,0,7.5
d1,Student D1,d1@example.edu,7,Pair D,delta,1,marked,0,0,0
e1,'=Student É1,e1@example.edu,8,,,,no_entry,0,0,0
"
    );

    // Equal modules do equally well, in games that only their own team sees, from its own deadline on.
    let marked = |bot| get(&staff, &format!("/bots/{bot}/milestones")).is(200)["marked"].take();
    assert_eq!(marked("alpha")[0]["mean_score"], marked("beta")[0]["mean_score"]);
    let game_of = |bot| format!("/games/{}", marked(bot)[0]["games"][0]["id"]);
    let (secret_game, late_game) = (game_of("alpha"), game_of("gamma"));
    assert_ne!(staff.get(&secret_game).is(200)["seed"], staff.get(&practice_game).is(200)["seed"]);
    a1.get(&format!("{secret_game}/replay")).is(200);
    assert_eq!(get(&a1, "/bots/alpha/milestones").is(200)["marked"], marked("alpha"));
    b1.get(&format!("{secret_game}/replay")).is(404);
    c1.get(&format!("{late_game}/replay")).is(404);
    assert!(get(&c1, "/bots/gamma/milestones").is(200)["marked"].is_null());
    put(&staff, "/extensions/c1", json!({"deadline": late["received_at"]})).is(200);
    c1.get(&format!("{late_game}/replay")).is(200);

    let mut flags = staff.list(&format!("{AT}/copies"));
    flags.sort_by_key(|flag| format!("{} {}", flag["kind"], flag["bots"]));
    let flags = Value::from_iter(flags.iter().map(|flag| json!([flag["kind"], flag["bots"]])));
    assert_eq!(
        flags,
        json!([
            ["same_module", ["alpha", "beta", "house:save-all"]],
            ["same_module", ["gamma", "house:big-ones"]],
            ["similar_source", ["alpha", "beta"]]
        ])
    );
    let side = &get(&staff, "/copies/alpha/beta").is(200)["items"][0]["files"][0];
    let first_shared = side["shared_lines"][0].as_u64().unwrap() as usize;
    assert!(
        first_shared >= starter_with("").lines().count(),
        "the starter's lines are left out: {side}"
    );

    // Staff's upload and choice count after the deadline: in the marks, the final and the export.
    send(&d1, form("delta", &good, "").text("owner", "c1")).is(403);
    send(&staff, form("delta", &good, "").text("owner", "d1").text("reason", "Sent by mail"))
        .is(201);
    post(&staff, "/bots/alpha/activate", json!({"version": 1, "reason": "Asked for"})).is(200);
    post(&staff, "/bots/beta/disqualify", json!({"reason": "Copied"})).is(200);
    let table = marks(&staff);
    for row in ["delta,2,marked,7.5,0,7.5", "alpha,1,marked,0,0,0", "beta,1,disqualified,0,0,0"] {
        assert!(table.contains(row), "{table}");
    }
    let id = &post(&staff, "/tournaments", json!({"format": "round_robin", "games_per_match": 1}))
        .is(202)["id"];
    let standings = a1.finished(id)["standings"].take();
    let teams = standings.as_array().unwrap().iter().map(|it| json!([it["team"], it["members"]]));
    let teams = Vec::from_iter(teams);
    assert!(
        teams.contains(&json!(["Pair A", ["a1", "a2"]])) && teams.contains(&json!(["Pair C", []]))
    );
    let mut played: Vec<_> = standings
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {} {}", it["bot"], it["version"], it["owner"]))
        .collect();
    played.sort();
    assert_eq!(played, [r#""alpha" 1 "a1""#, r#""delta" 2 """#, r#""gamma" 2 """#]);
    let mut zip = zip::ZipArchive::new(Cursor::new(get(&staff, "/sources.zip").body)).unwrap();
    let year =
        zip.by_name("c1/gamma-v2/unverified/src/bot.cpp").unwrap().last_modified().unwrap().year();
    assert_eq!(year.to_string(), late["received_at"].as_str().unwrap()[..4]);

    let rulings = staff.list(&format!("{AT}/rulings"));
    let explained = rulings.iter().filter(|it| it["reason"].is_string() && it["by"] == "assistant");
    assert_eq!(
        Value::from_iter(explained.map(|it| json!([it["kind"], it["subject"], it["reason"]]))),
        json!([
            ["disqualification", "beta", "Copied"],
            ["activation", "alpha", "Asked for"],
            ["upload", "d1", "Sent by mail"],
            ["extension", "c1", "Ill"],
            ["settings", "", "Time is up"],
        ])
    );

    // Afterwards.
    post(&staff, "/archive", json!({})).is(200);
    staff.patch(AT, json!({"name": "Other"})).fails(403, "archived");
    post(&a1, "/challenges", json!({"bots": ["alpha"]})).fails(403, "archived");
    assert_eq!(totals(&staff), table);
    let admin = server.admin();
    let next = post(&admin, "/copy", json!({"slug": "next"})).is(201);
    let kept = ["team_size", "visibility", "milestones", "bots", "deadline", "archived_at"];
    assert_eq!(
        Value::from_iter(kept.map(|field| next[field].clone())),
        json!([2, "members", 2, 0, null, null])
    );
    assert_ne!(next["join_code"], "sesame");
    admin.delete(&format!("{AT}?confirm=next")).fails(422, "short name");
    admin.delete(&format!("{AT}?confirm=ai")).is(204);
    for gone in [AT, &secret_game, &format!("/tournaments/{id}")] {
        admin.get(gone).is(404);
    }
    assert_eq!(admin.list("/contests/next/milestones")[0]["opponents"], json!(["idle"]));
}

#[test]
fn students_make_their_own_teams_and_a_team_keeps_its_bot() {
    let server = Server::start();
    let staff = open(&server);
    let [one, two, three] = ["one", "two", "three"].map(|login| server.sign_up(login));
    let unknown = one.post("/contests/none/join", json!({"code": "wrong"})).fails(404, "join code");
    assert_eq!(post(&one, "/join", json!({"code": "wrong"})).fails(404, "join code"), unknown);
    for student in [&one, &two, &three] {
        post(student, "/join", json!({"code": "Sesame"})).is(200);
    }
    let code = json!({"code": post(&one, "/teams", json!({"name": "Pair"})).is(201)["code"]});
    post(&two, "/teams", json!({"name": "PAIR"})).fails(409, "another team");
    post(&two, "/teams/join", json!({"code": "wrong"})).fails(403, "no team");
    send(&one, form("ours", &idle_bot("ours"), "")).is(201);
    send(&two, form("mine", &idle_bot("mine"), "")).is(201);
    post(&two, "/teams/join", code.clone()).fails(409, "withdraw one first");
    two.delete(&format!("{AT}/bots/mine")).is(204);
    assert_eq!(post(&two, "/teams/join", code.clone()).is(200)["members"], json!(["one", "two"]));
    post(&three, "/teams/join", code.clone()).fails(409, "is full");
    put(&staff, "/members/three", json!({"team": "Pair"})).fails(409, "is full");
    staff.patch(AT, json!({"team_size": 1})).fails(422, "\"Pair\" is full");
    assert!(three.list(&format!("{AT}/teams")).is_empty());

    staff.patch(AT, json!({"uploads_per_day": 2})).is(200);
    send(&one, form("ours", &idle_bot("again"), "")).fails(429, "in one day");

    post(&one, "/teams/leave", json!({})).is(204);
    get(&one, "/bots/ours/versions/1/source").is(403);
    post(&three, "/teams/join", code).is(200);
    two.delete("/users/two").is(204);
    let ours = get(&three, "/bots/ours").is(200);
    assert_eq!([&ours["owner"], &ours["versions"][0]["uploaded_by"]], ["three", "one"]);

    close(&staff);
    post(&one, "/teams", json!({"name": "Late"})).fails(403, "deadline passed");
    assert_eq!(
        put(&staff, "/members/one", json!({"team": "pair"})).is(200)["bots"],
        json!(["ours"])
    );
    staff.delete(&format!("{AT}/members/one")).is(204);
    get(&one, "").is(404);
}

#[test]
fn marking_waits_for_a_hand_in_that_is_still_being_checked() {
    let database = stallmanite_postgres::TestDatabase::create();
    let mut server =
        Server::launch(Some(database), |it| it.arg("--no-demo").env("STALLMANITE_WORKERS", "0"));
    let (staff, student) = (open(&server), server.sign_up("student"));
    post(&student, "/join", json!({"code": "sesame"})).is(200);
    post(
        &staff,
        "/milestones",
        json!({"name": "Any", "opponents": ["idle"], "seeds": 1, "marks": 1, "min_score": 0}),
    )
    .is(201);
    // As if a worker elsewhere were alive, and slow.
    let url = server.database.as_ref().unwrap().url();
    let slow = "INSERT INTO workers VALUES (1, 'slow', 1, 0, now(), now() + interval '1 hour')";
    crate::sql::Sql::connect(url).run(slow).unwrap();
    let upload = student.request(Method::POST, &format!("{AT}/bots?wait=false"));
    Answer::from(upload.multipart(form("bot", &idle_bot(""), ""))).is(202);
    close(&staff);
    let marking = post(&staff, "/marking", json!({})).is(202);
    assert_eq!(
        [&marking["status"], &marking["waiting_for_hand_ins"]],
        [&json!("running"), &json!(1)]
    );
    assert!(totals(&staff).ends_with("student,,,,,,,pending,,\n"));

    server.command.env("STALLMANITE_WORKERS", "1");
    server.restart(rustix::process::Signal::TERM);
    assert!(marks(&staff.at(&server.url)).ends_with("student,,,,,bot,1,marked,1,1\n"));
}
