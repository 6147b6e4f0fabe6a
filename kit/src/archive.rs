//! Sets of files held in memory: starters, hand-ins and a compiler's input.

use std::fs;
use std::io::{self, Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A path with `/` between its parts, and the file's content.
pub type File = (String, Vec<u8>);

pub(crate) fn borrowed(files: &[File]) -> impl Iterator<Item = (&str, &[u8])> {
    files.iter().map(|(path, bytes)| (&**path, &**bytes))
}

pub(crate) fn owned((path, bytes): (&str, &[u8])) -> File {
    (path.to_owned(), bytes.to_vec())
}

/// Zips files, whose paths all differ, inside one top folder.
pub(crate) fn zip<'a>(
    folder: &str,
    files: impl Iterator<Item = (&'a str, &'a [u8])>,
    comment: &str,
) -> Vec<u8> {
    let write = || -> zip::result::ZipResult<_> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.set_comment(comment)?;
        for (path, bytes) in files {
            zip.start_file(format!("{folder}/{path}"), SimpleFileOptions::default())?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    write().expect("zipping distinct files in memory cannot fail")
}

/// Writes files under a folder, making the folders they need.
pub(crate) fn write(folder: &Path, files: &[File]) -> io::Result<()> {
    for (path, bytes) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}
