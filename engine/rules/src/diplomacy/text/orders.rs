//! The grammar of orders.

use super::TextError;
use super::words::{ARROW, Place, Words};
use crate::diplomacy::{
    Location, Order, Position, Power, Province, Provinces, Terrain, Unit, UnitKind,
};

const HOLD: &[&str] = &["h", "hold", "holds", "xxx", "stand", "stands"];
const MOVE: &[&str] = &[ARROW, "to", "m", "move", "moves"];
const SUPPORT: &[&str] = &["s", "support", "supports", "sup", "supp"];
const CONVOY: &[&str] = &["c", "convoy", "convoys"];
const RETREAT: &[&str] = &["r", "retreat", "retreats"];
const DISBAND: &[&str] = &["d", "disband", "disbands", "remove", "removes", "destroy"];
const BUILD: &[&str] = &["b", "build", "builds", "+"];
const WAIVE: &[&str] = &["waive", "waives", "waived"];
const NATIONALITIES: &[&str] =
    &["austrian", "english", "french", "german", "italian", "russian", "turkish"];

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Hold,
    Move { via_convoy: bool },
    Support,
    Convoy,
    Retreat,
    Disband,
    Build,
}

/// A unit as typed.
#[derive(Clone, Copy)]
struct Named<'a> {
    kind: Option<UnitKind>,
    place: Place<'a>,
}

/// An order as typed, before the board has settled what its names mean.
struct Sentence<'a> {
    unit: Named<'a>,
    verb: Verb,
    other: Option<Named<'a>>,
    to: Option<Place<'a>>,
}

impl Order {
    /// Reads one of `power`'s orders as people type it: `A PAR - BUR`, `par->bur`,
    /// `Fleet StP(nc) Hold`, `Build A Warsaw`.
    ///
    /// The board supplies missing kinds, and settles a name such as `Nor` when only one of its
    /// meanings gives a legal order. The order read may still be illegal.
    pub fn parse(text: &str, power: Power, position: &Position) -> Result<Order, TextError> {
        let mut words = Words::new(text);
        if words.take(WAIVE) {
            words.take(BUILD);
            return words.end().map(|()| Order::Waive { power });
        }
        let sentence = Sentence::read(&mut words)?;
        words.end()?;
        sentence.settle(power, position)
    }
}

impl<'a> Named<'a> {
    fn read(words: &mut Words<'a>) -> Result<Named<'a>, TextError> {
        let kind = words.kind().or_else(|| words.take(NATIONALITIES).then(|| words.kind())?);
        words.take(&["in", "at"]);
        Ok(Named { kind, place: words.place()? })
    }

    /// The unit meant, if it is at `location`, where `found` stands.
    fn unit(self, location: Location, found: Option<Unit>, power: Power) -> Unit {
        let afloat = location.coast().is_some() || location.province().terrain() == Terrain::Sea;
        let likely = if afloat { UnitKind::Fleet } else { UnitKind::Army };
        Unit { power, kind: self.kind.or(found.map(|unit| unit.kind)).unwrap_or(likely), location }
    }
}

impl<'a> Sentence<'a> {
    fn read(words: &mut Words<'a>) -> Result<Sentence<'a>, TextError> {
        let leading = if words.take(BUILD) {
            Some(Verb::Build)
        } else {
            (words.take(DISBAND) || words.take(&[ARROW])).then_some(Verb::Disband)
        };
        let unit = Named::read(words)?;
        let (mut other, mut to) = (None, None);
        let verb = if let Some(verb) = leading {
            verb
        } else if words.take(MOVE) {
            let (place, via_convoy) = Sentence::destination(words)?;
            to = Some(place);
            Verb::Move { via_convoy }
        } else if words.take(SUPPORT) {
            other = Some(Named::read(words)?);
            if words.take(MOVE) {
                to = Some(Sentence::destination(words)?.0);
            } else {
                words.take(HOLD);
            }
            Verb::Support
        } else if words.take(HOLD) || words.at_end() {
            Verb::Hold
        } else if words.take(CONVOY) {
            other = Some(Named::read(words)?);
            if !words.take(MOVE) {
                return Err(words.expected("a dash and the army's destination"));
            }
            to = Some(Sentence::destination(words)?.0);
            Verb::Convoy
        } else if words.take(RETREAT) {
            to = Some(Sentence::destination(words)?.0);
            Verb::Retreat
        } else if words.take(DISBAND) {
            Verb::Disband
        } else if words.take(BUILD) {
            Verb::Build
        } else {
            return Err(words.expected("H, -, S, C, R, D or B"));
        };
        if verb == Verb::Build && unit.kind.is_none() {
            let inland = !unit.place.candidates.intersects(Provinces::COASTAL);
            if !inland && unit.place.coast.is_none() {
                return Err(TextError::expected("A or F before the province", unit.place.name));
            }
        }
        Ok(Sentence { unit, verb, other, to })
    }

    /// Where a move ends, and whether it asks for a convoy, in words or by listing the seas.
    fn destination(words: &mut Words<'a>) -> Result<(Place<'a>, bool), TextError> {
        words.take(&["to", ARROW]);
        let (mut place, mut via_convoy) = (words.place()?, false);
        while place.candidates.intersects(Provinces::SEAS) && words.take(&[ARROW]) {
            (place, via_convoy) = (words.place()?, true);
        }
        via_convoy |= words.take(&["via", "by"]) | words.take(CONVOY);
        Ok((place, via_convoy))
    }

    /// Picks a meaning for each name.
    fn settle(&self, power: Power, position: &Position) -> Result<Order, TextError> {
        let unit = self.unit.place;
        let places = [unit, self.other.map_or(unit, |other| other.place), self.to.unwrap_or(unit)];
        let mut fitting = [Provinces::EMPTY; 3];
        if places.iter().any(|place| place.candidates.len() > 1) {
            fitting = self.legal_meanings(places, power, position);
            if let Some(i) = fitting.iter().position(|meanings| meanings.len() > 1) {
                return Err(places[i].ambiguous(fitting[i]));
            }
        }
        let only = |i: usize| places[i].only(fitting[i]);
        Ok(self.order([only(0)?, only(1)?, only(2)?], power, position))
    }

    /// For each place, the meanings with which the order can be legal and its kinds right.
    fn legal_meanings(
        &self,
        places: [Place; 3],
        power: Power,
        position: &Position,
    ) -> [Provinces; 3] {
        let kinds =
            |order: Order| [order.unit(), order.other()].map(|unit| unit.map(|unit| unit.kind));
        let mut fitting = [Provinces::EMPTY; 3];
        for at in places[0].candidates {
            for other in self.other.map_or(at.into(), |other| other.place.candidates) {
                for to in self.to.map_or(at.into(), |to| to.candidates) {
                    let meaning: [Province; 3] = [at, other, to];
                    let order =
                        self.order([0, 1, 2].map(|i| places[i].at(meaning[i])), power, position);
                    if position.check(order).is_ok_and(|legal| kinds(legal) == kinds(order)) {
                        (0..3).for_each(|i| fitting[i].insert(meaning[i]));
                    }
                }
            }
        }
        fitting
    }

    fn order(&self, [at, other_at, to]: [Location; 3], power: Power, position: &Position) -> Order {
        let retreating = position.phase().is_retreat();
        let found = match retreating {
            true => position.dislodged().find(|unit| unit.province() == at.province()),
            false => position.unit_at(at.province()),
        };
        let unit = self.unit.unit(at, found, power);
        let other = self.other.map_or(unit, |other| {
            let found = position.unit_at(other_at.province());
            other.unit(other_at, found, found.map_or(power, |found| found.power))
        });
        match self.verb {
            Verb::Hold => unit.hold(),
            Verb::Move { via_convoy: false } if retreating => unit.retreat_to(to),
            Verb::Move { via_convoy } => Order::Move { unit, to, via_convoy },
            Verb::Support if self.to.is_none() => unit.support_hold(other),
            Verb::Support => unit.support_move(other, to),
            Verb::Convoy => unit.convoy(other, to),
            Verb::Retreat => unit.retreat_to(to),
            Verb::Disband => unit.disband(),
            Verb::Build => unit.build(),
        }
    }
}
