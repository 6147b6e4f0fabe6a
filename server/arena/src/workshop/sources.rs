//! Starters and earlier versions, as files for the editor.

use stallmanite_kit::{BotFiles, Starter};
use stallmanite_referee::{Description, Script};

use super::module::allow;
use crate::access::Access;
use crate::arena::blocking;
use crate::{Arena, Caller, Error, Result, SourceFile, SourceFiles};

/// As in the starter's zip, which the editor puts a draft in.
const STARTER_NAME: &str = "my-bot";

fn editable(
    game: &Description,
    language: &str,
    main: &str,
    files: &[(String, Vec<u8>)],
) -> SourceFiles {
    let starter = Starter::named(game.abi(), language, STARTER_NAME).ok();
    let is_scaffolding = |path: &str| {
        let own = |starter: &Starter| starter.files().iter().any(|(own, _)| own == path);
        path != main
            && (path == "rules.md" || path == "ia_user.h" || starter.as_ref().is_some_and(own))
    };
    let text = |(path, bytes): &(String, Vec<u8>)| {
        let text = stallmanite_text::decode(bytes)?.replace("\r\n", "\n").replace('\r', "\n");
        Some(SourceFile::new(path, text))
    };
    let own = files.iter().filter(|(path, _)| !is_scaffolding(path));
    let mut files: Vec<_> = own.filter_map(text).collect();
    files.sort_by_key(|file| file.path != main);
    SourceFiles { language: language.to_owned(), files }
}

impl Arena {
    /// The starter in each of a contest's languages, without the files that only tools read.
    pub async fn starters(&self, caller: &Caller, slug: &str) -> Result<Vec<SourceFiles>> {
        let contest = Access::to(&mut *self.connection().await?, caller, slug).await?;
        let game = &self.with_files(contest.ruleset.game()?).await?;
        let files = |language| {
            allow(&contest, language).ok()?;
            let starter = Starter::for_game(game, game.name(), language, STARTER_NAME).ok()?;
            Some(editable(game, language, starter.code(), starter.files()))
        };
        Ok(Starter::language_names(game.abi()).into_iter().filter_map(files).collect())
    }

    /// A version's source as text files. For those who may have [`Arena::source`].
    pub async fn source_files(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        version: i32,
    ) -> Result<SourceFiles> {
        let game = self.contest(caller, slug).await?.game_description().clone();
        let source = self.source(caller, slug, name, version).await?;
        // A script's module says which file it starts in.
        let script = Script::from_module(&self.module(caller, slug, name, version).await?);
        let files = blocking(move || match script {
            Some(it) => Some(editable(&game, it.language().name(), it.main(), it.files())),
            None => BotFiles::read(&source.name, &source.bytes)
                .ok()
                .map(|it| editable(&game, it.language(), it.main(), it.files())),
        })
        .await?;
        files.filter(|source| !source.files.is_empty()).ok_or(Error::NotFound("source"))
    }
}
