//! Where a bracket's tables and lines go. Lengths are SVG units, which a page shows as pixels.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use stallmanite_arena::Tournament;

use super::Emblem;
use super::rounds::{self, Band, Columns, Pairing};
use super::short_name::short_names;

const WIDTH: usize = 190;
const COLUMN: usize = WIDTH + 44;
const ROW: usize = 28;
const GAP: usize = 20;
const MARGIN: usize = 16;
/// The room for a line of headings.
const HEADING: usize = 32;
/// The columns that fit the width of a page.
const PAGE_COLUMNS: usize = 5;
const PAGE_ROWS: usize = 36;

pub struct Bracket {
    pub width: usize,
    pub height: usize,
    pub first_round: u32,
    /// Whether the last column is paired, and so is where a reader starts.
    pub ends_paired: bool,
    pub headings: Vec<Heading>,
    /// The rounds that it could start from, if it is too large to show whole by default.
    pub starts: Vec<u32>,
    /// Where the lower bracket begins, if there is one.
    pub lower_top: Option<usize>,
    pub cards: Vec<Card>,
    pub lines: Vec<Line>,
}

pub struct Heading {
    pub x: usize,
    pub round: u32,
    pub sketched_final: bool,
}

pub struct Card {
    /// The same for as long as its content is, so that a page can show what is new.
    pub id: String,
    pub x: usize,
    pub y: usize,
    pub height: usize,
    pub match_id: Option<i64>,
    pub bye: bool,
    pub by_lot: bool,
    pub on_score: bool,
    pub played_again: bool,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub y: usize,
    pub name: String,
    pub short_name: String,
    pub emblem: Emblem,
    pub points: Option<f64>,
    pub advanced: bool,
    pub disqualified: bool,
}

pub struct Line {
    pub path: String,
    /// `sketch`, `played`, or `champion` for the winner's way through.
    pub kind: &'static str,
}

fn line(kind: &'static str, (x1, y1): (usize, usize), (x2, y2): (usize, usize)) -> Line {
    let (start, middle) = (x2 - (COLUMN - WIDTH), x2 - (COLUMN - WIDTH) / 2);
    Line { kind, path: format!("M{x1} {y1}H{start}C{middle} {y1} {middle} {y2} {x2} {y2}") }
}

impl Card {
    fn new(table: &Pairing, x: usize, middle: usize, tournament: &Tournament) -> Self {
        let table_size = tournament.summary.table_size as usize;
        let height = ROW * if table.bots.is_empty() { table_size } else { table.bots.len() };
        let results = table.played.map_or(&[][..], |played| &played.results);
        let row = |(index, name): (usize, &String)| Row {
            y: index * ROW,
            name: name.clone(),
            short_name: String::new(),
            emblem: Emblem::of(name),
            points: results.get(index).map(|result| result.points),
            advanced: table.sends_on(name),
            disqualified: false,
        };
        Self {
            id: String::new(),
            x,
            y: middle - height / 2,
            height,
            match_id: table.played.and_then(|played| played.match_ids.first().copied()),
            bye: table.played.is_none() && !table.bots.is_empty(),
            by_lot: table.played.is_some_and(|played| played.decided_by_lot),
            on_score: table.played.is_some_and(rounds::decided_on_score),
            played_again: table.played.is_some_and(|it| rounds::played_again(tournament, it)),
            rows: table.bots.iter().enumerate().map(row).collect(),
        }
    }

    pub fn decided(&self) -> bool {
        self.rows.iter().any(|row| row.points.is_some())
    }
}

impl Bracket {
    pub const CARD_WIDTH: usize = WIDTH;
    /// The strip that holds the rounds' headings. A first table's note starts just under it.
    pub const HEADINGS_HEIGHT: usize = HEADING - 8;

    /// The rounds from `from` on: by default, those that fit on a screen or two.
    /// `None` if no knockout table has been paired.
    pub fn new(
        tournament: &Tournament,
        disqualified: &[String],
        champion: Option<&String>,
        from: Option<u32>,
    ) -> Option<Self> {
        let mut columns = rounds::columns(tournament);
        let paired = rounds::paired(&columns);
        let (&first, &latest) = paired.first().zip(paired.last())?;
        let fitting = rounds::fitting(&columns, tournament.summary.table_size, PAGE_ROWS);
        let usual = fitting.last().copied().unwrap_or(latest);
        let from = from.unwrap_or(usual).clamp(first, latest);
        columns.retain(|&(round, _), _| round >= from);
        let starts = if usual > first || from > first { paired } else { Vec::new() };
        let mut bracket = Self { starts, ..Self::draw(tournament, &columns)? };
        bracket.trace_bots(champion);
        let short = short_names(&tournament.seeding);
        for row in bracket.cards.iter_mut().flat_map(|card| &mut card.rows) {
            row.short_name.clone_from(short.get(&*row.name).unwrap_or(&row.name));
            row.disqualified = disqualified.contains(&row.name);
        }
        Some(bracket)
    }

    /// Whether it needs the window's whole width.
    pub fn is_wide(&self) -> bool {
        self.headings.len() > PAGE_COLUMNS
    }

    /// A length in pixels. A wide bracket is drawn as small as can still be read.
    pub fn shown(&self, length: usize) -> usize {
        if self.is_wide() { length * 7 / 8 } else { length }
    }

    fn draw(tournament: &Tournament, columns: &Columns) -> Option<Self> {
        let rounds: BTreeSet<u32> = columns.keys().map(|&(round, _)| round).collect();
        let first_round = *rounds.first()?;
        let x_of = |round: u32| MARGIN + (round - first_round) as usize * COLUMN;
        let size = tournament.summary.table_size as usize;
        let height_of = |band| {
            let columns = columns.iter().filter(|((_, other), _)| *other == band);
            columns.map(|(_, tables)| tables.len() * (size * ROW + GAP)).max().unwrap_or(0)
        };
        let (upper, lower) = (height_of(Band::Upper), height_of(Band::Lower));
        let lower_top = (lower > 0).then_some(HEADING + upper);
        let both =
            (upper + if lower > 0 { HEADING + lower } else { 0 }).max(height_of(Band::Final));

        let mut bracket = Self {
            width: x_of(*rounds.last()?) + WIDTH + MARGIN,
            height: HEADING + both + MARGIN / 2,
            first_round,
            ends_paired: rounds::paired(columns).last() == rounds.last(),
            headings: Vec::new(),
            starts: Vec::new(),
            lower_top,
            cards: Vec::new(),
            lines: Vec::new(),
        };
        for &round in &rounds {
            let sketched_final =
                columns.get(&(round, Band::Final)).is_some_and(|it| it[0].bots.is_empty());
            bracket.headings.push(Heading { x: x_of(round), round, sketched_final });
        }
        let mut previous = 0..0;
        for (&(round, band), tables) in columns {
            let (top, height) = match band {
                Band::Upper => (HEADING, upper),
                Band::Lower => (2 * HEADING + upper, lower),
                Band::Final => (HEADING, both),
            };
            let start = bracket.cards.len();
            for (index, table) in tables.iter().enumerate() {
                let middle = top + (2 * index + 1) * height / (2 * tables.len());
                let mut card = Card::new(table, x_of(round), middle, tournament);
                card.id = format!("table-{round}-{band:?}-{index}-{}", card.decided());
                bracket.cards.push(card);
            }
            let column = start..bracket.cards.len();
            if tables[0].bots.is_empty() {
                bracket.sketch_lines(previous, column.clone());
            }
            previous = column;
        }
        Some(bracket)
    }

    /// Joins a column to one that is still to be paired.
    fn sketch_lines(&mut self, from: Range<usize>, to: Range<usize>) {
        let (from, to) = (&self.cards[from], &self.cards[to]);
        for (index, card) in from.iter().enumerate() {
            let next = &to[index * to.len() / from.len()];
            let ends =
                [(card.x + WIDTH, card), (next.x, next)].map(|(x, it)| (x, it.y + it.height / 2));
            self.lines.push(line("sketch", ends[0], ends[1]));
        }
    }

    /// Draws each bot's way from a table that it won to its next. A drop to the lower bracket has no line.
    fn trace_bots(&mut self, champion: Option<&String>) {
        let mut exits: HashMap<String, (usize, usize)> = HashMap::new();
        for card in &mut self.cards {
            // A duel's highlight says who won, so its rows are free to keep their lines apart.
            if let [first, second] = &mut card.rows[..]
                && let (Some(a), Some(b)) = (exits.get(&first.name), exits.get(&second.name))
                && a.1 > b.1
            {
                std::mem::swap(&mut first.y, &mut second.y);
            }
            for row in &card.rows {
                let y = card.y + row.y + ROW / 2;
                if let Some(exit) = exits.remove(&row.name) {
                    let kind = if champion == Some(&row.name) { "champion" } else { "played" };
                    self.lines.push(line(kind, exit, (card.x, y)));
                }
                if row.advanced {
                    exits.insert(row.name.clone(), (card.x + WIDTH, y));
                }
            }
        }
    }
}
