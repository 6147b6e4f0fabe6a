//! A GAME on the command line: a built-in game, a package's folder or zip, or a package's name.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::{PossibleValue, TypedValueParser};
use serde::Deserialize;
use serde_json::{Map, Value};
use stallmanite_kit::games::Reading;
use stallmanite_kit::{Profile, Source, folders, games};
use stallmanite_referee::{Crash, Description, Digest, Package, Registry, Settings};

use crate::remote::{self, Client};
use crate::{bot, compile, exit, runtimes, terminal};

/// A zip may hold much that is no part of its package.
const MOST_ZIP_BYTES: u64 = 256 << 20;

#[derive(clap::Args)]
pub struct GameChoice {
    /// The game: a built-in one, a package's folder or zip, or the name of a package on the server
    /// that you signed in to
    #[arg(long, value_name = "GAME", value_parser = GameParser, hide_possible_values = true)]
    #[arg(default_value = Registry::default_game().name())]
    pub game: GameArg,
}

#[derive(clap::Args)]
pub struct GameOptions {
    #[command(flatten)]
    choice: GameChoice,
    /// Change a contest setting, such as turn_ms=100 or local_size=7 (may be repeated)
    #[arg(long, value_name = "KEY=VALUE", value_parser = Settings::parse_assignment)]
    set: Vec<(String, Value)>,
}

impl GameOptions {
    pub fn settings(&self) -> Result<Settings> {
        self.choice.game.settings(&self.set.iter().cloned().collect())
    }

    pub fn as_typed(&self) -> (String, Map<String, Value>) {
        (self.choice.game.0.to_string_lossy().into(), self.set.iter().cloned().collect())
    }

    /// What `view` needs to be told, to find the game of a replay.
    pub fn for_replays(&self) -> String {
        let path = self.choice.game.path().map(terminal::quoted);
        path.map(|path| format!(" --game {path}")).unwrap_or_default()
    }
}

/// Compiles the runtime of a package's rules in front of the user, if that is due.
pub fn prepare(game: &Description) -> Result<()> {
    let Some(package) = game.package() else { return Ok(()) };
    Ok(runtimes::prepare_for(&package.rules_module(), &bot::referee()?)?)
}

/// A GAME as it was typed. Nothing is looked up until it is used.
#[derive(Clone, Debug)]
pub struct GameArg(PathBuf);

impl From<OsString> for GameArg {
    fn from(typed: OsString) -> GameArg {
        GameArg(typed.into())
    }
}

/// Takes anything, and offers the names that need no server to completions.
#[derive(Clone)]
struct GameParser;

impl TypedValueParser for GameParser {
    type Value = GameArg;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        typed: &OsStr,
    ) -> Result<GameArg, clap::Error> {
        Ok(typed.to_owned().into())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(known_names().map(PossibleValue::new)))
    }
}

fn known_names() -> impl Iterator<Item = &'static str> {
    let examples = std::iter::once_with(games::examples).flatten();
    let built_in = Registry::built_in().games().iter().map(Description::name);
    built_in.chain(examples.map(|package| package.manifest().name.as_str()))
}

impl GameArg {
    /// Its folder or zip, if it is one. A bot's folder may have its game's name.
    pub fn path(&self) -> Option<&Path> {
        let typed = self.0.to_string_lossy();
        let is_path = typed.contains(['/', '\\', '.']) || self.0.join("game.toml").is_file();
        (is_path && Registry::built_in().named(&typed).is_err()).then_some(&self.0)
    }

    pub fn find(&self) -> Result<Description> {
        match Registry::built_in().named(&self.0.to_string_lossy()) {
            Ok(game) => Ok(game.clone()),
            Err(_) => describe(&self.package()?),
        }
    }

    pub fn settings(&self, changes: &Map<String, Value>) -> Result<Settings> {
        let game = self.find()?;
        let settings = Settings::new(&game, changes).map_err(exit::usage)?;
        prepare(&game).map(|()| settings)
    }

    /// Its package, unless it is built in.
    pub fn package_if_any(&self) -> Result<Option<Package>> {
        let is_built_in = Registry::built_in().named(&self.0.to_string_lossy()).is_ok();
        (!is_built_in).then(|| self.package()).transpose()
    }

    /// Its package, with what else lay in its folder or zip.
    pub fn reading(&self) -> Result<Reading> {
        match self.path() {
            Some(path) => read(path),
            None => Ok(Reading { package: self.package()?, left_out: Vec::new() }),
        }
    }

    pub fn package(&self) -> Result<Package> {
        if let Some(path) = self.path() {
            return Ok(read(path)?.package);
        }
        let name = self.0.to_string_lossy().to_lowercase();
        if Registry::built_in().named(&name).is_ok() {
            return Err(exit::usage(format!("{name} is built in, and has no package")));
        }
        let found = fetch(&name, None).or_else(|| games::example(&name).cloned());
        found.ok_or_else(|| {
            exit::usage(format!(
                "there is no game called \"{name}\"; the games are {}, a package's folder or zip, \
                 and those of the server that you `stallmanite login` to",
                known_names().collect::<Vec<_>>().join(", ")
            ))
        })
    }
}

pub fn describe(package: &Package) -> Result<Description> {
    bot::referee()?.describe(package).map_err(|error| match error {
        stallmanite_referee::PlayError::Game(fault) => anyhow!("{fault}"),
        other => other.into(),
    })
}

/// A fault of a package's rules, for whoever can mend them.
pub fn explain(crash: &Crash) -> String {
    terminal::safe_lines(&format!(
        "The game's rules have a fault, which its organiser should mend. {crash}"
    ))
}

/// The version of a package that a replay names, if it is to be had.
pub fn version(name: &str, sha256: Digest) -> Option<Package> {
    let mut examples = games::examples().iter().chain(games::earlier_examples());
    let example = examples.find(|package| package.sha256() == sha256).cloned();
    example.or_else(|| cached(&sha256.to_string())).or_else(|| fetch(name, Some(sha256)))
}

fn read(path: &Path) -> Result<Reading> {
    let folder =
        if path.ends_with("game.toml") { path.with_file_name(".") } else { path.to_owned() };
    let package = if folder.is_dir() {
        build_rules(&folder)?;
        Reading::of_folder(&folder)
    } else {
        let mut zip = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(MOST_ZIP_BYTES).read_to_end(&mut zip));
        read.with_context(|| format!("cannot read the game {}", path.display()))?;
        Reading::of_zip(&zip)
    };
    package.map_err(|problem| anyhow!("{}: {problem}", path.display()))
}

/// Rules in Rust are built each time, so that `game.wasm` is never out of date.
fn build_rules(folder: &Path) -> Result<()> {
    let file = folder.join("game.wasm");
    if folder.join("Cargo.toml").is_file() && folder.join("game.toml").is_file() {
        let module = compile::compile(&Source::find(folder)?, Profile::Contest, None)?;
        if fs::read(&file).ok().as_ref() != Some(&module) {
            fs::write(&file, module).with_context(|| format!("cannot write {}", file.display()))?;
        }
    }
    Ok(())
}

/// From the server that the user signed in to, or if that does not answer, as it was last fetched.
fn fetch(name: &str, sha256: Option<Digest>) -> Option<Package> {
    let client = remote::signed_in(None).ok()?;
    download(&client, name, sha256).unwrap_or_else(|error| {
        let earlier = cached(name).filter(|_| sha256.is_none());
        let instead = if earlier.is_some() { ", so the last copy of it is used" } else { "" };
        terminal::remark(format!("note: {name} was not fetched{instead}: {error:#}"));
        earlier
    })
}

pub fn download(client: &Client, name: &str, sha256: Option<Digest>) -> Result<Option<Package>> {
    #[derive(Deserialize)]
    struct Listed {
        name: String,
        version: u32,
        sha256: Digest,
        contests: Vec<String>,
    }
    let listed: Vec<Listed> = client.list(&["game-packages"])?;
    let fits = |it: &&Listed| it.name == name && sha256.is_none_or(|wanted| wanted == it.sha256);
    let is_joined =
        |it: &Listed| it.contests.iter().any(|slug| Some(slug) == client.address.contest.as_ref());
    let Some(found) = listed.iter().filter(fits).max_by_key(|it| (is_joined(it), it.version))
    else {
        return Ok(None);
    };
    let package = match cached(&found.sha256.to_string()) {
        Some(package) => package,
        None => {
            let version = [("version", found.version)];
            let zip = client.download(&["game-packages", name, "download"], &version)?;
            games::read_zip(&zip).map_err(|problem| anyhow!("{problem}"))?
        }
    };
    ensure!(package.sha256() == found.sha256, "the server sent another package than it named");
    for key in
        [found.sha256.to_string()].into_iter().chain(sha256.is_none().then(|| name.to_owned()))
    {
        // A cache that cannot be written costs only another download.
        cache_file(&key).map(|file| folders::write_private(&file, &package.to_zip()));
    }
    Ok(Some(package))
}

/// `key` is a name or a SHA-256.
fn cache_file(key: &str) -> Option<PathBuf> {
    Some(folders::cache()?.join("games").join(format!("{key}.zip")))
}

fn cached(key: &str) -> Option<Package> {
    games::read_zip(&fs::read(cache_file(key)?).ok()?).ok()
}
