//! A script's module: WebAssembly with no code, and one custom section of [`fields`].

use std::collections::BTreeMap;

use crate::section::{self, HEADER, text};
use crate::{File, Mentions, Runtime, ScriptLanguage, fields};

const SECTION: &str = "stallmanite.script";

/// A bot's files, and the runtime that plays them.
#[derive(Clone, Debug)]
pub struct Script {
    language: ScriptLanguage,
    runtime: &'static Runtime,
    main: String,
    files: Vec<File>,
}

/// Why a module that says it is a script cannot be played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UnreadableScript {
    /// It is cut off, or contradicts its format.
    Damaged,
    /// It names a runtime that this release does not have.
    UnknownRuntime {
        /// The language that it names.
        language: String,
    },
}

impl Script {
    /// A script that starts in `main`, which has `play`. It keeps every file, data too.
    pub fn new(
        language: ScriptLanguage,
        main: &str,
        files: impl IntoIterator<Item = File>,
    ) -> Script {
        let mut files = BTreeMap::from_iter(files);
        files.entry(main.to_owned()).or_default();
        let (runtime, files) = (language.runtime(), Vec::from_iter(files));
        Script { language, runtime, main: main.to_owned(), files }
    }

    /// The same script for its language's runtime of this number, packed as that runtime's release
    /// packed it.
    pub fn on_runtime(&self, number: u32) -> Option<Script> {
        let runtime = Runtime::all_of(*self.language).find(|it| it.number == number)?;
        let mut script = Script { runtime, ..self.clone() };
        if !runtime.has_files() {
            script.files = self.imported(&[]).into_iter().cloned().collect();
        }
        Some(script)
    }

    /// What the same files came to in earlier releases, whose replays name those modules.
    pub fn as_released(&self) -> Vec<Script> {
        (1..self.runtime.number).filter_map(|number| self.on_runtime(number)).collect()
    }

    /// The main file, and the source files that its import statements may reach, in order of path.
    fn imported<'a>(&'a self, library: &'a [File]) -> Vec<&'a File> {
        let (mut found, mut others): (Vec<_>, Vec<_>) =
            self.files.iter().chain(library).partition(|(path, _)| *path == self.main);
        others.retain(|(path, _)| ScriptLanguage::of_file(path) == Some(self.language));
        let mut mentions = Mentions::default();
        found.iter().for_each(|(_, source)| mentions.add(source));
        found.extend(mentions.follow(&mut others));
        found.sort();
        found
    }

    /// The script in a module, if it holds one that this release can play.
    pub fn from_module(module: &[u8]) -> Option<Script> {
        Script::read(module).ok().flatten()
    }

    /// The script in a module, or `None` if the bytes do not claim to be one.
    pub fn read(module: &[u8]) -> Result<Option<Script>, UnreadableScript> {
        use UnreadableScript::Damaged;

        let section = module.strip_prefix(HEADER).unwrap_or_default();
        let Some(list) = section::after_name(section, SECTION) else { return Ok(None) };
        let is_whole = section::length(section) == Some(section.len());
        let fields = fields::split(list).filter(|_| is_whole).ok_or(Damaged)?;
        let [language, sha256, main, files @ ..] = &fields[..] else { return Err(Damaged) };
        let (name, main) = (text(language).ok_or(Damaged)?, text(main).ok_or(Damaged)?);
        let unknown = || UnreadableScript::UnknownRuntime { language: name.clone() };
        let runtime = Runtime::named(&name, &text(sha256).ok_or(Damaged)?).ok_or_else(unknown)?;
        let language = ScriptLanguage::named(&name).ok_or_else(unknown)?;
        let files = section::read_files(files);
        let files = files.filter(|all| all.iter().any(|(path, _)| *path == main)).ok_or(Damaged)?;
        Ok(Some(Script { language, runtime, main, files }))
    }

    /// The module, which is the bot: it is uploaded, hashed and published like any other.
    pub fn to_module(&self) -> Vec<u8> {
        let head = [self.language.name(), self.runtime.sha256, &self.main].map(str::as_bytes);
        let list = [fields::join(head), section::join_files(&self.files)].concat();
        [HEADER, &section::write(SECTION, &list)].concat()
    }

    /// What its runtime compiles before it starts, as [`fields`]: the main file's path, then each
    /// path and content. A runtime that has files compiles any other when it is imported.
    pub fn sources(&self, library: &[File]) -> Vec<u8> {
        let files = match self.runtime.has_files() {
            true => section::join_files(self.imported(library)),
            false => section::join_files(&self.files),
        };
        [fields::join([self.main.as_bytes()]), files].concat()
    }

    /// Its language.
    pub fn language(&self) -> ScriptLanguage {
        self.language
    }

    /// The runtime that it was built for.
    pub fn runtime(&self) -> &'static Runtime {
        self.runtime
    }

    /// The path of the file that has `play`.
    pub fn main(&self) -> &str {
        &self.main
    }

    /// Its files, as their author saved them.
    pub fn files(&self) -> &[File] {
        &self.files
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn script(files: &[(&str, &str)]) -> Script {
        let files = files.iter().map(|&(path, text)| (path.into(), text.into()));
        Script::new(ScriptLanguage::named("python").unwrap(), "bot.py", files)
    }

    #[test]
    fn every_file_is_kept_and_the_first_runtime_gets_only_those_that_may_be_imported() {
        let own = [("a/__init__.py", "from . import b"), ("a/b.py", ""), ("bot.py", "import a")];
        let others = [("a.txt", ""), ("a.pyi", ""), ("test_bot.py", "import bot, c"), ("c.py", "")];
        let (tidy, untidy) = (script(&own), script(&[&others[..], &own].concat()));
        assert_eq!(Script::from_module(&untidy.to_module()).unwrap().files().len(), 7);
        assert_eq!(untidy.on_runtime(1).unwrap().files(), tidy.files());
    }

    #[test]
    fn a_runtime_of_a_later_release_is_told_from_damage() {
        let mut module = script(&[]).to_module();
        assert_eq!(
            Script::read(&module[..module.len() - 1]).unwrap_err(),
            UnreadableScript::Damaged
        );
        module[60] = b'x';
        let unknown = UnreadableScript::UnknownRuntime { language: "python".into() };
        assert_eq!(Script::read(&module).unwrap_err(), unknown);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Config::default() })]

        #[test]
        fn whatever_is_read_is_written_back_the_same(at: usize, byte: u8, cut in 0..3usize) {
            let mut module = script(&[("a.py", "x = 1"), ("bot.py", "import a")]).to_module();
            module.truncate(module.len() - cut);
            let at = at % module.len();
            module[at] = byte;
            if let Some(script) = Script::from_module(&module) {
                prop_assert_eq!(script.to_module(), module);
            }
        }
    }
}
