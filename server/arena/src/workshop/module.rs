//! From the file of a hand-in or a run to a checked bot.

use stallmanite_cause::{Cause, cause};
use stallmanite_kit::{BotFiles, BuilderError};
use stallmanite_languages::mistaken_file;
use stallmanite_referee::{Bot, CheckError, Script, ScriptLanguage, Settings, not_a_module};

use crate::arena::blocking;
use crate::contests::ContestRow;
use crate::{Arena, Diagnostic, Error, Findings, MAX_SOURCE_BYTES, NamedFile, Result};

/// The language of a ready module.
const WASM: &str = "wasm";
/// How much of what a compiler or a start-up printed is kept, in characters.
const LONGEST_OUTPUT: usize = 16_000;

/// A script's module says its language, and no other does.
pub(crate) fn module_language(module: &[u8]) -> &'static str {
    ScriptLanguage::of_module(module).map_or(WASM, |language| language.name())
}

/// A contest's `languages`, in order and each once, if they leave some way to enter.
pub(crate) fn known_languages(asked: &[String], source_only: bool) -> Result<Vec<&'static str>> {
    let known: Vec<_> = BotFiles::languages().chain([WASM]).collect();
    let kept: Vec<_> =
        known.iter().copied().filter(|name| asked.iter().any(|it| it == name)).collect();
    if kept.is_empty() || asked.iter().any(|name| !known.contains(&name.as_str())) {
        let cause =
            cause!("languages", "must hold one or more of `{known}`", known = known.join("`, `"));
        return Err(Error::invalid("languages", cause));
    }
    if source_only && kept == [WASM] {
        let cause = cause!(
            "languages-modules",
            "cannot be `wasm` alone in a contest that takes source only"
        );
        return Err(Error::invalid("languages", cause));
    }
    Ok(kept)
}

/// A file that a contest can play.
pub(crate) struct Playable {
    pub module: Vec<u8>,
    pub bot: Bot,
    pub language: &'static str,
    /// What the module was built from, unless it came ready.
    pub source: Option<(NamedFile, BotFiles)>,
}

/// Why a contest cannot play a file.
pub(crate) struct Refusal {
    pub cause: Cause,
    pub findings: Findings,
}

impl From<Cause> for Refusal {
    fn from(cause: Cause) -> Self {
        Self { cause, findings: Findings::default() }
    }
}

impl Refusal {
    fn new(cause: Cause, diagnostics: Vec<Diagnostic>, output: &str) -> Self {
        let output = output.chars().take(LONGEST_OUTPUT).collect();
        Self { cause, findings: Findings { diagnostics, output } }
    }
}

impl Findings {
    pub(crate) fn write(&self) -> String {
        serde_json::to_string(self).expect("strings and numbers make JSON")
    }

    pub(crate) fn read(stored: Option<&str>) -> Self {
        stored.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
    }
}

impl Diagnostic {
    pub(crate) fn new(file: String, line: u32, column: u32, message: String) -> Self {
        Self { file, line: line.max(1), column: column.max(1), message }
    }
}

enum Failure {
    Refused(Refusal),
    Host(Error),
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self::Refused(cause.into())
    }
}

impl Arena {
    /// Builds the file if it is source, and checks it. A fault of the host is [`Error::Internal`].
    pub(crate) async fn playable(
        &self,
        contest: &ContestRow,
        file: NamedFile,
    ) -> Result<Result<Playable, Refusal>> {
        let (arena, contest, settings) =
            (self.clone(), contest.clone(), contest.ruleset.settings()?);
        match blocking(move || arena.build_and_check(&contest, &settings, file)).await? {
            Ok(playable) => Ok(Ok(playable)),
            Err(Failure::Refused(refusal)) => Ok(Err(refusal)),
            Err(Failure::Host(fault)) => Err(fault),
        }
    }

    fn build_and_check(
        &self,
        contest: &ContestRow,
        settings: &Settings,
        mut file: NamedFile,
    ) -> Result<Playable, Failure> {
        if let Some(cause) = mistaken_file(&file.name, &file.bytes) {
            return Err(cause.into());
        }
        let (module, language, source) = if BotFiles::is_meant_by(&file.name, &file.bytes) {
            let project = BotFiles::read(&file.name, &file.bytes)?;
            allow(contest, project.language())?;
            if file.bytes.len() > MAX_SOURCE_BYTES {
                // Most of a zip so large is build output.
                file.bytes = project.to_zip();
            }
            (self.build(&project)?, project.language(), Some((file, project)))
        } else {
            if let Some(cause) = not_a_module(&file.bytes) {
                return Err(cause.into());
            }
            if contest.source_only {
                let cause = cause!(
                    "source-only",
                    "this contest takes source only: send your source file, or a zip of your bot's folder"
                );
                return Err(cause.into());
            }
            let language = module_language(&file.bytes);
            allow(contest, language)?;
            (file.bytes, language, None)
        };
        let examined = self.0.referee.examine(&module, settings);
        match examined.verdict {
            Ok(bot) => Ok(Playable { module, bot, language, source }),
            Err(CheckError::Host(fault)) => Err(Failure::Host(Error::internal(fault))),
            Err(CheckError::Refused(refusal)) => {
                let found = examined.diagnostics.into_iter();
                let found = found
                    .map(|it| Diagnostic::new(it.file, it.line, it.column, it.message.to_string()));
                Err(Failure::Refused(Refusal::new(refusal.0, found.collect(), &examined.output)))
            }
        }
    }

    fn build(&self, project: &BotFiles) -> Result<Vec<u8>, Failure> {
        if let Some(language) = ScriptLanguage::named(project.language()) {
            return Ok(Script::new(language, project.main(), project.files().to_vec()).to_module());
        }
        let builder = self.0.compilers.builder().map_err(Into::into);
        builder.and_then(|builder| builder.build(project, None)).map(|built| built.module).map_err(|error| match error {
            BuilderError::Refused(refused) => {
                let found = refused.diagnostics.into_iter();
                let found = found.map(|it| Diagnostic::new(it.file, it.line, it.column, it.message));
                Failure::Refused(Refusal::new(refused.cause, found.collect(), &refused.output))
            }
            BuilderError::Unavailable(_) => Failure::from(cause!(
                "no-compiler",
                "this server cannot build `{language}`: it has no compiler for it, or cannot confine one. \
                 Tell the organiser, whose queue page says what to install",
                language = project.language()
            )),
            fault => Failure::Host(Error::internal(fault)),
        })
    }
}

pub(super) fn allow(contest: &ContestRow, language: &str) -> Result<(), Cause> {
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
