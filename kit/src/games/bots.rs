//! A package's house bots and starters.

use crate::Language;
use std::collections::BTreeMap;
use std::path::Path;

use stallmanite_cause::{Cause, cause};
use stallmanite_referee::package::{GameCheck, SampleBot};
use stallmanite_referee::{Diagnostic, GameFault, HostFault, Package, PlayError, Referee};

use crate::{BotFiles, Builder, BuilderError, archive};

/// A house bot, built.
#[derive(Clone, Debug)]
pub struct BuiltBot {
    /// What follows `house:`.
    pub name: String,
    /// One of [`BotFiles::languages`], or `wasm`.
    pub language: Language,
    /// Its main file, and its module.
    pub bot: SampleBot,
}

/// A file of `bots/` or `starters/` that is a bot, or a folder there.
pub(crate) struct Sample<'a> {
    package: &'a Package,
    pub name: String,
    /// From the package's folder.
    path: String,
    code: Result<Code, Cause>,
}

enum Code {
    Module(Vec<u8>),
    Source(BotFiles),
}

impl<'a> Sample<'a> {
    pub fn all(package: &'a Package, folder: &str) -> Vec<Sample<'a>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (path, bytes) in package.files_in(folder) {
            let (top, inside) = path.split_once('/').unwrap_or((path, ""));
            groups.entry(top).or_default().push((inside.to_owned(), bytes.to_vec()));
        }
        let sample = |(top, mut files): (&str, Vec<archive::File>)| {
            let is_file = files[0].0.is_empty();
            let stem =
                Path::new(top).file_stem().and_then(|stem| stem.to_str()).filter(|_| is_file);
            let code = match is_file {
                true if top.ends_with(".wasm") => Ok(Code::Module(files.remove(0).1)),
                true if !BotFiles::is_meant_by(top, &files[0].1) => return None,
                true => BotFiles::read(top, &files[0].1).map(Code::Source),
                false => BotFiles::of(&format!("{top}.zip"), files).map(Code::Source),
            };
            let path = match &code {
                Ok(Code::Source(bot)) if !is_file => {
                    format!("{folder}{top}/{}", bot.main())
                }
                _ => format!("{folder}{top}"),
            };
            Some(Sample { package, name: stem.unwrap_or(top).to_owned(), path, code })
        };
        groups.into_iter().filter_map(sample).collect()
    }

    fn language(&self) -> Language {
        match &self.code {
            Ok(Code::Source(bot)) => bot.language(),
            _ => Language::Wasm,
        }
    }

    fn fault(&self, message: Cause) -> PlayError {
        GameFault::from(Diagnostic::new(&self.path, 0, message)).into()
    }

    /// Source that needs a compiler is built confined, as a contestant's is.
    pub fn build(&self, builder: &Builder) -> Result<SampleBot, PlayError> {
        let module = match self.code.as_ref().map_err(|problem| self.fault(problem.clone()))? {
            Code::Module(module) => module.clone(),
            Code::Source(bot) => {
                builder.build(bot, Some(self.package)).map_err(|error| self.explain(error))?.module
            }
        };
        Ok(SampleBot { file: self.path.clone(), module })
    }

    /// The modules that earlier releases made of it, if it is a script.
    pub fn earlier_scripts(&self) -> Vec<Vec<u8>> {
        match &self.code {
            Ok(Code::Source(bot)) => bot.earlier_scripts(),
            _ => Vec::new(),
        }
    }

    fn explain(&self, error: BuilderError) -> PlayError {
        match error {
            BuilderError::Refused(refused) => match refused.diagnostics.first() {
                Some(first) => {
                    let inside = Diagnostic { column: 0, ..first.clone() };
                    let is_shared = self.package.library().any(|(path, _)| path == first.file);
                    let place =
                        if is_shared { inside } else { SampleBot::place(&self.path, inside) };
                    GameFault::from(place).into()
                }
                None => self.fault(refused.cause),
            },
            BuilderError::Unavailable(advice) => self.fault(cause!(
                "sample-unbuilt",
                "it cannot be built here, so put its .wasm file in its place. {advice}",
                advice
            )),
            BuilderError::Host(error) => HostFault(error.to_string()).into(),
        }
    }
}

/// A package's own starter in the language of the file `like`.
pub(crate) fn starter_in(package: &Package, like: &str) -> Option<BotFiles> {
    let language = Language::of_file(like)?;
    Sample::all(package, "starters/").into_iter().find_map(|sample| match sample.code {
        Ok(Code::Source(bot)) if bot.language() == language => Some(bot),
        _ => None,
    })
}

/// Builds a package's house bots, in the order of their names.
pub fn house_bots(package: &Package, builder: &Builder) -> Vec<Result<BuiltBot, PlayError>> {
    let samples = Sample::all(package, "bots/");
    let build = |(index, sample): (usize, &Sample)| {
        crate::check_bot_name(&sample.name).map_err(|problem| {
            sample.fault(cause!("sample-name", "its name {problem}", problem))
        })?;
        if samples[..index]
            .iter()
            .any(|other| other.name.to_lowercase() == sample.name.to_lowercase())
        {
            let name = sample.name.as_str();
            return Err(sample.fault(cause!(
                "sample-twice",
                "two house bots are called {name}",
                name
            )));
        }
        Ok(BuiltBot {
            name: sample.name.clone(),
            language: sample.language(),
            bot: sample.build(builder)?,
        })
    };
    samples.iter().enumerate().map(build).collect()
}

/// What `game check` and an upload do: builds a package's bots and tries it with them. A starter in
/// a language that this machine cannot build is passed over. It blocks for seconds.
pub fn check(
    package: &Package,
    referee: &Referee,
    builder: &Builder,
) -> Result<(GameCheck, Vec<BuiltBot>), HostFault> {
    let mut faults = Vec::from_iter(missing_bots(package).map(GameFault::from));
    let house = sound(house_bots(package, builder), &mut faults)?;
    let can_build = |sample: &&Sample| match &sample.code {
        Ok(Code::Source(bot)) if !bot.language().is_script() => {
            builder.prepare(crate::Toolset::of(bot)).is_ok()
        }
        _ => true,
    };
    let starters = Sample::all(package, "starters/");
    let starters = starters.iter().filter(can_build).map(|sample| sample.build(builder));
    let mut bots: Vec<_> = house.iter().map(|built| built.bot.clone()).collect();
    bots.extend(sound(starters, &mut faults)?);
    let mut found = referee.check_game(package, &bots)?;
    found.faults.extend(faults);
    Ok((found, house))
}

/// What is wrong if the package names house bots that it does not have.
fn missing_bots(package: &Package) -> Option<Diagnostic> {
    if package.is_download() {
        let problem = cause!(
            "package-is-download",
            "this is the contestants' download, which lacks the secret house bots. Use the whole \
             package, or delete this file to go on without them"
        );
        return Some(Diagnostic::new("secret-bots.toml", 0, problem));
    }
    let (manifest, bots) = (package.manifest(), Sample::all(package, "bots/"));
    let unknown =
        manifest.public_bots.iter().find(|name| bots.iter().all(|bot| bot.name != **name))?;
    let problem = cause!(
        "public-bot-unknown",
        "public_bots names {name}, which is not in bots/",
        name = format!("{unknown:?}")
    );
    Some(manifest.fault_at("public_bots", problem))
}

fn sound<T>(
    built: impl IntoIterator<Item = Result<T, PlayError>>,
    faults: &mut Vec<GameFault>,
) -> Result<Vec<T>, HostFault> {
    let mut sound = Vec::new();
    for each in built {
        match each {
            Ok(bot) => sound.push(bot),
            Err(PlayError::Game(fault)) => faults.push(*fault),
            Err(PlayError::Host(fault)) => return Err(fault),
        }
    }
    Ok(sound)
}
