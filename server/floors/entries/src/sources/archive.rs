//! A source as people take it away: one file to download, or plain files for the organiser's archive.

use std::collections::HashSet;
use std::io::{Cursor, Write};

use stallmanite_ground::text;
use stallmanite_kit::{BotFiles, ZipReader, is_clutter};
use stallmanite_scripts::File;
use stallmanite_types::{Error, NamedFile, Result};

use crate::uploads::{MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES, stem};

const DEEPEST_ZIP: usize = 3;

/// The name under which so many files go as one. A zip's bot is found by the zip's name.
pub(crate) fn download_name(main: &str, files: usize) -> String {
    match files == 1 && !main.contains('/') {
        true => text::file_name(main),
        false => text::file_name(&format!("{}.zip", stem(main))),
    }
}

/// The lone file, or a zip. The bot starts in the first.
pub(crate) fn as_download(mut files: Vec<File>) -> Result<NamedFile> {
    let name = download_name(files.first().map_or("", |(path, _)| path), files.len());
    let bytes = match &mut files[..] {
        [(path, bytes)] if !path.contains('/') => std::mem::take(bytes),
        files => pack(files).map_err(Error::internal)?,
    };
    Ok(NamedFile { name, bytes })
}

fn pack(files: &[File]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        // A script's module may have been made by hand, with any path.
        let is_sound = BotFiles::check_files([(path.as_str(), 0)].into_iter()).is_ok();
        let path = if is_sound { path.clone() } else { safe_path(path) };
        zip.start_file(path, zip::write::SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !matches!(*part, "" | "." | ".."))
}

fn safe_path(path: &str) -> String {
    let parts = Vec::from_iter(parts(path).take(20).map(text::file_name));
    if parts.is_empty() { "source".into() } else { parts.join("/") }
}

/// Gives each file a relative path of its own that is safe on any system.
pub(super) fn with_safe_paths(mut files: Vec<File>) -> Vec<File> {
    let mut taken = HashSet::new();
    for (number, (path, _)) in files.iter_mut().enumerate() {
        *path = safe_path(path);
        while !taken.insert(path.to_lowercase()) {
            *path = format!("{number}/{path}");
        }
    }
    files
}

/// All of an upload but its clutter, under safe paths, and if asked with the zips `within` it opened.
/// A zip that is damaged or past the limits stays one file, so that nothing is lost.
pub fn unpack(upload: NamedFile, within: bool) -> Vec<File> {
    let (mut files, mut room) = (Vec::new(), MAX_UPLOAD_BYTES);
    let depth = if within { DEEPEST_ZIP } else { 1 };
    if unzip(&upload.bytes, "", depth, &mut room, &mut files).is_none() || files.is_empty() {
        return vec![(upload.name, upload.bytes)];
    }
    with_safe_paths(files)
}

fn unzip(
    zip: &[u8],
    folder: &str,
    depth: usize,
    room: &mut usize,
    files: &mut Vec<File>,
) -> Option<()> {
    zip.starts_with(b"PK").then_some(())?;
    let mut archive = ZipReader::open(zip).ok()?;
    for entry in archive.entries() {
        let inside = Vec::from_iter(parts(&entry.path)).join("/");
        if entry.is_link || is_clutter(&inside) {
            continue;
        }
        let bytes = archive.read(&entry, *room).ok()?;
        *room = room.checked_sub(bytes.len())?;
        let path = format!("{folder}{inside}");
        match path.strip_suffix(".zip").filter(|_| depth > 1) {
            Some(stem) => unzip(&bytes, &format!("{stem}/"), depth - 1, room, files)?,
            None => files.push((path, bytes)),
        }
        (files.len() <= MAX_UPLOAD_FILES).then_some(())?;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in files {
            zip.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    fn paths(bytes: Vec<u8>, within: bool) -> Vec<String> {
        let files = unpack(NamedFile { name: "all.zip".into(), bytes }, within);
        files.into_iter().map(|(path, _)| path).collect()
    }

    #[test]
    fn paths_stay_inside_and_apart_and_zips_within_are_opened() {
        let inner = zip(&[("b.rs", b"")]);
        let all =
            [("../a.c", &b""[..]), ("A.c", b""), ("__MACOSX/._a.c", b""), ("x\\old.zip", &inner)];
        assert_eq!(paths(zip(&all), true), ["a.c", "1/A.c", "x/old/b.rs"]);
        assert_eq!(paths(zip(&all), false), ["a.c", "1/A.c", "x/old.zip"]);
    }

    #[test]
    fn a_zip_that_is_damaged_or_too_large_stays_whole() {
        assert_eq!(paths(b"PK\x03\x04 and no more".into(), true), ["all.zip"]);
        assert_eq!(paths(zip(&[("zeros", &vec![0; MAX_UPLOAD_BYTES + 1])]), true), ["all.zip"]);
    }

    #[test]
    fn a_download_keeps_sound_paths_and_leads_nowhere_outside() {
        let files = ["bot.py", "données/a (1).bin", "../../.profile"];
        let download = as_download(files.map(|path| (path.into(), Vec::new())).into()).unwrap();
        let entries = ZipReader::open(&download.bytes).unwrap().entries();
        let paths = Vec::from_iter(entries.iter().map(|entry| &*entry.path));
        assert_eq!(
            (&*download.name, &paths[..]),
            ("bot.zip", &[files[0], files[1], "profile"][..])
        );
    }
}
