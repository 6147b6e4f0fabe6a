//! Folders: blobs under their paths.

use std::collections::HashSet;

use serde::Serialize;
use sqlx::PgConnection;
use stallmanite_kit::BotFiles;
use stallmanite_scripts::File;
use stallmanite_types::{DataFile, Error, Result};

use super::blobs::{Blob, read_all};
use super::{Sha256, digest};

/// One file of a folder, without its content.
#[derive(Clone, Serialize, sqlx::FromRow)]
pub struct Listed {
    pub path: String,
    pub sha256: Sha256,
    pub size: i32,
    /// Whether the editor opens it as text.
    pub is_text: bool,
}

impl From<Listed> for DataFile {
    fn from(Listed { path, sha256, size, .. }: Listed) -> Self {
        Self { path, sha256: hex::encode(sha256), size: size.cast_unsigned() }
    }
}

/// Files that are ready to be stored.
#[derive(Default)]
pub struct Folder {
    pub list: Vec<Listed>,
    pub blobs: Vec<Blob>,
}

impl Folder {
    /// A bot's files, with `main` first. Sources are text, and so is whatever was `typed` in the editor.
    pub fn of_bot(main: &str, files: &[File], typed: &HashSet<Sha256>) -> Self {
        let mut folder = Self::default();
        for (path, bytes) in files {
            let blob = Blob::new(bytes.clone());
            let is_text = path == main || BotFiles::is_source(path) || typed.contains(&blob.sha256);
            folder.add(path.clone(), blob, is_text);
        }
        folder.list.sort_by_key(|file| file.path != main);
        folder
    }

    pub fn add(&mut self, path: String, blob: Blob, is_text: bool) {
        self.list.push(Listed { path, sha256: blob.sha256, size: blob.size(), is_text });
        self.blobs.push(blob);
    }
}

/// Stores a folder of blobs that the transaction holds, and gives its digest. None is for no files.
pub(crate) async fn put_list(tx: &mut PgConnection, files: &[Listed]) -> Result<Option<Sha256>> {
    if files.is_empty() {
        return Ok(None);
    }
    let sha256 = digest(&serde_json::to_vec(files).map_err(Error::internal)?);
    let hold = || sqlx::query("SELECT FROM folders WHERE sha256 = $1 FOR KEY SHARE").bind(sha256);
    while hold().fetch_optional(&mut *tx).await?.is_none() {
        sqlx::query(
            "WITH new AS (INSERT INTO folders VALUES ($1) ON CONFLICT DO NOTHING RETURNING sha256)
             INSERT INTO folder_files SELECT sha256, at, path, blob, is_text FROM new,
                 unnest($2::text[], $3::bytea[], $4::boolean[])
                 WITH ORDINALITY file(path, blob, is_text, at)",
        )
        .bind(sha256)
        .bind(Vec::from_iter(files.iter().map(|file| file.path.as_str())))
        .bind(Vec::from_iter(files.iter().map(|file| file.sha256)))
        .bind(Vec::from_iter(files.iter().map(|file| file.is_text)))
        .execute(&mut *tx)
        .await?;
    }
    Ok(Some(sha256))
}

/// A folder's files, in their order.
pub(crate) async fn list(db: &mut PgConnection, folder: Option<Sha256>) -> Result<Vec<Listed>> {
    let Some(folder) = folder else { return Ok(Vec::new()) };
    let query = sqlx::query_as(
        "SELECT path, sha256, size, is_text FROM folder_files JOIN blobs ON sha256 = blob
         WHERE folder = $1 ORDER BY position",
    );
    let files: Vec<Listed> = query.bind(folder).fetch_all(db).await?;
    // No folder is empty, so this one has been swept.
    if files.is_empty() { Err(Error::NotFound("file")) } else { Ok(files) }
}

/// The same files, with their content.
pub async fn read_files(db: &mut PgConnection, files: &[Listed]) -> Result<Vec<File>> {
    let blobs = read_all(db, &Vec::from_iter(files.iter().map(|file| file.sha256))).await?;
    let file = |file: &Listed| Some((file.path.clone(), blobs.get(&file.sha256)?.clone()));
    files.iter().map(file).collect::<Option<_>>().ok_or(Error::NotFound("file"))
}
