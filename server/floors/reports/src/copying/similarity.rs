//! How much code two sources share, whatever their names, layout, comments and constants.
//!
//! A source is its runs of [`RUN`] tokens. Within a run, a name counts only as the place where it
//! first appears, so renaming changes nothing while `a = a + b` still differs from `a = b + c`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::tokens::{self, Syntax, Token};

const RUN: usize = 12;
/// Fewer shared tokens than this happen by chance.
const LEAST_SHARED: usize = 24;
/// So many constants and signs in a row are a table of data, which counts as one constant.
const TABLE: usize = 48;

/// A file of code: its path and text.
pub(super) type File = (String, String);

#[derive(Default)]
pub(super) struct Fingerprint {
    /// The run that starts at each token, unless the file ends first or everyone was given it.
    runs: Vec<Option<u64>>,
    /// Each token's file and line, unless it is part of the code that everyone was given.
    own: Vec<Option<(u32, u32)>>,
    distinct: HashSet<u64>,
}

fn hash(run: &[(Token, u32)]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (token, _) in run {
        match token {
            Token::Name(_) => run.iter().position(|(other, _)| other == token).hash(&mut hasher),
            _ => token.hash(&mut hasher),
        }
    }
    hasher.finish()
}

fn without_tables<'a>(tokens: &[(Token<'a>, u32)]) -> Vec<(Token<'a>, u32)> {
    let is_data = |(token, _): &(Token, u32)| matches!(token, Token::Literal | Token::Sign(_));
    let mut kept = Vec::new();
    for stretch in tokens.chunk_by(|a, b| is_data(a) && is_data(b)) {
        match stretch.len() {
            TABLE.. => kept.push((Token::Literal, stretch[0].1)),
            _ => kept.extend(stretch),
        }
    }
    kept
}

impl Fingerprint {
    pub fn of(files: &[File], given: &Self) -> Self {
        let mut print = Self::default();
        for (file, (path, text)) in (0..).zip(files) {
            let tokens =
                without_tables(&tokens::split(text, Syntax::of(path).unwrap_or(Syntax::Slashes)));
            let start = print.own.len();
            print.own.extend(tokens.iter().map(|&(_, line)| Some((file, line))));
            // A file that is shorter than a run is one run.
            let length = tokens.len().clamp(1, RUN);
            for (at, run) in tokens.windows(length).map(hash).enumerate() {
                let is_given = given.distinct.contains(&run);
                if is_given {
                    print.own[start + at..][..length].fill(None);
                }
                print.runs.push((!is_given).then_some(run));
            }
            print.runs.resize(print.own.len(), None);
        }
        print.distinct = print.runs.iter().flatten().copied().collect();
        print
    }

    /// Whether it has no code of its own.
    pub fn is_all_given(&self) -> bool {
        self.own.iter().all(Option::is_none)
    }

    /// The places of its own tokens that lie in a run which the other has too.
    fn shared_with(&self, other: &Self) -> impl Iterator<Item = (u32, u32)> {
        let mut left = 0;
        self.runs.iter().zip(&self.own).filter_map(move |(run, place)| {
            let starts = run.is_some_and(|run| other.distinct.contains(&run));
            left = if starts { RUN } else { usize::saturating_sub(left, 1) };
            place.filter(|_| left > 0)
        })
    }

    pub fn shared_lines(&self, other: &Self) -> BTreeSet<(u32, u32)> {
        self.shared_with(other).collect()
    }

    /// The share of the shorter one's own code that is in the other, if that is worth a look: most
    /// of both, or nearly all of one that is not short.
    pub fn resemblance(&self, other: &Self) -> Option<f64> {
        let shared = self.shared_with(other).count().min(other.shared_with(self).count());
        let [a, b] = [self, other].map(|print| print.own.iter().flatten().count() as f64);
        let (of_both, of_shorter) = (2.0 * shared as f64 / (a + b), shared as f64 / a.min(b));
        let alike = of_both >= 0.6 || of_shorter >= 0.7 && shared >= 4 * LEAST_SHARED;
        (alike && shared >= LEAST_SHARED).then_some(of_shorter)
    }
}

/// The pairs that resemble each other, with their share.
pub(super) fn similar_pairs(prints: &[&Fingerprint]) -> Vec<(usize, usize, f64)> {
    let (mut holders, mut pairs) = (HashMap::<u64, Vec<usize>>::new(), Vec::new());
    for (second, print) in prints.iter().enumerate() {
        let mut common = vec![0; second];
        for &run in &print.distinct {
            let earlier = holders.entry(run).or_default();
            earlier.iter().for_each(|&first| common[first] += 1);
            earlier.push(second);
        }
        for (first, other) in prints[..second].iter().enumerate() {
            // Counted once each, or one idiom repeated on both sides would pass for a copy.
            if 2 * common[first] > print.distinct.len().min(other.distinct.len()) {
                pairs.extend(other.resemblance(print).map(|share| (first, second, share)));
            }
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    const STARTER: &str = "def play(game):\n    for packet in game.packets:\n        \
        if packet.value > 3 and game.me.near(packet):\n            return game.take(packet)\n";
    const OWN: &str = "def plan(grid, start):\n    seen, todo = {start: 0}, [start]\n    \
        while todo:\n        here = todo.pop(0)\n        for there in grid.around(here):\n            \
        if there not in seen:\n                seen[there] = seen[here] + 1\n                \
        todo.append(there)\n    return seen\n";
    const OTHER: &str = "def plan(grid, start):\n    best = max(grid.cells, key=lambda c: c.value)\n    \
        dx, dy = best.x - start.x, best.y - start.y\n    if abs(dx) > abs(dy):\n        \
        return (dx // abs(dx), 0)\n    return (0, dy // abs(dy))\n";

    fn prints(additions: &[&str]) -> Vec<Fingerprint> {
        let file = |text: String| [("bot.py".to_owned(), text)];
        let starter = Fingerprint::of(&file(STARTER.into()), &Fingerprint::default());
        additions
            .iter()
            .map(|own| Fingerprint::of(&file(format!("{STARTER}{own}")), &starter))
            .collect()
    }

    #[test]
    fn a_disguised_copy_is_found_and_honest_work_and_the_starter_are_not() {
        let copy =
            OWN.replace("seen", "vu").replace("todo", "file_d_attente").replace(" + 1", "+2 # pas");
        let prints = prints(&[OWN, OTHER, "", "", &copy.replace('\n', "\n\n")]);
        assert_eq!(similar_pairs(&Vec::from_iter(&prints)), [(0, 4, 1.0)]);
        assert!(prints[2].is_all_given() && !prints[1].is_all_given());
        let lines = prints[0].shared_lines(&prints[4]).into_iter().map(|(_, line)| line);
        assert_eq!(Vec::from_iter(lines), Vec::from_iter(5..=13));
    }

    #[test]
    fn a_table_hides_no_copy_and_makes_none() {
        let table = |row: &str| format!("TABLE = [{}]\n", row.repeat(70_000));
        let (flat, nested) = (table("17, "), table("[1, -2.5], "));
        let prints = prints(&[
            &format!("{flat}{OWN}"),
            &format!("{nested}{OWN}"),
            &format!("{flat}{OTHER}"),
        ]);
        assert_eq!(similar_pairs(&Vec::from_iter(&prints)), [(0, 1, 1.0)]);
    }

    #[test]
    fn any_text_splits_and_layout_never_counts() {
        let pieces =
            ["'", "\"", "\"\"\"", "\\", "é", "/*", "*/", "//", "#", "\n", "a", "1", "`", " "];
        let mut lot = stallmanite_referee::Stream::new(1, "tokens");
        for syntax in [Syntax::Slashes, Syntax::Rust, Syntax::Python].repeat(1000) {
            let text: String = (0..10).map(|_| pieces[lot.below(14) as usize]).collect();
            let lines = text.matches('\n').count() as u32 + 1;
            assert!(tokens::split(&text, syntax).iter().all(|&(_, line)| line <= lines), "{text}");
        }
        let bare =
            |text| Vec::from_iter(tokens::split(text, Syntax::Slashes).into_iter().map(|it| it.0));
        assert_eq!(bare("if(a)b(\"//\");"), bare("if (a) { /* so */\n  b('\\''); // done\n}"));
    }
}
