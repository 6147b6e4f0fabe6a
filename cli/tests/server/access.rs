//! Every route of the OpenAPI document, tried by everyone.

use std::collections::BTreeSet;

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::{Value, json};

use crate::server::{Answer, Caller, PASSWORD, Server};
use crate::{idle_bot, open_cup};

const DRAFT: &str = r#"{"revision": 0, "files": [{"path": "bot.cpp", "text": ""}]}"#;

const KEPT: &str = r#"{"reason": "run", "files": [{"path": "bot.cpp", "text": ""}]}"#;

const PLATFORM: &str = r#"{"issuer": "moodle", "client_id": "1", "deployments": ["1"],
    "auth_url": "https://127.0.0.1/a", "token_url": "https://127.0.0.1/t", "keys_url": "https://127.0.0.1/k"}"#;

/// A request, its body, and the status that a stranger, another contestant, the owner and an admin
/// get, in that order. Within the contest, staff of another get the second, the owner's team mate
/// the third, and its own staff the fourth.
///
/// `{slug}` and the like stand for the owner's things unless `=` names another,
/// and `WHO` differs for each caller. Later rows see what earlier ones did.
#[rustfmt::skip]
const TABLE: &[(&str, &str, [u16; 4])] = &[
    ("GET /contests", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/leaderboard", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/leaderboard.csv", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/sources.zip", "", [401, 403, 403, 200]),
    ("GET /contests/{slug}/bots", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/bots/{name}", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/bots/{name}/games", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/bots/{name}/versions/{version}/module", "", [403, 403, 200, 200]),
    ("GET /contests/{slug}/modules/{sha256}", "", [403, 403, 200, 200]),
    ("GET /contests/{slug}/games", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/featured-game", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/tournaments", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/teams", "", [401, 200, 200, 200]),
    ("GET /contests/{slug}/members", "", [401, 403, 403, 200]),
    ("GET /contests/{slug}/faults", "", [401, 403, 403, 200]),
    ("GET /contests/{slug}/work", "", [401, 403, 403, 200]),
    ("POST /contests/{slug}/work/pause", r#"{"kind": "ladder"}"#, [401, 403, 403, 200]),
    ("POST /contests/{slug}/work/resume", r#"{"kind": "ladder"}"#, [401, 403, 403, 200]),
    ("POST /contests/{slug}/work/cancel", r#"{"kind": "challenge"}"#, [401, 403, 403, 200]),
    ("POST /contests/{slug}/cost", "{}", [401, 403, 403, 200]),
    ("GET /contests/{slug}/rulings", "", [401, 403, 403, 200]),
    ("GET /contests/{slug}/announcements", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/milestones", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/bots/{name}/milestones", "", [401, 403, 200, 200]),
    ("GET /contests/{slug}/marking", "", [401, 403, 403, 200]),
    ("GET /contests/{slug}/site.zip", "", [401, 403, 403, 200]),
    ("GET /contests/{slug}/marks", "", [401, 403, 403, 200]),
    ("GET /contests/{slug}/marks.csv", "", [401, 403, 403, 200]),
    ("GET /contests/{slug}/marks-summary", "", [401, 403, 403, 200]),
    ("GET /contests/{slug}/marks/{login}", "", [401, 403, 403, 200]),
    ("GET /contests/{slug}/sign-ons", "", [401, 403, 403, 200]),
    ("POST /contests/{slug}/sign-ons/{id=1}", r#"{"decision": "dismiss"}"#, [401, 403, 403, 404]),
    ("GET /contests/{slug}/course-key", "", [401, 403, 403, 200]),
    ("GET /contests/{slug}/courses", "", [401, 403, 403, 200]),
    ("POST /contests/{slug}/courses/{id=1}/sync", "{}", [401, 403, 403, 404]),
    ("DELETE /contests/{slug}/courses/{id=1}", "", [401, 403, 403, 404]),
    ("GET /contests/{slug}/copies", "", [401, 403, 403, 200]),
    ("GET /contests/{slug}/copies/{name}/{other=theirs}", "", [401, 403, 403, 200]),
    ("GET /tournaments", "", [200, 200, 200, 200]),
    ("GET /tournaments/{id=TOURNAMENT}", "", [200, 200, 200, 200]),
    ("GET /tournaments/{id=TOURNAMENT}/summary", "", [200, 200, 200, 200]),
    ("GET /tournaments/{id=TOURNAMENT}/games", "", [200, 200, 200, 200]),
    ("GET /tournaments/{id=TOURNAMENT}/standings.csv", "", [200, 200, 200, 200]),
    ("GET /starters/{game=conveyor}/{language=cpp}", "", [200, 200, 200, 200]),
    ("GET /game-packages", "", [200, 200, 200, 200]),
    ("GET /game-packages/{name=salvage}/download", "", [200, 200, 200, 200]),
    ("POST /game-packages", "a draft", [401, 403, 403, 422]),
    ("GET /runs/{id=RUN}", "", [401, 404, 200, 200]),
    ("POST /runs/{id=RUN}/cancel", "", [401, 404, 200, 200]),
    ("GET /runs/{id=RUN}/replay", "", [401, 404, 200, 200]),
    ("GET /runs/{id=RUN}/logs/{seat=red}", "", [401, 404, 200, 200]),
    ("POST /contests/{slug}/runs", "a draft", [401, 202, 202, 202]),
    ("GET /contests/{slug}/drafts", "", [401, 200, 200, 200]),
    ("GET /contests/{slug}/drafts/{language=cpp}", "", [401, 404, 200, 404]),
    ("PUT /contests/{slug}/drafts/{language=cpp}", DRAFT, [401, 200, 409, 200]),
    ("GET /contests/{slug}/drafts/{language=cpp}/history", "", [401, 200, 200, 200]),
    ("POST /contests/{slug}/drafts/{language=cpp}/history", KEPT, [401, 201, 201, 201]),
    ("GET /contests/{slug}/bots/{name}/versions/{version}/files", "", [401, 403, 200, 200]),
    ("GET /contests/{slug}/bots/{name}/versions/{version}/files/{sha256=SOURCE}", "", [401, 403, 200, 200]),
    ("GET /contests/{slug}/files/{sha256=SOURCE}", "", [401, 404, 200, 404]),
    ("POST /contests/{slug}/files", "some data", [401, 201, 201, 201]),
    ("GET /settings", "", [200, 200, 200, 200]),
    ("GET /sign-on", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/hand-ins", "", [401, 200, 200, 200]),
    ("GET /hand-ins/{id=HAND_IN}", "", [401, 403, 200, 200]),
    ("GET /hand-ins/{id=HAND_IN}/file", "", [401, 403, 200, 200]),
    ("GET /queue", "", [401, 403, 403, 200]),
    ("GET /health", "", [401, 403, 403, 200]),
    ("GET /users", "", [401, 403, 403, 200]),
    ("GET /sign-ons", "", [401, 403, 403, 200]),
    ("POST /sign-ons/{id=1}", r#"{"decision": "dismiss"}"#, [401, 403, 403, 404]),
    ("GET /platforms", "", [401, 403, 403, 200]),
    ("POST /platforms", PLATFORM, [401, 403, 403, 201]),
    ("PUT /platforms/{id=1}", PLATFORM, [401, 403, 403, 200]),
    ("DELETE /platforms/{id=1}", "", [401, 403, 403, 204]),
    ("POST /platform-invitations", "{}", [401, 403, 403, 201]),
    ("GET /users/{login}", "", [401, 403, 200, 200]),
    ("GET /me", "", [401, 200, 200, 200]),
    ("GET /me/tokens", "", [401, 200, 200, 200]),

    // A hidden tournament's match and game, before and after they are revealed.
    ("GET /matches/{id=MATCH}", "", [404, 404, 404, 200]),
    ("GET /games/{id=GAME}", "", [404, 404, 404, 200]),
    ("GET /games/{id=GAME}/replay", "", [404, 404, 404, 200]),
    ("GET /games/{id=GAME}/export", "", [404, 404, 404, 200]),
    ("GET /games/{id=GAME}/logs/{seat}", "", [404, 404, 404, 200]),
    ("POST /tournaments/{id=TOURNAMENT}/reveal", "{}", [401, 403, 403, 200]),
    ("GET /matches/{id=MATCH}", "", [200, 200, 200, 200]),
    ("GET /games/{id=GAME}", "", [200, 200, 200, 200]),
    ("GET /games/{id=GAME}/replay", "", [200, 200, 200, 200]),
    ("GET /games/{id=GAME}/export", "", [200, 200, 200, 200]),
    ("GET /games/{id=GAME}/logs/{seat}", "", [401, 403, 200, 200]),

    // The admin gets past the door, to learn that a finished thing stays finished.
    ("POST /tournaments/{id=TOURNAMENT}/cancel", "{}", [401, 403, 403, 409]),
    ("POST /tournaments/{id=TOURNAMENT}/go-on", "{}", [401, 403, 403, 200]),
    ("POST /tournaments/{id=TOURNAMENT}/retry", "{}", [401, 403, 403, 409]),
    ("POST /tournaments/{id=TOURNAMENT}/mend", "{}", [401, 403, 403, 409]),
    ("POST /matches/{id=MATCH}/void", "{}", [401, 403, 403, 409]),
    ("POST /matches/{id=MATCH}/cancel", "{}", [401, 409, 409, 409]),
    ("POST /matches/{id=MATCH}/retry", "{}", [401, 403, 403, 409]),
    ("POST /hand-ins/{id=HAND_IN}/retry", "{}", [401, 403, 403, 409]),
    ("POST /hand-ins/{id=HAND_IN}/refuse", "{}", [401, 403, 403, 409]),

    ("POST /contests", r#"{"slug": "WHO", "name": "W", "game": "conveyor", "house_bots": false}"#, [401, 403, 403, 201]),
    ("POST /contests/{slug}/copy", r#"{"slug": "copy"}"#, [401, 403, 403, 201]),
    ("POST /contests/{slug}/archive", "{}", [401, 403, 403, 200]),
    ("POST /contests/{slug}/bots", "a form", [401, 403, 403, 403]),
    ("DELETE /contests/{slug}/archive", "", [401, 403, 403, 200]),
    ("POST /contests/{slug}/tournaments", r#"{"format": "swiss"}"#, [401, 403, 403, 202]),
    ("POST /contests/{slug}/bots", "a form", [401, 409, 201, 409]),
    ("POST /contests/{slug}/bots/{name}/activate", r#"{"version": 1}"#, [401, 403, 200, 200]),
    ("POST /contests/{slug}/bots/{name}/rename", r#"{"name": "mine"}"#, [401, 403, 200, 200]),
    ("PATCH /contests/{slug}", r#"{"join_code": "sesame"}"#, [401, 403, 403, 200]),
    ("POST /contests/{slug}/join", r#"{"code": "sesame"}"#, [401, 200, 200, 200]),
    ("POST /contests/{slug}/challenges", r#"{"bots": ["mine", "theirs"]}"#, [401, 202, 202, 202]),

    ("POST /contests/{slug}/teams", r#"{"name": "WHO"}"#, [401, 201, 409, 409]),
    ("POST /contests/{slug}/teams/rename", r#"{"name": "New WHO"}"#, [401, 200, 200, 404]),
    ("PUT /contests/{slug}/bots/{name}/publication", r#"{"published": false}"#, [401, 403, 200, 200]),
    ("POST /contests/{slug}/teams/join", r#"{"code": "wrong"}"#, [401, 403, 403, 403]),
    ("PUT /contests/{slug}/members/{login=spare}", "{}", [401, 403, 403, 200]),
    ("DELETE /contests/{slug}/members/{login=spare}", "", [401, 403, 403, 204]),
    ("PUT /contests/{slug}/staff/{login=spare}", "{}", [401, 403, 403, 200]),
    ("DELETE /contests/{slug}/staff/{login=spare}", "", [401, 403, 403, 204]),
    ("PUT /contests/{slug}/extensions/{login}", r#"{"deadline": "2099-01-01T00:00:00Z"}"#, [401, 403, 403, 422]),
    ("DELETE /contests/{slug}/extensions/{login}", "", [401, 403, 403, 404]),
    ("POST /contests/{slug}/announcements", r#"{"text": "News"}"#, [401, 403, 403, 201]),
    ("DELETE /contests/{slug}/announcements/{id=1}", "", [401, 403, 403, 204]),
    ("POST /contests/{slug}/milestones", r#"{"name": "M", "opponents": ["idle"], "seeds": 1, "marks": 1}"#, [401, 403, 403, 201]),
    ("POST /contests/{slug}/marking", "{}", [401, 403, 403, 202]),
    ("PATCH /contests/{slug}/milestones/{id=1}", r#"{"marks": 2}"#, [401, 403, 403, 200]),
    ("PUT /contests/{slug}/adjustments/{login}", r#"{"marks": 1}"#, [401, 403, 403, 200]),
    ("PUT /contests/{slug}/feedback/{login}", r#"{"text": "Good"}"#, [401, 403, 403, 200]),
    ("POST /contests/{slug}/work/cancel", r#"{"kind": "marking"}"#, [401, 403, 403, 200]),
    ("POST /contests/{slug}/marking/release", "{}", [401, 403, 403, 409]),
    ("DELETE /contests/{slug}/marking/release", "", [401, 403, 403, 200]),
    ("DELETE /contests/{slug}/milestones/{id=1}", "", [401, 403, 403, 204]),

    ("DELETE /contests/{slug}/bots/{name}", "", [401, 403, 204, 404]),
    ("POST /contests/{slug}/removed-bots/{id=1}/reinstate", "{}", [401, 403, 403, 200]),

    ("POST /contests/{slug}/publish", "{}", [401, 403, 403, 200]),
    ("GET /contests/{slug}/bots/{name}/versions/{version}/module", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/modules/{sha256}", "", [200, 200, 200, 200]),
    ("GET /contests/{slug}/bots/{name}/versions/{version}/source", "", [401, 403, 200, 200]),

    // Publishing has closed the contest.
    ("DELETE /contests/{slug}/bots/{name}", "", [401, 403, 403, 204]),
    ("GET /contests/{slug}/removed-bots", "", [401, 403, 403, 200]),
    ("GET /contests/{slug}/removed-bots/{id=1}/versions/{version}/source", "", [401, 403, 403, 200]),
    ("POST /contests/{slug}/removed-bots/{id=1}/reinstate", "{}", [401, 403, 403, 200]),
    ("POST /contests/{slug}/bots/{name=third}/disqualify", "{}", [401, 403, 403, 200]),
    ("DELETE /contests/{slug}/bots/{name=third}", "", [401, 403, 403, 204]),
    ("POST /contests/{slug}/teams/leave", "{}", [401, 403, 403, 204]),
    ("DELETE /contests/{slug}?confirm=cup", "", [401, 403, 403, 204]),

    ("POST /users", r#"{"login": "new-WHO", "password": "PASSWORD"}"#, [201, 201, 201, 201]),
    ("PATCH /settings", r#"{"sign_up_open": false}"#, [401, 403, 403, 200]),
    ("POST /users", r#"{"login": "late-WHO", "password": "PASSWORD"}"#, [403, 403, 403, 201]),
    ("POST /users/import", "login,name\npupil-WHO,Pupil", [401, 403, 403, 201]),
    ("DELETE /users?logins=pupil-admin", "", [401, 403, 403, 204]),
    ("POST /users/{login=new-other}/merge", r#"{"into": "new-owner"}"#, [401, 403, 403, 200]),
    ("POST /tokens", r#"{"login": "owner", "password": "PASSWORD"}"#, [201, 201, 201, 201]),
    ("POST /me/tokens", "{}", [401, 201, 201, 201]),
    ("DELETE /me/tokens/{id=TOKEN}", "", [401, 404, 204, 404]),
    ("POST /me/password", r#"{"current_password": "PASSWORD", "new_password": "PASSWORD 2"}"#, [401, 204, 204, 403]),
    ("POST /users/{login=third}/password", "{}", [401, 403, 403, 200]),
    ("DELETE /users/{login=third}", "", [401, 403, 403, 204]),
    ("PATCH /users/{login}", r#"{"admin": true}"#, [401, 403, 403, 200]),
    ("DELETE /users/{login}", "", [401, 403, 204, 404]),
    ("POST /me/sign-out", "{}", [401, 204, 401, 409]),
    ("GET /me", "", [401, 401, 401, 200]),
];

/// What in a contest is not for its staff.
const ADMINS_ALONE: [&str; 5] = [
    "POST /matches/{id=MATCH}/retry",
    "POST /hand-ins/{id=HAND_IN}/retry",
    "POST /hand-ins/{id=HAND_IN}/refuse",
    "POST /contests/{slug}/copy",
    "DELETE /contests/{slug}?confirm=cup",
];

fn is_in_contest(request: &str) -> bool {
    ["{slug}", "TOURNAMENT", "MATCH", "GAME", "HAND_IN", "RUN"]
        .iter()
        .any(|gap| request.contains(gap))
}

/// A row's method, its path as the OpenAPI document has it, and its path with the gaps filled.
pub fn parse(request: &str, things: &Value) -> (Method, String, String) {
    let (request, query) = request.split_at(request.find('?').unwrap_or(request.len()));
    let (method, pattern) = request.split_once(' ').unwrap();
    let (mut template, mut path) = ("/api/v1".to_owned(), String::new());
    for segment in pattern.split('/').skip(1) {
        let Some(gap) = segment.strip_prefix('{').and_then(|gap| gap.strip_suffix('}')) else {
            template += &format!("/{segment}");
            path += &format!("/{segment}");
            continue;
        };
        let (name, key) = gap.split_once('=').unwrap_or((gap, gap));
        template += &format!("/{{{name}}}");
        path += &format!("/{}", things.get(key).unwrap_or(&json!(key))).replace('"', "");
    }
    (method.parse().unwrap(), template, path + query)
}

fn send(caller: &Caller, method: &Method, path: &str, body: &str) -> Answer {
    let request = caller.request(method.clone(), path);
    let request = match body {
        "a form" => request.multipart(
            Form::new()
                .text("name", "mine")
                .part("file", Part::bytes(idle_bot("mine")))
                .part("source", Part::text("// nothing").file_name("mine.cpp")),
        ),
        "a draft" => request.multipart(Form::new().part("file", Part::bytes(idle_bot("draft")))),
        "some data" => {
            request.multipart(Form::new().part("file", Part::text("1").file_name("a.txt")))
        }
        _ => request.body(body.replace("PASSWORD", PASSWORD)),
    };
    request.into()
}

/// Plays a public and a hidden tournament, and returns what fills the table's gaps.
fn prepare(server: &Server, owner: &Caller, other: &Caller) -> Value {
    open_cup(server);
    let admin = server.admin();
    let mine = send(owner, &Method::POST, "/contests/cup/bots", "a form").is(201);
    owner.upload_bytes("cup", "mine", b"not a module".into()).is(422);
    other.upload_bytes("cup", "theirs", idle_bot("theirs")).is(201);
    server.sign_up("third").upload_bytes("cup", "third", idle_bot("third")).is(201);
    let [open, id] = [false, true].map(|hidden| {
        let request = json!({"format": "round_robin", "hidden": hidden});
        admin.finished(&admin.post("/contests/cup/tournaments", request).is(202)["id"])["id"].take()
    });
    let game = &admin.list(&format!("/tournaments/{id}/games"))[0];
    let seat = game["seats"].as_array().unwrap().iter().find(|seat| seat["bot"] == "mine").unwrap();
    owner.post("/me/tokens", json!({"label": "spare"})).is(201);
    send(owner, &Method::PUT, "/contests/cup/drafts/cpp", DRAFT).is(200);
    let run = send(owner, &Method::POST, "/contests/cup/runs", "a draft").is(202)["id"].take();
    crate::server::eventually("the run", || {
        owner.get(&format!("/runs/{run}")).is(200)["game"].get("id").cloned()
    });
    json!({
        "RUN": run, "SOURCE": stallmanite_referee::Digest::of(b"// nothing").to_string(),
        "slug": "cup", "login": "owner", "name": "mine", "version": 1, "sha256": mine["sha256"],
        "TOURNAMENT": id, "MATCH": game["match_id"], "GAME": game["id"], "seat": seat["seat"],
        "OPEN_GAME": admin.list(&format!("/tournaments/{open}/games"))[0]["id"],
        "HAND_IN": owner.list("/contests/cup/hand-ins")[0]["id"],
        "TOKEN": owner.list("/me/tokens")[0]["id"],
    })
}

/// The contest `cup`, and everyone who may come to it.
pub struct Scene {
    pub things: Value,
    pub stranger: Caller,
    pub other: Caller,
    pub owner: Caller,
    pub admin: Caller,
    /// Staff of another contest, and no member of this one.
    pub outsider: Caller,
    pub mate: Caller,
    pub staff: Caller,
}

impl Scene {
    pub fn prepare(server: &Server) -> Scene {
        let [other, owner, outsider, mate, staff, _] =
            ["rival7", "owner", "outsider", "mate", "assistant", "spare"]
                .map(|it| server.sign_up(it));
        let (things, admin) = (prepare(server, &owner, &other), server.admin());
        admin.patch("/contests/cup", json!({"team_size": 2})).is(200);
        let code = &owner.post("/contests/cup/teams", json!({"name": "Pair"})).is(201)["code"];
        mate.post("/contests/cup/teams/join", json!({"code": code})).is(200);
        let another =
            json!({"slug": "another", "name": "A", "game": "conveyor", "house_bots": false});
        admin.post("/contests", another).is(201);
        for path in ["/contests/cup/staff/assistant", "/contests/another/staff/outsider"] {
            send(&admin, &Method::PUT, path, "").is(200);
        }
        Scene { things, stranger: server.stranger(), other, owner, admin, outsider, mate, staff }
    }

    /// Two sets of callers for the table's columns.
    pub fn casts(&self) -> [[(&str, &Caller); 4]; 2] {
        let Scene { stranger, other, owner, admin, outsider, mate, staff, .. } = self;
        [
            [("stranger", stranger), ("other", other), ("owner", owner), ("admin", admin)],
            [("stranger", stranger), ("outsider", outsider), ("mate", mate), ("staff", staff)],
        ]
    }

    pub fn make_private(&self) {
        self.admin.patch("/contests/cup", json!({"visibility": "members"})).is(200);
    }
}

#[test]
fn a_team_mate_is_as_the_owner_and_staff_are_admins_of_their_contest_alone() {
    let server = Server::start();
    let (scene, mut faults) = (Scene::prepare(&server), Vec::new());
    for &(request, body, mut statuses) in TABLE {
        let (method, _, path) = parse(request, &scene.things);
        if !is_in_contest(request) || ADMINS_ALONE.contains(&request) {
            // Only what takes a token is a matter of rights.
            if statuses[..2] != [401, 403] {
                continue;
            }
            statuses[2..].fill(403);
        }
        for ((who, caller), status) in scene.casts()[1].into_iter().zip(statuses) {
            let found = send(caller, &method, &path, &body.replace("WHO", who)).status;
            faults.extend(
                (found != status).then(|| format!("{request} as {who}: {found}, not {status}")),
            );
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn to_others_a_private_contest_is_like_one_that_does_not_exist() {
    let server = Server::start();
    let scene = Scene::prepare(&server);
    scene.make_private();
    let mut nothing = scene.things.clone();
    nothing["slug"] = "none".into();
    for id in ["TOURNAMENT", "MATCH", "GAME", "HAND_IN", "RUN"] {
        nothing[id] = 999_999_999.into();
    }
    for (request, body, _) in TABLE.iter().filter(|row| is_in_contest(row.0)) {
        for (signed_in, caller) in [(false, &scene.stranger), (true, &scene.outsider)] {
            let [private, absent] = [&scene.things, &nothing].map(|things| {
                let (method, _, path) = parse(request, things);
                let answer = send(caller, &method, &path, body);
                (answer.status, answer.text())
            });
            assert_eq!(private, absent, "{request}");
            let by_slug = request.contains("{slug}") && !request.ends_with("{slug}/join");
            if by_slug || signed_in && !ADMINS_ALONE.contains(request) {
                assert_eq!(private.0, 404, "{request}");
            }
        }
    }
}

#[test]
fn every_route_lets_in_only_those_it_should() {
    let server = Server::start();
    let scene = Scene::prepare(&server);
    let (things, admin, [callers, _]) = (scene.things.clone(), server.admin(), scene.casts());
    let forger = server.with_token("stm_not-a-token");
    let document = admin.page("/api/openapi.json").is(200);

    let (mut tried, mut faults) = (BTreeSet::new(), Vec::new());
    for (request, body, statuses) in TABLE {
        let (method, template, path) = parse(request, &things);
        let operation = &document["paths"][&template][method.as_str().to_lowercase()];
        if path != "/tokens" {
            send(&forger, &method, &path, body).fails(401, "token");
        }
        if body.starts_with('{') {
            let with_unknown = body.replacen('{', r#"{"colour": 1,"#, 1).replace(",}", "}");
            let refusal = send(&admin, &method, &path, &with_unknown).fails(422, "colour");
            assert_eq!(refusal["field"], "colour");
        }
        for ((who, caller), &status) in callers.iter().zip(statuses) {
            let answer = send(caller, &method, &path, &body.replace("WHO", who));
            if answer.status != status {
                faults.push(format!("{request} as {who}: {}, not {status}", answer.status));
            } else if operation["responses"].get(status.to_string()).is_none() {
                faults.push(format!("{request}: the document has no {status}"));
            } else if status >= 400 {
                answer.fails(status, "");
            }
        }
        tried.insert(format!("{method} {template}"));
    }

    for (path, operations) in document["paths"].as_object().unwrap() {
        let routes =
            operations.as_object().unwrap().keys().map(|m| format!("{} {path}", m.to_uppercase()));
        faults.extend(
            routes.filter(|r| !tried.contains(r)).map(|r| format!("{r} is not in the table")),
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
