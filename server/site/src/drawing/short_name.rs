//! Names cut to fit a bracket's row, where they must still tell the bots apart.

use unicode_width::UnicodeWidthChar;

/// The widest name that fits, in terminal cells.
const CELLS: usize = 15;

/// The letters that fit so many cells.
fn take(letters: impl Iterator<Item = char>, cells: usize) -> Vec<char> {
    let mut used = 0;
    let fits = |letter: &char| {
        used += letter.width().unwrap_or(0);
        used <= cells
    };
    letters.take_while(fits).collect()
}

/// The name's two ends, unless it fits whole.
fn ends(name: &str) -> String {
    if take(name.chars(), CELLS).len() == name.chars().count() {
        return name.to_owned();
    }
    let (start, end) = (take(name.chars(), CELLS / 2), take(name.chars().rev(), CELLS / 2));
    start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
}

/// The name's two ends; or, if another of `all` has the same, the part where they differ.
pub fn shorten(name: &str, all: &[String]) -> String {
    let short = ends(name);
    if short == name {
        return short;
    }
    let shared =
        |other: &String| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let twins = all.iter().filter(|other| *other != name && ends(other) == short);
    let Some(parting) = twins.map(shared).max() else { return short };
    let start = take(name.chars(), 3).into_iter();
    let middle = take(name.chars().skip(parting.saturating_sub(3)), CELLS - 5);
    start.chain(['…']).chain(middle).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn long_names_keep_what_tells_them_apart() {
        let names = [
            ("Fifteen letters", "Fifteen letters"),
            ("Computer science team 1", "Compute… team 1"),
            ("Computer science team 2", "Compute… team 2"),
            ("The great red conveyor bot", "The…at red con…"),
            ("The great tan conveyor bot", "The…at tan con…"),
            ("搬运机器人搬运机器人甲", "搬运机…器人甲"),
        ];
        let all = names.map(|(name, _)| name.to_owned());
        for (name, short) in names {
            assert_eq!(super::shorten(name, &all), short);
        }
    }
}
