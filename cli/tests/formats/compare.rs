use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::wat_bot;
use crate::{CRASHES, run};

fn compare(args: &str) -> Value {
    run(tempdir().unwrap().path(), &format!("compare --json {args}")).json()
}

#[test]
fn a_clear_lead_ends_it_early_whichever_bot_comes_first() {
    let ahead = compare("--seed 1 house:save-all house:idle");
    assert_eq!(ahead["verdict"], "a");
    assert!(ahead["games"].as_u64().unwrap() < 100, "{ahead}");
    let [a, b, low, high, difference] =
        ["/mean_scores/0", "/mean_scores/1", "/interval/0", "/interval/1", "/difference"]
            .map(|field| ahead.pointer(field).unwrap().as_f64().unwrap());
    assert!(
        (a - b - difference).abs() < 1e-9 && 0.0 < low && low < difference && difference < high
    );

    let behind = compare("--seed 1 house:idle house:save-all");
    assert_eq!(behind["verdict"], "b");
    assert_eq!(
        (&behind["mean_scores"], &behind["interval"]),
        (&json!([b, a]), &json!([-high, -low]))
    );
    assert_eq!(behind["wins"], json!([ahead["wins"][1], ahead["wins"][0]]));
}

#[test]
fn the_threads_change_nothing_and_the_seed_does() {
    let one = compare("--seed 2 --threads 1 house:save-all house:idle");
    assert_eq!(compare("--seed 2 --threads 8 house:save-all house:idle"), one);
    assert_ne!(compare("--seed 3 house:save-all house:idle")["mean_scores"], one["mean_scores"]);
}

#[test]
fn swapped_seats_leave_twins_exactly_level_at_the_cap() {
    let result = compare("--set duration=30 house:idle house:idle");
    assert_eq!((&result["games"], &result["verdict"]), (&json!(1000), &json!("undecided")));
    assert_eq!(result["interval"], json!([0.0, 0.0]));
    assert_eq!(result["mean_scores"][0], result["mean_scores"][1]);
    assert!(result["mean_scores"][0].as_f64().unwrap() > 0.0);
    assert_eq!(compare("--max-games 30 house:idle house:idle")["games"], 30);
}

#[test]
fn exactly_the_games_asked_for_are_played() {
    for (games, verdict) in [(1, "undecided"), (2, "undecided"), (101, "a")] {
        let result = compare(&format!("--games {games} --seed 1 house:save-all house:idle"));
        assert_eq!((&result["games"], &result["verdict"]), (&json!(games), &json!(verdict)));
        assert_eq!(result["interval"].is_null(), games < 4);
    }
}

#[test]
fn the_text_gives_the_verdict_and_the_lost_turns() {
    let folder = tempdir().unwrap();
    wat_bot(folder.path(), "crashes", CRASHES);
    let text = run(folder.path(), "compare --games 20 --seed 1 crashes house:save-all").succeeds();
    for part in ["24,000", "from seed 1", "95% interval", "B (save-all) is stronger"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn bad_arguments_name_their_cause() {
    let folder = tempdir().unwrap();
    run(folder.path(), "compare house:idle").fails(2, "<B>");
    run(folder.path(), "compare house:idle house:idle --games 0").fails(2, "--games");
    run(folder.path(), "compare house:idle nobody").fails(1, "there is no bot nobody");
}
