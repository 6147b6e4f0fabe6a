//! Packages in the database.

use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::locks::Lock;
use stallmanite_ground::text;
use stallmanite_kit::Language;
use stallmanite_kit::games::{self, BuiltBot};
use stallmanite_kit::house;
use stallmanite_referee::package::Manifest;
use stallmanite_referee::{Description, Digest, Package, Registry};
use stallmanite_types::{Error, Result};

use crate::contests::Ruleset;

pub struct HouseBot {
    pub name: String,
    pub language: Language,
    pub module: Vec<u8>,
}

/// A stored package's facts.
pub(crate) fn describe(manifest: &str, sha256: [u8; 32]) -> Result<Description> {
    let manifest =
        Manifest::parse(manifest).map_err(|problem| Error::internal(problem.to_string()))?;
    Ok(Description::of_manifest(manifest, Digest(sha256)))
}

pub(super) async fn has(db: &mut PgConnection, sha256: [u8; 32]) -> Result<bool> {
    let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM game_packages WHERE sha256 = $1)");
    Ok(query.bind(sha256).fetch_one(db).await?)
}

/// Makes a package the next version of its game, unless it is one already.
pub(super) async fn add(
    db: &mut PgConnection,
    package: &Package,
    house_bots: Vec<BuiltBot>,
) -> Result<()> {
    let (manifest, Digest(sha256)) = (package.manifest(), package.sha256());
    Lock::Packages.wait(db, 0).await?;
    if has(db, sha256).await? {
        return Ok(());
    }
    sqlx::query(
        "INSERT INTO game_packages (sha256, name, version, manifest, zip)
         SELECT $1, $2, coalesce(max(version), 0) + 1, $3, $4 FROM game_packages WHERE name = $2",
    )
    .bind(sha256)
    .bind(&manifest.name)
    .bind(manifest.text())
    .bind(package.to_zip())
    .execute(&mut *db)
    .await?;
    for BuiltBot { name, language, bot, .. } in house_bots {
        let query = sqlx::query("INSERT INTO package_bots VALUES ($1, $2, $3, $4)");
        query
            .bind(sha256)
            .bind(name)
            .bind(language.name())
            .bind(bot.module)
            .execute(&mut *db)
            .await?;
    }
    Ok(())
}

/// The facts of the game that a contest asks for: a built-in one, or a version of a package, by
/// default its newest. An example is stored when it is first asked for.
pub async fn find(db: &mut PgConnection, name: &str, version: Option<u32>) -> Result<Description> {
    let name = name.to_lowercase();
    let no_version =
        || Error::invalid("game_version", cause!("no-game-version", "is no version of this game"));
    if let Ok(game) = Registry::built_in().named(&name) {
        return version.map_or(Ok(game.clone()), |_| Err(no_version()));
    }
    let query = sqlx::query_scalar("SELECT DISTINCT name FROM game_packages ORDER BY name");
    let stored: Vec<String> = query.fetch_all(&mut *db).await?;
    if !stored.contains(&name) {
        add_example(db, games::example(&name).ok_or_else(|| unknown(&name, stored))?).await?;
    }
    let query = sqlx::query_as(
        "SELECT manifest, sha256 FROM game_packages WHERE name = $1 AND coalesce(version = $2, true)
         ORDER BY version DESC LIMIT 1",
    );
    let found = query.bind(name).bind(version.map(i64::from)).fetch_optional(db).await?;
    let (manifest, sha256): (String, _) = found.ok_or_else(no_version)?;
    describe(&manifest, sha256)
}

async fn add_example(db: &mut PgConnection, example: &Package) -> Result<()> {
    let builder =
        stallmanite_kit::Builder::new(None, Default::default()).map_err(Error::internal)?;
    let house_bots = games::house_bots(example, &builder).into_iter().collect::<Result<_, _>>();
    add(db, example, house_bots.map_err(Error::internal)?).await
}

/// Stores this release's version of each example whose newest stored one is an earlier release's.
pub async fn renew_examples(db: &mut PgConnection) -> Result<()> {
    let query =
        "SELECT DISTINCT ON (name) name, sha256 FROM game_packages ORDER BY name, version DESC";
    let newest: Vec<(String, [u8; 32])> = sqlx::query_as(query).fetch_all(&mut *db).await?;
    for (name, sha256) in newest {
        if let Some(example) = games::example(&name)
            && games::earlier_examples().iter().any(|earlier| earlier.sha256() == Digest(sha256))
        {
            add_example(db, example).await?;
        }
    }
    Ok(())
}

fn unknown(name: &str, mut packages: Vec<String>) -> Error {
    packages.extend(games::examples().iter().map(|package| package.manifest().name.clone()));
    packages.sort();
    packages.dedup();
    let built_in = Registry::built_in().games().iter().map(Description::name);
    let games = built_in.chain(packages.iter().map(String::as_str)).collect::<Vec<_>>().join(", ");
    let name = text::quoted(name);
    Error::invalid(
        "game",
        cause!(
            "no-such-game",
            "there is no game called {name}; the games are {games}",
            name,
            games
        ),
    )
}

/// A game's house bots, by name.
pub async fn house_bots(db: &mut PgConnection, ruleset: &Ruleset) -> Result<Vec<HouseBot>> {
    let Some(package) = ruleset.package else {
        let built_in = |name: String| {
            let module = house::module(&ruleset.game, &name)?.into_owned();
            Some(HouseBot { name, language: Language::Rust, module })
        };
        return Ok(house::names(&ruleset.game).into_iter().filter_map(built_in).collect());
    };
    let query = sqlx::query_as(
        "SELECT name, language, module FROM package_bots WHERE package = $1 ORDER BY name",
    );
    let stored = |(name, language, module): (String, String, Vec<u8>)| HouseBot {
        name,
        language: Language::named(&language).unwrap_or(Language::Wasm),
        module,
    };
    Ok(query.bind(package).fetch_all(db).await?.into_iter().map(stored).collect())
}
