//! One round's tables as the stage lays them out.

use std::collections::{BTreeMap, HashMap, HashSet};

use stallmanite_arena::{Format, Stage, Tournament, TournamentMatch};

use crate::drawing::{challenger, decided_on_score, played_again};

pub struct Round<'a> {
    pub sections: Vec<Section<'a>>,
    pub byes: Vec<&'a String>,
    /// In a knockout: how many bots are left.
    pub still_in: Option<usize>,
}

/// The tables of one bracket or group.
pub struct Section<'a> {
    pub stage: Stage,
    pub group: Option<u32>,
    pub cards: Vec<Card<'a>>,
}

pub struct Card<'a> {
    pub position: u32,
    pub has_game: bool,
    /// The key of a message that says what settled a level table.
    pub settled: Option<&'static str>,
    /// Before the results: the bot whose win would have this final played again.
    pub challenger: Option<&'a String>,
    pub played_again: bool,
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub name: &'a str,
    pub points: Option<f64>,
    /// `first` in a league; `through`, `drops`, `again` or `out` in a knockout.
    pub fate: Option<&'static str>,
}

impl<'a> Round<'a> {
    /// Without `results`, nothing in it depends on how the round went, not even the rows' order.
    pub fn new(
        tournament: &'a Tournament,
        disqualified: &[String],
        number: u32,
        results: bool,
    ) -> Self {
        let out = knocked_out(tournament, if results { number } else { number - 1 });
        let seeds: HashMap<_, _> = tournament.seeding.iter().map(String::as_str).zip(0..).collect();
        let card = |table: &'a TournamentMatch| {
            let shown = if results { &table.results[..] } else { &[] };
            let best = shown.iter().find(|result| !disqualified.contains(&result.bot));
            let row = |(index, name): (usize, &'a String)| {
                let fate = shown.get(index).and_then(|result| match table.stage {
                    _ if disqualified.contains(name) => None,
                    Stage::League | Stage::Group => {
                        best.is_some_and(|best| best.rank == result.rank).then_some("first")
                    }
                    _ if out.contains(name) => Some("out"),
                    _ if table.advanced.contains(name) => Some("through"),
                    Stage::Final => Some("again"),
                    _ => Some("drops"),
                });
                Row { name, points: shown.get(index).map(|result| result.points), fate }
            };
            let mut rows: Vec<_> = table.bots.iter().enumerate().map(row).collect();
            if shown.is_empty() {
                rows.sort_by_key(|row| seeds.get(row.name));
            }
            rows.sort_by_key(|row| disqualified.iter().any(|name| name == row.name));
            let settled = if table.decided_by_lot {
                Some("bracket-by-lot")
            } else {
                decided_on_score(table).then_some("bracket-on-score")
            };
            Card {
                position: table.position,
                has_game: !table.results.is_empty(),
                settled: settled.filter(|_| results),
                challenger: challenger(tournament, table).filter(|_| shown.is_empty()),
                played_again: results && played_again(tournament, table),
                rows,
            }
        };

        let mut tables: Vec<_> = tournament.matches.iter().chain(&tournament.upcoming).collect();
        tables.retain(|table| table.round == number);
        tables.sort_by_key(|table| (table.group, table.position));
        let sections: Vec<_> = (tables.chunk_by(|a, b| (a.stage, a.group) == (b.stage, b.group)))
            .map(|tables| Section {
                stage: tables[0].stage,
                group: tables[0].group,
                cards: tables.iter().copied().map(card).collect(),
            })
            .collect();
        let byes = tournament.byes.iter().filter(|bye| bye.round == number);
        let knockout = !sections.iter().any(|it| matches!(it.stage, Stage::League | Stage::Group));
        let entered = match &tournament.groups[..] {
            [] => tournament.seeding.len(),
            groups => groups.iter().map(|group| group.advanced.len()).sum(),
        };
        Self {
            sections,
            byes: byes.flat_map(|bye| &bye.bots).collect(),
            still_in: knockout.then(|| entered.saturating_sub(out.len())).filter(|&left| left > 1),
        }
    }
}

/// The bots that the knockout rounds up to `round` have put out.
fn knocked_out(tournament: &Tournament, round: u32) -> HashSet<&String> {
    let lives = if tournament.summary.format == Format::DoubleElimination { 2 } else { 1 };
    let mut losses = BTreeMap::new();
    for table in tournament.matches.iter().filter(|it| it.round <= round && !it.advanced.is_empty())
    {
        for bot in table.bots.iter().filter(|bot| !table.advanced.contains(bot)) {
            *losses.entry(bot).or_insert(0) += 1;
        }
    }
    losses.into_iter().filter(|&(_, lost)| lost >= lives).map(|(bot, _)| bot).collect()
}
