use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{BotResult, Lineup, Rules, SeatOutcome};
use crate::Digest;
use crate::budget::Budget;
use crate::package::{Manifest, Package};
use crate::sandbox::Abi;

/// A game, built in or from a package. Cloning is cheap, and it displays as its name.
#[derive(Clone)]
pub struct Description(Arc<Facts>);

pub struct Facts {
    pub name: String,
    pub seats: Vec<String>,
    /// `#rrggbb` for each seat.
    pub colours: Vec<String>,
    /// The folder of `web/viewer` that draws its frames.
    pub drawing: &'static str,
    pub abi: &'static Abi,
    pub budget: Budget,
    /// The house bot that a new bot meets first, if the game has it.
    pub first_opponent: &'static str,
    pub rules_version: u32,
    /// The game under the previous version of its rules, which its old replays still need.
    pub earlier: Option<Description>,
    pub rules: Box<dyn Rules>,
    pub manifest: Option<(Arc<Manifest>, Digest)>,
    pub package: Option<Package>,
}

impl From<Facts> for Description {
    fn from(facts: Facts) -> Description {
        Description(Arc::new(facts))
    }
}

impl Description {
    pub(crate) fn facts(&self) -> &Facts {
        &self.0
    }

    pub(crate) fn rules(&self) -> &dyn Rules {
        &*self.0.rules
    }

    /// The same game, under a version of its rules.
    pub(crate) fn at(&self, rules: u32) -> Option<&Description> {
        std::iter::successors(Some(self), |game| game.0.earlier.as_ref())
            .find(|game| game.0.rules_version == rules)
    }

    /// Its name on the command line and in JSON.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The names of its seats, in order.
    pub fn seats(&self) -> &[String] {
        &self.0.seats
    }

    /// Each seat's colour, as `#rrggbb`.
    pub fn colours(&self) -> &[String] {
        &self.0.colours
    }

    /// The folder of the viewer that draws its frames.
    pub fn drawing(&self) -> &'static str {
        self.0.drawing
    }

    /// The part of the SDK that its bots use: a built-in game's name, or `json`.
    pub fn abi(&self) -> &'static str {
        self.0.abi.name
    }

    /// The import module of that part.
    pub fn abi_module(&self) -> &'static str {
        self.0.abi.module
    }

    /// The name of the house bot that a new bot should meet first. A package may lack it.
    pub fn first_opponent(&self) -> &'static str {
        self.0.first_opponent
    }

    /// Its package's SHA-256; `None` for a built-in game.
    pub fn sha256(&self) -> Option<Digest> {
        Some(self.0.manifest.as_ref()?.1)
    }

    /// Its package's manifest; `None` for a built-in game.
    pub fn manifest(&self) -> Option<&Manifest> {
        Some(&self.0.manifest.as_ref()?.0)
    }

    /// Its package's files, unless it is built in or [only described](Description::of_manifest).
    pub fn package(&self) -> Option<&Package> {
        self.0.package.as_ref()
    }

    /// Where `bots` bots, from 1 to the number of seats, sit in a single game.
    pub fn deal(&self, bots: usize) -> Lineup {
        self.rules().deal(bots)
    }

    /// The games of a match among `bots` bots; none if that is 0 or more than the seats.
    pub fn lineups(&self, bots: usize) -> Vec<Lineup> {
        let fits = (1..=self.seats().len()).contains(&bots);
        if fits { self.rules().lineups(bots) } else { Vec::new() }
    }

    pub(crate) fn seat_among<'a>(
        &self,
        seats: &'a [SeatOutcome],
        index: usize,
    ) -> Option<&'a SeatOutcome> {
        let name = self.seats().get(index)?;
        seats.iter().find(|seat| seat.seat == *name)
    }

    pub(crate) fn by_bot(&self, seats: &[SeatOutcome], lineup: &Lineup) -> Vec<BotResult> {
        let seats_of = |bot| {
            let own = (0..lineup.len()).filter(|&seat| lineup[seat] == Some(bot));
            let own: Vec<_> = own.filter_map(|seat| self.seat_among(seats, seat)).collect();
            (!own.is_empty()).then_some(own)
        };
        self.rules().rank(&(0..lineup.len()).map_while(seats_of).collect::<Vec<_>>())
    }
}

impl PartialEq for Description {
    fn eq(&self, other: &Description) -> bool {
        (self.name(), self.sha256(), self.0.rules_version)
            == (other.name(), other.sha256(), other.0.rules_version)
    }
}

impl Eq for Description {}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Description {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.sha256() {
            Some(sha256) => write!(f, "{self}@{sha256:.12}"),
            None => write!(f, "{self}"),
        }
    }
}

impl Serialize for Description {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
