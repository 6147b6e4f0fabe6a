//! Parameters, pools and sweeps.

use serde_json::json;

use crate::folder::{Folder, assert_has};

/// Twenty stones or so: whoever leaves a multiple of four wins.
const PLANTED: &str = "from stallmanite import param
MODULUS = param('modulus', 3)
def play(view):
    return min(view['stones'] % MODULUS, 3) or 1";

fn with_stones() -> Folder {
    let folder = Folder::new();
    folder.run("game new stones").succeeds();
    folder.write("a.py", PLANTED);
    folder
}

#[test]
fn a_sweep_finds_the_planted_value() {
    let folder = with_stones();
    let line = "compare a.py house:random --game stones --seed 1 --param modulus=2,3,4,5,6";
    let sweep = folder.run(&format!("{line} --json")).json();
    assert_eq!([&sweep["best"], &sweep["as_good"]], [&json!({"modulus": 4}), &json!([])]);
    assert_eq!([&sweep["sweep"][4]["params"][0]["modulus"], &sweep["sweep"][4]["games"]], [6, 100]);
    assert_has(&folder.run(line).succeeds(), &["modulus=5", "Best: modulus=4, clearly."]);

    let line = "compare a.py --game stones --seed 1 --json";
    assert_eq!(folder.run(&format!("{line} --param modulus=4")).json()["verdict"], "a");
    assert_eq!(
        folder.run(&format!("{line} --param modulus=5 --param-b modulus=4")).json()["verdict"],
        "b"
    );
}

#[test]
fn every_language_reads_a_parameter_and_a_replay_keeps_it() {
    let folder = Folder::new();
    folder.write("a.py", "from stallmanite import param\ndef play():\n    print(*range(param('n', 1)), param('x', 0.5))");
    folder.write("a.js", "import { param } from 'stallmanite';\nexport function play() { console.log(param('n', 1), param('x', 0.5)); }");
    folder.write("a.cpp", "#include \"ia_user.h\"\nvoid IaMain() { printf(\"%g %g\\n\", stallmanite::Param(\"n\", 1), stallmanite::Param(\"x\", 0.5)); }");
    for (bot, plain, tuned) in
        [("a.py", "0 0.5", "0 1 -0.1"), ("a.js", "1 0.5", "2 -0.1"), ("a.cpp", "1 0.5", "2 -0.1")]
    {
        let game = folder.run(&format!("play {bot} {bot} --set duration=1 --param n=2 --param x=-.1 --replay r --json --logs")).json();
        let log = |seat: usize| {
            game["seats"][seat]["journal"]["logs"][0]["text"]
                .as_str()
                .unwrap()
                .trim_end()
                .to_owned()
        };
        assert_eq!([log(0), log(1)], [tuned, plain]);
        assert_has(&folder.run(&format!("verify r {bot} --json")).succeeds(), &["bots"]);
    }
}

#[test]
fn an_unknown_parameter_pool_or_range_is_refused_by_name() {
    let folder = with_stones();
    for (line, status, cause) in [
        ("play a.py --param modulos=4", 2, "a has no parameter modulos: it asked for modulus"),
        ("compare a.py --param modulos=2,4", 2, "a has no parameter modulos"),
        (
            "compare a.py house:random --param-b depth=2",
            2,
            "random has no parameter depth: it asked for none",
        ),
        ("play a.py --param modulus=four", 2, "\"four\" is not a number"),
        ("play a.py --param modulus=nan", 2, "is not a number"),
        ("play a.py --param modulus=0,5", 2, "takes a point"),
        ("play a.py --param modulus=1 --param modulus=2", 2, "given twice"),
        ("compare a.py a.py --against house:random nobody", 1, "--against: there is no bot nobody"),
        ("play a.py --logs=9-3", 2, "9-3 is no range of turns"),
        ("play a.py --logs=red,900-", 2, "there is no turn 900"),
    ] {
        folder.run(&format!("{line} --game stones")).fails(status, cause);
    }
}

#[test]
fn against_a_pool_both_play_the_same_full_tables_and_the_worst_are_kept() {
    let folder = Folder::new();
    let rest = "--against house:idle house:save-all --set duration=60 --seed 1 --games 96 --json";
    let same = folder.run(&format!("compare house:big-ones house:big-ones {rest}")).json();
    assert_eq!(
        [&same["difference"], &same["draws"], &same["worst_seeds"]],
        [&json!(0.0), &json!(48), &json!([])]
    );

    let report =
        folder.run(&format!("compare house:idle house:big-ones {rest} --replays worst")).json();
    assert_eq!(
        [&report["verdict"], &report["games"], &report["against"]],
        [&json!("b"), &json!(96), &json!(["idle", "save-all"])]
    );
    let worst = report["worst_seeds"].as_array().unwrap();
    assert!(worst.len() > 1 && worst.is_sorted_by_key(|it| it["difference"].as_f64()), "{report}");
    let [a, b] = [0, 1].map(|side| {
        let file = worst[0]["replays"][side].as_str().unwrap();
        folder.run(&format!("verify worst/{file} --json")).json()["outcome"].take()
    });
    assert_eq!([&a["seed"], &b["seed"]], [&worst[0]["seed"]; 2]);
    let differing: Vec<_> = (0..4)
        .map(|seat| [&a, &b].map(|game| game["seats"][seat]["bot"].as_str().unwrap()))
        .filter(|[a, b]| a != b)
        .collect();
    assert_eq!(differing, [["idle", "big-ones"]]);
}

#[test]
fn a_tournaments_interval_holds_its_points_and_narrows_with_more_seeds() {
    let folder = with_stones();
    let [few, many] = [8, 80].map(|repeats| {
        let line = format!(
            "tournament a.py house:random --game stones --seed 1 --repeats {repeats} --json"
        );
        let best = folder.run(&line).json()["standings"][0].take();
        let [low, points, high] = [&best["interval"][0], &best["points"], &best["interval"][1]]
            .map(|it| it.as_f64().unwrap());
        assert!(low < points && points <= high, "{best}");
        high - low
    });
    assert!(many < few / 2.0, "{many} {few}");
}
