//! A BOT on the command line: a module, a source, a bare login or `house:NAME`.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use stallmanite_kit::Language;
use stallmanite_kit::{BotFiles, Profile, Source, folders, house};
use stallmanite_referee::{
    Compiler, Description, Digest, Entrant, Limits, Referee, Registry, Replay, Script, Settings,
};
use stallmanite_scripts::split_files;

use crate::{compile, files, runtimes, terminal};

/// A referee that keeps compiled modules in the user's cache.
pub fn referee() -> anyhow::Result<Referee> {
    let cache = folders::cache().map(|cache| cache.join("compiled"));
    Ok(Referee::new(cache.as_deref(), Compiler::this_program()?, stallmanite_languages::runtime)?)
}

/// A BOT as it was typed. Nothing is looked up until it is used.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BotArg(PathBuf);

impl From<OsString> for BotArg {
    fn from(typed: OsString) -> BotArg {
        BotArg(typed.into())
    }
}

impl std::fmt::Display for BotArg {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.display().fmt(f)
    }
}

enum Origin<'a> {
    House(&'a str),
    Module(PathBuf),
    Source(Source),
}

impl BotArg {
    /// Whether it is `-`, which `play` takes for an empty seat.
    pub fn is_dash(&self) -> bool {
        self.0.as_os_str() == "-"
    }

    /// Whether it is `house:NAME`, whose meaning depends on the game.
    pub fn is_of_the_house(&self) -> bool {
        matches!(self.origin(), Ok(Some(Origin::House(_))))
    }

    /// Whether there is anything by that name.
    pub fn exists(&self) -> bool {
        !matches!(self.origin(), Ok(None))
    }

    /// The bot's name: the stem of its file.
    pub fn name(&self) -> String {
        let stem =
            |file: &Path| file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        match self.origin() {
            Ok(Some(Origin::House(name))) => name.to_owned(),
            Ok(Some(Origin::Source(source))) => source.name().to_owned(),
            Ok(Some(Origin::Module(file))) => stem(&file),
            Ok(None) | Err(_) => stem(&self.0),
        }
    }

    /// Its source, if it was given as one.
    pub fn source(&self) -> Option<Source> {
        match self.origin() {
            Ok(Some(Origin::Source(source))) => Some(source),
            _ => None,
        }
    }

    /// Its bytes, unchecked. A source is built first; `game` says whose house bots are meant.
    pub fn module_for(&self, game: &Description) -> anyhow::Result<Vec<u8>> {
        match self.origin()? {
            Some(Origin::House(name)) => {
                house::module_of(game, name)?.ok_or_else(|| no_house_bot(game, name))
            }
            Some(Origin::Source(source)) => {
                compile::compile(&source, Profile::Contest, game.package())
            }
            Some(Origin::Module(file)) => {
                remark_if_stale(&file);
                read(&file).with_context(|| file.display().to_string())
            }
            None => Err(self.missing(game)),
        }
    }

    /// Its bytes as the release that played a replay made them, or else as they are now.
    pub fn module_in(&self, replay: &Replay) -> anyhow::Result<Vec<u8>> {
        let game = replay.description();
        let module = self.module_for(game)?;
        let played = |module: &[u8]| replay.modules().contains(&Some(Digest::of(module)));
        if played(&module) {
            return Ok(module);
        }
        let mut earlier = match self.origin()? {
            Some(Origin::House(name)) => house::earlier_scripts(game, name),
            Some(Origin::Source(source)) => {
                source.files().map(|bot| bot.earlier_scripts()).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        earlier.push(split_files(&module).0.to_vec());
        Ok(earlier.into_iter().find(|module| played(module)).unwrap_or(module))
    }

    /// The bot, built if need be and put through the upload's checks.
    pub fn load(&self, referee: &Referee, settings: &Settings) -> anyhow::Result<Entrant> {
        self.check(&self.module_for(settings.description())?, referee, settings)
    }

    /// Like [`BotArg::module_for`], but a source is built for whole backtraces.
    pub(crate) fn module_for_debugging(&self, game: &Description) -> anyhow::Result<Vec<u8>> {
        match self.source() {
            Some(source) => compile::compile(&source, Profile::Debug, game.package()),
            None => self.module_for(game),
        }
    }

    pub(crate) fn check(
        &self,
        module: &[u8],
        referee: &Referee,
        settings: &Settings,
    ) -> anyhow::Result<Entrant> {
        // A Rust bot's module holds only the data that it includes.
        let files = self.source().and_then(|source| source.files().ok());
        if let Some(bot) = files
            .filter(|bot| module.len() > settings.limits().data || bot.language() != Language::Rust)
        {
            bot.check_data(settings.limits().data).map_err(|cause| anyhow!("{self}: {cause}"))?;
        }
        runtimes::prepare_for(module, referee)?;
        let examined = referee.examine(module, settings);
        files::warn_of(&self.name(), &examined.warnings);
        let bot = examined.verdict.map_err(|refusal| {
            if !examined.output.is_empty() {
                terminal::remark(format!("{self} printed:\n{}", examined.output.trim_end()));
            }
            if !examined.traceback.is_empty() {
                terminal::remark(&examined.traceback);
            }
            let refusal = refusal.to_string();
            // A script's refusal starts with its file, which may be just what was typed.
            let is_named =
                examined.diagnostics.iter().any(|place| self.0 == Path::new(&place.file));
            let refusal = if is_named { refusal } else { format!("{self}: {refusal}") };
            match game_of(module).filter(|game| game.name() != settings.description().name()) {
                Some(game) => anyhow!("{refusal}\nhint: add --game {game}"),
                None => anyhow!("{refusal}"),
            }
        })?;
        Ok(Entrant { name: self.name(), bot })
    }

    fn origin(&self) -> anyhow::Result<Option<Origin<'_>>> {
        let path = &self.0;
        if let Some(name) = path.to_str().and_then(|typed| typed.strip_prefix("house:")) {
            return Ok(Some(Origin::House(name)));
        }
        let login = self.with_ending(".wasm");
        if Source::is_meant_by(path) {
            // A bot's folder goes before the module of the same name, which may be out of date.
            match Source::find(path) {
                Ok(source) => return Ok(Some(Origin::Source(source))),
                Err(error) if !login.is_file() => return Err(error.into()),
                Err(_) => {}
            }
        }
        let is_wasm = path.extension().is_some_and(|extension| extension == "wasm");
        if login.is_file() && !(is_wasm && path.exists()) {
            return Ok(Some(Origin::Module(login)));
        }
        if path.exists() {
            return Ok(Some(Origin::Module(path.clone())));
        }
        let unbuilt = [".cpp", ".cc", ".py", ".js"].map(|ending| self.with_ending(ending));
        Ok(unbuilt.iter().find_map(|file| Source::find(file).ok()).map(Origin::Source))
    }

    fn with_ending(&self, ending: &str) -> PathBuf {
        let mut path = self.0.clone().into_os_string();
        path.push(ending);
        path.into()
    }

    fn missing(&self, game: &Description) -> anyhow::Error {
        let typed = self.to_string();
        if house::names_of(game).contains(&typed) {
            anyhow!("there is no file {typed}.wasm; the house bot is written house:{typed}")
        } else if self.0.extension().is_some_and(|extension| extension == "wasm") {
            anyhow!("there is no file {typed}")
        } else {
            anyhow!(
                "there is no bot {typed}: no file {typed}.wasm or {typed}.cpp, {typed}.py or {typed}.js, and no such folder"
            )
        }
    }
}

/// The built-in game whose import module it names, or whose part of the SDK a script imports. This is only a
/// guess: the referee's check decides.
pub fn game_of(module: &[u8]) -> Option<&'static Description> {
    let mut games = Registry::built_in().games().iter();
    if let Some(script) = Script::from_module(module) {
        let calls = |game: &&Description| -> usize {
            let sources = script.files().iter().filter(|(path, _)| BotFiles::is_source(path));
            let texts = sources.map(|(_, text)| String::from_utf8_lossy(text));
            let signs =
                [format!("{game}."), format!("stallmanite.{game}"), format!("import {game}")];
            texts
                .map(|text| signs.iter().map(|sign| text.matches(sign).count()).sum::<usize>())
                .sum()
        };
        return games.filter(|game| calls(game) > 0).max_by_key(calls);
    }
    games.find(|game| {
        let name = format!("stallmanite_{game}_v");
        module.windows(name.len()).any(|bytes| bytes == name.as_bytes())
    })
}

fn no_house_bot(game: &Description, name: &str) -> anyhow::Error {
    if game.package().is_some_and(|package| package.withholds(name)) {
        return anyhow!(
            "house:{name} is secret, and plays only on the server: challenge it on the contest's site"
        );
    }
    // Someone who names a package has not forgotten --game.
    let has_it = |other: &&Description| {
        game.package().is_none() && house::module(other.name(), name).is_some()
    };
    match (Registry::built_in().games().iter().find(has_it), house::names_of(game).join(", ")) {
        (Some(other), _) => anyhow!("house:{name} plays {other}: add --game {other}"),
        (None, names) if names.is_empty() => anyhow!("{game} has no house bots"),
        (None, names) => anyhow!("there is no house bot {name}; those of {game} are {names}"),
    }
}

/// Reads no more than any contest could take, which is enough to say what another kind of file is.
fn read(file: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file)?.take(Limits::MAX_MODULE as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > Limits::MAX_MODULE && bytes.starts_with(b"\0asm") {
        bail!("the module is too large: no contest takes over {} MiB", Limits::MAX_MODULE >> 20);
    }
    Ok(bytes)
}

/// Forgetting to build is the usual reason why an edit changes nothing.
fn remark_if_stale(module: &Path) {
    let modified = |file: &Path| file.metadata().and_then(|file| file.modified()).ok();
    let sources = ["cpp", "cc", "py", "js"].map(|extension| module.with_extension(extension));
    if let Some(source) = sources.iter().find(|source| modified(source) > modified(module)) {
        let (source, module) = (source.display(), module.display());
        terminal::remark(format!(
            "note: {source} is newer than {module}; name it to build it first"
        ));
    }
}
