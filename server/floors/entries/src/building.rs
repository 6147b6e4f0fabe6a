//! From the file of a hand-in or a run to a checked bot.

use stallmanite_cause::{Cause, cause};
use stallmanite_ground::threads::blocking;
use stallmanite_kit::{BotFiles, BuilderError, Toolset};
use stallmanite_people::contests::ContestRow;
use stallmanite_referee::{Bot, CheckError, Language, Settings, not_a_module};
use stallmanite_scripts::mistaken_file;
use stallmanite_types::{Error, Findings, LeftOut, Result};

use crate::Entries;
use crate::uploads::Opened;

/// A contest's `languages`, in order and each once, if they leave some way to enter.
pub fn known_languages(asked: &[String], source_only: bool) -> Result<Vec<&'static str>> {
    let known: Vec<_> = Language::ALL.map(Language::name).into();
    let kept: Vec<_> =
        known.iter().copied().filter(|name| asked.iter().any(|it| it == name)).collect();
    if kept.is_empty() || asked.iter().any(|name| !known.contains(&name.as_str())) {
        let cause =
            cause!("languages", "must hold one or more of `{known}`", known = known.join("`, `"));
        return Err(Error::invalid("languages", cause));
    }
    if source_only && kept == [Language::Wasm.name()] {
        let cause = cause!(
            "languages-modules",
            "cannot be `wasm` alone in a contest that takes source only"
        );
        return Err(Error::invalid("languages", cause));
    }
    Ok(kept)
}

/// A file that a contest can play.
pub struct Playable {
    pub module: Vec<u8>,
    pub bot: Bot,
    pub language: Language,
    /// What the module was built from, unless it came ready.
    pub files: Option<BotFiles>,
    pub findings: Findings,
}

/// Why a contest cannot play a file.
pub struct Refusal {
    pub cause: Cause,
    pub findings: Box<Findings>,
    /// The tools for want of which this process cannot build it, though another might.
    pub lacking: Option<Toolset>,
}

impl From<Cause> for Refusal {
    fn from(cause: Cause) -> Self {
        Self { cause, findings: Box::default(), lacking: None }
    }
}

enum Failure {
    Refused(Cause),
    Lacking(Toolset, Language),
    Host(Error),
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self::Refused(cause)
    }
}

/// What an upload turns out to be.
enum Sent {
    Source(BotFiles),
    Module(Vec<u8>),
}

impl Sent {
    fn read(upload: Opened) -> Result<Self, Cause> {
        let file = match upload {
            Opened::File(file) => file,
            Opened::Draft(files) => {
                let main = files.first().map(|(path, _)| path.clone()).unwrap_or_default();
                return BotFiles::of(&main, files).map(Self::Source);
            }
        };
        if let Some(cause) = mistaken_file(&file.name, &file.bytes) {
            Err(cause)
        } else if BotFiles::is_meant_by(&file.name, &file.bytes) {
            BotFiles::read(&file.name, &file.bytes).map(Self::Source)
        } else {
            not_a_module(&file.bytes).map_or(Ok(Self::Module(file.bytes)), Err)
        }
    }
}

impl Entries {
    /// Builds the upload if it is source, and checks it. A fault of the host is [`Error::Internal`].
    pub async fn playable(
        &self,
        contest: &ContestRow,
        upload: Opened,
    ) -> Result<Result<Playable, Refusal>> {
        let settings = self.people.playable_settings(&contest.ruleset).await?;
        let (entries, contest) = (self.clone(), contest.clone());
        let check = move || {
            let mut findings = Findings::default();
            match entries.build_and_check(&contest, &settings, upload, &mut findings) {
                Ok(playable) => Ok(Ok(playable)),
                Err(Failure::Refused(cause)) => {
                    Ok(Err(Refusal { cause, findings: findings.into(), lacking: None }))
                }
                Err(Failure::Lacking(tools, language)) => {
                    Ok(Err(Refusal { lacking: Some(tools), ..no_compiler(language).into() }))
                }
                Err(Failure::Host(fault)) => Err(fault),
            }
        };
        blocking(check).await?
    }

    /// The process id of a worker to which a build should be passed on, instead of being refused.
    pub async fn better_placed(&self, built: &Result<Playable, Refusal>) -> Result<Option<i64>> {
        match built {
            Err(Refusal { lacking: Some(tools), .. }) => self.people.other_builder(*tools).await,
            _ => Ok(None),
        }
    }

    fn build_and_check(
        &self,
        contest: &ContestRow,
        settings: &Settings,
        upload: Opened,
        findings: &mut Findings,
    ) -> Result<Playable, Failure> {
        let (module, language, files) = match Sent::read(upload)? {
            Sent::Source(files) => {
                findings.left_out = files.left_out().iter().map(LeftOut::from).collect();
                allow(contest, files.language())?;
                files.check_data(settings.limits().data)?;
                (self.build(&files, settings, findings)?, files.language(), Some(files))
            }
            Sent::Module(_) if contest.source_only => {
                let cause = cause!(
                    "source-only",
                    "this contest takes source only: send your source file, or a zip of your bot's folder"
                );
                return Err(cause.into());
            }
            Sent::Module(module) => {
                let language = Language::of_module(&module);
                allow(contest, language)?;
                (module, language, None)
            }
        };
        let examined = self.people.referee.examine(&module, settings);
        findings.note_warnings(examined.warnings);
        match examined.verdict {
            Ok(bot) => Ok(Playable { module, bot, language, files, findings: findings.clone() }),
            Err(CheckError::Host(fault)) => Err(Failure::Host(Error::internal(fault))),
            Err(CheckError::Refused(refusal)) => {
                findings.note_errors(examined.diagnostics, &examined.output);
                Err(refusal.0.into())
            }
        }
    }

    fn build(
        &self,
        files: &BotFiles,
        settings: &Settings,
        findings: &mut Findings,
    ) -> Result<Vec<u8>, Failure> {
        if let Some(script) = files.to_script() {
            return Ok(script.to_module());
        }
        let builder = self.people.compilers.builder().map_err(Into::into);
        match builder.and_then(|builder| builder.build(files, settings.description().package())) {
            Ok(built) => {
                findings.note_warnings(built.warnings);
                Ok(built.module)
            }
            Err(BuilderError::Refused(refused)) => {
                findings.note_errors(refused.diagnostics, &refused.output);
                Err(refused.cause.into())
            }
            Err(BuilderError::Unavailable(_)) => {
                Err(Failure::Lacking(Toolset::of(files), files.language()))
            }
            Err(fault) => Err(Failure::Host(Error::internal(fault))),
        }
    }
}

fn no_compiler(language: Language) -> Cause {
    cause!(
        "no-compiler",
        "this server cannot build `{language}`: it has no compiler for it, or cannot confine one. \
         Tell the organiser, whose queue page says what to install",
        language = language.name()
    )
}

pub(crate) fn allow(contest: &ContestRow, language: Language) -> Result<(), Cause> {
    let language = language.name();
    match &contest.languages {
        Some(allowed) if !allowed.iter().any(|name| name == language) => Err(cause!(
            "language-barred",
            "this contest takes `{allowed}`, and this file is `{language}`",
            allowed = allowed.join("`, `"),
            language
        )),
        _ => Ok(()),
    }
}
