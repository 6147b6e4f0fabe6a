//! The table of callers for what the API's document does not list: pages, downloads and event streams.

use std::io::{BufRead, BufReader, Lines};

use reqwest::Method;
use reqwest::blocking::{RequestBuilder, Response};
use serde_json::json;

use crate::access::{Scene, parse};
use crate::server::{Answer, Caller, Server};

/// As the API's table: a stranger; another contestant, and staff of another contest; the owner, and
/// a team mate; an admin, and staff of this contest. 401 stands for being sent to sign in or up.
#[rustfmt::skip]
const PAGES: &[(&str, [u16; 4])] = &[
    ("/contests/{slug}", [200, 200, 200, 200]),
    ("/contests/{slug}/rules", [200, 200, 200, 200]),
    ("/contests/{slug}/games", [200, 200, 200, 200]),
    ("/contests/{slug}/tournaments", [200, 200, 200, 200]),
    ("/contests/{slug}/milestones", [200, 200, 200, 200]),
    ("/contests/{slug}/milestones?bot=mine", [401, 403, 200, 200]),
    ("/contests/{slug}/team", [401, 200, 200, 200]),
    ("/contests/{slug}/editor", [401, 200, 200, 200]),
    ("/runs/{id=RUN}/frames", [404, 404, 200, 200]),
    ("/runs/{id=RUN}/journals", [404, 404, 200, 200]),
    ("/contests/{slug}/bots/{name}", [200, 200, 200, 200]),
    ("/contests/{slug}/bots/{name}/lost/trap", [404, 404, 404, 404]),
    ("/contests/{slug}/bots/{name}/versions/1/module", [403, 403, 200, 200]),
    ("/contests/{slug}/bots/{name}/versions/1/source", [401, 403, 200, 200]),
    ("/contests/{slug}/bots/{name}/versions/1/files", [401, 403, 200, 200]),
    ("/contests/{slug}/library?language=python", [200, 200, 200, 200]),
    ("/contests/{slug}/leaderboard.csv", [200, 200, 200, 200]),
    ("/contests/{slug}/sources.zip", [401, 403, 403, 200]),
    ("/contests/{slug}/site.zip", [401, 403, 403, 200]),
    ("/contests/{slug}/marks.csv", [401, 403, 403, 200]),
    ("/tournaments/{id=TOURNAMENT}", [200, 200, 200, 200]),
    ("/tournaments/{id=TOURNAMENT}/stage", [200, 200, 200, 200]),
    ("/tournaments/{id=TOURNAMENT}/standings.csv", [200, 200, 200, 200]),
    ("/matches/{id=MATCH}", [404, 404, 404, 200]),
    ("/games/{id=GAME}", [404, 404, 404, 200]),
    ("/games/{id=GAME}/frames", [404, 404, 404, 200]),
    ("/games/{id=OPEN_GAME}", [200, 200, 200, 200]),
    ("/games/{id=OPEN_GAME}/replay", [200, 200, 200, 200]),
    ("/games/{id=OPEN_GAME}/frames", [200, 200, 200, 200]),
    ("/games/{id=OPEN_GAME}/journals", [200, 200, 200, 200]),
    ("/admin/new-tournament/{slug}", [401, 403, 403, 200]),
    ("/admin/contests/{slug}", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/people", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/people/{login}", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/announcements", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/marks", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/milestone", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/courses", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/copies", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/copies/mine/theirs", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/faults", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/work", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/rulings", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/afterwards", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/hand-ins", [401, 403, 403, 200]),
    ("/admin/contests/{slug}/removed", [401, 403, 403, 200]),
];

fn browse(caller: &Caller, path: &str) -> RequestBuilder {
    let session = caller.token.as_deref().unwrap_or_default();
    caller.request_at(Method::GET, path).header("cookie", format!("stallmanite_session={session}"))
}

fn status(caller: &Caller, path: &str) -> u16 {
    let response = browse(caller, path).send().unwrap();
    let status =
        if response.url().path().starts_with("/sign-") { 401 } else { response.status().as_u16() };
    assert!(!response.text().unwrap().contains('⟦'), "{path} lacks a message");
    status
}

#[test]
fn every_page_and_download_lets_in_only_those_it_should() {
    let server = Server::start();
    let scene = Scene::prepare(&server);
    let path = |page: &str| parse(&format!("GET {page}"), &scene.things).2;
    let mut faults = Vec::new();
    for (page, statuses) in PAGES {
        for ((who, caller), &expected) in
            scene.casts().iter().flat_map(|cast| cast.iter().zip(statuses))
        {
            let found = status(caller, &path(page));
            faults.extend(
                (found != expected).then(|| format!("{page} as {who}: {found}, not {expected}")),
            );
        }
    }
    for page in [
        "/admin",
        "/admin/games",
        "/admin/users",
        "/admin/users/owner",
        "/admin/queue",
        "/admin/health",
        "/admin/platforms",
        "/admin/tournaments",
    ] {
        assert_eq!([&scene.staff, &scene.admin].map(|who| status(who, page)), [403, 200], "{page}");
    }

    let lists = ["/", "/contests", "/api/v1/contests", "/api/v1/tournaments"];
    let mentions = |who: &Caller, list: &str| {
        let text = Answer::from(browse(who, list)).text();
        ["/contests/cup", "\"cup\"", "/games/"].iter().any(|trace| text.contains(trace))
    };
    scene.make_private();
    for (page, statuses) in PAGES {
        let found = [&scene.stranger, &scene.outsider, &scene.mate, &scene.staff]
            .map(|who| status(who, &path(page)));
        let unknown = path(page).replace("cup", "none");
        let expected = [
            if page.contains("{slug}") { status(&scene.stranger, &unknown) } else { 404 },
            404,
            statuses[2],
            statuses[3],
        ];
        faults.extend(
            (found != expected).then(|| format!("private {page}: {found:?}, not {expected:?}")),
        );
    }
    for list in lists {
        let found = [&scene.stranger, &scene.outsider, &scene.mate].map(|who| mentions(who, list));
        assert_eq!(found, [false, false, true], "{list}");
    }

    scene.admin.patch("/contests/cup", json!({"show_owners": false})).is(200);
    for (page, _) in PAGES.iter().filter(|(_, statuses)| statuses[1] == 200) {
        assert!(
            !Answer::from(browse(&scene.mate, &path(page))).text().contains("rival7"),
            "{page}"
        );
    }
    assert!(Answer::from(browse(&scene.staff, "/contests/cup")).text().contains("rival7"));
    scene.admin.post("/contests/cup/archive", json!({})).is(200);
    assert_eq!(["/", "/contests"].map(|list| mentions(&scene.mate, list)), [false, true]);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A stream, once its first event has shown that it is listening.
fn listen(caller: &Caller, path: &str) -> Lines<BufReader<Response>> {
    let mut lines = BufReader::new(browse(caller, path).send().unwrap()).lines();
    lines.find(|line| line.as_ref().unwrap().starts_with("data")).unwrap().unwrap();
    lines
}

#[test]
fn a_private_contests_events_reach_only_its_members() {
    let mut server = Server::start();
    let scene = Scene::prepare(&server);
    scene.make_private();
    let callers = [&scene.stranger, &scene.outsider, &scene.mate, &scene.staff];
    let api = callers.map(|caller| listen(caller, "/api/v1/events"));
    let [stranger, outsider, mate, staff] =
        callers.map(|caller| listen(caller, "/events?about=contest:cup"));
    scene.staff.post("/contests/cup/announcements", json!({"text": "News"})).is(201);
    let last = json!({"slug": "last", "name": "Last", "game": "conveyor", "house_bots": false});
    scene.admin.post("/contests", last).is(201);

    let heard = api.map(|lines| {
        let mut before_last =
            lines.map(Result::unwrap).take_while(|line| !line.contains("\"last\""));
        before_last.any(|line| line.contains("\"cup\""))
    });
    assert_eq!(heard, [false, false, true, true]);
    let changed =
        |lines: Lines<_>| lines.map_while(Result::ok).any(|line| line.contains("changed"));
    assert_eq!([mate, staff].map(changed), [true, true]);
    server.process.stop(rustix::process::Signal::TERM);
    assert_eq!([stranger, outsider].map(changed), [false, false]);
}
