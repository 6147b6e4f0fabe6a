//! A version's source: the upload as it came, and the bot's files as they were read from it.

mod archive;

use std::collections::HashSet;

use stallmanite_ground::connections::release_after;
use stallmanite_ground::threads::blocking;
use stallmanite_kit::BotFiles;
use stallmanite_referee::{Script, ScriptLanguage};
use stallmanite_scripts::File;
use stallmanite_types::{Error, NamedFile, Result};

use crate::Entries;
use crate::store::{self, Folder, Listed, Room, Sha256};
pub use archive::unpack;
pub(crate) use archive::{as_download, download_name};

pub fn is_script(language: &str) -> bool {
    ScriptLanguage::named(language).is_some()
}

pub(crate) fn script_languages() -> Vec<&'static str> {
    ScriptLanguage::all().map(|language| language.name()).collect()
}

/// The source of a version that is about to be added.
pub struct NewSource {
    pub name: String,
    /// The upload as it came, unless only its files are kept.
    pub upload: Option<Sha256>,
    /// What the server built the module from. What was only sent beside a ready module has none yet.
    pub files: Option<Folder>,
}

/// A version's source, without its bytes.
pub struct Source {
    /// False for what was only sent beside a ready module, and may be anything.
    pub built: bool,
    upload: Option<(String, Sha256)>,
    /// The language of `files`.
    pub language: String,
    /// The bot starts in the first. There are none if no bot can be found in the upload.
    pub files: Vec<Listed>,
}

#[derive(sqlx::FromRow)]
struct Row {
    contest_id: i64,
    sender_id: i64,
    sha256: Sha256,
    language: String,
    source_name: Option<String>,
    source: Option<Sha256>,
    source_built: bool,
    files: Option<Sha256>,
    files_language: Option<String>,
    files_read: bool,
}

impl Source {
    /// A script that came as a ready module has the source that the module holds, whatever was sent
    /// beside it.
    pub async fn of_version(entries: &Entries, version_id: i64) -> Result<Option<Self>> {
        let query = sqlx::query_as(
            "SELECT contest_id, coalesce(sender_id, owner_id) AS sender_id, sha256, language,
                    source_name, source, source_built, files, files_language, files_read
             FROM versions v JOIN bots b ON b.id = bot_id WHERE v.id = $1",
        );
        let mut row: Row =
            query.bind(version_id).fetch_one(&mut *entries.db.connection().await?).await?;
        let is_script = is_script(&row.language);
        let upload = row.source_name.take().zip(row.source);
        let upload = upload.filter(|_| row.source_built || !is_script);
        if !row.files_read && (is_script || upload.is_some()) {
            (row.files_language, row.files) =
                read_files(entries, version_id, &row, upload.clone()).await?;
        }
        let files = store::list(&mut *entries.db.connection().await?, row.files).await?;
        let exists = upload.is_some() || !files.is_empty();
        let (built, language) = (row.source_built || is_script, row.files_language);
        Ok(exists.then(|| Self { built, upload, language: language.unwrap_or_default(), files }))
    }

    /// As one file.
    pub async fn download(&self, entries: &Entries) -> Result<NamedFile> {
        let mut db = entries.db.connection().await?;
        if let Some((name, sha256)) = self.upload.clone() {
            let bytes = store::read(&mut db, sha256).await?;
            release_after(db, bytes.len());
            return Ok(NamedFile { name, bytes });
        }
        let files = store::read_files(&mut db, &self.files).await?;
        drop(db);
        blocking(move || as_download(files)).await?
    }

    /// All that a person may want to read, each under a path that is safe on any system.
    pub async fn unpacked(&self, entries: &Entries) -> Result<Vec<File>> {
        if self.upload.is_none() {
            let files =
                store::read_files(&mut *entries.db.connection().await?, &self.files).await?;
            return Ok(archive::with_safe_paths(files));
        }
        let (upload, built) = (self.download(entries).await?, self.built);
        // In a bot that was built, a zip is data.
        blocking(move || unpack(upload, !built)).await
    }
}

/// Finds the files of a version that came as a ready module or under an earlier release, and keeps
/// them for the next reader. Gives their language and their folder.
async fn read_files(
    entries: &Entries,
    version_id: i64,
    row: &Row,
    upload: Option<(String, Sha256)>,
) -> Result<(Option<String>, Option<Sha256>)> {
    // A script's module says which file it starts in.
    let (name, sha256) = upload.filter(|_| !is_script(&row.language)).unzip();
    let bytes =
        store::read(&mut *entries.db.connection().await?, sha256.unwrap_or(row.sha256)).await?;
    let found = blocking(move || {
        let typed = &HashSet::new();
        if let Some(name) = name {
            let bot = BotFiles::read(&name, &bytes).ok()?;
            Some((bot.language().to_string(), Folder::of_bot(bot.main(), bot.files(), typed)))
        } else {
            let script = Script::from_module(&bytes)?;
            let folder = Folder::of_bot(script.main(), script.files(), typed);
            Some((script.language().name().to_owned(), folder))
        }
    });
    let (language, folder) = found.await?.unzip();
    let folder = folder.unwrap_or_default();
    let mut tx = entries.db.begin().await?;
    let room = Room::granted(row.contest_id, row.sender_id);
    room.put(&mut tx, &Vec::from_iter(&folder.blobs)).await?;
    let files = store::put_list(&mut tx, &folder.list).await?;
    let query = sqlx::query(
        "UPDATE versions SET files = $2, files_language = $3, files_read = true WHERE id = $1",
    );
    let kept = query.bind(version_id).bind(files).bind(&language).execute(&mut *tx).await?;
    tx.commit().await?;
    if kept.rows_affected() == 0 { Err(Error::NotFound("source")) } else { Ok((language, files)) }
}
