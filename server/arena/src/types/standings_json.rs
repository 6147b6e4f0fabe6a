//! Tournaments and matches as JSON, in which each [`Standing`] has fields that its type cannot gain.

use std::collections::HashSet;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Group, Match, MatchDetails, Standing, Tournament, TournamentDetails, TournamentMatch};

/// A list whose items are made as they are written.
struct Lazily<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Lazily<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// A part of an answer, with the names of the bots that are disqualified.
struct Marked<'a, T>(&'a T, &'a HashSet<&'a str>);

fn marked<'a, T>(
    list: &'a [T],
    out: &'a HashSet<&'a str>,
) -> Lazily<impl Iterator<Item = Marked<'a, T>> + Clone> {
    Lazily(list.iter().map(move |item| Marked(item, out)))
}

/// Writes each of the fields under its own name.
macro_rules! object {
    ($serializer:expr; $($field:ident),+) => {{
        let mut map = $serializer.serialize_map(None)?;
        $(map.serialize_entry(stringify!($field), &$field)?;)+
        map.end()
    }};
}

#[derive(Serialize)]
struct Both<A, B> {
    #[serde(flatten)]
    first: A,
    #[serde(flatten)]
    second: B,
}

impl Serialize for Marked<'_, Standing> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Mark {
            disqualified: bool,
        }
        let second = Mark { disqualified: self.1.contains(&*self.0.bot) };
        Both { first: self.0, second }.serialize(serializer)
    }
}

impl Serialize for Marked<'_, Group> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Group { group, standings, advanced, decided_by_lot } = self.0;
        let standings = marked(standings, self.1);
        object!(serializer; group, standings, advanced, decided_by_lot)
    }
}

impl Serialize for Marked<'_, TournamentMatch> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let TournamentMatch {
            round,
            stage,
            group,
            position,
            bots,
            advanced,
            results,
            tie_breaks,
            decided_by_lot,
            match_ids,
        } = self.0;
        let results = marked(results, self.1);
        object!(serializer; round, stage, group, position, bots, advanced, results, tie_breaks,
            decided_by_lot, match_ids)
    }
}

impl Serialize for MatchDetails {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let MatchDetails { base, disqualified } = self;
        let Match {
            id,
            contest,
            kind,
            status,
            tournament_id,
            round,
            bots,
            results,
            games_total,
            games,
        } = base;
        let out = disqualified.iter().map(String::as_str).collect();
        let results = marked(results, &out);
        object!(serializer; id, contest, kind, status, tournament_id, round, bots, results,
            games_total, games, disqualified)
    }
}

/// All of a tournament but its summary.
struct Results<'a>(&'a TournamentDetails);

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Team<'a> {
            team: Option<&'a String>,
            members: &'a [String],
        }
        let TournamentDetails {
            base,
            package,
            authors,
            disqualified,
            waiting_for_hand_ins,
            cancelled_for,
        } = self.0;
        let Tournament { summary: _, seeding, standings, matches, upcoming, byes, groups } = base;
        let out = &disqualified.iter().map(String::as_str).collect();
        let standings = Lazily(standings.iter().map(|line| {
            let authors = authors.get(&line.bot);
            let team = authors.and_then(|it| it.team.as_ref());
            let members = authors.map_or(&[][..], |it| &it.members);
            Both { first: Marked(line, out), second: Team { team, members } }
        }));
        let (matches, groups) = (marked(matches, out), marked(groups, out));
        let cancelled_for = cancelled_for.as_ref().map(ToString::to_string);
        object!(serializer; seeding, standings, matches, upcoming, byes, groups, disqualified,
            waiting_for_hand_ins, cancelled_for, package)
    }
}

impl Serialize for TournamentDetails {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Both { first: &self.summary, second: Results(self) }.serialize(serializer)
    }
}
