//! Fetching a package from PostgreSQL, for a process that must play it or read its files.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use stallmanite_ground::threads::blocking;
use stallmanite_kit::games;
use stallmanite_referee::{Description, Digest, Package, Registry, Replay, ReplayError, Settings};
use stallmanite_types::{Error, Result};

use crate::People;
use crate::access::Access;
use crate::caller::Caller;
use crate::contests::Ruleset;

/// Each may take tens of megabytes, once its rules are compiled.
const MOST_LOADED: usize = 16;

/// The packages that this process has used lately.
#[derive(Default)]
pub(crate) struct Loaded {
    latest_first: Mutex<VecDeque<Description>>,
    /// Held while an upload is checked.
    pub(super) checking: tokio::sync::Mutex<()>,
}

impl Loaded {
    fn games(&self) -> MutexGuard<'_, VecDeque<Description>> {
        self.latest_first.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get(&self, sha256: Digest) -> Option<Description> {
        let mut games = self.games();
        let at = games.iter().position(|game| game.sha256() == Some(sha256))?;
        games.make_contiguous()[..=at].rotate_right(1);
        games.front().cloned()
    }

    fn keep(&self, game: Description) -> Description {
        let mut games = self.games();
        games.truncate(MOST_LOADED - 1);
        games.push_front(game.clone());
        game
    }
}

impl People {
    pub async fn load_package(&self, sha256: Digest) -> Result<Description> {
        if let Some(game) = self.packages.get(sha256) {
            return Ok(game);
        }
        let query = sqlx::query_scalar("SELECT zip FROM game_packages WHERE sha256 = $1");
        let zip: Vec<u8> =
            query.bind(sha256.0).fetch_one(&mut *self.db.connection().await?).await?;
        let package =
            blocking(move || games::read_zip(&zip).ok().filter(|it| it.sha256() == sha256));
        let damaged = || Error::internal(format!("the stored package {sha256:.12} is damaged"));
        self.load_files(package.await?.ok_or_else(damaged)?).await
    }

    pub(super) async fn load_files(&self, package: Package) -> Result<Description> {
        if let Some(game) = self.packages.get(package.sha256()) {
            return Ok(game);
        }
        let referee = self.referee.clone();
        let game = blocking(move || referee.describe(&package)).await?.map_err(Error::internal)?;
        Ok(self.packages.keep(game))
    }

    /// The same game, with its package's files and rules.
    pub async fn with_files(&self, game: Description) -> Result<Description> {
        match game.sha256() {
            Some(sha256) => self.load_package(sha256).await,
            None => Ok(game),
        }
    }

    /// Settings with which a ruleset's games can be played.
    pub async fn playable_settings(&self, ruleset: &Ruleset) -> Result<Settings> {
        Settings::new(&self.with_files(ruleset.game()?).await?, &ruleset.settings)
            .map_err(Error::internal)
    }

    /// The game that a contest plays now, with its package's rules page, pictures, bots and starters.
    pub async fn contest_game(&self, caller: &Caller, slug: &str) -> Result<Description> {
        let contest = Access::to(&mut *self.db.connection().await?, caller, slug).await?;
        self.with_files(contest.ruleset.game()?).await
    }

    /// Reads a replay that this server made, with the version of the package that it names.
    pub async fn read_replay(&self, bytes: &[u8]) -> Result<Result<Replay, ReplayError>> {
        let games = Registry::built_in().with(self.packages.games().iter().cloned());
        Ok(match Replay::read(bytes, &games) {
            Err(ReplayError::NeedsPackage { sha256, .. }) => {
                Replay::read(bytes, &games.with([self.load_package(sha256).await?]))
            }
            read => read,
        })
    }
}
