//! Which games stay as they were under a mended version of their package.

use crate::crashes::{ADDS, describe, game, play, replay};

#[test]
fn a_game_is_unchanged_if_its_views_lost_turns_and_scores_are() {
    let folder = game(3, ADDS);
    play(&folder, &["1", "'x' if turn == 1 else 2"]);
    let played = replay(&folder);
    let refusing = |junk: &str| {
        format!(
            "bad = [seat for seat, n in actions.items() if n in {junk}]
        for seat in actions.keys() - bad: self.points[seat] += actions[seat] or 0
        return {{seat: {{'refused': 'no'}} for seat in bad}}"
        )
    };
    let is_unchanged =
        |turns, step: &str| played.is_unchanged_under(&describe(&game(turns, step))).unwrap();
    assert!(is_unchanged(3, ADDS));
    assert!(is_unchanged(3, &refusing("['x']")), "what crashed is now refused");
    assert!(is_unchanged(3, &format!("self.label = 'new'\n        {ADDS}")), "only the drawing");
    for (turns, step, change) in [
        (3, refusing("['x', 1]"), "more is refused"),
        (3, ADDS.replace("n or 0", "n if type(n) is int else 0"), "the turn is not lost"),
        (3, ADDS.replace("n or 0", "1 + (n or 0)"), "the scores"),
        (3, format!("self.shown = 2\n        {ADDS}"), "a view"),
        (3, "1 / 0".into(), "it fails"),
        (2, ADDS.into(), "it ends sooner"),
        (4, ADDS.into(), "it goes on"),
    ] {
        assert!(!is_unchanged(turns, &step), "{change}");
    }

    let manifest = String::from_utf8(folder.read("g/game.toml")).unwrap();
    for (manifest, is_same) in [
        (format!("{manifest}\n[settings.new]\ndefault = true"), true),
        (manifest.replace("fewest_seats = 2", "fewest_seats = 3"), false),
        (manifest.replace("'b'", "'z'"), false),
    ] {
        let mended = describe(folder.write("g/game.toml", &manifest));
        assert_eq!(played.is_unchanged_under(&mended), Ok(is_same), "{manifest}");
    }
}
