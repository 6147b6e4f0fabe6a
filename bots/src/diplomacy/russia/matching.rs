//! Draws one of a graph's largest matchings, each as likely as any other.
//!
//! An augmenting-path search finds a largest matching but cannot draw fairly among them, so this
//! counts them. It sweeps across the graph deciding one node after another. Units are joined only
//! to units nearby, so few different remainders come up, and each is counted once.

use std::collections::BTreeMap;

use stallmanite_sdk::diplomacy::{Province, Provinces};
use stallmanite_sdk::random;

pub struct Graph {
    nodes: Provinces,
    edges: [Provinces; Province::COUNT],
}

/// A set of nodes, with a bit for each in the order of the sweep.
type Nodes = u128;

struct Sweep {
    /// In the order of the sweep.
    edges: Vec<Nodes>,
    known: BTreeMap<Nodes, Largest>,
}

/// How many pairs a largest matching has, and how many such matchings there are.
#[derive(Clone, Copy)]
struct Largest {
    pairs: usize,
    count: f64,
}

impl Graph {
    pub fn new() -> Graph {
        Graph { nodes: Provinces::EMPTY, edges: [Provinces::EMPTY; Province::COUNT] }
    }

    pub fn join(&mut self, a: Province, b: Province) {
        self.nodes = self.nodes | a | b;
        self.edges[a as usize].insert(b);
        self.edges[b as usize].insert(a);
    }

    pub fn draw_maximum_matching(&self) -> Vec<(Province, Province)> {
        let order = self.sweep_order();
        let bits = |set: Provinces| {
            order.iter().rev().fold(0, |bits, &node| bits << 1 | Nodes::from(set.contains(node)))
        };
        let edges = order.iter().map(|&node| bits(self.edges[node as usize])).collect();
        let pairs = Sweep { edges, known: BTreeMap::new() }.draw(bits(self.nodes));
        pairs.into_iter().map(|(a, b)| (order[a], order[b])).collect()
    }

    /// Always takes next the node that leaves the narrowest front of nodes half decided.
    fn sweep_order(&self) -> Vec<Province> {
        let (mut order, mut ahead, mut touched) = (Vec::new(), self.nodes, Provinces::EMPTY);
        while let Some(next) = ahead.iter().min_by_key(|&node| {
            let front = ((touched | self.edges[node as usize]) & ahead) - node;
            (front.len(), !touched.contains(node))
        }) {
            order.push(next);
            ahead.remove(next);
            touched |= self.edges[next as usize];
        }
        order
    }
}

impl Sweep {
    fn draw(&mut self, mut nodes: Nodes) -> Vec<(usize, usize)> {
        const TICKETS: i32 = 1 << 30;
        let mut pairs = Vec::new();
        while nodes != 0 {
            let all = self.largest(nodes);
            let mut ticket = all.count * f64::from(random(TICKETS)) / f64::from(TICKETS);
            for partner in self.partners(nodes) {
                let after = self.largest_with(partner, nodes);
                ticket -= if after.pairs == all.pairs { after.count } else { 0.0 };
                if ticket < 0.0 {
                    pairs.extend(partner.map(|partner| (first(nodes), partner)));
                    nodes = rest(nodes, partner);
                    break;
                }
            }
        }
        pairs
    }

    /// Whom the first node can pair with, and `None` for leaving it single.
    fn partners(&self, nodes: Nodes) -> impl Iterator<Item = Option<usize>> + use<> {
        let joined = std::iter::successors(Some(self.edges[first(nodes)] & nodes), |&left| {
            (left != 0).then(|| rest(left, None))
        });
        joined.map(|left| (left != 0).then(|| first(left)))
    }

    /// Among the matchings that give the first node this partner.
    fn largest_with(&mut self, partner: Option<usize>, nodes: Nodes) -> Largest {
        let Largest { pairs, count } = self.largest(rest(nodes, partner));
        Largest { pairs: pairs + usize::from(partner.is_some()), count }
    }

    fn largest(&mut self, nodes: Nodes) -> Largest {
        if nodes == 0 {
            return Largest { pairs: 0, count: 1.0 };
        }
        if let Some(&known) = self.known.get(&nodes) {
            return known;
        }
        let mut best = Largest { pairs: 0, count: 0.0 };
        for partner in self.partners(nodes) {
            let other = self.largest_with(partner, nodes);
            if other.pairs > best.pairs {
                best = other;
            } else if other.pairs == best.pairs {
                best.count += other.count;
            }
        }
        self.known.insert(nodes, best);
        best
    }
}

fn first(nodes: Nodes) -> usize {
    nodes.trailing_zeros() as usize
}

/// Without the first node and its partner.
fn rest(nodes: Nodes, partner: Option<usize>) -> Nodes {
    nodes & (nodes - 1) & !partner.map_or(0, |partner| 1 << partner)
}

#[cfg(test)]
mod tests {
    use stallmanite_sdk::diplomacy::Power;
    use stallmanite_sdk::diplomacy::testing::Game;

    use super::*;

    type Matching = Vec<(usize, usize)>;

    fn drawn(edges: &[(usize, usize)]) -> Matching {
        let mut graph = Graph::new();
        edges.iter().for_each(|&(a, b)| graph.join(Province::ALL[a], Province::ALL[b]));
        let pairs = graph.draw_maximum_matching().into_iter();
        let mut pairs: Matching =
            pairs.map(|(a, b)| (a.min(b) as usize, a.max(b) as usize)).collect();
        pairs.sort();
        pairs
    }

    fn every_largest(edges: &[(usize, usize)]) -> Vec<Matching> {
        let mut all: Vec<Matching> = vec![Vec::new()];
        for &(a, b) in edges {
            let apart = |pairs: &&Matching| {
                pairs.iter().all(|&(c, d)| ![c, d].contains(&a) && ![c, d].contains(&b))
            };
            let longer: Vec<_> =
                all.iter().filter(apart).map(|pairs| [&pairs[..], &[(a, b)]].concat()).collect();
            all.extend(longer);
        }
        let most = all.iter().map(Vec::len).max();
        all.retain(|pairs| Some(pairs.len()) == most);
        all.sort();
        all
    }

    #[test]
    fn every_largest_matching_is_drawn_equally_often_and_no_other() {
        Game::new(1).ask(Power::Russia, || {
            for _ in 0..25 {
                let pairs = (0..7).flat_map(|a| (a + 1..7).map(move |b| (a, b)));
                let edges: Vec<_> = pairs.filter(|_| random(5) < 2).collect();
                let expected = every_largest(&edges);
                let mut times = BTreeMap::<Matching, u32>::new();
                for _ in 0..100 * expected.len() {
                    *times.entry(drawn(&edges)).or_default() += 1;
                }
                assert!(times.keys().eq(&expected), "{edges:?}");
                assert!(times.values().all(|times| (60..=140).contains(times)), "{times:?}");
            }
        });
    }
}
