//! A version's source: what is known to have played, and its plain files.

use std::collections::HashSet;
use std::io::{Cursor, Write};

use sqlx::PgConnection;
use stallmanite_kit::{BotFiles, ZipReader};
use stallmanite_referee::{Script, ScriptLanguage};

use crate::{Error, NamedFile, Result, text};

/// What one source may unpack to.
const MOST_BYTES: usize = 16 << 20;
const MOST_FILES: usize = 2000;
const DEEPEST_ZIP: usize = 3;

pub(crate) fn is_script(language: &str) -> bool {
    ScriptLanguage::named(language).is_some()
}

pub(crate) fn script_languages() -> Vec<&'static str> {
    BotFiles::languages().filter(|language| is_script(language)).collect()
}

pub(crate) struct Source {
    pub file: NamedFile,
    /// False for what was only sent beside a ready module, and may be anything.
    pub built: bool,
}

impl Source {
    /// A script that came as a ready module has the source that the module holds, whatever was sent
    /// beside it.
    pub async fn of_version(db: &mut PgConnection, version_id: i64) -> Result<Option<Self>> {
        let query = sqlx::query_as(
            "SELECT source_name, source, source_built,
                    (SELECT bytes FROM modules WHERE sha256 = v.sha256
                     AND NOT source_built AND language = ANY($2))
             FROM versions v WHERE id = $1",
        );
        let (name, bytes, built, script): (Option<_>, Option<_>, _, Option<Vec<u8>>) =
            query.bind(version_id).bind(script_languages()).fetch_one(db).await?;
        match script {
            Some(module) => Self::of_script(&module),
            None => Ok(name
                .zip(bytes)
                .map(|(name, bytes)| Self { file: NamedFile { name, bytes }, built })),
        }
    }

    /// `None` if the module is not a script's.
    fn of_script(module: &[u8]) -> Result<Option<Self>> {
        let Some(script) = Script::from_module(module) else { return Ok(None) };
        let main = text::file_name(script.main());
        let file = match script.files() {
            [(_, bytes)] => NamedFile { name: main, bytes: bytes.clone() },
            files => {
                // A zip's bot is found by the zip's name.
                let stem = main.rsplit_once('.').map_or(&*main, |(stem, _)| stem);
                NamedFile {
                    name: format!("{stem}.zip"),
                    bytes: pack(files).map_err(Error::internal)?,
                }
            }
        };
        Ok(Some(Self { file, built: true }))
    }
}

fn pack(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path.as_ref(), zip::write::SimpleFileOptions::default())?;
        zip.write_all(bytes.as_ref())?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Each file has a relative path that is safe on any system. A zip that is damaged or past the
/// limits stays one file, so that nothing is lost.
pub(crate) fn unpack(source: NamedFile) -> Vec<NamedFile> {
    let (mut files, mut room) = (Vec::new(), MOST_BYTES);
    if unzip(&source.bytes, "", DEEPEST_ZIP, &mut room, &mut files).is_none() || files.is_empty() {
        return vec![source];
    }
    let mut taken = HashSet::new();
    for (number, file) in files.iter_mut().enumerate() {
        while !taken.insert(file.name.to_lowercase()) {
            file.name = format!("{number}/{}", file.name);
        }
    }
    files
}

fn unzip(
    zip: &[u8],
    folder: &str,
    depth: usize,
    room: &mut usize,
    files: &mut Vec<NamedFile>,
) -> Option<()> {
    zip.starts_with(b"PK").then_some(())?;
    let mut archive = ZipReader::open(zip).ok()?;
    for entry in archive.entries() {
        let parts = entry.path.split('/').filter(|part| !matches!(*part, "" | "." | ".."));
        let clutter = |part: &str| matches!(part, "__MACOSX" | ".DS_Store" | ".git");
        if entry.is_link || parts.clone().any(clutter) {
            continue;
        }
        let parts: Vec<_> = parts.take(20).map(text::file_name).collect();
        let bytes = archive.read(&entry, *room).ok()?;
        *room = room.checked_sub(bytes.len())?;
        let name =
            format!("{folder}{}", if parts.is_empty() { "source".into() } else { parts.join("/") });
        match name.strip_suffix(".zip").filter(|_| depth > 1) {
            Some(stem) => unzip(&bytes, &format!("{stem}/"), depth - 1, room, files)?,
            None => files.push(NamedFile { name, bytes }),
        }
        (files.len() <= MOST_FILES).then_some(())?;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
        pack(files).unwrap()
    }

    fn paths(bytes: Vec<u8>) -> Vec<String> {
        unpack(NamedFile { name: "all.zip".into(), bytes }).into_iter().map(|it| it.name).collect()
    }

    #[test]
    fn paths_stay_inside_and_apart_and_zips_within_are_opened() {
        let inner = zip(&[("b.rs", b"")]);
        let all =
            [("../a.c", &b""[..]), ("A.c", b""), ("__MACOSX/._a.c", b""), ("x\\old.zip", &inner)];
        assert_eq!(paths(zip(&all)), ["a.c", "1/A.c", "x/old/b.rs"]);
    }

    #[test]
    fn a_zip_that_is_damaged_or_too_large_stays_whole() {
        assert_eq!(paths(b"PK\x03\x04 and no more".into()), ["all.zip"]);
        assert_eq!(paths(zip(&[("zeros", &vec![0; MOST_BYTES + 1])])), ["all.zip"]);
    }
}
