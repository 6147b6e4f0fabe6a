//! What pages call a game and its parts: a package has its own words, and the others the catalogue's.

use stallmanite_arena::{Contest, Error, Paging};
use stallmanite_referee::Description;
use stallmanite_referee::package::Setting;

use crate::context::Context;

/// For a seat that only an earlier version of the contest's package had.
const GREY: &str = "#8a9099";

/// One of a package's own settings, as opposed to the sandbox's limits.
pub fn own_setting<'a>(game: &'a Description, key: &str) -> Option<&'a Setting> {
    game.manifest()?.settings.iter().find(|setting| setting.name == key)
}

/// `most_dice` as "Most dice".
pub fn in_words(name: &str) -> String {
    let mut letters = name.chars().map(|c| if c == '_' { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn seat_colour<'a>(game: &'a Description, seat: &str) -> &'a str {
    game.seats().iter().position(|name| name == seat).map_or(GREY, |at| &game.colours()[at])
}

/// The game that something was played by, which its contest may since have left for another version.
pub struct VersionPlayed {
    pub title: String,
    /// A package's.
    pub number: Option<i32>,
    /// The address of its rules.
    pub rules: String,
}

impl Context {
    /// `package` is the SHA-256 that a game or a tournament of the contest recorded, if any.
    pub async fn version_played(
        &self,
        contest: &Contest,
        package: Option<&str>,
    ) -> Result<VersionPlayed, Error> {
        let present = VersionPlayed {
            title: self.game_title(contest.game_description()),
            number: contest.package.as_ref().map(|it| it.version),
            rules: format!("/contests/{}/rules", contest.slug),
        };
        if package == contest.package.as_ref().map(|it| &*it.sha256) {
            return Ok(present);
        }
        let stored =
            self.arena.people.game_packages(&self.caller, &Paging::first(1000)).await?.items;
        Ok(match stored.iter().find(|it| Some(&*it.sha256) == package) {
            Some(earlier) => VersionPlayed {
                title: self.game_title(&earlier.game),
                number: Some(earlier.version),
                rules: format!("/rules/{}?version={}", earlier.name, earlier.version),
            },
            None => VersionPlayed { number: None, ..present },
        })
    }

    /// In the version that the query asks for.
    pub async fn game_named(&self, name: &str) -> Result<Description, Error> {
        self.arena.people.game_named(&self.caller, name, self.query.number("version")?).await
    }

    pub fn game_title(&self, game: &Description) -> String {
        let own = game.manifest().map(|it| it.title(self.language.tag()).to_owned());
        own.unwrap_or_else(|| self.name("game", game))
    }

    /// A sentence or two about it, or nothing.
    pub fn game_pitch(&self, game: &Description) -> String {
        let own = game.manifest().map(|it| it.description(self.language.tag()).to_owned());
        own.unwrap_or_else(|| self.name("pitch", game))
    }

    pub fn seat_name(&self, seat: &str) -> String {
        self.language.message(format!("seat-{seat}")).text().unwrap_or_else(|| in_words(seat))
    }

    pub fn setting_name(&self, game: &Description, key: &str) -> String {
        own_setting(game, key).map_or_else(|| self.name("setting", key), |_| in_words(key))
    }
}
