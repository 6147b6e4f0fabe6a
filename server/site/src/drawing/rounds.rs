//! A knockout's tables, sorted into the columns of a bracket.

use std::collections::BTreeMap;

use stallmanite_arena::{Format, Stage, Tournament, TournamentMatch};

/// A horizontal strip of the bracket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Band {
    Upper,
    Lower,
    Final,
}

#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    /// Empty while the table is still to be paired.
    pub bots: &'a [String],
    /// `None` for a bye, and for a table still to be paired.
    pub played: Option<&'a TournamentMatch>,
}

impl Pairing<'_> {
    pub fn sends_on(&self, bot: &String) -> bool {
        self.played.map_or(self.bots, |played| &played.advanced).contains(bot)
    }
}

/// Whether the last bot to go on had only the points of the first to go out, and a better score.
pub fn decided_on_score(table: &TournamentMatch) -> bool {
    let (through, out) = table.results.split_at(table.advanced.len().min(table.results.len()));
    let level = through.last().zip(out.first()).is_some_and(|(a, b)| a.points == b.points);
    level && !table.decided_by_lot
}

/// In a double elimination's first final, the bot that has lost once and meets one that has not.
pub fn challenger<'a>(tournament: &Tournament, table: &'a TournamentMatch) -> Option<&'a String> {
    if tournament.summary.format != Format::DoubleElimination || table.stage != Stage::Final {
        return None;
    }
    let has_lost = |bot: &&String| {
        let mut earlier = tournament.matches.iter().filter(|it| it.round < table.round);
        earlier.any(|it| it.bots.contains(bot) && !it.advanced.contains(bot))
    };
    let mut beaten = table.bots.iter().filter(has_lost);
    beaten.next().filter(|_| beaten.next().is_none())
}

/// Whether it is a final that the challenger won, which leaves each bot with one loss.
pub fn played_again(tournament: &Tournament, table: &TournamentMatch) -> bool {
    challenger(tournament, table).is_some_and(|bot| table.advanced.contains(bot))
}

/// By round and band, top to bottom.
pub type Columns<'a> = BTreeMap<(u32, Band), Vec<Pairing<'a>>>;

fn band(stage: Stage) -> Option<Band> {
    match stage {
        Stage::Knockout | Stage::Upper => Some(Band::Upper),
        Stage::Lower => Some(Band::Lower),
        Stage::Final => Some(Band::Final),
        Stage::League | Stage::Group => None,
    }
}

pub fn columns(tournament: &Tournament) -> Columns<'_> {
    let matches = (tournament.matches.iter().chain(&tournament.upcoming))
        .map(|it| (it.round, it.stage, it.position, Pairing { bots: &it.bots, played: Some(it) }));
    let byes = (tournament.byes.iter())
        .map(|it| (it.round, it.stage, it.position, Pairing { bots: &it.bots, played: None }));
    let mut tables: Vec<_> = matches.chain(byes).collect();
    tables.sort_by_key(|&(_, _, position, _)| position);

    let mut columns = Columns::new();
    for (round, stage, _, table) in tables {
        if let Some(band) = band(stage) {
            columns.entry((round, band)).or_default().push(table);
        }
    }
    if tournament.summary.format != Format::DoubleElimination {
        let table_size = tournament.summary.table_size as usize;
        if table_size < 4 {
            untangle(&mut columns);
        }
        sketch_the_rest(&mut columns, table_size);
    }
    columns
}

/// The rounds whose tables are known, in order.
pub fn paired(columns: &Columns) -> Vec<u32> {
    let known = columns.iter().filter(|(_, tables)| tables.iter().any(|it| !it.bots.is_empty()));
    let mut rounds: Vec<_> = known.map(|(&(round, _), _)| round).collect();
    rounds.dedup();
    rounds
}

/// The paired rounds from the latest back, for as long as each has at most `seats` seats.
pub fn fitting(columns: &Columns, table_size: u32, seats: usize) -> Vec<u32> {
    let fits = |&round: &u32| {
        let bands = columns.range((round, Band::Upper)..=(round, Band::Final));
        bands.map(|(_, tables)| tables.len()).sum::<usize>() * table_size as usize <= seats
    };
    paired(columns).into_iter().rev().take_while(fits).collect()
}

/// Where one bot goes on from each table, puts it beside the table that it feeds, so no lines cross.
fn untangle(columns: &mut Columns) {
    let mut next_table: BTreeMap<&String, usize> = BTreeMap::new();
    for tables in columns.values_mut().rev() {
        tables.sort_by_key(|table| table.bots.iter().find_map(|bot| next_table.get(bot)).copied());
        let seats = tables.iter().enumerate();
        next_table =
            seats.flat_map(|(i, table)| table.bots.iter().map(move |it| (it, i))).collect();
    }
}

/// Adds the empty tables of the rounds to come, so that the way to the final can be seen.
fn sketch_the_rest(columns: &mut Columns, table_size: usize) {
    while let Some((&(round, Band::Upper), tables)) = columns.last_key_value() {
        let count = (tables.len() * (table_size / 2)).div_ceil(table_size);
        let band = if count > 1 { Band::Upper } else { Band::Final };
        columns.insert((round + 1, band), vec![Pairing { bots: &[], played: None }; count]);
    }
}
