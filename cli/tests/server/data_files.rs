//! Bots with data files, over HTTP: uploads, drafts, runs, and who may name a file's digest.

use reqwest::Method;
use reqwest::blocking::multipart::Form;
use serde_json::{Value, json};
use stallmanite_kit::BotFiles;
use stallmanite_referee::Digest;

use crate::class::*;
use crate::server::{Answer, Caller, Server, eventually};
use crate::sql::Sql;
use crate::support;

const READER: &str = "def play():\n    print(open('data/word.txt').read(), end='')\n";

fn loose(files: &[(&str, &[u8])]) -> Form {
    files.iter().fold(Form::new(), |form, (path, bytes)| form.part("file", file(path, *bytes)))
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let files = files.iter().map(|(path, bytes)| (format!("mine/{path}"), bytes.to_vec()));
    BotFiles::gather(&Vec::from_iter(files)).unwrap().1
}

fn send_files(who: &Caller, query: &str, form: Form) -> Answer {
    who.request(Method::POST, &format!("{AT}/files{query}")).multipart(form).into()
}

fn draft_form(code: &str, data: &Value) -> Form {
    let draft = json!({"files": [{"path": "bot.py", "text": code}], "data": data});
    Form::new().text("draft", draft.to_string())
}

fn start(who: &Caller, form: Form) -> Answer {
    who.request(Method::POST, &format!("{AT}/runs")).multipart(form).into()
}

pub fn run(who: &Caller, form: Form) -> Value {
    let id = start(who, form).is(202)["id"].take();
    eventually("the run's end", || {
        let run = who.get(&format!("/runs/{id}?wait=5")).is(200);
        (run["status"] == "finished" || run["status"] == "refused").then_some(run)
    })
}

/// What the draft printed first in a run.
pub fn printed(who: &Caller, run: &Value) -> Value {
    let seat = run["game"]["seats"][0]["seat"].as_str().unwrap_or_else(|| panic!("{run}"));
    who.get(&format!("/runs/{}/logs/{seat}", run["id"])).is(200)["logs"][0]["text"].take()
}

fn paths(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap()).collect()
}

fn quiet(server: &Server, more: Value) -> Caller {
    let mut fields = json!({"house_bots": false, "team_size": 2});
    fields.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    open(server, fields)
}

#[test]
fn data_plays_in_every_language_and_stays_with_the_version() {
    let server = Server::start();
    let staff = quiet(&server, json!({}));
    let ann = server.sign_up("ann");
    let js = "import { readText } from 'stallmanite';\n\
              export function play() { console.log(readText('data/word.txt')); }";
    let c = "#include \"ia_user.h\"\nvoid IaMain() { char word[9] = {0};\n\
             FILE *f = fopen(\"data/word.txt\", \"r\"); fread(word, 1, 8, f); fclose(f); puts(word); }";
    let rust = "stallmanite_sdk::bot!(play);\nfn play() {\n\
                stallmanite_sdk::log!(\"{}\", include_str!(\"../data/word.txt\")); }";
    let bots =
        [("bot.py", READER), ("bot.js", js), ("bot.c", c), ("bot.cpp", c), ("src/lib.rs", rust)];
    for (version, (main, code)) in (1..).zip(bots) {
        let files: [(&str, &[u8]); 4] = [
            (main, code.as_bytes()),
            ("data/word.txt", b"sesame"),
            ("report.pdf", b"%PDF-1.7"),
            ("env/pyvenv.cfg", b"home = /usr"),
        ];
        let form = || match version % 2 {
            0 => loose(&files),
            _ => Form::new().part("file", file("mine.zip", zipped(&files))),
        };
        let played = run(&ann, form());
        assert_eq!(printed(&ann, &played).as_str().map(str::trim), Some("sesame"), "{played}");
        let handed_in = send(&ann, form().text("name", "mine")).is(201);
        assert_eq!(paths(&handed_in["left_out"]), ["env/", "report.pdf"], "{main}");
        assert_eq!(played["left_out"], handed_in["left_out"]);

        let at = format!("/bots/mine/versions/{version}");
        let listed = get(&ann, &format!("{at}/files")).is(200);
        let sha256 = Digest::of(b"sesame").to_string();
        assert_eq!(paths(&listed["files"]), [main]);
        assert_eq!(listed["data"], json!([{"path": "data/word.txt", "sha256": sha256, "size": 6}]));
        assert_eq!(get(&staff, &format!("{at}/files/{sha256}")).body, b"sesame");
        let download = unzip(&get(&ann, &format!("{at}/source")).body);
        assert!(
            download.iter().any(|(path, it)| path.ends_with("data/word.txt") && it == b"sesame")
        );
    }
    let page = browse(&ann, &format!("{AT}/bots/mine/versions/1/files")).text();
    assert!(page.contains("data/word.txt") && page.contains("6 bytes"), "{page}");
}

#[test]
fn warnings_stop_nothing_and_a_limit_names_the_largest_files() {
    let server = Server::start();
    quiet(&server, json!({"settings": {"duration": 20, "data_mib": 1}}));
    let ann = server.sign_up("ann");
    let python = "def train():\n    import torch\n\ndef play():\n    pass\n";
    let cpp = "#include \"ia_user.h\"\nextern \"C\" void IaMain() {\n  int n; if (n = Score()) ActionReverse();\n}\n";
    for (name, code, line, words) in
        [("bot.py", python, 2, "torch"), ("bot.cpp", cpp, 3, "assignment")]
    {
        let handed_in = send(&ann, bot("mine", name, code)).is(201);
        let warning = &handed_in["warnings"][0];
        assert_eq!(
            [&warning["file"], &warning["line"]],
            [&json!(name), &json!(line)],
            "{handed_in}"
        );
        assert!(warning["message"].as_str().unwrap().contains(words), "{warning}");
        let played = run(&ann, loose(&[(name, code.as_bytes())]));
        assert_eq!((&played["status"], &played["warnings"][0]), (&json!("finished"), warning));
    }

    let heavy: [(&str, &[u8]); 4] = [
        ("bot.py", READER.as_bytes()),
        ("small.bin", b"1"),
        ("big.npy", &vec![0; 2 << 20]),
        ("notes.md", b""),
    ];
    let refusal = send(&ann, loose(&heavy).text("name", "mine")).fails(422, "big.npy");
    assert!(refusal["message"].as_str().unwrap().contains("data_mib"), "{refusal}");
    assert_eq!(paths(&refusal["left_out"]), ["notes.md"]);
}

#[test]
fn submit_sends_a_folders_data_and_says_what_the_check_found() {
    let server = Server::start();
    quiet(&server, json!({}));
    let (ann, folder) = (server.sign_up("ann"), tempfile::tempdir().unwrap());
    let mine = folder.path().join("mine");
    std::fs::create_dir_all(mine.join("data")).unwrap();
    let code = format!("{READER}\ndef train():\n    import torch\n");
    for (path, text) in [("bot.py", &*code), ("data/word.txt", "sesame"), ("report.pdf", "%PDF")] {
        std::fs::write(mine.join(path), text).unwrap();
    }
    let submit = |more: &[&str]| {
        let mut submit = support::stallmanite();
        submit.args(["submit", "mine", "--no-wait", "--server", &server.url]).args(more);
        submit.current_dir(&folder).env("STALLMANITE_TOKEN", ann.token.as_ref().unwrap());
        support::Ran::from(&mut submit)
    };
    let told = submit(&[]).stderr;
    for once in ["report.pdf", "bot.py:5"] {
        assert_eq!(told.matches(once).count(), 1, "{told}");
    }
    let result = submit(&["--json"]).json();
    assert_eq!(
        (paths(&result["left_out"]), &result["warnings"][0]["line"]),
        (vec!["report.pdf"], &json!(5))
    );
    assert_eq!(paths(&get(&ann, "/bots/mine/versions/1/files").is(200)["data"]), ["data/word.txt"]);
}

#[test]
fn the_same_weights_are_stored_once_however_they_come() {
    let server = Server::start();
    let staff = quiet(&server, json!({}));
    let ann = server.sign_up("ann");
    let block = |at: u32| Digest::of(&at.to_le_bytes()).0;
    let weights = Vec::from_iter((0..(16 << 20) / 32).flat_map(block));
    let code =
        |round| format!("def play():\n    print(len(open('w.bin', 'rb').read(9)), {round})\n");
    let data = send_files(&ann, "", loose(&[("w.bin", &weights)])).is(201)["data"].take();
    let draft = json!({"revision": 0, "files": [{"path": "bot.py", "text": ""}], "data": data});
    put(&ann, "/drafts/python", draft).is(200);
    for round in 0..2 {
        let played = run(&ann, draft_form(&code(round), &data));
        assert_eq!(printed(&ann, &played), format!("9 {round}\n"));
        send(&ann, draft_form(&code(round), &data).text("name", "mine")).is(201);
        let zip = zipped(&[("bot.py", code(round + 10).as_bytes()), ("w.bin", &weights)]);
        send(&ann, bot("mine", "mine.zip", zip)).is(201);
    }
    // The zips await the next sweep.
    let named = "SELECT sum(length(bytes)) FROM chunks WHERE sha256 IN (
        SELECT chunk FROM blob_chunks WHERE blob IN (
            SELECT unnest(ARRAY[sha256, source]) FROM versions UNION SELECT blob FROM folder_files
            UNION SELECT unnest(ARRAY[file, source]) FROM hand_ins UNION SELECT file FROM runs))";
    let stored = Sql::connect(server.database.as_ref().unwrap().url()).number(named);
    assert!(stored < 17 << 20, "{stored}");
    for download in ["/bots/mine/versions/3/source", "/bots/mine/versions/4/source", "/sources.zip"]
    {
        let files = unzip(&get(&staff, download).body);
        assert!(
            files.iter().any(|(path, it)| path.ends_with("w.bin") && *it == weights),
            "{download}"
        );
    }
}

#[test]
fn a_draft_keeps_its_data_through_saves_teams_and_its_history() {
    let server = Server::start();
    quiet(&server, json!({}));
    let [ann, bob] = enrol(&server, "login\nann\nbob\n");
    let utf16: Vec<u8> = "\u{feff}x = 'é'\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let zip = zipped(&[("aid.py", &utf16), ("word.txt", b"sesame"), (".DS_Store", b"")]);
    let mut sent = send_files(&ann, "?unzip=true", loose(&[("mine.zip", &zip)])).is(201);
    assert_eq!(sent["files"], json!([{"path": "mine/aid.py", "text": "x = 'é'\n"}]));
    assert_eq!(paths(&sent["left_out"]), ["mine/.DS_Store"]);
    sent["data"][0]["path"] = "data/word.txt".into();
    let data = &sent["data"];

    let save = |who: &Caller, data: Value| {
        let revision = who.list(&format!("{AT}/drafts")).first().map(|it| it["revision"].clone());
        let files = json!([{"path": "bot.py", "text": READER}]);
        put(
            who,
            "/drafts/python",
            json!({"revision": revision.unwrap_or(0.into()), "files": files, "data": data}),
        )
    };
    // The size is the server's, and a save that does not speak of data keeps it.
    let claimed = json!([{"path": "data/word.txt", "sha256": data[0]["sha256"], "size": 1}]);
    assert_eq!(save(&ann, claimed).is(200)["data"], *data);
    assert_eq!(save(&ann, Value::Null).is(200)["data"], *data);
    save(&ann, json!([{"path": "bot.py", "sha256": data[0]["sha256"]}])).fails(422, "two files");
    save(&ann, json!([{"path": "../x", "sha256": data[0]["sha256"]}])).fails(422, "outside");

    let code = post(&bob, "/teams", json!({"name": "Pair"})).is(201)["code"].take();
    post(&ann, "/teams/join", json!({"code": code})).is(200);
    assert_eq!(get(&bob, "/drafts/python").is(200)["data"], *data);
    assert_eq!(printed(&bob, &run(&bob, draft_form(READER, data))), "sesame");
    let moved = json!([{"path": "moved.txt", "sha256": data[0]["sha256"], "size": 6}]);
    save(&bob, moved.clone()).is(200);
    save(&bob, json!([])).is(200);
    let earlier = &bob.list(&format!("{AT}/drafts/python/history"))[0];
    assert_eq!((&earlier["reason"], &earlier["data"]), (&json!("removal"), &moved));
    save(&bob, data.clone()).is(200);
    post(&bob, "/teams/leave", json!({})).is(204);
    assert_eq!(save(&bob, Value::Null).is(200)["data"], *data);

    // What was typed stays text in the version, and a refused draft can be had back whole.
    let typed = json!([{"path": "bot.py", "text": READER}, {"path": "typed.json", "text": "[]"}]);
    let form = Form::new().text("draft", json!({"files": typed, "data": data}).to_string());
    send(&bob, form.text("name", "his")).is(201);
    let version = get(&bob, "/bots/his/versions/1/files").is(200);
    assert_eq!((&version["files"], &version["data"]), (&typed, data));
    send(&bob, draft_form("def play(:", data).text("name", "his")).is(422);
    let refused = bob.list(&format!("{AT}/hand-ins"))[0]["id"].take();
    assert_eq!(unzip(&bob.get(&format!("/hand-ins/{refused}/file")).body)[1].1, b"sesame");
}

#[test]
fn knowing_a_digest_lets_no_one_read_or_borrow_the_file() {
    let server = Server::start();
    let admin = quiet(&server, json!({}));
    let [ann, eve] = enrol(&server, "login\nann\neve\n");
    let secret = send_files(&ann, "", loose(&[("w.bin", b"her weights")])).is(201)["data"].take();
    let module = send(&ann, draft_form("def play(): pass", &secret).text("name", "hers")).is(201);
    send(&eve, bot("mine", "bot.py", "def play(): pass")).is(201);

    let answers = |who: &Caller, sha256: &str| {
        let (data, files) =
            (json!([{"path": "w.bin", "sha256": sha256}]), json!([{"path": "bot.py", "text": ""}]));
        [
            get(who, &format!("/files/{sha256}")),
            get(who, &format!("/bots/mine/versions/1/files/{sha256}")),
            put(who, "/drafts/python", json!({"revision": 0, "files": files, "data": data})),
            post(
                who,
                "/drafts/python/history",
                json!({"reason": "run", "files": files, "data": data}),
            ),
            start(who, draft_form("def play(): pass", &data)),
            send(
                who,
                draft_form("def play(): pass", &data)
                    .text("name", "mine")
                    .text("owner", if who.token == admin.token { "eve" } else { "" }),
            ),
        ]
        .map(|answer| (answer.status, answer.text()))
    };
    let sha256 = secret[0]["sha256"].as_str().unwrap();
    for who in [&eve, &admin] {
        let for_nothing = answers(who, &Digest::of(b"no one's").to_string());
        assert_eq!(for_nothing.each_ref().map(|it| it.0), [404, 404, 422, 422, 422, 422]);
        for known in [sha256, module["sha256"].as_str().unwrap(), "nonsense"] {
            assert_eq!(answers(who, known), for_nothing);
        }
    }
    get(&eve, &format!("/modules/{sha256}")).is(404);
    get(&eve, &format!("/bots/hers/versions/1/files/{sha256}")).is(403);
    assert_eq!(get(&ann, &format!("/files/{sha256}")).body, b"her weights");
}
