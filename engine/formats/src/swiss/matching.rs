//! Edmonds' maximum matching, kept maximum while pairs are fixed one by one.
//!
//! Fixing a pair needs one augmenting path, where a library's matcher would start again.

use std::collections::VecDeque;

pub(super) struct Matching<F> {
    allowed: F,
    mate: Vec<Option<usize>>,
    fixed: Vec<bool>,
}

impl<F: Fn(usize, usize) -> bool> Matching<F> {
    pub fn maximum(vertices: usize, allowed: F) -> Self {
        let mut matching =
            Self { allowed, mate: vec![None; vertices], fixed: vec![false; vertices] };
        for vertex in 0..vertices {
            if matching.mate[vertex].is_none() {
                matching.augment(vertex);
            }
        }
        matching
    }

    pub fn is_fixed(&self, vertex: usize) -> bool {
        self.fixed[vertex]
    }

    /// Fixes the pair for good, if some maximum matching holds it with those already fixed.
    pub fn fix(&mut self, a: usize, b: usize) -> bool {
        if self.fixed[a] || self.fixed[b] || !(self.allowed)(a, b) {
            return false;
        }
        (self.fixed[a], self.fixed[b]) = (true, true);
        let jilted = [self.mate[a], self.mate[b]];
        for vertex in jilted.into_iter().flatten() {
            self.mate[vertex] = None;
        }
        // Two pairs were broken to make one, so one of the jilted must find another.
        if let [Some(of_a), Some(of_b)] = jilted
            && of_a != b
            && !self.augment(of_a)
            && !self.augment(of_b)
        {
            (self.fixed[a], self.fixed[b]) = (false, false);
            (self.mate[of_a], self.mate[of_b]) = (Some(a), Some(b));
            return false;
        }
        true
    }

    /// Looks for an alternating path from the free vertex `root` to another, and flips it.
    fn augment(&mut self, root: usize) -> bool {
        let count = self.mate.len();
        let mut tree = Tree { parent: vec![None; count], base: (0..count).collect() };
        let mut outer = vec![false; count];
        outer[root] = true;
        let mut queue = VecDeque::from([root]);
        while let Some(from) = queue.pop_front() {
            let open = |to: &usize| *to != from && !self.fixed[*to] && (self.allowed)(from, *to);
            let free = (0..count).filter(|&to| to != root && self.mate[to].is_none()).find(open);
            if let Some(end) = free {
                tree.parent[end] = Some(from);
                self.flip(end, &tree);
                return true;
            }
            for to in (0..count).filter(open) {
                if tree.base[from] == tree.base[to] || self.mate[from] == Some(to) {
                    continue;
                }
                let reached = if outer[to] {
                    tree.shrink_blossom(from, to, &self.mate)
                } else if tree.parent[to].is_none() {
                    tree.parent[to] = Some(from);
                    self.mate[to].into_iter().collect()
                } else {
                    continue;
                };
                queue.extend(
                    reached.into_iter().filter(|&at| !std::mem::replace(&mut outer[at], true)),
                );
            }
        }
        false
    }

    fn flip(&mut self, end: usize, tree: &Tree) {
        let mut next = Some(end);
        while let Some((vertex, parent)) = next.and_then(|at| Some((at, tree.parent[at]?))) {
            next = self.mate[parent].replace(vertex);
            self.mate[vertex] = Some(parent);
        }
    }
}

/// The alternating tree of one search.
struct Tree {
    parent: Vec<Option<usize>>,
    /// The base of the blossom that holds each vertex.
    base: Vec<usize>,
}

impl Tree {
    /// Shrinks the odd cycle closed by the edge from `a` to `b`, and returns its vertices.
    fn shrink_blossom(&mut self, a: usize, b: usize, mate: &[Option<usize>]) -> Vec<usize> {
        let to_root = |from: usize| {
            let up = |&at: &usize| Some(self.base[self.parent[mate[at]?]?]);
            std::iter::successors(Some(self.base[from]), up)
        };
        let above_a: Vec<usize> = to_root(a).collect();
        let base = to_root(b).find(|at| above_a.contains(at)).expect("both lead to the root");

        let mut in_blossom = vec![false; mate.len()];
        for (mut at, mut child) in [(a, b), (b, a)] {
            while self.base[at] != base {
                let inner = mate[at].expect("only the root is free");
                in_blossom[self.base[at]] = true;
                in_blossom[self.base[inner]] = true;
                self.parent[at] = Some(child);
                child = inner;
                at = self.parent[inner].expect("an inner vertex has a parent");
            }
        }
        let vertices: Vec<usize> =
            (0..mate.len()).filter(|&at| in_blossom[self.base[at]]).collect();
        for &at in &vertices {
            self.base[at] = base;
        }
        vertices
    }
}

#[cfg(test)]
mod tests {
    use super::Matching;
    use crate::lot::Lot;
    use crate::tally::pairs;

    fn most_pairs(free: &[usize], edges: &[(usize, usize)]) -> usize {
        let Some((&first, rest)) = free.split_first() else { return 0 };
        let with = rest.iter().filter(|&&other| edges.contains(&(first, other))).map(|other| {
            let rest: Vec<usize> = rest.iter().copied().filter(|vertex| vertex != other).collect();
            1 + most_pairs(&rest, edges)
        });
        with.max().unwrap_or(0).max(most_pairs(rest, edges))
    }

    #[test]
    fn a_pair_is_fixed_exactly_when_exhaustive_search_says_it_costs_nothing() {
        let mut lot = Lot::new(1, "graphs");
        for _ in 0..1500 {
            let count = 2 + lot.below(11);
            let mut edges: Vec<_> = pairs(count).filter(|_| lot.below(count) < 3).collect();
            lot.shuffle(&mut edges);
            let mut matching =
                Matching::maximum(count, |a, b| edges.contains(&(a.min(b), a.max(b))));
            let mut free: Vec<usize> = (0..count).collect();
            for &(a, b) in &edges {
                let rest: Vec<usize> =
                    free.iter().copied().filter(|&at| at != a && at != b).collect();
                let is_free = rest.len() + 2 == free.len()
                    && most_pairs(&rest, &edges) + 1 == most_pairs(&free, &edges);
                assert_eq!(matching.fix(a, b), is_free, "{a}-{b} of {edges:?}");
                if is_free {
                    free = rest;
                }
            }
        }
    }
}
