//! Every secret holds a marker, and every route that can be read is searched for them all.
//!
//! The routes come from the OpenAPI document and from the routers' source. One whose parameters
//! [`Class::values`] cannot fill in fails the test.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Read;
use std::path::Path;

use reqwest::Method;
use reqwest::blocking::multipart::Form;
use serde_json::json;
use stallmanite_kit::games;

use crate::class::*;
use crate::server::{Answer, Caller, Server, eventually};
use crate::sql::Sql;
use crate::support::repository;

/// These never end, or hold only the program itself. `access_pages.rs` listens to the streams.
const UNREAD: [&str; 4] =
    ["/events", "/api/v1/events", "/download/stallmanite", "/download/python/{name}"];

const LOGIN: &str = "marker.login";
const PRIVATE_GAME: &str = "marker-game";
/// The two milestones' marks add up to it.
const TOTAL: &str = "3000.75";

/// Every path that a router is given in these folders' source.
fn routed_in(folder: &Path, found: &mut BTreeSet<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            routed_in(&path, found);
        } else if path.extension().is_some_and(|it| it == "rs") {
            let source = fs::read_to_string(path).unwrap();
            let literals = source
                .split(".route(")
                .skip(1)
                .filter_map(|call| call.trim_start().strip_prefix('"'));
            found.extend(literals.map(|rest| rest.split('"').next().unwrap().to_owned()));
        }
    }
}

fn routes(server: &Server) -> BTreeSet<String> {
    let document = server.stranger().page("/api/openapi.json").is(200);
    let paths = document["paths"].as_object().unwrap().iter();
    let mut routes: BTreeSet<_> =
        paths.filter(|(_, it)| it["get"].is_object()).map(|(path, _)| path.clone()).collect();
    for folder in ["server/src", "server/site/src", "server/viewer/src"] {
        routed_in(&repository().join(folder), &mut routes);
    }
    assert!(
        routes.len() > 120
            && routes.contains("/metrics")
            && routes.contains("/admin/contests/{slug}/people/{login}")
    );
    routes.retain(|route| !UNREAD.contains(&route.as_str()));
    routes
}

/// An answer with all that is packed inside it.
fn opened(bytes: Vec<u8>) -> String {
    let mut inner: Vec<Vec<u8>> =
        unzip(&bytes).into_iter().flat_map(|(path, bytes)| [path.into(), bytes]).collect();
    let frame = bytes.strip_prefix(b"STLMREPLAY").map_or(&bytes[..], |rest| &rest[1..]);
    let mut plain = Vec::new();
    if zstd::Decoder::new(frame).unwrap().read_to_end(&mut plain).is_ok() && !plain.is_empty() {
        inner.push(plain);
    }
    inner
        .into_iter()
        .map(opened)
        .fold(String::from_utf8_lossy(&bytes).into_owned(), |all, more| all + &more)
}

fn upload_game(admin: &Caller, name: &str) {
    let folder = tempfile::tempdir().unwrap();
    games::write_new(folder.path(), name, stallmanite_kit::Language::Python).unwrap();
    let secret = "def play(view):\n    return 1  # marker-house\n";
    fs::write(folder.path().join("bots/expert.py"), secret).unwrap();
    let form = Form::new()
        .part("file", file("game.zip", games::read_folder(folder.path()).unwrap().to_zip()));
    Answer::from(admin.request(Method::POST, "/game-packages").multipart(form)).is(201);
}

/// A default contest, in which one pupil has something of every kind.
struct Class {
    server: Server,
    victim: Caller,
    classmate: Caller,
    other_staff: Caller,
}

impl Class {
    fn new() -> Self {
        let server = Server::start();
        let admin = server.admin();
        upload_game(&admin, "stones");
        upload_game(&admin, PRIVATE_GAME);
        let private = json!({"slug": "private", "name": "Private", "game": PRIVATE_GAME, "visibility": "members", "ladder_games": 1});
        admin.post("/contests", private).is(201);
        admin
            .post(
                "/contests",
                json!({"slug": "other", "name": "Other", "game": "stones", "ladder": false}),
            )
            .is(201);
        let other_staff = server.sign_up("assistant");
        Answer::from(admin.request(Method::PUT, "/contests/other/staff/assistant")).is(200);

        open(&server, json!({"game": "stones", "team_size": 2, "ladder": true, "ladder_games": 2}));
        let list = format!(
            "login,name,email,student number,team\n{LOGIN},marker-name,marker-address@example.edu,marker-number,Pair\nclassmate,,,,\n"
        );
        let [victim, classmate] = enrol(&server, &list);
        Answer::from(other_staff.request(Method::PUT, &format!("/contests/other/members/{LOGIN}")))
            .is(200);
        send(&admin, bot("boss", "bot.py", "def play(view):\n    return 1  # marker-opponent\n"))
            .is(201);
        add_milestone(
            &admin,
            json!({"name": "One", "opponents": ["boss"], "seeds": 1, "marks": 1000.25, "min_score": -100}),
        );
        add_milestone(
            &admin,
            json!({"name": "Two", "opponents": ["expert"], "seeds": 1, "marks": 2000.5, "min_score": -100}),
        );

        let code = "def play(view):\n    print('marker' + '-log')\n    return 1  # marker-source\n";
        let weights = Form::new().part("file", file("weights.bin", "marker-data"));
        let sent = victim.request(Method::POST, &format!("{AT}/files")).multipart(weights);
        let data = Answer::from(sent).is(201)["data"].take();
        for (revision, text) in [(0, "marker-history"), (1, "marker-draft")] {
            put(
                &victim,
                "/drafts/python",
                json!({"revision": revision, "files": [{"path": "bot.py", "text": text}], "data": data}),
            )
            .is(200);
        }
        send(&victim, bot("ours", "bot.py", code)).is(201);
        send(&victim, bot("ours", "bot.py", "def play(view:  # marker-refused\n")).is(422);
        let run = victim
            .request(Method::POST, &format!("{AT}/runs"))
            .multipart(Form::new().part("file", file("bot.py", code)));
        victim.get(&format!("/runs/{}?wait=30", Answer::from(run).is(202)["id"])).is(200);
        send(&classmate, bot("theirs", "bot.py", "def play(view):\n    return 1 / 0\n")).is(201);
        post(&classmate, "/challenges", json!({"bots": ["theirs", "ours"]})).is(202);
        post(&admin, "/tournaments", json!({"format": "round_robin"})).is(202);
        post(&admin, "/marking", json!({})).is(202);
        let class = Self { server, victim, classmate, other_staff };
        let busy = "SELECT (SELECT count(*) FROM queue) + (SELECT count(*) FROM tournaments WHERE ended_at IS NULL)
                           + count(*) FROM contest_counters WHERE ladder_asked > ladder_done";
        let mut sql = class.sql();
        eventually("every game", || (sql.number(busy) == 0).then_some(()));
        assert!(marks(&admin).contains(TOTAL));
        class
    }

    fn sql(&self) -> Sql {
        Sql::connect(self.server.database.as_ref().unwrap().url())
    }

    /// All that a parameter can be, given the part of the path before it.
    fn values(&self, sql: &mut Sql, before: &str, parameter: &str) -> Vec<String> {
        let given = |values: &[&str]| values.iter().map(|it| it.to_string()).collect();
        match (before, parameter) {
            ("games" | "matches" | "runs" | "tournaments" | "hand-ins", "id") => {
                sql.texts(&format!("SELECT id::text FROM {}", before.replace('-', "_")))
            }
            ("removed-bots" | "removed", "id") => sql.texts("SELECT id::text FROM bots"),
            (_, "slug") => given(&["ai", "other", "private"]),
            ("bots" | "copies", "name") => given(&["ours", "boss", "expert"]),
            (_, "other") => given(&["theirs", "house:expert"]),
            (_, "login") => given(&[LOGIN]),
            (_, "sha256") => sql.texts("SELECT encode(sha256, 'hex') FROM blobs"),
            (_, "game") | ("game-packages", "name") => given(&["stones", PRIVATE_GAME]),
            (_, "version") => given(&["1"]),
            (_, "language") => given(&["python"]),
            (_, "seat") => sql.texts(
                "SELECT DISTINCT seat ->> 'seat' FROM games, json_array_elements(outcome::json -> 'seats') seat"),
            // Only the port of plain HTTP has the first. `automatic_backups.rs` guards the second.
            ("acme-challenge", "token") | ("backups", "name") => given(&["any"]),
            (_, "reason") => given(&["trap"]),
            (_, "*path" | "*unknown") => given(&["bots/expert.py", "..%2Fbots%2Fexpert.py"]),
            ("docs" | "images", "name") | (_, "build" | "folder") | ("{folder}", "name") => given(&["marks"]),
            _ => panic!("say here what {{{parameter}}} after {before} can be, so that its route is searched"),
        }
    }

    fn addresses(&self) -> Vec<String> {
        let (mut sql, mut all) = (self.sql(), Vec::new());
        for route in routes(&self.server) {
            let (mut addresses, mut before) = (vec![String::new()], "");
            for part in route.split('/').skip(1) {
                let values = match part.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
                    Some(parameter) => self.values(&mut sql, before, parameter),
                    None => vec![part.to_owned()],
                };
                addresses = addresses
                    .iter()
                    .flat_map(|start| values.iter().map(move |it| format!("{start}/{it}")))
                    .collect();
                before = part;
            }
            all.extend(addresses);
        }
        let asked = [
            "/contests/ai/milestones?bot=ours",
            "/contests/ai/games?bot=ours",
            "/contests/ai?bot=ours",
        ];
        all.into_iter().chain(asked.map(String::from)).collect()
    }

    /// Each secret that someone can read, with an address that gives it away.
    fn found_by(&self, who: &Caller) -> BTreeMap<String, String> {
        let mut sql = self.sql();
        let seeds = sql.texts("SELECT unnest(secret_seeds)::text FROM milestones");
        let milestone_games = sql.texts(
            "SELECT unnest(ARRAY['/matches/' || m.id] || ARRAY(SELECT '/games/' || unnest(game_ids)))
             FROM matches m JOIN versions v ON v.id = version_ids[1] JOIN bots b ON b.id = bot_id
             WHERE kind IN ('practice', 'marking') AND name = 'ours'",
        );
        let planted = [
            "source", "draft", "history", "refused", "log", "name", "address", "number", "house",
            "opponent", "game", "data",
        ];
        let mut markers =
            Vec::from_iter(planted.map(|secret| (secret, format!("marker-{secret}"))));
        markers.extend([("login", LOGIN.to_owned()), ("mark", TOTAL.to_owned())]);
        markers.extend(seeds.into_iter().map(|seed| ("seed", seed)));

        let mut found = BTreeMap::new();
        for address in self.addresses() {
            let answer = browse(who, &address);
            assert!(answer.status < 500, "{address}: {}", answer.text());
            let within = |game: &String| format!("{address}/").contains(&format!("{game}/"));
            if answer.status == 200 && milestone_games.iter().any(within) {
                found.insert("milestone game".to_owned(), address.clone());
            }
            let mut text = opened(answer.body);
            if address.contains("/contests/other/") {
                // Its staff typed the login, to enrol that pupil.
                text = text.replace(LOGIN, "");
            }
            // A refusal, or the page that asks to sign in, may repeat what was asked for.
            let text = text.replace("%252F", "/").replace("%2F", "/").replace(&address, "");
            let told = |marker: &String| {
                text.contains(marker) && !(address.contains(marker) && answer.status != 200)
            };
            found.extend(
                markers
                    .iter()
                    .filter(|(_, marker)| told(marker))
                    .map(|(secret, _)| (secret.to_string(), address.clone())),
            );
        }
        found
    }

    /// `classmates_own` are what a classmate may rightly read by now.
    fn keeps_its_secrets(&self, when: &str, classmates_own: &[&str]) {
        let readers = [
            ("a stranger", &self.server.stranger(), &[][..]),
            ("a classmate", &self.classmate, classmates_own),
            ("another contest's staff", &self.other_staff, &[]),
        ];
        for (reader, caller, allowed) in readers {
            let mut found = self.found_by(caller);
            found.retain(|secret, _| !allowed.contains(&secret.as_str()));
            assert!(found.is_empty(), "{when}, {reader} finds {found:#?}");
        }
    }
}

#[test]
fn no_route_gives_a_secret_away_before_the_deadline_after_it_or_once_published() {
    let class = Class::new();
    let admin = class.server.admin();
    let mut findable = class.found_by(&admin);
    findable.extend(class.found_by(&class.victim));
    assert_eq!(findable.len(), 16, "the search must be able to find every secret: {findable:#?}");

    class.keeps_its_secrets("before the deadline", &["login"]);
    close(&admin);
    class.keeps_its_secrets("after the deadline", &["login", "seed"]);
    post(&admin, "/publish", json!({})).is(200);
    class.keeps_its_secrets("once published", &["login", "seed"]);

    // A script or an opponent is published by its team's word, or by name.
    let module =
        |name| get(&class.server.stranger(), &format!("/bots/{name}/versions/1/module")).status;
    let all = || ["ours", "theirs", "boss", "expert", "random"].map(module);
    assert_eq!(all(), [403, 403, 403, 403, 200]);
    put(&class.classmate, "/bots/ours/publication", json!({"published": true})).is(403);
    put(&class.victim, "/bots/ours/publication", json!({"published": true})).is(200);
    post(&admin, "/publish", json!({"bots": ["boss", "nobody"]}))
        .fails(422, "\"nobody\" is not a bot");
    post(&admin, "/publish", json!({"bots": ["house:expert"]})).is(200);
    assert_eq!(all(), [200, 403, 403, 200, 200]);
    put(&class.victim, "/bots/ours/publication", json!({"published": false})).is(200);
    assert_eq!(module("ours"), 403);
}
