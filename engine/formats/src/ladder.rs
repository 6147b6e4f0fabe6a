//! Who plays whom on the ladder.

use std::collections::{BTreeMap, HashMap, HashSet};

/// An owner of cheap bots gets this many matches at a time, and more when none is waiting. Any other
/// gets one, since each result tells whom to meet next.
const MATCHES_AT_A_TIME: usize = 4;
/// A version's games up to this many go before anyone's later ones.
const FIRST_GAMES: i32 = 8;
/// Elo points in one unit of log-odds.
const ELO: f64 = 400. / std::f64::consts::LN_10;
/// An opponent is costly past so many times the cost of the field's median, and of the bot that it
/// would meet. Its own owner's share of the workers pays for the games that it needs.
const COSTLY_FACTOR: u64 = 4;
/// No opponent is costly under this much fuel in a game.
const CHEAP: u64 = 500_000_000;

/// An active version.
#[derive(Debug, Clone)]
pub struct Climber {
    pub bot_id: i64,
    pub entry_id: i64,
    /// A contestant's bots could help each other. The house's and admins' may share a table.
    pub apart_from_own: bool,
    /// Its ladder games, played or queued.
    pub games: i32,
    /// The bots that it was seated with while it needed games, once for each match.
    pub met: Vec<i64>,
    /// Its fuel in a game.
    pub cost: u64,
    /// What is known of its strength.
    pub estimate: Option<Estimate>,
}

/// A rating and its standard error, in Elo points.
#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub rating: f64,
    pub error: f64,
}

impl Estimate {
    /// From a rating and its 95% interval.
    pub fn of(rating: f64, low: f64, high: f64) -> Self {
        Self { rating, error: (high - low) / (2. * 1.96) }
    }
}

impl Climber {
    /// Whether it has still to be given its first games.
    pub fn is_new(&self) -> bool {
        self.games < FIRST_GAMES
    }

    /// How much a game against `other` tells of its strength: 1 for an even game with a bot that is
    /// well known, and near 0 if the result is foregone. Doubt is allowed for as in Glicko.
    fn worth_of(&self, other: &Climber) -> f64 {
        let Some(own) = self.estimate else { return 1. };
        let other = other.estimate.unwrap_or(Estimate { rating: own.rating, error: 2. * ELO });
        let damping = |error: f64| (1. + 3. * (error / ELO / std::f64::consts::PI).powi(2)).sqrt();
        let odds = (own.rating - other.rating) / ELO / damping(own.error.hypot(other.error));
        ((odds / 2.).cosh() * damping(other.error)).powi(-2).max(1e-6)
    }
}

pub struct Ladder<G, L> {
    pub climbers: Vec<Climber>,
    pub goal: i32,
    pub seats: usize,
    /// The games that a table of so many bots plays.
    pub games_of: G,
    /// Draws a number below its argument.
    pub lot: L,
}

impl<G: Fn(usize) -> usize, L: FnMut(usize) -> usize> Ladder<G, L> {
    /// The next tables, as indices of climbers; the first of each is the one that it is for.
    pub fn next_tables(&mut self, owners_waiting: &HashSet<i64>) -> Vec<Vec<usize>> {
        let mut owners: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
        for (at, climber) in self.climbers.iter().enumerate() {
            if climber.games < self.goal && !owners_waiting.contains(&climber.entry_id) {
                owners.entry(climber.entry_id).or_default().push(at);
            }
        }
        let mut costs: Vec<u64> = self.climbers.iter().map(|climber| climber.cost).collect();
        costs.sort_unstable();
        let median = costs.get(costs.len().saturating_sub(1) / 2).copied().unwrap_or(0);
        let mut tables = Vec::new();
        for round in 0..MATCHES_AT_A_TIME {
            for own in owners.values() {
                let neediest = own.iter().copied().min_by_key(|&at| self.climbers[at].games);
                let is_due =
                    |it: &Climber| it.games < self.goal && (round == 0 || it.cost <= CHEAP);
                let neediest = neediest.filter(|&at| is_due(&self.climbers[at]));
                let table =
                    neediest.map(|at| self.table_for(at, median)).filter(|table| table.len() > 1);
                if let Some(table) = table {
                    self.count(&table);
                    tables.push(table);
                }
            }
        }
        tables
    }

    /// Seats the bots that it has met least; among those, ones that need games; then by lot. A meeting
    /// with a bot that tells little counts for several. So does one with a costly bot, and a seat stays
    /// empty if it is not that bot's turn. Meeting only the nearest would stretch the scale of ratings.
    fn table_for(&mut self, first: usize, median: u64) -> Vec<usize> {
        let climbers = &self.climbers;
        let mut meetings: HashMap<i64, u64> = HashMap::new();
        for &bot_id in &climbers[first].met {
            *meetings.entry(bot_id).or_default() += 1;
        }
        let usual = median.max(climbers[first].cost).saturating_mul(COSTLY_FACTOR).max(CHEAP);
        let weight = |at: usize| climbers[at].cost.div_ceil(usual).max(1);
        let turn = |at: usize| {
            let next = (meetings.get(&climbers[at].bot_id).unwrap_or(&0) + 1) * weight(at);
            (next as f64 / climbers[first].worth_of(&climbers[at])).to_bits()
        };
        let mut table = vec![first];
        while table.len() < self.seats {
            let clash = |a: usize, b: usize| {
                a == b || climbers[a].apart_from_own && climbers[a].entry_id == climbers[b].entry_id
            };
            let start = (self.lot)(climbers.len());
            let next = (start..climbers.len())
                .chain(0..start)
                .filter(|&at| !table.iter().any(|&seated| clash(seated, at)))
                .min_by_key(|&at| (turn(at), climbers[at].games >= self.goal));
            let reached = table[1..].iter().map(|&at| turn(at)).max();
            let is_due = |&at: &usize| weight(at) == 1 || reached.is_none_or(|it| turn(at) <= it);
            let Some(next) = next.filter(is_due) else { break };
            table.push(next);
        }
        table
    }

    fn count(&mut self, table: &[usize]) {
        let bot_ids: Vec<i64> = table.iter().map(|&at| self.climbers[at].bot_id).collect();
        for &at in table {
            let climber = &mut self.climbers[at];
            if climber.games < self.goal {
                climber.met.extend(bot_ids.iter().filter(|&&id| id != climber.bot_id));
            }
            climber.games = climber.games.saturating_add((self.games_of)(table.len()) as i32);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ladder(
        owners: &[i64],
    ) -> Ladder<impl Fn(usize) -> usize + use<>, impl FnMut(usize) -> usize + use<>> {
        let climber = |(bot_id, &entry_id)| Climber {
            bot_id,
            entry_id,
            apart_from_own: true,
            games: 0,
            met: vec![],
            cost: 0,
            estimate: None,
        };
        let climbers = (0..).zip(owners).map(climber).collect();
        Ladder { climbers, goal: 120, seats: 4, games_of: |_| 6, lot: |bound| bound / 2 }
    }

    #[test]
    fn a_newcomer_meets_everyone_evenly_and_then_the_ladder_rests() {
        let mut ladder = ladder(&Vec::from_iter(0..31));
        ladder.climbers[1..].iter_mut().for_each(|rested| rested.games = 120);
        let mut meetings = [0; 31];
        for _ in 0..10 {
            ladder
                .next_tables(&HashSet::new())
                .concat()
                .into_iter()
                .for_each(|at| meetings[at] += 1);
        }
        assert_eq!(meetings[0], 20);
        assert_eq!(meetings[1..], [2; 30]);
    }

    #[test]
    fn owners_take_turns_whatever_their_number_of_bots() {
        let mut ladder = ladder(&[1, 1, 1, 1, 1, 1, 2, 3]);
        let tables = ladder.next_tables(&HashSet::from([3]));
        let owners =
            |table: &[usize]| Vec::from_iter(table.iter().map(|&at| ladder.climbers[at].entry_id));
        assert_eq!(Vec::from_iter(tables.iter().map(|t| owners(t)[0])), [1, 2, 1, 2, 1, 2, 1, 2]);
        for table in &tables {
            let mut owners = owners(table);
            owners.sort_unstable();
            assert_eq!(owners, [1, 2, 3]);
        }
    }

    #[test]
    fn a_costly_bot_is_met_as_much_less_often_as_it_costs_more() {
        let meetings = |bots: i64, own_cost: u64| {
            let mut ladder = ladder(&Vec::from_iter(0..bots));
            ladder.climbers[1..].iter_mut().for_each(|rested| rested.games = 120);
            (ladder.climbers[0].cost, ladder.climbers[1].cost) = (own_cost, 10 * CHEAP);
            let tables: Vec<_> =
                (0..20).flat_map(|_| ladder.next_tables(&HashSet::new())).collect();
            assert_eq!(tables.len(), 20);
            tables.iter().filter(|table| table.contains(&1)).count()
        };
        assert_eq!(meetings(31, 0), 0, "there are enough others");
        assert_eq!(meetings(4, 0), 2, "the other two are met 20 times");
        assert_eq!(meetings(2, 0), 20, "there is no one else");
        assert_eq!(meetings(31, 5 * CHEAP), 2, "costly bots meet as any others do");
    }

    #[test]
    fn a_contestant_alone_waits() {
        assert!(ladder(&[1, 1]).next_tables(&HashSet::new()).is_empty());
    }
}
