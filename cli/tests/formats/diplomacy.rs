//! The same commands in a game of seven seats, where a bot may hold several.

use stallmanite_formats::Format;
use tempfile::tempdir;

use crate::run;

const GAME: &str = "--game diplomacy --set last_year=1903 --seed 1 --json";

#[test]
fn every_format_finds_the_one_bot_that_moves() {
    let folder = tempdir().unwrap();
    let bots = format!("{}house:random", "house:idle ".repeat(7));
    for format in Format::ALL {
        let result =
            run(folder.path(), &format!("tournament {GAME} --format {format} {bots}")).json();
        assert_eq!(result["standings"][0]["bot"], "random", "{format}");
        assert_eq!(result["table_size"], if format == Format::DoubleElimination { 2 } else { 7 });
    }
}

#[test]
fn compare_gives_each_bot_each_power_once() {
    let folder = tempdir().unwrap();
    let twins =
        run(folder.path(), &format!("compare {GAME} --games 2 house:idle house:idle")).json();
    // The 22 home centres, as a mean over four powers in one game and the other three in the next.
    assert_eq!(twins["mean_scores"][0], twins["mean_scores"][1]);
    assert!((twins["mean_scores"][0].as_f64().unwrap() - 22.0 / 7.0).abs() < 0.05);
    let result = run(folder.path(), &format!("compare {GAME} house:idle house:random")).json();
    assert_eq!(result["verdict"], "b");
}
