//! Names cut to fit a bracket's row, where they must still tell the bots apart.

use std::collections::HashMap;

use unicode_width::UnicodeWidthChar;

/// The width of a row's name, in pixels.
const ROOM: usize = 118;
const ELLIPSIS: usize = 13;

/// About how wide a letter is drawn in bold, in pixels. It errs on the wide side.
fn width(letter: char) -> usize {
    match letter {
        'W' | 'M' | 'm' | 'w' | '…' | 'Æ' | 'Œ' | 'æ' | 'œ' => ELLIPSIS,
        ' ' | '.' | 'I' | 'i' | 'j' | 'l' => 4,
        '-' | 'f' | 'r' | 't' => 5,
        _ if letter.is_uppercase() => 11,
        _ => 8 * letter.width().unwrap_or(0),
    }
}

/// The letters that fit so many pixels.
fn take(letters: impl Iterator<Item = char>, room: usize) -> Vec<char> {
    let mut used = 0;
    let fits = |&letter: &char| {
        used += width(letter);
        used <= room
    };
    letters.take_while(fits).collect()
}

/// The name's two ends, unless it fits whole.
fn ends(name: &str) -> String {
    if name.chars().map(width).sum::<usize>() <= ROOM {
        return name.to_owned();
    }
    let end = take(name.chars().rev(), (ROOM - ELLIPSIS) / 2);
    let start = take(name.chars(), ROOM - ELLIPSIS - end.iter().copied().map(width).sum::<usize>());
    start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
}

/// The name's start, and the part where it parts from the nearest of its `twins`.
fn middle(name: &str, twins: &[&str]) -> String {
    let shared = |other: &&str| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let parting = twins.iter().filter(|&&other| other != name).map(shared).max().unwrap_or(0);
    let start = take(name.chars(), 24).into_iter();
    let middle = take(name.chars().skip(parting.saturating_sub(2)), ROOM - 24 - 2 * ELLIPSIS);
    start.chain(['…']).chain(middle).chain(['…']).collect()
}

/// The name's start, and its bot's seed.
fn numbered(name: &str, seed: usize) -> String {
    let number = format!("… #{seed}");
    let start = take(name.chars(), ROOM - number.chars().map(width).sum::<usize>());
    String::from_iter(start) + &number
}

/// A short name for each of `seeding`, unlike every other.
pub fn short_names(seeding: &[String]) -> HashMap<&str, String> {
    let mut short: HashMap<_, _> = seeding.iter().map(|name| (&**name, ends(name))).collect();
    for twins in alike(&short) {
        short.extend(twins.iter().map(|&name| (name, middle(name, &twins))));
    }
    let seeds: HashMap<_, _> = seeding.iter().map(String::as_str).zip(1..).collect();
    for name in alike(&short).into_iter().flatten() {
        short.insert(name, numbered(name, seeds[name]));
    }
    short
}

/// The sets of names that share a short one.
fn alike<'a>(short: &HashMap<&'a str, String>) -> Vec<Vec<&'a str>> {
    let mut sets: HashMap<&str, Vec<&str>> = HashMap::new();
    for (&name, short) in short {
        sets.entry(short).or_default().push(name);
    }
    sets.into_values().filter(|set| set.len() > 1).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn long_names_keep_what_tells_them_apart() {
        let names = [
            ("Fifteen letters", "Fifteen letters"),
            ("Computer science team 1", "Compu… team 1"),
            ("Computer science team 2", "Compu… team 2"),
            ("The great red conveyor bot", "Th…t red conve…"),
            ("The great tan conveyor bot", "Th…t tan conve…"),
            ("搬运机器人搬运机器人甲", "搬运机…器人甲"),
        ];
        let all = names.map(|(name, _)| name.to_owned());
        let short = short_names(&all);
        assert_eq!(names.map(|(name, _)| &*short[name]), names.map(|(_, short)| short));
    }

    #[test]
    fn names_that_differ_in_several_places_all_fit_and_stay_apart() {
        for word in ["team", "WWWW", "机器"] {
            let name = |n: u32| {
                let digits = (0..5).map(|place| format!("{word} {}", n >> place & 1));
                digits.collect::<Vec<_>>().join(" ")
            };
            let all: Vec<_> = (0..32).map(name).collect();
            let short = short_names(&all);
            assert_eq!(short.values().collect::<HashSet<_>>().len(), all.len());
            assert!(short.values().all(|name| name.chars().map(width).sum::<usize>() <= ROOM));
        }
    }
}
