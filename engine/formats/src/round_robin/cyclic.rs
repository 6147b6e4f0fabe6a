//! Tables from a difference family.
//!
//! Put the bots on a circle and turn a few base tables all the way round it. Everyone plays equally
//! often, and two bots meet if some base table holds two places as far apart as they are.

use crate::lot::Lot;

/// Each try costs about the square of the number of bots; this much is spent on them in all.
const EFFORT: usize = 100_000;

pub(super) fn tables(bots: usize, size: usize) -> Vec<Vec<usize>> {
    let turned = |base: Vec<usize>| {
        (0..bots).map(move |turn| base.iter().map(|place| (place + turn) % bots).collect())
    };
    base_tables(bots, size).into_iter().flat_map(turned).collect()
}

pub(super) fn base_tables(bots: usize, size: usize) -> Vec<Vec<usize>> {
    let mut lot = Lot::new(0, "cyclic");
    let fewest = (bots / 2).div_ceil(size * (size - 1) / 2);
    let mut best = attempt(bots, size, &mut lot);
    for _ in 0..(EFFORT / (bots * bots)).min(40) {
        if best.len() > fewest {
            best = std::cmp::min_by_key(best, attempt(bots, size, &mut lot), Vec::len);
        }
    }
    best
}

fn attempt(bots: usize, size: usize, lot: &mut Lot) -> Vec<Vec<usize>> {
    let distance = |a: usize, b: usize| a.abs_diff(b).min(bots - a.abs_diff(b));
    let mut missing = vec![true; bots / 2 + 1];
    missing[0] = false;
    let mut bases = Vec::new();
    while missing.contains(&true) {
        let mut base = vec![0];
        while base.len() < size {
            let gain = |&place: &usize| {
                let new = |&(index, &other): &(usize, &usize)| {
                    let apart = distance(place, other);
                    missing[apart] && base[..index].iter().all(|&at| distance(place, at) != apart)
                };
                base.iter().enumerate().filter(new).count()
            };
            let mut free: Vec<usize> = (1..bots).filter(|place| !base.contains(place)).collect();
            lot.shuffle(&mut free);
            let place = free.into_iter().max_by_key(gain).expect("more bots than seats");
            for &other in &base {
                missing[distance(place, other)] = false;
            }
            base.push(place);
        }
        bases.push(base);
    }
    bases
}
