//! The order in which the stage tells a tournament.

use std::collections::BTreeMap;
use std::fmt;

use stallmanite_arena::{Stage, Tournament};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slide {
    Entrants,
    /// Who meets whom in a round, with no result.
    Tables(u32),
    Results(u32),
    Groups,
    Standings,
    Podium,
}

impl Slide {
    pub fn round(self) -> Option<u32> {
        match self {
            Self::Tables(round) | Self::Results(round) => Some(round),
            _ => None,
        }
    }
}

/// As the query's `slide` names it.
impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Entrants => f.write_str("entrants"),
            Self::Tables(round) => write!(f, "tables-{round}"),
            Self::Results(round) => write!(f, "results-{round}"),
            Self::Groups => f.write_str("groups"),
            Self::Standings => f.write_str("standings"),
            Self::Podium => f.write_str("podium"),
        }
    }
}

pub struct Slides {
    pub all: Vec<Slide>,
    /// What the stage shows unless it is asked for another.
    pub latest: Slide,
}

impl Slides {
    /// `public` is what the room may know. `to_reveal` is a round whose tables the presenter may show.
    pub fn new(public: &Tournament, crowned: bool, to_reveal: Option<u32>) -> Self {
        // Each round's stage, and whether it has a result. A league pairs all its rounds at once.
        let mut rounds = BTreeMap::new();
        let pending = public.upcoming.first().map(|table| (table.round, (table.stage, false)));
        rounds.extend(public.byes.iter().map(|bye| (bye.round, (bye.stage, true))));
        rounds.extend(pending);
        rounds.extend(public.matches.iter().map(|table| (table.round, (table.stage, true))));

        let mut all = vec![Slide::Entrants];
        let mut rounds = rounds.into_iter().peekable();
        while let Some((round, (stage, decided))) = rounds.next() {
            all.push(Slide::Tables(round));
            all.extend(decided.then_some(Slide::Results(round)));
            let ends_stage = rounds.peek().is_none_or(|(_, (next, _))| *next != stage);
            match stage {
                _ if !ends_stage || public.matches.is_empty() => {}
                Stage::Group => all.push(Slide::Groups),
                Stage::League if !crowned => all.push(Slide::Standings),
                _ => {}
            }
        }
        let latest = if crowned { Slide::Podium } else { all[all.len() - 1] };
        if crowned {
            all.extend([Slide::Podium, Slide::Standings]);
        }
        all.extend(to_reveal.map(Slide::Tables));
        Self { all, latest }
    }

    /// A slide that is not there, such as a hidden round's, gives the latest.
    pub fn named(&self, name: &str) -> Slide {
        self.all.iter().copied().find(|slide| slide.to_string() == name).unwrap_or(self.latest)
    }

    pub fn beside(&self, slide: Slide, step: isize) -> Option<Slide> {
        let index = self.all.iter().position(|&other| other == slide)?;
        self.all.get(index.checked_add_signed(step)?).copied()
    }

    /// The rounds around a slide.
    pub fn rounds_near(&self, slide: Slide) -> Vec<u32> {
        const SHOWN: usize = 9;
        let opens = |slide: &Slide| slide.round().filter(|&round| *slide == Slide::Tables(round));
        let rounds: Vec<_> = self.all.iter().filter_map(opens).collect();
        let before = self.all.iter().take_while(|&&other| other != slide).filter_map(opens).count();
        let first = before.saturating_sub(SHOWN / 2).min(rounds.len().saturating_sub(SHOWN));
        rounds.into_iter().skip(first).take(SHOWN).collect()
    }
}
