//! What a hand-in or a run brings: as it arrives, as it is stored, and as a worker reads it back.

use std::collections::HashSet;
use std::path::Path;

use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::text;
use stallmanite_kit::BotFiles;
use stallmanite_referee::Limits;
use stallmanite_scripts::File;
use stallmanite_types::{DataFile, DraftFiles, Error, NamedFile, Result, Upload};

use crate::entries::checked_data;
use crate::sources;
use crate::store::{self, Blob, Folder, Room, Sha256};

/// The most bytes in an upload, and in the source that comes beside a module.
pub const MAX_UPLOAD_BYTES: usize = Limits::MAX_MODULE;
/// The most loose files in an upload. Some may be junk, so it is more than a bot may have.
pub const MAX_UPLOAD_FILES: usize = 2 * BotFiles::MAX_FILES;

/// An upload that is ready to be stored.
pub struct Parcel {
    /// As it was sent, which may be a path.
    pub name: String,
    content: Content,
    source: Option<(String, Blob)>,
}

enum Content {
    File(Blob),
    Draft(Folder, Vec<DataFile>),
}

/// The columns of `hand_ins` and `runs` that hold an upload.
#[derive(sqlx::FromRow)]
pub struct Stored {
    pub file_name: String,
    pub file: Option<Sha256>,
    pub files: Option<Sha256>,
}

/// A stored upload's bytes.
pub enum Opened {
    File(NamedFile),
    /// The bot starts in the first.
    Draft(Vec<File>),
}

pub(crate) fn require_fit(field: &'static str, files: &[NamedFile]) -> Result<()> {
    if files.iter().map(|file| file.bytes.len()).sum::<usize>() > MAX_UPLOAD_BYTES {
        return Err(Error::TooLarge { field, limit: MAX_UPLOAD_BYTES });
    }
    if files.len() > MAX_UPLOAD_FILES {
        let most = MAX_UPLOAD_FILES;
        return Err(Error::invalid(
            field,
            cause!("upload-many", "may be at most {most} files", most),
        ));
    }
    Ok(())
}

/// Several files become a zip.
fn as_one(field: &'static str, mut files: Vec<NamedFile>) -> Result<Option<(String, Blob)>> {
    require_fit(field, &files)?;
    if files.len() <= 1 {
        return Ok(files.pop().map(|file| (file.name, Blob::new(file.bytes))));
    }
    let files = Vec::from_iter(files.into_iter().map(|file| (file.name, file.bytes)));
    let (name, zip) = BotFiles::gather(&files).map_err(|cause| Error::invalid(field, cause))?;
    Ok(Some((name, Blob::new(zip))))
}

/// A path's last part, without its extension.
pub(crate) fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

impl Parcel {
    /// Loose files beside one module are its source. It blocks.
    pub fn of(upload: Upload, mut source: Vec<NamedFile>) -> Result<Self> {
        let (name, content) = match upload {
            Upload::Files(mut files) => {
                let is_module =
                    |file: &NamedFile| file.bytes.starts_with(b"\0asm") && !file.name.contains('/');
                if files.iter().filter(|file| is_module(file)).count() == 1 {
                    source.extend(files.extract_if(.., |file| !is_module(file)));
                }
                let missing = cause!("choose-module", "choose your bot's file");
                let (name, blob) = as_one("file", files)?.ok_or(Error::invalid("file", missing))?;
                (name, Content::File(blob))
            }
            Upload::Draft(DraftFiles { files, data }) => {
                let main = files.first().map_or("", |file| &file.path);
                let name = sources::download_name(main, files.len() + data.len());
                let mut texts = Folder::default();
                for file in files {
                    texts.add(file.path, Blob::new(file.text.into_bytes()), true);
                }
                (name, Content::Draft(texts, data))
            }
        };
        let source = as_one("source", source)?.filter(|(_, blob)| blob.size() > 0);
        Ok(Self { name, content, source })
    }

    /// The name and digest of the source that came beside it.
    pub fn source(&self) -> Option<(String, Sha256)> {
        self.source.as_ref().map(|(name, blob)| (text::file_name(name), blob.sha256))
    }

    /// Stores it, with its source, in the room of whoever sent it.
    pub async fn store(&self, tx: &mut PgConnection, room: &Room) -> Result<Stored> {
        let mut blobs = Vec::from_iter(self.source.iter().map(|(_, blob)| blob));
        let (file, list) = match &self.content {
            Content::File(blob) => {
                blobs.push(blob);
                (Some(blob.sha256), Vec::new())
            }
            Content::Draft(texts, data) => {
                let sizes =
                    Vec::from_iter(texts.list.iter().map(|it| (&*it.path, it.size as usize)));
                let data = checked_data(tx, (room.contest_id, room.user_id), &sizes, data).await?;
                blobs.extend(&texts.blobs);
                (None, [&texts.list[..], &data].concat())
            }
        };
        room.put(tx, &blobs).await?;
        let files = store::put_list(tx, &list).await?;
        Ok(Stored { file_name: text::file_name(&self.name), file, files })
    }
}

impl Stored {
    /// Its bytes, and the digests of the files that were typed in the editor.
    pub async fn open(&self, db: &mut PgConnection) -> Result<(Opened, HashSet<Sha256>)> {
        if let Some(sha256) = self.file {
            let (name, bytes) = (self.file_name.clone(), store::read(db, sha256).await?);
            return Ok((Opened::File(NamedFile { name, bytes }), HashSet::new()));
        }
        let list = store::list(db, Some(self.files.ok_or(Error::NotFound("file"))?)).await?;
        let typed = list.iter().filter(|file| file.is_text).map(|file| file.sha256).collect();
        Ok((Opened::Draft(store::read_files(db, &list).await?), typed))
    }
}
