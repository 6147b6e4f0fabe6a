//! A position as JSON gives it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use anyhow::{Context, ensure};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use stallmanite_rules::diplomacy::{Position, Power, Province, Provinces, Unit};

/// A string that stays in the line unless it has escapes.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// An object keyed by power. Unlike a map, it loses nothing when a key comes twice.
pub struct Entries<'a, T>(pub Vec<(Text<'a>, T)>);

pub type Lists<'a> = Entries<'a, Vec<Text<'a>>>;

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Entries<'a, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ByPower<'a, T>(PhantomData<Entries<'a, T>>);

        impl<'de: 'a, 'a, T: Deserialize<'de>> Visitor<'de> for ByPower<'a, T> {
            type Value = Entries<'a, T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object with a list for each power")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut entries = Vec::with_capacity(Power::ALL.len());
                while let Some(entry) = map.next_entry()? {
                    entries.push(entry);
                }
                Ok(Entries(entries))
            }
        }

        deserializer.deserialize_map(ByPower(PhantomData))
    }
}

/// One power's dislodged units.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "dislodged units must be a list, or an object of each one's retreats"
)]
pub enum Dislodged {
    WithRetreats(BTreeMap<String, Vec<String>>),
    /// Each may retreat to any free province that it reaches.
    Bare(Vec<String>),
}

/// The fields that cases and questions share. (`serde(flatten)` would copy every line.)
pub struct Setup<'a> {
    pub phase: Text<'a>,
    pub units: Lists<'a>,
    /// Without it, each power owns its home centres.
    pub centers: Option<Lists<'a>>,
    pub dislodged: Option<Entries<'a, Dislodged>>,
}

impl Setup<'_> {
    pub fn position(&self) -> anyhow::Result<Position> {
        let mut position = Position::empty(self.phase.parse().context("phase")?);
        each(&self.units, |power, unit| Ok(position.place(Unit::parse(unit, power)?)?))
            .context("units")?;
        match &self.centers {
            Some(centres) => {
                each(centres, |power, centre| own(&mut position, power, centre.parse()?))
                    .context("centers")?
            }
            None => {
                for power in Power::ALL {
                    power.homes().iter().try_for_each(|home| own(&mut position, power, home))?;
                }
            }
        }
        for (power, units) in self.dislodged.iter().flat_map(|entries| &entries.0) {
            dislodge(&mut position, power, units).context("dislodged")?;
        }
        Ok(position)
    }
}

fn each(
    lists: &Lists,
    mut take: impl FnMut(Power, &str) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    lists.0.iter().try_for_each(|(power, items)| {
        let power = power.parse()?;
        items.iter().try_for_each(|item| take(power, item))
    })
}

fn own(position: &mut Position, power: Power, centre: Province) -> anyhow::Result<()> {
    ensure!(position.owner(centre).is_none_or(|owner| owner == power), "{centre} has two owners");
    Ok(position.set_owner(centre, Some(power))?)
}

fn dislodge(position: &mut Position, power: &str, units: &Dislodged) -> anyhow::Result<()> {
    let power = power.parse()?;
    match units {
        Dislodged::WithRetreats(units) => units.iter().try_for_each(|(unit, retreats)| {
            let retreats: Result<Provinces, _> =
                retreats.iter().map(|to| to.parse::<Province>()).collect();
            Ok(position.place_dislodged(Unit::parse(unit, power)?, retreats?)?)
        }),
        Dislodged::Bare(units) => units.iter().try_for_each(|unit| {
            let unit = Unit::parse(unit, power)?;
            Ok(position.place_dislodged(unit, unit.reach() - position.occupied())?)
        }),
    }
}
