//! Plays tournaments with made-up games, checking what every format promises.

use std::collections::{BTreeMap, BTreeSet};

use stallmanite_formats::*;

use crate::chance::Chance;

pub const SEATS: usize = 7;

/// A bot's score in a game, from the leg's seed and the pairing.
pub type Scorer<'a> = &'a dyn Fn(usize, u64, &Pairing) -> u32;

pub const BEST_SEED_WINS: Scorer = &|bot, _, _| 1000 - bot as u32;
pub const ALL_TIE: Scorer = &|_, _, _| 7;
/// Upsets, and so few scores that ties are common.
pub const CHAOS: Scorer = &|bot, seed, _| Chance::new(seed ^ bot as u64).below(3) as u32;

pub fn options(format: Format, table_size: usize) -> Options {
    Options { table_size: Some(table_size as u32), ..Options::new(format) }
}

/// The games of a leg vary with the table's size, as in the real games.
pub fn leg_games(bots: usize) -> usize {
    1 + bots % 2
}

pub fn tally(scores: &[u32], games: usize) -> Tally {
    let placing = |&score: &u32| {
        let rank = 1 + scores.iter().filter(|&&other| other > score).count() as u32;
        Placing { rank, score: score.into() }
    };
    let placings: Vec<Placing> = scores.iter().map(placing).collect();
    let mut tally = Tally::new(scores.len());
    (0..games).for_each(|_| tally.add_game(&placings));
    tally
}

/// Every field from 2 to 64 at every table size, with upsets and ties, each played in two orders.
pub fn every_size(format: Format, check: impl Fn(&Run)) {
    let largest = if format == Format::DoubleElimination { 2 } else { SEATS };
    for entrants in 2..=64 {
        for size in 2..=largest {
            let (options, seed) = (options(format, size), (entrants * 10 + size) as u64);
            let run = Run::new(&options, entrants, seed, CHAOS);
            run.is_the_same_in_another_order(CHAOS);
            check(&run);
            if format != Format::RoundRobin {
                let scorer = if entrants % 2 == size % 2 { ALL_TIE } else { BEST_SEED_WINS };
                check(&Run::play(run.tournament, scorer, 2));
            }
        }
    }
}

/// A finished tournament.
pub struct Run {
    pub tournament: Tournament,
    /// In the order of their keys.
    pub matches: Vec<Meeting>,
    pub standings: Vec<Standing>,
}

impl Run {
    pub fn new(options: &Options, entrants: usize, seed: u64, scorer: Scorer) -> Self {
        let plan = Plan::new(options, entrants, SEATS, leg_games).unwrap();
        Self::play(Tournament::new(plan, seed), scorer, 0)
    }

    pub fn is_the_same_in_another_order(&self, scorer: Scorer) {
        let again = Self::play(self.tournament.clone(), scorer, 1);
        assert!(again.matches == self.matches, "{:?}", self.plan());
        assert_eq!(again.standings, self.standings);
    }

    fn play(tournament: Tournament, scorer: Scorer, order: u64) -> Self {
        let mut order = Chance::new(order);
        let mut matches: Vec<Meeting> = Vec::new();
        let (mut games, mut seeds) = (0, BTreeSet::new());
        loop {
            let due = |(index, played)| {
                tournament.legs_due(played).into_iter().map(move |leg| (index, leg))
            };
            let mut due: Vec<(usize, Leg)> = matches.iter().enumerate().flat_map(due).collect();
            let pairings = tournament.next_pairings(&matches);
            if due.is_empty() && pairings.is_empty() {
                break;
            }
            assert!(due.is_empty() || pairings.is_empty(), "paired before the results were in");
            assert!(!due.is_empty() || !pairings.iter().all(Pairing::is_bye), "a round of byes");
            order.shuffle(&mut due);
            // Some results are late.
            for &(index, leg) in &due[due.len() / 8..] {
                let played = &mut matches[index];
                let score = |&bot: &usize| scorer(bot, leg.seed, &played.pairing);
                let scores: Vec<u32> =
                    tournament.seating(&played.pairing, leg.number).iter().map(score).collect();
                let as_paired: Vec<u32> = played.pairing.bots.iter().map(score).collect();
                tournament.record(played, leg.number, &tally(&scores, leg_games(scores.len())));
                assert_eq!(played.legs[&leg.number], tally(&as_paired, leg_games(scores.len())));
                games += leg_games(scores.len()) as u64;
                assert!(leg.seed <= MAX_SEED && seeds.insert(leg.seed));
            }
            matches.extend(pairings.into_iter().map(Meeting::new));
            order.shuffle(&mut matches);
            assert!(games <= tournament.plan().games_total(), "{:?}", tournament.plan());
        }
        assert_eq!(tournament.games_total(&matches), games, "{:?}", tournament.plan());
        let standings = tournament.standings(&matches);
        matches.sort_by_key(|played| (played.pairing.round, played.pairing.table));
        let run = Self { tournament, matches, standings };
        run.check_shape();
        run
    }

    fn check_shape(&self) {
        for (number, round) in (1..).zip(self.rounds()) {
            assert_eq!(round[0].pairing.round, number);
            assert!(round.windows(2).all(|two| two[0].pairing.table < two[1].pairing.table));
            let mut seen = BTreeSet::new();
            for played in round {
                assert!((1..=self.plan().table_size()).contains(&played.pairing.bots.len()));
                assert!(played.pairing.bots.iter().all(|&bot| seen.insert(bot)), "at two tables");
            }
        }
        let listed: BTreeSet<usize> = self.standings.iter().map(|line| line.bot).collect();
        assert!(listed.into_iter().eq(0..self.plan().entrants()));
        for line in &self.standings {
            let above = self.standings.iter().filter(|other| other.rank < line.rank).count();
            assert_eq!(line.rank as usize, above + 1);
        }
        assert!(self.standings.is_sorted_by_key(|line| line.rank));
    }

    pub fn plan(&self) -> &Plan {
        self.tournament.plan()
    }

    pub fn rounds(&self) -> impl Iterator<Item = &[Meeting]> {
        self.matches.chunk_by(|a, b| a.pairing.round == b.pairing.round)
    }

    pub fn rank(&self, bot: usize) -> u32 {
        self.standings.iter().find(|line| line.bot == bot).unwrap().rank
    }

    pub fn ranks(&self) -> Vec<u32> {
        (0..self.plan().entrants()).map(|bot| self.rank(bot)).collect()
    }

    /// The standings of a league are by points, then score, and by nothing else.
    pub fn check_ranked_by_points(&self) {
        for two in self.standings.windows(2) {
            let [upper, lower] = [two[0], two[1]].map(|line| (line.points, line.mean_score));
            assert!(upper >= lower);
            assert_eq!(two[0].rank == two[1].rank, upper == lower);
        }
    }
}

/// How often each two bots, the lower first, shared a table.
pub fn meetings<'a>(
    matches: impl IntoIterator<Item = &'a Meeting>,
) -> BTreeMap<(usize, usize), u32> {
    let mut meetings = BTreeMap::new();
    for played in matches {
        for &a in &played.pairing.bots {
            for &b in played.pairing.bots.iter().filter(|&&b| a < b) {
                *meetings.entry((a, b)).or_default() += 1;
            }
        }
    }
    meetings
}

/// The greatest less the least.
pub fn spread(counts: impl Iterator<Item = usize> + Clone) -> usize {
    counts.clone().max().unwrap() - counts.min().unwrap()
}

pub fn tables(matches: &[Meeting]) -> Vec<Vec<usize>> {
    matches.iter().map(|played| played.pairing.bots.clone()).collect()
}
