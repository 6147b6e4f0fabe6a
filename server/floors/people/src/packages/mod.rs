//! Organisers' own games: uploading them, who may have them, and loading them to be played.

mod loading;
mod store;

use std::collections::BTreeMap;

use sqlx::PgConnection;
use stallmanite_cause::{Cause, cause};
use stallmanite_kit::games;
use stallmanite_referee::{Description, Digest, GameFault, Package, Registry};
use stallmanite_types::{
    Error, Findings, GamePackage, NamedFile, PackageRefusal, Page, Paging, Result,
};

use crate::People;
use crate::caller::Caller;
pub(crate) use loading::Loaded;
pub(crate) use store::describe;
pub use store::{HouseBot, find, house_bots, renew_examples};

/// The most bytes in a package's upload, which may hold more than the package does.
pub const MAX_PACKAGE_UPLOAD: usize = 2 * Package::MAX_BYTES;

#[derive(sqlx::FromRow)]
struct Row {
    name: String,
    version: i32,
    sha256: [u8; 32],
    manifest: String,
    uploaded_at: chrono::DateTime<chrono::Utc>,
    contests: Vec<String>,
}

/// The versions that the caller `$1` may have: all for an admin (`$2`), and for others those with
/// which a contest that they see has played, or will.
macro_rules! select_visible {
    ($rest:literal) => {
        concat!(
            "SELECT name, version, sha256, manifest, uploaded_at, ARRAY(
                 SELECT slug FROM contests c JOIN rulesets r ON r.id = c.ruleset_id
                 WHERE r.package = p.sha256 AND sees(c, $1) ORDER BY c.id DESC) AS contests
             FROM game_packages p
             WHERE ($2 OR EXISTS (SELECT FROM contest_packages u JOIN contests c ON c.id = u.contest_id
                                  WHERE u.package = p.sha256 AND sees(c, $1))) ",
            $rest
        )
    };
}

/// A place in the list, written `NAME.VERSION`.
struct Place(String, i32);

impl std::str::FromStr for Place {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Place, Self::Err> {
        let (name, version) = text.split_once('.').unwrap_or_default();
        Ok(Place(name.to_owned(), version.parse::<u16>()?.into()))
    }
}

impl Row {
    fn show(self) -> Result<GamePackage> {
        let Row { name, version, sha256, manifest, uploaded_at, contests } = self;
        let game = describe(&manifest, sha256)?;
        let title = game.manifest().map_or(&*name, |it| it.title("en")).to_owned();
        let sha256 = Digest(sha256).to_string();
        Ok(GamePackage {
            name,
            version,
            sha256,
            title,
            uploaded_at,
            contests,
            warnings: Vec::new(),
            game,
        })
    }
}

/// One version, for a caller who is known to have the right to it.
pub(crate) async fn show(
    db: &mut PgConnection,
    caller: &Caller,
    sha256: [u8; 32],
) -> Result<GamePackage> {
    let query = sqlx::query_as(select_visible!("AND sha256 = $3"));
    let row: Row = query.bind(caller.id()).bind(true).bind(sha256).fetch_one(db).await?;
    row.show()
}

fn refusal(faults: &[GameFault]) -> PackageRefusal {
    let places = Cause::lines(faults.iter().map(|fault| fault.place.cause()));
    let diagnostics = faults.iter().map(|fault| fault.place.clone()).collect();
    let apart = |fault: &GameFault| [Cause::default(), fault.cause_in_short()];
    let report = Cause::lines(faults.iter().flat_map(apart).skip(1));
    let output = report.to_string();
    PackageRefusal {
        cause: cause!(
            "package-refused",
            "the game did not pass its checks: {faults}",
            faults = places
        ),
        findings: Findings { diagnostics, output, ..Findings::default() },
        report,
    }
}

impl People {
    /// Checks a zip as `game check` does, and keeps it as the newest version of its game. The same
    /// files again give the version that they already are. For admins.
    pub async fn upload_package(
        &self,
        caller: &Caller,
        zip: Vec<u8>,
    ) -> Result<Result<GamePackage, PackageRefusal>> {
        caller.require_admin()?;
        let (people, caller) = (self.clone(), caller.clone());
        // The check takes seconds, and closing the tab meanwhile must not lose the game.
        let upload = tokio::spawn(async move { people.check_and_store(&caller, zip).await });
        upload.await.map_err(Error::internal)?
    }

    async fn check_and_store(
        &self,
        caller: &Caller,
        zip: Vec<u8>,
    ) -> Result<Result<GamePackage, PackageRefusal>> {
        let _one_at_a_time = self.packages.checking.lock().await;
        let package =
            match stallmanite_ground::threads::blocking(move || games::read_zip(&zip)).await? {
                Ok(package) => package,
                Err(problem) => return Ok(Err(refusal(&[problem.into()]))),
            };
        let (Digest(sha256), mut warnings) = (package.sha256(), Vec::new());
        if !store::has(&mut *self.db.connection().await?, sha256).await? {
            let (people, checked) = (self.clone(), package.clone());
            let check = move || {
                let builder = people.compilers.builder().map_err(Error::internal)?;
                games::check(&checked, &people.referee, builder).map_err(Error::internal)
            };
            let (found, house_bots) = stallmanite_ground::threads::blocking(check).await??;
            if !found.faults.is_empty() {
                return Ok(Err(refusal(&found.faults)));
            }
            warnings = found.warnings;
            let mut tx = self.db.begin().await?;
            store::add(&mut tx, &package, house_bots).await?;
            tx.commit().await?;
            tracing::info!(game = package.manifest().name, by = caller.login(), "package uploaded");
        }
        let stored = show(&mut *self.db.connection().await?, caller, sha256).await?;
        Ok(Ok(GamePackage { warnings, ..stored }))
    }

    /// By name, and the newest version first. Admins see all, and others the versions of the
    /// contests that they may see.
    pub async fn game_packages(
        &self,
        caller: &Caller,
        paging: &Paging,
    ) -> Result<Page<GamePackage>> {
        let after: Option<Place> = paging.cursor()?;
        let (name, version) = after.map(|Place(name, version)| (name, version)).unzip();
        let rows: Vec<Row> = sqlx::query_as(select_visible!(
            "AND coalesce((name, -version) > ($3, -$4::integer), true) ORDER BY name, version DESC LIMIT $5"
        ))
        .bind(caller.id())
        .bind(caller.is_admin())
        .bind(name)
        .bind(version)
        .bind(paging.rows()?)
        .fetch_all(&mut *self.db.connection().await?)
        .await?;
        paging.page(rows, |row| format!("{}.{}", row.name, row.version))?.try_map(Row::show)
    }

    /// One version of a game, or the newest that the caller may have.
    pub async fn game_package(
        &self,
        caller: &Caller,
        name: &str,
        version: Option<i32>,
    ) -> Result<GamePackage> {
        let row: Option<Row> = sqlx::query_as(select_visible!(
            "AND name = $3 AND coalesce(version = $4, true) ORDER BY version DESC LIMIT 1"
        ))
        .bind(caller.id())
        .bind(caller.is_admin())
        .bind(stallmanite_ground::text::is_slug(name).then_some(name))
        .bind(version)
        .fetch_optional(&mut *self.db.connection().await?)
        .await?;
        row.ok_or(Error::NotFound("game"))?.show()
    }

    /// A built-in game, or with its files a [`Self::game_package`] or one of the examples.
    pub async fn game_named(
        &self,
        caller: &Caller,
        name: &str,
        version: Option<i32>,
    ) -> Result<Description> {
        if let Ok(game) = Registry::built_in().named(name) {
            return Ok(game.clone());
        }
        match (self.game_package(caller, name, version).await, games::example(name)) {
            (Err(Error::NotFound(_)), Some(example)) if version.is_none() => {
                self.load_files(example.clone()).await
            }
            (package, _) => self.with_files(package?.game).await,
        }
    }

    /// What a new contest can play, without its files: the built-in games, and then by name the
    /// examples and the newest version of each package. For admins.
    pub async fn offered_games(&self, caller: &Caller) -> Result<Vec<Description>> {
        caller.require_admin()?;
        let examples = games::examples().iter().map(|it| (it.manifest().clone(), it.sha256()));
        let examples =
            examples.map(|(manifest, sha256)| Description::of_manifest(manifest, sha256));
        let mut by_name: BTreeMap<_, _> =
            examples.map(|game| (game.name().to_owned(), game)).collect();
        let newest: Vec<(String, String, [u8; 32])> = sqlx::query_as(
            "SELECT DISTINCT ON (name) name, manifest, sha256 FROM game_packages ORDER BY name, version DESC",
        )
        .fetch_all(&mut *self.db.connection().await?)
        .await?;
        for (name, manifest, sha256) in newest {
            by_name.insert(name, describe(&manifest, sha256)?);
        }
        Ok(Registry::built_in().games().iter().cloned().chain(by_name.into_values()).collect())
    }

    /// The zip of a [`Self::game_package`] or of an example, which `--game` takes. Only admins get
    /// its secret house bots.
    pub async fn package_zip(
        &self,
        caller: &Caller,
        name: &str,
        version: Option<i32>,
    ) -> Result<NamedFile> {
        let game = self.game_named(caller, name, version).await?;
        let package = game.package().ok_or(Error::NotFound("game"))?.clone();
        let zip = if caller.is_admin() { Package::to_zip } else { Package::to_public_zip };
        let bytes = stallmanite_ground::threads::blocking(move || zip(&package)).await?;
        Ok(NamedFile { name: format!("{game}.zip"), bytes })
    }
}
