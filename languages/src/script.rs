//! A script's module: WebAssembly with no code, and one custom section of [`fields`].

use std::collections::BTreeMap;

use crate::{File, Mentions, Runtime, ScriptLanguage, fields};

/// WebAssembly's header, and the number of a custom section.
const HEADER: &[u8] = b"\0asm\x01\0\0\0\0";
/// The section's name, after its length.
const NAME: &[u8] = b"\x12stallmanite.script";
/// The section's size is always written at its longest, so the name is always in the same place.
const SIZE_BYTES: usize = 5;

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
    /// Keeps `main`, which has `play`, and the files of the language that it may import. Tests and
    /// old copies are thus neither compiled nor published.
    pub fn new(
        language: ScriptLanguage,
        main: &str,
        files: impl IntoIterator<Item = File>,
    ) -> Script {
        let mut waiting: BTreeMap<_, _> = files.into_iter().collect();
        let mut next = Some((main.to_owned(), waiting.remove(main).unwrap_or_default()));
        waiting.retain(|path, _| ScriptLanguage::of_file(path) == Some(language));
        let (mut files, mut mentions) = (Vec::new(), Mentions::default());
        while let Some(file) = next {
            mentions.add(&file.1);
            files.push(file);
            next = waiting.extract_if(.., |path, _| mentions.include(path)).next();
        }
        files.sort();
        let runtime = language.runtime();
        Script { language, runtime, main: main.to_owned(), files }
    }

    /// The same files for its language's oldest runtime, which no release changes.
    #[must_use]
    pub fn on_first_runtime(self) -> Script {
        Script { runtime: self.language.first_runtime(), ..self }
    }

    /// The script in a module, if it holds one that this release can play.
    pub fn from_module(module: &[u8]) -> Option<Script> {
        Script::read(module).ok().flatten()
    }

    /// The script in a module, or `None` if the bytes do not claim to be one.
    pub fn read(module: &[u8]) -> Result<Option<Script>, UnreadableScript> {
        let section = module.strip_prefix(HEADER).and_then(|rest| rest.get(SIZE_BYTES..));
        let Some(list) = section.and_then(|section| section.strip_prefix(NAME)) else {
            return Ok(None);
        };
        let whole = module[HEADER.len()..][..SIZE_BYTES] == size(NAME.len() + list.len());
        let fields = fields::split(list).filter(|_| whole).ok_or(UnreadableScript::Damaged)?;
        let [language, sha256, main, files @ ..] = &fields[..] else {
            return Err(UnreadableScript::Damaged);
        };
        let (name, main) = (text(language)?, text(main)?);
        let unknown = || UnreadableScript::UnknownRuntime { language: name.clone() };
        let runtime = Runtime::named(&name, &text(sha256)?).ok_or_else(unknown)?;
        let language = ScriptLanguage::named(&name).ok_or_else(unknown)?;
        let (pairs, []) = files.as_chunks() else { return Err(UnreadableScript::Damaged) };
        let files = pairs.iter().map(|[path, content]| Ok((text(path)?, content.to_vec())));
        let files: Vec<File> = files.collect::<Result<_, _>>()?;
        if files.is_sorted_by(|a, b| a.0 < b.0) && files.iter().any(|(path, _)| *path == main) {
            Ok(Some(Script { language, runtime, main, files }))
        } else {
            Err(UnreadableScript::Damaged)
        }
    }

    /// The module, which is the bot: it is uploaded, hashed and published like any other.
    pub fn to_module(&self) -> Vec<u8> {
        let head = [self.language.name(), self.runtime.sha256()].map(str::as_bytes);
        let list = [fields::join(head), self.sources()].concat();
        [HEADER, &size(NAME.len() + list.len()), NAME, &list].concat()
    }

    /// What a runtime compiles, as [`fields`]: the main file's path, then each path and content.
    pub fn sources(&self) -> Vec<u8> {
        let files = self.files.iter().flat_map(|(path, content)| [path.as_bytes(), content]);
        fields::join([self.main.as_bytes()].into_iter().chain(files))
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

/// A name, which a runtime may hold as a C string.
fn text(field: &[u8]) -> Result<String, UnreadableScript> {
    let text = str::from_utf8(field).ok().filter(|text| !text.contains('\0'));
    text.map(str::to_owned).ok_or(UnreadableScript::Damaged)
}

/// LEB128, padded.
fn size(bytes: usize) -> [u8; SIZE_BYTES] {
    std::array::from_fn(|i| (bytes >> (7 * i)) as u8 & 0x7f | u8::from(i + 1 < SIZE_BYTES) << 7)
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
    fn the_module_depends_only_on_the_files_that_the_bot_may_import() {
        let own = [("a/__init__.py", "from . import b"), ("a/b.py", ""), ("bot.py", "import a")];
        let others = [("a.txt", ""), ("a.pyi", ""), ("test_bot.py", "import bot, c"), ("c.py", "")];
        let (tidy, untidy) = (script(&own), script(&[&others[..], &own].concat()));
        assert_eq!(tidy.files().len(), 3);
        assert_eq!(tidy.to_module(), untidy.to_module());
        assert_eq!(Script::from_module(&untidy.to_module()).unwrap().files(), tidy.files());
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
