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

/// The name's start, and a few letters of each word in which it parts from one of `all`.
/// `None` if they do not fit.
fn differences(name: &str, all: &[String]) -> Option<String> {
    /// A difference among the first letters shows in any case.
    const START: usize = 3;
    const AROUND: usize = 2;
    let letters: Vec<char> = name.chars().collect();
    let mut kept = vec![false; letters.len()];
    let shared =
        |other: &String| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    for shared in all.iter().filter(|&other| other != name).map(shared).filter(|&it| it >= START) {
        let parting = shared.min(letters.len() - 1);
        let in_word = |at: &usize| letters[*at] != ' ';
        let before = (0..parting).rev().take_while(in_word).take(AROUND);
        let after = (parting + 1..letters.len()).take_while(in_word).take(AROUND);
        before.chain([parting]).chain(after).for_each(|at| kept[at] = true);
    }
    let first = kept.iter().position(|&kept| kept)?;
    let mut end = String::from('…');
    for (&letter, &kept) in letters.iter().zip(&kept).skip(first) {
        if kept || !end.ends_with('…') {
            end.push(if kept { letter } else { '…' });
        }
    }
    let room = ROOM.checked_sub(end.chars().map(width).sum())?;
    let start = take(letters[..first].iter().copied(), room);
    let is_whole = start.len() == first;
    Some(String::from_iter(start) + if is_whole { &end['…'.len_utf8()..] } else { &end })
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
    for name in alike(&short) {
        short.extend(differences(name, seeding).map(|apart| (name, apart)));
    }
    let seeds: HashMap<_, _> = seeding.iter().map(String::as_str).zip(1..).collect();
    for name in alike(&short) {
        short.insert(name, numbered(name, seeds[name]));
    }
    short
}

/// The names that share their short one.
fn alike<'a>(short: &HashMap<&'a str, String>) -> Vec<&'a str> {
    let mut sets: HashMap<&str, Vec<&str>> = HashMap::new();
    for (&name, short) in short {
        sets.entry(short).or_default().push(name);
    }
    sets.into_values().filter(|set| set.len() > 1).flatten().collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn long_names_keep_what_tells_them_apart() {
        let names = [
            ("Fifteen letters", "Fifteen letters"),
            ("Computer science team 1", "Comput… team 1"),
            ("Computer science team 2", "Comput… team 2"),
            ("The great red conveyor bot", "The great red…"),
            ("The great tan conveyor bot", "The great tan…"),
            ("Physics red working group 1", "Physics red…1"),
            ("Physics red working group 2", "Physics red…2"),
            ("Physics tan working group 1", "Physics tan…1"),
            ("Physics tan working group 2", "Physics tan…2"),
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
