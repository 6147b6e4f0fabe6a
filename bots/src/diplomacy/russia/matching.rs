//! Draws one of a graph's largest matchings, each as likely as any other.
//!
//! An augmenting-path search finds a largest matching but cannot draw fairly among them, so this
//! counts them. The graphs are small and fall apart quickly, which keeps the count cheap.

use std::collections::HashMap;

use stallmanite_sdk::diplomacy::{Province, Provinces};
use stallmanite_sdk::random;

pub struct Graph {
    nodes: Provinces,
    edges: [Provinces; Province::COUNT],
    known: HashMap<Provinces, Largest>,
}

/// How many pairs a largest matching has, and how many such matchings there are.
#[derive(Clone, Copy)]
struct Largest {
    pairs: usize,
    count: f64,
}

/// What a matching does with one node, and the nodes that this leaves.
struct Choice {
    partner: Option<Province>,
    rest: Provinces,
    largest: Largest,
}

impl Graph {
    pub fn new() -> Graph {
        let edges = [Provinces::EMPTY; Province::COUNT];
        Graph { nodes: Provinces::EMPTY, edges, known: HashMap::new() }
    }

    pub fn join(&mut self, a: Province, b: Province) {
        self.nodes = self.nodes | a | b;
        self.edges[a as usize].insert(b);
        self.edges[b as usize].insert(a);
    }

    pub fn draw_maximum_matching(mut self) -> Vec<(Province, Province)> {
        const TICKETS: i32 = 1 << 30;
        let (mut pairs, mut nodes) = (Vec::new(), self.nodes);
        while let Some(node) = self.loneliest(nodes) {
            let choices = self.best_choices(node, nodes);
            let total: f64 = choices.iter().map(|choice| choice.largest.count).sum();
            let mut ticket = total * f64::from(random(TICKETS)) / f64::from(TICKETS);
            for choice in &choices {
                ticket -= choice.largest.count;
                if ticket < 0.0 {
                    pairs.extend(choice.partner.map(|partner| (node, partner)));
                    nodes = choice.rest;
                    break;
                }
            }
        }
        pairs
    }

    /// Deciding this node first branches least.
    fn loneliest(&self, nodes: Provinces) -> Option<Province> {
        nodes.iter().min_by_key(|&node| (self.edges[node as usize] & nodes).len())
    }

    /// The ways to pair `node`, or leave it single, that a largest matching of `nodes` can take.
    fn best_choices(&mut self, node: Province, nodes: Provinces) -> Vec<Choice> {
        let partners = (self.edges[node as usize] & nodes).iter().map(Some).chain([None]);
        let mut choices: Vec<Choice> = partners
            .map(|partner| {
                let rest = nodes - node - partner.unwrap_or(node);
                let mut largest = self.largest(rest);
                largest.pairs += usize::from(partner.is_some());
                Choice { partner, rest, largest }
            })
            .collect();
        let most = choices.iter().map(|choice| choice.largest.pairs).max();
        choices.retain(|choice| Some(choice.largest.pairs) == most);
        choices
    }

    /// Parts with no edge between them are counted apart.
    fn largest(&mut self, mut nodes: Provinces) -> Largest {
        let mut all = Largest { pairs: 0, count: 1.0 };
        while let Some(node) = self.loneliest(nodes) {
            let part = self.connected_to(node, nodes);
            nodes = nodes - part;
            let largest = self.known.get(&part).copied().unwrap_or_else(|| {
                let choices = self.best_choices(node, part);
                let count = choices.iter().map(|choice| choice.largest.count).sum();
                Largest { pairs: choices[0].largest.pairs, count }
            });
            self.known.insert(part, largest);
            all = Largest { pairs: all.pairs + largest.pairs, count: all.count * largest.count };
        }
        all
    }

    fn connected_to(&self, node: Province, nodes: Provinces) -> Provinces {
        let (mut found, mut unvisited) = (Provinces::EMPTY, Provinces::from(node));
        while let Some(next) = unvisited.iter().next() {
            found.insert(next);
            unvisited = (unvisited | (self.edges[next as usize] & nodes)) - found;
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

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
