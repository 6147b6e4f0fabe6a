use super::export::export;
use super::play::{Record, play};
use super::playback::{PlaybackError, first_difference, play_back};
use super::stepping::{Stepping, Steps};
use super::{
    BotResult, Ending, Frames, RuleSettings, SeatOutcome, Seats, SettingError, SettingsReader,
    State, Track,
};
use crate::PlayError;
use crate::package::PackageRules;
use crate::sandbox::Seating;

/// For each of a game's seats, the index at the table of the bot that sits there.
pub type Lineup = Vec<Option<usize>>;

/// All that decides a game besides its actions.
pub struct Opening<'a> {
    pub settings: &'a RuleSettings,
    pub seed: u64,
    pub occupied: Seats,
    /// For rules that run on fuel themselves.
    pub metering: u32,
}

/// What a game does outside a turn.
pub trait Rules: Send + Sync {
    fn read_settings(&self, reader: &mut SettingsReader) -> Result<RuleSettings, SettingError>;

    /// A view of some first turn, for trying a bot's start-up.
    fn opening_view(&self, settings: &RuleSettings) -> Vec<u8>;

    /// The most turns that a game can have, leaving out a tie-break.
    fn most_turns(&self, settings: &RuleSettings) -> u32;

    fn start(&self, opening: &Opening) -> Result<Box<dyn Running + '_>, PlayError>;

    /// For what only a package's games can do.
    fn as_package(&self) -> Option<&PackageRules> {
        None
    }

    /// Where so many bots sit in a single game.
    fn deal(&self, bots: usize) -> Lineup;

    /// The games of a fair match.
    fn lineups(&self, bots: usize) -> Vec<Lineup>;

    /// Ranks the bots, given the seats that each had.
    fn rank(&self, bots: &[Vec<&SeatOutcome>]) -> Vec<BotResult>;
}

/// Any game's [`State`]. The loops are compiled for each, since a cheap turn takes nanoseconds.
pub trait Running {
    fn play(
        self: Box<Self>,
        seating: &Seating,
        recorded: Option<&[Track]>,
    ) -> Result<Record, PlayError>;

    fn by_steps<'a>(
        self: Box<Self>,
        seating: Seating<'a>,
        recorded: &'a [Track],
    ) -> Box<dyn Stepping + 'a>
    where
        Self: 'a;

    fn play_back(
        self: Box<Self>,
        seats: &[String],
        tracks: &[Track],
        frames: Option<&mut Frames>,
    ) -> Result<Ending, PlaybackError>;

    fn first_difference(
        self: Box<Self>,
        seats: &[String],
        recorded: &[Track],
        again: &[Track],
    ) -> Result<Option<String>, PlaybackError>;

    fn export(
        self: Box<Self>,
        seats: &[String],
        tracks: &[Track],
        write: &mut dyn FnMut(&str) -> bool,
    ) -> Result<(), PlaybackError>;
}

impl<S: State> Running for S {
    fn play(
        mut self: Box<Self>,
        seating: &Seating,
        recorded: Option<&[Track]>,
    ) -> Result<Record, PlayError> {
        play(&mut *self, seating, recorded)
    }

    fn by_steps<'a>(
        self: Box<Self>,
        seating: Seating<'a>,
        recorded: &'a [Track],
    ) -> Box<dyn Stepping + 'a>
    where
        Self: 'a,
    {
        Box::new(Steps::new(*self, seating, recorded))
    }

    fn play_back(
        self: Box<Self>,
        seats: &[String],
        tracks: &[Track],
        frames: Option<&mut Frames>,
    ) -> Result<Ending, PlaybackError> {
        play_back(*self, seats, tracks, frames)
    }

    fn first_difference(
        self: Box<Self>,
        seats: &[String],
        recorded: &[Track],
        again: &[Track],
    ) -> Result<Option<String>, PlaybackError> {
        first_difference(*self, seats, recorded, again)
    }

    fn export(
        self: Box<Self>,
        seats: &[String],
        tracks: &[Track],
        write: &mut dyn FnMut(&str) -> bool,
    ) -> Result<(), PlaybackError> {
        export(*self, seats, tracks, write)
    }
}
