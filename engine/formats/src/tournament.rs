//! What is due next, and how things stand.

use crate::lot::{Lot, draw};
use crate::pairing::last_round;
use crate::standings::{Record, meeting_records, ranked, records};
use crate::verdict::{Exit, MAX_TIE_BREAKS, level_at};
use crate::{Format, Leg, Meeting, Pairing, Plan, Stage, Standing, Tally, Verdict};
use crate::{double_elimination, groups, knockout, round_robin, swiss};

/// A plan with its seed. Each method is a pure function of the meetings it is given, in any order.
#[derive(Clone, Debug)]
pub struct Tournament {
    pub(crate) plan: Plan,
    pub(crate) seed: u64,
}

impl Tournament {
    pub fn new(plan: Plan, seed: u64) -> Self {
        Self { plan, seed }
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Seeds bots, given as a unique name and a rating, and returns their indices, top seed first.
    /// Unrated bots come last, and equals are ordered by lot. A round robin has no use for ratings
    /// and is seeded by lot alone, so that it can be repeated after they have moved.
    pub fn seeding(&self, bots: &[(&str, Option<f64>)]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..bots.len()).collect();
        order.sort_by_cached_key(|&bot| draw(self.seed, format_args!("seeding/{}", bots[bot].0)));
        if self.plan.format() != Format::RoundRobin {
            let rating = |bot: usize| bots[bot].1.unwrap_or(f64::NEG_INFINITY);
            order.sort_by(|&a, &b| rating(b).total_cmp(&rating(a)));
        }
        order
    }

    /// The pairings that follow `meetings`, which are all those so far, byes included. A round robin
    /// or a group stage comes whole; the rest come a round at a time. There are none while a leg is
    /// due, and none once the tournament is over.
    pub fn next_pairings(&self, meetings: &[Meeting]) -> Vec<Pairing> {
        if !meetings.iter().all(|played| self.is_over(played)) {
            return Vec::new();
        }
        let round = last_round(meetings) + 1;
        match self.plan.format() {
            Format::RoundRobin if round == 1 => {
                let bots = (0..self.plan.entrants()).collect();
                round_robin::pairings(&self.plan, vec![bots], Lot::new(self.seed, "tables"))
            }
            Format::RoundRobin => Vec::new(),
            Format::SingleElimination => {
                let exits = self.exits(meetings);
                let left = (0..exits.len()).filter(|&bot| exits[bot] == Exit::StillIn);
                knockout::pairings(round, &left.collect::<Vec<_>>(), self.plan.table_size(), None)
            }
            Format::DoubleElimination => double_elimination::pairings(self, round, meetings),
            Format::Swiss => swiss::pairings(&self.plan, round, meetings),
            Format::Groups => groups::pairings(self, round, meetings),
        }
    }

    /// The legs of a meeting to play now: the repeats still missing, in any order, and after them one
    /// tie-break at a time. There are none once the meeting is over.
    pub fn legs_due(&self, played: &Meeting) -> Vec<Leg> {
        let leg = |number| Leg { number, seed: self.leg_seed(&played.pairing, number) };
        self.numbers_due(played).into_iter().map(leg).collect()
    }

    /// The seed of a leg, at most [`crate::MAX_SEED`].
    pub fn leg_seed(&self, pairing: &Pairing, number: u32) -> u64 {
        draw(self.seed, format_args!("leg/{}/{}/{number}", pairing.round, pairing.table))
    }

    /// The bots in the order in which they take their seats for a leg. A leg's games need not be
    /// fair to every place, so the order is drawn by lot and moves round from one leg to the next.
    pub fn seating(&self, pairing: &Pairing, number: u32) -> Vec<usize> {
        self.places(pairing, number).into_iter().map(|place| pairing.bots[place]).collect()
    }

    /// Enters a leg's result, which is in the order of its [`Self::seating`].
    pub fn record(&self, played: &mut Meeting, number: u32, tally: &Tally) {
        played.legs.insert(number, tally.rearranged(&self.places(&played.pairing, number)));
    }

    fn places(&self, pairing: &Pairing, number: u32) -> Vec<usize> {
        let (Pairing { round, table, .. }, size) = (pairing, pairing.bots.len());
        let (lap, step) = (number as usize / size, number as usize % size);
        let mut places: Vec<usize> = (0..size).collect();
        Lot::new(self.seed, format_args!("seats/{round}/{table}/{lap}")).shuffle(&mut places);
        places.rotate_left(step);
        places
    }

    pub fn verdict(&self, played: &Meeting) -> Verdict {
        let Pairing { round, table, advance, .. } = played.pairing;
        let records = meeting_records(played);
        let verdict = if self.is_over(played) {
            Verdict::finished(records, advance, self.seed, format_args!("lot/{round}/{table}"))
        } else {
            Verdict::unfinished(records)
        };
        Verdict { tie_breaks: played.legs.range(self.plan.repeats()..).count() as u32, ..verdict }
    }

    /// Each group's table. Empty in the other formats.
    pub fn groups(&self, meetings: &[Meeting]) -> Vec<Verdict> {
        if self.plan.format() == Format::Groups { groups::verdicts(self, meetings) } else { vec![] }
    }

    /// Every entrant's line, counting only `meetings`: pass the revealed rounds for what the public
    /// may see. In a knockout, the bots still in share the first rank.
    pub fn standings(&self, meetings: &[Meeting]) -> Vec<Standing> {
        let records = records(self.plan.entrants(), meetings);
        let exits = self.exits(meetings);
        if exits.iter().all(|&exit| exit == Exit::StillIn) {
            ranked(records, Record::compare)
        } else {
            ranked(records, |a, b| exits[b.bot].cmp(&exits[a.bot]))
        }
    }

    /// The most games that the tournament can now come to, given all its meetings so far. It falls
    /// as tie-breaks go unused, to the number played.
    pub fn games_total(&self, meetings: &[Meeting]) -> u64 {
        let most_legs = u64::from(self.plan.repeats() + MAX_TIE_BREAKS);
        let decided = |played: &&Meeting| {
            played.pairing.advance > 0 && !played.pairing.is_bye() && self.is_over(played)
        };
        let unused = meetings.iter().filter(decided).map(|played| {
            let legs = most_legs.saturating_sub(played.legs.len() as u64);
            legs * self.plan.leg_games(played.pairing.bots.len())
        });
        let mut spared: u64 = unused.sum();
        if self.plan.format() == Format::DoubleElimination
            && double_elimination::won_without_reset(self, meetings)
        {
            spared += most_legs * self.plan.leg_games(2);
        }
        self.plan.games_total().saturating_sub(spared)
    }

    pub(crate) fn is_over(&self, played: &Meeting) -> bool {
        self.numbers_due(played).is_empty()
    }

    fn numbers_due(&self, played: &Meeting) -> Vec<u32> {
        if played.pairing.is_bye() {
            return Vec::new();
        }
        let repeats = self.plan.repeats();
        let missing: Vec<u32> = (0..repeats).filter(|leg| !played.legs.contains_key(leg)).collect();
        let next = played.legs.len() as u32;
        if !missing.is_empty() || played.pairing.advance == 0 || next >= repeats + MAX_TIE_BREAKS {
            return missing;
        }
        let mut records = meeting_records(played);
        records.sort_by(Record::compare);
        if level_at(&records, played.pairing.advance) { vec![next] } else { Vec::new() }
    }

    /// How each entrant went out, if it has.
    pub(crate) fn exits(&self, meetings: &[Meeting]) -> Vec<Exit> {
        let mut exits = vec![Exit::StillIn; self.plan.entrants()];
        for group in self.groups(meetings) {
            for line in group.beaten() {
                exits[line.bot] = Exit::at(0, line);
            }
        }
        let mut decisive: Vec<&Meeting> =
            meetings.iter().filter(|played| played.pairing.advance > 0).collect();
        decisive.sort_by_key(|played| played.pairing.round);
        let mut on_last_life = vec![self.plan.format() != Format::DoubleElimination; exits.len()];
        for played in decisive {
            for line in self.verdict(played).beaten() {
                if std::mem::replace(&mut on_last_life[line.bot], true) {
                    exits[line.bot] = Exit::at(played.pairing.round, line);
                }
            }
        }
        exits
    }
}

/// The meetings of one stage.
pub(crate) fn in_stage(
    meetings: &[Meeting],
    stage: Stage,
) -> impl Iterator<Item = &Meeting> + Clone {
    meetings.iter().filter(move |played| played.pairing.stage == stage)
}
