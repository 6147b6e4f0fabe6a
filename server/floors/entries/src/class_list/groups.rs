//! A cell that lists several groups, as Moodle writes them, of which only some are teams.

use std::collections::BTreeSet;

use stallmanite_cause::{Cause, cause};
use stallmanite_ground::text;

use super::layout::reduce;

fn groups(cell: &str) -> impl Iterator<Item = &str> {
    let is_none = matches!(&*reduce(cell), "nogroups" | "aucungroupe");
    cell.split(',').map(str::trim).filter(move |group| !group.is_empty() && !is_none)
}

/// A group's name without its number or letter: `Pair` for `Pair 12` and for `Pair B`.
fn kind(group: &str) -> &str {
    let unnumbered = group.trim_end_matches(|c: char| c.is_ascii_digit());
    let stem = match unnumbered.rsplit_once(' ') {
        Some((stem, letter)) if letter.chars().count() == 1 => stem,
        _ => unnumbered,
    };
    Some(stem.trim_end_matches([' ', '-', '_', '#', '.']))
        .filter(|it| !it.is_empty())
        .unwrap_or(group)
}

/// The kinds of group to choose among. There are none unless a cell holds several groups.
pub(super) fn kinds<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<String> {
    let (mut kinds, mut several) = (BTreeSet::new(), false);
    for cell in cells {
        several |= groups(cell).count() > 1;
        kinds.extend(groups(cell).map(kind));
    }
    kinds.into_iter().filter(|_| several).map(str::to_owned).collect()
}

/// The groups that the teacher says are teams, by name or by kind.
pub(super) struct Chosen(Option<BTreeSet<String>>);

impl Chosen {
    pub fn new(typed: Option<&str>) -> Self {
        let names = typed.filter(|typed| !typed.trim().is_empty());
        Self(names.map(|names| groups(names).map(text::fold).collect()))
    }

    fn names(group: &str) -> [String; 2] {
        [group, kind(group)].map(text::fold)
    }

    /// One that is in none of these cells. It was mistyped, and would leave everyone alone.
    pub fn stray<'a>(&self, cells: impl Iterator<Item = &'a str>) -> Option<&String> {
        let present = BTreeSet::from_iter(cells.flat_map(groups).flat_map(Self::names));
        self.0.iter().flatten().find(|name| !present.contains(*name))
    }

    /// The team in a cell of the column `title`, or a blank.
    pub fn team<'a>(&self, cell: &'a str, title: &str) -> Result<&'a str, Cause> {
        let is_team = |group: &&str| {
            self.0.as_ref().is_none_or(|all| Self::names(group).iter().any(|it| all.contains(it)))
        };
        match Vec::from_iter(groups(cell).filter(is_team))[..] {
            [] => Ok(""),
            [team] => Ok(team),
            _ => Err(cause!(
                "row-groups",
                "the column {title} holds several groups, {groups}: choose which are teams \
                 (`team_groups`), or ignore that column",
                title = text::quoted(title),
                groups = text::quoted(cell)
            )),
        }
    }
}
