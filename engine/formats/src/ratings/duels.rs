//! The games, leg by leg and summed for each two versions.

use super::{Provisional, win_chance};
use crate::Tally;
use crate::tally::pairs;

/// Every leg, packed: a contest may have a million.
#[derive(Clone, Debug, Default)]
pub(super) struct Legs {
    /// The number of bots and of games in each.
    shapes: Vec<(u32, u32)>,
    versions: Vec<u32>,
    halves: Vec<u32>,
}

pub(super) struct PackedLeg<'a> {
    pub versions: &'a [u32],
    pub games: u32,
    halves: &'a [u32],
}

impl Legs {
    pub fn push(&mut self, versions: impl ExactSizeIterator<Item = u32>, tally: &Tally) {
        self.shapes.push((versions.len() as u32, tally.games()));
        self.versions.extend(versions);
        self.halves.extend(tally.duels().map(|(_, _, halves)| halves));
    }

    pub fn renumbered(&self, numbers: &[u32]) -> Self {
        let versions = self.versions.iter().map(|&old| numbers[old as usize]).collect();
        Self { shapes: self.shapes.clone(), versions, halves: self.halves.clone() }
    }

    pub fn iter(&self) -> impl Iterator<Item = PackedLeg<'_>> {
        let (mut versions, mut halves) = (&self.versions[..], &self.halves[..]);
        self.shapes.iter().map_while(move |&(bots, games)| {
            let bots = bots as usize;
            let versions = versions.split_off(..bots)?;
            Some(PackedLeg { versions, games, halves: halves.split_off(..bots * (bots - 1) / 2)? })
        })
    }
}

impl PackedLeg<'_> {
    /// Each two seats of different versions, and the half points that the first took.
    pub fn duels(&self) -> impl Iterator<Item = (usize, usize, u32)> {
        let duels = pairs(self.versions.len()).zip(self.halves);
        duels
            .map(|((a, b), &halves)| (a, b, halves))
            .filter(|&(a, b, _)| self.versions[a] != self.versions[b])
    }
}

/// All the games between two versions, `a < b`.
#[derive(Clone, Copy)]
pub(super) struct Duel {
    pub a: usize,
    pub b: usize,
    pub games: f64,
    /// Of `a`, a tie counting half.
    pub wins: f64,
}

impl Duel {
    /// How much these games say about the difference in strength: their term in the Hessian.
    pub fn information(&self, strengths: &[f64]) -> f64 {
        let chance = win_chance(strengths[self.a] - strengths[self.b]);
        self.games * chance * (1.0 - chance)
    }
}

pub(super) struct Duels {
    pub versions: usize,
    /// In order of `(a, b)`.
    pub all: Vec<Duel>,
}

impl Duels {
    pub fn new(versions: usize, legs: &Legs) -> Self {
        let mut rows: Vec<Vec<(u32, u32, u32)>> = vec![Vec::new(); versions];
        for leg in legs.iter() {
            for (a, b, halves) in leg.duels() {
                let (a, b) = (leg.versions[a], leg.versions[b]);
                let halves = if a < b { halves } else { 2 * leg.games - halves };
                rows[a.min(b) as usize].push((a.max(b), leg.games, halves));
            }
        }
        let mut all = Vec::new();
        for (a, mut row) in rows.into_iter().enumerate() {
            row.sort_unstable_by_key(|&(b, ..)| b);
            all.extend(row.chunk_by(|x, y| x.0 == y.0).map(|legs| Duel {
                a,
                b: legs[0].0 as usize,
                games: legs.iter().map(|leg| u64::from(leg.1)).sum::<u64>() as f64,
                wins: legs.iter().map(|leg| u64::from(leg.2)).sum::<u64>() as f64 / 2.0,
            }));
        }
        Self { versions, all }
    }

    /// The main body is the connected set with the most active versions, if just one has the most.
    pub fn provisional(&self, is_active: &[bool]) -> Vec<Option<Provisional>> {
        let mut leader: Vec<usize> = (0..self.versions).collect();
        let mut beaten = vec![false; self.versions];
        for duel in &self.all {
            beaten[duel.a] |= duel.wins < duel.games;
            beaten[duel.b] |= duel.wins > 0.0;
            let (a, b) = (find(&mut leader, duel.a), find(&mut leader, duel.b));
            leader[b] = a;
        }
        let mut members = vec![0; self.versions];
        for version in 0..self.versions {
            members[find(&mut leader, version)] += usize::from(is_active[version]);
        }
        let most = members.iter().copied().max().unwrap_or(0);
        let is_alone = members.iter().filter(|&&count| count == most).count() == 1;
        let mark = |version| {
            if !is_alone || members[find(&mut leader, version)] < most {
                Some(Provisional::Unconnected)
            } else {
                (!beaten[version]).then_some(Provisional::Unbeaten)
            }
        };
        (0..self.versions).map(mark).collect()
    }
}

/// The version that stands for all those connected to this one.
fn find(leader: &mut [usize], mut version: usize) -> usize {
    while leader[version] != version {
        leader[version] = leader[leader[version]];
        version = leader[version];
    }
    version
}
