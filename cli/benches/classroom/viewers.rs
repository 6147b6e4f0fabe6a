//! 30 viewers who watch three long games of a package, against one for each.

use std::thread;
use std::time::Duration;

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::json;
use stallmanite_kit::games;

use crate::server::{Answer, Caller, eventually};
use crate::{contest, cpu_time, judge, percentile};

const MANIFEST: &str =
    "name = 'field'\ntitle = 'Field'\nseats = ['red']\nmost_turns = 2000\npicture = [400, 400]\n";
const RULES: &str = r##"
import stallmanite

class Game:
    def __init__(self, seats, settings):
        self.turn, self.cells = 0, [0] * 400
    def to_move(self):
        return [0] if self.turn < 2000 else []
    def view(self, seat):
        return self.turn
    def step(self, actions):
        self.turn += 1
        self.cells[stallmanite.random(400)] ^= 1
    def scores(self):
        return [sum(self.cells)]
    def draw(self):
        return [{"shape": "rect", "x": at % 20 * 20, "y": at // 20 * 20, "width": 20, "height": 20,
                 "fill": "#204060" if cell else "#ffffff"} for at, cell in enumerate(self.cells)]
"##;

/// Fetches every part of a game's frames as a browser would, and gives their compressed size.
fn watch(visitor: &Caller, game: &serde_json::Value) -> usize {
    let part = |part: usize| {
        let request = visitor.request_at(Method::GET, &format!("/games/{game}/frames?part={part}"));
        let session = format!("stallmanite_session={}", visitor.token.as_ref().unwrap());
        let answer =
            Answer::from(request.header("accept-encoding", "gzip").header("cookie", session));
        assert!(answer.status == 200 || answer.status == 404 && part > 0, "{}", answer.text());
        (answer.status == 200).then_some(answer.body.len())
    };
    (0..).map_while(part).sum()
}

pub fn measure() -> bool {
    let (server, folder) =
        (contest(2, json!({"slug": "other", "ladder": false})), tempfile::tempdir().unwrap());
    let admin = server.admin();
    std::fs::create_dir(folder.path().join("bots")).unwrap();
    for (name, text) in [
        ("game.toml", MANIFEST),
        ("game.py", RULES),
        ("rules.md", "Watch."),
        ("bots/idle.py", "def play(view): return 0"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let zip =
        Part::bytes(games::read_folder(folder.path()).unwrap().to_zip()).file_name("field.zip");
    Answer::from(
        admin.request(Method::POST, "/game-packages").multipart(Form::new().part("file", zip)),
    )
    .is(201);
    admin
        .post("/contests", json!({"slug": "cup", "name": "Cup", "game": "field", "ladder": false}))
        .is(201);
    let new_game = |_| {
        let id =
            admin.post("/contests/cup/challenges", json!({"bots": ["idle"]})).is(202)["id"].take();
        eventually("a game", || {
            admin.get(&format!("/matches/{id}")).is(200)["games"].get(0).map(|it| it["id"].clone())
        })
    };
    let (mut times, mut bytes): ([Vec<Duration>; 2], usize) = Default::default();
    for (at, viewers) in [(0, 3), (1, 30)].repeat(3) {
        let games = [0, 1, 2].map(new_game);
        // Each round would otherwise be held up for what the last ones used.
        let visitor = server.sign_up(&format!("viewer{}", times[0].len() + times[1].len()));
        let before = cpu_time(&server);
        thread::scope(|all| {
            let each =
                games.iter().cycle().take(viewers).map(|game| all.spawn(|| watch(&visitor, game)));
            bytes = Vec::from_iter(each).into_iter().map(|it| it.join().unwrap()).max().unwrap();
        });
        times[at].push(cpu_time(&server) - before);
    }
    let [three, thirty] = times.map(|times| percentile(times, 50));
    println!("  a game's frames are {} KB", bytes / 1000);
    judge(
        &format!("30 viewers take {thirty:.1?} of CPU, against {three:.1?} for three"),
        thirty.div_duration_f64(three),
        1.5,
    )
}
