//! The order in which the stage tells a tournament.

use std::fmt;

use stallmanite_arena::{RoundProgress, Stage, TournamentView};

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
    pub fn new(public: &TournamentView, crowned: bool, to_reveal: Option<u32>) -> Self {
        // A league pairs all its rounds at once, and only the first that is open is announced.
        let pending = public.rounds().iter().find(|it| it.open > 0).map(|it| it.number);
        let told = |it: &&RoundProgress| it.decided + it.byes > 0 || pending == Some(it.number);
        let mut rounds = public.rounds().iter().filter(told).peekable();
        let has_results = public.rounds().iter().any(|it| it.decided > 0);

        let mut all = vec![Slide::Entrants];
        while let Some(&RoundProgress { number: round, stage, decided, .. }) = rounds.next() {
            all.push(Slide::Tables(round));
            all.extend((decided > 0 || pending != Some(round)).then_some(Slide::Results(round)));
            let ends_stage = rounds.peek().is_none_or(|next| next.stage != stage);
            match stage {
                _ if !ends_stage || !has_results => {}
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

    /// The last round that has results, or 0.
    pub fn last_results(&self) -> u32 {
        let results = |slide: &Slide| slide.round().filter(|&it| *slide == Slide::Results(it));
        self.all.iter().rev().find_map(results).unwrap_or(0)
    }

    /// Whether there are results that come after a slide.
    pub fn is_behind(&self, slide: Slide) -> bool {
        let mut later = self.all.iter().skip_while(|&&other| other != slide).skip(1);
        later.any(|other| matches!(other, Slide::Results(_)))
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
