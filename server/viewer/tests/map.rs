//! The map that the viewer ships, against the rules.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use stallmanite_rules::diplomacy::{Location, Province, Terrain, UnitKind};

type Point = (i32, i32);

#[derive(Deserialize)]
struct Europe {
    posts: BTreeMap<String, Point>,
    regions: Vec<Region>,
    borders: Vec<Vec<i32>>,
}

#[derive(Deserialize)]
struct Region {
    name: String,
    water: bool,
    rings: Vec<Vec<i32>>,
}

/// A shorter border than this, in the map's 2,400 units, would not be seen on a laptop.
const SHORTEST_BORDER: f64 = 12.0;

fn europe() -> Europe {
    serde_json::from_str(include_str!("../../../web/viewer/diplomacy/europe.json")).unwrap()
}

impl Europe {
    /// The straight pieces of a region's outline, each with its ends in ascending order.
    fn outline(&self, region: &Region) -> BTreeSet<[Point; 2]> {
        let mut pieces = BTreeSet::new();
        for &border in region.rings.iter().flatten() {
            let steps = &self.borders[border.max(!border) as usize];
            let mut from = (steps[0], steps[1]);
            for step in steps[2..].chunks(2) {
                let to = (from.0 + step[0], from.1 + step[1]);
                pieces.insert([from.min(to), from.max(to)]);
                from = to;
            }
        }
        pieces
    }

    /// With the straits that Denmark and Constantinople own.
    fn outline_of(&self, province: Province) -> BTreeSet<[Point; 2]> {
        let regions = self.regions.iter().filter(|region| region.name == province.code());
        regions.flat_map(|region| self.outline(region)).collect()
    }
}

fn distance(a: Point, b: Point) -> f64 {
    f64::from(a.0 - b.0).hypot(f64::from(a.1 - b.1))
}

fn encloses(outline: &BTreeSet<[Point; 2]>, (x, y): Point) -> bool {
    let passes_above = |[a, b]: &&[Point; 2]| {
        a.0 <= x && x < b.0 && (y - a.1) * (b.0 - a.0) > (b.1 - a.1) * (x - a.0)
    };
    outline.iter().filter(passes_above).count() % 2 == 1
}

#[test]
fn provinces_touch_exactly_where_the_rules_make_them_neighbours() {
    let europe = europe();
    let outlines = Province::ALL.map(|province| (province, europe.outline_of(province)));
    let mut exceptions = Vec::new();
    for (index, (a, first)) in outlines.iter().enumerate() {
        for (b, second) in &outlines[..index] {
            let shared: f64 =
                first.intersection(second).map(|&[from, to]| distance(from, to)).sum();
            let ends = |outline: &BTreeSet<[Point; 2]>| -> BTreeSet<Point> {
                outline.iter().flatten().copied().collect()
            };
            let right = match a.neighbours().contains(*b) {
                true => shared >= SHORTEST_BORDER,
                false => ends(first).is_disjoint(&ends(second)),
            };
            if !right {
                exceptions.push(format!("{}-{} share {shared:.0}", a.code(), b.code()));
            }
        }
    }
    assert_eq!(exceptions, [""; 0]);
}

#[test]
fn every_unit_stands_in_its_own_province_on_the_right_ground() {
    let europe = europe();
    for location in (0..Location::COUNT).filter_map(Location::from_index) {
        let post = europe.posts[location.code()];
        let under = europe.regions.iter().filter(|region| encloses(&europe.outline(region), post));
        let under: Vec<_> = under.map(|region| (region.name.as_str(), region.water)).collect();
        let province = location.province();
        assert_eq!(under, [(province.code(), province.terrain() == Terrain::Sea)], "{location}");
    }
}

#[test]
fn a_fleet_on_a_named_coast_stands_nearest_to_a_sea_that_it_can_reach() {
    let europe = europe();
    for coast in Location::COASTS {
        let post = europe.posts[coast.code()];
        let away = |sea: &Province| {
            europe.outline_of(*sea).iter().map(|piece| distance(piece[0], post) as u32).min()
        };
        let seas = Province::ALL.into_iter().filter(|province| province.terrain() == Terrain::Sea);
        let nearest = seas.min_by_key(away).unwrap();
        assert!(UnitKind::Fleet.reach(coast).contains(nearest), "{coast} is by {nearest}");
    }
}
