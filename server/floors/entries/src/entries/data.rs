//! A draft's data files: sent once, and named by their digests after that.
//!
//! Someone may name or read a digest only if they sent that file lately, or if their entry has it in a
//! draft, an earlier draft or a version. Any other is answered as if no one had it.

use std::collections::HashMap;

use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::threads::blocking;
use stallmanite_kit::{BotFiles, sift, sift_zip};
use stallmanite_people::caller::Caller;
use stallmanite_types::{DataFile, Error, LeftOut, NamedFile, Result, SentFiles, SourceFile};

use super::drafts::workplace;
use super::hold_entry;
use crate::Entries;
use crate::store::{self, Blob, Folder, Listed, Room, Sha256};
use crate::uploads::require_fit;

/// Someone's sent files are kept for a day, the latest first, up to so many bytes.
const MOST_SENT: i64 = 256 << 20;

fn parse(sha256: &str) -> Option<Sha256> {
    hex::decode(sha256).ok()?.try_into().ok()
}

/// The sizes of those that someone may name, which then stay until the transaction ends.
async fn own_among(
    db: &mut PgConnection,
    (contest_id, user_id): (i64, i64),
    digests: &[Sha256],
) -> Result<HashMap<Sha256, i32>> {
    let query = sqlx::query_as(
        "WITH entry AS (SELECT entry_id FROM authors WHERE (contest_id, user_id) = ($1, $2))
         SELECT sha256, size FROM blobs WHERE sha256 = ANY($3) AND sha256 IN (
             SELECT blob FROM sent_files WHERE (contest_id, user_id) = ($1, $2)
             UNION ALL
             SELECT blob FROM folder_files WHERE blob = ANY($3) AND folder IN (
                 SELECT data FROM drafts WHERE entry_id = (TABLE entry)
                 UNION ALL SELECT data FROM draft_history WHERE entry_id = (TABLE entry)
                 UNION ALL SELECT files FROM versions JOIN bots b ON b.id = bot_id
                           WHERE entry_id = (TABLE entry)))
         FOR KEY SHARE OF blobs",
    );
    let own = query.bind(contest_id).bind(user_id).bind(digests).fetch_all(db).await?;
    Ok(HashMap::from_iter(own))
}

fn check(texts: &[(&str, usize)], data: &[(&str, usize)]) -> Result<()> {
    BotFiles::check_files(texts.iter().chain(data).copied())
        .map_err(|it| Error::invalid("files", it))
}

/// Checks a draft's text and data together, and gives its data files with their true sizes.
pub(crate) async fn checked_data(
    tx: &mut PgConnection,
    (contest_id, user_id): (i64, i64),
    texts: &[(&str, usize)],
    data: &[DataFile],
) -> Result<Vec<Listed>> {
    if texts.is_empty() {
        return Err(Error::invalid("files", cause!("blank", "must not be blank")));
    }
    // The count and the names first, so that a refusal below quotes a sound path.
    let unsized_data = Vec::from_iter(data.iter().map(|file| (&*file.path, 0)));
    check(texts, &unsized_data)?;
    if data.is_empty() {
        return Ok(Vec::new());
    }
    let digests = Vec::from_iter(data.iter().filter_map(|file| parse(&file.sha256)));
    let sizes = own_among(tx, (contest_id, user_id), &digests).await?;
    let listed = |DataFile { path, sha256, .. }: &DataFile| {
        let known = parse(sha256).and_then(|sha256| Some((sha256, *sizes.get(&sha256)?)));
        let (sha256, size) = known.ok_or_else(|| {
            let cause = cause!(
                "data-unknown",
                "the server does not have your file `{path}`: send it again, or remove it",
                path = path.as_str()
            );
            Error::invalid("data", cause)
        })?;
        Ok(Listed { path: path.clone(), sha256, size, is_text: false })
    };
    let files: Vec<Listed> = data.iter().map(listed).collect::<Result<_>>()?;
    check(texts, &Vec::from_iter(files.iter().map(|file| (&*file.path, file.size as usize))))?;
    Ok(files)
}

/// A stored draft's data files.
pub(super) async fn data_in(
    db: &mut PgConnection,
    folder: Option<Sha256>,
) -> Result<Vec<DataFile>> {
    Ok(store::list(db, folder).await?.into_iter().map(DataFile::from).collect())
}

/// What a bot can use of some files: its sources as text, and its data ready to be stored.
fn sort_out(files: Vec<NamedFile>, unzip: bool) -> Result<(SentFiles, Vec<Blob>)> {
    require_fit("file", &files)?;
    let sifted = match (unzip, &files[..]) {
        (true, [zip]) => sift_zip(&zip.bytes),
        (true, _) => Err(cause!("unzip-one", "must be one zip")),
        (false, _) => sift(files.into_iter().map(|file| (file.name, file.bytes)).collect()),
    };
    let (kept, left_out) = sifted.map_err(|cause| Error::invalid("file", cause))?;
    let (mut texts, mut data) = (Vec::new(), Folder::default());
    for (path, bytes) in kept {
        match BotFiles::is_source(&path).then(|| SourceFile::read(&path, &bytes)).flatten() {
            Some(text) => texts.push(text),
            None => data.add(path, Blob::new(bytes), false),
        }
    }
    let sent = SentFiles {
        files: texts,
        data: data.list.into_iter().map(DataFile::from).collect(),
        left_out: left_out.iter().map(LeftOut::from).collect(),
    };
    Ok((sent, data.blobs))
}

impl Entries {
    /// Takes files for a draft, or with `unzip` a zip of them, and changes no draft. The data files
    /// among them can then be named by their digests.
    pub async fn send_files(
        &self,
        caller: &Caller,
        slug: &str,
        files: Vec<NamedFile>,
        unzip: bool,
    ) -> Result<SentFiles> {
        let contest = workplace(&mut *self.db.connection().await?, caller, slug).await?;
        let room = Room::of(self, &contest)?;
        if !contest.is_staff() {
            self.people.spend(&self.people.limits.sendings(room.user_id)).await?;
        }
        let (sent, blobs) = blocking(move || sort_out(files, unzip)).await??;
        self.keep_sent(&room, &blobs).await?;
        Ok(sent)
    }

    /// Stores data files, and lets the room's account name them for a day.
    pub(crate) async fn keep_sent(&self, room: &Room, blobs: &[Blob]) -> Result<()> {
        let blobs = Vec::from_iter(blobs);
        let mut tx = self.db.begin().await?;
        hold_entry(&mut tx, room.contest_id, room.user_id).await?;
        room.put(&mut tx, &blobs).await?;
        let query = sqlx::query(
            "INSERT INTO sent_files SELECT DISTINCT $1, $2, unnest($3::bytea[]), statement_timestamp()
             ON CONFLICT (contest_id, user_id, blob) DO UPDATE SET sent_at = excluded.sent_at",
        );
        let digests = Vec::from_iter(blobs.iter().map(|blob| blob.sha256));
        query.bind(room.contest_id).bind(room.user_id).bind(digests).execute(&mut *tx).await?;
        let trim = sqlx::query(
            "DELETE FROM sent_files WHERE (contest_id, user_id) = ($1, $2) AND blob IN (
                 SELECT blob FROM (
                     SELECT blob, count(*) OVER newer AS files, sum(size) OVER newer AS bytes
                     FROM sent_files JOIN blobs ON sha256 = blob WHERE (contest_id, user_id) = ($1, $2)
                     WINDOW newer AS (ORDER BY sent_at DESC)) every
                 WHERE bytes > $3 OR files > $4)",
        );
        let trim = trim.bind(room.contest_id).bind(room.user_id).bind(MOST_SENT);
        trim.bind(4 * BotFiles::MAX_FILES as i64).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    /// The content of a data file that the caller may name in a draft.
    pub async fn data_file(&self, caller: &Caller, slug: &str, sha256: &str) -> Result<Vec<u8>> {
        let mut db = self.db.connection().await?;
        let contest = workplace(&mut db, caller, slug).await?;
        let asked = Vec::from_iter(parse(sha256));
        let own = own_among(&mut db, (contest.id, caller.user()?.id), &asked).await?;
        store::read(&mut db, own.into_keys().next().ok_or(Error::NotFound("file"))?).await
    }
}
