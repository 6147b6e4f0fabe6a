//! Starters and earlier versions, as files for the editor.

use stallmanite_ground::text;
use stallmanite_ground::threads::blocking;
use stallmanite_kit::Language;
use stallmanite_kit::{BotFiles, Starter};
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_referee::Description;
use stallmanite_types::{DataFile, Error, NamedFile, Result, SourceFile, SourceFiles};

use crate::Entries;
use crate::building::allow;
use crate::store::{self, Blob, Folder, Listed, Room};

/// As in the starter's zip, which the editor puts a draft in.
const STARTER_NAME: &str = "my-bot";

/// Tells the files of a starter that only tools read.
fn scaffolding(game: &Description, language: Option<Language>) -> impl Fn(&str) -> bool + use<> {
    let starter = language.and_then(|it| Starter::named(game.abi(), it, STARTER_NAME).ok());
    move |path| {
        let has = |starter: &Starter| starter.files().iter().any(|(own, _)| own == path);
        path == "rules.md" || path == "ia_user.h" || starter.as_ref().is_some_and(has)
    }
}

/// A starter as the editor opens it, and the content of its data files.
fn starter(game: &Description, language: Language) -> Option<(SourceFiles, Vec<Blob>)> {
    let starter = Starter::for_game(game, game.name(), language, STARTER_NAME).ok()?;
    let bot = BotFiles::of(starter.code(), starter.files().to_vec()).ok()?;
    let is_scaffolding = scaffolding(game, Some(language));
    let is_own = |path: &str| path == bot.main() || !is_scaffolding(path);
    let sources = bot.sources().filter(|(path, _)| is_own(path));
    let mut files =
        Vec::from_iter(sources.filter_map(|(path, text)| SourceFile::read(path, text.as_bytes())));
    files.sort_by_key(|file| file.path != bot.main());
    let mut folder = Folder::default();
    for (path, bytes) in bot.data().filter(|(path, _)| is_own(path)) {
        folder.add(path.to_owned(), Blob::new(bytes.to_vec()), false);
    }
    let data = folder.list.into_iter().map(DataFile::from).collect();
    Some((SourceFiles { language: language.to_string(), files, data }, folder.blobs))
}

impl Entries {
    /// The starter in each of a contest's languages, without the files that only tools read.
    /// A caller who may write drafts can then name its data files.
    pub async fn starters(&self, caller: &Caller, slug: &str) -> Result<Vec<SourceFiles>> {
        let contest = Access::to(&mut *self.db.connection().await?, caller, slug).await?;
        let game = self.people.with_files(contest.ruleset.game()?).await?;
        let mut languages = Starter::languages(game.abi());
        languages.retain(|&language| allow(&contest, language).is_ok());
        let read =
            move || languages.iter().filter_map(|&language| starter(&game, language)).unzip();
        let (starters, data): (_, Vec<Vec<Blob>>) = blocking(read).await?;
        let data = Vec::from_iter(data.into_iter().flatten());
        if !data.is_empty() && contest.require_joined().is_ok() {
            self.keep_sent(&Room::granted(contest.id, caller.user()?.id), &data).await?;
        }
        Ok(starters)
    }

    /// A version's text files, and the list of its data. For those who may have [`Entries::source`].
    pub async fn source_files(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        version: i32,
    ) -> Result<SourceFiles> {
        let (source, game) = self.readable_source(caller, slug, name, version).await?;
        let is_scaffolding = scaffolding(&game, Language::named(&source.language));
        let own = source.files.into_iter().enumerate();
        let own = own.filter(|(at, file)| *at == 0 || !is_scaffolding(&file.path));
        let (texts, mut data): (Vec<Listed>, Vec<Listed>) =
            own.map(|(_, file)| file).partition(|file| file.is_text);
        let contents = store::read_files(&mut *self.db.connection().await?, &texts).await?;
        let mut files = Vec::new();
        for (listed, (path, bytes)) in texts.into_iter().zip(contents) {
            match SourceFile::read(&path, &bytes) {
                Some(file) => files.push(file),
                None => data.push(listed),
            }
        }
        if files.is_empty() {
            return Err(Error::NotFound("source"));
        }
        let data = data.into_iter().map(DataFile::from).collect();
        Ok(SourceFiles { language: source.language, files, data })
    }

    /// One of a version's files, by its digest. For those who may have [`Entries::source`].
    pub async fn version_file(
        &self,
        caller: &Caller,
        (slug, name, version): (&str, &str, i32),
        sha256: &str,
    ) -> Result<NamedFile> {
        let files = self.readable_source(caller, slug, name, version).await?.0.files;
        let file = files.into_iter().find(|it| hex::encode(it.sha256).eq_ignore_ascii_case(sha256));
        let file = file.ok_or(Error::NotFound("file"))?;
        let bytes = store::read(&mut *self.db.connection().await?, file.sha256).await?;
        Ok(NamedFile { name: text::file_name(&file.path), bytes })
    }
}
