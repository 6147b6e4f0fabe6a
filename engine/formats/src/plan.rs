//! Checking a request and counting its games.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use stallmanite_cause::{Cause, cause};

use crate::tally::MAX_TABLE;
use crate::verdict::MAX_TIE_BREAKS;
use crate::{Format, Options, groups, knockout, round_robin};

/// A tournament that could take more games than this is refused.
pub const MAX_GAMES: u64 = 1_000_000;

const MAX_SWISS_ROUNDS: u32 = 1_000;
/// How many of each group go on, by default.
const ADVANCE: u32 = 2;

/// Why a request was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field} {message}")]
pub struct PlanError {
    /// The field at fault: one of [`Options`], or `bots`.
    pub field: &'static str,
    /// The rest of a sentence that starts with the field's name.
    pub message: Cause,
}

impl PlanError {
    pub(crate) fn new(field: &'static str, message: Cause) -> Self {
        Self { field, message }
    }
}

/// A request that can be played, with its defaults filled in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    options: Options,
    entrants: usize,
    /// The games of one leg, for tables of 2 bots, of 3, and so on.
    leg_games: Vec<u64>,
    /// The meetings of a round robin, or of all the groups.
    round_robin_matches: u64,
    games_total: u64,
}

impl Plan {
    /// Checks `options` for so many entrants, in a game of so many seats where a table of `k` bots
    /// plays `leg_games(k)` games on each seed.
    pub fn new(
        options: &Options,
        entrants: usize,
        seats: usize,
        leg_games: impl Fn(usize) -> usize,
    ) -> Result<Self, PlanError> {
        if entrants < 2 {
            let message = cause!("few-entrants", "must be at least 2, not {entrants}", entrants);
            return Err(PlanError::new("bots", message));
        }
        let options = with_defaults(options, entrants, seats.min(MAX_TABLE) as u32)?;
        let mut plan =
            Self { options, entrants, leg_games: vec![], round_robin_matches: 0, games_total: 0 };
        plan.leg_games =
            (2..=plan.table_size()).map(|bots| leg_games(bots).max(1) as u64).collect();

        let (mut counted, mut decisive) = (0u64, 0);
        for bots in plan.round_robins() {
            let size = plan.table_size().min(bots);
            let tables = round_robin::count(bots, size, plan.options.all_tables);
            plan.round_robin_matches = plan.round_robin_matches.saturating_add(tables);
            counted = counted.saturating_add(tables.saturating_mul(plan.leg_games(size)));
        }
        match plan.format() {
            Format::RoundRobin => {}
            Format::SingleElimination => decisive = plan.knockout_games(entrants),
            Format::DoubleElimination => decisive = (2 * entrants as u64 - 1) * plan.leg_games(2),
            Format::Swiss => {
                let sizes = knockout::even_sizes(entrants, entrants.div_ceil(plan.table_size()));
                let round: u64 = sizes.map(|size| plan.leg_games(size)).sum();
                counted = round * u64::from(plan.swiss_rounds());
            }
            Format::Groups => {
                let through = plan.round_robins().into_iter().map(|bots| bots.min(plan.advance()));
                decisive = plan.knockout_games(through.sum());
            }
        }
        let total = |repeats: u32| {
            let tie_breaks = decisive * u64::from(MAX_TIE_BREAKS);
            let legs = counted.saturating_add(decisive).saturating_mul(repeats.into());
            legs.saturating_add(tie_breaks)
        };
        plan.games_total = total(plan.repeats());
        if plan.games_total > MAX_GAMES {
            return Err(plan.too_many_games(total(1) <= MAX_GAMES));
        }
        Ok(plan)
    }

    /// The request, with every default that applies to its format filled in.
    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn format(&self) -> Format {
        self.options.format
    }

    pub fn entrants(&self) -> usize {
        self.entrants
    }

    pub fn table_size(&self) -> usize {
        self.options.table_size.unwrap_or(2) as usize
    }

    pub fn repeats(&self) -> u32 {
        self.options.repeats.unwrap_or(1)
    }

    /// The number of games if [`Self::is_exact`], else the most that can be needed.
    pub fn games_total(&self) -> u64 {
        self.games_total
    }

    /// False for the formats in which tie-breaks may add games.
    pub fn is_exact(&self) -> bool {
        matches!(self.format(), Format::RoundRobin | Format::Swiss)
    }

    pub(crate) fn swiss_rounds(&self) -> u32 {
        self.options.rounds.unwrap_or(0)
    }

    pub(crate) fn advance(&self) -> usize {
        self.options.advance.unwrap_or(0) as usize
    }

    pub(crate) fn round_robin_matches(&self) -> u64 {
        self.round_robin_matches
    }

    pub(crate) fn leg_games(&self, bots: usize) -> u64 {
        if bots < 2 { 0 } else { self.leg_games[bots - 2] }
    }

    /// The number of bots in each round robin that the format plays.
    fn round_robins(&self) -> Vec<usize> {
        match self.format() {
            Format::RoundRobin => vec![self.entrants],
            Format::Groups => groups::members(self).iter().map(Vec::len).collect(),
            _ => Vec::new(),
        }
    }

    /// The games of a single elimination among so many bots, one leg to a meeting.
    fn knockout_games(&self, mut bots: usize) -> u64 {
        let mut games = 0;
        while bots > 1 {
            let (tables, advance) = knockout::shape(bots, self.table_size());
            let sizes = knockout::even_sizes(bots, tables);
            let played = sizes.clone().filter(|&size| size > advance);
            games += played.map(|size| self.leg_games(size)).sum::<u64>();
            bots = sizes.map(|size| size.min(advance)).sum();
        }
        games
    }

    fn too_many_games(&self, fits_unrepeated: bool) -> PlanError {
        let field = match self.format() {
            _ if fits_unrepeated => "repeats",
            _ if self.options.all_tables => "all_tables",
            Format::Swiss => "rounds",
            _ => "bots",
        };
        let message = cause!(
            "too-many-games",
            "would make too many games: {bots} bots in this {format} need more than the limit of \
             1,000,000",
            bots = self.entrants,
            format = self.format().name()
        );
        PlanError::new(field, message)
    }
}

fn with_defaults(asked: &Options, entrants: usize, seats: u32) -> Result<Options, PlanError> {
    let format = asked.format;
    let foreign = [
        ("rounds", asked.rounds.is_some(), &[Format::Swiss][..]),
        ("group_size", asked.group_size.is_some(), &[Format::Groups]),
        ("advance", asked.advance.is_some(), &[Format::Groups]),
        ("all_tables", asked.all_tables, &[Format::RoundRobin, Format::Groups]),
    ];
    for (field, given, formats) in foreign {
        if given && !formats.contains(&format) {
            let message = cause!(
                "other-format",
                "is for the format {proper}, not {asked}",
                proper = formats[0].name(),
                asked = format.name()
            );
            return Err(PlanError::new(field, message));
        }
    }
    let mut options = asked.clone();
    let largest = if format == Format::DoubleElimination { seats.min(2) } else { seats };
    let table_size = fill("table_size", &mut options.table_size, largest, 2..=largest)?;
    fill("repeats", &mut options.repeats, 1, 1..=MAX_GAMES as u32)?;
    if format == Format::Swiss {
        let rounds = entrants.next_power_of_two().ilog2();
        fill("rounds", &mut options.rounds, rounds, 1..=MAX_SWISS_ROUNDS)?;
    }
    if format == Format::Groups {
        let sizes = 2..=MAX_GAMES as u32;
        let usual = groups::usual_size(entrants, table_size, asked.advance.unwrap_or(ADVANCE));
        let group_size = fill("group_size", &mut options.group_size, usual, sizes)?;
        fill("advance", &mut options.advance, ADVANCE, 1..=group_size)?;
    }
    Ok(options)
}

fn fill(
    field: &'static str,
    slot: &mut Option<u32>,
    default: u32,
    allowed: RangeInclusive<u32>,
) -> Result<u32, PlanError> {
    let value = *slot.get_or_insert(default);
    let message = match allowed.into_inner() {
        (least, most) if (least..=most).contains(&value) => return Ok(value),
        (least, most) if least == most => {
            cause!("only-value", "must be {least} here, not {value}", least, value)
        }
        (least, most) => cause!(
            "value-outside",
            "must be from {least} to {most}, not {value}",
            least,
            most,
            value
        ),
    };
    Err(PlanError::new(field, message))
}
